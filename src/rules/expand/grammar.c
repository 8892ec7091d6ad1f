/* Grammar rules and phrase/2,3. Each nonterminal gets two more arguments: a list, and what is left of it. */
#include "rules/expand/expand.h"

#include "syntax/unicode.h"

static const fy_node *translate(fy_builder *builder, const fy_node *body, const fy_node *before, const fy_node *after);

static const fy_node *new_rest(fy_builder *builder, fy_span span) {
    return fy_fresh_variable(builder, fy_atom(builder->program->terms, "Rest"), span);
}

static const fy_node *constant(fy_builder *builder, const fy_term *value, fy_span span) {
    return fy_remake_node(builder, &(fy_node){FY_NODE_CONSTANT, .span = span, .symbol = value}, 0, NULL);
}

static bool is_terminals(const fy_node *node) {
    return node->kind == FY_NODE_LIST ||
           (node->kind == FY_NODE_CONSTANT && (node->symbol->kind == FY_STRING || fy_is_nil(node->symbol)));
}

/* before = [Terminals... | after]. A string stands for its codes. */
static const fy_node *match_terminals(fy_builder *builder, const fy_node *terminals, const fy_node *before,
                                      const fy_node *after) {
    fy_terms *terms = builder->program->terms;
    if (!is_terminals(terminals) ||
        (terminals->count > 0 && !fy_is_nil(terminals->children[terminals->count - 1]->symbol))) {
        fy_report_error(builder->diagnostics, terminals->span,
                        "a grammar's terminals must be a string or a list with no tail");
        return NULL;
    }
    const char *text = terminals->symbol->kind == FY_STRING ? terminals->symbol->name : "";
    size_t length = strlen(text), count = 0;
    const fy_node **members = FY_NEW(&builder->expansion->arena, const fy_node *, terminals->count + length + 1);
    if (!members)
        return NULL;
    for (; count + 1 < terminals->count; count++)
        members[count] = terminals->children[count];
    for (size_t at = 0; at < length;) {
        fy_character character = fy_utf8_next(text + at, length - at);
        members[count++] = constant(builder, fy_integer(terms, character.code), terminals->span);
        at += character.length;
    }
    members[count++] = after;
    fy_node like = {FY_NODE_LIST, .span = terminals->span, .symbol = fy_atom(terms, FY_CONS_NAME)};
    const fy_node *list = count == 1 ? after : fy_remake_node(builder, &like, count, members);
    return fy_make_node(builder, "=", terminals->span, FY_NODES(before, list));
}

static bool takes_nothing(const fy_node *body) {
    return fy_node_has_form(body, "!", 0) || fy_node_has_form(body, "\\+", 1) ||
           (body->count <= 1 && fy_node_named(body, "{}"));
}

static const fy_node *translate_test(fy_builder *builder, const fy_node *body, const fy_node *at) {
    if (fy_node_named(body, "\\+"))
        return fy_remake_node(builder, body,
                              FY_NODES(translate(builder, body->children[0], at, new_rest(builder, body->span))));
    if (fy_node_named(body, "!"))
        return body;
    return body->count == 1 ? body->children[0] : fy_make_node(builder, "true", body->span, 0, NULL);
}

/* What is left is settled last, so that a cut does not depend on it. */
static const fy_node *translate_sequence(fy_builder *builder, fy_span span, uint32_t count, fy_node *const *members,
                                         const fy_node *before, const fy_node *after) {
    const fy_node **goals = FY_NEW(&builder->expansion->arena, const fy_node *, count + 1);
    if (!goals)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const fy_node *next = takes_nothing(members[i]) ? before
                              : i + 1 == count          ? after
                                                        : new_rest(builder, members[i]->span);
        goals[i] = takes_nothing(members[i]) ? translate_test(builder, members[i], before)
                                             : translate(builder, members[i], before, next);
        before = next;
    }
    if (takes_nothing(members[count - 1]))
        goals[count++] = fy_make_node(builder, "=", FY_NOWHERE, FY_NODES(before, after));
    return count == 1 ? goals[0] : fy_make_node(builder, ",", span, count, goals);
}

static const fy_node *translate(fy_builder *builder, const fy_node *body, const fy_node *before, const fy_node *after) {
    if (body->kind == FY_NODE_VARIABLE)
        return fy_make_node(builder, "phrase", body->span, FY_NODES(body, before, after));
    if (is_terminals(body))
        return match_terminals(builder, body, before, after);
    if (takes_nothing(body))
        return translate_sequence(builder, body->span, 1, (fy_node *const *)&body, before, after);
    if (body->count >= 2 && fy_node_named(body, ","))
        return translate_sequence(builder, body->span, body->count, body->children, before, after);
    if (fy_node_has_form(body, "->", 2) || fy_node_has_form(body, "*->", 2)) {
        const fy_node *middle = new_rest(builder, body->span);
        return fy_remake_node(builder, body,
                              FY_NODES(translate(builder, body->children[0], before, middle),
                                       translate(builder, body->children[1], middle, after)));
    }
    if (body->count < 2 || !(fy_node_named(body, ";") || fy_node_named(body, "|")))
        return fy_require_literal(builder, body, "a nonterminal")
                   ? fy_add_arguments(builder, body, FY_NODES(before, after))
                   : NULL;
    const fy_node **branches = FY_NEW(&builder->expansion->arena, const fy_node *, body->count);
    for (uint32_t i = 0; branches && i < body->count; i++)
        branches[i] = translate(builder, body->children[i], before, after);
    return branches ? fy_remake_node(builder, body, body->count, branches) : NULL;
}

/* In `head, [a] --> body`, the terminals are put back in front of what the body leaves. */
const fy_node *fy_translate_grammar_rule(fy_builder *builder, const fy_node *rule) {
    const fy_node *head = rule->children[0], *put_back = fy_node_has_form(head, ",", 2) ? head->children[1] : NULL;
    head = put_back ? head->children[0] : head;
    if (!fy_require_literal(builder, head, "the head of a grammar rule"))
        return NULL;
    const fy_node *before = fy_fresh_variable(builder, fy_atom(builder->program->terms, "List"), head->span);
    const fy_node *after = new_rest(builder, head->span), *left = put_back ? new_rest(builder, head->span) : after;
    const fy_node *body = translate(builder, rule->children[1], before, left);
    if (put_back)
        body = fy_make_node(builder, ",", rule->children[1]->span,
                            FY_NODES(body, match_terminals(builder, put_back, after, left)));
    return fy_make_node(builder, ":-", rule->span,
                        FY_NODES(fy_add_arguments(builder, head, FY_NODES(before, after)), body));
}

const fy_goal *fy_lower_phrase(fy_builder *builder, const fy_node *node) {
    if (node->children[0]->kind == FY_NODE_VARIABLE)
        return fy_lower_goal(builder, node->children[0]);
    const fy_node *call = fy_copy_once(&(fy_copier){.builder = builder, .names_anonymous = true}, node);
    if (!call)
        return NULL;
    const fy_node *rest =
        call->count == 3 ? call->children[2] : constant(builder, fy_nil(builder->program->terms), node->span);
    const fy_node *goal = translate(builder, call->children[0], call->children[1], rest);
    return goal ? fy_lower_enclosed(builder, goal) : NULL;
}
