#include "explain/reasons.h"

#define GREEN "\033[32m"
#define RED "\033[31m"
#define FAINT "\033[2m"
#define PLAIN "\033[0m"

typedef struct {
    fy_text *out;
    bool colour;
    bool unfinished;
} drawing;

static void paint(const drawing *self, const char *escape) {
    fy_text_add(self->out, self->colour ? escape : "");
}

static bool is_top(const fy_reason *reason) {
    return !reason->parent->parent;
}

static void draw_margin(const drawing *self, const fy_reason *ancestor) {
    if (is_top(ancestor))
        return;
    draw_margin(self, ancestor->parent);
    fy_text_add(self->out, ancestor->next ? "│  " : "   ");
}

static void draw_remark(const drawing *self, const fy_reason *reason) {
    const char *remark = reason->remark;
    if (reason->same_as)
        remark = reason->same_as->drawn ? "see above" : "see below";
    if (!remark)
        return;
    paint(self, FAINT);
    fy_text_format(self->out, " (%s)", remark);
    paint(self, PLAIN);
}

static void draw_line(drawing *self, fy_reason *reason) {
    if (!is_top(reason)) {
        draw_margin(self, reason->parent);
        fy_text_add(self->out, reason->next ? "├─ " : "└─ ");
    }
    fy_text_add(self->out, reason->text);
    if (reason->goal) {
        paint(self, reason->holds ? GREEN : RED);
        fy_text_add(self->out, reason->holds ? " holds" : " fails");
        paint(self, PLAIN);
    }
    draw_remark(self, reason);
    fy_text_add(self->out, reason->unfinished ? " ...\n" : "\n");
    self->unfinished |= reason->unfinished;
    reason->drawn = true;
}

static void draw_children(drawing *self, const fy_reason *parent) {
    for (fy_reason *child = parent->first_child; child; child = child->next) {
        draw_line(self, child);
        draw_children(self, child);
    }
}

void fy_draw_reasons(fy_text *out, fy_reason *root, bool colour) {
    drawing self = {.out = out, .colour = colour};
    draw_children(&self, root);
    if (self.unfinished)
        fy_text_add(out, "To go further, ask why or whynot about a goal that is marked with dots.\n");
}
