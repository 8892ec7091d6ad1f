/* A line for a game that is too large to prove: the player takes every role, and plays it out. */
#include "search/player/player.h"
#include "search/solve/context.h"

/* All guesses. */
enum {
    LONGEST_GAME = 1000, /* The line is given up if it is still going, since it may never end. */
    FIRST_SHARE = 2,     /* Of the time left. A proof is of the first choice, so that gets the most. */
    LATER_SHARE = 12,
    GRACE_SECONDS = 2, /* In which to finish the line after the time is up. */
};

typedef struct {
    fy_solve_context *context;
    fy_player *player;
    fy_position position;
    fy_budget grace;
    int *goals;
    size_t choices;
    bool proven; /* Every choice so far. */
} self_play;

static fy_status choose(self_play *self, size_t role, const fy_term **move, fy_error *error) {
    fy_budget budget =
        fy_budget_share(&self->context->budget, 1.0 / (self->choices++ == 0 ? FIRST_SHARE : LATER_SHARE));
    if (!self->context->timed && fy_wall_seconds() < budget.deadline)
        budget.deadline = 0; /* The player's fixed amount of work is repeatable. */
    fy_decision choice;
    FY_TRY(fy_player_choose(self->player, &self->position.facts, role, &budget, &choice, error));
    *move = choice.best.move;
    self->proven &= choice.best.value.proven;
    self->context->solution->states += choice.work;
    return FY_OK;
}

static fy_status play_joint_move(self_play *self, fy_error *error) {
    fy_solve_context *context = self->context;
    size_t roles = context->engine->roles, choosers = 0;
    for (size_t role = 0; role < roles; role++) {
        const fy_term_vector *legal = &self->position.legal[role];
        const fy_term *move = legal->items[0];
        if (legal->count > 1) {
            FY_TRY(choose(self, role, &move, error));
            context->solution->simultaneous |= choosers++ > 0;
        }
        FY_NEED(FY_PUSH(&context->line, move), error);
    }
    return fy_position_play(&self->position, context->line.items + context->line.count - roles, error);
}

/* If each choice keeps the value of best play, the line ends with it. Nothing is known of its length. */
static fy_status record(self_play *self, fy_error *error) {
    fy_solution *solution = self->context->solution;
    for (size_t role = 0; role < self->context->engine->roles; role++)
        FY_TRY(fy_position_goal(&self->position, role, &self->goals[role], error));
    solution->proven = self->proven && !solution->simultaneous;
    return fy_solve_record(self->context, FY_SELF_PLAY, self->goals, error);
}

static bool playable(const fy_position *position) {
    for (size_t role = 0; role < position->game->roles.count; role++)
        if (position->legal[role].count == 0)
            return false;
    return true;
}

static fy_status play_out(self_play *self, fy_error *error) {
    self->context->line.count = 0;
    fy_eval_set_budget(self->position.eval, &self->grace);
    FY_TRY(fy_position_set(&self->position, &self->context->start, error));
    for (size_t ply = 0; ply < LONGEST_GAME && playable(&self->position); ply++) {
        fy_solve_report(self->context, FY_SELF_PLAY);
        FY_TRY(play_joint_move(self, error));
    }
    return self->position.terminal ? record(self, error) : FY_OK;
}

fy_status fy_solve_by_self_play(fy_solve_context *context, fy_error *error) {
    const fy_engine *engine = context->engine;
    fy_player_options playing = {.engine = engine->circuit ? FY_ENGINE_AUTO : FY_ENGINE_RULES,
                                 .threads = FY_MAX(context->options->threads, 1),
                                 .seed = context->options->seed,
                                 .start = &context->start};
    self_play self = {.context = context,
                      .player = fy_player_new(engine->game, &playing),
                      .goals = FY_ALLOCATE(int, engine->roles),
                      .grace.deadline = context->budget.deadline + GRACE_SECONDS,
                      .proven = true};
    bool ready = fy_position_start(&self.position, engine->game) && self.player && self.goals;
    fy_status status = ready ? play_out(&self, error) : fy_out_of_memory(error);
    fy_player_free(self.player);
    fy_position_free(&self.position);
    free(self.goals);
    context->solution->end = context->solution->proven ? FY_SEARCH_FINISHED : FY_TOO_LARGE;
    return status != FY_OK || context->solution->proven ? status : fy_budget_check(&context->budget, error);
}
