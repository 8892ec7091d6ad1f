/* How many times a token must move to get from one fact to another, were nothing in its way. It is learnt by playing
 * random moves with the tokens scattered at random, so it is an estimate and no bound. */
#ifndef FY_SEARCH_BEST_FIRST_ROUTES_H
#define FY_SEARCH_BEST_FIRST_ROUTES_H

#include "search/bounds/tokens.h"

typedef struct {
    const fy_fact_group *group;
    uint8_t *distances;   /* By place in the group, from and then to. Where there is no way, 1 more than the longest. */
    uint16_t *remoteness; /* By place: the sum of the distances to it. */
    double mean;
    uint64_t moves; /* Of those that were played, how many moved one of its tokens. */
} fy_route_map;

typedef struct {
    FY_VECTOR(fy_route_map) maps; /* For the groups with a fixed count, but for clocks and the very large. */
    uint64_t moves;               /* That were played. */
} fy_routes;

/* It borrows the invariants. Free *routes whatever the result. False when memory runs out. */
bool fy_routes_find(fy_routes *routes, const fy_circuit *circuit, const uint64_t *root, const fy_invariants *invariants,
                    const fy_tokens *tokens);
void fy_routes_free(fy_routes *routes);

#endif
