#include "cli/repl/typed_moves.h"

#include "cli/repl/arguments.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"
#include "cli/repl/show.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t", DIGITS[] = "0123456789", SYMBOLS[] = "+-*/\\^<>=~:?@#&$";

enum { MOST_LABELS_LISTED = 12 };

static bool is_among(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

static bool ends_move(const char *text) {
    return !*text || is_among(*text, " \t,") || (*text == '.' && (!text[1] || is_among(text[1], BLANKS)));
}

static const char *skip_separators(const char *text) {
    while (*text && ends_move(text))
        text++;
    return text;
}

/* Passes over the "2." of a numbered line. */
static const char *skip_ordinal(const char *text) {
    const char *stop = text + strspn(text, DIGITS);
    return stop > text && *stop == '.' && ends_move(stop) && *skip_separators(stop) ? skip_separators(stop) : text;
}

/* Up to the first blank or comma that is outside brackets and quotes, and beside no operator. */
static size_t term_length(const char *text) {
    if (is_among(*text, SYMBOLS))
        return strlen(text);
    size_t length = 0;
    int depth = 0;
    for (char quote = '\0'; text[length]; length++) {
        const char *next = text + length;
        if (*next == quote)
            quote = '\0';
        else if (quote)
            continue;
        else if (is_among(*next, "'\""))
            quote = *next;
        else if (is_among(*next, "([{)]}"))
            depth += is_among(*next, "([{") ? 1 : -1;
        else if (depth <= 0 && length > 0 && ends_move(next) && !is_among(next[-1], SYMBOLS) &&
                 !is_among(next[-1], BLANKS) && !is_among(next[strspn(next, BLANKS)], SYMBOLS))
            break;
    }
    return length;
}

/* The `mark` of `mark 1 2`. */
static bool is_name_of_compound_move(const fy_repl *repl, size_t length) {
    const fy_term_vector *legal = &repl->session.history.moves;
    for (size_t i = 0; i < legal->count; i++) {
        const char *name = legal->items[i]->kind == FY_COMPOUND ? legal->items[i]->functor->name : "";
        if (strlen(name) == length && strncasecmp(name, repl->argument, length) == 0)
            return true;
    }
    return false;
}

static bool has_labels(const fy_repl *repl) {
    return repl->game->program.keywords[FY_MOVE_LABEL]->rules.count > 0 && !fy_repl_masked(repl);
}

/* Whether a word may be several labels run together. A name in the rules is not, nor is a slip for a command. */
static bool may_be_split(const fy_repl *repl, const fy_move_reader *reader) {
    if (reader->mid_word)
        return true;
    char word[64];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(repl->argument, " \t,"), repl->argument);
    const fy_term *atom = fy_atom(repl->game->terms, word);
    return repl->game->roles.count == 1 && !isdigit((unsigned char)*word) && !strchr(word, '(') && atom &&
           fy_names_unknown(&repl->rules->names, atom) &&
           !(islower((unsigned char)*word) && fy_repl_nearest_command(word));
}

/* The legal move that spells the most of the argument. */
typedef struct {
    fy_repl *repl;
    bool splits;     /* A label of one character need not end its word. */
    bool is_listing; /* A number is one of the listing's, and no label. */
    fy_text spelling;

    const fy_term *move, *rival; /* `rival` has the same label. */
    size_t length, role;
    bool by_label;
} search;

static bool is_one_character(const fy_text *text) {
    size_t length = 1;
    while (length < text->length && (text->bytes[length] & 0xC0) == 0x80)
        length++;
    return length == text->length;
}

/* How much of the argument `spelling` accounts for. A label may be quoted. */
static size_t length_spelt(const search *self, bool is_label) {
    const char *typed = self->repl->argument, *spelling = fy_text_string(&self->spelling);
    size_t length = self->spelling.length;
    if (is_label && is_among(*typed, "'\"") && strncmp(typed + 1, spelling, length) == 0 && typed[length + 1] == *typed)
        return ends_move(typed + length + 2) ? length + 2 : 0;
    if (strncmp(typed, spelling, length) != 0 || (is_label && self->is_listing && strspn(typed, DIGITS) == length))
        return 0;
    bool whole = ends_move(typed + length) && (is_label || term_length(typed) <= length);
    return whole || (is_label && self->splits && is_one_character(&self->spelling)) ? length : 0;
}

/* A move as it is written comes before a label that reads the same. */
static void consider(search *self, size_t role, const fy_term *move, bool is_label) {
    size_t length = length_spelt(self, is_label);
    if (length > self->length || (length > 0 && length == self->length && self->by_label && !is_label)) {
        self->move = move;
        self->rival = NULL;
        self->length = length;
        self->role = role;
        self->by_label = is_label;
    } else if (length > 0 && length == self->length && self->by_label && move != self->move) {
        self->rival = move;
    }
}

/* A rule for labels that fails leaves the move without one; `check` reports it. */
static bool spell_label(search *self, const fy_term *move) {
    fy_error ignored;
    fy_text_truncate(&self->spelling, 0);
    return has_labels(self->repl) && fy_session_label(&self->repl->session, move, &self->spelling, &ignored) == FY_OK;
}

