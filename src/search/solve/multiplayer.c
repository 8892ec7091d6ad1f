/* Solves a game of several roles exactly, if the graph table can hold enough of it. */
#include "search/solve/context.h"

/* With no time limit to keep to, the table stops at this many edges, so that the result is repeatable. */
enum { CIRCUIT_EDGES = 32 << 20, EVALUATOR_EDGES = 4 << 20 };

/* Enough for tic-tac-toe, and on a circuit a matter of milliseconds. */
enum { SMALL_EDGES = 20000 };
/* Proof search is slow to show a draw that rests on cycles, so where there are any the small table may be larger. */
enum { SMALL_CYCLIC_EDGES = 1 << 18 };

typedef struct {
    fy_solve_context *context;
    fy_budget budget;
    size_t max_edges;
    uint64_t earlier_states;
    fy_graph graph;
} tabulation;

static bool at_depth_limit(const tabulation *self) {
    return self->graph.exploration.depth >= self->context->options->depth;
}

/* Whether some edge leads back to a state on the first line to its parent. It need not find every cycle. */
static bool shows_cycle(const fy_graph *graph) {
    for (const fy_graph_edge *edge = graph->edges.items; edge < FY_END(&graph->edges); edge++) {
        uint32_t state = edge->parent;
        while (state > edge->child)
            state = graph->exploration.trail.items[state].parent;
        if (state == edge->child)
            return true;
    }
    return false;
}

static bool is_full(tabulation *self) {
    const fy_graph *graph = &self->graph;
    if (graph->edges.count > self->max_edges && self->max_edges == SMALL_EDGES && self->context->engine->circuit &&
        shows_cycle(graph))
        self->max_edges = SMALL_CYCLIC_EDGES;
    return graph->edges.count > self->max_edges;
}

/* Deepens until the table has doubled, so that valuing it each time costs little in all. */
static fy_status grow(tabulation *self, fy_error *error) {
    fy_exploration *exploration = &self->graph.exploration;
    fy_solution *solution = self->context->solution;
    size_t wanted = 2 * exploration->count;
    while (!fy_exploration_complete(exploration) && !at_depth_limit(self)) {
        exploration->full = is_full(self);
        if (exploration->full)
            return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the table is full");
        uint32_t depth = exploration->depth;
        FY_TRY(fy_exploration_step(exploration, error));
        solution->states = self->earlier_states + exploration->count;
        solution->depth = exploration->depth;
        fy_solve_report(self->context, "the graph table");
        bool decides_length = solution->found && exploration->depth + 1 >= solution->length;
        if (exploration->depth > depth && (exploration->count >= wanted || (decides_length && self->graph.roles == 2)))
            break;
    }
    return FY_OK;
}

/* Whether the table shows that no line shorter than the solution's has the same goals. */
static bool none_shorter(const fy_graph *graph, const fy_solution *solution) {
    const fy_exploration *exploration = &graph->exploration;
    if (solution->length == 0)
        return true;
    if (solution->length - 1 > exploration->depth && !fy_graph_complete(graph))
        return false;
    size_t within = exploration->layer_ends.items[FY_MIN(solution->length - 1, exploration->depth)];
    for (size_t i = 0; i < within; i++)
        if (graph->nodes.items[i].terminal &&
            memcmp(graph->goals.items + i * graph->roles, solution->goals.items, graph->roles * sizeof(int)) == 0)
            return false;
    return true;
}

static fy_status read_table(tabulation *self, fy_error *error) {
    fy_solution *solution = self->context->solution;
    const fy_graph *graph = &self->graph;
    const fy_graph_node *start = &graph->nodes.items[0];
    if (solution->proven && !start->proven)
        return FY_OK;
    FY_TRY(fy_solve_record_best_play(self->context, graph, error));
    solution->proven = solution->found && start->proven;
    solution->length_proven = solution->found && start->exact;
    solution->endless = !solution->found && start->proven;
    solution->shortest = solution->found && none_shorter(graph, solution);
    solution->end = start->exact || solution->exhausted ? FY_SEARCH_FINISHED : FY_DEPTH_REACHED;
    return FY_OK;
}

/* The goals are often proven some depths before the distance, and their line is kept in case the budget ends there. */
static fy_status consult_table(tabulation *self, fy_error *error) {
    fy_solve_context *context = self->context;
    fy_solution *solution = context->solution;
    fy_graph *graph = &self->graph;
    for (bool last = false; !last;) {
        FY_TRY(grow(self, error));
        solution->exhausted = fy_graph_complete(graph);
        graph->blind = !at_depth_limit(self); /* Estimates prove nothing, so only the last round needs them. */
        FY_TRY(fy_graph_value(graph, error));
        last = graph->nodes.items[0].exact || solution->exhausted || at_depth_limit(self);
        if (last || graph->nodes.items[0].proven)
            FY_TRY(read_table(self, error));
        if (solution->found)
            self->budget.deadline = context->budget.deadline; /* No time need be kept for self-play. */
    }
    return solution->found && context->options->all ? fy_solve_list_best_play(context, graph, error) : FY_OK;
}

static fy_status tabulate(fy_solve_context *context, size_t max_edges, fy_error *error) {
    const fy_solve_options *options = context->options;
    bool limited = options->depth != FY_ANY_DEPTH;
    /* Half of the time is kept for the solvers that follow. */
    tabulation self = {context, fy_budget_share(&context->budget, limited || context->solution->found ? 1 : 0.5),
                       max_edges, .earlier_states = context->solution->states};
    context->solution->states++;
    /* An estimate may read a fact that nothing else does. */
    fy_fact_filter filter = limited ? (fy_fact_filter){0} : fy_relevance_filter(&context->relevance);
    fy_graph_options graphing = {.threads = options->threads,
                                 .budget = &self.budget,
                                 .filter = filter,
                                 .tolerant = options->tolerant,
                                 .root = context->root.items};
    fy_status status = fy_graph_start(&self.graph, context->engine, &graphing, error);
    if (status == FY_OK)
        status = consult_table(&self, error);
    context->solution->simultaneous |= self.graph.simultaneous;
    context->ambiguous |= self.graph.ambiguous;
    if (status == FY_LIMIT && self.graph.exploration.full) {
        context->solution->end = FY_TOO_LARGE;
        status = FY_OK;
    }
    fy_graph_free(&self.graph);
    return status;
}

fy_status fy_solve_on_small_table(fy_solve_context *context, fy_error *error) {
    return tabulate(context, SMALL_EDGES, error);
}

fy_status fy_solve_on_table(fy_solve_context *context, fy_error *error) {
    if (context->timed || context->options->depth != FY_ANY_DEPTH)
        return tabulate(context, SIZE_MAX, error);
    return tabulate(context, context->engine->circuit ? CIRCUIT_EDGES : EVALUATOR_EDGES, error);
}
