/* Value iteration from both ends. Each side starts from the worst payoff and only ever raises what it is sure of, so
 * the value lies between the two at every moment. Where no stage repeats, one sweep is expectimax. */
#include "search/chance/stages.h"

#include "rules/components.h"

#include <math.h>

#define SETTLED 1e-9     /* Bounds this close need no more work. */
#define NEAR_ENOUGH 1e-6 /* For the first stage, if others will not settle. */

enum { SWEEPS_A_PASS = 100, IDLE_PASSES = 6, STAGES_A_POLL = 1024, FEW_STAGES = 4096 };

bool fy_stages_add(fy_stages *game, uint32_t rows, uint32_t columns) {
    fy_stage_node node = {.moves = {rows, columns},
                          .first_cell = (uint32_t)game->cells.count,
                          .sure = {game->range.least, -game->range.most}};
    for (int side = 0; side < 2; side++) {
        node.first_move[side] = (uint32_t)game->mixes[side].count;
        for (uint32_t move = 0; move < node.moves[side]; move++)
            if (!FY_PUSH(&game->mixes[side], move == 0))
                return false;
    }
    return FY_PUSH(&game->nodes, node);
}

bool fy_stages_add_cell(fy_stages *game) {
    return FY_PUSH(&game->cells, (fy_cell){.first_outcome = (uint32_t)game->outcomes.count});
}

bool fy_stages_add_outcome(fy_stages *game, double probability, uint32_t stage) {
    fy_cell *cell = &game->cells.items[game->cells.count - 1];
    if (cell->outcome_count > 0 && game->outcomes.items[game->outcomes.count - 1].stage == stage) {
        game->outcomes.items[game->outcomes.count - 1].probability += probability;
        return true;
    }
    cell->outcome_count++;
    return FY_PUSH(&game->outcomes, (fy_cell_outcome){probability, stage});
}

void fy_stages_add_ending(fy_stages *game, double probability, double payoff) {
    fy_cell *cell = &game->cells.items[game->cells.count - 1];
    cell->payoff += probability * payoff;
    cell->may_end = true;
}

size_t fy_stages_bytes(const fy_stages *game) {
    enum { SOLVING_NODE_BYTES = 48, SOLVING_OUTCOME_BYTES = 8 };
    return game->nodes.capacity * sizeof(fy_stage_node) + game->cells.capacity * sizeof(fy_cell) +
           game->outcomes.capacity * sizeof(fy_cell_outcome) +
           2 * (game->mixes[0].capacity + game->mixes[1].capacity) * sizeof(double) +
           game->nodes.count * SOLVING_NODE_BYTES + game->outcomes.count * SOLVING_OUTCOME_BYTES;
}

void fy_stages_free(fy_stages *game) {
    free(game->nodes.items);
    free(game->cells.items);
    free(game->outcomes.items);
    free(game->mixes[0].items);
    free(game->mixes[1].items);
    *game = (fy_stages){0};
}

double fy_cell_worth(const fy_stages *game, const fy_cell *cell, int side) {
    double worth = side ? -cell->payoff : cell->payoff;
    for (uint32_t i = 0; i < cell->outcome_count; i++) {
        const fy_cell_outcome *outcome = &game->outcomes.items[cell->first_outcome + i];
        worth += outcome->probability * game->nodes.items[outcome->stage].sure[side];
    }
    return worth;
}

fy_bounds fy_stages_move_bounds(const fy_stages *game, uint32_t stage, int side, uint32_t move) {
    const fy_stage_node *node = &game->nodes.items[stage];
    fy_bounds bounds = {0, 0};
    for (uint32_t reply = 0; reply < node->moves[!side]; reply++) {
        const fy_cell *cell = fy_stages_cell(game, node, side, move, reply);
        double probability = game->mixes[!side].items[node->first_move[!side] + reply];
        bounds.least += probability * fy_cell_worth(game, cell, 0);
        bounds.most -= probability * fy_cell_worth(game, cell, 1);
    }
    return bounds;
}

bool fy_stages_view(const fy_stages *game, const fy_stage_node *node, int side, size_t rotation, fy_matrix *matrix) {
    if (!fy_matrix_resize(matrix, node->moves[side], node->moves[!side]))
        return false;
    double *payoff = matrix->payoffs.items;
    for (uint32_t own = 0; own < node->moves[side]; own++)
        for (uint32_t other = 0; other < node->moves[!side]; other++)
            *payoff++ = fy_cell_worth(game, fy_stages_cell(game, node, side, own, other), side);
    return fy_matrix_solve(matrix, rotation);
}

/* A mix that is merely as good could go round a cycle for ever, waiting for a payoff that it never takes. One that is
 * better by more than rounding cannot: of the stages of such a cycle, the first to reach its value got that from
 * outside it. */
bool fy_stages_raise(fy_stages *game, fy_stage_node *node, int side, double sure, const double *mix) {
    if (sure <= node->sure[side] + 1e-13 * (100 + fabs(sure)))
        return false;
    node->sure[side] = sure;
    memcpy(game->mixes[side].items + node->first_move[side], mix, node->moves[side] * sizeof *mix);
    return true;
}

