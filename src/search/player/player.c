#include "search/player/player.h"

#include "base/parallel.h"
#include "base/random.h"
#include "game/engine_cache.h"
#include "game/line.h"
#include "search/alphabeta/minimax.h"
#include "search/graph/rank.h"
#include "search/mcts/mcts.h"
#include "search/proof/value.h"
#include "search/solve/solve.h"

#include <assert.h>
#include <string.h>

/* All guesses. */
enum {
    MAX_TREE_BYTES = 256 << 20,
    MAX_TABLE_BYTES = 32 << 20,
    /* The work for a move when there is no deadline. */
    UNTIMED_MOVES_A_LANE = 20000,
    UNTIMED_STATES = 50000,
    UNTIMED_PROOF_A_LANE = 500,
    UNTIMED_SOLVE_SECONDS = 2,
    SHORTCUT_STATES_A_LANE = 1000,
};

struct fy_player {
    const fy_game *game;
    fy_player_options options;
    fy_random random;
    fy_position position;
    fy_budget looking; /* For `position`: a move is wanted even when there is no time to think. */
    fy_engine_cache *engines;
    fy_solution plan; /* The best line that has been found through a puzzle. */
    fy_term_vector plan_start;
    bool simultaneous; /* The game has been seen to be. */

    /* The engine in use, and what is tied to it. */
    fy_engine *engine;
    fy_u64_vector state;
    fy_mcts *mcts;
    fy_minimax *minimax;
    fy_prover prover;
};

/* Each way of thinking is about `self->state`, and leaves the choice alone if it finds nothing. */
typedef struct {
    size_t role;
    fy_budget budget;
    bool timed;
    fy_decision choice;
} question;

static const fy_valuation unknown = {FY_DRAW, -INT_MAX, INT_MAX, .outcome = FY_ESTIMATED};

static const char *const names[FY_PLAYER_KIND_COUNT] = {"auto", "random", "deepening", "mcts"};

bool fy_player_named(const char *name, fy_player_kind *kind) {
    for (size_t i = 0; i < FY_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0) {
            *kind = (fy_player_kind)i;
            return true;
        }
    return false;
}

fy_player *fy_player_new(const fy_game *game, const fy_player_options *options) {
    fy_player *self = FY_ALLOCATE(fy_player, 1);
    if (!self)
        return NULL;
    *self = (fy_player){.game = game, .options = *options, .random = {options->seed}};
    self->options.threads = options->threads ? options->threads : fy_core_count();
    self->engines = fy_engine_cache_new(game, options->engine, options->start);
    if (self->engines && fy_position_start(&self->position, game))
        return self;
    fy_player_free(self);
    return NULL;
}

static void use_engine(fy_player *self, fy_engine *engine) {
    if (engine == self->engine)
        return;
    fy_mcts_free(self->mcts);
    fy_minimax_free(self->minimax);
    fy_prover_free(&self->prover);
    self->mcts = NULL;
    self->minimax = NULL;
    self->engine = engine;
}

static void renew_engine(fy_player *self) {
    const fy_engine *engine = self->engine;
    use_engine(self, NULL);
    fy_engine_cache_renew(self->engines, engine);
}

void fy_player_free(fy_player *player) {
    if (!player)
        return;
    use_engine(player, NULL);
    fy_engine_cache_free(player->engines);
    fy_solution_free(&player->plan);
    free((void *)player->plan_start.items);
    fy_position_free(&player->position);
    free(player->state.items);
    free(player);
}

static size_t memory_for(const fy_budget *budget, size_t parts, size_t most) {
    return budget->memory ? FY_MIN(budget->memory / parts, most) : most;
}

static void adopt(question *asked, const fy_decision *found, bool wanted) {
    asked->choice.work += found->work;
    if (wanted && found->best.move)
        asked->choice.best = found->best;
}

/* A player keeps to one kind of minimax search, blind or not. A blind one only improves on a settled result. */
static fy_status think_in_turns(fy_player *self, question *asked, bool blind, fy_minimax_limits limits,
                                fy_error *error) {
    if (!self->minimax)
        self->minimax = fy_minimax_new(self->engine, memory_for(&asked->budget, 4, MAX_TABLE_BYTES), blind,
                                       fy_random_next(&self->random));
    FY_NEED(self->minimax, error);
    fy_decision found;
    FY_TRY(fy_minimax_search(self->minimax, self->state.items, asked->role, &limits, &found, error));
    self->simultaneous |= found.simultaneous;
    adopt(asked, &found, !blind || (found.settled && (found.best.value.proven || !asked->choice.best.value.proven)));
    return FY_OK;
}

