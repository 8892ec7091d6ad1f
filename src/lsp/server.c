/* Takes each message to its handler, and keeps the diagnostics of open documents up to date. */
#include "lsp/server.h"

#include "config.h"
#include "lsp/jobs.h"
#include "lsp/requests.h"

#include <errno.h>
#include <poll.h>

enum { WHOLE_TEXT = 1, MOST_JOBS = 8, HOVER_SECONDS = 1 };

/* A change to rules may outdate many levels. They wait their turn behind this many jobs. */
enum { BUSY_JOBS = 2 };

#define PUBLISH "textDocument/publishDiagnostics"

typedef struct {
    const fy_lsp_options *options;
    FILE *out;
    fy_workspace workspace;
    fy_jobs jobs;
    fy_documents outdated;
    bool initialized, shut_down, exited;
} server;

typedef struct {
    const char *method;
    fy_lsp_answer *answer;
    bool runs_rules;
} request_row;

static const request_row request_table[] = {
    {"textDocument/definition", fy_lsp_definition, false},
    {"textDocument/references", fy_lsp_references, false},
    {"textDocument/rename", fy_lsp_rename, false},
    {"textDocument/documentSymbol", fy_lsp_symbols, false},
    {"textDocument/completion", fy_lsp_complete, false},
    {"textDocument/formatting", fy_lsp_format, false},
    {"textDocument/hover", fy_lsp_hover, true},
};

/* A request, or a check of a document, on its way to an answer. */
typedef struct {
    server *server;
    fy_lsp_request request;
    fy_lsp_answer *answer;
    json_t *id;
    bool plays;
} task;

static fy_status prepare(task *work, double seconds, fy_error *error) {
    fy_lsp_request *request = &work->request;
    request->settings = work->server->options->settings;
    request->budget = work->server->options->budget;
    request->budget.deadline = fy_wall_seconds() + seconds;
    FY_TRY(fy_find_project(&work->server->workspace, request->document, &request->project, error));
    if (!work->id)
        return FY_OK;
    FY_TRY(fy_find_occurrences(&request->project, &request->occurrences, error));
    uint32_t offset = fy_document_offset(request->document, json_object_get(request->parameters, "position"));
    request->subject = fy_occurrence_at(&request->occurrences, request->document, offset);
    return FY_OK;
}

static void release(task *work) {
    free((void *)work->request.project.files.items);
    free(work->request.occurrences.items);
}

static json_t *respond(task *work) {
    fy_error error;
    json_t *result = NULL;
    fy_status status = prepare(work, HOVER_SECONDS, &error);
    if (status == FY_OK)
        status = work->answer(&work->request, &result, &error);
    release(work);
    return status == FY_OK ? fy_lsp_result(work->id, result) : fy_lsp_error(work->id, FY_LSP_FAILED, error.message);
}

static void respond_in_job(void *context, FILE *out) {
    fy_job_send(out, respond(context));
}

/* What reading finds comes first, since play takes seconds. */
static void check_in_job(void *context, FILE *out) {
    task *work = context;
    fy_error error;
    json_t *findings = NULL;
    if (prepare(work, work->server->options->seconds, &error) == FY_OK &&
        fy_lsp_findings_from_reading(&work->request, &findings, &error) == FY_OK) {
        fy_job_send(out, fy_lsp_notification(PUBLISH, findings));
        if (work->plays && fy_lsp_findings_from_play(&work->request, &findings, &error) == FY_OK)
            fy_job_send(out, fy_lsp_notification(PUBLISH, findings));
    }
    release(work);
}

static void cancel_check(server *self, const fy_document *document) {
    for (size_t i = self->jobs.count; i-- > 0;)
        if (self->jobs.items[i].subject == document)
            fy_job_end(&self->jobs, i, FY_LSP_CANCELLED, self->out);
    for (size_t i = self->outdated.count; i-- > 0;)
        if (self->outdated.items[i] == document)
            self->outdated.items[i] = self->outdated.items[--self->outdated.count];
}

static fy_status start_check(server *self, fy_document *document, bool plays, fy_error *error) {
    cancel_check(self, document);
    task work = {self, {.document = document}, .plays = plays};
    return fy_job_start(&self->jobs, (fy_job){.subject = document}, check_in_job, &work, error);
}

