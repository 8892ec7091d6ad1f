/* The values on the graph table's edges. */
#include "harness.h"
#include "puzzles.h"

#include "base/random.h"
#include "search/graph/rank.h"
#include "syntax/print.h"

#define DUEL "role(a). role(b).\n"

static const struct {
    const char *name, *rules;
    size_t max_states;
    const char
        *ranking; /* Move, utility and distance, then ~ for an estimate or @ for endless play, and ! if proven. */
} rankings[] = {
    {"going back is worth less than going on",
     ROADS ALONE "road(0, 1). road(1, 0). road(0, 2). road(2, 3). prize(3, p, 100).", 99, "go(2) 100 2!, go(1) 100 4!"},
    {"a higher goal beats a nearer one",
     ROADS ALONE "road(0, 1). road(0, 2). road(2, 3). prize(1, p, 60). prize(3, p, 70).", 99,
     "go(2) 70 2!, go(1) 60 1!"},
    {"even a loss beats a trap or a dead end",
     ROADS ALONE "road(0, 1). road(1, 1). road(0, 2). road(0, 3). prize(3, p, 0).", 99,
     "go(3) 0 1!, go(1) 0 0@!, go(2) 0 0@!"},
    {"utility sees the move, and then come goal and 50",
     ROADS ALONE "road(0, P) :- between(1, 3, P). road(P, 4) :- between(1, 3, P). prize(4, p, 0).\n"
                 "utility(p, 70) :- does(p, go(3)). goal(p, 20) :- true(at(1)).",
     1, "go(3) 70 1~, go(2) 50 1~, go(1) 20 1~"},
    {"a proven win beats any estimate",
     ROADS ALONE "road(0, 1). road(0, 2). road(1, 3). prize(2, p, 100). utility(p, 500).", 1,
     "go(2) 100 1!, go(1) 500 1~"},
    {"a winner hurries", TAKING(4), 99, "take(1) 100 3!, take(2) 0 2!"},
    {"a loser delays", ROADS DUEL "owner(0, a). owner(2, b). road(0, 1). road(0, 2). road(2, 1). prize(1, b, 100).", 99,
     "go(2) 0 2!, go(1) 0 1!"},
    {"endless play is a draw",
     ROADS DUEL "owner(0, a). owner(1, b). road(0, 1). road(1, 0). road(0, 2). road(1, 3).\n"
                "prize(2, b, 100). prize(3, a, 100).",
     99, "go(1) 50 0@!, go(2) 0 1!"},
    {"of equal goals the mover takes the worst for the others",
     ROADS DUEL "role(c). owner(0, a). road(0, 1). road(0, 2).\n"
                "prize(1, a, 60). prize(1, b, 20). prize(1, c, 20). prize(2, a, 60). prize(2, b, 30).",
     99, "go(2) 60 1!, go(1) 60 1!"},
    {"a simultaneous move is worth its worst case", PENNIES, 99, "heads 0 1, tails 0 1"},
};

START_TEST(ranks_the_first_roles_moves) {
    const fy_game *game = load_rules(rankings[_i].rules);
    for (fy_engine_kind kind = FY_ENGINE_RULES; kind <= FY_ENGINE_CIRCUIT; kind++) {
        fy_ranking ranking = {0};
        fy_error error;
        ASSERT_OK(
            fy_rank_moves(engine_for(game, kind), 0, rankings[_i].max_states, &(fy_graph_options){0}, &ranking, &error),
            error);
        const char *text = "", *marks[] = {[FY_ENDS] = "", [FY_ESTIMATED] = "~", [FY_ENDLESS] = "@"};
        for (const fy_edge *move = ranking.moves.items; move < ranking.moves.items + ranking.moves.count; move++)
            text = test_format("%s%s%s %d %u%s%s", text, *text ? ", " : "", fy_brief(move->move, FY_SYNTAX_PROLOG).text,
                               (int)move->value.utility, move->value.distance, marks[move->value.outcome],
                               move->value.proven ? "!" : "");
        ck_assert_msg(strcmp(text, rankings[_i].ranking) == 0, "%s: %s", rankings[_i].name, text);
        free(ranking.moves.items);
    }
}
END_TEST

enum { PLACES = 14, PRIZES = 4, ROADS_OUT = 2 };

