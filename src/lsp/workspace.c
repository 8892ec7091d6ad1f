#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for realpath. */
#include "lsp/workspace.h"

#include "syntax/decode.h"
#include "syntax/files/directives.h"

#include <dirent.h>
#include <sys/stat.h>

/* A folder may hold anything, and is searched while someone types. */
enum { MOST_NEIGHBOURS = 1000, LARGEST_NEIGHBOUR = 1 << 20 };

static char *real_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : strdup(path);
}

static fy_document *find_path(const fy_workspace *workspace, const char *path) {
    for (size_t i = 0; i < workspace->documents.count; i++)
        if (strcmp(workspace->documents.items[i]->path, path) == 0)
            return workspace->documents.items[i];
    return NULL;
}

fy_document *fy_workspace_find(const fy_workspace *workspace, const char *uri) {
    for (size_t i = 0; uri && i < workspace->documents.count; i++)
        if (workspace->documents.items[i]->open && strcmp(workspace->documents.items[i]->uri, uri) == 0)
            return workspace->documents.items[i];
    return NULL;
}

/* Takes over both strings. */
static fy_status add_document(fy_workspace *workspace, char *uri, char *path, fy_document **document, fy_error *error) {
    *document = uri && path ? FY_ALLOCATE(fy_document, 1) : NULL;
    if (*document && FY_PUSH(&workspace->documents, *document)) {
        **document = (fy_document){.uri = uri, .path = path};
        return FY_OK;
    }
    free(*document);
    free(uri);
    free(path);
    return fy_out_of_memory(error);
}

fy_status fy_workspace_open(fy_workspace *workspace, const char *uri, fy_document **document, fy_error *error) {
    if ((*document = fy_workspace_find(workspace, uri)))
        return FY_OK;
    char *path = fy_path_of_uri(uri), *real = path ? real_path(path) : NULL;
    free(path);
    FY_TRY(add_document(workspace, strdup(uri), real, document, error));
    (*document)->open = true;
    return FY_OK;
}

void fy_workspace_tidy(fy_workspace *workspace) {
    size_t kept = 0;
    for (size_t i = 0; i < workspace->documents.count; i++)
        if (workspace->documents.items[i]->open)
            workspace->documents.items[kept++] = workspace->documents.items[i];
        else
            fy_document_free(workspace->documents.items[i]);
    workspace->documents.count = kept;
}

void fy_workspace_free(fy_workspace *workspace) {
    for (size_t i = 0; i < workspace->documents.count; i++)
        fy_document_free(workspace->documents.items[i]);
    free((void *)workspace->documents.items);
}

static bool is_small_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_NEIGHBOUR;
}

/* Sets *document to NULL if the file cannot be read, or does not hold `word`. */
static fy_status read_document(fy_workspace *workspace, const char *path, const char *word, fy_document **document,
                               fy_error *error) {
    char *real = real_path(path);
    FY_NEED(real, error);
    fy_source source = {0};
    fy_diagnostics ignored = {0};
    fy_text bytes = {0}, text = {0};
    fy_status status = FY_OK;
    if (!(*document = find_path(workspace, real)) && fy_source_read_bytes(&source, real, &bytes, &ignored) == FY_OK &&
        strstr(source.text, word)) {
        text = fy_recode("UTF-8", fy_encoding_of(bytes.bytes, bytes.length), bytes.bytes, bytes.length);
        size_t mark = strncmp(fy_text_string(&text), "\uFEFF", strlen("\uFEFF")) == 0 ? strlen("\uFEFF") : 0;
        status = add_document(workspace, fy_uri_of_path(real), strdup(real), document, error);
        if (status == FY_OK) /* An editor does not count the byte-order mark. */
            status =
                fy_document_set(*document, fy_text_string(&text) + mark, text.length - mark, workspace->syntax, error);
    }
    free(real);
    fy_text_free(&bytes);
    fy_text_free(&text);
    fy_source_free(&source);
    fy_diagnostics_free(&ignored);
    return status;
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* An edge from the file that includes to the one that is included. */
typedef struct {
    fy_document *from, *to;
} inclusion;

typedef struct {
    fy_workspace *workspace;
    FY_VECTOR(inclusion) inclusions;
    fy_text path;
    fy_error *error;
} search;

static fy_status link_to(search *self, fy_document *from, const fy_node *name) {
    for (size_t i = 0; name->kind == FY_NODE_LIST && i + 1 < name->count; i++)
        FY_TRY(link_to(self, from, name->children[i]));
    fy_document *to = NULL;
    if (fy_find_named_file(&self->path, from->path, name))
        FY_TRY(read_document(self->workspace, self->path.bytes, "", &to, self->error));
    FY_NEED(!to || FY_PUSH(&self->inclusions, (inclusion){from, to}), self->error);
    return FY_OK;
}

static fy_status link_directive(search *self, fy_document *from, fy_node *goal) {
    for (size_t i = 0; fy_node_named(goal, ",") && i < goal->count; i++)
        FY_TRY(link_directive(self, from, goal->children[i]));
    const fy_node *names = fy_files_named_by(goal);
    return names ? link_to(self, from, names) : FY_OK;
}

static bool has_rules_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && (strcmp(dot, ".gdl") == 0 || strcmp(dot, ".pl") == 0);
}

