#include "session/match_record.h"

#include "cli/output/console.h"
#include "syntax/parse.h"
#include "json/values.h"

#include <errno.h>
#include <string.h>

static json_t *moves_or_goals(const fy_position *position, size_t role) {
    const fy_term_vector *moves = &position->legal[role];
    const fy_int_vector *goals = &position->goals[role];
    if (!position->terminal)
        return fy_json_term_set(position->game, moves->items, moves->count);
    if (goals->count == 0 && position->game->program.operator_style)
        return json_pack("[i]", 0);
    return fy_json_integers(goals->items, goals->count);
}

fy_status fy_record_position(FILE *stream, const fy_position *position, size_t match, size_t ply,
                             const fy_term *const *does, fy_error *error) {
    const fy_game *game = position->game;
    json_t *by_role = json_object();
    for (size_t role = 0; role < game->roles.count; role++) {
        json_t *name = fy_json_term(game, game->roles.items[role]);
        by_role = fy_json_set(by_role, json_string_value(name), moves_or_goals(position, role));
        json_decref(name);
    }
    json_t *line = json_pack("{sI sI so sb so}", "match", (json_int_t)match, "ply", (json_int_t)ply, "state",
                             fy_json_term_set(game, position->facts.items, position->facts.count), "terminal",
                             position->terminal, position->terminal ? "goals" : "legal", by_role);
    if (does)
        line = fy_json_set(line, "does", fy_json_terms(game, does, game->roles.count));
    fy_text text = {0};
    fy_status status = fy_json_write(&text, line, error);
    fy_print_text(stream, &text);
    return status;
}

static fy_status record_plies(FILE *stream, fy_position *position, size_t match, const fy_term *const *moves,
                              size_t length, fy_error *error) {
    FY_TRY(fy_position_set(position, &position->game->initial, error));
    for (size_t ply = 0; ply < length; ply++) {
        const fy_term *const *does = moves + ply * position->game->roles.count;
        FY_TRY(fy_record_position(stream, position, match, ply, does, error));
        FY_TRY(fy_position_play(position, does, error));
    }
    return fy_record_position(stream, position, match, length, NULL, error);
}

fy_status fy_record_match(FILE *stream, const fy_game *game, size_t match, const fy_term *const *moves, size_t length,
                          fy_error *error) {
    fy_position position;
    fy_status status = fy_position_start(&position, game) ? record_plies(stream, &position, match, moves, length, error)
                                                          : fy_out_of_memory(error);
    fy_position_free(&position);
    return status;
}

#define MALFORMED(error, ...) fy_fail(error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)

static fy_status read_terms(const fy_record_reader *reader, const char *key, fy_term_vector *terms, fy_error *error) {
    const json_t *array = json_object_get(reader->object, key);
    terms->count = 0;
    if (array && !json_is_null(array) && !json_is_array(array))
        return MALFORMED(error, "\"%s\" must be an array of strings", key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *string = json_array_get(array, i);
        const fy_term *term;
        fy_error cause;
        if (!json_is_string(string))
            return MALFORMED(error, "\"%s\" must be an array of strings", key);
        if (fy_parse_prefix(json_string_value(string), json_string_length(string), reader->game->program.syntax,
                            reader->game->terms, &term, &cause) != FY_OK) {
            fy_fail(error, cause.status, FY_NOWHERE, "cannot read \"%.80s\" in \"%s\": %s", json_string_value(string),
                    key, cause.message);
            fy_suggest(error, "terms are in prefix form here, such as \"(mark 1 1)\"");
            return cause.status;
        }
        FY_NEED(FY_PUSH(terms, term), error);
    }
    return FY_OK;
}

static fy_status read_object(fy_record_reader *reader, fy_error *error) {
    const char *text;
    ssize_t length;
    do {
        errno = 0;
        length = getline(&reader->line, &reader->line_capacity, reader->stream);
        reader->line_number++;
        reader->ended = length < 0;
        if (reader->ended)
            return feof(reader->stream) ? FY_OK : MALFORMED(error, "cannot read: %s", strerror(errno));
        text = reader->line + (strncmp(reader->line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        length -= text - reader->line;
    } while (strspn(text, " \t\r\n") == (size_t)length);

    json_error_t problem;
    json_decref(reader->object);
    reader->object = json_loadb(text, (size_t)length, 0, &problem);
    if (json_is_object(reader->object))
        return FY_OK;
    MALFORMED(error, "not a JSON object%s%s", reader->object ? "" : ": ", reader->object ? "" : problem.text);
    fy_suggest(error, "each line is one position, such as {\"ply\":0,\"does\":[\"(mark 1 1)\",\"noop\"]}");
    return FY_INVALID;
}

fy_status fy_record_read(fy_record_reader *reader, fy_error *error) {
    size_t following = reader->ply + (reader->does.count > 0);
    FY_TRY(read_object(reader, error));
    if (reader->ended)
        return FY_OK;

    const json_t *ply = json_object_get(reader->object, "ply");
    if (!json_is_integer(ply) || json_integer_value(ply) < 0)
        return MALFORMED(error, "\"ply\" must be the number of moves made so far");
    reader->ply = (size_t)json_integer_value(ply);
    if (reader->ply != 0 && reader->ply != following)
        return MALFORMED(error, "\"ply\" is %zu, but the lines before it lead to ply %zu", reader->ply, following);

    FY_TRY(read_terms(reader, "does", &reader->does, error));
    size_t roles = reader->game->roles.count;
    if (json_is_array(json_object_get(reader->object, "does")) && reader->does.count != roles)
        return MALFORMED(error, "\"does\" needs %zu move%s, one for each role, but has %zu", roles,
                         roles == 1 ? "" : "s", reader->does.count);
    return FY_OK;
}

fy_status fy_record_read_state(fy_record_reader *reader, fy_term_vector *facts, bool *present, fy_error *error) {
    *present = json_is_array(json_object_get(reader->object, "state"));
    return read_terms(reader, "state", facts, error);
}

void fy_record_reader_free(fy_record_reader *reader) {
    free(reader->does.items);
    free(reader->line);
    json_decref(reader->object);
}

void fy_record_complain(const fy_record_reader *reader, const fy_error *error) {
    char place[4200];
    snprintf(place, sizeof place, "%s:%zu:1", reader->name, reader->line_number);
    fy_complain_about(place, error);
}
