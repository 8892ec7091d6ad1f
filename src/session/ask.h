/* Questions about a session's position, and the reasons for their answers. */
#ifndef FY_SESSION_ASK_H
#define FY_SESSION_ASK_H

#include "explain/explain.h"
#include "session/session.h"

/* It must stay where it is. Free it whatever the result of asking. */
typedef struct {
    fy_source typed;
    fy_diagnostics diagnostics; /* Located in `typed`. If they hold an error, the goal could not be read. */
    fy_question question;
    fy_term_vector answers; /* Instances of the head of the question's rule. */
} fy_inquiry;

void fy_inquiry_free(fy_inquiry *inquiry);

/* Answers a goal in the game's syntax, with the supposed move under way. If it cannot be read, *error is not set. */
fy_status fy_session_ask(fy_session *session, const char *goal, fy_inquiry *inquiry, fy_error *error);
/* Puts the question whether a role's move is legal, only so that it can be explained. Look first. */
fy_status fy_session_ask_legal(fy_session *session, size_t role, const fy_term *move, fy_inquiry *inquiry,
                               fy_error *error);
/* As fy_explain, for the inquiry that was made last. */
fy_status fy_session_explain(fy_session *session, const fy_inquiry *inquiry, fy_explanation *explanation,
                             fy_error *error);

#endif
