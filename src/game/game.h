/* A loaded game. It does not change, so threads may share it. */
#ifndef FY_GAME_GAME_H
#define FY_GAME_GAME_H

#include "eval/eval.h"
#include "syntax/source.h"

typedef struct {
    const fy_source *source;
    fy_terms *terms;
    fy_program program;
    fy_statics statics;
    fy_term_vector roles;   /* In file order. */
    fy_term_vector initial; /* In the standard order. */
    bool start_given;       /* `initial` is the user's own position, and not that of init. */
    size_t chance;          /* The role `random`, which picks uniformly among its legal moves, or FY_NO_ROLE. */
    bool has_percepts;      /* A role is told what sees/2 gives it, and not the others' moves. */
} fy_game;

#define FY_NO_ROLE SIZE_MAX

static inline bool fy_has_chance_or_secrets(const fy_game *game) {
    return game->chance != FY_NO_ROLE || game->has_percepts;
}

/* Every role but chance's is a player. */
static inline size_t fy_player_count(const fy_game *game) {
    return game->roles.count - (game->chance != FY_NO_ROLE);
}

static inline size_t fy_player_role(const fy_game *game, size_t player) {
    return player + (player >= game->chance);
}

/* Parses and checks the rules. `source` gains the files that they name. It is borrowed, and must outlive the game. On
 * failure *game is NULL. Warnings may be reported either way. */
fy_status fy_game_load(fy_source *source, fy_syntax syntax, fy_game **game, fy_diagnostics *diagnostics);
/* The same, or FY_STOPPED if the budget runs out first. */
fy_status fy_game_load_within(fy_source *source, fy_syntax syntax, const fy_budget *budget, fy_game **game,
                              fy_diagnostics *diagnostics);
void fy_game_free(fy_game *game);

/* An evaluator at the initial state. NULL when memory runs out. */
fy_eval *fy_game_evaluator(const fy_game *game);

#endif
