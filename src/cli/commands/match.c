/* ferry match: referees games between built-in and remote players. */
#include "json/match.h"
#include "cli/commands/commands.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/files.h"
#include "convert/convert.h"
#include "net/protocol.h"
#include "net/referee.h"
#include "session/names.h"
#include "syntax/print.h"
#include "syntax/render.h"
#include "json/results.h"

#include <math.h>
#include <string.h>

enum { REMOTE_START_CLOCK = 10, REMOTE_PLAY_CLOCK = 2, MAX_REMARKS = 10, MAX_LISTED_GAMES = 50 };

typedef struct {
    const fy_options *options;
    fy_word_vector entries; /* By seat, as they were typed: SPEC or ROLE=SPEC. */
    fy_word_vector specs;
    size_t *pins;
    size_t games; /* To be played. */
    fy_text rules;
    fy_budget budget;
    fy_new_file draft;
    fy_referee referee;
    size_t remarks;
} match;

static void remark_on_fault(void *context, const fy_seat *seat, size_t ply) {
    match *self = context;
    if (++self->remarks > MAX_REMARKS)
        return;
    fy_text text = {0};
    fy_text_format(&text, "game %zu, ", self->referee.tally.games + 1);
    if (ply == SIZE_MAX)
        fy_text_format(&text, "at the start: %s: ", seat->spec);
    else
        fy_text_format(&text, "ply %zu: a random move stands in for %s: ", ply, seat->spec);
    fy_render_harmless(&text, seat->complaint.message, strlen(seat->complaint.message));
    fy_progress_clear();
    fy_remark("%s%s", fy_text_string(&text), self->remarks == MAX_REMARKS ? "; later faults are only counted" : "");
    fy_text_free(&text);
}

static fy_exit write_rules(match *self) {
    const fy_source *source = self->referee.game->source;
    fy_diagnostics diagnostics = {0};
    fy_text converted = {0};
    if (fy_convert(self->referee.game, FY_SYNTAX_KIF, &converted, &diagnostics) == FY_OK)
        fy_write_plain(&self->rules, fy_slice_of(&converted));
    if (self->rules.failed)
        fy_report_out_of_memory(&diagnostics);
    fy_exit verdict = diagnostics.status == FY_OK ? FY_EXIT_YES : fy_show_diagnostics(source, &diagnostics);
    if (diagnostics.status == FY_INVALID)
        fy_remark("a remote player can only be sent a game that KIF can express");
    fy_text_free(&converted);
    fy_diagnostics_free(&diagnostics);
    return verdict;
}

/* The protocol has only KIF, and only whole seconds. Built-in players get the same clocks as remote ones. */
static fy_exit provide_for_remotes(match *self) {
    fy_clocks *clocks = &self->referee.clocks;
    fy_clocks whole = {clocks->start > 0 ? ceil(clocks->start) : REMOTE_START_CLOCK,
                       clocks->play > 0 ? ceil(clocks->play) : REMOTE_PLAY_CLOCK};
    if (clocks->play != floor(clocks->play) || clocks->start != floor(clocks->start))
        fy_remark("remote players take whole seconds, so the clocks are %.0f s to start and %.0f s a move", whole.start,
                  whole.play);
    *clocks = whole;
    return write_rules(self);
}

static fy_status read_pin(const fy_game *game, const char *name, size_t *role, fy_error *error) {
    FY_NEED(name, error);
    FY_TRY(fy_find_role(game, name, role, error));
    return *role == game->chance ? fy_fail(error, FY_INVALID, FY_NOWHERE, "%s is chance, which takes no player", name)
                                 : FY_OK;
}

/* An equals sign within an address pins nothing. */
static fy_status read_pins(match *self, fy_error *error) {
    for (size_t i = 0; i < self->specs.count; i++) {
        const char *entry = self->entries.items[i], *sign = strchr(entry, '='), *scheme = strstr(entry, "://");
        self->pins[i] = FY_NO_ROLE;
        if (!sign || (scheme && scheme < sign))
            continue;
        self->specs.items[i] = sign + 1;
        char *name = strndup(entry, (size_t)(sign - entry));
        fy_status status = read_pin(self->referee.game, name, &self->pins[i], error);
        free(name);
        FY_TRY(status);
    }
    return FY_OK;
}

