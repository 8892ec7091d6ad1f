/* The checker, through `ferry check`. */
#include "harness.h"

#include "json/reports.h"

/* A sound puzzle of eight lines: climb to the third rung, one or two at a time. Faults are added from line 9. */
#define LADDER                                                                                                         \
    "role(me).\n"                                                                                                      \
    "init(rung(0)).\n"                                                                                                 \
    "stride(1). stride(2).\n"                                                                                          \
    "legal(me, up(N)) :- true(rung(R)), stride(N), R + N =< 3.\n"                                                      \
    "next(rung(S)) :- true(rung(R)), does(me, up(N)), S is R + N.\n"                                                   \
    "terminal :- true(rung(3)).\n"                                                                                     \
    "goal(me, 100) :- true(rung(3)).\n"                                                                                \
    "\n"

/* From line 6, the rules for ending and scoring a walk along the doors from a. */
#define ROOMS(doors)                                                                                                   \
    "role(me).\n"                                                                                                      \
    "init(in(a)).\n" doors "\n"                                                                                        \
    "legal(me, go(To)) :- true(in(From)), door(From, To).\n"                                                           \
    "next(in(To)) :- does(me, go(To)).\n"

#define WIN_IN(room) "terminal :- true(in(" room ")).\ngoal(me, 100).\n"

#define COUNTER "init(moves(0)).\nnext(moves(N)) :- true(moves(M)), N is M + 1.\n"

/* Two roles, of which the first is in control, and no rule for legal. */
#define TURNS                                                                                                          \
    "role(a). role(b).\ninit(control(a)).\nnext(said(N)) :- does(_, say(N)). terminal :- true(said(_)). goal(_, "      \
    "50).\n"

/* Thirty switches make a billion states. The game ends when the last is on. */
#define SWITCHES                                                                                                       \
    "role(me).\n"                                                                                                      \
    "init(ready).\n"                                                                                                   \
    "legal(me, press(N)) :- between(1, 30, N), \\+ true(on(N)).\n"                                                     \
    "next(on(N)) :- does(me, press(N)) ; true(on(N)).\n"                                                               \
    "terminal :- forall(between(1, 30, N), true(on(N))).\n"

static const char *const engines[] = {"rules", "auto"};

static void release_json(void *json) {
    json_decref(json);
}

static json_t *parsed(run_result result) {
    json_t *json = json_loads(result.out, 0, NULL);
    ck_assert_msg(json, "no JSON in:\n%s%s", result.out, result.err);
    test_defer(release_json, json);
    return json;
}

static const char *dumped(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    ck_assert_msg(value, "no field %s", key);
    return test_keep(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
}

/* Each finding as "code@line", and then its moves if it was met in play. */
static const char *summary(const json_t *report) {
    const char *text = "";
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i), *moves = json_object_get(finding, "moves");
        text = test_format("%s%s%s@%s", text, i > 0 ? "; " : "", json_string_value(json_object_get(finding, "code")),
                           dumped(finding, "line"));
        for (size_t ply = 0; ply < json_array_size(moves); ply++)
            text = test_format("%s %s", text, json_string_value(json_array_get(json_array_get(moves, ply), 0)));
    }
    return text;
}

