/* Seeded random pairs of games, written as tables, and how they differ by plain search. The second is made from the
 * first by changes that play cannot see, and then perhaps by one that it can. Nothing here uses ferry's searches. */
#ifndef FY_TESTS_GAME_PAIR_H
#define FY_TESTS_GAME_PAIR_H

#include "harness.h"

enum { PAIR_NODES = 20, PAIR_ROLES = 2, PAIR_MOVES = 3, NO_DIFFERENCE = -1 };

typedef struct {
    bool terminal;
    unsigned legal[PAIR_ROLES], goals[PAIR_ROLES]; /* Sets: of the moves m(0) on, and of 0, 50 and 100. */
    int children[PAIR_MOVES][PAIR_MOVES];          /* By joint move. */
    int percepts[PAIR_MOVES][PAIR_MOVES];          /* The first role's. */
} table_node;

typedef struct {
    int count, start;
    table_node nodes[PAIR_NODES];
} game_table;

/* Both roles move at once, and the second may be chance. The games may have cycles, and differ in their facts, their
 * syntax and the order of their roles. */
typedef struct {
    bool chance, percepts;
    bool endless_counter; /* The second has one, which nothing reads. */
    game_table tables[2];
    const fy_game *games[2];
    int distance; /* The fewest moves that show a difference, or NO_DIFFERENCE. */
    bool endless; /* There is none, and some line never ends. */
} game_pair;

game_pair random_game_pair(uint64_t seed);

/* Whether the line, which is of the first game, is legal in both and ends in a difference of that kind. */
bool line_shows(const game_pair *pair, const fy_term_vector *line, fy_keyword difference);

/* The same game in another syntax, or NULL if that cannot express it. */
const fy_game *converted(const fy_game *game, fy_syntax syntax);

#endif
