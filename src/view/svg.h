/* Positions as a picture, which needs no other program to make. */
#ifndef FY_VIEW_SVG_H
#define FY_VIEW_SVG_H

#include "view/view.h"

enum { FY_MAX_FRAMES = 1000 };

/* Appends an SVG document that shows a state. Given a line of `length` joint moves from there, it shows each position
 * in turn, over and over, with the move that led to it. */
fy_status fy_write_svg(const fy_game *game, const fy_term_vector *start, const fy_term *const *line, size_t length,
                       fy_text *out, fy_error *error);

/* Appends valid UTF-8 so that it is mere text in XML or HTML. */
void fy_add_markup_text(fy_text *out, const char *text);

#endif
