/* Writes pieces and the gaps between them. A comment stays in its gap, and at the end of a line or on its own as it
 * was. The layout only says where lines break, and how far in the next one starts. */
#ifndef FY_FORMAT_WRITER_H
#define FY_FORMAT_WRITER_H

#include "format/pieces.h"

enum { FY_INDENT = 4 };

/* A comment that ends a line of code, or goes on with one below it. Its column is chosen last. */
typedef struct {
    size_t offset;   /* In the text. */
    uint32_t column; /* Where the code ends: 0 if there is none. */
    bool follows;    /* Nothing but comments lies between it and the one before. */
} fy_side_comment;

/* Starts zeroed, but for `pieces`. */
typedef struct {
    const fy_pieces *pieces;
    fy_text text;
    uint32_t column;
    uint32_t margin; /* Where the current line's code starts. */
    FY_VECTOR(fy_side_comment) side_comments;
    bool after_side_comment; /* The last line that was ended has one, or is a comment that came straight after one. */
} fy_writer;

void fy_write_piece(fy_writer *writer, uint32_t index);

/* Both write the gap before a piece. The first ends the line only if a comment does, and returns whether it did. */
bool fy_write_spaces(fy_writer *writer, uint32_t index, uint32_t spaces, uint32_t indent);
void fy_write_break(fy_writer *writer, uint32_t index, uint32_t indent);

/* Appends the text to *out, with its side comments lined up, and releases the writer. */
void fy_writer_finish(fy_writer *writer, fy_text *out);

#endif
