/* Loading the game that a command line names, and running a job on an engine for it. These say on standard error
 * whatever goes wrong, so a caller only passes on their exit status. */
#ifndef FY_CLI_LOAD_H
#define FY_CLI_LOAD_H

#include "cli/options/options.h"
#include "cli/output/console.h"
#include "game/engine.h"

typedef struct {
    fy_source source;
    fy_diagnostics diagnostics; /* After a successful load, the warnings. */
    fy_game *game;
} fy_rule_file;

typedef enum { FY_SHOW_WARNINGS, FY_HIDE_WARNINGS } fy_warning_policy;

/* `name` is a path, "-" for standard input, or the name of a bundled game. The game points into *file, which must
 * therefore stay where it is. On failure there is nothing to free. The budget has the grace added. */
fy_exit fy_rule_file_load_within(fy_rule_file *file, const char *name, fy_syntax syntax, fy_budget budget,
                                 fy_warning_policy policy);
/* The same for a command that is about one game: its --seconds and --memory count from here. */
fy_exit fy_rule_file_load(fy_rule_file *file, const char *name, const fy_options *options, fy_warning_policy policy);
void fy_rule_file_free(fy_rule_file *file);

/* Prints an error that may be located in `source`, and returns its exit status. */
fy_exit fy_complain_at(const fy_source *source, const fy_error *error);
/* Prints them all, and returns the exit status for their first error. */
fy_exit fy_show_diagnostics(const fy_source *source, const fy_diagnostics *diagnostics);

/* From --engine and --isa. Set `brief` or `start` afterwards. */
fy_engine_options fy_engine_options_from(const fy_options *options, const fy_budget *budget);

/* Says so if a circuit was tried and the evaluator had to stand in. */
void fy_remark_on_fallback(const fy_engine *engine);
/* Opens an engine, with that remark. */
fy_exit fy_open_engine(const fy_game *game, const fy_engine_options *options, fy_engine **engine);
/* As fy_engine_run, likewise saying so if it falls back. */
fy_exit fy_run_job(fy_engine **engine, fy_engine_job *job, void *context, const fy_budget *budget);

#endif
