#include "search/bounds/endings.h"

#include "circuit/phases.h"
#include "search/bounds/encode.h"
#include "search/bounds/invariants.h"

/* Guesses, meant to keep the question brief. */
enum { SAT_CONFLICTS = 5000, MOST_SAT_INPUTS = 1 << 20 };

bool fy_circuit_covers_all_play(const fy_engine *engine) {
    for (size_t cone = 0; engine->circuit && cone < FY_CONE_COUNT; cone++)
        if (engine->circuit->escapes[cone] != FY_LOW)
            return false;
    return engine->circuit && engine->report.horizon == 0;
}

static fy_goal_range range_on_circuit(const fy_circuit *circuit, size_t role) {
    fy_goal_range range = {0, 0};
    for (size_t i = 0; i < circuit->goals.count; i++)
        if (circuit->goals.items[i].role == role && circuit->goals.items[i].holds != FY_LOW)
            fy_goal_range_include(&range, circuit->goals.items[i].value);
    return range;
}

bool fy_endings_find(fy_endings *endings, const fy_engine *engine) {
    *endings = (fy_endings){engine->roles, FY_ALLOCATE(fy_goal_range, engine->roles),
                            .provable = !fy_has_chance_or_secrets(engine->game)};
    for (size_t role = 0; endings->ranges && role < engine->roles; role++) {
        fy_goal_range *range = &endings->ranges[role];
        if (fy_circuit_covers_all_play(engine))
            *range = range_on_circuit(engine->circuit, role);
        else if (!fy_goal_range_in_rules(engine->game, fy_engine_origin(engine), role, range))
            return false;
        fy_goal_range_include(range, fy_stuck_utility(engine->roles));
    }
    return endings->ranges;
}

void fy_endings_free(fy_endings *endings) {
    free(endings->ranges);
}

bool fy_endings_unbeatable(const fy_endings *endings, size_t role, const int *goals) {
    for (size_t each = 0; each < endings->roles; each++)
        if (goals[each] != (each == role ? endings->ranges[each].most : endings->ranges[each].least))
            return false;
    return true;
}

bool fy_endings_decisive(const fy_endings *endings, const int *goals) {
    for (size_t role = 0; role < endings->roles; role++)
        if (fy_endings_unbeatable(endings, role, goals))
            return true;
    return false;
}

/* High if the role's highest goal is `value`, where none counts as 0. */
static fy_wire scores(fy_sat *sat, const fy_circuit *circuit, const fy_wire *state, size_t role, int64_t value) {
    fy_wire result = value == 0 ? FY_HIGH : FY_LOW;
    for (size_t i = 0; i < circuit->goals.count; i++) {
        fy_circuit_goal goal = circuit->goals.items[i];
        if (goal.role != role)
            continue;
        bool wanted = goal.value == value;
        fy_wire inputs[] = {fy_not(fy_literal_of(state, goal.holds)), wanted ? fy_not(result) : result};
        result = fy_sat_and(sat, inputs, 2) ^ wanted;
    }
    return result;
}

static void forbid_split(fy_sat *sat, const fy_circuit *circuit, const fy_wire *state, int64_t first) {
    FY_SAT_REQUIRE(sat, fy_not(scores(sat, circuit, state, 0, first)),
                   fy_not(scores(sat, circuit, state, 1, FY_WIN - first)));
}

/* A state alone could show both roles with a winning line. So the question is about the last move: can any state of
 * this phase that is not terminal, reachable or not, lead to an ending with another sum? */
static fy_status require_other_sum(fy_sat *sat, const fy_circuit *circuit, const fy_wire *phase,
                                   const fy_invariants *invariants, fy_wire *before, fy_error *error) {
    fy_wire *after = before + circuit->gates.count;
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        before[fy_wire_node(fy_fact_wire(fact))] = phase[fact] <= FY_HIGH ? phase[fact] : fy_sat_variable(sat);
    FY_TRY(fy_encode_circuit(sat, circuit, NULL, before, error));
    FY_TRY(fy_require_invariants(sat, invariants, before, error));
    FY_SAT_REQUIRE(sat, fy_encode_move(sat, circuit, before));
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        after[fy_wire_node(fy_fact_wire(fact))] = fy_literal_of(before, circuit->facts.items[fact].next);
    FY_TRY(fy_encode_circuit(sat, circuit, NULL, after, error));
    FY_SAT_REQUIRE(sat, fy_literal_of(after, circuit->terminal));
    forbid_split(sat, circuit, after, 0);
    for (size_t i = 0; i < circuit->goals.count && circuit->goals.items[i].role == 0; i++)
        forbid_split(sat, circuit, after, circuit->goals.items[i].value);
    return FY_OK;
}

static fy_status seek_other_sum(const fy_circuit *circuit, const fy_wire *phase, const fy_invariants *invariants,
                                const fy_budget *budget, fy_sat_answer *answer, fy_error *error) {
    fy_sat *sat = fy_sat_new();
    fy_wire *literals = FY_ALLOCATE(fy_wire, 2 * circuit->gates.count);
    fy_status status =
        sat && literals ? require_other_sum(sat, circuit, phase, invariants, literals, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = fy_sat_solve(sat, SAT_CONFLICTS, budget, answer, error);
    free(literals);
    fy_sat_free(sat);
    return status;
}

fy_status fy_prove_zero_sum(const fy_engine *engine, const fy_budget *budget, bool *proven, fy_error *error) {
    const fy_circuit *circuit = engine->circuit;
    *proven = false;
    if (engine->roles != 2 || !fy_circuit_covers_all_play(engine) ||
        circuit->inputs.count + circuit->goals.count * circuit->goals.count > MOST_SAT_INPUTS)
        return FY_OK;
    fy_phases phases;
    fy_status status = fy_find_phases(circuit, &phases) ? FY_OK : fy_out_of_memory(error);
    fy_sat_answer answer = FY_UNSATISFIABLE;
    fy_invariants invariants = {0};
    for (size_t phase = 0; status == FY_OK && answer == FY_UNSATISFIABLE && phase < phases.count; phase++) {
        status = seek_other_sum(circuit, phases.values[phase], &invariants, budget, &answer, error);
        /* That state may have a piece in two places, say. Most games need no invariants, so they are found late. */
        if (status == FY_OK && answer != FY_UNSATISFIABLE && invariants.groups.count == 0) {
            status = fy_invariants_find(&invariants, engine, engine->start, budget, error);
            if (status == FY_OK && invariants.groups.count > 0)
                status = seek_other_sum(circuit, phases.values[phase], &invariants, budget, &answer, error);
        }
    }
    fy_invariants_free(&invariants);
    fy_phases_free(&phases);
    *proven = status == FY_OK && answer == FY_UNSATISFIABLE;
    return status == FY_STOPPED ? FY_OK : status;
}
