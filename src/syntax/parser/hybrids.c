#include "syntax/parser/hybrids.h"

#include "syntax/parser/faults.h"

#include <string.h>

static const char code[] = "mixed-syntax";

typedef bool node_test(const fy_source *source, const fy_node *node);

/* The first node within `node` that passes, or NULL. */
static const fy_node *find(const fy_source *source, const fy_node *node, node_test *test) {
    const fy_node *found = test(source, node) ? node : NULL;
    for (uint32_t i = 0; !found && i < node->count; i++)
        found = find(source, node->children[i], test);
    return found;
}

static const fy_node *find_in_tree(const fy_source *source, const fy_tree *tree, node_test *test) {
    const fy_node *found = NULL;
    for (size_t i = 0; !found && i < tree->sentences.count; i++)
        found = find(source, tree->sentences.items[i], test);
    return found;
}

static bool is_variable(const fy_source *source, const fy_node *node) {
    (void)source;
    return node->kind == FY_NODE_VARIABLE;
}

static bool is_capitalised(const fy_source *source, const fy_node *node) {
    char first = source->text[node->span.start];
    return node->kind == FY_NODE_CONSTANT && first >= 'A' && first <= 'Z';
}

static bool ends_in_comma(const fy_source *source, const fy_node *node) {
    return node->kind == FY_NODE_CONSTANT && source->text[node->span.end - 1] == ',';
}

static bool is_prolog_role(const fy_source *source, const fy_node *node) {
    return fy_node_named(node, "role") && strncmp(source->text + node->span.start, "role(", strlen("role(")) == 0;
}

static bool mentions(const fy_node *node, const fy_term *symbol) {
    for (uint32_t i = 0; i < node->count; i++)
        if (node->children[i]->symbol == symbol || mentions(node->children[i], symbol))
            return true;
    return false;
}

/* A capitalised argument of a rule's head that its body has too. */
static const fy_node *would_be_variable(const fy_source *source, const fy_node *rule) {
    if (rule->count < 2 || !fy_node_named(rule, "<=") || rule->children[0]->count == 0)
        return NULL;
    const fy_node *name = find(source, rule->children[0], is_capitalised);
    for (uint32_t i = 1; name && i < rule->count; i++)
        if (mentions(rule->children[i], name->symbol))
            return name;
    return NULL;
}

static void check_kif(const fy_source *source, const fy_tree *tree, fy_diagnostics *diagnostics) {
    bool has_variables = find_in_tree(source, tree, is_variable);
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_node *sentence = tree->sentences.items[i];
        const char *text = source->text + sentence->span.start;
        if (strchr("%#", text[0]) || (text[0] == '/' && strchr("/*", text[1])))
            fy_suggest(fy_report_warning(diagnostics, code, sentence->span,
                                         "this starts no comment in KIF, so what follows is read as rules"),
                       "comments start with ';'");
        const fy_node *name = has_variables ? NULL : would_be_variable(source, sentence);
        if (name)
            fy_suggest(fy_report_warning(diagnostics, code, name->span,
                                         "this is a constant: in KIF, a capital letter does not make a variable"),
                       "write ?%s", name->symbol->name);
    }
    const fy_node *role = find_in_tree(source, tree, is_prolog_role);
    if (role)
        fy_suggest(
            fy_report_warning(diagnostics, code, role->span, "this is Prolog style or infix, but is read as KIF"),
            "a file that starts with ';' or '(' is KIF; the others start a comment with '%%'");
    const fy_node *comma = find_in_tree(source, tree, ends_in_comma);
    if (comma)
        fy_suggest(fy_report_warning(diagnostics, code, comma->span, "in KIF, this comma is part of the name"),
                   "separate arguments with spaces alone");
}

static bool is_infix_rule(const fy_node *sentence) {
    return sentence->count == 2 && (fy_node_named(sentence, ":-") || fy_node_named(sentence, "::"));
}

/* Whether `sentence` is laid out as one more condition of the rule before it. */
static bool looks_like_condition(const fy_source *source, const fy_node *rule, const fy_node *sentence) {
    const char *gap = source->text + rule->span.end;
    uint32_t indentation = fy_indentation(source, sentence->span.start);
    bool same_file = fy_source_part_at(source, rule->span.start) == fy_source_part_at(source, sentence->span.start);
    return same_file && is_infix_rule(rule) && !is_infix_rule(sentence) && gap[strspn(gap, " \t")] != '.' &&
           (indentation == FY_MID_LINE || indentation > fy_indentation(source, rule->span.start));
}

static void check_infix(const fy_source *source, const fy_tree *tree, fy_diagnostics *diagnostics) {
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_node *sentence = tree->sentences.items[i];
        fy_span last = {sentence->span.end - 1, sentence->span.end};
        if (source->text[last.start] == '.')
            fy_suggest(fy_report_warning(diagnostics, code, last, "in infix, this dot is part of the name before it"),
                       "remove it: sentences need no full stop");
        if (i > 0 && looks_like_condition(source, tree->sentences.items[i - 1], sentence))
            fy_suggest(fy_report_warning(diagnostics, code, sentence->span,
                                         "this is a fact of its own, and no part of the rule before it"),
                       "if it is a condition, put '&' before it");
    }
}

void fy_warn_of_hybrids(const fy_source *source, const fy_tree *tree, fy_diagnostics *diagnostics) {
    if (tree->syntax == FY_SYNTAX_KIF)
        check_kif(source, tree, diagnostics);
    else if (tree->syntax == FY_SYNTAX_INFIX)
        check_infix(source, tree, diagnostics);
}
