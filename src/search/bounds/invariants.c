/* Groups are guessed from random play, and then proven. */
#include "search/bounds/invariants.h"

#include "search/bounds/candidates.h"
#include "search/bounds/claims.h"
#include "search/bounds/encode.h"

enum {
    MOST_INPUTS = 1 << 18,
    MOST_FACTS = 1 << 13,
    MOST_GROUPS = 1 << 12,
    ESCAPE_CONFLICTS = 2000,
    LARGEST_COUNTER = 1 << 14
};

bool fy_group_includes(const fy_fact_group *large, const fy_fact_group *small) {
    const uint32_t *facts = large->facts.items, *wanted = small->facts.items;
    size_t found = 0;
    for (size_t i = 0; i < large->facts.count && found < small->facts.count && facts[i] <= wanted[found]; i++)
        found += facts[i] == wanted[found];
    return found == small->facts.count;
}

size_t fy_first_of_board(const fy_invariants *invariants, size_t number) {
    size_t first = 0;
    while (invariants->groups.items[first].board != invariants->groups.items[number].board)
        first++;
    return first;
}

/* Whether one of the groups says all that this one does. */
static bool is_implied(const fy_invariants *invariants, const fy_fact_group *group) {
    for (size_t i = 0; group->least == 0 && !group->board && i < invariants->groups.count; i++)
        if (invariants->groups.items[i].most == 1 && fy_group_includes(&invariants->groups.items[i], group))
            return true;
    return false;
}

/* Moves the groups that are proven, with as much as is proven of them. */
static fy_status keep_proven(fy_invariants *guessed, const fy_claims_proven *proven, fy_invariants *invariants,
                             fy_error *error) {
    for (size_t i = 0; i < guessed->groups.count; i++) {
        fy_fact_group group = guessed->groups.items[i];
        group.least = proven[i].counted ? group.most : proven[i].at_least_one;
        group.board = proven[i].one_gap ? group.board : 0;
        if (!(proven[i].counted || proven[i].at_most_one) || is_implied(invariants, &group))
            continue;
        FY_NEED(FY_PUSH(&invariants->groups, group), error);
        guessed->groups.items[i].facts = (fy_u32_vector){0};
    }
    return FY_OK;
}

static fy_status require_escape(fy_sat *sat, const fy_group_proof *proof, const fy_invariants *invariants,
                                fy_wire *literals, fy_error *error) {
    const fy_wire *escapes = proof->circuit->escapes;
    FY_TRY(fy_encode_any_state(sat, proof->circuit, literals, error));
    fy_wire moved = proof->moves_stay ? FY_LOW : fy_encode_move(sat, proof->circuit, literals);
    fy_wire by_move = fy_sat_both(sat, moved, fy_literal_of(literals, escapes[FY_CONE_NEXT]));
    FY_SAT_REQUIRE(sat, fy_literal_of(literals, escapes[FY_CONE_LEGAL]), fy_literal_of(literals, escapes[FY_CONE_GOAL]),
                   by_move);
    return fy_require_invariants(sat, invariants, literals, error);
}

