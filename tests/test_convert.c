/* Converted rules are the same game, and so are shuffled ones. */
#include "harness.h"

#include "base/random.h"
#include "syntax/parse.h"

#include <string.h>

static const char *convert(const char *rules, const char *target) {
    run_result result = FERRY(rules, "convert", "-", "--to", target);
    ASSERT_EXIT(result, 0);
    return result.out;
}

static const struct {
    const char *rules, *target, *expected;
} conversions[] = {
    {"role(a). init(said(\"Hi there\")).", "infix", "init(said(\"Hi there\"))"},
    {"role(a). p(1). w --> []. init(X) :- call(p, X).", "infix", "init(X) :- p(X)"},
    {";; Roles\n(role a) (role b) ; both\n\n(<= (p ?x) ; why\n (role ?x))", "infix",
     "%% Roles\nrole(a) role(b) % both\n\n% why\np(X) :- role(X)\n"},
    {"/* One\n   two */\nrole(a).", "kif", "; One\n;   two\n(role a)\n"},
    {"(role a) (<= (p ?x) (not (q ?x)) (distinct ?x b) (role ?x))", "prolog",
     "p(X) :-\n    role(X),\n    \\+ q(X),\n    X \\== b.\n"},
    {"(role a) (<= (d ?x ?y) (distinct ?x ?y)) (<= p (d ?x a) (role ?x))", "prolog", "p :- role(X), d(X, a)."},
    {"(role a) (<= (p ?x-1 ?x_1 ?2) (q ?x-1 ?x_1 ?2 ?y))", "prolog", "p(X_1, X_1_2, V2) :- q(X_1, X_1_2, V2, _Y)."},
    {"(role a) (number 1) (game_number 1) (< 1 2)", "prolog", "game_number_2(1). game_number(1). less(1, 2)."},
    {"(role a) (p 007 a+b)", "prolog", "p('007', 'a+b')."},
    {"(role a) (p 1) (q) (p 2) (<= r (succ 1 2))", "prolog", ":- discontiguous p/1.\n"},
    {"(role a) (<= r (succ 1 2))", "prolog", "succ/2"},
    {"(role a) (<= (r ?x ?z) (r ?x ?y) (r ?y ?z))", "prolog", ":- table r/2.\n"},
    {"(role a) (<= (r ?x) (true ?x)) (<= (r ?x) (r ?x))", "prolog", ":- table (r/1) as incremental.\n"},
    {"role(a). or(1). p(X) :- role(X), \\+ q(X, _).", "kif",
     "(game_or 1)\n(<= (p ?x) (role ?x) (not (exists_1 ?x)))\n(<= (exists_1 ?x) (q ?x ?any))\n"},
    {"role(a). p(X) :- role(Y), X = f(Y).", "infix", "equal(X,f(Y))"},
    {"role(a). p(X) :- role(Y), X = f(Y).", "kif", "(<= (p (f ?y)) (role ?y))"},
    {"side(a). side(b). role(R) :- side(R). role(a). role(a, b). legal(_, wait).", "kif",
     "(role a)\n(role b) (game_role a b)\n(<= (legal ?any wait) (role ?any))"},
    {"role(a). branch_1. p :- (role(a), branch_1 ; role(b)).", "kif",
     "(<= p (or branch_1_2 (role b)))\n(<= branch_1_2 (role a) branch_1)"},
    {"role(a). n(1). p(Y) :- n(X), X < 3, Y is X + 1.", "infix", "~leq(3,X) &\n    plus(X,1,Y)"},
    {"role(a) p(N) :- countofall(X,role(X),N) & leq(N,2)", "prolog", "aggregate_all(count, X, role(X), N), N =< 2."},
    {"role(a) plus(a,a,a) p(X) :- minus(5,X,2)", "prolog", "game_plus(a, a, a).\np(X) :- plus(X, 2, 5)."},
    {"role(a). p(X, Y) :- between(1, 2, X), member(Y, [b, f(c)]).", "kif",
     "(<= (p ?x ?y) (range_1 ?x) (choice_2 ?y))\n(range_1 1)\n(range_1 2)\n(choice_2 b)\n(choice_2 (f c))\n"},
    {"(role a) (<= ++ ♔) ♔", "prolog", "plus_plus :- game_.\ngame_."},
    {"(role a) (init ([] b [])) (| c)", "prolog", "init('[]'(b, '[]')). game_(c)."},
    {"role(a). view(1, 1, 'a b').", "kif", "; view(1, 1, 'a b')\n"},
};

START_TEST(writes_for_reading) {
    const char *text = convert(conversions[_i].rules, conversions[_i].target);
    ASSERT_CONTAINS(text, conversions[_i].expected);
    load_rules(text);
}
END_TEST

