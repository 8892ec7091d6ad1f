#include "cli/repl/prompt.h"

#include "cli/limits/interrupt.h"
#include "cli/output/files.h"
#include "cli/repl/complete.h"
#include "syntax/render.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINES_REMEMBERED = 1000, CHOICES_SHOWN = 120, PAGE_WIDTH = 80 };

static const char *prompt_text(EditLine *editor) {
    (void)editor;
    return "ferry> ";
}

static void show_choices(const fy_completions *completions) {
    size_t count = FY_MIN(completions->choices.count, (size_t)CHOICES_SHOWN);
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        width = FY_MAX(width, strlen(completions->choices.items[i]) + 2);
    size_t columns = FY_MAX(PAGE_WIDTH / FY_MAX(width, (size_t)1), (size_t)1);
    fy_text out = {0};
    for (size_t i = 0; i < count; i++) {
        const char *choice = completions->choices.items[i];
        int gap = i % columns == 0 ? 0 : (int)(width - strlen(completions->choices.items[i - 1]));
        fy_text_format(&out, "%s%*s", i % columns == 0 ? "\n" : "", gap, "");
        fy_render_harmless(&out, choice, strlen(choice));
    }
    if (count < completions->choices.count)
        fy_text_format(&out, "\nand %zu more", completions->choices.count - count);
    fy_text_add_char(&out, '\n');
    fy_print_text(stdout, &out);
}

static unsigned char offer(EditLine *editor, const fy_completions *completions) {
    size_t agreed = fy_completions_agreed(completions);
    if (agreed == 0 && completions->choices.count > 1) {
        show_choices(completions);
        return CC_REDISPLAY;
    }
    char *text = agreed > 0 ? strndup(completions->choices.items[0], agreed) : NULL;
    if (!text)
        return CC_REFRESH_BEEP;
    el_deletestr(editor, (int)mbstowcs(NULL, completions->stem, 0));
    el_insertstr(editor, text);
    free(text);
    return CC_REFRESH;
}

static unsigned char complete(EditLine *editor, int key) {
    (void)key;
    fy_prompt *prompt = NULL;
    el_get(editor, EL_CLIENTDATA, &prompt);
    const LineInfo *typed = el_line(editor);
    char *line = strndup(typed->buffer, (size_t)(typed->cursor - typed->buffer));
    if (!line)
        return CC_ERROR;
    fy_completions completions;
    fy_session_renew(&prompt->repl->session);
    fy_complete(prompt->repl, line, &completions);
    unsigned char result = offer(editor, &completions);
    fy_completions_free(&completions);
    free(line);
    return result;
}

/* Makes the folders on the way to it. The XDG specification has a relative path ignored. */
static void find_history(fy_text *path) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && *state == '/')
        fy_text_format(path, "%s/ferry/history", state);
    else if (home && *home)
        fy_text_format(path, "%s/.local/state/ferry/history", home);
    for (size_t i = 1; i < path->length; i++) {
        if (path->bytes[i] != '/')
            continue;
        path->bytes[i] = '\0';
        mkdir(path->bytes, S_IRWXU);
        path->bytes[i] = '/';
    }
}

/* NULL when memory runs out. */
static History *read_history(const fy_text *path) {
    History *lines = history_init();
    if (!lines)
        return NULL;
    HistEvent event;
    history(lines, &event, H_SETSIZE, LINES_REMEMBERED);
    history(lines, &event, H_SETUNIQUE, 1);
    history(lines, &event, H_LOAD, fy_text_string(path));
    return lines;
}

fy_status fy_prompt_open(fy_prompt *prompt, fy_repl *repl, fy_error *error) {
    /* Rules are UTF-8 whatever the locale, and libedit drops what its locale cannot read. */
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    *prompt = (fy_prompt){.repl = repl, .editor = el_init("ferry", stdin, stdout, stderr)};
    find_history(&prompt->history_path);
    prompt->history = read_history(&prompt->history_path);
    FY_NEED(prompt->editor && prompt->history && !prompt->history_path.failed, error);

    EditLine *editor = prompt->editor;
    el_set(editor, EL_CLIENTDATA, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_HIST, history, prompt->history);
    /* The narrow form of this call leaks its two strings. */
    el_wset(editor, EL_ADDFN, L"ferry-complete", L"Complete a command, a move or a name", complete);
    el_set(editor, EL_BIND, "^I", "ferry-complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor, NULL);
    return FY_OK;
}

void fy_prompt_free(fy_prompt *prompt) {
    if (prompt->editor)
        el_end(prompt->editor);
    if (prompt->history)
        history_end(prompt->history);
    fy_text_free(&prompt->history_path);
}

/* Reads the file afresh, since other REPLs add to it too. */
static void add_to_file(const fy_text *path, const char *entry) {
    History *lines = read_history(path);
    if (!lines)
        return;
    HistEvent event;
    fy_new_file draft = {0};
    fy_error ignored;
    if (history(lines, &event, H_ENTER, entry) >= 0 && fy_new_file_open(&draft, path->bytes, &ignored) == FY_OK &&
        history(lines, &event, H_SAVE_FP, draft.stream) >= 0)
        fy_new_file_commit(&draft, &ignored);
    fy_new_file_discard(&draft);
    history_end(lines);
}

/* The lock is on the folder, because each write replaces the file. */
static void add_under_lock(const fy_text *path, const char *entry) {
    char *folder = strndup(path->bytes, (size_t)(strrchr(path->bytes, '/') - path->bytes));
    int lock = folder ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    free(folder);
    if (lock < 0)
        return;
    flock(lock, LOCK_EX);
    add_to_file(path, entry);
    close(lock);
}

/* At once, so that it survives a closed terminal. Play goes on if it cannot be written. */
static void remember(fy_prompt *prompt, const char *line) {
    char *entry = strndup(line, strcspn(line, "\n"));
    if (!entry)
        return;
    HistEvent event;
    history(prompt->history, &event, H_ENTER, entry);
    if (prompt->history_path.length > 0)
        add_under_lock(&prompt->history_path, entry);
    free(entry);
}

const char *fy_prompt_read(fy_prompt *prompt) {
    fy_repl_start_budget(prompt->repl);
    int length = 0;
    const char *line = el_gets(prompt->editor, &length);
    if (!line || length <= 0) {
        putchar('\n');
        return fy_interrupted() ? "" : NULL;
    }
    if (line[strspn(line, " \t\n")])
        remember(prompt, line);
    return line;
}
