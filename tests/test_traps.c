/* Tiny games, each built round a kind of fault that GDL engines are known to have. */
#include "harness.h"

typedef struct {
    const char *name, *rules;
    const char *perft;   /* To depth 4. */
    const char *finding; /* Of ferry check, or NULL. */
} trap;

#define ONE_SHOT "(role r) (<= (next over) (does r ?m)) (<= terminal (true over)) "
#define THREE_STEPS                                                                                                    \
    "(init (t 0)) (s 0 1) (s 1 2) (s 2 3) (<= (next (t ?b)) (true (t ?a)) (s ?a ?b)) (<= terminal (true (t 3))) "

static const trap traps[] = {
    {"a proposition with and without brackets",
     THREE_STEPS "(role r) (goal r 100) (legal r rest) (<= (next (lit)) (does r strike)) (<= (warm) (true lit))"
                 "(<= (legal r strike) (not warm)) (<= (legal r read) (warm)) (<= (legal r knit) (true (lit)))",
     "2,5,11,0", NULL},
    {"an ending by immobility that the goals share",
     "(role a) (role b) (foe a b) (foe b a) (init (turn a)) (init (free 1)) (init (free 2)) (init (free 3))"
     "(owns a 1) (owns a 2) (owns b 2) (<= (can ?p ?n) (true (turn ?p)) (owns ?p ?n) (true (free ?n)))"
     "(<= (legal ?p (take ?n)) (can ?p ?n)) (<= (legal ?p wait) (foe ?p ?q) (true (turn ?q)))"
     "(<= (next (free ?n)) (true (free ?n)) (not (gone ?n))) (<= (gone ?n) (does ?p (take ?n)))"
     "(<= (next (turn ?p)) (does ?p wait)) (<= mobile (can ?p ?n)) (<= terminal (not mobile))"
     "(<= (goal ?p 0) (true (turn ?p)) (not mobile)) (<= (goal ?p 100) (foe ?p ?q) (goal ?q 0))",
     "2,1,0,0", NULL},
    {"a counter that runs off its table",
     THREE_STEPS "(role r) (init (gold 0)) (legal r dig) (more 0 50) (more 50 100)"
                 "(<= (next (gold ?b)) (true (gold ?a)) (more ?a ?b)) (<= (goal r ?g) (true (gold ?g)))",
     "1,1,1,0", "no-goal"},
    {"input that depends on the state",
     ONE_SHOT "(goal r 100) (init (key 1)) (<= (held ?k) (true (key ?k))) (<= (input r (use ?k)) (held ?k))"
              "(<= (legal r (use ?k)) (held ?k))",
     "1,0,0,0", "bad-declaration"},
    {"input without a role", ONE_SHOT "(goal r 100) (input up) (input down) (legal r up) (legal r down)", "2,0,0,0",
     "bad-declaration"},
    {"a legal move that input omits", ONE_SHOT "(goal r 100) (input r up) (legal r up) (legal r down)", "2,0,0,0",
     "undeclared-move"},
    {"a misspelt relation under negation",
     ONE_SHOT "(goal r 100) (door 1) (door 2) (locked 2) (<= (legal r (open ?d)) (door ?d) (not (lokced ?d)))",
     "2,0,0,0", "undefined-relation"},
    {"letter case that varies",
     "(ROLE Ant) (Init (At Nest)) (Path nest LEAF) (PATH Leaf twig) (GOAL ant 100) (<= Terminal (TRUE (at TWIG)))"
     "(<= (Legal ANT (Go ?B)) (True (AT ?a)) (path ?A ?b)) (<= (NEXT (at ?b)) (Does aNt (GO ?B)))",
     "1,1,0,0", NULL},
    {"mutual recursion round an odd loop",
     "role(r) arc(1,2) arc(2,3) arc(3,1) red(1) blue(Y) :- red(X) & arc(X,Y) red(Y) :- blue(X) & arc(X,Y)\n"
     "legal(r,pick(X)) :- red(X) & blue(X) next(over) :- does(r,M) terminal :- true(over) goal(r,100)",
     "3,0,0,0", NULL},
    {"negated distinct, compound terms and leading zeros",
     ONE_SHOT "(goal r 100) (n 1) (n 01) (n 001) (<= (legal r (same ?a ?b)) (n ?a) (n ?b) (not (distinct ?a ?b)))"
              "(<= (legal r (other ?a)) (n ?a) (distinct (f ?a) (f 1)))",
     "5,0,0,0", NULL},
    {"a closure over a ring in the state",
     "(role r) (goal r 100) (init (e 1 2)) (init (e 2 3)) (init (e 3 1))"
     "(<= (c ?x ?z) (c ?x ?y) (c ?y ?z)) (<= (c ?x ?y) (true (e ?x ?y))) (<= (legal r (cut ?x ?y)) (c ?x ?y))"
     "(<= (next (e ?x ?y)) (true (e ?x ?y)) (does r (cut ?a ?b)) (distinct ?a ?x))"
     "(<= any (c ?x ?y)) (<= terminal (not any))",
     "9,27,27,0", NULL},
    {"states that repeat",
     "role(r). init(at(1)). way(1, 2). way(2, 1). way(2, 3). legal(r, go(B)) :- true(at(A)), way(A, B).\n"
     "next(at(B)) :- does(r, go(B)). terminal :- true(at(3)). goal(r, 100).",
     "1,2,1,2", "may-not-end"},
    {"a goal for someone who is not a role", ONE_SHOT "(legal r go) (goal player 100)", "1,0,0,0", "not-a-role"},
    {"rules with no body", "(<= (role r)) (<= (legal r a)) (<= (legal r b)) (<= (goal r 100)) " THREE_STEPS, "2,4,8,0",
     NULL},
    {"moves and facts with two proofs",
     "(role r) (goal r 100) (x 1) (x 2) (y 2) (<= (legal r (put ?n)) (or (x ?n) (y ?n)) (not (true (in ?n))))"
     "(<= (next (in ?n)) (or (does r (put ?n)) (true (in ?n)))) (<= (next (in ?n)) (does r (put ?n)) (x ?n))"
     "(<= terminal (true (in 1)) (true (in 2)))",
     "2,2,0,0", NULL},
    {"a positive cycle that must derive nothing",
     "(role r) (goal r 100) (init (ember a)) (touch a b) (touch b a) (legal r wait)"
     "(<= (burns ?x) (true (ember ?x))) (<= (burns ?y) (burns ?x) (touch ?x ?y))"
     "(<= (next (ember b)) (true (ember a))) (<= terminal (not (burns a)))",
     "1,1,0,0", NULL},
    {"true as a goal and as the state",
     ":- dynamic true/1. role(r) :- true. init(true). legal(r, go) :- true, true(true).\n"
     "next(false) :- true. terminal :- true(false). goal(r, 100).",
     "1,0,0,0", NULL},

    /* Operator style. */
    {"an addition beats a deletion",
     "role(r) init(control(r)) init(p) init(n(0)) legal(go) :- p goal(r,100) terminal :- n(2)\n"
     "go :: p & ~p go :: n(A) & plus(A,1,B) ==> ~n(A) & n(B)",
     "1,1,0,0", NULL},
    {"every solution fires, on the old state",
     "role(r) control(r) init(at(1)) init(at(2)) s(1,2) s(2,3) s(3,4) goal(r,100) terminal :- at(4)\n"
     "legal(shift(X)) :- at(X) shift(_) :: at(A) & s(A,B) ==> ~at(A) & at(B)",
     "2,4,0,0", NULL},
    {"effects that expand in turn, even in a cycle",
     "role(r) init(control(r)) link(1,2) link(2,1) link(3,3) goal(r,100) terminal :- wet(1) & wet(3)\n"
     "legal(pour(X)) :- link(X,_) & ~wet(X) pour(X) :: wet(X) & (link(X,Y) ==> pour(Y))",
     "3,4,0,0", NULL},
    {"a waiting role does not play the game's own noop",
     "role(a) role(b) init(control(a)) legal(noop) legal(go) goal(a,100) terminal :- passed\n"
     "noop :: passed go :: ~absent",
     "2,2,2,2", NULL},
    {"next, does and true as ordinary names",
     "role(r) init(control(r)) init(at(1)) next(1,2) next(2,3) next(at(3)) does(r,nothing) true(at(3)) goal(r,100)\n"
     "legal(go(Y)) :- at(X) & next(X,Y) & does(r,nothing) & true(at(3)) & next(at(3))\n"
     "go(Y) :: at(X) ==> ~at(X) & at(Y) terminal :- at(3)",
     "1,1,0,0", NULL},
    {"initial facts that come from a variable",
     "role(r) start(control(r)) start(coin(1)) start(coin(2)) start(sun) init(F) :- start(F) goal(r,100)\n"
     "legal(spend(C)) :- coin(C) & sun spend(C) :: ~coin(C) terminal :- ~coin(_)",
     "2,2,0,0", NULL},
};

