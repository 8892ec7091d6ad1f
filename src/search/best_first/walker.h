/* The walker is what most moves move, such as a keeper, together with the way that it faces, or a second keeper. */
#ifndef FY_SEARCH_BEST_FIRST_WALKER_H
#define FY_SEARCH_BEST_FIRST_WALKER_H

#include "search/best_first/routes.h"

/* Sets of facts are packed as states are. A puzzle without a walker has one with no facts, and one place. */
typedef struct {
    size_t words;
    uint64_t *facts;
    uint64_t *scenery; /* The facts that a mere step leaves alone: not the walker's, nor the clock. */
    uint32_t *offsets; /* By fact. Those of its true facts add up to its place. */
    size_t places;
} fy_walker;

/* False when memory runs out. Free *walker whatever the result. */
bool fy_walker_find(fy_walker *walker, size_t words, const fy_invariants *invariants, const fy_tokens *tokens,
                    const fy_routes *routes);
void fy_walker_free(fy_walker *walker);

/* The words of a set of places. */
static inline size_t fy_place_words(const fy_walker *walker) {
    return (walker->places + 63) / 64;
}

static inline size_t fy_place_in(const fy_walker *walker, const uint64_t *state) {
    size_t place = 0;
    for (size_t word = 0; word < walker->words; word++)
        for (uint64_t bits = state[word] & walker->facts[word]; bits; bits &= bits - 1)
            place += walker->offsets[64 * word + (size_t)__builtin_ctzll(bits)];
    return FY_MIN(place, walker->places - 1); /* Past an escape, a group may have several. */
}

#endif
