#include "cli/output/strategy.h"

#include "cli/output/console.h"
#include "syntax/print.h"
#include "syntax/render.h"

#include <math.h>

enum { LINES_A_PLAYER = 12, LARGEST_DENOMINATOR = 12 };

typedef struct {
    const fy_game *game;
    fy_eval *eval; /* For labels, if they do not depend on the state. */
    fy_term_vector labels;
    fy_text *out;
    size_t role, lines;
    bool omitted;
} writer;

void fy_describe_odds(fy_text *out, double probability) {
    for (int in = 2; in <= LARGEST_DENOMINATOR; in++) {
        double times = round(probability * in);
        if (times > 0 && times < in && fabs(probability - times / in) < 0.002) {
            fy_text_format(out, "%.0f time%s in %d", times, times == 1 ? "" : "s", in);
            return;
        }
    }
    fy_text_format(out, "%.0f%% of the time", 100 * probability);
}

/* *labelled says whether move_label/2 had words for it. */
static fy_status add_label(writer *self, const fy_term *term, bool *labelled, fy_error *error) {
    if (self->eval)
        FY_TRY(fy_eval_ask(self->eval, FY_MOVE_LABEL, term, &self->labels, error));
    fy_terms_sort(self->labels.items, self->labels.count);
    const fy_term *label = self->labels.count > 0 ? self->labels.items[0] : NULL;
    *labelled = label && (label->kind == FY_ATOM || label->kind == FY_STRING);
    if (*labelled)
        fy_render_harmless(self->out, label->name, strlen(label->name));
    return FY_OK;
}

static fy_status add_term(writer *self, const char *unlabelled, const fy_term *term, fy_error *error) {
    bool labelled = false;
    FY_TRY(add_label(self, term, &labelled, error));
    if (!labelled) {
        fy_text_add(self->out, unlabelled);
        fy_print_term(self->out, term, self->game->program.syntax, NULL);
    }
    return FY_OK;
}

/* Moves that were forced go without saying. */
static fy_status add_knowledge(writer *self, const fy_strategy_entry *entry, fy_error *error) {
    const char *separator = "";
    for (const fy_term *facts = entry->situation->facts; facts && facts->kind == FY_COMPOUND; facts = facts->args[1]) {
        fy_text_add(self->out, *separator ? separator : "with ");
        fy_print_term(self->out, facts->args[0], self->game->program.syntax, NULL);
        separator = ", ";
    }
    for (size_t step = 0; step < entry->knowledge->count; step++) {
        const fy_observation *seen = &entry->knowledge->items[step];
        if (entry->chosen[step]) {
            fy_text_format(self->out, "%safter ", separator);
            FY_TRY(add_term(self, "", seen->move, error));
            separator = ", ";
        }
        for (const fy_term *percepts = seen->percepts; percepts->kind == FY_COMPOUND; percepts = percepts->args[1]) {
            fy_text_add(self->out, separator);
            FY_TRY(add_term(self, "seeing ", percepts->args[0], error));
            separator = ", ";
        }
    }
    if (!*separator && entry->knowledge->count > 0)
        fy_text_format(self->out, "at move %zu", entry->knowledge->count + 1);
    else if (!*separator)
        fy_text_add(self->out, "at the start");
    return FY_OK;
}

static fy_status add_entry(void *context, const fy_strategy_entry *entry, fy_error *error) {
    writer *self = context;
    if (entry->situation->role != self->role) {
        self->role = entry->situation->role;
        self->lines = 0;
        fy_print_term(self->out, self->game->roles.items[self->role], self->game->program.syntax, NULL);
        fy_text_add(self->out, " plays:\n");
    }
    if (self->lines++ >= LINES_A_PLAYER) {
        fy_text_add(self->out, self->lines == LINES_A_PLAYER + 1 ? "  ...\n" : "");
        self->omitted = true;
        return FY_OK;
    }
    fy_text_add(self->out, "  ");
    FY_TRY(add_knowledge(self, entry, error));
    const char *separator = ": ";
    double least = FY_MIN(FY_RARELY, 0.5 / entry->situation->move_count);
    for (const fy_mixed_move *move = entry->moves; move < entry->moves + entry->situation->move_count; move++) {
        if (move->probability < least)
            continue;
        fy_text_add(self->out, separator);
        FY_TRY(add_term(self, "", move->move, error));
        if (move->probability < 1 - FY_RARELY) {
            fy_text_add_char(self->out, ' ');
            fy_describe_odds(self->out, move->probability);
        }
        separator = ", ";
    }
    fy_text_add_char(self->out, '\n');
    return FY_OK;
}

static void add_for(const fy_game *game, size_t player, fy_text *out) {
    fy_text_add(out, " for ");
    fy_print_term(out, game->roles.items[fy_player_role(game, player)], game->program.syntax, NULL);
}

static void add_values(const fy_game *game, const fy_expectation *expectation, fy_text *out) {
    size_t count = expectation->values.count;
    fy_text_format(out, "%s%s", fy_expectation_solved(expectation) ? "Value" : "Expected goal", fy_plural(count));
    for (size_t player = 0; player < count; player++) {
        fy_text_format(out, "%s %.2f", player > 0 ? "," : "", expectation->values.items[player]);
        add_for(game, player, out);
    }
    if (fy_expectation_solved(expectation))
        fy_text_format(out, ". Proven to within %.*f.\n", (int)-ceil(log10(fmax(expectation->error, 1e-6))),
                       pow(10, ceil(log10(fmax(expectation->error, 1e-6)))));
    else
        fy_text_add(out, ", by this strategy.\n");
}

/* Rounded outwards. */
static void add_bounds(const fy_game *game, const fy_expectation *expectation, fy_text *out) {
    fy_text_add(out, "Not solved. The value is proven to be");
    for (size_t player = 0; player < expectation->bounds.count; player++) {
        fy_bounds bounds = expectation->bounds.items[player];
        fy_text_format(out, "%s from %.2f to %.2f", player > 0 ? "," : "", floor(100 * bounds.least) / 100,
                       ceil(100 * bounds.most) / 100);
        add_for(game, player, out);
    }
    fy_text_add(out, ".\n");
}

fy_status fy_describe_expectation(const fy_game *game, const fy_expectation *expectation, fy_text *out,
                                  fy_error *error) {
    writer self = {.game = game, .out = out, .role = FY_NO_ROLE};
    if (game->program.keywords[FY_MOVE_LABEL]->scope == FY_STATIC)
        FY_NEED(self.eval = fy_game_evaluator(game), error);
    fy_status status = fy_strategy_visit(&expectation->strategy, true, add_entry, &self, error);
    fy_eval_free(self.eval);
    free((void *)self.labels.items);
    FY_TRY(status);
    fy_text_add(out, self.omitted ? "--strategy writes all of it.\n\n" : self.lines > 0 ? "\n" : "");
    if (expectation->values.count > 0)
        add_values(game, expectation, out);
    if (expectation->bounds.count > 0 && !fy_expectation_solved(expectation))
        add_bounds(game, expectation, out);
    if (expectation->obstacle)
        fy_text_format(out, "No value is proven: %s.\n", expectation->obstacle);
    else if (expectation->bounds.count == 0)
        fy_text_add(out, "Nothing is proven of the value yet.\n");
    return out->failed ? fy_out_of_memory(error) : FY_OK;
}
