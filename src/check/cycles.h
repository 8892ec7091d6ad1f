/* Finds the shortest line of play that comes back to a state. It keeps no edges, and plays them again instead. */
#ifndef FY_CHECK_CYCLES_H
#define FY_CHECK_CYCLES_H

#include "check/checker.h"

/* Every cycle has an edge to a state that was found no later than its parent: a back edge. */
typedef struct {
    FY_VECTOR(bool) targets; /* By state: a back edge leads to it. It ends at the last such state. */
    fy_term_vector line;     /* The shortest line known that ends in a repeat, if any. */
    size_t earlier;          /* The number of its moves after which that state was first met. */
} fy_back_edges;

/* Takes in edges as an exploration plays them. One that leads back along its own parent's line is a cycle. */
fy_status fy_note_links(fy_back_edges *back_edges, const fy_exploration *exploration, const fy_links *links,
                        fy_error *error);
void fy_back_edges_free(fy_back_edges *back_edges);

/* Settles what the back edges leave open, as far as the budget allows, and reports any cycle as may-not-end. */
fy_status fy_settle_cycles(const fy_checker *checker, fy_back_edges *back_edges, fy_exploration *exploration,
                           fy_cycles *verdict, fy_error *error);

/* Reports a line whose last state repeats the one after `earlier` moves, but for facts that cannot affect the ending.
 */
void fy_report_repeat(const fy_game *game, fy_findings *findings, fy_witness witness, size_t earlier);

#endif
