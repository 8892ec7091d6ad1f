#include "search/exhibition.h"

#include "search/expand.h"
#include "search/player.h"

enum {
    LONGEST_GAME = 1000, /* The line is given up if it is still going, since it may never end. */
    FIRST_SHARE = 2,     /* Of the time left. A proof is of the first choice, so that gets the most. */
    LATER_SHARE = 12,
};

typedef struct {
    fy_quest *quest;
    bool timed;
    fy_player *player;
    fy_machine *machine;
    fy_survey survey;
    fy_term_vector facts;
    uint64_t *states; /* Room for two, which take turns as parent and child. */
    fy_move *joint_move;

    bool chosen; /* Some role has had a choice. The first was `opener`'s, who expected `promise`. */
    size_t opener;
    double promise;
    bool proven; /* So was every choice until now. */
} exhibition;

static fy_status choose(exhibition *self, size_t role, fy_error *error) {
    fy_quest *quest = self->quest;
    fy_budget budget = quest->budget;
    double now = fy_wall_seconds();
    if (now < budget.deadline)
        budget.deadline = self->timed ? now + (budget.deadline - now) / (self->chosen ? LATER_SHARE : FIRST_SHARE) : 0;
    fy_choice choice;
    FY_TRY(fy_player_choose(self->player, &self->facts, role, &budget, &choice, error));
    if (!fy_engine_find_move(quest->engine, role, choice.move, &self->joint_move[role]))
        return fy_fail(error, FY_HORIZON, FY_NOWHERE, "a move is beyond the circuit's horizon");
    if (!self->chosen) {
        self->opener = role;
        self->promise = choice.value;
    }
    self->chosen = true;
    self->proven &= choice.proven;
    quest->solution->states += choice.work;
    return FY_OK;
}

static fy_status choose_joint_move(exhibition *self, const uint64_t *state, fy_error *error) {
    const fy_engine *engine = self->quest->engine;
    const uint32_t *first = self->survey.first_move.items;
    FY_TRY(fy_engine_unpack(engine, state, &self->facts, error));
    fy_choice_moves(&self->survey, engine->roles, 0, 0, self->joint_move);
    for (size_t role = 0, choosers = 0; role < engine->roles; role++) {
        if (first[role + 1] - first[role] == 1)
            continue;
        FY_TRY(choose(self, role, error));
        self->quest->solution->simultaneous |= choosers++ > 0;
    }
    return FY_OK;
}

static fy_status record(exhibition *self, fy_error *error) {
    fy_solution *solution = self->quest->solution;
    const int *goals = self->survey.goals.items;
    FY_TRY(fy_quest_record(self->quest, "self-play", goals, error));
    solution->proven =
        self->proven && !solution->simultaneous && (!self->chosen || goals[self->opener] == self->promise);
    return FY_OK;
}

static fy_status play_out(exhibition *self, fy_error *error) {
    fy_quest *quest = self->quest;
    const fy_engine *engine = quest->engine;
    const uint64_t *state = engine->start;
    quest->line.count = 0;
    for (size_t ply = 0; ply <= LONGEST_GAME; ply++) {
        uint64_t *child = self->states + ply % 2 * engine->state_words;
        FY_TRY(fy_machine_survey(self->machine, state, 1, &self->survey, error));
        if (self->survey.terminal.items[0])
            return record(self, error);
        if (fy_choice_count(&self->survey, engine->roles, 0) == 0)
            break;
        fy_quest_report(quest, "self-play");
        FY_TRY(choose_joint_move(self, state, error));
        FY_TRY(fy_machine_advance(self->machine, state, self->joint_move, 1, child, error));
        if (!fy_line_append(&quest->line, engine, self->joint_move))
            return fy_out_of_memory(error);
        state = child;
    }
    return FY_OK;
}

fy_status fy_play_exhibition(fy_quest *quest, bool timed, fy_error *error) {
    const fy_engine *engine = quest->engine;
    fy_player_options playing = {.engine = engine->circuit ? FY_ENGINE_AUTO : FY_ENGINE_RULES,
                                 .threads = FY_MAX(quest->options->threads, 1),
                                 .seed = quest->options->seed,
                                 .start = &quest->start};
    exhibition self = {.quest = quest,
                       .timed = timed,
                       .player = fy_player_new(engine->game, &playing),
                       .machine = fy_machine_new(engine, 0, NULL),
                       .states = FY_ALLOCATE(uint64_t, 2 * engine->state_words),
                       .joint_move = FY_ALLOCATE(fy_move, engine->roles),
                       .proven = true};
    bool ready = self.player && self.machine && self.states && self.joint_move;
    fy_status status = ready ? play_out(&self, error) : fy_out_of_memory(error);
    fy_player_free(self.player);
    fy_machine_free(self.machine);
    fy_survey_free(&self.survey);
    free((void *)self.facts.items);
    free(self.states);
    free(self.joint_move);
    if (status != FY_OK || quest->solution->proven)
        return status;
    quest->solution->end = FY_TOO_LARGE;
    return fy_budget_check(&quest->budget, error);
}
