/* Breadth-first search over pairs of states. Whatever is found while one depth is expanded, in a move or in the pair
 * that it leads to, takes one move more than that depth. So the first difference has a shortest line. */
#include "design/compare/lockstep.h"
#include "search/core/expand.h"
#include "search/core/relevance.h"
#include "search/core/trail.h"

typedef struct {
    fy_comparer *comparer;
    fy_lockstep lockstep;
    fy_relevance relevance[FY_SIDES];
    fy_merged_states states[FY_SIDES];
    fy_states pairs; /* Each is one word, with the numbers of its two states. */
    fy_trail trail;  /* By pair, with the old game's choices. */
    uint64_t edges;
    bool found;

    fy_trail arrivals; /* By queued move. */
    fy_u32_vector numbers, picks;
    fy_u64_vector keys;
} explorer;

/* States that differ only in facts on which no move, ending, goal or percept depends play alike for ever. */
static fy_status start_side(explorer *self, size_t side, fy_error *error) {
    const fy_engine *engine = self->comparer->engines[side];
    const fy_program *program = &engine->game->program;
    const fy_rule_vector *sees = &program->keywords[FY_SEES]->rules;
    fy_relevance *relevance = &self->relevance[side];
    FY_TRY(fy_find_relevance(program, true, relevance, error));
    for (size_t i = 0; engine->game->has_percepts && i < sees->count; i++)
        FY_TRY(fy_relevance_add_rule(program, relevance, sees->items[i], error));
    FY_NEED(fy_merged_start(&self->states[side], engine, fy_relevance_filter(relevance)), error);
    return FY_OK;
}

/* Takes the first `count` of `arrivals`, whose states are given by side. */
static fy_status add_pairs(explorer *self, const uint64_t *const *states, size_t count, fy_error *error) {
    size_t bytes = fy_states_bytes(&self->pairs, count) + 2 * (self->trail.count + count) * sizeof(fy_arrival);
    for (size_t side = 0; side < FY_SIDES; side++)
        bytes += fy_merged_bytes(&self->states[side], count) + fy_engine_bytes(self->comparer->engines[side]);
    FY_TRY(fy_budget_check(&self->comparer->budget, error));
    FY_TRY(fy_budget_check_memory(&self->comparer->budget, bytes, error));
    if (self->pairs.count + count > FY_MAX_STATES)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the table of states is full");
    FY_NEED(FY_RESIZE(&self->numbers, count) && FY_RESIZE(&self->keys, count), error);
    for (size_t side = 0; side < FY_SIDES; side++) {
        FY_TRY(fy_merged_add(&self->states[side], states[side], count, self->numbers.items, error));
        for (size_t i = 0; i < count; i++)
            self->keys.items[i] = (side == 0 ? 0 : self->keys.items[i]) | (uint64_t)self->numbers.items[i] << 32 * side;
    }
    FY_NEED(fy_states_add(&self->pairs, self->keys.items, count, self->numbers.items), error);
    for (size_t i = 0; i < count; i++)
        if (self->numbers.items[i] == self->trail.count)
            FY_NEED(FY_PUSH(&self->trail, self->arrivals.items[i]), error);
    return FY_OK;
}

/* Reports the line that ends in `last`, which need not lead to a known pair, or else the empty line. */
static fy_status report(explorer *self, fy_arrival last, fy_status status, fy_error *error) {
    const fy_engine *engine = self->comparer->engines[FY_OLD_SIDE];
    fy_term_vector line = {0};
    FY_NEED(FY_PUSH(&self->trail, last), error);
    uint32_t end = last.parent == FY_NO_STATE ? 0 : (uint32_t)self->trail.count - 1;
    fy_status traced = fy_trail_line(&self->trail, engine, engine->start, end, &line, error);
    if (traced == FY_OK && !FY_ASSIGN(&self->comparer->result->line, &line))
        traced = fy_out_of_memory(error);
    free((void *)line.items);
    FY_TRY(fy_on_side(self->comparer, FY_OLD_SIDE, traced));
    fy_lockstep_convict(&self->lockstep, status, FY_BY_EXPLORING);
    self->found = true;
    return status;
}

static fy_status survey(explorer *self, size_t first, size_t count, fy_error *error) {
    fy_lockstep *lockstep = &self->lockstep;
    FY_NEED(fy_lockstep_resize(lockstep, count), error);
    for (size_t i = 0; i < count; i++) {
        uint64_t key = *fy_states_at(&self->pairs, first + i);
        for (size_t side = 0; side < FY_SIDES; side++)
            fy_lockstep_set(lockstep, side, i, fy_merged_at(&self->states[side], (uint32_t)(key >> 32 * side)));
    }
    fy_status status = fy_lockstep_survey(lockstep, error);
    return lockstep->culprit == FY_ALL_AGREE
               ? status
               : report(self, self->trail.items[first + lockstep->culprit], status, error);
}

static size_t batch_size(const explorer *self) {
    return FY_MIN(fy_batch_size(self->comparer->engines[FY_OLD_SIDE]),
                  fy_batch_size(self->comparer->engines[FY_NEW_SIDE]));
}

