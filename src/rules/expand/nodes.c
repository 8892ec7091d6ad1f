/* Making, copying and matching the trees that expansion works on. */
#include "rules/expand/expand.h"

enum { MOST_WORK = 1000000 };

bool fy_exhaust(fy_builder *builder, fy_span span) {
    if (builder->expansion->exhausted)
        return false;
    builder->expansion->exhausted = true;
    if (span.end == 0)
        span = builder->expansion->current.relation ? builder->expansion->current.site
               : builder->rule.sentence             ? builder->rule.sentence->span
                                                    : span;
    fy_error error;
    fy_fail(&error, FY_LIMIT, span, "the goals that are passed here grow too large or too many");
    fy_suggest(&error, "a recursive helper must pass on the goal that it was given, and not a larger one");
    fy_report(builder->diagnostics, &error);
    return false;
}

bool fy_spend(fy_builder *builder, size_t work) {
    builder->expansion->work += work;
    return (builder->expansion->work <= MOST_WORK && !builder->expansion->exhausted) || fy_exhaust(builder, FY_NOWHERE);
}

static fy_node *remake_in(fy_builder *builder, fy_arena *arena, const fy_node *like, size_t count,
                          const fy_node *const *children) {
    if (!like || !like->symbol)
        return NULL;
    fy_node node = *like;
    node.count = (uint32_t)count;
    node.depth = 0;
    for (size_t i = 0; i < count; i++) {
        if (!children[i])
            return NULL;
        node.depth = (uint16_t)FY_MAX(node.depth, children[i]->depth + 1);
    }
    if (node.depth > FY_MAX_NESTING && !fy_exhaust(builder, like->span))
        return NULL;
    if (node.kind == FY_NODE_CONSTANT && count > 0)
        node.kind = FY_NODE_COMPOUND;
    node.children =
        count > 0 ? (fy_node **)fy_arena_copy(arena, (const void *)children, count, sizeof(fy_node *)) : NULL;
    return count == 0 || node.children ? fy_arena_copy(arena, &node, 1, sizeof node) : NULL;
}

fy_node *fy_remake_node(fy_builder *builder, const fy_node *like, size_t count, const fy_node *const *children) {
    return remake_in(builder, &builder->expansion->arena, like, count, children);
}

fy_node *fy_make_node(fy_builder *builder, const char *name, fy_span span, size_t count,
                      const fy_node *const *children) {
    fy_node like = {FY_NODE_CONSTANT, .span = span, .library = true, .symbol = fy_atom(builder->program->terms, name)};
    like.chain = count > 1 && (strcmp(name, ",") == 0 || strcmp(name, ";") == 0);
    return fy_remake_node(builder, &like, count, children);
}

/* The symbol is a compound, such as X(17), which no written variable has. */
fy_node *fy_fresh_variable(fy_builder *builder, const fy_term *symbol, fy_span span) {
    fy_terms *terms = builder->program->terms;
    const fy_term *number = fy_integer(terms, builder->expansion->symbols_made++);
    fy_node like = {FY_NODE_VARIABLE, .span = span};
    like.symbol = symbol ? fy_compound(terms, fy_functor(symbol), 1, &number) : NULL;
    return fy_remake_node(builder, &like, 0, NULL);
}

fy_node *fy_add_arguments(fy_builder *builder, const fy_node *closure, size_t count, const fy_node *const *arguments) {
    if (!closure)
        return NULL;
    if (fy_node_has_form(closure, ":", 2) && closure->children[1]->kind != FY_NODE_VARIABLE)
        return fy_remake_node(
            builder, closure,
            FY_NODES(closure->children[0], fy_add_arguments(builder, closure->children[1], count, arguments)));
    const fy_node **children = FY_NEW(&builder->expansion->arena, const fy_node *, closure->count + count);
    for (size_t i = 0; children && i < closure->count + count; i++)
        children[i] = i < closure->count ? closure->children[i] : arguments[i - closure->count];
    return children ? fy_remake_node(builder, closure, closure->count + count, children) : NULL;
}

bool fy_is_anonymous(const fy_node *node) {
    return node->kind == FY_NODE_VARIABLE && fy_term_is(node->symbol, "_", 0);
}

size_t fy_count_variable(const fy_node *node, const fy_term *symbol) {
    size_t count = node->kind == FY_NODE_VARIABLE && node->symbol == symbol;
    for (uint32_t i = 0; i < node->count; i++)
        count += fy_count_variable(node->children[i], symbol);
    return count;
}

