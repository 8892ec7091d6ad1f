/* Every call is derived once and remembered. A join that meets a call still under way waits on it, and each new answer
 * is later pushed forward through the joins that wait, so that every pair meets once: semi-naive evaluation, a row at
 * a time. A call is finished when nothing waits and it depends on no earlier unfinished call, as in Tarjan's search
 * for strongly connected components.
 *
 * What holds throughout:
 * - `eval->unfinished` is a stack in the order of first call, and `call->unfinished` is a call's place in it, from 1. A
 *   call with place 0 has all its answers, so only such a call may be negated, cut or aggregated. An `urgent` caller
 *   that meets any other would be reading its own outcome, which is an error.
 * - Answers are only ever appended, and a waiter has taken exactly those up to its `latest`. One that has more to take
 *   is on the agenda, once.
 * - `eval->oldest_needed` is the lowest place that the running derivation has waited on: Tarjan's low link. Only a call
 *   that is its own oldest need drains the agenda, and no further down than where it found it. After that nothing can
 *   add to it or to the calls above it, so they finish together.
 * - `eval->floor` is the innermost urgent call. A call that is put off to spare the stack counts as needing the floor,
 *   so nothing in between finishes without it, and the floor starts it before it returns. */
#include "eval/frame.h"

#include "rules/variables.h"

#include <string.h>

enum { LARGEST_TERM = 1 << 24, MOST_QUICK_INPUTS = 4 };

typedef struct fy_waiter {
    struct fy_waiter *next;
    const fy_step *step;
    const fy_row *source, *latest; /* The call that it waits on, and the last answer that it took. */
    const fy_procedure *procedure;
    fy_row *call;
    fy_condition when;
    bool on_agenda;
    const fy_term *slots[];
} waiter;

fy_flow fy_check_growth(fy_eval *eval, const fy_step *step, const fy_term *const *terms) {
    for (uint32_t i = 0; i < step->term_count; i++) {
        if (terms[i]->depth <= FY_MAX_TERM_DEPTH && terms[i]->size <= LARGEST_TERM)
            continue;
        fy_fail(&eval->failure, FY_LIMIT, step->rule->head_span,
                "this rule builds ever larger terms, past the limit of %d levels or %d symbols", FY_MAX_TERM_DEPTH,
                LARGEST_TERM);
        fy_suggest(&eval->failure, "bound the recursion with a condition that only finitely many terms meet");
        return FY_FAILED;
    }
    return FY_MORE;
}

/* On a relaxed game the place of an answer in Prolog's order depends on which derivation holds, so each is a row. */
static bool merges_repeats(const fy_eval *eval, const fy_procedure *procedure) {
    return !fy_is_counted(procedure->listing) && (!procedure->ordered || !eval->formula);
}

/* Answers every call of a stored procedure at once. */
static fy_flow build_index(fy_eval *eval, fy_procedure *procedure, fy_table *table) {
    if (procedure->ordered && procedure->rows == &eval->facts && !eval->facts_in_order) {
        fy_terms_sort(eval->facts.items, eval->facts.count);
        eval->facts_in_order = true;
    }
    size_t width = procedure->slot_count;
    bool may_repeat = procedure->input_count + procedure->output_count < width && merges_repeats(eval, procedure);
    const fy_term **values = eval->top, **picked = values + width;
    eval->steps += procedure->rows->count;
    for (size_t row = 0; row < procedure->rows->count; row++) {
        for (size_t i = 0; i < width; i++)
            values[i] = NULL;
        if (!fy_match(procedure->pattern, procedure->rows->items[row], values))
            continue;
        for (uint32_t i = 0; i < procedure->input_count; i++)
            picked[i] = values[procedure->inputs[i]];
        bool is_new;
        fy_row *call = fy_table_insert(table, procedure, picked, procedure->input_count, &is_new);
        for (uint32_t i = 0; i < procedure->output_count; i++)
            picked[i] = values[procedure->outputs[i]];
        if (!call || !fy_table_add(table, eval->formula, call, picked, procedure->output_count, may_repeat,
                                   fy_stored_condition(eval, procedure->rows, row)))
            return fy_no_memory(eval);
    }
    procedure->indexed_at = table->clearings + 1;
    return FY_MORE;
}

