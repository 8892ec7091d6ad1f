#include "cli/output/check_report.h"

#include "cli/output/line.h"
#include "game/winner.h"
#include "syntax/print.h"
#include "syntax/render.h"

#include <float.h>
#include <math.h>

enum { INDENT = 8, HEADING_WIDTH = 15, FIGURE_INDENT = 2 + HEADING_WIDTH };

/* Beyond this a count of lines is not exact. */
static const double LARGEST_COUNT = 9e15;

typedef struct {
    const fy_game *game;
    const fy_check_report *report;
    fy_line_printer lines;
    fy_text out;
} printer;

static void add_count(fy_text *out, uint64_t count, const char *noun) {
    fy_text_format(out, "%s %s%s", fy_grouped(count).text, noun, fy_plural(count));
}

static void show_line(printer *self, const fy_finding *finding) {
    size_t length = finding->line.count / self->game->roles.count;
    fy_text_add(&self->out, " after: ");
    if (length == 0) {
        fy_text_add(&self->out, "no moves");
    } else {
        add_count(&self->out, length, "move");
        fy_text_add(&self->out, finding->shortest ? ", the fewest that show it" : "; a shorter line may show it");
    }
    fy_show_line(&self->lines, &finding->line, INDENT, &self->out);
    if (finding->other_line.count == 0)
        return;
    fy_text_add(&self->out, "   but: it is not after these, which look the same to it");
    fy_show_line(&self->lines, &finding->other_line, INDENT, &self->out);
}

static void show_finding(printer *self, const fy_finding *finding) {
    bool colour = fy_use_colour(stdout);
    fy_render_diagnostic(&self->out, self->game->source, &finding->diagnostic, colour);
    if (finding->played)
        show_line(self, finding);
    for (size_t i = 0; i < finding->notes.count; i++)
        fy_render_diagnostic(&self->out, self->game->source, &finding->notes.items[i], colour);
    fy_text_add_char(&self->out, '\n');
}

static void add_heading(printer *self, const char *heading) {
    fy_text_format(&self->out, "\n  %-*s", HEADING_WIDTH, heading);
}

static void add_role(printer *self, size_t role, const char *heading) {
    add_heading(self, role == fy_player_role(self->game, 0) ? heading : "");
    if (self->game->roles.count == 1)
        return;
    fy_print_term(&self->out, self->game->roles.items[role], self->game->program.syntax, NULL);
    fy_text_add(&self->out, ": ");
}

static void show_coverage(printer *self) {
    static const char *const reasons[] = {
        [FY_EXPLORED_OUT_OF_TIME] = "time ran out",
        [FY_EXPLORED_OUT_OF_MEMORY] = "memory ran out",
        [FY_EXPLORED_TOO_WIDE] = "there are too many joint moves",
        [FY_EXPLORED_TOO_DEEP] = "play goes on beyond that",
        [FY_EXPLORED_BROKEN] = "a rule failed",
    };
    const fy_check_report *report = self->report;
    if (report->explored.end == FY_EXPLORED_COMPLETE) {
        fy_text_format(&self->out, "Checked every state, on the %s engine.", report->engine);
        return;
    }
    fy_text_add(&self->out, "Checked every state within ");
    add_count(&self->out, report->explored.depth, "move");
    fy_text_format(&self->out, " (%s) and ", reasons[report->explored.end]);
    add_count(&self->out, report->random_games, "random game");
    fy_text_format(&self->out, ", on the %s engine.", report->engine);
}

static void show_lost_states(printer *self) {
    const fy_puzzle_figures *puzzle = &self->report->puzzle;
    add_heading(self, "Lost states");
    fy_text_add(&self->out, puzzle->known ? fy_grouped(puzzle->lost_states).text : "not known");
    if (puzzle->of_core)
        fy_text_add(&self->out, " apart from facts that cannot affect the ending");
    else if (puzzle->lost_states > 0)
        fy_text_add(&self->out, ", in which the game is not over but cannot be won");
    if (!puzzle->counter || puzzle->lost_states == 0)
        return;
    add_heading(self, "");
    fy_text_format(&self->out, "%s of ", fy_grouped(puzzle->lost_positions).text);
    add_count(&self->out, puzzle->positions, "position");
    fy_text_format(&self->out, ", if the counter %s is set aside",
                   fy_brief(puzzle->counter, self->game->program.syntax).text);
}

static void show_states(printer *self) {
    static const char *const cycles[] = {[FY_CYCLES_UNKNOWN] = "none seen", [FY_ACYCLIC] = "none", [FY_CYCLIC] = "yes"};
    const fy_state_figures *explored = &self->report->explored;
    const char *bound = explored->end == FY_EXPLORED_COMPLETE ? "" : "at least ";
    add_heading(self, "States");
    fy_text_format(&self->out, "%s%s", bound, fy_grouped(explored->states).text);
    if (self->report->core_states > 0)
        fy_text_format(&self->out, "; %s apart from facts that cannot affect the ending",
                       fy_grouped(self->report->core_states).text);
    add_heading(self, "Dead ends");
    fy_text_format(&self->out, "%s%s", explored->dead_ends > 0 ? bound : "",
                   explored->dead_ends > 0 || !*bound ? fy_grouped(explored->dead_ends).text : "none seen");
    if (fy_is_puzzle(self->game))
        show_lost_states(self);
    if (explored->branching > 0) {
        add_heading(self, "Branching");
        fy_text_format(&self->out, "%.2f on average, %s at most", explored->joint_moves / (double)explored->branching,
                       fy_grouped(explored->most_moves).text);
    }
    add_heading(self, "Cycles");
    bool aside = explored->cycles != FY_CYCLIC && self->report->repeats;
    fy_text_add(&self->out, aside ? "yes, apart from facts that cannot affect the ending" : cycles[explored->cycles]);
}

