#include "session/replay.h"

#include "session/search.h"
#include "syntax/print.h"

static fy_status examine_role(fy_match_replay *self, size_t role, fy_error *error) {
    const fy_survey *survey = &self->survey;
    fy_term_vector *moves = &self->position.legal[role];
    moves->count = 0;
    for (size_t i = survey->first_move.items[role]; i < survey->first_move.items[role + 1]; i++)
        FY_NEED(FY_PUSH(moves, fy_engine_move_term(self->session->engine, survey->moves.items[i])), error);
    if (!self->position.terminal)
        return FY_OK;
    return fy_machine_goals(self->machine, self->states.items, role, &self->position.goals[role], error);
}

static fy_status examine(fy_match_replay *self, fy_error *error) {
    const fy_term_vector *facts = &self->position.facts;
    FY_TRY(fy_engine_pack(self->session->engine, facts->items, facts->count, self->states.items, error));
    FY_TRY(fy_machine_survey(self->machine, self->states.items, 1, &self->survey, error));
    self->position.terminal = self->survey.terminal.items[0];
    for (size_t role = 0; role < self->session->engine->roles; role++)
        FY_TRY(examine_role(self, role, error));
    return FY_OK;
}

/* Numbers the moves, or says in `refusal` which is illegal. */
static bool accept_moves(fy_match_replay *self) {
    const fy_term *const *moves = self->line->does.items;
    const fy_game *game = self->session->game;
    size_t role = 0;
    if (self->position.terminal || fy_position_check(&self->position, moves, &role, &self->refusal) != FY_OK) {
        fy_fail(&self->refusal, FY_INVALID, FY_NOWHERE, "%s is not legal for %s at ply %zu%s",
                fy_brief(moves[role], game->program.syntax).text,
                fy_brief(game->roles.items[role], game->program.syntax).text, self->line->ply,
                self->position.terminal ? ": the game is over" : "");
        return false;
    }
    for (role = 0; role < game->roles.count; role++)
        fy_engine_find_move(self->session->engine, role, moves[role], &self->joint_move.items[role]);
    return true;
}

static fy_status play(fy_match_replay *self, const fy_engine *engine, fy_error *error) {
    if (!self->machine)
        self->machine = fy_machine_new(engine, 0, &self->session->budget);
    FY_NEED(self->machine && FY_RESIZE(&self->states, 2 * engine->state_words + 1) &&
                FY_RESIZE(&self->joint_move, engine->roles),
            error);
    FY_TRY(examine(self, error));
    if (self->line->does.count == 0 || !accept_moves(self))
        return FY_OK;
    uint64_t *child = self->states.items + engine->state_words;
    FY_TRY(fy_machine_advance(self->machine, self->states.items, self->joint_move.items, 1, child, error));
    return fy_engine_unpack(engine, child, &self->next, error);
}

/* An engine is widened or freed only when no machine is using it. */
static void drop_machine(fy_match_replay *self) {
    fy_machine_free(self->machine);
    self->machine = NULL;
}

static fy_status play_or_let_go(const fy_engine *engine, void *context, fy_error *error) {
    fy_status status = play(context, engine, error);
    if (status != FY_OK)
        drop_machine(context);
    return status;
}

fy_status fy_match_replay_step(fy_match_replay *replay, const fy_match_line *line, fy_error *error) {
    fy_session *session = replay->session;
    if (!replay->position.game)
        FY_NEED(fy_position_start(&replay->position, session->game), error);
    if (line->ply == 0)
        FY_NEED(FY_ASSIGN(&replay->next, &session->game->initial), error);
    replay->line = line;
    replay->refusal.status = FY_OK;
    replay->edited = line->has_state && !fy_terms_same(&line->state, &replay->next);
    if (replay->edited)
        FY_NEED(FY_ASSIGN(&replay->next, &line->state), error);
    FY_NEED(FY_ASSIGN(&replay->position.facts, &replay->next), error);
    FY_TRY(fy_budget_check(&session->budget, error));
    /* A circuit is true only of what play can reach from its start, so an edited position needs another engine. */
    if (replay->edited || line->ply == 0) {
        drop_machine(replay);
        FY_TRY(fy_session_need_engine(session, &replay->next, true, error));
    }
    return fy_session_run(session, play_or_let_go, replay, error);
}

void fy_match_replay_free(fy_match_replay *replay) {
    drop_machine(replay);
    fy_position_free(&replay->position);
    fy_survey_free(&replay->survey);
    free(replay->next.items);
    free(replay->states.items);
    free(replay->joint_move.items);
}