/* The table that indexes a stored procedure, or NULL when memory runs out. The fact index keeps no order or count. */
static fy_table *index_anew(fy_eval *eval, fy_procedure *procedure) {
    if (procedure->rows != &eval->facts || eval->fact_index.current.count == 0 || procedure->ordered ||
        fy_is_counted(procedure->listing)) {
        fy_table *table = &eval->tables[procedure->scope];
        return build_index(eval, procedure, table) == FY_FAILED ? NULL : table;
    }
    eval->steps += eval->facts.count;
    return fy_fact_index_serve(&eval->fact_index, procedure, eval->top) ? &eval->fact_index.table : NULL;
}

/* The table that has a procedure's calls, or NULL if its rows have yet to be indexed. */
static inline fy_table *current_table(fy_eval *eval, const fy_procedure *procedure) {
    if (procedure->indexed_at == FY_ALWAYS_INDEXED)
        return &eval->fact_index.table;
    fy_table *table = &eval->tables[procedure->scope];
    return !procedure->rows || procedure->indexed_at == table->clearings + 1 ? table : NULL;
}

/* NULL when memory runs out. */
static fy_table *table_of(fy_eval *eval, fy_procedure *procedure) {
    fy_table *table = current_table(eval, procedure);
    return table ? table : index_anew(eval, procedure);
}

static fy_frame push_frame(fy_eval *eval, const fy_procedure *procedure, fy_row *call) {
    fy_frame frame = {eval, procedure, call, &eval->tables[procedure->scope], eval->top, .cut = FY_NEVER};
    eval->top += procedure->slot_count;
    return frame;
}

fy_flow fy_start_call(fy_eval *eval, uint32_t place) {
    fy_unfinished *entry = &eval->unfinished.items[place - 1];
    const fy_procedure *procedure = entry->procedure;
    entry->started = true;
    fy_frame frame = push_frame(eval, procedure, entry->call);
    for (uint32_t i = 0; i < procedure->input_count; i++)
        frame.slots[procedure->inputs[i]] = frame.call->terms[i];
    fy_flow flow = fy_run(&frame, procedure->first, FY_ALWAYS);
    eval->top = frame.slots;
    return flow == FY_FAILED ? flow : FY_MORE;
}

static fy_flow resume(fy_eval *eval, waiter *waiting) {
    uint32_t place = waiting->source->unfinished;
    fy_flow flow = eval->unfinished.items[place - 1].started ? FY_MORE : fy_start_call(eval, place);
    fy_frame frame = push_frame(eval, waiting->procedure, waiting->call);
    memcpy((void *)frame.slots, (void *)waiting->slots, frame.procedure->slot_count * sizeof(const fy_term *));
    while (flow == FY_MORE && waiting->latest != waiting->source->last) {
        waiting->latest = waiting->latest ? waiting->latest->next : waiting->source->first;
        flow =
            fy_run(&frame, waiting->step->next, fy_take_answer(&frame, waiting->step, waiting->latest, waiting->when));
    }
    waiting->on_agenda = false;
    eval->top = frame.slots;
    return flow == FY_FAILED ? flow : FY_MORE;
}

static bool wake(fy_eval *eval, waiter *waiting) {
    if (waiting->on_agenda)
        return true;
    waiting->on_agenda = true;
    return FY_PUSH(&eval->agenda, waiting);
}

static fy_flow wait_for(fy_frame *frame, const fy_step *step, fy_condition when, const fy_row *source) {
    fy_eval *eval = frame->eval;
    size_t slot_bytes = frame->procedure->slot_count * sizeof(const fy_term *);
    waiter *waiting = fy_arena_take(&frame->table->arena, sizeof *waiting + slot_bytes);
    if (!waiting)
        return fy_no_memory(eval);
    fy_unfinished *entry = &eval->unfinished.items[source->unfinished - 1];
    *waiting = (waiter){entry->waiters, step, source, NULL, frame->procedure, frame->call, .on_agenda = false};
    waiting->when = fy_both(eval->formula, when, fy_unless(frame->cut));
    memcpy((void *)waiting->slots, (void *)frame->slots, slot_bytes);
    entry->waiters = waiting;
    return wake(eval, waiting) ? FY_MORE : fy_no_memory(eval);
}

/* Calls that depend on each other finish together, and share whatever errors they may raise. */
static bool finish_from(fy_eval *eval, uint32_t place) {
    fy_condition faults = FY_NEVER;
    for (size_t i = place - 1; i < eval->unfinished.count; i++)
        faults = fy_either(eval->formula, faults, eval->unfinished.items[i].call->condition);
    while (eval->unfinished.count >= place) {
        const fy_unfinished *entry = &eval->unfinished.items[--eval->unfinished.count];
        entry->call->unfinished = 0;
        entry->call->condition = faults;
        if (entry->procedure->listing == FY_BEST && !fy_keep_best(eval, entry->procedure, entry->call))
            return false;
    }
    return true;
}