bool fy_set_value(fy_copier *copier, const fy_term *symbol, const fy_node *value) {
    fy_map_entry *entry = value ? fy_map_insert(&copier->values, FY_KEY(symbol)) : NULL;
    if (entry && !entry->pointer)
        entry->pointer = (void *)value;
    return entry != NULL;
}

static const fy_node *replace(fy_copier *copier, const fy_term *symbol, const fy_node *node) {
    const fy_map_entry *entry = fy_map_find(&copier->values, FY_KEY(symbol));
    if (entry) /* Copied in turn, so that its size counts each time. */
        return fy_copy_once(&(fy_copier){.builder = copier->builder}, entry->pointer);
    fy_span span = copier->variable_span ? *copier->variable_span : copier->span ? *copier->span : node->span;
    bool anonymous = fy_term_is(symbol, "_", 0);
    if (anonymous ? !copier->names_anonymous : !copier->renames) {
        fy_node same = {FY_NODE_VARIABLE, .span = span, .library = node->library, .symbol = symbol};
        return remake_in(copier->builder, copier->arena ? copier->arena : &copier->builder->expansion->arena, &same, 0,
                         NULL);
    }
    fy_node *fresh = fy_fresh_variable(copier->builder, symbol, span);
    if (fresh)
        fresh->library = copier->library;
    return anonymous || fy_set_value(copier, symbol, fresh) ? fresh : NULL;
}

const fy_node *fy_copy_node(fy_copier *copier, const fy_node *node) {
    fy_builder *builder = copier->builder;
    if (!node || !fy_spend(builder, 1))
        return NULL;
    if (copier->opens && node->kind == FY_NODE_COMPOUND && fy_is_nil(node->symbol))
        return replace(copier, node->children[1]->symbol, node);
    if (copier->opens && (node->closed || node->kind == FY_NODE_VARIABLE))
        return fy_copy_once(&(fy_copier){.builder = builder}, node);
    if (node->kind == FY_NODE_VARIABLE)
        return replace(copier, node->symbol, node);
    const fy_node **children = FY_ALLOCATE(const fy_node *, node->count);
    for (uint32_t i = 0; children && i < node->count; i++)
        children[i] = fy_copy_node(copier, node->children[i]);
    fy_node like = *node;
    like.span = copier->span ? *copier->span : node->span;
    like.library |= copier->library;
    like.passed |= copier->passed;
    fy_arena *arena = copier->arena ? copier->arena : &builder->expansion->arena;
    const fy_node *copy = children ? remake_in(builder, arena, &like, node->count, children) : NULL;
    free((void *)children);
    return copy;
}

const fy_node *fy_copy_once(fy_copier *copier, const fy_node *node) {
    const fy_node *copy = fy_copy_node(copier, node);
    fy_map_free(&copier->values);
    return copy;
}

/* Of a list or a chain, what is left after `skipped` members. */
static const fy_node *rest_of(fy_builder *builder, const fy_node *node, uint32_t skipped) {
    if (skipped + 1 == node->count)
        return node->children[skipped];
    return fy_remake_node(builder, node, node->count - skipped, (const fy_node *const *)node->children + skipped);
}

fy_fit fy_fit_pattern(fy_copier *copier, const fy_node *pattern, const fy_node *node) {
    if (!pattern || !node ||
        (pattern->kind == FY_NODE_VARIABLE && !fy_is_anonymous(pattern) &&
         !fy_set_value(copier, pattern->symbol, node))) {
        fy_report_out_of_memory(copier->builder->diagnostics);
        return FY_CLASHES;
    }
    if (pattern->kind == FY_NODE_VARIABLE)
        return FY_FITS;
    if (node->kind == FY_NODE_VARIABLE)
        return FY_MAY_FIT;
    bool flat = pattern->chain || pattern->kind == FY_NODE_LIST, node_flat = node->chain || node->kind == FY_NODE_LIST;
    if (pattern->symbol != node->symbol || (flat ? 2 : pattern->count) != (node_flat ? 2 : node->count))
        return FY_CLASHES;
    uint32_t count = FY_MIN(pattern->count, node->count);
    fy_fit fit = FY_FITS;
    for (uint32_t i = 0; i < count && fit != FY_CLASHES; i++) {
        fy_fit part = i + 1 < count ? fy_fit_pattern(copier, pattern->children[i], node->children[i])
                                    : fy_fit_pattern(copier, rest_of(copier->builder, pattern, i),
                                                     rest_of(copier->builder, node, i));
        fit = FY_MAX(fit, part);
    }
    return fit;
}
