/* ferry replay and the match format. */
#include "harness.h"
#include "samples.h"

#include "json/match.h"

static const char *const engines[] = {"auto", "rules", "circuit"};

static const char take_away_match[] =
    "{\"match\":0,\"ply\":0,\"state\":[\"(left 4)\",\"(turn ann)\"],\"terminal\":false,"
    "\"legal\":{\"ann\":[\"(take 1)\",\"(take 2)\"],\"bob\":[\"wait\"]},\"does\":[\"(take 2)\",\"wait\"]}\n"
    "{\"match\":0,\"ply\":1,\"state\":[\"(left 2)\",\"(turn bob)\"],\"terminal\":false,"
    "\"legal\":{\"ann\":[\"wait\"],\"bob\":[\"(take 1)\",\"(take 2)\"]},\"does\":[\"wait\",\"(take 2)\"]}\n"
    "{\"match\":0,\"ply\":2,\"state\":[\"(left 0)\",\"(turn ann)\"],\"terminal\":true,"
    "\"goals\":{\"ann\":[0],\"bob\":[100]}}\n";

static run_result replay(const char *rules, const char *engine, const char *input) {
    write_text("game", rules);
    return FERRY(input, "replay", "game", "--engine", engine);
}

START_TEST(reproduces_its_own_output) {
    run_result result = replay(TAKE_AWAY_KIF, engines[_i], take_away_match);
    ASSERT_EXIT(result, 0);
    ck_assert_str_eq(result.out, take_away_match);
}
END_TEST

START_TEST(tells_strings_from_atoms) {
    const char *rules = "role(p). init(at(\"a\\n\\\"b\")). legal(p, \"go\"). legal(p, go).\n"
                        "next(did(M)) :- does(p, M). terminal :- true(did(_)). goal(p, 100).";
    run_result first = replay(rules, engines[_i], "{\"ply\":0,\"does\":[\"\\\"go\\\"\"]}\n{\"ply\":1}\n");
    ASSERT_CONTAINS(first.out, "\"state\":[\"(at \\\"a\\\\n\\\\\\\"b\\\")\"]");
    ASSERT_CONTAINS(first.out, "\"state\":[\"(did \\\"go\\\")\"]");
    run_result again = replay(rules, engines[_i], first.out);
    ck_assert_str_eq(again.out, first.out);
    ck_assert_str_eq(again.err, "");
}
END_TEST

START_TEST(carries_on_past_the_horizon) {
    const char *input = "";
    for (int ply = 0; ply < 70; ply++)
        input = test_format("%s{\"ply\":%d,\"does\":[\"%s\"]}\n", input, ply, ply < 69 ? "on" : "stop");
    input = test_format("%s{\"ply\":70}\n{\"ply\":0}\n", input);
    run_result result = replay(LONG_WALK_PROLOG, engines[_i], input);
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "\"ply\":70,\"state\":[\"(step 70)\"],\"terminal\":true,\"goals\":{\"walker\":[100]}}\n"
                                "{\"match\":1,\"ply\":0,\"state\":[\"(step 0)\",\"walking\"]");
    ck_assert_str_eq(result.out, replay(LONG_WALK_PROLOG, "rules", input).out);
}
END_TEST

/* The fact `spare` and a pile of three on Ann's turn are both beyond play. The second match starts afresh. */
START_TEST(goes_on_from_an_edited_position) {
    const char *input =
        "{\"ply\":0,\"state\":[\"(turn ann)\",\"(left 3)\",\"(left 3)\"],\"does\":[\"(take 1)\",\"wait\"]}\n"
        "{\"ply\":1,\"state\":[\"(left 2)\",\"(turn bob)\"],\"does\":[\"wait\",\"(take 1)\"]}\n"
        "{\"ply\":2,\"state\":[\"(left 1)\",\"(turn bob)\",\"spare\"],\"does\":[\"wait\",\"(take 1)\"]}\n"
        "{\"ply\":3}\n";
    run_result result = replay(TAKE_AWAY_KIF, engines[_i], test_format("%s%s", input, take_away_match));
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "\"ply\":0,\"state\":[\"(left 3)\",\"(turn ann)\"]");
    ASSERT_CONTAINS(result.out,
                    "\"ply\":3,\"state\":[\"(left 0)\",\"(turn ann)\"],\"terminal\":true,\"goals\":{\"ann\":[0]");
    ASSERT_CONTAINS(result.out, "{\"match\":1,\"ply\":2,\"state\":[\"(left 0)\",\"(turn ann)\"]");
    ASSERT_CONTAINS(result.err, "<stdin>:1: the state at ply 0 is not the one that the rules lead to");
    ASSERT_CONTAINS(result.err, "<stdin>:3: the state at ply 2");
    ck_assert(!strstr(result.err, "<stdin>:2") && !strstr(result.err, "<stdin>:5"));
}
END_TEST

