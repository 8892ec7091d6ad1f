#include "rules/analysis.h"

#include "rules/components.h"

static bool list_goal(fy_analysis *analysis, fy_use use) {
    const fy_goal *goal = use.goal;
    if (goal->kind != FY_GOAL_AND && goal->kind != FY_GOAL_OR && !FY_PUSH(&analysis->uses, use))
        return false;
    const fy_goal *barrier = goal->kind == FY_GOAL_NOT || goal->kind == FY_GOAL_AGGREGATE ? goal : use.barrier;
    for (size_t i = 0; i < goal->part_count; i++)
        if (!list_goal(analysis, (fy_use){use.rule, goal->parts[i], barrier}))
            return false;
    return true;
}

static bool list_uses(fy_analysis *analysis) {
    const fy_rule_vector *rules = &analysis->program->rules;
    if (!FY_RESERVE(&analysis->uses, 1) || !FY_RESIZE(&analysis->first_uses, rules->count + 1))
        return false;
    analysis->first_uses.items[0] = 0;
    for (size_t i = 0; i < rules->count; i++) {
        const fy_rule *rule = rules->items[i];
        if (rule->body && !list_goal(analysis, (fy_use){rule, rule->body, NULL}))
            return false;
        analysis->first_uses.items[i + 1] = (uint32_t)analysis->uses.count;
    }
    return true;
}

static bool add_calls(const fy_analysis *analysis, const fy_relation *relation, fy_digraph *graph) {
    for (size_t i = 0; i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        for (const fy_use *use = fy_uses_begin(analysis, rule); use < fy_uses_end(analysis, rule); use++)
            if (use->goal->kind == FY_GOAL_CALL && !FY_PUSH(&graph->targets, use->goal->relation->index))
                return false;
    }
    return fy_digraph_mark(graph);
}

typedef struct {
    uint64_t rank; /* The component, and then the order of first mention. */
    fy_relation *relation;
} placed;

static int compare_placed(const void *left_item, const void *right_item) {
    const placed *left = left_item, *right = right_item;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

/* Puts callees before their callers, and the members of a component side by side. */
static bool order_relations(fy_analysis *analysis) {
    fy_program *program = analysis->program;
    size_t count = program->relations.count;
    fy_digraph graph = {0};
    bool complete = fy_digraph_mark(&graph);
    for (size_t i = 0; complete && i < count; i++)
        complete = add_calls(analysis, program->relations.items[i], &graph);
    uint32_t *components = analysis->components = complete ? fy_digraph_components(&graph) : NULL;
    fy_digraph_free(&graph);
    placed *order = components ? FY_ALLOCATE(placed, count) : NULL;
    if (!order)
        return false;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (placed){(uint64_t)components[i] << 32 | i, program->relations.items[i]};
    fy_sort(order, count, sizeof *order, compare_placed);
    for (uint32_t i = 0; i < count; i++) {
        program->relations.items[i] = order[i].relation;
        order[i].relation->index = i;
        order[i].relation->component = components[i] = (uint32_t)(order[i].rank >> 32);
    }
    free(order);
    return true;
}

static void absorb(fy_relation *relation, const fy_relation *callee) {
    relation->scope = FY_MAX(relation->scope, callee->scope);
    relation->has_cut |= callee->has_cut;
    relation->pure &= callee->pure;
    relation->may_loop |= callee->may_loop && callee->tabling == FY_UNTABLED;
}

static void absorb_rule(const fy_analysis *analysis, fy_relation *relation, const fy_rule *rule) {
    relation->only_facts &= !rule->body && rule->head->ground;
    for (const fy_use *use = fy_uses_begin(analysis, rule); use < fy_uses_end(analysis, rule); use++) {
        fy_goal_kind kind = use->goal->kind;
        if (kind == FY_GOAL_CALL)
            absorb(relation, use->goal->relation);
        relation->recursive |= fy_use_recurs(analysis, use);
        relation->may_loop |= relation->recursive && relation->tabling == FY_UNTABLED;
        relation->has_cut |=
            kind == FY_GOAL_CUT || kind == FY_GOAL_IF || kind == FY_GOAL_AGGREGATE || kind == FY_GOAL_IS_FREE;
        relation->pure &= !relation->has_cut && kind != FY_GOAL_BUILTIN;
    }
}

/* Callers inherit from callees, and the members of a component from one another. */
static void classify(const fy_analysis *analysis) {
    fy_relation **relations = analysis->program->relations.items;
    size_t count = analysis->program->relations.count;
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && analysis->components[end] == analysis->components[start]; end++) {
            for (size_t i = 0; i < relations[end]->rules.count; i++)
                absorb_rule(analysis, relations[end], relations[end]->rules.items[i]);
            absorb(relations[start], relations[end]);
        }
        bool may_loop = false;
        for (size_t i = start; i < end; i++)
            may_loop |= relations[i]->may_loop;
        for (size_t i = start; i < end; i++) {
            absorb(relations[i], relations[start]);
            relations[i]->may_loop = may_loop;
        }
    }
}

