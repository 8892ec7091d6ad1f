/* A batch's life, and its blocks as the caller's arrays. */
#include "batch/step.h"
#include "kernel/code.h"

static size_t rows_per_block(const fy_numbering *numbering) {
    return numbering->facts.count + numbering->percepts.terms.count + 2 * numbering->moves.terms.count;
}

/* The two blocks of the same games share their goals, which a step writes only for games that were not over. */
static void lay_out(fy_batch *batch) {
    const fy_numbering *numbering = batch->numbering;
    batch->now = batch->blocks;
    batch->next = batch->now + batch->block_count;
    batch->start = batch->next + batch->block_count;
    for (size_t i = 0; i <= 2 * batch->block_count; i++) {
        fy_block *block = &batch->blocks[i];
        block->first_game = i % batch->block_count * FY_ROW_GAMES;
        block->games = FY_MIN(batch->games - block->first_game, FY_ROW_GAMES);
        block->facts = batch->rows + i * rows_per_block(numbering);
        block->percepts = block->facts + numbering->facts.count;
        block->legal = block->percepts + numbering->percepts.terms.count;
        block->played = block->legal + numbering->moves.terms.count;
        block->goals = batch->goals + (block == batch->start ? batch->games : block->first_game) * batch->roles;
    }
}

static bool allocate(fy_batch *batch) {
    const fy_numbering *numbering = batch->numbering;
    size_t blocks = 2 * batch->block_count + 1;
    batch->blocks = FY_ALLOCATE(fy_block, blocks);
    batch->rows = FY_ALLOCATE(uint64_t, blocks * rows_per_block(numbering));
    batch->goals = FY_ALLOCATE(int32_t, (batch->games + 1) * batch->roles);
    batch->packed = FY_ALLOCATE(uint64_t, fy_words_for(numbering->facts.count));
    batch->nodes = FY_ALLOCATE(uint64_t, numbering->percept_gates.gates.count);
    batch->eval = fy_game_evaluator(numbering->game);
    return batch->blocks && batch->rows && batch->goals && batch->packed && batch->nodes && batch->eval &&
           FY_RESIZE(&batch->joint_move, batch->roles) && (!numbering->engine || fy_open_batch_lanes(batch));
}

static uint64_t all_as_first(uint64_t row) {
    return row & 1 ? UINT64_MAX : 0;
}

static fy_status survey_start(fy_batch *batch, fy_error *error) {
    const fy_numbering *numbering = batch->numbering;
    fy_block *start = batch->start;
    FY_TRY(fy_numbering_pack(numbering, &numbering->start, batch->packed, error));
    fy_rows_set_game(start->facts, numbering->facts.count, 0, batch->packed);
    start->moving = 1;
    FY_TRY(fy_survey_blocks(batch, start, 1, error));
    for (size_t row = 0; row < rows_per_block(numbering); row++)
        start->facts[row] = all_as_first(start->facts[row]);
    start->over = all_as_first(start->over);
    start->stuck = all_as_first(start->stuck);
    return FY_OK;
}

fy_status fy_batch_open(fy_batch *batch, const fy_numbering *numbering, size_t games, size_t memory, fy_error *error) {
    *batch = (fy_batch){.numbering = numbering,
                        .games = games,
                        .roles = numbering->game->roles.count,
                        .block_count = games / FY_ROW_GAMES + (games % FY_ROW_GAMES > 0),
                        .failed_game = SIZE_MAX,
                        .blocks_at_once = numbering->engine ? numbering->engine->lanes / FY_ROW_GAMES : 1};
    if (games == 0)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "a batch needs at least one game");
    size_t block_bytes = 2 * (sizeof(fy_block) + rows_per_block(numbering) * sizeof *batch->rows) +
                         FY_ROW_GAMES * batch->roles * sizeof *batch->goals;
    if (batch->block_count > memory / block_bytes)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "there is memory for a batch of %zu games, but not of %zu",
                       memory / block_bytes * FY_ROW_GAMES, games);
    FY_NEED(allocate(batch), error);
    fy_eval_set_budget(batch->eval, &batch->budget);
    lay_out(batch);
    FY_TRY(survey_start(batch, error));
    fy_batch_reset(batch, NULL);
    return FY_OK;
}

void fy_batch_close(fy_batch *batch) {
    fy_close_batch_lanes(batch);
    fy_eval_free(batch->eval);
    free((void *)batch->terms.items);
    free((void *)batch->joint_move.items);
    free(batch->scores.items);
    free(batch->packed);
    free(batch->nodes);
    free(batch->blocks);
    free(batch->rows);
    free(batch->goals);
}

void fy_batch_seed(fy_batch *batch, uint64_t seed) {
    batch->random.state = fy_random_next(&(fy_random){seed}); /* Neighbouring seeds get unrelated streams. */
}

static fy_block *end_of(const fy_batch *batch) {
    return batch->now + batch->block_count;
}

