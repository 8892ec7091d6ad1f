/* Aggregates. In play the solutions fold to one value. On a relaxed game each solution only might hold, so the fold
 * carries every value that it could have reached, with the condition for each. */
#include "eval/adder.h"
#include "eval/frame.h"

enum { MOST_OUTCOMES = 1 << 14 }; /* Each solution that only might hold can double the number of lists. */

typedef struct {
    const fy_term *value;
    fy_condition when;
} outcome;

typedef FY_VECTOR(outcome) outcomes;

static fy_flow evaluate_template(fy_frame *frame, const fy_step *found, const fy_term **template) {
    const fy_program *program = frame->eval->planner.program;
    fy_builtin_call context = {program->terms, program->syntax, found->span, &frame->eval->failure,
                               .bindings = frame->slots};
    int64_t value;
    if (fy_arithmetic(&context, *template, &value) != FY_OK)
        return FY_FAILED;
    *template = fy_integer(program->terms, value);
    return *template ? FY_MORE : fy_no_memory(frame->eval);
}

static bool is_numeric(fy_aggregate_kind kind) {
    return kind == FY_SUM_OF || kind == FY_MAX_OF || kind == FY_MIN_OF;
}

fy_flow fy_aggregate_solution(fy_frame *frame, const fy_step *found, fy_condition when) {
    fy_eval *eval = frame->eval;
    fy_row *solutions = frame->search->solutions;
    fy_aggregate_kind kind = frame->search->step->aggregate;
    const fy_term **identity = fy_values(frame, found);
    if (!identity)
        return fy_no_memory(eval);
    if (is_numeric(kind) && evaluate_template(frame, found, &identity[0]) == FY_FAILED)
        return fy_raise(frame, when);
    bool discriminates = found->term_count > 1;
    bool distinct = discriminates || kind == FY_MAX_OF || kind == FY_MIN_OF || kind == FY_SET_OF;
    if (kind != FY_BAG_OF || !discriminates)
        return fy_table_add(frame->table, eval->formula, solutions, identity, found->term_count, distinct, when)
                   ? FY_MORE
                   : fy_no_memory(eval);

    /* A solution takes its place in a list from the first derivation that holds. */
    bool is_new;
    fy_row *earlier = fy_table_insert(frame->table, solutions, identity, found->term_count, &is_new);
    if (!earlier)
        return fy_no_memory(eval);
    fy_condition is_first = fy_both(eval->formula, when, fy_unless(earlier->condition));
    earlier->condition = fy_either(eval->formula, earlier->condition, when);
    bool added =
        is_first == FY_NEVER || fy_table_add(frame->table, eval->formula, solutions, identity, 1, false, is_first);
    return added ? FY_MORE : fy_no_memory(eval);
}

static int compare_outcomes(const void *left, const void *right) {
    return fy_term_compare(((const outcome *)left)->value, ((const outcome *)right)->value);
}

/* Long lists that begin alike are slow to put in the standard order. */
static int compare_hashes(const void *left, const void *right) {
    uint32_t first = ((const outcome *)left)->value->hash, second = ((const outcome *)right)->value->hash;
    return first == second ? compare_outcomes(left, right) : (first > second) - (first < second);
}

static void merge_equal(fy_formula *formula, outcomes *list, int (*compare)(const void *, const void *)) {
    FY_SORT(list, compare);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept > 0 && list->items[kept - 1].value == list->items[i].value)
            list->items[kept - 1].when = fy_either(formula, list->items[kept - 1].when, list->items[i].when);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

/* Folds one more solution into *total. An extreme of nothing is []. */
static fy_flow fold(fy_frame *frame, const fy_step *step, const fy_term *solution, const fy_term **total) {
    fy_terms *terms = frame->eval->planner.program->terms;
    int64_t sum;
    switch (step->aggregate) {
    case FY_COUNT_OF:
        *total = fy_integer(terms, (*total)->value + 1);
        break;
    case FY_SUM_OF:
        if (__builtin_add_overflow((*total)->value, solution->value, &sum)) {
            fy_fail(&frame->eval->failure, FY_INVALID, step->span,
                    "integer overflow: this sum does not fit in 64 bits");
            return FY_FAILED;
        }
        *total = fy_integer(terms, sum);
        break;
    case FY_MAX_OF:
    case FY_MIN_OF:
        if ((*total)->kind != FY_INTEGER || (solution->value > (*total)->value) == (step->aggregate == FY_MAX_OF))
            *total = solution;
        break;
    case FY_BAG_OF:
    case FY_SET_OF:
        *total = fy_cons(terms, solution, *total);
        break;
    }
    return *total ? FY_MORE : fy_no_memory(frame->eval);
}

