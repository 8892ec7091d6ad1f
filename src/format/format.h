/* Rules in the standard layout, which docs/editors.md describes. Only the blanks between tokens and comments change. */
#ifndef FY_FORMAT_FORMAT_H
#define FY_FORMAT_FORMAT_H

#include "syntax/source.h"
#include "syntax/tree.h"

typedef struct {
    fy_text text;  /* In UTF-8, with LF line ends. */
    fy_text saved; /* In the input's encoding, with its line ends and byte-order mark. */
    bool changed;
} fy_formatted;

/* Formats the `size` bytes from which `source` was decoded. They must parse, but need not be a whole game, and no other
 * file is read. The result is read back, and is an error rather than a text that differs in a token or a comment.
 * Free *formatted whatever the result. */
fy_status fy_format(const fy_source *source, const char *bytes, size_t size, fy_syntax syntax, fy_formatted *formatted,
                    fy_diagnostics *diagnostics);
void fy_formatted_free(fy_formatted *formatted);

#endif
