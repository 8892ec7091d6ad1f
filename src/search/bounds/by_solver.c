/* The SAT solver looks for a move that breaks some of the claims that are left, and those are dropped. It is slower
 * than reasoning by cases, but misses nothing that it has the time for. */
#include "search/bounds/claims.h"

#include "search/bounds/encode.h"

/* Guesses, meant to keep the question to about a quarter of a second. */
enum {
    CONFLICTS_A_CLAIM = 2000,
    CONFLICTS_A_QUESTION = 4, /* What asking costs, apart from the search. */
    WIRES_A_FACT = 16,        /* In the claims about it. */
    MOST_WORK = 1 << 25,      /* Conflicts, times the wires that each may have to visit. */
};

typedef struct {
    fy_wire holds, breaks; /* Before the move, and by it. */
    bool stands, encoded, proven;
} claim;

/* What is claimed of a candidate. The first group of a board makes the claim for all of it. */
enum { AT_MOST_ONE, AT_LEAST_ONE, ONE_GAP, CLAIM_COUNT };

typedef struct {
    claim claims[CLAIM_COUNT];
    size_t cover; /* No candidate before this one both has all of its facts and still excludes. */
} candidate;

typedef struct {
    const fy_group_proof *proof;
    const fy_circuit *circuit;
    const fy_fact_group *groups;
    size_t group_count;
    candidate *candidates; /* By group. */
    fy_sat *sat;
    fy_wire *literals;
    uint64_t questions;
} induction;

static fy_wire now(const induction *self, uint32_t fact) {
    return fy_literal_of(self->literals, fy_fact_wire(fact));
}

static fy_wire next(const induction *self, uint32_t fact) {
    return fy_literal_of(self->literals, self->circuit->facts.items[fact].next);
}

/* Whether a larger candidate, while it stands, says all that this one does. */
static bool is_covered(induction *self, size_t number) {
    candidate *own = &self->candidates[number];
    if (own->claims[AT_LEAST_ONE].stands || self->groups[number].board)
        return false;
    while (own->cover < number && !(self->candidates[own->cover].claims[AT_MOST_ONE].stands &&
                                    fy_group_includes(&self->groups[own->cover], &self->groups[number])))
        own->cover++;
    return own->cover < number;
}

static bool is_unproven(const claim *asked) {
    return asked->stands && !asked->proven;
}

static void encode_claim(induction *self, claim *encoded, fy_wire holds, fy_wire breaks) {
    *encoded = (claim){holds, breaks, encoded->stands, true, encoded->proven};
    if (encoded->proven)
        FY_SAT_REQUIRE(self->sat, holds);
}

static void encode_group(induction *self, size_t number) {
    const fy_u32_vector *facts = &self->groups[number].facts;
    claim *claims = self->candidates[number].claims;
    bool asked = is_unproven(&claims[AT_MOST_ONE]) || is_unproven(&claims[AT_LEAST_ONE]) || self->groups[number].board;
    fy_wire before[2] = {FY_LOW, FY_LOW}, after[2] = {FY_LOW, FY_LOW};
    for (size_t i = 0; i < facts->count; i++) {
        fy_count_in(self->sat, before, 2, now(self, facts->items[i]));
        fy_count_in(self->sat, after, 2, asked ? next(self, facts->items[i]) : FY_LOW);
    }
    encode_claim(self, &claims[AT_MOST_ONE], fy_not(before[1]), after[1]);
    encode_claim(self, &claims[AT_LEAST_ONE], before[0], fy_not(after[0]));
}

static void encode_board(induction *self, size_t first) {
    fy_wire before[2] = {FY_LOW, FY_LOW}, after[2] = {FY_LOW, FY_LOW};
    for (size_t i = first; i < self->group_count; i++)
        if (self->groups[i].board == self->groups[first].board) {
            const claim *occupied = &self->candidates[i].claims[AT_LEAST_ONE];
            fy_count_in(self->sat, before, 2, fy_not(occupied->holds));
            fy_count_in(self->sat, after, 2, occupied->breaks);
        }
    encode_claim(self, &self->candidates[first].claims[ONE_GAP], fy_not(before[1]), after[1]);
}

