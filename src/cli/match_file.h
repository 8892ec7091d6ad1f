/* Reading a file of stored matches, line by line. */
#ifndef FY_CLI_MATCH_FILE_H
#define FY_CLI_MATCH_FILE_H

#include "cli/output/console.h"
#include "session/history.h"

typedef struct {
    FILE *stream;
    const char *name;
    const fy_game *game;
    size_t line_number;
    bool ended; /* There was no line left. */
    fy_match_line line;
    char *bytes;
    size_t capacity;
} fy_match_file;

/* A NULL path is standard input. On failure there is nothing to close. */
fy_status fy_match_file_open(fy_match_file *file, const char *path, const fy_game *game, fy_error *error);
void fy_match_file_close(fy_match_file *file);
/* Reads the next line that is not blank. */
fy_status fy_match_file_read(fy_match_file *file, fy_error *error);
/* Prints an error about the line that was read last, as NAME:LINE:1: error: ... */
fy_exit fy_match_file_complain(const fy_match_file *file, const fy_error *error);

#endif
