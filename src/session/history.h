/* The game in hand: the moves and edits made so far, and those that were undone. It is kept as terms and played on the
 * evaluator, so it needs no grounding and may pass through positions that play could never reach. */
#ifndef FY_SESSION_HISTORY_H
#define FY_SESSION_HISTORY_H

#include "game/position.h"
#include "session/terms.h"

typedef struct {
    fy_term_vector moves;          /* One for each role, or none if this is an edit. */
    fy_term_vector added, removed; /* By an edit. */
    fy_term_vector facts;          /* Afterwards, in the standard order. Known once the turn is taken. */
} fy_history_step;

typedef struct {
    const fy_game *game;
    fy_term_vector start;
    FY_VECTOR(fy_history_step) turns;
    size_t taken;         /* The turns after these are waiting to be redone. */
    fy_position position; /* As of the latest fy_history_look. */
    fy_term_vector moves; /* Likewise: the legal moves of all roles, or if it is masked, of the viewer. */
    bool masked;          /* Its client shows only what one role knows. */
    size_t viewer;
} fy_history;

/* One position of a stored match. */
typedef struct {
    size_t ply;
    bool has_state;
    fy_term_vector state; /* A set. It differs from what the moves before it lead to if the position was edited. */
    fy_term_vector does;  /* A move for each role, or none. Not yet known to be legal. */
} fy_match_line;

void fy_history_step_free(fy_history_step *turn);

/* The budget is borrowed. Free *history whatever the result. */
fy_status fy_history_open(fy_history *history, const fy_game *game, const fy_budget *budget, fy_error *error);
void fy_history_free(fy_history *history);
/* Forgets every turn, and begins at a set of facts. */
fy_status fy_history_start_at(fy_history *history, const fy_term_vector *facts, fy_error *error);

/* The position after the first `turns` of those taken. */
const fy_term_vector *fy_history_facts(const fy_history *history, size_t turns);
const fy_term_vector *fy_history_now(const fy_history *history);
size_t fy_history_moves_made(const fy_history *history);
/* The number of turns up to the latest edit, which is where everything since has followed from. */
size_t fy_history_origin(const fy_history *history);
/* Swaps the present position with other facts, for asking what would hold there. A second call puts it back. */
void fy_history_exchange(fy_history *history, fy_term_vector *facts);

/* Brings the evaluator and `position` to the present. */
fy_status fy_history_look(fy_history *history, fy_error *error);
/* A role's legal moves as of the latest look, in the standard order. Borrowed. */
fy_term_vector fy_history_legal(const fy_history *history, size_t role);

/* Takes *turn in place of any that were undone, and leaves it empty. A failure changes nothing. FY_INVALID if a move is
 * not legal, and then *culprit is its role; otherwise that is SIZE_MAX. */
fy_status fy_history_take(fy_history *history, fy_history_step *turn, size_t *culprit, fy_error *error);
/* The same for the first of the waiting turns. */
fy_status fy_history_redo(fy_history *history, size_t *culprit, fy_error *error);
/* Takes the edit that a stored line implies, if any, and then its moves. */
fy_status fy_history_follow(fy_history *history, const fy_match_line *line, fy_error *error);

/* Gives an empty history the turns of one for another game, all waiting to be redone. */
fy_status fy_history_adopt(fy_history *history, const fy_history *other, fy_error *error);

#endif