START_TEST(plays_as_the_rules_say) {
    static const char *const engines[] = {"rules", "circuit"};
    write_text("game", traps[_i].rules);
    for (size_t i = 0; i < FY_COUNT(engines); i++) {
        run_result result = FERRY(NULL, "perft", "game", "4", "--json", "--engine", engines[i]);
        ck_assert_msg(strstr(result.out, test_format("\"counts\":[%s]", traps[_i].perft)), "%s, on %s: %s%s",
                      traps[_i].name, engines[i], result.out, result.err);
    }
    if (traps[_i].finding)
        ASSERT_CONTAINS(FERRY(NULL, "check", "game", "--json").out, test_format("\"%s\"", traps[_i].finding));
}
END_TEST

static const struct {
    const char *rules, *place;
    int status;
} refused[] = {
    /* A term that grows without bound. */
    {ONE_SHOT "(goal r 100) (n z)\n(<= (n (s ?x)) (n ?x))\n(<= (legal r (say ?x)) (n ?x))", "game:2:", 4},
    /* A variable that occurs only under a negation, in KIF. */
    {ONE_SHOT "(goal r 100) (init (ill a))\n\n(<= (legal r go) (not (true (ill ?who))))", "game:3:", 3},
};

START_TEST(refuses_at_the_rule) {
    write_text("game", refused[_i].rules);
    run_result result = FERRY(NULL, "perft", "game", "1");
    ASSERT_EXIT(result, refused[_i].status);
    ASSERT_CONTAINS(result.err, refused[_i].place);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, plays_as_the_rules_say, traps);
    ADD_TABLE_TEST(tests, refuses_at_the_rule, refused);
}
