#include "search/bounds/sample.h"

#include "base/random.h"
#include "search/core/expand.h"

enum { GAMES = FY_SAMPLE_GAMES };

typedef struct {
    const fy_engine *engine;
    const uint64_t *root;
    fy_column *columns;
    fy_machine *machine;
    uint64_t *states, *parents; /* By game. */
    fy_move *moves;             /* By game, then role. */
    fy_survey survey;
    fy_random random;
} sampler;

static void restart_from(sampler *self, size_t first_game) {
    size_t words = self->engine->state_words;
    for (size_t game = first_game; game < GAMES; game++)
        memcpy(self->states + game * words, self->root, words * sizeof *self->root);
}

static void note_facts(sampler *self, size_t ply) {
    size_t words = self->engine->state_words;
    for (size_t game = 0; game < GAMES; game++)
        for (size_t word = 0; word < words; word++)
            for (uint64_t rest = self->states[game * words + word]; rest; rest &= rest - 1)
                self->columns[64 * word + (size_t)__builtin_ctzll(rest)].plies[ply] |= (uint64_t)1 << game;
}

/* Makes a random move in each game. Those that are over begin again. */
static fy_status play_ply(sampler *self, size_t ply, fy_error *error) {
    size_t words = self->engine->state_words, roles = self->engine->roles, live = 0;
    fy_column *played = self->columns + self->engine->circuit->facts.count;
    FY_TRY(fy_machine_survey(self->machine, self->states, GAMES, &self->survey, error));
    for (size_t game = 0; game < GAMES; game++) {
        uint32_t choices = (uint32_t)FY_MIN(fy_choice_count(&self->survey, roles, game), UINT32_MAX);
        if (choices == 0)
            continue;
        fy_move *moves = self->moves + live * roles;
        fy_choice_moves(&self->survey, roles, game, fy_random_below(&self->random, choices), moves);
        for (size_t role = 0; role < roles; role++)
            played[moves[role]].plies[ply] |= (uint64_t)1 << game;
        memcpy(self->parents + live++ * words, self->states + game * words, words * sizeof *self->states);
    }
    restart_from(self, live);
    return fy_machine_advance(self->machine, self->parents, self->moves, live, self->states, error);
}

static fy_status play(sampler *self, fy_error *error) {
    restart_from(self, 0);
    for (size_t ply = 0; ply < FY_SAMPLE_PLIES; ply++) {
        note_facts(self, ply);
        fy_status status = play_ply(self, ply, error);
        if (status == FY_HORIZON)
            restart_from(self, 0);
        else
            FY_TRY(status);
    }
    return FY_OK;
}

fy_status fy_sample_play(const fy_engine *engine, const uint64_t *root, const fy_budget *budget, fy_column *columns,
                         fy_error *error) {
    sampler self = {engine,
                    root,
                    columns,
                    fy_machine_new(engine, 0, budget),
                    .states = FY_ALLOCATE(uint64_t, GAMES * engine->state_words),
                    .parents = FY_ALLOCATE(uint64_t, GAMES * engine->state_words),
                    .moves = FY_ALLOCATE(fy_move, GAMES * engine->roles)};
    bool room = self.machine && self.states && self.parents && self.moves;
    fy_status status = room ? play(&self, error) : fy_out_of_memory(error);
    fy_survey_free(&self.survey);
    fy_machine_free(self.machine);
    free(self.states);
    free(self.parents);
    free(self.moves);
    return status;
}
