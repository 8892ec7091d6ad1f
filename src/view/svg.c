/* The line is played twice: to measure its frames, so that they all fit one picture, and to draw them. */
#include "view/svg.h"

#include "game/line.h"
#include "syntax/print.h"
#include "syntax/unicode.h"

/* In pixels. The font has a fixed pitch, so that a text's width is known without it. */
enum { CELL = 48, GAP = 3, MARGIN = 16, LINE = 22, LETTER = 12, SMALL_LETTER = 9 };

enum { LINE_LETTERS = 60, PAUSE_FRAMES = 2 };

static const double FRAME_SECONDS = 0.9;

static const char style[] =
    "text{font:600 20px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#23262d;text-anchor:middle;"
    "dominant-baseline:central;white-space:pre}\n"
    ".name,.line{font-size:14px;font-weight:400;fill:#555b66}.line{text-anchor:start}\n";

typedef struct {
    fy_viewer *viewer;
    fy_position position;
    size_t length;
    fy_text *out; /* NULL while measuring. */
    fy_text caption, words;
    size_t letters, name_letters, line_letters; /* The most in a cell, a row's name and a line of text. */
    size_t columns, height;
} painter;

void fy_add_markup_text(fy_text *out, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        fy_character character = fy_utf8_next(text, (size_t)(end - text));
        if (character.code < 0x80 && strchr("&<>\"'", (int)character.code))
            fy_text_format(out, "&#%u;", character.code);
        else if (!character.valid || character.code == 0xFFFE || character.code == 0xFFFF) /* XML forbids them. */
            fy_utf8_add(out, FY_REPLACEMENT_CHARACTER);
        else
            fy_text_add_bytes(out, text, character.length);
        text += character.length;
    }
}

static size_t letters_in(const char *text) {
    return text ? fy_display_width(text, strlen(text)) : 0;
}

static size_t cell_width(const painter *self) {
    return FY_MAX((size_t)CELL, (self->letters + 2) * LETTER);
}

static size_t board_left(const painter *self) {
    return MARGIN + (self->name_letters > 0 ? (self->name_letters + 1) * SMALL_LETTER : 0);
}

static void add_text(const painter *self, size_t x, size_t y, const char *attributes, const char *text) {
    if (!self->out)
        return;
    fy_text_format(self->out, "<text x=\"%zu\" y=\"%zu\"%s>", x, y, attributes);
    fy_add_markup_text(self->out, text);
    fy_text_add(self->out, "</text>\n");
}

static void add_line(painter *self, size_t *top, const fy_text *text) {
    self->line_letters = FY_MAX(self->line_letters, letters_in(fy_text_string(text)));
    add_text(self, MARGIN, *top + LINE / 2, " class=\"line\"", fy_text_string(text));
    *top += LINE;
}

static void add_shape(const painter *self, size_t x, size_t y, size_t inset, size_t radius, uint32_t rgb) {
    fy_text_format(self->out,
                   "<rect x=\"%zu\" y=\"%zu\" width=\"%zu\" height=\"%zu\" rx=\"%zu\" fill=\"#%06x\" stroke=\"#000\" "
                   "stroke-opacity=\"%s\"/>",
                   x + inset, y + inset, cell_width(self) - 2 * inset, CELL - 2 * inset, radius, rgb,
                   inset ? ".3" : "0");
}

/* As in a page: a space is no cell at all, and a dot or an underscore an empty one. */
static void add_cell(const painter *self, size_t x, size_t y, const char *text, fy_colour colour) {
    bool plain = colour.use == FY_UNCOLOURED;
    if (text && plain && text[strspn(text, " ")] == '\0')
        return;
    add_shape(self, x, y, 0, 7, colour.use == FY_TILE ? colour.rgb : 0xE9E5DB);
    if (colour.use == FY_PIECE)
        add_shape(self, x, y, 4, CELL / 2 - 4, colour.rgb);
    if (!text || (plain && (strcmp(text, ".") == 0 || strcmp(text, "_") == 0)))
        return;
    const char *ink = plain ? "" : fy_ink_on(colour.rgb) ? " style=\"fill:#fff\"" : " style=\"fill:#000\"";
    add_text(self, x + cell_width(self) / 2, y + CELL / 2, ink, text);
}

static void add_board(painter *self, const fy_view *view, size_t *top) {
    size_t left = board_left(self), pitch = cell_width(self) + GAP;
    self->columns = FY_MAX(self->columns, view->columns);
    for (size_t column = 0; view->column_names && column < view->columns; column++) {
        self->letters = FY_MAX(self->letters, letters_in(view->column_names[column]) * SMALL_LETTER / LETTER);
        add_text(self, left + column * pitch + cell_width(self) / 2, *top + LINE / 2, " class=\"name\"",
                 view->column_names[column]);
    }
    *top += view->column_names ? LINE : 0;
    for (size_t row = 0; row < view->rows; row++, *top += CELL + GAP) {
        if (view->row_names) {
            self->name_letters = FY_MAX(self->name_letters, letters_in(view->row_names[row]));
            add_text(self, MARGIN, *top + CELL / 2, " class=\"line\"", view->row_names[row]);
        }
        for (size_t column = 0, cell = row * view->columns; column < view->columns; column++, cell++) {
            self->letters = FY_MAX(self->letters, letters_in(view->cells[cell]));
            if (self->out)
                add_cell(self, left + column * pitch, *top, view->cells[cell], view->colours[cell]);
        }
    }
}

