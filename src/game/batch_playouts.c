/* Random games, a batch of moves at a time. A game that ends makes room for the next. */
#include "game/backend.h"

typedef struct {
    size_t start;
    uint64_t length;
} progress;

typedef struct {
    fy_machine *machine;
    fy_playouts *request;
    uint64_t begun;
    size_t playing;
    progress *games;
    uint64_t *states, *children;
    fy_move *joint_moves;
    fy_survey *survey;
} batch;

static void refill(batch *self) {
    const fy_playouts *request = self->request;
    size_t words = self->machine->engine->state_words;
    while (self->playing < self->machine->engine->lanes && self->begun / request->games < request->count) {
        size_t start = self->begun++ / request->games;
        memcpy(self->states + self->playing * words, request->starts + start * words, words * sizeof *self->states);
        self->games[self->playing++] = (progress){.start = start};
    }
}

/* False if some role has no move. */
static bool choose(batch *self, size_t game, fy_move *joint_move) {
    size_t roles = self->machine->engine->roles;
    const uint32_t *first = self->survey->first_move.items + game * roles;
    for (size_t role = 0; role < roles; role++, first++) {
        if (first[0] == first[1])
            return false;
        joint_move[role] =
            self->survey->moves.items[*first + fy_random_below(&self->machine->random, first[1] - *first)];
    }
    return true;
}

static fy_status finish_by_rules(batch *self, size_t game, fy_error *error) {
    return fy_play_out_by_rules(self->machine, self->request, self->games[game].start,
                                self->states + game * self->machine->engine->state_words, self->games[game].length,
                                error);
}

static fy_status step(batch *self, fy_error *error) {
    fy_playouts *request = self->request;
    const fy_engine *engine = self->machine->engine;
    size_t going = 0, words = engine->state_words, roles = engine->roles;
    FY_TRY(fy_machine_survey(self->machine, self->states, self->playing, self->survey, error));
    for (size_t game = 0; game < self->playing; game++) {
        bool in_time = request->max_length == 0 || self->games[game].length < request->max_length;
        if (self->survey->terminal.items[game]) {
            for (size_t role = 0; role < roles; role++)
                fy_record_goal(request, self->games[game].start * roles + role,
                               self->survey->goals.items[game * roles + role], 1);
            request->played++;
        } else if (in_time && choose(self, game, self->joint_moves + going * roles)) {
            memmove(self->states + going * words, self->states + game * words, words * sizeof *self->states);
            self->games[going++] = self->games[game];
        } else {
            FY_TRY(finish_by_rules(self, game, error));
        }
    }
    self->playing = going;
    FY_TRY(fy_machine_advance(self->machine, self->states, self->joint_moves, going, self->children, error));
    memcpy(self->states, self->children, going * words * sizeof *self->states);
    for (size_t game = 0; game < going; game++)
        self->games[game].length++;
    request->moves += going;
    request->lane_steps += engine->lanes;
    return FY_OK;
}

/* When one game leaves the circuit, the whole batch is finished on the evaluator, since to drop it would be a bias. */
static fy_status play(batch *self, fy_error *error) {
    for (refill(self); self->playing > 0; refill(self)) {
        FY_TRY(fy_budget_check(self->machine->budget, error));
        fy_status status = step(self, error);
        if (status != FY_HORIZON)
            FY_TRY(status);
        for (; status == FY_HORIZON && self->playing > 0; self->playing--)
            FY_TRY(finish_by_rules(self, self->playing - 1, error));
    }
    return FY_OK;
}

fy_status fy_play_in_batches(fy_machine *machine, fy_playouts *playouts, fy_error *error) {
    const fy_engine *engine = machine->engine;
    fy_survey survey = {0};
    batch self = {.machine = machine,
                  .survey = &survey,
                  .request = playouts,
                  .games = FY_ALLOCATE(progress, engine->lanes),
                  .states = FY_ALLOCATE(uint64_t, engine->lanes * engine->state_words),
                  .children = FY_ALLOCATE(uint64_t, engine->lanes * engine->state_words),
                  .joint_moves = FY_ALLOCATE(fy_move, engine->lanes * engine->roles)};
    bool ready = self.games && self.states && self.children && self.joint_moves;
    fy_status status = ready ? play(&self, error) : fy_out_of_memory(error);
    free(self.games);
    free(self.states);
    free(self.children);
    free(self.joint_moves);
    fy_survey_free(&survey);
    return status;
}
