#include "search/replay.h"

typedef struct {
    const fy_replay *replay;
    fy_eval *eval;
    fy_term_vector answers;
    fy_term_vector states[2]; /* They take turns as the state before and the state after. */
    fy_int_vector goals;
} referee;

static fy_status reject(const char *what, size_t ply, fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "after %zu moves, the search and the evaluator disagree about %s", ply,
            what);
    fy_suggest(error, "this is a fault in ferry; --engine rules may avoid it");
    return FY_INVALID;
}

static fy_status enter(referee *self, const fy_term_vector *facts, size_t ply, fy_error *error) {
    FY_TRY(fy_eval_set_state(self->eval, facts->items, facts->count, error));
    FY_TRY(fy_eval_ask(self->eval, FY_TERMINAL, NULL, &self->answers, error));
    return (self->answers.count > 0) == (ply == self->replay->length) ? FY_OK : reject("the game's end", ply, error);
}

static fy_status check_legal(referee *self, const fy_replayed_move *move, fy_error *error) {
    const fy_term_vector *roles = &self->replay->game->roles;
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_eval_ask(self->eval, FY_LEGAL, roles->items[role], &self->answers, error));
        bool legal = false;
        for (size_t i = 0; i < self->answers.count; i++)
            legal |= self->answers.items[i] == move->moves[role];
        if (!legal)
            return reject("the legal moves", move->ply, error);
    }
    return FY_OK;
}

static fy_status check_goals(referee *self, fy_error *error) {
    const fy_replay *replay = self->replay;
    for (size_t role = 0; role < replay->game->roles.count; role++) {
        FY_TRY(fy_eval_scores(self->eval, FY_GOAL, replay->game->roles.items[role], &self->goals, error));
        if (replay->goals[role] != (self->goals.count > 0 ? self->goals.items[self->goals.count - 1] : 0))
            return reject("the goals", replay->length, error);
    }
    return FY_OK;
}

static fy_status play(referee *self, fy_error *error) {
    const fy_replay *replay = self->replay;
    const fy_term_vector *roles = &replay->game->roles, *facts = replay->start;
    for (size_t ply = 0; ply < replay->length; ply++) {
        fy_term_vector *after = &self->states[ply % 2];
        fy_replayed_move move = {ply, replay->moves + ply * roles->count, facts, after};
        FY_TRY(enter(self, facts, ply, error));
        FY_TRY(check_legal(self, &move, error));
        FY_TRY(fy_eval_set_moves(self->eval, roles->items, move.moves, roles->count, error));
        FY_TRY(fy_eval_ask(self->eval, FY_NEXT, NULL, after, error));
        if (replay->visit)
            FY_TRY(replay->visit(replay->context, &move, error));
        facts = after;
    }
    FY_TRY(enter(self, facts, replay->length, error));
    return check_goals(self, error);
}

fy_status fy_replay_line(const fy_replay *replay, fy_error *error) {
    referee self = {.replay = replay, .eval = fy_game_evaluator(replay->game)};
    fy_status status = self.eval ? play(&self, error) : fy_out_of_memory(error);
    fy_eval_free(self.eval);
    free((void *)self.answers.items);
    free((void *)self.states[0].items);
    free((void *)self.states[1].items);
    free(self.goals.items);
    return status;
}
