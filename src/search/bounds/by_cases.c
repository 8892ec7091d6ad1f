/* A group's count can go wrong only by a move that changes one of its facts. So there is a case for each fact, and each
 * way in which it can change. Unit propagation then shows what becomes of the rest of the group. Where it does not, the
 * case is split: by its cause, by the way in which the group would break, and at last by move. */
#include "search/bounds/claims.h"

#include "search/bounds/one_move.h"
#include "search/bounds/pigeonholes.h"

enum { MOST_WORK = 1 << 26 }; /* About a third of a second. */

#define NO_GROUP UINT32_MAX
#define ESCAPE (UINT32_MAX - 1) /* In place of a group, where the case has no fact and its breach is an escape. */

typedef struct {
    uint32_t fact;
    bool added;
    /* Each wire is FY_HIGH until the case has been split that far. */
    fy_wire cause;  /* See fy_list_causes. */
    uint32_t group; /* NO_GROUP until there is a breach. */
    fy_wire breach;
    fy_wire move;
} change;

typedef struct {
    fy_u32_vector causes;
    fy_wire changes[2]; /* Of one that is counted: that it is removed, and that it is added. */
} fact_wires;

typedef struct {
    fy_wire empty, emptied; /* Before the move, and after it. */
    fy_wire unchanged[2];   /* Of one that is counted: that none of its facts is removed, and that none is added. */
} group_wires;

typedef struct {
    fy_group_proof *proof;
    const fy_fact_group *groups;
    size_t group_count, fact_count;
    fy_claims_proven *standing;
    fy_u32_vector *holders; /* By fact: the groups that have it. */
    bool *forced;           /* By group: see pigeonholes.h. */
    fact_wires *facts;
    group_wires *wires;
    fy_one_move move;
    FY_VECTOR(change) waiting;
    size_t rules_given, rules_excluded; /* How much of the propagation's lists does not rest on the claims. */
    bool settled;                       /* No claim that others may rest on has fallen since they were assumed. */
    bool failed;
} induction;

static void push(induction *self, fy_u32_vector *list, size_t item) {
    self->failed |= !FY_PUSH(list, (uint32_t)item);
}

static bool is_spent(const induction *self) {
    return self->failed || self->move.builder.failed || self->move.propagation.work > MOST_WORK;
}

static fy_wire next_of(const induction *self, uint32_t fact) {
    return self->proof->circuit->facts.items[fact].next;
}

static fy_wire none_true(induction *self, const fy_u32_vector *facts, bool after) {
    for (const uint32_t *fact = facts->items; fact < FY_END(facts); fact++)
        fy_push_wire(&self->move.builder, fy_not(after ? next_of(self, *fact) : fy_fact_wire(*fact)));
    return fy_pop_and(&self->move.builder, 0);
}

static fy_wire none_changed(induction *self, const fy_u32_vector *facts, bool added) {
    for (const uint32_t *fact = facts->items; fact < FY_END(facts) && !is_spent(self); fact++) {
        self->facts[*fact].changes[added] = fy_fact_changes(&self->move, *fact, added);
        fy_push_wire(&self->move.builder, fy_not(self->facts[*fact].changes[added]));
    }
    return fy_pop_and(&self->move.builder, 0);
}

static void state_claims(induction *self) {
    for (size_t i = 0; i < self->group_count; i++) {
        const fy_fact_group *group = &self->groups[i];
        bool exclusive = group->most == 1;
        self->standing[i] = (fy_claims_proven){exclusive, group->least == 1, .counted = !exclusive};
        for (size_t at = 0; at < group->facts.count; at++)
            push(self, &self->holders[group->facts.items[at]], i);
        for (int added = 0; !exclusive && added < 2; added++)
            self->wires[i].unchanged[added] = none_changed(self, &group->facts, added);
        if (group->least == 1 || group->board) {
            self->wires[i].empty = none_true(self, &group->facts, false);
            self->wires[i].emptied = none_true(self, &group->facts, true);
        }
    }
    for (uint32_t fact = 0; fact < self->fact_count && !is_spent(self); fact++)
        if (self->holders[fact].count > 0)
            fy_list_causes(&self->move, fact, &self->facts[fact].causes);
}

static void assume_one_gap(induction *self, uint32_t board) {
    fy_u32_vector *exclusions = &self->move.propagation.exclusions;
    size_t length = exclusions->count;
    push(self, exclusions, 0);
    for (size_t i = 0; !self->failed && i < self->group_count; i++)
        if (self->groups[i].board == board) {
            exclusions->items[length]++;
            push(self, exclusions, self->wires[i].empty);
        }
}

