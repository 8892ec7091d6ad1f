#include "cli/record.h"

#include "cli/json.h"
#include "syntax/parse.h"

#include <errno.h>
#include <string.h>

void fy_recorded_position_free(fy_recorded_position *position) {
    free(position->facts.items);
    free(position->moves.items);
    free(position->goals.items);
    free(position->role_ends.items);
    *position = (fy_recorded_position){0};
}

static json_t *moves_or_goals(const fy_game *game, const fy_recorded_position *position, size_t role) {
    size_t first = role > 0 ? position->role_ends.items[role - 1] : 0;
    size_t count = position->role_ends.items[role] - first;
    if (count == 0)
        return position->terminal && game->program.operator_style ? json_pack("[i]", 0) : json_array();
    return position->terminal ? fy_json_integers(position->goals.items + first, count)
                              : fy_json_term_set(game, position->moves.items + first, count);
}

fy_status fy_record_position(FILE *stream, const fy_game *game, size_t match, size_t ply,
                             const fy_recorded_position *position, const fy_term *const *does, fy_error *error) {
    json_t *by_role = json_object();
    for (size_t role = 0; role < game->roles.count; role++) {
        json_t *name = fy_json_term(game, game->roles.items[role]);
        by_role = fy_json_set(by_role, json_string_value(name), moves_or_goals(game, position, role));
        json_decref(name);
    }
    json_t *line = json_pack("{sI sI so sb so}", "match", (json_int_t)match, "ply", (json_int_t)ply, "state",
                             fy_json_term_set(game, position->facts.items, position->facts.count), "terminal",
                             position->terminal, position->terminal ? "goals" : "legal", by_role);
    if (does)
        line = fy_json_set(line, "does", fy_json_terms(game, does, game->roles.count));
    return fy_json_write(stream, line, error);
}

bool fy_recorded_position_add_role(fy_recorded_position *position, const fy_term_vector *moves,
                                   const fy_int_vector *goals) {
    for (size_t i = 0; !position->terminal && i < moves->count; i++)
        if (!FY_PUSH(&position->moves, moves->items[i]))
            return false;
    for (size_t i = 0; position->terminal && i < goals->count; i++)
        if (!FY_PUSH(&position->goals, goals->items[i]))
            return false;
    return FY_PUSH(&position->role_ends, (uint32_t)(position->moves.count + position->goals.count));
}

void fy_recorded_position_begin(fy_recorded_position *position, bool terminal) {
    position->terminal = terminal;
    position->moves.count = position->goals.count = position->role_ends.count = 0;
}

static fy_status examine(const fy_game *game, fy_eval *eval, fy_recorded_position *position, fy_term_vector *answers,
                         fy_int_vector *scores, fy_error *error) {
    FY_TRY(fy_eval_set_state(eval, position->facts.items, position->facts.count, error));
    FY_TRY(fy_eval_ask(eval, FY_TERMINAL, NULL, answers, error));
    fy_recorded_position_begin(position, answers->count > 0);
    for (size_t i = 0; i < game->roles.count; i++) {
        const fy_term *role = game->roles.items[i];
        FY_TRY(position->terminal ? fy_eval_scores(eval, FY_GOAL, role, scores, error)
                                  : fy_eval_ask(eval, FY_LEGAL, role, answers, error));
        if (!fy_recorded_position_add_role(position, answers, scores))
            return fy_out_of_memory(error);
    }
    return FY_OK;
}

fy_status fy_examine_position(const fy_game *game, fy_eval *eval, fy_recorded_position *position, fy_error *error) {
    fy_term_vector answers = {0};
    fy_int_vector scores = {0};
    fy_status status = examine(game, eval, position, &answers, &scores, error);
    free(answers.items);
    free(scores.items);
    return status;
}

typedef struct {
    const fy_game *game;
    fy_eval *eval;
    fy_recorded_position position;
} recorder;

static fy_status record_plies(recorder *self, FILE *stream, size_t match, const fy_term *const *moves, size_t length,
                              fy_error *error) {
    const fy_term_vector *roles = &self->game->roles;
    for (size_t ply = 0;; ply++) {
        const fy_term *const *does = ply < length ? moves + ply * roles->count : NULL;
        FY_TRY(fy_examine_position(self->game, self->eval, &self->position, error));
        FY_TRY(fy_record_position(stream, self->game, match, ply, &self->position, does, error));
        if (!does)
            return FY_OK;
        FY_TRY(fy_eval_set_moves(self->eval, roles->items, does, roles->count, error));
        FY_TRY(fy_eval_ask(self->eval, FY_NEXT, NULL, &self->position.facts, error));
    }
}

fy_status fy_record_match(FILE *stream, const fy_game *game, size_t match, const fy_term_vector *start,
                          const fy_term *const *moves, size_t length, fy_error *error) {
    recorder self = {.game = game, .eval = fy_game_evaluator(game)};
    fy_status status = self.eval && FY_ASSIGN(&self.position.facts, start ? start : &game->initial)
                           ? record_plies(&self, stream, match, moves, length, error)
                           : fy_out_of_memory(error);
    fy_eval_free(self.eval);
    fy_recorded_position_free(&self.position);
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
        if (!FY_PUSH(terms, term))
            return fy_out_of_memory(error);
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
