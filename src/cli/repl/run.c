/* Runs a line: finds its command, and prints what came of it. */
#include "cli/limits/interrupt.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"
#include "cli/repl/typed_moves.h"
#include "syntax/render.h"

#include <ctype.h>
#include <string.h>

enum { PATIENCE_SECONDS = 10 };

void fy_repl_flush(fy_repl *repl) {
    if (fy_print_text(stdout, &repl->out) != FY_EXIT_YES)
        repl->verdict = FY_EXIT_LIMIT;
    fflush(stdout);
}

void fy_repl_start_budget(fy_repl *repl) {
    fy_session *session = &repl->session;
    double seconds = repl->options->seconds;
    session->settings = fy_settings_from(repl->options);
    session->settings.step_seconds = seconds > 0 ? seconds + FY_GRACE_SECONDS : PATIENCE_SECONDS;
    session->budget = fy_start_budget(repl->options, 0);
    fy_session_renew(session);
}

fy_status fy_repl_status_for(fy_repl *repl, fy_exit verdict) {
    repl->verdict = verdict;
    repl->error.message[0] = '\0';
    return verdict == FY_EXIT_YES ? FY_OK : FY_INVALID;
}

/* The line is put where it stood in the input, after as many empty ones as came before it. */
static fy_exit show_in_line(const fy_repl *repl, fy_diagnostics *diagnostics) {
    fy_text input = {0};
    for (size_t i = 1; i < repl->line_number; i++)
        fy_text_add_char(&input, '\n');
    uint32_t shift = (uint32_t)(input.length + (size_t)(repl->argument - repl->line));
    fy_text_add(&input, repl->line);
    fy_source source;
    fy_diagnostics ignored = {0};
    bool readable =
        fy_source_decode(&source, repl->input_name, fy_text_string(&input), input.length, &ignored) == FY_OK;
    uint32_t size = (uint32_t)source.size;
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        fy_span *span = &diagnostics->list.items[i].detail.span;
        if (span->end == 0)
            *span = (fy_span){0, size};
        *span = readable ? (fy_span){FY_MIN(span->start + shift, size), FY_MIN(span->end + shift, size)} : FY_NOWHERE;
    }
    fy_exit verdict = fy_show_diagnostics(&source, diagnostics);
    fy_diagnostics_free(&ignored);
    fy_source_free(&source);
    fy_text_free(&input);
    return verdict;
}

void fy_repl_reject(fy_repl *repl, fy_diagnostics *diagnostics) {
    fy_repl_status_for(repl, show_in_line(repl, diagnostics));
}

static void complain(const fy_repl *repl) {
    if (repl->error.span.end > 0 && repl->game) {
        fy_complain_at(repl->game->source, &repl->error);
        return;
    }
    fy_text text = {0};
    if (repl->mode != FY_FROM_TERMINAL && repl->line_number > 0)
        fy_text_format(&text, "%s:%zu:1", repl->input_name, repl->line_number);
    fy_complain_about(fy_text_string(&text), &repl->error);
    fy_text_free(&text);
}

fy_exit fy_repl_perform(fy_repl *repl, fy_repl_action *action) {
    repl->verdict = FY_EXIT_YES;
    repl->error = (fy_error){0};
    repl->unfolds = false;
    fy_repl_start_budget(repl);
    fy_status status = action(repl);
    fy_progress_clear();
    fy_repl_flush(repl);
    if (status != FY_OK && repl->error.message[0])
        complain(repl);
    fy_print_text(stderr, &repl->details);
    return repl->verdict != FY_EXIT_YES ? repl->verdict : fy_exit_for(status);
}

/* A word that the rules never mention is more likely a mistyped command than a move. */
static fy_status run_bare_line(fy_repl *repl) {
    char word[64];
    size_t length = strcspn(repl->argument, " \t");
    snprintf(word, sizeof word, "%.*s", (int)length, repl->argument);
    bool plain = true;
    for (const char *letter = word; *letter; letter++)
        plain &= isalpha((unsigned char)*letter) != 0;
    if (!repl->game)
        return plain ? fy_repl_refuse_command(repl, word) : FY_REFUSE(repl, "no game is loaded: use 'load FILE' first");
    const fy_term *atom = plain ? fy_atom(repl->game->terms, word) : NULL;
    const fy_names *names = &repl->rules->names;
    if (atom && fy_names_unknown(names, atom) && (fy_repl_nearest_command(word) || !fy_names_nearest(names, atom)) &&
        !fy_repl_begins_with_label(repl))
        return fy_repl_refuse_command(repl, word);
    return fy_repl_move(repl);
}

static bool is_required(const char *usage) {
    return *usage && (*usage != '[' || usage[strlen(usage) - 1] != ']');
}

static fy_status dispatch(fy_repl *repl) {
    size_t length = strcspn(repl->argument, " \t");
    bool full_stop = !repl->argument[length] && repl->argument[length - 1] == '.';
    const fy_repl_command *command = fy_repl_find_command(repl->argument, length - full_stop);
    if (!command)
        return run_bare_line(repl);
    repl->command = command;
    repl->argument += length + strspn(repl->argument + length, " \t");
    bool wanted = command->usage[0] != '\0';
    if (*repl->argument ? !wanted : is_required(command->usage)) {
        repl->verdict = FY_EXIT_USAGE;
        return FY_REFUSE(repl, "usage: %s%s%s", command->name, wanted ? " " : "", command->usage);
    }
    if (!repl->game && !command->without_game)
        return FY_REFUSE(repl, "no game is loaded: use 'load FILE' first");
    if (fy_repl_masked(repl) && !command->discreet)
        return fy_repl_refuse_to_peek(repl);
    return fy_repl_masked(repl) && command->takes == FY_TAKES_GOAL ? fy_repl_ask_as_viewer(repl, command->run)
                                                                   : command->run(repl);
}

/* A comment takes the whole line, or follows a command with a blank on each side of its mark. */
static size_t length_without_comment(const fy_repl *repl, const char *line) {
    char first = line[strspn(line, " \t")];
    if (first && strchr("%#;", first))
        return 0;
    const char *marks = repl->game && repl->game->program.syntax == FY_SYNTAX_KIF ? "%#;" : "%#";
    size_t length = 0;
    char quote = '\0';
    for (const char *next = line; *next; next++) {
        if (!quote && strchr(marks, *next) && isblank((unsigned char)next[-1]) && strchr(" \t%#;", next[1]))
            break;
        if (*next == quote)
            quote = '\0';
        else if (!quote && strchr("'\"", *next))
            quote = *next;
        if (!isspace((unsigned char)*next))
            length = (size_t)(next - line) + 1;
    }
    return length;
}

fy_exit fy_repl_run(fy_repl *repl, const char *line, size_t line_number) {
    size_t length = length_without_comment(repl, line);
    repl->command = NULL;
    if (length == 0)
        return FY_EXIT_YES;
    char *command = strndup(line, length);
    if (!command)
        return fy_complain(&(fy_error){.status = FY_MEMORY, .message = "out of memory"});
    repl->line = command;
    repl->line_number = line_number;
    repl->argument = command + strspn(command, " \t");
    fy_exit verdict = fy_repl_perform(repl, dispatch);
    repl->line = repl->argument = "";
    free(command);
    return verdict;
}
