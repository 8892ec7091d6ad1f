/* Values the graph table backwards from its leaves. A node is settled once all of its edges are. Cycles leave nodes
 * waiting on each other, and then the one whose mover has the most attractive way out is settled on it, as in
 * Dijkstra's algorithm: nothing still unsettled can offer that mover more. Where no mover wants to leave, play is
 * endless. This is exact for puzzles, and for two roles whose goals add up to 100. In other games a cycle is left to
 * induction.c, and failing that only what follows from proven edges is proven.
 *
 * Throughout:
 * - An edge has its value once its child is settled or is a leaf. It is offered to its parent once, and until then it
 *   reads as endless and unproven.
 * - An unsettled node's `best_edge` is the best that it has been offered. A settled node's no longer changes.
 * - A node is settled only on an edge that has its value, so following best edges from it shortens the distance at
 *   every step, and cannot go round a cycle. */
#include "search/graph/graph.h"

#include "base/heap.h"

#include <string.h>

typedef struct {
    fy_graph *graph;
    bool provable;
    bool cyclic;                        /* Some node was settled before all of its edges. */
    uint32_t *first_arrival, *arrivals; /* The edges into each node. */
    uint32_t *waiting;                  /* By node: its edges without a value, or 0 once it is settled. */
    fy_u32_vector ready;                /* Nodes that are settled, but have not passed their value on. */
    fy_heap exits;                      /* Nodes that could be settled early. */
    fy_u32_vector scratch;
    fy_machine *estimator;
    fy_error *error;
} valuer;

static int *utilities_of(fy_graph *graph, uint32_t edge) {
    return graph->utilities.items + (size_t)edge * graph->roles;
}

static void set_value(fy_graph *graph, uint32_t number, fy_outcome outcome, uint32_t distance, const int *utilities) {
    fy_graph_edge *edge = &graph->edges.items[number];
    edge->outcome = (uint8_t)outcome;
    edge->distance = outcome == FY_ENDLESS ? 0 : distance;
    edge->proven = graph->nodes.items[edge->child].proven;
    edge->exact = graph->nodes.items[edge->child].exact;
    int *own = utilities_of(graph, number);
    for (size_t role = 0; role < graph->roles; role++)
        own[role] = utilities ? utilities[role] : fy_stuck_utility(graph->roles);
}

/* Lists a node's best edge so far as a way out of the cycles, unless its mover would rather go round for ever. */
static fy_status add_exit(valuer *self, uint32_t number) {
    const fy_graph_node *node = &self->graph->nodes.items[number];
    fy_valuation value = fy_graph_valuation(self->graph, node->mover, node->best_edge);
    if (value.utility >= fy_stuck_utility(self->graph->roles))
        FY_NEED(fy_heap_push(&self->exits, fy_valuation_key(&value), number), self->error);
    return FY_OK;
}

/* Each role plays the move whose worst case is best. */
static fy_status choose_safely(valuer *self, uint32_t number) {
    fy_graph *graph = self->graph;
    uint32_t choice = 0;
    for (size_t role = 0; role < graph->roles; role++) {
        uint32_t count = fy_graph_move_count(graph, number, role), best = 0;
        FY_NEED(FY_RESERVE(&self->scratch, count), self->error);
        fy_graph_worst_cases(graph, number, role, self->scratch.items);
        for (uint32_t move = 1; move < count; move++)
            if (fy_graph_compare(graph, role, self->scratch.items[move], self->scratch.items[best]) > 0)
                best = move;
        choice = choice * count + best;
    }
    graph->nodes.items[number].best_edge = graph->nodes.items[number].first_edge + choice;
    return FY_OK;
}

/* Tells an edge's parent that the edge has its value. */
static fy_status offer(valuer *self, uint32_t edge) {
    fy_graph *graph = self->graph;
    uint32_t parent = graph->edges.items[edge].parent;
    fy_graph_node *node = &graph->nodes.items[parent];
    if (self->waiting[parent] == 0)
        return FY_OK;
    int order = node->best_edge == FY_NO_EDGE ? 1 : fy_graph_compare(graph, node->mover, edge, node->best_edge);
    if (order > 0 || (order == 0 && edge < node->best_edge))
        node->best_edge = edge;
    if (--self->waiting[parent] > 0)
        return order > 0 && self->cyclic ? add_exit(self, parent) : FY_OK;
    FY_NEED(FY_PUSH(&self->ready, parent), self->error);
    return node->simultaneous ? choose_safely(self, parent) : FY_OK;
}

