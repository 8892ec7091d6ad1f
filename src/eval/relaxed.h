/* The evaluator on a relaxed game, in which each fact and each move only might be true. This is what grounding uses. */
#ifndef FY_EVAL_RELAXED_H
#define FY_EVAL_RELAXED_H

#include "eval/eval.h"
#include "eval/formula.h"

/* From now on the facts and moves that are set are possibilities: in the order given, which for facts is the standard
 * one, they are the formula's inputs. Calling it again makes new plans, to suit what is possible by then. */
void fy_eval_relax(fy_eval *eval, fy_formula *formula);

typedef struct {
    const fy_term *term;
    fy_condition when;
} fy_possibility;

typedef struct {
    FY_VECTOR(fy_possibility) answers;
    fy_condition fault; /* When asking would raise an error. */
} fy_possibilities;

/* As fy_eval_ask, but with the condition for each answer. `only_rule`, if not NULL, is the one rule to use. */
fy_status fy_eval_possible(fy_eval *eval, fy_keyword keyword, const fy_term *first, const fy_rule *only_rule,
                           fy_possibilities *possible, fy_error *error);

/* Reads the value of a goal, which KIF may spell with leading zeros. */
bool fy_score_value(const fy_term *term, int *score);

#endif
