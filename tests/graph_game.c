#include "graph_game.h"

#include "base/random.h"
#include "harness.h"

#include <string.h>

enum { HORIZON = 8 * GRAPH_NODES };

typedef enum { ONE_WINNER, SUM_OF_100, SUM_CHANGES_LATE, ANY_SUM, OUT_OF_RANGE, SCORING_COUNT } scoring;

static int below(fy_random *random, int limit) {
    return (int)fy_random_below(random, (uint32_t)limit);
}

static void draw_goals(graph_game *game, int number, scoring kind, fy_random *random) {
    static const int wild[] = {-50, 0, 100, 100, 150, 300, 400000, 500000};
    if (kind == SUM_CHANGES_LATE)
        kind = number < 2 * GRAPH_NODES / 3 ? SUM_OF_100 : ANY_SUM;
    int *goals = game->nodes[number].value.goals, winner = below(random, FY_MAX(game->roles, 2)), left = 100;
    for (int role = 0; role < game->roles; role++) {
        int share = role > 0 && role == game->roles - 1 ? left : 25 * below(random, left / 25 + 1);
        left -= share;
        goals[role] = kind == ONE_WINNER   ? 100 * (role == winner)
                      : kind == SUM_OF_100 ? share
                      : kind == ANY_SUM    ? 10 * FY_MIN(FY_MAX(below(random, 17) - 3, 0), 10)
                                           : wild[below(random, FY_COUNT(wild))];
    }
}

/* Most edges are short, so that lines are long, and a few leap, so that lines are of uneven length. */
static void draw_edges(graph_game *game, int number, bool in_turn, fy_random *random) {
    graph_node *node = &game->nodes[number];
    int stride = in_turn ? game->roles : 1, wanted = number == 0 ? GRAPH_EDGES : 1 + below(random, GRAPH_EDGES);
    for (int i = 0; i < wanted; i++) {
        int hops = below(random, 5) == 0 ? below(random, 16 / stride) : below(random, 3);
        int child = number + 1 + stride * (game->cyclic && below(random, 4) == 0 ? -1 - hops : hops);
        if (child >= 0 && child < GRAPH_NODES)
            node->edges[node->edge_count++] = child;
    }
    node->edge_count = (int)fy_sort_unique_ints(node->edges, (size_t)node->edge_count);
}

static const char *write_rules(const graph_game *game, bool in_turn, bool computed) {
    fy_text text = {0};
    for (int role = 0; role < game->roles; role++)
        fy_text_format(&text, "role(%d). after(%d, %d).\n", role, role, (role + 1) % game->roles);
    fy_text_add(&text, in_turn ? "init(turn(0)). next(turn(S)) :- true(turn(R)), after(R, S).\n"
                                 "moving(R) :- true(turn(R)).\n"
                               : "moving(R) :- true(at(N)), owner(N, R).\n");
    fy_text_add(&text, "init(at(0)). next(at(N)) :- does(_, go(N)). terminal :- true(at(N)), prize(N, _, _).\n"
                       "legal(R, go(M)) :- moving(R), true(at(N)), edge(N, M).\n"
                       "legal(R, wait) :- role(R), \\+ moving(R).\n");
    fy_text_add(&text, computed ? "goal(R, G) :- true(at(N)), prize(N, R, P), G is P + 0.\n"
                                : "goal(R, G) :- true(at(N)), prize(N, R, G).\n");
    for (int number = 0; number < GRAPH_NODES; number++) {
        const graph_node *node = &game->nodes[number];
        fy_text_format(&text, "owner(%d, %d).", number, node->owner);
        for (int i = 0; i < node->edge_count; i++)
            fy_text_format(&text, " edge(%d, %d).", number, node->edges[i]);
        for (int role = 0; node->terminal && role < game->roles; role++)
            fy_text_format(&text, " prize(%d, %d, %d).", number, role, node->value.goals[role]);
        fy_text_add(&text, "\n");
    }
    const char *rules = test_format("%s", fy_text_string(&text));
    fy_text_free(&text);
    return rules;
}

