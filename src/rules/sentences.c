/* Facts, rules and directives. */
#include "rules/lower.h"

static bool is_rule(fy_syntax syntax, const fy_node *node) {
    return syntax == FY_SYNTAX_KIF ? node->count > 0 && fy_node_named(node, "<=") : fy_node_has_form(node, ":-", 2);
}

static bool is_directive(fy_syntax syntax, const fy_node *node) {
    return syntax == FY_SYNTAX_PROLOG && (fy_node_has_form(node, ":-", 1) || fy_node_has_form(node, "?-", 1));
}

const fy_node *fy_sentence_head(fy_syntax syntax, const fy_node *sentence) {
    if (is_directive(syntax, sentence) || fy_is_operation(syntax, sentence))
        return NULL;
    const fy_node *head = is_rule(syntax, sentence) ? sentence->children[0] : sentence;
    while (syntax == FY_SYNTAX_PROLOG && fy_node_has_form(head, ":", 2))
        head = head->children[1];
    return head;
}

/* What `node` is, if it cannot name a relation. */
static const char *non_literal(fy_syntax syntax, const fy_node *node) {
    if (node->kind == FY_NODE_VARIABLE)
        return "a variable";
    if (node->kind == FY_NODE_LIST)
        return "a list";
    if (node->symbol->kind == FY_INTEGER && syntax == FY_SYNTAX_PROLOG)
        return "a number";
    if (node->symbol->kind == FY_STRING)
        return "a string";
    if (is_rule(syntax, node) || is_directive(syntax, node) || fy_is_operation(syntax, node))
        return "a rule";
    if (node->kind == FY_NODE_COMPOUND && fy_is_nil(node->symbol))
        return "a lambda's variable";
    if (syntax == FY_SYNTAX_PROLOG && fy_node_has_form(node, "-->", 2))
        return "a grammar rule";
    if (syntax == FY_SYNTAX_PROLOG && fy_node_has_form(node, "=>", 2))
        return "a rule with `=>`";
    if (syntax == FY_SYNTAX_INFIX && fy_node_has_form(node, "==>", 2))
        return "a transition `==>`";
    if (syntax == FY_SYNTAX_INFIX && fy_node_has_form(node, ":=", 2))
        return "a function definition `:=`";
    return NULL;
}

bool fy_require_literal(fy_builder *builder, const fy_node *node, const char *place) {
    fy_syntax syntax = builder->program->syntax;
    const char *kind = non_literal(syntax, node);
    if (kind) {
        fy_error *error = fy_report_error(builder->diagnostics, node->span, "%s cannot be %s", kind, place);
        if (is_rule(syntax, node) && syntax != FY_SYNTAX_INFIX)
            fy_suggest(error, "a %s may be missing before it",
                       syntax == FY_SYNTAX_KIF ? "closing bracket" : "full stop");
        else if (fy_node_named(node, "=>"))
            fy_suggest(error, "write `Head :- Guard, !, Body`, or `(If -> Then ; Else)` within a rule");
        else if (node->kind == FY_NODE_VARIABLE && syntax != FY_SYNTAX_KIF)
            fy_suggest(error, "the name of a relation starts with a small letter");
        return false;
    }
    if (!fy_is_reserved(syntax, node))
        return true;
    fy_error *error = fy_report_error(builder->diagnostics, node->span,
                                      "`%s` is a control construct, so it cannot be %s", node->symbol->name, place);
    if (fy_node_named(node, ","))
        fy_suggest(error, "end each fact with a full stop, and put `:-` between the head of a rule and its body");
    return false;
}

static bool require_underived(fy_builder *builder, const fy_relation *relation, fy_span span) {
    const fy_relation *const *keywords = builder->program->keywords;
    if (relation != keywords[FY_TRUE] && relation != keywords[FY_DOES])
        return true;
    bool is_state = relation == keywords[FY_TRUE];
    fy_suggest(fy_report_error(builder->diagnostics, span, "`%s` cannot be defined: the engine supplies %s",
                               relation->name->name, is_state ? "the current state" : "the moves being made"),
               "%s",
               is_state ? "use `init` for the first state, and `next` for the one after a move"
                        : "use `legal` to say which moves a role may make");
    return false;
}

static fy_relation *define(fy_builder *builder, const fy_term *head) {
    return head ? fy_define_relation(builder, fy_functor(head), head->arity) : NULL;
}

/* SWI-Prolog passes each clause that it reads through these. */
static bool require_no_hook(fy_builder *builder, const fy_node *head) {
    if (builder->program->syntax != FY_SYNTAX_PROLOG || (head->count != 2 && head->count != 4) ||
        !(fy_node_named(head, "term_expansion") || fy_node_named(head, "goal_expansion")))
        return true;
    fy_suggest(fy_report_error(builder->diagnostics, head->span, "ferry does not rewrite rules with `%s/%u`",
                               head->symbol->name, head->count),
               "write the rules as they should be after the expansion");
    return false;
}

