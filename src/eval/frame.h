/* The inside of the evaluator. steps.c runs plans, calls.c remembers their answers and finishes recursions,
 * proofs.c lists repeated answers, best.c keeps moded tables, partial.c fills in partial terms, and aggregate.c folds
 * solutions. */
#ifndef FY_EVAL_FRAME_H
#define FY_EVAL_FRAME_H

#include "base/stack.h"
#include "eval/eval.h"
#include "eval/fact_index.h"
#include "eval/places.h"
#include "eval/table.h"
#include "eval/unifier.h"
#include "plan/plan.h"
#include "rules/variables.h"
#include "syntax/pattern.h"

typedef enum {
    FY_MORE,   /* Look for further solutions. */
    FY_ENOUGH, /* The call, or the condition being tested, needs no more. */
    FY_FAILED, /* See the evaluator's `failure`. */
} fy_flow;

/* A call that may get more answers, and the joins that wait for them. */
typedef struct {
    fy_row *call;
    const fy_procedure *procedure;
    struct fy_waiter *waiters;
    bool started;

    /* While it lists proofs. */
    bool probing;            /* It only looks for ways back to its callers, and makes no new calls. */
    uint32_t oldest_met;     /* The earliest unfinished call that its rows depend on. */
    fy_condition when, loop; /* That its caller calls it, and that probing found a way back. */
} fy_unfinished;

/* The latest call that must finish before it returns: its place among the unfinished, and the depth it runs at. */
typedef struct {
    uint32_t call, depth;
} fy_floor;

struct fy_eval {
    fy_planner planner;
    fy_procedure *questions[FY_KEYWORD_COUNT];
    fy_map rule_questions;       /* Likewise for single rules of a keyword. */
    fy_term_vector facts, moves; /* As rows: true(Fact) and does(Role, Move). */
    bool facts_in_order;
    uint64_t facts_at_planning, steps_at_planning;
    fy_fact_index fact_index; /* It has all of the facts, or none. */
    fy_table tables[FY_SCOPE_COUNT];
    fy_formula *formula; /* NULL unless the game is relaxed. */
    fy_places *places;   /* NULL unless its facts are split, too. */

    const fy_term **slots, **top; /* A stack of frames' slots. The space above `top` is scratch. */
    FY_VECTOR(fy_unfinished) unfinished;
    FY_VECTOR(struct fy_waiter *) agenda; /* Waiters that have answers to catch up with. */
    uint32_t oldest_needed;               /* The earliest unfinished call that the current one has used. */
    uint32_t depth;
    fy_stack stack;
    fy_floor floor;

    fy_eval_limits limits;
    bool overran;
    uint64_t steps, steps_at_start, next_check;
    size_t term_bytes_at_start;
    const fy_budget *budget;
    fy_error failure;
    fy_term_vector scratch;
    fy_unifier unifier;
};

enum {
    FY_STACK_SLOTS = 1 << 18,
    FY_SHALLOW = 256,   /* Any thread has room for this many levels. Beyond them, its stack is measured. */
    FY_DEEPEST = 12000, /* These fit the usual 8 MiB, so that the limit is the same on every machine. */
};

/* An if or an aggregate whose solutions are being gathered. */
typedef struct fy_search {
    const fy_step *step;
    struct fy_search *outer;
    fy_condition when;  /* That the step itself was reached. Conditions within start afresh. */
    fy_condition found; /* That some solution so far holds. */
    fy_flow flow;       /* From what came after a solution. */
    fy_row *solutions;
} fy_search;

/* One call of a procedure, being run. */
typedef struct {
    fy_eval *eval;
    const fy_procedure *procedure;
    fy_row *call;
    fy_table *table;
    const fy_term **slots;
    fy_search *search;
    fy_condition cut; /* That a cut has already ruled out whatever is found from now on. */
} fy_frame;

void fy_forget_from(fy_eval *eval, fy_scope first);
/* Keeps a long-lived evaluator small. Only between questions. */
void fy_forget_if_crowded(fy_eval *eval);

/* Runs `step` and all that follows it. */
fy_flow fy_run(fy_frame *frame, const fy_step *step, fy_condition when);

/* Sets *answers to those of a call step, or to NULL if they will be passed on later. */
fy_flow fy_call(fy_frame *frame, const fy_step *step, fy_condition when, const fy_row **answers);
fy_flow fy_record_answer(fy_frame *frame, const fy_step *step, fy_condition when);
/* A call from outside the rules. */
fy_status fy_derive(fy_eval *eval, fy_procedure *procedure, const fy_term *const *inputs, const fy_row **call,
                    fy_error *error);

