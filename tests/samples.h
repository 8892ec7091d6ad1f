/* Tiny games whose every figure can be worked out by hand, for tests of more than one topic. */
#ifndef FY_TESTS_SAMPLES_H
#define FY_TESTS_SAMPLES_H

/* From four counters, take one or two; whoever takes the last wins. Ann wins by taking one. */
#define TAKE_AWAY_KIF                                                                                                  \
    "(role ann) (role bob) (init (left 4)) (init (turn ann))\n"                                                        \
    "(less 4 1 3) (less 4 2 2) (less 3 1 2) (less 3 2 1) (less 2 1 1) (less 2 2 0) (less 1 1 0)\n"                     \
    "(<= (legal ?p (take ?n)) (true (turn ?p)) (true (left ?m)) (less ?m ?n ?k))\n"                                    \
    "(<= (legal ?p wait) (role ?p) (not (true (turn ?p))))\n"                                                          \
    "(<= (next (left ?k)) (does ?p (take ?n)) (true (left ?m)) (less ?m ?n ?k))\n"                                     \
    "(<= (next (turn ?p)) (does ?p wait))\n"                                                                           \
    "(<= terminal (true (left 0)))\n"                                                                                  \
    "(<= (goal ?p 0) (true (turn ?p)))\n"                                                                              \
    "(<= (goal ?p 100) (role ?p) (not (true (turn ?p))))\n"

/* The same with its facts and moves listed. */
#define DECLARED_TAKE_AWAY                                                                                             \
    TAKE_AWAY_KIF "(<= (base (left ?k)) (less ?m ?n ?k)) (base (left 4)) (<= (base (turn ?p)) (role ?p))\n"            \
                  "(<= (input ?p wait) (role ?p)) (<= (input ?p (take ?n)) (role ?p) (less 4 ?n ?k))\n"

/* A walk of 70 forced steps on a counter with no bound, so that a circuit must be widened on the way. */
#define LONG_WALK_PROLOG                                                                                               \
    "role(walker). init(step(0)). init(walking).\n"                                                                    \
    "legal(walker, on) :- \\+ true(step(69)).\n"                                                                       \
    "legal(walker, stop) :- true(step(69)).\n"                                                                         \
    "next(step(N)) :- true(step(M)), N is M + 1.\n"                                                                    \
    "next(walking) :- does(walker, on).\n"                                                                             \
    "terminal :- \\+ true(walking).\n"                                                                                 \
    "goal(walker, 100) :- true(step(70)), !.\n"                                                                        \
    "goal(walker, 0).\n"

/* In operator style. Heating and then serving wins; serving cold has no goal. */
#define KITCHEN_INFIX                                                                                                  \
    "role(cook) init(pot(cold)) init(control(cook))\n"                                                                 \
    "legal(heat) :- pot(cold)\n"                                                                                       \
    "legal(serve)\n"                                                                                                   \
    "heat :: ~pot(cold) & pot(hot)\n"                                                                                  \
    "serve :: served\n"                                                                                                \
    "terminal :- served\n"                                                                                             \
    "goal(cook, 100) :- served & pot(hot)\n"

#endif
