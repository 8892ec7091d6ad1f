/* One game of a block on the evaluator. */
#include "batch/step.h"

static fy_status look_at(fy_batch *batch, const fy_block *block, unsigned game, fy_error *error) {
    FY_TRY(fy_budget_check(&batch->budget, error));
    fy_rows_get_game(block->facts, batch->numbering->facts.count, game, batch->packed);
    FY_TRY(fy_numbering_unpack(batch->numbering, batch->packed, &batch->terms, error));
    return fy_eval_set_state(batch->eval, batch->terms.items, batch->terms.count, error);
}

static void clear_game(uint64_t *rows, size_t count, unsigned game) {
    for (size_t row = 0; row < count; row++)
        rows[row] &= ~fy_game_bit(game);
}

/* Raises the rows of one role's legal moves or percepts. */
static fy_status mark_answers(fy_batch *batch, fy_keyword keyword, size_t role, uint64_t *rows, unsigned game,
                              fy_error *error) {
    const fy_numbering *numbering = batch->numbering;
    const fy_role_terms *lists = keyword == FY_LEGAL ? &numbering->moves : &numbering->percepts;
    FY_TRY(fy_eval_ask(batch->eval, keyword, numbering->game->roles.items[role], &batch->terms, error));
    for (size_t i = 0, row; i < batch->terms.count; i++) {
        FY_TRY(fy_numbering_find(numbering, lists, role, batch->terms.items[i], &row, error));
        rows[row] |= fy_game_bit(game);
    }
    return FY_OK;
}

fy_status fy_advance_by_rules(fy_batch *batch, const fy_block *now, fy_block *next, unsigned game, fy_error *error) {
    const fy_numbering *numbering = batch->numbering;
    for (size_t move = 0, role = 0; role < batch->roles; move++)
        if (next->played[move] & fy_game_bit(game))
            batch->joint_move.items[role++] = numbering->moves.terms.items[move];
    FY_TRY(look_at(batch, now, game, error));
    FY_TRY(fy_eval_set_moves(batch->eval, numbering->game->roles.items, batch->joint_move.items, batch->roles, error));
    FY_TRY(fy_eval_ask(batch->eval, FY_NEXT, NULL, &batch->terms, error));
    FY_TRY(fy_numbering_pack(numbering, &batch->terms, batch->packed, error));
    fy_rows_set_game(next->facts, numbering->facts.count, game, batch->packed);
    clear_game(next->percepts, numbering->percepts.terms.count, game);
    for (size_t role = 0; numbering->game->has_percepts && role < batch->roles; role++)
        if (role != numbering->game->chance)
            FY_TRY(mark_answers(batch, FY_SEES, role, next->percepts, game, error));
    return FY_OK;
}

fy_status fy_survey_by_rules(fy_batch *batch, fy_block *block, unsigned game, fy_error *error) {
    uint64_t bit = fy_game_bit(game);
    FY_TRY(look_at(batch, block, game, error));
    FY_TRY(fy_eval_ask(batch->eval, FY_TERMINAL, NULL, &batch->terms, error));
    bool terminal = batch->terms.count > 0;
    block->over = terminal ? block->over | bit : block->over & ~bit;
    clear_game(block->legal, batch->numbering->moves.terms.count, game);
    for (size_t role = 0; !terminal && role < batch->roles; role++)
        FY_TRY(mark_answers(batch, FY_LEGAL, role, block->legal, game, error));
    return FY_OK;
}

fy_status fy_score_by_rules(fy_batch *batch, fy_block *block, unsigned game, fy_error *error) {
    fy_int_vector *scores = &batch->scores;
    FY_TRY(look_at(batch, block, game, error));
    for (size_t role = 0; role < batch->roles; role++) {
        FY_TRY(fy_eval_scores(batch->eval, FY_GOAL, batch->numbering->game->roles.items[role], scores, error));
        block->goals[game * batch->roles + role] = scores->count ? scores->items[scores->count - 1] : 0;
    }
    return FY_OK;
}