static fy_status rule_out_escapes(const fy_group_proof *proof, fy_invariants *invariants, fy_error *error) {
    const fy_wire *wires = proof->circuit->escapes;
    invariants->closed =
        wires[FY_CONE_LEGAL] == FY_LOW && wires[FY_CONE_GOAL] == FY_LOW && wires[FY_CONE_NEXT] == FY_LOW;
    if (invariants->closed)
        return FY_OK;
    fy_sat *sat = fy_sat_new();
    fy_wire *literals = FY_ALLOCATE(fy_wire, proof->circuit->gates.count);
    fy_sat_answer answer = FY_UNDECIDED;
    fy_status status =
        sat && literals ? require_escape(sat, proof, invariants, literals, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = fy_sat_solve(sat, ESCAPE_CONFLICTS, proof->budget, &answer, error);
    invariants->closed = status == FY_OK && answer == FY_UNSATISFIABLE;
    fy_sat_free(sat);
    free(literals);
    return status;
}

static fy_status prove(fy_group_proof *proof, fy_invariants *guessed, fy_invariants *invariants, fy_error *error) {
    while (guessed->groups.count > MOST_GROUPS)
        free(guessed->groups.items[--guessed->groups.count].facts.items);
    FY_NEED(proof->proven = FY_ALLOCATE(fy_claims_proven, guessed->groups.count), error);
    FY_TRY(fy_prove_by_cases(proof, error));
    FY_TRY(fy_prove_by_solver(proof, error));
    FY_TRY(keep_proven(guessed, proof->proven, invariants, error));
    return rule_out_escapes(proof, invariants, error);
}

fy_status fy_invariants_find(fy_invariants *invariants, const fy_engine *engine, const uint64_t *root,
                             const fy_budget *budget, fy_error *error) {
    const fy_circuit *circuit = engine->circuit;
    *invariants = (fy_invariants){0};
    /* Where the evaluator answers for a cone, the gates do not show the moves. */
    if (!circuit || circuit->inputs.count > MOST_INPUTS || circuit->facts.count > MOST_FACTS ||
        circuit->escapes[FY_CONE_LEGAL] == FY_HIGH || circuit->escapes[FY_CONE_NEXT] == FY_HIGH)
        return FY_OK;
    fy_invariants guessed = {0};
    fy_group_proof proof = {circuit, &guessed, .budget = budget};
    fy_status status = fy_guess_invariants(&guessed, engine, root, budget, error);
    if (status == FY_OK)
        status = prove(&proof, &guessed, invariants, error);
    free(proof.proven);
    fy_invariants_free(&guessed);
    return status;
}

void fy_invariants_free(fy_invariants *invariants) {
    for (size_t i = 0; i < invariants->groups.count; i++)
        free(invariants->groups.items[i].facts.items);
    free(invariants->groups.items);
    *invariants = (fy_invariants){0};
}

/* Requires a group's count, and sets *occupied to whether any of its facts is true. */
static fy_status require_group(fy_sat *sat, const fy_fact_group *group, const fy_wire *literals, fy_wire *occupied,
                               fy_error *error) {
    fy_wire *more_than = FY_ALLOCATE(fy_wire, group->most + 1);
    FY_NEED(more_than, error);
    for (size_t i = 0; i < group->facts.count; i++)
        fy_count_in(sat, more_than, group->most + 1, fy_literal_of(literals, fy_fact_wire(group->facts.items[i])));
    FY_SAT_REQUIRE(sat, fy_not(more_than[group->most]));
    FY_SAT_REQUIRE(sat, group->least ? more_than[group->least - 1] : FY_HIGH);
    *occupied = more_than[0];
    free(more_than);
    return FY_OK;
}

fy_status fy_require_invariants(fy_sat *sat, const fy_invariants *invariants, const fy_wire *literals,
                                fy_error *error) {
    fy_wire *has_gap = FY_ALLOCATE(fy_wire, invariants->groups.count); /* So far, by a board's first group. */
    fy_status status = has_gap ? FY_OK : fy_out_of_memory(error);
    for (size_t i = 0; status == FY_OK && i < invariants->groups.count; i++) {
        const fy_fact_group *group = &invariants->groups.items[i];
        fy_wire occupied = FY_HIGH;
        if (group->most == 1 || group->most * group->facts.count <= LARGEST_COUNTER)
            status = require_group(sat, group, literals, &occupied, error);
        if (group->board) {
            fy_wire *gap = &has_gap[fy_first_of_board(invariants, i)];
            FY_SAT_REQUIRE(sat, fy_not(*gap), occupied);
            *gap = fy_sat_either(sat, *gap, fy_not(occupied));
        }
    }
    free(has_gap);
    return status;
}
