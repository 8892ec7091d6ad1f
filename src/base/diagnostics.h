/* Everything that one pass over a rule file has to say about it. A zeroed list is empty. */
#ifndef FY_BASE_DIAGNOSTICS_H
#define FY_BASE_DIAGNOSTICS_H

#include "base/error.h"
#include "base/vector.h"

typedef enum { FY_ERROR, FY_WARNING, FY_NOTE } fy_severity; /* A note belongs to the entry before it. */

typedef struct {
    fy_severity severity;
    const char *code; /* A finding code such as "undefined-relation", or NULL. Static. */
    fy_error detail;
} fy_diagnostic;

typedef struct {
    FY_VECTOR(fy_diagnostic) list;
    fy_status status; /* Of the first error; FY_MEMORY once any allocation has failed. */
    size_t errors, warnings;
    size_t omitted;     /* Errors and warnings beyond the number that is worth reading. */
    bool omitting;      /* The latest of them was omitted, so its notes are too. */
    fy_error discarded; /* Where an omitted entry is written. */
} fy_diagnostics;

/* Each returns the entry's detail, never NULL, for fy_suggest. It is valid until the next entry is added. */
fy_error *fy_report_error(fy_diagnostics *diagnostics, fy_span span, const char *format, ...) FY_PRINTF(3);
fy_error *fy_report_warning(fy_diagnostics *diagnostics, const char *code, fy_span span, const char *format, ...)
    FY_PRINTF(4);
fy_error *fy_report_note(fy_diagnostics *diagnostics, fy_span span, const char *format, ...) FY_PRINTF(3);

/* These two add an error of any status, and return `diagnostics->status`. */
fy_status fy_report(fy_diagnostics *diagnostics, const fy_error *error);
fy_status fy_report_out_of_memory(fy_diagnostics *diagnostics);

void fy_diagnostics_free(fy_diagnostics *diagnostics);

#endif
