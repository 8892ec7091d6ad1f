#include "session/history.h"

#include "syntax/parse.h"
#include "syntax/print.h"

void fy_history_step_free(fy_history_step *turn) {
    free(turn->moves.items);
    free(turn->added.items);
    free(turn->removed.items);
    free(turn->facts.items);
    *turn = (fy_history_step){0};
}

fy_status fy_history_open(fy_history *history, const fy_game *game, const fy_budget *budget, fy_error *error) {
    *history = (fy_history){.game = game};
    FY_NEED(fy_position_start(&history->position, game), error);
    fy_eval_set_budget(history->position.eval, budget);
    return fy_history_start_at(history, &game->initial, error);
}

static void forget_after(fy_history *history, size_t count) {
    while (history->turns.count > count)
        fy_history_step_free(&history->turns.items[--history->turns.count]);
}

fy_status fy_history_start_at(fy_history *history, const fy_term_vector *facts, fy_error *error) {
    FY_NEED(FY_ASSIGN(&history->start, facts), error);
    forget_after(history, history->taken = 0);
    return FY_OK;
}

void fy_history_free(fy_history *history) {
    forget_after(history, 0);
    free(history->turns.items);
    free(history->start.items);
    fy_position_free(&history->position);
    free(history->moves.items);
    *history = (fy_history){0};
}

const fy_term_vector *fy_history_facts(const fy_history *history, size_t turns) {
    return turns > 0 ? &history->turns.items[turns - 1].facts : &history->start;
}

const fy_term_vector *fy_history_now(const fy_history *history) {
    return fy_history_facts(history, history->taken);
}

size_t fy_history_moves_made(const fy_history *history) {
    size_t count = 0;
    for (size_t i = 0; i < history->taken; i++)
        count += history->turns.items[i].moves.count > 0;
    return count;
}

size_t fy_history_origin(const fy_history *history) {
    size_t turns = history->taken;
    while (turns > 0 && history->turns.items[turns - 1].moves.count > 0)
        turns--;
    return turns;
}

void fy_history_exchange(fy_history *history, fy_term_vector *facts) {
    fy_term_vector *now = history->taken > 0 ? &history->turns.items[history->taken - 1].facts : &history->start;
    fy_term_vector kept = *now;
    *now = *facts;
    *facts = kept;
}

fy_term_vector fy_history_legal(const fy_history *history, size_t role) {
    return history->position.legal[role];
}

fy_status fy_history_look(fy_history *history, fy_error *error) {
    history->moves.count = 0;
    FY_TRY(fy_position_set(&history->position, fy_history_now(history), error));
    for (size_t role = 0; role < history->game->roles.count; role++) {
        const fy_term_vector *legal = &history->position.legal[role];
        bool shown = legal->count > 0 && (!history->masked || role == history->viewer);
        FY_NEED(!shown || FY_APPEND(&history->moves, legal->items, legal->count), error);
    }
    return FY_OK;
}

/* Adds to *difference the `terms` that `others` lacks. It may be `others` itself. */
static fy_status add_missing(fy_term_vector *difference, const fy_term_vector *terms, const fy_term_vector *others,
                             fy_error *error) {
    for (size_t i = 0; i < terms->count; i++)
        if (!fy_terms_have(others, terms->items[i]))
            FY_NEED(FY_PUSH(difference, terms->items[i]), error);
    return FY_OK;
}

static fy_status apply_edit(const fy_term_vector *before, fy_history_step *turn, fy_error *error) {
    turn->facts.count = 0;
    FY_TRY(add_missing(&turn->facts, before, &turn->removed, error));
    return add_missing(&turn->facts, &turn->added, &turn->facts, error);
}

