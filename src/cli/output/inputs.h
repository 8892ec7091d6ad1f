/* The files that this process reads, none of which it may write over. */
#ifndef FY_CLI_OUTPUT_INPUTS_H
#define FY_CLI_OUTPUT_INPUTS_H

#include "base/error.h"

/* Call it for each file that is read, with "-" for standard input. From then on fy_new_file_open refuses that file
 * under any name. Fails if standard output already goes there. */
fy_status fy_protect_input(const char *path, fy_error *error);

/* Only that last test, for an input that the user has asked to have rewritten. */
fy_status fy_check_not_output(const char *path, fy_error *error);

/* Fails if `path` is one of them. */
fy_status fy_check_not_input(const char *path, fy_error *error);

#endif
