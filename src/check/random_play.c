/* Each thread plays rounds of games in step, a lane to a game. Unlike a machine's own playouts, these keep their moves,
 * so that whatever they meet comes with its line. */
#include "base/parallel.h"
#include "base/random.h"
#include "check/cycles.h"
#include "check/state_checks.h"

enum { LONGEST_GAME = 1000 };

typedef struct {
    const fy_random_check *plan;
    const fy_engine *engine;
    uint64_t quota;
    fy_random random;
    fy_findings findings;
    fy_state_checker checks;

    /* Totals, and the same for the round in hand, which counts only once it is over: short games end first. */
    uint64_t played, unfinished, round_unfinished;
    fy_role_figures *totals, *round;

    /* The round. */
    size_t games;
    uint32_t ply;
    fy_u32_vector playing; /* The games that go on, whose states are the batch. */
    fy_u64_vector states, children;
    fy_survey survey;
    fy_u32_vector joint_moves; /* Of the batch. */
    fy_u32_vector moves;       /* By ply, then game, then role. */

    /* While no game has been seen to repeat itself. */
    bool seeking_repeat;
    fy_merged_states seen;
    fy_u32_vector numbers; /* Of the batch. */
    fy_u32_vector history; /* By ply, then game: the state's number among those seen. */
} random_player;

static fy_status line_to(const void *context, size_t index, fy_term_vector *line, fy_error *error) {
    const random_player *self = context;
    line->count = 0;
    for (size_t ply = 0; ply < self->ply; ply++) {
        size_t turn = ply * self->games + self->playing.items[index];
        FY_NEED(fy_line_append(line, self->engine, &self->moves.items[turn * self->engine->roles]), error);
    }
    return FY_OK;
}

static fy_status seek_repeat(random_player *self, fy_error *error) {
    size_t known = self->seen.keys.count;
    FY_NEED(FY_RESIZE(&self->numbers, self->playing.count), error);
    FY_NEED(FY_RESIZE(&self->history, (self->ply + 1) * self->games), error);
    FY_TRY(fy_merged_add(&self->seen, self->states.items, self->playing.count, self->numbers.items, error));
    for (size_t i = 0; i < self->playing.count; i++) {
        uint32_t *history = &self->history.items[self->playing.items[i]];
        uint32_t number = history[self->ply * self->games] = self->numbers.items[i];
        for (size_t earlier = 0; number < known && earlier < self->ply; earlier++) {
            if (history[earlier * self->games] != number)
                continue;
            self->seeking_repeat = false;
            FY_TRY(line_to(self, i, &self->checks.line, error));
            fy_report_repeat(self->engine->game, &self->findings, (fy_witness){.line = &self->checks.line}, earlier);
            return FY_OK;
        }
    }
    return FY_OK;
}

static void score(random_player *self, size_t index) {
    size_t roles = self->engine->roles;
    self->round_unfinished += !self->survey.terminal.items[index];
    for (size_t role = 0; role < roles; role++) {
        int goal = self->survey.goals.items[index * roles + role];
        self->round[role].random_wins += goal >= FY_WIN;
        self->round[role].random_goal_sum += goal;
    }
}

/* Scores the games that are over, and chooses a joint move in each of the others, which close ranks. */
static void choose_moves(random_player *self) {
    size_t roles = self->engine->roles, words = self->engine->state_words, kept = 0;
    for (size_t i = 0; i < self->playing.count; i++) {
        if (self->survey.terminal.items[i] || self->ply == LONGEST_GAME ||
            fy_choice_count(&self->survey, roles, i) == 0) {
            score(self, i);
            continue;
        }
        uint32_t game = self->playing.items[kept] = self->playing.items[i];
        for (size_t role = 0; role < roles; role++) {
            const uint32_t *first = &self->survey.first_move.items[i * roles + role];
            uint32_t count = first[1] - first[0];
            fy_move move = self->survey.moves.items[first[0] + (count > 1 ? fy_random_below(&self->random, count) : 0)];
            self->joint_moves.items[kept * roles + role] = move;
            self->moves.items[(self->ply * self->games + game) * roles + role] = move;
        }
        memmove(&self->states.items[kept++ * words], &self->states.items[i * words], words * sizeof(uint64_t));
    }
    self->playing.count = kept;
}

static fy_reached_states reached_by(const random_player *self) {
    return (fy_reached_states){self->states.items, self->playing.count, self->ply, false, line_to, self};
}