static void search_role(search *self, size_t role) {
    fy_term_vector legal = fy_history_legal(&self->repl->session.history, role);
    for (size_t i = 0; i < legal.count; i++) {
        fy_text_truncate(&self->spelling, 0);
        fy_print_term(&self->spelling, legal.items[i], self->repl->game->program.syntax, NULL);
        consider(self, role, legal.items[i], false);
        if (spell_label(self, legal.items[i]))
            consider(self, role, legal.items[i], true);
    }
}

/* Roles may share labels, so those that have a choice to make take them in turn. */
static void search_roles(search *self, size_t first) {
    const fy_session *session = &self->repl->session;
    size_t roles = session->game->roles.count;
    for (size_t role = first; role < roles && !self->move; role++)
        if (!session->automatic[role] && fy_history_legal(&session->history, role).count > 1)
            search_role(self, role);
    for (size_t role = 0; role < roles && !self->move; role++)
        search_role(self, role);
}

/* Moves past the "x: " of a joint move's label, and gives that role or FY_NO_ROLE. */
static size_t take_role(search *self) {
    fy_repl *repl = self->repl;
    for (size_t role = 0; repl->game->roles.count > 1 && role < repl->game->roles.count; role++) {
        fy_text_truncate(&self->spelling, 0);
        fy_print_shown(&self->spelling, repl->game->roles.items[role], repl->game->program.syntax);
        fy_text_add(&self->spelling, ": ");
        if (self->spelling.failed || strncmp(repl->argument, self->spelling.bytes, self->spelling.length) != 0)
            continue;
        repl->argument = skip_separators(repl->argument + self->spelling.length);
        return role;
    }
    return FY_NO_ROLE;
}

static void find_move(search *self, const fy_move_reader *reader) {
    fy_repl *repl = self->repl;
    size_t role = take_role(self);
    /* Nobody has seen the listings of the positions along a line, so in one a number is sooner a label. */
    bool in_line = repl->game->roles.count == 1 &&
                   (reader->count > 0 || *skip_separators(repl->argument + term_length(repl->argument)));
    self->is_listing = fy_repl_uses_numbers(repl) && !in_line && role == FY_NO_ROLE;
    self->splits = has_labels(repl) && may_be_split(repl, reader);
    if (role == FY_NO_ROLE)
        search_roles(self, reader->next_role);
    else
        search_role(self, role);
}

static fy_status refuse_label(search *self, size_t length) {
    fy_repl *repl = self->repl;
    const fy_term_vector *legal = &repl->session.history.moves;
    fy_text list = {0};
    for (size_t i = 0; i < FY_MIN(legal->count, MOST_LABELS_LISTED); i++)
        if (spell_label(self, legal->items[i]))
            fy_text_format(&list, "%s%s", list.length > 0 ? ", " : "", fy_text_string(&self->spelling));
    FY_REFUSE(repl, "%.*s is not the label of a legal move", (int)length, repl->argument);
    if (list.length > 0)
        fy_suggest(&repl->error, "here those are %s%s", fy_text_string(&list),
                   legal->count > MOST_LABELS_LISTED ? " and more" : "");
    fy_text_free(&list);
    return FY_INVALID;
}

static fy_status read_term(search *self, const fy_move_reader *reader, fy_term_vector *typed) {
    fy_repl *repl = self->repl;
    size_t length = term_length(repl->argument);
    bool is_variable = repl->game->program.syntax != FY_SYNTAX_KIF && isupper((unsigned char)*repl->argument);
    if (reader->mid_word || (is_variable && has_labels(repl)))
        return refuse_label(self, reader->mid_word && !(*repl->argument & 0x80) ? 1 : length);
    self->length = is_name_of_compound_move(repl, length) ? strlen(repl->argument) : length;
    return fy_repl_append_terms(repl, self->length, typed);
}

static fy_status read_move(search *self, fy_move_reader *reader, fy_term_vector *typed) {
    fy_repl *repl = self->repl;
    repl->argument = skip_ordinal(repl->argument);
    find_move(self, reader);
    FY_NEED(!self->spelling.failed, &repl->error);
    if (self->rival)
        return FY_REFUSE(repl, "%.*s could be %s or %s", (int)self->length, repl->argument,
                         fy_repl_brief(repl, self->move).text, fy_repl_brief(repl, self->rival).text);
    if (self->move)
        FY_NEED(FY_PUSH(typed, self->move), &repl->error);
    else
        FY_TRY(read_term(self, reader, typed));
    reader->count++;
    reader->next_role = self->move && repl->game->roles.count > 1 ? self->role + 1 : reader->next_role;
    reader->mid_word = !ends_move(repl->argument + self->length);
    repl->argument = skip_separators(repl->argument + self->length);
    return FY_OK;
}

fy_status fy_repl_read_move(fy_repl *repl, fy_move_reader *reader, fy_term_vector *typed) {
    search self = {.repl = repl};
    fy_status status = read_move(&self, reader, typed);
    fy_text_free(&self.spelling);
    return status;
}

bool fy_repl_begins_with_label(fy_repl *repl) {
    fy_error ignored;
    if (!has_labels(repl) || fy_history_look(&repl->session.history, &ignored) != FY_OK)
        return false;
    const char *argument = repl->argument;
    search self = {.repl = repl};
    find_move(&self, &(fy_move_reader){0});
    fy_text_free(&self.spelling);
    repl->argument = argument;
    return self.move != NULL;
}
