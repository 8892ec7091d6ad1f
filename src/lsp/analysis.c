/* What can be said of a document only by loading its game: findings, and a relation's answers. */
#include "lsp/requests.h"

#include "session/ask.h"
#include "session/search.h"
#include "syntax/print.h"

enum { LSP_ERROR = 1, LSP_WARNING = 2, MOST_ANSWERS = 12, MOST_MOVES = 200 };

typedef struct {
    const fy_lsp_request *request;
    fy_rule_file file;
    fy_session session;
} analysis;

/* A file may be open under another of its names. */
static const fy_document *document_named(const fy_project *project, const char *path) {
    fy_file_identity identity = fy_identify_file(path);
    for (size_t i = 0; i < project->files.count; i++)
        if (strcmp(project->files.items[i]->path, path) == 0 ||
            fy_same_file(identity, fy_identify_file(project->files.items[i]->path)))
            return project->files.items[i];
    return NULL;
}

static const fy_text *unsaved_text(const void *context, const char *path) {
    const fy_document *document = document_named(context, path);
    return document ? &document->text : NULL;
}

/* The session has no game unless the rules load. Free *self whatever the result. */
static fy_status load(analysis *self, const fy_lsp_request *request, fy_error *error) {
    *self = (analysis){.request = request, .session = {.settings = request->settings, .budget = request->budget}};
    fy_rule_input input = {.rules = &(fy_text_input){.path = request->project.root->path},
                           .count = 1,
                           .syntax = request->project.root->tree.syntax,
                           .unsaved = {unsaved_text, &request->project}};
    fy_status status = fy_rule_file_load(&self->file, &input, &request->budget);
    return status == FY_OK ? fy_session_open(&self->session, &self->file, error) : FY_OK;
}

static void analysis_free(analysis *self) {
    fy_session_free(&self->session);
    fy_rule_file_free(&self->file);
}

typedef struct {
    const fy_document *document; /* NULL if it is none of the project's. */
    fy_span span;
} place;

static place place_of(const analysis *self, fy_span span) {
    const fy_source *source = &self->file.source;
    fy_source_part part = fy_source_get(source, span.end ? fy_source_part_at(source, span.start) : 0);
    return (place){document_named(&self->request->project, part.name ? part.name : ""),
                   span.end ? (fy_span){span.start - part.span.start, span.end - part.span.start} : span};
}

static json_t *add_related(json_t *related, const analysis *self, const fy_error *note) {
    place where = place_of(self, note->span);
    return fy_json_append(
        related, json_pack("{so so}", "location",
                           fy_document_location(where.document ? where.document : self->request->document, where.span),
                           "message", fy_json_text(note->message)));
}

/* Where the document includes the file that holds a span, or else its start. */
static fy_span directive_for(const analysis *self, fy_span span) {
    const fy_source *source = &self->file.source;
    while (span.end > 0 && place_of(self, span).document != self->request->document)
        span = fy_source_get(source, fy_source_part_at(source, span.start)).named_at;
    return place_of(self, span).span;
}

static void add_line(fy_text *out, const fy_game *game, const fy_finding *finding) {
    size_t roles = game->roles.count, length = finding->line.count / roles;
    fy_text_add(out, length == 0 ? "\nat the start" : "\nafter:");
    for (size_t i = 0; i < FY_MIN(length, (size_t)MOST_MOVES) * roles; i++) {
        if (i % roles == 0)
            fy_text_format(out, " %zu.", i / roles + 1);
        fy_text_add(out, i % roles == 0 ? " " : ", ");
        fy_print_term(out, finding->line.items[i], game->program.syntax, NULL);
    }
    if (length > MOST_MOVES)
        fy_text_format(out, " and %zu more", length - MOST_MOVES);
}

/* A warning is shown only in its own file. An error in another spoils this one too, so it is shown here as well. */
static json_t *add_finding(json_t *list, const analysis *self, const fy_finding *finding) {
    const fy_diagnostic *diagnostic = &finding->diagnostic;
    place where = place_of(self, diagnostic->detail.span);
    bool here = where.document == self->request->document;
    if (!here && diagnostic->severity != FY_ERROR)
        return list;
    fy_text message = {0};
    if (!here)
        fy_text_format(&message, "in %s: ", where.document ? where.document->path : "another file");
    fy_text_add(&message, diagnostic->detail.message);
    if (finding->played)
        add_line(&message, self->file.game, finding);
    if (*diagnostic->detail.help)
        fy_text_format(&message, "\nhelp: %s", diagnostic->detail.help);
    json_t *related = here ? json_array() : add_related(json_array(), self, &diagnostic->detail);
    for (size_t i = 0; i < finding->notes.count; i++)
        related = add_related(related, self, &finding->notes.items[i].detail);
    json_t *item =
        json_pack("{so si ss ss so so}", "range",
                  fy_document_range(self->request->document, directive_for(self, diagnostic->detail.span)), "severity",
                  diagnostic->severity == FY_ERROR ? LSP_ERROR : LSP_WARNING, "source", "ferry", "code",
                  diagnostic->code, "message", fy_json_text(fy_text_string(&message)), "relatedInformation", related);
    fy_text_free(&message);
    return fy_json_append(list, item);
}

