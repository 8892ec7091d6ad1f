/* ferry match: referees games between built-in and remote players. */
#include "cli/commands/commands.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/limits/memory.h"
#include "cli/load.h"
#include "cli/output/files.h"
#include "convert/convert.h"
#include "net/protocol.h"
#include "net/referee.h"
#include "session/match_record.h"
#include "syntax/print.h"
#include "syntax/render.h"
#include "json/values.h"

#include <math.h>
#include <string.h>

enum { REMOTE_START_CLOCK = 10, REMOTE_PLAY_CLOCK = 2, MAX_REMARKS = 10, MAX_LISTED_GAMES = 50 };

typedef struct {
    const fy_options *options;
    const fy_rule_file *file;
    fy_word_vector specs;
    size_t games; /* To be played. */
    fy_text rules;
    fy_budget budget;
    fy_new_file draft;
    fy_referee referee;
    size_t remarks, cut_short;
} match;

static void remark_on_fault(void *context, const fy_seat *seat, size_t ply) {
    match *self = context;
    if (++self->remarks > MAX_REMARKS)
        return;
    fy_text text = {0};
    fy_text_format(&text, "game %zu, ", self->referee.games + 1);
    if (ply == SIZE_MAX)
        fy_text_format(&text, "at the start: %s: ", seat->spec);
    else
        fy_text_format(&text, "ply %zu: a random move stands in for %s: ", ply, seat->spec);
    fy_render_harmless(&text, seat->complaint.message, strlen(seat->complaint.message));
    fy_progress_clear();
    fy_remark("%s%s", fy_text_string(&text), self->remarks == MAX_REMARKS ? "; later faults are only counted" : "");
    fy_text_free(&text);
}

static fy_status open_seats(match *self, fy_error *error) {
    fy_referee *referee = &self->referee;
    for (size_t i = 0; i < referee->count; i++) {
        fy_player_options player = {.engine = (fy_engine_kind)self->options->engine,
                                    .threads = (unsigned)self->options->threads,
                                    .seed = fy_random_next(&referee->random)};
        FY_TRY(fy_seat_open(&referee->seats[i], self->specs.items[i], referee->game, &player, error));
    }
    return FY_OK;
}

static fy_exit enter_players(match *self) {
    fy_referee *referee = &self->referee;
    fy_error error;
    referee->seats = FY_ALLOCATE(fy_seat, self->specs.count);
    referee->standings = FY_ALLOCATE(fy_standing, self->specs.count);
    referee->count = referee->seats ? self->specs.count : 0;
    fy_status status = referee->seats && referee->standings ? open_seats(self, &error) : fy_out_of_memory(&error);
    if (status == FY_INVALID)
        return fy_usage_error("match", "%s", error.message);
    return status == FY_OK ? FY_EXIT_YES : fy_complain(&error);
}

