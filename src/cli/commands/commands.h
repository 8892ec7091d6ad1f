/* The program's commands. To add one, write its file, declare it here and give it a row in commands.c. */
#ifndef FY_CLI_COMMANDS_COMMANDS_H
#define FY_CLI_COMMANDS_COMMANDS_H

#include "cli/options/options.h"
#include "cli/output/console.h"

typedef fy_exit fy_command_function(const fy_options *options);

typedef struct {
    const char *name;
    const char *operands; /* As help shows them. Each word is required, unless in brackets; "..." allows more. */
    fy_command_function *run;
    const char *summary;
    const char *details; /* A paragraph for `ferry COMMAND --help`, on one line. */
    const char *example;
} fy_command;

/* Ends with a row that has no name. */
extern const fy_command fy_command_table[];

const fy_command *fy_find_command(const char *name); /* NULL if there is none. */

/* In alphabetical order. */
fy_command_function fy_run_bench;
fy_command_function fy_run_check;
fy_command_function fy_run_compare;
fy_command_function fy_run_completions;
fy_command_function fy_run_convert;
fy_command_function fy_run_fmt, fy_run_lsp;
fy_command_function fy_run_games;
fy_command_function fy_run_generate;
fy_command_function fy_run_graph;
fy_command_function fy_run_help;
fy_command_function fy_run_match;
fy_command_function fy_run_new;
fy_command_function fy_run_page, fy_run_picture;
fy_command_function fy_run_perft;
fy_command_function fy_run_play;
fy_command_function fy_run_replay;
fy_command_function fy_run_serve;
fy_command_function fy_run_solve;
fy_command_function fy_run_test;

#endif