static void mark_callees(const fy_analysis *analysis, const fy_relation *relation, bool *marked) {
    for (size_t i = 0; i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        for (const fy_use *use = fy_uses_begin(analysis, rule); use < fy_uses_end(analysis, rule); use++)
            if (use->goal->kind == FY_GOAL_CALL)
                marked[use->goal->relation->index] = true;
    }
}

bool *fy_reachable_from(const fy_analysis *analysis, const fy_keyword *roots, size_t root_count) {
    const fy_program *program = analysis->program;
    bool *marked = FY_ALLOCATE(bool, program->relations.count);
    if (!marked)
        return NULL;
    for (size_t i = 0; i < root_count; i++)
        marked[program->keywords[roots[i]]->index] = true;
    for (size_t end = program->relations.count, start = end; end > 0; end = start) {
        bool reached = false;
        while (start > 0 && analysis->components[start - 1] == analysis->components[end - 1])
            reached |= marked[--start];
        for (size_t i = start; reached && i < end; i++)
            mark_callees(analysis, program->relations.items[i], marked);
    }
    return marked;
}

static bool mark_in_play(const fy_analysis *analysis) {
    static const fy_keyword roots[] = {FY_ROLE, FY_INIT, FY_LEGAL, FY_NEXT, FY_GOAL, FY_TERMINAL, FY_UTILITY};
    fy_program *program = analysis->program;
    bool *reached = fy_reachable_from(analysis, roots, FY_COUNT(roots));
    bool *perceived = fy_reachable_from(analysis, &(fy_keyword){FY_SEES}, 1);
    bool room = reached && perceived;
    program->calls_sees = room && reached[program->keywords[FY_SEES]->index];
    for (size_t i = 0; room && i < program->relations.count; i++)
        program->relations.items[i]->in_play = reached[i] || perceived[i];
    free(reached);
    free(perceived);
    return room;
}

static bool run_steps(fy_analysis *analysis) {
    fy_program *program = analysis->program;
    for (size_t i = 0; i < program->relations.count; i++) {
        fy_relation *relation = program->relations.items[i];
        relation->has_cut = fy_is_moded(relation);
        relation->pure = !fy_is_moded(relation);
        relation->only_facts = relation->scope == FY_STATIC && !fy_is_moded(relation);
        if (!fy_index_heads(relation, &program->arena))
            return false;
    }
    if (!list_uses(analysis) || !order_relations(analysis) || !fy_check_recursion(analysis))
        return false;
    classify(analysis);
    return mark_in_play(analysis) && fy_check_keywords(analysis) && fy_check_missing(analysis);
}

void fy_analyse(fy_program *program, fy_diagnostics *diagnostics) {
    fy_analysis analysis = {.program = program, .diagnostics = diagnostics};
    if (!run_steps(&analysis))
        fy_report_out_of_memory(diagnostics);
    free(analysis.uses.items);
    free(analysis.first_uses.items);
    free(analysis.components);
}
