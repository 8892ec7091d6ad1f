#include "search/core/sample.h"

#include "base/random.h"
#include "search/core/expand.h"

typedef struct {
    const fy_engine *engine;
    size_t games;
    fy_machine *machine;
    fy_random random;
    fy_survey survey;
    uint64_t *parents;
    fy_move *moves;
} sampler;

/* Makes a random move in each game that has one, and sets *live to how many children that gives. They follow the
 * states. */
static fy_status play_ply(sampler *self, uint64_t *states, fy_move *played, size_t *live, fy_error *error) {
    size_t words = self->engine->state_words, roles = self->engine->roles;
    uint64_t *children = states + self->games * words;
    FY_TRY(fy_machine_survey(self->machine, states, self->games, &self->survey, error));
    for (size_t game = 0; game < self->games; game++) {
        uint32_t choices = (uint32_t)FY_MIN(fy_choice_count(&self->survey, roles, game), UINT32_MAX);
        if (choices == 0)
            continue;
        fy_choice_moves(&self->survey, roles, game, fy_random_below(&self->random, choices), played + game * roles);
        memcpy(self->moves + *live * roles, played + game * roles, roles * sizeof *played);
        memcpy(self->parents + (*live)++ * words, states + game * words, words * sizeof *states);
    }
    return fy_machine_advance(self->machine, self->parents, self->moves, *live, children, error);
}

fy_status fy_sample_play(const fy_engine *engine, const uint64_t *root, size_t games, size_t plies,
                         const fy_budget *budget, fy_u64_vector *states, fy_u32_vector *moves, fy_error *error) {
    size_t words = engine->state_words, moves_a_ply = games * engine->roles;
    sampler self = {engine, games, fy_machine_new(engine, 0, budget), .parents = FY_ALLOCATE(uint64_t, games * words),
                    .moves = FY_ALLOCATE(fy_move, moves_a_ply)};
    bool room = self.machine && self.parents && self.moves && FY_RESIZE(states, plies * games * words) &&
                FY_RESIZE(moves, plies * moves_a_ply);
    for (size_t i = 0; room && i < moves->count; i++)
        moves->items[i] = FY_NOT_PLAYED;
    fy_status status = room ? FY_OK : fy_out_of_memory(error);
    for (size_t ply = 0; ply < plies && (status == FY_OK || status == FY_HORIZON); ply++) {
        uint64_t *row = states->items + ply * games * words;
        size_t live = 0;
        status = ply > 0 ? play_ply(&self, row - games * words, moves->items + (ply - 1) * moves_a_ply, &live, error)
                         : FY_OK;
        for (size_t game = status == FY_OK ? live : 0; game < games; game++)
            memcpy(row + game * words, root, words * sizeof *root);
    }
    fy_survey_free(&self.survey);
    fy_machine_free(self.machine);
    free(self.parents);
    free(self.moves);
    return status == FY_HORIZON ? FY_OK : status;
}

fy_status fy_sample_states(const fy_engine *engine, const uint64_t *root, size_t games, size_t plies,
                           const fy_budget *budget, fy_u64_vector *states, fy_error *error) {
    fy_u32_vector moves = {0};
    fy_status status = fy_sample_play(engine, root, games, plies, budget, states, &moves, error);
    free(moves.items);
    return status;
}
