/* ferry replay: plays the moves of recorded matches, and prints each position in full. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/inputs.h"
#include "game/machine.h"
#include "session/match_record.h"
#include "syntax/print.h"

#include <errno.h>
#include <string.h>

/* The position is kept as terms, so that the job can carry on from the same line on a wider engine. */
typedef struct {
    fy_record_reader reader;
    fy_error complaint; /* About the input, if its status is not FY_OK. */
    size_t matches;
    fy_position position; /* Filled from the machine, so that either engine can be held to a record. */
    fy_term_vector recorded;
    /* A circuit is true only of what play can reach from its start, so an edited position needs another engine. */
    bool edited; /* The match has left the positions that play can reach. */
    bool needs_engine;

    const fy_budget *budget;
    const fy_engine *engine;
    fy_machine *machine;
    fy_u64_vector states; /* The state, then its child. */
    fy_survey survey;
    fy_u32_vector joint_move;
} replay;

static fy_status examine_role(replay *self, size_t role, fy_error *error) {
    const fy_survey *survey = &self->survey;
    fy_term_vector *moves = &self->position.legal[role];
    moves->count = 0;
    for (size_t i = survey->first_move.items[role]; i < survey->first_move.items[role + 1]; i++)
        FY_NEED(FY_PUSH(moves, fy_engine_move_term(self->engine, survey->moves.items[i])), error);
    if (!self->position.terminal)
        return FY_OK;
    return fy_machine_goals(self->machine, self->states.items, role, &self->position.goals[role], error);
}

static fy_status examine(replay *self, fy_error *error) {
    const fy_term_vector *facts = &self->position.facts;
    FY_TRY(fy_engine_pack(self->engine, facts->items, facts->count, self->states.items, error));
    FY_TRY(fy_machine_survey(self->machine, self->states.items, 1, &self->survey, error));
    self->position.terminal = self->survey.terminal.items[0];
    for (size_t role = 0; role < self->engine->roles; role++)
        FY_TRY(examine_role(self, role, error));
    return FY_OK;
}

/* Numbers the role's move, or complains that it is illegal. */
static bool accept_move(replay *self, size_t role) {
    const fy_term *move = self->reader.does.items[role];
    if (fy_position_allows(&self->position, role, move) &&
        fy_engine_find_move(self->engine, role, move, &self->joint_move.items[role]))
        return true;
    const fy_game *game = self->engine->game;
    fy_fail(&self->complaint, FY_INVALID, FY_NOWHERE, "%s is not legal for %s at ply %zu%s",
            fy_brief(move, game->program.syntax).text, fy_brief(game->roles.items[role], game->program.syntax).text,
            self->reader.ply, self->position.terminal ? ": the game is over" : "");
    return false;
}

/* Nothing is printed or changed until all that may leave the horizon has been done. */
static fy_status replay_line(replay *self, fy_error *error) {
    FY_TRY(fy_budget_check(self->budget, error));
    FY_TRY(examine(self, error));
    bool plays = self->reader.does.count > 0;
    for (size_t role = 0; plays && role < self->engine->roles; role++)
        plays = accept_move(self, role);
    uint64_t *child = self->states.items + self->engine->state_words;
    if (plays)
        FY_TRY(fy_machine_advance(self->machine, self->states.items, self->joint_move.items, 1, child, error));
    FY_TRY(fy_record_position(stdout, &self->position, self->matches - 1, self->reader.ply,
                              plays ? self->reader.does.items : NULL, error));
    fflush(stdout); /* Another program may be waiting for this position to choose its next move. */
    return plays ? fy_engine_unpack(self->engine, child, &self->position.facts, error) : FY_OK;
}

static void sort_facts(fy_term_vector *facts) {
    fy_terms_sort(facts->items, facts->count);
    size_t kept = 0;
    for (size_t i = 0; i < facts->count; i++)
        if (kept == 0 || facts->items[i] != facts->items[kept - 1])
            facts->items[kept++] = facts->items[i];
    facts->count = kept;
}

static bool same_facts(fy_term_vector *left, fy_term_vector *right) {
    sort_facts(left);
    sort_facts(right);
    for (size_t i = 0; left->count == right->count && i < left->count; i++)
        if (left->items[i] != right->items[i])
            return false;
    return left->count == right->count;
}

