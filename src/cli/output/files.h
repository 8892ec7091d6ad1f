/* Writing a file so that a failure leaves any earlier one whole. */
#ifndef FY_CLI_OUTPUT_FILES_H
#define FY_CLI_OUTPUT_FILES_H

#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

/* A file in the making, which takes the place of `path` only once it is complete. Until then it has no name, so nothing
 * is left of it however the process ends. */
typedef struct {
    FILE *stream;
    const char *path;
    char *target; /* `path` with its links followed. NULL for a device or a pipe, which is written directly. */
    mode_t mode;
} fy_new_file;

/* Open it before long work, so that a bad path is known early. Refuses an input (see inputs.h). `path` is borrowed. */
fy_status fy_new_file_open(fy_new_file *draft, const char *path, fy_error *error);
/* Both release the draft. Commit notices any failed write to the stream. Discard accepts a zeroed or released one. */
fy_status fy_new_file_commit(fy_new_file *draft, fy_error *error);
void fy_new_file_discard(fy_new_file *draft);

fy_status fy_write_file(const char *path, const void *bytes, size_t size, fy_error *error);

#endif
