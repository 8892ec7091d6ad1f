/* A game's files share one space of names. In Prolog they do not: a file that is loaded replaces an earlier one's
 * clauses for a relation, and a module keeps its own apart. So that neither is merged in silence, both are refused. */
#include "rules/lower.h"

#include "syntax/print.h"

/* The loaded file that a node's text belongs to, or 0 if it belongs to the files that the user gave. */
static size_t owner_of(const fy_source *source, const fy_node *node) {
    size_t part = fy_source_part_at(source, node->span.start);
    while (fy_source_get(source, part).kind == FY_PART_INCLUDED)
        part = fy_source_part_at(source, fy_source_get(source, part).named_at.start);
    return fy_source_get(source, part).kind == FY_PART_LOADED ? part : 0;
}

/* Whether some declaration within `node` lets several files add to the relation. */
static bool shares(const fy_node *node, const fy_node *head, bool declaring) {
    bool is_grammar = fy_node_has_form(node, "//", 2);
    if (declaring && (is_grammar || fy_node_has_form(node, "/", 2))) {
        const fy_node *name = node->children[0];
        const fy_term *arity = node->children[1]->symbol;
        return (fy_node_has_form(name, ":", 2) ? name->children[1] : name)->symbol == head->symbol &&
               arity->kind == FY_INTEGER && arity->value == (int64_t)head->count - (is_grammar ? 2 : 0);
    }
    for (uint32_t i = 0; i < node->count; i++)
        if (shares(node->children[i], head, declaring || fy_node_named(node, "multifile")))
            return true;
    return false;
}

static void refuse_unless_shared(fy_builder *builder, const fy_tree *tree, const fy_node *first, const fy_node *head) {
    for (size_t i = 0; i < tree->sentences.count; i++)
        if (!fy_sentence_head(tree->syntax, tree->sentences.items[i]) && shares(tree->sentences.items[i], head, false))
            return;
    fy_brief_text name = fy_brief(head->symbol, tree->syntax);
    fy_suggest(fy_report_error(builder->diagnostics, head->span,
                               "`%s/%u` is defined in two files that are loaded separately", name.text, head->count),
               "rename one; or, if they are one relation, declare `:- multifile %s/%u.` or use `include`", name.text,
               head->count);
    fy_report_note(builder->diagnostics, first->span, "this is the other definition");
}

void fy_check_files(fy_builder *builder, const fy_tree *tree) {
    fy_map first_heads = {0}; /* By signature. Once a relation has been judged, its entry holds the tree. */
    for (size_t i = 0; tree->source->more.count > 0 && i < tree->sentences.count && builder->diagnostics->omitted == 0;
         i++) {
        const fy_node *head = fy_sentence_head(tree->syntax, tree->sentences.items[i]);
        if (!head || head->kind == FY_NODE_VARIABLE || head->symbol->kind != FY_ATOM)
            continue;
        fy_map_entry *first = fy_map_insert(&first_heads, fy_signature(head->symbol, head->count));
        if (!first) {
            fy_report_out_of_memory(builder->diagnostics);
            break;
        }
        if (!first->pointer) {
            first->pointer = (void *)head;
        } else if (first->pointer != tree && owner_of(tree->source, first->pointer) != owner_of(tree->source, head)) {
            refuse_unless_shared(builder, tree, first->pointer, head);
            first->pointer = (void *)tree;
        }
    }
    fy_map_free(&first_heads);
}
