/* Chooses where lines break, and how they are indented. */
#ifndef FY_FORMAT_LAYOUT_H
#define FY_FORMAT_LAYOUT_H

#include "format/pieces.h"

void fy_lay_out(const fy_pieces *pieces, fy_text *out);

#endif
