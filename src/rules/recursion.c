/* Recursion, judged over the rules whose heads unify with each call rather than over names. So goal(R, 0) may be
 * defined by the absence of goal(R, 100). */
#include "rules/builder.h"
#include "rules/chain.h"
#include "rules/components.h"

enum { MOST_CYCLES = 10 };

/* Its nodes are the rules, and after them the distinct literals through which they call one another. */
typedef struct {
    fy_digraph graph;
    fy_map nodes; /* By literal. */
    FY_VECTOR(const fy_goal *) literals;
    fy_rule_vector matches;
} call_graph;

/* The instances of a relation share its name. */
static uint64_t key_of(const fy_goal *literal) {
    return fy_signature(literal->term, literal->relation->index);
}

static bool add_rule(const fy_analysis *analysis, call_graph *calls, const fy_rule *rule) {
    for (const fy_use *use = fy_uses_begin(analysis, rule); use < fy_uses_end(analysis, rule); use++) {
        if (!fy_use_recurs(analysis, use))
            continue;
        fy_map_entry *entry = fy_map_insert(&calls->nodes, key_of(use->goal));
        if (!entry)
            return false;
        if (entry->index == 0) {
            entry->index = analysis->program->rules.count + calls->literals.count;
            if (!FY_PUSH(&calls->literals, use->goal))
                return false;
        }
        if (!FY_PUSH(&calls->graph.targets, (uint32_t)entry->index))
            return false;
    }
    return fy_digraph_mark(&calls->graph);
}

static bool add_literal(call_graph *calls, const fy_goal *literal) {
    calls->matches.count = 0;
    if (!fy_rules_matching(literal->relation, literal->term, &calls->matches))
        return false;
    for (size_t i = 0; i < calls->matches.count; i++)
        if (calls->matches.items[i]->body && !FY_PUSH(&calls->graph.targets, calls->matches.items[i]->index))
            return false;
    return fy_digraph_mark(&calls->graph);
}

static uint32_t *find_components(const fy_analysis *analysis, call_graph *calls) {
    const fy_rule_vector *rules = &analysis->program->rules;
    bool complete = fy_digraph_mark(&calls->graph);
    for (size_t i = 0; complete && i < rules->count; i++)
        complete = add_rule(analysis, calls, rules->items[i]);
    for (size_t i = 0; complete && i < calls->literals.count; i++)
        complete = add_literal(calls, calls->literals.items[i]);
    return complete ? fy_digraph_components(&calls->graph) : NULL;
}

static bool has_open_compound(const fy_term *literal) {
    for (uint32_t i = 0; i < literal->arity; i++)
        if (literal->args[i]->kind == FY_COMPOUND && !literal->args[i]->ground)
            return true;
    return false;
}

/* Whether the rule may make or take apart a term, other than in its calls. */
static bool shapes_terms(const fy_analysis *analysis, const fy_rule *rule) {
    for (const fy_use *use = fy_uses_begin(analysis, rule); use < fy_uses_end(analysis, rule); use++)
        if (use->goal->kind == FY_GOAL_UNIFY && has_open_compound(use->goal->term))
            return true;
    return has_open_compound(rule->head);
}

static bool report_cycle(const fy_analysis *analysis, const fy_use *call, fy_map *reported, uint32_t component) {
    size_t earlier = reported->count;
    if (earlier == MOST_CYCLES)
        return true;
    if (!fy_map_insert(reported, (uint64_t)component + 1))
        return false;
    if (reported->count == earlier)
        return true;
    fy_chain chain = {0};
    bool complete = fy_find_cycle(analysis, call, &chain);
    if (complete && call->barrier->kind == FY_GOAL_NOT)
        fy_report_chain(analysis, &chain, "recursion through negation",
                        "nothing can depend on its own absence: test a relation that does not lead back here");
    else if (complete)
        fy_report_chain(analysis, &chain, "recursion through an aggregate",
                        "an aggregate needs every solution first: collect a relation that does not lead back here");
    free((void *)chain.items);
    return complete;
}

bool fy_check_recursion(fy_analysis *analysis) {
    call_graph calls = {0};
    fy_map reported = {0};
    uint32_t *components = find_components(analysis, &calls);
    bool complete = components != NULL;
    const fy_rule *examined = NULL;
    for (size_t i = 0; complete && i < analysis->uses.count; i++) {
        const fy_use *use = &analysis->uses.items[i];
        uint32_t component = components[use->rule->index];
        if (!fy_use_recurs(analysis, use) ||
            components[fy_map_find(&calls.nodes, key_of(use->goal))->index] != component)
            continue;
        if (has_open_compound(use->goal->term) || (use->rule != examined && shapes_terms(analysis, use->rule)))
            analysis->program->relations.items[use->rule->relation->index]->pure = false;
        examined = use->rule;
        complete = !use->barrier || report_cycle(analysis, use, &reported, component);
    }
    free(components);
    fy_map_free(&reported);
    fy_digraph_free(&calls.graph);
    fy_map_free(&calls.nodes);
    free((void *)calls.literals.items);
    free((void *)calls.matches.items);
    return complete;
}