static bool is_short_of_stack(fy_eval *eval) {
    return eval->top - eval->slots > FY_STACK_SLOTS / 2 || eval->depth > FY_DEEPEST / 2 ||
           (eval->depth >= FY_SHALLOW && fy_stack_fullness(&eval->stack) > 0.5);
}

bool fy_should_postpone(fy_eval *eval) {
    return is_short_of_stack(eval) && eval->depth > eval->floor.depth + 100;
}

/* Derives a new call as far as it can go. If it is `urgent`, its caller cannot wait for answers. */
static fy_flow derive(fy_eval *eval, const fy_procedure *procedure, fy_row *call, bool urgent) {
    if (!FY_PUSH(&eval->unfinished, (fy_unfinished){.call = call, .procedure = procedure}))
        return fy_no_memory(eval);
    uint32_t place = call->unfinished = (uint32_t)eval->unfinished.count;
    urgent |= procedure->listing == FY_BEST; /* Whoever waited for it would see answers that are bettered later. */
    if (!urgent && fy_should_postpone(eval)) {
        /* It will be started from the agenda, once the stack has unwound. */
        eval->oldest_needed = FY_MIN(eval->oldest_needed, eval->floor.call);
        return FY_MORE;
    }
    if (eval->top - eval->slots > FY_STACK_SLOTS - 4 * FY_MAX_SLOTS && procedure->first)
        return fy_too_deep(eval, procedure->first);
    fy_floor outer_floor = eval->floor;
    uint32_t outer_needed = eval->oldest_needed;
    size_t outer_agenda = eval->agenda.count;
    if (urgent)
        eval->floor = (fy_floor){place, eval->depth};
    eval->oldest_needed = place;

    fy_flow flow = fy_start_call(eval, place);
    while (flow == FY_MORE && eval->oldest_needed == place && eval->agenda.count > outer_agenda)
        flow = resume(eval, eval->agenda.items[--eval->agenda.count]);
    if (eval->oldest_needed == place && !finish_from(eval, place))
        flow = fy_no_memory(eval);
    eval->oldest_needed = FY_MIN(eval->oldest_needed, outer_needed);
    eval->floor = outer_floor;
    return flow;
}

static bool is_settled(const fy_row *call, const fy_procedure *procedure) {
    return procedure->output_count == 0 && call->first && call->first->condition == FY_ALWAYS &&
           !fy_is_counted(procedure->listing);
}

static fy_flow refuse_to_wait(fy_eval *eval, const fy_step *step) {
    fy_fail(&eval->failure, FY_INVALID, step->span,
            "this goal depends on its own outcome, through a cut, a condition or an aggregate");
    fy_suggest(&eval->failure, "make the recursion go through smaller arguments, or move it to a relation of its own");
    return FY_FAILED;
}

/* The call's inputs are in scratch space. */
__attribute__((noinline)) static fy_flow call_rules(fy_frame *frame, const fy_step *step, fy_condition when,
                                                    const fy_row **answers, uint32_t hash) {
    fy_eval *eval = frame->eval;
    const fy_procedure *callee = step->callee;
    const fy_term **inputs = eval->top;
    bool is_new, urgent = frame->search || step->urgent;
    fy_row *call =
        fy_table_insert_hashed(&eval->tables[callee->scope], hash, callee, inputs, step->term_count, &is_new);
    if (!call)
        return fy_no_memory(eval);
    if (is_new && (fy_check_growth(eval, step, inputs) == FY_FAILED || derive(eval, callee, call, urgent) == FY_FAILED))
        return FY_FAILED;
    if (call->unfinished && !is_settled(call, callee)) {
        eval->oldest_needed = FY_MIN(eval->oldest_needed, call->unfinished);
        return urgent ? refuse_to_wait(eval, step) : wait_for(frame, step, when, call);
    }
    if (call->condition != FY_NEVER)
        fy_note_fault(frame, fy_both(eval->formula, when, call->condition));
    *answers = call->first;
    return FY_MORE;
}

__attribute__((noinline)) static fy_flow call_slowly(fy_frame *frame, const fy_step *step, fy_condition when,
                                                     const fy_row **answers) {
    fy_eval *eval = frame->eval;
    fy_procedure *callee = step->callee;
    const fy_table *table = table_of(eval, callee);
    const fy_term **inputs = fy_values(frame, step);
    if (!table || !inputs)
        return fy_no_memory(eval);
    if (!callee->rows)
        return call_rules(frame, step, when, answers, fy_row_hash(callee, inputs, step->term_count));
    const fy_row *call = fy_table_find(table, callee, inputs, step->term_count);
    *answers = call ? call->first : NULL;
    return FY_MORE;
}

