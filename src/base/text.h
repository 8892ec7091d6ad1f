/* A string builder. Failure is sticky, so a writer checks `failed` once, at the end. A zeroed text is empty. */
#ifndef FY_BASE_TEXT_H
#define FY_BASE_TEXT_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed; /* Memory ran out, and some of the text is missing. */
} fy_text;

void fy_text_add_bytes(fy_text *text, const char *bytes, size_t length);
void fy_text_add(fy_text *text, const char *string);
void fy_text_add_char(fy_text *text, char character);
void fy_text_format(fy_text *text, const char *format, ...) FY_PRINTF(2);

/* Never NULL. Valid until the text next changes. */
const char *fy_text_string(const fy_text *text);
void fy_text_truncate(fy_text *text, size_t length);
void fy_text_free(fy_text *text);

#endif
