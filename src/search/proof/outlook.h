/* A game's circuit with more outputs, so that one pass through the lanes plays a batch of moves and finds all that
 * proof search wants to know of the states that follow. */
#ifndef FY_SEARCH_PROOF_OUTLOOK_H
#define FY_SEARCH_PROOF_OUTLOOK_H

#include "game/engine.h"
#include "kernel/code.h"

/* What is counted for each role. Only the first is exact: the others guide the order of moves. */
typedef enum {
    FY_COUNT_MOVES,    /* That are legal. */
    FY_COUNT_MOBILITY, /* The moves that it would have if it were its turn. */
    FY_COUNT_THREATS,  /* The facts that it lacks only one of to have won. */
    FY_COUNT_KINDS,
} fy_count_kind;

/* A state's *findings* are bits. The first says whether it is terminal, and the counts are in the same word. */
enum { FY_FIRST_COUNT = FY_SLOT_GOALS - FY_SLOT_TERMINAL, FY_COUNT_BITS = 6, FY_MOST_COUNTED = 63 };

static inline bool fy_is_terminal(const uint64_t *findings) {
    return findings[0] & 1;
}

static inline unsigned fy_count_place(fy_count_kind kind, size_t role) {
    return FY_FIRST_COUNT + (2 * kind + (unsigned)role) * FY_COUNT_BITS;
}

static inline unsigned fy_counted(const uint64_t *findings, fy_count_kind kind, size_t role) {
    return findings[0] >> fy_count_place(kind, role) & FY_MOST_COUNTED;
}

typedef struct {
    fy_circuit circuit; /* The added outputs stand in its list of goals. */
    fy_code code;
    /* The findings go on with a bit for each goal, for each fact that can be a threat, and for each move. */
    uint32_t first_goal, first_threat, first_move, bits;
    uint32_t moves[3]; /* Where each role's begin, and then their number. */
} fy_outlook;

/* Legal moves are those of `playing`, which is `engine` or its wary one. Leaves *result alone if there is no circuit,
 * or one that escapes or is very large. */
fy_status fy_outlook_new(const fy_engine *engine, const fy_engine *playing, const fy_budget *budget,
                         fy_outlook **result, fy_error *error);
void fy_outlook_free(fy_outlook *outlook);

/* Without an outlook, a state's findings are just the first word, and only its moves are counted. */
static inline size_t fy_findings_words(const fy_outlook *outlook) {
    return outlook ? fy_words_for(outlook->bits) : 1;
}

#endif
