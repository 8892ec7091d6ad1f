/* Small games that the tests of the searches share. */
#ifndef FY_TESTS_PUZZLES_H
#define FY_TESTS_PUZZLES_H

#include "engines.h"

static inline void release_engine(void *engine) {
    fy_engine_free(engine);
}

/* Freed when the test ends. */
static inline const fy_engine *engine_for(const fy_game *game, fy_engine_kind kind) {
    fy_engine *engine = open_engine(game, kind == FY_ENGINE_RULES ? 0 : engine_kinds() - 1);
    test_defer(release_engine, engine);
    return engine;
}

/* Flip any of N switches, until all are on: 2^N states, and N! shortest lines. */
#define SWITCHES(N)                                                                                                    \
    "role(p).\n"                                                                                                       \
    "switch(S) :- between(1, " #N ", S).\n"                                                                            \
    "legal(p, flip(S)) :- switch(S).\n"                                                                                \
    "next(on(S)) :- does(p, flip(S)), \\+ true(on(S)).\n"                                                              \
    "next(on(S)) :- true(on(S)), \\+ does(p, flip(S)).\n"                                                              \
    "dark :- switch(S), \\+ true(on(S)).\n"                                                                            \
    "terminal :- \\+ dark.\n"                                                                                          \
    "goal(p, 100) :- \\+ dark.\n"

/* Add 1 or 2 to a total, for ever: the total of N wins. */
#define COUNTING(N)                                                                                                    \
    "role(p). init(total(0)).\n"                                                                                       \
    "legal(p, add(1)). legal(p, add(2)).\n"                                                                            \
    "next(total(N)) :- true(total(M)), does(p, add(K)), N is M + K.\n"                                                 \
    "terminal :- true(total(" #N ")).\n"                                                                               \
    "goal(p, 100).\n"

/* Place N queens, of which none may attack another. */
#define QUEENS(N)                                                                                                      \
    "role(p).\n"                                                                                                       \
    "line(L) :- between(1, " #N ", L).\n"                                                                              \
    "attacks(A, B, C, D) :- line(A), line(B), line(C), line(D), (A = C ; B = D ; abs(A - C) =:= abs(B - D)).\n"        \
    "attacked(R, C) :- true(queen(A, B)), attacks(A, B, R, C).\n"                                                      \
    "legal(p, put(R, C)) :- line(R), line(C), \\+ attacked(R, C).\n"                                                   \
    "next(queen(R, C)) :- does(p, put(R, C)) ; true(queen(R, C)).\n"                                                   \
    "filled(R) :- true(queen(R, _)).\n"                                                                                \
    "gap :- line(R), \\+ filled(R).\n"                                                                                 \
    "terminal :- \\+ legal(p, _).\n"                                                                                   \
    "goal(p, 100) :- \\+ gap.\n"                                                                                       \
    "goal(p, 0) :- gap.\n"

/* The towers of Hanoi, with each peg as a list. */
#define STACKS(PEGS, DISCS)                                                                                            \
    "role(p). init(peg(1, [" DISCS "])). init(peg(P, [])) :- between(2, " #PEGS ", P).\n"                              \
    "fits(_, []). fits(Disc, [Top|_]) :- Disc < Top.\n"                                                                \
    "legal(p, move(A, B)) :- true(peg(A, [Disc|_])), true(peg(B, Stack)), A \\== B, fits(Disc, Stack).\n"              \
    "next(peg(A, Rest)) :- does(p, move(A, _)), true(peg(A, [_|Rest])).\n"                                             \
    "next(peg(B, [Disc|Stack])) :- does(p, move(A, B)), true(peg(A, [Disc|_])), true(peg(B, Stack)).\n"                \
    "next(peg(P, Stack)) :- does(p, move(A, B)), true(peg(P, Stack)), P \\== A, P \\== B.\n"                           \
    "terminal :- true(peg(" #PEGS ", [" DISCS "])). goal(p, 100).\n"

/* Two roles take 1 or 2 from a heap of N, and whoever takes the last wins. */
#define TAKING(N)                                                                                                      \
    "role(a). role(b). init(heap(" #N ")). init(turn(a)).\n"                                                           \
    "legal(R, take(K)) :- true(turn(R)), true(heap(N)), between(1, 2, K), K =< N.\n"                                   \
    "legal(R, wait) :- role(R), \\+ true(turn(R)).\n"                                                                  \
    "next(heap(M)) :- true(heap(N)), does(_, take(K)), M is N - K, M >= 0.\n"                                          \
    "next(turn(R)) :- role(R), \\+ true(turn(R)).\n"                                                                   \
    "terminal :- true(heap(0)).\n"                                                                                     \
    "goal(R, 0) :- true(turn(R)).\n"                                                                                   \
    "goal(R, 100) :- role(R), \\+ true(turn(R)).\n"

/* A token on a map. Add the roles, and facts road(From, To), owner(Place, Role) and prize(Place, Role, Goal).
 * It starts at 0, the owner of a place moves it, and a prize ends the game. */
#define ROADS                                                                                                          \
    "init(at(0)).\n"                                                                                                   \
    "legal(R, go(To)) :- true(at(From)), owner(From, R), road(From, To).\n"                                            \
    "legal(R, wait) :- role(R), true(at(From)), \\+ owner(From, R).\n"                                                 \
    "next(at(To)) :- does(_, go(To)).\n"                                                                               \
    "terminal :- true(at(Place)), prize(Place, _, _).\n"                                                               \
    "goal(R, Goal) :- true(at(Place)), prize(Place, R, Goal).\n"

#define ALONE "role(p). owner(Place, p) :- between(0, 9, Place).\n"

/* Both roles show a coin at once, and the first wins if they match. */
#define PENNIES                                                                                                        \
    "role(a). role(b).\n"                                                                                              \
    "legal(R, heads) :- role(R).\n"                                                                                    \
    "legal(R, tails) :- role(R).\n"                                                                                    \
    "next(shown(R, Side)) :- does(R, Side).\n"                                                                         \
    "same :- true(shown(a, Side)), true(shown(b, Side)).\n"                                                            \
    "terminal :- true(shown(_, _)).\n"                                                                                 \
    "goal(a, 100) :- same.\n"                                                                                          \
    "goal(b, 100) :- \\+ same.\n"

#endif
