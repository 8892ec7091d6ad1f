/* Symmetries, against exhaustive search. */
#include "harness.h"
#include "planted_game.h"
#include "puzzles.h"

#include "search/core/breadth_first.h"

START_TEST(the_planted_games_are_what_their_oracle_says) {
    const planted_game *game = random_planted_game((uint64_t)_i / 2, 1 + _i % 2);
    const fy_engine *engine = engine_for(load_rules(game->rules), FY_ENGINE_CIRCUIT);
    fy_exploration all;
    fy_error error;
    ASSERT_OK(fy_exploration_start(&all, engine, &(fy_exploration_options){0}, &error), error);
    while (!fy_exploration_complete(&all))
        ASSERT_OK(fy_exploration_step(&all, &error), error);
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_survey survey = {0};
    size_t reached = 0;
    for (int i = 0; i < PLANTED_NODES; i++)
        reached += game->nodes[i].fewest_moves >= 0;
    ck_assert_uint_eq(all.count, reached);
    bool agrees = true;
    for (uint32_t i = 0; i < all.count; i++) {
        const graph_node *node = planted_node(game, engine, fy_exploration_state(&all, i));
        agrees &= fy_machine_survey(machine, fy_exploration_state(&all, i), 1, &survey, &error) == FY_OK &&
                  node->fewest_moves >= 0 && node->goals_settle && survey.terminal.items[0] == node->terminal;
        agrees &= node->terminal ? !memcmp(survey.goals.items, node->value.goals, engine->roles * sizeof(int))
                                 : survey.moves.count == (size_t)node->edge_count + engine->roles - 1;
    }
    ck_assert(agrees);
    fy_survey_free(&survey);
    fy_machine_free(machine);
    fy_exploration_free(&all);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, the_planted_games_are_what_their_oracle_says, 0, 16);
}
