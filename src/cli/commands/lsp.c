/* ferry lsp: a language server on standard input and output. */
#include "check/check.h"
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "lsp/server.h"

#include <unistd.h>

fy_exit fy_run_lsp(const fy_options *options) {
    fy_lsp_options serving = {.syntax = (fy_syntax)options->syntax,
                              .settings = fy_settings_from(options),
                              .budget = fy_budget_from(options, 0),
                              .seconds = options->seconds > 0 ? options->seconds : FY_DEFAULT_CHECK_SECONDS};
    serving.settings.remark = NULL;
    return fy_lsp_serve(STDIN_FILENO, stdout, &serving) ? FY_EXIT_YES : FY_EXIT_NO;
}
