#include "base/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_ERRORS = 20, MOST_WARNINGS = 200 };

static fy_error *add_entry(fy_diagnostics *diagnostics, fy_severity severity, const char *code, fy_status status) {
    if (severity == FY_ERROR)
        diagnostics->omitting = ++diagnostics->errors > MOST_ERRORS;
    if (severity == FY_WARNING)
        diagnostics->omitting = ++diagnostics->warnings > MOST_WARNINGS;
    if (diagnostics->status == FY_OK || status == FY_MEMORY)
        diagnostics->status = status;
    if (diagnostics->omitting) {
        diagnostics->omitted += severity != FY_NOTE;
        return &diagnostics->discarded;
    }
    if (!FY_PUSH(&diagnostics->list, (fy_diagnostic){.severity = severity, .code = code})) {
        diagnostics->status = FY_MEMORY;
        return &diagnostics->discarded;
    }
    return &diagnostics->list.items[diagnostics->list.count - 1].detail;
}

FY_VPRINTF(5)
static fy_error *add_message(fy_diagnostics *diagnostics, fy_severity severity, const char *code, fy_span span,
                             const char *format, va_list arguments) {
    fy_status status = severity == FY_ERROR ? FY_INVALID : FY_OK;
    fy_error *detail = add_entry(diagnostics, severity, code, status);
    char message[2 * sizeof detail->message];
    vsnprintf(message, sizeof message, format, arguments);
    fy_fail(detail, status, span, "%s", message);
    return detail;
}

fy_error *fy_report_error(fy_diagnostics *diagnostics, fy_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fy_error *detail = add_message(diagnostics, FY_ERROR, NULL, span, format, arguments);
    va_end(arguments);
    return detail;
}

fy_error *fy_report_warning(fy_diagnostics *diagnostics, const char *code, fy_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fy_error *detail = add_message(diagnostics, FY_WARNING, code, span, format, arguments);
    va_end(arguments);
    return detail;
}

fy_error *fy_report_note(fy_diagnostics *diagnostics, fy_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fy_error *detail = add_message(diagnostics, FY_NOTE, NULL, span, format, arguments);
    va_end(arguments);
    return detail;
}

fy_status fy_report(fy_diagnostics *diagnostics, const fy_error *error) {
    *add_entry(diagnostics, FY_ERROR, NULL, error->status) = *error;
    return diagnostics->status;
}

fy_status fy_report_out_of_memory(fy_diagnostics *diagnostics) {
    if (diagnostics->status != FY_MEMORY)
        fy_out_of_memory(add_entry(diagnostics, FY_ERROR, NULL, FY_MEMORY));
    return FY_MEMORY;
}

void fy_diagnostics_free(fy_diagnostics *diagnostics) {
    free(diagnostics->list.items);
    *diagnostics = (fy_diagnostics){0};
}