static fy_status think_by_sampling(fy_player *self, question *asked, fy_error *error) {
    if (!self->mcts)
        self->mcts = fy_mcts_new(self->engine, self->options.threads, fy_random_next(&self->random));
    FY_NEED(self->mcts, error);
    fy_mcts_limits limits = {.moves = asked->timed ? 0 : UNTIMED_MOVES_A_LANE * self->engine->lanes,
                             .memory = memory_for(&asked->budget, 3, MAX_TREE_BYTES),
                             .budget = &asked->budget};
    fy_decision found;
    FY_TRY(fy_mcts_search(self->mcts, self->state.items, asked->role, &limits, &found, error));
    adopt(asked, &found, true);
    /* It stops at its first proof, and there may be a quicker win or a longer defence. */
    fy_minimax_limits brief = {found.best.value.distance, SHORTCUT_STATES_A_LANE * FY_MAX(self->engine->lanes, 10U),
                               &asked->budget};
    return brief.depth > 1 && !self->simultaneous ? think_in_turns(self, asked, true, brief, error) : FY_OK;
}

/* It gets a fifth of the time. Its table stays, so a proof that is too large for one move may come at a later one. */
static fy_status think_by_proof(fy_player *self, question *asked, fy_error *error) {
    fy_prover *prover = &self->prover;
    fy_prover_options options = {self->options.threads, self->options.seed,
                                 memory_for(&asked->budget, 4, MAX_TREE_BYTES), .tolerant = true};
    fy_status status = prover->engine ? FY_OK : fy_prover_start(prover, self->engine, &options, error);
    if (status != FY_OK || !fy_prover_applies(&prover->endings) || prover->seen.simultaneous)
        return status;
    uint64_t before = prover->work;
    fy_budget share = fy_budget_share(&asked->budget, 0.2), longer = fy_budget_share(&asked->budget, 0.7);
    fy_proof_limits limits = {&share,
                              .most_work = asked->timed ? 0 : before + fy_prover_work(prover, UNTIMED_PROOF_A_LANE)};
    fy_proven_value proof = {0};
    status = fy_prove_value(prover, self->state.items, &limits, &longer, false, &proof, error);
    asked->choice.work += prover->work - before;
    if (proof.proven && proof.line.count > 0)
        asked->choice.best =
            (fy_edge){proof.line.items[asked->role], fy_proof_valuation(prover, &proof, asked->role, 0)};
    free((void *)proof.line.items);
    return status == FY_STOPPED ? FY_OK : status;
}

static fy_status think_on_table(fy_player *self, question *asked, fy_error *error) {
    /* Valuing the table takes time after the budget is spent. */
    fy_budget budget = fy_budget_share(&asked->budget, 0.5);
    fy_graph_options options = {
        .threads = self->options.threads, .budget = &budget, .tolerant = true, .root = self->state.items};
    fy_ranking ranking = {0};
    fy_status status =
        fy_rank_moves(self->engine, asked->role, asked->timed ? SIZE_MAX : UNTIMED_STATES, &options, &ranking, error);
    if (status == FY_OK && ranking.moves.count > 0)
        adopt(asked, &(fy_decision){ranking.moves.items[0], .work = ranking.states}, true);
    free(ranking.moves.items);
    return status;
}

static fy_status improve_plan(fy_player *self, question *asked, bool on_line, fy_error *error) {
    fy_budget budget = fy_budget_share(&asked->budget, 0.85);
    budget.memory -= budget.memory / 2; /* The terms that it makes stay, and the game must go on. */
    if (!asked->timed)
        budget.deadline = fy_wall_seconds() + UNTIMED_SOLVE_SECONDS;
    fy_solve_options options = {.root = &self->position.facts,
                                .depth = FY_ANY_DEPTH,
                                .tolerant = true,
                                .threads = self->options.threads,
                                .seed = fy_random_next(&self->random),
                                .budget = &budget};
    fy_solution solution = {0};
    fy_status status = fy_solve(self->engine, &options, &solution, error);
    asked->choice.work += solution.states;
    if (status == FY_OK && solution.found &&
        (!on_line || solution.proven || solution.goals.items[0] > self->plan.goals.items[0])) {
        fy_solution_free(&self->plan);
        self->plan = solution;
        asked->choice.best = fy_solution_edge(&solution, 0, 0);
        self->plan.found = FY_ASSIGN(&self->plan_start, &self->position.facts);
        return self->plan.found ? FY_OK : fy_out_of_memory(error);
    }
    fy_solution_free(&solution);
    return status;
}

typedef struct {
    const fy_player *player;
    fy_position position;
    fy_edge *edge;
} follower;

/* If the plan passes the position twice, the later move stands, which cuts out the loop. */
static fy_status compare_position(void *context, size_t ply, const fy_term *const *next, fy_error *error) {
    follower *self = context;
    const fy_term_vector *here = &self->player->position.facts, *there = &self->position.facts;
    (void)error;
    if (next && here->count == there->count &&
        memcmp(here->items, there->items, here->count * sizeof *here->items) == 0)
        *self->edge = fy_solution_edge(&self->player->plan, ply, 0);
    return FY_OK;
}

/* Sets the choice if the position is on the plan. */
static fy_status follow_plan(const fy_player *self, question *asked, fy_error *error) {
    if (!self->plan.found)
        return FY_OK;
    follower along = {self, .edge = &asked->choice.best};
    fy_replay replay = {&along.position,   &self->plan_start, self->plan.lines.items,
                        self->plan.length, .context = &along, .arrive = compare_position};
    fy_status status =
        fy_position_start(&along.position, self->game) ? fy_replay_line(&replay, error) : fy_out_of_memory(error);
    fy_position_free(&along.position);
    return status;
}

