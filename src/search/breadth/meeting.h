/* Makes one line of the two halves that a search from both ends has found. */
#ifndef FY_SEARCH_BREADTH_MEETING_H
#define FY_SEARCH_BREADTH_MEETING_H

#include "search/breadth/breadth.h"

/* For all the processes. `arrival` is that of a child, of the side that is being expanded, whose key is also one of the
 * other side's last layer. Replaces the search's line, and sets *goal to where that leads. */
fy_status fy_join_sides(fy_breadth *search, uint64_t arrival, int64_t *goal, fy_error *error);

#endif
