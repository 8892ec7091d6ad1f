/* The states that play may be in, for all that one role knows. They are found from its knowledge alone. */
#ifndef FY_SEARCH_CHANCE_WORLDS_H
#define FY_SEARCH_CHANCE_WORLDS_H

#include "base/random.h"
#include "search/chance/matrix.h"
#include "search/chance/strategy.h"

/* Set `engine` and `role` in otherwise zeroed worlds. Play began at the engine's start. */
typedef struct {
    const fy_engine *engine;
    size_t role;

    /* The result, until the next call. */
    const uint64_t *states;
    const double *weights; /* How likely each is, up to a factor, if the other players move at random. */
    size_t count;
    bool exact;   /* These are all of them. */
    bool guessed; /* None was found in time, so these fit only part of what the role knows. */

    FY_VECTOR(struct fy_world_layer) layers; /* By step. They are kept for as long as the knowledge only grows. */
    bool lossy;
} fy_worlds;

typedef struct {
    size_t wanted;            /* States. */
    uint64_t work, most_work; /* Joint moves to try for that many, and for any at all. */
    fy_budget budget, most_budget;
} fy_worlds_limits;

/* A spent budget is no failure. FY_INVALID if the game is over at the start. May return FY_HORIZON. */
fy_status fy_worlds_find(fy_worlds *worlds, const fy_knowledge *knowledge, fy_machine *machine, fy_random *random,
                         const fy_worlds_limits *limits, fy_error *error);
void fy_worlds_free(fy_worlds *worlds);

#endif
