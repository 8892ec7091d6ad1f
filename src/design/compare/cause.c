/* Follows a literal that holds in one game and fails in the other to an earlier or deeper one, for as long as it can.
 *
 * If the other game would give the literal too, had it the first game's facts, then the rules agree and the positions
 * do not: the trail goes on with the `next` or `init` of a fact that tips the answer. Otherwise it goes on with a
 * helper, from either tree of reasons, that the games answer differently. Where neither applies, the literal's own
 * rules differ. */
#include "design/compare/cause.h"

#include "syntax/pattern.h"

enum { MOST_HELPERS = 32 };

typedef struct {
    fy_divergence at;
    const fy_relation *relations[FY_SIDES];
    const fy_term *literals[FY_SIDES];
} lead;

typedef struct {
    fy_comparer *comparer;
    const fy_course *courses;
    fy_renaming renaming;
    lead current;
    fy_map helpers; /* The literals that have been followed. */
    fy_term_vector answers[FY_SIDES], facts;
    /* Where the positions differ, as facts of the game in which the literal fails, and those facts in the other. */
    fy_term_vector changes, originals;
    fy_question questions[FY_SIDES];
    fy_explanation trees[FY_SIDES];
    fy_error *error;
} tracer;

static const fy_game *game_on(const tracer *self, size_t side) {
    return self->comparer->options->games[side];
}

static fy_eval *eval_on(const tracer *self, size_t side) {
    return self->courses[side].position.eval;
}

static const fy_term_vector *state_on(const tracer *self, size_t side, const fy_divergence *at) {
    return &self->courses[side].states.items[at->ply];
}

static bool has(const fy_term_vector *terms, const fy_term *term) {
    for (size_t i = 0; i < terms->count; i++)
        if (terms->items[i] == term)
            return true;
    return false;
}

static fy_status look(tracer *self, size_t side, const fy_divergence *at, const fy_term_vector *facts) {
    const fy_term_vector *roles = &game_on(self, side)->roles;
    FY_TRY(fy_eval_set_state(eval_on(self, side), facts->items, facts->count, self->error));
    if (!at->moving)
        return FY_OK;
    const fy_term *const *moves = self->courses[side].moves.items + at->ply * roles->count;
    return fy_eval_set_moves(eval_on(self, side), roles->items, moves, roles->count, self->error);
}

/* A question that play never puts may be unsafe or raise an error. That only means that it has no answer. */
static fy_status tolerate(fy_status status, fy_term_vector *answers) {
    if (status != FY_OK)
        answers->count = 0;
    return status == FY_INVALID || status == FY_LIMIT ? FY_OK : status;
}

/* A keyword is asked with its last argument free, as in play, since a cut may care. */
static fy_status ask(tracer *self, size_t side, const lead *about, const fy_term_vector *facts, bool *holds) {
    static const fy_keyword keywords[] = {FY_INIT, FY_LEGAL, FY_NEXT, FY_GOAL, FY_SEES};
    const fy_term *literal = about->literals[side];
    fy_term_vector *answers = &self->answers[side];
    FY_TRY(look(self, side, &about->at, facts));
    for (size_t i = 0; i < FY_COUNT(keywords); i++) {
        if (about->relations[side] != game_on(self, side)->program.keywords[keywords[i]])
            continue;
        const fy_term *role = literal->arity == 2 ? literal->args[0] : NULL;
        FY_TRY(tolerate(fy_eval_ask(eval_on(self, side), keywords[i], role, answers, self->error), answers));
        *holds = has(answers, literal->args[literal->arity - 1]);
        return FY_OK;
    }
    FY_TRY(
        tolerate(fy_eval_literal(eval_on(self, side), about->relations[side], literal, answers, self->error), answers));
    *holds = answers->count > 0;
    return FY_OK;
}

/* Takes up a lead if its literal does hold on its side alone. */
static fy_status follow(tracer *self, lead next, bool *followed) {
    FY_NEED(next.literals[FY_OLD_SIDE] && next.literals[FY_NEW_SIDE], self->error);
    next.at.literal = next.literals[next.at.side];
    *followed = true;
    for (size_t side = 0; side < FY_SIDES && *followed; side++) {
        bool holds = false;
        FY_TRY(ask(self, side, &next, state_on(self, side, &next.at), &holds));
        *followed = holds == (side == next.at.side);
    }
    if (*followed)
        self->current = next;
    return FY_OK;
}

