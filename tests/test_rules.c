/* Lowering and analysis: what is refused or warned of, and what is learnt about relations. */
#include "harness.h"

#include "base/random.h"
#include "syntax/parse.h"
#include "syntax/pattern.h"
#include "syntax/render.h"

typedef struct {
    fy_terms *terms;
    fy_program program;
    fy_status status;
    fy_text report;
} built;

static void release(void *object) {
    built *result = object;
    fy_program_free(&result->program);
    fy_terms_free(result->terms);
    fy_text_free(&result->report);
}

static const built *build(const char *text) {
    built *result = test_keep(calloc(1, sizeof *result));
    test_defer(release, result);
    fy_diagnostics diagnostics = {0};
    fy_source source;
    fy_tree tree = {0};
    result->terms = fy_terms_new();
    if (fy_source_decode(&source, "f", text, strlen(text), &diagnostics) == FY_OK &&
        fy_parse_rules(&source, FY_SYNTAX_DETECT, result->terms, &tree, &diagnostics) == FY_OK)
        fy_program_build(&result->program, &tree, result->terms, &diagnostics);
    result->status = diagnostics.status;
    fy_render_diagnostics(&result->report, &source, &diagnostics, false);
    fy_tree_free(&tree);
    fy_source_free(&source);
    fy_diagnostics_free(&diagnostics);
    return result;
}

static const fy_relation *relation_of(const built *result, const char *name, size_t arity) {
    ck_assert_msg(result->status == FY_OK, "%s", fy_text_string(&result->report));
    return fy_program_relation(&result->program, fy_atom(result->terms, name), arity);
}

