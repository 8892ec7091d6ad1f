/* One --seconds for the whole of a command that loads a game, answers and exits. The REPL and the server have none:
 * each thing that they are asked has a budget of its own. */
#ifndef FY_CLI_LIMITS_DEADLINE_H
#define FY_CLI_LIMITS_DEADLINE_H

/* Starts the clock. Jobs poll their budgets and stop in time; if one does not, as within a vast sort, then the process
 * is ended with status 4 before a second more has passed, between two writes to standard output. */
void fy_deadline_start(double seconds);
/* On the clock of fy_wall_seconds, or 0 if none was started. */
double fy_deadline(void);
/* From now on the process is never ended, since it has files to finish or to remove. */
void fy_deadline_spare_process(void);

#endif
