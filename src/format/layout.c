/* Only an author knows which facts make a row of a table, so a line break between sentences, goals or arguments is
 * kept, and what shares a line (a *row*) goes on sharing it while it fits. The layout adds breaks but takes none of
 * those away, and each choice here comes out the same once its own breaks are in the text. That is why formatting twice
 * changes nothing.
 *
 * Each function is called with the gap before its range already written. */
#include "format/layout.h"

#include "format/writer.h"

enum {
    MAX_HANGING_COLUMN = 60, /* A last argument of several lines may start this far into its row. */
    MAX_FILLED_WIDTH = 16,   /* Arguments as short as this are filled into lines, like words. */
};

/* What becomes of a row that does not fit. */
typedef enum {
    ROWS_OF_GOALS,     /* It gets a line for each goal. */
    ROWS_OF_ARGUMENTS, /* The same, unless they can be filled or only the last is long. */
    NO_ROWS,           /* Each goal gets a line, even where several would fit. */
} row_style;

static void lay_out(fy_writer *writer, fy_range range, row_style style);

static const fy_piece *piece_at(const fy_writer *writer, uint32_t index) {
    return &writer->pieces->items[index];
}

static bool is_kif(const fy_writer *writer) {
    return writer->pieces->tree->syntax == FY_SYNTAX_KIF;
}

static uint32_t width_of(const fy_writer *writer, fy_range range) {
    return piece_at(writer, range.end - 1)->right - piece_at(writer, range.first)->left;
}

static bool is_unbroken(const fy_writer *writer, fy_range range) {
    return piece_at(writer, range.first)->breaks == piece_at(writer, range.end - 1)->breaks;
}

static bool fits_at(const fy_writer *writer, fy_range range, uint32_t column) {
    return is_unbroken(writer, range) &&
           column + width_of(writer, range) + piece_at(writer, range.end - 1)->trail <= FY_LINE_WIDTH;
}

static bool fits(const fy_writer *writer, fy_range range) {
    return fits_at(writer, range, writer->column);
}

/* Whether it fits after what has been written, and the gap before it. */
static bool fits_next(const fy_writer *writer, fy_range range) {
    const fy_piece *first = piece_at(writer, range.first);
    return !first->broken && fits_at(writer, range, writer->column + first->left - first[-1].right);
}

static bool write_gap(fy_writer *writer, uint32_t index, uint32_t indent) {
    return fy_write_spaces(writer, index, piece_at(writer, index)->spaced, indent);
}

/* Writes a piece and the gap before it. Returns whether a comment put it on a new line. */
static bool write_next(fy_writer *writer, uint32_t index, uint32_t indent) {
    bool moved = write_gap(writer, index, indent);
    fy_write_piece(writer, index);
    return moved;
}

/* Authors break on either side of a separator. */
static bool broken_at(const fy_writer *writer, uint32_t separator) {
    return piece_at(writer, separator)->broken || (!is_kif(writer) && piece_at(writer, separator + 1)->broken);
}

/* Writes a separator that ends its line if `breaks`, and the gap after it. KIF has only the gap. */
static void write_separator(fy_writer *writer, uint32_t index, bool breaks, uint32_t indent) {
    if (!is_kif(writer) && write_next(writer, index++, indent))
        breaks = false;
    if (breaks)
        fy_write_break(writer, index, indent);
    else
        write_gap(writer, index, indent);
}

/* A sequence is items between separators of one rank or, in KIF, terms one after another. */
typedef struct {
    fy_range range;
    fy_rank rank;
} sequence;

static fy_range item_at(const fy_writer *writer, sequence items, uint32_t first) {
    if (is_kif(writer))
        return (fy_range){first, piece_at(writer, first)->after};
    return (fy_range){first, fy_find_separator(writer->pieces, (fy_range){first, items.range.end}, items.rank)};
}

static fy_range item_after(const fy_writer *writer, sequence items, fy_range item) {
    return item_at(writer, items, item.end + !is_kif(writer));
}

