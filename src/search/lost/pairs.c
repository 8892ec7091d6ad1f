/* A token is a group that always has one fact. Every two tokens are played out from where the root has them, with all
 * else unknown: each move that may be legal takes each of them wherever it may go. Real play can do no more, so they
 * are never in places that this does not reach. */
#include "search/lost/pairs.h"

#include "search/core/states.h"
#include "search/lost/projection.h"

enum { MOST_FACTS = 1 << 12, WORK_A_WIRE = 4, WORK_AN_EDGE = 15 };

typedef struct {
    uint32_t first, count;
} run;

typedef struct {
    const fy_circuit *circuit;
    const fy_invariants *invariants;
    fy_u32_vector tokens; /* The numbers of the groups. No two share a fact. */
    fy_ternary ternary;
    run *successors; /* By fact, then move: in `places`, where its token may be afterwards. */
    fy_u32_vector places;
    uint64_t *reached;   /* By fact, then fact of an earlier token. */
    fy_u32_vector queue; /* Those, in the order of their finding. */
} finder;

static const fy_u32_vector *facts_of(const finder *self, size_t token) {
    return &self->invariants->groups.items[self->tokens.items[token]].facts;
}

static bool list_tokens(finder *self) {
    const fy_invariants *invariants = self->invariants;
    if (!invariants->closed || self->circuit->facts.count > MOST_FACTS)
        return true;
    uint64_t taken[MOST_FACTS / 64] = {0};
    for (uint32_t number = 0; number < invariants->groups.count; number++) {
        const fy_fact_group *group = &invariants->groups.items[number];
        bool apart = group->least == 1 && group->facts.count > 1;
        for (size_t i = 0; group->least == 1 && i < group->facts.count; i++) {
            apart &= !fy_bit(taken, group->facts.items[i]);
            fy_set_bit(taken, group->facts.items[i]);
        }
        if (apart && !FY_PUSH(&self->tokens, number))
            return false;
    }
    return true;
}

double fy_exclusive_pairs_work(const fy_circuit *circuit, const fy_invariants *invariants) {
    finder self = {.circuit = circuit, .invariants = invariants};
    double pairs = 0, places = 0, moves = (double)circuit->moves.count;
    for (size_t token = 0, count = list_tokens(&self) ? self.tokens.count : 0; token < count; token++) {
        pairs += places * (double)facts_of(&self, token)->count;
        places += (double)facts_of(&self, token)->count;
    }
    free(self.tokens.items);
    double lane_work = (double)(circuit->inputs.count + circuit->gates.count) * WORK_A_WIRE / FY_TERNARY_LANES;
    return pairs > 0 ? (pairs + places * moves) * lane_work + pairs * moves * WORK_AN_EDGE : 0;
}

/* Case i is the token's fact i / moves, with move i % moves. */
static bool follow_token(finder *self, const fy_u32_vector *facts, size_t first_case, size_t cases) {
    const fy_circuit *circuit = self->circuit;
    size_t moves = circuit->moves.count;
    fy_ternary_clear(&self->ternary);
    for (size_t lane = 0; lane < cases; lane++) {
        fy_ternary_set(&self->ternary, fy_fact_wire(facts->items[(first_case + lane) / moves]), lane);
        fy_ternary_set(&self->ternary, fy_move_wire(circuit, (first_case + lane) % moves), lane);
    }
    fy_ternary_exclude_moves(&self->ternary);
    fy_run_with_groups(&self->ternary, self->invariants);
    for (size_t lane = 0; lane < cases; lane++) {
        run *next = &self->successors[facts->items[(first_case + lane) / moves] * moves + (first_case + lane) % moves];
        next->first = (uint32_t)self->places.count;
        for (const uint32_t *fact = facts->items; fact < FY_END(facts); fact++)
            if (fy_ternary_possible(&self->ternary, circuit->facts.items[*fact].next, lane) &&
                !FY_PUSH(&self->places, *fact))
                return false;
        next->count = (uint32_t)self->places.count - next->first;
    }
    return true;
}

static bool reach(finder *self, uint32_t one, uint32_t other) {
    uint32_t pair = one * MOST_FACTS + other;
    if (fy_bit(self->reached, pair))
        return true;
    fy_set_bit(self->reached, pair);
    return FY_PUSH(&self->queue, pair);
}

