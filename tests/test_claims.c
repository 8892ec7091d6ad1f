/* Whatever is called proven, sure or shortest, against backward induction. It uses the program and the public
 * library, as a user would, except to force the proof search on games that are too small to need it. */
#include "graph_game.h"
#include "harness.h"
#include "puzzles.h"
#include "search/core/breadth_first.h"
#include "search/proof/value.h"

#include <ferry/ferry.h>
#include <jansson.h>

enum { SOLVED_GAMES = 200, DRAWN_GAMES = 32, PLAYED_GAMES = 40, PROVEN_GAMES = 120, THINKING_POLLS = 40 };

#define CLAIM(holds) ck_assert_msg(holds, "%s, in this game:\n%.3000s", #holds, game->rules)
#define CALL(call) ck_assert_msg((call) == FERRY_OK, "%s failed", #call)

static const char *const engine_names[] = {"rules", "circuit"};

static void release_json(void *json) {
    json_decref(json);
}

static json_t *ask_program(const char *arguments, int engine) {
    run_result result =
        run_ferry(NULL, test_format("%s game.gdl --json --threads 1 --engine %s", arguments, engine_names[engine]));
    json_t *json = json_loads(result.out, 0, NULL);
    ck_assert_msg(json, "%s: %s", arguments, result.err);
    test_defer(release_json, json);
    return json;
}

static bool flag(const json_t *object, const char *name) {
    return json_is_true(json_object_get(object, name));
}

static int integer(const json_t *object, const char *name) {
    return (int)json_integer_value(json_object_get(object, name));
}

/* The node that a joint move leads to. */
static const graph_node *target(const graph_game *game, const json_t *joint_move, int *mover) {
    for (*mover = 0; *mover < game->roles; ++*mover) {
        const char *move = json_string_value(json_array_get(joint_move, (size_t)*mover));
        if (strcmp(move, "wait") != 0)
            return &game->nodes[strtol(move + strlen("(go "), NULL, 10)];
    }
    ck_abort_msg("nobody moves");
}

static bool same_goals(const graph_node *left, const graph_node *right) {
    return memcmp(left->value.goals, right->value.goals, sizeof left->value.goals) == 0;
}

/* Whether the game has a value everywhere, so that a complete search has no excuse. */
static bool is_determined(const graph_game *game) {
    for (const graph_node *node = game->nodes; node < game->nodes + GRAPH_NODES; node++)
        if (node->fewest_moves >= 0 && !node->distance_settles)
            return false;
    return true;
}

static void release_game(void *game) {
    ferry_game_free(game);
}

static const ferry_game *load(const graph_game *game) {
    ferry_game *loaded;
    CALL(ferry_game_load(game->rules, strlen(game->rules), FERRY_SYNTAX_PROLOG, &loaded, NULL, NULL));
    test_defer(release_game, loaded);
    return loaded;
}

static const graph_node *destination(const graph_game *game, const ferry_term *move) {
    return &game->nodes[ferry_term_integer(ferry_term_arguments(move).items[0])];
}

static void check_solution(const graph_game *game, const ferry_solution *solution, bool limited) {
    const graph_node *start = game->nodes, *end = start;
    int length = (int)solution->length;
    bool proven = solution->proven;
    CLAIM(proven || limited || !start->value.ends || !is_determined(game));
    for (int ply = 0; ply < length; ply++) {
        end = destination(game, solution->line[ply * game->roles + end->owner]);
        CLAIM(!proven || game->roles == 1 || (start->goals_settle && same_goals(end, start)));
    }
    CLAIM(!solution->found || memcmp(solution->goals, end->value.goals, (size_t)game->roles * sizeof(int)) == 0);
    for (const graph_node *other = game->nodes; other < game->nodes + GRAPH_NODES; other++) {
        if (!other->terminal || other->fewest_moves < 0)
            continue;
        CLAIM(!proven || game->roles > 1 || other->value.goals[0] <= end->value.goals[0]);
        CLAIM(!solution->shortest || !same_goals(other, end) || other->fewest_moves >= length);
    }
    if (game->roles > 1 && proven && !limited)
        CLAIM(start->distance_settles && start->value.distance == length);
}