/* Reads the files beside a document that may have a directive. */
static fy_status read_neighbours(search *self, const fy_document *document) {
    int length = folder_length(document->path);
    fy_text_truncate(&self->path, 0);
    fy_text_format(&self->path, "%.*s", length, document->path);
    DIR *folder = opendir(fy_text_string(&self->path));
    fy_status status = FY_OK;
    const struct dirent *entry = NULL;
    for (size_t seen = 0; folder && status == FY_OK && seen < MOST_NEIGHBOURS && (entry = readdir(folder)); seen++) {
        fy_text_truncate(&self->path, (size_t)length);
        fy_text_add(&self->path, entry->d_name);
        if (has_rules_extension(entry->d_name) && is_small_file(fy_text_string(&self->path)))
            status =
                read_document(self->workspace, fy_text_string(&self->path), ":-", &(fy_document *){NULL}, self->error);
    }
    if (folder)
        closedir(folder);
    return status;
}

static bool has(const fy_documents *documents, const fy_document *document) {
    for (size_t i = 0; i < documents->count; i++)
        if (documents->items[i] == document)
            return true;
    return false;
}

/* Climbs by includes that are open before those that are not. A cycle of them ends the climb somewhere on it. */
static const fy_document *root_of(const search *self, const fy_document *document) {
    for (size_t steps = 0; steps < self->inclusions.count; steps++) {
        const fy_document *parent = NULL;
        for (const inclusion *edge = self->inclusions.items; edge < FY_END(&self->inclusions); edge++)
            if (edge->to == document && (!parent || (edge->from->open && !parent->open)))
                parent = edge->from;
        if (!parent)
            break;
        document = parent;
    }
    return document;
}

static fy_status gather(search *self, fy_document *document, fy_project *project) {
    const fy_documents *all = &self->workspace->documents;
    FY_TRY(read_neighbours(self, document));
    for (size_t i = 0; i < all->count; i++) { /* More are read as it goes. */
        const fy_tree *tree = &all->items[i]->tree;
        for (size_t k = 0; tree->syntax == FY_SYNTAX_PROLOG && k < tree->sentences.count; k++)
            if (fy_node_has_form(tree->sentences.items[k], ":-", 1))
                FY_TRY(link_directive(self, all->items[i], tree->sentences.items[k]->children[0]));
    }
    project->root = root_of(self, document);
    for (size_t i = 0; i < project->files.count; i++)
        for (const inclusion *edge = self->inclusions.items; edge < FY_END(&self->inclusions); edge++) {
            fy_document *member = project->files.items[i];
            fy_document *other = edge->from == member ? edge->to : edge->to == member ? edge->from : member;
            FY_NEED(has(&project->files, other) || FY_PUSH(&project->files, other), self->error);
        }
    return FY_OK;
}

fy_status fy_find_project(fy_workspace *workspace, fy_document *document, fy_project *project, fy_error *error) {
    *project = (fy_project){.root = document};
    FY_NEED(FY_PUSH(&project->files, document), error);
    search self = {.workspace = workspace, .error = error};
    fy_status status = document->tree.syntax == FY_SYNTAX_PROLOG ? gather(&self, document, project) : FY_OK;
    free(self.inclusions.items);
    fy_text_free(&self.path);
    return status;
}
