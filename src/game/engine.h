/* An engine is a game made ready for fast play from one starting state, on the evaluator or as a circuit. It fixes how
 * states are packed and moves are numbered. Threads share an engine, and each plays on its own machine (machine.h). */
#ifndef FY_GAME_ENGINE_H
#define FY_GAME_ENGINE_H

#include "circuit/circuit.h"
#include "circuit/report.h"
#include "game/game.h"
#include "kernel/isa.h"

typedef enum { FY_ENGINE_AUTO, FY_ENGINE_RULES, FY_ENGINE_CIRCUIT } fy_engine_kind;

/* Zeroed options are the defaults. */
typedef struct {
    fy_engine_kind kind;
    fy_isa isa;
    bool brief;       /* The job visits few states, so FY_ENGINE_AUTO does not build a circuit. */
    bool gradual;     /* FY_ENGINE_AUTO begins on the evaluator, and fy_engine_run moves on when it pays. */
    bool whole_facts; /* Each bit of a circuit's state must be a fact of the game, and none a piece of one. */
    bool wary;        /* Also builds `engine->wary`, where that costs little enough. */
    const fy_term_vector *start; /* The facts to start from, or NULL for the initial state. Copied. */
    bool alone; /* No other thread uses the game meanwhile, so the terms of a grounding that fails can be freed. */
    const fy_budget *budget;       /* Stops the building, and nothing later. */
    struct fy_ground_meter *meter; /* If not NULL, shows the budget's callback how far building has come. */
} fy_engine_options;

typedef uint32_t fy_move;

typedef struct fy_engine {
    const fy_game *game;
    fy_engine_kind kind; /* Never FY_ENGINE_AUTO. */
    fy_isa isa;          /* FY_ISA_NONE on the evaluator. */
    size_t roles;
    size_t lanes; /* A batch of this many states costs about as much as one: 1 on the evaluator. */

    /* A state is `state_words` words, and two states are equal exactly when their words are. On a circuit bit i is
     * `circuit->facts.items[i]`, and move m is `circuit->moves.items[m]`. On the evaluator both are opaque. */
    size_t state_words;
    const uint64_t *start;
    const fy_circuit *circuit; /* NULL on the evaluator. */
    /* The same before its passes, which hide how alike its parts are. NULL also if it is very large, or wary. */
    const fy_circuit *as_grounded;

    /* The same game with only the moves that circuit/wary_moves.h leaves, or NULL. It has the same states and move
     * numbers, no start, and no horizon. */
    struct fy_engine *wary;

    fy_circuit_report report; /* How building the circuit went, if it was tried. */
    struct fy_engine_inside *inside;
} fy_engine;

/* FY_LIMIT if a circuit was asked for and cannot be built. The game must outlive the engine. */
fy_status fy_engine_open(const fy_game *game, const fy_engine_options *options, fy_engine **engine, fy_error *error);
void fy_engine_free(fy_engine *engine);

/* Builds what `engine->wary` would be, for the caller to free. Leaves *result alone if there is none. */
fy_status fy_engine_open_wary(const fy_engine *engine, const fy_budget *budget, fy_engine **result, fy_error *error);

/* The facts that the engine was opened at. `start` is the same, packed. */
const fy_term_vector *fy_engine_origin(const fy_engine *engine);

/* After FY_HORIZON, replaces *engine by one that covers more: a circuit with a farther horizon or, failing that and
 * unless a circuit was asked for, the evaluator; or by the circuit that a gradual one has built. Free its machines
 * first. Packed states and move numbers do not carry over; terms and the start do. On failure *engine is unchanged. */
fy_status fy_engine_widen(fy_engine **engine, const fy_budget *budget, fy_error *error);

/* Runs `job`, and again from its beginning on a wider *engine for as long as it returns FY_HORIZON. */
typedef fy_status fy_engine_job(const fy_engine *engine, void *context, fy_error *error);
fy_status fy_engine_run(fy_engine **engine, fy_engine_job *job, void *context, const fy_budget *budget,
                        fy_error *error);

const char *fy_engine_name(const fy_engine *engine); /* "rules" or "circuit". */

/* Memory that grows with the states that have been packed. A search adds it to its own when keeping to a budget. */
size_t fy_engine_bytes(const fy_engine *engine);

/* The facts must be those of a state that play can reach from the start. FY_HORIZON if the circuit lacks one. */
fy_status fy_engine_pack(const fy_engine *engine, const fy_term *const *facts, size_t count, uint64_t *state,
                         fy_error *error);
/* Replaces the contents of *facts, in the standard order. */
fy_status fy_engine_unpack(const fy_engine *engine, const uint64_t *state, fy_term_vector *facts, fy_error *error);

const fy_term *fy_engine_move_term(const fy_engine *engine, fy_move move);
/* False if the role can never make this move. True does not make it legal. */
bool fy_engine_find_move(const fy_engine *engine, size_t role, const fy_term *term, fy_move *move);

#endif
