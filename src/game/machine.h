/* The state machine that both engines implement, over batches of packed states. A machine belongs to one thread.
 * A batch is an array of any length, `engine->state_words` words to a state. Any call may return FY_HORIZON. */
#ifndef FY_GAME_MACHINE_H
#define FY_GAME_MACHINE_H

#include "game/engine.h"
#include "kernel/playouts.h"

typedef struct fy_machine fy_machine;

/* NULL when memory runs out. The budget, which may be NULL, is borrowed: a long call ends with FY_STOPPED. */
fy_machine *fy_machine_new(const fy_engine *engine, uint64_t seed, const fy_budget *budget);
void fy_machine_free(fy_machine *machine);

/* What there is to know about each state of a batch. Reuse one survey from call to call; a zeroed one is empty. */
typedef struct {
    FY_VECTOR(bool) terminal;  /* By state. */
    fy_int_vector goals;       /* By state, then role: the highest goal, or 0 if there is none. 0 unless terminal. */
    fy_u32_vector goal_counts; /* By state, then role: how many goals the rules give. 0 unless terminal. */
    fy_u32_vector first_move;  /* By state, then role, with one entry more: where those moves begin in `moves`. */
    fy_u32_vector moves;       /* Legal moves, each role's in the standard order of terms. None if terminal. */
} fy_survey;

void fy_survey_free(fy_survey *survey);

fy_status fy_machine_survey(fy_machine *machine, const uint64_t *states, size_t count, fy_survey *survey,
                            fy_error *error);

/* Plays joint move i, a legal move for each role in role order, in state i. `children` may not overlap `states`. */
fy_status fy_machine_advance(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                             uint64_t *children, fy_error *error);

/* What each role is told after joint move i in state i, by move and then role: a list of its percepts, as
 * fy_position_percepts gives them, and the empty list for chance. Being interned, equal lists have equal addresses.
 * This runs on the evaluator, whatever the engine, and is quickest when the moves of one state stand together. */
fy_status fy_machine_percepts(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                              const fy_term **percepts, fy_error *error);

/* Every goal that the rules give a role in one state, terminal or not, in ascending order. */
fy_status fy_machine_goals(fy_machine *machine, const uint64_t *state, size_t role, fy_int_vector *goals,
                           fy_error *error);

/* Each role's value of a state at a depth limit: utility/2 with `joint_move`, which led there and may be NULL, in
 * does/2; failing that the goal; failing that 50. This runs on the evaluator, whatever the engine. */
fy_status fy_machine_estimate(fy_machine *machine, const uint64_t *state, const fy_move *joint_move, int *values,
                              fy_error *error);

fy_status fy_machine_playouts(fy_machine *machine, fy_playouts *playouts, fy_error *error);

#endif
