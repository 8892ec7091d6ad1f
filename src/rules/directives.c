/* Prolog's directives and modules. Each form either has the meaning that SWI-Prolog gives it, or is refused. */
#include "rules/lower.h"

#include "syntax/print.h"

static bool is_atom(const fy_node *node) {
    return node->kind == FY_NODE_CONSTANT && node->symbol->kind == FY_ATOM;
}

static bool is_one_of(const fy_node *node, const char *const *names) {
    while (*names && !fy_node_has_form(node, *names, 0))
        names++;
    return *names != NULL;
}

static void refuse(fy_builder *builder, const fy_node *node, const char *problem, const char *help) {
    fy_suggest(fy_report_error(builder->diagnostics, node->span, "%s", problem), "%s", help);
}

bool fy_is_library(const fy_node *name) {
    static const char *const libraries[] = {"system",  "lists", "apply", "apply_macros", "aggregate", "pairs",
                                            "ordsets", "yall",  "dif",   "tabling",      "clpfd",     NULL};
    return is_one_of(name, libraries);
}

bool fy_is_own_module(const fy_builder *builder, const fy_node *name) {
    if (is_atom(name) && fy_map_find(&builder->loaded_modules, FY_KEY(name->symbol)))
        return true;
    return is_atom(name) && (builder->module ? name->symbol == builder->module : fy_node_named(name, "user"));
}

/* As in Prolog, a relation that is declared may have no clauses. */
static void declare(fy_builder *builder, const fy_node *node) {
    bool is_list = node->kind == FY_NODE_LIST, is_grammar = fy_node_has_form(node, "//", 2);
    if (is_list || fy_node_named(node, ",")) {
        for (uint32_t i = 0; i < node->count; i++)
            declare(builder, node->children[i]);
        return;
    }
    if (fy_node_has_form(node, ":", 2) || fy_node_has_form(node, "as", 2)) { /* No option changes an answer. */
        declare(builder, node->children[fy_node_named(node, ":")]);
        return;
    }
    if (is_grammar || fy_node_has_form(node, "/", 2)) {
        const fy_node *name = node->children[0], *arity = node->children[1];
        if (is_atom(name) && arity->symbol->kind == FY_INTEGER && (uint64_t)arity->symbol->value <= UINT16_MAX) {
            if (!fy_define_relation(builder, name->symbol, (size_t)arity->symbol->value + (is_grammar ? 2 : 0)))
                fy_report_out_of_memory(builder->diagnostics);
            return;
        }
    }
    if (!fy_is_nil(node->symbol))
        refuse(builder, node, "expected a relation's name and its number of arguments", "write it as in `cell/3`");
}

static void declaration(fy_builder *builder, const fy_node *goal) {
    declare(builder, goal->children[0]);
}

/* An import or an export changes nothing unless it renames a relation. */
static void check_interface(fy_builder *builder, const fy_node *node) {
    if (fy_node_has_form(node, "as", 2))
        refuse(builder, node, "ferry cannot import a relation under another name",
               "use its own name, or write a rule that calls it");
    else
        for (uint32_t i = 0; i < node->count; i++)
            check_interface(builder, node->children[i]);
}

static void module(fy_builder *builder, const fy_node *goal) {
    if (is_atom(goal->children[0]) && fy_source_part_at(builder->source, goal->span.start) > 0) {
        if (!fy_map_insert(&builder->loaded_modules, FY_KEY(goal->children[0]->symbol)))
            fy_report_out_of_memory(builder->diagnostics);
    } else if (builder->module || !is_atom(goal->children[0])) {
        refuse(builder, goal, "a file is one module, which is named by an atom", "remove this directive");
    } else {
        builder->module = goal->children[0]->symbol;
    }
    check_interface(builder, goal->children[1]);
}

static void import(fy_builder *builder, const fy_node *file) {
    if (file->kind == FY_NODE_LIST) {
        for (uint32_t i = 0; i + 1 < file->count; i++)
            import(builder, file->children[i]);
    } else if (!fy_node_has_form(file, "library", 1)) {
        if (!file->loaded)
            refuse(builder, file, "rules that do not come from a file cannot read one",
                   "save these rules in a file, or give the other one with --with");
    } else if (!fy_is_library(file->children[0])) {
        builder->unknown_library = file;
    }
}

static void use_module(fy_builder *builder, const fy_node *goal) {
    import(builder, goal->children[0]);
    if (goal->count == 2)
        check_interface(builder, goal->children[1]);
}

/* The text is decoded by then, from what its bytes show, to the characters that any of these would stand for. */
static void encoding(fy_builder *builder, const fy_node *goal) {
    static const char *const known[] = {"utf8",    "iso_latin_1", "ascii",      "text",       "default",
                                        "utf16be", "utf16le",     "unicode_be", "unicode_le", NULL};
    if (!is_one_of(goal->children[0], known))
        refuse(builder, goal->children[0], "ferry does not read this encoding", "save the file as UTF-8");
}

static void table(fy_builder *builder, const fy_node *goal) {
    fy_lower_table(builder, goal->children[0]);
}

/* The parser has acted on double_quotes, and the others change no answer. */
static void set_flag(fy_builder *builder, const fy_node *goal) {
    static const char *const flags[] = {"double_quotes",
                                        "answer_write_options",
                                        "generate_debug_info",
                                        "optimise",
                                        "stack_limit",
                                        "table_space",
                                        "verbose",
                                        NULL};
    if (!is_one_of(goal->children[0], flags))
        refuse(builder, goal->children[0], "ferry does not have this flag", "remove the directive");
}

static void no_effect(fy_builder *builder, const fy_node *goal) {
    (void)builder, (void)goal;
}

static const struct {
    const char *name;
    uint32_t arity;
    void (*run)(fy_builder *builder, const fy_node *goal);
} directives[] = {
    {"module", 2, module},
    {"use_module", 1, use_module},
    {"use_module", 2, use_module},
    {"ensure_loaded", 1, use_module},
    {"consult", 1, use_module},
    {"include", 1, use_module}, /* The parser has read the files. */
    {"dynamic", 1, declaration},
    {"dynamic", 2, declaration},
    {"thread_local", 1, declaration},
    {"discontiguous", 1, declaration},
    {"multifile", 1, declaration},
    {"table", 1, table},
    {"encoding", 1, encoding},
    {"style_check", 1, no_effect},
    {"meta_predicate", 1, no_effect},
    {"op", 3, no_effect}, /* The parser has acted on it. */
    {"set_prolog_flag", 2, set_flag},
};

void fy_run_directive(fy_builder *builder, const fy_node *goal) {
    for (size_t i = 0; i < FY_COUNT(directives); i++) {
        if (fy_node_has_form(goal, directives[i].name, directives[i].arity)) {
            directives[i].run(builder, goal);
            return;
        }
    }
    if (goal->kind == FY_NODE_LIST) {
        import(builder, goal);
    } else if (fy_node_named(goal, ",")) {
        for (uint32_t i = 0; i < goal->count; i++)
            fy_run_directive(builder, goal->children[i]);
    } else if (fy_require_literal(builder, goal, "a directive")) {
        fy_suggest(fy_report_error(builder->diagnostics, goal->span, "ferry does not run the directive `%s/%u`",
                                   fy_brief(goal->symbol, FY_SYNTAX_PROLOG).text, goal->count),
                   "remove it: a rule file only describes a game");
    }
}
