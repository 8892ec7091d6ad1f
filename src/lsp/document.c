#include "lsp/document.h"

#include "syntax/unicode.h"

#include <ctype.h>

#define FILE_SCHEME "file://"

char *fy_path_of_uri(const char *uri) {
    const char *at =
        strncmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)) == 0 ? strchr(uri + strlen(FILE_SCHEME), '/') : NULL;
    char *path = strdup(at ? at : uri), *end = path;
    if (!path || !at)
        return path;
    for (; *at; at++) {
        bool escape = at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *end++ = (char)(escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += escape ? 2 : 0;
    }
    *end = '\0';
    return path;
}

char *fy_uri_of_path(const char *path) {
    fy_text uri = {0};
    fy_text_add(&uri, FILE_SCHEME);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fy_text_format(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    if (uri.failed)
        fy_text_free(&uri);
    return uri.bytes;
}

/* Walks the text beside the source, from which cleaning has dropped some characters and in which it changed others. */
static fy_status map_positions(fy_document *document, fy_error *error) {
    const fy_source *source = &document->source;
    FY_NEED(FY_RESIZE(&document->positions, source->size + 1), error);
    const char *text = fy_text_string(&document->text);
    fy_text_position here = {0, 0};
    size_t offset = 0, returns_end = 0;
    for (size_t at = 0; at < document->text.length;) {
        fy_character character = fy_utf8_next(text + at, document->text.length - at);
        /* A run of returns and the feed after it make one line end, which is placed at the first of them. */
        bool joined = returns_end > 0 && at <= returns_end && text[returns_end] == '\n';
        if (character.code == '\r' && at >= returns_end)
            returns_end = at + strspn(text + at, "\r");
        if (!joined && fy_plain_blank(character.code) != 0 && offset < source->size)
            do
                document->positions.items[offset++] = here;
            while (fy_utf8_continues(source->text[offset]));
        at += character.length;
        if (character.code == '\n' || (character.code == '\r' && text[at] != '\n'))
            here = (fy_text_position){here.line + 1, 0};
        else
            here.character += character.code > 0xFFFF ? 2 : 1;
    }
    while (offset <= source->size)
        document->positions.items[offset++] = here;
    return FY_OK;
}

static void forget_text(fy_document *document) {
    fy_text_free(&document->text);
    fy_source_free(&document->source);
    fy_tree_free(&document->tree);
    fy_terms_free(document->terms);
    document->tree = (fy_tree){0};
    document->terms = NULL;
    document->positions.count = 0;
}

fy_status fy_document_set(fy_document *document, const char *text, size_t size, fy_syntax syntax, fy_error *error) {
    forget_text(document);
    fy_text_add_bytes(&document->text, text, size);
    FY_NEED(!document->text.failed && (document->terms = fy_terms_new()), error);
    fy_diagnostics diagnostics = {0};
    if (fy_source_decode(&document->source, document->path, text, size, &diagnostics) == FY_OK)
        fy_parse_rules(&document->source, syntax, document->terms, &document->tree, &diagnostics);
    fy_status status = diagnostics.status;
    fy_diagnostics_free(&diagnostics);
    document->has_errors = status != FY_OK;
    FY_NEED(status != FY_MEMORY, error);
    return map_positions(document, error);
}

void fy_document_free(fy_document *document) {
    if (!document)
        return;
    forget_text(document);
    free(document->positions.items);
    free(document->uri);
    free(document->path);
    free(document);
}

uint32_t fy_document_offset(const fy_document *document, const json_t *position) {
    json_int_t line = json_integer_value(json_object_get(position, "line"));
    json_int_t character = json_integer_value(json_object_get(position, "character"));
    const fy_text_position *positions = document->positions.items;
    uint32_t offset = 0;
    while (offset + 1 < document->positions.count &&
           (positions[offset].line < line ||
            (positions[offset].character < character && positions[offset + 1].line == line)))
        offset++;
    return offset;
}

static json_t *json_position(const fy_document *document, uint32_t offset) {
    size_t count = document->positions.count;
    fy_text_position position = count ? document->positions.items[FY_MIN(offset, count - 1)] : (fy_text_position){0};
    return json_pack("{sI sI}", "line", (json_int_t)position.line, "character", (json_int_t)position.character);
}

json_t *fy_document_range(const fy_document *document, fy_span span) {
    return json_pack("{so so}", "start", json_position(document, span.start), "end", json_position(document, span.end));
}

json_t *fy_document_location(const fy_document *document, fy_span span) {
    return json_pack("{ss so}", "uri", document->uri, "range", fy_document_range(document, span));
}