static void show_shortest_win(printer *self, const fy_role_figures *figures) {
    const fy_puzzle_figures *puzzle = &self->report->puzzle;
    if (!figures->wins && puzzle->most_moves > 0) {
        fy_text_format(&self->out, "at least %u move%s, at most %u", puzzle->fewest_moves,
                       fy_plural(puzzle->fewest_moves), puzzle->most_moves);
        return;
    }
    if (!figures->wins) {
        bool sure =
            self->report->explored.end == FY_EXPLORED_COMPLETE || self->report->findings.counts[FY_UNWINNABLE] > 0;
        fy_text_add(&self->out, sure ? "none" : "not known");
        return;
    }
    add_count(&self->out, figures->shortest_win, "move");
    if (figures->shortest_wins > LARGEST_COUNT) {
        fy_text_format(&self->out, ", in %s %.3g ways", isinf(figures->shortest_wins) ? "more than" : "about",
                       FY_MIN(figures->shortest_wins, DBL_MAX));
    } else if (figures->shortest_wins > 0) {
        fy_text_add(&self->out, ", in ");
        add_count(&self->out, (uint64_t)figures->shortest_wins, "way");
    }
}

void fy_describe_best_play(fy_text *out, const fy_game *game, const fy_solution *solution) {
    if (!solution->found) {
        fy_text_add(out, "play never ends");
        return;
    }
    size_t winner = fy_winner(game, solution->goals.items);
    if (winner != FY_NO_ROLE)
        fy_print_term(out, game->roles.items[winner], game->program.syntax, NULL);
    fy_text_add(out, winner == FY_NO_ROLE ? "draw" : " wins");
    for (size_t role = 0; role < game->roles.count; role++)
        fy_text_format(out, "%c%d", role == 0 ? ' ' : ':', solution->goals.items[role]);
}

static void show_best_play(printer *self) {
    const fy_solution *best = &self->report->best_play;
    add_heading(self, "Best play");
    if (!best->proven && !best->endless) {
        fy_text_add(&self->out, "not known; 'ferry solve' searches for longer");
        return;
    }
    fy_describe_best_play(&self->out, self->game, best);
    if (best->found && best->length_proven) {
        fy_text_add(&self->out, ", in ");
        add_count(&self->out, best->length, "move");
    }
}

static void show_difficulty(printer *self, const fy_difficulty *difficulty) {
    add_heading(self, "Decisions");
    fy_text_format(&self->out, "%.1f along a shortest win, of which %.1f can lose it", difficulty->decisions,
                   difficulty->critical);
    add_heading(self, "Losing moves");
    fy_text_format(&self->out, "%.3g%% of those along it", 100 * difficulty->losing_share);
    add_heading(self, "Effort");
    add_count(&self->out, difficulty->effort, "position");
    fy_text_format(&self->out, " for a searcher that sees %d moves ahead", FY_LOOKAHEAD);
}

static void show_trap(printer *self, const fy_term_vector *line) {
    add_heading(self, "Shortest trap");
    add_count(&self->out, line->count, "move");
    fy_show_line(&self->lines, line, FIGURE_INDENT, &self->out);
    fy_text_truncate(&self->out, self->out.length - !self->out.failed); /* Each row begins its own line. */
}

static void show_play(printer *self) {
    const fy_check_report *report = self->report;
    for (size_t player = 0; player < fy_player_count(self->game); player++) {
        size_t role = fy_player_role(self->game, player);
        add_role(self, role, "Shortest win");
        show_shortest_win(self, &report->roles[role]);
    }
    if (report->solver_ran && !fy_is_puzzle(self->game))
        show_best_play(self);
    if (report->puzzle.winnable)
        show_difficulty(self, &report->puzzle.difficulty);
    if (report->puzzle.trap.count > 0)
        show_trap(self, &report->puzzle.trap);
    double games = (double)report->random_games;
    for (size_t player = 0; games > 0 && player < fy_player_count(self->game); player++) {
        size_t role = fy_player_role(self->game, player);
        add_role(self, role, "Random play");
        fy_text_format(&self->out, "wins %.3g%% of ", 100 * (double)report->roles[role].random_wins / games);
        add_count(&self->out, report->random_games, "game");
        fy_text_format(&self->out, ", with a mean goal of %.1f", (double)report->roles[role].random_goal_sum / games);
    }
    if (report->unfinished_games > 0) {
        add_heading(self, "");
        fy_text_format(&self->out, "%s of those got stuck or did not end", fy_grouped(report->unfinished_games).text);
    }
    if (!report->rules_covered) {
        add_heading(self, "Unused rules");
        fy_text_add(&self->out, "not all checked");
    }
}

static void show_totals(printer *self) {
    const fy_findings *findings = &self->report->findings;
    fy_text_add(&self->out, "\n");
    add_count(&self->out, fy_findings_count(findings, FY_ERROR), "error");
    fy_text_add(&self->out, ", ");
    add_count(&self->out, fy_findings_count(findings, FY_WARNING), "warning");
    if (findings->omitted > 0)
        fy_text_format(&self->out, " (%s not shown)", fy_grouped(findings->omitted).text);
    fy_text_add(&self->out, ".\n");
}

fy_exit fy_print_check_report(const fy_game *game, const fy_term_vector *start, const fy_check_report *report) {
    printer self = {.game = game, .report = report, .lines = {.game = game, .start = start}};
    for (size_t i = 0; !self.out.failed && i < report->findings.list.count; i++)
        show_finding(&self, &report->findings.list.items[i]);
    show_coverage(&self);
    show_states(&self);
    show_play(&self);
    show_totals(&self);
    fy_line_printer_free(&self.lines);
    return fy_print_text(stdout, &self.out);
}
