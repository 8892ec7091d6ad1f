/* ferry fmt: rule files in the standard layout. */
#include "cli/commands/commands.h"

#include "cli/load.h"
#include "cli/output/files.h"
#include "cli/output/inputs.h"
#include "format/format.h"
#include "syntax/render.h"
#include "json/values.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    fy_source source;
    fy_diagnostics diagnostics;
    fy_formatted formatted;
} rule_text;

static fy_status format_file(rule_text *file, fy_syntax syntax) {
    fy_text bytes = {0};
    fy_status status = fy_source_read_bytes(&file->source, file->path, &bytes, &file->diagnostics);
    if (status == FY_OK)
        status = fy_format(&file->source, bytes.bytes, bytes.length, syntax, &file->formatted, &file->diagnostics);
    fy_text_free(&bytes);
    return status;
}

static fy_status save(const rule_text *file, fy_error *error) {
    struct stat status;
    if (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode))
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "only a regular file can be rewritten");
    return fy_write_file(file->path, file->formatted.saved.bytes, file->formatted.saved.length, error);
}

static json_t *describe_error(const rule_text *file, json_t *entry) {
    for (size_t i = 0; i < file->diagnostics.list.count; i++) {
        const fy_diagnostic *fault = &file->diagnostics.list.items[i];
        if (fault->severity != FY_ERROR)
            continue;
        fy_location place = fy_source_locate(&file->source, fault->detail.span);
        entry = fy_json_set(entry, "error", fy_json_text(fault->detail.message));
        entry = fy_json_set(entry, "line", place.line > 0 ? json_integer(place.line) : json_null());
        return fy_json_set(entry, "column", place.line > 0 ? json_integer(place.column) : json_null());
    }
    return fy_json_set(entry, "error", json_string("out of memory"));
}

static json_t *describe(const rule_text *file, bool with_text) {
    json_t *entry = json_pack("{so}", "file", fy_json_text(file->path));
    if (file->diagnostics.status != FY_OK)
        return describe_error(file, entry);
    entry = fy_json_set(entry, "changed", json_boolean(file->formatted.changed));
    return with_text ? fy_json_set(entry, "text", json_string(file->formatted.text.bytes)) : entry;
}

static fy_exit report(rule_text *file, const fy_options *options, json_t **entries) {
    bool prints = !options->check && !options->write;
    fy_exit exit = fy_show_diagnostics(&file->source, &file->diagnostics);
    if (options->json) {
        *entries = fy_json_append(*entries, describe(file, prints));
    } else if (exit == FY_EXIT_YES && prints) {
        exit = fy_print_text(stdout, &file->formatted.text);
    } else if (exit == FY_EXIT_YES && file->formatted.changed) {
        fy_text line = {0};
        fy_render_harmless(&line, file->path, strlen(file->path));
        fy_text_add_char(&line, '\n');
        exit = fy_print_text(stdout, &line);
    }
    return exit == FY_EXIT_YES && options->check && file->formatted.changed ? FY_EXIT_NO : exit;
}

static fy_exit run_on(const char *path, const fy_options *options, json_t **entries) {
    rule_text file = {.path = path};
    fy_error error;
    if (format_file(&file, (fy_syntax)options->syntax) == FY_OK && options->write && file.formatted.changed &&
        save(&file, &error) != FY_OK)
        fy_report(&file.diagnostics, &error);
    fy_exit exit = report(&file, options, entries);
    fy_formatted_free(&file.formatted);
    fy_diagnostics_free(&file.diagnostics);
    fy_source_free(&file.source);
    return exit;
}

fy_exit fy_run_fmt(const fy_options *options) {
    if (options->check && options->write)
        return fy_usage_error("fmt", "give --check or --write, but not both");
    for (size_t i = 0; i < options->operands.count; i++) {
        fy_error error;
        if (options->write && strcmp(options->operands.items[i], "-") == 0)
            return fy_usage_error("fmt", "--write needs a file, not standard input");
        if (fy_check_not_output(options->operands.items[i], &error) != FY_OK)
            return fy_complain(&error);
    }
    json_t *entries = options->json ? json_array() : NULL;
    fy_exit worst = FY_EXIT_YES;
    for (size_t i = 0; i < options->operands.count; i++) {
        fy_exit exit = run_on(options->operands.items[i], options, &entries);
        worst = FY_MAX(worst, exit);
    }
    return options->json ? fy_json_print(json_pack("{so}", "files", entries), worst) : worst;
}
