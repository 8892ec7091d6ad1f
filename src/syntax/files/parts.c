/* A source of several files. */
#include "syntax/source.h"
#include "syntax/unicode.h"

#include <sys/stat.h>
#include <unistd.h>

static const char separator[] = {'\0', '\n'};

fy_file_identity fy_identify_file(const char *path) {
    struct stat status;
    bool found = (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;
    return found ? (fy_file_identity){true, status.st_dev, status.st_ino} : (fy_file_identity){0};
}

bool fy_source_has_file(const fy_source *source, fy_file_identity file) {
    for (size_t i = 0; i <= source->more.count; i++)
        if (fy_same_file(fy_source_get(source, i).identity, file))
            return true;
    return false;
}

/* Takes over the name of `file`, and a copy of its text unless that is unreadable. */
static fy_status append(fy_source *source, fy_source *file, fy_source_part part, fy_error *error) {
    size_t start = source->size + sizeof separator, size = part.unreadable ? 0 : file->size;
    if (start + size > FY_MAX_SOURCE_BYTES)
        return fy_fail(error, FY_LIMIT, part.named_at, "the files together are larger than the limit of %d MiB",
                       FY_MAX_SOURCE_BYTES >> 20);
    char *text = realloc(source->text, start + size + 1);
    FY_NEED(text, error);
    source->text = text;
    size_t lines = part.unreadable ? 0 : file->line_starts.count;
    FY_NEED(FY_RESERVE(&source->line_starts, source->line_starts.count + lines) &&
                FY_RESERVE(&source->more, source->more.count + 1),
            error);
    memcpy(text + source->size, separator, sizeof separator);
    memcpy(text + start, part.unreadable ? "" : file->text, size + 1);
    source->size = start + size;
    for (size_t i = 0; i < lines; i++)
        source->line_starts.items[source->line_starts.count++] = (uint32_t)start + file->line_starts.items[i];
    part.span = (fy_span){(uint32_t)start, (uint32_t)source->size};
    source->more.items[source->more.count++] = part;
    file->name = NULL;
    return FY_OK;
}

fy_status fy_source_add(fy_source *source, const fy_text_input *input, const char *name, fy_part_kind kind,
                        fy_span named_at, fy_diagnostics *diagnostics) {
    fy_source file;
    fy_diagnostics reading = {0};
    fy_status status = fy_source_open(&file, input, name, source->unsaved, &reading);
    fy_source_part part = {file.name, file.identity, kind, named_at, .unreadable = status != FY_OK};
    fy_error error;
    if (reading.status == FY_MEMORY) {
        status = fy_report_out_of_memory(diagnostics);
    } else if (append(source, &file, part, &error) != FY_OK) {
        status = fy_report(diagnostics, &error);
    } else if (status != FY_OK) {
        const fy_error *cause = &reading.list.items[0].detail;
        if (named_at.end > 0)
            fy_fail(&error, status, named_at, "cannot load %s: %s", part.name, cause->message);
        else
            fy_fail(&error, status, source->more.items[source->more.count - 1].span, "%s", cause->message);
        fy_suggest(&error, "%s", cause->help);
        fy_report(diagnostics, &error);
    }
    fy_diagnostics_free(&reading);
    fy_source_free(&file);
    return status;
}

fy_source_part fy_source_get(const fy_source *source, size_t part) {
    if (part > 0)
        return source->more.items[part - 1];
    size_t end = source->more.count > 0 ? source->more.items[0].span.start - sizeof separator : source->size;
    return (fy_source_part){source->name, source->identity, FY_PART_GIVEN, .span = {0, (uint32_t)end}};
}

size_t fy_source_part_at(const fy_source *source, uint32_t offset) {
    size_t part = source->more.count;
    while (part > 0 && source->more.items[part - 1].span.start > offset)
        part--;
    return part;
}

/* The parts that are given come first, and any other after the one that names it. */
bool fy_source_precedes(const fy_source *source, uint32_t left, uint32_t right) {
    for (;;) {
        size_t left_part = fy_source_part_at(source, left), right_part = fy_source_part_at(source, right);
        fy_span named_at = fy_source_get(source, FY_MAX(left_part, right_part)).named_at;
        if (left_part == right_part || named_at.end == 0)
            return left < right;
        *(left_part > right_part ? &left : &right) = named_at.start;
    }
}

static size_t line_at(const fy_source *source, uint32_t offset) {
    size_t line = 0;
    for (size_t beyond = source->line_starts.count; beyond - line > 1;) {
        size_t middle = (line + beyond) / 2;
        if (source->line_starts.items[middle] <= offset)
            line = middle;
        else
            beyond = middle;
    }
    return line;
}

fy_location fy_source_locate(const fy_source *source, fy_span span) {
    if (span.end == 0 || span.start > source->size || source->line_starts.count == 0)
        return (fy_location){.file = source->name};
    size_t number = fy_source_part_at(source, span.start), line = line_at(source, span.start);
    fy_source_part part = fy_source_get(source, number);
    if (part.unreadable)
        return (fy_location){0, 0, part.name, number};
    uint32_t column = 1;
    for (uint32_t at = source->line_starts.items[line]; at < span.start; at++)
        column += !fy_utf8_continues(source->text[at]);
    return (fy_location){(uint32_t)(line - line_at(source, part.span.start)) + 1, column, part.name, number};
}