START_TEST(solve_claims_only_what_is_so) {
    const graph_game game = random_graph_game((uint64_t)_i);
    const ferry_game *loaded = load(&game);
    ferry_machine *machine;
    ferry_state *start;
    CALL(ferry_machine_new(loaded, &machine, NULL));
    CALL(ferry_state_initial(loaded, &start, NULL));
    for (ferry_engine engine = FERRY_ENGINE_RULES; engine <= FERRY_ENGINE_CIRCUIT; engine++) {
        for (int limited = 0; limited < 2; limited++) {
            const ferry_solution *solution;
            CALL(ferry_set_option(machine, FERRY_OPTION_ENGINE, engine, NULL));
            CALL(ferry_set_option(machine, FERRY_OPTION_DEPTH, limited ? 2 + (uint64_t)_i % 3 : 0, NULL));
            CALL(ferry_solve(machine, start, &solution, NULL));
            check_solution(&game, solution, limited);
        }
    }
    ferry_state_free(start);
    ferry_machine_free(machine);
}
END_TEST

static void check_chart(const graph_game *game, const json_t *chart) {
    const json_t *edges = json_object_get(chart, "edges");
    for (size_t i = 0; i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        int mover;
        const graph_node *child = target(game, json_object_get(edge, "move"), &mover);
        CLAIM(flag(edge, "sure") || !flag(chart, "complete") || !is_determined(game));
        if (!flag(edge, "sure"))
            continue;
        CLAIM(child->distance_settles);
        CLAIM(integer(edge, "distance") == child->value.distance + child->value.ends);
        /* Where nobody has a choice, the rules do not say whose turn it is. */
        size_t siblings = 0;
        for (size_t other = 0; other < json_array_size(edges); other++)
            siblings += integer(json_array_get(edges, other), "parent") == integer(edge, "parent");
        CLAIM(siblings == 1 || integer(edge, "utility") == child->value.goals[mover]);
    }
}

START_TEST(sure_edges_have_the_value_and_distance_of_best_play) {
    const graph_game game = random_graph_game((uint64_t)_i);
    write_text("game.gdl", game.rules);
    check_chart(&game, ask_program(test_format("graph --depth %d", 2 + _i % 3), 1 - _i / 4 % 2));
    check_chart(&game, ask_program("graph", _i / 4 % 2));
}
END_TEST

/* A search of a game with cycles need not end. Counting its polls stops it at the same place on every run. */
static bool has_thought_enough(void *polls) {
    return ++*(_Atomic int *)polls > THINKING_POLLS;
}

/* Asks about every choice in the game, nearest first, so that the player also builds on what it has kept. */
static void check_player(const graph_game *game, const ferry_game *loaded, ferry_machine *machine) {
    ferry_state *states[GRAPH_NODES] = {0};
    int queue[GRAPH_NODES] = {0}, queued = 1;
    _Atomic int polls = 0;
    CALL(ferry_state_initial(loaded, &states[0], NULL));
    for (int i = 0; i < queued; i++) {
        const graph_node *node = &game->nodes[queue[i]];
        for (int edge = 0; edge < node->edge_count; edge++) {
            int child = node->edges[edge];
            const ferry_term *moves[GRAPH_ROLES];
            for (int role = 0; role < game->roles; role++)
                CALL(ferry_term_parse(loaded, role == node->owner ? test_format("(go %d)", child) : "wait",
                                      &moves[role], NULL));
            if (!states[child])
                CALL(ferry_next_state(machine, states[queue[i]], moves, &states[queue[queued++] = child], NULL));
        }
        if (node->edge_count < 2)
            continue;
        const ferry_choice *choice;
        polls = 0;
        ferry_set_cancel(machine, game->cyclic ? has_thought_enough : NULL, &polls);
        CALL(ferry_choose_move(machine, states[queue[i]], (size_t)node->owner, &choice, NULL));
        ferry_set_cancel(machine, NULL, NULL);
        CLAIM(choice->proven || game->cyclic || game->roles != 2);
        /* A puzzle's solver looks for the best ending, even where never ending would be worth more. */
        if (!choice->proven || (game->roles == 1 && choice->value < 0 && !node->value.ends))
            continue;
        const graph_node *child = destination(game, choice->move);
        CLAIM(node->goals_settle && choice->value == node->value.goals[node->owner]);
        CLAIM(same_goals(child, node));
    }
    for (int i = 0; i < GRAPH_NODES; i++)
        ferry_state_free(states[i]);
}