static const struct {
    const char *name, *rules, *findings;
    int status;
} games[] = {
    {"sound", LADDER, "", 0},
    {"sound, with goals as values",
     LADDER "first(Test, [X | _], X) :- call(Test, X), !.\nfirst(Test, [_ | Xs], X) :- first(Test, Xs, X).\n"
            "view(1, 1, X) :- first([N]>>true(rung(N)), [1, 2], Y), include(<(0), [Y], [X]).",
     "", 0},

    {"stuck", ROOMS("door(a, b). door(b, c). door(a, d).") WIN_IN("d"), "no-legal-move@4 (go b) (go c)", 1},
    {"no goal", LADDER "terminal :- true(rung(2)).", "no-goal@7 (up 2)", 1},
    {"two goals", LADDER "goal(me, 0).", "many-goals@9 (up 1) (up 2)", 1},
    {"goal too high", LADDER "terminal :- true(rung(2)).\ngoal(me, 101) :- true(rung(2)).",
     "goal-out-of-range@10 (up 2)", 1},
    {"goal too low", LADDER "terminal :- true(rung(2)).\ngoal(me, -1) :- true(rung(2)).", "goal-out-of-range@10 (up 2)",
     1},
    {"goal not a number", LADDER "terminal :- true(rung(2)).\ngoal(me, high) :- true(rung(2)).",
     "goal-out-of-range@10 (up 2)", 1},
    {"unwinnable",
     ROOMS("door(a, b). door(c, a).") "terminal :- true(in(b)).\ngoal(me, 100) :- true(in(c)).\ngoal(me, 40) :- "
                                      "true(in(b)).",
     "unwinnable@7 (go b)", 1},
    {"unwinnable with an endless counter",
     ROOMS("door(a, b). door(b, a). door(b, c).") "terminal :- true(in(c)).\ngoal(me, 100) :- true(in(d)), "
                                                  "!.\ngoal(me, 0).\n" COUNTER,
     "may-not-end@6 (go b) (go a); unwinnable@7 (go b) (go c)", 1},
    {"won only at a count that the first visit misses",
     ROOMS("door(a, b). door(b, a). door(b, c).") "terminal :- true(in(c)).\ngoal(me, 100) :- true(moves(4)), "
                                                  "!.\ngoal(me, 0).\n" COUNTER,
     "may-not-end@6 (go b) (go a)", 0},
    {"division by zero", LADDER "legal(me, up(N)) :- true(rung(R)), R > 0, 1 is 1 // (2 - R), N = 1.",
     "rule-error@9 (up 2)", 1},
    {"broken view", LADDER "view(1, C, x) :- true(rung(R)), C is 4 // (R - 1).", "rule-error@9 (up 1)", 1},

    {"there and back", ROOMS("door(a, b). door(b, a). door(b, c).") WIN_IN("c"), "may-not-end@6 (go b) (go a)", 0},
    {"standing still", ROOMS("door(a, b). door(b, b). door(b, c).") WIN_IN("c"), "may-not-end@6 (go b) (go b)", 0},
    {"a cycle across branches", ROOMS("door(a, b). door(a, c). door(b, c). door(c, b). door(c, d).") WIN_IN("d"),
     "may-not-end@6 (go b) (go c) (go b)", 0},
    {"a cycle across branches is shorter than one along a line",
     ROOMS("door(a, b). door(a, c). door(b, c). door(c, b). door(c, d). door(d, e). door(e, a). door(e, f).")
         WIN_IN("f"),
     "may-not-end@6 (go b) (go c) (go b)", 0},
    {"a short cut is no cycle", ROOMS("door(a, b). door(a, c). door(c, b). door(b, d).") WIN_IN("d"), "", 0},
    {"a counter that ends nothing", ROOMS("door(a, b). door(b, a). door(b, c).") WIN_IN("c") COUNTER,
     "may-not-end@6 (go b) (go a)", 0},
    {"an endless counter hides no unused rule, and is given the benefit of the doubt",
     ROOMS("door(a, b). door(b, a). door(b, c).") WIN_IN("c") COUNTER
     "terminal :- true(in(d)).\nnext(late) :- true(moves(9999)).",
     "may-not-end@6 (go b) (go a); unused-rule@10", 0},
    {"a counter that ends the game",
     ROOMS("door(a, b). door(b, a). door(b, c).") WIN_IN("c") COUNTER "terminal :- true(moves(5)).", "", 0},
    {"a counter behind a general frame rule",
     ROOMS("door(a, b). door(b, a). door(b, c).") WIN_IN("c") COUNTER
     "init(lamp).\nnext(F) :- true(F), lasting(F).\nlasting(lamp).",
     "may-not-end@6 (go b) (go a)", 0},

    {"cycles are intended", ROOMS("door(a, b). door(b, a). door(b, c).") WIN_IN("c") "cycles_intended.", "", 0},
    {"in KIF too",
     "(role me) (legal me stay) (legal me go) (<= (next out) (does me go)) (<= terminal (true out)) (goal me 100) "
     "cycles_intended",
     "", 0},

    {"turns are left to control", TURNS "legal(R, say(N)) :- role(R), between(1, 2, N).", "unused-control@2", 0},
    {"turns are taken by a helper that reads control",
     TURNS "legal(R, say(N)) :- moving(R), between(1, 2, N).\nlegal(R, noop) :- role(R), \\+ moving(R).\n"
           "moving(R) :- true(control(R)).",
     "", 0},
    {"turns are taken by other means", TURNS "legal(a, say(1)). legal(a, say(2)). legal(b, noop).", "", 0},

    {"undefined", LADDER "legal(me, up(3)) :- \\+ windy, true(rung(0)).", "undefined-relation@9", 0},
    {"unused relation", LADDER "spare(1).", "unused-relation@9", 0},
    {"unused rule", LADDER "terminal :- true(rung(R)), R > 5.", "unused-rule@9", 0},
    {"unused rule about moves", LADDER "next(rung(0)) :- true(rung(2)), does(me, up(2)).", "unused-rule@9", 0},
    {"a helper that needs its arguments is not unused",
     LADDER "low(R) :- R < 1.\nlegal(me, up(3)) :- true(rung(R)), low(R).", "", 0},
    {"never true", LADDER "legal(me, up(3)) :- true(rung(0)), \\+ true(wet).", "never-true@9", 0},
    {"a frame rule makes nothing true", LADDER "next(wet) :- true(wet).", "unused-rule@9; never-true@9", 0},
    {"singleton", LADDER "legal(me, up(1)) :- true(rung(Rung)), true(rung(_Any)), true(rung(_)).",
     "singleton-variable@9", 0},
    {"arity of a fact", LADDER "stride(3, 3).", "arity-mismatch@9", 0},
    {"arity of a keyword", LADDER "goal(0) :- true(rung(1)).", "arity-mismatch@9", 0},
    {"arity of a call", LADDER "legal(me, up(3)) :- true(rung(0)), \\+ stride(1, 2).",
     "arity-mismatch@9; undefined-relation@9", 0},
    {"arity of a state fact", LADDER "init(rung(0, 0)).", "arity-mismatch@9", 0},
    {"two arities on purpose", LADDER "stride(3, far).\nlegal(me, up(N)) :- true(rung(0)), stride(N, far).", "", 0},
    {"not a role", LADDER "goal(you, 0).", "not-a-role@9", 0},
    {"input without a role", LADDER "input(up(1)).", "bad-declaration@9", 0},
    {"base that changes", LADDER "base(F) :- true(F).", "bad-declaration@9", 0},
    {"undeclared move", LADDER "input(me, up(1)).", "undeclared-move@4", 0},
    {"undeclared fact", LADDER "base(rung(R)) :- between(0, 2, R).", "undeclared-fact@5 (up 1) (up 2)", 0},
    {"all declared", LADDER "base(rung(R)) :- between(0, 3, R).\ninput(me, up(N)) :- stride(N).", "", 0},

    {"a cut picks a fact",
     LADDER "init(bag(1)). init(bag(2)).\npick(N) :- true(bag(N)), !.\nlegal(me, up(N)) :- pick(N).",
     "order-dependent@10", 0},
    {"once picks a fact", LADDER "init(bag(1)). init(bag(2)).\nlegal(me, up(N)) :- once(true(bag(N))).",
     "order-dependent@10", 0},
    {"a cut after any fact",
     LADDER "init(bag(1)). init(bag(2)).\nladen :- true(bag(_)), !.\nlegal(me, up(1)) :- laden.", "", 0},
    {"a cut in a list's order",
     LADDER "init(bag(1)). init(bag(2)).\npick(N) :- member(N, [2, 1]), true(bag(N)), !.\nlegal(me, up(N)) :- pick(N).",
     "", 0},
    {"a cut with its argument given",
     LADDER "init(bag(1)). init(bag(2)).\nhas(N) :- true(bag(N)), !.\nlegal(me, up(N)) :- stride(N), has(N).", "", 0},

    {"a lone variable in KIF",
     "(role me) (init (at 1)) (legal me go) (<= (next done) (true (at ?where)))\n(<= terminal (true done)) (goal me "
     "100)",
     "", 0},
    {"a slip in KIF",
     "(role me) (init (at 1)) (legal me go) (<= terminal (true (seen 1))) (goal me 100)\n(<= (next (seen ?place)) "
     "(true (at ?place)) (true (at ?plcae)))",
     "singleton-variable@2", 0},
    {"one of two roles is stuck",
     "(role a) (role b) (init first) (legal a go)\n(<= (legal b go) (true first))\n(<= (next second) (true first)) (<= "
     "(next third) (true second)) (<= terminal (true third))\n(goal a 50) (goal b 50)",
     "no-legal-move@2 go; unused-rule@3", 1},
};

