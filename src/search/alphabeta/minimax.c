#include "search/alphabeta/minimax.h"

#include "base/hash.h"
#include "search/alphabeta/transpositions.h"
#include "search/core/ambiguity.h"
#include "search/core/expand.h"

#include <string.h>

enum { HISTORY_SLOTS = 4096 };

#define UNEXPANDED UINT32_MAX

typedef struct {
    uint64_t promise;
    uint32_t position; /* In the next layer. */
} candidate;

/* The states at one distance from the root that are in hand: the children of a run of siblings. */
typedef struct {
    fy_u64_vector states;
    fy_u32_vector moves; /* By state, then role: the joint move that led to it. */
    fy_survey survey;
    fy_u32_vector first_child; /* By state: a position in the next layer, or UNEXPANDED. */

    /* Of the one state here that is being searched. */
    FY_VECTOR(candidate) order;
    size_t tried;
    uint32_t choice;
    fy_valuation value; /* Only what is the same for all roles: the distance, the outcome, and whether it is proven. */
    fy_int_vector utilities;
} layer;

/* What each of two rivals is already sure of. */
typedef struct {
    fy_valuation least[2];
} window;

static const fy_valuation worst_of_all = {.decided = INT8_MIN};

struct fy_minimax {
    const fy_engine *engine;
    fy_machine *machine;
    fy_budget budget;
    uint64_t seed;
    fy_transpositions table;
    uint32_t history[HISTORY_SLOTS]; /* By move: how often, and how deep, it was best. */

    fy_endings endings;
    int64_t sum;
    bool sum_known;
    bool rivals;                   /* Two roles, and no ending so far whose goals do not add up to `sum`. */
    bool pruning;                  /* By alpha-beta. The table's entries are of one kind of search. */
    bool zero_sum_asked, zero_sum; /* Of every ending. */
    bool doubtful;                 /* What it has settled, now or earlier, may be no proof. */
    bool blind, simultaneous;

    uint64_t states, max_states;
    fy_u64_vector parents;
    size_t role;
    fy_decision *result;
    uint32_t depth; /* Of the round that it comes from. */
    bool decisive;  /* Its utilities are. */
    layer layers[FY_MAX_MINIMAX_DEPTH + 1];
};

fy_minimax *fy_minimax_new(const fy_engine *engine, size_t memory, bool blind, uint64_t seed) {
    fy_minimax *self = FY_ALLOCATE(fy_minimax, 1);
    if (!self)
        return NULL;
    self->engine = engine;
    self->blind = blind;
    self->seed = seed;
    self->pruning = self->rivals = engine->roles == 2;
    self->machine = fy_machine_new(engine, seed, &self->budget);
    if (self->machine && fy_endings_find(&self->endings, engine) &&
        fy_transpositions_start(&self->table, engine, memory))
        return self;
    fy_minimax_free(self);
    return NULL;
}

void fy_minimax_free(fy_minimax *minimax) {
    if (!minimax)
        return;
    for (layer *each = minimax->layers; each < minimax->layers + FY_COUNT(minimax->layers); each++) {
        free(each->states.items);
        free(each->moves.items);
        fy_survey_free(&each->survey);
        free(each->first_child.items);
        free(each->order.items);
        free(each->utilities.items);
    }
    fy_machine_free(minimax->machine);
    fy_endings_free(&minimax->endings);
    fy_transpositions_free(&minimax->table);
    free(minimax->parents.items);
    free(minimax);
}

static const uint64_t *state_at(const fy_minimax *self, const layer *here, size_t position) {
    return here->states.items + position * self->engine->state_words;
}

static bool sum_holds(fy_minimax *self, const int *goals) {
    int64_t sum = (int64_t)goals[0] + goals[1];
    if (!self->sum_known)
        self->sum = sum;
    self->sum_known = true;
    return sum == self->sum;
}

/* A round is given up, and records nothing more, once it has seen roles choose at once or pruning to be unsound. */
static bool is_abandoned(const fy_minimax *self) {
    return self->simultaneous || (self->pruning && !self->rivals);
}

static fy_status survey_layer(fy_minimax *self, layer *here, size_t count, fy_error *error) {
    FY_NEED(FY_RESIZE(&here->first_child, count) && FY_RESIZE(&here->utilities, self->engine->roles), error);
    FY_TRY(fy_machine_survey(self->machine, here->states.items, count, &here->survey, error));
    self->states += count;
    self->doubtful |= fy_has_ambiguous(&here->survey);
    for (size_t i = 0; i < count; i++) {
        here->first_child.items[i] = UNEXPANDED;
        if (self->rivals && here->survey.terminal.items[i] && !sum_holds(self, here->survey.goals.items + 2 * i))
            self->rivals = false;
    }
    return FY_OK;
}

