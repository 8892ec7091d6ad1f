/* What an engine's two kinds each provide. engine.c and machine.c choose between them, and do what is common. */
#ifndef FY_GAME_BACKEND_H
#define FY_GAME_BACKEND_H

#include "base/random.h"
#include "game/handover.h"
#include "game/machine.h"
#include "kernel/code.h"

typedef struct {
    /* `engine->inside->data` is the backend's, and so is `machine->data`. Freeing accepts NULL. */
    void (*free_engine)(void *data);
    size_t (*bytes)(const fy_engine *engine);
    fy_status (*pack)(const fy_engine *engine, const fy_term *const *facts, size_t count, uint64_t *state,
                      fy_error *error);
    bool (*unpack)(const fy_engine *engine, const uint64_t *state, fy_term_vector *facts); /* In any order. */
    const fy_term *(*move_term)(const fy_engine *engine, fy_move move);
    bool (*find_move)(const fy_engine *engine, size_t role, const fy_term *term, fy_move *move);

    void *(*new_machine)(fy_machine *machine);
    void (*free_machine)(void *data);
    /* The survey is sized and zeroed already, but for its moves. */
    fy_status (*survey)(fy_machine *machine, const uint64_t *states, size_t count, fy_survey *survey, fy_error *error);
    fy_status (*advance)(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                         uint64_t *children, fy_error *error);
    fy_status (*goals)(fy_machine *machine, const uint64_t *state, size_t role, fy_int_vector *goals, fy_error *error);
    fy_status (*playouts)(fy_machine *machine, fy_playouts *playouts, fy_error *error);
} fy_backend;

struct fy_engine_inside {
    const fy_backend *backend;
    void *data;
    fy_engine_options options; /* With `origin` for a start, and no budget. */
    fy_term_vector origin;
    uint64_t *start;
    fy_handover *handover; /* Of a gradual engine, until it is known whether there will be a circuit. */
};

struct fy_machine {
    const fy_engine *engine;
    const fy_budget *budget;
    fy_random random;
    void *data;

    /* A position on the evaluator, which every machine needs now and then. */
    fy_eval *eval;
    fy_term_vector facts, moves, answers;
    fy_int_vector scores, goals;
    uint64_t reported_steps;
    uint64_t random_moves, moves_by_rules; /* All that its playouts have made, and those made on the evaluator. */
};

/* Of an engine on the circuit, for those who keep their games bit-sliced. */
const fy_code *fy_engine_code(const fy_engine *engine);

/* Each gives an engine its backend, and fills in the public fields that depend on it. */
fy_status fy_open_rules_backend(fy_engine *engine, fy_error *error);
fy_status fy_open_circuit_backend(fy_engine *engine, uint32_t horizon, const fy_budget *budget, fy_error *error);
fy_status fy_open_wary_backend(fy_engine *engine, const fy_engine *whole, const fy_budget *budget, fy_error *error);

/* Points the machine's evaluator at a state and, unless it is NULL, a joint move. */
fy_status fy_machine_look_at(fy_machine *machine, const uint64_t *state, const fy_move *joint_move, fy_error *error);
fy_status fy_machine_suppose(fy_machine *machine, const fy_move *joint_move, fy_error *error);

/* Fill in part of entry `index` of a survey from the state that the evaluator looks at: whether it is terminal, with
 * its moves; and its goals. FY_HORIZON if the engine lacks one of the moves. */
fy_status fy_survey_moves_by_rules(fy_machine *machine, size_t index, fy_survey *survey, fy_error *error);
fy_status fy_survey_goals_by_rules(fy_machine *machine, size_t index, fy_survey *survey, fy_error *error);
/* Finishes on the evaluator a random game from `playouts->starts[start]` that has come to `state` in `length` moves.
 * Only the further moves are added to the results. */
fy_status fy_play_out_by_rules(fy_machine *machine, fy_playouts *playouts, size_t start, const uint64_t *state,
                               uint64_t length, fy_error *error);

/* Plays random games by surveying and advancing batches, for a circuit whose kernel cannot do without the evaluator. */
fy_status fy_play_in_batches(fy_machine *machine, fy_playouts *playouts, fy_error *error);

#endif
