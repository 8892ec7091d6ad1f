#include "search/core/trail.h"

#include "search/core/expand.h"

typedef struct {
    const fy_engine *engine;
    fy_machine *machine;
    fy_survey survey;
    fy_move *joint_move;
    uint64_t *states; /* Room for two, which take turns as parent and child. */
} follower;

static fy_status follow(follower *self, const uint64_t *state, const fy_u32_vector *reversed, fy_term_vector *line,
                        fy_error *error) {
    const fy_engine *engine = self->engine;
    for (size_t i = reversed->count; i-- > 0;) {
        uint64_t *child = self->states + i % 2 * engine->state_words;
        FY_TRY(fy_machine_survey(self->machine, state, 1, &self->survey, error));
        fy_choice_moves(&self->survey, engine->roles, 0, reversed->items[i], self->joint_move);
        FY_TRY(fy_machine_advance(self->machine, state, self->joint_move, 1, child, error));
        FY_NEED(fy_line_append(line, engine, self->joint_move), error);
        state = child;
    }
    return FY_OK;
}

fy_status fy_trail_line(const fy_trail *trail, const fy_engine *engine, const uint64_t *root, uint32_t state,
                        fy_term_vector *line, fy_error *error) {
    follower self = {.engine = engine,
                     .machine = fy_machine_new(engine, 0, NULL),
                     .joint_move = FY_ALLOCATE(fy_move, engine->roles),
                     .states = FY_ALLOCATE(uint64_t, 2 * engine->state_words)};
    fy_u32_vector choices = {0};
    bool ready = self.machine && self.joint_move && self.states;
    for (; ready && state != 0; state = trail->items[state].parent)
        ready = FY_PUSH(&choices, trail->items[state].choice);
    line->count = 0;
    fy_status status = ready ? follow(&self, root, &choices, line, error) : fy_out_of_memory(error);
    free(choices.items);
    free(self.states);
    free(self.joint_move);
    fy_survey_free(&self.survey);
    fy_machine_free(self.machine);
    return status;
}

bool fy_line_append(fy_term_vector *line, const fy_engine *engine, const fy_move *joint_move) {
    for (size_t role = 0; role < engine->roles; role++)
        if (!FY_PUSH(line, fy_engine_move_term(engine, joint_move[role])))
            return false;
    return true;
}
