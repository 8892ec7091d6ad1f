#include "game/line.h"

static fy_status reject(const char *what, size_t ply, fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "after %zu moves, the search and the evaluator disagree about %s", ply,
            what);
    fy_suggest(error, "this is a fault in ferry; --engine rules may avoid it");
    return FY_INVALID;
}

static fy_status play(const fy_replay *replay, fy_term_vector *before, fy_error *error) {
    fy_position *position = replay->position;
    size_t roles = position->game->roles.count;
    FY_TRY(fy_position_set(position, replay->start, error));
    for (size_t ply = 0; ply < replay->length; ply++) {
        fy_replayed_move move = {ply, replay->moves + ply * roles, before, &position->facts};
        if (replay->goals && fy_position_check(position, move.moves, NULL, error) != FY_OK)
            return reject("the legal moves", ply, error);
        if (replay->arrive)
            FY_TRY(replay->arrive(replay->context, ply, move.moves, error));
        FY_NEED(FY_ASSIGN(before, &position->facts), error);
        FY_TRY(fy_position_play(position, move.moves, error));
        if (replay->visit)
            FY_TRY(replay->visit(replay->context, &move, error));
    }
    if (replay->arrive)
        FY_TRY(replay->arrive(replay->context, replay->length, NULL, error));
    for (size_t role = 0; replay->goals && role < roles; role++) {
        int goal;
        FY_TRY(fy_position_goal(position, role, &goal, error));
        if (!position->terminal || goal != replay->goals[role])
            return reject("how the game ends", replay->length, error);
    }
    return FY_OK;
}

fy_status fy_replay_line(const fy_replay *replay, fy_error *error) {
    fy_term_vector before = {0};
    fy_status status = play(replay, &before, error);
    free(before.items);
    return status;
}
