/* Runs the steps that meet places. Matching gives a condition. A step that must see into a place is run again for each
 * filling, and the built-ins that only rearrange lists see no further than they must. */
#include "eval/frame.h"

#include "rules/variables.h"

#include <string.h>

/* How much a built-in sees of an argument. */
enum { WHOLE = 'w', LENGTH = 'l', LENGTHS = 'L', NOTHING = '-' };

/* With no more arguments than one of their modes asks for, these never look at an element. */
static const struct {
    const char *name, *sight;
} rearrangers[] = {
    {"member", "-l"}, {"length", "lw"},  {"last", "l-"},    {"nextto", "--l"},  {"append", "l-l"},
    {"append", "L-"}, {"nth0", "wl-"},   {"nth1", "wl-"},   {"nth0", "wl-l"},   {"nth1", "wl-l"},
    {"is_list", "l"}, {"reverse", "ll"}, {"select", "-ll"}, {"select", "-l-l"},
};

/* Sets *given to the arguments that the built-in is to be told. The others are matched with its solutions. */
static const char *sight_of(const fy_step *step, unsigned *given) {
    const fy_builtin *builtin = step->builtin;
    *given = step->known;
    for (size_t i = 0; i < FY_COUNT(rearrangers); i++) {
        const char *sight = rearrangers[i].sight;
        if (strlen(sight) != builtin->arity || strcmp(rearrangers[i].name, builtin->name) != 0)
            continue;
        const uint8_t *mode = builtin->modes;
        while (*mode & ~step->known)
            mode++;
        for (uint32_t arg = 0; arg < builtin->arity; arg++)
            if (sight[arg] != WHOLE && !(*mode >> arg & 1))
                *given &= ~(1U << arg);
        return sight;
    }
    return NULL;
}

static const fy_term *place_in_sight(const fy_term *value, char sight) {
    if (sight == WHOLE || sight == NOTHING)
        return sight == WHOLE ? fy_first_place(value) : NULL;
    for (; !value->ground && fy_term_is(value, FY_CONS_NAME, 2); value = value->args[1]) {
        const fy_term *place = sight == LENGTHS ? place_in_sight(value->args[0], LENGTH) : NULL;
        if (place)
            return place;
    }
    return fy_is_place(value) ? value : NULL;
}

static fy_variables variables_of(const fy_step *step) {
    fy_variables variables = {0};
    for (uint32_t i = 0; i < step->term_count; i++)
        fy_tally_variables(step->terms[i], &variables, &variables);
    return variables;
}

static fy_flow run_for_each_filling(fy_frame *frame, const fy_step *step, const fy_term *place, fy_condition when) {
    fy_places *places = frame->eval->places;
    fy_variables variables = variables_of(step);
    fy_term_vector saved = {0};
    fy_flow flow = FY_GROW(&saved, 1) ? FY_MORE : fy_no_memory(frame->eval);
    FY_EACH_VARIABLE (slot, &variables)
        flow = FY_PUSH(&saved, frame->slots[slot]) ? flow : fy_no_memory(frame->eval);
    for (const fy_filling *each = fy_fillings_of(places, place); each && flow == FY_MORE; each = each->next) {
        const fy_term **value = saved.items;
        FY_EACH_VARIABLE (slot, &variables) {
            if (*value && !(frame->slots[slot] = fy_fill_place(places->terms, *value, place, each->symbol)))
                flow = fy_no_memory(frame->eval);
            value++;
        }
        if (flow == FY_MORE)
            flow = fy_run(frame, step, fy_both(places->formula, when, each->when));
        value = saved.items;
        FY_EACH_VARIABLE (slot, &variables)
            frame->slots[slot] = *value++;
        frame->eval->steps += 4;
    }
    free((void *)saved.items);
    return flow;
}

/* Opens a place of `value`, all of which the step must see. */
static fy_flow open_whole(fy_frame *frame, const fy_step *step, const fy_term *value, fy_condition when) {
    if (fy_check_variety(frame->eval->places, value, step->span, &frame->eval->failure) != FY_OK)
        return FY_FAILED;
    return run_for_each_filling(frame, step, fy_first_place(value), when);
}

