/* A candidate is the facts of one relation that agree in some of their arguments, with the count that it has at the
 * root. The solver looks for a move that breaks one from a state that keeps them all, and the broken are dropped until
 * there is none. What is left holds by induction. */
#include "search/bounds/invariants.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/bounds/encode.h"
#include "search/core/states.h"

/* Guesses, meant to keep the question brief. */
enum {
    MOST_INPUTS = 1 << 19,
    WIDEST_FACT = 5, /* Arguments, for every subset of them to be tried. */
    CONFLICTS_A_CLAIM = 4000,
    MOST_CONFLICTS = 60000,
    MOST_VISITS = 1 << 28, /* Questions, times the literals that each may have to visit. */
    LARGEST_COUNTER = 1 << 14,
};

typedef struct {
    fy_wire holds, breaks; /* Before the move, and by it. */
    bool stands;
} claim;

/* What is claimed of each candidate. */
enum { AT_MOST_ONE, AT_LEAST_ONE, CLAIM_COUNT };

typedef struct {
    const fy_circuit *circuit;
    const fy_budget *budget;
    fy_invariants candidates; /* With the root's count in `least`. */
    claim *claims;            /* By candidate, then kind. */
    fy_sat *sat;
    fy_wire *literals;
    uint64_t visits;
} induction;

/* at(pos(1, 2)) has the arguments of pos(1, 2). */
static const fy_term *unwrapped(const fy_term *fact, uint64_t *hash) {
    for (;; fact = fact->args[0]) {
        *hash = fy_hash_mix(fy_hash_mix(*hash, fy_functor(fact)->id), fact->arity);
        if (fact->arity != 1 || fact->args[0]->arity == 0)
            return fact;
    }
}

/* Facts whose hashes collide only make a worse candidate. */
static bool add_to_candidates(induction *self, fy_map *numbers, uint32_t fact) {
    uint64_t kind = 0;
    const fy_term *term = unwrapped(self->circuit->facts.items[fact].term, &kind);
    uint32_t width = FY_MIN(term->arity, (uint32_t)WIDEST_FACT), all = (1U << width) - 1;
    for (uint32_t agreed = 0; agreed < all + (term->arity > width); agreed++) {
        uint64_t hash = fy_hash_mix(kind, agreed);
        for (uint32_t rest = agreed; rest; rest &= rest - 1)
            hash = fy_hash_mix(hash, term->args[__builtin_ctz(rest)]->id);
        fy_map_entry *entry = fy_map_insert(numbers, hash | 1);
        if (!entry || (entry->index == 0 && !FY_PUSH(&self->candidates.groups, (fy_fact_group){0})))
            return false;
        entry->index = entry->index ? entry->index : self->candidates.groups.count;
        if (!FY_PUSH(&self->candidates.groups.items[entry->index - 1].facts, fact))
            return false;
    }
    return true;
}

static int compare_groups(const void *left, const void *right) {
    const fy_u32_vector *a = &((const fy_fact_group *)left)->facts, *b = &((const fy_fact_group *)right)->facts;
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (a->items[i] != b->items[i])
            return a->items[i] < b->items[i] ? -1 : 1;
    return (a->count > b->count) - (a->count < b->count);
}

static bool list_candidates(induction *self, const uint64_t *root) {
    fy_map numbers = {0};
    bool room = true;
    for (uint32_t fact = 0; room && fact < self->circuit->facts.count; fact++)
        room = add_to_candidates(self, &numbers, fact);
    fy_map_free(&numbers);
    FY_SORT(&self->candidates.groups, compare_groups);
    fy_fact_group *groups = self->candidates.groups.items;
    size_t kept = 0;
    for (size_t i = 0; i < self->candidates.groups.count; i++) {
        fy_fact_group group = groups[i];
        for (size_t at = 0; at < group.facts.count; at++)
            group.least += fy_bit(root, group.facts.items[at]);
        if (group.facts.count > 1 && (kept == 0 || compare_groups(&groups[kept - 1], &group) != 0))
            groups[kept++] = group;
        else
            free(group.facts.items);
    }
    self->candidates.groups.count = kept;
    return room;
}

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

static void encode_claims(induction *self, const fy_fact_group *group, claim *claims) {
    fy_wire before[2] = {FY_LOW, FY_LOW}, after[2] = {FY_LOW, FY_LOW};
    for (size_t i = 0; group->least <= 1 && i < group->facts.count; i++) {
        count_in(self->sat, before, 2, now(self, group->facts.items[i]));
        count_in(self->sat, after, 2, next(self, group->facts.items[i]));
    }
    claims[AT_MOST_ONE] = (claim){fy_not(before[1]), after[1], group->least <= 1};
    claims[AT_LEAST_ONE] = (claim){before[0], fy_not(after[0]), group->least == 1};
}

static size_t claim_count(const induction *self) {
    return CLAIM_COUNT * self->candidates.groups.count;
}

/* Can `literal` be true where the claims that still stand are? Once the work is spent, nothing is decided. */
static fy_status ask(induction *self, fy_wire literal, fy_sat_answer *answer, fy_error *error) {
    uint64_t conflicts = fy_sat_conflicts(self->sat);
    self->visits += fy_sat_literals(self->sat);
    *answer = literal == FY_LOW ? FY_UNSATISFIABLE : FY_UNDECIDED;
    if (literal == FY_LOW || conflicts > MOST_CONFLICTS || self->visits > MOST_VISITS)
        return FY_OK;
    fy_sat_assume(self->sat, literal);
    for (size_t i = 0; i < claim_count(self); i++)
        if (self->claims[i].stands)
            fy_sat_assume(self->sat, self->claims[i].holds);
    return fy_sat_solve(self->sat, conflicts + CONFLICTS_A_CLAIM, self->budget, answer, error);
}

