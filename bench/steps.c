/* Steps a second of one state at a time, through ferry_next_state. It needs nothing that 0.1.0 lacked.
 * Usage: steps FILE SECONDS */
#include "timing.h"

int main(int argc, char **argv) {
    ferry_error error;
    ferry_machine *machine;
    ferry_state *start;
    ferry_game *game = load(argc, argv, &machine, &start);
    size_t roles = ferry_game_roles(game).count;
    const ferry_term **joint_move = (const ferry_term **)calloc(roles, sizeof *joint_move);
    uint64_t steps = 0, dice = 1;
    double seconds = strtod(argv[2], NULL), began = cpu_seconds();
    while (cpu_seconds() - began < seconds) {
        ferry_state *state, *next;
        check(ferry_state_copy(start, &state, &error), &error);
        for (bool over; check(ferry_is_terminal(machine, state, &over, &error), &error), !over; state = next) {
            for (size_t role = 0; role < roles; role++) {
                ferry_terms legal;
                check(ferry_legal_moves(machine, state, role, &legal, &error), &error);
                dice = dice * 6364136223846793005U + 1;
                joint_move[role] = legal.count > 0 ? legal.items[(dice >> 33) % legal.count] : NULL;
            }
            check(ferry_next_state(machine, state, joint_move, &next, &error), &error);
            ferry_state_free(state);
            steps++;
        }
        ferry_state_free(state);
    }
    printf("%.0f\n", (double)steps / (cpu_seconds() - began));
    free((void *)joint_move);
    ferry_state_free(start);
    ferry_machine_free(machine);
    ferry_game_free(game);
}
