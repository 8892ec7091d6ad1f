/* The REPL, from a pipe. */
#include "harness.h"

/* From a, the way on is through b and c to d. */
static const char walk[] = "role(p). init(at(a)).\n"
                           "road(a, b). road(b, a). road(b, c). road(c, d).\n"
                           "legal(p, walk(To)) :- true(at(From)), road(From, To).\n"
                           "next(at(To)) :- does(p, walk(To)).\n"
                           "terminal :- true(at(d)).\n"
                           "goal(p, 100).\n";

/* Whoever takes the last of four counters wins. */
static const char take[] = "role(ann). role(bob). init(left(4)). init(turn(ann)).\n"
                           "legal(R, take(N)) :- true(turn(R)), true(left(L)), between(1, 2, N), N =< L.\n"
                           "legal(R, wait) :- role(R), \\+ true(turn(R)).\n"
                           "next(left(M)) :- true(left(L)), does(_, take(N)), M is L - N.\n"
                           "next(turn(R)) :- does(R, wait).\n"
                           "terminal :- true(left(0)).\n"
                           "goal(R, 0) :- true(turn(R)), !.\n"
                           "goal(_, 100).\n";

static const char pennies[] = "(role a) (role b)\n"
                              "(<= (legal ?r (show heads)) (role ?r)) (<= (legal ?r (show tails)) (role ?r))\n"
                              "(<= (next (shown ?r ?side)) (does ?r (show ?side)))\n"
                              "(<= terminal (true (shown a ?side))) (goal a 10) (goal a 20)\n";

static const char numbers[] = "role(p). legal(p, 0). legal(p, 2). legal(p, quit).\n"
                              "next(said(M)) :- does(p, M). terminal :- true(said(_)). goal(p, 100).\n";

static const char kettle[] = "role(cook) init(pot(cold)) init(control(cook))\n"
                             "legal(heat) :- pot(cold)\n"
                             "legal(pour) :- pot(hot)\n"
                             "heat :: ~pot(cold) & pot(hot)\n"
                             "pour :: served\n"
                             "terminal :- served\n"
                             "goal(cook, 100) :- served\n";

/* The way out is north, north, east. Going south at any time falls into a cellar that has none. */
#define TOWER                                                                                                          \
    "role(p). init(at(1)).\n"                                                                                          \
    "way(1, north, 2). way(2, north, 3). way(3, east, out). way(N, south, cellar) :- between(1, 3, N).\n"              \
    "way(cellar, east, vault). way(vault, west, cellar).\n"                                                            \
    "legal(p, go(Way)) :- true(at(Here)), way(Here, Way, _).\n"                                                        \
    "next(at(There)) :- does(p, go(Way)), true(at(Here)), way(Here, Way, There).\n"                                    \
    "terminal :- true(at(out)). goal(p, 100).\n"

static const char tower[] = TOWER "move_label(go(Way), Label) :- sub_atom(Way, 0, 1, _, S), upcase_atom(S, Label).\n";
static const char odd_labels[] =
    TOWER "move_label(go(north), 2). move_label(go(south), 1). move_label(go(east), 'to the east').\n";
static const char same_labels[] = TOWER "move_label(go(_), step).\n";

static const char labelled_pennies[] =
    "role(a). role(b). legal(R, show(R, heads)) :- role(R). legal(R, show(R, tails)) :- role(R).\n"
    "next(M) :- does(_, M). terminal :- true(show(_, _)). goal(_, 50).\n"
    "move_label(show(_, heads), 'H'). move_label(show(_, tails), 'T').\n";

static const char differences[] = "role(p). init(n(0)). legal(p, N - 1) :- true(n(N)). legal(p, up).\n"
                                  "next(n(M)) :- true(n(N)), M is N + 1. terminal :- true(n(3)). goal(p, 100).\n";

#define NO_WAITING(legal) "role(a). role(b). init(control(a)).\n" legal "\nterminal :- true(over). goal(_, 50).\n"

