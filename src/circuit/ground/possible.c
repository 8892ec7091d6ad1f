/* Finds what play can come to. It claims that each fact and move that is not known to be possible never occurs; of
 * facts that agree on a key, that at most one holds, or at least one, if the sample always had it so; and that no cone
 * faults. Induction drops the claims that may be false. */
#include "circuit/ground/induction.h"
#include "circuit/ground/wiring.h"

enum {
    WIDEST_KEYED_FACT = 6,
    LARGEST_FORMULA = 1 << 21,
    /* The steps that one induction may take: these, and more for each node of the formula. */
    USUAL_STEPS = 1 << 23,
    STEPS_PER_NODE = 16,
};

typedef struct {
    fy_domain *domain;
    fy_wiring *wiring;
    fy_formula *formula;
    fy_condition playing; /* The game is not over, and each role makes one legal move. */
    fy_condition staying; /* And the next state is within the domain. */
    fy_claims claims;     /* About what is doubted, then about keys, and then about each cone. */
    FY_VECTOR(fy_atom_wiring *) doubted;
    bool failed;
} inquiry;

/* How many of some conditions hold. */
typedef struct {
    fy_condition one, two; /* At least. */
} tally;

static void add_to(fy_formula *formula, tally *count, fy_condition when) {
    count->two = fy_either(formula, count->two, fy_both(formula, count->one, when));
    count->one = fy_either(formula, count->one, when);
}

static void define_playing(inquiry *self) {
    fy_formula *formula = self->formula;
    size_t roles = self->domain->request->roles->count;
    tally *played = FY_ALLOCATE(tally, roles);
    self->failed |= !played;
    self->playing = fy_unless(self->wiring->terminal);
    for (size_t i = 0; played && i < self->wiring->moves.count; i++) {
        const fy_atom_wiring *move = &self->wiring->moves.items[i];
        self->playing = fy_both(formula, self->playing, fy_either(formula, fy_unless(move->input), move->when));
        add_to(formula, &played[move->role], move->input);
    }
    for (size_t role = 0; played && role < roles; role++)
        self->playing =
            fy_both(formula, self->playing, fy_both(formula, played[role].one, fy_unless(played[role].two)));
    free(played);
    self->staying = self->playing;
    for (size_t i = self->domain->facts.count; i < self->wiring->facts.count; i++)
        self->staying = fy_both(formula, self->staying, fy_unless(self->wiring->facts.items[i].when));
}

static void add_claim(inquiry *self, fy_condition holds, fy_condition occasion, fy_condition breach) {
    self->failed |= !FY_PUSH(&self->claims, (fy_claim){holds, .breaks = fy_both(self->formula, occasion, breach)});
}

static void claim_impossible(inquiry *self, fy_atom_wirings *atoms, fy_condition occasion) {
    for (size_t i = 0; i < atoms->count; i++) {
        if (atoms->items[i].possible)
            continue;
        add_claim(self, fy_unless(atoms->items[i].input), occasion, atoms->items[i].when);
        self->failed |= !FY_PUSH(&self->doubted, &atoms->items[i]);
    }
}

/* The facts are those of one kind. */
static void claim_key(inquiry *self, const fy_sample *sample, const fy_atom_wiring *facts, size_t count, uint32_t key) {
    struct group {
        tally now, next;
        size_t sampled; /* States that have one of its facts. */
    } *groups = FY_ALLOCATE(struct group, count);
    fy_map numbers = {0};
    self->failed |= !groups;
    for (size_t i = 0; !self->failed && i < count; i++) {
        fy_map_entry *entry = fy_map_insert(&numbers, fy_key_value(facts[i].term, key));
        self->failed = !entry;
        if (!entry)
            break;
        entry->index = entry->index ? entry->index : numbers.count;
        add_to(self->formula, &groups[entry->index - 1].now, facts[i].input);
        add_to(self->formula, &groups[entry->index - 1].next, facts[i].when);
    }
    for (size_t i = 0; !self->failed && i < sample->facts.count; i++)
        if (fy_kind_of(sample->facts.items[i]) == fy_kind_of(facts->term))
            groups[fy_map_find(&numbers, fy_key_value(sample->facts.items[i], key))->index - 1].sampled++;
    for (size_t i = 0; !self->failed && i < numbers.count; i++) {
        if (groups[i].now.two != FY_NEVER)
            add_claim(self, fy_unless(groups[i].now.two), self->staying, groups[i].next.two);
        if (groups[i].sampled == sample->ends.count)
            add_claim(self, groups[i].now.one, self->staying, fy_unless(groups[i].next.one));
    }
    fy_map_free(&numbers);
    free(groups);
}

/* Only the smallest keys are tried, since they say the most. */
static void claim_keys(inquiry *self, const fy_sample *sample, const fy_atom_wiring *facts, size_t count) {
    uint32_t arity = FY_MIN(facts->term->arity, (uint32_t)WIDEST_KEYED_FACT);
    bool is_key[1 << WIDEST_KEYED_FACT] = {0};
    for (uint32_t key = 0; !self->failed && key + 1 < 1U << arity; key++) {
        for (uint32_t arg = 0; arg < arity; arg++)
            is_key[key] |= is_key[key & ~(1U << arg)];
        if (is_key[key])
            continue;
        self->failed = !fy_sample_has_key(sample, fy_kind_of(facts->term), key, &is_key[key]);
        if (is_key[key])
            claim_key(self, sample, facts, count, key);
    }
}

