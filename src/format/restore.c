#include "format/restore.h"

#include "syntax/unicode.h"

#include <errno.h>
#include <iconv.h>

#define BLANKS " \t\n\v\f"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* False if some of the bytes mean nothing in `from`, or cannot be said in `to`. */
static bool recode(fy_text *out, const char *to, const char *from, const char *bytes, size_t size) {
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)bytes;
    bool valid = true;
    while (valid && size > 0) {
        char block[1 << 12], *end = block;
        size_t room = sizeof block;
        valid = iconv(converter, &in, &size, &end, &room) != (size_t)-1 || errno == E2BIG;
        fy_text_add_bytes(out, block, (size_t)(end - block));
    }
    iconv_close(converter);
    return valid;
}

static bool reads_as(fy_text *text, const fy_source *source) {
    fy_source decoded;
    fy_diagnostics diagnostics = {0};
    fy_status status = fy_source_decode(&decoded, "", fy_text_string(text), text->length, &diagnostics);
    bool same = status == FY_OK && strcmp(decoded.text, source->text) == 0;
    text->failed |= status == FY_MEMORY;
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&decoded);
    return same && !text->failed;
}

/* The encoding in which the bytes say what was read from them, or NULL. Leaves them in *original, as UTF-8. */
static const char *find_encoding(const fy_source *source, const char *bytes, size_t size, fy_text *original) {
    static const char *const encodings[] = {"UTF-8", "CP1252", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    for (size_t i = 0; i < FY_COUNT(encodings) && !original->failed; i++) {
        fy_text_truncate(original, 0);
        if (recode(original, "UTF-8", encodings[i], bytes, size) &&
            !memchr(fy_text_string(original), '\0', original->length) && reads_as(original, source))
            return encodings[i];
    }
    return NULL;
}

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

void fy_restore(const fy_pieces *pieces, const char *bytes, size_t size, const fy_text *plain,
                fy_formatted *formatted) {
    fy_text original = {0}, saved = {0};
    const char *encoding =
        plain->length > FY_MAX_SOURCE_BYTES ? NULL : find_encoding(pieces->source, bytes, size, &original);
    if (encoding) {
        const char *text = original.bytes;
        merge walk = {pieces, text, text + original.length, .plain = plain->bytes, .line_end = "\n", &formatted->text};
        merge_texts(walk);
        if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            fy_text_add(&saved, BYTE_ORDER_MARK);
        walk.line_end = line_end_of(text);
        walk.out = &saved;
        merge_texts(walk);
        formatted->savable = !saved.failed && recode(&formatted->saved, encoding, "UTF-8", saved.bytes, saved.length);
    } else {
        fy_text_add_bytes(&formatted->text, plain->bytes, plain->length);
    }
    formatted->text.failed |= original.failed || saved.failed;
    fy_text_free(&original);
    fy_text_free(&saved);
}