/* Runs the rules of the unfinished call at `place`. */
fy_flow fy_start_call(fy_eval *eval, uint32_t place);
/* Whether a new call had better be started once the stack has unwound to the floor. */
bool fy_should_postpone(fy_eval *eval);
/* Refuses the values of a step's terms if they are too large. */
fy_flow fy_check_growth(fy_eval *eval, const fy_step *step, const fy_term *const *terms);

/* Runs a FY_STEP_PARTIAL. It sets *when to FY_NEVER unless the caller is to go on at the next step. */
fy_flow fy_run_partial(fy_frame *frame, const fy_step *step, fy_condition *when);

/* Runs a FY_STEP_PROVE and all that follows it. */
fy_flow fy_prove(fy_frame *frame, const fy_step *step, fy_condition when);

/* Adds an answer to a call of a moded table, unless it has a better one. Both are false when memory runs out. */
bool fy_offer_best(fy_frame *frame, const fy_term *const *outputs, fy_condition when);
/* Leaves a finished call with only its best answers, in the standard order. */
bool fy_keep_best(fy_eval *eval, const fy_procedure *procedure, fy_row *call);

/* If the facts are split, a step that meets places is run by the second of these, with all that follows it. */
bool fy_meets_places(const fy_frame *frame, const fy_step *step);
fy_flow fy_run_on_places(fy_frame *frame, const fy_step *step, fy_condition when);

fy_flow fy_aggregate(fy_frame *frame, const fy_step *step, fy_condition when);
fy_flow fy_aggregate_solution(fy_frame *frame, const fy_step *found, fy_condition when);

/* Deals with a built-in's failure, which on a relaxed game only might happen. */
fy_flow fy_raise(fy_frame *frame, fy_condition when);
/* Notes that the current call raises an error under this condition. */
void fy_note_fault(fy_frame *frame, fy_condition when);
/* Checks the limits and the budget, blaming `step`'s rule. */
fy_flow fy_checkpoint(fy_eval *eval, const fy_step *step);
fy_flow fy_too_deep(fy_eval *eval, const fy_step *step);

static inline fy_flow fy_no_memory(fy_eval *eval) {
    fy_out_of_memory(&eval->failure);
    return FY_FAILED;
}

static inline fy_condition fy_stored_condition(const fy_eval *eval, const fy_term_vector *rows, size_t row) {
    if (!eval->formula || (rows != &eval->facts && rows != &eval->moves))
        return FY_ALWAYS;
    return fy_input(eval->formula, rows == &eval->facts ? row : eval->facts.count + row);
}

/* When a pattern over the frame's slots matches a value. */
static inline fy_condition fy_matches(const fy_frame *frame, const fy_term *pattern, const fy_term *value) {
    if (frame->eval->places)
        return fy_match_when(frame->eval->places, pattern, value, frame->slots);
    return fy_match(pattern, value, frame->slots) ? FY_ALWAYS : FY_NEVER;
}

static inline const fy_term *fy_value(const fy_frame *frame, const fy_term *term) {
    if (term->kind == FY_VARIABLE && frame->slots[term->variable])
        return frame->slots[term->variable];
    return term->ground ? term : fy_substitute(frame->eval->planner.program->terms, term, frame->slots);
}

/* The values of a step's terms, in scratch space. NULL when memory runs out. */
static inline const fy_term **fy_values(const fy_frame *frame, const fy_step *step) {
    const fy_term **values = frame->eval->top;
    for (uint32_t i = 0; i < step->term_count; i++)
        if (!(values[i] = fy_value(frame, step->terms[i])))
            return NULL;
    return values;
}

static inline void fy_empty_slots(const fy_frame *frame, const fy_step *step) {
    for (uint32_t i = 0; i < step->slot_count; i++)
        frame->slots[step->slots[i]] = NULL;
}

/* Puts an answer to a call step in its slots, and returns the condition from there on. */
static inline fy_condition fy_take_answer(const fy_frame *frame, const fy_step *step, const fy_row *answer,
                                          fy_condition when) {
    for (uint32_t i = 0; i < step->slot_count; i++)
        frame->slots[step->slots[i]] = answer->terms[i];
    return fy_both(frame->eval->formula, when, answer->condition);
}

#endif
