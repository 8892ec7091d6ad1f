/* A line of play in brief: its numbered moves, and the position that they lead to. */
#ifndef FY_CLI_OUTPUT_LINE_H
#define FY_CLI_OUTPUT_LINE_H

#include "game/position.h"
#include "view/view.h"

/* Set the first two fields in an otherwise zeroed one. */
typedef struct {
    const fy_game *game;
    const fy_term_vector *start;
    fy_viewer *viewer;
    fy_position position;
} fy_line_printer;

/* Ends the row in hand, and appends rows of its own. An error in the rules or their view only means that less is shown.
 */
void fy_show_line(fy_line_printer *printer, const fy_term_vector *line, int indent, fy_text *out);
void fy_line_printer_free(fy_line_printer *printer);

#endif
