/* How far each state of a puzzle is from a win. It follows an exploration, and keeps only four bytes of each edge. */
#ifndef FY_SEARCH_CORE_WINS_H
#define FY_SEARCH_CORE_WINS_H

#include "search/core/breadth_first.h"

#define FY_NO_WIN UINT32_MAX

/* A zeroed one is empty. Until it is measured, only the wins have a distance. */
typedef struct {
    fy_u32_vector distances; /* By state: the fewest moves to an ending with a goal of 100 or more, or FY_NO_WIN. */
    FY_VECTOR(bool) terminal;
    fy_u32_vector first_child; /* By state, with one entry more: where its children begin. */
    fy_u32_vector children;    /* One for each move. */
} fy_wins;

/* For the exploration's two hooks. False when memory runs out, or there are more edges than can be numbered. */
bool fy_wins_add_states(fy_wins *wins, const fy_discovery *discovery);
bool fy_wins_add_links(fy_wins *wins, const fy_links *links);
/* The memory that it will take while it is measured. */
size_t fy_wins_bytes(const fy_wins *wins);

/* Sets the distances, which are those of the puzzle if the exploration was complete. Unless `lines` is NULL, it is
 * zeroed and gets each state's number of shortest wins: exact below 2^53, and perhaps infinite. Call it once. */
fy_status fy_wins_measure(fy_wins *wins, double *lines, const fy_budget *budget, fy_error *error);
void fy_wins_free(fy_wins *wins);

#endif