static bool play(finder *self, uint32_t pair, size_t move) {
    size_t moves = self->circuit->moves.count;
    run one = self->successors[pair / MOST_FACTS * moves + move];
    run other = self->successors[pair % MOST_FACTS * moves + move];
    for (uint32_t i = 0; i < one.count; i++)
        for (uint32_t j = 0; j < other.count; j++)
            if (!reach(self, self->places.items[one.first + i], self->places.items[other.first + j]))
                return false;
    return true;
}

static bool expand(finder *self, size_t first, size_t count) {
    const fy_circuit *circuit = self->circuit;
    fy_ternary_clear(&self->ternary);
    for (size_t lane = 0; lane < count; lane++) {
        fy_ternary_set(&self->ternary, fy_fact_wire(self->queue.items[first + lane] / MOST_FACTS), lane);
        fy_ternary_set(&self->ternary, fy_fact_wire(self->queue.items[first + lane] % MOST_FACTS), lane);
    }
    fy_run_with_groups(&self->ternary, self->invariants);
    for (size_t move = 0; move < circuit->moves.count; move++)
        for (size_t lane = 0; lane < count; lane++)
            if (fy_ternary_possible(&self->ternary, circuit->moves.items[move].legal, lane) &&
                !play(self, self->queue.items[first + lane], move))
                return false;
    return true;
}

static uint32_t true_fact(const fy_u32_vector *facts, const uint64_t *state) {
    size_t at = 0;
    while (at + 1 < facts->count && !fy_bit(state, facts->items[at]))
        at++;
    return facts->items[at];
}

static bool list_unreached(const finder *self, const fy_u32_vector *ones, const fy_u32_vector *others,
                           fy_u32_vector *pairs) {
    for (size_t i = 0; i < ones->count * others->count; i++) {
        uint32_t pair[] = {ones->items[i / others->count], others->items[i % others->count]};
        if (!fy_bit(self->reached, pair[0] * MOST_FACTS + pair[1]) && !FY_APPEND(pairs, pair, FY_COUNT(pair)))
            return false;
    }
    return true;
}

static fy_status find(finder *self, const uint64_t *root, const fy_budget *budget, fy_u32_vector *pairs,
                      fy_error *error) {
    size_t facts = self->circuit->facts.count, moves = self->circuit->moves.count;
    self->successors = FY_ALLOCATE(run, facts * moves);
    self->reached = FY_ALLOCATE(uint64_t, facts * MOST_FACTS / 64);
    FY_NEED(self->successors && self->reached && fy_ternary_open(&self->ternary, self->circuit), error);
    for (size_t token = 0; token < self->tokens.count; token++) {
        const fy_u32_vector *own = facts_of(self, token);
        for (size_t done = 0, cases = own->count * moves; done < cases; done += FY_TERNARY_LANES) {
            FY_TRY(fy_budget_check(budget, error));
            FY_NEED(follow_token(self, own, done, FY_MIN(cases - done, FY_TERNARY_LANES)), error);
        }
        for (size_t other = 0; other < token; other++)
            FY_NEED(reach(self, true_fact(own, root), true_fact(facts_of(self, other), root)), error);
    }
    for (size_t done = 0, count; (count = FY_MIN(self->queue.count - done, FY_TERNARY_LANES)) > 0; done += count) {
        FY_TRY(fy_budget_check(budget, error));
        FY_NEED(expand(self, done, count), error);
    }
    for (size_t token = 0; token < self->tokens.count; token++)
        for (size_t other = 0; other < token; other++)
            FY_NEED(list_unreached(self, facts_of(self, token), facts_of(self, other), pairs), error);
    return FY_OK;
}

fy_status fy_find_exclusive_pairs(const fy_circuit *circuit, const uint64_t *root, const fy_invariants *invariants,
                                  const fy_budget *budget, fy_u32_vector *pairs, fy_error *error) {
    finder self = {.circuit = circuit, .invariants = invariants};
    pairs->count = 0;
    fy_status status = list_tokens(&self) ? FY_OK : fy_out_of_memory(error);
    if (status == FY_OK && self.tokens.count > 1)
        status = find(&self, root, budget, pairs, error);
    free(self.tokens.items);
    free(self.ternary.sure);
    free(self.successors);
    free(self.places.items);
    free(self.reached);
    free(self.queue.items);
    return status;
}