static fy_status apply_moves(fy_history *history, fy_history_step *turn, size_t *culprit, fy_error *error) {
    const fy_game *game = history->game;
    FY_TRY(fy_history_look(history, error));
    if (history->position.terminal)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "the game is over");
    if (turn->moves.count != game->roles.count)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "the move was made when the game had other roles");
    if (fy_position_check(&history->position, turn->moves.items, culprit, error) == FY_OK)
        return fy_position_next(&history->position, turn->moves.items, &turn->facts, error);
    return fy_fail(error, FY_INVALID, FY_NOWHERE, "%s is not a legal move for %s",
                   fy_brief(turn->moves.items[*culprit], game->program.syntax).text,
                   fy_brief(game->roles.items[*culprit], game->program.syntax).text);
}

static fy_status apply(fy_history *history, fy_history_step *turn, size_t *culprit, fy_error *error) {
    *culprit = SIZE_MAX;
    FY_TRY(turn->moves.count > 0 ? apply_moves(history, turn, culprit, error)
                                 : apply_edit(fy_history_now(history), turn, error));
    fy_terms_sort(turn->facts.items, turn->facts.count);
    return FY_OK;
}

fy_status fy_history_take(fy_history *history, fy_history_step *turn, size_t *culprit, fy_error *error) {
    FY_TRY(apply(history, turn, culprit, error));
    FY_NEED(FY_RESERVE(&history->turns, history->taken + 1), error);
    forget_after(history, history->taken);
    history->turns.items[history->turns.count++] = *turn;
    history->taken++;
    *turn = (fy_history_step){0};
    return FY_OK;
}

fy_status fy_history_redo(fy_history *history, size_t *culprit, fy_error *error) {
    FY_TRY(apply(history, &history->turns.items[history->taken], culprit, error));
    history->taken++;
    return FY_OK;
}

static fy_status follow(fy_history *history, const fy_match_line *line, fy_history_step *turn, fy_error *error) {
    size_t culprit = 0;
    const fy_term_vector *now = fy_history_now(history);
    if (line->has_state && !fy_terms_same(&line->state, now)) {
        FY_TRY(add_missing(&turn->added, &line->state, now, error));
        FY_TRY(add_missing(&turn->removed, now, &line->state, error));
        FY_TRY(fy_history_take(history, turn, &culprit, error));
    }
    FY_NEED(FY_ASSIGN(&turn->moves, &line->does), error);
    return turn->moves.count > 0 ? fy_history_take(history, turn, &culprit, error) : FY_OK;
}

fy_status fy_history_follow(fy_history *history, const fy_match_line *line, fy_error *error) {
    fy_history_step turn = {0};
    fy_status status = follow(history, line, &turn, error);
    fy_history_step_free(&turn);
    return status;
}

/* Each game has its own store of terms, so they cross over as text. */
static fy_status translate(const fy_game *from, const fy_term_vector *terms, const fy_game *to, fy_term_vector *copies,
                           fy_error *error) {
    FY_NEED(FY_RESIZE(copies, terms->count), error);
    fy_text text = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < terms->count; i++) {
        fy_text_truncate(&text, 0);
        fy_print_prefix(&text, terms->items[i], from->program.syntax);
        status = text.failed ? fy_out_of_memory(error)
                             : fy_parse_prefix(text.bytes, text.length, from->program.syntax, to->terms,
                                               &copies->items[i], error);
    }
    fy_text_free(&text);
    return status;
}

fy_status fy_history_adopt(fy_history *history, const fy_history *other, fy_error *error) {
    for (size_t i = 0; i < other->turns.count; i++) {
        FY_NEED(FY_PUSH(&history->turns, (fy_history_step){0}), error);
        const fy_history_step *turn = &other->turns.items[i];
        fy_history_step *copy = &history->turns.items[i];
        FY_TRY(translate(other->game, &turn->moves, history->game, &copy->moves, error));
        FY_TRY(translate(other->game, &turn->added, history->game, &copy->added, error));
        FY_TRY(translate(other->game, &turn->removed, history->game, &copy->removed, error));
    }
    return FY_OK;
}
