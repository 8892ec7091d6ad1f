#include "search/core/trail.h"

#include "search/core/expand.h"

/* Plays the choices from the last to the first. The expander only lends its machine and buffers. */
static fy_status follow(fy_expander *self, const uint64_t *state, fy_term_vector *line, fy_error *error) {
    const fy_engine *engine = self->engine;
    FY_NEED(self->machine && FY_RESERVE(&self->moves, engine->roles), error);
    FY_NEED(FY_RESERVE(&self->children, 2 * engine->state_words), error);
    for (size_t i = self->choices.count; i-- > 0;) {
        uint64_t *child = self->children.items + i % 2 * engine->state_words;
        FY_TRY(fy_machine_survey(self->machine, state, 1, &self->survey, error));
        fy_choice_moves(&self->survey, engine->roles, 0, self->choices.items[i], self->moves.items);
        FY_TRY(fy_machine_advance(self->machine, state, self->moves.items, 1, child, error));
        FY_NEED(fy_line_append(line, engine, self->moves.items), error);
        state = child;
    }
    return FY_OK;
}

fy_status fy_trail_line(const fy_trail *trail, const fy_engine *engine, const uint64_t *root, uint32_t state,
                        fy_term_vector *line, fy_error *error) {
    fy_expander self = {.engine = engine, .machine = fy_machine_new(engine, 0, NULL)};
    while (state != 0 && FY_PUSH(&self.choices, trail->items[state].choice))
        state = trail->items[state].parent;
    line->count = 0;
    fy_status status = state == 0 ? follow(&self, root, line, error) : fy_out_of_memory(error);
    fy_machine_free(self.machine);
    fy_expander_free(&self);
    return status;
}

bool fy_line_append(fy_term_vector *line, const fy_engine *engine, const fy_move *joint_move) {
    for (size_t role = 0; role < engine->roles; role++)
        if (!FY_PUSH(line, fy_engine_move_term(engine, joint_move[role])))
            return false;
    return true;
}