static fy_flow open_terms(fy_frame *frame, const fy_step *step, fy_condition when) {
    for (uint32_t i = 0;; i++) {
        const fy_term *value = fy_value(frame, step->terms[i]);
        if (!value || !value->ground)
            return value ? open_whole(frame, step, value, when) : fy_no_memory(frame->eval);
    }
}

typedef struct {
    fy_builtin_call call; /* First, so that the callback can find the rest. */
    fy_frame *frame;
    const fy_step *step;
    unsigned given;
    fy_condition when;
    fy_flow flow;
} builtin_run;

static bool take_solution(fy_builtin_call *call, const fy_term *const *solution) {
    builtin_run *run = (builtin_run *)call;
    fy_frame *frame = run->frame;
    fy_condition when = run->when;
    fy_empty_slots(frame, run->step);
    for (uint32_t i = 0; when != FY_NEVER && run->flow == FY_MORE && i < run->step->term_count; i++) {
        if (!(run->given >> i & 1) && !solution[i])
            run->flow = fy_no_memory(frame->eval);
        else if (!(run->given >> i & 1))
            when = fy_both(frame->eval->formula, when, fy_matches(frame, run->step->terms[i], solution[i]));
    }
    frame->eval->steps += 8;
    if (run->flow == FY_MORE) /* A solution that leads nowhere still counts towards the limits. */
        run->flow = when != FY_NEVER && run->step->next ? fy_run(frame, run->step->next, when)
                                                        : fy_run(frame, run->step, FY_NEVER);
    return run->flow == FY_MORE;
}

static fy_flow run_builtin(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    const fy_program *program = eval->planner.program;
    builtin_run run = {.frame = frame, .step = step, .when = when, .flow = FY_MORE};
    run.call = (fy_builtin_call){program->terms,        program->syntax,          step->span,
                                 &eval->failure,        .bindings = frame->slots, .counted = step->counted,
                                 .yield = take_solution};
    const char *sights = sight_of(step, &run.given);
    for (uint32_t i = 0; i < step->term_count; i++) {
        if (!(run.given >> i & 1))
            continue;
        const fy_term *value = fy_value(frame, step->terms[i]);
        if (!value)
            return fy_no_memory(eval);
        char sight = (char)(sights ? sights[i] : WHOLE);
        const fy_term *place = place_in_sight(value, sight);
        if (place)
            return sight == WHOLE ? open_whole(frame, step, value, when)
                                  : run_for_each_filling(frame, step, place, when);
        run.call.args[i] = step->builtin->expressions >> i & 1 ? step->terms[i] : value;
    }
    return step->builtin->solve(&run.call) == FY_OK ? run.flow : fy_raise(frame, when);
}

/* An index cannot tell which rows a place will equal, so each is tried. */
static bool scan_rows(fy_eval *eval, const fy_procedure *callee, fy_table *table, fy_row *call) {
    const fy_term_vector *rows = callee->rows == &eval->facts ? &eval->places->rows : callee->rows;
    const fy_term **values = eval->top, **picked = values + callee->slot_count;
    eval->steps += rows->count;
    for (size_t row = 0; row < rows->count; row++) {
        if (!rows->items[row])
            continue;
        memset((void *)values, 0, callee->slot_count * sizeof *values);
        for (uint32_t i = 0; i < callee->input_count; i++)
            values[callee->inputs[i]] = call->terms[i];
        fy_condition when = fy_match_when(eval->places, callee->pattern, rows->items[row], values);
        if (when == FY_NEVER)
            continue;
        for (uint32_t i = 0; i < callee->output_count; i++)
            picked[i] = values[callee->outputs[i]];
        when = fy_both(eval->formula, when, fy_stored_condition(eval, callee->rows, row));
        if (!fy_table_add(table, eval->formula, call, picked, callee->output_count, false, when))
            return false;
    }
    return true;
}