/* The facts of the domain come first, in the standard order, which keeps each kind together. */
static void make_claims(inquiry *self, const fy_sample *sample) {
    fy_wiring *wiring = self->wiring;
    define_playing(self);
    claim_impossible(self, &wiring->facts, self->playing);
    claim_impossible(self, &wiring->moves, fy_unless(wiring->terminal));
    const fy_atom_wiring *facts = wiring->facts.items;
    for (size_t first = 0, end = 0; first < self->domain->facts.count; first = end) {
        while (end < self->domain->facts.count && fy_kind_of(facts[end].term) == fy_kind_of(facts[first].term))
            end++;
        if (end - first > 1)
            claim_keys(self, sample, facts + first, end - first);
        else
            claim_key(self, sample, facts + first, 1, 0);
    }
    for (size_t cone = 0; cone < FY_CONE_COUNT; cone++)
        add_claim(self, FY_ALWAYS, cone == FY_CONE_NEXT ? self->playing : FY_ALWAYS, wiring->faults[cone]);
}

static fy_status induce(inquiry *self, fy_claims *claims, bool *settled, fy_error *error) {
    fy_domain *domain = self->domain;
    size_t nodes = self->formula->nodes.count;
    uint64_t last_step = FY_MIN(domain->allowed, domain->spent + USUAL_STEPS + STEPS_PER_NODE * nodes);
    return fy_induce(self->formula, claims, &domain->spent, nodes > LARGEST_FORMULA ? 0 : last_step,
                     domain->request->budget, settled, error);
}

/* The claims about keys are the hard ones to prove, and serve well as a guess, so they are taken on trust at first. */
static fy_status guess_possible(inquiry *self, bool *settled, fy_error *error) {
    fy_claims trusting = {0};
    if (!FY_ASSIGN(&trusting, &self->claims))
        return fy_out_of_memory(error);
    for (size_t i = self->doubted.count; i < trusting.count; i++)
        trusting.items[i].breaks = FY_NEVER;
    *settled = true;
    fy_status status = self->doubted.count > 0 ? induce(self, &trusting, settled, error) : FY_OK;
    for (size_t i = 0; i < self->doubted.count; i++)
        self->claims.items[i].dropped = trusting.items[i].dropped || !*settled;
    free(trusting.items);
    return status;
}

static bool may_fault(const inquiry *self, fy_cone cone) {
    return self->wiring->faults[cone] == FY_ALWAYS ||
           self->claims.items[self->claims.count - FY_CONE_COUNT + cone].dropped;
}

static bool may_leave(const inquiry *self) {
    bool leaves = may_fault(self, FY_CONE_LEGAL) || may_fault(self, FY_CONE_NEXT);
    for (size_t i = 0; i < self->doubted.count; i++)
        leaves |= self->claims.items[i].dropped && self->doubted.items[i]->input == FY_NEVER;
    return leaves;
}

/* Induction follows play only through the domain. A game that left it could come back in a state that breaks the
 * claims, so nothing is ruled out unless there is no way to leave. */
static fy_status inquire(inquiry *self, const fy_sample *sample, fy_error *error) {
    make_claims(self, sample);
    FY_NEED(!self->failed && !self->formula->failed, error);
    bool guessed, proven = false;
    FY_TRY(guess_possible(self, &guessed, error));
    if (guessed && !may_leave(self))
        FY_TRY(induce(self, &self->claims, &proven, error));
    proven = proven && !may_leave(self);
    for (size_t i = 0; i < self->doubted.count; i++) {
        self->doubted.items[i]->possible = self->claims.items[i].dropped;
        self->doubted.items[i]->ruled_out = proven && !self->claims.items[i].dropped;
    }
    for (fy_cone cone = 0; proven && cone < FY_CONE_COUNT; cone++)
        if (!may_fault(self, cone))
            self->wiring->faults[cone] = FY_NEVER;
    return FY_OK;
}

static bool has_doubts(const fy_wiring *wiring) {
    bool doubts = false;
    for (size_t i = 0; i < wiring->facts.count; i++)
        doubts |= !wiring->facts.items[i].possible;
    for (size_t i = 0; i < wiring->moves.count; i++)
        doubts |= !wiring->moves.items[i].possible;
    for (size_t cone = 0; cone < FY_CONE_COUNT; cone++)
        doubts |= wiring->faults[cone] > FY_ALWAYS;
    return doubts;
}

fy_status fy_find_possible(fy_domain *domain, const fy_sample *sample, fy_wiring *wiring, fy_error *error) {
    inquiry self = {.domain = domain, .wiring = wiring, .formula = &wiring->formula};
    fy_status status = has_doubts(wiring) ? inquire(&self, sample, error) : FY_OK;
    free(self.claims.items);
    free((void *)self.doubted.items);
    return status;
}