START_TEST(a_proven_move_keeps_the_value_of_best_play) {
    const graph_game game = random_graph_game((uint64_t)_i);
    static const ferry_player players[] = {FERRY_PLAYER_AUTO, FERRY_PLAYER_DEEPENING, FERRY_PLAYER_MCTS};
    const ferry_game *loaded = load(&game);
    ferry_machine *machine;
    CALL(ferry_machine_new(loaded, &machine, NULL));
    ferry_set_budget(machine, 0, 1 << 20);
    /* With several roles, `auto` is `mcts`. */
    for (size_t player = game.roles > 1; player < FY_COUNT(players); player++) {
        for (ferry_engine engine = FERRY_ENGINE_RULES; engine <= FERRY_ENGINE_CIRCUIT; engine++) {
            CALL(ferry_set_option(machine, FERRY_OPTION_PLAYER, players[player], NULL));
            CALL(ferry_set_option(machine, FERRY_OPTION_ENGINE, engine, NULL));
            check_player(&game, loaded, machine);
        }
    }
    ferry_machine_free(machine);
}
END_TEST

static const graph_node *node_at(const graph_game *game, const fy_engine *engine, const uint64_t *state) {
    fy_term_vector facts = {0};
    fy_error error;
    ASSERT_OK(fy_engine_unpack(engine, state, &facts, &error), error);
    size_t at = 0;
    while (!fy_term_is(facts.items[at], "at", 1))
        at++;
    const graph_node *node = &game->nodes[facts.items[at]->args[0]->value];
    free((void *)facts.items);
    return node;
}

static void check_proof(const graph_game *game, const graph_node *root, const fy_proven_value *proof) {
    for (int role = 0; root->goals_settle && role < 2; role++)
        CLAIM(proof->bounds[role].least <= root->value.goals[role] &&
              root->value.goals[role] <= proof->bounds[role].most);
    if (!proof->proven)
        return;
    CLAIM(root->goals_settle && proof->bounds[0].least == proof->bounds[0].most &&
          proof->bounds[1].least == proof->bounds[1].most);
    CLAIM(proof->ends || root->value.goals[0] == root->value.goals[1]);
    const graph_node *end = root;
    for (size_t ply = 0; 2 * ply < proof->line.count; ply++) {
        end = &game->nodes[proof->line.items[2 * ply + (size_t)end->owner]->args[0]->value];
        CLAIM(same_goals(end, root));
    }
    CLAIM(proof->ends == end->terminal && proof->exact == (proof->fewest_moves > 0));
    CLAIM(!proof->exact || proof->line.count == 2 * (size_t)root->value.distance);
}

/* One prover is asked about every state, so whatever a cycle had wrongly left in its table would be found there. With
 * little memory the table is a few entries. */
START_TEST(proof_search_claims_only_what_is_so) {
    const graph_game game = random_graph_game(2 * (uint64_t)_i);
    const fy_engine *engine = engine_for(load_rules(game.rules), _i % 4 ? FY_ENGINE_CIRCUIT : FY_ENGINE_RULES);
    fy_prover_options options = {1 + (unsigned)_i % 2, (uint64_t)_i, _i % 7 ? 1 << 20 : 100, .builds_wary = _i % 3};
    fy_prover prover;
    fy_exploration all;
    fy_proven_value proof = {0};
    fy_error error;
    ASSERT_OK(fy_prover_start(&prover, engine, &options, &error), error);
    ASSERT_OK(fy_exploration_start(&all, engine, &(fy_exploration_options){0}, &error), error);
    while (!fy_exploration_complete(&all))
        ASSERT_OK(fy_exploration_step(&all, &error), error);
    for (uint32_t i = 0; fy_prover_applies(&prover.endings) && i < all.count; i++) {
        const uint64_t *state = fy_exploration_state(&all, i);
        const graph_node *root = node_at(&game, engine, state);
        if (root->edge_count == 0)
            continue;
        ASSERT_OK(fy_prove_value(&prover, state, &(fy_proof_limits){0}, NULL, true, &proof, &error), error);
        check_proof(&game, root, &proof);
        ck_assert(proof.proven || !(prover.zero_sum || fy_endings_decisive(&prover.endings, root->value.goals)) ||
                  !root->goals_settle || prover.seen.other_sums);
    }
    free((void *)proof.line.items);
    fy_exploration_free(&all);
    fy_prover_free(&prover);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, solve_claims_only_what_is_so, 0, SOLVED_GAMES);
    tcase_add_loop_test(tests, sure_edges_have_the_value_and_distance_of_best_play, PLAYED_GAMES,
                        PLAYED_GAMES + DRAWN_GAMES);
    tcase_add_loop_test(tests, proof_search_claims_only_what_is_so, 0, PROVEN_GAMES);
    tcase_add_loop_test(tests, a_proven_move_keeps_the_value_of_best_play, 0, PLAYED_GAMES);
}
