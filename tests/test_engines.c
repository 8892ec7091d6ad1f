/* Every kernel plays as the evaluator does. */
#include "base/text.h"
#include "comparison.h"

static void compare_engines(const fy_game *game) {
    for (int kind = 0; kind < engine_kinds(); kind++) {
        fy_engine *engine = open_engine(game, kind);
        compare_with_evaluator(&engine, (comparison){.games = 70, .longest = TEST_SANITIZED ? 10 : 40, .seed = 2026});
        fy_engine_free(engine);
    }
}

static const char *const bundled[] = {
    "breakthrough.gdl", "connect_four.gdl",   "eight_puzzle.gdl", "frogs_six.gdl",     "hanoi.gdl",
    "lights_out.gdl",   "missionaries.gdl",   "nim.gdl",          "peg_solitaire.gdl", "rock_paper_scissors.gdl",
    "sokoban.gdl",      "three_in_a_row.gdl", "tic_tac_toe.gdl",  "water_jugs.gdl",    "wolf_goat_cabbage.gdl",
};

START_TEST(bundled_games_agree) {
    compare_engines(load_bundled(bundled[_i]));
}
END_TEST

/* Twelve lamps, any of which may be toggled. Each row adds goals that stress one part of grounding. The state space is
 * too large to explore, so the rules are relaxed. */
#define LAMPS                                                                                                          \
    "role(r). init(t(0)). lamp(X) :- between(1, 12, X). on(X) :- true(on(X)).\n"                                       \
    "legal(r, flip(X)) :- lamp(X). next(on(X)) :- does(r, flip(X)), \\+ on(X).\n"                                      \
    "next(on(X)) :- on(X), \\+ does(r, flip(X)). next(t(N)) :- true(t(M)), N is M + 1.\n"
#define SHORT LAMPS "terminal :- true(t(9)).\n"

static const char *const hard_cases[] = {
    LAMPS "terminal :- true(t(37)). goal(r, N) :- true(t(N)).", /* Past the first horizon. */
    SHORT "goal(r, X) :- on(X), !. goal(r, 0).",
    SHORT "goal(r, N) :- partition(on, [1, 2, 3, 4], On, Off), foldl(plus, On, 0, Sum), length(Off, Count),\n"
          "    N is round(100 * Sum / (11 + Count)).",
    SHORT
    "none(Test, List) :- \\+ (member(X, List), call(Test, X)). lit(X) --> [X], { on(X) }.\n"
    "legal(r, say(Text)) :- lamp(X), none([Step]>>(Y is X + Step, on(Y)), [1, 2]), format(string(Text), \"~d\", X).\n"
    "goal(r, X) :- phrase(([_], lit(X), \\+ lit(_)), [1, 2, 3], _) ; maplist(on, [4, 5]), X = 9.",
    SHORT "goal(r, V) :- on(X), ( X > 6, ! ; X < 3 ), V is X * 2. goal(r, 99).",
    SHORT "goal(r, V) :- ( on(X), on(Y), X + Y =:= 13 -> V = Y ; on(1) -> V = 50 ; V = 0 ).",
    SHORT "pick(X) :- on(X), X > 8. pick(X) :- on(Y), X is 13 - Y. goal(r, X) :- once(pick(X)).",
    SHORT "goal(r, N) :- aggregate_all(count, on(_), N).",
    SHORT "goal(r, N) :- aggregate_all(sum(X), on(X), N). goal(r, N) :- aggregate_all(max(X), on(X), N).",
    SHORT "goal(r, N) :- aggregate_all(count, P, (on(X), P is X mod 3), N).",
    SHORT "goal(r, X) :- findall(Y, (on(Y), Y < 6 ; on(Z), Y is Z - 8, Y > 0), [_, X|_]).",
    SHORT "goal(r, X) :- setof(Y, Z^(on(Z), Y is Z mod 4), [X|_]).",
    SHORT "goal(r, V) :- on(X), \\+ on(5), V is 60 // (X - 5).", /* An error that is possible only when relaxed. */
    SHORT
    "worth(V) :- on(X), V is X mod 3. worth(2) :- on(1) ; on(2). goal(r, N) :- aggregate_all(sum(V), worth(V), N).",
    SHORT ":- table third/1. third(V) :- on(X), X < 7, V is X mod 3. goal(r, V) :- findall(X, third(X), [_, V|_]).",
    /* Prolog ends only in the states that have no cycle. */
    SHORT "arc(X, Y) :- nth1(I, [1-2, 1-3, 2-3, 3-4, 2-4, 4-1, 3-2], X-Y), on(I).\n"
          "way(X, Y) :- arc(X, Y). way(X, Z) :- arc(X, Y), way(Y, Z).\n"
          "goal(r, N) :- between(1, 3, X), aggregate_all(count, way(X, _), M), N is 20 * X + M.",
    SHORT "beside(X, Y) :- lamp(X), lamp(Y), member(D, [1, 2, 3, 5]), abs(X - Y) =:= D.\n"
          "joined(X, X). joined(X, Z) :- beside(X, Y), on(X), on(Y), joined(Y, Z).\n"
          "goal(r, N) :- aggregate_all(count, joined(6, _), N).",
    SHORT ":- table cost(_, _, min), fare(_, max).\n"
          "arc(X, Y, I) :- nth1(I, [1-2, 2-3, 3-1, 3-4, 2-1, 4-2, 1-3, 2-4, 1-4], X-Y), \\+ on(I).\n"
          "cost(X, Y, N) :- arc(X, Y, N). cost(X, Z, N) :- arc(X, Y, A), cost(Y, Z, B), N is A + B.\n"
          "fare(4, 0). fare(X, N) :- arc(X, Y, A), Y > X, fare(Y, B), N is A - B.\n"
          "goal(r, N) :- cost(1, _, N) ; fare(1, M), N is 70 + M.",
    SHORT "near(X, Y) :- lamp(X), ( Y is X mod 12 + 1 ; Y is (X + 4) mod 12 + 1 ; Y is X - 1, Y > 0 ).\n"
          "lit(1). lit(Y) :- lit(X), near(X, Y), on(Y).\n"
          "dim(12) :- \\+ lit(12). dim(Y) :- dim(X), near(X, Y), \\+ lit(Y), \\+ on(Y).\n"
          "legal(r, rest(X)) :- dim(X). next(seen(X)) :- lit(X), does(r, flip(X)). goal(r, X) :- lit(X).",
};

