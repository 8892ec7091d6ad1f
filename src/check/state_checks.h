/* Looks at states as they go by, in batches, for whatever one state can show to be wrong. */
#ifndef FY_CHECK_STATE_CHECKS_H
#define FY_CHECK_STATE_CHECKS_H

#include "check/checker.h"

/* A batch of states, and how play reached them. */
typedef struct {
    const uint64_t *states;
    size_t count;
    uint32_t depth;
    bool shortest;
    /* Replaces *line by the moves that lead to one state of the batch. */
    fy_status (*line)(const void *context, size_t index, fy_term_vector *line, fy_error *error);
    const void *context;
} fy_reached_states;

/* It belongs to one thread. */
typedef struct {
    const fy_engine *engine;
    fy_findings *findings;
    fy_machine *machine;
    fy_eval *eval;
    uint32_t *fault_depths;      /* By kind, then role: 1 more than the least depth at which it was reported, or 0. */
    FY_VECTOR(bool) known_moves; /* By move, then role: it has been legal. */
    fy_term_vector legal;        /* Their terms. */
    fy_map facts;                /* Those that have been true, if there is a base to compare them with. */
    uint64_t *known_bits;        /* The same as a circuit's state. */
    fy_term_vector state, line, answers;
    fy_int_vector goals;
} fy_state_checker;

/* False when memory runs out. Free *checks whatever the result. */
bool fy_state_checker_start(fy_state_checker *checks, const fy_engine *engine, const fy_budget *budget,
                            fy_findings *findings);
void fy_state_checker_free(fy_state_checker *checks);

fy_status fy_check_states(fy_state_checker *checks, const fy_reached_states *reached, const fy_survey *survey,
                          fy_error *error);

/* Whether a failure of play is the fault of a rule, such as a division by zero. */
bool fy_is_rule_error(fy_status status, const fy_error *error);
/* Reports such a failure, with the line to the first state of the batch in which it happens. */
fy_status fy_report_rule_error(fy_state_checker *checks, const fy_reached_states *reached, const fy_error *failure,
                               fy_error *error);

#endif
