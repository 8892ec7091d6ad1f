/* Exit statuses, and what the program says on its standard streams. Commands print results with stdio, and need not
 * check each call: main turns any failed write to standard output into an error. */
#ifndef FY_CLI_OUTPUT_CONSOLE_H
#define FY_CLI_OUTPUT_CONSOLE_H

#include "base/text.h"

#include <jansson.h>
#include <stdio.h>

typedef enum { FY_EXIT_YES, FY_EXIT_NO, FY_EXIT_USAGE, FY_EXIT_INVALID, FY_EXIT_LIMIT } fy_exit;

fy_exit fy_exit_for(fy_status status);

/* Returns from the calling function unless `call` gives FY_EXIT_YES. */
#define FY_OR_EXIT(call)                                                                                               \
    do {                                                                                                               \
        fy_exit exit_ = (call);                                                                                        \
        if (exit_ != FY_EXIT_YES)                                                                                      \
            return exit_;                                                                                              \
    } while (0)

/* Until this is called with NULL, what the functions here would write to either standard stream is added to `text`. The
 * REPL's commands print through them alone. */
void fy_divert_output(fy_text *text);
void fy_write(FILE *stream, const char *bytes, size_t length);

bool fy_is_terminal(FILE *stream);
/* Whether `stream` is a terminal that wants colour. */
bool fy_use_colour(FILE *stream);

/* Each of these writes to standard error, after "ferry: error: " or "ferry: note: ". */
fy_exit fy_complain(const fy_error *error); /* One with no location. Returns its exit status. */
fy_exit fy_complain_about(const char *place,
                          const fy_error *error); /* With `place`, which may be empty, for "ferry". */
/* Follows a message that memory ran out. */
void fy_advise_on_memory(const char *place);
fy_exit fy_usage_error(const char *command, const char *format, ...) FY_PRINTF(2); /* Points to the command's help. */
void fy_remark(const char *format, ...) FY_PRINTF(1);

/* Rewrites one line on standard error, if that is a terminal. Clear it before printing anything else. */
void fy_progress(const char *format, ...) FY_PRINTF(1);
void fy_progress_clear(void);

/* Prints the text and frees it. Complains instead if it ran out of memory. */
fy_exit fy_print_text(FILE *stream, fy_text *text);
/* Prints `value` on one line, and releases it. Returns `verdict`, unless it had to complain. */
fy_exit fy_json_print(json_t *value, fy_exit verdict);

/* A count as people read it: printf("%s", fy_grouped(1234567).text) gives 1,234,567. */
typedef struct {
    char text[32];
} fy_grouped_text;

fy_grouped_text fy_grouped(uint64_t count);

static inline const char *fy_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