static fy_exit refuse_players(const fy_error *error) {
    if (error->status != FY_INVALID)
        return fy_complain(error);
    return fy_usage_error("match", "%s%s%s", error->message, error->help[0] ? "; " : "", error->help);
}

static fy_exit set_up(match *self) {
    const fy_options *options = self->options;
    size_t roles = fy_player_count(self->referee.game);
    if (roles == 0)
        return fy_usage_error("match", "this game has no role but chance, which takes no player");
    if (self->specs.count < roles)
        return fy_usage_error("match", "this game has %zu role%s%s, so it needs as many players, such as%s", roles,
                              roles == 1 ? "" : "s", self->referee.game->chance == FY_NO_ROLE ? "" : " besides chance",
                              roles == 1 ? " --player auto" : " --player auto --player random");
    fy_error error;
    if (read_pins(self, &error) != FY_OK || fy_referee_seat_players(&self->referee, &error) != FY_OK)
        return refuse_players(&error);
    for (size_t i = 0; i < self->specs.count && self->rules.length == 0; i++)
        if (self->referee.seats[i].remote)
            FY_OR_EXIT(provide_for_remotes(self));
    if (options->save)
        fy_deadline_spare_process();
    if (options->save && fy_new_file_open(&self->draft, options->save, &error) != FY_OK)
        return fy_complain(&error);
    self->games = options->games ? (size_t)options->games : self->specs.count;
    self->budget = fy_start_budget(options, 0);
    self->budget.memory /= FY_MAX(self->specs.count, (size_t)1);
    return FY_EXIT_YES;
}

static void list_game(const match *self) {
    const fy_referee *referee = &self->referee;
    const fy_game *game = referee->game;
    size_t length = referee->moves.count / game->roles.count;
    printf("game %zu:", referee->tally.games);
    for (size_t role = 0; role < game->roles.count; role++)
        if (role != game->chance)
            printf(" %s %d as %s,", self->specs.items[referee->seating[role]], referee->goals.items[role],
                   fy_brief(game->roles.items[role], game->program.syntax).text);
    printf(" %s %zu move%s\n", referee->cut_short ? "unfinished after" : "in", length, length == 1 ? "" : "s");
    fflush(stdout);
}

static fy_status save_game(const fy_referee *referee, FILE *stream, fy_error *error) {
    fy_text record = {0};
    fy_status status = fy_record_match(&record, referee->game, referee->tally.games - 1, referee->moves.items,
                                       referee->moves.count / referee->goals.count, error);
    if (status == FY_OK)
        fy_write(stream, record.bytes, record.length);
    fy_text_free(&record);
    return status;
}

static fy_status play_games(match *self, fy_error *error) {
    fy_referee *referee = &self->referee;
    while (referee->tally.games < self->games) {
        fy_progress("playing game %zu of %zu", referee->tally.games + 1, self->games);
        FY_TRY(fy_referee_play(referee, error));
        if (self->draft.stream)
            FY_TRY(save_game(referee, self->draft.stream, error));
        if (!self->options->json && self->games <= MAX_LISTED_GAMES) {
            fy_progress_clear();
            list_game(self);
        }
    }
    return FY_OK;
}

static void print_players(const match *self) {
    int width = (int)strlen("player");
    for (size_t i = 0; i < self->specs.count; i++)
        width = FY_MAX(width, (int)strlen(self->entries.items[i]));
    printf("%s%-*s  games  mean goal   95%% interval  errors\n", self->games <= MAX_LISTED_GAMES ? "\n" : "", width,
           "player");
    for (size_t i = 0; i < self->specs.count; i++) {
        const fy_standing *standing = &self->referee.tally.seats[i];
        char mean[32] = "-", interval[64] = "-";
        if (standing->games > 0)
            snprintf(mean, sizeof mean, "%.1f", fy_standing_mean(standing));
        if (standing->games > 1) {
            fy_interval bounds = fy_standing_interval(standing);
            snprintf(interval, sizeof interval, "%.1f to %.1f", bounds.low, bounds.high);
        }
        printf("%-*s  %5zu  %9s  %13s  %6zu\n", width, self->entries.items[i], standing->games, mean, interval,
               fy_standing_errors(standing));
    }
}