static fy_status take_recorded_state(replay *self, fy_error *error) {
    bool present = false;
    FY_TRY(fy_record_read_state(&self->reader, &self->recorded, &present, error));
    if (!present || same_facts(&self->recorded, &self->position.facts))
        return FY_OK;
    fy_remark("%s:%zu: the state at ply %zu is not the one that the rules lead to; going on from it as recorded",
              self->reader.name, self->reader.line_number, self->reader.ply);
    self->edited = self->needs_engine = true;
    return FY_ASSIGN(&self->position.facts, &self->recorded) ? FY_OK : fy_out_of_memory(error);
}

/* Whatever goes wrong is left in `complaint`. */
static fy_status read_line(replay *self) {
    fy_record_reader *reader = &self->reader;
    FY_TRY(fy_record_read(reader, &self->complaint));
    if (reader->ended)
        return self->matches > 0 ? FY_OK
                                 : fy_fail(&self->complaint, FY_INVALID, FY_NOWHERE, "there is no match to replay");
    if (reader->ply == 0) {
        self->matches++;
        self->needs_engine |= self->edited;
        self->edited = false;
        FY_NEED(FY_ASSIGN(&self->position.facts, &reader->game->initial), &self->complaint);
    }
    return take_recorded_state(self, &self->complaint);
}

static bool has_line(const replay *self) {
    return self->complaint.status == FY_OK && !self->reader.ended && !ferror(stdout);
}

static fy_status replay_lines(const fy_engine *engine, void *context, fy_error *error) {
    replay *self = context;
    self->engine = engine;
    self->machine = fy_machine_new(engine, 0, self->budget);
    bool ready = self->machine && FY_RESIZE(&self->states, 2 * engine->state_words + 1) &&
                 FY_RESIZE(&self->joint_move, engine->roles);
    fy_status status = ready ? FY_OK : fy_out_of_memory(error);
    while (status == FY_OK && has_line(self) && !self->needs_engine) {
        status = replay_line(self, error);
        if (status == FY_OK && self->complaint.status == FY_OK)
            read_line(self);
    }
    fy_machine_free(self->machine);
    return status;
}

static fy_exit replay_on_new_engine(replay *self, const fy_options *options) {
    fy_engine *engine;
    fy_engine_options engine_options = fy_engine_options_from(options, self->budget);
    engine_options.brief = true;
    if (self->edited)
        engine_options.start = &self->position.facts;
    FY_OR_EXIT(fy_open_engine(self->reader.game, &engine_options, &engine));
    self->needs_engine = false;
    fy_exit verdict = fy_run_job(&engine, replay_lines, self, self->budget);
    fy_engine_free(engine);
    return verdict;
}

static fy_exit replay_stream(const fy_options *options, const fy_game *game, FILE *stream, const char *name) {
    fy_budget budget = fy_budget_from(options, 0);
    replay self = {.reader = {.stream = stream, .name = name, .game = game}, .budget = &budget};
    if (fy_position_start(&self.position, game))
        read_line(&self);
    else
        fy_out_of_memory(&self.complaint);
    fy_exit verdict = FY_EXIT_YES;
    while (verdict == FY_EXIT_YES && has_line(&self))
        verdict = replay_on_new_engine(&self, options);
    if (self.complaint.status != FY_OK) {
        fy_record_complain(&self.reader, &self.complaint);
        verdict = fy_exit_for(self.complaint.status);
    }
    fy_record_reader_free(&self.reader);
    fy_position_free(&self.position);
    fy_survey_free(&self.survey);
    free(self.states.items);
    free(self.joint_move.items);
    free(self.recorded.items);
    return verdict;
}

static fy_exit replay_path(const fy_options *options, const fy_game *game, const char *path) {
    if (strcmp(path, "-") == 0)
        return replay_stream(options, game, stdin, "<stdin>");
    fy_error error;
    if (fy_protect_input(path, &error) != FY_OK)
        return fy_complain(&error);
    FILE *stream = fopen(path, "r");
    if (!stream) {
        fy_fail(&error, FY_INVALID, FY_NOWHERE, "cannot read %s: %s", path, strerror(errno));
        return fy_complain(&error);
    }
    fy_exit verdict = replay_stream(options, game, stream, path);
    fclose(stream);
    return verdict;
}

fy_exit fy_run_replay(const fy_options *options) {
    const char *rules = options->operands.items[0];
    const char *matches = options->operands.count > 1 ? options->operands.items[1] : "-";
    if (strcmp(rules, "-") == 0 && strcmp(matches, "-") == 0)
        return fy_usage_error("replay", "the rules and the matches cannot both come from standard input");
    fy_rule_file file;
    FY_OR_EXIT(fy_rule_file_load(&file, rules, options, FY_SHOW_WARNINGS));
    fy_exit verdict = replay_path(options, file.game, matches);
    fy_rule_file_free(&file);
    return verdict;
}
