/* One move in every game of a batch. */
#include "batch/step.h"

#include "batch/percepts.h"
#include "syntax/print.h"

#include <inttypes.h>

/* Returns `status`, having made the error name the game if that is to blame. */
static fy_status blame(fy_batch *batch, size_t game, fy_status status, fy_error *error) {
    if (status != FY_INVALID && status != FY_LIMIT)
        return status;
    fy_error cause = *error;
    fy_fail(error, status, cause.span, "game %zu: %s", game, cause.message);
    fy_suggest(error, "%s", cause.help);
    batch->failed_game = game;
    return status;
}

static fy_status refuse_move(fy_batch *batch, size_t game, size_t role, int32_t move, fy_error *error) {
    const fy_game *rules = batch->numbering->game;
    const fy_role_terms *moves = &batch->numbering->moves;
    fy_syntax syntax = rules->program.syntax;
    if ((uint32_t)move >= fy_role_count(moves, role))
        fy_fail(error, FY_INVALID, FY_NOWHERE, "%s has no move %" PRId32 ": they go from 0 to %zu",
                fy_brief(rules->roles.items[role], syntax).text, move, fy_role_count(moves, role) - 1);
    else
        fy_fail(error, FY_INVALID, FY_NOWHERE, "move %" PRId32 ", %s, is not legal for %s", move,
                fy_brief(moves->terms.items[moves->firsts.items[role] + (uint32_t)move], syntax).text,
                fy_brief(rules->roles.items[role], syntax).text);
    return blame(batch, game, FY_INVALID, error);
}

/* Sets the rows of one role's moves, and returns the games in which the move is not legal. `moves` is the role's entry
 * for the block's first game. */
static uint64_t take_moves(const int32_t *moves, size_t roles, uint64_t moving, const uint64_t *legal, uint64_t *played,
                           size_t count) {
    uint64_t allowed = 0;
    memset(played, 0, count * sizeof *played);
    for (uint64_t games = moving; games; games &= games - 1) {
        uint32_t move = (uint32_t)moves[fy_first_game(games) * roles];
        if (move < count) {
            played[move] |= games & -games;
            allowed |= legal[move] & games & -games;
        }
    }
    return moving & ~allowed;
}

static fy_status play_moves(fy_batch *batch, const fy_block *now, fy_block *next, const int32_t *moves,
                            fy_error *error) {
    const fy_role_terms *numbered = &batch->numbering->moves;
    for (size_t role = 0; role < batch->roles; role++) {
        size_t first = numbered->firsts.items[role], count = fy_role_count(numbered, role);
        if (!moves || role == batch->numbering->game->chance) {
            fy_rows_choose(now->legal + first, count, next->moving, &batch->random, next->played + first);
            continue;
        }
        uint64_t illegal = take_moves(moves + now->first_game * batch->roles + role, batch->roles, next->moving,
                                      now->legal + first, next->played + first, count);
        if (illegal) {
            size_t game = now->first_game + fy_first_game(illegal);
            return refuse_move(batch, game, role, moves[game * batch->roles + role], error);
        }
    }
    return FY_OK;
}

static fy_status advance_blocks(fy_batch *batch, const fy_block *now, fy_block *next, size_t count, fy_error *error) {
    const fy_numbering *numbering = batch->numbering;
    if (numbering->engine)
        fy_advance_on_circuit(batch, now, next, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t games = numbering->engine ? next[i].escaped : next[i].moving;
        if (numbering->game->has_percepts)
            games |=
                fy_perceive(numbering, now[i].facts, next[i].played, batch->nodes, next[i].percepts) & next[i].moving;
        for (; games; games &= games - 1) {
            unsigned game = fy_first_game(games);
            fy_status status = fy_advance_by_rules(batch, &now[i], &next[i], game, error);
            FY_TRY(blame(batch, now[i].first_game + game, status, error));
        }
    }
    return FY_OK;
}