static fy_status outdate_relatives(server *self, fy_document *document, fy_error *error) {
    if (self->workspace.documents.count == 1)
        return FY_OK;
    fy_project project;
    fy_status status = fy_find_project(&self->workspace, document, &project, error);
    for (size_t i = 1; status == FY_OK && i < project.files.count; i++) {
        cancel_check(self, project.files.items[i]);
        if (project.files.items[i]->open && !FY_PUSH(&self->outdated, project.files.items[i]))
            status = fy_out_of_memory(error);
    }
    free((void *)project.files.items);
    return status;
}

static const char *uri_in(const json_t *parameters) {
    return json_string_value(json_object_get(json_object_get(parameters, "textDocument"), "uri"));
}

static fy_status set_text(server *self, fy_document *document, const json_t *parameters, const json_t *holder,
                          fy_error *error) {
    const json_t *text = json_object_get(holder, "text");
    document->version = json_integer_value(json_object_get(json_object_get(parameters, "textDocument"), "version"));
    FY_TRY(fy_document_set(document, json_is_string(text) ? json_string_value(text) : "", json_string_length(text),
                           self->workspace.syntax, error));
    FY_TRY(start_check(self, document, false, error));
    return outdate_relatives(self, document, error);
}

static fy_status close_document(server *self, fy_document *document, fy_error *error) {
    cancel_check(self, document);
    document->open = false;
    fy_lsp_send(self->out, fy_lsp_notification(PUBLISH, json_pack("{ss s[]}", "uri", document->uri, "diagnostics")));
    return outdate_relatives(self, document, error); /* Unsaved changes are gone. */
}

static fy_status take_notice(server *self, const char *method, const json_t *parameters, fy_error *error) {
    for (size_t i = self->jobs.count; strcmp(method, "$/cancelRequest") == 0 && i-- > 0;)
        if (json_equal(self->jobs.items[i].id, json_object_get(parameters, "id")))
            fy_job_end(&self->jobs, i, FY_LSP_CANCELLED, self->out);
    const char *uri = uri_in(parameters);
    fy_document *document = fy_workspace_find(&self->workspace, uri);
    if (uri && strcmp(method, "textDocument/didOpen") == 0) {
        FY_TRY(fy_workspace_open(&self->workspace, uri, &document, error));
        return set_text(self, document, parameters, json_object_get(parameters, "textDocument"), error);
    }
    const json_t *changes = json_object_get(parameters, "contentChanges");
    const json_t *last = json_array_get(changes, json_array_size(changes) - 1);
    bool whole = json_is_string(json_object_get(last, "text")) && !json_is_object(json_object_get(last, "range"));
    if (document && whole && strcmp(method, "textDocument/didChange") == 0)
        return set_text(self, document, parameters, last, error);
    if (document && strcmp(method, "textDocument/didSave") == 0)
        return start_check(self, document, true, error);
    if (document && strcmp(method, "textDocument/didClose") == 0)
        return close_document(self, document, error);
    return FY_OK;
}

static json_t *capabilities(void) {
    return json_pack("{s{s{sb si sb} sb sb sb sb sb sb s{}} s{ss ss}}", "capabilities", "textDocumentSync", "openClose",
                     true, "change", WHOLE_TEXT, "save", true, "definitionProvider", true, "referencesProvider", true,
                     "renameProvider", true, "hoverProvider", true, "documentSymbolProvider", true,
                     "documentFormattingProvider", true, "completionProvider", "serverInfo", "name", "ferry", "version",
                     FY_VERSION);
}