static fy_status play_ply(random_player *self, fy_error *error) {
    fy_machine *machine = self->checks.machine;
    fy_reached_states reached = reached_by(self);
    FY_TRY(fy_budget_check(&self->plan->budget, error));
    FY_TRY(fy_machine_survey(machine, self->states.items, self->playing.count, &self->survey, error));
    FY_TRY(fy_check_states(&self->checks, &reached, &self->survey, error));
    if (self->seeking_repeat)
        FY_TRY(seek_repeat(self, error));
    FY_NEED(FY_RESIZE(&self->moves, (self->ply + 1) * self->games * self->engine->roles), error);
    choose_moves(self);
    FY_TRY(fy_machine_advance(machine, self->states.items, self->joint_moves.items, self->playing.count,
                              self->children.items, error));
    fy_u64_vector spare = self->states;
    self->states = self->children;
    self->children = spare;
    self->ply++;
    return FY_OK;
}

static fy_status play_round(random_player *self, fy_error *error) {
    const fy_engine *engine = self->engine;
    self->games = (size_t)FY_MIN(engine->lanes, self->quota - self->played);
    self->ply = 0;
    self->round_unfinished = self->states.count = self->playing.count = 0;
    memset(self->round, 0, engine->roles * sizeof *self->round);
    fy_merged_free(&self->seen);
    bool ready = fy_merged_start(&self->seen, engine, fy_relevance_filter(&self->plan->checker->relevance)) &&
                 FY_RESERVE(&self->children, self->games * engine->state_words) &&
                 FY_RESERVE(&self->joint_moves, self->games * engine->roles);
    for (uint32_t game = 0; ready && game < self->games; game++)
        ready = FY_PUSH(&self->playing, game) && FY_APPEND(&self->states, engine->start, engine->state_words);
    FY_NEED(ready, error);
    while (self->playing.count > 0)
        FY_TRY(play_ply(self, error));
    self->played += self->games;
    self->unfinished += self->round_unfinished;
    for (size_t role = 0; role < engine->roles; role++) {
        self->totals[role].random_wins += self->round[role].random_wins;
        self->totals[role].random_goal_sum += self->round[role].random_goal_sum;
    }
    return FY_OK;
}

static fy_status play_games(void *context, unsigned worker, fy_error *error) {
    random_player *self = (random_player *)context + worker;
    self->totals = FY_ALLOCATE(fy_role_figures, 2 * self->engine->roles);
    FY_NEED(fy_state_checker_start(&self->checks, self->engine, &self->plan->budget, &self->findings) && self->totals,
            error);
    self->round = self->totals + self->engine->roles;
    fy_status status = FY_OK;
    while (status == FY_OK && self->played < self->quota)
        status = play_round(self, error);
    if (!fy_is_rule_error(status, error))
        return status == FY_MEMORY || status == FY_HORIZON ? status : FY_OK;
    fy_reached_states reached = reached_by(self);
    fy_error failure = *error;
    return fy_report_rule_error(&self->checks, &reached, &failure, error);
}

static void finish(random_player *self, fy_check_report *report, bool counts) {
    fy_findings_merge(&report->findings, &self->findings);
    for (size_t role = 0; counts && role < self->engine->roles; role++) {
        report->roles[role].random_wins += self->totals[role].random_wins;
        report->roles[role].random_goal_sum += self->totals[role].random_goal_sum;
    }
    report->random_games += counts ? self->played : 0;
    report->unfinished_games += counts ? self->unfinished : 0;
    fy_state_checker_free(&self->checks);
    fy_merged_free(&self->seen);
    fy_survey_free(&self->survey);
    free(self->totals);
    free(self->playing.items);
    free(self->states.items);
    free(self->children.items);
    free(self->joint_moves.items);
    free(self->moves.items);
    free(self->numbers.items);
    free(self->history.items);
}

fy_status fy_check_randomly(const fy_engine *engine, void *context, fy_error *error) {
    const fy_random_check *plan = context;
    const fy_checker *checker = plan->checker;
    unsigned workers = FY_MAX(checker->options->threads, 1);
    random_player *players = FY_ALLOCATE(random_player, workers);
    FY_NEED(players, error);
    bool settled = fy_checker_found(checker, FY_MAY_NOT_END) || checker->report->explored.cycles == FY_ACYCLIC;
    fy_random seeds = {checker->options->seed};
    for (unsigned i = 0; i < workers; i++)
        players[i] = (random_player){.plan = plan,
                                     .engine = engine,
                                     .quota = (plan->games + i) / workers,
                                     .random = {fy_random_next(&seeds)},
                                     .seeking_repeat = !settled};
    fy_status status = fy_parallel(workers, play_games, players, error);
    for (unsigned i = 0; i < workers; i++)
        finish(&players[i], checker->report, status == FY_OK);
    free(players);
    return status;
}
