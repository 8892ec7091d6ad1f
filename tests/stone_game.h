/* Seeded random games in which two roles put stones on six cells, and their values by plain backward induction. A role
 * wins by holding all of a line. A stone may take or turn another, so that threats come and go, and play may cycle.
 * Nothing here uses ferry's searches. */
#ifndef FY_TESTS_STONE_GAME_H
#define FY_TESTS_STONE_GAME_H

#include "base/random.h"
#include "game/engine.h"
#include "graph_game.h"
#include "harness.h"

/* A node's number has a digit for each cell, in base 3, and above those the turn. */
enum { STONE_CELLS = 6, STONE_BOARDS = 729, STONE_NODES = 2 * STONE_BOARDS, STONE_LINES = 4 };

static const int stone_weights[STONE_CELLS] = {1, 3, 9, 27, 81, 243};

/* The state is stone(Cell, Role) and turn(Role). The mover's moves are put(Cell), and the other's is `wait`. */
typedef struct {
    int lines[2][STONE_LINES]; /* By role: sets of cells. */
    int victims[STONE_CELLS];  /* Where a stone that is put here hits one of the other role's, or -1. */
    bool turning;              /* That one changes sides. Otherwise it is taken off. */
    bool misere;               /* A line loses. */
    int full_board;            /* The first role's goal there, or -1 if the game is stuck. */
    graph_node nodes[STONE_NODES];
    const char *rules;
} stone_game;

static inline int stone_on(int node, int cell) {
    return node / stone_weights[cell] % 3 - 1;
}

static inline int after_stone(const stone_game *game, int node, int cell) {
    int mover = node / STONE_BOARDS, victim = game->victims[cell];
    if (victim >= 0 && stone_on(node, victim) == !mover)
        node += ((game->turning ? mover : -1) - !mover) * stone_weights[victim];
    return (node + (mover + 1) * stone_weights[cell] + STONE_BOARDS) % STONE_NODES;
}

static inline bool holds_line(const stone_game *game, int node, int role) {
    int held = 0;
    for (int cell = 0; cell < STONE_CELLS; cell++)
        held |= (stone_on(node, cell) == role) << cell;
    for (int i = 0; i < STONE_LINES; i++)
        if ((game->lines[role][i] & ~held) == 0)
            return true;
    return false;
}

static inline graph_node make_stone_node(const stone_game *game, int number) {
    graph_node node = {.owner = number / STONE_BOARDS, .fewest_moves = number == 0 ? 0 : -1};
    int holder = holds_line(game, number, 0) ? 0 : holds_line(game, number, 1) ? 1 : -1;
    for (int cell = 0; holder < 0 && cell < STONE_CELLS; cell++)
        if (stone_on(number, cell) < 0)
            node.edges[node.edge_count++] = after_stone(game, number, cell);
    node.terminal = node.value.ends = holder >= 0 || (node.edge_count == 0 && game->full_board >= 0);
    node.value.goals[0] = holder >= 0 ? 100 * (holder == game->misere) : node.terminal ? game->full_board : 50;
    node.value.goals[1] = 100 - node.value.goals[0];
    return node;
}

static inline const char *write_stone_rules(const stone_game *game) {
    const char *rules = test_format(
        "role(0). role(1). after(0, 1). after(1, 0). init(turn(0)). next(turn(S)) :- true(turn(R)), after(R, S).\n"
        "legal(R, put(C)) :- true(turn(R)), between(0, 5, C), \\+ true(stone(C, _)).\n"
        "legal(R, wait) :- role(R), \\+ true(turn(R)).\n"
        "hit(V, R) :- does(R, put(C)), victim(C, V), after(R, S), true(stone(V, S)).\n"
        "next(stone(C, R)) :- does(R, put(C)) ; true(stone(C, R)), \\+ hit(C, _) %s.\n"
        "score(%d) :- holds(0), !. score(%d) :- holds(1), !. score(G) :- \\+ legal(_, put(_)), G = %d, G >= 0.\n"
        "terminal :- score(G), G >= 0. goal(0, G) :- score(G). goal(1, G) :- score(S), G is 100 - S.\n",
        game->turning ? "; hit(C, R)" : "", 100 * !game->misere, 100 * game->misere, game->full_board);
    for (int cell = 0; cell < STONE_CELLS; cell++)
        rules = test_format("%svictim(%d, %d). ", rules, cell, game->victims[cell]);
    for (int i = 0; i < 2 * STONE_LINES; i++) {
        rules = test_format("%s\nholds(R) :- R = %d", rules, i % 2);
        for (int cell = 0; cell < STONE_CELLS; cell++)
            if (game->lines[i % 2][i / 2] >> cell & 1)
                rules = test_format("%s, true(stone(%d, R))", rules, cell);
        rules = test_format("%s.", rules);
    }
    return rules;
}

/* Three in four are their own mirror image, but for one line of a third of those. It is freed when the test ends. */
static inline const stone_game *random_stone_game(uint64_t seed) {
    static const int full_boards[] = {50, 50, 0, 100, 30, -1};
    stone_game *game = test_keep(FY_ALLOCATE(stone_game, 1));
    fy_random random = {seed};
    bool mirrored = fy_random_below(&random, 4), flawed = !fy_random_below(&random, 3);
    game->turning = !fy_random_below(&random, 3);
    game->misere = !fy_random_below(&random, 4);
    game->full_board = full_boards[fy_random_below(&random, FY_COUNT(full_boards))];
    for (int cell = 0; cell < STONE_CELLS; cell++) {
        int victim = (int)fy_random_below(&random, 2 * STONE_CELLS) - STONE_CELLS, image = STONE_CELLS - 1 - cell;
        if (mirrored && image < cell)
            victim = game->victims[image] < 0 ? -1 : STONE_CELLS - 1 - game->victims[image];
        game->victims[cell] = victim < 0 || victim == cell ? -1 : victim;
    }
    for (int i = 0; i < 2 * STONE_LINES; i++) {
        int *line = &game->lines[i % 2][i / 2];
        bool copied = mirrored && i / 2 % 2 && !(flawed && i == 2);
        for (int cell = 0; copied && cell < STONE_CELLS; cell++)
            *line |= (line[-1] >> cell & 1) << (STONE_CELLS - 1 - cell);
        while (__builtin_popcount((unsigned)*line) < 3)
            *line |= 1 << fy_random_below(&random, STONE_CELLS);
    }
    for (int number = 0; number < STONE_NODES; number++)
        game->nodes[number] = make_stone_node(game, number);
    induce_values(game->nodes, STONE_NODES, 2);
    game->rules = write_stone_rules(game);
    return game;
}

/* The node after the mover's move. */
static inline const graph_node *stone_child(const stone_game *game, const graph_node *node, const fy_term *move) {
    return &game->nodes[after_stone(game, (int)(node - game->nodes), (int)move->args[0]->value)];
}

/* The node of a packed state. */
static inline const graph_node *stone_node(const stone_game *game, const fy_engine *engine, const uint64_t *state) {
    fy_term_vector facts = {0};
    fy_error error;
    if (fy_engine_unpack(engine, state, &facts, &error) != FY_OK)
        ck_abort_msg("%s", error.message);
    int64_t number = 0;
    for (size_t i = 0; i < facts.count; i++) {
        const fy_term *const *args = facts.items[i]->args;
        number += facts.items[i]->arity == 2 ? stone_weights[args[0]->value] * (args[1]->value + 1)
                                             : STONE_BOARDS * args[0]->value;
    }
    free((void *)facts.items);
    return &game->nodes[number];
}

#endif
