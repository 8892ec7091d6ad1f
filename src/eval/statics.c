/* Forward chaining over the relations that never change. */
#include "eval/frame.h"
#include "eval/prepare.h"

/* A relation that takes more than this is cheaper to derive where it is needed. */
static const fy_eval_limits allowance = {.steps = 300000, .bytes = 256 << 20};

static bool list_facts(const fy_relation *relation, fy_map *seen, fy_term_vector *rows) {
    for (size_t i = 0; i < relation->rules.count; i++) {
        const fy_term *fact = relation->rules.items[i]->head;
        size_t before = seen->count;
        if (!fy_map_insert(seen, FY_KEY(fact)) || (seen->count > before && !FY_PUSH(rows, fact)))
            return false;
    }
    return true;
}

/* Whether the goal calls a relation that has been found too large, and is no wider than its caller. */
static bool calls_large(const fy_goal *goal, const fy_statics *statics, const fy_relation *caller) {
    const fy_relation *callee = goal && goal->kind == FY_GOAL_CALL ? goal->relation : NULL;
    bool found = callee && statics->tables[callee->index].large && callee->arity <= caller->arity;
    for (size_t i = 0; goal && !found && i < goal->part_count; i++)
        found = calls_large(goal->parts[i], statics, caller);
    return found;
}

/* What is built on a relation that was too large, and is as wide, is seldom small. It gets only a short try. */
static fy_eval_limits limits_for(const fy_relation *relation, const fy_statics *statics, fy_eval_limits limits) {
    for (size_t i = 0; i < relation->rules.count; i++)
        if (calls_large(relation->rules.items[i]->body, statics, relation))
            return (fy_eval_limits){limits.steps / 10, limits.bytes};
    return limits;
}

static fy_status derive_in_full(fy_eval *eval, fy_terms *terms, const fy_relation *relation, fy_static_table *table,
                                fy_error *error) {
    const fy_term *variables[FY_MAX_VARIABLES];
    for (uint32_t i = 0; i < relation->arity; i++)
        variables[i] = fy_variable(terms, i);
    const fy_term *literal = fy_compound(terms, relation->name, relation->arity, variables);
    fy_status status =
        literal ? fy_eval_literal(eval, relation, literal, &table->rows, error) : fy_out_of_memory(error);
    table->known = status == FY_OK;
    table->large = status == FY_LIMIT;
    if (!table->known) {
        free((void *)table->rows.items);
        table->rows = (fy_term_vector){0};
    }
    return status == FY_MEMORY || status == FY_STOPPED ? status : FY_OK;
}

fy_status fy_statics_derive(fy_statics *statics, const fy_program *program, const fy_budget *budget, fy_error *error) {
    *statics = (fy_statics){.tables = FY_ALLOCATE(fy_static_table, program->relations.count)};
    fy_eval *eval = statics->tables ? fy_eval_new(program, statics) : NULL;
    FY_NEED(eval, error);
    fy_eval_limits limits = allowance;
    if (budget && budget->cap.bytes > 0)
        limits.bytes = FY_MIN(limits.bytes, budget->cap.bytes / 4);
    fy_eval_set_budget(eval, budget);
    eval->planner.ground_only = true; /* A test on a hole may answer otherwise than on the value that a caller gives. */
    statics->count = program->relations.count;

    fy_map seen = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < statics->count; i++) {
        const fy_relation *relation = program->relations.items[i];
        fy_static_table *table = &statics->tables[i];
        if (relation->scope != FY_STATIC)
            continue;
        if (relation->only_facts) {
            table->known = true;
            status = list_facts(relation, &seen, &table->rows) ? FY_OK : fy_out_of_memory(error);
        } else if (relation->in_play && !relation->library && !relation->has_cut &&
                   relation->arity <= FY_MAX_VARIABLES) {
            fy_eval_set_limits(eval, limits_for(relation, statics, limits));
            status = derive_in_full(eval, program->terms, relation, table, error);
        }
    }
    fy_map_free(&seen);
    fy_eval_free(eval);
    return status;
}

void fy_statics_free(fy_statics *statics) {
    for (size_t i = 0; i < statics->count; i++)
        free((void *)statics->tables[i].rows.items);
    free(statics->tables);
    *statics = (fy_statics){0};
}
