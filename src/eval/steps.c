/* Runs a plan: a nest of joins, in which each step continues once for each of its solutions. */
#include "eval/frame.h"

typedef struct {
    fy_builtin_call call; /* First, so that the callback can find the rest. */
    fy_frame *frame;
    const fy_step *step;
    fy_condition when;
    fy_flow flow;
} builtin_run;

static bool take_solution(fy_builtin_call *call, const fy_term *const *solution) {
    builtin_run *run = (builtin_run *)call;
    const fy_step *step = run->step;
    bool matches = true;
    fy_empty_slots(run->frame, step);
    for (uint32_t i = 0; matches && i < step->term_count; i++) {
        if (step->known >> i & 1)
            continue;
        if (!solution[i])
            run->flow = fy_no_memory(run->frame->eval);
        else /* It may have been built symbol by symbol. */
            run->frame->eval->steps += 2 * (uint64_t)(solution[i]->size - 1);
        matches = solution[i] && fy_match(step->terms[i], solution[i], run->frame->slots);
    }
    if (run->flow == FY_MORE) /* A solution that leads nowhere still counts towards the limits. */
        run->flow =
            matches && step->next ? fy_run(run->frame, step->next, run->when) : fy_run(run->frame, step, FY_NEVER);
    return run->flow == FY_MORE;
}

static fy_flow run_builtin(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    const fy_program *program = eval->planner.program;
    builtin_run run = {.frame = frame, .step = step, .when = when, .flow = FY_MORE};
    run.call = (fy_builtin_call){program->terms,        program->syntax,          step->span,
                                 &eval->failure,        .bindings = frame->slots, .counted = step->counted,
                                 .yield = take_solution};
    for (uint32_t i = 0; i < step->term_count; i++) {
        if (!(step->known >> i & 1))
            continue;
        run.call.args[i] = step->builtin->expressions >> i & 1 ? step->terms[i] : fy_value(frame, step->terms[i]);
        if (!run.call.args[i])
            return fy_no_memory(eval);
        eval->steps += run.call.args[i]->size / 8; /* Walking a long list is work too. */
    }
    return step->builtin->solve(&run.call) == FY_OK ? run.flow : fy_raise(frame, when);
}

void fy_note_fault(fy_frame *frame, fy_condition when) {
    fy_formula *formula = frame->eval->formula;
    when = fy_both(formula, when, fy_unless(frame->cut));
    for (const fy_search *search = frame->search; search; search = search->outer)
        when = fy_both(formula, when, fy_both(formula, search->when, fy_unless(search->found)));
    frame->call->condition = fy_either(formula, frame->call->condition, when);
}

fy_flow fy_raise(fy_frame *frame, fy_condition when) {
    if (!frame->eval->formula || frame->eval->failure.status != FY_INVALID)
        return FY_FAILED;
    fy_note_fault(frame, when);
    return FY_MORE;
}

/* A sketch asks only what might hold, and the negation of anything that changes might. */
static bool is_beyond_sketch(const fy_frame *frame, const fy_step *step) {
    const fy_step *inner = step->inner;
    return frame->eval->formula && fy_is_sketch(frame->eval->formula) && !step->next && inner &&
           inner->kind == FY_STEP_CALL && inner->callee->scope != FY_STATIC;
}

/* The commonest condition asks whether a row is there, which needs no search. */
static bool only_looks_up(const fy_step *step) {
    const fy_step *inner = step->inner;
    return !step->binds && inner && inner->kind == FY_STEP_CALL && inner->callee->rows && inner->next &&
           inner->next->kind == FY_STEP_FOUND;
}

/* Tries the condition of an if. *found is when it has a solution. */
static fy_flow test_condition(fy_frame *frame, const fy_step *step, fy_condition when, fy_condition *found) {
    if (is_beyond_sketch(frame, step)) {
        *found = FY_PERHAPS;
        return FY_MORE;
    }
    if (!frame->eval->formula && only_looks_up(step)) {
        const fy_row *answer = NULL;
        fy_flow flow = fy_call(frame, step->inner, when, &answer);
        *found = answer ? FY_ALWAYS : FY_NEVER;
        return flow;
    }
    fy_search search = {step, frame->search, when, .found = FY_NEVER, .flow = FY_MORE};
    frame->search = &search;
    fy_flow flow = fy_run(frame, step->inner, FY_ALWAYS);
    frame->search = search.outer;
    *found = search.found;
    return flow == FY_FAILED ? flow : search.flow;
}

