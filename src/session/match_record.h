/* The match format: JSON Lines, one position a line. */
#ifndef FY_SESSION_MATCH_RECORD_H
#define FY_SESSION_MATCH_RECORD_H

#include "game/position.h"

#include <stdio.h>

/* Writes one line. `does` is a move for each role, or NULL. */
fy_status fy_record_position(FILE *stream, const fy_position *position, size_t match, size_t ply,
                             const fy_term *const *does, fy_error *error);

/* Writes a whole match from the initial state: `length` joint moves, one after another in `moves`. */
fy_status fy_record_match(FILE *stream, const fy_game *game, size_t match, const fy_term *const *moves, size_t length,
                          fy_error *error);

/* Set the first three fields and zero the rest. The others describe the line that was read last. */
typedef struct {
    FILE *stream;
    const char *name; /* For messages. */
    const fy_game *game;

    size_t line_number;
    bool ended; /* There was no line left. */
    size_t ply;
    fy_term_vector does; /* A move for each role, or none. Not yet known to be legal. */

    char *line;
    size_t line_capacity;
    struct json_t *object;
} fy_record_reader;

/* Reads the next line that is not blank. Its ply must be 0, or follow from the line before. */
fy_status fy_record_read(fy_record_reader *reader, fy_error *error);
/* Replaces *facts by the line's "state". *present is false if it has none. */
fy_status fy_record_read_state(fy_record_reader *reader, fy_term_vector *facts, bool *present, fy_error *error);
void fy_record_reader_free(fy_record_reader *reader);

/* Prints an error about the line that was read last, as NAME:LINE:1: error: ... */
void fy_record_complain(const fy_record_reader *reader, const fy_error *error);

#endif