static const struct {
    const char *rules, *input;
    int status;
    const char *printed; /* On standard output, or on standard error if the status is not 0. */
} sessions[] = {
    {walk, "walk(b)\n", 0, "Move 1: walk(b)\n  at(b)\np can play:  1. walk(a)  2. walk(c)\n"},
    {walk, "1\n2\nmove\n", 0, "Move 3: walk(d)\n  at(d)\nGame over: p scores 100.\n"},
    {walk, "1\nhint\n", 0, "  1. walk(c)  100 in 2\n  2. walk(a)  100 in 4\n"},
    {walk, "1\nhint\n1\n", 0, "Move 2: walk(c)\n"},
    {walk, "1\n2\nundo 2\nredo\nhistory\n", 0, "Move 1: walk(b)\nMove 2: walk(c)  (undone)\n"},
    {walk, "1\n2\nundo\n1\nrestart\nhistory\n", 0, "Move 1: walk(b)  (undone)\nMove 2: walk(a)  (undone)\n"},
    {walk, "unset at(a)\nset true(at(c))\nexpect solve 100 in 1\nundo 2\nexpect solve 100 in 3\n", 0, "ok\n"},
    {walk, "unset at(a)\n", 0, "p has no legal move, though the game is not over.\n"},
    {walk, "auto\n", 0, "Move 3: walk(d)\n  at(d)\nGame over: p scores 100.\n"},
    {walk, "1\ngraph --depth 1 --json\n", 0, "\"state\":[\"(at c)\"]"},
    {walk, "1\nsolve --json\n", 0, "\"line\":[[\"(walk c)\"],[\"(walk d)\"]]"},
    {walk, "query road(b, X), X \\== a\nquery road(a, d)\nquery road(a, _).\n", 0, "X = c\nno\nyes\n"},
    {walk, "query next(X)\n", 0, "'suppose MOVE' sets one"},
    {walk, "suppose walk(d)\nquery next(X)\nhistory\n", 0, "X = at(d)\nNo moves yet.\n"},
    {walk, "why terminal\n", 0, "But it does not hold:\nterminal fails (rule at line 5)\n"},
    {walk, "query true(at(rood))\n", 0, "The rules never mention rood. Did you mean road?\n"},
    {walk, "quit\nnonsense\n", 0, ""},
    {walk, "help\n", 0, "  whynot  [--all] GOAL  "},

    {walk, "walk(d)\n", 3, "<stdin>:1:1: error: walk(d) is not a legal move for p\n"},
    {walk, "walk(d)\n", 3, "└─ road(a, d) fails (there is no such fact)\n"},
    {walk, "wakl(b)\n", 3, "help: did you mean walk(b)?\n"},
    {walk, "\n\nmove walk(b\n", 3, "<stdin>:3:"},
    {walk, "move walk(X)\n", 3, "<stdin>:1:11: error: "},
    {walk, "/* Not the forced move. */\n", 3, "expected a term\n"},
    {walk, "2\n", 3, "there is no move number 2\n"},
    {walk, "stat\nwalk(d)\n", 2, "did you mean 'state'?\n"},
    {walk, "why\n", 2, "usage: why [--all] GOAL\n"},
    {walk, "state now\n", 2, "usage: state\n"},
    {walk, "undo\n", 3, "there is nothing to undo\n"},
    {walk, "redo\n", 3, "there is nothing to redo\n"},
    {walk, "undo 0\n", 2, "undo needs a whole number"},
    {walk, "unset at(b)\n", 3, "at(b) is not in the position\n"},
    {walk, "legal q\n", 3, "q is not a role\n"},
    {walk, "solve --deep 3\n", 2, "unknown option '--deep'"},
    {walk, "query X is 1 // 0\n", 3, "<stdin>:1:1: error: "},
    {walk, "expect not true(at(a))\n", 1, "expected true(at(a)) to fail\n"},
    {walk, "expect solve 100 within 3\n", 2, "usage: expect solve VALUE [in MOVES]\n"},
    {walk, "unset at(a)\nset at(e)\ncheck\n", 1, ""},

    {walk, "walk(b) walk(c), walk(d).\n", 0, "Move 1: walk(b)\nMove 2: walk(c)\nMove 3: walk(d)\n  at(d)\nGame over"},
    {walk, "1 2 1\nundo\nhistory\n", 0, "Move 2: walk(c)\nMove 3: walk(d)  (undone)\n"},
    {walk, "1. walk(b)  2. walk( c )\n", 0, "Move 1: walk(b)\nMove 2: walk(c)\n  at(c)\n"},
    {walk, "walk(b) walk c\n", 0, "Move 2: walk(c)\n"},
    {walk, "walk(b) walk(d) walk(c)\n", 3, "└─ road(b, d) fails (there is no such fact)\n"},
    {walk, "walk(b) walk(X)\n", 3, "<stdin>:1:14: error: "},
    {walk, "1 2 1 1\n", 3, "the game is over\n"},
    {differences, "0 - 1 up 2-1\n", 0, "Move 1: 0-1\nMove 2: up\nMove 3: 2-1\n"},

    {tower, "N\n", 0, "Move 1: go(north)\n"},
    {tower, "N go(north) E\n", 0, "Game over: p scores 100.\n"},
    {tower, "NNE\n", 0, "Game over: p scores 100.\n"},
    {tower, "suppose S\nquery next(X)\n", 0, "X = at(cellar)\n"},
    {tower, "NEN\n", 3, "error: E is not the label of a legal move\n<stdin>:1:1: help: here those are N, S\n"},
    {odd_labels, "2\n", 0, "Move 1: go(south)\n"},
    {odd_labels, "'2'\n", 0, "Move 1: go(north)\n"},
    {odd_labels, "2 2 to the east\n", 0, "Game over: p scores 100.\n"},
    {same_labels, "step\n", 3, "step could be go(north) or go(south)\n"},
    {labelled_pennies, "T H\n", 0, "Move 1: a show(a, tails), b show(b, heads)\n"},
    {labelled_pennies, "a: H, b: T\n", 0, "Move 1: a show(a, heads), b show(b, tails)\n"},

    {tower, "why legal(p, go(south))\n", 0, "└─ way(1, south, cellar) holds (rule at line 2, in every position)\n"},
    {tower, "why --all legal(p, go(south))\n", 0, "holds (rule at line 2)\n   └─ between(1, 3, 1) holds\n"},
    {tower, "why way(1, south, cellar)\n", 0, "holds (rule at line 2)\n└─ between(1, 3, 1) holds\n"},
    {tower, "S\nunset at(cellar)\nset at(4)\nwhynot legal(p, go(south))\n", 0, "└─ between(1, 3, 4) fails\n"},
    {tower, "why --all\n", 2, "usage: why [--all] GOAL\n"},
    {tower, "traps never\n", 2, "usage: traps on|off\n"},

    {NO_WAITING("legal(R, go) :- true(control(R))."), "legal\n", 0, "  help: control/1 does not take turns by itself"},
    {NO_WAITING("legal(R, go) :- true(control(R))."), "solve\ngo\n", 3,
     "note: control/1 does not take turns by itself"},
    {NO_WAITING("legal(go)."), "", 3, "help: control/1 takes turns by itself only in a game with `::` rules"},

    {take, "ann: take(1)\nbob: take(2)\n", 0, "Move 2: ann wait, bob take(2)\n"},
    {take, "take(1)\ntake(2)\n", 0, "Move 2: ann wait, bob take(2)\n"},
    {take, "take 2\n", 0, "Move 1: ann take(2), bob wait\n"},
    {take, "move take(2) wait\nlegal\n", 0, "ann can only play wait.\nbob can play:  1. take(1)  2. take(2)\n"},
    {take, "auto bob\ntake(2)\n", 0, "Game over: ann scores 0, bob scores 100.\n"},
    {take, "auto bob\ntake(2)\nundo\nexpect true(left(4))\n", 0, "ok\n"},
    {take, "hint\n", 0, "For ann:\n  1. take(1)  100 in 3\n  2. take(2)    0 in 2\n"},
    {take, "query goal(R, V)\n", 0, "R = ann, V = 0\nR = bob, V = 100\n"},
    {take, "expect not goal(ann, 100)\n", 0, "ok\n"},
    {take, "1\ntake(3)\n", 3, "take(3) is not a legal move for bob\n"},

    {pennies, "(show tails) (SHOW heads)\n", 0, "Move 1: a (show tails), b (show heads)\n"},
    {pennies, "4 1\n", 0, "Move 1: a (show heads), b (show tails)\n"},
    {pennies, "1 3 ; both heads\n", 0,
     "a scores 20 (the highest of 2 goals), b scores 0 (the rules give it no goal).\n"},
    {pennies, "(show heads)\n", 3, "b has a choice to make\n"},
    {pennies, "1 2\n", 3, "that is two moves for a\n"},

    {numbers, "legal\n2\n", 0, "p can play:  0  2  quit\nMove 1: 2\n"},
    {numbers, "move quit\n", 0, "Move 1: quit\n"},
    {numbers, "1\n", 3, "1 is not a legal move for p\n"},

    {kettle, "heat\nexpect pot(hot) & ~pot(cold)\nexpect legal(pour)\npour\n", 0, "Game over: cook scores 100.\n"},
    {kettle, "pour\n", 3, "legal(pour) fails (rule at line 3)\n└─ pot(hot) fails (the position has pot(cold))\n"},
};

