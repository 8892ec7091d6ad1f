/* The levels that a command line names, when it names more than one file. */
#ifndef FY_CLI_LEVELS_H
#define FY_CLI_LEVELS_H

#include "cli/load.h"

typedef struct {
    const char *name;  /* For people: its file, with the line if that has several levels. */
    const char *game;  /* As for fy_load_named. */
    const char *more;  /* A file of rules to add, or NULL. */
    const char *start; /* A position to begin at, in the match format, or NULL. */
    const char *file;  /* Where that stands, */
    size_t line;       /* and on which line. */
} fy_level;

typedef struct {
    FY_VECTOR(fy_level) list; /* Empty if the command line names just one game. */
    fy_options shared; /* The command's, less any --with or --start that named a level. It borrows their words. */
    fy_arena arena;
} fy_levels;

/* Free *levels whatever the result. */
fy_exit fy_levels_find(fy_levels *levels, const fy_options *options);
void fy_levels_free(fy_levels *levels);

/* As fy_load_named, but it prints no JSON. */
fy_exit fy_level_load(fy_rule_file *file, const fy_levels *levels, const fy_level *level);

#endif
