/* The match format: JSON Lines, one position a line. */
#ifndef FY_JSON_MATCH_H
#define FY_JSON_MATCH_H

#include "session/session.h"

/* Appends one line. `does` is a move for each role, or NULL. */
fy_status fy_record_position(fy_text *out, const fy_position *position, size_t match, size_t ply,
                             const fy_term *const *does, fy_error *error);
/* Appends a whole match from the initial state: `length` joint moves, one after another in `moves`. */
fy_status fy_record_match(fy_text *out, const fy_game *game, size_t match, const fy_term *const *moves, size_t length,
                          fy_error *error);
/* Appends a session's match so far. A line holds the position that its move was made in, which is how edits show. */
fy_status fy_record_session(fy_text *out, fy_session *session, fy_error *error);

/* Has a game that has just loaded begin at the "state" of one line, in place of init's. What is wrong with the line is
 * added to the file's diagnostics. `name`, which may be NULL, is for a line in memory. */
fy_status fy_record_start(fy_rule_file *file, const fy_text_input *line, const char *name);

/* Replaces *line, which is the line before or zeroed, by the one in `text`. Its ply must be 0, or follow on. */
fy_status fy_record_parse(fy_match_line *line, const fy_game *game, const char *text, size_t length, fy_error *error);

#endif