static claim *gap_claim(const induction *self, size_t number) {
    return &self->candidates[fy_first_of_board(self->proof->guessed, number)].claims[ONE_GAP];
}

/* Drops the claims that are of no use without one that has fallen, and encodes those that are no longer covered. */
static void revise(induction *self) {
    for (size_t i = 0; i < self->group_count; i++) {
        claim *claims = self->candidates[i].claims;
        claims[AT_LEAST_ONE].stands &= claims[AT_MOST_ONE].stands;
        if (self->groups[i].board)
            gap_claim(self, i)->stands &= claims[AT_MOST_ONE].stands;
        if (claims[AT_MOST_ONE].stands && !claims[AT_MOST_ONE].encoded && !is_covered(self, i))
            encode_group(self, i);
    }
}

/* NULL unless it stands, and still needs a proof of its own. */
static claim *open_claim(const induction *self, size_t number) {
    claim *result = &self->candidates[number / CLAIM_COUNT].claims[number % CLAIM_COUNT];
    return result->encoded && is_unproven(result) ? result : NULL;
}

static uint64_t conflicts_left(const induction *self) {
    uint64_t most = MOST_WORK / (1 + self->circuit->inputs.count + WIRES_A_FACT * self->circuit->facts.count);
    return most - FY_MIN(most, fy_sat_conflicts(self->sat) + CONFLICTS_A_QUESTION * self->questions);
}

static bool is_spent(const induction *self) {
    return conflicts_left(self) == 0;
}

/* Can `literal` be true where the proven claims are, and those from `first` up to `end` that still stand? */
static fy_status ask(induction *self, fy_wire literal, size_t first, size_t end, fy_sat_answer *answer,
                     fy_error *error) {
    self->questions++;
    fy_sat_assume(self->sat, literal);
    for (size_t i = first; i < end; i++)
        if (open_claim(self, i))
            fy_sat_assume(self->sat, open_claim(self, i)->holds);
    uint64_t conflicts = FY_MIN(conflicts_left(self), (uint64_t)CONFLICTS_A_CLAIM);
    return fy_sat_solve(self->sat, fy_sat_conflicts(self->sat) + conflicts, self->proof->budget, answer, error);
}

static void accept(induction *self, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        claim *proven = open_claim(self, i);
        if (proven) {
            proven->proven = true;
            FY_SAT_REQUIRE(self->sat, proven->holds);
        }
    }
}

/* Groups with one true fact are worth most, and are tried singly first. That is kept even if the work runs out. */
static fy_status prove_each(induction *self, fy_error *error) {
    for (size_t number = 0; number < self->group_count && !is_spent(self); number++) {
        size_t first = CLAIM_COUNT * number + AT_MOST_ONE, end = CLAIM_COUNT * number + AT_LEAST_ONE + 1;
        if (!open_claim(self, end - 1))
            continue;
        fy_sat_answer answer = FY_UNSATISFIABLE;
        for (size_t i = first; i < end && answer == FY_UNSATISFIABLE; i++)
            if (open_claim(self, i))
                FY_TRY(ask(self, open_claim(self, i)->breaks, first, end, &answer, error));
        if (answer == FY_UNSATISFIABLE)
            accept(self, first, end);
    }
    return FY_OK;
}

/* Goes round the claims until each that stands has been proven since the last one fell, or the work is spent. */
static fy_status prove_together(induction *self, fy_error *error) {
    size_t count = CLAIM_COUNT * self->group_count, proven = 0;
    for (size_t i = 0; proven < count && !is_spent(self); i = (i + 1) % count, proven++) {
        claim *asked = open_claim(self, i);
        fy_sat_answer answer = FY_UNSATISFIABLE;
        if (asked)
            FY_TRY(ask(self, asked->breaks, 0, count, &answer, error));
        if (answer == FY_UNSATISFIABLE)
            continue;
        asked->stands = false;
        for (size_t other = 0; answer == FY_SATISFIABLE && other < count; other++)
            if (open_claim(self, other) && fy_sat_value(self->sat, open_claim(self, other)->breaks))
                open_claim(self, other)->stands = false;
        revise(self);
        proven = 0;
    }
    if (proven >= count)
        accept(self, 0, count);
    return FY_OK;
}