static void assume_claims(induction *self) {
    fy_propagation *propagation = &self->move.propagation;
    propagation->given.count = self->rules_given;
    propagation->exclusions.count = self->rules_excluded;
    propagation->work += self->group_count * self->group_count / 8;
    self->failed |= !fy_count_pigeonholes(self->proof, self->holders, self->forced);
    for (size_t i = 0; i < self->group_count; i++) {
        const fy_u32_vector *facts = &self->groups[i].facts;
        if (self->standing[i].one_gap && fy_first_of_board(self->proof->guessed, i) == i)
            assume_one_gap(self, self->groups[i].board);
        if (self->standing[i].at_least_one)
            push(self, &propagation->given, fy_not(self->wires[i].empty));
        if (!self->standing[i].at_most_one)
            continue;
        push(self, &propagation->exclusions, facts->count);
        for (size_t at = 0; at < facts->count; at++)
            push(self, &propagation->exclusions, fy_fact_wire(facts->items[at]));
    }
}

static bool is_at_stake(const induction *self, uint32_t group, bool added) {
    if (group == ESCAPE)
        return self->proof->moves_stay;
    fy_claims_proven claims = self->standing[group];
    return claims.counted || (added ? claims.at_most_one : claims.at_least_one && !self->forced[group]);
}

static void queue(induction *self, change item) {
    self->failed |= !FY_PUSH(&self->waiting, item);
}

static void queue_if_possible(induction *self, change item, fy_wire breach, size_t lane) {
    item.breach = breach;
    if (fy_ternary_possible(&self->move.propagation.values, breach, lane))
        queue(self, item);
}

/* Queues each way of breaking the group that the lane leaves open. */
static void follow_up(induction *self, change item, size_t lane) {
    const fy_u32_vector *facts = &self->groups[item.group].facts;
    const group_wires *wires = &self->wires[item.group];
    bool counted = self->standing[item.group].counted;
    if (counted || !item.added)
        queue_if_possible(self, item, counted ? wires->unchanged[!item.added] : wires->emptied, lane);
    for (const uint32_t *other = facts->items; (counted || item.added) && other < FY_END(facts); other++)
        if (*other != item.fact)
            queue_if_possible(self, item, counted ? self->facts[*other].changes[item.added] : next_of(self, *other),
                              lane);
    self->move.propagation.work += facts->count / 4;
}

/* Queues the case once more for each move of a role whose move is open, if there is such a role. */
static bool split_by_move(induction *self, change item, size_t lane) {
    const fy_circuit *circuit = self->proof->circuit;
    const fy_ternary *values = &self->move.propagation.values;
    size_t role = circuit->roles;
    for (size_t move = 0; move < circuit->moves.count && role == circuit->roles; move++)
        if (!fy_ternary_sure(values, fy_move_wire(circuit, move), lane) &&
            fy_ternary_possible(values, fy_move_wire(circuit, move), lane))
            role = circuit->moves.items[move].role;
    for (size_t move = 0; move < circuit->moves.count; move++) {
        item.move = fy_move_wire(circuit, move);
        if (circuit->moves.items[move].role == role && fy_ternary_possible(values, item.move, lane))
            queue(self, item);
    }
    self->move.propagation.work += circuit->moves.count / 2;
    return role < circuit->roles;
}

/* Queues the case once more for each cause that it may have, unless it has one already. */
static bool split_by_cause(induction *self, change item, size_t lane) {
    const fy_ternary *values = &self->move.propagation.values;
    const fy_u32_vector *causes = &self->facts[item.fact].causes;
    for (size_t i = 0; i < causes->count; i++)
        if (fy_ternary_sure(values, causes->items[i], lane))
            return false;
    for (size_t i = 0; i < causes->count; i++) {
        item.cause = causes->items[i];
        if (fy_ternary_possible(values, item.cause, lane))
            queue(self, item);
    }
    return true;
}

static void drop_claim(induction *self, change item) {
    if (item.group == ESCAPE) {
        self->proof->moves_stay = false;
        return;
    }
    fy_claims_proven *claims = &self->standing[item.group];
    self->settled &= !claims->at_most_one;
    *claims = (fy_claims_proven){.at_most_one = claims->at_most_one && !item.added};
}

/* For a case that was not refuted. */
static void judge(induction *self, change item, size_t lane) {
    if (item.group != NO_GROUP) {
        if (is_at_stake(self, item.group, item.added) && (item.move != FY_HIGH || !split_by_move(self, item, lane)))
            drop_claim(self, item);
        return;
    }
    if (item.cause == FY_HIGH && split_by_cause(self, item, lane))
        return;
    for (size_t i = 0; i < self->holders[item.fact].count; i++) {
        item.group = self->holders[item.fact].items[i];
        if (is_at_stake(self, item.group, item.added))
            follow_up(self, item, lane);
    }
}

static void state_case(const induction *self, change item, size_t lane) {
    const fy_ternary *values = &self->move.propagation.values;
    if (item.group != ESCAPE) {
        fy_ternary_set(values, fy_fact_wire(item.fact) ^ item.added, lane);
        fy_ternary_set(values, next_of(self, item.fact) ^ !item.added, lane);
    }
    fy_ternary_set(values, item.cause, lane);
    fy_ternary_set(values, item.breach, lane);
    fy_ternary_set(values, item.move, lane);
}

