/* A puzzle as operators, each a move in a domain where what becomes of a variable depends on that variable alone. They
 * allow all that the rules do and perhaps more, so any projection of them gives a lower bound. */
#ifndef FY_SEARCH_PATTERNS_OPERATORS_H
#define FY_SEARCH_PATTERNS_OPERATORS_H

#include "search/patterns/probe.h"

#define FY_NO_ESCAPE UINT32_MAX

/* The first three are sets of values. */
typedef struct {
    const uint64_t *domain; /* With which it may be played. */
    const uint64_t *stays;  /* That it may leave as they are. */
    uint64_t *charged;      /* No state has two of them. The move is paid for by the one that it has, if any. */
    const fy_transition *changes;
    size_t change_count;
} fy_state_operator;

typedef struct {
    uint32_t size; /* Of its values, those that play may reach. */
    bool in_goal;  /* Some win needs it to have one of few values. */
    bool pays;     /* Some operator is charged to it. */
} fy_variable_traits;

typedef struct {
    fy_state_variables variables;
    bool complete;
    double work;

    /* Valid once it is complete. */
    FY_VECTOR(fy_state_operator) all;
    fy_u64_vector wins; /* Domains that between them hold every win, one after another. */
    uint64_t *reachable;
    uint16_t *digits; /* By value: its place among the reachable ones of its variable. */
    fy_variable_traits *traits;
    uint32_t safe_moves; /* All this holds for lines of fewer moves. A longer one might escape the circuit. */

    const fy_budget *budget;
    fy_probe probe;
    uint32_t next_move;
    size_t allowance; /* The splits that a move may have. */
    fy_arena arena;
} fy_operators;

/* Set `variables`, which it then owns, in an otherwise zeroed one. It must not be moved. A win has `goal` or more. Both
 * give FY_LIMIT if the puzzle is too large, or its wins ask too little of any variable. Free it whatever the result. */
fy_status fy_operators_begin(fy_operators *operators, const fy_circuit *circuit, const uint64_t *root, int goal,
                             const fy_budget *budget, fy_error *error);
/* Adds those of one more move. */
fy_status fy_operators_step(fy_operators *operators, fy_error *error);
void fy_operators_free(fy_operators *operators);

/* Fills in `charged` and `pays`. False when memory runs out. */
bool fy_charge_operators(fy_operators *operators);

#endif
