/* The evaluator on a relaxed game, in which each fact and each move only might be true. This is what grounding uses. */
#ifndef FY_EVAL_RELAXED_H
#define FY_EVAL_RELAXED_H

#include "eval/eval.h"
#include "eval/places.h"

/* From now on the facts and moves that are set are possibilities: in the order given, which for facts is the standard
 * one, they are the formula's inputs. Calling it again makes new plans, to suit what is possible by then. */
void fy_eval_relax(fy_eval *eval, fy_formula *formula);

/* Says that the facts just set include places and their fillings, until others are set. Answers may then have places
 * in them, which fy_eval_places explains. It is NULL otherwise. */
fy_status fy_eval_use_places(fy_eval *eval, fy_error *error);
fy_places *fy_eval_places(const fy_eval *eval);

typedef struct {
    fy_possibility_vector answers;
    fy_condition fault; /* When asking would raise an error. */
} fy_possibilities;

/* As fy_eval_ask, but with the condition for each answer, which for FY_VIEW is a whole view(Row, Column, Text).
 * `only_rule`, if not NULL, is the one rule to use. */
fy_status fy_eval_possible(fy_eval *eval, fy_keyword keyword, const fy_term *first, const fy_rule *only_rule,
                           fy_possibilities *possible, fy_error *error);

/* Whether a question has passed the limits that were last set. */
bool fy_eval_overran(const fy_eval *eval);

/* Reads the value of a goal, which KIF may spell with leading zeros. */
bool fy_score_value(const fy_term *term, int *score);

#endif