/* Whether the mover could choose between two edges by their distances alone. */
static bool tied(const fy_graph *graph, size_t mover, const int *left, const int *right) {
    int64_t difference = 0;
    for (size_t role = 0; role < graph->roles; role++)
        difference += (int64_t)left[role] - right[role];
    return left[mover] == right[mover] && difference == 0;
}

/* With one role or two, a decisive result is forced on the loser. A quicker one would then lie wholly within the
 * table, if that reaches one move short of this one, and would have been preferred. A third role is not forced. */
static bool none_quicker(const fy_graph *graph, uint32_t number, const fy_graph_edge *best) {
    const fy_exploration *exploration = &graph->exploration;
    return graph->roles <= 2 && fy_exploration_depth_of(exploration, number) + best->distance <= exploration->depth + 1;
}

/* A node's utilities are proven by an unbeatable edge, or by all of its edges. Among three roles, distances may decide
 * between edges whose utilities differ, and then those must be exact too. */
static void prove(fy_graph *graph, uint32_t number) {
    fy_graph_node *node = &graph->nodes.items[number];
    const fy_graph_edge *best = &graph->edges.items[node->best_edge];
    const int *utilities = fy_graph_utilities(graph, node->best_edge);
    bool all_proven = true, ties_exact = true, ties_alike = true;
    for (uint32_t edge = node->first_edge; all_proven && edge < node->first_edge + node->edge_count; edge++) {
        const int *rival = fy_graph_utilities(graph, edge);
        all_proven = graph->edges.items[edge].proven;
        if (tied(graph, node->mover, rival, utilities)) {
            ties_exact &= graph->edges.items[edge].exact;
            ties_alike &= memcmp(rival, utilities, graph->roles * sizeof(int)) == 0;
        }
    }
    bool ends = best->proven && best->outcome == FY_ENDS;
    bool unbeatable = ends && fy_endings_unbeatable(&graph->endings, node->mover, utilities);
    node->proven = unbeatable || (all_proven && (ties_exact || ties_alike));
    node->exact =
        (all_proven && ties_exact) || (unbeatable && best->distance == 1) ||
        (node->proven && ends && fy_endings_decisive(&graph->endings, utilities) && none_quicker(graph, number, best));
}

static fy_status pass_on(valuer *self, uint32_t number) {
    fy_graph *graph = self->graph;
    fy_graph_node *node = &graph->nodes.items[number];
    fy_graph_edge best = graph->edges.items[node->best_edge];
    if (self->provable)
        prove(graph, number);
    for (uint32_t i = self->first_arrival[number]; i < self->first_arrival[number + 1]; i++) {
        set_value(graph, self->arrivals[i], best.outcome, best.distance + 1, utilities_of(graph, node->best_edge));
        FY_TRY(offer(self, self->arrivals[i]));
    }
    return FY_OK;
}

static fy_status pass_all_on(valuer *self) {
    while (self->ready.count > 0)
        FY_TRY(pass_on(self, self->ready.items[--self->ready.count]));
    return FY_OK;
}

/* A node is listed again whenever its best edge improves, so the first of its entries to come up is the current one. */
static fy_status settle_cycles(valuer *self) {
    for (uint32_t number = 0; number < self->graph->nodes.count; number++) {
        self->cyclic |= self->waiting[number] > 0;
        if (self->waiting[number] > 0 && self->graph->nodes.items[number].best_edge != FY_NO_EDGE)
            FY_TRY(add_exit(self, number));
    }
    while (self->exits.count > 0) {
        uint32_t number = fy_heap_pop(&self->exits).item;
        if (self->waiting[number] == 0)
            continue;
        self->waiting[number] = 0;
        FY_TRY(pass_on(self, number));
        FY_TRY(pass_all_on(self));
    }
    return FY_OK;
}

/* Gives the unsettled nodes their best edge. False if some mover has come to regret its choice. */
static bool review_choices(const valuer *self) {
    fy_graph *graph = self->graph;
    bool stable = true;
    for (uint32_t number = 0; number < graph->nodes.count; number++) {
        fy_graph_node *node = &graph->nodes.items[number];
        if (node->edge_count == 0 || (node->simultaneous && self->waiting[number] == 0))
            continue;
        uint32_t best = fy_graph_favourite(graph, node);
        bool content = self->waiting[number] > 0 || fy_graph_compare(graph, node->mover, best, node->best_edge) == 0;
        if (content)
            node->best_edge = best;
        stable &= content && (self->waiting[number] == 0 || graph->edges.items[best].outcome == FY_ENDLESS);
    }
    return stable;
}

