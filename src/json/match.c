#include "json/match.h"

#include "game/line.h"
#include "session/names.h"
#include "syntax/parse.h"
#include "syntax/print.h"
#include "json/values.h"

#include <errno.h>

static json_t *moves_or_goals(const fy_position *position, size_t role) {
    const fy_term_vector *moves = &position->legal[role];
    const fy_int_vector *goals = &position->goals[role];
    if (!position->terminal)
        return fy_json_term_set(position->game, moves->items, moves->count);
    if (goals->count == 0 && position->game->program.operator_style)
        return json_pack("[i]", 0);
    return fy_json_integers(goals->items, goals->count);
}

/* Whether a step may hide something from a role: by chance, by percepts, or by choices that are made at once. */
static bool may_hide(const fy_position *position) {
    size_t choosers = 0;
    for (size_t role = 0; role < position->game->roles.count; role++)
        choosers += position->legal[role].count > 1;
    return choosers > 1 || fy_has_chance_or_secrets(position->game);
}

/* Releases *line on failure. */
static fy_status add_percepts(json_t **line, const fy_position *position, const fy_term *const *does, fy_error *error) {
    const fy_game *game = position->game;
    fy_term_vector percepts = {0};
    json_t *by_role = json_object();
    fy_status status = FY_OK;
    for (size_t player = 0; status == FY_OK && player < fy_player_count(game); player++) {
        size_t role = fy_player_role(game, player);
        if (game->has_percepts)
            status = fy_position_percepts(position, does, role, &percepts, error);
        json_t *name = fy_json_term(game, game->roles.items[role]);
        by_role = fy_json_set(by_role, json_string_value(name), fy_json_term_set(game, percepts.items, percepts.count));
        json_decref(name);
    }
    free((void *)percepts.items);
    *line = fy_json_set(*line, "sees", by_role);
    if (status != FY_OK)
        json_decref(*line);
    return status;
}

fy_status fy_record_position(fy_text *out, const fy_position *position, size_t match, size_t ply,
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
    if (does && may_hide(position))
        FY_TRY(add_percepts(&line, position, does, error));
    return fy_json_write(out, line, error);
}

typedef struct {
    fy_text *out;
    size_t match;
    fy_position position;
} recorder;

static fy_status record_ply(void *context, size_t ply, const fy_term *const *does, fy_error *error) {
    recorder *self = context;
    return fy_record_position(self->out, &self->position, self->match, ply, does, error);
}

fy_status fy_record_match(fy_text *out, const fy_game *game, size_t match, const fy_term *const *moves, size_t length,
                          fy_error *error) {
    recorder self = {.out = out, .match = match};
    fy_replay replay = {&self.position, &game->initial, moves, length, .context = &self, .arrive = record_ply};
    fy_status status =
        fy_position_start(&self.position, game) ? fy_replay_line(&replay, error) : fy_out_of_memory(error);
    fy_position_free(&self.position);
    return status;
}

fy_status fy_record_session(fy_text *out, fy_session *session, fy_error *error) {
    fy_history *history = &session->history;
    size_t ply = 0;
    for (size_t i = 0; i <= history->taken; i++) {
        const fy_term_vector *moves = i < history->taken ? &history->turns.items[i].moves : NULL;
        if (moves && moves->count == 0)
            continue;
        fy_session_renew(session);
        FY_TRY(fy_position_set(&history->position, fy_history_facts(history, i), error));
        FY_TRY(fy_record_position(out, &history->position, 0, ply++, moves ? moves->items : NULL, error));
    }
    return FY_OK;
}

#define MALFORMED(error, ...) fy_fail(error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)

static fy_status read_terms(const fy_game *game, const json_t *object, const char *key, fy_term_vector *terms,
                            fy_error *error) {
    const json_t *array = json_object_get(object, key);
    terms->count = 0;
    if (array && !json_is_null(array) && !json_is_array(array))
        return MALFORMED(error, "\"%s\" must be an array of strings", key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *string = json_array_get(array, i);
        const fy_term *term;
        fy_error cause;
        if (!json_is_string(string))
            return MALFORMED(error, "\"%s\" must be an array of strings", key);
        if (fy_parse_prefix(json_string_value(string), json_string_length(string), game->program.syntax, game->terms,
                            &term, &cause) != FY_OK) {
            fy_fail(error, cause.status, FY_NOWHERE, "cannot read \"%.80s\" in \"%s\": %s", json_string_value(string),
                    key, cause.message);
            fy_suggest(error, "terms are in prefix form here, such as \"(mark 1 1)\"");
            return cause.status;
        }
        FY_NEED(FY_PUSH(terms, term), error);
    }
    return FY_OK;
}

