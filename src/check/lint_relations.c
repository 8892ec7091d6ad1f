#include "check/lint.h"

#include "base/spelling.h"
#include "check/calls.h"
#include "syntax/print.h"

typedef struct {
    const fy_game *game;
    const fy_program *program;
    fy_findings *findings;
    const fy_goal **first_calls; /* By relation: the first call from another relation's rule, or NULL. */
    fy_map namesakes;            /* From a name to the relation of that name that is most likely meant. */
    fy_map strangers;            /* The names already reported as not being roles. */
} linter;

static fy_brief_text name_of(const linter *self, const fy_term *term) {
    return fy_brief(term, self->program->syntax);
}

static void check_role(linter *self, const fy_relation *relation, const fy_term *literal, fy_span span) {
    const fy_relation *const *keywords = self->program->keywords;
    if (relation != keywords[FY_LEGAL] && relation != keywords[FY_GOAL] && relation != keywords[FY_DOES] &&
        (self->program->calls_sees || relation != keywords[FY_SEES]) &&
        (relation->in_play || relation != keywords[FY_INPUT]) &&
        (self->program->syntax != FY_SYNTAX_PROLOG || relation != keywords[FY_UTILITY]))
        return;
    const fy_term *name = literal->args[0];
    if (!name->ground)
        return;
    const fy_term_vector *roles = &self->game->roles;
    fy_spelling spelling = {.typed = name->kind == FY_ATOM ? name->name : ""};
    const fy_term *meant = roles->count == 1 ? roles->items[0] : NULL;
    for (size_t i = 0; i < roles->count; i++) {
        if (roles->items[i] == name)
            return;
        if (roles->items[i]->kind == FY_ATOM && fy_spelling_consider(&spelling, roles->items[i]->name))
            meant = roles->items[i];
    }
    fy_map_entry *seen = fy_map_insert(&self->strangers, FY_KEY(name));
    self->findings->failed |= !seen;
    if (!seen || seen->index++ > 0)
        return;
    fy_finding *finding =
        fy_add_finding(self->findings, FY_NOT_A_ROLE, span, "%s is not a role", name_of(self, name).text);
    if (meant)
        fy_suggest(&finding->diagnostic.detail, "did you mean %s?", name_of(self, meant).text);
}

static void read_rules(linter *self) {
    fy_goal_list calls = {0};
    for (size_t i = 0; i < self->program->rules.count; i++) {
        const fy_rule *rule = self->program->rules.items[i];
        check_role(self, rule->relation, rule->head, rule->head_span);
        calls.count = 0;
        self->findings->failed |= !fy_goal_calls(rule->body, &calls);
        for (size_t j = 0; j < calls.count; j++) {
            const fy_goal *call = calls.items[j];
            check_role(self, call->relation, call->term, call->span);
            if (call->relation != rule->relation && !self->first_calls[call->relation->index])
                self->first_calls[call->relation->index] = call;
        }
    }
    free((void *)calls.items);
}

static bool is_used(const linter *self, const fy_relation *relation) {
    return self->first_calls[relation->index] || fy_is_keyword(self->program, relation);
}

/* How surely a relation is what its name was meant to be. */
static int standing(const linter *self, const fy_relation *relation) {
    return 2 * relation->defined + is_used(self, relation);
}

/* The author of an operator-style game never sees the keywords that it is lowered to. */
static bool is_written(const linter *self, const fy_relation *relation) {
    return !self->program->operator_style || !fy_is_keyword(self->program, relation);
}

static void find_namesakes(linter *self) {
    for (size_t i = 0; i < self->program->relations.count; i++) {
        fy_relation *relation = self->program->relations.items[i];
        fy_map_entry *entry = fy_map_insert(&self->namesakes, FY_KEY(relation->name));
        self->findings->failed |= !entry;
        if (entry && is_written(self, relation) &&
            (!entry->pointer || standing(self, relation) > standing(self, entry->pointer)))
            entry->pointer = relation;
    }
}

static void report_arity(linter *self, const fy_relation *relation, const fy_relation *meant, fy_span span) {
    fy_finding *finding =
        fy_add_finding(self->findings, FY_ARITY_MISMATCH, span, "%s has %u argument%s here, but %s %u",
                       name_of(self, relation->name).text, relation->arity, relation->arity == 1 ? "" : "s",
                       fy_is_keyword(self->program, meant) ? "takes" : "elsewhere", meant->arity);
    if (meant->rules.count > 0 && !fy_is_keyword(self->program, meant))
        fy_add_note(self->findings, finding, meant->rules.items[0]->head_span, "it is defined here");
}

