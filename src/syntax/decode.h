/* From bytes as an editor saved them to clean UTF-8. */
#ifndef FY_SYNTAX_DECODE_H
#define FY_SYNTAX_DECODE_H

#include "base/text.h"

/* Reads UTF-8, UTF-16, UTF-32 or Windows-1252. Line ends become LF, and typographic blanks plain ones. False, with part
 * of the text in *out, if a NUL shows that it is no text. */
bool fy_decode_text(fy_text *out, const char *bytes, size_t size);

/* Its two first steps. The name is static, or NULL when memory runs out, which makes the text that is given it fail. */
const char *fy_encoding_of(const char *bytes, size_t size);
fy_text fy_recode(const char *to, const char *from, const char *bytes, size_t size);

#endif
