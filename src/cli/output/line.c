#include "cli/output/line.h"

#include "cli/output/console.h"
#include "game/line.h"
#include "syntax/print.h"

enum { ROW_WIDTH = 92 };

typedef struct {
    fy_line_printer *printer;
    fy_text *out, label;
    size_t row_start; /* In `out`. */
    int indent;
} lister;

static bool went_well(fy_text *out, fy_status status) {
    out->failed |= status == FY_MEMORY;
    return status == FY_OK;
}

static fy_status list_move(void *context, size_t ply, const fy_term *const *moves, fy_error *error) {
    lister *self = context;
    fy_line_printer *printer = self->printer;
    if (!moves)
        return FY_OK;
    fy_text_truncate(&self->label, 0);
    if (!went_well(self->out,
                   fy_label_joint_move(printer->viewer, &printer->position.facts, moves, &self->label, error)))
        fy_print_term(&self->label, moves[0], printer->game->program.syntax, NULL);
    bool wraps = ply == 0 || self->out->length - self->row_start + self->label.length > ROW_WIDTH;
    self->row_start = wraps ? self->out->length : self->row_start;
    fy_text_format(self->out, "%s%*s%zu. %s", wraps ? "\n" : "", wraps ? self->indent : 2, "", ply + 1,
                   fy_text_string(&self->label));
    return FY_OK;
}

void fy_show_line(fy_line_printer *printer, const fy_term_vector *line, int indent, fy_text *out) {
    if (!printer->position.game && fy_position_start(&printer->position, printer->game))
        printer->viewer = fy_viewer_new(printer->game);
    out->failed |= !printer->viewer;
    if (out->failed)
        return;
    fy_viewer_use_colour(printer->viewer, fy_use_colour(stdout));
    fy_error error;
    lister self = {printer, out, .indent = indent};
    fy_replay replay = {&printer->position, printer->start,     line->items, line->count / printer->game->roles.count,
                        .context = &self,   .arrive = list_move};
    bool played = went_well(out, fy_replay_line(&replay, &error));
    out->failed |= self.label.failed;
    fy_text_free(&self.label);
    fy_text_add_char(out, '\n');
    if (played)
        went_well(out, fy_draw_state(printer->viewer, &printer->position.facts, (size_t)indent, out, &error));
}

void fy_line_printer_free(fy_line_printer *printer) {
    fy_viewer_free(printer->viewer);
    fy_position_free(&printer->position);
}
