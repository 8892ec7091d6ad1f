/* The steps of a rule whose slots may hold partial terms. Holes are numbered across those slots, and filling one makes
 * new values for them all. Calls, answers and tables see only terms whose holes are numbered by their shape, so they
 * need nothing special. */
#include "eval/frame.h"

#include "syntax/print.h"

static fy_unifier *start_unifier(fy_eval *eval) {
    eval->steps += eval->unifier.work;
    eval->unifier.terms = eval->planner.program->terms;
    fy_unifier_reset(&eval->unifier);
    return &eval->unifier;
}

static fy_flow outcome(fy_eval *eval, const fy_step *step) {
    if (eval->unifier.status != FY_LIMIT)
        return eval->unifier.status == FY_OK ? FY_MORE : fy_no_memory(eval);
    fy_fail(&eval->failure, FY_LIMIT, step->span,
            "this goal makes a partly known term that is too large, or has more than %d unknown parts", FY_MOST_HOLES);
    fy_suggest(&eval->failure, "bound the recursion that builds it, or give the list a length first");
    return FY_FAILED;
}

/* Starts the unifier with names that no slot uses. */
static fy_unifier *start_apart(const fy_frame *frame, const fy_step *step) {
    fy_unifier *unifier = start_unifier(frame->eval);
    for (uint32_t i = 0; i < step->slot_count; i++)
        fy_avoid_holes(unifier, frame->slots[step->slots[i]]);
    return unifier;
}

static fy_flow open_slots(fy_frame *frame, const fy_step *step) {
    fy_unifier *unifier = start_apart(frame, step);
    for (uint32_t i = 0; i < step->term_count; i++)
        if (!(frame->slots[step->terms[i]->variable] = fy_variable(unifier->terms, unifier->holes++)))
            return fy_no_memory(frame->eval);
    return outcome(frame->eval, step);
}

/* Goes on with the holes filled that the unifier has bound, and then puts the old values back. */
static fy_flow go_on(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    if (eval->top - eval->slots > FY_STACK_SLOTS - 4 * FY_MAX_SLOTS)
        return fy_too_deep(eval, step);
    const fy_term **old = eval->top;
    eval->top += step->slot_count;
    for (uint32_t i = step->slot_count; i-- > 0;) {
        old[i] = frame->slots[step->slots[i]];
        frame->slots[step->slots[i]] = fy_resolve(&eval->unifier, old[i]);
    }
    fy_flow flow = outcome(eval, step) == FY_MORE ? fy_run(frame, step->next, when) : FY_FAILED;
    for (uint32_t i = 0; i < step->slot_count; i++)
        frame->slots[step->slots[i]] = old[i];
    eval->top = old;
    return flow;
}

/* Each solution that an aggregate has collected has holes of its own. */
static const fy_term *rename_each(fy_unifier *unifier, const fy_term *list) {
    fy_term_vector elements = {0};
    bool complete = true;
    for (; complete && list->kind == FY_COMPOUND; list = list->args[1]) {
        unifier->new_names.count = 0;
        complete = FY_PUSH(&elements, fy_resolve(unifier, list->args[0]));
    }
    list = complete ? fy_list(unifier->terms, elements.count, elements.items) : NULL;
    free((void *)elements.items);
    return list;
}

static fy_flow unify(fy_frame *frame, const fy_step *step, fy_condition when) {
    const fy_term *left = fy_value(frame, step->terms[0]), *right = fy_value(frame, step->terms[1]);
    bool foreign = right && !right->ground && step->partial != FY_UNIFY;
    fy_unifier *unifier = foreign ? start_apart(frame, step) : start_unifier(frame->eval);
    if (foreign) {
        right = step->partial == FY_IMPORT ? fy_resolve(unifier, right) : rename_each(unifier, right);
        unifier->new_names.count = unifier->holes = 0;
    }
    return fy_unify(unifier, left, right) ? go_on(frame, step, when) : outcome(frame->eval, step);
}

static const char *name_of(const fy_frame *frame, const fy_step *step, uint32_t slot) {
    size_t first_own = strlen(frame->procedure->mode);
    const char *name =
        slot >= first_own && step->rule->variable_names ? step->rule->variable_names[slot - first_own] : "_";
    return strcmp(name, "_") == 0 ? "a value" : name;
}