typedef struct {
    fy_stages *game;
    const fy_budget *budget;
    fy_matrix matrix;
    uint32_t *components;
    uint32_t *order; /* A stage comes after all that it leads to, except within a component. */
    size_t updates;
    bool cyclic, raised;
} iteration;

static bool list_successors(iteration *self, fy_digraph *graph) {
    const fy_stages *game = self->game;
    for (size_t stage = 0; stage < game->nodes.count; stage++) {
        const fy_stage_node *node = &game->nodes.items[stage];
        if (!fy_digraph_mark(graph))
            return false;
        for (uint32_t i = 0; i < node->moves[0] * node->moves[1]; i++) {
            const fy_cell *cell = &game->cells.items[node->first_cell + i];
            for (uint32_t j = 0; j < cell->outcome_count; j++)
                if (!FY_PUSH(&graph->targets, game->outcomes.items[cell->first_outcome + j].stage))
                    return false;
        }
    }
    return fy_digraph_mark(graph);
}

static bool order_stages(iteration *self) {
    size_t count = self->game->nodes.count;
    fy_digraph graph = {0};
    self->components = list_successors(self, &graph) ? fy_digraph_components(&graph) : NULL;
    for (size_t stage = 0; self->components && stage < count; stage++)
        for (uint32_t i = graph.starts.items[stage]; i < graph.starts.items[stage + 1]; i++)
            self->cyclic |= self->components[graph.targets.items[i]] == self->components[stage];
    fy_digraph_free(&graph);
    uint32_t *ends = FY_ALLOCATE(uint32_t, count + 1);
    self->order = FY_ALLOCATE(uint32_t, count);
    bool room = self->components && ends && self->order;
    for (size_t stage = 0; room && stage < count; stage++)
        ends[self->components[stage]]++;
    for (size_t component = 1; room && component <= count; component++)
        ends[component] += ends[component - 1];
    for (uint32_t stage = 0; room && stage < count; stage++)
        self->order[--ends[self->components[stage]]] = stage;
    free(ends);
    return room;
}

static fy_status sweep(iteration *self, size_t first, size_t end, bool *raised, fy_error *error) {
    *raised = false;
    for (size_t i = first; i < end; i++) {
        fy_stage_node *node = &self->game->nodes.items[self->order[i]];
        if (node->moves[0] == 0 || -node->sure[1] - node->sure[0] < SETTLED / 100)
            continue;
        if (self->updates++ % STAGES_A_POLL == 0 || (node->moves[0] > 1 && node->moves[1] > 1))
            FY_TRY(fy_budget_check(self->budget, error));
        for (int side = 0; side < 2; side++) {
            FY_NEED(fy_stages_view(self->game, node, side, 0, &self->matrix), error);
            *raised |= fy_stages_raise(self->game, node, side, self->matrix.guarantee, self->matrix.row_mix.items);
        }
    }
    self->raised |= *raised;
    return FY_OK;
}

static fy_status make_pass(iteration *self, fy_error *error) {
    size_t count = self->game->nodes.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && self->components[self->order[end]] == self->components[self->order[first]])
            end++;
        bool raised = true;
        for (int sweeps = self->cyclic ? SWEEPS_A_PASS : 1; raised && sweeps > 0; sweeps--)
            FY_TRY(sweep(self, first, end, &raised, error));
    }
    return FY_OK;
}

static bool is_settled(const fy_stages *game) {
    for (size_t stage = 0; stage < game->nodes.count; stage++)
        if (-game->nodes.items[stage].sure[1] - game->nodes.items[stage].sure[0] > SETTLED)
            return false;
    return true;
}

static fy_status iterate(iteration *self, fy_error *error) {
    enum { MOST_PASSES = 2000 }; /* Where both choose at once and play may not end, the bounds can meet very slowly. */
    FY_NEED(order_stages(self), error);
    for (size_t pass = 0, idle = 0; pass < MOST_PASSES && idle < IDLE_PASSES; pass++) {
        fy_bounds before = fy_stages_bounds(self->game, 0);
        self->raised = false;
        FY_TRY(make_pass(self, error));
        /* In a large game, stages that best play hardly reaches may take far longer to settle than the first. */
        fy_bounds first = fy_stages_bounds(self->game, 0);
        double gap = first.most - first.least;
        bool large = self->game->nodes.count > FEW_STAGES, near = large && gap < NEAR_ENOUGH;
        if (!self->cyclic || is_settled(self->game) || (near && pass >= 2))
            break;
        bool stalled = !large || (!near && gap > (before.most - before.least) / 2);
        for (int side = 0; stalled && side < 2; side++)
            FY_TRY(fy_stages_allow_endless_play(self->game, side, pass, self->budget, &self->raised, error));
        idle = self->raised ? 0 : idle + 1;
    }
    return FY_OK;
}

fy_status fy_stages_solve(fy_stages *game, const fy_budget *budget, fy_error *error) {
    iteration self = {.game = game, .budget = budget};
    fy_status status = iterate(&self, error);
    fy_matrix_free(&self.matrix);
    free(self.components);
    free(self.order);
    return status;
}