static void add_rest(painter *self, const fy_view *view, size_t *top) {
    for (size_t i = 0; i < view->rest.count; i++) {
        fy_text_add(&self->words, self->words.length > 0 ? "  " : "");
        fy_print_term(&self->words, view->rest.items[i], view->syntax, NULL);
        if (self->words.length >= LINE_LETTERS || i + 1 == view->rest.count) {
            add_line(self, top, &self->words);
            fy_text_truncate(&self->words, 0);
        }
    }
}

/* A viewer that cannot animate, or is asked not to, shows the first frame alone. */
static void open_frame(const painter *self, size_t ply) {
    if (self->out && self->length > 0)
        fy_text_format(self->out, "<g class=\"%s\" visibility=\"%s\" style=\"animation-delay:%.1fs\">\n",
                       ply == self->length ? "frame last" : "frame", ply == 0 ? "visible" : "hidden",
                       (double)ply * FRAME_SECONDS);
}

static fy_status add_frame(void *context, size_t ply, const fy_term *const *next, fy_error *error) {
    painter *self = context;
    const fy_view *view = NULL;
    FY_TRY(fy_view_state(self->viewer, &self->position.facts, &view, error));
    size_t top = MARGIN;
    open_frame(self, ply);
    add_board(self, view, &top);
    add_rest(self, view, &top);
    if (self->length > 0) {
        fy_text_add(&self->caption, ply == 0 ? "Start" : "");
        top += GAP;
        add_line(self, &top, &self->caption);
        if (self->out)
            fy_text_add(self->out, "</g>\n");
    }
    self->height = FY_MAX(self->height, top + MARGIN);
    fy_text_truncate(&self->caption, 0);
    if (!next)
        return FY_OK;
    fy_text_format(&self->caption, "%zu of %zu: ", ply + 1, self->length);
    return fy_label_joint_move(self->viewer, &self->position.facts, next, &self->caption, error);
}

static void add_timing(const painter *self) {
    double frames = (double)(self->length + 1 + PAUSE_FRAMES);
    fy_text_format(self->out,
                   "@media (prefers-reduced-motion:no-preference){.frame{animation:frame %.1fs step-end infinite}"
                   ".last{animation-name:last}}\n"
                   "@keyframes frame{0%%{visibility:visible}%.4f%%,to{visibility:hidden}}\n"
                   "@keyframes last{0%%{visibility:visible}%.4f%%,to{visibility:hidden}}\n",
                   frames * FRAME_SECONDS, 100 / frames, 100 * (1 + PAUSE_FRAMES) / frames);
}

static fy_status paint(painter *self, const fy_replay *replay, fy_text *out, fy_error *error) {
    FY_TRY(fy_replay_line(replay, error));
    FY_TRY(fy_label_state(self->viewer, replay->start, &self->caption, error));
    size_t width = MARGIN + FY_MAX(board_left(self) + self->columns * (cell_width(self) + GAP),
                                   MARGIN + self->line_letters * SMALL_LETTER);
    self->out = out;
    fy_text_format(out,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\" "
                   "role=\"img\">\n<title>",
                   width, self->height, width, self->height);
    fy_add_markup_text(out, fy_text_string(&self->caption));
    fy_text_truncate(&self->caption, 0);
    fy_text_format(out, "</title>\n<style>\n%s", style);
    if (self->length > 0)
        add_timing(self);
    fy_text_add(out, "</style>\n<rect width=\"100%\" height=\"100%\" rx=\"12\" fill=\"#fcfbf8\"/>\n");
    FY_TRY(fy_replay_line(replay, error));
    fy_text_add(out, "</svg>\n");
    return out->failed || self->caption.failed || self->words.failed ? fy_out_of_memory(error) : FY_OK;
}

fy_status fy_write_svg(const fy_game *game, const fy_term_vector *start, const fy_term *const *line, size_t length,
                       fy_text *out, fy_error *error) {
    if (length >= FY_MAX_FRAMES)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "a line of %zu moves is too long to animate: the most is %d",
                       length, FY_MAX_FRAMES - 1);
    painter self = {fy_viewer_new(game), .length = length};
    fy_replay replay = {&self.position, start, line, length, .context = &self, .arrive = add_frame};
    fy_status status = fy_position_start(&self.position, game) && self.viewer ? paint(&self, &replay, out, error)
                                                                              : fy_out_of_memory(error);
    fy_position_free(&self.position);
    fy_viewer_free(self.viewer);
    fy_text_free(&self.caption);
    fy_text_free(&self.words);
    return status;
}