static fy_status try_some_cases(induction *self, fy_error *error) {
    fy_propagation *propagation = &self->move.propagation;
    change cases[FY_TERNARY_LANES];
    size_t count = 0;
    fy_propagation_clear(propagation);
    while (count < FY_TERNARY_LANES && self->waiting.count > 0) {
        change item = self->waiting.items[--self->waiting.count];
        if (item.group != NO_GROUP && !is_at_stake(self, item.group, item.added))
            continue;
        state_case(self, item, count);
        cases[count++] = item;
    }
    fy_propagate(propagation, count);
    for (size_t lane = 0; lane < count; lane++)
        if (!fy_is_refuted(propagation, lane))
            judge(self, cases[lane], lane);
    return fy_budget_check(self->proof->budget, error);
}

static void queue_changes(induction *self, uint32_t fact, bool added) {
    bool matters = false;
    for (size_t i = 0; i < self->holders[fact].count; i++)
        matters |= is_at_stake(self, self->holders[fact].items[i], added);
    if (matters)
        queue(self, (change){fact, added, FY_HIGH, NO_GROUP, FY_HIGH, FY_HIGH});
}

static fy_status try_all_cases(induction *self, fy_error *error) {
    for (uint32_t fact = 0; (fact < self->fact_count || self->waiting.count > 0) && !is_spent(self);) {
        for (; fact < self->fact_count && self->waiting.count < FY_TERNARY_LANES; fact++) {
            queue_changes(self, fact, true);
            queue_changes(self, fact, false);
        }
        FY_TRY(try_some_cases(self, error));
    }
    return FY_OK;
}

/* It ends with a round in which nothing falls, so each claim that stands has been proven from those that do. */
static fy_status induce(induction *self, fy_error *error) {
    fy_propagation *propagation = &self->move.propagation;
    while (!self->settled && !is_spent(self)) {
        /* Claims may fall a few at a time, for many rounds. To give up the weaker kind at once may save the rest. */
        for (size_t i = 0; propagation->work > MOST_WORK / 2 && i < self->group_count; i++)
            self->standing[i].at_least_one = false;
        self->settled = true;
        assume_claims(self);
        push(self, &propagation->given, fy_not(self->proof->circuit->escapes[FY_CONE_NEXT]));
        FY_TRY(try_all_cases(self, error));
    }
    if (is_spent(self))
        memset(self->standing, 0, self->group_count * sizeof *self->standing);
    return FY_OK;
}

/* An escape is as a rule one of many faults, such as two symbols in one place of a list. Each is a case. */
static fy_status refute_escapes(induction *self, fy_error *error) {
    const fy_circuit *circuit = self->proof->circuit;
    fy_wire escape = circuit->escapes[FY_CONE_NEXT];
    fy_gate gate = circuit->gates.items[fy_wire_node(escape)];
    uint32_t faults = fy_wire_negated(escape) ? gate.count : 0;
    assume_claims(self);
    for (uint32_t i = 0; escape != FY_LOW && i < FY_MAX(faults, 1); i++)
        queue(self,
              (change){.cause = FY_HIGH, ESCAPE, faults ? fy_not(fy_gate_inputs(circuit, gate)[i]) : escape, FY_HIGH});
    self->proof->moves_stay = true;
    while (self->waiting.count > 0 && !is_spent(self))
        FY_TRY(try_some_cases(self, error));
    self->proof->moves_stay &= !is_spent(self);
    return FY_OK;
}

static fy_status prove(induction *self, fy_error *error) {
    fy_propagation *propagation = &self->move.propagation;
    self->rules_given = propagation->given.count;
    self->rules_excluded = propagation->exclusions.count;
    state_claims(self);
    FY_NEED(!self->move.builder.failed && fy_ternary_open(&propagation->values, &self->move.circuit), error);
    FY_TRY(induce(self, error));
    if (!is_spent(self))
        FY_TRY(refute_escapes(self, error));
    FY_NEED(!self->failed, error);
    return FY_OK;
}

fy_status fy_prove_by_cases(fy_group_proof *proof, fy_error *error) {
    size_t facts = proof->circuit->facts.count, groups = proof->guessed->groups.count;
    induction self = {proof,
                      proof->guessed->groups.items,
                      groups,
                      facts,
                      proof->proven,
                      .holders = FY_ALLOCATE(fy_u32_vector, facts),
                      .forced = FY_ALLOCATE(bool, groups),
                      .facts = FY_ALLOCATE(fact_wires, facts),
                      .wires = FY_ALLOCATE(group_wires, groups)};
    bool room =
        self.holders && self.forced && self.facts && self.wires && fy_one_move_start(&self.move, proof->circuit);
    fy_status status = room ? prove(&self, error) : fy_out_of_memory(error);
    for (size_t fact = 0; room && fact < facts; fact++) {
        free(self.holders[fact].items);
        free(self.facts[fact].causes.items);
    }
    fy_one_move_free(&self.move);
    free(self.holders);
    free(self.forced);
    free(self.facts);
    free(self.wires);
    free(self.waiting.items);
    return status;
}
