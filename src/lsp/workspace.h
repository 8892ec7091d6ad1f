/* The documents that are open, and the files that belong with each because one includes another. */
#ifndef FY_LSP_WORKSPACE_H
#define FY_LSP_WORKSPACE_H

#include "lsp/document.h"

typedef FY_VECTOR(fy_document *) fy_documents;

/* Set the syntax, and zero the rest. */
typedef struct {
    fy_syntax syntax;
    fy_documents documents;
} fy_workspace;

/* NULL unless it is open. */
fy_document *fy_workspace_find(const fy_workspace *workspace, const char *uri);
/* The same, but adds an empty one if need be. */
fy_status fy_workspace_open(fy_workspace *workspace, const char *uri, fy_document **document, fy_error *error);
/* Frees the documents that are not open. */
void fy_workspace_tidy(fy_workspace *workspace);
void fy_workspace_free(fy_workspace *workspace);

/* Free `files.items` whatever the result of finding one. */
typedef struct {
    fy_documents files;      /* The document first, and then all that are linked to it by includes, either way. */
    const fy_document *root; /* The game to load for it: itself, unless something includes it. */
} fy_project;

/* A file that includes another is found if it is open, or in the same folder. */
fy_status fy_find_project(fy_workspace *workspace, fy_document *document, fy_project *project, fy_error *error);

#endif
