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

/* Uses lists, aggregates, a cut, recursion and a helper that works only on demand. Taking 3 and then 2 wins. */
#define RICH_PROLOG                                                                                                    \
    ":- dynamic true/1.\n"                                                                                             \
    "role(p). init(bag([1, 2, 3])). init(sum(0)).\n"                                                                   \
    "small(N) :- N < 5.\n"                                                                                             \
    "under(A, B) :- between(1, 3, A), succ(A, B).\n"                                                                   \
    "under(A, C) :- under(A, B), under(B, C).\n"                                                                       \
    "legal(p, take(N)) :- true(bag(B)), member(N, B), small(N), under(N, 4).\n"                                        \
    "next(bag(Rest)) :- does(p, take(N)), true(bag(B)), findall(M, (member(M, B), M < N), Rest).\n"                    \
    "next(sum(S)) :- does(p, take(N)), true(sum(T)), S is T + N.\n"                                                    \
    "terminal :- true(bag([])) ; true(sum(5)).\n"                                                                      \
    "goal(p, G) :- ( true(sum(5)) -> G = 100 ; aggregate_all(count, true(bag(_)), G) ), !.\n"

/* Take one pin of a row, or two neighbours. The first role gets the last, by playing in the middle and then copying. */
#define KAYLES(pins)                                                                                                   \
    "role(a). role(b). after(a, b). after(b, a). init(turn(a)). init(pin(P)) :- between(1, " #pins ", P).\n"           \
    "legal(R, take(P, Q)) :- true(turn(R)), true(pin(P)), (Q = P ; Q is P + 1), true(pin(Q)).\n"                       \
    "legal(R, wait) :- role(R), \\+ true(turn(R)). next(turn(S)) :- true(turn(R)), after(R, S).\n"                     \
    "next(pin(P)) :- true(pin(P)), \\+ does(_, take(P, _)), \\+ does(_, take(_, P)).\n"                                \
    "terminal :- \\+ true(pin(_)). goal(R, 0) :- true(turn(R)). goal(R, 100) :- role(R), \\+ true(turn(R)).\n"

#endif