/* Goes round the claims until each that stands has been proven since the last one fell. */
static fy_status drop_broken(induction *self, fy_error *error) {
    size_t count = claim_count(self);
    for (size_t i = 0, proven = 0; proven < count; i = (i + 1) % count) {
        fy_sat_answer answer = FY_UNSATISFIABLE;
        if (self->claims[i].stands)
            FY_TRY(ask(self, self->claims[i].breaks, &answer, error));
        proven = answer == FY_UNSATISFIABLE ? proven + 1 : 0;
        self->claims[i].stands &= answer == FY_UNSATISFIABLE;
        for (size_t other = 0; answer == FY_SATISFIABLE && other < count; other++)
            self->claims[other].stands &= !fy_sat_value(self->sat, self->claims[other].breaks);
        /* That some fact is true is of little use unless it is the only one. */
        for (size_t first = 0; answer != FY_UNSATISFIABLE && first < count; first += CLAIM_COUNT)
            self->claims[first + AT_LEAST_ONE].stands &= self->claims[first + AT_MOST_ONE].stands;
    }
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

static bool keep(fy_invariants *invariants, fy_fact_group *candidate, uint32_t least, uint32_t most) {
    if (!FY_PUSH(&invariants->groups, (fy_fact_group){candidate->facts, least, most}))
        return false;
    candidate->facts = (fy_u32_vector){0};
    return true;
}

/* A larger count says nothing new where each fact is already the one true fact of some group. */
static fy_status keep_proven(induction *self, fy_invariants *invariants, bool *placed, fy_error *error) {
    for (size_t i = 0; i < self->candidates.groups.count; i++) {
        fy_fact_group *group = &self->candidates.groups.items[i];
        bool one = self->claims[CLAIM_COUNT * i + AT_LEAST_ONE].stands;
        for (size_t at = 0; one && at < group->facts.count; at++)
            placed[group->facts.items[at]] = true;
        if (self->claims[CLAIM_COUNT * i + AT_MOST_ONE].stands)
            FY_NEED(keep(invariants, group, one, 1), error);
    }
    for (size_t i = 0; i < self->candidates.groups.count; i++) {
        fy_fact_group *group = &self->candidates.groups.items[i];
        bool news = false;
        for (size_t at = 0; at < group->facts.count; at++)
            news |= !placed[group->facts.items[at]];
        fy_sat_answer answer = FY_UNDECIDED;
        if (news && group->least > 1)
            FY_TRY(ask(self, changes_count(self, group), &answer, error));
        if (answer == FY_UNSATISFIABLE)
            FY_NEED(keep(invariants, group, group->least, group->least), error);
    }
    return FY_OK;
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
    for (size_t i = 0; i < self->candidates.groups.count; i++)
        encode_claims(self, &self->candidates.groups.items[i], self->claims + CLAIM_COUNT * i);
    FY_TRY(drop_broken(self, error));
    bool *placed = FY_ALLOCATE(bool, self->circuit->facts.count);
    fy_status status = placed ? keep_proven(self, invariants, placed, error) : fy_out_of_memory(error);
    free(placed);
    return status;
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
    if (!circuit || circuit->inputs.count > MOST_INPUTS || circuit->escapes[FY_CONE_LEGAL] == FY_HIGH ||
        circuit->escapes[FY_CONE_NEXT] == FY_HIGH)
        return FY_OK;
    induction self = {circuit, budget, .literals = FY_ALLOCATE(fy_wire, circuit->gates.count)};
    if (self.literals && list_candidates(&self, root))
        self.claims = FY_ALLOCATE(claim, claim_count(&self));
    fy_status status = self.claims ? induce(&self, invariants, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = rule_out_escapes(&self, invariants, error);
    fy_sat_free(self.sat);
    fy_invariants_free(&self.candidates);
    free(self.claims);
    free(self.literals);
    return status;
}

void fy_invariants_free(fy_invariants *invariants) {
    for (size_t i = 0; i < invariants->groups.count; i++)
        free(invariants->groups.items[i].facts.items);
    free(invariants->groups.items);
    *invariants = (fy_invariants){0};
}

fy_status fy_require_invariants(fy_sat *sat, const fy_invariants *invariants, const fy_wire *literals,
                                fy_error *error) {
    for (size_t i = 0; i < invariants->groups.count; i++) {
        const fy_fact_group *group = &invariants->groups.items[i];
        if (group->most > 1 && group->most * group->facts.count > LARGEST_COUNTER)
            continue;
        fy_wire *more_than = FY_ALLOCATE(fy_wire, group->most + 1);
        FY_NEED(more_than, error);
        for (size_t at = 0; at < group->facts.count; at++)
            count_in(sat, more_than, group->most + 1, fy_literal_of(literals, fy_fact_wire(group->facts.items[at])));
        FY_SAT_REQUIRE(sat, fy_not(more_than[group->most]));
        FY_SAT_REQUIRE(sat, group->least ? more_than[group->least - 1] : FY_HIGH);
        free(more_than);
    }
    return FY_OK;
}
