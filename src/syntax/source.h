/* A rule text, decoded from however it was saved into clean UTF-8 with LF line ends. Spans index into it. */
#ifndef FY_SYNTAX_SOURCE_H
#define FY_SYNTAX_SOURCE_H

#include "base/diagnostics.h"
#include "base/text.h"

enum { FY_MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    char *name; /* For messages. */
    char *text; /* Ends in NUL. */
    size_t size;
    fy_u32_vector line_starts;
} fy_source;

typedef struct {
    uint32_t line, column; /* From 1, in characters. Line 0 means no location. */
} fy_location;

/* Both leave *source fit for fy_source_free and for rendering, even when they fail. The path "-" is standard input. */
fy_status fy_source_decode(fy_source *source, const char *name, const char *bytes, size_t size,
                           fy_diagnostics *diagnostics);
fy_status fy_source_read(fy_source *source, const char *path, fy_diagnostics *diagnostics);
/* The same, and leaves the file as it was saved in *bytes, which the caller frees. */
fy_status fy_source_read_bytes(fy_source *source, const char *path, fy_text *bytes, fy_diagnostics *diagnostics);
void fy_source_free(fy_source *source);

fy_location fy_source_locate(const fy_source *source, fy_span span);

#endif
