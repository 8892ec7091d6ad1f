#include "net/referee.h"

#include "base/parallel.h"
#include "session/terms.h"
#include "syntax/print.h"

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

static size_t count_pinned(const fy_referee *referee, size_t role) {
    size_t count = 0;
    for (size_t seat = 0; seat < referee->count; seat++)
        count += referee->pins[seat] == role;
    return count;
}

/* The seats that are pinned alike take turns. There is one at least. */
static size_t pinned_seat(const fy_referee *referee, size_t role, size_t turn) {
    size_t seat = 0, count = count_pinned(referee, role);
    for (turn %= FY_MAX(count, (size_t)1); referee->pins[seat] != role || turn-- > 0;)
        seat++;
    return seat;
}

/* The seats that are not pinned take the other roles in rotation. */
static void assign_seats(fy_referee *referee) {
    size_t games = referee->tally.games, shared = 0;
    for (size_t player = 0; player < fy_player_count(referee->game); player++) {
        size_t role = fy_player_role(referee->game, player);
        referee->seating[role] = count_pinned(referee, role) > 0 ? pinned_seat(referee, role, games)
                                                                 : pinned_seat(referee, FY_NO_ROLE, games + shared++);
    }
}

static fy_status check_pins(const fy_referee *referee, fy_error *error) {
    const fy_game *game = referee->game;
    size_t spare = count_pinned(referee, FY_NO_ROLE), shared = 0;
    for (size_t player = 0; player < fy_player_count(game); player++) {
        size_t role = fy_player_role(game, player);
        if (count_pinned(referee, role) == 0 && ++shared > spare)
            return fy_fail(error, FY_INVALID, FY_NOWHERE, "no player is left for the role %s",
                           fy_brief(game->roles.items[role], game->program.syntax).text);
    }
    if (shared == 0 && spare > 0)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "every role has its own player, so none is left for %s",
                       referee->specs[pinned_seat(referee, FY_NO_ROLE, 0)]);
    return FY_OK;
}

fy_status fy_referee_seat_players(fy_referee *referee, fy_error *error) {
    FY_TRY(check_pins(referee, error));
    referee->seats = FY_ALLOCATE(fy_seat, referee->count);
    referee->seating = FY_ALLOCATE(size_t, referee->game->roles.count);
    referee->tally.seats = FY_ALLOCATE(fy_standing, referee->count);
    referee->tally.roles = FY_ALLOCATE(fy_standing, referee->game->roles.count);
    FY_NEED(referee->seats && referee->seating && referee->tally.seats && referee->tally.roles, error);
    return open_seats(referee, error);
}

/* A game that keeps making new terms would fill any budget. Only the players and the position hold on to them. */
static fy_status forget_terms(fy_referee *referee, fy_error *error) {
    if (referee->tally.games == 0)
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
    free(referee->seating);
    free(referee->tally.seats);
    free(referee->tally.roles);
    free(referee->moves.items);
    free(referee->goals.items);
    fy_position_free(&referee->position);
}

typedef struct {
    fy_referee *referee;
    const fy_match_view *view;
    fy_seat_call *call;
} round_of_calls;

static fy_status call_one(void *context, unsigned player, fy_error *error) {
    const round_of_calls *round = context;
    size_t role = fy_player_role(round->referee->game, player);
    return round->call(&round->referee->seats[round->referee->seating[role]], round->view, role, error);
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
        const fy_seat *seat = role == self->game->chance ? NULL : &self->seats[self->seating[role]];
        const fy_term_vector *legal = &self->position.legal[role];
        joint_move[role] =
            seat && !seat->fault ? seat->move : legal->items[fy_random_below(&self->random, (uint32_t)legal->count)];
        if (seat && seat->fault) {
            self->tally.seats[self->seating[role]].faults[seat->fault]++;
            self->faulted(self->context, seat, ply);
        }
    }
    for (size_t role = 0; self->game->has_percepts && role < roles; role++)
        if (role != self->game->chance)
            FY_TRY(fy_observe(&self->seats[self->seating[role]].knowledge, &self->position, joint_move, role, error));
    view->last_move = joint_move;
    return fy_position_play(&self->position, joint_move, error);
}

static fy_status play_game(fy_referee *self, fy_match_view *view, fy_error *error) {
    size_t roles = self->game->roles.count;
    FY_TRY(call_all(self, view, fy_seat_start, error));
    FY_TRY(fy_budget_check(self->budget, error));
    for (size_t role = 0; role < roles; role++)
        if (role != self->game->chance && self->seats[self->seating[role]].fault)
            self->faulted(self->context, &self->seats[self->seating[role]], SIZE_MAX);
    for (size_t ply = 0; ply < FY_MAX_GAME_LENGTH && !self->position.terminal; ply++)
        FY_TRY(play_turn(self, view, ply, error));
    self->cut_short = !self->position.terminal;
    for (size_t role = 0; role < roles; role++)
        FY_TRY(fy_position_goal(&self->position, role, &self->goals.items[role], error));
    return FY_OK;
}

static void score(fy_referee *self) {
    fy_tally *tally = &self->tally;
    size_t length = self->moves.count / self->game->roles.count;
    for (size_t player = 0; player < fy_player_count(self->game); player++) {
        size_t role = fy_player_role(self->game, player);
        fy_result result = fy_result_for(self->game, self->goals.items, role);
        fy_standing_add(&tally->seats[self->seating[role]], self->goals.items[role], result);
        fy_standing_add(&tally->roles[role], self->goals.items[role], result);
    }
    tally->moves += length;
    tally->shortest = tally->games == 0 ? length : FY_MIN(tally->shortest, length);
    tally->longest = FY_MAX(tally->longest, length);
    tally->games++;
    tally->unfinished += self->cut_short;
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
    assign_seats(referee);

    char id[80];
    snprintf(id, sizeof id, "ferry.%lld.%ld.%zu", (long long)time(NULL), (long)getpid(), referee->tally.games);
    fy_match_view view = {id,   referee->rules, referee->clocks, referee->budget, &referee->position,
                          NULL, referee->form};
    fy_status status = play_game(referee, &view, error);
    fy_error ignored; /* The result stands whether or not the players hear of it. */
    call_all(referee, &view, fy_seat_finish, &ignored);
    if (status == FY_OK)
        score(referee);
    return status;
}
