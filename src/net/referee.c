#include "net/referee.h"

#include "base/parallel.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

double fy_standing_mean(const fy_standing *standing) {
    return standing->goal_sum / (double)standing->games;
}

/* The Kullback-Leibler divergence between two coins. */
static double divergence(double seen, double supposed) {
    return (seen > 0 ? seen * log(seen / supposed) : 0) +
           (seen < 1 ? (1 - seen) * log((1 - seen) / (1 - supposed)) : 0);
}

/* How far the true mean may lie from the one seen towards `end`, which is 0 or 1. Hoeffding's first theorem bounds the
 * chance of so large a gap by exp(-games * divergence), for any independent results from 0 to 1, however few. */
static double confidence_limit(double seen, size_t games, double end) {
    double likely = seen, unlikely = end, most = -log(0.025) / (double)games;
    while (fabs(unlikely - likely) > 1e-9) {
        double middle = (likely + unlikely) / 2;
        *(divergence(seen, middle) <= most ? &likely : &unlikely) = middle;
    }
    return unlikely;
}

fy_interval fy_standing_interval(const fy_standing *standing) {
    double least = standing->lowest, range = FY_MAX(standing->highest, 100) - least;
    double seen = (fy_standing_mean(standing) - least) / range;
    return (fy_interval){least + range * confidence_limit(seen, standing->games, 0),
                         least + range * confidence_limit(seen, standing->games, 1)};
}

size_t fy_standing_errors(const fy_standing *standing) {
    size_t errors = 0;
    for (size_t fault = FY_LATE; fault < FY_FAULT_COUNT; fault++)
        errors += standing->faults[fault];
    return errors;
}

void fy_referee_free(fy_referee *referee) {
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

static fy_status call_one(void *context, unsigned role, fy_error *error) {
    const round_of_calls *round = context;
    return round->call(&round->referee->seats[seat_of(round->referee, role)], round->view, role, error);
}

/* Clocks run at the same time. Without them, threads would only add the cost of starting them. */
static fy_status call_all(fy_referee *self, const fy_match_view *view, fy_seat_call *call, fy_error *error) {
    round_of_calls round = {self, view, call};
    unsigned roles = (unsigned)self->game->roles.count;
    if (self->clocks.play > 0 || self->clocks.start > 0)
        return fy_parallel(roles, call_one, &round, error);
    for (unsigned role = 0; role < roles; role++)
        FY_TRY(call_one(&round, role, error));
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
        const fy_seat *seat = &self->seats[seat_of(self, role)];
        const fy_term_vector *legal = &self->position.legal[role];
        joint_move[role] = seat->move;
        if (seat->fault) {
            joint_move[role] = legal->items[fy_random_below(&self->random, (uint32_t)legal->count)];
            self->standings[seat_of(self, role)].faults[seat->fault]++;
            self->faulted(self->context, seat, ply);
        }
    }
    view->last_move = joint_move;
    return fy_position_play(&self->position, joint_move, error);
}

static fy_status play_game(fy_referee *self, fy_match_view *view, fy_error *error) {
    size_t roles = self->game->roles.count;
    FY_TRY(call_all(self, view, fy_seat_start, error));
    FY_TRY(fy_budget_check(self->budget, error));
    for (size_t role = 0; role < roles; role++)
        if (self->seats[seat_of(self, role)].fault)
            self->faulted(self->context, &self->seats[seat_of(self, role)], SIZE_MAX);
    for (size_t ply = 0; ply < FY_MAX_GAME_LENGTH && !self->position.terminal; ply++)
        FY_TRY(play_turn(self, view, ply, error));
    self->cut_short = !self->position.terminal;
    for (size_t role = 0; role < roles; role++)
        FY_TRY(fy_position_goal(&self->position, role, &self->goals.items[role], error));
    return FY_OK;
}

static void score(fy_referee *self) {
    for (size_t role = 0; role < self->goals.count; role++) {
        fy_standing *standing = &self->standings[seat_of(self, role)];
        int goal = self->goals.items[role];
        standing->games++;
        standing->goal_sum += goal;
        standing->lowest = FY_MIN(standing->lowest, goal);
        standing->highest = FY_MAX(standing->highest, goal);
    }
    self->games++;
}

fy_status fy_referee_play(fy_referee *referee, fy_error *error) {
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
    fy_match_view view = {id, referee->rules, referee->clocks, referee->budget, &referee->position, NULL};
    fy_status status = play_game(referee, &view, error);
    fy_error ignored; /* The result stands whether or not the players hear of it. */
    call_all(referee, &view, fy_seat_finish, &ignored);
    if (status == FY_OK)
        score(referee);
    return status;
}
