/* The answers to an editor's requests about a document. */
#ifndef FY_LSP_REQUESTS_H
#define FY_LSP_REQUESTS_H

#include "lsp/occurrences.h"
#include "session/session.h"

typedef struct {
    const json_t *parameters;
    fy_document *document;
    fy_project project;
    fy_occurrences occurrences;
    const fy_occurrence *subject; /* At the request's position, or NULL. */

    /* For the work that runs the rules. */
    fy_settings settings;
    fy_budget budget;
} fy_lsp_request;

typedef fy_status fy_lsp_answer(const fy_lsp_request *request, json_t **result, fy_error *error);

fy_lsp_answer fy_lsp_definition, fy_lsp_references, fy_lsp_rename, fy_lsp_symbols, fy_lsp_format; /* navigation.c */
fy_lsp_answer fy_lsp_complete;                                                                    /* completion.c */

/* NULL unless it is a keyword. */
const char *fy_keyword_meaning(const char *name, fy_syntax syntax);
/* Appends each way of calling it, as "between(+, +, ?)", with `separator` between them. */
void fy_add_modes(fy_text *out, const fy_builtin *builtin, const char *separator);

/* analysis.c. These run the rules, and so may be slow. The last two give the parameters of publishDiagnostics. */
fy_lsp_answer fy_lsp_hover, fy_lsp_findings_from_reading, fy_lsp_findings_from_play;

#endif