/* Adds the edges of one state to those that the next layer will be made from. */
static fy_status add_edges(fy_minimax *self, layer *here, size_t position, size_t *count, fy_error *error) {
    size_t roles = self->engine->roles, words = self->engine->state_words;
    fy_turn turn = fy_turn_in(&here->survey, roles, position);
    if (turn.simultaneous)
        return FY_OK;
    layer *next = here + 1;
    FY_NEED(FY_RESIZE(&next->moves, (*count + turn.widest) * roles), error);
    FY_NEED(FY_RESIZE(&self->parents, (*count + turn.widest) * words), error);
    here->first_child.items[position] = (uint32_t)*count;
    for (uint32_t choice = 0; choice < turn.widest; choice++, ++*count) {
        fy_choice_moves(&here->survey, roles, position, choice, next->moves.items + *count * roles);
        memcpy(self->parents.items + *count * words, state_at(self, here, position), words * sizeof(uint64_t));
    }
    return FY_OK;
}

/* When a first child has not refuted its parent, all its siblings are likely to be searched. So from the second child
 * on, the lanes that a state leaves empty are filled with the children of the siblings that come after it. */
static fy_status expand(fy_minimax *self, layer *here, size_t position, fy_error *error) {
    if (self->max_states && self->states >= self->max_states)
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the limit on work was reached");
    FY_TRY(fy_budget_check(&self->budget, error));
    size_t count = 0;
    FY_TRY(add_edges(self, here, position, &count, error));
    if (here > self->layers && here[-1].tried > 0) {
        const layer *above = here - 1;
        size_t width = count;
        for (size_t i = above->tried + 1; i < above->order.count && count + width <= self->engine->lanes; i++)
            FY_TRY(add_edges(self, here, above->order.items[i].position, &count, error));
    }
    layer *next = here + 1;
    FY_NEED(FY_RESIZE(&next->states, self->parents.count), error);
    FY_TRY(fy_machine_advance(self->machine, self->parents.items, next->moves.items, count, next->states.items, error));
    return survey_layer(self, next, count, error);
}

static uint32_t *history_of(fy_minimax *self, const layer *next, size_t position, size_t mover) {
    return &self->history[next->moves.items[position * self->engine->roles + mover] % HISTORY_SLOTS];
}

static int by_promise(const void *left, const void *right) {
    uint64_t first = ((const candidate *)left)->promise, second = ((const candidate *)right)->promise;
    return (first < second) - (first > second);
}

/* Endings first, since they cost nothing; then the best move of the last round; then by history; then by the seed. */
static void order_children(fy_minimax *self, layer *here, uint32_t first, fy_turn turn, uint32_t favourite) {
    const layer *next = here + 1;
    for (uint32_t choice = 0; choice < turn.widest; choice++) {
        uint64_t rank = next->survey.terminal.items[first + choice] ? 2 : choice == favourite;
        uint64_t history = *history_of(self, next, first + choice, turn.mover);
        uint64_t chance = fy_hash_mix(self->seed, choice) >> 34;
        here->order.items[choice] = (candidate){rank << 62 | history << 30 | chance, first + choice};
    }
    FY_SORT(&here->order, by_promise);
}

/* What a role makes of a result that a layer holds. Distances count from the root, so that any two compare. */
static fy_valuation value_for(const fy_minimax *self, const layer *here, size_t role) {
    fy_outcome outcome = here->value.outcome == FY_ENDS ? FY_ENDS : FY_ESTIMATED;
    uint32_t distance = outcome == FY_ENDS ? (uint32_t)(here - self->layers) + here->value.distance : 0;
    return self->pruning ? fy_rival_valuation(role, here->utilities.items, outcome, distance)
                         : fy_valuation_of(&self->endings, role, here->utilities.items, outcome, distance);
}

/* NULL utilities are those of endless play. */
static void conclude(layer *here, const int *utilities, uint32_t distance, fy_outcome outcome, bool proven) {
    for (size_t role = 0; role < here->utilities.count; role++)
        here->utilities.items[role] = utilities ? utilities[role] : fy_stuck_utility(here->utilities.count);
    here->value = (fy_valuation){.distance = FY_MIN(distance, UINT16_MAX), (uint8_t)outcome, .proven = proven};
}

/* Whether no sibling, however deeply it is searched, could give the mover better goals. */
static bool is_outright_win(const fy_minimax *self, const layer *here, size_t mover) {
    return here->value.outcome == FY_ENDS && here->value.proven &&
           fy_endings_unbeatable(&self->endings, mover, here->utilities.items);
}

