#include "cli/output/solution.h"

#include "cli/load.h"
#include "cli/output/strategy.h"
#include "game/line.h"
#include "syntax/print.h"
#include "syntax/unicode.h"
#include "view/view.h"

#include <ctype.h>

enum { INDENT = 6, WIDEST_COLUMN = 40 };

typedef struct {
    const fy_game *game;
    const fy_term_vector *start;
    const fy_solution *solution;
    fy_budget budget;
    fy_viewer *viewer;
    fy_position position;
    fy_text out, part;
    size_t move_width, state_width; /* Of the longest label. */
    bool boards;                    /* Some state needs lines of its own. */
} printer;

typedef fy_status visitor(void *context, const fy_replayed_move *move, fy_error *error);

/* The sequences that colour it take no room. */
static size_t width_of(const fy_text *text) {
    size_t width = 0;
    for (const char *rest = fy_text_string(text); *rest;) {
        size_t length = strcspn(rest, "\033");
        width += fy_display_width(rest, length);
        rest += length + strcspn(rest + length, "m");
        rest += *rest == 'm';
    }
    return width;
}

static void add_column(printer *self, size_t width) {
    fy_text_format(&self->out, "%s%*s  ", fy_text_string(&self->part),
                   (int)(width - FY_MIN(width, width_of(&self->part))), "");
}

static fy_status label_move(printer *self, const fy_replayed_move *move, fy_error *error) {
    FY_TRY(fy_budget_check(&self->budget, error));
    fy_text_truncate(&self->part, 0);
    return fy_label_joint_move(self->viewer, move->before, move->moves, &self->part, error);
}

static fy_status label_state(printer *self, const fy_term_vector *facts, fy_error *error) {
    fy_text_truncate(&self->part, 0);
    return fy_label_state(self->viewer, facts, &self->part, error);
}

static fy_status measure_state(printer *self, const fy_term_vector *facts, fy_error *error) {
    const fy_view *view;
    FY_TRY(fy_view_state(self->viewer, facts, &view, error));
    self->boards |= view->rows > 1;
    FY_TRY(label_state(self, facts, error));
    self->state_width = FY_MAX(self->state_width, width_of(&self->part));
    self->boards |= self->state_width > 2 * (size_t)WIDEST_COLUMN;
    return FY_OK;
}

static fy_status measure_move(void *context, const fy_replayed_move *move, fy_error *error) {
    printer *self = context;
    FY_TRY(label_move(self, move, error));
    self->move_width = FY_MAX(self->move_width, FY_MIN(width_of(&self->part), (size_t)WIDEST_COLUMN));
    return measure_state(self, move->after, error);
}

/* Ends the row that leads to a state, after a note that may be empty. */
static fy_status show_state(printer *self, const fy_term_vector *facts, const char *note, fy_error *error) {
    if (!self->boards) {
        FY_TRY(label_state(self, facts, error));
        add_column(self, self->state_width);
    }
    fy_text_add(&self->out, note);
    while (self->out.length > 0 && self->out.bytes[self->out.length - 1] == ' ')
        fy_text_truncate(&self->out, self->out.length - 1);
    fy_text_add_char(&self->out, '\n');
    if (self->boards) {
        FY_TRY(fy_draw_state(self->viewer, facts, INDENT, &self->out, error));
        fy_text_add_char(&self->out, '\n');
    }
    return FY_OK;
}

static fy_status show_move(void *context, const fy_replayed_move *move, fy_error *error) {
    printer *self = context;
    const fy_solution *solution = self->solution;
    FY_TRY(label_move(self, move, error));
    fy_text_format(&self->out, "%*zu. ", INDENT - 2, move->ply + 1);
    add_column(self, self->move_width);
    if (fy_solution_is_sample(solution))
        return show_state(self, move->after, "", error);
    fy_text note = {0};
    for (size_t role = 0; role < solution->goals.count; role++)
        fy_text_format(&note, "%s%.10g", role == 0 ? "utility " : "/",
                       fy_solution_edge(solution, move->ply, role).value.utility);
    fy_text_format(&note, ", distance %u", fy_solution_edge(solution, move->ply, 0).value.distance);
    fy_status status = note.failed ? fy_out_of_memory(error) : show_state(self, move->after, note.bytes, error);
    fy_text_free(&note);
    return status;
}

static fy_status list_move(void *context, const fy_replayed_move *move, fy_error *error) {
    printer *self = context;
    FY_TRY(fy_budget_check(&self->budget, error));
    fy_text_add(&self->out, move->ply == 0 ? "" : "; ");
    return fy_label_joint_move(self->viewer, move->before, move->moves, &self->out, error);
}

