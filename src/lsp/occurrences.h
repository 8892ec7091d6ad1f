/* Every place where a project's files write a name. It is read off the trees, so the rules need not load. */
#ifndef FY_LSP_OCCURRENCES_H
#define FY_LSP_OCCURRENCES_H

#include "lsp/workspace.h"

/* A relation and a term may share a name and still be two things, as `cell` is in `cell(X) :- true(cell(X))`. */
typedef enum { FY_NAMES_RELATION, FY_NAMES_TERM, FY_NAMES_VARIABLE } fy_name_kind;

typedef struct {
    const fy_document *document;
    const fy_node *sentence;
    fy_span span; /* Of the name alone. */
    const char *name;
    uint32_t arity; /* With the arguments that a closure or a grammar rule is given later. */
    fy_name_kind kind;
    bool defines; /* It is the head of a rule, a term that a keyword's rule makes, or a variable's first. */
} fy_occurrence;

typedef FY_VECTOR(fy_occurrence) fy_occurrences;

/* File by file. Free `occurrences->items` whatever the result. */
fy_status fy_find_occurrences(const fy_project *project, fy_occurrences *occurrences, fy_error *error);

bool fy_same_name(const fy_occurrence *left, const fy_occurrence *right);

/* The name at an offset, or NULL. In a sentence that does not parse, it is a relation that is spelt as the word there.
 */
const fy_occurrence *fy_occurrence_at(const fy_occurrences *occurrences, const fy_document *document, uint32_t offset);

#endif
