/* Finds levels in a puzzle that is too large to explore. Random play from the start would seldom come near a win, so
 * this solves the puzzle once, and then strays a few moves from positions that are known to be about as far from a win
 * as is wanted. Every position is thus one that play can reach, and the solver proves the length of each level. */
#include "design/generate/win_table.h"
#include "game/position.h"
#include "search/solve/solve.h"

#include <stdatomic.h>

/* All are guesses. PATIENCE is in trials that bring no level, after every few of which it may stray a move farther. */
enum { KEPT_AT_A_DISTANCE = 16, LONGEST_STRAY = 6, PATIENCE = 500, TRIALS_FOR_A_MOVE = 10 };
static const double FIRST_WIN_SHARE = 0.7, TRIAL_SHARE = 0.125, COUNTING_SHARE = 0.25; /* Of the time that is left. */

/* Some positions from which a line of one length wins. */
typedef struct {
    fy_term_vector positions[KEPT_AT_A_DISTANCE];
    uint32_t count;
} shelf;

typedef struct {
    fy_generator *generator;
    const fy_budget *budget;
    fy_random random;
    fy_position position;
    fy_term_vector root; /* Of `solution`. */
    fy_solution solution;
    FY_VECTOR(shelf) shelves; /* By that length. Only the first is empty. */
    fy_map tried;       /* By position: the aim that it was tried for. Its win may have lain too far beyond that. */
    uint32_t fruitless; /* Trials since the last that brought a level. */
    atomic_bool won;

    fy_budget counting;
    uint32_t distance;    /* Of `position`, while its wins are counted, */
    double solutions;     /* and their number. */
    uint32_t uncountable; /* The least distance at which that has failed. */
} sampler;

static size_t wanted(const sampler *self) {
    return self->generator->options->count ? self->generator->options->count : FY_FEW_LEVELS;
}

static fy_status shelve(sampler *self, size_t distance, fy_error *error) {
    while (self->shelves.count <= distance)
        FY_NEED(FY_PUSH(&self->shelves, (shelf){0}), error);
    shelf *row = &self->shelves.items[distance];
    uint32_t place = row->count < KEPT_AT_A_DISTANCE ? row->count++ : fy_random_below(&self->random, row->count);
    FY_NEED(FY_ASSIGN(&row->positions[place], &self->position.facts), error);
    return FY_OK;
}

static fy_status count_wins(const fy_engine *engine, void *context, fy_error *error) {
    sampler *self = context;
    (void)engine;
    fy_win_table table;
    fy_status status =
        fy_win_table_build(&table, self->generator, &self->position.facts, self->distance, &self->counting, error);
    if (status == FY_OK && table.wins.distances.items[0] == self->distance)
        self->solutions = table.lines[0];
    fy_win_table_free(&table);
    return status;
}

/* Counting explores as deep as the win lies, so what was too deep once is not tried again. */
static fy_status count_solutions(sampler *self, uint32_t distance, fy_error *error) {
    self->solutions = 0;
    if (distance >= self->uncountable)
        return FY_OK;
    self->counting = fy_budget_share(self->budget, COUNTING_SHARE);
    self->counting.memory -= self->counting.memory / 4;
    self->distance = distance;
    fy_terms_mark mark = fy_terms_now(self->generator->game->terms);
    fy_status status = fy_engine_run(&self->generator->engine, count_wins, self, &self->counting, error);
    if (fy_budget_explain(self->budget, status, error) != FY_STOPPED)
        return status;
    self->uncountable = distance;
    return fy_generator_make_room(self->generator, &mark, error);
}

/* Offers the position in hand, whose shortest win is proven to take `distance` moves. */
static fy_status offer(sampler *self, uint32_t distance, fy_error *error) {
    fy_generator *generator = self->generator;
    fy_generation *levels = generator->levels;
    bool fresh = false;
    if (distance < levels->moves || (distance == levels->moves && levels->list.count == wanted(self)))
        return FY_OK;
    FY_TRY(fy_likeness_see(&generator->likeness, &self->position.facts, &fresh, error));
    if (!fresh)
        return FY_OK;
    FY_TRY(count_solutions(self, distance, error));
    if (generator->options->unique && self->solutions != 1)
        return FY_OK;
    if (distance > levels->moves)
        fy_generation_clear(levels);
    levels->moves = distance;
    FY_NEED(fy_generation_add(levels, &self->position.facts, self->solutions, false), error);
    return FY_OK;
}

/* What is left of a shortest line is a shortest line too. */
static fy_status follow_solution(sampler *self, fy_error *error) {
    const fy_solution *solution = &self->solution;
    uint32_t asked = self->generator->options->moves;
    FY_TRY(fy_position_set(&self->position, &self->root, error));
    for (size_t ply = 0; ply < solution->length; ply++) {
        uint32_t distance = (uint32_t)(solution->length - ply);
        FY_TRY(shelve(self, distance, error));
        if (solution->shortest && (asked ? distance == asked : ply == 0))
            FY_TRY(offer(self, distance, error));
        FY_TRY(fy_position_play(&self->position, solution->lines.items + ply, error));
    }
    return FY_OK;
}

