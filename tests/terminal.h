/* Drives a program through a pseudo-terminal, as a user at a keyboard would. */
#ifndef FY_TESTS_TERMINAL_H
#define FY_TESTS_TERMINAL_H

#include "harness.h"

#define PROMPT "ferry> "

typedef struct terminal terminal;

/* Runs a shell command with the built ferry on PATH, the test's folder as HOME, and TERM set to `kind`. */
terminal *terminal_start(const char *command, const char *kind);
void terminal_type(terminal *self, const char *keys);

/* These three return what has been printed since the last of them, without carriage returns. */

/* Up to the next `text`, which is passed over; or, if the program ends first, all the rest. */
const char *terminal_await(terminal *self, const char *text);
/* Types a line, and waits for the next prompt. The line's echo is left out. */
const char *terminal_enter(terminal *self, const char *line);
/* Presses Ctrl-C until `text` appears, since nothing tells when the program has begun to listen for it. */
const char *terminal_interrupt(terminal *self, const char *text);

bool terminal_ended(const terminal *self);
/* Presses Ctrl-D unless the program has ended, and returns its exit status. */
int terminal_finish(terminal *self);

#endif
