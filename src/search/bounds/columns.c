#include "search/bounds/columns.h"

#include "search/core/sample.h"

static void transpose(const fy_engine *engine, const uint64_t *state, const fy_move *moves, fy_column *columns) {
    fy_column *played = columns + engine->circuit->facts.count;
    for (size_t ply = 0; ply < FY_SAMPLE_PLIES; ply++)
        for (size_t game = 0; game < FY_SAMPLE_GAMES; game++) {
            uint64_t bit = (uint64_t)1 << game;
            for (size_t word = 0; word < engine->state_words; word++)
                for (uint64_t rest = *state++; rest; rest &= rest - 1)
                    columns[64 * word + (size_t)__builtin_ctzll(rest)].plies[ply] |= bit;
            for (size_t role = 0; role < engine->roles; role++, moves++)
                if (*moves != FY_NOT_PLAYED)
                    played[*moves].plies[ply] |= bit;
        }
}

fy_status fy_sample_columns(const fy_engine *engine, const uint64_t *root, const fy_budget *budget, fy_column *columns,
                            fy_error *error) {
    fy_u64_vector states = {0};
    fy_u32_vector moves = {0};
    fy_status status = fy_sample_play(engine, root, FY_SAMPLE_GAMES, FY_SAMPLE_PLIES, budget, &states, &moves, error);
    if (status == FY_OK)
        transpose(engine, states.items, moves.items, columns);
    free(states.items);
    free(moves.items);
    return status;
}
