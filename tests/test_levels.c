/* What the checker tells a designer: lost states, difficulty, and the table of several levels. */
#include "graph_game.h"
#include "harness.h"

#include "check/check.h"
#include "session/solve.h"

/* A walk from a to z. A level gives the doors. */
#define MAZE                                                                                                           \
    "role(me). init(in(a)). cycles_intended.\n"                                                                        \
    "legal(me, go(To)) :- true(in(From)), door(From, To).\n"                                                           \
    "next(in(To)) :- does(me, go(To)).\n"                                                                              \
    "terminal :- true(in(Room)), \\+ door(Room, _).\n"                                                                 \
    "goal(me, 100) :- true(in(z)), !.\n"                                                                               \
    "goal(me, 0).\n"

#define COUNTER "init(moves(0)). next(moves(N)) :- true(moves(M)), N is M + 1.\n"
#define CORRIDOR "door(a, b). door(b, c). door(c, d). door(d, e). door(e, f). door(f, z).\n"
#define WAYS_BACK "door(b, a). door(c, b). door(d, c). door(e, d). door(f, e).\n"

static fy_check_report screen(const char *rules, fy_engine_kind kind) {
    fy_check_report report;
    fy_error error;
    fy_check_options options = {.engine.kind = kind, .screening = true};
    ASSERT_OK(fy_check(load_rules(rules), &options, &report, &error), error);
    return report;
}

static bool can_win(const graph_game *game, int number) {
    return game->nodes[number].value.ends && game->nodes[number].value.goals[0] >= FY_WIN;
}

static bool has_edge(const graph_node *node, int child) {
    for (int i = 0; i < node->edge_count; i++)
        if (node->edges[i] == child)
            return true;
    return false;
}

START_TEST(lost_states_are_those_of_backward_induction) {
    size_t with_traps = 0;
    for (uint64_t seed = 1; seed < 240; seed += 4) {
        graph_game game = random_graph_game(seed);
        ck_assert_int_eq(game.roles, 1);
        size_t lost = 0, nearest = SIZE_MAX;
        for (int number = 0; number < GRAPH_NODES; number++) {
            const graph_node *node = &game.nodes[number];
            if (node->fewest_moves < 0 || node->terminal || can_win(&game, number))
                continue;
            lost++;
            nearest = FY_MIN(nearest, (size_t)node->fewest_moves);
        }
        fy_check_report report = screen(game.rules, seed % 8 == 1 ? FY_ENGINE_RULES : FY_ENGINE_CIRCUIT);
        const fy_puzzle_figures *puzzle = &report.puzzle;
        ck_assert_msg(puzzle->known && puzzle->lost_states == lost && puzzle->winnable == can_win(&game, 0),
                      "seed %d: %zu lost states, not %zu", (int)seed, puzzle->lost_states, lost);
        int place = 0;
        for (size_t ply = 0; ply < puzzle->trap.count; ply++) {
            int next = (int)puzzle->trap.items[ply]->args[0]->value;
            ck_assert(has_edge(&game.nodes[place], next));
            place = next;
        }
        ck_assert(lost == 0 ||
                  (puzzle->trap.count == nearest && !game.nodes[place].terminal && !can_win(&game, place)));
        with_traps += puzzle->trap.count > 0;
        fy_check_report_free(&report);
    }
    ck_assert_uint_ge(with_traps, 10);
}
END_TEST

/* Each walk takes the last edge every time, and stops short of an ending. */
START_TEST(the_repl_blames_the_move_that_backward_induction_does) {
    size_t blamed = 0;
    for (uint64_t seed = 1; seed < 160; seed += 4) {
        graph_game game = random_graph_game(seed);
        const char *line = "";
        int moves = 0, culprit = 0;
        for (int place = 0, next; moves < 8 && game.nodes[place].edge_count > 0; place = next) {
            next = game.nodes[place].edges[game.nodes[place].edge_count - 1];
            if (game.nodes[next].terminal)
                break;
            line = test_format("%s go(%d)", line, next);
            moves++;
            culprit = can_win(&game, place) && !can_win(&game, next) ? moves : culprit;
        }
        write_text("game.gdl", game.rules);
        const char *out = FERRY(test_format("%s\n", line), "game.gdl").out, *said = strstr(out, "After ");
        const char *expected = culprit == moves ? "After that move " : test_format("After move %d ", culprit);
        ck_assert_msg(culprit > 0 ? said && strstr(said, expected) : !said, "seed %d:\n%s", (int)seed, out);
        blamed += culprit > 0;
    }
    ck_assert_uint_ge(blamed, 5);
}
END_TEST