static fy_flow condition_holds(fy_frame *frame, fy_condition when) {
    fy_formula *formula = frame->eval->formula;
    fy_search *search = frame->search;
    if (search->step->binds) {
        fy_condition is_first = fy_both(formula, when, fy_unless(search->found));
        frame->search = search->outer;
        search->flow = fy_run(frame, search->step->next, fy_both(formula, search->when, is_first));
        frame->search = search;
    }
    search->found = fy_either(formula, search->found, when);
    return search->flow == FY_MORE && search->found != FY_ALWAYS ? FY_MORE : FY_ENOUGH;
}

static fy_flow cut(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_flow flow = fy_run(frame, step->next, when);
    frame->cut = fy_either(frame->eval->formula, frame->cut, when);
    return flow == FY_MORE && frame->cut == FY_ALWAYS ? FY_ENOUGH : flow;
}

/* Sets *when to FY_NEVER if these values have been here before, and otherwise to all the ways that they get here. */
static fy_flow merge(fy_frame *frame, const fy_step *step, fy_condition *when) {
    const fy_term **key = fy_values(frame, step);
    bool is_new;
    key[step->term_count] = (const fy_term *)frame->call; /* Compared, and never read. */
    fy_row *row = fy_table_insert(frame->table, step, key, step->term_count + 1, &is_new);
    if (!row)
        return fy_no_memory(frame->eval);
    fy_formula *formula = frame->eval->formula;
    if (frame->procedure->ordered) { /* They take their place from the first way that holds. */
        fy_condition earlier = row->condition;
        row->condition = fy_either(formula, earlier, *when);
        *when = fy_both(formula, *when, fy_unless(earlier));
    } else {
        fy_add_way(formula, &row->condition, *when);
        *when = is_new ? row->condition : FY_NEVER;
    }
    return FY_MORE;
}

static fy_flow compare(fy_frame *frame, const fy_step *step, fy_condition *when) {
    const fy_term *value = fy_value(frame, step->terms[1]);
    if (!value)
        return fy_no_memory(frame->eval);
    fy_empty_slots(frame, step);
    if (fy_match(step->terms[0], value, frame->slots) != (step->kind == FY_STEP_MATCH))
        *when = FY_NEVER;
    return FY_MORE;
}

/* Each step's last solution is carried on by the loop, so that only real branching uses the stack. */
static inline fy_flow run_steps(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_formula *formula = frame->eval->formula;
    fy_flow flow = FY_MORE;
    while (step && when != FY_NEVER && flow == FY_MORE) {
        if (formula && frame->eval->places && fy_meets_places(frame, step))
            return fy_run_on_places(frame, step, when);
        const fy_step *next = step->next;
        switch (step->kind) {
        case FY_STEP_CALL: {
            const fy_row *answer = NULL;
            flow = fy_call(frame, step, when, &answer);
            for (; answer && answer->next && flow == FY_MORE; answer = answer->next)
                flow = fy_run(frame, next, fy_take_answer(frame, step, answer, when));
            when = answer && flow == FY_MORE ? fy_take_answer(frame, step, answer, when) : FY_NEVER;
            break;
        }
        case FY_STEP_IF: {
            fy_condition found;
            flow = test_condition(frame, step, when, &found);
            if (found == FY_ALWAYS && !step->binds)
                break;
            if (found != FY_NEVER && next && !step->binds && flow == FY_MORE)
                flow = fy_run(frame, next, fy_both(formula, when, found));
            next = step->otherwise;
            when = next ? fy_both(formula, when, fy_unless(found)) : FY_NEVER;
            break;
        }
        case FY_STEP_EITHER:
            flow = fy_run(frame, next, when);
            next = step->otherwise;
            break;
        case FY_STEP_MATCH:
        case FY_STEP_DISTINCT:
            flow = compare(frame, step, &when);
            break;
        case FY_STEP_MERGE:
            flow = merge(frame, step, &when);
            break;
        case FY_STEP_PARTIAL: {
            fy_condition afterwards = when;
            flow = fy_run_partial(frame, step, &afterwards);
            when = afterwards;
            break;
        }
        case FY_STEP_PROVE:
            return fy_prove(frame, step, when);
        case FY_STEP_BUILTIN:
            return run_builtin(frame, step, when);
        case FY_STEP_AGGREGATE:
            return fy_aggregate(frame, step, when);
        case FY_STEP_FOUND:
            return step->term_count ? fy_aggregate_solution(frame, step, when) : condition_holds(frame, when);
        case FY_STEP_CUT:
            return cut(frame, step, when);
        case FY_STEP_ANSWER:
            return fy_record_answer(frame, step, when);
        }
        step = next;
    }
    return flow;
}

fy_flow fy_run(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    if (!step)
        return FY_MORE;
    if ((++eval->steps >= eval->next_check || eval->depth >= FY_SHALLOW) && fy_checkpoint(eval, step) == FY_FAILED)
        return FY_FAILED;
    eval->depth++;
    fy_flow flow = run_steps(frame, step, when);
    eval->depth--;
    return flow;
}
