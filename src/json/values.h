/* ferry's values in JSON. As with Jansson's own constructors, each returns NULL when memory runs out, and
 * json_pack's "o" and fy_json_append accept that, so a nest of calls is checked once. */
#ifndef FY_JSON_VALUES_H
#define FY_JSON_VALUES_H

#include "base/text.h"
#include "game/engine.h"

#include <jansson.h>

/* For text from outside, such as a path: each byte that is not UTF-8 becomes U+FFFD. */
json_t *fy_json_text(const char *text);

json_t *fy_json_term(const fy_game *game, const fy_term *term);
json_t *fy_json_terms(const fy_game *game, const fy_term *const *terms, size_t count);    /* In the order given. */
json_t *fy_json_term_set(const fy_game *game, const fy_term *const *terms, size_t count); /* Sorted bytewise. */
json_t *fy_json_integers(const int *values, size_t count);

/* `length` joint moves, one after another in `moves`, as an array of arrays. */
json_t *fy_json_line(const fy_game *game, const fy_term *const *moves, size_t length);

/* The same for an engine's numbered moves. */
json_t *fy_json_joint_move(const fy_engine *engine, const fy_move *joint_move);

/* Both take over their arguments, and return the container or NULL: `array = fy_json_append(array, item)`. */
json_t *fy_json_append(json_t *array, json_t *item);
json_t *fy_json_set(json_t *object, const char *key, json_t *value);

/* Appends `value` as one line, and releases it. */
fy_status fy_json_write(fy_text *out, json_t *value, fy_error *error);

#endif
