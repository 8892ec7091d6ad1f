/* The evaluator's own mechanics: recursion, planning and limits. What rules mean is tested in test_answers.c. */
#include "base/text.h"
#include "harness.h"
#include "syntax/print.h"

#include <pthread.h>
#include <string.h>

static const fy_game *load_with(const char *rules) {
    return load_rules(test_format("role(r). init(s(0)). next(s(1)). terminal :- true(s(1)). goal(r, 100).\n%s", rules));
}

/* The legal moves at the start in the standard order, or else the line and message of the error. */
static const char *legal_moves(const fy_game *game, fy_eval_limits limits) {
    fy_eval *eval = fy_game_evaluator(game);
    fy_eval_set_limits(eval, limits);
    fy_term_vector moves = {0};
    fy_text text = {0};
    fy_error error;
    if (fy_eval_ask(eval, FY_LEGAL, game->roles.items[0], &moves, &error) != FY_OK)
        fy_text_format(&text, "line %u: %s", fy_source_locate(game->source, error.span).line, error.message);
    fy_terms_sort(moves.items, moves.count);
    for (size_t i = 0; i < moves.count; i++)
        fy_text_format(&text, "%s%s", i ? " " : "", fy_brief(moves.items[i], FY_SYNTAX_PROLOG).text);

    ASSERT_OK(fy_eval_ask(eval, FY_INIT, NULL, &moves, &error), error); /* A failure leaves it usable. */
    ck_assert_uint_eq(moves.count, 1);
    const char *result = test_format("%s", fy_text_string(&text));
    fy_text_free(&text);
    free((void *)moves.items);
    fy_eval_free(eval);
    return result;
}

static const struct {
    const char *rules, *moves;
} recursions[] = {
    /* Left recursion round a ring, over the state so that it is not derived at load. */
    {"e(1, 2). e(2, 3). e(3, 1). e(4, 1). p(X, Y) :- p(X, Z), e(Z, Y). p(X, Y) :- true(s(_)), e(X, Y).\n"
     "legal(r, X) :- p(1, X).",
     "1 2 3"},
    /* Two relations that need each other, then a negation of the result. */
    {"e(0, 1). e(1, 2). e(2, 3). e(3, 0). even(X) :- true(s(X)). even(Y) :- odd(X), e(X, Y).\n"
     "odd(Y) :- even(X), e(X, Y). legal(r, X) :- e(X, _), \\+ even(X).",
     "1 3"},
    /* Far deeper than the stack. */
    {"c(0) :- true(s(_)). c(N) :- N > 0, M is N - 1, c(M). legal(r, go) :- c(50000).", "go"},
    {"len([], 0) :- true(s(_)). len([_|T], N) :- len(T, M), N is M + 1.\n"
     "legal(r, N) :- numlist(1, 20000, L), len(L, N).",
     "20000"},
    /* The first mode that is tried turns out unsafe only after its recursive call was relied on. */
    {"h(X, Y) :- n(X, Z), h(Z, Y). h(X, Y) :- true(s(_)), X < Y. n(1, 2). k(0). k(2). k(3).\n"
     "legal(r, Y) :- h(1, Y), k(Y).",
     "2 3"},
};

START_TEST(recursion_reaches_its_fixed_point) {
    ck_assert_str_eq(legal_moves(load_with(recursions[_i].rules), FY_USUAL_EVAL_LIMITS), recursions[_i].moves);
}
END_TEST

static const struct {
    const char *rules, *message;
} runaways[] = {
    {"n(X) :- true(s(X)).\nn(M) :- n(N), M is N + 1.\nlegal(r, N) :- n(N).",
     "line 3: this rule keeps deriving new facts"},
    {"legal(r, go) :- up(0).\nup(N) :- true(s(_)), M is N + 1, up(M).", "line 3: this rule keeps deriving new facts"},
    {"l([X]) :- true(s(X)).\nl(M) :- l(T), append(T, [0], M).\nlegal(r, L) :- l(L).",
     "line 3: this rule is still at work"},
    {"d(X) :- true(s(X)).\nd(f(X, X)) :- d(X).\nlegal(r, X) :- d(X).", "line 3: this rule builds ever larger terms"},
    {"c(0) :- true(s(_)), !.\nc(N) :- M is N - 1, once(c(M)).\nlegal(r, go) :- c(90000).",
     "this rule recurses too deeply"},
    {"p(X) :- q(X), !.\nq(X) :- p(X). q(X) :- true(s(X)).\nlegal(r, X) :- p(X).",
     "line 2: this goal depends on its own outcome"},
};

