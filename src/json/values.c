#include "json/values.h"

#include "syntax/print.h"
#include "syntax/unicode.h"

#include <string.h>

json_t *fy_json_append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *fy_json_set(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *fy_json_text(const char *text) {
    fy_text valid = {0};
    for (const char *end = text + strlen(text); text < end;) {
        fy_character character = fy_utf8_next(text, (size_t)(end - text));
        fy_utf8_add(&valid, character.valid ? character.code : FY_REPLACEMENT_CHARACTER);
        text += character.length;
    }
    json_t *string = valid.failed ? NULL : json_string(fy_text_string(&valid));
    fy_text_free(&valid);
    return string;
}

json_t *fy_json_term(const fy_game *game, const fy_term *term) {
    fy_text text = {0};
    fy_print_prefix(&text, term, game->program.syntax);
    json_t *string = text.failed ? NULL : json_string(fy_text_string(&text));
    fy_text_free(&text);
    return string;
}

json_t *fy_json_terms(const fy_game *game, const fy_term *const *terms, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = fy_json_append(array, fy_json_term(game, terms[i]));
    return array;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(json_string_value(*(json_t *const *)left), json_string_value(*(json_t *const *)right));
}

json_t *fy_json_term_set(const fy_game *game, const fy_term *const *terms, size_t count) {
    json_t *unsorted = fy_json_terms(game, terms, count);
    json_t **strings = FY_ALLOCATE(json_t *, count);
    json_t *sorted = NULL;
    if (unsorted && strings) {
        for (size_t i = 0; i < count; i++)
            strings[i] = json_array_get(unsorted, i);
        fy_sort(strings, count, sizeof(json_t *), compare_strings);
        sorted = json_array();
        for (size_t i = 0; i < count; i++)
            sorted = fy_json_append(sorted, json_incref(strings[i]));
    }
    free(strings);
    json_decref(unsorted);
    return sorted;
}

json_t *fy_json_integers(const int *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = fy_json_append(array, json_integer(values[i]));
    return array;
}

json_t *fy_json_line(const fy_game *game, const fy_term *const *moves, size_t length) {
    json_t *line = json_array();
    for (size_t i = 0; i < length; i++)
        line = fy_json_append(line, fy_json_terms(game, moves + i * game->roles.count, game->roles.count));
    return line;
}

json_t *fy_json_joint_move(const fy_engine *engine, const fy_move *joint_move) {
    json_t *array = json_array();
    for (size_t role = 0; role < engine->roles; role++)
        array = fy_json_append(array, fy_json_term(engine->game, fy_engine_move_term(engine, joint_move[role])));
    return array;
}

fy_status fy_json_write(fy_text *out, json_t *value, fy_error *error) {
    char *line = value ? json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(10)) : NULL;
    json_decref(value);
    FY_NEED(line, error);
    fy_text_add(out, line);
    fy_text_add_char(out, '\n');
    free(line);
    FY_NEED(!out->failed, error);
    return FY_OK;
}
