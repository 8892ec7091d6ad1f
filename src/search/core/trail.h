/* The edges that first reached a search's states, and the lines that they make. */
#ifndef FY_SEARCH_CORE_TRAIL_H
#define FY_SEARCH_CORE_TRAIL_H

#include "game/engine.h"

typedef struct {
    uint32_t parent, choice; /* See expand.h. */
} fy_arrival;

/* By state. A parent comes before its children, and state 0 is the root. */
typedef FY_VECTOR(fy_arrival) fy_trail;

/* Replaces *line by the moves that lead to a state: terms by ply, then role. */
fy_status fy_trail_line(const fy_trail *trail, const fy_engine *engine, const uint64_t *root, uint32_t state,
                        fy_term_vector *line, fy_error *error);

/* False when memory runs out. */
bool fy_line_append(fy_term_vector *line, const fy_engine *engine, const fy_move *joint_move);

#endif
