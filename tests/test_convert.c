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
    {"role(a). p(X) :- role(Y), X = f(Y).", "kif", "(equal ?x (f ?y))"},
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
    {"role(a).\ngoal(a, 0) :- !.", "kif", "2:15: error: KIF cannot express a cut"},
    {"role(a).\ninit(N) :- N is 2 * 3.", "infix", "2:12: error: infix cannot express the built-in `is/2`"},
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
    tcase_add_test(tests, order_means_nothing_in_kif);
}
