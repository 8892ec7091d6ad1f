/* The best line that has been found through a puzzle, kept so that the player can follow it. */
#ifndef FY_SEARCH_PLAYER_BEST_LINE_H
#define FY_SEARCH_PLAYER_BEST_LINE_H

#include "base/map.h"
#include "search/solve/solve.h"

/* A zeroed best line is empty. */
typedef struct {
    const fy_terms *terms;
    fy_map moves; /* From the hash of each position on the line to the id of the move there. */
    int goal;
    bool proven;
} fy_best_line;

/* Replaces the line by a solution that was found from `facts`. */
fy_status fy_best_line_adopt(fy_best_line *best_line, const fy_game *game, const fy_term_vector *facts,
                             const fy_solution *solution, fy_error *error);
/* NULL if the position is not on the line. Its facts are in the standard order. */
const fy_term *fy_best_line_move(const fy_best_line *best_line, const fy_term_vector *facts);
void fy_best_line_free(fy_best_line *best_line);

#endif