static fy_flow call_stored(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_table *table = &frame->eval->tables[step->callee->scope];
    const fy_term **inputs = fy_values(frame, step);
    const void *owner = &step->callee->rows; /* Apart from its index. */
    bool is_new;
    fy_row *call = inputs ? fy_table_insert(table, owner, inputs, step->term_count, &is_new) : NULL;
    if (!call || (is_new && !scan_rows(frame->eval, step->callee, table, call)))
        return fy_no_memory(frame->eval);
    fy_flow flow = FY_MORE;
    for (const fy_row *answer = call->first; answer && flow == FY_MORE; answer = answer->next)
        flow = fy_run(frame, step->next, fy_take_answer(frame, step, answer, when));
    return flow;
}

/* Two answers with different places in them may yet be equal, and a set must not count them twice. */
static fy_flow count_set(fy_frame *frame, const fy_step *step, fy_condition when) {
    const fy_row *answer = NULL;
    fy_flow flow = fy_call(frame, step, when, &answer);
    for (; answer && flow == FY_MORE; answer = answer->next) {
        for (uint32_t i = 0; i < step->slot_count; i++) {
            if (answer->terms[i]->ground)
                continue;
            fy_fail(&frame->eval->failure, FY_LIMIT, step->span,
                    "the parts of a list in the state are counted as a set");
            fy_suggest(&frame->eval->failure, "give each of them a fact of its own");
            return FY_FAILED;
        }
        flow = fy_run(frame, step->next, fy_take_answer(frame, step, answer, when));
    }
    return flow;
}

static bool mentions_places(const fy_frame *frame, const fy_step *step) {
    fy_empty_slots(frame, step);
    fy_variables variables = variables_of(step);
    FY_EACH_VARIABLE (slot, &variables)
        if (frame->slots[slot] && !frame->slots[slot]->ground)
            return true;
    return false;
}

static bool may_read_places(const fy_eval *eval, const fy_procedure *callee) {
    const fy_term *fact = callee->rows == &eval->facts ? callee->pattern->args[0] : NULL;
    return fact && (fact->kind == FY_VARIABLE || fy_map_find(&eval->places->split, FY_KEY(fy_functor(fact))));
}

bool fy_meets_places(const fy_frame *frame, const fy_step *step) {
    switch (step->kind) {
    case FY_STEP_CALL:
        if (!step->callee->rows)
            return frame->procedure->listing == FY_INSTANCES;
        return may_read_places(frame->eval, step->callee) || mentions_places(frame, step);
    case FY_STEP_ANSWER:
        return frame->procedure->listing == FY_BEST && mentions_places(frame, step);
    case FY_STEP_FOUND: /* A plain findall only collects, where the other aggregates compare or compute. */
        return (step->term_count > 1 || (step->term_count == 1 && frame->search->step->aggregate != FY_BAG_OF)) &&
               mentions_places(frame, step);
    case FY_STEP_BUILTIN:
    case FY_STEP_MATCH:
    case FY_STEP_DISTINCT:
        return mentions_places(frame, step);
    default:
        return step->kind == FY_STEP_PARTIAL;
    }
}

fy_flow fy_run_on_places(fy_frame *frame, const fy_step *step, fy_condition when) {
    if (step->kind == FY_STEP_PARTIAL) { /* Its holes would be taken for places. */
        fy_fail(&frame->eval->failure, FY_LIMIT, step->span,
                "this makes a term with unknown parts, which a circuit cannot do when the state holds long lists");
        fy_suggest(&frame->eval->failure, "build each list from its items, or give each item a fact of its own");
        return FY_FAILED;
    }
    if (step->kind == FY_STEP_CALL)
        return step->callee->rows ? call_stored(frame, step, when) : count_set(frame, step, when);
    if (step->kind == FY_STEP_BUILTIN)
        return run_builtin(frame, step, when);
    if (step->kind != FY_STEP_MATCH && step->kind != FY_STEP_DISTINCT)
        return open_terms(frame, step, when);
    const fy_term *value = fy_value(frame, step->terms[1]);
    if (!value)
        return fy_no_memory(frame->eval);
    fy_condition equal = fy_matches(frame, step->terms[0], value);
    return fy_run(frame, step->next,
                  fy_both(frame->eval->formula, when, step->kind == FY_STEP_MATCH ? equal : fy_unless(equal)));
}