static run_result play(const char *rules, const char *input) {
    write_text("rules.gdl", rules);
    return FERRY(input, "rules.gdl", "--threads", "1");
}

START_TEST(runs_a_session) {
    run_result result = play(sessions[_i].rules, sessions[_i].input);
    const char *printed = sessions[_i].status == 0 ? result.out : result.err;
    ck_assert_msg(result.status == sessions[_i].status && strstr(printed, sessions[_i].printed),
                  "%sexit %d:\n%.1500s%.1500s", sessions[_i].input, result.status, result.out, result.err);
    ck_assert(!strstr(result.out, "ferry>") && !strchr(result.out, '\033') && !strchr(result.err, '\033'));
}
END_TEST

static const struct {
    const char *rules, *input, *warnings;
} mistakes[] = {
    {tower, "N\nN\nE\n", ""},
    {tower, "N\nS\nE\nW\n", "After that move the puzzle can no longer be won; 'undo' takes it back.\n"},
    {tower, "set lamp\nN N S E W\n",
     "After move 3 the puzzle can no longer be won; 'undo 3' goes back to before it.\n"},
    {tower, "S E N\n", "After move 1 the puzzle can no longer be won; 'undo 2' goes back to before it.\n"},
    {tower, "traps off\nS\nundo\ntraps on\nS\n",
     "After that move the puzzle can no longer be won; 'undo' takes it back.\n"},
    {tower, "unset at(1)\nset at(vault)\nW\n", ""}, /* It was lost already. */
    {take, "take(2)\n", ""},                        /* It is no puzzle. */
};

