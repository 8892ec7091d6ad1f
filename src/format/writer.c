#include "format/writer.h"

#include "syntax/unicode.h"

enum {
    MAX_INDENT = 80,  /* So that deep nesting cannot multiply the size of a text by thousands. */
    COMMENT_GAP = 2,  /* Between code and a side comment. */
    MAX_PADDING = 32, /* A side comment is lined up with its neighbours unless that takes more than this. */
    TAB_WIDTH = 8,
};

static void add_spaces(fy_text *text, uint32_t count) {
    while (count-- > 0)
        fy_text_add_char(text, ' ');
}

static void write_spaces(fy_writer *writer, uint32_t count) {
    add_spaces(&writer->text, count);
    writer->column += count;
}

static void write_span(fy_writer *writer, fy_span span) {
    const char *text = writer->pieces->source->text;
    fy_text_add_bytes(&writer->text, text + span.start, fy_span_length(span));
    uint32_t line = span.end;
    while (line > span.start && text[line - 1] != '\n')
        line--;
    writer->column =
        (line > span.start ? 0 : writer->column) + (uint32_t)fy_display_width(text + line, span.end - line);
}

void fy_write_piece(fy_writer *writer, uint32_t index) {
    write_span(writer, writer->pieces->items[index].span);
}

/* `line_ends` is how many the author had there. Blank lines are kept, but never two together. */
static void start_line(fy_writer *writer, uint32_t line_ends, uint32_t indent) {
    if (writer->text.length > 0 && writer->text.length <= FY_MAX_SOURCE_BYTES)
        fy_text_add(&writer->text, line_ends > 1 ? "\n\n" : "\n");
    writer->column = 0;
    writer->margin = FY_MIN(indent, MAX_INDENT);
    write_spaces(writer, writer->text.length <= FY_MAX_SOURCE_BYTES ? writer->margin : 0);
}

static uint32_t line_ends_between(const fy_writer *writer, uint32_t start, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t at = start; at < end; at++)
        count += writer->pieces->source->text[at] == '\n';
    return count;
}

static uint32_t source_column(const fy_writer *writer, uint32_t offset) {
    const char *text = writer->pieces->source->text;
    uint32_t at = offset, column = 0;
    while (at > 0 && text[at - 1] != '\n')
        at--;
    while (at < offset) {
        fy_character character = fy_utf8_next(text + at, offset - at);
        column += character.code == '\t' ? TAB_WIDTH - column % TAB_WIDTH : fy_character_width(character.code);
        at += character.length;
    }
    return column;
}

static void mark_side_comment(fy_writer *writer) {
    fy_side_comment mark = {writer->text.length, writer->column, writer->after_side_comment};
    writer->text.failed |= !FY_PUSH(&writer->side_comments, mark);
    writer->after_side_comment = true;
}

/* The parts of a gap are its comments, and then the piece itself. */
static fy_span gap_part(const fy_writer *writer, uint32_t index, uint32_t part) {
    const fy_piece *piece = &writer->pieces->items[index];
    return part < piece->comment_count ? fy_comment_before(writer->pieces, index, part) : piece->span;
}

static uint32_t line_ends_before(const fy_writer *writer, uint32_t index, uint32_t part) {
    const fy_piece *piece = &writer->pieces->items[index];
    if (index == 0 && part == 0)
        return 1;
    if (piece->role == FY_TOKEN_END && part == piece->comment_count)
        return piece->span.start == piece->span.end;
    uint32_t start = part > 0 ? gap_part(writer, index, part - 1).end : piece[-1].span.end;
    return line_ends_between(writer, start, gap_part(writer, index, part).start);
}

static bool comments_end_line(const fy_writer *writer, uint32_t index) {
    uint32_t count = writer->pieces->items[index].comment_count;
    for (uint32_t part = 0; count > 0 && part <= count; part++)
        if (line_ends_before(writer, index, part) > 0)
            return true;
    return false;
}

