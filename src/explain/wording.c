/* Goals as their author wrote them, with values in place of the variables. */
#include "explain/explainer.h"

#include "syntax/names.h"
#include "syntax/pattern.h"
#include "syntax/print.h"
#include "syntax/render.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_LINE = 160 };

void fy_word_literal(fy_explainer *self, const fy_term *literal, const fy_rule *rule) {
    const fy_program *program = self->program;
    if (!literal) {
        self->words.failed = true;
        return;
    }
    if (program->operator_style && fy_term_is(literal, "true", 1))
        literal = literal->args[0];
    if (program->operator_style && fy_term_is(literal, "does", 2)) {
        fy_text_add(&self->words, "the move ");
        literal = literal->args[1];
    }
    fy_print_term(&self->words, literal, program->syntax, rule ? rule->variable_names : NULL);
}

void fy_word_rule(fy_explainer *self, const fy_rule *rule) {
    if (self->cited.end == 0)
        self->cited = rule->span;
    /* An operation's effect is implied too, but from a part of a sentence that the author would call its rule. */
    if (rule->implied && !rule->relation->specialised && rule->head_span.start == rule->span.start) {
        fy_text_add(&self->words, "implied rule");
        return;
    }
    fy_location place = fy_source_locate(self->question->game->source, rule->span);
    fy_text_format(&self->words, "%s at line %u", rule->body ? "rule" : "fact", place.line);
    if (place.part > 0)
        fy_text_format(&self->words, " of %s", place.file);
}

static void word_filled_in(fy_explainer *self, const fy_term *term, fy_instance instance) {
    fy_word_literal(self, fy_substitute(self->program->terms, term, instance.values), instance.rule);
}

static size_t blank_length(fy_syntax syntax, const char *text) {
    if (*text == (syntax == FY_SYNTAX_KIF ? ';' : '%'))
        return strcspn(text, "\n");
    const char *close = syntax == FY_SYNTAX_PROLOG && strncmp(text, "/*", 2) == 0 ? fy_comment_end(text) : NULL;
    return close ? (size_t)(close - text) : strspn(text, " \t\n");
}

static size_t token_length(fy_syntax syntax, const char *text) {
    size_t length = 0;
    if (syntax == FY_SYNTAX_KIF) {
        length = strcspn(text, " \t\n();");
    } else if (*text == '\'' || *text == '"') {
        for (length = 1; text[length] && text[length] != *text; length++)
            length += text[length] == '\\' && text[length + 1];
        length += text[length] != '\0';
    } else {
        while (isalnum((unsigned char)text[length]) || text[length] == '_' || (text[length] & 0x80))
            length++;
    }
    return FY_MAX(length, (size_t)1);
}

/* The value of the variable that a token spells, or NULL. Only its place tells one anonymous variable from another. */
static const fy_term *value_of_token(fy_syntax syntax, fy_instance instance, const char *text, fy_span token) {
    size_t length = token.end - token.start;
    int (*compare)(const char *, const char *, size_t) = syntax == FY_SYNTAX_KIF ? strncasecmp : strncmp;
    for (uint32_t v = 0; v < instance.rule->variable_count; v++) {
        const char *name = instance.rule->variable_names[v];
        fy_span first = instance.rule->variable_spans[v], own = instance.rule->span;
        bool is_callers =
            instance.rule->implied && syntax == FY_SYNTAX_PROLOG && (first.start < own.start || first.end > own.end);
        if (!is_callers && strlen(name) == length && compare(name, text + token.start, length) == 0 &&
            (strcmp(name, "_") != 0 || instance.rule->variable_spans[v].start == token.start))
            return instance.values[v];
    }
    return NULL;
}

/* Puts the text on one line, without its comments. */
static void word_span(fy_explainer *self, const char *text, fy_span span, fy_instance instance) {
    fy_syntax syntax = self->program->syntax;
    for (uint32_t at = span.start; at < span.end;) {
        uint32_t start = at;
        for (size_t blank = 1; blank > 0 && at < span.end; at += (uint32_t)blank)
            blank = blank_length(syntax, text + at);
        if (at >= span.end)
            break;
        fy_text_add(&self->words, at > start ? " " : "");
        fy_span token = {at, FY_MIN(at + (uint32_t)token_length(syntax, text + at), span.end)};
        const fy_term *value = value_of_token(syntax, instance, text, token);
        if (value)
            fy_print_term(&self->words, value, syntax, NULL);
        else
            fy_render_harmless(&self->words, text + at, token.end - at);
        at = token.end;
    }
}