START_TEST(tells_of_a_mistake_once) {
    const char *warnings = "", *out = play(mistakes[_i].rules, mistakes[_i].input).out;
    for (const char *line = out; *line; line += strcspn(line, "\n") + 1) {
        const char *text = test_format("%.*s\n", (int)strcspn(line, "\n"), line);
        warnings = test_format("%s%s", warnings, strstr(text, " be won") ? text : "");
    }
    ASSERT_CONTAINS(out, "Move 1: ");
    ck_assert_str_eq(warnings, mistakes[_i].warnings);
}
END_TEST

START_TEST(a_saved_match_restores_whole) {
    run_result saved = play(walk, "set lamp\n1\nunset at(b)\nset at(c)\n1\nset tired\nsave my match.jsonl\n");
    ASSERT_CONTAINS(saved.out, "Saved 2 moves and 4 edits to my match.jsonl.\n");
    run_result restored = play(walk, "restore 'my match.jsonl'\nhistory\nsave again.jsonl\n");
    ASSERT_EXIT(restored, 0);
    ASSERT_CONTAINS(restored.out, "set lamp\nMove 1: walk(b)\nunset at(b), set at(c)\nMove 2: walk(d)\nset tired\n");
    ck_assert_str_eq(read_text("again.jsonl"), read_text("my match.jsonl"));
}
END_TEST

START_TEST(replay_reads_a_saved_match) {
    play(take, "1\n2\n1\nsave match.jsonl\n");
    const char *match = read_text("match.jsonl");
    ASSERT_CONTAINS(match, "\"goals\":{\"ann\":[100],\"bob\":[0]}");
    ck_assert_str_eq(FERRY(match, "replay", "rules.gdl").out, match);
}
END_TEST

static const char *const mishaps[] = {
    "load missing.gdl",
    "load broken.gdl",
    "load .",
    "restore missing.jsonl",
    "restore empty.jsonl",
    "restore illegal.jsonl",
    "restore cut_off.jsonl",
    "restore .",
    "restore rules.gdl",
    "save rules.gdl",
    "save no/folder.jsonl",
    "save .",
    "save /dev/full",
    "graph -o no/folder.dot",
};

START_TEST(a_failure_loses_nothing) {
    write_text("broken.gdl", "role(p");
    write_text("empty.jsonl", "");
    write_text("illegal.jsonl", "{\"ply\":0,\"does\":[\"(walk b)\"]}\n{\"ply\":1,\"does\":[\"(walk d)\"]}\n");
    write_text("cut_off.jsonl", "{\"ply\":0,\"does\":[\"(walk b)\"]}\n{\"ply\":1,\"do");
    run_result result = play(walk, test_format("1\n2\n1\nundo\n%s\nquery true(X)\nhistory\n", mishaps[_i]));
    ck_assert_msg(result.status == 3 && strstr(result.err, "error: "), "%s: exit %d", mishaps[_i], result.status);
    ASSERT_CONTAINS(result.out, "X = at(c)\nMove 1: walk(b)\nMove 2: walk(c)\nMove 3: walk(d)  (undone)\n");
    ck_assert_str_eq(read_text("rules.gdl"), walk);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, runs_a_session, sessions);
    ADD_TABLE_TEST(tests, tells_of_a_mistake_once, mistakes);
    tcase_add_test(tests, a_saved_match_restores_whole);
    tcase_add_test(tests, replay_reads_a_saved_match);
    ADD_TABLE_TEST(tests, a_failure_loses_nothing, mishaps);
}
