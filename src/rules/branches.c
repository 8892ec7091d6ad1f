/* Prolog programmers often start a term in a branch, and leave a hole for a later goal to fill:
 *
 *   (even(H) -> Out = [H | Rest] ; Out = Rest), evens(T, Rest)
 *
 * It is faster to keep to ground terms, by running the later goal between the condition and the unification, so that
 * goal is copied into each branch.
 */
#include "rules/lower.h"

enum { MOST_COPIES = 4 }; /* In one rule, since each may double its size. */

/* Whether `goal` unifies a compound that holds one of `holes`, before anything else in its branch can bind it. */
static bool leaves_hole(const fy_goal *goal, fy_variables holes) {
    for (size_t side = 0; goal->kind == FY_GOAL_UNIFY && side < 2; side++)
        if (goal->term->args[side]->kind == FY_COMPOUND && fy_overlap(fy_variables_of(goal->term->args[side]), holes))
            return true;
    if (goal->kind != FY_GOAL_AND && goal->kind != FY_GOAL_OR && goal->kind != FY_GOAL_IF)
        return false;
    for (size_t i = goal->kind == FY_GOAL_IF; i < goal->part_count; i++) {
        if (leaves_hole(goal->parts[i], holes))
            return true;
        if (goal->kind == FY_GOAL_AND)
            holes = fy_without(holes, fy_bound_by(goal->parts[i]));
    }
    return false;
}

static const fy_goal *followed_by(fy_builder *builder, const fy_goal *goal, size_t count, const fy_goal *const *rest) {
    bool is_choice = goal->kind == FY_GOAL_OR || goal->kind == FY_GOAL_IF;
    size_t own = is_choice || goal->kind == FY_GOAL_AND ? goal->part_count : 1, total = own + (is_choice ? 0 : count);
    const fy_goal **parts = FY_NEW(builder->arena, const fy_goal *, total);
    if (!parts)
        return NULL;
    for (size_t i = 0; i < own; i++) {
        parts[i] = is_choice || goal->kind == FY_GOAL_AND ? goal->parts[i] : goal;
        if (is_choice && (goal->kind == FY_GOAL_OR || i > 0))
            parts[i] = followed_by(builder, parts[i], count, rest);
    }
    for (size_t i = own; i < total; i++)
        parts[i] = rest[i - own];
    return fy_make_branch(builder, is_choice ? goal->kind : FY_GOAL_AND, is_choice ? goal->span : FY_NOWHERE, total,
                          parts);
}

/* The position of the last choice that leaves a hole for the goals after it, or `count`. */
static size_t last_with_hole(const fy_builder *builder, size_t count, const fy_goal *const *parts) {
    enum { LONGEST_EXAMINED = 64 };
    fy_variables later = {0};
    for (size_t i = count; count <= LONGEST_EXAMINED && i-- > 0; later = fy_union(later, fy_bound_by(parts[i]))) {
        if (parts[i]->kind != FY_GOAL_OR && parts[i]->kind != FY_GOAL_IF)
            continue;
        fy_variables known = fy_union(builder->rule.bound, builder->rule.in_head);
        for (size_t earlier = 0; earlier < i; earlier++)
            known = fy_union(known, fy_bound_by(parts[earlier]));
        if (leaves_hole(parts[i], fy_without(later, known)))
            return i;
    }
    return count;
}

const fy_goal *fy_join_goals(fy_builder *builder, fy_span span, size_t count, const fy_goal **parts) {
    for (size_t i = 0; i < count; i++)
        if (!parts[i])
            return NULL;
    while (builder->program->syntax == FY_SYNTAX_PROLOG && builder->rule.copies < MOST_COPIES) {
        size_t at = last_with_hole(builder, count, parts);
        if (at == count)
            break;
        parts[at] = followed_by(builder, parts[at], count - at - 1, parts + at + 1);
        if (!parts[at])
            return NULL;
        count = at + 1;
        builder->rule.copies++;
    }
    return fy_make_chain(builder, FY_GOAL_AND, span, count, parts);
}
