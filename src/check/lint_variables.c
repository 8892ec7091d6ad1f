/* Lowering may copy or drop a variable, so this reads the sentences as they were written. */
#include "check/lint.h"

#include "base/spelling.h"
#include "syntax/parse.h"

#include <ctype.h>
#include <string.h>

enum { SHORTEST_MISSPELLING = 4 };

typedef struct {
    const fy_node *first;
    size_t count;
} variable;

typedef FY_VECTOR(variable) variable_list;

static bool count_variables(const fy_node *node, variable_list *variables) {
    for (uint32_t i = 0; i < node->count; i++)
        if (!count_variables(node->children[i], variables))
            return false;
    if (node->kind != FY_NODE_VARIABLE)
        return true;
    for (size_t i = 0; i < variables->count; i++) {
        if (variables->items[i].first->symbol == node->symbol) {
            variables->items[i].count++;
            return true;
        }
    }
    return FY_PUSH(variables, (variable){node, 1});
}

static const char *bare_name(const variable *item) {
    const char *name = item->first->symbol->name;
    return name + (name[0] == '?');
}

/* Names such as `row1` and `row2`, or `xpos` and `ypos`, belong to a family. A slip lands inside a word. */
static bool is_slip(const char *name, const char *other) {
    size_t length = strlen(name), other_length = strlen(other);
    if (FY_MAX(length, other_length) < SHORTEST_MISSPELLING || name[0] != other[0] ||
        isdigit((unsigned char)name[length - 1]) || isdigit((unsigned char)other[other_length - 1]))
        return false;
    size_t stem = FY_MIN(length, other_length) - (length == other_length);
    fy_spelling spelling = {.typed = name};
    return strncmp(name, other, stem) != 0 && fy_spelling_consider(&spelling, other) && spelling.distance == 1;
}

/* KIF has no anonymous variable, and infix rules seldom use theirs, so there a lone variable is the usual way to say
 * "anything". It is reported only if it looks like a slip for another. */
static void check_variable(const variable_list *variables, const variable *lone, fy_syntax syntax,
                           fy_findings *findings) {
    const variable *meant = NULL;
    for (const variable *other = variables->items; other < FY_END(variables); other++)
        if (other != lone && is_slip(bare_name(lone), bare_name(other)))
            meant = other;
    if (!meant && syntax != FY_SYNTAX_PROLOG)
        return;
    const char *name = lone->first->symbol->name;
    fy_finding *finding =
        fy_add_finding(findings, FY_SINGLETON_VARIABLE, lone->first->span, "%s occurs only once in this rule", name);
    if (meant)
        fy_suggest(&finding->diagnostic.detail, "did you mean %s?", meant->first->symbol->name);
    else
        fy_suggest(&finding->diagnostic.detail, "if any value will do, write _%s", name);
}

void fy_lint_variables(const fy_game *game, fy_findings *findings) {
    fy_tree tree = {0};
    fy_diagnostics diagnostics = {0};
    variable_list variables = {0};
    findings->failed |= fy_parse_rules(game->source, game->program.syntax, game->terms, &tree, &diagnostics) != FY_OK;
    for (size_t i = 0; !findings->failed && i < tree.sentences.count; i++) {
        const fy_node *sentence = tree.sentences.items[i];
        bool directive = sentence->count == 1 && fy_term_is(sentence->symbol, ":-", 0);
        variables.count = 0;
        findings->failed |= !directive && !count_variables(sentence, &variables);
        for (size_t j = 0; j < variables.count; j++)
            if (variables.items[j].count == 1 && bare_name(&variables.items[j])[0] != '_')
                check_variable(&variables, &variables.items[j], game->program.syntax, findings);
    }
    free(variables.items);
    fy_diagnostics_free(&diagnostics);
    fy_tree_free(&tree);
}
