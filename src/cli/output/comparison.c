#include "cli/output/comparison.h"

#include "cli/output/check_report.h"
#include "cli/output/line.h"
#include "game/winner.h"
#include "syntax/print.h"
#include "syntax/render.h"
#include "syntax/unicode.h"

enum { INDENT = 4, HEADING_WIDTH = 17, GAP = 3 };

typedef struct {
    const fy_compared_games *compared;
    const fy_comparison *comparison;
    fy_text out;
} printer;

static void add_name(fy_text *out, const fy_compared_games *compared, size_t side) {
    const char *name =
        strcmp(compared->names[side], "-") == 0 ? compared->games[side]->source->name : compared->names[side];
    fy_render_harmless(out, name, strlen(name));
}

static void add_term(printer *self, size_t side, const fy_term *term) {
    fy_print_term(&self->out, term, self->compared->games[side]->program.syntax, NULL);
}

static void add_moves(fy_text *out, size_t count) {
    fy_text_format(out, "%s move%s", fy_grouped(count).text, fy_plural(count));
}

static void show_line(printer *self) {
    const fy_game *game = self->compared->games[FY_OLD_SIDE];
    fy_line_printer lines = {.game = game, .start = &game->initial};
    fy_show_line(&lines, &self->comparison->line, INDENT, &self->out);
    fy_line_printer_free(&lines);
}

static void show_symptom(printer *self) {
    static const struct {
        const char *before, *between, *otherwise;
    } wordings[FY_KEYWORD_COUNT] = {
        [FY_ROLE] = {"there is a role ", "", "there is not"},
        [FY_TERMINAL] = {"the game is over", "", "it goes on"},
        [FY_LEGAL] = {"", " may play ", "it may not"},
        [FY_GOAL] = {"the game is over and ", " scores ", "it does not"},
        [FY_SEES] = {"the last move lets ", " see ", "it does not"},
    };
    const fy_divergence *symptom = &self->comparison->symptom;
    fy_keyword kind = self->comparison->difference;
    fy_text_add(&self->out, "In ");
    add_name(&self->out, self->compared, symptom->side);
    fy_text_format(&self->out, " %s", wordings[kind].before);
    for (uint32_t i = 0; i < symptom->literal->arity; i++) {
        fy_text_add(&self->out, i > 0 ? wordings[kind].between : "");
        add_term(self, symptom->side, symptom->literal->args[i]);
    }
    fy_text_add(&self->out, ", and in ");
    add_name(&self->out, self->compared, !symptom->side);
    const fy_term *other_goal = self->comparison->other_goal;
    fy_text_format(&self->out, " %s", other_goal ? "it scores " : wordings[kind].otherwise);
    if (other_goal)
        add_term(self, !symptom->side, other_goal);
    fy_text_add(&self->out, ".\n");
}

static void show_origin(printer *self, const fy_divergence *origin) {
    if (origin->moving)
        fy_text_format(&self->out, "That goes back to move %zu, at which ", origin->ply + 1);
    else if (origin->ply < self->comparison->length)
        fy_text_add(&self->out, "That goes back to the start, where ");
    else
        fy_text_add(&self->out, "That is because ");
    add_term(self, origin->side, origin->literal);
    fy_text_add(&self->out, " holds only in ");
    add_name(&self->out, self->compared, origin->side);
    fy_text_add(&self->out, ".\n");
}

static void show_cause(printer *self, const fy_cause *cause) {
    const fy_divergence *origin = &cause->origin;
    bool colour = fy_use_colour(stdout);
    if (origin->literal != self->comparison->symptom.literal)
        show_origin(self, origin);
    fy_text_add_char(&self->out, '\n');
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_diagnostic note = {.severity = FY_NOTE};
        fy_fail(&note.detail, FY_OK, cause->rules[side],
                side == origin->side ? "this gives %s" : "this does not give %s",
                fy_brief(origin->literal, self->compared->games[side]->program.syntax).text);
        if (cause->rules[side].end > 0)
            fy_render_diagnostic(&self->out, self->compared->games[side]->source, &note, colour);
    }
    fy_text_add(&self->out, "\nIn ");
    add_name(&self->out, self->compared, !origin->side);
    fy_text_add(&self->out, ":\n");
    fy_explanation failure = cause->failure;
    failure.unfinished = false; /* Its advice is for the REPL. */
    fy_draw_explanation(&self->out, &failure, colour);
    if (cause->unsure)
        fy_text_add(&self->out,
                    "The games keep their state in different facts, so the cause may lie in an earlier move.\n");
}

