/* What a half-typed line could go on with. */
#ifndef FY_CLI_REPL_COMPLETE_H
#define FY_CLI_REPL_COMPLETE_H

#include "cli/repl/repl.h"

typedef struct {
    const char *stem;                /* The end of the line, which a candidate would replace. */
    FY_VECTOR(const char *) choices; /* Sorted, with no repeats. Short of some if memory ran out. */
    fy_arena arena;
} fy_completions;

/* `line` is what stands before the cursor. */
void fy_complete(fy_repl *repl, const char *line, fy_completions *completions);
void fy_completions_free(fy_completions *completions);

/* The length of the text that all the choices begin with, or 0 if that adds nothing to the stem. */
size_t fy_completions_agreed(const fy_completions *completions);

#endif