/* Lists and strings are not filled, since they may be the rows of a picture. */
static bool is_fillable(const fy_writer *writer, fy_range item) {
    char initial = fy_piece_initial(writer->pieces, item.first);
    uint32_t most = strchr("[\"'`", initial) ? (uint32_t)strlen("'a'") : MAX_FILLED_WIDTH;
    return is_unbroken(writer, item) && width_of(writer, item) <= most;
}

/* Whether all of the row can stay on its line but for the rest of its last item, which needs several anyway. */
static bool can_hang(const fy_writer *writer, fy_range row, fy_range last, uint32_t indent) {
    uint32_t column = writer->column + piece_at(writer, last.first)->left - piece_at(writer, row.first)->left;
    return is_unbroken(writer, (fy_range){row.first, last.first + 1}) && column <= MAX_HANGING_COLUMN &&
           !fits_at(writer, last, indent);
}

/* Lays out the row that starts with `item`, and returns its last item. */
static fy_range lay_out_row(fy_writer *writer, sequence items, fy_range item, row_style style, uint32_t indent) {
    fy_range last = item;
    bool filled = style == ROWS_OF_ARGUMENTS && is_fillable(writer, item);
    while (last.end < items.range.end && !broken_at(writer, last.end)) {
        last = item_after(writer, items, last);
        filled = filled && is_fillable(writer, last);
    }
    fy_range row = {item.first, last.end};
    bool whole = (style != NO_ROWS && fits(writer, row)) ||
                 (style == ROWS_OF_ARGUMENTS && !filled && can_hang(writer, row, last, indent));
    lay_out(writer, item, ROWS_OF_GOALS);
    while (item.end < row.end) {
        uint32_t separator = item.end;
        item = item_after(writer, items, item);
        bool joins = whole || (filled && fits_next(writer, (fy_range){separator, item.end}));
        write_separator(writer, separator, !joins, indent);
        lay_out(writer, item, ROWS_OF_GOALS);
    }
    return last;
}

static void lay_out_sequence(fy_writer *writer, sequence items, row_style style) {
    uint32_t indent = writer->column > 0 ? writer->column : FY_INDENT; /* Only a sentence starts at the edge. */
    fy_range item = lay_out_row(writer, items, item_at(writer, items, items.range.first), style, indent);
    while (item.end < items.range.end) {
        write_separator(writer, item.end, true, indent);
        item = lay_out_row(writer, items, item_after(writer, items, item), style, indent);
    }
}

/* A rule of several lines has its head alone on the first. If the author had not put it so, the rows of its body were
 * only a matter of room. */
static row_style body_style(const fy_writer *writer, uint32_t neck) {
    return broken_at(writer, neck) ? ROWS_OF_GOALS : NO_ROWS;
}

static void lay_out_rule(fy_writer *writer, fy_range range) {
    uint32_t indent = writer->column + FY_INDENT, neck = fy_find_separator(writer->pieces, range, FY_RANK_NECK);
    lay_out(writer, (fy_range){range.first, neck}, ROWS_OF_GOALS);
    write_separator(writer, neck, true, indent);
    lay_out(writer, (fy_range){neck + 1, range.end}, body_style(writer, neck));
}

/* Writes the gap after an operator or a bracket that stands at `column`, up to the next stop. */
static void tab_after(fy_writer *writer, uint32_t index, uint32_t column) {
    uint32_t stop = column + FY_INDENT;
    fy_write_spaces(writer, index + 1, writer->column < stop ? stop - writer->column : 1, stop);
    writer->margin = stop;
}

static bool is_arrow(const fy_writer *writer, uint32_t index) {
    return fy_piece_among(writer->pieces, index, " -> *-> ");
}

