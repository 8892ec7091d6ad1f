/* CaDiCaL, with literals that are numbered as wires are, so that FY_LOW and FY_HIGH are constants. */
#ifndef FY_CIRCUIT_SAT_H
#define FY_CIRCUIT_SAT_H

#include "base/budget.h"
#include "circuit/circuit.h"

typedef struct fy_sat fy_sat;

/* NULL when memory runs out. If it does so later, the other calls do nothing, and fy_sat_solve reports it. */
fy_sat *fy_sat_new(void);
void fy_sat_free(fy_sat *sat);

fy_wire fy_sat_variable(fy_sat *sat);
/* Requires that at least one of the literals is true. */
void fy_sat_require(fy_sat *sat, const fy_wire *literals, size_t count);
#define FY_SAT_REQUIRE(sat, ...)                                                                                       \
    fy_sat_require(sat, (const fy_wire[]){__VA_ARGS__}, FY_COUNT(((const fy_wire[]){__VA_ARGS__})))

/* A literal that is true exactly when all of the inputs are. The array is used as scratch. */
fy_wire fy_sat_and(fy_sat *sat, fy_wire *inputs, size_t count);

static inline fy_wire fy_sat_both(fy_sat *sat, fy_wire left, fy_wire right) {
    return fy_sat_and(sat, (fy_wire[]){left, right}, 2);
}

static inline fy_wire fy_sat_either(fy_sat *sat, fy_wire left, fy_wire right) {
    return fy_not(fy_sat_both(sat, fy_not(left), fy_not(right)));
}

static inline fy_wire fy_sat_differ(fy_sat *sat, fy_wire left, fy_wire right) {
    if (left == right)
        return FY_LOW;
    fy_wire only_left = fy_sat_both(sat, left, fy_not(right));
    return fy_sat_either(sat, only_left, fy_sat_both(sat, fy_not(left), right));
}

/* Requires a literal of the next search only. */
void fy_sat_assume(fy_sat *sat, fy_wire literal);

typedef enum { FY_SATISFIABLE, FY_UNSATISFIABLE, FY_UNDECIDED } fy_sat_answer;

/* Searches until fy_sat_conflicts reaches `max_conflicts`. Requirements may be added between calls. */
fy_status fy_sat_solve(fy_sat *sat, uint64_t max_conflicts, const fy_budget *budget, fy_sat_answer *answer,
                       fy_error *error);
/* After FY_SATISFIABLE. */
bool fy_sat_value(const fy_sat *sat, fy_wire literal);
/* Its work so far, in a unit that is the same on every run. */
uint64_t fy_sat_conflicts(const fy_sat *sat);
uint64_t fy_sat_literals(const fy_sat *sat); /* In all of its clauses. */

#endif
