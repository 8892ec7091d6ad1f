/* Steps a second in a batch. Random moves are recorded first, so that the time is ferry's and not a policy's.
 * Usage: batch FILE SECONDS */
#include "timing.h"

#include <ferry/batch.h>

enum { GAMES = 4096, STEPS = 128 };

/* Each step reads every role's mask, plays, and resets the games that are over, so every game moves at every step. */
static void play(ferry_batch *batch, size_t roles, bool *mask, int32_t *moves, bool records) {
    ferry_error error;
    bool over[GAMES];
    ferry_batch_reset(batch, NULL);
    for (size_t step = 0; step < STEPS; step++, moves += GAMES * roles) {
        for (size_t role = 0; role < roles; role++)
            check(ferry_batch_legal(batch, role, mask, &error), &error);
        if (records)
            ferry_batch_random_moves(batch, moves);
        check(ferry_batch_step(batch, moves, NULL, &error), &error);
        ferry_batch_terminal(batch, over);
        ferry_batch_reset(batch, over);
    }
}

int main(int argc, char **argv) {
    ferry_error error;
    ferry_machine *machine;
    ferry_state *start;
    ferry_numbering *numbering;
    ferry_batch *batch;
    ferry_game *game = load(argc, argv, &machine, &start);
    check(ferry_numbering_new(machine, start, &numbering, &error), &error);
    check(ferry_batch_new(numbering, GAMES, 1, &batch, &error), &error);

    size_t roles = ferry_game_roles(game).count, width = 1, steps = 0;
    for (size_t role = 0; role < roles; role++)
        width += ferry_numbered_moves(numbering, role).count;
    if (width == 0 || roles == 0)
        fail("the game has no move");
    bool *mask = calloc(GAMES * width, sizeof *mask);
    int32_t *moves = calloc(roles * GAMES * STEPS, sizeof *moves);
    if (!mask || !moves)
        fail("out of memory");
    play(batch, roles, mask, moves, true);

    double seconds = strtod(argv[2], NULL), began = cpu_seconds();
    for (; cpu_seconds() - began < seconds; steps += (size_t)GAMES * STEPS)
        play(batch, roles, mask, moves, false);
    printf("%.0f\n", (double)steps / (cpu_seconds() - began));
    free(mask);
    free(moves);
    ferry_batch_free(batch);
    ferry_numbering_free(numbering);
    ferry_state_free(start);
    ferry_machine_free(machine);
    ferry_game_free(game);
}
