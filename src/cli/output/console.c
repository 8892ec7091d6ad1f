#include "cli/output/console.h"

#include "syntax/render.h"
#include "json/values.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define RED "\033[1;31m"
#define CYAN "\033[1;36m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"
#define ERASE_LINE "\r\033[K"

static fy_text *transcript;

void fy_divert_output(fy_text *text) {
    transcript = text;
}

static bool is_diverted(FILE *stream) {
    return transcript && (stream == stdout || stream == stderr);
}

void fy_write(FILE *stream, const char *bytes, size_t length) {
    if (is_diverted(stream))
        fy_text_add_bytes(transcript, bytes, length);
    else
        fwrite(bytes, 1, length, stream);
}

bool fy_is_terminal(FILE *stream) {
    return !is_diverted(stream) && isatty(fileno(stream));
}

fy_exit fy_exit_for(fy_status status) {
    if (status == FY_OK)
        return FY_EXIT_YES;
    return status == FY_INVALID ? FY_EXIT_INVALID : FY_EXIT_LIMIT;
}

static bool is_capable_terminal(FILE *stream) {
    const char *terminal = getenv("TERM");
    return fy_is_terminal(stream) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool fy_use_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return is_capable_terminal(stream) && !(refusal && *refusal);
}

/* A message may quote a file or an argument, which must not be able to drive the terminal. */
static void say(const char *place, const char *colour, const char *label, const char *message) {
    bool coloured = fy_use_colour(stderr);
    fy_text line = {0};
    fy_render_harmless(&line, place, strlen(place));
    fy_text_format(&line, "%s%s%s:%s ", *place ? ": " : "", coloured ? colour : "", label, coloured ? PLAIN : "");
    fy_render_harmless(&line, message, strlen(message));
    fflush(stdout);
    fy_progress_clear();
    fy_text_add_char(&line, '\n');
    const char *text = line.failed ? "ferry: error: out of memory\n" : line.bytes;
    fy_write(stderr, text, strlen(text));
    fy_text_free(&line);
}

void fy_advise_on_memory(const char *place) {
    say(place, GREEN, "help", "--memory sets the limit on what ferry may use");
}

fy_exit fy_complain_about(const char *place, const fy_error *error) {
    say(place, RED, "error", error->message);
    if (error->help[0])
        say(place, GREEN, "help", error->help);
    else if (error->status == FY_MEMORY)
        fy_advise_on_memory(place);
    return fy_exit_for(error->status);
}

fy_exit fy_complain(const fy_error *error) {
    return fy_complain_about("ferry", error);
}

fy_exit fy_usage_error(const char *command, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    say("ferry", RED, "error", message);
    snprintf(message, sizeof message, "Try 'ferry %s%s--help'.\n", command ? command : "", command ? " " : "");
    fy_write(stderr, message, strlen(message));
    return FY_EXIT_USAGE;
}

void fy_remark(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    say("ferry", CYAN, "note", message);
}

void fy_progress(const char *format, ...) {
    if (!is_capable_terminal(stderr))
        return;
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A line that wraps cannot be erased. */
    struct winsize window = {0};
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
    fprintf(stderr, ERASE_LINE "%.*s", columns - 1, line);
}

void fy_progress_clear(void) {
    if (is_capable_terminal(stderr))
        fputs(ERASE_LINE, stderr);
}

fy_exit fy_print_text(FILE *stream, fy_text *text) {
    fy_error error = {0};
    if (text->failed)
        fy_out_of_memory(&error);
    else
        fy_write(stream, fy_text_string(text), text->length);
    fy_text_free(text);
    return error.status == FY_OK ? FY_EXIT_YES : fy_complain(&error);
}

fy_exit fy_json_print(json_t *value, fy_exit verdict) {
    fy_text line = {0};
    line.failed = fy_json_write(&line, value, &(fy_error){0}) != FY_OK;
    FY_OR_EXIT(fy_print_text(stdout, &line));
    return verdict;
}

fy_grouped_text fy_grouped(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    fy_grouped_text grouped = {{0}};
    char *next = grouped.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return grouped;
}