START_TEST(finds_just_what_is_wrong) {
    write_text("game.gdl", games[_i].rules);
    for (size_t i = 0; i < FY_COUNT(engines); i++) {
        run_result result = FERRY(NULL, "check", "game.gdl", "--json", "--seconds", "600", "--engine", engines[i]);
        const char *found = summary(parsed(result));
        ck_assert_msg(strcmp(found, games[_i].findings) == 0 && result.status == games[_i].status,
                      "%s, on %s: exit %d with \"%s\"", games[_i].name, engines[i], result.status, found);
    }
}
END_TEST

static const struct {
    const char *game, *field, *value;
} figures[] = {
    {"tic_tac_toe", "states", "5478"},
    {"tic_tac_toe", "dead_ends", "16"},
    {"tic_tac_toe", "acyclic", "true"},
    {"tic_tac_toe", "depth", "9"},
    {"frogs_four", "states", "25"},
    {"frogs_four", "dead_ends", "6"},
    {"frogs_four", "exhaustive", "true"},
    {"frogs_four", "findings", "[]"},
    {"frogs_four", "unused_rules_checked", "true"},
};

START_TEST(counts_the_states) {
    json_t *report = parsed(FERRY(NULL, "check", figures[_i].game, "--json", "--seconds", "600"));
    ck_assert_str_eq(dumped(report, figures[_i].field), figures[_i].value);
}
END_TEST

