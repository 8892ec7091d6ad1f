/* Pattern databases and their search give the same answers on several threads as on one. */
#include "puzzles.h"

#include "search/patterns/astar.h"
#include "search/patterns/refinement.h"

#define PANCAKES                                                                                                       \
    "role(p). init(at(P, S)) :- nth1(P, [7, 3, 9, 1, 5, 10, 2, 8, 4, 6], S). legal(p, flip(K)) :- between(2, 10, "     \
    "K).\n"                                                                                                            \
    "next(at(Q, S)) :- does(p, flip(K)), true(at(P, S)), (P =< K -> Q is K + 1 - P ; Q = P).\n"                        \
    "astray :- true(at(P, S)), P \\== S. terminal :- \\+ astray. goal(p, 100) :- \\+ astray.\n"

/* A table of a million entries is large enough to be shared out, and additive ones have moves that are free. */
START_TEST(fills_the_same_tables_on_several_threads) {
    const fy_engine *engine = engine_for(load_rules(PANCAKES), FY_ENGINE_CIRCUIT);
    fy_error error;
    fy_invariants invariants;
    ASSERT_OK(fy_invariants_find(&invariants, engine, engine->start, NULL, &error), error);
    fy_refinement refinement = {engine, engine->start, &invariants, FY_WIN, .limit = 1 << 10};
    while (!refinement.resting)
        ASSERT_OK(fy_refinement_step(&refinement, SIZE_MAX, &error), error);
    const fy_operators *view = refinement.best.operators;
    fy_selection selection;
    fy_select_patterns(view, refinement.needs[view - refinement.views], (fy_selection_policy){.additive = true},
                       1000000, &selection);
    ck_assert_uint_eq(selection.patterns[0].size, 1000000);
    fy_databases databases[2];
    for (unsigned i = 0; i < 2; i++) {
        ck_assert(fy_databases_open(&databases[i], engine->circuit, view, &selection));
        while (!databases[i].complete)
            ASSERT_OK(fy_databases_step(&databases[i], 1 + 2 * i, NULL, &error), error);
    }
    ck_assert(memcmp(databases[0].tables[0], databases[1].tables[0], selection.patterns[0].size) == 0);
    fy_databases_free(&databases[0]);
    fy_databases_free(&databases[1]);
    fy_refinement_free(&refinement);
    fy_invariants_free(&invariants);
}
END_TEST

/* Its rounds are large enough for threads to share them. */
START_TEST(proves_the_same_length_on_several_threads) {
    const fy_engine *engine = engine_for(load_rules(PANCAKES), FY_ENGINE_CIRCUIT);
    fy_solution solutions[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        fy_solve_options options = {FY_ANY_DEPTH, .shortest = true, .threads = 1 + 2 * i, .method = FY_PATTERN_METHOD};
        fy_error error;
        ASSERT_OK(fy_solve(engine, &options, &solutions[i], &error), error);
        ck_assert(solutions[i].length_proven);
    }
    ck_assert_uint_eq(solutions[0].length, solutions[1].length);
    fy_solution_free(&solutions[0]);
    fy_solution_free(&solutions[1]);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, fills_the_same_tables_on_several_threads);
    tcase_add_test(tests, proves_the_same_length_on_several_threads);
}