START_TEST(hard_cases_agree) {
    compare_engines(load_rules(hard_cases[_i]));
}
END_TEST

/* A literal over relations below `level`, or also at it if it is positive, which makes recursion. */
static void add_literal(fy_text *rules, fy_random *random, unsigned level, bool negated) {
    static const char *const names[] = {"?x", "?y", "?z", "1", "2"};
    unsigned relation = fy_random_below(random, level + (negated ? 2 : 3));
    const char *first = names[fy_random_below(random, 5)], *second = names[fy_random_below(random, 4)];
    fy_text_add(rules, negated ? " (not" : "");
    if (relation < 2)
        fy_text_format(rules, " (true (%c %s %s))", "ab"[relation], first, second);
    else
        fy_text_format(rules, " (p%u %s %s)", relation - 2, first, second);
    fy_text_add(rules, negated ? ")" : "");
}

static void add_rule(fy_text *rules, fy_random *random, const char *head, unsigned level, const char *condition) {
    fy_text_format(rules, "(<= %s %s", head, condition);
    for (unsigned count = 1 + fy_random_below(random, 2); count > 0; count--) {
        bool either = fy_random_below(random, 4) == 0;
        fy_text_add(rules, either ? " (or (distinct ?x ?z)" : "");
        add_literal(rules, random, level, fy_random_below(random, 3) == 0);
        fy_text_add(rules, either ? ")" : "");
    }
    fy_text_add(rules, " (n ?x) (n ?y) (n ?z))\n");
}

START_TEST(random_rules_agree) {
    fy_random random = {(uint64_t)_i};
    fy_text rules = {0};
    fy_text_add(&rules, "(role u) (role v) (n 1) (n 2) (n 3) (init (a 1 2)) (init (b 3 1)) (init (t 1))\n"
                        "(<= (legal ?r pass) (role ?r)) (<= (next (t 2)) (true (t 1))) (<= (next (t 1)) (true (t 2)))\n"
                        "(<= (legal u (m ?x ?y)) (true (t 1)) (n ?x) (n ?y))\n");
    for (unsigned i = 0; i < 9; i++)
        add_rule(&rules, &random, test_format("(p%u ?x ?y)", i / 3), i / 3, "");
    add_rule(&rules, &random, "(legal v (m ?x ?y))", 2, "(true (t 2))");
    add_rule(&rules, &random, "(next (a ?x ?y))", 2, "(does ?r (m ?x ?z))");
    add_rule(&rules, &random, "(next (b ?y ?x))", 2, "(does ?r (m ?x ?y))");
    add_rule(&rules, &random, "(next (a ?x ?y))", 2, "(true (a ?x ?y)) (does u (m ?z ?w)) (distinct ?w ?y)");
    add_rule(&rules, &random, "terminal", 2, "(true (a 3 3)) (true (b ?x ?x))");
    add_rule(&rules, &random, "(goal ?r ?x)", 2, "(role ?r)");
    compare_engines(load_rules(fy_text_string(&rules)));
    fy_text_free(&rules);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, bundled_games_agree, bundled);
    ADD_TABLE_TEST(tests, hard_cases_agree, hard_cases);
    tcase_add_loop_test(tests, random_rules_agree, 0, 16);
}
