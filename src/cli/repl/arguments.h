/* Reads what follows a command's name. */
#ifndef FY_CLI_REPL_ARGUMENTS_H
#define FY_CLI_REPL_ARGUMENTS_H

#include "cli/repl/repl.h"

/* Moves past `word` if the argument begins with it. */
bool fy_repl_take_word(fy_repl *repl, const char *word);
/* Both append: the terms of the whole argument, which may be empty, or of its first `length` bytes. */
fy_status fy_repl_read_terms(fy_repl *repl, fy_term_vector *terms);
fy_status fy_repl_append_terms(fy_repl *repl, size_t length, fy_term_vector *terms);
fy_status fy_repl_find_role(fy_repl *repl, const char *name, size_t *role);
/* Parses `text` as a command line's options, with the REPL's own for defaults, and passes them on. */
typedef fy_status fy_repl_option_user(fy_repl *repl, fy_options *options);
fy_status fy_repl_with_options(fy_repl *repl, const char *text, size_t most_operands, fy_repl_option_user *use);
/* From the first `length` bytes of the argument. */
fy_status fy_repl_read_path(fy_repl *repl, size_t length, fy_text *path);
void fy_repl_resolve_path(const fy_repl *repl, const char *name, size_t length, fy_text *path);
/* Suggests the one of `terms` that `typed` may be a misspelling of. False if there is none. */
bool fy_repl_suggest_term(fy_repl *repl, const char *typed, const fy_term_vector *terms);
/* Remarks on a name in `term` that the rules do not have. */
void fy_repl_notice_unknown(fy_repl *repl, const fy_term *term);

#endif
