/* An explanation as text for a terminal. */
#include "explain/explain.h"

#define GREEN "\033[32m"
#define RED "\033[31m"
#define FAINT "\033[2m"
#define PLAIN "\033[0m"

static bool is_top(const fy_reason *reason) {
    return !reason->parent->parent;
}

static void draw_margin(fy_text *out, const fy_reason *ancestor) {
    if (is_top(ancestor))
        return;
    draw_margin(out, ancestor->parent);
    fy_text_add(out, ancestor->next ? "│  " : "   ");
}

static void draw_line(fy_text *out, const fy_reason *reason, bool colour) {
    if (!is_top(reason)) {
        draw_margin(out, reason->parent);
        fy_text_add(out, reason->next ? "├─ " : "└─ ");
    }
    fy_text_add(out, reason->text);
    if (reason->is_goal && colour)
        fy_text_add(out, reason->holds ? GREEN " holds" PLAIN : RED " fails" PLAIN);
    else if (reason->is_goal)
        fy_text_add(out, reason->holds ? " holds" : " fails");
    const char *remark = reason->remark;
    if (reason->same_as)
        remark = reason->same_as->number < reason->number ? "see above" : "see below";
    if (remark)
        fy_text_format(out, colour ? FAINT " (%s)" PLAIN : " (%s)", remark);
    fy_text_add(out, reason->unfinished ? " ...\n" : "\n");
}

static void draw_siblings(fy_text *out, const fy_reason *reason, bool colour) {
    for (; reason; reason = reason->next) {
        draw_line(out, reason, colour);
        draw_siblings(out, reason->first_child, colour);
    }
}

void fy_draw_explanation(fy_text *out, const fy_explanation *explanation, bool colour) {
    draw_siblings(out, explanation->first, colour);
    if (explanation->unfinished)
        fy_text_add(out, "To go further, ask why or whynot about a goal that is marked with dots.\n");
}