/* Other engines read these, or the checker does, though play has no use for them. */
static bool is_for_others(const linter *self, const fy_relation *relation) {
    bool action = self->program->syntax == FY_SYNTAX_INFIX && fy_term_is(relation->name, "action", 0);
    bool declaration = relation->arity == 0 && fy_term_is(relation->name, FY_CYCLES_INTENDED, 0);
    return action || declaration || fy_term_is(relation->name, "sees_xml", 0);
}

static void report_unused(linter *self, const fy_relation *relation) {
    const fy_relation *const *keywords = self->program->keywords;
    fy_span span = relation->rules.items[0]->head_span;
    if (relation->name == keywords[FY_BASE]->name || relation->name == keywords[FY_INPUT]->name) {
        bool base = relation->name == keywords[FY_BASE]->name;
        fy_add_finding(self->findings, FY_BAD_DECLARATION, span, "%s has %u argument%s here, but takes %s",
                       relation->name->name, relation->arity, relation->arity == 1 ? "" : "s",
                       base ? "one: a fact" : "two: a role and a move");
        return;
    }
    const fy_relation *meant = fy_map_find(&self->namesakes, FY_KEY(relation->name))->pointer;
    if (meant == relation) {
        for (size_t i = 0; i < FY_KEYWORD_COUNT; i++)
            if (keywords[i]->name == relation->name && is_written(self, keywords[i]))
                meant = keywords[i];
    }
    if (meant != relation && is_used(self, meant)) {
        report_arity(self, relation, meant, span);
        return;
    }
    fy_finding *finding = fy_add_finding(self->findings, FY_UNUSED_RELATION, span, "%s/%u is defined but never used",
                                         name_of(self, relation->name).text, relation->arity);
    fy_spelling spelling = {.typed = relation->name->name};
    for (size_t i = 0; i < FY_KEYWORD_COUNT; i++)
        if (keywords[i]->arity == relation->arity && fy_spelling_consider(&spelling, keywords[i]->name->name))
            fy_suggest(&finding->diagnostic.detail, "did you mean %s?", spelling.nearest);
}

static void check_relation(linter *self, const fy_relation *relation) {
    if (fy_is_keyword(self->program, relation))
        return;
    const fy_goal *call = self->first_calls[relation->index];
    const fy_relation *meant = fy_map_find(&self->namesakes, FY_KEY(relation->name))->pointer;
    if (!relation->defined && call && standing(self, meant) > standing(self, relation))
        report_arity(self, relation, meant, call->span);
    if (relation->rules.count > 0 && !call && !relation->rules.items[0]->implied && !is_for_others(self, relation))
        report_unused(self, relation);
}

/* Play may use `base` or `input` as a name of its own, and then it declares nothing. */
static void check_constant(linter *self, const fy_relation *declaration) {
    fy_goal_list calls = {0};
    for (size_t i = 0; !declaration->in_play && i < declaration->rules.count; i++)
        self->findings->failed |= !fy_goal_calls(declaration->rules.items[i]->body, &calls);
    for (size_t i = 0; i < calls.count; i++) {
        const fy_goal *call = calls.items[i];
        if (call->relation->scope == FY_STATIC || call->relation == declaration)
            continue;
        fy_add_finding(self->findings, FY_BAD_DECLARATION, call->span,
                       "%s must be the same throughout the game, but depends on %s, which changes",
                       declaration->name->name, fy_quote(self->game, call->span).text);
        break;
    }
    free((void *)calls.items);
}

void fy_lint_relations(const fy_game *game, fy_findings *findings) {
    const fy_program *program = &game->program;
    linter self = {.game = game, .program = program, .findings = findings};
    self.first_calls = FY_ALLOCATE(const fy_goal *, program->relations.count);
    findings->failed |= !self.first_calls;
    if (self.first_calls) {
        read_rules(&self);
        find_namesakes(&self);
    }
    for (size_t i = 0; !findings->failed && i < program->relations.count; i++)
        check_relation(&self, program->relations.items[i]);
    check_constant(&self, program->keywords[FY_BASE]);
    check_constant(&self, program->keywords[FY_INPUT]);
    free((void *)self.first_calls);
    fy_map_free(&self.namesakes);
    fy_map_free(&self.strangers);
}
