/* Plays the same random games in both. Once one shows a difference, the games that follow copy its line with moves left
 * out or changed, and stop a move short of it. Each role copies its own moves, so that turns need not line up. */
#include "base/random.h"
#include "design/compare/lockstep.h"
#include "search/core/expand.h"

/* All are guesses. PATIENCE is in games, for each that can be played at once. */
enum { LONGEST_GAME = 500, FEWEST_LANES = 8, PATIENCE = 200, LOOKAHEAD = 16 };

typedef struct {
    fy_u32_vector moves;  /* Its line so far, in the old game. */
    fy_u32_vector places; /* By role: how far it has come in the line that it copies. */
} lane;

typedef struct {
    fy_comparer *comparer;
    fy_lockstep lockstep;
    fy_random random;
    lane *lanes;
    fy_u32_vector movers, picks; /* `movers` are lanes, by queued move. */
    uint64_t moves, games_since_find;
} player;

static const fy_comparison *known_difference(const player *self) {
    return self->comparer->result->verdict == FY_GAMES_DIFFERENT ? self->comparer->result : NULL;
}

static void restart(player *self, size_t number) {
    lane *game = &self->lanes[number];
    game->moves.count = 0;
    memset(game->places.items, 0, game->places.count * sizeof *game->places.items);
    for (size_t side = 0; side < FY_SIDES; side++)
        fy_lockstep_set(&self->lockstep, side, number, self->comparer->engines[side]->start);
}

static void restart_all(player *self) {
    for (size_t number = 0; number < self->lockstep.count; number++)
        restart(self, number);
}

static fy_status report(player *self, const lane *game, fy_status status, fy_error *error) {
    const fy_comparer *comparer = self->comparer;
    fy_term_vector *line = &comparer->result->line;
    FY_NEED(FY_RESIZE(line, game->moves.count), error);
    for (size_t i = 0; i < line->count; i++)
        line->items[i] = fy_engine_move_term(comparer->engines[FY_OLD_SIDE], game->moves.items[i]);
    fy_lockstep_convict(&self->lockstep, status, FY_BY_RANDOM_PLAY);
    comparer->result->random_games++;
    self->games_since_find = 0;
    restart_all(self);
    return status;
}

static void note_histories(player *self) {
    for (size_t number = 0; number < self->lockstep.count; number++) {
        uint64_t mark = fy_random_next(&self->random);
        for (size_t side = 0; side < FY_SIDES; side++) {
            const fy_engine *engine = self->comparer->engines[side];
            const uint64_t *state = self->lockstep.sides[side].states.items + number * engine->state_words;
            for (size_t word = 0; engine->circuit && word < engine->state_words; word++)
                for (uint64_t bits = state[word] ^ engine->start[word]; bits; bits &= bits - 1)
                    self->comparer->histories[side].items[64 * word + (size_t)__builtin_ctzll(bits)] += mark;
        }
    }
}

static bool happens_once_in(player *self, size_t tries) {
    return fy_random_below(&self->random, (uint32_t)tries) == 0;
}

/* The place in the survey of a role's move, which lies from `first` up to `end`. */
static uint32_t pick(player *self, lane *game, size_t role, uint32_t first, uint32_t end) {
    const fy_comparison *model = known_difference(self);
    const fy_move *legal = self->lockstep.sides[FY_OLD_SIDE].survey.moves.items;
    uint32_t *place = &game->places.items[role];
    if (model && happens_once_in(self, model->length / 2 + 2))
        *place +=
            1 + fy_random_below(&self->random, 1 + ((uint32_t)model->length >> fy_random_below(&self->random, 8)));
    bool copies = model && !happens_once_in(self, model->length + 1);
    for (size_t ply = *place; copies && ply < model->length && ply < *place + LOOKAHEAD; ply++) {
        const fy_term *wanted = model->line.items[ply * self->comparer->roles + role];
        for (uint32_t i = first; i < end; i++) {
            if (fy_engine_move_term(self->comparer->engines[FY_OLD_SIDE], legal[i]) == wanted) {
                *place = (uint32_t)ply + 1;
                return i;
            }
        }
    }
    return first + fy_random_below(&self->random, end - first);
}

