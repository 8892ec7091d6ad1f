#include "search/player/agent.h"

#include "game/engine_cache.h"
#include "search/chance/expectation.h"
#include "search/chance/sampling.h"
#include "search/chance/worlds.h"
#include "search/core/expand.h"

#include <assert.h>
#include <math.h>

enum {
    WORLDS = 512,
    MOST_BYTES = 512 << 20,
    TIMED_EDGES = 1 << 22,
    ENDGAME_EDGES = 1 << 12,
    /* The work for a move when there is no deadline. */
    UNTIMED_EDGES = 1 << 16,
    UNTIMED_TRIES = 4000,
    UNTIMED_MOST_TRIES = 200000,
    UNTIMED_MOVES_A_LANE = 10000,
};

typedef struct {
    fy_random random;
    fy_worlds worlds;
} mind;

struct fy_agent {
    const fy_game *game;
    fy_player_kind kind;
    fy_engine_cache *engines;
    mind *minds; /* By role. */
    fy_advice advice;

    /* The engine in use, and what is tied to it. */
    fy_engine *engine;
    fy_budget solving;
    double solving_seconds; /* That it has had in vain, or INFINITY if more would not help. */
    bool solved;
    fy_model model;
    fy_expectation solution;
};

typedef struct {
    fy_agent *agent;
    size_t role;
    const fy_knowledge *knowledge; /* One of these two is NULL. */
    const fy_term_vector *facts;
    fy_budget budget;
    size_t most_states;     /* For a listing, */
    fy_term_vector *states; /* and its result. */

    fy_budget grace; /* A move is wanted even when there is no time to think. */
    fy_machine *machine;
    fy_u64_vector state;
    fy_survey survey;
} question;

fy_agent *fy_agent_new(const fy_game *game, const fy_player_options *options) {
    fy_agent *self = FY_ALLOCATE(fy_agent, 1);
    if (!self)
        return NULL;
    *self = (fy_agent){.game = game,
                       .kind = options->kind,
                       .engines = fy_engine_cache_new(game, options->engine, options->start),
                       .minds = FY_ALLOCATE(mind, game->roles.count)};
    fy_random seeds = {options->seed};
    for (size_t role = 0; self->minds && role < game->roles.count; role++)
        self->minds[role].random.state = fy_random_next(&seeds);
    if (self->engines && self->minds)
        return self;
    fy_agent_free(self);
    return NULL;
}

static void forget_solution(fy_agent *self) {
    fy_expectation_free(&self->solution);
    fy_model_free(&self->model);
    self->solved = false;
}

static void use_engine(fy_agent *self, fy_engine *engine) {
    if (engine == self->engine)
        return;
    forget_solution(self);
    self->engine = engine;
    self->solving_seconds = 0;
    for (size_t role = 0; role < self->game->roles.count; role++) {
        fy_worlds_free(&self->minds[role].worlds);
        self->minds[role].worlds = (fy_worlds){.engine = engine, .role = role};
    }
}

void fy_agent_free(fy_agent *agent) {
    if (!agent)
        return;
    use_engine(agent, NULL);
    fy_engine_cache_free(agent->engines);
    free(agent->minds);
    free(agent->advice.moves.items);
    free(agent);
}

/* `root` may be NULL for the start. Running out of time or room is no failure. */
static fy_status solve(fy_agent *self, const uint64_t *root, size_t edges, fy_budget budget, fy_error *error) {
    forget_solution(self);
    self->solving = budget;
    fy_model_options modelling = {root, &self->solving, .tolerant = true};
    fy_expectation_options options = {.most_edges = edges, .tolerance = 5 * FY_VALUE_TOLERANCE};
    fy_status status = fy_model_start(&self->model, self->engine, &modelling, error);
    if (status == FY_OK)
        status = fy_find_expectation(&self->model, &options, &self->solution, error);
    self->solved = self->solution.values.count > 0 && self->solution.error < 1;
    if (!self->solved)
        forget_solution(self);
    status = fy_budget_explain(&budget, status, error);
    return status == FY_STOPPED ? FY_OK : status;
}

static bool solves(const fy_agent *self) {
    return self->kind == FY_PLAYER_AUTO || self->kind == FY_PLAYER_DEEPENING;
}

/* It tries again only with a good deal more time. */
static fy_status solve_from_start(fy_agent *self, const fy_budget *whole, double share, fy_error *error) {
    fy_budget budget = fy_budget_share(whole, share);
    double seconds = budget.deadline > 0 ? budget.deadline - fy_wall_seconds() : INFINITY;
    if (!solves(self) || self->solved || seconds <= 2 * self->solving_seconds)
        return FY_OK;
    FY_TRY(solve(self, NULL, budget.deadline > 0 ? TIMED_EDGES : UNTIMED_EDGES, budget, error));
    self->solving_seconds = budget.deadline > 0 && fy_budget_spent(&budget) ? seconds : INFINITY;
    return FY_OK;
}

