/* why and whynot. */
#include "harness.h"

#include "json/reports.h"

#define GAME "role(r). legal(r, wait). goal(r, 0). terminal :- true(over).\n"

static const char frogs[] = GAME "init(at(1, a)). init(at(2, b)). init(at(4, y)). init(at(5, z)).\n"
                                 "heading(b, 1). heading(z, -1).\n"
                                 "free(Stone) :- between(1, 5, Stone), \\+ true(at(Stone, _)).\n"
                                 "slides(Frog) :- true(at(From, Frog)), heading(Frog, Way),\n"
                                 "    To is From + Way, % the next stone\n"
                                 "    free(To).\n";

static const char cuts[] = "role(r). legal(r, wait). terminal. init(won).\n"
                           "goal(r, 100) :- true(won), !.\n"
                           "goal(r, 0) :- true(lost), !.\n"
                           "goal(r, 50).\n"
                           "size(1). size(2).\n"
                           "first(X) :- size(X), !, X > 1.\n"
                           "first(9).\n"
                           "sign(X, S) :- (X < 0 -> S = minus ; S = plus).\n"
                           "pick(X) :- (size(X), X > 5 ; true(won), !, fail).\n"
                           "pick(7).\n";

static const char ring[] = GAME "link(a, b). link(b, a). link(b, c). link(d, a).\n"
                                "reach(X, Z) :- reach(X, Y), link(Y, Z).\n"
                                "reach(X, Y) :- link(X, Y).\n"
                                "same(X, Y) :- same(Y, X) ; link(X, Y).\n"
                                "count(0).\n"
                                "count(N) :- count(M), M < 500, N is M + 1.\n";

static const char many[] = GAME "n(1). n(2). n(3). n(4). n(5). n(6).\n"
                                "big :- n(X), X > 9.\n"
                                "few :- aggregate_all(count, n(_), 2).\n"
                                "odd :- forall(n(X), X mod 2 =:= 1).\n"
                                "late(X) :- \\+ n(X), member(X, [1]).\n"
                                "twice :- late(1) ; late(1), n(1) ; helper.\n"
                                "helper :- late(1).\n"
                                "ghost :- haunted.\n"
                                "'\\e[2J'(1) :- '\\e[2J' == b.\n";

static const char passing[] = GAME "small(N) :- N < 5.\n"
                                   "any(Test, List) :- member(X, List), call(Test, X).\n"
                                   "above(N) :- any([X]>>(X > N), [7]).\n"
                                   "ends --> [a], {small(1)}.\n";

static const char kif[] = "(role r) (init (cell 1 x)) (init (cell 2 b)) (legal r wait) (goal r 0)\n"
                          "(<= (open ?N) (true (cell ?n b)))\n"
                          "(<= (other ?n) (distinct ?N 2) (open ?n))\n"
                          "(<= terminal (not (open 2)))\n";

static const char operators[] = "role(cook) init(pot(cold)) init(control(cook))\n"
                                "legal(heat) :- pot(cold)\n"
                                "legal(pour) :- ~pot(cold)\n"
                                "heat :: pot(cold) ==> ~pot(cold) & pot(hot)\n"
                                "terminal :- pot(hot)\n"
                                "goal(cook, 100) :- pot(hot)\n";

