/* Breadth-first search on a cluster. Its first process solves a puzzle as it would alone, and has the others join in
 * each call on the search. They have read the same rules; all else that they need comes with the orders. */
#ifndef FY_SEARCH_BREADTH_ORDERS_H
#define FY_SEARCH_BREADTH_ORDERS_H

#include "search/breadth/breadth.h"

/* For the leader, in place of the functions of breadth.h. With no cluster they are just those. With one, the space must
 * be `encoded`, since only then does a state mean the same to every process. */
fy_status fy_order_start(fy_breadth *search, fy_space *space, const fy_breadth_options *options, fy_error *error);
fy_status fy_order_step(fy_breadth *search, fy_error *error);
void fy_order_free(fy_breadth *search);
/* The last order of all. */
void fy_order_dismissal(const fy_cluster *cluster);

/* Gives a follower an engine at the leader's root, which it may widen. */
typedef fy_status fy_engine_source(void *context, fy_engine ***engine, fy_error *error);

/* For the other processes, until they are dismissed. Their failures go to the leader. */
void fy_follow_orders(const fy_breadth_options *options, fy_engine_source *source, void *context);

#endif
