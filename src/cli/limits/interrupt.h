/* Budgets that keep to the options and end at Ctrl-C, and signals that wait for work to be put away. */
#ifndef FY_CLI_LIMITS_INTERRUPT_H
#define FY_CLI_LIMITS_INTERRUPT_H

#include "base/budget.h"
#include "cli/options/options.h"

/* A budget that starts now, and lasts for --seconds or else `default_seconds`, where 0 means for ever. If the whole
 * command has a deadline, it ends then. The process is held to its --memory from now on. */
fy_budget fy_budget_from(const fy_options *options, double default_seconds);
/* The same, and from this call on Ctrl-C spends it rather than ending the process. An earlier one is forgotten. */
fy_budget fy_start_budget(const fy_options *options, double default_seconds);

/* Whether Ctrl-C was pressed since the latest budget started, or a signal is waiting. */
bool fy_interrupted(void);

/* Between these two, a signal that would end the process spends the budgets above and fails a call that blocks. It
 * takes effect at the outermost release, so that finished work can be saved and temporary files removed. */
void fy_hold_signals(void);
void fy_release_signals(void);

#endif
