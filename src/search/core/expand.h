/* Plays every joint move in a batch of states, a bounded number at a time. */
#ifndef FY_SEARCH_CORE_EXPAND_H
#define FY_SEARCH_CORE_EXPAND_H

#include "game/machine.h"

/* Whose turn it is in one state of a survey. */
typedef struct {
    uint32_t mover;    /* The first role that has a choice, or else role 0. */
    uint32_t widest;   /* The most moves that any role has. 0 if the state is terminal, or some role has none. */
    bool simultaneous; /* More than one role has a choice. */
} fy_turn;

fy_turn fy_turn_in(const fy_survey *survey, size_t roles, size_t state);

/* A state's joint moves are numbered in dictionary order of its roles' moves. That number is called a choice. */

/* The number of joint moves in one state of a survey, or UINT64_MAX if there are more. */
uint64_t fy_choice_count(const fy_survey *survey, size_t roles, size_t state);
void fy_choice_moves(const fy_survey *survey, size_t roles, size_t state, uint32_t choice, fy_move *joint_move);

/* The number of states that are worth giving to a machine in one call. */
size_t fy_batch_size(const fy_engine *engine);

/* Set `engine` and `machine`, both borrowed, in an otherwise zeroed expander. */
typedef struct {
    const fy_engine *engine;
    fy_machine *machine;
    fy_survey survey; /* Of the batch. */

    /* The latest edges, in order of parent and then of choice. */
    size_t count;
    fy_u32_vector parents; /* Positions in the batch. */
    fy_u32_vector choices;
    fy_u32_vector moves; /* By edge, then role. */
    fy_u64_vector children;

    const uint64_t *batch;
    size_t batch_count, next_parent;
    uint32_t next_choice;
    fy_u64_vector sources;
} fy_expander;

/* Surveys a batch, which is borrowed until its last edge has been played. */
fy_status fy_expander_begin(fy_expander *expander, const uint64_t *batch, size_t count, fy_error *error);
/* Plays the next edges, of which there may be none. FY_LIMIT if a state has more choices than 32 bits can number. */
fy_status fy_expander_next(fy_expander *expander, fy_error *error);
void fy_expander_free(fy_expander *expander);

static inline bool fy_expander_done(const fy_expander *expander) {
    return expander->next_parent == expander->batch_count;
}

#endif
