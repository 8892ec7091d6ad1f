/* Value iteration alone never learns that endless play is worth more than the worst payoff, so where play can go round
 * a cycle its bounds may stay apart. This finds the end components that remain once one side's mixes are fixed: sets
 * of stages within which the other side could stay for ever. There the other must stay or take a way out, so the first
 * is sure of the least of those. That holds for any mixes. Those that the other side fears most make it useful. */
#include "search/chance/stages.h"

#include "rules/components.h"

#include <math.h>

typedef struct {
    fy_stages *game;
    int side;
    double *mixes;        /* Laid out as the side's own. */
    bool *leaves;         /* Laid out as the other's: this move may leave its stage's component. */
    uint32_t *components; /* By stage, of the moves that do not. */
    double *sure;         /* By component. */
    fy_digraph graph;
    fy_matrix matrix;
} search;

static fy_status fix_mixes(search *self, size_t rotation, const fy_budget *budget, fy_error *error) {
    for (size_t stage = 0; stage < self->game->nodes.count; stage++) {
        const fy_stage_node *node = &self->game->nodes.items[stage];
        if (node->moves[0] == 0)
            continue;
        if (node->moves[0] > 1 && node->moves[1] > 1)
            FY_TRY(fy_budget_check(budget, error));
        FY_NEED(fy_stages_view(self->game, node, !self->side, rotation, &self->matrix), error);
        memcpy(self->mixes + node->first_move[self->side], self->matrix.column_mix.items,
               node->moves[self->side] * sizeof *self->mixes);
    }
    return FY_OK;
}

/* Adds the edges of one of the other side's moves to the graph, or else marks it as leaving. */
static bool follow_move(search *self, size_t stage, uint32_t move, bool *marked) {
    const fy_stages *game = self->game;
    const fy_stage_node *node = &game->nodes.items[stage];
    size_t before = self->graph.targets.count;
    bool leaves = false;
    for (uint32_t own = 0; own < node->moves[self->side]; own++) {
        if (self->mixes[node->first_move[self->side] + own] == 0)
            continue;
        const fy_cell *cell = fy_stages_cell(game, node, self->side, own, move);
        leaves |= cell->may_end;
        for (uint32_t i = 0; i < cell->outcome_count; i++) {
            uint32_t next = game->outcomes.items[cell->first_outcome + i].stage;
            leaves |= self->components && self->components[next] != self->components[stage];
            if (!FY_PUSH(&self->graph.targets, next))
                return false;
        }
    }
    if (leaves) {
        self->graph.targets.count = before;
        *marked = self->leaves[node->first_move[!self->side] + move] = true;
    }
    return true;
}

/* One round of striking out moves and splitting the components. */
static bool refine(search *self, bool *changed) {
    *changed = !self->components;
    self->graph.starts.count = self->graph.targets.count = 0;
    for (size_t stage = 0; stage < self->game->nodes.count; stage++) {
        const fy_stage_node *node = &self->game->nodes.items[stage];
        if (!fy_digraph_mark(&self->graph))
            return false;
        for (uint32_t move = 0; move < node->moves[!self->side]; move++)
            if (!self->leaves[node->first_move[!self->side] + move] && !follow_move(self, stage, move, changed))
                return false;
    }
    free(self->components);
    self->components = fy_digraph_mark(&self->graph) ? fy_digraph_components(&self->graph) : NULL;
    return self->components;
}

static double least_way_out(const search *self, const fy_stage_node *node) {
    double least = INFINITY;
    for (uint32_t move = 0; move < node->moves[!self->side]; move++) {
        if (!self->leaves[node->first_move[!self->side] + move])
            continue;
        double worth = 0;
        for (uint32_t own = 0; own < node->moves[self->side]; own++)
            worth += self->mixes[node->first_move[self->side] + own] *
                     fy_cell_worth(self->game, fy_stages_cell(self->game, node, self->side, own, move), self->side);
        least = FY_MIN(least, worth);
    }
    return least;
}

static void raise_components(search *self, bool *raised) {
    fy_stages *game = self->game;
    for (size_t component = 0; component < game->nodes.count; component++)
        self->sure[component] = self->side ? -game->endless.most : game->endless.least;
    for (size_t stage = 0; stage < game->nodes.count; stage++) {
        double *sure = &self->sure[self->components[stage]];
        *sure = fmin(*sure, least_way_out(self, &game->nodes.items[stage]));
    }
    for (size_t stage = 0; stage < game->nodes.count; stage++) {
        fy_stage_node *node = &game->nodes.items[stage];
        if (node->moves[0] > 0)
            *raised |= fy_stages_raise(game, node, self->side, self->sure[self->components[stage]],
                                       self->mixes + node->first_move[self->side]);
    }
}

static fy_status run(search *self, size_t rotation, const fy_budget *budget, bool *raised, fy_error *error) {
    FY_NEED(self->mixes && self->leaves && self->sure, error);
    FY_TRY(fix_mixes(self, rotation, budget, error));
    for (bool changed = true; changed;) {
        FY_TRY(fy_budget_check(budget, error));
        FY_NEED(refine(self, &changed), error);
    }
    raise_components(self, raised);
    return FY_OK;
}

fy_status fy_stages_allow_endless_play(fy_stages *game, int side, size_t rotation, const fy_budget *budget,
                                       bool *raised, fy_error *error) {
    search self = {.game = game,
                   .side = side,
                   .mixes = FY_ALLOCATE(double, game->mixes[side].count),
                   .leaves = FY_ALLOCATE(bool, game->mixes[!side].count),
                   .sure = FY_ALLOCATE(double, game->nodes.count)};
    fy_status status = run(&self, rotation, budget, raised, error);
    free(self.mixes);
    free(self.leaves);
    free(self.sure);
    free(self.components);
    fy_digraph_free(&self.graph);
    fy_matrix_free(&self.matrix);
    return status;
}
