/* Facts are made by init and next, and read by true. Moves are made by legal, and read by does. */
#include "check/lint.h"

#include "base/spelling.h"
#include "check/calls.h"
#include "syntax/pattern.h"
#include "syntax/print.h"

typedef struct {
    const fy_term *term;
    fy_span span;
} mention;

/* The mentions on one side, with no term twice. */
typedef struct {
    FY_VECTOR(mention) list;
    fy_map terms;
    fy_map arities;      /* From a name to the set of arities that it has. */
    fy_term_vector open; /* Those with variables. */
    bool anything;       /* One of them is a bare variable. */
} mentions;

typedef struct {
    const fy_game *game;
    fy_findings *findings;
    mentions made, read;
} linter;

static size_t arity_bit(const fy_term *term) {
    return (size_t)1 << FY_MIN(term->arity, 31U);
}

static void add_mention(linter *self, mentions *side, const fy_term *term, fy_span span) {
    side->anything |= term->kind == FY_VARIABLE;
    if (term->kind == FY_VARIABLE || fy_map_find(&side->terms, FY_KEY(term)))
        return;
    fy_map_entry *arities = fy_map_insert(&side->arities, FY_KEY(fy_functor(term)));
    if (arities)
        arities->index |= arity_bit(term);
    self->findings->failed |= !arities || !fy_map_insert(&side->terms, FY_KEY(term)) ||
                              !FY_PUSH(&side->list, (mention){term, span}) ||
                              (!term->ground && !FY_PUSH(&side->open, term));
}

static const fy_term *last_argument(const fy_term *literal) {
    return literal->args[literal->arity - 1];
}

static void gather(linter *self, fy_keyword maker, fy_keyword reader) {
    const fy_program *program = &self->game->program;
    fy_goal_list calls = {0};
    for (size_t i = 0; i < program->rules.count; i++) {
        const fy_rule *rule = program->rules.items[i];
        bool frame = fy_is_frame_rule(program, rule);
        if (rule->relation == program->keywords[maker] && !frame)
            add_mention(self, &self->made, last_argument(rule->head), rule->head_span);
        calls.count = 0;
        self->findings->failed |= !fy_goal_calls(rule->body, &calls);
        for (size_t j = 0; j < calls.count; j++) {
            const fy_goal *call = calls.items[j];
            if (call->relation == program->keywords[reader] &&
                !(frame && last_argument(call->term)->kind == FY_VARIABLE))
                add_mention(self, &self->read, last_argument(call->term), call->span);
        }
    }
    free((void *)calls.items);
}

/* An initial fact that is derived has no place of its own in the text. */
static void gather_initial(linter *self, const fy_term_vector *start) {
    const fy_rule_vector *rules = &self->game->program.keywords[FY_INIT]->rules;
    for (size_t i = 0; i < rules->count; i++)
        if (!rules->items[i]->body)
            add_mention(self, &self->made, rules->items[i]->head->args[0], rules->items[i]->head_span);
    for (size_t i = 0; i < self->game->initial.count; i++)
        add_mention(self, &self->made, self->game->initial.items[i], FY_NOWHERE);
    for (size_t i = 0; start && i < start->count; i++)
        add_mention(self, &self->made, start->items[i], FY_NOWHERE);
}

static size_t arities_of(const mentions *side, const fy_term *term) {
    const fy_map_entry *entry = fy_map_find(&side->arities, FY_KEY(fy_functor(term)));
    return entry ? entry->index : 0;
}

/* Reports the terms on one side that the other side knows only with another arity. */
static void check_arities(linter *self, const mentions *side, const mentions *other, const char *verb) {
    for (size_t i = 0; i < side->list.count && !other->anything; i++) {
        const mention *here = &side->list.items[i];
        size_t arities = arities_of(other, here->term);
        /* Where the two sides simply disagree, one report is enough, and it is the reader's. */
        if (side == &self->made)
            arities &= arities_of(side, here->term);
        if (arities == 0 || (arities & arity_bit(here->term)) || here->span.end == 0)
            continue;
        fy_add_finding(self->findings, FY_ARITY_MISMATCH, here->span,
                       "%s has %u argument%s here, but %d where it is %s",
                       fy_brief(fy_functor(here->term), self->game->program.syntax).text, here->term->arity,
                       here->term->arity == 1 ? "" : "s", __builtin_ctzll(arities), verb);
    }
}

static bool may_be_made(const mentions *made, const fy_term *fact) {
    if (made->anything || fy_map_find(&made->terms, FY_KEY(fact)))
        return true;
    for (size_t i = 0; i < (fact->ground ? made->open.count : made->list.count); i++)
        if (fy_may_unify(fact, fact->ground ? made->open.items[i] : made->list.items[i].term))
            return true;
    return false;
}

static void report_never_true(linter *self, const mention *read) {
    fy_finding *finding =
        fy_add_finding(self->findings, FY_NEVER_TRUE, read->span, "%s never holds: no init or next gives such a fact",
                       fy_quote(self->game, read->span).text);
    const fy_term *name = fy_functor(read->term);
    if (name->kind != FY_ATOM || arities_of(&self->made, name) != 0)
        return;
    fy_spelling spelling = {.typed = name->name};
    for (size_t i = 0; i < self->made.list.count; i++) {
        const fy_term *other = fy_functor(self->made.list.items[i].term);
        if (other->kind == FY_ATOM && fy_spelling_consider(&spelling, other->name))
            fy_suggest(&finding->diagnostic.detail, "did you mean %s?",
                       fy_brief(other, self->game->program.syntax).text);
    }
    if (fy_program_relation(&self->game->program, name, read->term->arity))
        fy_suggest(&finding->diagnostic.detail,
                   "this is a relation rather than a fact of the state, so leave out true");
}

static void release(mentions *side) {
    free(side->list.items);
    free((void *)side->open.items);
    fy_map_free(&side->terms);
    fy_map_free(&side->arities);
    *side = (mentions){0};
}

static void compare_sides(linter *self) {
    check_arities(self, &self->read, &self->made, "made");
    check_arities(self, &self->made, &self->read, "read");
    release(&self->made);
    release(&self->read);
}

void fy_lint_terms(const fy_game *game, const fy_term_vector *start, fy_findings *findings) {
    linter self = {.game = game, .findings = findings};
    gather_initial(&self, start);
    gather(&self, FY_NEXT, FY_TRUE);
    for (size_t i = 0; i < self.read.list.count; i++)
        if (!may_be_made(&self.made, self.read.list.items[i].term))
            report_never_true(&self, &self.read.list.items[i]);
    compare_sides(&self);

    gather(&self, FY_LEGAL, FY_DOES);
    compare_sides(&self);
}