static const struct {
    const char *rules, *input, *output;
} oddities[] = {
    {KITCHEN_INFIX, "{\"ply\":0,\"does\":[\"serve\"]}\n{\"ply\":1}", "\"goals\":{\"cook\":[0]}"},
    {"role(a). init(x). terminal :- true(y).", "{\"ply\":0}", "\"legal\":{\"a\":[]}"},
    {"role(a). terminal.", "{\"ply\":0}", "\"state\":[],\"terminal\":true,\"goals\":{\"a\":[]}"},
    {"role(a). terminal. goal(a, 100). goal(a, 5). goal(a, 20).", "{\"ply\":0}", "{\"a\":[5,20,100]}"},
    {"role(a). init(n(9)). init(n(10)). init(z). terminal.", "{\"ply\":0}", "[\"(n 10)\",\"(n 9)\",\"z\"]"},
    {TAKE_AWAY_KIF, "\xEF\xBB\xBF{\"ply\":0,\"does\":[\"(TAKE  1)\",\"(wait)\"]}\r\n\r\n{\"ply\":1}\r\n", "(left 3)"},
};

START_TEST(prints_odd_positions) {
    for (size_t engine = 0; engine < FY_COUNT(engines); engine++) {
        run_result result = replay(oddities[_i].rules, engines[engine], oddities[_i].input);
        ASSERT_EXIT(result, 0);
        ASSERT_CONTAINS(result.out, oddities[_i].output);
    }
}
END_TEST

static const struct {
    const char *input, *complaint;
} bad_matches[] = {
    {"take 1", "<stdin>:1:1: error: not a JSON object"},
    {"", "<stdin>:1:1: error: there is no match to replay"},
    {"\n \n", "error: there is no match to replay"},
    {"{\"ply\":0,\"state\":7}", "\"state\" must be an array of strings"},
    {"[0]", "<stdin>:1:1: error: not a JSON object"},
    {"{}", "<stdin>:1:1: error: \"ply\" must be the number of moves made so far"},
    {"{\"ply\":0}\n\n{\"ply\":1}", "<stdin>:3:1: error: \"ply\" is 1, but the lines before it lead to ply 0"},
    {"{\"ply\":0,\"does\":\"wait\"}", "\"does\" must be an array of strings"},
    {"{\"ply\":0,\"does\":[1,2]}", "\"does\" must be an array of strings"},
    {"{\"ply\":0,\"does\":[\"wait\"]}", "\"does\" needs 2 moves, one for each role, but has 1"},
    {"{\"ply\":0,\"does\":[\"(take\",\"wait\"]}", "cannot read \"(take\" in \"does\""},
    {"{\"ply\":0,\"does\":[\"(take 3)\",\"wait\"]}", "<stdin>:1:1: error: (take 3) is not legal for ann at ply 0"},
    {"{\"ply\":0,\"does\":[\"(take 1)\",\"(take 1)\"]}", "(take 1) is not legal for bob at ply 0"},
    {"{\"ply\":0,\"does\":[\"(take 2)\",\"wait\"]}\n{\"ply\":1,\"does\":[\"wait\",\"(take 2)\"]}\n"
     "{\"ply\":2,\"does\":[\"wait\",\"wait\"]}",
     "<stdin>:3:1: error: wait is not legal for ann at ply 2: the game is over"},
};

START_TEST(refuses_a_bad_match) {
    run_result result = replay(TAKE_AWAY_KIF, "auto", bad_matches[_i].input);
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, bad_matches[_i].complaint);
}
END_TEST

START_TEST(takes_either_input_from_a_file) {
    write_text("match.jsonl", take_away_match);
    ck_assert_str_eq(FERRY(TAKE_AWAY_KIF, "replay", "-", "match.jsonl").out, take_away_match);
    ck_assert_int_eq(FERRY(TAKE_AWAY_KIF, "replay", "-").status, 2);
    ck_assert_int_eq(FERRY(TAKE_AWAY_KIF, "replay", "-", "missing.jsonl").status, 3);
}
END_TEST

START_TEST(records_a_match_from_its_moves) {
    const fy_game *game = load_rules(TAKE_AWAY_KIF);
    const fy_term *wait = fy_atom(game->terms, "wait"), *two = fy_integer(game->terms, 2);
    const fy_term *take = fy_compound(game->terms, fy_atom(game->terms, "take"), 1, &two);
    fy_text record = {0};
    fy_error error;
    ASSERT_OK(fy_record_match(&record, game, 0, (const fy_term *[]){take, wait, wait, take}, 2, &error), error);
    ck_assert_str_eq(record.bytes, take_away_match);
    fy_text_free(&record);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, reproduces_its_own_output, engines);
    ADD_TABLE_TEST(tests, tells_strings_from_atoms, engines);
    ADD_TABLE_TEST(tests, carries_on_past_the_horizon, engines);
    ADD_TABLE_TEST(tests, goes_on_from_an_edited_position, engines);
    ADD_TABLE_TEST(tests, prints_odd_positions, oddities);
    ADD_TABLE_TEST(tests, refuses_a_bad_match, bad_matches);
    tcase_add_test(tests, takes_either_input_from_a_file);
    tcase_add_test(tests, records_a_match_from_its_moves);
}
