/* Running another program, with no shell between. */
#ifndef FY_CLI_OUTPUT_TOOL_H
#define FY_CLI_OUTPUT_TOOL_H

#include "base/budget.h"

typedef struct {
    const char *const *arguments; /* Ending with NULL. The first is the program, which is sought on the PATH. */
    const char *package;          /* Where it comes from, for when it is missing. */
    const char *folder;           /* Where it runs. */
    const char *log;              /* A file for what it prints, which is quoted if it fails. */
} fy_tool;

/* Waits for it to succeed, and ends it if the budget runs out first. */
fy_status fy_run_tool(const fy_tool *tool, const fy_budget *budget, fy_error *error);

#endif