static fy_status look_up(question *asked, fy_error *error) {
    fy_agent *self = asked->agent;
    const fy_strategy *strategy = &self->solution.strategy;
    if (!self->solved)
        return FY_OK;
    uint32_t at = asked->facts ? fy_model_find(&self->model, asked->state.items)
                               : fy_strategy_locate(strategy, &self->model, asked->role, asked->knowledge);
    if (asked->facts && at != FY_NONE)
        at = (uint32_t)(at * strategy->players + asked->role - (asked->role > self->game->chance));
    if (at == FY_NONE || strategy->situations.items[at].move_count == 0)
        return FY_OK;
    const fy_situation *situation = &strategy->situations.items[at];
    FY_NEED(FY_APPEND(&self->advice.moves, strategy->moves.items + situation->first_move, situation->move_count),
            error);
    self->advice.solved = true;
    return FY_OK;
}

static fy_status find_worlds(question *asked, fy_worlds_limits limits, fy_error *error) {
    mind *own = &asked->agent->minds[asked->role];
    return fy_worlds_find(&own->worlds, asked->knowledge, asked->machine, &own->random, &limits, error);
}

static fy_status list_moves(question *asked, const uint64_t *state, fy_error *error) {
    fy_agent *self = asked->agent;
    FY_TRY(fy_machine_survey(asked->machine, state, 1, &asked->survey, error));
    const uint32_t *first = asked->survey.first_move.items + asked->role;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        fy_mixed_move move = {fy_engine_move_term(self->engine, asked->survey.moves.items[i]),
                              1.0 / (first[1] - first[0]), NAN, FY_NONE};
        FY_NEED(FY_PUSH(&self->advice.moves, move), error);
    }
    return first[1] > first[0] ? FY_OK : fy_fail(error, FY_INVALID, FY_NOWHERE, "no move can be made");
}

static fy_status search(question *asked, fy_error *error) {
    fy_agent *self = asked->agent;
    mind *own = &self->minds[asked->role];
    bool timed = asked->budget.deadline > 0;
    fy_sampling sampling = {self->engine,
                            asked->machine,
                            &own->random,
                            asked->role,
                            asked->state.items,
                            &(double){1},
                            1,
                            timed ? 0 : UNTIMED_MOVES_A_LANE * self->engine->lanes,
                            &asked->budget};
    if (asked->knowledge) {
        fy_worlds_limits limits = {WORLDS, timed ? UINT64_MAX : UNTIMED_TRIES, timed ? UINT64_MAX : UNTIMED_MOST_TRIES,
                                   fy_budget_share(&asked->budget, 0.3), fy_budget_share(&asked->budget, 0.8)};
        FY_TRY(find_worlds(asked, limits, error));
        sampling.states = own->worlds.states;
        sampling.weights = own->worlds.weights;
        sampling.count = own->worlds.count;
    }
    FY_TRY(list_moves(asked, sampling.states, error));
    fy_advice *advice = &self->advice;
    if (advice->moves.count == 1 || self->kind == FY_PLAYER_RANDOM ||
        fy_choice_count(&asked->survey, self->engine->roles, 0) == 0)
        return FY_OK;
    asked->grace = asked->budget; /* There is a move now. */
    return fy_sample_moves(&sampling, advice->moves.items, advice->moves.count, &advice->games, error);
}

static fy_status advise(question *asked, fy_error *error) {
    fy_agent *self = asked->agent;
    self->advice = (fy_advice){.moves = self->advice.moves};
    self->advice.moves.count = 0;
    FY_TRY(solve_from_start(self, &asked->budget, 0.5, error));
    if (asked->facts) {
        FY_NEED(FY_RESIZE(&asked->state, self->engine->state_words), error);
        FY_TRY(fy_engine_pack(self->engine, asked->facts->items, asked->facts->count, asked->state.items, error));
    }
    FY_TRY(look_up(asked, error));
    if (!self->advice.solved && asked->facts && solves(self)) { /* The end may be near enough. */
        FY_TRY(solve(self, asked->state.items, ENDGAME_EDGES, fy_budget_share(&asked->budget, 0.2), error));
        FY_TRY(look_up(asked, error));
    }
    return self->advice.solved ? FY_OK : search(asked, error);
}

static fy_status prepare(question *asked, fy_error *error) {
    return solve_from_start(asked->agent, &asked->budget, 0.9, error);
}

static fy_status list_states(question *asked, fy_error *error) {
    const fy_worlds *worlds = &asked->agent->minds[asked->role].worlds;
    const fy_engine *engine = asked->agent->engine;
    fy_worlds_limits limits = {asked->most_states + 1, UNTIMED_MOST_TRIES, UNTIMED_MOST_TRIES, asked->budget,
                               asked->budget};
    FY_TRY(find_worlds(asked, limits, error));
    fy_term_vector facts = {0};
    fy_status status = FY_OK;
    asked->states->count = 0;
    for (size_t i = 0; status == FY_OK && worlds->exact && worlds->count <= asked->most_states && i < worlds->count;
         i++) {
        status = fy_engine_unpack(engine, worlds->states + i * engine->state_words, &facts, error);
        const fy_term *list = fy_list(engine->game->terms, facts.count, facts.items);
        if (status == FY_OK && (!list || !FY_PUSH(asked->states, list)))
            status = fy_out_of_memory(error);
    }
    free((void *)facts.items);
    return status;
}

