/* A move counter keeps apart states that a person would call the same position. */
#ifndef FY_SEARCH_CORE_COUNTER_H
#define FY_SEARCH_CORE_COUNTER_H

#include "search/core/breadth_first.h"

/* Sets *name to that of such a fact, or to NULL. It goes by the first few thousand states, so it is good for advice and
 * for no proof. Facts that the exploration ignores are passed over. */
fy_status fy_find_counter(const fy_exploration *exploration, const fy_term **name, fy_error *error);

#endif
