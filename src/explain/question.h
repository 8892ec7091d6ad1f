/* A goal that someone asks about a position. It calls legal, goal and utility as play does, with the role bound and
 * the other argument free, so that a cut gives the same answer here as in a game. */
#ifndef FY_EXPLAIN_QUESTION_H
#define FY_EXPLAIN_QUESTION_H

#include "game/game.h"

typedef struct {
    const fy_game *game;
    const fy_source *source; /* What the spans of `rule` point into, or NULL if it was not typed. Borrowed. */
    fy_rule rule;            /* Of no relation. Its head lists the named variables. */
    bool folds_static;       /* Its explanation does not go into what the rules look up that holds in every position. */
    fy_arena arena;
} fy_question;

/* Both leave *question fit for fy_question_free, whatever the result. `literal` is a ground term of `relation`. */
fy_status fy_question_parse(fy_question *question, const fy_game *game, const fy_source *source,
                            fy_diagnostics *diagnostics);
fy_status fy_question_of(fy_question *question, const fy_game *game, const fy_relation *relation,
                         const fy_term *literal, fy_error *error);
void fy_question_free(fy_question *question);

/* Replaces *answers by the instances of the rule's head. An error's span, if it has one, is in the game's text. */
fy_status fy_question_answers(const fy_question *question, fy_eval *eval, fy_term_vector *answers, fy_error *error);

/* As fy_eval_rule, for a copy of the question's rule that has been given another head or a part of its body. */
fy_status fy_question_solve(const fy_question *question, fy_eval *eval, const fy_rule *part,
                            const fy_term *const *bindings, fy_term_vector *instances, fy_error *error);

/* Whether a call of `relation` in a question is made for each role in turn, if it names none. */
bool fy_question_asks_by_role(const fy_program *program, const fy_relation *relation);
/* Whether it is made with its second argument free, whatever was written there. */
bool fy_question_asks_freely(const fy_program *program, const fy_relation *relation);

#endif