static fy_status walk(printer *self, size_t line, visitor *visit, fy_error *error) {
    const fy_solution *solution = self->solution;
    fy_replay replay = {&self->position,  self->start,           fy_solution_line(solution, line),
                        solution->length, solution->goals.items, visit,
                        .context = self};
    return fy_replay_line(&replay, error);
}

static fy_status show_line(printer *self, fy_error *error) {
    self->move_width = strlen("start");
    FY_TRY(measure_state(self, self->start, error));
    FY_TRY(walk(self, 0, measure_move, error));
    fy_text_format(&self->out, "%*s%-*s  ", INDENT, "", (int)self->move_width, "start");
    FY_TRY(show_state(self, self->start, "", error));
    FY_TRY(walk(self, 0, show_move, error));
    fy_text_add(&self->out, self->boards ? "" : "\n");
    return FY_OK;
}

static fy_status list_lines(printer *self, fy_error *error) {
    const fy_solution *solution = self->solution;
    fy_text_format(&self->out, "%s %s line%s%s:\n", fy_grouped(solution->line_count).text,
                   solution->goals.count == 1 && solution->shortest ? "shortest" : "best",
                   fy_plural(solution->line_count), solution->all ? "" : ", and there may be more");
    for (size_t line = 0; line < solution->line_count; line++) {
        fy_text_format(&self->out, "%*zu. ", INDENT - 2, line + 1);
        FY_TRY(walk(self, line, list_move, error));
        fy_text_add_char(&self->out, '\n');
    }
    fy_text_add_char(&self->out, '\n');
    return FY_OK;
}

/* This asks nothing of the rules, so it takes next to no time. */
static void list_bare_moves(printer *self, const fy_error *obstacle) {
    const fy_solution *solution = self->solution;
    size_t roles = self->game->roles.count;
    for (size_t line = 0; line < solution->line_count; line++) {
        const fy_term *const *moves = fy_solution_line(solution, line);
        for (size_t i = 0; i < solution->length * roles; i++) {
            if (i % roles == 0)
                fy_text_format(&self->out, "%*zu. ", INDENT - 2, i / roles + 1);
            fy_print_term(&self->out, moves[i], self->game->program.syntax, NULL);
            fy_text_add(&self->out, (i + 1) % roles == 0 ? "\n" : ", ");
        }
        fy_text_add_char(&self->out, '\n');
    }
    fy_text_format(&self->out, "The states are not shown, since %s.\n", obstacle->message);
}

static fy_status show_lines(printer *self, bool all, fy_error *error) {
    self->viewer = fy_viewer_new(self->game);
    FY_NEED(fy_position_start(&self->position, self->game) && self->viewer, error);
    fy_viewer_use_colour(self->viewer, fy_use_colour(stdout));
    fy_eval_set_budget(self->position.eval, &self->budget);
    FY_TRY(show_line(self, error));
    if (all)
        FY_TRY(list_lines(self, error));
    return self->out.failed || self->part.failed ? fy_out_of_memory(error) : FY_OK;
}

static const char *standing(const fy_solution *solution) {
    if (solution->goals.count > 1 && solution->simultaneous)
        return "Roles choose at the same time, so this is not proven.";
    if (solution->goals.count > 1 && solution->proven && !solution->length_proven)
        return "These goals are proven to be those of best play, but the number of moves is not.";
    if (solution->goals.count > 1)
        return solution->proven ? "This is proven to be the result of best play."
                                : "This is not proven to be best play.";
    if (!solution->proven)
        return "A better goal may exist.";
    return solution->shortest ? "Proven: no goal is better, and no line to it is shorter."
                              : "Proven: no goal is better.";
}

static void show_puzzle_bounds(printer *self) {
    const fy_solution *solution = self->solution;
    if (solution->length_proven || solution->fewest_moves == 0)
        return;
    int goal = solution->goal_bounds.items[0].most;
    if (solution->most_moves > 0)
        fy_text_format(&self->out, "A shortest line takes at least %u move%s, at most %u.\n", solution->fewest_moves,
                       fy_plural(solution->fewest_moves), solution->most_moves);
    else
        fy_text_format(&self->out, "No goal is above %d, and any line to that takes at least %u move%s.\n", goal,
                       solution->fewest_moves, fy_plural(solution->fewest_moves));
}