static fy_status solve(sampler *self, fy_solve_options options, fy_error *error) {
    fy_generator *generator = self->generator;
    FY_NEED(FY_ASSIGN(&self->root, &self->position.facts), error);
    options.root = &self->root;
    options.threads = generator->options->threads;
    options.seed = generator->options->seed;
    fy_terms_mark mark = fy_terms_now(generator->game->terms);
    FY_TRY(fy_solve_widening(&generator->engine, &options, &self->solution, error));
    generator->levels->states++;
    bool won = self->solution.found && self->solution.goals.items[0] >= FY_WIN;
    if (won) /* Its moves are needed. */
        mark = fy_terms_now(generator->game->terms);
    if (self->budget->memory > 0 && fy_engine_bytes(generator->engine) > self->budget->memory / 4)
        FY_TRY(fy_generator_make_room(generator, &mark, error));
    if (!won)
        return FY_OK;
    generator->levels->winnable = true;
    return follow_solution(self, error);
}

static void notice_win(void *context, const fy_solve_progress *progress) {
    ((sampler *)context)->won = progress->found && progress->goal >= FY_WIN;
}

static bool won_or_cancelled(void *context) {
    sampler *self = context;
    return self->won || (self->budget->cancelled && self->budget->cancelled(self->budget->context));
}

/* Any win will do, so the solver is stopped at its first. */
static fy_status find_first_win(sampler *self, fy_error *error) {
    fy_budget budget = fy_budget_share(self->budget, FIRST_WIN_SHARE);
    budget.cancelled = won_or_cancelled;
    budget.context = self;
    FY_TRY(fy_position_set(&self->position, fy_engine_origin(self->generator->engine), error));
    return solve(self, (fy_solve_options){FY_ANY_DEPTH, .budget = &budget, .progress = notice_win, .context = self},
                 error);
}

/* A move may lead towards a win or, if it can be undone, away from one. So it starts on either side of its aim. */
static fy_status stray(sampler *self, uint32_t aim, fy_error *error) {
    uint32_t moves = fy_random_below(&self->random, LONGEST_STRAY + self->fruitless / TRIALS_FOR_A_MOVE + 1);
    int64_t distance = (int64_t)aim - moves + fy_random_below(&self->random, 2 * moves + 1);
    const shelf *row = &self->shelves.items[FY_MIN((size_t)FY_MAX(distance, 1), self->shelves.count - 1)];
    FY_TRY(fy_position_set(&self->position, &row->positions[fy_random_below(&self->random, row->count)], error));
    for (const fy_term_vector *legal = self->position.legal; moves > 0 && legal->count > 0; moves--) {
        const fy_term *move = legal->items[fy_random_below(&self->random, (uint32_t)legal->count)];
        FY_TRY(fy_position_play(&self->position, &move, error));
    }
    return FY_OK;
}

static fy_status try_one(sampler *self, fy_error *error) {
    const fy_generate_options *options = self->generator->options;
    uint32_t aim = options->moves ? options->moves : self->generator->levels->moves + 2;
    FY_TRY(stray(self, aim, error));
    fy_map_entry *tried = fy_map_insert(&self->tried, fy_position_key(&self->position.facts));
    FY_NEED(tried, error);
    if (tried->index >= aim || self->position.legal->count == 0)
        return FY_OK;
    tried->index = aim;
    fy_budget budget = fy_budget_share(self->budget, TRIAL_SHARE);
    return solve(self, (fy_solve_options){aim + 2, .shortest = true, .budget = &budget}, error);
}

static fy_status sample(sampler *self, fy_error *error) {
    const fy_generation *levels = self->generator->levels;
    FY_NEED(fy_position_start(&self->position, self->generator->game), error);
    FY_TRY(find_first_win(self, error));
    while (self->shelves.count > 0 && self->fruitless < PATIENCE) {
        size_t count = levels->list.count, moves = levels->moves;
        if (self->generator->options->moves > 0 && count == wanted(self))
            break;
        FY_TRY(fy_budget_check(self->budget, error));
        FY_TRY(try_one(self, error));
        self->fruitless = levels->list.count == count && levels->moves == moves ? self->fruitless + 1 : 0;
    }
    return FY_OK;
}

fy_status fy_sample_levels(fy_generator *generator, fy_error *error) {
    sampler self = {generator, generator->options->engine.budget, {generator->options->seed}, .uncountable = FY_NO_WIN};
    generator->levels->moves = generator->options->moves;
    fy_status status = fy_budget_explain(self.budget, sample(&self, error), error);
    for (size_t i = 0; i < self.shelves.count; i++)
        for (size_t place = 0; place < KEPT_AT_A_DISTANCE; place++)
            free((void *)self.shelves.items[i].positions[place].items);
    free(self.shelves.items);
    free((void *)self.root.items);
    fy_map_free(&self.tried);
    fy_solution_free(&self.solution);
    fy_position_free(&self.position);
    return status == FY_STOPPED ? FY_OK : status;
}
