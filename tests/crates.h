/* A porter pushes crates onto pads. Add the facts floor(Square), pad(Square), init(porter(Square)) and
 * init(crate(Square)), where a square is 10 * Row + Column, and a rule for `stored`. */
#ifndef FY_TESTS_CRATES_H
#define FY_TESTS_CRATES_H

#include "harness.h"

#define CRATES                                                                                                         \
    "role(p). way(north, -10). way(south, 10). way(west, -1). way(east, 1).\n"                                         \
    "beside(A, Way, B) :- floor(A), way(Way, Step), B is A + Step, floor(B).\n"                                        \
    "ahead(Way, B) :- true(porter(A)), beside(A, Way, B).\n"                                                           \
    "legal(p, go(Way)) :- ahead(Way, B), (\\+ true(crate(B)) ; beside(B, Way, C), \\+ true(crate(C))).\n"              \
    "next(porter(B)) :- does(p, go(Way)), ahead(Way, B).\n"                                                            \
    "next(porter(A)) :- true(porter(A)), \\+ does(p, go(_)), \\+ does(p, jump(_)).\n"                                  \
    "shifts(B, C) :- does(p, go(Way)), ahead(Way, B), true(crate(B)), beside(B, Way, C).\n"                            \
    "next(crate(C)) :- shifts(_, C), C \\== 99 ; true(crate(C)), \\+ shifts(C, _).\n"                                  \
    "terminal :- stored. goal(p, 100) :- stored.\n"

#define EVERY_PAD "bare :- pad(S), \\+ true(crate(S)). stored :- \\+ bare.\n"
#define EVERY_CRATE "astray :- true(crate(S)), \\+ pad(S). stored :- \\+ astray.\n"

/* The facts for rows that are parted by '/': '#' is a wall, '.' a pad, '$' a crate, '*' both, and '@' the porter. */
static inline const char *crate_facts(const char *map) {
    const char *text = "";
    for (int square = 0; *map; square = *map++ == '/' ? square / 10 * 10 + 10 : square + 1) {
        if (!strchr("#/", *map))
            text = test_format("%s floor(%d).", text, square);
        if (strchr(".*", *map))
            text = test_format("%s pad(%d).", text, square);
        if (strchr("$*@", *map))
            text = test_format("%s init(%s(%d)).", text, *map == '@' ? "porter" : "crate", square);
    }
    return text;
}

#endif