static void print_roles(const fy_game *game, const fy_tally *tally) {
    int width = (int)strlen("role");
    for (size_t player = 0; player < fy_player_count(game); player++)
        width = FY_MAX(
            width, (int)strlen(fy_brief(game->roles.items[fy_player_role(game, player)], game->program.syntax).text));
    printf("\n%-*s   wins  draws  losses  mean goal\n", width, "role");
    for (size_t player = 0; player < fy_player_count(game); player++) {
        size_t role = fy_player_role(game, player);
        const fy_standing *standing = &tally->roles[role];
        printf("%-*s  %5zu  %5zu  %6zu  %9.1f\n", width, fy_brief(game->roles.items[role], game->program.syntax).text,
               standing->results[FY_RESULT_WIN], standing->results[FY_RESULT_DRAW], standing->results[FY_RESULT_LOSS],
               fy_standing_mean(standing));
    }
    if (tally->shortest == tally->longest)
        printf("\nEvery game took %zu move%s.\n", tally->longest, fy_plural(tally->longest));
    else
        printf("\nGames took from %zu to %zu moves, and %.1f on average.\n", tally->shortest, tally->longest,
               (double)tally->moves / (double)tally->games);
}

static fy_exit print_results(const match *self) {
    const fy_referee *referee = &self->referee;
    if (self->options->json)
        return fy_json_print(
            fy_json_tally(referee->game, &referee->tally, referee->specs, referee->pins, referee->count), FY_EXIT_YES);
    print_players(self);
    print_roles(referee->game, &referee->tally);
    return FY_EXIT_YES;
}

/* The games that were completed are saved, whatever became of the next. */
static fy_exit play_and_report(match *self) {
    fy_error error, saving;
    fy_status status = fy_budget_explain(&self->budget, play_games(self, &error), &error);
    fy_progress_clear();
    size_t games = self->referee.tally.games;
    if (self->draft.stream && games > 0 && fy_new_file_commit(&self->draft, &saving) != FY_OK)
        return fy_complain(&saving);
    if (status != FY_OK && (status != FY_STOPPED || games == 0))
        return fy_complain_at(self->referee.game->source, &error);
    if (status != FY_OK)
        fy_remark("%s after %zu of %zu games", error.message, games, self->games);
    if (self->referee.tally.unfinished)
        fy_remark("%zu of the games had not ended after %s moves, and were scored where they stood",
                  self->referee.tally.unfinished, fy_grouped(FY_MAX_GAME_LENGTH).text);
    if (ferror(stdout)) /* A signal may have broken off a write that would block again. */
        return FY_EXIT_INVALID;
    return print_results(self);
}

static fy_exit run(match *self) {
    FY_OR_EXIT(set_up(self));
    fy_hold_signals();
    fy_exit verdict = play_and_report(self);
    fflush(stdout);
    fy_release_signals();
    return verdict;
}

static fy_exit hold_match(fy_session *session, const fy_options *options) {
    match self = {.options = options};
    /* So `--player auto random` names two. */
    bool listed = FY_ASSIGN(&self.entries, &options->players) &&
                  FY_APPEND(&self.entries, options->operands.items + 1, options->operands.count - 1) &&
                  FY_ASSIGN(&self.specs, &self.entries) && (self.pins = FY_ALLOCATE(size_t, self.entries.count));
    self.referee = (fy_referee){.game = session->game,
                                .rules = &self.rules,
                                .clocks = {options->start_clock, options->clock},
                                .form = (fy_percept_form)options->messages,
                                .budget = &self.budget,
                                .specs = self.specs.items,
                                .pins = self.pins,
                                .count = self.specs.count,
                                .player = {.engine = session->settings.engine, .threads = session->settings.threads},
                                .random = {options->seed},
                                .faulted = remark_on_fault,
                                .context = &self};
    fy_exit verdict = listed ? run(&self) : fy_complain(&(fy_error){.status = FY_MEMORY, .message = "out of memory"});
    fy_referee_free(&self.referee);
    fy_new_file_discard(&self.draft);
    fy_text_free(&self.rules);
    free(self.entries.items);
    free(self.specs.items);
    free(self.pins);
    return verdict;
}

fy_exit fy_run_match(const fy_options *options) {
    return fy_with_session(options, FY_SHOW_WARNINGS, hold_match);
}