static const struct {
    const char *rules, *goal, *explanation;
} explanations[] = {
    {passing, "maplist(small, [1, 7, 2])",
     "maplist(small, [1, 7, 2]) fails\n"
     "├─ small(1) holds\n"
     "└─ small(7) fails (rule at line 2)\n"
     "   └─ 7 < 5 fails\n"},
    {passing, "above(9)",
     "above(9) fails (rule at line 4)\n"
     "└─ any([X]>>(X > 9), [7]) fails (rule at line 3)\n"
     "   ├─ member(7, [7]) holds\n"
     "   └─ 7 > 9 fails\n"},
    {passing, "exclude(==(a), [a, b], L), ord_memberchk(b, L), transpose([L], _)",
     "exclude(==(a), [a, b], [b]) holds\n"
     "├─ a == a holds\n"
     "└─ a == b fails\n"
     "ord_memberchk(b, [b]) holds\n"
     "transpose([[b]], [[b]]) holds\n"},
    {passing, "phrase(ends, [a])",
     "ends([a], []) holds (rule at line 5)\n"
     "├─ [a] holds\n"
     "└─ small(1) holds (rule at line 2)\n"
     "   └─ 1 < 5 holds\n"},
    {GAME "init(row([a, b])). ones([]). ones([1 | T]) :- ones(T).\nwon :- length(L, 2), ones(L), true(row(L)).", "won",
     "won fails (rule at line 3)\n"
     "├─ length([1, 1], 2) holds\n"
     "├─ ones([1, 1]) holds\n"
     "└─ true(row([1, 1])) fails (the position has row([a, b]))\n"},
    {frogs, "slides(b)",
     "slides(b) holds (rule at line 5)\n"
     "├─ true(at(2, b)) holds\n"
     "├─ heading(b, 1) holds (fact at line 3)\n"
     "├─ 3 is 2 + 1 holds\n"
     "└─ free(3) holds (rule at line 4)\n"
     "   ├─ between(1, 5, 3) holds\n"
     "   └─ \\+ true(at(3, _)) holds\n"},
    {frogs, "slides(z)",
     "slides(z) fails (rule at line 5)\n"
     "├─ true(at(5, z)) holds\n"
     "├─ heading(z, -1) holds\n"
     "├─ 4 is 5 + -1 holds\n"
     "└─ free(4) fails (rule at line 4)\n"
     "   ├─ between(1, 5, 4) holds\n"
     "   └─ \\+ true(at(4, _)) fails\n"
     "      └─ true(at(4, y)) holds\n"},
    {frogs, "slides(a)",
     "slides(a) fails (rule at line 5)\n"
     "├─ true(at(1, a)) holds\n"
     "└─ heading(a, Way) fails (there is no such fact)\n"},
    {frogs, "slides(X), X == z",
     "slides(b) holds\n"
     "b == z fails\n"},
    {frogs, "true(at(4, z))", "true(at(4, z)) fails (the position has at(4, y))\n"},
    {frogs, "\\+ slides(b)",
     "\\+ slides(b) fails\n"
     "└─ slides(b) holds (rule at line 5)\n"
     "   ├─ true(at(2, b)) holds\n"
     "   ├─ heading(b, 1) holds (fact at line 3)\n"
     "   ├─ 3 is 2 + 1 holds\n"
     "   └─ free(3) holds (rule at line 4)\n"
     "      ├─ between(1, 5, 3) holds\n"
     "      └─ \\+ true(at(3, _)) holds\n"},
    {cuts, "goal(r, 50)",
     "goal(r, 50) fails (fact at line 4 is cut off by the rule at line 2)\n"
     "└─ true(won) holds\n"},
    {cuts, "goal(Role, 50)",
     "goal(Role, 50) fails\n"
     "└─ goal(r, 50) fails (fact at line 4 is cut off by the rule at line 2)\n"
     "   └─ true(won) holds\n"},
    {cuts, "goal(r, 0)",
     "goal(r, 0) fails (rule at line 3 is cut off by the rule at line 2)\n"
     "└─ true(won) holds\n"},
    {cuts, "first(_)",
     "first(_) fails\n"
     "├─ rule at line 6\n"
     "│  ├─ size(1) holds\n"
     "│  └─ 1 > 1 fails\n"
     "└─ fact at line 7 is cut off by the rule at line 6\n"
     "   └─ size(1) holds (fact at line 5)\n"},
    {cuts, "sign(3, S)",
     "sign(3, plus) holds (rule at line 8)\n"
     "├─ 3 < 0 fails\n"
     "└─ plus = plus holds\n"},
    {cuts, "sign(-3, plus)",
     "sign(-3, plus) fails (rule at line 8)\n"
     "└─ (-3 < 0 -> plus = minus ; plus = plus) fails\n"
     "   ├─ -3 < 0 holds\n"
     "   └─ plus = minus fails\n"},
    {cuts, "pick(7)",
     "pick(7) fails\n"
     "├─ rule at line 9\n"
     "│  └─ (size(7), 7 > 5 ; true(won), !, fail) fails\n"
     "│     ├─ size(7) fails (there is no such fact)\n"
     "│     ├─ true(won) holds\n"
     "│     └─ fail fails\n"
     "└─ fact at line 10 is cut off by the rule at line 9\n"
     "   └─ true(won) holds\n"},
    {ring, "reach(a, c)",
     "reach(a, c) holds (rule at line 3)\n"
     "├─ reach(a, b) holds (rule at line 4)\n"
     "│  └─ link(a, b) holds (fact at line 2)\n"
     "└─ link(b, c) holds (fact at line 2)\n"},
    {ring, "reach(a, a)",
     "reach(a, a) holds (rule at line 3)\n"
     "├─ reach(a, b) holds (rule at line 4)\n"
     "│  └─ link(a, b) holds (fact at line 2)\n"
     "└─ link(b, a) holds (fact at line 2)\n"},
    {ring, "reach(a, d)",
     "reach(a, d) fails\n"
     "├─ rule at line 3\n"
     "│  ├─ reach(a, b) holds\n"
     "│  ├─ link(b, d) fails (there is no such fact)\n"
     "│  ├─ reach(a, a) holds\n"
     "│  ├─ link(a, d) fails (there is no such fact)\n"
     "│  ├─ reach(a, c) holds\n"
     "│  └─ link(c, d) fails (there is no such fact)\n"
     "└─ rule at line 4\n"
     "   └─ link(a, d) fails (there is no such fact)\n"},
    {ring, "same(c, b)",
     "same(c, b) holds (rule at line 5)\n"
     "└─ same(b, c) holds (rule at line 5)\n"
     "   └─ link(b, c) holds (fact at line 2)\n"},
    {many, "big",
     "big fails (rule at line 3)\n"
     "├─ n(1) holds\n"
     "├─ 1 > 9 fails\n"
     "├─ n(2) holds\n"
     "├─ 2 > 9 fails\n"
     "├─ n(3) holds\n"
     "├─ 3 > 9 fails\n"
     "├─ n(4) holds\n"
     "├─ 4 > 9 fails\n"
     "└─ and 2 more like that\n"},
    {many, "few",
     "few fails (rule at line 4)\n"
     "└─ aggregate_all(count, n(_), 2) fails (the result is 6)\n"},
    {many, "odd",
     "odd fails (rule at line 5)\n"
     "└─ forall(n(X), X mod 2 =:= 1) fails\n"
     "   ├─ n(2) holds (fact at line 2)\n"
     "   └─ 2 mod 2 =:= 1 fails\n"},
    {many, "late(X)",
     "late(X) fails (rule at line 6)\n"
     "├─ member(1, [1]) holds\n"
     "└─ \\+ n(1) fails\n"
     "   └─ n(1) holds (fact at line 2)\n"},
    {many, "twice",
     "twice fails (rule at line 7)\n"
     "└─ (late(1) ; late(1), n(1) ; helper) fails\n"
     "   ├─ late(1) fails (rule at line 6)\n"
     "   │  └─ \\+ n(1) fails\n"
     "   │     └─ n(1) holds (fact at line 2)\n"
     "   └─ helper fails (rule at line 8)\n"
     "      └─ late(1) fails (see above)\n"},
    {many, "ghost",
     "ghost fails (rule at line 9)\n"
     "└─ haunted fails (nothing defines this relation)\n"},
    {many, "'\\e[2J'(1)",
     "'\\x1B\\[2J'(1) fails (rule at line 10)\n"
     "└─ '\\e[2J' == b fails\n"},
    {kif, "terminal",
     "terminal fails (rule at line 4)\n"
     "└─ (not (open 2)) fails\n"
     "   └─ (open 2) holds (rule at line 2)\n"
     "      └─ (true (cell 2 b)) holds\n"},
    {kif, "(other 2)",
     "(other 2) fails (rule at line 3)\n"
     "└─ (distinct 2 2) fails\n"},
    {kif, "(other ?x)",
     "(other ?x) fails (rule at line 3)\n"
     "├─ (open 2) holds\n"
     "└─ (distinct 2 2) fails\n"},
    {operators, "legal(heat)",
     "legal(heat) holds (rule at line 2)\n"
     "└─ pot(cold) holds\n"},
    {operators, "legal(pour)",
     "legal(pour) fails (rule at line 3)\n"
     "└─ ~pot(cold) fails\n"
     "   └─ pot(cold) holds\n"},
    {operators, "next(pot(cold))",
     "next(pot(cold)) holds (implied rule)\n"
     "├─ pot(cold) holds\n"
     "└─ deleted_pot(cold) fails (rule at line 4)\n"
     "   └─ the move heat fails (no such move is being made)\n"},
};

