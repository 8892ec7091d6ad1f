#include "search/lost/projection.h"

#include "search/core/states.h"

/* Measured on crates and on sliding tiles. */
static const double work_a_wire = 4, work_an_edge = 70;

fy_status fy_projection_open(fy_projection *projection, const fy_engine *engine, const fy_invariants *invariants,
                             int goal, const fy_budget *budget, fy_error *error) {
    *projection = (fy_projection){.invariants = invariants, .goal = goal};
    FY_NEED(fy_ternary_open(&projection->ternary, engine->circuit), error);
    return fy_tokens_find(&projection->tokens, engine, invariants, goal, budget, error);
}

void fy_projection_free(fy_projection *projection) {
    fy_tokens_free(&projection->tokens);
    free(projection->ternary.sure);
    free(projection->parents.items);
    free(projection->moves.items);
    free(projection->children.items);
}

uint16_t fy_projection_member(const fy_projection *projection, size_t fact) {
    return (uint16_t)(fy_bit(projection->tokens.scored, fact) ? fact : fact + FY_LAST_MEMBERS);
}

static void show(const fy_projection *self, const fy_fact_set *set, size_t size, size_t lane) {
    for (size_t i = 0; i < size; i++)
        fy_ternary_set(&self->ternary, fy_fact_wire(fy_member_fact(set->members[i])), lane);
}

/* A fact that is known rules out those that it excludes. */
static void exclude_rivals(const fy_ternary *ternary, const fy_fact_group *group) {
    fy_lane_set *sure = ternary->sure, taken = {0};
    for (size_t at = 0; at < group->facts.count; at++)
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            taken.words[i] |= sure[fy_fact_wire(group->facts.items[at])].words[i];
    for (size_t at = 0; at < group->facts.count; at++) {
        fy_wire wire = fy_fact_wire(group->facts.items[at]);
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            sure[fy_not(wire)].words[i] |= taken.words[i] & ~sure[wire].words[i];
    }
}

void fy_run_with_groups(const fy_ternary *ternary, const fy_invariants *invariants) {
    for (size_t i = 0; i < invariants->groups.count; i++)
        if (invariants->groups.items[i].most == 1)
            exclude_rivals(ternary, &invariants->groups.items[i]);
    fy_ternary_run(ternary);
}

static void run(fy_projection *self) {
    fy_run_with_groups(&self->ternary, self->invariants);
    self->work += work_a_wire * (double)(self->ternary.circuit->inputs.count + self->ternary.circuit->gates.count);
}

static bool may_win(const fy_projection *self, const fy_fact_set *set, size_t size, size_t lane) {
    const fy_circuit *circuit = self->ternary.circuit;
    for (size_t i = 0; i < size; i++)
        if (fy_bit(self->tokens.unwanted, fy_member_fact(set->members[i])))
            return false;
    for (size_t i = circuit->goals.count; i-- > 0 && circuit->goals.items[i].value >= self->goal;)
        if (fy_ternary_possible(&self->ternary, circuit->goals.items[i].holds, lane))
            return fy_ternary_possible(&self->ternary, circuit->terminal, lane);
    return false;
}

static bool list_edges(fy_projection *self, size_t count) {
    const fy_circuit *circuit = self->ternary.circuit;
    const fy_lane_set *ended = &self->ternary.sure[circuit->terminal];
    self->parents.count = self->moves.count = 0;
    for (uint32_t move = 0; move < circuit->moves.count; move++) {
        const fy_lane_set *illegal = &self->ternary.sure[fy_not(circuit->moves.items[move].legal)];
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            for (uint64_t bits = ~(illegal->words[i] | ended->words[i]); bits; bits &= bits - 1) {
                size_t lane = 64 * i + (size_t)__builtin_ctzll(bits);
                if (lane < count && !(FY_PUSH(&self->parents, (uint32_t)lane) && FY_PUSH(&self->moves, move)))
                    return false;
            }
    }
    return FY_RESIZE(&self->children, self->parents.count);
}

/* Gives a fact that has become sure to a token of its family that has left its place. */
static void place_token(const fy_projection *self, const fy_fact_set *parent, fy_fact_set *child, size_t size,
                        size_t fact) {
    const uint32_t *families = self->tokens.families;
    for (size_t i = 0; i < size; i++)
        if (child->members[i] == FY_NO_MEMBER && families[fy_member_fact(parent->members[i])] == families[fact]) {
            child->members[i] = fy_projection_member(self, fact);
            return;
        }
}

static void sort_members(fy_fact_set *set, size_t size) {
    for (size_t i = 1; i < size; i++) {
        uint16_t member = set->members[i];
        size_t place = i;
        for (; place > 0 && set->members[place - 1] > member; place--)
            set->members[place] = set->members[place - 1];
        set->members[place] = member;
    }
}

/* Any facts that are sure after the move would make a sound child. Following the tokens only makes a useful one. */
static void read_children(const fy_projection *self, const fy_fact_set *sets, size_t size, size_t first, size_t count) {
    const fy_circuit *circuit = self->ternary.circuit;
    const uint32_t *parents = self->parents.items + first;
    fy_fact_set *children = self->children.items + first;
    for (size_t lane = 0; lane < count; lane++) {
        children[lane] = sets[parents[lane]];
        for (size_t i = 0; i < size; i++) {
            size_t fact = fy_member_fact(children[lane].members[i]);
            if (!fy_ternary_sure(&self->ternary, circuit->facts.items[fact].next, lane))
                children[lane].members[i] = FY_NO_MEMBER;
        }
    }
    for (size_t fact = 0; fact < circuit->facts.count; fact++) {
        const fy_lane_set *before = &self->ternary.sure[fy_fact_wire(fact)];
        const fy_lane_set *after = &self->ternary.sure[circuit->facts.items[fact].next];
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            for (uint64_t bits = after->words[i] & ~before->words[i]; bits; bits &= bits - 1) {
                size_t lane = 64 * i + (size_t)__builtin_ctzll(bits);
                if (lane < count)
                    place_token(self, &sets[parents[lane]], &children[lane], size, fact);
            }
    }
    for (size_t lane = 0; lane < count; lane++)
        sort_members(&children[lane], size);
}

bool fy_projection_expand(fy_projection *projection, const fy_fact_set *sets, size_t count, size_t size) {
    const fy_ternary *ternary = &projection->ternary;
    fy_ternary_clear(ternary);
    for (size_t lane = 0; lane < count; lane++)
        show(projection, &sets[lane], size, lane);
    run(projection);
    for (size_t lane = 0; lane < count; lane++)
        projection->may_win[lane] = may_win(projection, &sets[lane], size, lane);
    if (!list_edges(projection, count))
        return false;
    for (size_t first = 0; first < projection->parents.count; first += FY_TERNARY_LANES) {
        size_t edges = FY_MIN(projection->parents.count - first, (size_t)FY_TERNARY_LANES);
        fy_ternary_clear(ternary);
        for (size_t lane = 0; lane < edges; lane++) {
            show(projection, &sets[projection->parents.items[first + lane]], size, lane);
            fy_ternary_set(ternary, fy_move_wire(ternary->circuit, projection->moves.items[first + lane]), lane);
        }
        fy_ternary_exclude_moves(ternary);
        run(projection);
        read_children(projection, sets, size, first, edges);
    }
    projection->work += work_an_edge * (double)projection->parents.count;
    return true;
}
