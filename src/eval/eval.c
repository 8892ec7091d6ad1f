/* The evaluator's life, and the position that it looks at. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's switch for MAP_ANONYMOUS. */
#include "eval/frame.h"
#include "eval/relaxed.h"

#include <string.h>
#include <sys/mman.h>

/* What is remembered across positions is dropped when it grows past this. */
enum { MOST_KEPT_BYTES = 64 << 20 };

/* The stack is mapped, so that only the few pages which are used count against a memory budget. */
#define STACK_BYTES (FY_STACK_SLOTS * sizeof(const fy_term *))

fy_eval *fy_eval_new(const fy_program *program, const fy_statics *statics) {
    fy_eval *eval = FY_ALLOCATE(fy_eval, 1);
    if (!eval)
        return NULL;
    eval->planner = (fy_planner){program, statics, &eval->facts, &eval->moves, .relaxed = false};
    eval->limits = FY_USUAL_EVAL_LIMITS;
    void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    eval->top = eval->slots = (const fy_term **)stack;
    if (stack != MAP_FAILED)
        return eval;
    free(eval);
    return NULL;
}

static void forget_places(fy_eval *eval) {
    if (!eval->places)
        return;
    fy_forget_from(eval, FY_STATIC); /* Even a static relation may have been asked about one. */
    fy_places_free(eval->places);
    free(eval->places);
    eval->places = NULL;
}

void fy_eval_free(fy_eval *eval) {
    if (!eval)
        return;
    forget_places(eval);
    fy_planner_free(&eval->planner);
    for (int scope = 0; scope < FY_SCOPE_COUNT; scope++)
        fy_table_free(&eval->tables[scope]);
    fy_fact_index_free(&eval->fact_index);
    fy_map_free(&eval->rule_questions);
    free((void *)eval->facts.items);
    free((void *)eval->moves.items);
    free((void *)eval->scratch.items);
    fy_unifier_free(&eval->unifier);
    munmap((void *)eval->slots, STACK_BYTES);
    free((void *)eval->agenda.items);
    free(eval->unfinished.items);
    free(eval);
}

void fy_forget_from(fy_eval *eval, fy_scope first) {
    for (int scope = (int)first; scope < FY_SCOPE_COUNT; scope++)
        fy_table_clear(&eval->tables[scope]);
}

static void forget_plans(fy_eval *eval) {
    fy_forget_from(eval, FY_STATIC);
    fy_planner_free(&eval->planner);
    fy_fact_index_free(&eval->fact_index);
    fy_map_clear(&eval->rule_questions);
    memset((void *)eval->questions, 0, sizeof eval->questions);
}

void fy_forget_if_crowded(fy_eval *eval) {
    if (eval->planner.arena.bytes > MOST_KEPT_BYTES + 4096 * eval->planner.program->rules.count)
        forget_plans(eval);
    else if (eval->tables[FY_STATIC].arena.bytes > MOST_KEPT_BYTES)
        fy_forget_from(eval, FY_STATIC);
}

void fy_eval_relax(fy_eval *eval, fy_formula *formula) {
    eval->formula = formula;
    eval->planner.relaxed = true;
    forget_plans(eval);
}

fy_status fy_eval_use_places(fy_eval *eval, fy_error *error) {
    FY_NEED(eval->places = FY_ALLOCATE(fy_places, 1), error);
    *eval->places = (fy_places){eval->planner.program->terms, eval->formula, .steps = &eval->steps};
    return fy_places_index(eval->places, &eval->facts) ? FY_OK : fy_out_of_memory(error);
}

fy_places *fy_eval_places(const fy_eval *eval) {
    return eval->places;
}

/* Fills `rows` with terms of a keyword: name(last), or name(first, last). */
static fy_status set_rows(fy_eval *eval, fy_keyword keyword, const fy_term *const *firsts, const fy_term *const *lasts,
                          size_t count, fy_error *error) {
    const fy_program *program = eval->planner.program;
    const fy_relation *relation = program->keywords[keyword];
    fy_term_vector *rows = keyword == FY_TRUE ? &eval->facts : &eval->moves;
    rows->count = 0;
    FY_NEED(FY_RESERVE(rows, count), error);
    for (size_t i = 0; i < count; i++) {
        const fy_term *args[] = {firsts ? firsts[i] : NULL, lasts[i]};
        FY_NEED(rows->items[i] = fy_compound(program->terms, relation->name, relation->arity, args + !firsts), error);
    }
    rows->count = count;
    eval->steps += 2 * count;
    return FY_OK;
}

/* Joins are ordered by the state that is current when they are planned, which is often a board that is nearly empty. So
 * they are planned afresh when it has doubled, if running them has come to cost far more than planning did. */
static void replan_if_outgrown(fy_eval *eval, size_t facts) {
    enum { FEW_FACTS = 8, LEAST_STEPS = 100000 };
    bool is_planned = eval->planner.arena.bytes > 0;
    if (is_planned && (facts <= 2 * eval->facts_at_planning + FEW_FACTS ||
                       eval->steps < eval->steps_at_planning + LEAST_STEPS + eval->planner.arena.bytes))
        return;
    if (is_planned)
        forget_plans(eval);
    eval->facts_at_planning = facts;
    eval->steps_at_planning = eval->steps;
}

fy_status fy_eval_set_state(fy_eval *eval, const fy_term *const *facts, size_t count, fy_error *error) {
    fy_forget_if_crowded(eval);
    forget_places(eval);
    fy_forget_from(eval, FY_PER_STATE);
    eval->moves.count = 0;
    eval->facts_in_order = eval->formula != NULL;
    if (eval->formula)
        return set_rows(eval, FY_TRUE, NULL, facts, count, error);
    replan_if_outgrown(eval, count);
    eval->steps += 2 * count;
    FY_NEED(fy_fact_index_set(&eval->fact_index, eval->planner.program, facts, count, &eval->facts, eval->top), error);
    return FY_OK;
}

fy_status fy_eval_set_moves(fy_eval *eval, const fy_term *const *roles, const fy_term *const *moves, size_t count,
                            fy_error *error) {
    fy_forget_from(eval, FY_PER_MOVE);
    return set_rows(eval, FY_DOES, roles, moves, count, error);
}
