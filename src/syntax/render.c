#include "syntax/render.h"

#include "syntax/unicode.h"

#include <string.h>

enum { TAB_STOP = 4, BYTES_BEFORE = 60, BYTES_SHOWN = 120, GUTTER = 5 };

static const char bold[] = "\x1B[1m", green[] = "\x1B[1;32m", dim[] = "\x1B[2m", plain[] = "\x1B[0m";

static const struct {
    const char *label, *style;
} severities[] = {
    [FY_ERROR] = {"error", "\x1B[1;31m"},
    [FY_WARNING] = {"warning", "\x1B[1;35m"},
    [FY_NOTE] = {"note", "\x1B[1;36m"},
};

/* Appends one character, and returns the number of cells that it took. */
static size_t add_harmless(fy_text *out, const char *bytes, fy_character character) {
    size_t before = out->length;
    if (character.valid && !fy_is_control(character.code)) {
        fy_text_add_bytes(out, bytes, character.length);
        return fy_character_width(character.code);
    }
    fy_text_format(out, character.code > 0xFF ? "\\u%04X" : "\\x%02X", character.code);
    return out->length - before;
}

void fy_render_harmless(fy_text *out, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        fy_character character = fy_utf8_next(bytes + at, length - at);
        add_harmless(out, bytes + at, character);
        at += character.length;
    }
}

static void set_style(fy_text *out, const char *style, bool colour) {
    if (colour)
        fy_text_add(out, style);
}

static void repeat(fy_text *out, char character, size_t count) {
    while (count-- > 0)
        fy_text_add_char(out, character);
}

/* Appends source text that starts at the given cell, and returns the cell after it. */
static size_t add_excerpt(fy_text *out, const char *from, const char *to, size_t cell) {
    while (from < to) {
        fy_character character = fy_utf8_next(from, (size_t)(to - from));
        size_t padding = character.code == '\t' ? TAB_STOP - cell % TAB_STOP : 0;
        repeat(out, ' ', padding);
        cell += padding > 0 ? padding : add_harmless(out, from, character);
        from += character.length;
    }
    return cell;
}

/* A margin with the number of `line`, or a blank one of the same width. */
static void add_gutter(fy_text *out, uint32_t line, bool numbered, bool colour) {
    int width = GUTTER;
    for (uint32_t rest = line; rest > 99999; rest /= 10)
        width++;
    set_style(out, dim, colour);
    fy_text_format(out, "%*.0u | ", width, numbered ? line : 0);
    set_style(out, plain, colour);
}

static const char *character_start(const char *at) {
    while (fy_utf8_continues(*at))
        at--;
    return at;
}

/* The source line, or as much as fits around the span's start, and a caret under the span. */
static void add_snippet(fy_text *out, const fy_source *source, fy_span span, uint32_t line, bool colour) {
    const char *start = character_start(source->text + span.start), *line_start = start;
    while (line_start > source->text && line_start[-1] != '\n')
        line_start--;
    const char *line_end = start + strcspn(start, "\n");
    bool cut_before = line_end - line_start > BYTES_SHOWN && start - line_start > BYTES_BEFORE;
    const char *first = cut_before ? character_start(start - BYTES_BEFORE) : line_start;
    const char *last = line_end - first > BYTES_SHOWN ? character_start(first + BYTES_SHOWN) : line_end;
    const char *end = FY_MAX(start, source->text + FY_MIN(span.end, (size_t)(last - source->text)));

    add_gutter(out, line, true, colour);
    fy_text_add(out, cut_before ? "..." : "");
    size_t caret = add_excerpt(out, first, start, cut_before ? strlen("...") : 0);
    size_t beyond = add_excerpt(out, start, end, caret);
    add_excerpt(out, end, last, beyond);
    fy_text_add(out, last < line_end ? "...\n" : "\n");

    add_gutter(out, line, false, colour);
    repeat(out, ' ', caret);
    set_style(out, green, colour);
    fy_text_add_char(out, '^');
    repeat(out, '~', beyond > caret ? beyond - caret - 1 : 0);
    set_style(out, plain, colour);
    fy_text_add_char(out, '\n');
}

static void add_heading(fy_text *out, const fy_source *source, fy_location where, fy_severity severity, bool colour) {
    const char *name = where.file ? where.file : source && source->name ? source->name : "ferry";
    set_style(out, bold, colour);
    fy_render_harmless(out, name, strlen(name));
    if (where.line != 0)
        fy_text_format(out, ":%u:%u", where.line, where.column);
    fy_text_add(out, ": ");
    set_style(out, severities[severity].style, colour);
    fy_text_format(out, "%s: ", severities[severity].label);
    set_style(out, plain, colour);
}

void fy_render_diagnostic(fy_text *out, const fy_source *source, const fy_diagnostic *diagnostic, bool colour) {
    const fy_error *detail = &diagnostic->detail;
    fy_location where = source ? fy_source_locate(source, detail->span) : (fy_location){0};
    add_heading(out, source, where, diagnostic->severity, colour);
    fy_render_harmless(out, detail->message, strlen(detail->message));
    if (diagnostic->code)
        fy_text_format(out, " [%s]", diagnostic->code);
    fy_text_add_char(out, '\n');
    if (where.line != 0)
        add_snippet(out, source, detail->span, where.line, colour);
    if (detail->help[0] == '\0')
        return;
    set_style(out, green, colour);
    fy_text_format(out, "%*s: ", GUTTER + 1, "help");
    set_style(out, plain, colour);
    fy_render_harmless(out, detail->help, strlen(detail->help));
    fy_text_add_char(out, '\n');
}

void fy_render_diagnostics(fy_text *out, const fy_source *source, const fy_diagnostics *diagnostics, bool colour) {
    bool told_of_memory = false;
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        fy_render_diagnostic(out, source, &diagnostics->list.items[i], colour);
        told_of_memory |= diagnostics->list.items[i].detail.status == FY_MEMORY;
    }
    if (diagnostics->omitted > 0) {
        add_heading(out, source, (fy_location){0}, FY_NOTE, colour);
        fy_text_add(out, "there is more to report; put these right first\n");
    }
    if (diagnostics->status == FY_MEMORY && !told_of_memory) {
        add_heading(out, source, (fy_location){0}, FY_ERROR, colour);
        fy_text_add(out, "out of memory\n");
    }
}
