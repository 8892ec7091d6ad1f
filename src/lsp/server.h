/* A language server for rule files. */
#ifndef FY_LSP_SERVER_H
#define FY_LSP_SERVER_H

#include "session/session.h"

#include <stdio.h>

typedef struct {
    fy_syntax syntax;
    fy_settings settings;
    fy_budget budget; /* For each job, but for its deadline. */
    double seconds;   /* For checking a game in play. */
} fy_lsp_options;

/* Serves until it is told to exit, or the input ends. True if it was asked to shut down first. The process must have
 * no other thread, since it forks. */
bool fy_lsp_serve(int input, FILE *out, const fy_lsp_options *options);

#endif