void fy_lower_sentence(fy_builder *builder, const fy_node *sentence) {
    const fy_node *head = fy_sentence_head(builder->program->syntax, sentence);
    if (head && fy_require_literal(builder, head, head == sentence ? "a fact" : "the head of a rule") &&
        require_no_hook(builder, head))
        fy_lower_rule(builder, sentence, (fy_rule){.span = sentence->span, .head_span = head->span});
}

void fy_lower_rule(fy_builder *builder, const fy_node *sentence, fy_rule rule) {
    fy_syntax syntax = builder->program->syntax;
    const fy_node *head = fy_sentence_head(syntax, sentence);
    fy_start_rule(builder, sentence);
    rule.head = fy_lower_literal(builder, head);
    rule.relation = rule.relation ? rule.relation : define(builder, rule.head);
    if (!require_underived(builder, rule.relation, head->span))
        return;
    if (rule.head)
        builder->rule.in_head = builder->rule.perhaps_bound = fy_variables_of(rule.head);
    static const fy_goal nothing = {.kind = FY_GOAL_AND};
    rule.body = &nothing;
    if (is_rule(syntax, sentence) && sentence->count > 1) {
        fy_span body = {sentence->children[1]->span.start, sentence->children[sentence->count - 1]->span.end};
        rule.body = fy_lower_conjunction(builder, body, sentence->count - 1, sentence->children + 1);
    }
    fy_add_rule(builder, rule);
}

/* The module other than the file's own that `sentence` adds a clause to, or NULL. */
static const fy_node *foreign_module(const fy_builder *builder, const fy_node *sentence) {
    fy_syntax syntax = builder->program->syntax;
    const fy_node *head = is_rule(syntax, sentence) ? sentence->children[0] : sentence, *module = NULL;
    for (; syntax == FY_SYNTAX_PROLOG && fy_node_has_form(head, ":", 2); head = head->children[1])
        module = head->children[0];
    return module && !fy_is_own_module(builder, module) ? module : NULL;
}

static const fy_node *defining_head(fy_syntax syntax, const fy_node *sentence) {
    const fy_node *head = fy_sentence_head(syntax, sentence);
    return head && !non_literal(syntax, head) && head->symbol->kind == FY_ATOM ? head : NULL;
}

static bool define_heads(fy_builder *builder, const fy_tree *tree, bool foreign) {
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_node *sentence = tree->sentences.items[i], *head = defining_head(tree->syntax, sentence);
        if (head && (foreign_module(builder, sentence) != NULL) == foreign &&
            !fy_define_relation(builder, head->symbol, head->count))
            return false;
    }
    return true;
}

/* A module sees the clauses of `user`, unless it has a relation of that name itself. It sees no other module's. */
static void check_modules(fy_builder *builder, const fy_tree *tree) {
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_node *sentence = tree->sentences.items[i], *head = defining_head(tree->syntax, sentence);
        const fy_node *module = head ? foreign_module(builder, sentence) : NULL;
        if (module && (!fy_node_has_form(module, "user", 0) || fy_game_defines(builder, head)))
            fy_suggest(fy_report_error(builder->diagnostics, module->span, "this clause is for another module"),
                       "a game is one module: remove the name and its colon");
    }
}

/* A game's own definition wins over a built-in even where it is written after the call. */
static bool define_relations(fy_builder *builder, const fy_tree *tree) {
    for (size_t i = 0; i < tree->sentences.count; i++)
        if (is_directive(tree->syntax, tree->sentences.items[i]))
            fy_run_directive(builder, tree->sentences.items[i]->children[0]);
    if (!define_heads(builder, tree, false))
        return false;
    check_modules(builder, tree);
    fy_check_files(builder, tree);
    return define_heads(builder, tree, true);
}

static void lower_each(fy_builder *builder, const fy_tree *tree) {
    for (size_t i = 0; i < tree->sentences.count; i++)
        if (builder->diagnostics->status != FY_MEMORY && !fy_expansion_exhausted(builder))
            fy_lower_sentence(builder, tree->sentences.items[i]);
}

static void lower_prolog(fy_builder *builder, fy_tree tree) {
    if (fy_start_expansion(builder) && fy_translate_grammar(builder, &tree) && define_relations(builder, &tree)) {
        fy_find_generics(builder, &tree);
        lower_each(builder, &tree);
        fy_lower_instances(builder);
    } else {
        fy_report_out_of_memory(builder->diagnostics);
    }
    fy_end_expansion(builder);
}

void fy_lower_sentences(fy_builder *builder, const fy_tree *tree) {
    if (tree->syntax == FY_SYNTAX_PROLOG)
        lower_prolog(builder, *tree);
    else if (!define_relations(builder, tree))
        fy_report_out_of_memory(builder->diagnostics);
    else if (builder->program->operator_style)
        fy_lower_operator_game(builder, tree);
    else
        lower_each(builder, tree);
}
