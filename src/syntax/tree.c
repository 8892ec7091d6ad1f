#include "syntax/tree.h"

#include <string.h>

void fy_tree_free(fy_tree *tree) {
    free((void *)tree->sentences.items);
    free(tree->comments.items);
    fy_map_free(&tree->operators);
    fy_arena_free(&tree->arena);
    *tree = (fy_tree){0};
}

bool fy_node_named(const fy_node *node, const char *name) {
    return (node->kind == FY_NODE_CONSTANT || node->kind == FY_NODE_COMPOUND) && node->symbol->kind == FY_ATOM &&
           strcmp(node->symbol->name, name) == 0;
}

static const fy_term *assemble(const fy_node *node, fy_terms *terms, const fy_term *const *parts) {
    if (node->kind == FY_NODE_COMPOUND && !node->chain)
        return fy_compound(terms, node->symbol, node->count, parts);
    const fy_term *rest = parts[node->count - 1];
    for (uint32_t i = node->count - 1; i-- > 0;)
        rest = node->chain ? fy_compound(terms, node->symbol, 2, (const fy_term *[]){parts[i], rest})
                           : fy_cons(terms, parts[i], rest);
    return rest;
}

const fy_term *fy_node_term(const fy_node *node, fy_terms *terms, fy_variable_maker *variable, void *context) {
    if (node->kind == FY_NODE_CONSTANT)
        return node->symbol;
    if (node->kind == FY_NODE_VARIABLE)
        return variable(context, node);
    const fy_term *few[8] = {0};
    const fy_term **parts = node->count <= FY_COUNT(few) ? few : FY_ALLOCATE(const fy_term *, node->count);
    if (!parts)
        return NULL;
    uint32_t made = 0;
    while (made < node->count && (parts[made] = fy_node_term(node->children[made], terms, variable, context)))
        made++;
    const fy_term *term = made == node->count ? assemble(node, terms, parts) : NULL;
    if (parts != few)
        free((void *)parts);
    return term;
}
