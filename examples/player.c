/* Plays one match of any game, thinking for a tenth of a second about each move.
 * cc player.c $(pkg-config --cflags --libs ferry) */
#include <ferry/ferry.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ferry_status status, const ferry_error *error) {
    if (status != FERRY_OK) {
        fprintf(stderr, "error (line %u): %s\n", (unsigned)error->line, error->message);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    ferry_error error;
    ferry_game *game;
    ferry_machine *machine;
    ferry_state *state, *next;
    check(ferry_game_load_file(argc > 1 ? argv[1] : "-", FERRY_SYNTAX_DETECT, &game, NULL, &error), &error);
    check(ferry_machine_new(game, &machine, &error), &error);
    check(ferry_state_initial(game, &state, &error), &error);
    ferry_set_budget(machine, 0.1, 0);

    ferry_terms roles = ferry_game_roles(game);
    const ferry_term **moves = (const ferry_term **)calloc(roles.count, sizeof *moves);
    for (bool over; check(ferry_is_terminal(machine, state, &over, &error), &error), !over; state = next) {
        for (size_t role = 0; role < roles.count; role++) {
            const ferry_choice *choice;
            check(ferry_choose_move(machine, state, role, &choice, &error), &error);
            moves[role] = choice->move;
            printf("%s%c", ferry_term_text(game, choice->move), role + 1 < roles.count ? ' ' : '\n');
        }
        check(ferry_next_state(machine, state, moves, &next, &error), &error);
        ferry_state_free(state);
    }
    for (size_t role = 0; role < roles.count; role++) {
        int goal;
        check(ferry_goal(machine, state, role, &goal, &error), &error);
        printf("%s scores %d\n", ferry_term_text(game, roles.items[role]), goal);
    }
    free(moves);
    ferry_state_free(state);
    ferry_machine_free(machine);
    ferry_game_free(game);
}
