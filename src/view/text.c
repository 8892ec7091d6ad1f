/* Views as plain text. */
#include "view/view.h"

#include "syntax/print.h"
#include "syntax/unicode.h"

enum { LINE_WIDTH = 78 };

static size_t text_width(const char *text) {
    return fy_display_width(text, strlen(text));
}

static size_t widest(const char *const *texts, size_t count, size_t stride) {
    size_t width = 0;
    for (size_t i = 0; texts && i < count; i++)
        width = FY_MAX(width, texts[i * stride] ? text_width(texts[i * stride]) : 1);
    return width;
}

static size_t column_width(const fy_view *view, size_t column) {
    size_t name = view->column_names ? text_width(view->column_names[column]) : 0;
    return FY_MAX(name, widest(&view->cells[column], view->rows, view->columns));
}

static void end_line(fy_text *out) {
    size_t length = out->length;
    while (length > 0 && out->bytes[length - 1] == ' ')
        length--;
    fy_text_truncate(out, length);
    fy_text_add_char(out, '\n');
}

static fy_colour colour_at(const fy_view *view, size_t cell) {
    return view->in_colour ? view->colours[cell] : (fy_colour){0};
}

/* `first` is the index of its first cell, or SIZE_MAX for the names of the columns. */
static void draw_row(const fy_view *view, const char *name, size_t first, const size_t *widths, size_t indent,
                     fy_text *out) {
    const char *const *cells = first == SIZE_MAX ? view->column_names : &view->cells[first];
    fy_text_format(out, "%*s", (int)indent, "");
    if (view->row_names)
        fy_text_format(out, "%*s%s  ", (int)(widest(view->row_names, view->rows, 1) - text_width(name)), "", name);
    for (size_t column = 0; column < view->columns; column++) {
        const char *cell = cells[column] ? cells[column] : ".";
        fy_add_in_colour(out, cell, first == SIZE_MAX ? (fy_colour){0} : colour_at(view, first + column));
        fy_text_format(out, "%*s", (int)(widths[column] - text_width(cell)) + (view->narrow ? 1 : 2), "");
    }
    end_line(out);
}

static void draw_board(const fy_view *view, size_t indent, fy_text *out) {
    size_t *widths = FY_ALLOCATE(size_t, view->columns);
    if (!widths) {
        out->failed = true;
        return;
    }
    for (size_t column = 0; column < view->columns; column++)
        widths[column] = column_width(view, column);
    if (view->column_names)
        draw_row(view, "", SIZE_MAX, widths, indent, out);
    for (size_t row = 0; row < view->rows; row++)
        draw_row(view, view->row_names ? view->row_names[row] : "", row * view->columns, widths, indent, out);
    free(widths);
}

/* Whether the facts on either side of `index` are of one relation. */
static bool continues(const fy_term_vector *facts, size_t index) {
    return index > 0 && index < facts->count && fy_functor(facts->items[index - 1]) == fy_functor(facts->items[index]);
}

/* A relation with several facts has its own lines; the others share. */
static void draw_rest(const fy_view *view, size_t indent, fy_text *out) {
    const fy_term_vector *facts = &view->rest;
    fy_text fact = {0};
    size_t used = 0;
    for (size_t i = 0; i < facts->count; i++) {
        fy_text_truncate(&fact, 0);
        fy_print_term(&fact, facts->items[i], view->syntax, NULL);
        size_t width = text_width(fy_text_string(&fact));
        bool apart = !continues(facts, i) && (continues(facts, i + 1) || (i > 0 && continues(facts, i - 1)));
        if (used > 0 && (apart || used + 2 + width > LINE_WIDTH)) {
            end_line(out);
            used = 0;
        }
        size_t gap = used > 0 ? 2 : indent;
        fy_text_format(out, "%*s%s", (int)gap, "", fy_text_string(&fact));
        used += gap + width;
    }
    if (facts->count > 0)
        end_line(out);
    out->failed |= fact.failed;
    fy_text_free(&fact);
}

fy_status fy_draw_state(fy_viewer *viewer, const fy_term_vector *facts, size_t indent, fy_text *out, fy_error *error) {
    const fy_view *view = NULL;
    FY_TRY(fy_view_state(viewer, facts, &view, error));
    if (view->rows == 0 && facts->count == 0)
        fy_text_format(out, "%*s(no facts)\n", (int)indent, "");
    draw_board(view, indent, out);
    draw_rest(view, indent, out);
    return out->failed ? fy_out_of_memory(error) : FY_OK;
}

fy_status fy_label_state(fy_viewer *viewer, const fy_term_vector *facts, fy_text *out, fy_error *error) {
    const fy_view *view = NULL;
    FY_TRY(fy_view_state(viewer, facts, &view, error));
    if (view->rows == 0 && facts->count == 0)
        fy_text_add(out, "(no facts)");
    for (size_t i = 0; i < view->rows * view->columns; i++) {
        if (i > 0 && i % view->columns == 0)
            fy_text_add(out, view->narrow ? "/" : " / ");
        else if (i > 0 && !view->narrow)
            fy_text_add_char(out, ' ');
        fy_add_in_colour(out, view->cells[i] ? view->cells[i] : "_", colour_at(view, i));
    }
    for (size_t i = 0; i < view->rest.count; i++) {
        if (i > 0 || view->rows > 0)
            fy_text_add_char(out, ' ');
        fy_print_term(out, view->rest.items[i], view->syntax, NULL);
    }
    return out->failed ? fy_out_of_memory(error) : FY_OK;
}