static fy_flow fold_into_all(fy_frame *frame, const fy_step *step, outcome solution, outcomes *totals) {
    fy_eval *eval = frame->eval;
    size_t count = totals->count;
    for (size_t i = 0; i < count; i++) {
        outcome with = {totals->items[i].value, fy_both(eval->formula, totals->items[i].when, solution.when)};
        if (fold(frame, step, solution.value, &with.value) == FY_FAILED)
            return FY_FAILED;
        if (solution.when == FY_ALWAYS) {
            totals->items[i] = with;
            continue;
        }
        totals->items[i].when = fy_both(eval->formula, totals->items[i].when, fy_unless(solution.when));
        if (!FY_PUSH(totals, with))
            return fy_no_memory(eval);
    }
    if (totals->count == 1)
        return FY_MORE;
    merge_equal(eval->formula, totals, step->aggregate == FY_BAG_OF ? compare_hashes : compare_outcomes);
    if (totals->count > MOST_OUTCOMES) {
        fy_fail(&eval->failure, FY_LIMIT, step->span, "this aggregate might have more than %d results", MOST_OUTCOMES);
        fy_suggest(&eval->failure, "count or test the solutions with aggregate_all or forall, instead of listing them");
        return FY_FAILED;
    }
    eval->steps += 64 * totals->count;
    return fy_checkpoint(eval, step);
}

/* Sets *totals by the adder, unless the sum is too wide for it. */
static fy_flow add_up(fy_frame *frame, const fy_step *step, const fy_row *first, outcomes *totals) {
    fy_eval *eval = frame->eval;
    fy_amounts amounts = {0}, sums = {0};
    bool room = true;
    for (const fy_row *row = first; row && room; row = row->next)
        room = FY_PUSH(&amounts, (fy_amount){step->aggregate == FY_SUM_OF ? row->terms[0]->value : 1, row->condition});
    room = room && (!fy_can_add_up(&amounts) || fy_add_up(eval->formula, &amounts, &sums, &eval->steps));
    for (size_t i = 0; room && i < sums.count; i++) {
        const fy_term *value = fy_integer(eval->planner.program->terms, sums.items[i].value);
        room = value && FY_PUSH(totals, (outcome){value, sums.items[i].when});
    }
    free(amounts.items);
    free(sums.items);
    return room ? FY_MORE : fy_no_memory(eval);
}

/* From the last solution to the first, since that is how lists are built. */
static fy_flow fold_solutions(fy_frame *frame, const fy_step *step, const fy_row *first, outcomes *totals) {
    fy_terms *terms = frame->eval->planner.program->terms;
    bool from_zero = step->aggregate == FY_COUNT_OF || step->aggregate == FY_SUM_OF;
    if (from_zero && frame->eval->formula && add_up(frame, step, first, totals) == FY_FAILED)
        return FY_FAILED;
    if (totals->count > 0)
        return FY_MORE;
    outcome empty = {from_zero ? fy_integer(terms, 0) : fy_nil(terms), FY_ALWAYS};
    outcomes solutions = {0};
    bool listed = empty.value && FY_PUSH(totals, empty);
    for (const fy_row *row = first; row && listed; row = row->next)
        listed = FY_PUSH(&solutions, (outcome){row->terms[0], row->condition});
    if (step->aggregate == FY_SET_OF)
        merge_equal(frame->eval->formula, &solutions, compare_outcomes);

    fy_flow flow = listed ? FY_MORE : fy_no_memory(frame->eval);
    while (flow == FY_MORE && solutions.count > 0)
        flow = fold_into_all(frame, step, solutions.items[--solutions.count], totals);
    free(solutions.items);
    return flow;
}

fy_flow fy_aggregate(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_search search = {step, frame->search, when, .found = FY_NEVER,
                        .solutions = fy_table_loose_row(frame->table, NULL, 0)};
    if (!search.solutions)
        return fy_no_memory(frame->eval);
    frame->search = &search;
    fy_flow flow = fy_run(frame, step->inner, FY_ALWAYS);
    frame->search = search.outer;

    outcomes totals = {0};
    if (flow == FY_MORE)
        flow = fold_solutions(frame, step, search.solutions->first, &totals);
    for (size_t i = 0; flow == FY_MORE && i < totals.count; i++) {
        outcome total = totals.items[i];
        fy_empty_slots(frame, step);
        if (is_numeric(step->aggregate) && total.value->kind != FY_INTEGER)
            continue;
        total.when = fy_both(frame->eval->formula, total.when, fy_matches(frame, step->terms[0], total.value));
        if (total.when != FY_NEVER)
            flow = fy_run(frame, step->next, fy_both(frame->eval->formula, when, total.when));
    }
    free(totals.items);
    return flow;
}