/* Most calls have a few inputs that need no building, and only look finished rows up. With a constant width the inputs
 * stay in registers, and all else is left to a tail call. */
__attribute__((always_inline)) static inline fy_flow
call_quickly(fy_frame *frame, const fy_step *step, fy_condition when, const fy_row **answers, uint32_t width) {
    fy_eval *eval = frame->eval;
    const fy_procedure *callee = step->callee;
    const fy_term *inputs[MOST_QUICK_INPUTS];
    const fy_table *table = current_table(eval, callee);
    if (!table || table->count == 0)
        return call_slowly(frame, step, when, answers);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < width; i++) {
        const fy_term *term = step->terms[i];
        if (term->kind == FY_VARIABLE ? !(term = frame->slots[term->variable]) : !term->ground)
            return call_slowly(frame, step, when, answers);
        inputs[i] = term;
    }
    uint32_t hash = fy_row_hash(callee, inputs, width);
    const fy_row *call = *fy_table_probe(table, hash, callee, inputs, width);
    if (callee->rows || (call && !call->unfinished && call->condition == FY_NEVER)) {
        *answers = call ? call->first : NULL;
        return FY_MORE;
    }
#pragma GCC unroll 4
    for (uint32_t i = 0; i < width; i++)
        eval->top[i] = inputs[i];
    return call_rules(frame, step, when, answers, hash);
}

fy_flow fy_call(fy_frame *frame, const fy_step *step, fy_condition when, const fy_row **answers) {
    frame->eval->steps++;
    uint32_t width = step->term_count; /* Comparisons are predicted better than the jump of a switch. */
    if (width > MOST_QUICK_INPUTS)
        return call_slowly(frame, step, when, answers);
    if (width > 2)
        return width == 3 ? call_quickly(frame, step, when, answers, 3) : call_quickly(frame, step, when, answers, 4);
    if (width == 2)
        return call_quickly(frame, step, when, answers, 2);
    return width == 1 ? call_quickly(frame, step, when, answers, 1) : call_quickly(frame, step, when, answers, 0);
}

fy_flow fy_record_answer(fy_frame *frame, const fy_step *step, fy_condition when) {
    fy_eval *eval = frame->eval;
    fy_row *call = frame->call;
    const fy_row *last = call->last;
    const fy_term **outputs = fy_values(frame, step);
    when = fy_both(eval->formula, when, fy_unless(frame->cut));
    if (!outputs)
        return fy_no_memory(eval);
    if (!(frame->procedure->listing == FY_BEST
              ? fy_offer_best(frame, outputs, when)
              : fy_table_add(frame->table, eval->formula, call, outputs, step->term_count,
                             merges_repeats(eval, frame->procedure), when)))
        return fy_no_memory(eval);
    if (call->last != last) {
        if (fy_check_growth(eval, step, outputs) == FY_FAILED)
            return FY_FAILED;
        for (waiter *waiting = eval->unfinished.items[call->unfinished - 1].waiters; waiting; waiting = waiting->next)
            if (!wake(eval, waiting))
                return fy_no_memory(eval);
    }
    return is_settled(call, frame->procedure) ? FY_ENOUGH : FY_MORE;
}

fy_status fy_derive(fy_eval *eval, fy_procedure *procedure, const fy_term *const *inputs, const fy_row **call,
                    fy_error *error) {
    eval->steps_at_start = fy_eval_steps(eval);
    eval->term_bytes_at_start = fy_terms_bytes(eval->planner.program->terms);
    fy_table *table = table_of(eval, procedure);
    fy_flow flow = FY_MORE;
    bool is_new = false;
    fy_row *row = table ? fy_table_insert(table, procedure, inputs, procedure->input_count, &is_new) : NULL;
    if (!row)
        flow = fy_no_memory(eval);
    else if (is_new && !procedure->rows)
        flow = derive(eval, procedure, row, true);
    if (flow != FY_FAILED && eval->formula && eval->formula->failed)
        flow = fy_no_memory(eval);
    *call = row;
    if (flow != FY_FAILED)
        return FY_OK;

    /* What was half derived must not be taken for the whole. */
    eval->unfinished.count = eval->agenda.count = 0;
    fy_forget_from(eval, FY_STATIC);
    *error = eval->failure;
    return error->status;
}
