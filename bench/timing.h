/* What the programs of scripts/benchmark-batch share. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <ferry/ferry.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static inline void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static inline void check(ferry_status status, const ferry_error *error) {
    if (status != FERRY_OK)
        fail(error->message);
}

static inline ferry_game *load(int argc, char **argv, ferry_machine **machine, ferry_state **start) {
    ferry_error error;
    ferry_game *game;
    if (argc != 3)
        fail("give a rule file and a number of seconds");
    check(ferry_game_load_file(argv[1], FERRY_SYNTAX_DETECT, &game, NULL, &error), &error);
    check(ferry_machine_new(game, machine, &error), &error);
    check(ferry_state_initial(game, start, &error), &error);
    return game;
}

#endif
