/* Puts back into a formatted text what decoding took from its file: the encoding, the line ends, the byte-order mark,
 * and the no-break spaces, soft hyphens and the like within tokens and comments. */
#ifndef FY_FORMAT_RESTORE_H
#define FY_FORMAT_RESTORE_H

#include "format/format.h"
#include "format/pieces.h"

/* `pieces` were read from `bytes`, and `plain` differs from their source only in blanks. Refuses bytes that mean
 * nothing in their encoding. */
fy_status fy_restore(const fy_pieces *pieces, const char *bytes, size_t size, const fy_text *plain,
                     fy_formatted *formatted, fy_error *error);

#endif
