/* The order of a comparison, and the share of the remaining time that each stage may take. */
#include "design/compare/comparer.h"

/* Enough to settle a small game before any circuit is waited for, and to see how the facts of a large one move. */
enum { FEW_EDGES = 50000, FEW_MOVES = 50000 };

typedef struct {
    fy_compare_method method;
    uint64_t effort;
    double share;
} stage;

/* Exploring comes first, since it also meets any error in a small game's rules. */
static const stage first_stages[] = {{FY_BY_EXPLORING, FEW_EDGES, 0.1}, {FY_BY_READING, 0, 1}};

/* These wait for the circuits. Every method has a short try before any has a long one. */
static const stage later_stages[] = {
    {FY_BY_RANDOM_PLAY, FEW_MOVES, 0.2},      {FY_BY_INDUCTION, FY_FEW_CONFLICTS, 0.2},
    {FY_BY_UNROLLING, FY_FEW_CONFLICTS, 0.2}, {FY_BY_EXPLORING, UINT64_MAX, 0.6},
    {FY_BY_INDUCTION, UINT64_MAX, 0.4},       {FY_BY_UNROLLING, UINT64_MAX, 0.7},
    {FY_BY_RANDOM_PLAY, UINT64_MAX, 0.9},
};

static fy_compare_search *const searches[] = {[FY_BY_READING] = fy_read_rules,
                                              [FY_BY_EXPLORING] = fy_explore_pairs,
                                              [FY_BY_RANDOM_PLAY] = fy_play_pairs,
                                              [FY_BY_INDUCTION] = fy_prove_same,
                                              [FY_BY_UNROLLING] = fy_unroll_pairs};

typedef struct {
    fy_comparer *comparer;
    stage stage;
    bool old_escaped;
} job;

/* Only the engine that asked for it is widened, so the old one's request is carried past the new one's loop. */
static fy_status run_on_both(const fy_engine *engine, void *context, fy_error *error) {
    (void)engine;
    job *self = context;
    fy_status status = searches[self->stage.method](self->comparer, self->stage.effort, error);
    self->old_escaped = status == FY_HORIZON && self->comparer->result->obstacle_side == FY_OLD_SIDE;
    return self->old_escaped ? FY_OK : status;
}

static fy_status run_on_old(const fy_engine *engine, void *context, fy_error *error) {
    (void)engine;
    job *self = context;
    FY_TRY(fy_engine_run(&self->comparer->engines[FY_NEW_SIDE], run_on_both, self, &self->comparer->budget, error));
    return self->old_escaped ? FY_HORIZON : FY_OK;
}

static bool settled(const fy_comparison *result) {
    return result->verdict == FY_GAMES_BROKEN || fy_comparison_exhaustive(result);
}

/* A stage that meets a limit keeps what it has learnt, and leaves the rest to the next. */
static fy_status excuse(const fy_comparer *self, fy_status status, fy_error *error) {
    status = fy_budget_explain(&self->budget, status, error);
    bool broken = status == FY_INVALID && self->result->verdict == FY_GAMES_BROKEN;
    if (broken)
        self->result->obstacle = *error;
    return broken || status == FY_STOPPED || status == FY_LIMIT ? FY_OK : status;
}

static fy_status run(fy_comparer *self, stage next, fy_error *error) {
    bool exploring = next.method == FY_BY_EXPLORING;
    if (settled(self->result) || self->options->left_out & 1U << next.method)
        return FY_OK;
    self->budget = fy_budget_share(self->options->budget, next.share);
    if (exploring) /* The evaluator keeps the states that it has seen, and random play needs room too. */
        self->budget.memory -= self->budget.memory / 3;
    fy_status status =
        fy_engine_run(&self->engines[FY_OLD_SIDE], run_on_old, &(job){self, next, false}, &self->budget, error);
    if (exploring && fy_budget_explain(&self->budget, status, error) != FY_OK)
        self->result->obstacle = *error;
    return excuse(self, status, error);
}

static fy_status finish_circuits(fy_comparer *self, fy_error *error) {
    self->budget = fy_budget_share(self->options->budget, 0.5);
    for (size_t side = 0; side < FY_SIDES && !settled(self->result); side++) {
        const fy_engine *engine = self->engines[side];
        bool building = self->options->engines[side].kind == FY_ENGINE_AUTO && !engine->circuit &&
                        engine->report.refusal.status == FY_OK;
        if (building)
            FY_TRY(excuse(self, fy_on_side(self, side, fy_engine_widen(&self->engines[side], &self->budget, error)),
                          error));
    }
    return FY_OK;
}

static fy_status search(fy_comparer *self, fy_error *error) {
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_engine_options options = self->options->engines[side];
        options.budget = self->options->budget;
        FY_TRY(
            fy_on_side(self, side, fy_engine_open(self->options->games[side], &options, &self->engines[side], error)));
    }
    for (size_t i = 0; i < FY_COUNT(first_stages); i++)
        FY_TRY(run(self, first_stages[i], error));
    FY_TRY(finish_circuits(self, error));
    for (size_t i = 0; i < FY_COUNT(later_stages); i++)
        FY_TRY(run(self, later_stages[i], error));
    return FY_OK;
}

static fy_status pair_roles(fy_comparer *self, fy_error *error) {
    const fy_game *older = self->options->games[FY_OLD_SIDE], *newer = self->options->games[FY_NEW_SIDE];
    fy_unpaired unpaired;
    FY_TRY(fy_pair_terms(&self->names, (fy_term_vector[]){older->roles, newer->roles}, FY_NEW_SIDE, self->new_roles,
                         &unpaired, error));
    for (size_t role = 0; !unpaired.term && role < self->roles; role++) {
        self->result->roles_reordered |= self->new_roles[role] != role;
        if ((role == older->chance) != (self->new_roles[role] == newer->chance)) /* As 'Random' is not, in Prolog. */
            unpaired = (fy_unpaired){FY_OLD_SIDE, older->roles.items[role]};
    }
    if (!unpaired.term)
        return FY_OK;
    const fy_game *game = self->options->games[unpaired.side];
    const fy_term *literal = fy_compound(game->terms, game->program.keywords[FY_ROLE]->name, 1, &unpaired.term);
    FY_NEED(literal, error);
    *self->result = (fy_comparison){FY_GAMES_DIFFERENT, FY_BY_READING, .difference = FY_ROLE,
                                    .symptom = {.side = unpaired.side, .literal = literal}};
    return FY_OK;
}

fy_status fy_compare(const fy_compare_options *options, fy_comparison *comparison, fy_error *error) {
    *comparison = (fy_comparison){0};
    fy_comparer self = {options, comparison, .roles = options->games[FY_OLD_SIDE]->roles.count};
    self.new_roles = FY_ALLOCATE(uint32_t, self.roles);
    bool room = fy_common_names_start(&self.names, options->games) && self.new_roles;
    fy_status status = room ? pair_roles(&self, error) : fy_out_of_memory(error);
    if (status == FY_OK && comparison->verdict == FY_GAMES_UNDECIDED)
        status = search(&self, error);
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_engine_free(self.engines[side]);
        free(self.histories[side].items);
    }
    self.budget = fy_budget_with_grace(options->budget);
    if (status == FY_OK && comparison->verdict == FY_GAMES_DIFFERENT)
        status = fy_describe_difference(&self, error);
    fy_common_names_free(&self.names);
    free(self.new_roles);
    return status;
}

void fy_comparison_free(fy_comparison *comparison) {
    free((void *)comparison->line.items);
    fy_explanation_free(&comparison->cause.failure);
    *comparison = (fy_comparison){0};
}
