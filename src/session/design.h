/* A designer's questions about a session's game, from its position and within its budget. Of their options, those that
 * the session's settings cover need not be set. */
#ifndef FY_SESSION_DESIGN_H
#define FY_SESSION_DESIGN_H

#include "design/compare.h"
#include "design/generate.h"
#include "session/session.h"

fy_status fy_session_generate(fy_session *session, fy_generate_options options, fy_generation *levels, fy_error *error);

/* The budget and the seed are those of `older`. */
fy_status fy_session_compare(fy_session *older, fy_session *newer, fy_compare_options options,
                             fy_comparison *comparison, fy_error *error);

#endif
