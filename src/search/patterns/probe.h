/* Asks what may happen in a domain: the states in which each variable has one of a set of values. The circuit is run
 * with three values, and each lane assumes one value more, so one run shows what becomes of every value. Whatever the
 * run leaves unknown counts as possible. States in which the circuit escapes are left out. */
#ifndef FY_SEARCH_PATTERNS_PROBE_H
#define FY_SEARCH_PATTERNS_PROBE_H

#include "circuit/ternary.h"
#include "search/patterns/variables.h"

/* A question is a move's number, or one of these. */
#define FY_PROBE_ANY_MOVE UINT32_MAX
#define FY_PROBE_WIN (UINT32_MAX - 1)

#define FY_NO_VALUE UINT32_MAX

typedef struct {
    uint16_t from, to;
} fy_transition;

typedef struct {
    const fy_state_variables *variables;
    int goal;
    double work, run_work; /* In all, and of one question. */

    /* The answer to the last question. */
    FY_VECTOR(fy_transition) transitions; /* Those that stay too. In order of variable. */
    bool may_escape;

    const fy_circuit *circuit;
    fy_circuit with_gaps; /* A copy that has an input for each value of a gap, after its moves. */
    size_t moves;
    fy_ternary ternary;
    uint32_t question;
    fy_lane_set *possible, *needs;          /* By value, and by node. */
    uint64_t *doubtful, *granted, *settled; /* Values with several successors; in which it surely is legal or has the
                                               goal; and in which it surely ends too. */
    uint32_t *votes;                        /* By value. */
} fy_probe;

/* A win is an ending with `goal` or more. False when memory runs out. Close *probe whatever the result. */
bool fy_probe_open(fy_probe *probe, const fy_circuit *circuit, const fy_state_variables *variables, int goal);
void fy_probe_close(fy_probe *probe);

/* Removes from `domain` the values with which the move cannot be played, or the game is not won, and empties it if
 * there is no such state at all. A move is taken to lead into `range`. False when memory runs out. */
bool fy_probe_ask(fy_probe *probe, uint32_t question, uint64_t *domain, const uint64_t *range);

/* The value that would best resolve what the last answer left unknown, if it were known to hold or not to. FY_NO_VALUE
 * if there is none. */
uint32_t fy_probe_best_split(fy_probe *probe, const uint64_t *domain);

#endif