static void show_bounds(printer *self) {
    const fy_solution *solution = self->solution;
    if (solution->goals.count > 1 && solution->proven && !solution->length_proven && solution->fewest_moves > 0)
        fy_text_format(&self->out, "Best play takes at least %u move%s, and at most %u; --shortest searches on.\n",
                       solution->fewest_moves, fy_plural(solution->fewest_moves), solution->most_moves);
    for (size_t role = 0; !solution->proven && role < solution->goal_bounds.count; role++) {
        fy_goal_range range = solution->goal_bounds.items[role];
        fy_text_add(&self->out, role == 0 ? "Proven so far: best play gives " : ", and ");
        fy_print_term(&self->out, self->game->roles.items[role], self->game->program.syntax, NULL);
        fy_text_format(&self->out, " from %d to %d%s", range.least, range.most,
                       role + 1 == solution->goal_bounds.count ? ".\n" : "");
    }
}

static void summarise(printer *self) {
    const fy_solution *solution = self->solution;
    fy_text *out = &self->out;
    if (!solution->found) {
        fy_text_add(out, !solution->endless             ? "No line to the end of the game was found.\n"
                         : self->game->roles.count == 1 ? "No line ends the game.\n"
                                                        : "Best play never reaches the end of the game.\n");
        return;
    }
    fy_text_add(out, fy_solution_is_sample(solution)
                         ? "The value of the game is not known. This sample game of self-play ends with "
                     : solution->goals.count == 1 ? "Goal "
                                                  : "Goals ");
    for (size_t role = 0; role < solution->goals.count; role++) {
        fy_text_format(out, "%s%d", role > 0 ? ", " : "", solution->goals.items[role]);
        if (solution->goals.count > 1) {
            fy_text_add(out, " for ");
            fy_print_term(out, self->game->roles.items[role], self->game->program.syntax, NULL);
        }
    }
    fy_text_format(out, " in %zu move%s. %s\n", solution->length, fy_plural(solution->length), standing(solution));
}

fy_reason_text fy_why_search_ended(const fy_solution *solution, const fy_options *options) {
    const char *const reasons[] = {
        [FY_SEARCH_FINISHED] = "",
        [FY_MEMORY_SPENT] = "the memory limit was reached; --memory changes it",
        [FY_CANCELLED] = "the search was interrupted",
        [FY_TOO_LARGE] = solution->proven && solution->goals.count == 1
                             ? "a shorter line may exist; --shortest searches on for one"
                             : "the game is too large to search in full; --seconds sets a longer search",
    };
    fy_reason_text reason;
    if (solution->end == FY_DEPTH_REACHED)
        snprintf(reason.text, sizeof reason.text, "the depth limit of %d move%s was reached", options->depth,
                 fy_plural((uint64_t)options->depth));
    else if (solution->end == FY_TIME_SPENT)
        snprintf(reason.text, sizeof reason.text, "the time limit of %g s was reached; --seconds changes it",
                 options->seconds > 0 ? options->seconds : FY_DEFAULT_SOLVE_SECONDS);
    else
        snprintf(reason.text, sizeof reason.text, "%s", reasons[solution->end]);
    return reason;
}

fy_exit fy_print_solution(const fy_session *session, const fy_solution *solution, const fy_options *options) {
    printer self = {.game = session->game,
                    .start = fy_history_now(&session->history),
                    .solution = solution,
                    .budget = fy_budget_with_grace(&session->budget)};
    fy_error error;
    fy_status status = solution->found ? show_lines(&self, options->all, &error) : FY_OK;
    fy_text_free(&self.part);
    fy_position_free(&self.position);
    fy_viewer_free(self.viewer);
    if (fy_budget_explain(&session->budget, status, &error) == FY_STOPPED) {
        fy_text_free(&self.out);
        list_bare_moves(&self, &error);
        status = FY_OK;
    }
    if (!fy_has_chance_or_secrets(self.game))
        summarise(&self);
    if (self.game->roles.count == 1)
        show_puzzle_bounds(&self);
    else
        show_bounds(&self);
    if (status == FY_OK && solution->expected) {
        fy_text_add(&self.out, self.out.length > 0 ? "\n" : "");
        status = fy_describe_expectation(self.game, &solution->expectation, &self.out, &error);
    }
    fy_reason_text reason = fy_why_search_ended(solution, options);
    if (reason.text[0])
        fy_text_format(&self.out, "%c%s.\n", toupper(reason.text[0]), reason.text + 1);
    fy_text_format(&self.out, "Searched %s state%s on the %s engine", fy_grouped(solution->states).text,
                   fy_plural(solution->states), fy_engine_name(session->engine));
    const char *method = solution->found ? solution->method : solution->expectation.method;
    fy_text_format(&self.out, "%s%s.\n", method ? "; found by " : "", method ? method : "");
    if (status == FY_OK)
        return fy_print_text(stdout, &self.out);
    fy_text_free(&self.out);
    return fy_complain_at(session->game->source, &error);
}
