/* What ferry and ferry-mpi do around a command. */
#ifndef FY_CLI_PROGRAM_H
#define FY_CLI_PROGRAM_H

#include "cli/options/arguments.h"

/* Sets up the process's allocator. fy_run_program does so itself. */
void fy_prepare_process(void);

typedef fy_exit fy_command_runner(const fy_command *command, const fy_options *options);

/* Parses the words after the program's name, runs the command, and makes sure that its output arrived. */
fy_exit fy_run_program(char **arguments, fy_command_runner *run);

#endif
