#include "syntax/pattern.h"

#include <string.h>

enum { SMALL_ARITY = 12 };

/* Element by element, since a list may be far longer than the stack is deep. */
static const fy_term *substitute_list(fy_terms *terms, const fy_term *list, const fy_term *const *bindings) {
    fy_term_vector heads = {0};
    bool complete = true;
    for (; complete && !list->ground && fy_term_is(list, FY_CONS_NAME, 2); list = list->args[1])
        complete = FY_PUSH(&heads, fy_substitute(terms, list->args[0], bindings));
    const fy_term *result = complete ? fy_substitute(terms, list, bindings) : NULL;
    while (heads.count > 0)
        result = fy_cons(terms, heads.items[--heads.count], result);
    free((void *)heads.items);
    return result;
}

const fy_term *fy_substitute(fy_terms *terms, const fy_term *pattern, const fy_term *const *bindings) {
    if (pattern->ground)
        return pattern;
    if (pattern->kind == FY_VARIABLE)
        return bindings[pattern->variable] ? bindings[pattern->variable] : pattern;
    if (pattern->size > FY_MAX_TERM_DEPTH && fy_term_is(pattern, FY_CONS_NAME, 2))
        return substitute_list(terms, pattern, bindings);

    const fy_term *few[SMALL_ARITY];
    const fy_term **args = pattern->arity <= SMALL_ARITY ? few : FY_ALLOCATE(const fy_term *, pattern->arity);
    if (!args)
        return NULL;
    for (uint32_t i = 0; i < pattern->arity; i++) {
        const fy_term *arg =
            pattern->args[i]; /* Most are bound variables, for which a call would be most of the work. */
        bool is_bound = arg->kind == FY_VARIABLE && bindings[arg->variable];
        args[i] = is_bound ? bindings[arg->variable] : fy_substitute(terms, arg, bindings);
    }
    const fy_term *result = fy_compound(terms, pattern->functor, pattern->arity, args);
    if (args != few)
        free((void *)args);
    return result;
}

bool fy_match(const fy_term *pattern, const fy_term *ground, const fy_term **bindings) {
    while (!pattern->ground && pattern->kind == FY_COMPOUND) {
        if (pattern->arity != ground->arity || pattern->functor != ground->functor)
            return false;
        uint32_t last = pattern->arity - 1;
        for (uint32_t i = 0; i < last; i++)
            if (!fy_match(pattern->args[i], ground->args[i], bindings))
                return false;
        pattern = pattern->args[last];
        ground = ground->args[last];
    }
    if (pattern->ground)
        return pattern == ground;
    if (!bindings[pattern->variable])
        bindings[pattern->variable] = ground;
    return bindings[pattern->variable] == ground;
}

bool fy_may_unify(const fy_term *left, const fy_term *right) {
    while (left != right && left->kind != FY_VARIABLE && right->kind != FY_VARIABLE) {
        if ((left->ground && right->ground) || left->arity != right->arity || left->functor != right->functor)
            return false;
        uint32_t last = left->arity - 1;
        for (uint32_t i = 0; i < last; i++)
            if (!fy_may_unify(left->args[i], right->args[i]))
                return false;
        left = left->args[last];
        right = right->args[last];
    }
    return true;
}