static void word_goal(fy_explainer *self, const fy_goal *goal, fy_instance instance);

/* For a goal that lowering made, and that therefore has no text. */
static void word_parts(fy_explainer *self, const fy_goal *goal, fy_instance instance) {
    fy_text_add(&self->words, goal->kind == FY_GOAL_NOT ? "not " : "");
    for (size_t i = 0; i < goal->part_count; i++) {
        fy_text_add(&self->words, i == 0 ? "" : goal->kind == FY_GOAL_AND ? " and " : " or ");
        word_goal(self, goal->parts[i], instance);
    }
    if (goal->part_count == 0)
        fy_text_add(&self->words, goal->kind == FY_GOAL_OR ? "false" : "true");
}

static void word_goal(fy_explainer *self, const fy_goal *goal, fy_instance instance) {
    const fy_source *source = instance.rule->relation ? self->question->game->source : self->question->source;
    /* A call reads better printed afresh, as [1, 2] rather than [1|[2]]. */
    if (goal->written) {
        word_filled_in(self, goal->written, instance);
    } else if (source && goal->span.end > 0 && goal->kind != FY_GOAL_CALL) {
        bool loose =
            goal->part_count > 1 && goal->parts[0]->span.start == goal->span.start && !fy_goal_is_one_call(goal);
        fy_text_add(&self->words, loose ? "(" : "");
        word_span(self, source->text, goal->span, instance);
        fy_text_add(&self->words, loose ? ")" : "");
    } else if (goal->term) {
        word_filled_in(self, goal->term, instance);
    } else {
        word_parts(self, goal, instance);
    }
}

static fy_status take_words(fy_explainer *self, fy_reason *reason, const char **taken) {
    reason->rule = self->cited;
    self->cited = FY_NOWHERE;
    if (self->words.length > LONGEST_LINE) {
        size_t length = LONGEST_LINE;
        while ((self->words.bytes[length] & 0xC0) == 0x80)
            length--;
        fy_text_truncate(&self->words, length);
        fy_text_add(&self->words, "...");
    }
    *taken = fy_arena_string(&self->arena, fy_text_string(&self->words), self->words.length);
    fy_text_truncate(&self->words, 0);
    return *taken && !self->words.failed ? FY_OK : fy_out_of_memory(self->error);
}

static fy_status attach(fy_explainer *self, const fy_reason *reason) {
    fy_reason *child = fy_arena_copy(&self->arena, reason, 1, sizeof *reason);
    FY_NEED(child && FY_PUSH(&self->reasons, child), self->error);
    self->unwritten += fy_is_unwritten(self, child);
    fy_reason *parent = child->parent;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
    return FY_OK;
}

fy_status fy_add_goal(fy_explainer *self, fy_reason *parent, fy_instance instance, const fy_goal *goal, bool holds) {
    if (goal->kind == FY_GOAL_NOT && goal->span.end == 0 && !goal->written)
        return fy_add_goal(self, parent, instance, goal->parts[0], !holds);
    fy_reason reason = {.is_goal = true, .goal = goal, .instance = instance, .holds = holds, .parent = parent};
    word_goal(self, goal, instance);
    FY_TRY(take_words(self, &reason, &reason.text));
    for (const fy_reason *sibling = parent->first_child; sibling; sibling = sibling->next)
        if (sibling->holds == holds && strcmp(sibling->text, reason.text) == 0)
            return FY_OK;
    return attach(self, &reason);
}

fy_status fy_add_words(fy_explainer *self, fy_reason *parent) {
    fy_reason reason = {.parent = parent};
    FY_TRY(take_words(self, &reason, &reason.text));
    return attach(self, &reason);
}

fy_status fy_set_remark(fy_explainer *self, fy_reason *reason) {
    return take_words(self, reason, &reason->remark);
}