typedef fy_status question(fy_batch *batch, fy_block *block, unsigned game, fy_error *error);

static fy_status ask_rules(fy_batch *batch, question *ask, fy_block *block, uint64_t games, fy_error *error) {
    for (; games; games &= games - 1) {
        unsigned game = fy_first_game(games);
        FY_TRY(blame(batch, block->first_game + game, ask(batch, block, game, error), error));
    }
    return FY_OK;
}

/* A game in which some role has no move cannot go on, so it is over too. */
static void end_stuck_games(const fy_batch *batch, fy_block *block) {
    const fy_role_terms *moves = &batch->numbering->moves;
    uint64_t able = UINT64_MAX, *legal = block->legal;
    for (size_t role = 0; role < batch->roles; role++) {
        uint64_t any = 0;
        for (size_t move = moves->firsts.items[role]; move < moves->firsts.items[role + 1]; move++)
            any |= legal[move];
        able &= any;
    }
    block->stuck = ~able & ~block->over;
    block->over |= ~able;
    uint64_t ended = block->over & block->moving;
    for (size_t move = 0, count = moves->terms.count; ended && move < count; move++)
        legal[move] &= ~ended;
}

fy_status fy_survey_blocks(fy_batch *batch, fy_block *blocks, size_t count, fy_error *error) {
    bool on_circuit = batch->numbering->engine != NULL;
    if (on_circuit)
        fy_survey_on_circuit(batch, blocks, count);
    for (size_t i = 0; i < count; i++) {
        fy_block *block = &blocks[i];
        FY_TRY(ask_rules(batch, fy_survey_by_rules, block, on_circuit ? block->escaped : block->moving, error));
        end_stuck_games(batch, block);
        uint64_t ended = block->over & block->moving;
        if (on_circuit)
            fy_score_on_circuit(batch, block, i, ended);
        FY_TRY(ask_rules(batch, fy_score_by_rules, block, on_circuit ? block->escaped : ended, error));
    }
    return FY_OK;
}

/* The circuit has computed rubbish for the games that did not move. */
static void keep_idle_games(const fy_block *now, fy_block *next) {
    uint64_t idle = ~next->moving;
    fy_rows_blend(next->facts, now->facts, (size_t)(next->played - next->facts), idle);
    fy_rows_blend(&next->over, &now->over, 1, idle);
    fy_rows_blend(&next->stuck, &now->stuck, 1, idle);
}

static fy_status step_blocks(fy_batch *batch, size_t first, size_t count, const int32_t *moves, const bool *which,
                             fy_error *error) {
    const fy_block *now = batch->now + first;
    fy_block *next = batch->next + first;
    uint64_t any_moving = 0;
    FY_TRY(fy_budget_check(&batch->budget, error));
    for (size_t i = 0; i < count; i++) {
        any_moving |= next[i].moving = ~now[i].over & fy_row_of(which ? which + now[i].first_game : NULL, now[i].games);
        FY_TRY(play_moves(batch, &now[i], &next[i], moves, error));
    }
    if (any_moving) {
        FY_TRY(advance_blocks(batch, now, next, count, error));
        FY_TRY(fy_survey_blocks(batch, next, count, error));
    }
    for (size_t i = 0; i < count; i++)
        keep_idle_games(&now[i], &next[i]);
    return FY_OK;
}

fy_status fy_batch_step(fy_batch *batch, const int32_t *moves, const bool *which, fy_error *error) {
    fy_random random = batch->random;
    batch->failed_game = SIZE_MAX;
    for (size_t first = 0; first < batch->block_count; first += batch->blocks_at_once) {
        size_t count = FY_MIN(batch->block_count - first, batch->blocks_at_once);
        fy_status status = step_blocks(batch, first, count, moves, which, error);
        if (status != FY_OK) {
            batch->random = random;
            return status;
        }
    }
    fy_block *made = batch->next;
    batch->next = batch->now;
    batch->now = made;
    return FY_OK;
}