static const struct {
    const char *rules, *target, *message;
} refusals[] = {
    {"role(a).\ninit(\"a b\").", "kif", "2:1: error: KIF cannot express the string \"a b\""},
    {"role(a).\ninit(L) :- maplist(succ, [1], L).", "infix", "2:12: error: infix cannot express a goal that is passed"},
    {"role(a).\ngoal(a, 0) :- !.", "kif", "2:15: error: KIF cannot express a cut"},
    {"role(a).\ninit(N) :- N is 2 * 3.", "infix", "2:12: error: infix cannot express the built-in `is/2`"},
    {"role(a).\n:- table init(min). init(1).", "infix", "2:10: error: infix cannot express a table with `min`"},
    {"role(a).\ninit([b]).", "kif", "2:1: error: KIF cannot express a list"},
    {"role('Lift Boy').", "kif", "1:1: error: KIF cannot express the name 'Lift Boy'"},
    {"role(ab). role(aB).", "kif", "1:11: error: KIF cannot express both ab and aB"},
    {"(role a)\n(init (<> 1))", "infix", "2:1: error: infix cannot express the name <>"},
    {"(role a)\n(init ([] 1))", "infix", "2:1: error: infix cannot express the name []"},
};

START_TEST(refuses_what_the_target_lacks) {
    run_result result = FERRY(refusals[_i].rules, "convert", "-", "--to", refusals[_i].target);
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, refusals[_i].message);
    ck_assert_str_eq(result.out, "");
}
END_TEST

/* One match of each game, and every position along it. */
static const char *play(const char *rules, const char *match) {
    write_text("rules", rules);
    run_result result = FERRY(match, "replay", "rules", "--engine", "rules");
    ASSERT_EXIT(result, 0);
    return result.out;
}

static const char maze[] = "(role a)\n(link 1 2)\n(link 2 3)\n(link 3 1)\n(link 4 1)\n(init (at 4))\n"
                           "(<= (path ?x ?y) (link ?x ?y) (not (true (seen ?y))))\n"
                           "(<= (path ?x ?z) (path ?x ?y) (path ?y ?z))\n"
                           "(<= (legal a (go ?y)) (distinct ?x ?y) (true (at ?x)) (path ?x ?y))\n"
                           "(<= (next (at ?y)) (does a (go ?y)))\n"
                           "(<= (next (seen ?x)) (or (true (at ?x)) (true (seen ?x))))\n"
                           "(<= terminal (true (at 3)) (true (seen 1)))\n"
                           "(<= (goal a 100) (true (seen 2)) (not (true (at 1))))\n"
                           "(<= (goal a 0) (not (goal a 100)))\n";
static const char maze_match[] = "{\"ply\":0,\"does\":[\"(go 1)\"]}\n{\"ply\":1,\"does\":[\"(go 3)\"]}\n{\"ply\":2}\n";

static const struct {
    const char *rules, *match;
} games[] = {
    {maze, maze_match},
    {"role(a) role(b) init(control(a)) init(pot(cold)) next(cold,hot) legal(heat) :- pot(cold)\n"
     "heat :: pot(X) & next(X,Y) ==> ~pot(X) & pot(Y) & pass\n"
     "pass :: ~control(a) & control(b)\n"
     "goal(a,100) :- pot(hot) terminal :- pot(hot)",
     "{\"ply\":0,\"does\":[\"heat\",\"noop\"]}\n{\"ply\":1}\n"},
};

START_TEST(keeps_the_game) {
    static const char *const route[] = {"kif", "prolog", "infix", "prolog", "kif", "infix", "kif"};
    const char *rules = games[_i].rules, *positions = play(rules, games[_i].match);
    ASSERT_CONTAINS(positions, "\"terminal\":true");
    for (size_t i = 0; i < FY_COUNT(route); i++) {
        rules = convert(rules, route[i]);
        const char *again = play(rules, games[_i].match);
        ck_assert_str_eq(again, positions);
    }
}
END_TEST

/* Holds converted text to the rules of the specification, without the converter's help. */

static bool mentions(const fy_node *node, const fy_term *variable) {
    bool found = node->kind == FY_NODE_VARIABLE && node->symbol == variable;
    for (uint32_t i = 0; i < node->count; i++)
        found |= mentions(node->children[i], variable);
    return found;
}

static bool is_atom(const fy_node *node) {
    return !fy_node_named(node, "and") && !fy_node_named(node, "or") && !fy_node_named(node, "not") &&
           !fy_node_named(node, "distinct");
}

static bool is_call(const fy_node *node) {
    return is_atom(node) && !fy_node_named(node, "init") && !fy_node_named(node, "next");
}