static const struct {
    const char *way;
    bool loses;
} pushes[] = {{"left", true}, {"right", false}};

/* The search gets no time, so only the learnt sets can tell. The limit on moves lies beyond a circuit's first horizon.
 */
START_TEST(knows_a_crate_in_a_corner_without_a_search) {
    const char *level = "level([\"########\", \"#.$@$xx#\", \"#......#\", \"########\"]). limit(40).";
    fy_text_input rules[] = {{.path = source_path("games/sokoban.gdl")}, {.text = level, .size = strlen(level)}};
    fy_rule_file file;
    fy_session session = {0};
    fy_error error;
    ck_assert_int_eq(fy_rule_file_load(&file, &(fy_rule_input){rules, .count = FY_COUNT(rules)}, NULL), FY_OK);
    ASSERT_OK(fy_session_open(&session, &file, &error), error);
    fy_terms *terms = file.game->terms;
    const fy_term *way = fy_atom(terms, pushes[_i].way);
    fy_history_step turn = {0};
    ck_assert(FY_PUSH(&turn.moves, fy_compound(terms, fy_atom(terms, "push"), 1, &way)));
    ASSERT_OK(fy_history_take(&session.history, &turn, &(size_t){0}, &error), error);
    fy_mistake mistake = fy_session_find_mistake(&session, 0, (fy_mistake_times){.searching = -1, .learning = 1e6});
    ck_assert(mistake.found == pushes[_i].loses && !mistake.was_winnable);
    fy_history_step_free(&turn);
    fy_session_free(&session);
    fy_rule_file_free(&file);
}
END_TEST

static const struct {
    const char *name, *level;
    size_t lost_states;
    fy_difficulty difficulty;
} mazes[] = {
    {"a corridor", CORRIDOR, 0, {6, 0, 0, 0, 4}},
    {"going back is no decision", CORRIDOR WAYS_BACK, 0, {6, 0, 0, 0, 4}},
    {"nor is it with a counter that ends nothing", CORRIDOR WAYS_BACK COUNTER, 0, {6, 0, 0, 0, 4}},
    {"a side room", CORRIDOR "door(b, side). door(side, b).", 0, {6, 1, 0, 0, 5}},
    {"a pit in plain sight", CORRIDOR "door(a, p). door(p, q). door(q, pit).", 2, {6, 1, 1, 1.0 / 7, 4}},
    {"a pit out of sight", CORRIDOR "door(a, p). door(p, q). door(q, r). door(r, pit).", 3, {6, 1, 1, 1.0 / 7, 5}},
    {"a loop with no way out", CORRIDOR "door(a, p). door(p, q). door(q, p).", 2, {6, 1, 1, 1.0 / 7, 6}},
    {"a pit beside one of two ways",
     "door(a, b). door(a, c). door(b, z). door(c, z). door(c, pit).",
     0,
     {2, 0.5, 0.5, 1.0 / 7, 1}},
};

static const char *described(const char *name, size_t lost_states, const fy_difficulty *difficulty) {
    return test_format("%s: %zu lost, %u moves, %.3f decisions, %.3f critical, %.3f losing, effort %zu", name,
                       lost_states, difficulty->length, difficulty->decisions, difficulty->critical,
                       difficulty->losing_share, difficulty->effort);
}

START_TEST(measures_difficulty) {
    fy_check_report report = screen(test_format(MAZE "%s", mazes[_i].level), FY_ENGINE_RULES);
    ck_assert_str_eq(described(mazes[_i].name, report.puzzle.lost_states, &report.puzzle.difficulty),
                     described(mazes[_i].name, mazes[_i].lost_states, &mazes[_i].difficulty));
    fy_check_report_free(&report);
}
END_TEST

START_TEST(a_limit_on_moves_adds_lost_states_but_no_traps) {
    const char *rules =
        MAZE CORRIDOR WAYS_BACK COUNTER "door(c, p). door(p, q). door(q, p). terminal :- true(moves(12)).";
    fy_check_report report = screen(rules, _i ? FY_ENGINE_CIRCUIT : FY_ENGINE_RULES);
    ck_assert_uint_eq(report.puzzle.lost_states, 15); /* 9 in the loop, and 6 too late in the corridor. */
    ck_assert_uint_eq(report.puzzle.positions, 9);
    ck_assert_uint_eq(report.puzzle.lost_positions, 2);
    ck_assert_double_eq(report.puzzle.difficulty.decisions, 1);
    fy_check_report_free(&report);
}
END_TEST

