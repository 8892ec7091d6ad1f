/* The evaluator: what the rules say about one position. It defines their meaning.
 * An evaluator belongs to one thread. Any number of them may share a program and its static tables. */
#ifndef FY_EVAL_EVAL_H
#define FY_EVAL_EVAL_H

#include "base/budget.h"
#include "plan/statics.h"

typedef struct fy_eval fy_eval;

/* NULL when memory runs out. It starts with no facts and no moves. */
fy_eval *fy_eval_new(const fy_program *program, const fy_statics *statics);
void fy_eval_free(fy_eval *eval);

/* What one question may take before it is refused with FY_LIMIT, naming the rule that was at work. Steps and bytes are
 * counted the same on every machine. */
typedef struct {
    uint64_t steps;
    size_t bytes;
} fy_eval_limits;

#define FY_USUAL_EVAL_LIMITS ((fy_eval_limits){.steps = 100000000, .bytes = (size_t)384 << 20})

void fy_eval_set_limits(fy_eval *eval, fy_eval_limits limits);
/* The steps of all questions so far: a measure of effort that does not depend on the machine. */
uint64_t fy_eval_steps(const fy_eval *eval);

/* Lets a long derivation end with FY_STOPPED. The budget is borrowed, and may be NULL. */
void fy_eval_set_budget(fy_eval *eval, const fy_budget *budget);

/* Sets what true/1 holds for, in any order but with no repeats, and forgets the moves. Both copy their arrays. */
fy_status fy_eval_set_state(fy_eval *eval, const fy_term *const *facts, size_t count, fy_error *error);
/* Sets does/2: `roles[i]` makes `moves[i]`. */
fy_status fy_eval_set_moves(fy_eval *eval, const fy_term *const *roles, const fy_term *const *moves, size_t count,
                            fy_error *error);

/* The questions below replace the contents of the vector that they are given. After a failure, which is located in the
 * rule text, the evaluator is still usable. */

/* The values of a keyword's last argument, with no repeats and in no particular order. `first` is the first argument
 * of a keyword that has two, such as the role for FY_LEGAL, and otherwise NULL. FY_TERMINAL has one answer or none. */
fy_status fy_eval_ask(fy_eval *eval, fy_keyword keyword, const fy_term *first, fy_term_vector *answers,
                      fy_error *error);

/* The integers that FY_GOAL or FY_UTILITY gives a role, in ascending order. */
fy_status fy_eval_scores(fy_eval *eval, fy_keyword keyword, const fy_term *role, fy_int_vector *scores,
                         fy_error *error);

/* The instances of `literal`, a term of `relation` that may have variables. */
fy_status fy_eval_literal(fy_eval *eval, const fy_relation *relation, const fy_term *literal, fy_term_vector *instances,
                          fy_error *error);

/* The distinct instances of the head of a rule that need not belong to the program, in Prolog's order. `bindings`, if
 * not NULL, gives ground values to some of its variables. FY_INVALID if the rule is unsafe. It is planned afresh at
 * each call, so this suits prompts and explanations rather than searches. */
fy_status fy_eval_rule(fy_eval *eval, const fy_rule *rule, const fy_term *const *bindings, fy_term_vector *instances,
                       fy_error *error);

/* Likewise, but in Prolog-style rules an instance may hold variables, for what the body leaves unknown. */
fy_status fy_eval_rule_partly(fy_eval *eval, const fy_rule *rule, const fy_term *const *bindings,
                              fy_term_vector *instances, fy_error *error);

/* Whether one rule is safe when its head's first `given` arguments are bound and the others are wanted. */
fy_status fy_eval_check_rule(fy_eval *eval, const fy_rule *rule, size_t given, fy_error *error);

#endif
