#include "syntax/source.h"

#include "syntax/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Formats that people mistake for a rule file, by how they begin. */
static const struct {
    const char *magic, *what, *help;
} foreign_formats[] = {
    {"\x1F\x8B", "compressed with gzip", "unpack it with gunzip"},
    {"PK\x03\x04", "a zip archive or a word processor's document", "unpack it, or save the rules as plain text"},
    {"%PDF-", "a PDF document", "copy the rules into a plain text file"},
    {"{\\rtf", "a rich text (RTF) document", "save the rules as plain text"},
};

static fy_status refuse_foreign_format(const char *bytes, size_t size, fy_diagnostics *diagnostics) {
    for (size_t i = 0; i < FY_COUNT(foreign_formats); i++) {
        size_t length = strlen(foreign_formats[i].magic);
        if (size < length || memcmp(bytes, foreign_formats[i].magic, length) != 0)
            continue;
        fy_suggest(fy_report_error(diagnostics, FY_NOWHERE, "this file is %s", foreign_formats[i].what), "%s",
                   foreign_formats[i].help);
        return diagnostics->status;
    }
    return FY_OK;
}

static fy_status refuse_size(fy_diagnostics *diagnostics) {
    fy_error error;
    fy_fail(&error, FY_LIMIT, FY_NOWHERE, "the text is larger than the limit of %d MiB", FY_MAX_SOURCE_BYTES >> 20);
    return fy_report(diagnostics, &error);
}

static bool index_lines(fy_source *source) {
    for (const char *line = source->text; FY_PUSH(&source->line_starts, (uint32_t)(line - source->text)); line++)
        if (!(line = strchr(line, '\n')))
            return true;
    return false;
}

static fy_status take_text(fy_source *source, const char *bytes, size_t size, fy_diagnostics *diagnostics) {
    if (size > FY_MAX_SOURCE_BYTES)
        return refuse_size(diagnostics);
    FY_TRY(refuse_foreign_format(bytes, size, diagnostics));
    fy_text text = {0};
    bool is_text = fy_decode_text(&text, bytes, size);
    fy_text_add_char(&text, '\0'); /* So that even an empty text has storage. */
    if (text.failed) {
        fy_text_free(&text);
        return fy_report_out_of_memory(diagnostics);
    }
    source->text = text.bytes;
    source->size = text.length - 1;
    if (!index_lines(source))
        return fy_report_out_of_memory(diagnostics);
    if (is_text)
        return FY_OK;
    fy_span zero = {(uint32_t)source->size, (uint32_t)source->size + 1};
    fy_report_error(diagnostics, zero, "this is a binary file, or a damaged one: it has a zero byte here");
    return diagnostics->status;
}

static fy_status take_name(fy_source *source, const char *name, fy_diagnostics *diagnostics) {
    *source = (fy_source){.name = strdup(name)};
    return source->name ? FY_OK : fy_report_out_of_memory(diagnostics);
}

fy_status fy_source_decode(fy_source *source, const char *name, const char *bytes, size_t size,
                           fy_diagnostics *diagnostics) {
    FY_TRY(take_name(source, name, diagnostics));
    return take_text(source, bytes, size, diagnostics);
}

/* Reads to the end, or to just past the limit. Returns an errno. */
static int read_all(int descriptor, fy_text *bytes) {
    char block[1 << 14];
    while (bytes->length <= FY_MAX_SOURCE_BYTES && !bytes->failed) {
        ssize_t count = read(descriptor, block, sizeof block);
        if (count == 0)
            break;
        if (count > 0)
            fy_text_add_bytes(bytes, block, (size_t)count);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static int read_file(const char *path, fy_text *bytes) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int failure = read_all(descriptor, bytes);
    close(descriptor);
    return failure;
}

static fy_status refuse_unreadable(int failure, fy_diagnostics *diagnostics) {
    char reason[128] = "";
    strerror_r(failure, reason, sizeof reason);
    if (failure == EISDIR)
        fy_report_error(diagnostics, FY_NOWHERE, "this is a directory, not a file");
    else
        fy_report_error(diagnostics, FY_NOWHERE, "cannot read this file: %s", reason);
    return diagnostics->status;
}

fy_status fy_source_read_bytes(fy_source *source, const char *path, fy_text *bytes, fy_diagnostics *diagnostics) {
    bool standard_input = strcmp(path, "-") == 0;
    FY_TRY(take_name(source, standard_input ? "<stdin>" : path, diagnostics));
    source->identity = fy_identify_file(path);
    int failure = standard_input ? read_all(STDIN_FILENO, bytes) : read_file(path, bytes);
    if (bytes->failed)
        return fy_report_out_of_memory(diagnostics);
    if (failure != 0)
        return refuse_unreadable(failure, diagnostics);
    return take_text(source, fy_text_string(bytes), bytes->length, diagnostics);
}

fy_status fy_source_read(fy_source *source, const char *path, fy_diagnostics *diagnostics) {
    fy_text bytes = {0};
    fy_status status = fy_source_read_bytes(source, path, &bytes, diagnostics);
    fy_text_free(&bytes);
    return status;
}

fy_status fy_source_open(fy_source *source, const fy_text_input *input, const char *name, fy_unsaved_files unsaved,
                         fy_diagnostics *diagnostics) {
    if (!input->path)
        return fy_source_decode(source, name, input->text, input->size, diagnostics);
    const fy_text *text = unsaved.text_of ? unsaved.text_of(unsaved.context, input->path) : NULL;
    if (!text) {
        FY_TRY(fy_source_read(source, input->path, diagnostics));
    } else {
        FY_TRY(fy_source_decode(source, input->path, fy_text_string(text), text->length, diagnostics));
        source->identity = fy_identify_file(input->path);
        source->identity.is_file = true; /* Even before it is first saved. */
    }
    source->unsaved = unsaved;
    return FY_OK;
}

void fy_source_free(fy_source *source) {
    for (size_t i = 0; i < source->more.count; i++)
        free(source->more.items[i].name);
    free(source->more.items);
    free(source->name);
    free(source->text);
    free(source->line_starts.items);
    *source = (fy_source){0};
}