static fy_status find(const fy_lsp_request *request, bool plays, json_t **result, fy_error *error) {
    analysis self;
    fy_check_report report = {0};
    fy_status status = load(&self, request, error);
    if (status == FY_OK && self.session.game && plays)
        status = fy_session_check(&self.session, (fy_check_options){0}, &report, error);
    else if (self.session.game)
        fy_check_by_reading(self.session.game, NULL, &self.file.diagnostics, &report.findings);
    else
        fy_findings_import(&report.findings, &self.file.diagnostics);
    if (status == FY_INVALID || status == FY_LIMIT) /* A rule fails in the first state. */
        fy_add_rule_error(&report.findings, FY_RULE_ERROR, error);
    json_t *list = json_array();
    for (size_t i = 0; i < report.findings.list.count; i++)
        list = add_finding(list, &self, &report.findings.list.items[i]);
    fy_check_report_free(&report);
    analysis_free(&self);
    const fy_document *document = request->document;
    FY_NEED(*result = json_pack("{ss sI so}", "uri", document->uri, "version", document->version, "diagnostics", list),
            error);
    return FY_OK;
}

fy_status fy_lsp_findings_from_reading(const fy_lsp_request *request, json_t **result, fy_error *error) {
    return find(request, false, result, error);
}

fy_status fy_lsp_findings_from_play(const fy_lsp_request *request, json_t **result, fy_error *error) {
    return find(request, true, result, error);
}

/* The relation with all its arguments free, as one would type it. */
static void add_goal(fy_text *out, const fy_game *game, const fy_occurrence *relation) {
    fy_syntax syntax = game->program.syntax;
    bool kif = syntax == FY_SYNTAX_KIF, compound = relation->arity > 0;
    const fy_term *name = fy_atom(game->terms, relation->name);
    fy_text_add(out, kif && compound ? "(" : "");
    if (name)
        fy_print_term(out, name, syntax, NULL);
    for (uint32_t i = 0; i < relation->arity; i++)
        fy_text_format(out, kif ? "%s?x%u" : "%sX%u", kif ? " " : i == 0 ? "(" : ", ", i);
    fy_text_add(out, compound ? ")" : "");
}

static void add_answers(fy_text *out, analysis *self, const fy_occurrence *relation) {
    const fy_game *game = self->session.game;
    fy_text goal = {0};
    add_goal(&goal, game, relation);
    fy_inquiry inquiry;
    fy_error error = {.message = "it cannot be asked alone"};
    fy_status status = fy_session_ask(&self->session, fy_text_string(&goal), &inquiry, &error);
    size_t count = status == FY_OK ? inquiry.answers.count : 0;
    if (status != FY_OK)
        fy_text_format(out, "Its answers at the start are not listed: %s", error.message);
    else if (relation->arity == 0 || count == 0)
        fy_text_add(out, count > 0 ? "It holds at the start." : "It does not hold at the start.");
    else
        fy_text_format(out, "%zu answer%s at the start:", count, count == 1 ? "" : "s");
    for (size_t i = 0; relation->arity > 0 && i < FY_MIN(count, (size_t)MOST_ANSWERS); i++) {
        const fy_term *answer = inquiry.answers.items[i];
        answer = fy_compound(game->terms, fy_atom(game->terms, relation->name), answer->arity, answer->args);
        fy_text_format(out, "\n  %s", answer ? fy_brief(answer, game->program.syntax).text : "");
    }
    fy_text_add(out, count > MOST_ANSWERS ? "\n  ..." : "");
    fy_inquiry_free(&inquiry);
    fy_text_free(&goal);
}

static fy_status describe(fy_text *out, const fy_lsp_request *request, const fy_occurrence *subject, fy_error *error) {
    size_t rules = 0;
    for (size_t i = 0; i < request->occurrences.count; i++)
        rules += request->occurrences.items[i].defines && fy_same_name(&request->occurrences.items[i], subject);
    fy_syntax syntax = request->document->tree.syntax;
    const fy_builtin *builtin = rules == 0 ? fy_builtin_find(syntax, subject->name, subject->arity) : NULL;
    if (builtin) {
        fy_add_modes(out, builtin, "\n");
        fy_text_add(out, "\nA built-in. Arguments marked + must have values.");
        return FY_OK;
    }
    const char *meaning = fy_keyword_meaning(subject->name, syntax);
    if (meaning)
        fy_text_format(out, "%s\n", meaning);
    else
        fy_text_format(out, "%s/%u\n", subject->name, subject->arity);
    if (rules == 0 && strcmp(subject->name, "true") != 0)
        return FY_OK;
    analysis self;
    fy_status status = load(&self, request, error);
    if (self.session.game)
        add_answers(out, &self, subject);
    else
        fy_text_add(out, "Its answers will be listed once the rules load.");
    analysis_free(&self);
    return status;
}

/* In plain text, so that nothing from the rules is taken for markup. */
fy_status fy_lsp_hover(const fy_lsp_request *request, json_t **result, fy_error *error) {
    *result = json_null();
    if (!request->subject || request->subject->kind != FY_NAMES_RELATION)
        return FY_OK;
    fy_text text = {0};
    fy_status status = describe(&text, request, request->subject, error);
    if (status == FY_OK)
        *result =
            json_pack("{s{ss so}}", "contents", "kind", "plaintext", "value", fy_json_text(fy_text_string(&text)));
    fy_text_free(&text);
    return status;
}