/* The first message is at the start of the report, and the second anywhere. */
static const struct {
    const char *rules, *first, *second;
} messages[] = {
    {"p(a).", "f:1:1: error: the game has no role", "`role(player).`"},
    {"(p a)\n(rolle x)", "f:2:1: error: the game has no role", "`(role player)`"},
    {"role(a, b).", "f:1:1: error: `role` takes one argument, a player, but has 2 here", ""},
    {"role(r).\nlegal(go).", "f:2:1: error: `legal` takes two arguments", ""},
    {"(role r)\n(init cell 1 1)", "f:2:1: error: `init` takes one argument, a fact, but has 3 here", ""},
    {"role(r).\ntrue(p).", "f:2:1: error: `true` cannot be defined", "`init`"},
    {"(role r)\n(<= (does r go) p)", "f:2:5: error: `does` cannot be defined", "`legal`"},
    {"role(R) :- true(in(R)).", "f:1:12: error: the roles cannot depend on the state or the moves: role -> true", ""},
    {"role(r).\ninit(p) :- q.\nq :- true(p).", "f:2:12: error: the initial state cannot depend",
     "f:3:6: note: `q` depends on `true` here"},
    {"role(r).\nlegal(r, a) :- \\+ next(p).\nnext(p) :- does(r, a).", "f:2:19: error: legal moves cannot depend",
     "legal -> not next -> does"},
    {"role(r).\nterminal :- does(r, a).", "f:2:13: error: the end of the game cannot depend", ""},
    {"role(r).\ngoal(r, 0) :- does(r, a).", "f:2:15: error: goals cannot depend", ""},
    {"role(r).\np :- \\+ q.\nq :- s.\ns :- p.", "f:2:9: error: recursion through negation: p -> not q -> s -> p",
     "f:4:6: note: `s` depends on `p` here"},
    {"role(r).\np(L) :- findall(X, p(X), L).", "f:2:20: error: recursion through an aggregate: p -> findall p", ""},
    {"role(r).\nterminal :- assertz(p).", "f:2:13: error: ferry does not have Prolog's `assertz/1`", "`next`"},
    {"role(r).\nterminal :- p.\np :- format(a, b).", "f:3:6: error: ferry does not have Prolog's `format/2`", ""},
    {"role(r).\nterminal :- true(G), G.", "f:2:22: error: this goal is known only in play", ""},
    {"role(r).\nterminal :- 2 < sin(9).", "f:2:13: error: ferry does not have Prolog's arithmetic function `sin`", ""},
    {"role(r).\n:- table p(_, first).", "f:2:15: error: ferry does not have this mode of tabling", "`min` or `max`"},
    {"role(r).\n:- table p(lattice(q/3)).", "f:2:12: error: ferry does not have this mode of tabling", ""},
    {"role(r).\n:- table p(min, max).", "f:2:17: error: only one argument may be `min` or `max`", "`Cost-Path`"},
    {"role(r).\n:- table [p//0, user:p(_, min)].", "f:2:22: error: this relation is already tabled", "f:2:11: note"},
    {"role(r).\n:- table p/1 as (shared, max_answers(3)).", "f:2:26: error: ferry does not have this option", ""},
    {"role(r).\n:- table p/n.", "f:2:10: error: this does not name a relation to table", ""},
    {"role(r).\n:- table true(min).", "f:2:10: error: the engine supplies `true`", ""},
    {"role(r).\n:- initialization(main).", "f:2:4: error: ferry does not run the directive `initialization/1`", ""},
    {"role(r).\nq(1) => true.", "f:2:1: error: a rule with `=>` cannot be a fact", "Guard, !"},
    {"role(r).\nq(A), A > 0 => true.", "f:2:1: error: a rule with `=>` cannot be a fact", ""},
    {"role(r).\n:- use_module(board).", "f:2:15: error: rules that do not come from a file cannot read one", ""},
    {"role(r).\n:- use_module(library(lists), [last/2 as end]).", "f:2:32: error: ferry cannot import a relation", ""},
    {"role(r).\n:- use_module(library(ugraphs)).\nterminal :- edges([], []).",
     "f:3:13: error: `edges/2` is not defined", "f:2:15: note: ferry does not have this library"},
    {"role(r).\n:- set_prolog_flag(unknown, fail).", "f:2:20: error: ferry does not have this flag", ""},
    {"role(r).\n:- dynamic p/1, q.", "f:2:17: error: expected a relation's name and its number", "cell/3"},
    {"role(r).\n:- encoding(octet).", "f:2:13: error: ferry does not read this encoding", ""},
    {"role(r).\nboard:q(1).", "f:2:1: error: this clause is for another module", ""},
    {":- module(m, []).\nm:role(r).\nuser:role(s).", "f:3:1: error: this clause is for another module", ""},
    {"role(r).\nterm_expansion(a, b).", "f:2:1: error: ferry does not rewrite rules with `term_expansion/2`", ""},
    {"role(r).\nany(G) :- G.\nterminal :- true(G), any(G).", "f:3:26: error: this goal is known only in play",
     "lambda"},
    {"role(r).\nterminal :- true(G), maplist(G, [a]).", "f:2:30: error: this goal is known only in play", ""},
    {"role(r).\nnone(G) :- \\+ G.\np :- none(p).", "f:3:11: error: recursion through negation: none -> not p -> none",
     ""},
    {"role(r).\nterminal :- maplist(writeln, [a]).", "f:2:21: error: ferry does not have Prolog's `writeln/1`", ""},
    {"role(r).\nX --> [a].", "f:2:1: error: a variable cannot be the head of a grammar rule", ""},
    {"role(r).\np, q.", "f:2:1: error: `,` is a control construct, so it cannot be a fact", "full stop"},
    {"role(r).\nX :- p.", "f:2:1: error: a variable cannot be the head of a rule", ""},
    {"role(r).\np :- 3.\nq :- [a].", "f:2:6: error: a number cannot be a goal", "f:3:6: error: a list cannot be"},
    {"(role r)\n(<= p (not q s))", "f:2:7: error: `not` takes one goal, but this has 2", ""},
    {"(role r)\n(<= p q (<= s t))", "f:2:9: error: a rule cannot be a goal", "closing bracket"},
    {"role(r).\np(N) :- aggregate_all(mean(X), p(X), N).", "f:2:23: error: aggregate_all has no such operation", ""},
    {"role(r).\np :- \\+ (p, (p, ! ; p), p).", "f:2:17: error: ferry does not support a cut", "a rule of its own"},
    {"role(r)\ndo(X) :: X", "f:2:10: error: a variable cannot be an effect", ""},

    {"role(r). danger(1).\nterminal :- dangr(_).", "f:2:13: warning: `dangr/1` is not defined",
     "did you mean `danger/1`?"},
    {"role(r). near(1, 2).\nterminal :- near(1).", "f:2:13: warning: `near/1` is not defined", "`near/2`"},
    {"role(r). init(at(1)).\nterminal :- at(1).", "f:2:13: warning: `at/1` is not defined", "ask for it with `true`"},
    {"role(r).\nview(1, 1, T) :- mark(T).\nmark(x) :- nl.", "f:3:12: error: ferry does not have Prolog's `nl/0`", ""},
    {"role(r).\nmove_label(m, T) :- T is sin(1).", "f:2:21: error: ferry does not have Prolog's arithmetic", ""},
    {"role(r).\nshow :- nl.", "f:2:9: warning: ferry does not have Prolog's `nl/0`, but play never calls", ""},
    {"role(r)\nlegal(go)\ngo :: p", "f:2:1: warning: `control/1` is not defined", ""},
};