/* Whether each `Condition -> Then` among the alternatives fits on its line. */
static bool branches_fit(const fy_writer *writer, sequence parts, uint32_t column) {
    uint32_t first = parts.range.first, start = writer->column;
    for (fy_range part = item_at(writer, parts, first);; part = item_after(writer, parts, part)) {
        bool last = part.end == parts.range.end;
        if (!last && is_arrow(writer, part.end))
            continue;
        if (part.first != first && !fits_at(writer, (fy_range){first, part.end}, start))
            return false;
        if (last)
            return true;
        first = part.end + 1;
        start = column + FY_INDENT;
    }
}

/* Alternatives, conditions and effects, whose operators start their lines at `column`. */
static void lay_out_branches(fy_writer *writer, sequence parts, uint32_t column) {
    bool arrows_inline = branches_fit(writer, parts, column);
    for (fy_range part = item_at(writer, parts, parts.range.first);; part = item_after(writer, parts, part)) {
        lay_out(writer, part, ROWS_OF_GOALS);
        if (part.end == parts.range.end)
            return;
        if (arrows_inline && is_arrow(writer, part.end)) {
            write_separator(writer, part.end, false, column);
        } else {
            fy_write_break(writer, part.end, column);
            fy_write_piece(writer, part.end);
            tab_after(writer, part.end, column);
        }
    }
}

/* Operands, with a break after an operator where that lets the next one fit. */
static void lay_out_operations(fy_writer *writer, sequence operands) {
    uint32_t indent = writer->column;
    if (operands.rank == FY_RANK_RELATION || indent == writer->margin)
        indent += FY_INDENT;
    for (fy_range item = item_at(writer, operands, operands.range.first);;) {
        lay_out(writer, item, ROWS_OF_GOALS);
        uint32_t separator = item.end;
        if (separator == operands.range.end)
            return;
        item = item_after(writer, operands, item);
        bool helps = !fits_next(writer, (fy_range){separator, item.end}) && fits_at(writer, item, indent);
        bool breaks = broken_at(writer, separator) || (helps && piece_at(writer, separator)->spaced);
        write_separator(writer, separator, breaks, indent);
    }
}

static void lay_out_kif_term(fy_writer *writer, fy_range inside, uint32_t column) {
    uint32_t name = inside.first++;
    write_next(writer, name, column + 1);
    if (inside.first < inside.end) {
        write_gap(writer, inside.first, column + FY_INDENT);
        sequence items = {inside, FY_RANK_NONE};
        uint32_t indent = writer->column, neck = piece_at(writer, inside.first)->after;
        if (fy_piece_among(writer->pieces, name, " <= ") && neck < inside.end) {
            lay_out(writer, (fy_range){inside.first, neck}, ROWS_OF_GOALS);
            fy_write_break(writer, neck, indent);
            items.range.first = neck;
            lay_out_sequence(writer, items, body_style(writer, neck));
        } else {
            bool connective = fy_piece_among(writer->pieces, name, " or and OR AND ");
            lay_out_sequence(writer, items, connective ? ROWS_OF_GOALS : ROWS_OF_ARGUMENTS);
        }
    }
    write_next(writer, inside.end, column + FY_INDENT);
}

/* Arguments line up after their bracket, unless the author began them on a new line. */
static void lay_out_arguments(fy_writer *writer, fy_range inside) {
    uint32_t margin = writer->margin, indent = writer->column;
    bool own_lines = piece_at(writer, inside.first)->broken;
    if (own_lines)
        fy_write_break(writer, inside.first, margin + FY_INDENT);
    else
        write_gap(writer, inside.first, indent);
    lay_out_sequence(writer, (sequence){inside, FY_RANK_ARGUMENT}, ROWS_OF_ARGUMENTS);
    if (own_lines)
        fy_write_break(writer, inside.end, margin);
    else
        write_gap(writer, inside.end, indent);
    fy_write_piece(writer, inside.end);
}