/* The last few places have prizes, which sum to 100. */
typedef struct {
    bool maximises[PLACES];
    int values[PLACES]; /* To the first role. */
    uint32_t roads[PLACES][ROADS_OUT];
} road_map;

static const char *draw_map(road_map *map, fy_random *random) {
    const char *rules = ROADS DUEL;
    for (int place = 0; place < PLACES; place++) {
        bool prize = place >= PLACES - PRIZES;
        int value = map->values[place] = prize ? 25 * (int)fy_random_below(random, 5) : FY_DRAW;
        map->maximises[place] = fy_random_below(random, 2);
        rules = test_format("%s owner(%d, %c).", rules, place, map->maximises[place] ? 'a' : 'b');
        if (prize)
            rules = test_format("%s prize(%d, a, %d). prize(%d, b, %d).", rules, place, value, place, 100 - value);
        for (size_t i = 0; !prize && i < ROADS_OUT; i++)
            rules =
                test_format("%s road(%d, %u).", rules, place, map->roads[place][i] = fy_random_below(random, PLACES));
    }
    return rules;
}

/* Minimax to a depth at which a deeper search changes nothing, with a draw at the limit. */
static void iterate_values(road_map *map) {
    for (size_t round = 0; round < (size_t)PLACES * PLACES; round++) {
        for (size_t place = 0; place < PLACES - PRIZES; place++) {
            int left = map->values[map->roads[place][0]], right = map->values[map->roads[place][1]];
            map->values[place] = map->maximises[place] ? FY_MAX(left, right) : FY_MIN(left, right);
        }
    }
}

START_TEST(every_proven_edge_of_a_cyclic_game_has_its_minimax_value) {
    fy_random random = {1};
    for (size_t round = 0; round < 100; round++) {
        road_map map;
        const fy_engine *engine = engine_for(load_rules(draw_map(&map, &random)), FY_ENGINE_RULES);
        iterate_values(&map);
        fy_graph graph;
        fy_error error;
        ASSERT_OK(fy_graph_start(&graph, engine, &(fy_graph_options){0}, &error), error);
        while (!fy_graph_complete(&graph)) {
            ASSERT_OK(fy_exploration_deepen(&graph.exploration, &error), error);
            ASSERT_OK(fy_graph_value(&graph, &error), error);
            for (size_t i = 0; i < graph.edges.count; i++) {
                const fy_graph_edge *edge = &graph.edges.items[i];
                const fy_term *first = fy_engine_move_term(engine, fy_graph_moves(&graph, i)[0]);
                const fy_term *move = first->arity ? first : fy_engine_move_term(engine, fy_graph_moves(&graph, i)[1]);
                ck_assert(edge->proven || !fy_graph_complete(&graph));
                if (edge->proven)
                    ck_assert_int_eq(fy_graph_utilities(&graph, i)[0], map.values[move->args[0]->value]);
                uint32_t onward = graph.nodes.items[edge->child].best_edge;
                if (edge->outcome != FY_ENDLESS)
                    ck_assert_uint_eq(edge->distance,
                                      onward == FY_NO_EDGE ? 1 : graph.edges.items[onward].distance + 1);
            }
        }
        fy_graph_free(&graph);
    }
}
END_TEST

START_TEST(the_last_move_belongs_to_the_role_that_is_not_waiting) {
    fy_graph graph;
    fy_error error;
    ASSERT_OK(
        fy_graph_start(&graph, engine_for(load_rules(TAKING(4)), FY_ENGINE_RULES), &(fy_graph_options){0}, &error),
        error);
    while (!fy_graph_complete(&graph))
        ASSERT_OK(fy_exploration_deepen(&graph.exploration, &error), error);
    ASSERT_OK(fy_graph_value(&graph, &error), error);
    ck_assert_uint_eq(graph.nodes.items[graph.edges.items[graph.edges.count - 1].parent].edge_count, 1);
    ck_assert_uint_eq(graph.nodes.items[graph.edges.items[graph.edges.count - 1].parent].mover, 1);
    fy_graph_free(&graph);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, ranks_the_first_roles_moves, rankings);
    tcase_add_test(tests, every_proven_edge_of_a_cyclic_game_has_its_minimax_value);
    tcase_add_test(tests, the_last_move_belongs_to_the_role_that_is_not_waiting);
}