static void show_difference(printer *self) {
    const fy_comparison *comparison = self->comparison;
    if (comparison->length == 0) {
        fy_text_add(&self->out, "The games differ from the start.");
    } else {
        fy_text_add(&self->out, "The games differ after ");
        add_moves(&self->out, comparison->length);
        if (fy_comparison_exhaustive(comparison))
            fy_text_add(&self->out, ", the fewest that show it:");
        else
            fy_text_format(&self->out,
                           ". A shorter line may show it, though none of fewer than %zu:", comparison->fewest);
    }
    if (comparison->difference == FY_ROLE)
        fy_text_add_char(&self->out, '\n');
    else
        show_line(self);
    show_symptom(self);
    if (comparison->cause.origin.literal)
        show_cause(self, &comparison->cause);
}

static void show_error(printer *self) {
    const fy_comparison *comparison = self->comparison;
    fy_text_add(&self->out, "The games cannot be compared, since a rule of ");
    add_name(&self->out, self->compared, comparison->obstacle_side);
    fy_text_add(&self->out, " raises an error after ");
    add_moves(&self->out, comparison->length);
    fy_text_add_char(&self->out, ':');
    show_line(self);
    fy_render_diagnostic(&self->out, self->compared->games[comparison->obstacle_side]->source,
                         &(fy_diagnostic){.severity = FY_ERROR, .detail = comparison->obstacle}, fy_use_colour(stdout));
}

static void show_doubt(printer *self) {
    const fy_comparison *comparison = self->comparison;
    fy_text_format(&self->out, "No difference was found, but the games are not proven the same: %s.\n",
                   comparison->obstacle.message);
    if (comparison->fewest <= 1)
        return;
    fy_text_add(&self->out, "They agree on every line of up to ");
    add_moves(&self->out, comparison->fewest - 1);
    fy_text_format(&self->out, ", and in %s random game%s.\n", fy_grouped(comparison->random_games).text,
                   fy_plural(comparison->random_games));
}

static void show_verdict(printer *self) {
    const fy_comparison *comparison = self->comparison;
    if (comparison->verdict == FY_GAMES_DIFFERENT) {
        show_difference(self);
    } else if (comparison->verdict == FY_GAMES_BROKEN) {
        show_error(self);
    } else if (comparison->verdict == FY_GAMES_UNDECIDED) {
        show_doubt(self);
    } else if (comparison->method == FY_BY_READING) {
        fy_text_add(&self->out, "The games are the same: they have the same start, and play runs the same rules.\n");
    } else if (comparison->method != FY_BY_EXPLORING) {
        fy_text_add(&self->out, "The games are the same: that is proven on their circuits, for every line of play.\n");
    } else {
        fy_text_format(&self->out, "The games are the same: they agree in all %s position%s that play can reach.\n",
                       fy_grouped(comparison->pairs).text, fy_plural(comparison->pairs));
    }
    if (comparison->roles_reordered)
        fy_text_add(&self->out, "Their roles are in another order, and were paired by name.\n");
}

fy_exit fy_print_comparison(const fy_compared_games *compared, const fy_comparison *comparison) {
    printer self = {.compared = compared, .comparison = comparison};
    show_verdict(&self);
    return fy_print_text(stdout, &self.out);
}

/* A figure of one game's summary. It adds nothing if it is not known, or does not apply. */
typedef void figure(fy_text *out, const fy_game *game, const fy_check_report *report);

static void add_seen(fy_text *out, const fy_check_report *report, size_t count) {
    fy_text_format(out, "%s%s", report->explored.end == FY_EXPLORED_COMPLETE ? "" : "at least ",
                   fy_grouped(count).text);
}

static void states(fy_text *out, const fy_game *game, const fy_check_report *report) {
    (void)game;
    add_seen(out, report, report->explored.states);
}

static void dead_ends(fy_text *out, const fy_game *game, const fy_check_report *report) {
    (void)game;
    if (report->explored.dead_ends > 0 || report->explored.end == FY_EXPLORED_COMPLETE)
        add_seen(out, report, report->explored.dead_ends);
}

static void lost_states(fy_text *out, const fy_game *game, const fy_check_report *report) {
    (void)game;
    if (report->puzzle.known)
        fy_text_add(out, fy_grouped(report->puzzle.lost_states).text);
}

static void branching(fy_text *out, const fy_game *game, const fy_check_report *report) {
    (void)game;
    if (report->explored.branching > 0)
        fy_text_format(out, "%.2f", report->explored.joint_moves / (double)report->explored.branching);
}

