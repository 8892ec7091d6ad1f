/* Reads a line of moves one at a time, in any form that ferry prints them in: as terms, as labels, after their role's
 * name, or numbered. Each call needs the history to have looked at the position. */
#ifndef FY_CLI_REPL_TYPED_MOVES_H
#define FY_CLI_REPL_TYPED_MOVES_H

#include "cli/repl/repl.h"

/* Zero it for each line. */
typedef struct {
    size_t count;     /* Of the moves that have been read. */
    size_t next_role; /* The first whose labels the next move is sought among. */
    bool mid_word;    /* The last move was a label of one character, and another follows with no blank. */
} fy_move_reader;

/* Appends the first move of the argument to *typed, and moves the argument past it. A move without its brackets is
 * appended as several terms. */
fy_status fy_repl_read_move(fy_repl *repl, fy_move_reader *reader, fy_term_vector *typed);
/* Whether the argument begins with the label of a legal move. It looks for itself. */
bool fy_repl_begins_with_label(fy_repl *repl);

#endif