static const char *explain(const char *rules, const char *goal) {
    const fy_game *game = load_rules(rules);
    fy_eval *eval = fy_game_evaluator(game);
    fy_source source;
    fy_diagnostics diagnostics = {0};
    fy_question question;
    fy_text text = {0};
    fy_error error;
    ck_assert(fy_source_decode(&source, "goal", goal, strlen(goal), &diagnostics) == FY_OK);
    ck_assert_msg(fy_question_parse(&question, game, &source, &diagnostics) == FY_OK, "cannot read %s", goal);
    fy_explanation explanation;
    ASSERT_OK(fy_explain(&question, eval, NULL, &explanation, &error), error);
    fy_question_free(&question);
    fy_draw_explanation(&text, &explanation, false);
    fy_explanation_free(&explanation);
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
    fy_eval_free(eval);
    return test_keep(text.bytes);
}

START_TEST(explains) {
    const char *text = explain(explanations[_i].rules, explanations[_i].goal);
    ck_assert_msg(strcmp(text, explanations[_i].explanation) == 0, "%s:\n%s", explanations[_i].goal, text);
}
END_TEST

START_TEST(a_long_proof_stops_and_says_so) {
    const char *text = explain(ring, "count(500)");
    size_t lines = 0;
    for (const char *next = text; (next = strchr(next, '\n')); next++)
        lines++;
    ck_assert_uint_le(lines, 60);
    ASSERT_CONTAINS(text, "count(499) holds (rule at line 7)\n");
    ASSERT_CONTAINS(text, " holds ...\n");
    ASSERT_CONTAINS(text, "To go further");
}
END_TEST