START_TEST(measures_wins) {
    const json_t *roles =
        json_object_get(parsed(FERRY(NULL, "check", "tic_tac_toe", "--json", "--seconds", "600")), "roles");
    const json_t *first = json_array_get(roles, 0), *second = json_array_get(roles, 1);
    ck_assert_str_eq(dumped(first, "shortest_win"), "5");
    ck_assert_str_eq(dumped(first, "shortest_wins"), "1440");
    ck_assert_str_eq(dumped(second, "shortest_win"), "6");
    ck_assert_str_eq(dumped(second, "shortest_wins"), "5328");
    ck_assert_double_eq_tol(json_real_value(json_object_get(first, "random_win_rate")), 737.0 / 1260, 0.02);
    ck_assert_double_eq_tol(json_real_value(json_object_get(second, "random_win_rate")), 121.0 / 420, 0.02);
}
END_TEST

static const struct {
    const char *rules, *code;
    size_t moves;
} far_faults[] = {
    {SWITCHES "goal(me, 100).\ngoal(me, 0).", "many-goals", 30},
    {SWITCHES "goal(me, 100).\nlegal(me, rest) :- aggregate_all(count, true(on(_)), 29).", "may-not-end", 30},
};

START_TEST(finds_by_random_play_what_is_too_far_to_visit) {
    write_text("game.gdl", far_faults[_i].rules);
    json_t *report = parsed(FERRY(NULL, "check", "game.gdl", "--json", "--memory", "1M", "--seconds", "1.5"));
    const json_t *findings = json_object_get(report, "findings"), *finding = json_array_get(findings, 0);
    ck_assert_str_eq(dumped(report, "exhaustive"), "false");
    ck_assert_str_eq(dumped(report, "unused_rules_checked"), "false");
    ck_assert_uint_eq(json_array_size(findings), 1);
    ck_assert_str_eq(json_string_value(json_object_get(finding, "code")), far_faults[_i].code);
    ck_assert_uint_eq(json_array_size(json_object_get(finding, "moves")), far_faults[_i].moves);
    ck_assert_str_eq(dumped(finding, "shortest"), "false");
}
END_TEST

static const struct {
    const char *rules, *field, *value;
} far_verdicts[] = {
    {SWITCHES "goal(me, 100).", "winnable", "true"},
    {SWITCHES "goal(me, 100) :- true(ready).\ngoal(me, 0) :- \\+ true(ready).", "winnable", "false"},
};

START_TEST(solves_what_is_too_large_to_visit) {
    const fy_game *game = load_rules(far_verdicts[_i].rules);
    fy_budget budget = {.memory = 1 << 20};
    fy_check_options options = {.engine = {.kind = FY_ENGINE_CIRCUIT, .budget = &budget}, .screening = true};
    fy_check_report report;
    fy_error error;
    ASSERT_OK(fy_check(game, &options, &report, &error), error);
    json_t *json = fy_json_check_report(game, &report);
    test_defer(release_json, json);
    fy_check_report_free(&report);
    ck_assert_str_eq(dumped(json, "exhaustive"), "false");
    ck_assert_str_eq(dumped(json, "lost_states"), "null");
    ck_assert_str_eq(dumped(json, far_verdicts[_i].field), far_verdicts[_i].value);
}
END_TEST

