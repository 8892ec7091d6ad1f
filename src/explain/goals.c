#include "explain/goals.h"

const fy_goal *fy_goal_copy(fy_arena *arena, const fy_goal *goal) {
    return goal ? fy_arena_copy(arena, goal, 1, sizeof *goal) : NULL;
}

const fy_goal *fy_goal_join(fy_arena *arena, fy_goal_kind kind, const fy_goal *const *parts, size_t count) {
    const fy_goal **copies = FY_NEW(arena, const fy_goal *, count);
    if (!copies)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (!parts[i])
            return NULL;
        copies[i] = parts[i];
    }
    return fy_goal_copy(arena, &(fy_goal){.kind = kind, .part_count = count, .parts = copies});
}

bool fy_goal_cuts(const fy_goal *goal) {
    for (size_t i = 0; goal && i < goal->part_count; i++)
        if (fy_goal_cuts(goal->parts[i]))
            return true;
    return goal && goal->kind == FY_GOAL_CUT;
}

bool fy_goal_is_one_call(const fy_goal *goal) {
    if (goal->part_count == 0 || (goal->kind != FY_GOAL_AND && goal->kind != FY_GOAL_IF))
        return false;
    if (goal->written || goal->span.end == 0)
        return goal->written != NULL;
    fy_span first = goal->parts[0]->span;
    return first.start == goal->span.start && first.end == goal->span.end;
}

/* The first `count` parts of a conjunction, and then `last`. */
static const fy_goal *prefix_then(fy_arena *arena, const fy_goal *conjunction, size_t count, const fy_goal *last) {
    const fy_goal *halves[] = {fy_goal_join(arena, FY_GOAL_AND, conjunction->parts, count), last};
    return fy_goal_join(arena, FY_GOAL_AND, halves, 2);
}

const fy_goal *fy_goal_up_to_cut(fy_arena *arena, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CUT)
        return fy_goal_join(arena, FY_GOAL_AND, NULL, 0);
    if (!fy_goal_cuts(goal))
        return fy_goal_join(arena, FY_GOAL_OR, NULL, 0);
    if (goal->kind == FY_GOAL_IF) {
        const fy_goal *parts[] = {goal->parts[0], fy_goal_up_to_cut(arena, goal->parts[1]),
                                  fy_goal_up_to_cut(arena, goal->parts[2])};
        return fy_goal_join(arena, FY_GOAL_IF, parts, 3);
    }
    const fy_goal **ways = FY_NEW(arena, const fy_goal *, goal->part_count);
    if (!ways)
        return NULL;
    size_t count = 0;
    for (size_t i = 0; i < goal->part_count; i++) {
        if (!fy_goal_cuts(goal->parts[i]))
            continue;
        const fy_goal *way = fy_goal_up_to_cut(arena, goal->parts[i]);
        ways[count++] = goal->kind == FY_GOAL_AND ? prefix_then(arena, goal, i, way) : way;
    }
    return count == 1 ? ways[0] : fy_goal_join(arena, FY_GOAL_OR, ways, count);
}

bool fy_goal_conjuncts(const fy_goal *goal, fy_goal_list *conjuncts) {
    if (goal->kind != FY_GOAL_AND || fy_goal_is_one_call(goal))
        return FY_PUSH(conjuncts, goal);
    for (size_t i = 0; i < goal->part_count; i++)
        if (!fy_goal_conjuncts(goal->parts[i], conjuncts))
            return false;
    return true;
}

const fy_term *fy_rule_add_variable(fy_rule *rule, fy_terms *terms, fy_arena *arena) {
    uint32_t number = rule->variable_count;
    const char **names = FY_NEW(arena, const char *, number + 1);
    fy_span *spans = FY_NEW(arena, fy_span, number + 1);
    if (!names || !spans)
        return NULL;
    for (uint32_t i = 0; i < number; i++) {
        names[i] = rule->variable_names[i];
        spans[i] = rule->variable_spans[i];
    }
    names[number] = "_";
    rule->variable_names = names;
    rule->variable_spans = spans;
    rule->variable_count++;
    return fy_variable(terms, number);
}