/* Writes a gap with the line ends that it has. */
static void write_commented_lines(fy_writer *writer, uint32_t index, uint32_t comment_indent, uint32_t indent) {
    uint32_t count = writer->pieces->items[index].comment_count, side_column = UINT32_MAX;
    bool had_side_comment = false;
    for (uint32_t part = 0; part < count; part++) {
        fy_span comment = gap_part(writer, index, part);
        uint32_t line_ends = line_ends_before(writer, index, part);
        bool ends_line =
            line_ends_before(writer, index, part + 1) > 0 && line_ends_between(writer, comment.start, comment.end) == 0;
        uint32_t column = ends_line ? source_column(writer, comment.start) : 0;
        bool beside = ends_line && (line_ends == 0 || (line_ends == 1 && column == side_column));
        if (line_ends > 0) {
            writer->after_side_comment = had_side_comment && line_ends == 1;
            bool interpreter_line = writer->pieces->source->text[comment.start] == '#';
            start_line(writer, line_ends, beside || interpreter_line ? 0 : comment_indent);
        }
        if (beside)
            mark_side_comment(writer);
        else if (line_ends == 0)
            write_spaces(writer, 1);
        had_side_comment = beside || (line_ends > 0 && writer->after_side_comment);
        side_column = beside ? column : UINT32_MAX;
        write_span(writer, comment);
    }
    uint32_t line_ends = line_ends_before(writer, index, count);
    writer->after_side_comment = had_side_comment && line_ends == 1;
    if (line_ends > 0)
        start_line(writer, line_ends, indent);
    else
        write_spaces(writer, 1);
}

static void write_inline_comments(fy_writer *writer, uint32_t index, uint32_t spaces_after) {
    uint32_t count = writer->pieces->items[index].comment_count;
    for (uint32_t part = 0; part < count; part++) {
        write_span(writer, gap_part(writer, index, part));
        write_spaces(writer, part + 1 < count ? 1 : spaces_after);
    }
}

bool fy_write_spaces(fy_writer *writer, uint32_t index, uint32_t spaces, uint32_t indent) {
    const fy_piece *piece = &writer->pieces->items[index];
    if (comments_end_line(writer, index)) {
        write_commented_lines(writer, index, indent, indent);
        return true;
    }
    bool after_bracket = piece[-1].role == FY_TOKEN_OPEN;
    write_spaces(writer, piece->comment_count > 0 && !after_bracket ? FY_MAX(spaces, 1) : spaces);
    write_inline_comments(writer, index, after_bracket ? 1 : FY_MIN(spaces, 1));
    return false;
}

void fy_write_break(fy_writer *writer, uint32_t index, uint32_t indent) {
    const fy_piece *piece = &writer->pieces->items[index];
    bool closes = piece->role == FY_TOKEN_CLOSE;
    uint32_t comment_indent = closes ? indent + FY_INDENT : indent;
    if (comments_end_line(writer, index)) {
        write_commented_lines(writer, index, comment_indent, indent);
        return;
    }
    writer->after_side_comment = false;
    start_line(writer, closes ? 1 : line_ends_before(writer, index, 0),
               piece->comment_count > 0 ? comment_indent : indent);
    write_inline_comments(writer, index, 1);
}

/* The end of the run of side comments that share a column with the one at `first`. */
static size_t run_of_side_comments(const fy_writer *writer, size_t first, uint32_t *column) {
    const fy_side_comment *marks = writer->side_comments.items;
    uint32_t least = marks[first].column, most = least;
    size_t end = first + 1;
    for (; end < writer->side_comments.count && marks[end].follows; end++) {
        if (marks[end].column == 0)
            continue;
        if (FY_MAX(most, marks[end].column) - FY_MIN(least, marks[end].column) > MAX_PADDING)
            break;
        least = FY_MIN(least, marks[end].column);
        most = FY_MAX(most, marks[end].column);
    }
    *column = most + COMMENT_GAP;
    return end;
}

void fy_writer_finish(fy_writer *writer, fy_text *out) {
    const char *text = fy_text_string(&writer->text);
    size_t copied = 0, run_end = 0;
    uint32_t column = 0;
    for (size_t i = 0; i < writer->side_comments.count && !writer->text.failed; i++) {
        fy_side_comment mark = writer->side_comments.items[i];
        if (i == run_end)
            run_end = run_of_side_comments(writer, i, &column);
        fy_text_add_bytes(out, text + copied, mark.offset - copied);
        add_spaces(out, column - mark.column);
        copied = mark.offset;
    }
    fy_text_add_bytes(out, text + copied, writer->text.length - copied);
    out->failed |= writer->text.failed;
    fy_text_free(&writer->text);
    free(writer->side_comments.items);
}
