/* Numbers for the facts and moves of play from one state. They are a circuit's, or else those of base/1 and input/2.
 * Unlike an engine's they never change, so play that goes beyond them is an error. */
#ifndef FY_BATCH_NUMBERING_H
#define FY_BATCH_NUMBERING_H

#include "game/engine.h"

enum { FY_DEFAULT_NUMBERED_DEPTH = 1024 };

/* A sorted list for each role, one after another. */
typedef struct {
    fy_term_vector terms;
    fy_u32_vector firsts; /* By role, with one entry more. */
} fy_role_terms;

static inline size_t fy_role_count(const fy_role_terms *lists, size_t role) {
    return lists->firsts.items[role + 1] - lists->firsts.items[role];
}

/* Ends the list of one role, or begins the first. False when memory runs out. */
static inline bool fy_end_role(fy_role_terms *lists) {
    return FY_PUSH(&lists->firsts, (uint32_t)lists->terms.count);
}

typedef struct {
    const fy_game *game;
    fy_engine *engine; /* On the circuit, or NULL. */
    fy_term_vector start, facts;
    fy_role_terms moves;

    /* Only in a game with percepts. */
    fy_role_terms percepts;
    fy_circuit percept_gates;    /* Only its gates mean anything. */
    fy_u32_vector percept_wires; /* By percept, and last the wire of an error in the rules. */
} fy_numbering;

/* `depth` is how many moves to cover if new facts keep coming. Free *numbering whatever the result. */
fy_status fy_numbering_build(fy_numbering *numbering, const fy_game *game, const fy_engine_options *options,
                             uint32_t depth, fy_error *error);
void fy_numbering_free(fy_numbering *numbering);

/* Bit i of a packed state is fact i. FY_LIMIT if a fact has no number. */
fy_status fy_numbering_pack(const fy_numbering *numbering, const fy_term_vector *facts, uint64_t *state,
                            fy_error *error);
/* Replaces the contents of *facts, in the standard order. */
fy_status fy_numbering_unpack(const fy_numbering *numbering, const uint64_t *state, fy_term_vector *facts,
                              fy_error *error);

/* The index of a role's term in `lists`, which are the numbering's moves or percepts. FY_LIMIT if it has none. */
fy_status fy_numbering_find(const fy_numbering *numbering, const fy_role_terms *lists, size_t role, const fy_term *term,
                            size_t *index, fy_error *error);

#endif
