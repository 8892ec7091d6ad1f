#include "net/referee.h"

#include "base/parallel.h"
#include "session/terms.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static fy_status open_seats(fy_referee *referee, fy_error *error) {
    for (size_t i = 0; i < referee->count; i++) {
        referee->player.seed = fy_random_next(&referee->random);
        FY_TRY(fy_seat_open(&referee->seats[i], referee->specs[i], referee->game, &referee->player, error));
    }
    return FY_OK;
}

static void close_seats(fy_referee *referee) {
    for (size_t i = 0; referee->seats && i < referee->count; i++) {
        fy_seat_free(&referee->seats[i]);
        referee->seats[i] = (fy_seat){0};
    }
}

fy_status fy_referee_seat_players(fy_referee *referee, fy_error *error) {
    referee->seats = FY_ALLOCATE(fy_seat, referee->count);
    referee->standings = FY_ALLOCATE(fy_standing, referee->count);
    FY_NEED(referee->seats && referee->standings, error);
    return open_seats(referee, error);
}

/* A game that keeps making new terms would fill any budget. Only the players and the position hold on to them. */
static fy_status forget_terms(fy_referee *referee, fy_error *error) {
    if (referee->games == 0)
        referee->mark = fy_terms_now(referee->game->terms);
    if (!fy_terms_crowded(referee->game->terms, &referee->mark, referee->budget->cap.bytes))
        return FY_OK;
    close_seats(referee);
    fy_position_free(&referee->position);
    fy_terms_rewind(referee->game->terms, &referee->mark);
    return open_seats(referee, error);
}

void fy_referee_free(fy_referee *referee) {
    close_seats(referee);
    free(referee->seats);
    free(referee->standings);
    free(referee->moves.items);
    free(referee->goals.items);
    fy_position_free(&referee->position);
}

typedef struct {
    fy_referee *referee;
    const fy_match_view *view;
    fy_seat_call *call;
} round_of_calls;

static size_t seat_of(const fy_referee *self, size_t role) {
    return fy_referee_seat(self, self->games, role);
}

static fy_status call_one(void *context, unsigned player, fy_error *error) {
    const round_of_calls *round = context;
    size_t role = fy_player_role(round->referee->game, player);
    return round->call(&round->referee->seats[seat_of(round->referee, role)], round->view, role, error);
}

/* Clocks run at the same time. Without them, threads would only add the cost of starting them. */
static fy_status call_all(fy_referee *self, const fy_match_view *view, fy_seat_call *call, fy_error *error) {
    round_of_calls round = {self, view, call};
    unsigned players = (unsigned)fy_player_count(self->game);
    if (self->clocks.play > 0 || self->clocks.start > 0)
        return fy_parallel(players, call_one, &round, error);
    for (unsigned player = 0; player < players; player++)
        FY_TRY(call_one(&round, player, error));
    return FY_OK;
}

static fy_status play_turn(fy_referee *self, fy_match_view *view, size_t ply, fy_error *error) {
    size_t roles = self->game->roles.count;
    for (size_t role = 0; role < roles; role++)
        FY_TRY(fy_position_require_move(&self->position, role, error));
    FY_TRY(call_all(self, view, fy_seat_play, error));
    FY_TRY(fy_budget_check(self->budget, error));
    FY_NEED(FY_RESIZE(&self->moves, (ply + 1) * roles), error);
    const fy_term **joint_move = self->moves.items + ply * roles;
    for (size_t role = 0; role < roles; role++) {
        const fy_seat *seat = role == self->game->chance ? NULL : &self->seats[seat_of(self, role)];
        const fy_term_vector *legal = &self->position.legal[role];
        joint_move[role] =
            seat && !seat->fault ? seat->move : legal->items[fy_random_below(&self->random, (uint32_t)legal->count)];
        if (seat && seat->fault) {
            self->standings[seat_of(self, role)].faults[seat->fault]++;
            self->faulted(self->context, seat, ply);
        }
    }
    for (size_t role = 0; self->game->has_percepts && role < roles; role++)
        if (role != self->game->chance)
            FY_TRY(fy_observe(&self->seats[seat_of(self, role)].knowledge, &self->position, joint_move, role, error));
    view->last_move = joint_move;
    return fy_position_play(&self->position, joint_move, error);
}

static fy_status play_game(fy_referee *self, fy_match_view *view, fy_error *error) {
    size_t roles = self->game->roles.count;
    FY_TRY(call_all(self, view, fy_seat_start, error));
    FY_TRY(fy_budget_check(self->budget, error));
    for (size_t role = 0; role < roles; role++)
        if (role != self->game->chance && self->seats[seat_of(self, role)].fault)
            self->faulted(self->context, &self->seats[seat_of(self, role)], SIZE_MAX);
    for (size_t ply = 0; ply < FY_MAX_GAME_LENGTH && !self->position.terminal; ply++)
        FY_TRY(play_turn(self, view, ply, error));
    self->cut_short = !self->position.terminal;
    for (size_t role = 0; role < roles; role++)
        FY_TRY(fy_position_goal(&self->position, role, &self->goals.items[role], error));
    return FY_OK;
}

static void score(fy_referee *self) {
    for (size_t player = 0; player < fy_player_count(self->game); player++) {
        size_t role = fy_player_role(self->game, player);
        fy_standing *standing = &self->standings[seat_of(self, role)];
        int goal = self->goals.items[role];
        standing->games++;
        standing->goal_sum += goal;
        standing->lowest = FY_MIN(standing->lowest, goal);
        standing->highest = FY_MAX(standing->highest, goal);
    }
    self->games++;
    self->unfinished += self->cut_short;
}

fy_status fy_referee_play(fy_referee *referee, fy_error *error) {
    FY_TRY(forget_terms(referee, error));
    const fy_game *game = referee->game;
    FY_TRY(fy_budget_check(referee->budget, error));
    if ((!referee->position.game && !fy_position_start(&referee->position, game)) ||
        !FY_RESIZE(&referee->goals, game->roles.count))
        return fy_out_of_memory(error);
    fy_eval_set_budget(referee->position.eval, referee->budget);
    FY_TRY(fy_position_set(&referee->position, &game->initial, error));
    referee->moves.count = 0;

    char id[80];
    snprintf(id, sizeof id, "ferry.%lld.%ld.%zu", (long long)time(NULL), (long)getpid(), referee->games);
    fy_match_view view = {id,   referee->rules, referee->clocks, referee->budget, &referee->position,
                          NULL, referee->form};
    fy_status status = play_game(referee, &view, error);
    fy_error ignored; /* The result stands whether or not the players hear of it. */
    call_all(referee, &view, fy_seat_finish, &ignored);
    if (status == FY_OK)
        score(referee);
    return status;
}