/* A solution is worth more than a better engine, so it keeps the one that it was found on. */
static fy_status answer_once(question *asked, fy_status (*answer)(question *, fy_error *), fy_error *error) {
    fy_agent *self = asked->agent;
    fy_budget wait = fy_budget_share(&asked->budget, 0.4);
    fy_engine *engine = self->engine;
    if (!self->solved)
        FY_TRY(fy_engine_cache_get(self->engines, &wait, &engine, error));
    assert(engine);
    use_engine(self, engine);
    asked->grace = fy_budget_with_grace(&asked->budget);
    uint64_t seed = asked->role == FY_NO_ROLE ? 0 : fy_random_next(&self->minds[asked->role].random);
    asked->machine = fy_machine_new(engine, seed, &asked->grace);
    fy_status status = asked->machine ? answer(asked, error) : fy_out_of_memory(error);
    fy_machine_free(asked->machine);
    /* The evaluator never forgets a state, so in a long match it is replaced now and then. */
    bool bloated = !self->solved && !engine->circuit && fy_engine_bytes(engine) > asked->budget.memory / 3;
    if (status == FY_HORIZON || status == FY_MEMORY || bloated)
        use_engine(self, NULL);
    if (status == FY_HORIZON || bloated)
        fy_engine_cache_renew(self->engines, engine);
    return status;
}

static fy_status ask(question *asked, const fy_budget *budget, fy_status (*answer)(question *, fy_error *),
                     fy_error *error) {
    asked->budget = budget ? *budget : (fy_budget){0};
    asked->budget.memory = asked->budget.memory ? FY_MIN(asked->budget.memory, MOST_BYTES) : MOST_BYTES;
    fy_status status;
    do
        status = answer_once(asked, answer, error);
    while (status == FY_HORIZON);
    free(asked->state.items);
    fy_survey_free(&asked->survey);
    return status;
}

/* A search's shares say which move is best, and are no strategy. */
static const fy_mixed_move *pick(const fy_advice *advice, fy_random *random) {
    const fy_mixed_move *moves = advice->moves.items, *best = moves;
    double drawn = fy_draw_fraction(random);
    for (const fy_mixed_move *move = moves; move < moves + advice->moves.count; move++) {
        if (advice->games == 0 && (drawn -= move->probability) < 0)
            return move;
        if (move->probability > best->probability ||
            (move->probability == best->probability && move->utility > best->utility))
            best = move;
    }
    return best;
}

static fy_status choose(question *asked, const fy_budget *budget, fy_decision *choice, fy_error *error) {
    fy_agent *self = asked->agent;
    if (asked->role == self->game->chance)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "random stands for chance, and has no player");
    FY_TRY(ask(asked, budget, advise, error));
    const fy_mixed_move *move = pick(&self->advice, &self->minds[asked->role].random);
    fy_valuation value = {isnan(move->utility) ? FY_DRAW : move->utility, -INT_MAX, INT_MAX, .outcome = FY_ESTIMATED};
    *choice = (fy_decision){{move->move, value}, self->advice.games, .settled = self->advice.solved};
    return FY_OK;
}

fy_status fy_agent_choose(fy_agent *agent, size_t role, const fy_knowledge *knowledge, const fy_budget *budget,
                          fy_decision *choice, fy_error *error) {
    return choose(&(question){agent, role, .knowledge = knowledge}, budget, choice, error);
}

fy_status fy_agent_choose_openly(fy_agent *agent, size_t role, const fy_term_vector *facts, const fy_budget *budget,
                                 fy_decision *choice, fy_error *error) {
    if (agent->game->has_percepts)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "in a game with `sees`, a player may not be shown the position");
    return choose(&(question){agent, role, .facts = facts}, budget, choice, error);
}

fy_status fy_agent_prepare(fy_agent *agent, const fy_budget *budget, fy_error *error) {
    return fy_player_count(agent->game) > 0 ? ask(&(question){agent, .role = FY_NO_ROLE}, budget, prepare, error)
                                            : FY_OK;
}

fy_status fy_agent_list_states(fy_agent *agent, size_t role, const fy_knowledge *knowledge, size_t most,
                               const fy_budget *budget, fy_term_vector *states, fy_error *error) {
    return ask(&(question){agent, role, knowledge, .most_states = most, .states = states}, budget, list_states, error);
}

const fy_advice *fy_agent_advice(const fy_agent *agent) {
    return &agent->advice;
}

fy_status fy_observe(fy_knowledge *knowledge, const fy_position *position, const fy_term *const *joint_move,
                     size_t role, fy_error *error) {
    fy_term_vector percepts = {0};
    fy_status status = fy_position_percepts(position, joint_move, role, &percepts, error);
    const fy_term *list = fy_list(position->game->terms, percepts.count, percepts.items);
    free((void *)percepts.items);
    FY_TRY(status);
    FY_NEED(list && FY_PUSH(knowledge, (fy_observation){joint_move[role], list}), error);
    return FY_OK;
}
