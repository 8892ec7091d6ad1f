/* Budgets that keep to the options and end at Ctrl-C. */
#ifndef FY_CLI_INTERRUPT_H
#define FY_CLI_INTERRUPT_H

#include "base/budget.h"
#include "cli/options.h"

/* A budget that starts now, and lasts for --seconds or else `default_seconds`, where 0 means for ever. From this call
 * on, Ctrl-C spends the budget rather than ending the process. An earlier Ctrl-C is forgotten. */
fy_budget fy_start_budget(const fy_options *options, double default_seconds);

/* Whether Ctrl-C was pressed since the latest budget started. */
bool fy_interrupted(void);

#endif
