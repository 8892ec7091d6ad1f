#include "session/history.h"

#include "syntax/parse.h"
#include "syntax/print.h"

void fy_repl_turn_free(fy_repl_turn *turn) {
    free(turn->moves.items);
    free(turn->added.items);
    free(turn->removed.items);
    free(turn->facts.items);
    *turn = (fy_repl_turn){0};
}

bool fy_terms_have(const fy_term_vector *terms, const fy_term *term) {
    for (size_t i = 0; i < terms->count; i++)
        if (terms->items[i] == term)
            return true;
    return false;
}

fy_status fy_timeline_open(fy_timeline *timeline, const fy_game *game, const fy_budget *budget, fy_error *error) {
    *timeline = (fy_timeline){.game = game};
    if (!fy_position_start(&timeline->position, game))
        return fy_out_of_memory(error);
    fy_eval_set_budget(timeline->position.eval, budget);
    return FY_OK;
}

static void forget_after(fy_timeline *timeline, size_t count) {
    while (timeline->turns.count > count)
        fy_repl_turn_free(&timeline->turns.items[--timeline->turns.count]);
}

void fy_timeline_free(fy_timeline *timeline) {
    forget_after(timeline, 0);
    free(timeline->turns.items);
    fy_position_free(&timeline->position);
    free(timeline->moves.items);
    *timeline = (fy_timeline){0};
}

const fy_term_vector *fy_timeline_facts(const fy_timeline *timeline, size_t turns) {
    return turns > 0 ? &timeline->turns.items[turns - 1].facts : &timeline->game->initial;
}

const fy_term_vector *fy_timeline_now(const fy_timeline *timeline) {
    return fy_timeline_facts(timeline, timeline->taken);
}

size_t fy_timeline_moves_made(const fy_timeline *timeline) {
    size_t count = 0;
    for (size_t i = 0; i < timeline->taken; i++)
        count += timeline->turns.items[i].moves.count > 0;
    return count;
}

fy_term_vector fy_timeline_legal(const fy_timeline *timeline, size_t role) {
    return timeline->position.legal[role];
}

fy_status fy_timeline_look(fy_timeline *timeline, fy_error *error) {
    timeline->moves.count = 0;
    FY_TRY(fy_position_set(&timeline->position, fy_timeline_now(timeline), error));
    for (size_t role = 0; role < timeline->game->roles.count; role++) {
        const fy_term_vector *legal = &timeline->position.legal[role];
        if (legal->count > 0 && !FY_APPEND(&timeline->moves, legal->items, legal->count))
            return fy_out_of_memory(error);
    }
    return FY_OK;
}

static fy_status apply_edit(const fy_term_vector *before, fy_repl_turn *turn, fy_error *error) {
    turn->facts.count = 0;
    for (size_t i = 0; i < before->count; i++)
        if (!fy_terms_have(&turn->removed, before->items[i]) && !FY_PUSH(&turn->facts, before->items[i]))
            return fy_out_of_memory(error);
    for (size_t i = 0; i < turn->added.count; i++)
        if (!fy_terms_have(&turn->facts, turn->added.items[i]) && !FY_PUSH(&turn->facts, turn->added.items[i]))
            return fy_out_of_memory(error);
    return FY_OK;
}

static fy_status apply_moves(fy_timeline *timeline, fy_repl_turn *turn, size_t *culprit, fy_error *error) {
    const fy_game *game = timeline->game;
    FY_TRY(fy_timeline_look(timeline, error));
    if (timeline->position.terminal)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "the game is over");
    if (turn->moves.count != game->roles.count)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "the move was made when the game had other roles");
    for (size_t role = 0; role < game->roles.count; role++) {
        fy_term_vector legal = fy_timeline_legal(timeline, role);
        if (fy_terms_have(&legal, turn->moves.items[role]))
            continue;
        *culprit = role;
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "%s is not a legal move for %s",
                       fy_brief(turn->moves.items[role], game->program.syntax).text,
                       fy_brief(game->roles.items[role], game->program.syntax).text);
    }
    FY_TRY(fy_eval_set_moves(timeline->position.eval, game->roles.items, turn->moves.items, game->roles.count, error));
    return fy_eval_ask(timeline->position.eval, FY_NEXT, NULL, &turn->facts, error);
}

static fy_status apply(fy_timeline *timeline, fy_repl_turn *turn, size_t *culprit, fy_error *error) {
    *culprit = SIZE_MAX;
    FY_TRY(turn->moves.count > 0 ? apply_moves(timeline, turn, culprit, error)
                                 : apply_edit(fy_timeline_now(timeline), turn, error));
    fy_terms_sort(turn->facts.items, turn->facts.count);
    return FY_OK;
}

fy_status fy_timeline_take(fy_timeline *timeline, fy_repl_turn *turn, size_t *culprit, fy_error *error) {
    FY_TRY(apply(timeline, turn, culprit, error));
    if (!FY_RESERVE(&timeline->turns, timeline->taken + 1))
        return fy_out_of_memory(error);
    forget_after(timeline, timeline->taken);
    timeline->turns.items[timeline->turns.count++] = *turn;
    timeline->taken++;
    *turn = (fy_repl_turn){0};
    return FY_OK;
}

fy_status fy_timeline_redo(fy_timeline *timeline, size_t *culprit, fy_error *error) {
    FY_TRY(apply(timeline, &timeline->turns.items[timeline->taken], culprit, error));
    timeline->taken++;
    return FY_OK;
}

/* Each game has its own store of terms, so they cross over as text. */
static fy_status translate(const fy_game *from, const fy_term_vector *terms, const fy_game *to, fy_term_vector *copies,
                           fy_error *error) {
    if (!FY_RESIZE(copies, terms->count))
        return fy_out_of_memory(error);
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

fy_status fy_timeline_adopt(fy_timeline *timeline, const fy_timeline *other, fy_error *error) {
    for (size_t i = 0; i < other->turns.count; i++) {
        if (!FY_PUSH(&timeline->turns, (fy_repl_turn){0}))
            return fy_out_of_memory(error);
        const fy_repl_turn *turn = &other->turns.items[i];
        fy_repl_turn *copy = &timeline->turns.items[i];
        FY_TRY(translate(other->game, &turn->moves, timeline->game, &copy->moves, error));
        FY_TRY(translate(other->game, &turn->added, timeline->game, &copy->added, error));
        FY_TRY(translate(other->game, &turn->removed, timeline->game, &copy->removed, error));
    }
    return FY_OK;
}
