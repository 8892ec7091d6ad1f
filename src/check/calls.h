/* Where the rules call and define things. */
#ifndef FY_CHECK_CALLS_H
#define FY_CHECK_CALLS_H

#include "explain/goals.h"
#include "game/game.h"

/* Appends the calls within a goal, which may be NULL, in the order written. False when memory runs out. */
bool fy_goal_calls(const fy_goal *goal, fy_goal_list *calls);

bool fy_is_keyword(const fy_program *program, const fy_relation *relation);

/* The fact by which an author says that play is meant to be able to go round. */
#define FY_CYCLES_INTENDED "cycles_intended"

bool fy_intends_cycles(const fy_program *program);

/* Whether the engine calls this relation, with the role bound and the other argument free. */
bool fy_takes_role(const fy_program *program, const fy_relation *relation);

/* Whether the rule only carries a fact over into the next state. */
bool fy_is_frame_rule(const fy_program *program, const fy_rule *rule);

/* Where a finding about a keyword belongs: at its first rule for `role`, which may be NULL; failing that, where the
 * role is declared. */
fy_span fy_keyword_span(const fy_game *game, fy_keyword keyword, const fy_term *role);

/* The text at a span on one line, cut to fit in a message. */
typedef struct {
    char text[100];
} fy_quotation;

fy_quotation fy_quote(const fy_game *game, fy_span span);

#endif