/* A higher goal, then less for the others, then to end sooner or, when behind, later. */
static bool prefers(int roles, int role, graph_value left, graph_value right) {
    int others = 0;
    bool behind = false;
    for (int other = 0; other < roles; other++) {
        others += left.goals[other] - right.goals[other];
        behind |= left.goals[other] > left.goals[role];
    }
    if (left.goals[role] != right.goals[role])
        return left.goals[role] > right.goals[role];
    if (others != 0)
        return others < 0;
    bool was_behind = false;
    for (int other = 0; other < roles; other++)
        was_behind |= right.goals[other] > right.goals[role];
    int left_haste = left.ends ? 2 * HORIZON - left.distance : 0,
        right_haste = right.ends ? 2 * HORIZON - right.distance : 0;
    return (behind ? -left_haste : left_haste) > (was_behind ? -right_haste : right_haste);
}

static graph_value best_child(const graph_value *values, int roles, const graph_node *node) {
    graph_value best = values[node->edges[0]];
    for (int i = 1; i < node->edge_count; i++)
        if (prefers(roles, node->owner, values[node->edges[i]], best))
            best = values[node->edges[i]];
    best.distance += best.ends;
    return best;
}

/* Each round looks one move further. What still changes in the second half of the rounds has no value. */
void induce_values(graph_node *nodes, int count, int roles) {
    graph_value *last = test_keep(FY_ALLOCATE(graph_value, (size_t)count));
    bool changed = true;
    for (int round = 0; changed && round < HORIZON; round++) {
        changed = false;
        for (int number = 0; number < count; number++)
            last[number] = nodes[number].value;
        for (graph_node *node = nodes; node < nodes + count; node++) {
            graph_value value = node->edge_count > 0 ? best_child(last, roles, node) : node->value;
            bool same_goals = memcmp(value.goals, node->value.goals, sizeof value.goals) == 0;
            bool same = same_goals && value.distance == node->value.distance;
            node->goals_settle = round < HORIZON / 2 || (node->goals_settle && same_goals);
            node->distance_settles = round < HORIZON / 2 || (node->distance_settles && same);
            node->value = value;
            changed |= !same || node->fewest_moves == round;
            for (int i = 0; node->fewest_moves == round && i < node->edge_count; i++)
                if (nodes[node->edges[i]].fewest_moves < 0)
                    nodes[node->edges[i]].fewest_moves = round + 1;
        }
    }
}

graph_game random_graph_game(uint64_t seed) {
    static const int role_counts[] = {2, 1, 2, 3};
    fy_random random = {seed};
    graph_game game = {role_counts[seed % FY_COUNT(role_counts)], .cyclic = below(&random, 2)};
    scoring kind = (scoring)(seed % SCORING_COUNT);
    bool in_turn = below(&random, 2);
    for (int number = 0; number < GRAPH_NODES; number++) {
        graph_node *node = &game.nodes[number];
        node->owner = in_turn ? number % game.roles : below(&random, game.roles);
        node->fewest_moves = number == 0 ? 0 : -1;
        if (number < GRAPH_NODES - 1 && (number < 2 || below(&random, 4) > 0))
            draw_edges(&game, number, in_turn, &random);
        node->terminal = node->value.ends =
            node->edge_count == 0 && (number == GRAPH_NODES - 1 || below(&random, 12) > 0);
        if (node->terminal)
            draw_goals(&game, number, kind, &random);
        for (int role = 0; !node->terminal && game.roles > 1 && role < game.roles; role++)
            node->value.goals[role] = 50;
    }
    game.rules = write_rules(&game, in_turn, below(&random, 4) == 0);
    induce_values(game.nodes, GRAPH_NODES, game.roles);
    return game;
}
