/* Chooses levels from the whole table of a puzzle, and falls back on a sample if that does not fit. */
#include "design/generate/win_table.h"
#include "game/results.h"
#include "game/winner.h"
#include "search/core/counter.h"

typedef struct {
    fy_generator *generator;
    fy_budget budget;
    fy_win_table table;
    fy_u32_vector fresh, repeats; /* The states that qualify. */
    fy_term_vector facts;
} census;

bool fy_generation_add(fy_generation *levels, const fy_term_vector *facts, double solutions, bool repeat) {
    fy_generated_level level = {.solutions = solutions, .repeat = repeat};
    return FY_RESERVE(&levels->list, levels->list.count + 1) && FY_ASSIGN(&level.facts, facts) &&
           FY_PUSH(&levels->list, level);
}

void fy_generation_clear(fy_generation *levels) {
    while (levels->list.count > 0)
        free((void *)levels->list.items[--levels->list.count].facts.items);
}

void fy_generation_free(fy_generation *levels) {
    fy_generation_clear(levels);
    free(levels->list.items);
    *levels = (fy_generation){0};
}

fy_status fy_generator_make_room(fy_generator *generator, const fy_terms_mark *mark, fy_error *error) {
    if (generator->engine->circuit)
        return FY_OK;
    fy_engine_options options = generator->options->engine;
    if (generator->engine->report.refusal.status != FY_OK)
        options.kind = FY_ENGINE_RULES;
    fy_engine_free(generator->engine);
    if (options.alone)
        fy_terms_rewind(generator->game->terms, mark);
    return fy_engine_open(generator->game, &options, &generator->engine, error);
}

static void measure(const census *self, fy_generation *levels) {
    for (size_t state = 0; state < self->table.exploration.count; state++) {
        uint32_t distance = self->table.wins.distances.items[state];
        if (distance != FY_NO_WIN)
            levels->longest = FY_MAX(levels->longest, distance);
        if (self->table.lines[state] == 1)
            levels->longest_unique = FY_MAX(levels->longest_unique, distance);
    }
    levels->states = self->table.exploration.count;
    levels->winnable = self->table.wins.distances.items[0] != FY_NO_WIN;
    levels->moves = self->generator->options->moves ? self->generator->options->moves : levels->longest;
}

static fy_status unpack(census *self, uint32_t state, fy_error *error) {
    const fy_exploration *exploration = &self->table.exploration;
    FY_TRY(fy_budget_check(self->generator->options->engine.budget, error));
    return fy_engine_unpack(exploration->engine, fy_exploration_state(exploration, state), &self->facts, error);
}

/* States come nearest first, so of those that are alike, the fresh one has the most of a step limit left. */
static fy_status qualify(census *self, fy_error *error) {
    fy_generator *generator = self->generator;
    uint32_t moves = generator->levels->moves;
    for (uint32_t state = 0; moves > 0 && state < self->table.exploration.count; state++) {
        if (self->table.wins.distances.items[state] != moves ||
            (generator->options->unique && self->table.lines[state] != 1))
            continue;
        bool fresh = false;
        FY_TRY(unpack(self, state, error));
        FY_TRY(fy_likeness_see(&generator->likeness, &self->facts, &fresh, error));
        if (fresh || !generator->options->distinct)
            FY_NEED(FY_PUSH(fresh ? &self->fresh : &self->repeats, state), error);
    }
    return FY_OK;
}

static fy_status draw_from(census *self, fy_u32_vector *states, fy_error *error) {
    const fy_generate_options *options = self->generator->options;
    fy_generation *levels = self->generator->levels;
    fy_random random = {options->seed};
    while (states->count > 0 && (options->count == 0 || levels->list.count < options->count)) {
        uint32_t *drawn = &states->items[fy_random_below(&random, (uint32_t)states->count)];
        FY_TRY(unpack(self, *drawn, error));
        FY_NEED(fy_generation_add(levels, &self->facts, self->table.lines[*drawn], states == &self->repeats), error);
        *drawn = states->items[--states->count];
    }
    return FY_OK;
}

static fy_status choose(census *self, fy_error *error) {
    fy_generation *levels = self->generator->levels;
    levels->exhaustive = true;
    measure(self, levels);
    FY_TRY(qualify(self, error));
    levels->total = self->fresh.count + self->repeats.count;
    levels->repeats = self->repeats.count;
    FY_TRY(draw_from(self, &self->fresh, error));
    return self->generator->options->no_repeats ? FY_OK : draw_from(self, &self->repeats, error);
}

static fy_status explore(const fy_engine *engine, void *context, fy_error *error) {
    census *self = context;
    fy_status status =
        fy_win_table_build(&self->table, self->generator, fy_engine_origin(engine), FY_ANY_DEPTH, &self->budget, error);
    /* What was explored shows the counter, even if that was not all. */
    if (self->table.exploration.count > 0 && (status == FY_OK || status == FY_STOPPED) &&
        fy_find_counter(&self->table.exploration, &self->generator->likeness.counter, error) != FY_OK)
        status = error->status;
    if (status == FY_OK)
        status = choose(self, error);
    fy_win_table_free(&self->table);
    return status;
}

static fy_status generate(fy_generator *generator, fy_error *error) {
    const fy_engine_options *options = &generator->options->engine;
    FY_TRY(fy_likeness_start(&generator->likeness, generator->game, error));
    if (generator->options->distinct)
        FY_TRY(fy_likeness_add_symmetries(&generator->likeness, generator->game, *options, error));
    fy_terms_mark mark = fy_terms_now(generator->game->terms);
    FY_TRY(fy_engine_open(generator->game, options, &generator->engine, error));
    census self = {generator, .budget = fy_budget_share(options->budget, 0.5)};
    self.budget.memory -= self.budget.memory / 4; /* The levels need room too. */
    fy_status status = fy_engine_run(&generator->engine, explore, &self, &self.budget, error);
    free(self.fresh.items);
    free(self.repeats.items);
    free((void *)self.facts.items);
    status = fy_budget_explain(&self.budget, status, error);
    if (status != FY_STOPPED || generator->levels->exhaustive)
        return status;
    status = fy_generator_make_room(generator, &mark, error);
    if (status == FY_OK)
        return fy_sample_levels(generator, error);
    return status == FY_STOPPED ? FY_OK : status;
}

static fy_status require_puzzle(const fy_game *game, fy_error *error) {
    if (fy_is_puzzle(game) && !game->has_percepts)
        return FY_OK;
    const fy_rule_vector *rules = &game->program.keywords[game->has_percepts ? FY_SEES : FY_ROLE]->rules;
    fy_fail(error, FY_INVALID, rules->items[rules->count - 1]->head_span,
            "levels can be generated only for a puzzle, and this game has %s",
            game->has_percepts           ? "hidden information"
            : game->chance != FY_NO_ROLE ? "chance"
                                         : "more than one role");
    fy_suggest(error, "a puzzle has one role, and neither `random` nor `sees`");
    return FY_INVALID;
}

fy_status fy_generate(const fy_game *game, const fy_generate_options *options, fy_generation *levels, fy_error *error) {
    *levels = (fy_generation){0};
    FY_TRY(require_puzzle(game, error));
    fy_generator generator = {game, options, .levels = levels};
    fy_status status = generate(&generator, error);
    if (generator.likeness.reducer && !generator.likeness.escaped)
        levels->symmetries = generator.likeness.symmetry.order;
    fy_engine_free(generator.engine);
    fy_likeness_free(&generator.likeness);
    return status;
}
