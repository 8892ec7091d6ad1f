/* Copies a game's files as they were written, each in the place of the directive that names it. */
#include "convert/converter.h"

#include "syntax/files/directives.h"
#include "syntax/names.h"
#include "syntax/print.h"

typedef struct {
    const fy_game *game;
    const fy_tree *tree;
    fy_text *out;
    const char *quoting; /* The value of double_quotes at the end of `out`. */
} joiner;

static void copy_part(joiner *self, size_t number);

static void copy(joiner *self, uint32_t start, uint32_t end) {
    fy_text_add_bytes(self->out, self->game->source->text + start, end - start);
}

static void end_line(fy_text *out) {
    if (out->length > 0 && out->bytes[out->length - 1] != '\n')
        fy_text_add_char(out, '\n');
}

/* The flag lasts to the end of a loaded file, and a module starts without it. */
static void set_quoting(joiner *self, const char *quoting) {
    if (strcmp(quoting, self->quoting) != 0)
        fy_text_format(self->out, ":- set_prolog_flag(double_quotes, %s).\n", quoting);
    self->quoting = quoting;
}

static void copy_files(joiner *self, const fy_node *name) {
    const fy_source *source = self->game->source;
    for (uint32_t i = 0; name->kind == FY_NODE_LIST && i + 1 < name->count; i++)
        copy_files(self, name->children[i]);
    if (fy_node_has_form(name, "library", 1)) {
        fy_text_add(self->out, ":- use_module(");
        copy(self, name->span.start, name->span.end);
        fy_text_add(self->out, ").\n");
    }
    size_t part = fy_part_named_by(source, name);
    if (part == 0)
        return;
    const char *quoting = self->quoting;
    copy_part(self, part);
    if (fy_source_get(source, part).kind == FY_PART_LOADED)
        set_quoting(self, quoting);
}

static bool names_a_file(const fy_node *name) {
    for (uint32_t i = 0; name->kind == FY_NODE_LIST && i + 1 < name->count; i++)
        if (names_a_file(name->children[i]))
            return true;
    return name->kind != FY_NODE_LIST && !fy_node_has_form(name, "library", 1);
}

/* Whether the goal of a directive cannot stand in a single file as it is. Notes the flag on the way. */
static bool must_change(joiner *self, fy_node *goal) {
    bool changes =
        fy_node_has_form(goal, "module", 2) || (fy_files_named_by(goal) && names_a_file(fy_files_named_by(goal)));
    for (uint32_t i = 0; fy_node_named(goal, ",") && i < goal->count; i++)
        changes |= must_change(self, goal->children[i]);
    if (fy_node_has_form(goal, "set_prolog_flag", 2) && fy_node_named(goal->children[0], "double_quotes"))
        self->quoting = goal->children[1]->symbol->name;
    return changes;
}

static void rewrite_directive(joiner *self, fy_node *goal, fy_part_kind kind) {
    if (fy_node_has_form(goal, "module", 2)) {
        const fy_node *exports = goal->children[1];
        for (uint32_t i = 0; i < exports->count; i++)
            if (fy_node_has_form(exports->children[i], "op", 3))
                rewrite_directive(self, exports->children[i], kind);
        set_quoting(self, kind == FY_PART_LOADED ? "string" : self->quoting);
    } else if (fy_files_named_by(goal)) {
        copy_files(self, fy_files_named_by(goal));
    } else if (fy_node_named(goal, ",")) {
        for (uint32_t i = 0; i < goal->count; i++)
            rewrite_directive(self, goal->children[i], kind);
    } else {
        fy_text_add(self->out, ":- ");
        copy(self, goal->span.start, goal->span.end);
        fy_text_add(self->out, ".\n");
    }
}

static bool defines_init(const fy_node *sentence) {
    const fy_node *head = fy_node_has_form(sentence, ":-", 2) ? sentence->children[0] : sentence;
    while (fy_node_has_form(head, ":", 2))
        head = head->children[1];
    return fy_node_has_form(head, "init", 1);
}

/* Past a sentence's full stop, if it has one, and the end of its line if nothing else is there. */
static uint32_t end_of(const joiner *self, const fy_node *sentence) {
    const char *text = self->game->source->text, *end = text + sentence->span.end, *stop = end;
    for (bool more = true; more;) {
        stop += strspn(stop, " \t\n\v\f)");
        const char *comment_end = *stop == '%'                     ? strchr(stop, '\n')
                                  : *stop == '/' && stop[1] == '*' ? fy_comment_end(stop)
                                                                   : NULL;
        more = comment_end != NULL;
        stop = more ? comment_end : stop;
    }
    end = *stop == '.' ? stop + 1 : end;
    size_t blanks = strspn(end, " \t");
    return (uint32_t)(end - text) + (end[blanks] == '\n' ? (uint32_t)blanks + 1 : 0);
}

/* The names of the modules are dropped with their directives, and so must be where they qualify a head. */
static void copy_unqualified(joiner *self, const fy_node *sentence, uint32_t *position) {
    const fy_node *written = fy_node_has_form(sentence, ":-", 2) ? sentence->children[0] : sentence;
    if (self->tree->syntax != FY_SYNTAX_PROLOG || !fy_node_has_form(written, ":", 2))
        return;
    copy(self, *position, written->children[0]->span.start);
    fy_text_add(self->out, "user");
    *position = written->children[0]->span.end;
}

static void copy_part(joiner *self, size_t number) {
    fy_source_part part = fy_source_get(self->game->source, number);
    uint32_t position = part.span.start, last = position;
    for (size_t i = 0; i < self->tree->sentences.count; i++) {
        const fy_node *sentence = self->tree->sentences.items[i];
        if (sentence->span.start < part.span.start || sentence->span.start >= part.span.end)
            continue;
        last = end_of(self, sentence);
        bool is_directive = fy_node_has_form(sentence, ":-", 1) || fy_node_has_form(sentence, "?-", 1);
        bool rewrites = is_directive && must_change(self, sentence->children[0]);
        if (!rewrites && !(self->game->start_given && defines_init(sentence))) {
            copy_unqualified(self, sentence, &position);
            continue;
        }
        copy(self, position, sentence->span.start);
        position = last;
        if (rewrites) {
            end_line(self->out);
            rewrite_directive(self, sentence->children[0], part.kind);
        }
    }
    /* What follows the last sentence is comments, or else Prolog's end_of_file, which would end the other files too. */
    bool ends_early = self->tree->syntax == FY_SYNTAX_PROLOG && strstr(self->game->source->text + last, "end_of_file");
    copy(self, position, ends_early ? FY_MAX(last, position) : part.span.end);
    end_line(self->out);
}

void fy_join_files(const fy_game *game, const fy_tree *tree, fy_text *out) {
    joiner self = {game, tree, out, "string"};
    for (size_t i = 0; i <= game->source->more.count; i++)
        if (fy_source_get(game->source, i).kind == FY_PART_GIVEN)
            copy_part(&self, i);
    for (size_t i = 0; game->start_given && i < game->initial.count; i++) {
        const fy_term *fact =
            fy_compound(game->terms, game->program.keywords[FY_INIT]->name, 1, &game->initial.items[i]);
        out->failed |= !fact;
        set_quoting(&self, "string");
        if (fact)
            fy_print_term(out, fact, tree->syntax, NULL);
        fy_text_add(out, tree->syntax == FY_SYNTAX_PROLOG ? ".\n" : "\n");
    }
}
