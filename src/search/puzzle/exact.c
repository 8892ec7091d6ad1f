#include "search/puzzle/exact.h"

#include "search/patterns/patterns.h"
#include "search/puzzle/attempt.h"

/* The leader's turn is this many times another's. A guess. */
enum { FAVOUR = 8 };
/* Once there is a win, favour lasts only this long, unless the shortest is asked for. A guess. */
#define BRIEF_FAVOUR (2 * FY_WORK_SECOND)

static const fy_exact_method *const methods[FY_EXACT_METHOD_COUNT] = {&fy_pattern_search};

static void retire(fy_exact_searches *searches, size_t method) {
    if (searches->records[method].search)
        methods[method]->free(searches->records[method].search);
    searches->records[method].search = NULL;
    searches->records[method].progress.bytes = 0;
}

static bool finished(const fy_exact_searches *searches, const fy_solve_context *context) {
    return searches->fewest_moves > context->options->depth || searches->fewest_moves == FY_NO_LINE ||
           (context->solution->found && fy_exact_none_shorter(searches, context->solution));
}

/* A method's first bound says much about the others' prospects. After that, any line comes before a higher bound. */
static bool is_favoured(const fy_exact_searches *searches, const fy_exact_progress *progress,
                        const fy_solve_context *context, uint32_t known) {
    bool leads = progress->fewest_moves > known && progress->fewest_moves == searches->fewest_moves;
    if (fy_solve_won(context) && !context->options->shortest)
        return (leads || progress->fewest_moves == 0) && progress->work < BRIEF_FAVOUR;
    return progress->fewest_moves == 0 || (leads && context->options->shortest);
}

static fy_status run_method(fy_exact_searches *searches, size_t method, fy_solve_context *context, double amount,
                            uint32_t known, fy_error *error) {
    fy_exact_progress *progress = &searches->records[method].progress;
    void **search = &searches->records[method].search;
    if (!searches->records[method].started) {
        searches->records[method].started = true;
        if (methods[method] && fy_solve_uses(context, methods[method]->name))
            FY_TRY(methods[method]->start(context, progress, search, error));
    }
    for (;;) {
        searches->fewest_moves = FY_MAX(searches->fewest_moves, progress->fewest_moves);
        fy_solve_rule_out(context, searches->goal, progress->fewest_moves);
        bool favoured = is_favoured(searches, progress, context, known);
        if (!*search || progress->retired || progress->work >= amount * (favoured ? FAVOUR : 1) ||
            finished(searches, context))
            return FY_OK;
        FY_TRY(fy_budget_check(&context->budget, error));
        FY_TRY(methods[method]->step(*search, error));
        fy_solve_report(context, methods[method]->name);
    }
}

fy_status fy_exact_run(fy_exact_searches *searches, fy_solve_context *context, double amount, uint32_t known,
                       size_t used, fy_error *error) {
    if (searches->goal != fy_solve_aim(context)) {
        fy_exact_free(searches);
        searches->goal = fy_solve_aim(context);
    }
    for (size_t method = 0; method < FY_EXACT_METHOD_COUNT; method++) {
        fy_exact_progress *progress = &searches->records[method].progress;
        size_t others = used + fy_exact_bytes(searches) - progress->bytes;
        progress->goal = searches->goal;
        progress->room = context->budget.memory - FY_MIN(others, context->budget.memory);
        fy_status status = run_method(searches, method, context, amount, known, error);
        bool full = fy_budget_outgrown(&context->budget, status, error);
        if (full || progress->retired || finished(searches, context))
            retire(searches, method);
        if (!full)
            FY_TRY(status);
    }
    return FY_OK;
}

size_t fy_exact_bytes(const fy_exact_searches *searches) {
    size_t bytes = 0;
    for (size_t method = 0; method < FY_EXACT_METHOD_COUNT; method++)
        bytes += searches->records[method].progress.bytes;
    return bytes;
}

double fy_exact_work(const fy_exact_searches *searches) {
    double work = 0;
    for (size_t method = 0; method < FY_EXACT_METHOD_COUNT; method++)
        work += searches->records[method].progress.work;
    return work;
}

bool fy_exact_retired(const fy_exact_searches *searches) {
    for (size_t method = 0; method < FY_EXACT_METHOD_COUNT; method++)
        if (!searches->records[method].started || searches->records[method].search)
            return false;
    return true;
}

bool fy_exact_none_shorter(const fy_exact_searches *searches, const fy_solution *solution) {
    return solution->goals.items[0] >= searches->goal && solution->length <= searches->fewest_moves;
}

void fy_exact_free(fy_exact_searches *searches) {
    for (size_t method = 0; method < FY_EXACT_METHOD_COUNT; method++)
        retire(searches, method);
    *searches = (fy_exact_searches){0};
}
