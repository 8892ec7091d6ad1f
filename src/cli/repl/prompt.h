/* Reading lines at a terminal, on libedit: editing, completion, and a history that is kept between runs. */
#ifndef FY_CLI_REPL_PROMPT_H
#define FY_CLI_REPL_PROMPT_H

#include "cli/repl/repl.h"

#include <histedit.h>

typedef struct {
    fy_repl *repl;
    EditLine *editor;
    History *history;
    fy_text history_path; /* Empty if there is no home to keep it in. */
} fy_prompt;

/* *prompt must stay where it is. Free it whatever the result. */
fy_status fy_prompt_open(fy_prompt *prompt, fy_repl *repl, fy_error *error);
void fy_prompt_free(fy_prompt *prompt);

/* Valid until the next call. Empty after Ctrl-C, and NULL at the end of input. */
const char *fy_prompt_read(fy_prompt *prompt);

#endif