static fy_status think_alone(fy_player *self, question *asked, fy_error *error) {
    const fy_edge *best = &asked->choice.best;
    FY_TRY(follow_plan(self, asked, error));
    if (best->move && (best->value.proven || !asked->timed))
        return FY_OK;
    FY_TRY(improve_plan(self, asked, best->move, error));
    return best->move ? FY_OK : think_by_sampling(self, asked, error);
}

static fy_status think_on_engine(fy_player *self, question *asked, fy_error *error) {
    const fy_term_vector *facts = &self->position.facts;
    FY_NEED(FY_RESIZE(&self->state, self->engine->state_words), error);
    FY_TRY(fy_engine_pack(self->engine, facts->items, facts->count, self->state.items, error));

    fy_player_kind kind = self->options.kind;
    bool alone = self->game->roles.count == 1, guided = self->game->program.keywords[FY_UTILITY]->rules.count > 0;
    if (kind == FY_PLAYER_AUTO && alone)
        return think_alone(self, asked, error);
    if (kind == FY_PLAYER_AUTO && self->game->roles.count == 2)
        FY_TRY(think_by_proof(self, asked, error));
    if (asked->choice.best.value.proven)
        return FY_OK;
    if (kind == FY_PLAYER_MCTS || (kind == FY_PLAYER_AUTO && !guided))
        return think_by_sampling(self, asked, error);
    if (!alone && !self->simultaneous)
        FY_TRY(think_in_turns(
            self, asked, false,
            (fy_minimax_limits){.states = asked->timed ? 0 : UNTIMED_STATES, .budget = &asked->budget}, error));
    if (!alone && !self->simultaneous)
        return FY_OK;
    return kind == FY_PLAYER_AUTO ? think_by_sampling(self, asked, error) : think_on_table(self, asked, error);
}

/* Waits for a circuit for that share of the time, and makes do with the evaluator for the rest. */
static fy_status think(fy_player *self, question *asked, double patience, fy_error *error) {
    if (self->options.kind == FY_PLAYER_RANDOM)
        return FY_OK;
    for (;;) {
        fy_budget wait = fy_budget_share(&asked->budget, patience);
        fy_engine *engine;
        FY_TRY(fy_engine_cache_get(self->engines, &wait, &engine, error));
        assert(engine);
        use_engine(self, engine);
        fy_status status = think_on_engine(self, asked, error);
        /* The evaluator never forgets a state, so in a long match it is replaced now and then. */
        bool bloated = !engine->circuit && fy_engine_bytes(engine) > memory_for(&asked->budget, 6, MAX_TREE_BYTES / 2);
        if (status == FY_HORIZON || bloated)
            renew_engine(self);
        else if (status == FY_MEMORY) /* The searches may be half updated, and they hold most of it. */
            use_engine(self, NULL);
        status = fy_budget_explain(&asked->budget, status, error);
        if (status != FY_HORIZON)
            return status == FY_STOPPED ? FY_OK : status;
    }
}

static question ask(size_t role, const fy_budget *budget) {
    return (question){.role = role,
                      .budget = budget ? *budget : (fy_budget){0},
                      .timed = budget && budget->deadline > 0,
                      .choice.best.value = unknown};
}

static fy_status look_at(fy_player *self, const fy_term_vector *facts, const fy_budget *budget, fy_error *error) {
    self->looking = fy_budget_with_grace(budget);
    fy_eval_set_budget(self->position.eval, &self->looking);
    return fy_position_set(&self->position, facts, error);
}

fy_status fy_player_choose(fy_player *player, const fy_term_vector *facts, size_t role, const fy_budget *budget,
                           fy_decision *choice, fy_error *error) {
    FY_TRY(look_at(player, facts, budget, error));
    FY_TRY(fy_position_require_move(&player->position, role, error));
    const fy_term_vector *legal = &player->position.legal[role];
    question asked = ask(role, budget);
    if (legal->count > 1)
        FY_TRY(think(player, &asked, 0.75, error));
    *choice = asked.choice;
    if (!fy_position_allows(&player->position, role, choice->best.move))
        choice->best = (fy_edge){legal->items[fy_random_below(&player->random, (uint32_t)legal->count)], unknown};
    return FY_OK;
}

fy_status fy_player_ponder(fy_player *player, const fy_term_vector *facts, size_t role, const fy_budget *budget,
                           fy_error *error) {
    FY_TRY(look_at(player, facts, budget, error));
    question asked = ask(role, budget);
    return player->position.terminal ? FY_OK : think(player, &asked, 1, error);
}

fy_status fy_player_prepare(fy_player *player, const fy_budget *budget, fy_error *error) {
    fy_engine *engine;
    return player->options.kind == FY_PLAYER_RANDOM ? FY_OK
                                                    : fy_engine_cache_get(player->engines, budget, &engine, error);
}