/* High unless the move leaves the group alone, or changes one of its facts for another. */
static fy_wire changes_count(induction *self, const fy_fact_group *group) {
    fy_sat *sat = self->sat;
    fy_wire added[2] = {FY_LOW, FY_LOW}, removed[2] = {FY_LOW, FY_LOW};
    for (size_t i = 0; i < group->facts.count; i++) {
        fy_wire before = now(self, group->facts.items[i]), after = next(self, group->facts.items[i]);
        fy_count_in(sat, added, 2, fy_sat_both(sat, fy_not(before), after));
        fy_count_in(sat, removed, 2, fy_sat_both(sat, before, fy_not(after)));
    }
    return fy_sat_either(sat, fy_sat_differ(sat, added[0], removed[0]), fy_sat_either(sat, added[1], removed[1]));
}

static fy_status prove_counts(induction *self, fy_error *error) {
    for (size_t i = 0; i < self->group_count && !is_spent(self); i++) {
        if (self->groups[i].most == 1 || self->proof->proven[i].counted)
            continue;
        fy_sat_answer answer;
        FY_TRY(ask(self, changes_count(self, &self->groups[i]), 0, 0, &answer, error));
        self->proof->proven[i].counted = answer == FY_UNSATISFIABLE;
    }
    return FY_OK;
}

static void state_claims(induction *self) {
    for (size_t i = 0; i < self->group_count; i++) {
        const fy_fact_group *group = &self->groups[i];
        fy_claims_proven known = self->proof->proven[i];
        claim *claims = self->candidates[i].claims;
        claims[AT_MOST_ONE] = (claim){.stands = group->most == 1, .proven = known.at_most_one};
        claims[AT_LEAST_ONE] = (claim){.stands = group->least == 1, .proven = known.at_least_one};
        if (group->board)
            *gap_claim(self, i) = (claim){.stands = true, .proven = known.one_gap};
    }
    revise(self);
    for (size_t i = 0; i < self->group_count; i++)
        if (self->candidates[i].claims[ONE_GAP].stands)
            encode_board(self, i);
}

static fy_status induce(induction *self, fy_error *error) {
    const fy_wire *escapes = self->circuit->escapes;
    FY_TRY(fy_encode_any_state(self->sat, self->circuit, self->literals, error));
    FY_SAT_REQUIRE(self->sat, fy_encode_move(self->sat, self->circuit, self->literals));
    FY_SAT_REQUIRE(self->sat, fy_not(fy_literal_of(self->literals, escapes[FY_CONE_LEGAL])));
    FY_SAT_REQUIRE(self->sat, fy_not(fy_literal_of(self->literals, escapes[FY_CONE_NEXT])));
    state_claims(self);
    FY_TRY(prove_each(self, error));
    FY_TRY(prove_together(self, error));
    for (size_t i = 0; i < self->group_count; i++) {
        const claim *claims = self->candidates[i].claims;
        fy_claims_proven *proven = &self->proof->proven[i];
        proven->at_most_one = claims[AT_MOST_ONE].proven;
        proven->at_least_one = claims[AT_LEAST_ONE].proven;
        proven->one_gap = self->groups[i].board && gap_claim(self, i)->proven;
    }
    return prove_counts(self, error);
}

fy_status fy_prove_by_solver(const fy_group_proof *proof, fy_error *error) {
    induction self = {proof,
                      proof->circuit,
                      proof->guessed->groups.items,
                      proof->guessed->groups.count,
                      FY_ALLOCATE(candidate, proof->guessed->groups.count),
                      fy_sat_new(),
                      .literals = FY_ALLOCATE(fy_wire, proof->circuit->gates.count)};
    bool room = self.candidates && self.sat && self.literals;
    fy_status status = room ? induce(&self, error) : fy_out_of_memory(error);
    fy_sat_free(self.sat);
    free(self.candidates);
    free(self.literals);
    return status;
}
