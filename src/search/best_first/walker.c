#include "search/best_first/walker.h"

#include "search/core/states.h"

/* Guesses. Its first token takes at least one in so many of the moves, and any other one in so many. */
enum { FIRST_SHARES = 3, LATER_SHARES = 10, MOST_PLACES = 4096 };

/* The goal's own tokens are what it walks to, unless one of them is the walker. */
static bool may_join(const fy_walker *self, const fy_tokens *tokens, const fy_route_map *map, uint64_t moves) {
    const fy_u32_vector *facts = &map->group->facts;
    bool first = self->places == 1;
    if (map->group->most > 1 || map->moves * (first ? FIRST_SHARES : LATER_SHARES) <= moves ||
        self->places * facts->count > MOST_PLACES)
        return false;
    for (size_t at = 0; at < facts->count; at++)
        if (fy_bit(self->facts, facts->items[at]) || (!first && fy_bit(tokens->scored, facts->items[at])))
            return false;
    return true;
}

static const fy_fact_group *next_to_join(const fy_walker *self, const fy_tokens *tokens, const fy_routes *routes) {
    const fy_route_map *busiest = NULL;
    for (size_t i = 0; i < routes->maps.count; i++) {
        const fy_route_map *map = &routes->maps.items[i];
        if (may_join(self, tokens, map, routes->moves) && (!busiest || map->moves > busiest->moves))
            busiest = map;
    }
    return busiest ? busiest->group : NULL;
}

/* If a square's group has the walker's fact and only one other that is not scored, that one just says "empty". */
static void forget_empty_square(const fy_walker *self, const fy_tokens *tokens, const fy_fact_group *group) {
    size_t walking = 0, others = 0, other = 0;
    for (size_t at = 0; at < group->facts.count; at++) {
        uint32_t fact = group->facts.items[at];
        walking += fy_bit(self->facts, fact);
        if (!fy_bit(self->facts, fact) && !fy_bit(tokens->scored, fact)) {
            others++;
            other = fact;
        }
    }
    if (group->least == 1 && walking > 0 && others == 1)
        self->scenery[other / 64] &= ~((uint64_t)1 << other % 64);
}

bool fy_walker_find(fy_walker *walker, size_t words, const fy_invariants *invariants, const fy_tokens *tokens,
                    const fy_routes *routes) {
    *walker = (fy_walker){words, FY_ALLOCATE(uint64_t, words), FY_ALLOCATE(uint64_t, words),
                          FY_ALLOCATE(uint32_t, 64 * words), .places = 1};
    if (!walker->facts || !walker->scenery || !walker->offsets)
        return false;
    for (const fy_fact_group *group; (group = next_to_join(walker, tokens, routes));) {
        for (size_t at = 0; at < group->facts.count; at++) {
            fy_set_bit(walker->facts, group->facts.items[at]);
            walker->offsets[group->facts.items[at]] = (uint32_t)(at * walker->places);
        }
        walker->places *= group->facts.count;
    }
    for (size_t word = 0; word < words; word++)
        walker->scenery[word] = ~(tokens->clock[word] | walker->facts[word]);
    for (size_t i = 0; i < invariants->groups.count; i++)
        forget_empty_square(walker, tokens, &invariants->groups.items[i]);
    return true;
}

void fy_walker_free(fy_walker *walker) {
    free(walker->facts);
    free(walker->scenery);
    free(walker->offsets);
}
