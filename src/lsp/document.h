/* One rule file as an editor has it, parsed as far as it can be. */
#ifndef FY_LSP_DOCUMENT_H
#define FY_LSP_DOCUMENT_H

#include "syntax/parse.h"
#include "json/values.h"

/* From 0. As the protocol asks, characters are units of UTF-16, and a line ends at LF, CR or both. */
typedef struct {
    uint32_t line, character;
} fy_text_position;

/* Set the first three fields, of which the strings are its own, and zero the rest. */
typedef struct {
    char *uri;
    char *path; /* With links followed. For a buffer that is no file, the URI again. */
    bool open;  /* In the editor. Otherwise it was read from the disk for one request. */
    json_int_t version;

    fy_text text; /* In UTF-8, but not cleaned as the source is. */
    fy_source source;
    FY_VECTOR(fy_text_position) positions; /* In `text`, by offset in the source. There is one for its end too. */
    fy_terms *terms;
    fy_tree tree;
    bool has_errors; /* So the tree lacks some sentences. */
} fy_document;

/* NULL when memory runs out. */
char *fy_path_of_uri(const char *uri);
char *fy_uri_of_path(const char *path);

/* Replaces the text, which is in UTF-8. */
fy_status fy_document_set(fy_document *document, const char *text, size_t size, fy_syntax syntax, fy_error *error);
void fy_document_free(fy_document *document);

/* The offset in the source of a Position. One beyond its line stands for the line's end. */
uint32_t fy_document_offset(const fy_document *document, const json_t *position);
json_t *fy_document_range(const fy_document *document, fy_span span);
json_t *fy_document_location(const fy_document *document, fy_span span);

#endif
