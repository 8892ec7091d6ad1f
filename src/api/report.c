/* Errors and diagnostics in their public form. */
#include "api/objects.h"
#include "syntax/render.h"

#include <stdio.h>

struct ferry_report {
    FY_VECTOR(ferry_diagnostic) entries;
    fy_text text;
    fy_arena files;
};

static const ferry_status public_statuses[] = {
    [FY_OK] = FERRY_OK,
    [FY_INVALID] = FERRY_ERR_INVALID,
    [FY_LIMIT] = FERRY_ERR_LIMIT,
    [FY_MEMORY] = FERRY_ERR_MEMORY,
    [FY_STOPPED] = FERRY_ERR_STOPPED,
    [FY_HORIZON] = FERRY_ERR_LIMIT,
};

static const ferry_severity public_severities[] = {
    [FY_ERROR] = FERRY_SEVERITY_ERROR,
    [FY_WARNING] = FERRY_SEVERITY_WARNING,
    [FY_NOTE] = FERRY_SEVERITY_NOTE,
};

static ferry_error public_error(const fy_source *source, const fy_error *cause) {
    fy_location where = cause->span.end > 0 ? fy_source_locate(source, cause->span) : (fy_location){0};
    ferry_error error = {.status = public_statuses[cause->status], .line = where.line, .column = where.column};
    fy_error placed = *cause;
    if (where.part > 0)
        fy_fail(&placed, cause->status, cause->span, "in %s: %s", where.file, cause->message);
    snprintf(error.message, sizeof error.message, "%s", placed.message);
    snprintf(error.help, sizeof error.help, "%s", cause->help);
    return error;
}

ferry_status fy_api_result(const fy_source *source, fy_status status, const fy_error *cause, ferry_error *error) {
    if (status != FY_OK && error)
        *error = public_error(source, cause);
    return public_statuses[status];
}

fy_status fy_api_first_error(const fy_diagnostics *diagnostics, fy_error *error) {
    for (size_t i = 0; diagnostics->status != FY_MEMORY && i < diagnostics->list.count; i++) {
        if (diagnostics->list.items[i].severity == FY_ERROR) {
            *error = diagnostics->list.items[i].detail;
            return error->status;
        }
    }
    return fy_out_of_memory(error);
}

ferry_report *fy_api_report(const fy_source *source, const fy_diagnostics *diagnostics) {
    ferry_report *report = FY_ALLOCATE(ferry_report, 1);
    if (!report)
        return NULL;
    fy_render_diagnostics(&report->text, source, diagnostics, false);
    if (report->text.failed || !FY_RESIZE(&report->entries, diagnostics->list.count)) {
        ferry_report_free(report);
        return NULL;
    }
    for (size_t i = 0; i < report->entries.count; i++) {
        const fy_diagnostic *entry = &diagnostics->list.items[i];
        const char *name = fy_source_locate(source, entry->detail.span).file;
        const char *file = name ? fy_arena_string(&report->files, name, strlen(name)) : "";
        if (!file) {
            ferry_report_free(report);
            return NULL;
        }
        report->entries.items[i] = (ferry_diagnostic){.severity = public_severities[entry->severity],
                                                      .code = entry->code ? entry->code : "",
                                                      .detail = public_error(source, &entry->detail),
                                                      .file = file};
    }
    return report;
}

const ferry_diagnostic *ferry_report_entry(const ferry_report *report, size_t index) {
    return index < report->entries.count ? &report->entries.items[index] : NULL;
}

const char *ferry_report_text(const ferry_report *report) {
    return fy_text_string(&report->text);
}

void ferry_report_free(ferry_report *report) {
    if (!report)
        return;
    free(report->entries.items);
    fy_text_free(&report->text);
    fy_arena_free(&report->files);
    free(report);
}