static bool is_literal(const fy_node *node, bool in_or) {
    if (!fy_node_named(node, "or"))
        return fy_node_named(node, "not") ? is_call(node->children[0])
                                          : fy_node_named(node, "distinct") || is_call(node);
    bool fine = !in_or && node->count > 1;
    for (uint32_t i = 0; i < node->count; i++)
        fine &= is_literal(node->children[i], true);
    return fine;
}

static bool binds(const fy_node *literal, const fy_term *variable) {
    if (!fy_node_named(literal, "or"))
        return is_atom(literal) && mentions(literal, variable);
    bool always = true;
    for (uint32_t i = 0; i < literal->count; i++)
        always &= binds(literal->children[i], variable);
    return always;
}

static bool all_bound(const fy_node *node, const fy_node *sentence) {
    bool bound = node->kind != FY_NODE_VARIABLE;
    for (uint32_t i = 1; !bound && fy_node_named(sentence, "<=") && i < sentence->count; i++)
        bound = binds(sentence->children[i], node->symbol);
    for (uint32_t i = 0; i < node->count; i++)
        bound &= all_bound(node->children[i], sentence);
    return bound;
}

static bool is_safe(const fy_node *literal, const fy_node *rule) {
    bool safe = fy_node_named(literal, "or") || is_atom(literal) || all_bound(literal, rule);
    for (uint32_t i = 0; fy_node_named(literal, "or") && i < literal->count; i++)
        safe &= is_safe(literal->children[i], rule);
    return safe;
}

static void assert_standard(const char *kif) {
    const fy_game *game = load_rules(kif);
    fy_tree tree;
    fy_diagnostics diagnostics = {0};
    ck_assert(fy_parse_rules(game->source, FY_SYNTAX_KIF, game->terms, &tree, &diagnostics) == FY_OK);
    for (size_t i = 0; i < tree.sentences.count; i++) {
        const fy_node *sentence = tree.sentences.items[i];
        bool is_rule = fy_node_named(sentence, "<=");
        const fy_node *head = is_rule ? sentence->children[0] : sentence;
        bool fine = all_bound(head, sentence) && !(is_rule && fy_node_named(head, "role"));
        for (uint32_t j = 1; is_rule && j < sentence->count; j++)
            fine &= is_literal(sentence->children[j], false) && is_safe(sentence->children[j], sentence);
        ck_assert_msg(fine, "%.*s", (int)(sentence->span.end - sentence->span.start), kif + sentence->span.start);
    }
    fy_tree_free(&tree);
    fy_diagnostics_free(&diagnostics);
}

static const char *random_operand(fy_random *random, const char *variables) {
    const char *choices = test_format("%s%s1", variables, variables);
    return test_format("%c", choices[fy_random_below(random, (uint32_t)strlen(choices))]);
}

/* A goal that only tests `variables`, though it may have some of its own. */
static const char *random_goal(fy_random *random, const char *variables, int depth) {
    const char *x = random_operand(random, variables), *y = random_operand(random, variables);
    uint32_t kind = depth == 0 ? fy_random_below(random, 8) : 6 + fy_random_below(random, 9);
    const char *local = test_format("%c", 'A' + depth), *more = test_format("%s%s", variables, local);
    const char *left = kind < 8 ? "" : random_goal(random, kind >= 13 ? more : variables, depth - 1);
    const char *right = kind < 8 || kind > 10 ? "" : random_goal(random, variables, depth - 1);
    const char *const forms[] = {
        test_format("true(on(%s))", x),
        test_format("%s \\== %s", x, y),
        test_format("%s = %s", x, y),
        test_format("f(%s, %s) \\= f(%s, _)", x, y, y),
        test_format("%s == %s", x, y),
        fy_random_below(random, 2) ? "true" : "fail",
        test_format("link(%s, %s)", x, y),
        test_format("\\+ link(%s, _)", x),
        test_format("(%s, %s)", left, right),
        test_format("(%s ; %s)", left, right),
        test_format("(%s ; %s)", right, left),
        test_format("\\+ %s", left),
        test_format("\\+ %s", left),
        test_format("\\+ (link(%s, %s), %s)", x, local, left),
        test_format("forall(n(%s), %s)", local, left),
    };
    return forms[kind];
}

START_TEST(writes_standard_kif_of_any_nesting) {
    fy_random random = {(uint64_t)_i + 1};
    const char *rules = "role(a). n(1). n(2). n(3). link(1, 2). link(2, 2). link(2, 3). init(on(2)). goal(_, 0).\n"
                        "terminal :- true(over). next(F) :- init(F).\n"
                        "legal(a, pick(X)) :- (X = 1 ; n(Y), link(Y, X) ; n(X), fail), \\+ true(on(X)).\n";
    for (int i = 0; i < 25; i++)
        rules = test_format("%slegal(a, m(%d, X, Y)) :- n(X), n(Y), %s.\n", rules, i, random_goal(&random, "XY", 4));
    const char *match = "{\"ply\":0,\"does\":[\"(pick 1)\"]}\n{\"ply\":1}\n", *kif = convert(rules, "kif");
    assert_standard(kif);
    const char *expected = play(rules, match), *got = play(kif, match);
    ck_assert_msg(strcmp(got, expected) == 0, "seed %d plays differently", _i + 1);
}
END_TEST

