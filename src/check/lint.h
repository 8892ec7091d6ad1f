/* The findings that reading the rules gives, with no play. */
#ifndef FY_CHECK_LINT_H
#define FY_CHECK_LINT_H

#include "check/findings.h"
#include "game/game.h"

/* unused-relation, bad-declaration, not-a-role, and arity-mismatch between relations. */
void fy_lint_relations(const fy_game *game, fy_findings *findings);

/* never-true, and arity-mismatch between facts or between moves. */
void fy_lint_terms(const fy_game *game, const fy_term_vector *start, fy_findings *findings); /* `start` may be NULL. */

/* unused-control. */
void fy_lint_turns(const fy_game *game, fy_findings *findings);

/* singleton-variable. */
void fy_lint_variables(const fy_game *game, fy_findings *findings);

#endif
