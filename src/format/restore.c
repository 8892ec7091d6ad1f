#include "format/restore.h"

#include "syntax/decode.h"
#include "syntax/unicode.h"

#define BLANKS " \t\n\v\f"
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Walks three texts that differ only in their runs of blanks. */
typedef struct {
    const fy_pieces *pieces;
    const char *original, *original_end;
    uint32_t offset;         /* In the source. */
    uint32_t piece, comment; /* The first of each that does not end before it. */
    const char *plain;
    const char *line_end;
    fy_text *out;
} merge;

/* Whether the blanks at the offset are an author's words rather than layout. */
static bool within_text(merge *walk) {
    const fy_tree *tree = walk->pieces->tree;
    while (walk->piece + 1 < walk->pieces->count && walk->pieces->items[walk->piece].span.end <= walk->offset)
        walk->piece++;
    while (walk->comment < tree->comments.count && tree->comments.items[walk->comment].end < walk->offset)
        walk->comment++;
    return walk->pieces->items[walk->piece].span.start < walk->offset ||
           (walk->comment < tree->comments.count && tree->comments.items[walk->comment].start < walk->offset);
}

static void add_plain_blanks(merge *walk, const char *which) {
    for (; *walk->plain != '\0' && strchr(which, *walk->plain); walk->plain++)
        if (*walk->plain == '\n')
            fy_text_add(walk->out, walk->line_end);
        else
            fy_text_add_char(walk->out, *walk->plain);
}

static void merge_blanks(merge *walk) {
    const char *old = walk->pieces->source->text + walk->offset;
    size_t length = strspn(old, BLANKS);
    bool keeps = within_text(walk);
    bool same = length == strspn(walk->plain, BLANKS) && memcmp(old, walk->plain, length) == 0;
    while (walk->original < walk->original_end) {
        fy_character next = fy_utf8_next(walk->original, (size_t)(walk->original_end - walk->original));
        uint32_t blank = next.code == '\r' ? '\n' : fy_plain_blank(next.code);
        if (blank > ' ' || !strchr(BLANKS, (int)blank))
            break;
        /* A comment loses only the ASCII blanks at its end: in another code page, the others are letters. */
        keeps = keeps && (same || (next.length > 1 && blank != '\n'));
        if (keeps && same && blank != '\n' && blank != 0) {
            add_plain_blanks(walk, "\n");
            walk->plain++;
        }
        if (keeps && blank != '\n')
            fy_text_add_bytes(walk->out, walk->original, next.length);
        walk->original += next.length;
    }
    add_plain_blanks(walk, BLANKS);
    walk->offset += (uint32_t)length;
}

static void merge_texts(merge walk) {
    for (merge_blanks(&walk); *walk.plain != '\0'; merge_blanks(&walk)) {
        uint32_t length = fy_utf8_next(walk.original, (size_t)(walk.original_end - walk.original)).length;
        fy_text_add_bytes(walk.out, walk.original, length);
        walk.original += length;
        walk.plain += length;
        walk.offset += length;
    }
}

/* That of the first line. */
static const char *line_end_of(const char *text) {
    const char *end = text + strcspn(text, "\r\n");
    if (*end != '\r')
        return "\n";
    return end[strspn(end, "\r")] == '\n' ? "\r\n" : "\r";
}

static bool holds(const fy_text *text, const char *bytes, size_t size) {
    return text->length == size && memcmp(fy_text_string(text), bytes, size) == 0;
}

static fy_status check_nothing_lost(const fy_source *source, const fy_text *original, const char *encoding,
                                    const char *bytes, size_t size, fy_error *error) {
    fy_text again = fy_recode(encoding, "UTF-8", fy_text_string(original), original->length);
    bool failed = original->failed || again.failed, same = holds(&again, bytes, size);
    fy_text_free(&again);
    FY_NEED(!failed, error);
    if (same)
        return FY_OK;
    const char *lost = strstr(source->text, REPLACEMENT_CHARACTER);
    uint32_t offset = lost ? (uint32_t)(lost - source->text) : 0;
    fy_fail(error, FY_INVALID, lost ? (fy_span){offset, offset + 1} : FY_NOWHERE,
            "this is not %s, as the rest of the file is, so formatting would lose it", encoding);
    fy_suggest(error, "type it again, and save the file as UTF-8");
    return FY_INVALID;
}

fy_status fy_restore(const fy_pieces *pieces, const char *bytes, size_t size, const fy_text *plain,
                     fy_formatted *formatted, fy_error *error) {
    const char *encoding = fy_encoding_of(bytes, size);
    fy_text original = fy_recode("UTF-8", encoding, bytes, size), saved = {0};
    fy_status status = check_nothing_lost(pieces->source, &original, encoding, bytes, size, error);
    if (status == FY_OK) {
        const char *text = fy_text_string(&original);
        merge walk = {pieces, text, text + original.length, .plain = plain->bytes, .line_end = "\n", &formatted->text};
        merge_texts(walk);
        if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            fy_text_add(&saved, BYTE_ORDER_MARK);
        walk.line_end = line_end_of(text);
        walk.out = &saved;
        merge_texts(walk);
        formatted->saved = fy_recode(encoding, "UTF-8", fy_text_string(&saved), saved.length);
        formatted->changed = !holds(&formatted->saved, bytes, size);
        if (formatted->text.failed || saved.failed || formatted->saved.failed)
            status = fy_out_of_memory(error);
    }
    fy_text_free(&original);
    fy_text_free(&saved);
    return status;
}
