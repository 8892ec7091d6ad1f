/* What one player can come to believe: after each history, the states that it may be in. */
#ifndef FY_SEARCH_CHANCE_BELIEFS_H
#define FY_SEARCH_CHANCE_BELIEFS_H

#include "search/chance/strategy.h"

/* Two lines of play that look the same to a role, and leave it different legal moves. Free the lines. */
typedef struct {
    bool found;
    fy_term_vector lines[2]; /* By ply, then role. */
    const fy_term *move;     /* Legal after the first, but not after the second. */
} fy_confusion;

/* Looks for the shortest such pair, among about `most_histories` within the model. The game has percepts. */
fy_status fy_find_confusion(const fy_model *model, size_t role, size_t most_histories, fy_confusion *confusion,
                            fy_error *error);

#endif
