/* Seeded random games in which roles move a token along the edges of a graph, and their values by plain backward
 * induction. Nothing here uses ferry's searches. */
#ifndef FY_TESTS_GRAPH_GAME_H
#define FY_TESTS_GRAPH_GAME_H

#include <stdbool.h>
#include <stdint.h>

enum { GRAPH_NODES = 30, GRAPH_ROLES = 3, GRAPH_EDGES = 3, GRAPH_MOST_EDGES = 15 };

typedef struct {
    int goals[GRAPH_ROLES]; /* Those of endless play unless it `ends`. */
    bool ends;
    int distance; /* 0 unless it ends. */
} graph_value;

typedef struct {
    int owner;
    int edge_count, edges[GRAPH_MOST_EDGES]; /* Ascending. With none, it is terminal or its owner is stuck. */
    bool terminal;
    graph_value value;
    bool goals_settle, distance_settles; /* In a cycle, they may change with the horizon for ever. */
    int fewest_moves;                    /* From the start, or -1 if it cannot be reached. */
} graph_node;

/* Fills in the values and `fewest_moves`, from those of the nodes without edges and of the start. */
void induce_values(graph_node *nodes, int count, int roles);

/* The state is at(N), from at(0). Roles are 0, 1 and 2. The owner's moves are go(N), and the others' is `wait`. */
typedef struct {
    int roles;
    bool cyclic;
    graph_node nodes[GRAPH_NODES];
    const char *rules; /* Freed when the test ends. */
} graph_game;

/* The seed also picks the kind: 1 to 3 roles, strict turns or not, cycles or not, and how the goals relate. */
graph_game random_graph_game(uint64_t seed);

#endif