static void add_player(fy_text *out, const fy_game *game, size_t player) {
    fy_text_add(out, player > 0 ? ", " : "");
    if (fy_player_count(game) == 1)
        return;
    fy_print_term(out, game->roles.items[fy_player_role(game, player)], game->program.syntax, NULL);
    fy_text_add(out, ": ");
}

static void shortest_win(fy_text *out, const fy_game *game, const fy_check_report *report) {
    for (size_t player = 0; player < fy_player_count(game); player++) {
        const fy_role_figures *figures = &report->roles[fy_player_role(game, player)];
        add_player(out, game, player);
        if (figures->wins)
            fy_text_add(out, fy_grouped(figures->shortest_win).text);
        else
            fy_text_add(out, report->explored.end == FY_EXPLORED_COMPLETE ? "none" : "-");
    }
}

static void solutions(fy_text *out, const fy_game *game, const fy_check_report *report) {
    if (fy_is_puzzle(game) && report->roles->shortest_wins > 0)
        fy_text_format(out, "%.9g", report->roles->shortest_wins);
}

static void decisions(fy_text *out, const fy_game *game, const fy_check_report *report) {
    (void)game;
    if (report->puzzle.winnable)
        fy_text_format(out, "%.1f", report->puzzle.difficulty.decisions);
}

static void effort(fy_text *out, const fy_game *game, const fy_check_report *report) {
    (void)game;
    if (report->puzzle.winnable)
        fy_text_add(out, fy_grouped(report->puzzle.difficulty.effort).text);
}

static void best_play(fy_text *out, const fy_game *game, const fy_check_report *report) {
    if (!fy_is_puzzle(game) && report->solver_ran && (report->best_play.proven || report->best_play.endless))
        fy_describe_best_play(out, game, &report->best_play);
}

static void random_wins(fy_text *out, const fy_game *game, const fy_check_report *report) {
    for (size_t player = 0; report->random_games > 0 && player < fy_player_count(game); player++) {
        add_player(out, game, player);
        fy_text_format(out, "%.3g%%",
                       100 * (double)report->roles[fy_player_role(game, player)].random_wins /
                           (double)report->random_games);
    }
}

static void findings(fy_text *out, const fy_game *game, const fy_check_report *report) {
    (void)game;
    size_t errors = fy_findings_count(&report->findings, FY_ERROR);
    size_t warnings = fy_findings_count(&report->findings, FY_WARNING);
    fy_text_format(out, "%zu error%s, %zu warning%s", errors, fy_plural(errors), warnings, fy_plural(warnings));
}

static const struct {
    const char *heading;
    figure *add; /* NULL for the games' names. */
} rows[] = {
    {"", NULL},
    {"States", states},
    {"Dead ends", dead_ends},
    {"Lost states", lost_states},
    {"Branching", branching},
    {"Shortest win", shortest_win},
    {"Solutions", solutions},
    {"Decisions", decisions},
    {"Effort", effort},
    {"Best play", best_play},
    {"Random wins", random_wins},
    {"Findings", findings},
};

static size_t width_of(const fy_text *cell) {
    return fy_display_width(fy_text_string(cell), cell->length);
}

fy_exit fy_print_summaries(const fy_compared_games *compared) {
    if (!compared->summaries[FY_OLD_SIDE] && !compared->summaries[FY_NEW_SIDE])
        return FY_EXIT_YES;
    fy_text out = {0};
    fy_text cells[FY_COUNT(rows)][FY_SIDES] = {0};
    size_t width = 0;
    for (size_t row = 0; row < FY_COUNT(rows); row++) {
        for (size_t side = 0; side < FY_SIDES; side++) {
            if (!rows[row].add)
                add_name(&cells[row][side], compared, side);
            else if (compared->summaries[side])
                rows[row].add(&cells[row][side], compared->games[side], compared->summaries[side]);
        }
        width = FY_MAX(width, width_of(&cells[row][FY_OLD_SIDE]));
    }
    fy_text_add_char(&out, '\n');
    for (size_t row = 0; row < FY_COUNT(rows); row++) {
        fy_text *older = &cells[row][FY_OLD_SIDE], *newer = &cells[row][FY_NEW_SIDE];
        bool empty = older->length + newer->length == 0;
        fy_text_add(older, older->length ? "" : "-");
        fy_text_add(newer, newer->length ? "" : "-");
        if (!empty)
            fy_text_format(&out, "  %-*s%s%*s%s\n", HEADING_WIDTH - 2, rows[row].heading, fy_text_string(older),
                           (int)(width + GAP - width_of(older)), "", fy_text_string(newer));
        out.failed |= older->failed || newer->failed;
        fy_text_free(older);
        fy_text_free(newer);
    }
    return fy_print_text(stdout, &out);
}
