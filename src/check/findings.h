/* What the checker has found. Failure is sticky, so its parts add findings without checking. */
#ifndef FY_CHECK_FINDINGS_H
#define FY_CHECK_FINDINGS_H

#include "base/diagnostics.h"
#include "syntax/term.h"

typedef enum {
    FY_NO_LEGAL_MOVE,
    FY_NO_GOAL,
    FY_MANY_GOALS,
    FY_GOAL_OUT_OF_RANGE,
    FY_UNWINNABLE,
    FY_RULE_ERROR,
    FY_UNSEEN_LEGALITY,
    /* The rest are warnings. */
    FY_MAY_NOT_END,
    FY_UNUSED_RELATION,
    FY_UNUSED_RULE,
    FY_NEVER_TRUE,
    FY_SINGLETON_VARIABLE,
    FY_ARITY_MISMATCH,
    FY_NOT_A_ROLE,
    FY_BAD_DECLARATION,
    FY_UNDECLARED_MOVE,
    FY_UNDECLARED_FACT,
    FY_ORDER_DEPENDENT,
    FY_UNUSED_CONTROL,
    FY_FROM_LOADING, /* It brings its own code. */
    FY_FINDING_KIND_COUNT
} fy_finding_kind;

typedef struct {
    fy_finding_kind kind;
    fy_diagnostic diagnostic;
    FY_VECTOR(fy_diagnostic) notes;

    bool played;               /* It was met in play, at the end of `line`. */
    bool shortest;             /* No shorter line shows it. */
    fy_term_vector line;       /* By ply, then role. */
    fy_term_vector other_line; /* One that a role cannot tell from it, or none. */
    uint64_t subject;          /* Findings of one kind that were met in play are the same if this is. */
} fy_finding;

/* A zeroed list is empty. */
typedef struct {
    FY_VECTOR(fy_finding) list;
    size_t counts[FY_FINDING_KIND_COUNT];
    size_t omitted; /* Beyond the number of one kind that is worth reading. */
    bool failed;    /* Memory ran out. */
    fy_finding discarded;
} fy_findings;

/* The finding is never NULL, and is valid until the next is added. */
fy_finding *fy_add_finding(fy_findings *findings, fy_finding_kind kind, fy_span span, const char *format, ...)
    FY_PRINTF(4);
fy_finding *fy_add_rule_error(fy_findings *findings, fy_finding_kind kind, const fy_error *cause);
void fy_add_note(fy_findings *findings, fy_finding *finding, fy_span span, const char *format, ...) FY_PRINTF(4);

/* Where in play something was met. */
typedef struct {
    uint64_t subject;
    const fy_term_vector *line;
    bool shortest;
} fy_witness;

/* Gives the latest finding a copy of its line. Of two with one kind and subject, that with the shorter line stays. */
void fy_set_witness(fy_findings *findings, fy_finding *finding, fy_witness witness);

/* Moves all of `others` into `findings`, and frees it. */
void fy_findings_merge(fy_findings *findings, fy_findings *others);
/* Its own code, or one for whatever else loading reports. */
const char *fy_finding_code(const fy_diagnostic *diagnostic);
void fy_findings_import(fy_findings *findings, const fy_diagnostics *warnings);

void fy_findings_drop(fy_findings *findings, fy_finding_kind kind);
void fy_findings_sort(fy_findings *findings);
size_t fy_findings_count(const fy_findings *findings, fy_severity severity);
void fy_findings_free(fy_findings *findings);

#endif