START_TEST(runaway_rules_are_named) {
    fy_eval_limits small = {.steps = 2000000, .bytes = 8 << 20};
    ASSERT_CONTAINS(legal_moves(load_with(runaways[_i].rules), small), runaways[_i].message);
}
END_TEST

START_TEST(an_endless_list_is_stopped_early) {
    const fy_game *game = load_with("l([]) :- true(s(_)).\nl([e | T]) :- l(T).\nlegal(r, L) :- l(L), length(L, 3).");
    ASSERT_CONTAINS(legal_moves(game, FY_USUAL_EVAL_LIMITS), "line 3: this rule makes ever longer lists");
}
END_TEST

static void *ask_for_legal_moves(void *game) {
    return (void *)legal_moves(game, FY_USUAL_EVAL_LIMITS);
}

static const char *legal_moves_on_a_small_stack(const char *rules) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *moves;
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, 2 << 20), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, ask_for_legal_moves, (void *)load_with(rules)), 0);
    pthread_join(thread, &moves);
    pthread_attr_destroy(&attributes);
    return moves;
}

START_TEST(a_small_stack_does_not_overflow) {
    const char *base = "c(0) :- true(s(_)). legal(r, go) :- c(50000). c(N) :- N > 0, M is N - 1, ";
    ck_assert_str_eq(legal_moves_on_a_small_stack(test_format("%s c(M).", base)), "go");
    ASSERT_CONTAINS(legal_moves_on_a_small_stack(test_format("%s once(c(M)).", base)), "recurses too deeply");
}
END_TEST

START_TEST(long_chains_of_relations_are_planned) {
    fy_text rules = {0};
    fy_text_add(&rules, "legal(r, X) :- p0(X). p9000(X) :- true(s(X)).\n");
    for (int i = 0; i < 9000; i++)
        fy_text_format(&rules, "p%d(X) :- p%d(X).\n", i, i + 1);
    ck_assert_str_eq(legal_moves(load_with(fy_text_string(&rules)), FY_USUAL_EVAL_LIMITS), "0");
    fy_text_free(&rules);
}
END_TEST

/* Each relation could be called in a million ways, and only a few are planned. */
START_TEST(wide_relations_are_planned) {
    const char *args = "A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T";
    const char *bits = "b(A), b(B), b(C), b(D), b(E), b(F), b(G), b(H), b(I), b(J), b(K), b(L), b(M), b(N), b(O), "
                       "b(P), b(Q), b(R), b(S), b(T)";
    fy_text rules = {0};
    fy_text_format(&rules, "b(X) :- true(s(X)). legal(r, T) :- w0(%s). w12(%s) :- %s.\n", args, args, bits);
    for (int i = 0; i < 12; i++)
        fy_text_format(&rules, "w%d(%s) :- %s, w%d(%s).\n", i, args, bits, i + 1, args);
    ck_assert_str_eq(legal_moves(load_with(fy_text_string(&rules)), FY_USUAL_EVAL_LIMITS), "0");
    fy_text_free(&rules);
}
END_TEST

/* Rules whose error arises only on the third move, when the count reaches 2. */
static const char *const faults[] = {
    "legal(r, m(X)) :- true(n(N)), X is 6 // (2 - N).",
    "legal(r, m). next(x(X)) :- true(n(N)), X is 6 // (2 - N).",
    "legal(r, m(L)) :- true(n(N)), length(L, 1), maplist([X]>>(X is 6 // (2 - N)), L).",
    "legal(r, m). terminal :- true(n(2)). goal(r, X) :- true(n(N)), X is 6 // (2 - N).",
};

