/* Candidates are proven by induction, first each on its own and then the rest together: the solver looks for a move
 * that breaks some from a state that keeps them all, and the broken are dropped until there is none. */
#include "search/bounds/invariants.h"

#include "search/bounds/candidates.h"
#include "search/bounds/encode.h"

/* Guesses, meant to keep the question to about a second at most. */
enum {
    MOST_INPUTS = 1 << 18,
    MOST_FACTS = 1 << 13,
    CONFLICTS_A_CLAIM = 4000,
    CONFLICTS_A_QUESTION = 4, /* What asking costs, apart from the search. */
    WIRES_A_FACT = 16,        /* In the claims about it. */
    MOST_WORK = 1 << 28,      /* Conflicts, times the wires that each may have to visit. */
    LARGEST_COUNTER = 1 << 14,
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
    const fy_circuit *circuit;
    const fy_budget *budget;
    fy_invariants guessed;
    candidate *candidates; /* By group. */
    fy_sat *sat;
    fy_wire *literals;
    uint64_t questions;
} induction;

/* Adds one more literal to a counter, whose entry i says that more than i are true. */
static void count_in(fy_sat *sat, fy_wire *more_than, size_t size, fy_wire literal) {
    for (size_t i = size; i-- > 0;) {
        fy_wire raised = fy_sat_both(sat, literal, i ? more_than[i - 1] : FY_HIGH);
        more_than[i] = fy_sat_either(sat, more_than[i], raised);
    }
}

static fy_wire now(const induction *self, uint32_t fact) {
    return fy_literal_of(self->literals, fy_fact_wire(fact));
}

static fy_wire next(const induction *self, uint32_t fact) {
    return fy_literal_of(self->literals, self->circuit->facts.items[fact].next);
}

static bool includes(const fy_u32_vector *large, const fy_u32_vector *small) {
    size_t found = 0;
    for (size_t i = 0; i < large->count && found < small->count && large->items[i] <= small->items[found]; i++)
        found += large->items[i] == small->items[found];
    return found == small->count;
}

/* Whether a larger candidate, while it stands, says all that this one does. */
static bool is_implied(induction *self, size_t number) {
    const fy_fact_group *groups = self->guessed.groups.items;
    candidate *own = &self->candidates[number];
    if (own->claims[AT_LEAST_ONE].stands || groups[number].board)
        return false;
    while (own->cover < number && !(self->candidates[own->cover].claims[AT_MOST_ONE].stands &&
                                    includes(&groups[own->cover].facts, &groups[number].facts)))
        own->cover++;
    return own->cover < number;
}

static void encode_group(induction *self, size_t number) {
    const fy_u32_vector *facts = &self->guessed.groups.items[number].facts;
    claim *claims = self->candidates[number].claims;
    fy_wire before[2] = {FY_LOW, FY_LOW}, after[2] = {FY_LOW, FY_LOW};
    for (size_t i = 0; i < facts->count; i++) {
        count_in(self->sat, before, 2, now(self, facts->items[i]));
        count_in(self->sat, after, 2, next(self, facts->items[i]));
    }
    claims[AT_MOST_ONE] = (claim){fy_not(before[1]), after[1], true, true, false};
    claims[AT_LEAST_ONE] = (claim){before[0], fy_not(after[0]), claims[AT_LEAST_ONE].stands, true, false};
}

static void encode_board(induction *self, size_t first) {
    const fy_fact_group *groups = self->guessed.groups.items;
    fy_wire before[2] = {FY_LOW, FY_LOW}, after[2] = {FY_LOW, FY_LOW};
    for (size_t i = first; i < self->guessed.groups.count; i++)
        if (groups[i].board == groups[first].board) {
            const claim *occupied = &self->candidates[i].claims[AT_LEAST_ONE];
            count_in(self->sat, before, 2, fy_not(occupied->holds));
            count_in(self->sat, after, 2, occupied->breaks);
        }
    self->candidates[first].claims[ONE_GAP] = (claim){fy_not(before[1]), after[1], true, true, false};
}

static size_t first_of_board(const fy_invariants *invariants, size_t number) {
    size_t first = 0;
    while (invariants->groups.items[first].board != invariants->groups.items[number].board)
        first++;
    return first;
}

/* Drops the claims that are of no use without one that has fallen, and encodes those that are no longer implied. */
static void revise(induction *self) {
    fy_fact_group *groups = self->guessed.groups.items;
    for (size_t i = 0; i < self->guessed.groups.count; i++) {
        claim *claims = self->candidates[i].claims;
        claims[AT_LEAST_ONE].stands &= claims[AT_MOST_ONE].stands;
        if (groups[i].board)
            self->candidates[first_of_board(&self->guessed, i)].claims[ONE_GAP].stands &= claims[AT_MOST_ONE].stands;
        if (claims[AT_MOST_ONE].stands && !claims[AT_MOST_ONE].encoded && !is_implied(self, i))
            encode_group(self, i);
    }
}