static bool is_within(const fy_minimax *self, const layer *here, const window *limits, size_t role) {
    fy_valuation value = value_for(self, here, role);
    return !self->pruning || fy_valuation_compare(&value, &limits->least[role]) > 0;
}

static fy_bound bound_of(const fy_minimax *self, const layer *here, const window *limits, size_t mover) {
    if (self->pruning && !is_within(self, here, limits, 1 - mover))
        return FY_AT_LEAST;
    return is_within(self, here, limits, mover) ? FY_EXACTLY : FY_AT_MOST;
}

static fy_status search(fy_minimax *self, layer *here, size_t position, uint32_t depth, const window *limits,
                        fy_error *error);

static fy_status search_children(fy_minimax *self, layer *here, size_t mover, uint32_t depth, const window *limits,
                                 fy_bound *bound, fy_error *error) {
    layer *next = here + 1;
    window narrowed = *limits;
    fy_valuation best = worst_of_all;
    bool all_proven = true;
    bool arbitrary = false; /* The mover's best results differ only in how the other roles share their sum. */
    for (here->tried = 0; here->tried < here->order.count; here->tried++) {
        uint32_t position = here->order.items[here->tried].position;
        FY_TRY(search(self, next, position, depth - 1, &narrowed, error));
        if (is_abandoned(self))
            return FY_OK;
        all_proven &= next->value.proven;
        fy_valuation value = value_for(self, next, mover);
        bool better = fy_valuation_compare(&value, &best) > 0;
        if (self->engine->roles > 2 && fy_valuations_tie(&value, &best))
            arbitrary |= memcmp(here->utilities.items, next->utilities.items, here->utilities.count * sizeof(int)) != 0;
        else if (better)
            arbitrary = false;
        if (!better)
            continue;
        best = value;
        conclude(here, next->utilities.items, next->value.distance + 1, next->value.outcome, next->value.proven);
        here->choice = position;
        *bound = bound_of(self, next, limits, mover);
        if (*bound == FY_AT_LEAST)
            return FY_OK;
        if (self->pruning && *bound == FY_EXACTLY)
            narrowed.least[mover] = value;
    }
    self->doubtful |= all_proven && arbitrary;
    here->value.proven = all_proven || is_outright_win(self, here, mover);
    return FY_OK;
}

static fy_status search_turn(fy_minimax *self, layer *here, size_t position, fy_turn turn, uint32_t depth,
                             const window *limits, fy_error *error) {
    const uint64_t *state = state_at(self, here, position);
    const fy_transposition *known = fy_transpositions_find(&self->table, state);
    if (known && here > self->layers && (known->depth >= depth || known->proven)) {
        conclude(here, known->utilities, known->distance, known->outcome, known->proven);
        if (known->bound == FY_EXACTLY || known->bound == bound_of(self, here, limits, turn.mover))
            return FY_OK;
    }
    if (here->first_child.items[position] == UNEXPANDED)
        FY_TRY(expand(self, here, position, error));
    uint32_t first = here->first_child.items[position];
    FY_NEED(FY_RESIZE(&here->order, turn.widest), error);
    order_children(self, here, first, turn, known ? known->choice : UINT32_MAX);
    fy_bound bound = FY_EXACTLY;
    FY_TRY(search_children(self, here, turn.mover, depth, limits, &bound, error));
    if (is_abandoned(self))
        return FY_OK;

    if (bound != FY_AT_MOST)
        *history_of(self, here + 1, here->choice, turn.mover) += depth * depth;
    fy_transposition *entry = fy_transpositions_claim(&self->table, state);
    *entry = (fy_transposition){here->choice - first, (uint16_t)depth,     (uint16_t)here->value.distance,
                                (uint8_t)bound,       here->value.outcome, here->value.proven};
    memcpy(entry->utilities, here->utilities.items, here->utilities.count * sizeof(int));
    return FY_OK;
}

/* Leaves what it finds about a layer's state in that layer. */
static fy_status search(fy_minimax *self, layer *here, size_t position, uint32_t depth, const window *limits,
                        fy_error *error) {
    size_t roles = self->engine->roles;
    fy_turn turn = fy_turn_in(&here->survey, roles, position);
    if (here->survey.terminal.items[position]) {
        conclude(here, here->survey.goals.items + position * roles, 0, FY_ENDS, true);
    } else if (turn.widest == 0) {
        conclude(here, NULL, 0, FY_ENDLESS, true);
    } else if (depth == 0) {
        conclude(here, NULL, 0, FY_ESTIMATED, false);
        if (!self->blind)
            return fy_machine_estimate(self->machine, state_at(self, here, position),
                                       here->moves.items + position * roles, here->utilities.items, error);
    } else if (turn.simultaneous) {
        self->simultaneous = true;
    } else if (!is_abandoned(self)) {
        return search_turn(self, here, position, turn, depth, limits, error);
    }
    return FY_OK;
}