START_TEST(says_what_is_wrong) {
    const built *result = build(messages[_i].rules);
    const char *report = fy_text_string(&result->report), *first = messages[_i].first;
    ck_assert_msg(strncmp(report, first, strlen(first)) == 0, "not \"%s\" but:\n%s", first, report);
    ASSERT_CONTAINS(report, messages[_i].second);
    ck_assert_int_eq(result->status, strstr(first, "error:") ? FY_INVALID : FY_OK);
}
END_TEST

static const char *const sound[] = {
    "(role r) (goal r 100) (<= (goal ?r 0) (role ?r) (not (goal ?r 100)))",
    "role(r). legal(r, move(1)). legal(P, pass) :- findall(M, legal(P, move(M)), []).",
    "role(r). p(0) :- !. p(N) :- M is N - 1, p(M), !. q(N) :- (q(N) -> true ; true).",
    "role(r). seen(a) :- does(r, x). seen(b) :- true(p). terminal :- seen(b).",
    "role(r). write(a). terminal :- write(_).",
    "role(r). :- dynamic extra/1, [more/2]. terminal :- extra(_) ; more(_, _).",
    "(role r) (sees r p)",
    "role(r). sees(a, b). terminal :- sees(_, _).",
    "role(r). next(1, 2). legal(r, X) :- next(X, _).",
};

START_TEST(is_silent_on_sound_rules) {
    ck_assert_str_eq(fy_text_string(&build(sound[_i])->report), "");
}
END_TEST

static const struct {
    const char *rules; /* Of p/1. */
    fy_scope scope;
    const char *properties;
} relations[] = {
    {"p(a). p(f(b)).", FY_STATIC, "facts pure "},
    {"p(_).", FY_STATIC, "pure "},
    {"p(X) :- q(X), X \\== a, X \\= b, \\+ role(X). q(X) :- true(X). terminal :- p(_).", FY_PER_STATE, "pure play "},
    {"p(X) :- q(X). q(X) :- p(X). q(X) :- does(r, X). base(X) :- p(X).", FY_PER_MOVE, "recursive pure "},
    {"p(X) :- q(X). q(z). q(s(X)) :- q(X).", FY_STATIC, ""},
    {"p(z). p(Y) :- p(X), Y = s(X).", FY_STATIC, "recursive "},
    {"p(f(X)) :- p(g(X)). p(g(a)).", FY_STATIC, "recursive pure "},
    {"p(X) :- between(1, 2, X).", FY_STATIC, ""},
    {"p(X) :- q(X). q(a) :- !. utility(r, X) :- p(X).", FY_STATIC, "cut play "},
    {"p(X) :- findall(R, role(R), X).", FY_STATIC, "cut "},
};

START_TEST(classifies_relations) {
    const fy_relation *p = relation_of(build(test_format("role(r). %s", relations[_i].rules)), "p", 1);
    ck_assert_int_eq(p->scope, relations[_i].scope);
    ck_assert_str_eq(test_format("%s%s%s%s%s", p->only_facts ? "facts " : "", p->recursive ? "recursive " : "",
                                 p->has_cut ? "cut " : "", p->pure ? "pure " : "", p->in_play ? "play " : ""),
                     relations[_i].properties);
}
END_TEST

static const struct {
    const char *body;
    fy_aggregate_kind kind;
} summaries[] = {
    {"findall(X, role(X), L), length(L, N)", FY_COUNT_OF},
    {"findall(X, role(X), L), role(_), sum_list(L, N)", FY_SUM_OF},
    {"findall(X, role(X), L), max_list(L, N)", FY_MAX_OF},
    {"setof(X, role(X), L), length(L, N)", FY_COUNT_OF},
    {"findall(X, role(X), L), length(L, N), L = [_]", FY_BAG_OF},
    {"findall(X, role(X), L), !, length(L, N)", FY_BAG_OF},
    {"findall(X, role(X), L), var(N), length(L, N)", FY_BAG_OF},
};

START_TEST(builds_no_list_that_is_only_summarised) {
    const fy_relation *p = relation_of(build(test_format("role(r). p(N) :- %s.", summaries[_i].body)), "p", 1);
    const fy_goal *goal = p->rules.items[0]->body;
    while (goal->kind == FY_GOAL_AND)
        goal = goal->parts[0];
    ck_assert_int_eq(goal->kind, FY_GOAL_AGGREGATE);
    ck_assert_int_eq(goal->aggregate, summaries[_i].kind);
}
END_TEST

