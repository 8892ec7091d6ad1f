/* The proof search against backward induction, with each of its aids forced on in turn. */
#include "harness.h"
#include "planted_game.h"
#include "puzzles.h"
#include "samples.h"
#include "search/core/breadth_first.h"
#include "search/proof/value.h"
#include "stone_game.h"

#include <stdatomic.h>

static const unsigned aid_sets[] = {FY_AID_WARY_MOVES, FY_AID_OUTLOOK, FY_AID_SYMMETRY, FY_AID_FORECASTS, FY_ALL_AIDS};

enum { AID_SETS = FY_COUNT(aid_sets), GAMES = 5 * AID_SETS, ROOTS = 10, MOST_POLLS = 300, BRIEF_POLLS = 30 };

/* Either kind of game. */
typedef struct {
    const planted_game *planted;
    const stone_game *stones;
    const char *rules;
} known_game;

/* Check's own assertions write to a file even when they hold. */
#define CLAIM(holds) ((holds) ? (void)0 : ck_abort_msg("%s, in this game:\n%.3000s", #holds, game->rules))

static const graph_node *child_of(const known_game *game, const graph_node *node, const fy_term *move) {
    return game->planted ? planted_child(game->planted, node, move) : stone_child(game->stones, node, move);
}

static void check_proof(const known_game *game, const graph_node *root, const fy_proven_value *proof) {
    for (int role = 0; role < 2; role++)
        CLAIM(proof->bounds[role].least <= root->value.goals[role] &&
              root->value.goals[role] <= proof->bounds[role].most);
    if (!proof->proven)
        return;
    CLAIM(proof->bounds[0].least == proof->bounds[0].most);
    const graph_node *end = root;
    for (size_t ply = 0; 2 * ply < proof->line.count; ply++) {
        end = child_of(game, end, proof->line.items[2 * ply + (size_t)end->owner]);
        CLAIM(end->value.goals[0] == root->value.goals[0]);
    }
    CLAIM(proof->ends == end->terminal);
    CLAIM(!proof->fewest_moves || (proof->fewest_moves <= (uint32_t)root->value.distance &&
                                   (uint32_t)root->value.distance <= proof->most_moves));
    CLAIM(!proof->exact || proof->line.count == 2 * (size_t)root->value.distance);
}

static bool has_had_enough(void *polls) {
    return ++*(atomic_int *)polls > MOST_POLLS;
}

static const graph_node *node_of(const known_game *game, const fy_engine *engine, const uint64_t *state) {
    return game->planted ? planted_node(game->planted, engine, state) : stone_node(game->stones, engine, state);
}

/* A cycle that was wrongly stored as a draw would hide a win from some other state. */
static void check_wins(const known_game *game, fy_prover *prover, const fy_exploration *all) {
    for (uint32_t i = 0; i < 2 * all->count; i++) {
        const uint64_t *state = fy_exploration_state(all, i % (uint32_t)all->count);
        const graph_node *root = node_of(game, prover->engine, state);
        int lead = root->value.goals[0] - root->value.goals[1];
        if (root->edge_count == 0 || lead == 0)
            continue;
        atomic_int polls = MOST_POLLS - BRIEF_POLLS;
        fy_budget budget = {.cancelled = has_had_enough, .context = &polls};
        fy_proof_question question = {lead < 0, abs(lead), FY_LONGEST_PROOF};
        fy_proof_answer answer;
        bool answered;
        fy_error error;
        fy_status status =
            fy_prover_ask(prover, state, question, &(fy_proof_limits){.budget = &budget}, &answer, &answered, &error);
        CLAIM(status == FY_OK || status == FY_STOPPED);
        CLAIM(!answered || (answer.guarantee.role == question.role && answer.guarantee.lead == question.lead));
    }
}

/* One prover is asked about many states, last first, so whatever it had wrongly left in its table would be found
 * there. With little memory the table is a few entries. */
