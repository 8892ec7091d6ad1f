/* The states that wait to be expanded. Each waits in three queues, which take turns, so that one which is misled wastes
 * only its share. */
#ifndef FY_SEARCH_BEST_FIRST_FRONTIER_H
#define FY_SEARCH_BEST_FIRST_FRONTIER_H

#include "base/heap.h"
#include "base/map.h"

typedef struct {
    uint16_t unmet;     /* How many facts must change for the goal to hold. */
    uint16_t distance;  /* How far their tokens must go. */
    uint16_t mobility;  /* How many macro moves the state's parent has. */
    uint32_t vacancies; /* How remote the places are that tokens have yet to fill. */
} fy_outlook;

/* Set the first two in an otherwise zeroed one. */
typedef struct {
    size_t words;
    const uint64_t *mask; /* The facts that can make a state novel. Borrowed. */

    fy_heap by_vacancies;

    fy_heap by_novelty;
    fy_map table_places;  /* By distance. */
    fy_u64_vector tables; /* Of the facts, and the pairs of facts, that have been seen. */

    FY_VECTOR(fy_heap) cells; /* One for each pair of `unmet` and `mobility`. */
    fy_map cell_places;
    size_t waiting; /* In the cells. */
    size_t turn, next_cell;
} fy_frontier;

/* False when memory runs out. */
bool fy_frontier_push(fy_frontier *frontier, uint32_t number, const uint64_t *state, fy_outlook outlook);
/* FY_NO_STATE once every state has come out. A state may come out once from each queue. */
uint32_t fy_frontier_pop(fy_frontier *frontier);
size_t fy_frontier_bytes(const fy_frontier *frontier);
void fy_frontier_free(fy_frontier *frontier);

#endif