static size_t claim_count(const induction *self) {
    return CLAIM_COUNT * self->guessed.groups.count;
}

/* NULL unless it stands, and still needs a proof of its own. */
static claim *open_claim(const induction *self, size_t number) {
    claim *result = &self->candidates[number / CLAIM_COUNT].claims[number % CLAIM_COUNT];
    return result->stands && result->encoded && !result->proven ? result : NULL;
}

static bool is_spent(const induction *self) {
    uint64_t size = self->circuit->inputs.count + WIRES_A_FACT * self->circuit->facts.count;
    return (fy_sat_conflicts(self->sat) + CONFLICTS_A_QUESTION * self->questions) * size > MOST_WORK;
}

/* Can `literal` be true where the proven claims are, and those from `first` up to `end` that still stand? */
static fy_status ask(induction *self, fy_wire literal, size_t first, size_t end, fy_sat_answer *answer,
                     fy_error *error) {
    self->questions++;
    fy_sat_assume(self->sat, literal);
    for (size_t i = first; i < end; i++)
        if (open_claim(self, i))
            fy_sat_assume(self->sat, open_claim(self, i)->holds);
    return fy_sat_solve(self->sat, fy_sat_conflicts(self->sat) + CONFLICTS_A_CLAIM, self->budget, answer, error);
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

/* What this proves is kept even if the work runs out later. Groups with one true fact are worth most, and go first. */
static fy_status prove_each(induction *self, uint32_t least, fy_error *error) {
    for (size_t number = 0; number < self->guessed.groups.count && !is_spent(self); number++) {
        size_t first = CLAIM_COUNT * number + AT_MOST_ONE, end = first + 1 + least;
        if (self->guessed.groups.items[number].least != least || !open_claim(self, first))
            continue;
        fy_sat_answer answer = FY_UNSATISFIABLE;
        for (size_t i = first; i < end && answer == FY_UNSATISFIABLE; i++)
            FY_TRY(ask(self, open_claim(self, i)->breaks, first, end, &answer, error));
        if (answer == FY_UNSATISFIABLE)
            accept(self, first, end);
    }
    return FY_OK;
}

/* Goes round the claims until each that stands has been proven since the last one fell, or the work is spent. */
static fy_status prove_together(induction *self, fy_error *error) {
    size_t count = claim_count(self), proven = 0;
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
    for (size_t i = 0; i < count; i++)
        if (open_claim(self, i))
            open_claim(self, i)->stands = false;
    return FY_OK;
}

/* High unless the move leaves the group alone, or changes one of its facts for another. */
static fy_wire changes_count(induction *self, const fy_fact_group *group) {
    fy_sat *sat = self->sat;
    fy_wire added[2] = {FY_LOW, FY_LOW}, removed[2] = {FY_LOW, FY_LOW};
    for (size_t i = 0; i < group->facts.count; i++) {
        fy_wire before = now(self, group->facts.items[i]), after = next(self, group->facts.items[i]);
        count_in(sat, added, 2, fy_sat_both(sat, fy_not(before), after));
        count_in(sat, removed, 2, fy_sat_both(sat, before, fy_not(after)));
    }
    return fy_sat_either(sat, fy_sat_differ(sat, added[0], removed[0]), fy_sat_either(sat, added[1], removed[1]));
}

/* A larger count says nothing new where each fact is already the one true fact of some group. */
static fy_status prove_counts(induction *self, bool *placed, fy_error *error) {
    fy_fact_group *groups = self->guessed.groups.items;
    for (size_t i = 0; i < self->guessed.groups.count; i++)
        for (size_t at = 0; self->candidates[i].claims[AT_LEAST_ONE].stands && at < groups[i].facts.count; at++)
            placed[groups[i].facts.items[at]] = true;
    for (fy_fact_group *group = groups; group < groups + self->guessed.groups.count; group++) {
        bool news = false;
        for (size_t at = 0; at < group->facts.count; at++)
            news |= !placed[group->facts.items[at]];
        fy_sat_answer answer = FY_UNDECIDED;
        if (news && group->most > 1 && !is_spent(self))
            FY_TRY(ask(self, changes_count(self, group), 0, 0, &answer, error));
        if (answer != FY_UNSATISFIABLE)
            group->most = group->most > 1 ? 0 : 1;
    }
    return FY_OK;
}

static fy_status keep_proven(induction *self, fy_invariants *invariants, fy_error *error) {
    bool *placed = FY_ALLOCATE(bool, self->circuit->facts.count);
    fy_status status = placed ? prove_counts(self, placed, error) : fy_out_of_memory(error);
    free(placed);
    for (size_t i = 0; status == FY_OK && i < self->guessed.groups.count; i++) {
        fy_fact_group group = self->guessed.groups.items[i];
        const claim *claims = self->candidates[i].claims;
        if (group.most <= 1 && (!claims[AT_MOST_ONE].proven || is_implied(self, i)))
            continue;
        group.least = group.most > 1 ? group.most : claims[AT_LEAST_ONE].stands;
        if (group.board && !self->candidates[first_of_board(&self->guessed, i)].claims[ONE_GAP].stands)
            group.board = 0;
        group.facts = (fy_u32_vector){0};
        FY_NEED(FY_PUSH(&invariants->groups, group), error);
        FY_NEED(FY_ASSIGN(&invariants->groups.items[invariants->groups.count - 1].facts,
                          &self->guessed.groups.items[i].facts),
                error);
    }
    return status;
}

static fy_status start_solver(induction *self, fy_error *error) {
    fy_sat_free(self->sat);
    FY_NEED(self->sat = fy_sat_new(), error);
    for (size_t fact = 0; fact < self->circuit->facts.count; fact++)
        self->literals[fy_wire_node(fy_fact_wire(fact))] = fy_sat_variable(self->sat);
    return fy_encode_circuit(self->sat, self->circuit, NULL, self->literals, error);
}

static fy_wire escapes(const induction *self, fy_cone cone) {
    return fy_literal_of(self->literals, self->circuit->escapes[cone]);
}

static fy_status induce(induction *self, fy_invariants *invariants, fy_error *error) {
    FY_TRY(start_solver(self, error));
    FY_SAT_REQUIRE(self->sat, fy_encode_move(self->sat, self->circuit, self->literals));
    FY_SAT_REQUIRE(self->sat, fy_not(escapes(self, FY_CONE_LEGAL)));
    FY_SAT_REQUIRE(self->sat, fy_not(escapes(self, FY_CONE_NEXT)));
    const fy_fact_group *groups = self->guessed.groups.items;
    for (size_t i = 0; i < self->guessed.groups.count; i++) {
        self->candidates[i].claims[AT_MOST_ONE].stands = groups[i].most == 1;
        self->candidates[i].claims[AT_LEAST_ONE].stands = groups[i].least == 1;
    }
    revise(self);
    for (size_t i = 0; i < self->guessed.groups.count; i++)
        if (groups[i].board && first_of_board(&self->guessed, i) == i)
            encode_board(self, i);
    FY_TRY(prove_each(self, 1, error));
    FY_TRY(prove_each(self, 0, error));
    FY_TRY(prove_together(self, error));
    return keep_proven(self, invariants, error);
}

static fy_status rule_out_escapes(induction *self, fy_invariants *invariants, fy_error *error) {
    const fy_wire *wires = self->circuit->escapes;
    invariants->closed =
        wires[FY_CONE_LEGAL] == FY_LOW && wires[FY_CONE_GOAL] == FY_LOW && wires[FY_CONE_NEXT] == FY_LOW;
    if (invariants->closed)
        return FY_OK;
    FY_TRY(start_solver(self, error));
    fy_sat *sat = self->sat;
    FY_TRY(fy_require_invariants(sat, invariants, self->literals, error));
    fy_wire by_move = fy_sat_both(sat, fy_encode_move(sat, self->circuit, self->literals), escapes(self, FY_CONE_NEXT));
    FY_SAT_REQUIRE(sat, escapes(self, FY_CONE_LEGAL), escapes(self, FY_CONE_GOAL), by_move);
    fy_sat_answer answer;
    FY_TRY(fy_sat_solve(sat, CONFLICTS_A_CLAIM, self->budget, &answer, error));
    invariants->closed = answer == FY_UNSATISFIABLE;
    return FY_OK;
}

fy_status fy_invariants_find(fy_invariants *invariants, const fy_engine *engine, const uint64_t *root,
                             const fy_budget *budget, fy_error *error) {
    const fy_circuit *circuit = engine->circuit;
    *invariants = (fy_invariants){0};
    /* Where the evaluator answers for a cone, the gates do not show the moves. */
    if (!circuit || circuit->inputs.count > MOST_INPUTS || circuit->facts.count > MOST_FACTS ||
        circuit->escapes[FY_CONE_LEGAL] == FY_HIGH || circuit->escapes[FY_CONE_NEXT] == FY_HIGH)
        return FY_OK;
    induction self = {circuit, budget, .literals = FY_ALLOCATE(fy_wire, circuit->gates.count)};
    fy_status status = fy_guess_invariants(&self.guessed, engine, root, budget, error);
    self.candidates = FY_ALLOCATE(candidate, self.guessed.groups.count);
    if (status == FY_OK)
        status = self.literals && self.candidates ? induce(&self, invariants, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = rule_out_escapes(&self, invariants, error);
    fy_sat_free(self.sat);
    fy_invariants_free(&self.guessed);
    free(self.candidates);
    free(self.literals);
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
        count_in(sat, more_than, group->most + 1, fy_literal_of(literals, fy_fact_wire(group->facts.items[i])));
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
            fy_wire *gap = &has_gap[first_of_board(invariants, i)];
            FY_SAT_REQUIRE(sat, fy_not(*gap), occupied);
            *gap = fy_sat_either(sat, *gap, fy_not(occupied));
        }
    }
    free(has_gap);
    return status;
}