static void check_game(const known_game *game, int number) {
    const fy_engine *engine = engine_for(load_rules(game->rules), FY_ENGINE_CIRCUIT);
    fy_prover_options options = {1 + (number % 3 == 0), (uint64_t)number, number % 7 == 6 ? 2000 : 1 << 20,
                                 .builds_wary = true, .forced = aid_sets[number % AID_SETS]};
    fy_prover prover;
    fy_exploration all;
    fy_proven_value proof = {0};
    fy_error error;
    ASSERT_OK(fy_prover_start(&prover, engine, &options, &error), error);
    ASSERT_OK(fy_exploration_start(&all, engine, &(fy_exploration_options){0}, &error), error);
    while (!fy_exploration_complete(&all))
        ASSERT_OK(fy_exploration_step(&all, &error), error);
    size_t proven = 0;
    for (size_t i = ROOTS; i-- > 0;) {
        const uint64_t *state = fy_exploration_state(&all, (uint32_t)(all.count * i * i / ROOTS / ROOTS));
        const graph_node *root = node_of(game, engine, state);
        if (root->edge_count == 0)
            continue;
        /* Where cycles abound a proof can take very long, and `solve` turns to the graph table. */
        atomic_int polls = 0;
        fy_budget budget = {.cancelled = has_had_enough, .context = &polls};
        fy_status status =
            fy_prove_value(&prover, state, &(fy_proof_limits){.budget = &budget}, &budget, true, &proof, &error);
        CLAIM(status == FY_OK || status == FY_STOPPED);
        check_proof(game, root, &proof);
        CLAIM(proof.proven || status == FY_STOPPED || (!prover.zero_sum && root->value.goals[0] % 100 != 0));
        proven += proof.proven;
    }
    CLAIM(proven > 0 || prover.seen.cycles);
    if (prover.seen.cycles && number % 3 != 0) /* Threads would take long to start so often. */
        check_wins(game, &prover, &all);
    free((void *)proof.line.items);
    fy_exploration_free(&all);
    fy_prover_free(&prover);
}

START_TEST(planted_symmetries_and_cycles_keep_their_values) {
    const planted_game *planted = random_planted_game((uint64_t)_i, 2);
    check_game(&(known_game){planted, .rules = planted->rules}, _i);
}
END_TEST

START_TEST(games_of_placing_and_taking_keep_their_values) {
    const stone_game *stones = random_stone_game((uint64_t)_i);
    check_game(&(known_game){.stones = stones, stones->rules}, _i);
}
END_TEST

/* Unless they are forced, the aids come in the middle of a question, and the table outlives the change. */
START_TEST(a_search_that_takes_up_its_aids_on_the_way_is_right) {
    const fy_engine *engine = engine_for(load_rules(KAYLES(18)), FY_ENGINE_CIRCUIT);
    fy_prover_options options = {1 + (unsigned)_i, .memory = 1 << 24, .builds_wary = true};
    fy_prover prover;
    fy_proven_value proof = {0};
    fy_error error;
    ASSERT_OK(fy_prover_start(&prover, engine, &options, &error), error);
    ASSERT_OK(fy_prove_value(&prover, engine->start, &(fy_proof_limits){0}, NULL, false, &proof, &error), error);
    ck_assert(proof.proven && proof.ends);
    ck_assert_int_eq(proof.bounds[0].least, 100);
    ck_assert_uint_eq(proof.line.count / 2 % 2, 1);
    ck_assert_uint_gt(prover.work, fy_prover_work(&prover, 200));
    free((void *)proof.line.items);
    fy_prover_free(&prover);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, a_search_that_takes_up_its_aids_on_the_way_is_right, 0, 2);
    tcase_add_loop_test(tests, planted_symmetries_and_cycles_keep_their_values, 0, GAMES);
    tcase_add_loop_test(tests, games_of_placing_and_taking_keep_their_values, 0, GAMES);
}
