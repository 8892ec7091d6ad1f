/* A cut inside a negation, a condition or an aggregate acts only there, so it is rewritten as an if-then-else. */
#include "rules/lower.h"

static const fy_goal *first_cut(const fy_goal *goal) {
    const fy_goal *cut = goal->kind == FY_GOAL_CUT ? goal : NULL;
    if (goal->kind == FY_GOAL_AND || goal->kind == FY_GOAL_OR || goal->kind == FY_GOAL_IF)
        for (size_t i = goal->kind == FY_GOAL_IF; !cut && i < goal->part_count; i++)
            cut = first_cut(goal->parts[i]);
    return cut;
}

static const fy_goal *refuse(fy_builder *builder, const fy_goal *goal) {
    fy_suggest(fy_report_error(builder->diagnostics, first_cut(goal)->span,
                               "ferry does not support a cut in a branch this deep within a negation, a condition or "
                               "an aggregate"),
               "move the enclosed goal into a rule of its own, where a cut may stand anywhere");
    return NULL;
}

/* A, !, B, !, C becomes (A -> (B -> C ; fail) ; Otherwise). */
static const fy_goal *commit_conjunction(fy_builder *builder, const fy_goal *goal, const fy_goal *otherwise) {
    const fy_goal *never = fy_make_truth(builder, FY_NOWHERE, false), *rest = NULL;
    size_t end = goal->part_count;
    for (size_t start = end;; start--) {
        const fy_goal *before = start > 0 ? goal->parts[start - 1] : NULL;
        if (before && before->kind != FY_GOAL_CUT) {
            if (first_cut(before))
                return refuse(builder, before);
            continue;
        }
        const fy_goal *stretch = fy_make_chain(builder, FY_GOAL_AND, FY_NOWHERE, end - start, goal->parts + start);
        if (end == goal->part_count)
            rest = stretch;
        else
            rest = fy_make_branch(builder, FY_GOAL_IF, before ? FY_NOWHERE : goal->span,
                                  FY_GOALS(stretch, rest, before || !otherwise ? never : otherwise));
        if (!before)
            return rest;
        end = start - 1;
    }
}

/* The solutions of `goal`, and then those of `otherwise`, which may be NULL, unless a cut was reached. */
static const fy_goal *commit(fy_builder *builder, const fy_goal *goal, const fy_goal *otherwise) {
    if (!first_cut(goal))
        return otherwise ? fy_make_branch(builder, FY_GOAL_OR, FY_NOWHERE, FY_GOALS(goal, otherwise)) : goal;
    if (goal->kind == FY_GOAL_CUT)
        return fy_make_truth(builder, goal->span, true);
    if (goal->kind == FY_GOAL_AND)
        return commit_conjunction(builder, goal, otherwise);
    if (goal->kind == FY_GOAL_IF) {
        if (otherwise)
            return refuse(builder, goal);
        const fy_goal *then = commit(builder, goal->parts[1], NULL);
        return fy_make_branch(builder, FY_GOAL_IF, goal->span,
                              FY_GOALS(goal->parts[0], then, commit(builder, goal->parts[2], NULL)));
    }
    for (size_t i = goal->part_count; i-- > 0;) {
        otherwise = commit(builder, goal->parts[i], otherwise);
        if (!otherwise)
            break;
    }
    return otherwise;
}

const fy_goal *fy_confine_cuts(fy_builder *builder, const fy_goal *goal) {
    return commit(builder, goal, NULL);
}