static fy_status inspect_from(explorer *self, size_t first, fy_error *error) {
    for (size_t size = batch_size(self); !self->found && first < self->pairs.count; first += size) {
        FY_TRY(fy_budget_check(&self->comparer->budget, error));
        FY_TRY(survey(self, first, FY_MIN(size, self->pairs.count - first), error));
    }
    return FY_OK;
}

static fy_status play_queue(explorer *self, fy_error *error) {
    fy_lockstep *lockstep = &self->lockstep;
    size_t count = lockstep->queued;
    if (count == 0)
        return FY_OK;
    fy_status status = fy_lockstep_advance(lockstep, error);
    lockstep->queued = self->arrivals.count = 0;
    self->edges += count;
    if (lockstep->culprit != FY_ALL_AGREE)
        return report(self, self->arrivals.items[lockstep->culprit], status, error);
    FY_TRY(status);
    const uint64_t *children[] = {fy_lockstep_child(lockstep, FY_OLD_SIDE, 0),
                                  fy_lockstep_child(lockstep, FY_NEW_SIDE, 0)};
    return add_pairs(self, children, count, error);
}

/* Queues every joint move of the pair that is `index` in the batch, in the order in which choices are numbered. */
static fy_status queue_moves(explorer *self, size_t pair, size_t index, fy_error *error) {
    const fy_survey *found = &self->lockstep.sides[FY_OLD_SIDE].survey;
    size_t roles = self->comparer->roles;
    uint64_t choices = fy_choice_count(found, roles, index);
    if (choices > UINT32_MAX)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "a state has more than %u joint moves", UINT32_MAX);
    const uint32_t *first = found->first_move.items + index * roles;
    uint32_t *picks = self->picks.items;
    memcpy(picks, first, roles * sizeof *picks);
    for (uint32_t choice = 0; choice < choices && !self->found; choice++) {
        FY_NEED(fy_lockstep_queue(&self->lockstep, index, picks), error);
        FY_NEED(FY_PUSH(&self->arrivals, (fy_arrival){(uint32_t)pair, choice}), error);
        for (size_t role = roles; role-- > 0 && ++picks[role] == first[role + 1];)
            picks[role] = first[role];
        if (self->lockstep.queued == batch_size(self))
            FY_TRY(play_queue(self, error));
    }
    return FY_OK;
}

static fy_status expand(explorer *self, size_t first, size_t count, fy_error *error) {
    const fy_compare_options *options = self->comparer->options;
    size_t known = self->pairs.count;
    FY_TRY(survey(self, first, count, error));
    for (size_t i = 0; i < count; i++)
        FY_TRY(queue_moves(self, first + i, i, error));
    FY_TRY(play_queue(self, error));
    if (options->progress)
        options->progress(options->context, self->pairs.count);
    return inspect_from(self, known, error);
}

static fy_status find_root(explorer *self, fy_error *error) {
    FY_TRY(fy_lockstep_start(&self->lockstep, self->comparer, error));
    FY_NEED(FY_RESIZE(&self->picks, self->comparer->roles), error);
    FY_NEED(FY_PUSH(&self->arrivals, (fy_arrival){FY_NO_STATE, 0}), error);
    const uint64_t *starts[FY_SIDES];
    for (size_t side = 0; side < FY_SIDES; side++) {
        FY_TRY(start_side(self, side, error));
        starts[side] = self->comparer->engines[side]->start;
    }
    FY_TRY(add_pairs(self, starts, 1, error));
    self->arrivals.count = 0;
    return inspect_from(self, 0, error);
}

static fy_status explore(explorer *self, uint64_t most_edges, fy_error *error) {
    fy_comparison *result = self->comparer->result;
    FY_TRY(find_root(self, error));
    for (size_t depth = 0, expanded = 0; !self->found; depth++) {
        result->fewest = FY_MAX(result->fewest, depth + 1);
        if (fy_comparison_exhaustive(result))
            break;
        if (expanded == self->pairs.count) {
            fy_give_verdict(self->comparer, FY_GAMES_SAME, FY_BY_EXPLORING);
            break;
        }
        for (size_t end = self->pairs.count, count; !self->found && expanded < end; expanded += count) {
            if (self->edges >= most_edges)
                return FY_OK;
            count = FY_MIN(end - expanded, batch_size(self));
            FY_TRY(expand(self, expanded, count, error));
        }
    }
    return FY_OK;
}

fy_status fy_explore_pairs(fy_comparer *comparer, uint64_t most_edges, fy_error *error) {
    explorer self = {comparer, .pairs.words = 1};
    fy_status status = explore(&self, most_edges, error);
    comparer->result->pairs = FY_MAX(comparer->result->pairs, self.pairs.count);
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_merged_free(&self.states[side]);
        free((void *)self.relevance[side].patterns.items);
    }
    fy_lockstep_free(&self.lockstep);
    fy_states_free(&self.pairs);
    free(self.trail.items);
    free(self.arrivals.items);
    free(self.numbers.items);
    free(self.picks.items);
    free(self.keys.items);
    return status;
}