/* Lists the differences in the kinds of fact that both games have, or else those in the rest. */
static fy_status list_changes(tracer *self, bool shared) {
    const fy_divergence *at = &self->current.at;
    size_t other = !at->side;
    const fy_term_vector *model = state_on(self, at->side, at), *own = state_on(self, other, at);
    fy_term_vector *carried = &self->facts;
    carried->count = 0;
    for (size_t i = 0; i < model->count; i++) {
        const fy_term *fact = fy_carry_fact(&self->renaming, at->side, model->items[i]);
        FY_NEED(fact && FY_PUSH(carried, fact), self->error);
        if (fy_has_counterpart(&self->renaming, at->side, model->items[i]) == shared && !has(own, fact) &&
            !has(&self->changes, fact))
            FY_NEED(FY_PUSH(&self->changes, fact) && FY_PUSH(&self->originals, model->items[i]), self->error);
    }
    for (size_t i = 0; i < own->count; i++) {
        if (fy_has_counterpart(&self->renaming, other, own->items[i]) != shared || has(carried, own->items[i]))
            continue;
        const fy_term *original = fy_carry_fact(&self->renaming, other, own->items[i]);
        FY_NEED(FY_PUSH(&self->changes, own->items[i]) && FY_PUSH(&self->originals, original), self->error);
    }
    return FY_OK;
}

/* Whether the literal would hold where it fails, if the first `count` changes were made to that game's position. */
static fy_status holds_with_changes(tracer *self, size_t count, bool *holds) {
    size_t other = !self->current.at.side;
    const fy_term_vector *own = state_on(self, other, &self->current.at);
    fy_term_vector made = {.items = self->changes.items, .count = count};
    self->facts.count = 0;
    for (size_t i = 0; i < own->count; i++)
        FY_NEED(has(&made, own->items[i]) || FY_PUSH(&self->facts, own->items[i]), self->error);
    for (size_t i = 0; i < count; i++)
        FY_NEED(has(own, made.items[i]) || FY_PUSH(&self->facts, made.items[i]), self->error);
    return ask(self, other, &self->current, &self->facts, holds);
}

static fy_status follow_change(tracer *self, size_t change, bool *followed) {
    const fy_divergence *at = &self->current.at;
    size_t other = !at->side;
    bool begun = at->ply > 0;
    lead next = {.at = {has(state_on(self, other, at), self->changes.items[change]) ? other : at->side, NULL,
                        at->ply - begun, begun}};
    for (size_t side = 0; side < FY_SIDES; side++) {
        const fy_game *game = game_on(self, side);
        const fy_term *fact = (side == other ? &self->changes : &self->originals)->items[change];
        next.relations[side] = game->program.keywords[begun ? FY_NEXT : FY_INIT];
        next.literals[side] = fy_compound(game->terms, next.relations[side]->name, 1, &fact);
    }
    return follow(self, next, followed);
}

/* A game may need facts that the other has no word for, so those are left as they are if the rest are enough. If both
 * have such facts, they may say the same in other words, and are no lead at all. */
static fy_status follow_fact(tracer *self, bool *followed) {
    size_t failing = 0;
    bool holds = false;
    self->changes.count = self->originals.count = 0;
    for (int pass = 0; pass < 2 - self->renaming.unlike && !holds; pass++) {
        failing = self->changes.count;
        FY_TRY(list_changes(self, pass == 0));
        if (self->changes.count > failing)
            FY_TRY(holds_with_changes(self, self->changes.count, &holds));
    }
    if (!holds)
        return FY_OK;
    for (size_t holding = self->changes.count; failing + 1 < holding;) {
        size_t middle = (failing + holding) / 2;
        FY_TRY(holds_with_changes(self, middle, &holds));
        *(holds ? &holding : &failing) = middle;
    }
    return follow_change(self, failing, followed);
}

static fy_status follow_call(tracer *self, size_t side, const fy_relation *relation, const fy_term *literal,
                             bool *followed) {
    const fy_term *carried = fy_carry_term(&self->renaming, side, literal);
    FY_NEED(carried, self->error);
    lead next = {.at = self->current.at};
    next.relations[side] = relation;
    next.relations[!side] = fy_program_relation(&game_on(self, !side)->program, fy_functor(carried), carried->arity);
    if (!next.relations[!side] || relation->rules.count + next.relations[!side]->rules.count == 0 ||
        relation->library || relation->specialised || relation == game_on(self, side)->program.keywords[FY_NEXT])
        return FY_OK;
    for (size_t each = 0; each < FY_SIDES; each++) {
        fy_term_vector *answers = &self->answers[each];
        FY_TRY(look(self, each, &next.at, state_on(self, each, &next.at)));
        FY_TRY(tolerate(fy_eval_literal(eval_on(self, each), next.relations[each], each == side ? literal : carried,
                                        answers, self->error),
                        answers));
    }
    fy_unpaired unpaired;
    FY_TRY(fy_pair_terms(&self->comparer->names, self->answers, next.at.side, NULL, &unpaired, self->error));
    if (!unpaired.term || fy_map_find(&self->helpers, FY_KEY(unpaired.term)))
        return FY_OK;
    next.at.side = unpaired.side;
    next.literals[unpaired.side] = unpaired.term;
    next.literals[!unpaired.side] = fy_carry_term(&self->renaming, unpaired.side, unpaired.term);
    return follow(self, next, followed);
}

