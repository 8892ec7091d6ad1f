/* Seeded random games with symmetries planted in them, or nearly so, and their values by plain backward induction.
 * Three pieces move along the roads between nine places. Whoever cannot move has lost, and some positions are prizes.
 * Nothing here uses ferry's searches. */
#ifndef FY_TESTS_PLANTED_GAME_H
#define FY_TESTS_PLANTED_GAME_H

#include "game/engine.h"
#include "graph_game.h"

enum {
    PLANTED_PIECES = 3,
    PLANTED_PLACES = 9,
    PLANTED_POSITIONS = PLANTED_PLACES * PLANTED_PLACES * PLANTED_PLACES,
    PLANTED_NODES = 2 * PLANTED_POSITIONS,
};

/* What is changed after the symmetries have been planted, as a rule where play comes. */
typedef enum { NO_FLAW, ROAD_FOR_ALL, ROAD_FOR_ONE, GOAL_OFF, ENDING_OFF, FLAW_COUNT } planted_flaw;

/* The state is at(Piece, Place) and turn(Role). Roles are 0 and 1, and their goals add up to 100. The mover's moves are
 * go(Piece, Place), and the other's is `wait`. */
typedef struct {
    int roles;
    bool cyclic;
    bool mirrored; /* Place P is like place 8 - P. */
    int alike;     /* The first so many pieces are interchangeable. */
    planted_flaw flaw;
    graph_node nodes[PLANTED_NODES];
    const graph_node *start;
    const char *rules;
} planted_game;

/* For 1 or 2 roles. Half the seeds have a flaw. It is freed when the test ends. */
const planted_game *random_planted_game(uint64_t seed, int roles);

/* The node after the mover's move, which must be legal. */
const graph_node *planted_child(const planted_game *game, const graph_node *node, const fy_term *move);
/* The node of a packed state. */
const graph_node *planted_node(const planted_game *game, const fy_engine *engine, const uint64_t *state);

/* The highest goal that play can reach from the start of a puzzle, in the fewest moves. NULL if it can never end. */
const graph_node *planted_best_ending(const planted_game *game);

#endif