static const struct {
    const char *rules, *says;
} explanations[] = {
    {ROOMS("door(a, b). door(c, d).") "terminal :- true(in(b)).\ngoal(me, 100) :- safe, true(in(b)).\ngoal(me, 30) :- "
                                      "\\+ safe.\nsafe :- true(in(d)).",
     "game.gdl:7:1: error: the puzzle cannot be won: the best goal that can be reached is 30 [unwinnable]\n"},
    {ROOMS("door(a, b). door(c, d).") "terminal :- true(in(b)).\ngoal(me, 100) :- safe, true(in(b)).\ngoal(me, 30) :- "
                                      "\\+ safe.\nsafe :- true(in(d)).",
     "game.gdl:7:18: note: safe never holds\n"
     "    7 | goal(me, 100) :- safe, true(in(b)).\n"
     "      |                  ^~~~\n"
     "game.gdl:9:9: note: true(in(d)) never holds\n"},
    {ROOMS("door(a, b).") "terminal :- true(in(b)).\ngoal(me, 100) :- true(in(a)), true(in(b)), !.\ngoal(me, 0).",
     "7:31: note: true(in(b)) never holds together with the conditions before it\n"},
    {ROOMS("door(a, b). door(b, c).") "terminal :- true(in(c)).\ngoal(me, 100) :- true(in(b)).\ngoal(me, 0) :- "
                                      "true(in(c)).",
     "7:1: note: this rule gives 100 only in states where the game is not over"},
    {ROOMS("door(a, b).") "terminal :- true(in(b)).\ngoal(me, 0).\nkey(iron). key(gold). heavy(gold).\n"
                          "legal(me, take(K)) :- key(K), \\+ heavy(K).\nnext(in(b)) :- does(me, take(_)) ; does(me, "
                          "fly).",
     "note: never legal: take(gold), fly\n"},
    {"role(me). way(up) :- true(door). legal(me, W) :- way(W). next(door) :- does(me, fly). terminal. goal(me, 0).",
     "note: never legal: fly\n"},
    {LADDER "terminal :- true(rung(2)).",
     " after: 1 move, the fewest that show it\n        1. up(2)\n        rung(2)\n"},
    {LADDER "terminal :- true(rnug(2)).", "help: did you mean rung?\n"},
    {LADDER "termnial :- true(rung(2)).", "help: did you mean terminal?\n"},
    {TURNS "legal(R, say(1)) :- true(control(R)).",
     "help: control/1 does not take turns by itself: every role moves at every step, so add `legal(R, noop) :- "},
    {TURNS "legal(a, say(1)). legal(b, noop).", "  Best play      draw 50:50, in 1 move\n"},
    {ROOMS("door(a, b). door(a, c). door(c, d). door(d, c).") WIN_IN("b"),
     "  Shortest trap  1 move\n                 1. go(c)\n                 in(c)\n"},
    {LADDER, "  States         4\n"
             "  Dead ends      0\n"
             "  Lost states    0\n"
             "  Branching      1.67 on average, 2 at most\n"
             "  Cycles         none\n"
             "  Shortest win   2 moves, in 2 ways\n"
             "  Decisions      0.0 along a shortest win, of which 0.0 can lose it\n"
             "  Losing moves   0% of those along it\n"
             "  Effort         1 position for a searcher that sees 3 moves ahead\n"
             "  Random play    wins 100% of 10,000 games, with a mean goal of 100.0\n"
             "0 errors, 0 warnings.\n"},
};

START_TEST(explains_itself) {
    write_text("game.gdl", explanations[_i].rules);
    const char *out = FERRY(NULL, "check", "game.gdl", "--seconds", "600").out;
    ASSERT_CONTAINS(out, explanations[_i].says);
}
END_TEST

/* A purse of two coins, whose game ends after one move. The goal is on line 3. */
#define PURSE                                                                                                          \
    "role(me). init(coin(20)). init(coin(5)). legal(me, stop). next(done).\nnext(coin(V)) :- true(coin(V)). terminal " \
    ":- true(done).\n"