/* A tree does not go into an aggregate or a simple negation, so the calls within a leaf are tried too. */
static fy_status follow_goal(tracer *self, size_t side, const fy_reason *reason, const fy_goal *goal, bool *followed) {
    if (goal->kind == FY_GOAL_CALL)
        return follow_call(self, side, goal->relation,
                           fy_substitute(game_on(self, side)->terms, goal->term, reason->instance.values), followed);
    for (size_t i = 0; !reason->first_child && !*followed && i < goal->part_count; i++)
        FY_TRY(follow_goal(self, side, reason, goal->parts[i], followed));
    return FY_OK;
}

static fy_status follow_reasons(tracer *self, size_t side, const fy_reason *reason, bool *followed) {
    for (; reason && !*followed; reason = reason->next) {
        if (reason->goal)
            FY_TRY(follow_goal(self, side, reason, reason->goal, followed));
        FY_TRY(follow_reasons(self, side, reason->first_child, followed));
    }
    return FY_OK;
}

static void forget_trees(tracer *self) {
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_explanation_free(&self->trees[side]);
        fy_question_free(&self->questions[side]);
        self->questions[side] = (fy_question){0};
    }
}

static fy_status follow_helper(tracer *self, bool *followed) {
    lead about = self->current;
    forget_trees(self);
    FY_NEED(fy_map_insert(&self->helpers, FY_KEY(about.at.literal)), self->error);
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_question *question = &self->questions[side];
        FY_TRY(look(self, side, &about.at, state_on(self, side, &about.at)));
        FY_TRY(fy_question_of(question, game_on(self, side), about.relations[side], about.literals[side], self->error));
        FY_TRY(fy_explain(question, eval_on(self, side), &self->comparer->budget, &self->trees[side], self->error));
    }
    for (size_t i = 0; i < FY_SIDES && self->helpers.count < MOST_HELPERS; i++)
        FY_TRY(follow_reasons(self, about.at.side ^ i, self->trees[about.at.side ^ i].first, followed));
    return FY_OK;
}

/* The first rule that a tree names. That of the literal itself may be implied, and stand nowhere. */
static fy_span first_rule(const fy_reason *reason) {
    for (; reason; reason = reason->next) {
        fy_span span = reason->rule.end > 0 ? reason->rule : first_rule(reason->first_child);
        if (span.end > 0)
            return span;
    }
    return FY_NOWHERE;
}

static fy_status conclude(tracer *self, fy_cause *cause) {
    const lead *last = &self->current;
    size_t side = last->at.side;
    cause->origin = last->at;
    cause->unsure = self->renaming.unlike && last->relations[side]->scope != FY_STATIC;
    cause->rules[side] = first_rule(self->trees[side].first);
    cause->failure = self->trees[!side];
    self->trees[!side] = (fy_explanation){0};
    const fy_rule_vector *rules = &last->relations[side]->rules;
    for (size_t i = 0; i < rules->count; i++) {
        const fy_rule *rule = rules->items[i], *counterpart = NULL;
        if (rule->span.start != cause->rules[side].start || !fy_may_unify(rule->head, last->at.literal))
            continue;
        FY_TRY(fy_find_counterpart(&self->comparer->names, side, rule, last->relations[!side], last->literals[!side],
                                   &counterpart, self->error));
        cause->rules[!side] = counterpart ? counterpart->span : FY_NOWHERE;
        return FY_OK;
    }
    cause->rules[!side] = first_rule(cause->failure.first);
    return FY_OK;
}

static fy_status trace(tracer *self, fy_comparison *result) {
    FY_TRY(fy_guess_renaming(&self->renaming, &self->comparer->names, self->courses, self->error));
    lead first = {.at = result->symptom};
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_eval_set_budget(eval_on(self, side), &self->comparer->budget);
        first.relations[side] = game_on(self, side)->program.keywords[result->difference];
    }
    first.literals[first.at.side] = first.at.literal;
    first.literals[!first.at.side] = fy_carry_term(&self->renaming, first.at.side, first.at.literal);
    bool followed = false;
    FY_TRY(follow(self, first, &followed));
    if (!followed)
        return FY_OK;
    while (followed) {
        followed = false;
        FY_TRY(fy_budget_check(&self->comparer->budget, self->error));
        FY_TRY(follow_fact(self, &followed));
        if (!followed)
            FY_TRY(follow_helper(self, &followed));
    }
    return conclude(self, &result->cause);
}

fy_status fy_trace_cause(fy_comparer *comparer, const fy_course *courses, fy_error *error) {
    tracer self = {comparer, courses, .error = error};
    fy_status status = fy_budget_explain(&comparer->budget, trace(&self, comparer->result), error);
    forget_trees(&self);
    fy_renaming_free(&self.renaming);
    fy_map_free(&self.helpers);
    for (size_t side = 0; side < FY_SIDES; side++)
        free((void *)self.answers[side].items);
    free((void *)self.facts.items);
    free((void *)self.changes.items);
    free((void *)self.originals.items);
    return status == FY_MEMORY ? status : FY_OK; /* The difference stands without its cause. */
}