static void lay_out_brackets(fy_writer *writer, uint32_t open) {
    fy_range inside = {open + 1, piece_at(writer, open)->after - 1};
    uint32_t column = writer->column;
    fy_write_piece(writer, open);
    if (inside.first == inside.end) {
        write_next(writer, inside.end, column);
    } else if (is_kif(writer)) {
        lay_out_kif_term(writer, inside, column);
    } else if (piece_at(writer, open)->arguments) {
        lay_out_arguments(writer, inside);
    } else if (fy_loosest_rank(writer->pieces, inside) == FY_RANK_CHOICE) {
        tab_after(writer, open, column);
        lay_out_branches(writer, (sequence){inside, FY_RANK_CHOICE}, column);
        fy_write_break(writer, inside.end, column);
        fy_write_piece(writer, inside.end);
    } else {
        write_gap(writer, inside.first, column + 1);
        lay_out(writer, inside, ROWS_OF_GOALS);
        write_next(writer, inside.end, column);
    }
}

static void write_flat(fy_writer *writer, fy_range range) {
    fy_write_piece(writer, range.first);
    for (uint32_t i = range.first + 1; i < range.end; i++)
        write_next(writer, i, writer->margin);
}

/* One term, with any prefix and postfix operators. */
static void lay_out_operand(fy_writer *writer, fy_range range) {
    uint32_t indent = writer->column + FY_INDENT;
    for (uint32_t i = range.first; i < range.end; i = piece_at(writer, i)->after) {
        if (i > range.first)
            write_gap(writer, i, indent);
        fy_range part = {i, piece_at(writer, i)->after};
        if (piece_at(writer, i)->role == FY_TOKEN_OPEN && !fits(writer, part))
            lay_out_brackets(writer, i);
        else
            write_flat(writer, part);
    }
}

static void lay_out(fy_writer *writer, fy_range range, row_style style) {
    if (style != NO_ROWS && fits(writer, range)) {
        write_flat(writer, range);
        return;
    }
    sequence parts = {range, fy_loosest_rank(writer->pieces, range)};
    if (parts.rank == FY_RANK_NONE)
        lay_out_operand(writer, range);
    else if (parts.rank >= FY_RANK_RELATION)
        lay_out_operations(writer, parts);
    else if (parts.rank == FY_RANK_NECK)
        lay_out_rule(writer, range);
    else if (parts.rank == FY_RANK_EFFECT || parts.rank == FY_RANK_CHOICE)
        lay_out_branches(writer, parts, writer->column);
    else
        lay_out_sequence(writer, parts, style);
}

/* With its full stops. */
static fy_range sentence_at(const fy_writer *writer, uint32_t first) {
    uint32_t end = fy_sentence_end(writer->pieces, first);
    while (piece_at(writer, end)->role == FY_TOKEN_STOP)
        end++;
    return (fy_range){first, end};
}

static bool is_directive(const fy_writer *writer, uint32_t index) {
    return piece_at(writer, index)->role == FY_TOKEN_PREFIX && fy_piece_among(writer->pieces, index, " :- ?- ");
}

static void lay_out_sentence(fy_writer *writer, fy_range sentence) {
    fy_range term = {sentence.first, fy_sentence_end(writer->pieces, sentence.first)};
    /* What a directive declares lines up after its word. */
    while (is_directive(writer, sentence.first) && piece_at(writer, term.first)->role == FY_TOKEN_PREFIX) {
        fy_write_piece(writer, term.first++);
        write_gap(writer, term.first, FY_INDENT);
    }
    if (term.first < term.end)
        lay_out(writer, term, ROWS_OF_GOALS);
    else
        fy_write_piece(writer, term.end++);
    for (uint32_t stop = term.end; stop < sentence.end; stop++)
        write_next(writer, stop, FY_INDENT);
}

/* The piece that names a sentence's relation. */
static uint32_t name_of(const fy_writer *writer, fy_range sentence) {
    return sentence.first + (is_kif(writer) && sentence.end - sentence.first > 1);
}