START_TEST(both_engines_locate_an_error_in_play) {
    write_text("t.gdl", test_format("role(r). init(n(0)). next(n(M)) :- true(n(N)), M is (N + 1) mod 5.\n"
                                    "terminal :- true(n(4)). goal(r, 0).\n%s",
                                    faults[_i / 2]));
    const char *engine = _i % 2 ? "circuit" : "rules";
    ASSERT_EXIT(FERRY(NULL, "perft", "t.gdl", "1", "--engine", engine), 0);
    run_result result = FERRY(NULL, "perft", "t.gdl", "4", "--engine", engine);
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, "t.gdl:3:");
    ASSERT_CONTAINS(result.err, "error: division by zero");
}
END_TEST

/* Three lamps, of which a move lights one that is dark, so 3, 6 and 6 lines of play. Each row says so with holes. */
static const char *const lamp_rules[] = {
    "after(I, Old, New) :- same_length(Old, New), nth1(I, Old, off), nth1(I, New, on), maplist(kept, Old, New).\n"
    "kept(Old, New) :- var(New), !, New = Old. kept(_, _).",
    "after(I, Old, New) :- between(1, 3, I), J is I - 1, length(Front, J), part(Front, Old, [off | Back]),\n"
    "    part(Front, New, Rest), Rest = [on | Back].\n"
    "part([], Rest, Rest). part([X | Xs], [X | More], Rest) :- part(Xs, More, Rest).",
    "after(I, Old, New) :- switch(I, Old, New).\n"
    "switch(I, Old, New) :- way(I, From, To), length(From, 3), Old = From, New = To.\n"
    "way(1, [off | T], [on | T]). way(I, [X | A], [X | B]) :- member(I-J, [2-1, 3-2]), way(J, A, B).",
};

START_TEST(both_engines_fill_in_partial_terms) {
    write_text("t.gdl", test_format("role(r). init(row(L)) :- length(L, 3), maplist(=(off), L). goal(r, 0).\n"
                                    "terminal :- length(L, 3), maplist(=(on), L), true(row(L)).\n"
                                    "legal(r, I) :- true(row(L)), after(I, L, _).\n"
                                    "next(row(New)) :- does(r, I), true(row(Old)), after(I, Old, New).\n%s",
                                    lamp_rules[_i / 2]));
    run_result result = FERRY(NULL, "perft", "t.gdl", "4", "--json", "--engine", _i % 2 ? "circuit" : "rules");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "[3,6,6,0]");
}
END_TEST

static const struct {
    const char *rules, *warning;
} idle_rules[] = {
    {"legal(r, M) :- bump(1, M). bump(N, M) :- M is N + 1.\ntwice(N, M) :- bump(N, K), bump(K, M).", NULL},
    {"legal(r, go).\nbump(N, M) :- M is N + 1.", NULL},
    {"legal(r, go).\nbump(N, M) :- M is N + K, K > 0.", "t.gdl:3:15: warning: unsafe rule: nothing gives a value to K"},
};

START_TEST(an_unused_rule_is_unsafe_only_if_no_caller_could_help) {
    write_text("t.gdl", test_format("role(r). init(s). terminal. goal(r, 0).\n%s", idle_rules[_i].rules));
    run_result result = FERRY(NULL, "perft", "t.gdl", "1");
    ASSERT_EXIT(result, 0);
    if (idle_rules[_i].warning)
        ASSERT_CONTAINS(result.err, idle_rules[_i].warning);
    else
        ck_assert_str_eq(result.err, "");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, recursion_reaches_its_fixed_point, recursions);
    ADD_TABLE_TEST(tests, runaway_rules_are_named, runaways);
    ADD_TABLE_TEST(tests, an_unused_rule_is_unsafe_only_if_no_caller_could_help, idle_rules);
    tcase_add_loop_test(tests, both_engines_fill_in_partial_terms, 0, 2 * (int)FY_COUNT(lamp_rules));
    tcase_add_test(tests, an_endless_list_is_stopped_early);
    tcase_add_test(tests, a_small_stack_does_not_overflow);
    tcase_add_test(tests, long_chains_of_relations_are_planned);
    tcase_add_test(tests, wide_relations_are_planned);
    tcase_add_loop_test(tests, both_engines_locate_an_error_in_play, 0, 2 * (int)FY_COUNT(faults));
}
