#include "eval/unifier.h"

#include "builtin/partial.h"

enum { MOST_WORK = 1 << 24 }; /* Shared subterms can make a small term exponentially large. */

void fy_unifier_reset(fy_unifier *unifier) {
    unifier->bindings.count = unifier->new_names.count = unifier->stack.count = 0;
    unifier->holes = 0;
    unifier->work = 0;
    unifier->status = FY_OK;
}

void fy_unifier_free(fy_unifier *unifier) {
    free((void *)unifier->bindings.items);
    free((void *)unifier->new_names.items);
    free((void *)unifier->stack.items);
}

static bool check(fy_unifier *unifier, bool holds, fy_status otherwise) {
    if (!holds && unifier->status == FY_OK)
        unifier->status = otherwise;
    return unifier->status == FY_OK;
}

static bool visit(fy_unifier *unifier, unsigned depth) {
    return check(unifier, ++unifier->work < MOST_WORK && depth <= FY_MAX_TERM_DEPTH, FY_LIMIT);
}

static const fy_term *look_up(const fy_term_vector *by_hole, const fy_term *hole) {
    return hole->variable < by_hole->count ? by_hole->items[hole->variable] : NULL;
}

static bool assign(fy_unifier *unifier, fy_term_vector *by_hole, const fy_term *hole, const fy_term *value) {
    if (!check(unifier, value && FY_RESERVE(by_hole, (size_t)hole->variable + 1), FY_MEMORY))
        return false;
    while (by_hole->count <= hole->variable)
        by_hole->items[by_hole->count++] = NULL;
    by_hole->items[hole->variable] = value;
    return true;
}

static const fy_term *follow(const fy_unifier *unifier, const fy_term *term) {
    while (term->kind == FY_VARIABLE && look_up(&unifier->bindings, term))
        term = look_up(&unifier->bindings, term);
    return term;
}

static bool has_holes_inside(const fy_term *term) {
    return term->kind == FY_COMPOUND && !term->ground;
}

static bool is_absent(fy_unifier *unifier, const fy_term *hole, const fy_term *term, unsigned depth) {
    for (term = follow(unifier, term); has_holes_inside(term); term = follow(unifier, term->args[term->arity - 1])) {
        if (!visit(unifier, depth))
            return false;
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            if (!is_absent(unifier, hole, term->args[i], depth + 1))
                return false;
    }
    return term != hole;
}

static bool unify(fy_unifier *unifier, const fy_term *left, const fy_term *right, unsigned depth) {
    while (visit(unifier, depth)) {
        left = follow(unifier, left);
        right = follow(unifier, right);
        if (left == right)
            return true;
        if (left->kind == FY_VARIABLE || right->kind == FY_VARIABLE) {
            const fy_term *hole = left->kind == FY_VARIABLE ? left : right, *value = hole == left ? right : left;
            return is_absent(unifier, hole, value, depth) && assign(unifier, &unifier->bindings, hole, value);
        }
        if ((left->ground && right->ground) || left->arity != right->arity || left->functor != right->functor)
            return false;
        uint32_t last = left->arity - 1;
        for (uint32_t i = 0; i < last; i++)
            if (!unify(unifier, left->args[i], right->args[i], depth + 1))
                return false;
        left = left->args[last];
        right = right->args[last];
    }
    return false;
}

bool fy_unify(fy_unifier *unifier, const fy_term *left, const fy_term *right) {
    return check(unifier, left && right, FY_MEMORY) && unify(unifier, left, right, 0);
}

static const fy_term *new_name(fy_unifier *unifier, const fy_term *hole) {
    if (!look_up(&unifier->new_names, hole) && check(unifier, unifier->holes < FY_MOST_HOLES, FY_LIMIT))
        assign(unifier, &unifier->new_names, hole, fy_variable(unifier->terms, unifier->holes++));
    return look_up(&unifier->new_names, hole);
}

/* Goes down the last arguments on the unifier's stack, since a list may be far longer than the thread's is deep. */
static const fy_term *resolve(fy_unifier *unifier, const fy_term *term, unsigned depth) {
    fy_term_vector *stack = &unifier->stack;
    size_t base = stack->count;
    for (term = follow(unifier, term); has_holes_inside(term); term = follow(unifier, term->args[term->arity - 1]))
        if (!visit(unifier, depth) || !check(unifier, FY_PUSH(stack, term), FY_MEMORY))
            return NULL;
    term = term->ground ? term : new_name(unifier, term);
    while (term && stack->count > base) {
        const fy_term *old = stack->items[--stack->count];
        size_t args = stack->count;
        if (!check(unifier, FY_RESIZE(stack, args + old->arity), FY_MEMORY))
            return NULL;
        bool same = true;
        for (uint32_t i = old->arity; i-- > 0;) {
            const fy_term *arg = i + 1 == old->arity ? term : resolve(unifier, old->args[i], depth + 1);
            if (!arg)
                return NULL;
            stack->items[args + i] = arg;
            same &= arg == old->args[i];
        }
        term = same ? old : fy_compound(unifier->terms, old->functor, old->arity, stack->items + args);
        stack->count = args;
        if (!term || !check(unifier, term->depth <= FY_MAX_TERM_DEPTH, FY_LIMIT))
            return NULL;
    }
    return term;
}

const fy_term *fy_resolve(fy_unifier *unifier, const fy_term *term) {
    const fy_term *result = term ? resolve(unifier, term, 0) : NULL;
    return check(unifier, result != NULL, FY_MEMORY) ? result : NULL;
}

void fy_avoid_holes(fy_unifier *unifier, const fy_term *term) {
    for (; has_holes_inside(term) && visit(unifier, 0); term = term->args[term->arity - 1])
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            fy_avoid_holes(unifier, term->args[i]);
    if (term->kind == FY_VARIABLE)
        unifier->holes = FY_MAX(unifier->holes, term->variable + 1);
}