static fy_status estimate(valuer *self, uint32_t edge, fy_error *error) {
    fy_graph *graph = self->graph;
    const fy_exploration *exploration = &graph->exploration;
    set_value(graph, edge, FY_ESTIMATED, 1, NULL);
    if (graph->blind || fy_budget_spent(exploration->options.budget))
        return FY_OK;
    FY_NEED(self->estimator || (self->estimator = fy_machine_new(exploration->engine, 0, NULL)), error);
    return fy_machine_estimate(self->estimator, fy_exploration_state(exploration, graph->edges.items[edge].child),
                               fy_graph_moves(graph, edge), utilities_of(graph, edge), error);
}

/* Values the edges into leaves. Every other edge starts as endless, and stays so unless its child is settled. */
static fy_status value_leaves(valuer *self, fy_error *error) {
    fy_graph *graph = self->graph;
    for (uint32_t edge = 0; edge < graph->edges.count; edge++) {
        size_t number = graph->edges.items[edge].child;
        const fy_graph_node *child = &graph->nodes.items[number];
        if (child->terminal)
            set_value(graph, edge, FY_ENDS, 1, graph->goals.items + number * graph->roles);
        else if (child->stuck || child->edge_count > 0)
            set_value(graph, edge, FY_ENDLESS, 0, NULL);
        else
            FY_TRY(estimate(self, edge, error));
        if (child->edge_count == 0)
            FY_TRY(offer(self, edge));
    }
    return FY_OK;
}

static void prepare(valuer *self) {
    fy_graph *graph = self->graph;
    memset(self->first_arrival, 0, (graph->nodes.count + 1) * sizeof *self->first_arrival);
    self->cyclic = false;
    for (size_t i = 0; i < graph->edges.count; i++)
        self->first_arrival[graph->edges.items[i].child]++;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        fy_graph_node *node = &graph->nodes.items[i];
        self->first_arrival[i + 1] += self->first_arrival[i];
        self->waiting[i] = node->edge_count;
        node->best_edge = FY_NO_EDGE;
        node->proven = node->exact = self->provable && (node->terminal || node->stuck);
        if (node->edge_count == 1)
            node->mover = fy_graph_forced_mover(graph, node->first_edge);
    }
    for (size_t i = graph->edges.count; i-- > 0;)
        self->arrivals[--self->first_arrival[graph->edges.items[i].child]] = (uint32_t)i;
}

/* Sets *stable unless some mover regrets the way by which it left a cycle. */
static fy_status settle(valuer *self, bool *stable, fy_error *error) {
    prepare(self);
    FY_TRY(value_leaves(self, error));
    FY_TRY(pass_all_on(self));
    FY_TRY(settle_cycles(self));
    *stable = !self->cyclic || review_choices(self);
    return FY_OK;
}

/* Whether no two roles can want the same thing. The table is complete, so it has every ending. */
static bool is_opposed(const fy_graph *graph) {
    for (size_t i = 0; graph->roles == 2 && i < graph->nodes.count; i++)
        if (graph->nodes.items[i].terminal &&
            (int64_t)graph->goals.items[2 * i] + graph->goals.items[2 * i + 1] != FY_WIN)
            return false;
    return graph->roles <= 2;
}

static void prove_all(fy_graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i].proven = graph->nodes.items[i].exact = true;
    for (size_t i = 0; i < graph->edges.count; i++)
        graph->edges.items[i].proven = graph->edges.items[i].exact = true;
}

static fy_status value(valuer *self, fy_error *error) {
    FY_NEED(self->first_arrival && self->arrivals && self->waiting, error);
    bool stable;
    FY_TRY(settle(self, &stable, error));
    if (!self->provable || !self->cyclic || !fy_graph_complete(self->graph))
        return FY_OK;
    if (!stable || !is_opposed(self->graph)) {
        prepare(self);
        FY_TRY(value_leaves(self, error));
        self->ready.count = 0;
        FY_TRY(fy_graph_induce(self->graph, &stable, error));
    }
    if (!stable)
        return settle(self, &stable, error);
    prove_all(self->graph);
    return FY_OK;
}

fy_status fy_graph_value(fy_graph *graph, fy_error *error) {
    valuer self = {.graph = graph,
                   .error = error,
                   .provable = graph->endings.provable && !graph->simultaneous && !graph->ambiguous,
                   .first_arrival = FY_ALLOCATE(uint32_t, graph->nodes.count + 1),
                   .arrivals = FY_ALLOCATE(uint32_t, graph->edges.count),
                   .waiting = FY_ALLOCATE(uint32_t, graph->nodes.count)};
    fy_status status = value(&self, error);
    fy_machine_free(self.estimator);
    free(self.first_arrival);
    free(self.arrivals);
    free(self.waiting);
    free(self.ready.items);
    free(self.exits.items);
    free(self.scratch.items);
    return status;
}