/* One round. It leaves the result alone unless it is completed. While the roles still seem to be rivals, max-n has
 * nothing better to offer than alpha-beta had, short of a proof. */
static fy_status search_root(fy_minimax *self, uint32_t depth, fy_error *error) {
    layer *root = self->layers;
    root->first_child.items[0] = UNEXPANDED;
    FY_TRY(search(self, root, 0, depth, &(window){{worst_of_all, worst_of_all}}, error));
    if (is_abandoned(self) || (self->rivals && !self->pruning && !root->value.proven))
        return FY_OK;
    fy_move move = root[1].moves.items[root->choice * self->engine->roles + self->role];
    self->result->best =
        (fy_edge){fy_engine_move_term(self->engine, move),
                  fy_valuation_of(&self->endings, self->role, root->utilities.items, root->value.outcome,
                                  root->value.outcome == FY_ENDLESS ? 0 : root->value.distance)};
    self->result->settled = root->value.proven;
    self->decisive = fy_endings_decisive(&self->endings, root->utilities.items);
    self->depth = depth;
    return FY_OK;
}

static fy_status deepen(fy_minimax *self, const uint64_t *state, uint32_t max_depth, fy_error *error) {
    layer *root = self->layers;
    FY_NEED(FY_RESIZE(&root->states, self->engine->state_words), error);
    memcpy(root->states.items, state, root->states.count * sizeof *state);
    FY_TRY(survey_layer(self, root, 1, error));
    if (fy_turn_in(&root->survey, self->engine->roles, 0).widest == 0)
        return FY_OK;
    /* After a change of method, the last round is searched again. */
    for (uint32_t depth = FY_MAX(self->depth, 1U); depth <= max_depth && !self->result->settled && !is_abandoned(self);
         depth++)
        FY_TRY(search_root(self, depth, error));
    return FY_OK;
}

static void set_pruning(fy_minimax *self, bool pruning) {
    if (pruning != self->pruning)
        fy_transpositions_clear(&self->table);
    self->pruning = pruning;
}

/* Alpha-beta takes the endings that it skipped to have the same sum as the rest. A decisive result holds even if they
 * do not, since the winner has an answer to every move of the loser's, and could want nothing more. */
static fy_status vouch_for_pruning(fy_minimax *self, fy_error *error) {
    if (self->decisive)
        return FY_OK;
    if (!self->zero_sum_asked)
        FY_TRY(fy_prove_zero_sum(self->engine, &self->budget, &self->zero_sum, error));
    self->zero_sum_asked = self->zero_sum || !fy_budget_spent(&self->budget);
    self->result->settled = self->zero_sum;
    return FY_OK;
}

static fy_status think(fy_minimax *self, const uint64_t *state, uint32_t max_depth, fy_error *error) {
    set_pruning(self, self->rivals);
    if (self->pruning) {
        FY_TRY(deepen(self, state, max_depth, error));
        if (self->rivals && !self->result->settled)
            return FY_OK;
        if (self->result->settled)
            FY_TRY(vouch_for_pruning(self, error));
        if (self->result->settled)
            return FY_OK;
        set_pruning(self, false);
    }
    return deepen(self, state, max_depth, error);
}

fy_status fy_minimax_search(fy_minimax *minimax, const uint64_t *state, size_t role, const fy_minimax_limits *limits,
                            fy_decision *result, fy_error *error) {
    uint32_t max_depth = limits->depth ? FY_MIN(limits->depth, (uint32_t)FY_MAX_MINIMAX_DEPTH) : FY_MAX_MINIMAX_DEPTH;
    minimax->budget = limits->budget ? *limits->budget : (fy_budget){0};
    minimax->states = minimax->depth = 0;
    minimax->max_states = limits->states;
    minimax->simultaneous = false;
    minimax->role = role;
    minimax->result = result;
    memset(minimax->history, 0, sizeof minimax->history);
    *result = (fy_decision){0};

    fy_status status = think(minimax, state, max_depth, error);
    bool proven = result->settled && minimax->endings.provable && !minimax->doubtful;
    result->best.value = fy_valuation_claim(result->best.value, proven, false);
    result->work = minimax->states;
    result->simultaneous = minimax->simultaneous;
    return status == FY_STOPPED ? FY_OK : status;
}