/* NULL if a job will answer. */
static json_t *take_request(server *self, json_t *id, const char *method, const json_t *parameters) {
    if (self->shut_down)
        return fy_lsp_error(id, FY_LSP_INVALID_REQUEST, "the server has shut down");
    if (strcmp(method, "initialize") == 0 && (self->initialized = true))
        return fy_lsp_result(id, capabilities());
    if (!self->initialized)
        return fy_lsp_error(id, FY_LSP_NOT_INITIALIZED, "the first request must be initialize");
    if (strcmp(method, "shutdown") == 0 && (self->shut_down = true))
        return fy_lsp_result(id, json_null());
    const request_row *row = request_table;
    while (row < request_table + FY_COUNT(request_table) && strcmp(row->method, method) != 0)
        row++;
    if (row == request_table + FY_COUNT(request_table))
        return fy_lsp_error(id, FY_LSP_UNKNOWN_METHOD, "ferry does not answer this method");
    task work = {self,
                 {parameters, .document = fy_workspace_find(&self->workspace, uri_in(parameters))},
                 row->answer,
                 id,
                 false};
    if (!work.request.document)
        return fy_lsp_error(id, FY_LSP_INVALID_PARAMETERS, "the request names no open document");
    if (!row->runs_rules)
        return respond(&work);
    fy_error error = {.message = "too many requests are under way"};
    if (self->jobs.count < MOST_JOBS &&
        fy_job_start(&self->jobs, (fy_job){.id = id}, respond_in_job, &work, &error) == FY_OK)
        return NULL;
    return fy_lsp_error(id, FY_LSP_FAILED, error.message);
}

static void show_failure(const server *self, fy_status status, const fy_error *error) {
    if (status != FY_OK)
        fy_lsp_send(self->out, fy_lsp_notification("window/showMessage", json_pack("{si so}", "type", 1, "message",
                                                                                   fy_json_text(error->message))));
}

static void take_message(server *self, json_t *message) {
    json_t *id = json_object_get(message, "id");
    const char *method = json_string_value(json_object_get(message, "method"));
    const json_t *parameters = json_object_get(message, "params");
    fy_error error;
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return; /* A response, though nothing was asked. */
    if (!method)
        fy_lsp_send(self->out, fy_lsp_error(id, FY_LSP_INVALID_REQUEST, "the message has no method"));
    else if (id)
        fy_lsp_send(self->out, take_request(self, id, method, parameters));
    else if (strcmp(method, "exit") == 0)
        self->exited = true;
    else if (self->initialized && !self->shut_down)
        show_failure(self, take_notice(self, method, parameters, &error), &error);
    fy_workspace_tidy(&self->workspace);
}

/* Waits for input or for a job, and deals with what came. False when the input has ended. */
static bool take_turn(server *self, int input, fy_inbox *inbox) {
    fy_error error;
    while (self->outdated.count > 0 && self->jobs.count < BUSY_JOBS)
        show_failure(self, start_check(self, self->outdated.items[0], false, &error), &error);
    struct pollfd sources[1 + MOST_JOBS] = {{.fd = input, .events = POLLIN}};
    size_t watched = FY_MIN(self->jobs.count, (size_t)MOST_JOBS);
    for (size_t i = 0; i < watched; i++)
        sources[1 + i] = (struct pollfd){.fd = self->jobs.items[i].output, .events = POLLIN};
    if (poll(sources, 1 + watched, -1) < 0)
        return errno == EINTR;
    for (size_t i = watched; i-- > 0;)
        if (sources[1 + i].revents && !fy_job_forward(&self->jobs.items[i], self->out))
            fy_job_end(&self->jobs, i, FY_LSP_FAILED, self->out);
    bool more = !sources[0].revents || fy_read_some(input, &inbox->bytes);
    for (json_t *message; !self->exited && fy_inbox_take(inbox, &message, &error); json_decref(message))
        if (message)
            take_message(self, message);
        else
            fy_lsp_send(self->out, fy_lsp_error(NULL, FY_LSP_PARSE_ERROR, error.message));
    return more;
}

bool fy_lsp_serve(int input, FILE *out, const fy_lsp_options *options) {
    server self = {.options = options, .out = out, .workspace.syntax = options->syntax};
    fy_inbox inbox = {0};
    while (!self.exited && !ferror(out) && take_turn(&self, input, &inbox))
        continue;
    while (self.jobs.count > 0)
        fy_job_end(&self.jobs, 0, FY_LSP_CANCELLED, out);
    free(self.jobs.items);
    free((void *)self.outdated.items);
    fy_workspace_free(&self.workspace);
    fy_text_free(&inbox.bytes);
    return self.shut_down;
}
