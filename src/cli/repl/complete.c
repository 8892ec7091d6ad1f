#include "cli/repl/complete.h"

#include "cli/bundled_games.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"

#include <glob.h>
#include <string.h>

/* Blanks within a term do not count, so that mark(1,2 goes on as mark(1, 2) does. */
static bool begins_with(const char *text, size_t length, const char *stem) {
    size_t at = 0;
    for (; *stem; stem++) {
        if (*stem == ' ')
            continue;
        while (at < length && text[at] == ' ')
            at++;
        if (at == length || text[at++] != *stem)
            return false;
    }
    return true;
}

/* Frees the text. */
static void offer_text(fy_completions *self, fy_text *text) {
    if (!text->failed && begins_with(fy_text_string(text), text->length, self->stem)) {
        const char *choice = fy_arena_string(&self->arena, text->bytes, text->length);
        if (choice)
            (void)FY_PUSH(&self->choices, choice);
    }
    fy_text_free(text);
}

static void offer(fy_completions *self, const char *before, const char *word, const char *after) {
    fy_text text = {0};
    fy_text_format(&text, "%s%s%s", before, word, after);
    offer_text(self, &text);
}

static void offer_term(fy_completions *self, const fy_repl *repl, const fy_term *term, const char *after) {
    fy_text text = {0};
    fy_print_term(&text, term, repl->game->program.syntax, NULL);
    fy_text_add(&text, after);
    offer_text(self, &text);
}

static void offer_terms(fy_completions *self, const fy_repl *repl, const fy_term_vector *terms) {
    for (size_t i = 0; i < terms->count; i++)
        offer_term(self, repl, terms->items[i], "");
}

static void offer_commands(fy_completions *self) {
    for (const fy_repl_command *command = fy_repl_commands; command->name; command++)
        offer(self, "", command->name, " ");
}

/* The start of the last word, which takes in whatever brackets are still open. */
static const char *last_term(const char *text) {
    const char *start = text;
    for (int depth = 0; *text; text++) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        if (*text == ' ' && depth <= 0)
            start = text + 1;
    }
    return start;
}

static const char *last_name(const char *text) {
    const char *start = text + strlen(text);
    while (start > text && !strchr(" ()[],;|&~+=<>", start[-1]))
        start--;
    return start;
}

static void offer_moves(fy_completions *self, fy_repl *repl) {
    fy_error ignored;
    if (fy_history_look(&repl->session.history, &ignored) == FY_OK)
        offer_terms(self, repl, &repl->session.history.moves);
}

/* A name is a relation's where a goal may begin, and any other within a goal's brackets. */
static void offer_names(fy_completions *self, const fy_repl *repl, const char *argument) {
    const fy_program *program = &repl->game->program;
    bool kif = program->syntax == FY_SYNTAX_KIF;
    self->stem = last_name(argument);
    bool opens_goal = last_term(argument) + kif >= self->stem || last_term(argument)[0] == '~';
    if (!opens_goal) {
        offer_terms(self, repl, &repl->rules->names.atoms);
        return;
    }
    for (size_t i = 0; i < program->relations.count; i++) {
        const fy_relation *relation = program->relations.items[i];
        if (!fy_names_unknown(&repl->rules->names, relation->name))
            offer_term(self, repl, relation->name, relation->arity == 0 ? "" : kif ? " " : "(");
    }
}

static void offer_files(fy_completions *self, bool bundled_too) {
    fy_text pattern = {0};
    fy_text_format(&pattern, "%s*", self->stem);
    glob_t found = {0};
    if (glob(fy_text_string(&pattern), GLOB_MARK, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            offer(self, "", found.gl_pathv[i], "");
    globfree(&found);
    fy_text_free(&pattern);
    if (!bundled_too)
        return;
    fy_bundled_games catalog;
    fy_bundled_games_open(&catalog);
    for (size_t i = 0; i < catalog.entries.count; i++)
        offer(self, "", catalog.entries.items[i].name, "");
    fy_bundled_games_free(&catalog);
}

static void offer_arguments(fy_completions *self, fy_repl *repl, const fy_repl_command *command, const char *argument) {
    self->stem = last_term(argument);
    switch (command->takes) {
    case FY_TAKES_NOTHING:
        break;
    case FY_TAKES_MOVES:
        offer_moves(self, repl);
        break;
    case FY_TAKES_GOAL:
        offer_names(self, repl, argument);
        break;
    case FY_TAKES_NEW_FACTS:
        self->stem = last_name(argument);
        offer_terms(self, repl, &repl->rules->names.atoms);
        break;
    case FY_TAKES_FACTS:
        offer_terms(self, repl, fy_repl_masked(repl) ? &(fy_term_vector){0} : fy_history_now(&repl->session.history));
        break;
    case FY_TAKES_ROLE:
        offer_terms(self, repl, &repl->game->roles);
        break;
    case FY_TAKES_FILE:
        self->stem = argument;
        offer_files(self, command->run == fy_repl_load);
        break;
    case FY_TAKES_OPTIONS:
        for (const fy_option *option = fy_option_table; option->name; option++)
            if (fy_option_applies(option, command->name))
                offer(self, "--", option->name, " ");
        break;
    case FY_TAKES_COMMAND:
        offer_commands(self);
        break;
    }
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void fy_complete(fy_repl *repl, const char *line, fy_completions *completions) {
    line += strspn(line, " ");
    size_t length = strcspn(line, " ");
    const fy_repl_command *command = line[length] ? fy_repl_find_command(line, length) : NULL;
    *completions = (fy_completions){.stem = last_term(line)};
    if (command) {
        offer_arguments(completions, repl, command, line + length + strspn(line + length, " "));
    } else {
        if (completions->stem == line)
            offer_commands(completions);
        offer_moves(completions, repl);
    }
    FY_SORT(&completions->choices, compare_strings);
    const char **choices = completions->choices.items;
    size_t kept = 0;
    for (size_t i = 0; i < completions->choices.count; i++)
        if (kept == 0 || strcmp(choices[kept - 1], choices[i]) != 0)
            choices[kept++] = choices[i];
    completions->choices.count = kept;
}

void fy_completions_free(fy_completions *completions) {
    free(completions->choices.items);
    fy_arena_free(&completions->arena);
}

size_t fy_completions_agreed(const fy_completions *completions) {
    if (completions->choices.count == 0)
        return 0;
    const char *first = completions->choices.items[0];
    const char *last = completions->choices.items[completions->choices.count - 1];
    size_t length = 0;
    while (first[length] && first[length] == last[length])
        length++;
    while (length > 0 && (first[length] & 0xC0) == 0x80)
        length--;
    return length > strlen(completions->stem) && begins_with(first, length, completions->stem) ? length : 0;
}