/* Each search ends only because a guard comes before its recursion. */
#define CAVES                                                                                                          \
    "(role a) (way 1 2) (way 2 1) (way 2 3) (way 3 2) (cave 1) (cave 2) (cave 4) (goal a 100)\n"                       \
    "(<= (legal a (light ?c)) (cave ?c) (not (true (lit ?c))))\n"                                                      \
    "(<= (next (lit ?c)) (or (does a (light ?c)) (true (lit ?c))))\n"                                                  \
    "(in ?c (path ?c ?p)) (<= (in ?c (path ?d ?p)) (in ?c ?p)) (out 3 ?p)\n"

static const char *const guarded[] = {
    CAVES "(<= terminal (out 1 none))\n"
          "(<= (out ?c ?p) (true (lit ?c)) (way ?c ?d) (not (in ?d ?p)) (out ?d (path ?c ?p)))",
    CAVES "(<= terminal (leaves none)) (<= (leaves ?p) (out 1 ?p))\n"
          "(<= (out ?c ?p) (not (in ?c ?p)) (true (lit ?c)) (onward ?c (path ?c ?p)))\n"
          "(<= (onward ?c ?p) (way ?c ?d) (out ?d ?p))",
    CAVES "(<= terminal (out 1 none)) (<= (new ?c ?p) (not (in ?c ?p)))\n"
          "(<= (out ?c ?p) (true (lit ?c)) (or (and (way ?c ?d) (new ?d ?p) (out ?d (path ?c ?p))) (way ?c 4)))",
};

static const char *perft(const char *rules) {
    run_result result = FERRY(rules, "perft", "-", "4", "--engine", "rules", "--json");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "\"counts\":");
    const char *counts = strstr(result.out, "\"counts\":");
    return test_format("%.*s", (int)strcspn(counts, "]"), counts);
}

START_TEST(keeps_a_guard_before_its_recursion) {
    static const char *const targets[] = {"kif", "prolog", "infix"};
    for (size_t i = 0; i < FY_COUNT(targets); i++)
        ASSERT_CONTAINS(perft(convert(guarded[_i], targets[i])), "[3,6,4,0");
}
END_TEST

static void shuffle(fy_random *random, fy_node **nodes, size_t count) {
    for (; count > 1; count--) {
        size_t chosen = fy_random_below(random, (uint32_t)count);
        fy_node *last = nodes[count - 1];
        nodes[count - 1] = nodes[chosen];
        nodes[chosen] = last;
    }
}

static void write_shuffled(fy_text *out, fy_random *random, const fy_source *source, fy_node *node) {
    bool is_rule = fy_node_named(node, "<=");
    if (!is_rule && !fy_node_named(node, "or")) {
        fy_text_add_bytes(out, source->text + node->span.start, node->span.end - node->span.start);
        return;
    }
    shuffle(random, node->children + is_rule, node->count - is_rule);
    fy_text_format(out, "(%s", node->symbol->name);
    for (uint32_t i = 0; i < node->count; i++) {
        fy_text_add_char(out, ' ');
        write_shuffled(out, random, source, node->children[i]);
    }
    fy_text_add_char(out, ')');
}

START_TEST(order_means_nothing_in_kif) {
    const fy_game *game = load_rules(maze);
    const char *positions = play(maze, maze_match);
    fy_tree tree;
    fy_diagnostics diagnostics = {0};
    ck_assert(fy_parse_rules(game->source, FY_SYNTAX_KIF, game->terms, &tree, &diagnostics) == FY_OK);
    fy_random random = {7};
    for (int round = 0; round < 25; round++) {
        fy_text text = {0};
        shuffle(&random, tree.sentences.items, tree.sentences.count);
        for (size_t i = 0; i < tree.sentences.count; i++)
            write_shuffled(&text, &random, game->source, tree.sentences.items[i]);
        const char *again = play(test_keep(text.bytes), maze_match);
        ck_assert_msg(strcmp(again, positions) == 0, "%s", text.bytes);
    }
    fy_tree_free(&tree);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, writes_for_reading, conversions);
    ADD_TABLE_TEST(tests, refuses_what_the_target_lacks, refusals);
    ADD_TABLE_TEST(tests, keeps_the_game, games);
    tcase_add_loop_test(tests, writes_standard_kif_of_any_nesting, 0, 12);
    ADD_TABLE_TEST(tests, keeps_a_guard_before_its_recursion, guarded);
    tcase_add_test(tests, order_means_nothing_in_kif);
}
