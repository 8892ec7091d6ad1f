#include "circuit/sat.h"

#include "circuit/cadical.h"

#include <limits.h>

struct fy_sat {
    fy_cadical *solver;    /* Made at the first solve, so that one call holds all that can throw. */
    fy_int_vector pending; /* Clauses that it has not been given yet, each ending in 0. */
    fy_int_vector assumed;
    uint32_t variables; /* The constant is not counted. */
    uint64_t literals;  /* In all clauses, the learnt ones too. */
    uint64_t conflicts, max_conflicts;
    const fy_budget *budget;
    fy_error *error;
    fy_status status; /* Why the search was told to end. */
    int result;
    bool failed;
};

static int dimacs(fy_wire literal) {
    int variable = (int)fy_wire_node(literal) + 1;
    return fy_wire_negated(literal) ? -variable : variable;
}

fy_sat *fy_sat_new(void) {
    fy_sat *sat = FY_ALLOCATE(fy_sat, 1);
    if (sat)
        FY_SAT_REQUIRE(sat, FY_HIGH);
    return sat;
}

void fy_sat_free(fy_sat *sat) {
    if (!sat)
        return;
    fy_cadical_free(sat->solver);
    free(sat->pending.items);
    free(sat->assumed.items);
    free(sat);
}

fy_wire fy_sat_variable(fy_sat *sat) {
    return fy_wire_of(++sat->variables);
}

static void add(fy_sat *sat, int literal) {
    sat->failed |= !FY_PUSH(&sat->pending, literal);
    sat->literals++;
}

void fy_sat_require(fy_sat *sat, const fy_wire *literals, size_t count) {
    for (size_t i = 0; i < count; i++)
        add(sat, dimacs(literals[i]));
    add(sat, 0);
}

fy_wire fy_sat_and(fy_sat *sat, fy_wire *inputs, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (inputs[i] == FY_LOW)
            return FY_LOW;
        if (inputs[i] != FY_HIGH)
            inputs[kept++] = inputs[i];
    }
    if (kept <= 1)
        return kept == 0 ? FY_HIGH : inputs[0];
    fy_wire output = fy_sat_variable(sat);
    for (size_t i = 0; i < kept; i++)
        FY_SAT_REQUIRE(sat, fy_not(output), inputs[i]);
    for (size_t i = 0; i < kept; i++)
        add(sat, -dimacs(inputs[i]));
    FY_SAT_REQUIRE(sat, output);
    return output;
}

void fy_sat_assume(fy_sat *sat, fy_wire literal) {
    sat->failed |= !FY_PUSH(&sat->assumed, dimacs(literal));
}

static bool must_stop(void *context) {
    /* CaDiCaL does not say what it holds. These are about what its clauses, watches and tables take. */
    enum { BYTES_A_LITERAL = 32, BYTES_A_VARIABLE = 256 };
    fy_sat *sat = context;
    size_t bytes = BYTES_A_LITERAL * sat->literals + (size_t)BYTES_A_VARIABLE * sat->variables;
    if ((sat->status = fy_budget_check(sat->budget, sat->error)) == FY_OK)
        sat->status = fy_budget_check_memory(sat->budget, bytes, sat->error);
    return sat->status != FY_OK;
}

static void count_conflict(void *context, int literals) {
    fy_sat *sat = context;
    sat->conflicts++;
    sat->literals += (uint64_t)literals;
}

static bool search(fy_sat *sat) {
    fy_cadical_search request = {sat->pending.items,
                                 sat->assumed.items,
                                 sat->pending.count,
                                 sat->assumed.count,
                                 .conflicts = (int)FY_MIN(sat->max_conflicts - sat->conflicts, INT_MAX),
                                 must_stop,
                                 count_conflict,
                                 sat};
    sat->pending.count = 0;
    return fy_cadical_solve(&sat->solver, &request, &sat->result);
}

fy_status fy_sat_solve(fy_sat *sat, uint64_t max_conflicts, const fy_budget *budget, fy_sat_answer *answer,
                       fy_error *error) {
    sat->max_conflicts = FY_MAX(max_conflicts, sat->conflicts);
    sat->budget = budget;
    sat->error = error;
    if (!must_stop(sat))
        sat->failed = sat->failed || !search(sat);
    sat->assumed.count = 0;
    FY_NEED(!sat->failed, error);
    *answer = sat->result == FY_CADICAL_SATISFIABLE     ? FY_SATISFIABLE
              : sat->result == FY_CADICAL_UNSATISFIABLE ? FY_UNSATISFIABLE
                                                        : FY_UNDECIDED;
    return sat->status;
}

bool fy_sat_value(const fy_sat *sat, fy_wire literal) {
    return fy_cadical_value(sat->solver, abs(dimacs(literal))) != fy_wire_negated(literal);
}

uint64_t fy_sat_conflicts(const fy_sat *sat) {
    return sat->conflicts;
}

uint64_t fy_sat_literals(const fy_sat *sat) {
    return sat->literals;
}