/* Blames a variable of `term` whose value has holes. */
static fy_flow refuse(fy_frame *frame, const fy_step *step, const fy_term *term, fy_condition when) {
    fy_eval *eval = frame->eval;
    fy_variables variables = fy_variables_of(term);
    uint32_t slot = fy_next_variable(&variables, 0);
    while (frame->slots[slot]->ground)
        slot = fy_next_variable(&variables, slot + 1);
    const fy_term *value = fy_resolve(start_unifier(eval), frame->slots[slot]);
    if (!value)
        return outcome(eval, step);
    const char *subject = name_of(frame, step, slot);
    bool in_head = step->next && step->next->kind == FY_STEP_ANSWER && step->partial == FY_REQUIRE_GROUND;
    const char *needer = in_head ? "the head" : "this goal";
    if (value->kind == FY_VARIABLE)
        fy_fail(&eval->failure, FY_INVALID, step->span, "%s is still unknown when %s needs it", subject, needer);
    else
        fy_fail(&eval->failure, FY_INVALID, step->span, "%s is only partly known when %s needs it: `%s`", subject,
                needer, fy_brief(value, eval->planner.program->syntax).text);
    fy_suggest(&eval->failure, "%s",
               in_head ? "add a goal that fills in the rest"
                       : "move this goal, or the call that leads to it, after the goals that fill the value in");
    return fy_raise(frame, when);
}

typedef struct {
    fy_builtin_call call; /* First, so that the callback can find the rest. */
    fy_frame *frame;
    const fy_step *step;
    const fy_term *args[FY_MAX_BUILTIN_ARITY];
    fy_condition when;
    fy_flow flow;
    bool satisfied;
} builtin_run;

static bool take_solution(fy_builtin_call *call, const fy_term *const *solution) {
    builtin_run *run = (builtin_run *)call;
    fy_eval *eval = run->frame->eval;
    fy_unifier *unifier = start_unifier(eval);
    bool unifies = true;
    for (uint32_t i = 0; unifies && i < run->step->term_count; i++) {
        const fy_term *value = call->args[i] ? call->args[i] : solution[i];
        eval->steps += value ? value->size / 2 : 0; /* It may have been built symbol by symbol. */
        unifies = fy_unify(unifier, run->args[i], value);
    }
    run->flow = unifies ? go_on(run->frame, run->step, run->when) : outcome(eval, run->step);
    if (run->flow == FY_MORE) /* A solution that leads nowhere still counts towards the limits. */
        run->flow = fy_run(run->frame, run->step, FY_NEVER);
    run->satisfied = run->flow != FY_MORE;
    return !run->satisfied;
}

static fy_flow solve(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    const fy_program *program = eval->planner.program;
    builtin_run run = {.frame = frame, .step = step, .when = when, .flow = FY_MORE};
    run.call = (fy_builtin_call){program->terms,        program->syntax,          step->span,
                                 &eval->failure,        .bindings = frame->slots, .counted = step->counted,
                                 .yield = take_solution};
    fy_partial_call partial = {&run.call, &run.satisfied, step->builtin, step->form,
                               .holes = start_apart(frame, step)->holes};
    for (uint32_t i = 0; i < step->term_count; i++)
        if (!(run.args[i] = partial.args[i] = fy_value(frame, step->terms[i])))
            return fy_no_memory(eval);
    if (outcome(eval, step) == FY_FAILED)
        return FY_FAILED;
    if (fy_solve_partial(&partial) != FY_OK)
        return fy_raise(frame, when);
    return partial.lacking ? refuse(frame, step, step->terms[__builtin_ctz(partial.lacking)], when) : run.flow;
}

static fy_flow require_ground(fy_frame *frame, const fy_step *step, fy_condition *when) {
    fy_condition reached = *when;
    for (uint32_t i = 0; i < step->term_count; i++) {
        if (!frame->slots[step->terms[i]->variable]->ground) {
            *when = FY_NEVER;
            return refuse(frame, step, step->terms[i], reached);
        }
    }
    return FY_MORE;
}

fy_flow fy_run_partial(fy_frame *frame, const fy_step *step, fy_condition *when) {
    fy_condition reached = *when;
    switch (step->partial) {
    case FY_OPEN:
        return open_slots(frame, step);
    case FY_EXPORT:
        frame->slots[step->slots[0]] = fy_resolve(start_unifier(frame->eval), fy_value(frame, step->terms[0]));
        return outcome(frame->eval, step);
    case FY_REQUIRE_GROUND:
        return require_ground(frame, step, when);
    case FY_IS_HOLE:
    case FY_HAS_HOLE: {
        const fy_term *value = fy_value(frame, step->terms[0]);
        if (!value)
            return fy_no_memory(frame->eval);
        if (step->partial == FY_IS_HOLE ? value->kind != FY_VARIABLE : value->ground)
            *when = FY_NEVER;
        return FY_MORE;
    }
    case FY_SOLVE:
        *when = FY_NEVER;
        return solve(frame, step, reached);
    case FY_UNIFY:
    case FY_IMPORT:
    case FY_IMPORT_EACH:
        *when = FY_NEVER;
        return unify(frame, step, reached);
    }
    return FY_MORE;
}