/* Queues a move in each game that goes on, and starts the others again. */
static fy_status queue_moves(player *self, fy_error *error) {
    const fy_survey *survey = &self->lockstep.sides[FY_OLD_SIDE].survey;
    size_t roles = self->comparer->roles;
    size_t longest = known_difference(self) ? known_difference(self)->length - 1 : LONGEST_GAME;
    self->lockstep.queued = self->movers.count = 0;
    for (uint32_t number = 0; number < self->lockstep.count; number++) {
        lane *game = &self->lanes[number];
        if (fy_choice_count(survey, roles, number) == 0 || game->moves.count >= longest * roles) {
            self->comparer->result->random_games++;
            self->games_since_find++;
            restart(self, number);
            continue;
        }
        const uint32_t *first = survey->first_move.items + number * roles;
        for (size_t role = 0; role < roles; role++) {
            self->picks.items[role] = pick(self, game, role, first[role], first[role + 1]);
            FY_NEED(FY_PUSH(&game->moves, survey->moves.items[self->picks.items[role]]), error);
        }
        FY_NEED(fy_lockstep_queue(&self->lockstep, number, self->picks.items) && FY_PUSH(&self->movers, number), error);
    }
    return FY_OK;
}

static fy_status step(player *self, fy_error *error) {
    fy_lockstep *lockstep = &self->lockstep;
    fy_status status = fy_lockstep_survey(lockstep, error);
    if (lockstep->culprit != FY_ALL_AGREE)
        return report(self, &self->lanes[lockstep->culprit], status, error);
    FY_TRY(status);
    note_histories(self);
    FY_TRY(queue_moves(self, error));
    status = fy_lockstep_advance(lockstep, error);
    if (lockstep->culprit != FY_ALL_AGREE)
        return report(self, &self->lanes[self->movers.items[lockstep->culprit]], status, error);
    FY_TRY(status);
    for (size_t move = 0; move < lockstep->queued; move++)
        for (size_t side = 0; side < FY_SIDES; side++)
            fy_lockstep_set(lockstep, side, self->movers.items[move], fy_lockstep_child(lockstep, side, move));
    self->moves += lockstep->count;
    return FY_OK;
}

static fy_status play(player *self, size_t lanes, uint64_t most_moves, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    FY_TRY(fy_lockstep_start(&self->lockstep, comparer, error));
    FY_NEED(self->lanes && fy_lockstep_resize(&self->lockstep, lanes) && FY_RESIZE(&self->picks, comparer->roles),
            error);
    for (size_t number = 0; number < lanes; number++)
        FY_NEED(FY_RESIZE(&self->lanes[number].places, comparer->roles), error);
    restart_all(self);
    while (!fy_comparison_exhaustive(comparer->result) &&
           (known_difference(self) ? self->games_since_find < PATIENCE * lanes : self->moves < most_moves)) {
        size_t bytes =
            fy_engine_bytes(comparer->engines[FY_OLD_SIDE]) + fy_engine_bytes(comparer->engines[FY_NEW_SIDE]);
        FY_TRY(fy_budget_check(&comparer->budget, error));
        FY_TRY(fy_budget_check_memory(&comparer->budget, bytes, error));
        FY_TRY(step(self, error));
    }
    return FY_OK;
}

fy_status fy_play_pairs(fy_comparer *comparer, uint64_t most_moves, fy_error *error) {
    size_t lanes = SIZE_MAX;
    for (size_t side = 0; side < FY_SIDES; side++) {
        const fy_engine *engine = comparer->engines[side];
        fy_u64_vector *histories = &comparer->histories[side];
        lanes = FY_MIN(lanes, FY_MAX(engine->lanes, (size_t)FEWEST_LANES));
        FY_NEED(FY_RESIZE(histories, engine->circuit ? engine->circuit->facts.count : 0), error);
        memset(histories->items, 0, histories->count * sizeof *histories->items);
    }
    player self = {comparer, .random = {comparer->options->seed + comparer->result->random_games},
                   .lanes = FY_ALLOCATE(lane, lanes)};
    fy_status status = play(&self, lanes, most_moves, error);
    for (size_t number = 0; self.lanes && number < lanes; number++) {
        free(self.lanes[number].moves.items);
        free(self.lanes[number].places.items);
    }
    fy_lockstep_free(&self.lockstep);
    free(self.lanes);
    free(self.movers.items);
    free(self.picks.items);
    return status;
}