static void write_levels(void) {
    write_text("maze.gdl", MAZE);
    write_text("easy.gdl", CORRIDOR);
    write_text("trap.gdl", CORRIDOR "door(a, p). door(p, q). door(q, p).");
    write_text("shut.gdl", "door(a, b).");
    write_text("broken.gdl", "door(a, b");
    write_text("blank.gdl", "\n");
    write_text("odd.jsonl", "{\"state\":[\"(room c)\"]}\n\n{\"state\":7}\n");
    write_text("whole.gdl", ":- include('maze.gdl').\n" CORRIDOR);
    write_text("starts.jsonl", "{\"state\":[\"(in c)\"]}\n\n{\"state\":[\"(in f)\"]}\n");
}

#define HEADINGS "       states  lost  moves   ways  decisions  critical  losing     effort  notes\n"
#define EASY "            7    0%      6      1        0.0       0.0      0%          4\n"
#define TRAP "            9   25%      6      1        1.0       1.0     14%          6\n"

static const struct {
    const char *arguments;
    int status;
    const char *printed;
} tables[] = {
    {"maze.gdl easy.gdl trap.gdl", 0, "level   " HEADINGS "easy.gdl" EASY "trap.gdl" TRAP},
    {"maze.gdl --with easy.gdl trap.gdl", 0, "level   " HEADINGS "easy.gdl" EASY "trap.gdl" TRAP},
    {"easy.gdl maze.gdl trap.gdl", 0, "level   " HEADINGS "easy.gdl" EASY "trap.gdl" TRAP},
    {"whole.gdl nim", 0, "whole.gdl" EASY "nim  "},
    {"whole.gdl nim", 0, "  first wins 100:0\n"},
    {"maze.gdl shut.gdl easy.gdl", 1, "  unwinnable\neasy.gdl" EASY},
    {"maze.gdl broken.gdl easy.gdl", 3, "  cannot-load\neasy.gdl  " EASY},
    {"maze.gdl easy.gdl missing.gdl", 3, "  cannot-load\n"},
    {"maze.gdl easy.gdl blank.gdl", 3, "  cannot-load\n"},
    {"whole.gdl odd.jsonl", 3, "unknown-fact"},
    {"whole.gdl odd.jsonl --json", 3, "\"file\":\"odd.jsonl\",\"line\":3,\"column\":1,\"message\":\"not a JSON object"},
    {"whole.gdl --start starts.jsonl", 0, "\nstarts.jsonl:1            5    0%      4 "},
    {"whole.gdl starts.jsonl", 0, "\nstarts.jsonl:3            2    0%      1 "},
    {"maze.gdl easy.gdl trap.gdl --json", 0,
     "},{\"file\":\"trap.gdl\",\"loaded\":true,\"exhaustive\":true,\"states\":9,"},
    {"maze.gdl broken.gdl easy.gdl --json", 3,
     "{\"levels\":[{\"file\":\"broken.gdl\",\"loaded\":false,\"findings\":[{"},
    {"maze.gdl --with trap.gdl --json", 0,
     "\"lost_states\":2,\"core_lost_states\":null,\"shortest_trap\":[[\"(go p)\"]],"},
};

START_TEST(prints_a_row_for_each_level) {
    write_levels();
    run_result result = run_ferry(NULL, test_format("check --seconds 600 --threads 1 %s", tables[_i].arguments));
    ASSERT_EXIT(result, tables[_i].status);
    ASSERT_CONTAINS(result.out, tables[_i].printed);
}
END_TEST

START_TEST(refuses_a_pipe_that_each_level_would_read) {
    write_levels();
    run_result result = FERRY("door(z, a).", "check", "maze.gdl", "easy.gdl", "trap.gdl", "--with", "-");
    ASSERT_EXIT(result, 2);
    ASSERT_CONTAINS(result.err, "must be a file and not a pipe");
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, lost_states_are_those_of_backward_induction);
    tcase_add_test(tests, the_repl_blames_the_move_that_backward_induction_does);
    ADD_TABLE_TEST(tests, knows_a_crate_in_a_corner_without_a_search, pushes);
    ADD_TABLE_TEST(tests, measures_difficulty, mazes);
    tcase_add_loop_test(tests, a_limit_on_moves_adds_lost_states_but_no_traps, 0, 2);
    ADD_TABLE_TEST(tests, prints_a_row_for_each_level, tables);
    tcase_add_test(tests, refuses_a_pipe_that_each_level_would_read);
}
