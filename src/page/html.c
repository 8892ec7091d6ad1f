/* Puts the data into web/src/page.html. Nothing else of a rule file goes there but the title, and both are escaped. */
#include "page/forms.h"

#include "src/page/page_text.h"
#include "syntax/render.h"
#include "view/svg.h"

#include <ctype.h>

enum { LONG_TITLE = 60, LONGEST_TITLE = 120 };

static const char *const lines[] = {FY_PAGE_LINES};

static bool has_letter(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (isalpha((unsigned char)text[i]) || (unsigned char)text[i] >= 0x80)
            return true;
    return false;
}

/* The first line of the comment with which the text opens, without its marks. Its length is 0 if there is none. */
static const char *opening_line(const char *text, size_t *length) {
    text += strspn(text, " \t\n");
    bool block = strncmp(text, "/*", 2) == 0;
    const char *close = block ? strstr(text + 2, "*/") : NULL;
    const char *line = block ? text + 2 + strspn(text + 2, "* \t\n") : text + strspn(text, "%; \t");
    *length = line == text || (close && close < line) ? 0 : strcspn(line, "\n");
    if (close && close >= line)
        *length = FY_MIN(*length, (size_t)(close - line));
    return line;
}

/* Only the first line of the opening comment, or its first sentence: the rest may well explain the solution. */
static void add_own_title(const fy_source *source, fy_text *title) {
    size_t length;
    const char *line = opening_line(source->text, &length);
    const char *stop = strstr(line, ". ");
    if (length > LONG_TITLE && stop && stop < line + length)
        length = (size_t)(stop - line);
    while (length > 0 && strchr(".%;* \t", line[length - 1]))
        length--;
    if (length <= LONGEST_TITLE && has_letter(line, length)) {
        fy_render_harmless(title, line, length);
        return;
    }
    if (strcmp(source->name, "<stdin>") == 0) {
        fy_text_add(title, "A game");
        return;
    }
    const char *slash = strrchr(source->name, '/'), *name = slash ? slash + 1 : source->name;
    const char *dot = strrchr(name, '.');
    fy_render_harmless(title, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
    for (size_t i = 0; i < title->length; i++)
        if (title->bytes[i] == '_')
            title->bytes[i] = ' ';
}

/* In JSON a < stands only within a string. Without one, no text can end the element or begin a comment. */
static int add_json(const char *bytes, size_t size, void *out) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fy_text_add(out, "\\u003c");
        else
            fy_text_add_char(out, bytes[i]);
    }
    return 0;
}

fy_status fy_write_html(const fy_game *game, const fy_page_options *options, json_t *data, fy_text *out,
                        fy_error *error) {
    fy_text title = {0};
    if (options->title)
        fy_render_harmless(&title, options->title, strlen(options->title));
    else
        add_own_title(game->source, &title);
    bool whole =
        !title.failed && json_object_set_new(data, "about", fy_json_text(options->about ? options->about : "")) == 0;
    for (size_t i = 0; whole && i < FY_COUNT(lines); i++) {
        if (strcmp(lines[i], "{{title}}") == 0)
            fy_add_markup_text(out, fy_text_string(&title));
        else if (strcmp(lines[i], "{{data}}") == 0)
            whole = json_dump_callback(data, add_json, out, JSON_COMPACT | JSON_REAL_PRECISION(4)) == 0;
        else
            fy_text_add(out, lines[i]);
        fy_text_add_char(out, '\n');
    }
    fy_text_free(&title);
    return whole && !out->failed ? FY_OK : fy_out_of_memory(error);
}
