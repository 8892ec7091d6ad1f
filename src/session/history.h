/* The game in hand: the moves and edits made so far, and those that were undone. It is kept as terms and played on the
 * evaluator, so it needs no grounding and may pass through positions that play could never reach. */
#ifndef FY_SESSION_HISTORY_H
#define FY_SESSION_HISTORY_H

#include "game/position.h"

typedef struct {
    fy_term_vector moves;          /* One for each role, or none if this is an edit. */
    fy_term_vector added, removed; /* By an edit. */
    fy_term_vector facts;          /* Afterwards, in the standard order. Known once the turn is taken. */
} fy_repl_turn;

typedef struct {
    const fy_game *game;
    FY_VECTOR(fy_repl_turn) turns;
    size_t taken;         /* The turns after these are waiting to be redone. */
    fy_position position; /* As of the latest fy_timeline_look. */
    fy_term_vector moves; /* Likewise: the legal moves of all roles. */
} fy_timeline;

void fy_repl_turn_free(fy_repl_turn *turn);
bool fy_terms_have(const fy_term_vector *terms, const fy_term *term);

/* The budget is borrowed. Free *timeline whatever the result. */
fy_status fy_timeline_open(fy_timeline *timeline, const fy_game *game, const fy_budget *budget, fy_error *error);
void fy_timeline_free(fy_timeline *timeline);

/* The position after the first `turns` of those taken. */
const fy_term_vector *fy_timeline_facts(const fy_timeline *timeline, size_t turns);
const fy_term_vector *fy_timeline_now(const fy_timeline *timeline);
size_t fy_timeline_moves_made(const fy_timeline *timeline);

/* Brings the evaluator and `position` to the present. */
fy_status fy_timeline_look(fy_timeline *timeline, fy_error *error);
/* A role's legal moves as of the latest look, in the standard order. Borrowed. */
fy_term_vector fy_timeline_legal(const fy_timeline *timeline, size_t role);

/* Takes *turn in place of any that were undone, and leaves it empty. A failure changes nothing. FY_INVALID if a move is
 * not legal, and then *culprit is its role; otherwise that is SIZE_MAX. */
fy_status fy_timeline_take(fy_timeline *timeline, fy_repl_turn *turn, size_t *culprit, fy_error *error);
/* The same for the first of the waiting turns. */
fy_status fy_timeline_redo(fy_timeline *timeline, size_t *culprit, fy_error *error);

/* Gives an empty timeline the turns of one for another game, all waiting to be redone. */
fy_status fy_timeline_adopt(fy_timeline *timeline, const fy_timeline *other, fy_error *error);

#endif