static fy_status read_fields(fy_match_line *line, const fy_game *game, const json_t *object, fy_error *error) {
    size_t following = line->ply + (line->does.count > 0);
    const json_t *ply = json_object_get(object, "ply");
    if (!json_is_integer(ply) || json_integer_value(ply) < 0)
        return MALFORMED(error, "\"ply\" must be the number of moves made so far");
    line->ply = (size_t)json_integer_value(ply);
    if (line->ply != 0 && line->ply != following)
        return MALFORMED(error, "\"ply\" is %zu, but the lines before it lead to ply %zu", line->ply, following);

    FY_TRY(read_terms(game, object, "does", &line->does, error));
    size_t roles = game->roles.count;
    if (json_is_array(json_object_get(object, "does")) && line->does.count != roles)
        return MALFORMED(error, "\"does\" needs %zu move%s, one for each role, but has %zu", roles,
                         roles == 1 ? "" : "s", line->does.count);
    line->has_state = json_is_array(json_object_get(object, "state"));
    FY_TRY(read_terms(game, object, "state", &line->state, error));
    fy_terms_make_set(&line->state);
    return FY_OK;
}

/* Jansson takes a failed allocation for bad syntax, or drops a character and goes on. */
static fy_status parse(const char *text, size_t length, size_t flags, json_t **value, json_error_t *problem,
                       fy_error *error) {
    errno = 0;
    *value = json_loadb(text, length, flags, problem);
    if (errno != ENOMEM)
        return FY_OK;
    json_decref(*value);
    return fy_out_of_memory(error);
}

fy_status fy_record_parse(fy_match_line *line, const fy_game *game, const char *text, size_t length, fy_error *error) {
    json_error_t problem;
    json_t *object;
    FY_TRY(parse(text, length, 0, &object, &problem, error));
    fy_status status = FY_INVALID;
    if (json_is_object(object)) {
        status = read_fields(line, game, object, error);
    } else {
        MALFORMED(error, "not a JSON object%s%s", object ? "" : ": ", object ? "" : problem.text);
        fy_suggest(error, "each line is one position, such as {\"ply\":0,\"does\":[\"(mark 1 1)\",\"noop\"]}");
    }
    json_decref(object);
    return status;
}

static fy_status read_start(fy_game *game, const char *text, fy_error *error) {
    json_error_t problem;
    json_t *object;
    FY_TRY(parse(text, strlen(text), JSON_DISABLE_EOF_CHECK, &object, &problem, error));
    const char *rest = object ? text + problem.position : "";
    const json_t *generated = json_object_get(object, "positions"); /* As `generate --json` prints them. */
    json_t *start = json_array_size(generated) == 1 ? json_array_get(generated, 0) : object;
    fy_status status = FY_INVALID;
    if (json_array_size(generated) > 1) {
        MALFORMED(error, "this holds more than one position");
        fy_suggest(error, "'ferry generate -o FOLDER' writes each as a file of its own");
    } else if (!json_is_array(json_object_get(start, "state"))) {
        MALFORMED(error, "not a JSON object with a \"state\"%s%s", object ? "" : ": ", object ? "" : problem.text);
        fy_suggest(error, "a start is one position, such as {\"state\":[\"(at 1 1)\",\"(step 0)\"]}");
    } else if (rest[strspn(rest, " \t\n")]) {
        MALFORMED(error, "this holds more than one position");
        fy_suggest(error, "keep the one line to begin at; 'tail -n 1' gives the last");
    } else {
        status = read_terms(game, start, "state", &game->initial, error);
    }
    json_decref(object);
    fy_terms_make_set(&game->initial);
    game->start_given = true;
    return status;
}

/* A level that was made for other rules, or before a fact was renamed, would otherwise only seem unwinnable. */
static fy_status notice_strange_fact(fy_rule_file *file, fy_span place, fy_error *error) {
    const fy_game *game = file->game;
    fy_names names = {0};
    fy_status status = fy_names_collect(&names, &game->program, error);
    const fy_term *unknown = NULL;
    for (size_t i = 0; status == FY_OK && !unknown && i < game->initial.count; i++)
        unknown = fy_names_unknown(&names, fy_functor(game->initial.items[i]));
    if (unknown)
        fy_suggest(fy_report_warning(&file->diagnostics, "unknown-fact", place,
                                     "this position has a fact called %s, which the rules never mention",
                                     fy_brief(unknown, game->program.syntax).text),
                   "was it made for other rules?");
    fy_names_free(&names);
    return status == FY_OK && file->diagnostics.status == FY_MEMORY ? fy_out_of_memory(error) : status;
}

fy_status fy_record_start(fy_rule_file *file, const fy_text_input *line, const char *name) {
    FY_TRY(fy_source_add(&file->source, line, name ? name : "<start>", FY_PART_DATA, FY_NOWHERE, &file->diagnostics));
    uint32_t start = fy_source_get(&file->source, file->source.more.count).span.start;
    size_t blanks = strspn(file->source.text + start, " \t\n");
    start += file->source.text[start + blanks] ? (uint32_t)blanks : 0;
    fy_span place = {start, start + 1};
    fy_error error;
    if (read_start(file->game, file->source.text + start, &error) == FY_OK &&
        notice_strange_fact(file, place, &error) == FY_OK)
        return FY_OK;
    error.span = place;
    return fy_report(&file->diagnostics, &error);
}
