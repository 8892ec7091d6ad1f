/* The checks of several levels, a row for each. */
#ifndef FY_CLI_OUTPUT_LEVEL_TABLE_H
#define FY_CLI_OUTPUT_LEVEL_TABLE_H

#include "check/check.h"
#include "cli/levels.h"

typedef struct {
    size_t name_width;
} fy_level_table;

/* Prints the headings. */
fy_exit fy_level_table_start(fy_level_table *table, const fy_levels *levels);
/* `report` is NULL for a level that could not be checked, and `game` is then not read. */
fy_exit fy_level_table_add(const fy_level_table *table, const char *name, const fy_game *game,
                           const fy_check_report *report);

#endif
