/* Two arguments lower the bound on a puzzle's goal. A SAT solver may show that no state at all ends with a certain
 * goal. And running the circuit with every move unknown shows which wires may be high after each number of moves, which
 * settles goals that are only given to the quick. */
#include "search/bounds/encode.h"
#include "search/bounds/endings.h"
#include "search/core/states.h"

/* Guesses, meant to keep both brief. */
enum { SAT_CONFLICTS = 1000, LONGEST_RUN = 1024, RUN_INPUTS = 1 << 26 };

/* As fy_require_ending, but for one that has no goal of `least` or more. */
static fy_status require_lesser_ending(fy_sat *sat, const fy_circuit *circuit, int least, const fy_u32_vector *cone,
                                       fy_wire *literals, fy_error *error) {
    FY_TRY(fy_encode_circuit(sat, circuit, cone, literals, error));
    for (size_t i = 0; i < circuit->goals.count; i++)
        if (circuit->goals.items[i].value >= least)
            FY_SAT_REQUIRE(sat, fy_not(fy_literal_of(literals, circuit->goals.items[i].holds)));
    FY_SAT_REQUIRE(sat, fy_literal_of(literals, circuit->terminal));
    return FY_OK;
}

typedef fy_status requirement(fy_sat *sat, const fy_circuit *circuit, int least, const fy_u32_vector *cone,
                              fy_wire *literals, fy_error *error);

static fy_status ask_for_ending(const fy_circuit *circuit, requirement *require, int least, uint64_t *conflicts,
                                const fy_budget *budget, fy_sat_answer *answer, fy_error *error) {
    fy_sat *sat = fy_sat_new();
    fy_wire *literals = FY_ALLOCATE(fy_wire, circuit->gates.count);
    fy_u32_vector cone = {0};
    fy_status status = sat && literals ? fy_ending_cone(circuit, least, &cone, error) : fy_out_of_memory(error);
    for (size_t i = 0; i < cone.count; i++)
        if (circuit->gates.items[cone.items[i]].kind == FY_GATE_FACT)
            literals[cone.items[i]] = fy_sat_variable(sat);
    if (status == FY_OK && (status = require(sat, circuit, least, &cone, literals, error)) == FY_OK)
        status = fy_sat_solve(sat, *conflicts, budget, answer, error);
    *conflicts -= sat ? FY_MIN(*conflicts, fy_sat_conflicts(sat)) : 0;
    free(cone.items);
    free(literals);
    fy_sat_free(sat);
    return status;
}

static fy_status refute_goals(const fy_circuit *circuit, const fy_budget *budget, int *bound, fy_error *error) {
    uint64_t conflicts = SAT_CONFLICTS;
    for (size_t i = circuit->goals.count; i-- > 0 && circuit->goals.items[i].value > 0;) {
        fy_sat_answer answer = FY_UNDECIDED;
        fy_status status = ask_for_ending(circuit, fy_require_ending, circuit->goals.items[i].value, &conflicts, budget,
                                          &answer, error);
        if (answer != FY_UNSATISFIABLE || conflicts == 0) {
            *bound = FY_MIN(*bound, circuit->goals.items[i].value);
            return status == FY_STOPPED ? fy_budget_check(budget, error) : status; /* Memory alone is no reason. */
        }
    }
    *bound = 0;
    return FY_OK;
}

fy_status fy_prove_every_ending_reaches(const fy_engine *engine, int goal, const fy_budget *budget, bool *proven,
                                        fy_error *error) {
    fy_sat_answer answer = FY_UNDECIDED;
    fy_status status = FY_OK;
    if (fy_circuit_covers_all_play(engine))
        status = ask_for_ending(engine->circuit, require_lesser_ending, goal, &(uint64_t){SAT_CONFLICTS}, budget,
                                &answer, error);
    *proven = answer == FY_UNSATISFIABLE;
    return status == FY_STOPPED ? fy_budget_check(budget, error) : status;
}

/* Sets, by wire, whether each may be high. Those of the facts are given. */
static void propagate(const fy_circuit *circuit, bool *possible) {
    for (size_t node = 1 + circuit->facts.count; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        bool high = true, low = gate.kind != FY_GATE_AND;
        for (uint32_t i = 0; gate.kind == FY_GATE_AND && i < gate.count; i++) {
            high &= possible[circuit->inputs.items[gate.index + i]];
            low |= possible[fy_not(circuit->inputs.items[gate.index + i])];
        }
        possible[fy_wire_of(node)] = high;
        possible[fy_not(fy_wire_of(node))] = low;
    }
}

static int highest_possible(const fy_circuit *circuit, const bool *possible) {
    int highest = 0;
    for (size_t i = 0; possible[circuit->terminal] && i < circuit->goals.count; i++)
        if (possible[circuit->goals.items[i].holds])
            highest = FY_MAX(highest, circuit->goals.items[i].value);
    return highest;
}

/* `now` and `next` are by wire. */
static fy_status run_blind(const fy_circuit *circuit, const uint64_t *root, int bound, bool *now, bool *next,
                           fy_int_vector *bounds, fy_error *error) {
    size_t fact_wires = fy_wire_of(1 + circuit->facts.count);
    now[FY_HIGH] = next[FY_HIGH] = true;
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        now[fy_wire_of(1 + fact) + !fy_bit(root, fact)] = true;
    for (size_t ply = 0; ply < FY_MIN((size_t)LONGEST_RUN, RUN_INPUTS / (circuit->inputs.count + 1)); ply++) {
        propagate(circuit, now);
        int highest = highest_possible(circuit, now);
        FY_NEED(FY_PUSH(bounds, FY_MIN(bound, highest)), error);
        for (size_t fact = 0; fact < circuit->facts.count; fact++) {
            next[fy_wire_of(1 + fact)] = now[circuit->facts.items[fact].next];
            next[fy_not(fy_wire_of(1 + fact))] = now[fy_not(circuit->facts.items[fact].next)];
        }
        if (!now[fy_not(circuit->terminal)] || memcmp(now, next, fact_wires) == 0)
            return FY_OK; /* Every line has ended, or every later move would look the same. */
        memcpy(now, next, fact_wires);
    }
    FY_NEED(FY_PUSH(bounds, bound), error);
    return FY_OK;
}

fy_status fy_find_goal_bounds(const fy_engine *engine, const uint64_t *root, int bound, const fy_budget *budget,
                              fy_int_vector *bounds, fy_error *error) {
    bounds->count = 0;
    if (!fy_circuit_covers_all_play(engine))
        return FY_PUSH(bounds, bound) ? FY_OK : fy_out_of_memory(error);
    FY_TRY(refute_goals(engine->circuit, budget, &bound, error));
    size_t wires = fy_wire_of(engine->circuit->gates.count);
    bool *possible = FY_ALLOCATE(bool, 2 * wires);
    fy_status status = possible ? run_blind(engine->circuit, root, bound, possible, possible + wires, bounds, error)
                                : fy_out_of_memory(error);
    free(possible);
    return status;
}

int fy_goal_bound_between(const fy_int_vector *bounds, size_t least, size_t most) {
    int highest = INT32_MIN;
    for (size_t i = FY_MIN(least, bounds->count - 1); least <= most && i <= FY_MIN(most, bounds->count - 1); i++)
        highest = FY_MAX(highest, bounds->items[i]);
    return highest;
}
