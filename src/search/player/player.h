/* A player chooses moves. It picks its own engine and search, and keeps what it has learnt from one move to the next.
 * A player belongs to one thread at a time, though it may start others. */
#ifndef FY_SEARCH_PLAYER_PLAYER_H
#define FY_SEARCH_PLAYER_PLAYER_H

#include "search/core/valuation.h"

typedef enum {
    FY_PLAYER_AUTO,      /* Whichever search suits the game. */
    FY_PLAYER_RANDOM,    /* A uniformly random legal move. */
    FY_PLAYER_DEEPENING, /* Depth-limited search, one move deeper each time round. */
    FY_PLAYER_MCTS,      /* Monte Carlo tree search. */
    FY_PLAYER_KIND_COUNT
} fy_player_kind;

/* The names are "auto", "random", "deepening" and "mcts". */
bool fy_player_named(const char *name, fy_player_kind *kind);

/* Zeroed options are the defaults. */
typedef struct {
    fy_player_kind kind;
    fy_engine_kind engine;
    unsigned threads; /* 0 for every core. */
    uint64_t seed;
    const fy_term_vector *start; /* A position that all later ones follow from, or NULL for the initial one. Copied. */
} fy_player_options;

typedef struct fy_player fy_player;

/* NULL when memory runs out. The game must outlive the player. */
fy_player *fy_player_new(const fy_game *game, const fy_player_options *options);
void fy_player_free(fy_player *player);

/* Chooses a legal move for the role with that index in the game's `roles`. Any position and role may be asked about,
 * in any order. A budget that runs out is no failure: the choice is the best so far. Without a deadline the player
 * does a fixed amount of work, so that on one thread the seed decides the move, except that `auto` gives a hard puzzle
 * two seconds. A forced move is returned at once. FY_INVALID if the game is over or the role has no move. Never
 * FY_HORIZON. */
fy_status fy_player_choose(fy_player *player, const fy_term_vector *facts, size_t role, const fy_budget *budget,
                           fy_decision *choice, fy_error *error);

/* Spends the budget on a position for the sake of later choices: before a match begins, or while others move. */
fy_status fy_player_ponder(fy_player *player, const fy_term_vector *facts, size_t role, const fy_budget *budget,
                           fy_error *error);

/* Waits, within the budget, for the player's circuit to be built. Otherwise that takes time from the first moves. */
fy_status fy_player_prepare(fy_player *player, const fy_budget *budget, fy_error *error);

#endif