#define ELSE_NOTHING "\ngoal(me, 0)."

static const struct {
    const char *rules, *notes;
} obstacles[] = {
    {"goal(me, S) :- findall(V, true(coin(V)), L), sum_list(L, S).",
     "findall(V, true(coin(V)), L) never gives a list with the sum that the rule needs when S is 100|"},
    {"goal(me, 100) :- setof(V, true(coin(V)), L), length(L, 3)." ELSE_NOTHING,
     "setof(V, true(coin(V)), L) never gives a list with the length that the rule needs|"},
    {"goal(me, S) :- aggregate_all(max(V), true(coin(V)), S).",
     "aggregate_all(max(V), true(coin(V)), S) never holds when S is 100|"},
    {"goal(me, S) :- true(coin(V)), V > 10, S is V * 2.",
     "S is V * 2 never holds together with the conditions before it when S is 100|"},
    {"goal(me, S) :- worth(S).\nworth(V) :- true(coin(V)), V > 10.",
     "worth(S) never holds when S is 100|true(coin(V)) never holds when V is 100|"},
    {"goal(me, S) :- (true(done) -> S = 50 ; S = 0).", "true(done) -> S = 50 ; S = 0 never holds when S is 100|"},
    /* Play leaves S free, and so gets 20. No cut is to blame. */
    {"goal(me, S) :- once(member(S, [20, 100])).", ""},
    /* The negation holds of 7, which a later goal supplies. */
    {"goal(me, 100) :- \\+ true(coin(V)), member(V, [5, 7]), V < 6." ELSE_NOTHING,
     "V < 6 never holds together with the conditions before it|"},
    {"goal(me, 100) :- member(V, [5, 7]), lacks(V), V < 6.\nlacks(V) :- \\+ true(coin(V))." ELSE_NOTHING,
     "V < 6 never holds together with the conditions before it|"},
    {"goal(me, 100) :- lacks(V), member(V, [5, 7]), V < 6.\nlacks(V) :- \\+ true(coin(V))." ELSE_NOTHING,
     "V < 6 never holds together with the conditions before it|"},
    {"goal(me, 100) :- forall(true(coin(V)), V > 10)." ELSE_NOTHING, "forall(true(coin(V)), V > 10) never holds|"},
    {"goal(me, 100) :- (true(done) -> L = [a | T] ; L = T), T = [], L = [b]." ELSE_NOTHING,
     "true(done) -> L = [a | T] ; L = T never holds together with the rule's other conditions|"},
    {"goal(me, 100).\nlegal(R, spend) :- true(coin(R)), true(done).", "true(coin(R)) never holds when R is a role|"},
};

START_TEST(notes_only_what_is_true) {
    write_text("game.gdl", test_format(PURSE "%s", obstacles[_i].rules));
    json_t *report = parsed(FERRY(NULL, "check", "game.gdl", "--json", "--seconds", "600"));
    const json_t *findings = json_object_get(report, "findings");
    const char *said = "";
    ck_assert_uint_gt(json_array_size(findings), 0);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *notes = json_object_get(json_array_get(findings, i), "notes");
        for (size_t j = 0; j < json_array_size(notes); j++)
            said = test_format("%s%s|", said, json_string_value(json_object_get(json_array_get(notes, j), "message")));
    }
    ck_assert_str_eq(said, obstacles[_i].notes);
}
END_TEST

START_TEST(strictness_fails_on_a_warning) {
    write_text("sound.gdl", LADDER);
    write_text("untidy.gdl", LADDER "spare(1).");
    run_result sound = FERRY(NULL, "check", "sound.gdl", "--strict"),
               untidy = FERRY(NULL, "check", "untidy.gdl", "--strict");
    ASSERT_EXIT(sound, 0);
    ASSERT_EXIT(untidy, 1);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, finds_just_what_is_wrong, games);
    ADD_TABLE_TEST(tests, counts_the_states, figures);
    tcase_add_test(tests, measures_wins);
    ADD_TABLE_TEST(tests, finds_by_random_play_what_is_too_far_to_visit, far_faults);
    ADD_TABLE_TEST(tests, solves_what_is_too_large_to_visit, far_verdicts);
    ADD_TABLE_TEST(tests, explains_itself, explanations);
    ADD_TABLE_TEST(tests, notes_only_what_is_true, obstacles);
    tcase_add_test(tests, strictness_fails_on_a_warning);
}
