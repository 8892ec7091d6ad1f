/* Which role is chance, and what each of the others is told. */
#include "harness.h"

#include "game/machine.h"
#include "syntax/print.h"

static const struct {
    const char *rules;
    size_t chance;
    bool has_percepts;
} kinds[] = {
    {"role(a).", FY_NO_ROLE, false},
    {"role(a). role(random). role(b).", 1, false},
    {"(ROLE RANDOM) (role a) (SEES a x)", 0, true},
    {"role(a)\nsees(R, x) :- role(R)", FY_NO_ROLE, true},
    /* A line of sight, which may be asked either way round. */
    {"role(a). sees(X, Y) :- X > Y. terminal :- sees(2, 1).", FY_NO_ROLE, false},
    {"role(a). sees(guard, door).", FY_NO_ROLE, false},
    {"role(a). role(random). sees(a, x) :- true(x). terminal :- sees(a, x).", 1, true},
};

START_TEST(knows_chance_and_percepts) {
    const fy_game *game = load_rules(kinds[_i].rules);
    ck_assert_uint_eq(game->chance, kinds[_i].chance);
    ck_assert_int_eq(game->has_percepts, kinds[_i].has_percepts);
}
END_TEST

#define COIN                                                                                                           \
    "role(random). role(a). role(b). init(up). legal(random, 1). legal(a, look). legal(b, wait). "                     \
    "next(shows(X)) :- does(random, X). terminal :- true(shows(_)). goal(a, 100). goal(b, 0). "

static const struct {
    const char *rules, *lists, *recorded;
} steps[] = {
    {COIN "sees(a, X) :- does(random, X).", "[] [1] [] ", "\"sees\":{\"a\":[\"1\"],\"b\":[]}"},
    {COIN "sees(_, was(F)) :- true(F). sees(b, is(F)) :- next(F). sees(random, x).",
     "[] [(was up)] [(is (shows 1)) (was up)] ",
     "\"sees\":{\"a\":[\"(was up)\"],\"b\":[\"(is (shows 1))\",\"(was up)\"]}"},
    {"(role random) (role a) (role b) (legal random 1) (legal a look) (legal b wait)"
     "(<= (sees ?anyone (does a ?m)) (does a ?m))",
     "[] [(does a look)] [(does a look)] ", "\"sees\":{\"a\":[\"(does a look)\"],\"b\":[\"(does a look)\"]}"},
    {"role(random)\nrole(a)\nrole(b)\nlegal(random, 1)\nlegal(a, look)\nlegal(b, wait)\nsees(b, M) :- does(a, M)",
     "[] [] [look] ", "\"sees\":{\"a\":[],\"b\":[\"look\"]}"},
    {COIN, "[] [(did a look) (did b wait) (did random 1)] [(did a look) (did b wait) (did random 1)] ",
     "\"sees\":{\"a\":[],\"b\":[]}"},
};

START_TEST(tells_each_role_its_percepts) {
    const fy_game *game = load_rules(steps[_i].rules);
    write_text("game.gdl", steps[_i].rules);
    for (fy_engine_kind kind = FY_ENGINE_RULES; kind <= FY_ENGINE_CIRCUIT; kind++) {
        fy_error error;
        fy_engine *engine;
        fy_survey survey = {0};
        const fy_term *lists[3];
        ASSERT_OK(fy_engine_open(game, &(fy_engine_options){.kind = kind}, &engine, &error), error);
        fy_machine *machine = fy_machine_new(engine, 0, NULL);
        ASSERT_OK(fy_machine_survey(machine, engine->start, 1, &survey, &error), error);
        ASSERT_OK(fy_machine_percepts(machine, engine->start, survey.moves.items, 1, lists, &error), error);
        fy_text text = {0};
        for (size_t role = 0; role < 3; role++) {
            fy_print_prefix(&text, lists[role], FY_SYNTAX_PROLOG);
            fy_text_add_char(&text, ' ');
        }
        ck_assert_str_eq(fy_text_string(&text), steps[_i].lists);
        run_result result = FERRY("{\"ply\":0,\"does\":[\"1\",\"look\",\"wait\"]}\n", "replay", "game.gdl", "--engine",
                                  fy_engine_name(engine));
        ASSERT_CONTAINS(result.out, steps[_i].recorded);
        fy_text_free(&text);
        fy_survey_free(&survey);
        fy_machine_free(machine);
        fy_engine_free(engine);
    }
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, knows_chance_and_percepts, kinds);
    ADD_TABLE_TEST(tests, tells_each_role_its_percepts, steps);
}