START_TEST(the_tree_has_a_form_in_json) {
    const fy_game *game = load_rules("role(p). init(lit).\nterminal :- true(lit).");
    fy_eval *eval = fy_game_evaluator(game);
    const fy_relation *terminal = game->program.keywords[FY_TERMINAL];
    fy_question question;
    fy_explanation explanation;
    fy_error error;
    ASSERT_OK(fy_question_of(&question, game, terminal, terminal->name, &error), error);
    ASSERT_OK(fy_explain(&question, eval, NULL, &explanation, &error), error);
    json_t *tree = fy_json_explanation(game, &explanation);
    ck_assert_str_eq(test_keep(json_dumps(tree, JSON_COMPACT)),
                     "[{\"id\":1,\"text\":\"terminal\",\"holds\":true,\"remark\":\"rule at line 2\","
                     "\"file\":\"test.gdl\",\"line\":2,"
                     "\"same_as\":null,\"unfinished\":false,\"reasons\":["
                     "{\"id\":2,\"text\":\"true(lit)\",\"holds\":true,\"remark\":null,\"file\":null,\"line\":null,"
                     "\"same_as\":null,\"unfinished\":false,\"reasons\":[]}]}]");
    json_decref(tree);
    fy_explanation_free(&explanation);
    fy_question_free(&question);
    fy_eval_free(eval);
}
END_TEST

START_TEST(a_spent_budget_stops_it) {
    const fy_game *game = load_rules(ring);
    fy_eval *eval = fy_game_evaluator(game);
    const fy_relation *terminal = game->program.keywords[FY_TERMINAL];
    fy_question question;
    fy_explanation explanation;
    fy_error error;
    ASSERT_OK(fy_question_of(&question, game, terminal, terminal->name, &error), error);
    ck_assert_int_eq(fy_explain(&question, eval, &(fy_budget){.deadline = 1e-9}, &explanation, &error), FY_STOPPED);
    fy_explanation_free(&explanation);
    fy_question_free(&question);
    fy_eval_free(eval);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, explains, explanations);
    tcase_add_test(tests, the_tree_has_a_form_in_json);
    tcase_add_test(tests, a_spent_budget_stops_it);
    tcase_add_test(tests, a_long_proof_stops_and_says_so);
}