static bool is_short_fact(const fy_writer *writer, fy_range sentence) {
    return fits_at(writer, sentence, 0) && fy_loosest_rank(writer->pieces, sentence) != FY_RANK_NECK &&
           !is_directive(writer, sentence.first) && !fy_piece_among(writer->pieces, name_of(writer, sentence), " <= ");
}

static bool same_name(const fy_writer *writer, fy_range left, fy_range right) {
    fy_span one = piece_at(writer, name_of(writer, left))->span, other = piece_at(writer, name_of(writer, right))->span;
    const char *text = writer->pieces->source->text;
    return fy_span_length(one) == fy_span_length(other) &&
           memcmp(text + one.start, text + other.start, fy_span_length(one)) == 0;
}

static bool starts_line(const fy_writer *writer, uint32_t index) {
    const fy_piece *piece = piece_at(writer, index);
    return piece->role == FY_TOKEN_END ||
           memchr(writer->pieces->source->text + piece[-1].span.end, '\n', piece->span.start - piece[-1].span.end);
}

/* The columns that a sentence and the gap before it add to a line. */
static uint32_t room_for(const fy_writer *writer, fy_range sentence) {
    return piece_at(writer, sentence.end - 1)->right - piece_at(writer, sentence.first - 1)->right + !is_kif(writer);
}

/* Sentences that the author put on one line. */
typedef struct {
    uint32_t end, count, width;
    bool facts; /* All are short facts. */
} shared_line;

static shared_line line_at(const fy_writer *writer, fy_range sentence) {
    shared_line line = {sentence.end, 1, writer->column + width_of(writer, sentence), is_short_fact(writer, sentence)};
    for (; !starts_line(writer, line.end); line.end = sentence.end, line.count++) {
        sentence = sentence_at(writer, line.end);
        line.width += room_for(writer, sentence);
        line.facts = line.facts && is_short_fact(writer, sentence);
    }
    return line;
}

static uint32_t divide_up(uint32_t dividend, uint32_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

/* Lays out the sentences of one line, and returns where they end. Facts stay together if all of them fit. Otherwise
 * those of one relation are shared out evenly over several lines. */
static uint32_t lay_out_line(fy_writer *writer, uint32_t first) {
    fy_range sentence = sentence_at(writer, first);
    shared_line line = line_at(writer, sentence);
    uint32_t share = line.facts ? divide_up(line.count, divide_up(FY_MAX(line.width, 1U), FY_LINE_WIDTH)) : line.count;
    /* A line of KIF that starts with a bare word is probably prose, whose comment mark is wrong or missing. */
    bool prose = is_kif(writer) && sentence.end == first + 1;
    lay_out_sentence(writer, sentence);
    for (uint32_t placed = 1; sentence.end < line.end; placed++) {
        fy_range next = sentence_at(writer, sentence.end);
        bool fills = placed < share && is_short_fact(writer, sentence) && is_short_fact(writer, next) &&
                     same_name(writer, sentence, next) && writer->column + room_for(writer, next) <= FY_LINE_WIDTH;
        if (fills || (line.facts && line.width <= FY_LINE_WIDTH) ||
            (prose && is_unbroken(writer, (fy_range){first, next.end}))) {
            fy_write_spaces(writer, next.first, is_kif(writer) ? 1 : 2, 0);
            write_flat(writer, next);
        } else {
            fy_write_break(writer, next.first, 0);
            lay_out_sentence(writer, next);
            placed = 0;
        }
        sentence = next;
    }
    return line.end;
}

void fy_lay_out(const fy_pieces *pieces, fy_text *out) {
    fy_writer writer = {.pieces = pieces};
    uint32_t end = pieces->count - 1;
    for (uint32_t first = 0; first < end; first = lay_out_line(&writer, first))
        fy_write_break(&writer, first, 0);
    if (fy_span_length(pieces->items[end].span) > 0)
        fy_write_piece(&writer, end);
    else
        fy_write_break(&writer, end, 0);
    fy_writer_finish(&writer, out);
}