static fy_exit write_rules(match *self) {
    const fy_source *source = &self->file->source;
    fy_diagnostics diagnostics = {0};
    fy_text converted = {0};
    if (fy_convert(self->file->game, FY_SYNTAX_KIF, &converted, &diagnostics) == FY_OK)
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

static fy_exit set_up(match *self) {
    const fy_options *options = self->options;
    size_t roles = self->referee.game->roles.count;
    if (self->specs.count < roles)
        return fy_usage_error("match", "this game has %zu role%s, so it needs as many players, such as%s", roles,
                              roles == 1 ? "" : "s", roles == 1 ? " --player auto" : " --player auto --player random");
    FY_OR_EXIT(enter_players(self));
    for (size_t i = 0; i < self->specs.count && self->rules.length == 0; i++)
        if (self->referee.seats[i].remote)
            FY_OR_EXIT(provide_for_remotes(self));
    fy_error error;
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
    printf("game %zu:", referee->games);
    for (size_t role = 0; role < game->roles.count; role++)
        printf(" %s %d as %s,", self->specs.items[fy_referee_seat(referee, referee->games - 1, role)],
               referee->goals.items[role], fy_brief(game->roles.items[role], game->program.syntax).text);
    printf(" %s %zu move%s\n", referee->cut_short ? "unfinished after" : "in", length, length == 1 ? "" : "s");
    fflush(stdout);
}

/* A game that keeps making new terms would fill any budget. Only the players and the position hold on to them. */
static fy_status forget_terms(match *self, const fy_terms_mark *mark, fy_error *error) {
    fy_referee *referee = &self->referee;
    for (size_t i = 0; i < referee->count; i++) {
        fy_seat_free(&referee->seats[i]);
        referee->seats[i] = (fy_seat){0};
    }
    fy_position_free(&referee->position);
    fy_terms_rewind(referee->game->terms, mark);
    return open_seats(self, error);
}

static fy_status play_games(match *self, fy_error *error) {
    fy_referee *referee = &self->referee;
    fy_terms_mark mark = fy_terms_now(referee->game->terms);
    while (referee->games < self->games) {
        if (fy_terms_crowded(referee->game->terms, &mark, self->budget.cap))
            FY_TRY(forget_terms(self, &mark, error));
        fy_progress("playing game %zu of %zu", referee->games + 1, self->games);
        FY_TRY(fy_referee_play(referee, error));
        self->cut_short += referee->cut_short;
        if (self->draft.stream)
            FY_TRY(fy_record_match(self->draft.stream, referee->game, referee->games - 1, referee->moves.items,
                                   referee->moves.count / referee->goals.count, error));
        if (!self->options->json && self->games <= MAX_LISTED_GAMES) {
            fy_progress_clear();
            list_game(self);
        }
    }
    return FY_OK;
}

static json_t *standing_json(const char *spec, const fy_standing *standing) {
    double mean = standing->games > 0 ? fy_standing_mean(standing) : 0;
    fy_interval interval = standing->games > 1 ? fy_standing_interval(standing) : (fy_interval){0};
    return json_pack("{so so sI sI so sI sI sI}", "spec", fy_json_text(spec), "mean_goal",
                     standing->games > 0 ? json_real(mean) : json_null(), "errors",
                     (json_int_t)fy_standing_errors(standing), "games", (json_int_t)standing->games, "interval",
                     standing->games > 1 ? json_pack("[ff]", interval.low, interval.high) : json_null(), "late",
                     (json_int_t)standing->faults[FY_LATE], "illegal", (json_int_t)standing->faults[FY_ILLEGAL],
                     "unreachable", (json_int_t)standing->faults[FY_UNREACHABLE]);
}

static fy_exit print_json(const match *self) {
    json_t *players = json_array();
    for (size_t i = 0; i < self->specs.count; i++)
        players = fy_json_append(players, standing_json(self->specs.items[i], &self->referee.standings[i]));
    return fy_json_print(json_pack("{sI so sI}", "games", (json_int_t)self->referee.games, "players", players,
                                   "unfinished", (json_int_t)self->cut_short),
                         FY_EXIT_YES);
}

static fy_exit print_table(const match *self) {
    int width = (int)strlen("player");
    for (size_t i = 0; i < self->specs.count; i++)
        width = FY_MAX(width, (int)strlen(self->specs.items[i]));
    printf("%s%-*s  games  mean goal   95%% interval  errors\n", self->games <= MAX_LISTED_GAMES ? "\n" : "", width,
           "player");
    for (size_t i = 0; i < self->specs.count; i++) {
        const fy_standing *standing = &self->referee.standings[i];
        char mean[32] = "-", interval[64] = "-";
        if (standing->games > 0)
            snprintf(mean, sizeof mean, "%.1f", fy_standing_mean(standing));
        if (standing->games > 1) {
            fy_interval bounds = fy_standing_interval(standing);
            snprintf(interval, sizeof interval, "%.1f to %.1f", bounds.low, bounds.high);
        }
        printf("%-*s  %5zu  %9s  %13s  %6zu\n", width, self->specs.items[i], standing->games, mean, interval,
               fy_standing_errors(standing));
    }
    return FY_EXIT_YES;
}

/* The games that were completed are saved, whatever became of the next. */
static fy_exit play_and_report(match *self) {
    fy_error error, saving;
    fy_status status = fy_budget_explain(&self->budget, play_games(self, &error), &error);
    fy_progress_clear();
    size_t games = self->referee.games;
    if (self->draft.stream && games > 0 && fy_new_file_commit(&self->draft, &saving) != FY_OK)
        return fy_complain(&saving);
    if (status != FY_OK && (status != FY_STOPPED || games == 0))
        return fy_complain_at(&self->file->source, &error);
    if (status != FY_OK)
        fy_remark("%s after %zu of %zu games", error.message, games, self->games);
    if (self->cut_short)
        fy_remark("%zu of the games had not ended after %s moves, and were scored where they stood", self->cut_short,
                  fy_grouped(FY_MAX_GAME_LENGTH).text);
    if (ferror(stdout)) /* A signal may have broken off a write that would block again. */
        return FY_EXIT_INVALID;
    return self->options->json ? print_json(self) : print_table(self);
}

static fy_exit run(match *self) {
    FY_OR_EXIT(set_up(self));
    fy_hold_signals();
    fy_exit verdict = play_and_report(self);
    fflush(stdout);
    fy_release_signals();
    return verdict;
}

/* So `--player auto random` names two. */
static bool gather_specs(const fy_options *options, fy_word_vector *specs) {
    bool fits = FY_ASSIGN(specs, &options->players);
    for (size_t i = 1; fits && i < options->operands.count; i++)
        fits = FY_PUSH(specs, options->operands.items[i]);
    return fits;
}

fy_exit fy_run_match(const fy_options *options) {
    fy_rule_file file;
    FY_OR_EXIT(fy_rule_file_load(&file, options->operands.items[0], options, FY_SHOW_WARNINGS));
    match self = {.options = options, .file = &file};
    self.referee = (fy_referee){.game = file.game,
                                .rules = &self.rules,
                                .clocks = {options->start_clock, options->clock},
                                .budget = &self.budget,
                                .random = {options->seed},
                                .faulted = remark_on_fault,
                                .context = &self};
    fy_error error;
    fy_out_of_memory(&error);
    fy_exit verdict = gather_specs(options, &self.specs) ? run(&self) : fy_complain(&error);
    for (size_t i = 0; i < self.referee.count; i++)
        fy_seat_free(&self.referee.seats[i]);
    free(self.referee.seats);
    free(self.referee.standings);
    fy_referee_free(&self.referee);
    fy_new_file_discard(&self.draft);
    fy_text_free(&self.rules);
    free(self.specs.items);
    fy_rule_file_free(&file);
    return verdict;
}
