/* Stops a derivation that would go on for ever, and names the rule that was at work. */
#include "eval/frame.h"
#include "eval/relaxed.h"

enum {
    STEPS_BETWEEN_CHECKS = 1 << 13,
    SHORT_LIST = 100,
    ENDLESS_LIST = 200000,
    STEPS_PER_ROW = 4,        /* A new row misses the cache, where a step that only looks things up seldom does. */
    BYTES_PER_CONDITION = 32, /* By the time that it has become a gate. */
};

static size_t bytes_in_use(const fy_eval *eval) {
    size_t bytes = fy_terms_bytes(eval->planner.program->terms) - eval->term_bytes_at_start;
    for (int scope = 0; scope < FY_SCOPE_COUNT; scope++)
        bytes += fy_table_bytes(&eval->tables[scope]);
    return bytes + (eval->formula ? eval->formula->nodes.count * BYTES_PER_CONDITION : 0);
}

/* With what the tables will soon need to grow, and to hand their rows over as answers. */
static size_t bytes_foreseen(const fy_eval *eval) {
    size_t bytes = fy_terms_forecast(eval->planner.program->terms, 6) + eval->planner.arena.bytes;
    bytes += fy_fact_index_bytes(&eval->fact_index);
    bytes += eval->formula ? eval->formula->nodes.count * BYTES_PER_CONDITION : 0;
    for (const fy_table *table = eval->tables; table < eval->tables + FY_SCOPE_COUNT; table++) {
        bool soon = 2 * (table->count + STEPS_BETWEEN_CHECKS) >= table->capacity;
        bytes += fy_table_bytes(table) + (table->count + (soon ? 4 * table->capacity : 0)) * sizeof(fy_row *);
    }
    return bytes;
}

static fy_status check_budget(fy_eval *eval) {
    FY_TRY(fy_budget_check(eval->budget, &eval->failure));
    return fy_budget_check_cap(eval->budget, bytes_foreseen(eval), &eval->failure);
}

/* If the latest call is a recursion that is making its own short lists longer, the size of the last. Otherwise 0. */
static size_t growing_list(const fy_eval *eval) {
    const fy_unfinished *latest = eval->unfinished.count ? &eval->unfinished.items[eval->unfinished.count - 1] : NULL;
    for (uint32_t i = 0; latest && latest->waiters && latest->call->last && i < latest->procedure->output_count; i++) {
        const fy_term *first = latest->call->first->terms[i], *last = latest->call->last->terms[i];
        if (fy_term_is(last, FY_CONS_NAME, 2) && first->size < FY_MIN(last->size, SHORT_LIST))
            return last->size;
    }
    return 0;
}

static const char *remedy(const fy_eval *eval) {
    if (growing_list(eval) > 0)
        return "bound the recursion, or give the list a length before the call, as in `length(List, 3)`";
    if (eval->unfinished.count > 0 &&
        eval->unfinished.items[eval->unfinished.count - 1].procedure->listing == FY_PROOFS)
        return "an aggregate counts every proof: to count each answer once, declare the relation with `:- table`";
    return "if it recurses or counts, add a condition that bounds it";
}

static fy_status check_limits(fy_eval *eval, fy_span rule) {
    fy_error *failure = &eval->failure;
    if (growing_list(eval) > ENDLESS_LIST)
        return fy_fail(failure, FY_LIMIT, rule, "this rule makes ever longer lists, past the limit of %d symbols",
                       ENDLESS_LIST);
    if (bytes_in_use(eval) > eval->limits.bytes)
        return fy_fail(failure, FY_LIMIT, rule, "this rule keeps deriving new facts, past the limit of %zu MiB",
                       eval->limits.bytes >> 20);
    if (fy_eval_steps(eval) - eval->steps_at_start > eval->limits.steps)
        return fy_fail(failure, FY_LIMIT, rule, "this rule is still at work after the limit of %llu steps",
                       (unsigned long long)eval->limits.steps);
    return FY_OK;
}

fy_flow fy_too_deep(fy_eval *eval, const fy_step *step) {
    fy_fail(&eval->failure, FY_LIMIT, step->rule->head_span,
            "this rule recurses too deeply within a negation, a condition or an aggregate, or before a cut");
    return FY_FAILED;
}

fy_flow fy_checkpoint(fy_eval *eval, const fy_step *step) {
    if (eval->depth >= FY_DEEPEST || (eval->depth >= FY_SHALLOW && fy_stack_fullness(&eval->stack) >= 1))
        return fy_too_deep(eval, step);
    if (eval->steps < eval->next_check)
        return FY_MORE;
    eval->next_check = eval->steps + STEPS_BETWEEN_CHECKS;
    if (check_limits(eval, step->rule->head_span) != FY_OK) {
        eval->overran = true;
        fy_suggest(&eval->failure, "%s", remedy(eval));
        return FY_FAILED;
    }
    return check_budget(eval) == FY_OK ? FY_MORE : FY_FAILED;
}

void fy_eval_set_limits(fy_eval *eval, fy_eval_limits limits) {
    eval->limits = limits;
    eval->overran = false;
}

bool fy_eval_overran(const fy_eval *eval) {
    return eval->overran;
}

void fy_eval_set_budget(fy_eval *eval, const fy_budget *budget) {
    eval->budget = budget;
}

uint64_t fy_eval_steps(const fy_eval *eval) {
    uint64_t steps = eval->steps;
    for (int scope = 0; scope < FY_SCOPE_COUNT; scope++)
        steps += STEPS_PER_ROW * eval->tables[scope].rows_made;
    return steps;
}