static void add_random_term(fy_text *out, fy_random *random, int depth) {
    static const char *const leaves[] = {"a", "b", "1", "_", "a", "b"};
    uint64_t choice = fy_random_below(random, depth > 0 ? 10 : FY_COUNT(leaves));
    if (choice < FY_COUNT(leaves)) {
        fy_text_add(out, leaves[choice]);
        return;
    }
    fy_text_add(out, choice == 6 ? "g(" : "f(");
    add_random_term(out, random, depth - 1);
    fy_text_add(out, choice == 7 ? ", a)" : ")");
}

START_TEST(the_index_finds_exactly_the_matching_rules) {
    fy_random random = {7};
    fy_text text = {0};
    fy_text_add(&text, "role(r).");
    for (int i = 0; i < 2 * 400; i++) {
        fy_text_add(&text, i % 2 ? ", " : " p(");
        add_random_term(&text, &random, 6);
        fy_text_add(&text, i % 2 ? ")." : "");
    }
    const fy_relation *p = relation_of(build(test_keep(text.bytes)), "p", 2);
    fy_rule_vector found = {0};
    for (size_t i = 0; i < p->rules.count; i++) {
        const fy_term *literal = p->rules.items[i]->head;
        size_t matched = found.count;
        ck_assert(fy_rules_matching(p, literal, &found));
        for (size_t k = 0; k < p->rules.count; k++)
            if (fy_may_unify(p->rules.items[k]->head, literal) &&
                (matched == found.count || found.items[matched++] != p->rules.items[k]))
                ck_abort_msg("rule %zu is missing for head %zu", k, i);
        ck_assert_uint_eq(matched, found.count);
    }
    free((void *)found.items);
}
END_TEST

START_TEST(a_long_chain_of_relations_needs_no_deep_stack) {
    enum { LENGTH = 50000 };
    fy_text text = {0};
    fy_text_add(&text, "role(r). terminal :- p0.");
    for (int i = 0; i < LENGTH; i++)
        fy_text_format(&text, " p%d :- p%d.", i, i + 1);
    fy_text_format(&text, " p%d :- true(a).", LENGTH);
    const built *result = build(test_keep(text.bytes));
    const fy_relation *first = relation_of(result, "p0", 0), *last = relation_of(result, "p50000", 0);
    ck_assert(first->scope == FY_PER_STATE && last->in_play && !first->recursive);
    ck_assert_uint_eq(first->index - last->index, LENGTH);
}
END_TEST

static const struct {
    const char *start, *repeated, *end, *message;
} oversized[] = {
    {"p(a", ", _", ").", "this rule has more than 256 variables"},
    {"p :- p", " ; p -> p", " ; p.", "this goal has more than 1000 levels of nesting"},
    {"p(G) :- G ; p((G, G)). terminal :- p(true).", "", "", "the goals that are passed here grow too large"},
    {"p(G) :- G ; p(f(G)). terminal :- p(true).", "", "", "the goals that are passed here grow too large"},
    {"terminal :- call([F]>>call(F, F), [F]>>call(F, F)).", "", "", "the goals that are passed here grow too large"},
    {"p((a", ", a", ")).", "this term has more than 1024 levels of nesting"},
};

START_TEST(refuses_what_passes_a_limit) {
    fy_text text = {0};
    fy_text_format(&text, "role(r). %s", oversized[_i].start);
    for (int i = 0; i < 2000; i++)
        fy_text_add(&text, oversized[_i].repeated);
    fy_text_add(&text, oversized[_i].end);
    const built *result = build(test_keep(text.bytes));
    ASSERT_CONTAINS(fy_text_string(&result->report), oversized[_i].message);
    ck_assert_int_eq(result->status, FY_LIMIT);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, says_what_is_wrong, messages);
    ADD_TABLE_TEST(tests, is_silent_on_sound_rules, sound);
    ADD_TABLE_TEST(tests, classifies_relations, relations);
    ADD_TABLE_TEST(tests, builds_no_list_that_is_only_summarised, summaries);
    tcase_add_test(tests, the_index_finds_exactly_the_matching_rules);
    tcase_add_test(tests, a_long_chain_of_relations_needs_no_deep_stack);
    ADD_TABLE_TEST(tests, refuses_what_passes_a_limit, oversized);
}