void fy_batch_reset(fy_batch *batch, const bool *which) {
    const fy_block *start = batch->start;
    for (fy_block *block = batch->now; block < end_of(batch); block++) {
        uint64_t games = fy_row_of(which ? which + block->first_game : NULL, block->games);
        fy_rows_blend(block->facts, start->facts, rows_per_block(batch->numbering), games);
        fy_rows_blend(&block->over, &start->over, 1, games);
        fy_rows_blend(&block->stuck, &start->stuck, 1, games);
        for (games &= start->over; games; games &= games - 1)
            memcpy(block->goals + fy_first_game(games) * batch->roles, start->goals,
                   batch->roles * sizeof *block->goals);
    }
}

bool fy_batch_is_over(const fy_batch *batch) {
    for (const fy_block *block = batch->now; block < end_of(batch); block++) {
        if (fy_row_of(NULL, block->games) & ~block->over)
            return false;
    }
    return true;
}

static void write_flags(const fy_block *block, const uint64_t *rows, size_t count, bool *flags) {
    fy_rows_to_flags(rows, count, block->games, flags + block->first_game * count);
}

void fy_batch_terminal(const fy_batch *batch, bool *over) {
    for (const fy_block *block = batch->now; block < end_of(batch); block++)
        write_flags(block, &block->over, 1, over);
}

void fy_batch_stuck(const fy_batch *batch, bool *stuck) {
    for (const fy_block *block = batch->now; block < end_of(batch); block++)
        write_flags(block, &block->stuck, 1, stuck);
}

void fy_batch_legal(const fy_batch *batch, size_t role, bool *legal) {
    const fy_role_terms *moves = &batch->numbering->moves;
    for (const fy_block *block = batch->now; block < end_of(batch); block++)
        write_flags(block, block->legal + moves->firsts.items[role], fy_role_count(moves, role), legal);
}

void fy_batch_observe(const fy_batch *batch, size_t role, bool *seen) {
    const fy_role_terms *percepts = &batch->numbering->percepts;
    if (!batch->numbering->game->has_percepts) {
        fy_batch_facts(batch, seen);
        return;
    }
    for (const fy_block *block = batch->now; block < end_of(batch); block++)
        write_flags(block, block->percepts + percepts->firsts.items[role], fy_role_count(percepts, role), seen);
}

void fy_batch_facts(const fy_batch *batch, bool *facts) {
    for (const fy_block *block = batch->now; block < end_of(batch); block++)
        write_flags(block, block->facts, batch->numbering->facts.count, facts);
}

void fy_batch_goals(const fy_batch *batch, int32_t *goals) {
    size_t roles = batch->roles;
    memset(goals, 0, batch->games * roles * sizeof *goals);
    for (const fy_block *block = batch->now; block < end_of(batch); block++) {
        for (uint64_t games = block->over & fy_row_of(NULL, block->games); games; games &= games - 1)
            for (size_t place = fy_first_game(games) * roles, end = place + roles; place < end; place++)
                goals[block->first_game * roles + place] = block->goals[place];
    }
}

static void write_moves(const fy_batch *batch, const fy_block *block, int32_t *moves) {
    const fy_role_terms *numbered = &batch->numbering->moves;
    size_t roles = batch->roles;
    moves += block->first_game * roles;
    for (size_t place = 0; place < block->games * roles; place++)
        moves[place] = FY_NO_MOVE;
    for (size_t role = 0; role < roles; role++) {
        const uint64_t *played = block->played + numbered->firsts.items[role];
        for (size_t move = 0, count = fy_role_count(numbered, role); move < count; move++)
            for (uint64_t games = played[move]; games; games &= games - 1)
                moves[fy_first_game(games) * roles + role] = (int32_t)move;
    }
}

void fy_batch_last_moves(const fy_batch *batch, int32_t *moves) {
    for (const fy_block *block = batch->now; block < end_of(batch); block++)
        write_moves(batch, block, moves);
}

void fy_batch_random_moves(fy_batch *batch, int32_t *moves) {
    const fy_role_terms *numbered = &batch->numbering->moves;
    for (const fy_block *block = batch->now; block < end_of(batch); block++) {
        fy_block *spare = batch->next + (block - batch->now);
        for (size_t role = 0; role < batch->roles; role++) {
            size_t first = numbered->firsts.items[role];
            fy_rows_choose(block->legal + first, fy_role_count(numbered, role), fy_row_of(NULL, block->games),
                           &batch->random, spare->played + first);
        }
        write_moves(batch, spare, moves);
    }
}

fy_status fy_batch_state(const fy_batch *batch, size_t game, fy_term_vector *facts, fy_error *error) {
    fy_rows_get_game(batch->now[game / FY_ROW_GAMES].facts, batch->numbering->facts.count, game % FY_ROW_GAMES,
                     batch->packed);
    return fy_numbering_unpack(batch->numbering, batch->packed, facts, error);
}
