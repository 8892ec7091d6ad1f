#include "search/graph/rank.h"

static bool every_move_exact(const fy_graph *graph) {
    for (uint32_t edge = 0; edge < graph->nodes.items[0].edge_count; edge++)
        if (!graph->edges.items[edge].exact)
            return false;
    return true;
}

static int best_first(const void *left, const void *right) {
    const fy_edge *first = left, *second = right;
    int order = fy_valuation_compare(&second->value, &first->value);
    return order ? order : fy_term_compare(first->move, second->move);
}

void fy_ranking_sort(fy_ranking *ranking) {
    FY_SORT(&ranking->moves, best_first);
}

static fy_status record(const fy_graph *graph, size_t role, fy_ranking *ranking, fy_error *error) {
    size_t count = fy_graph_move_count(graph, 0, role);
    FY_NEED(FY_RESIZE(&ranking->moves, count), error);
    uint32_t *edges = FY_ALLOCATE(uint32_t, count);
    FY_NEED(edges, error);
    if (count > 0)
        fy_graph_worst_cases(graph, 0, role, edges);
    for (size_t i = 0; i < count; i++)
        ranking->moves.items[i] =
            (fy_edge){fy_engine_move_term(graph->exploration.engine, fy_graph_moves(graph, edges[i])[role]),
                      fy_graph_valuation(graph, role, edges[i])};
    fy_ranking_sort(ranking);
    ranking->depth = graph->exploration.depth;
    ranking->states = graph->nodes.count;
    free(edges);
    return FY_OK;
}

/* Deepens by at least one move, and on until the table has doubled, so that valuing it costs little in all. */
static fy_status grow(fy_graph *graph, size_t max_states, fy_error *error) {
    size_t wanted = FY_MIN(2 * graph->nodes.count, max_states);
    do
        FY_TRY(fy_exploration_deepen(&graph->exploration, error));
    while (graph->nodes.count < wanted && !fy_graph_complete(graph));
    return FY_OK;
}

static fy_status rank(fy_graph *graph, size_t role, size_t max_states, fy_ranking *ranking, fy_error *error) {
    for (bool first = true;; first = false) {
        fy_status status = grow(graph, max_states, error);
        if (status != FY_OK && (status != FY_STOPPED || graph->exploration.depth == 0))
            return status;
        if (status == FY_STOPPED && !first)
            return FY_OK; /* Part of a depth would favour the moves that happen to come first. */
        FY_TRY(fy_graph_value(graph, error));
        bool proven = every_move_exact(graph), spent = fy_budget_spent(graph->exploration.options.budget);
        if (first || proven || !spent) /* Otherwise some estimates are missing. */
            FY_TRY(record(graph, role, ranking, error));
        if (proven || spent || status == FY_STOPPED || fy_graph_complete(graph) || graph->nodes.count >= max_states)
            return FY_OK;
    }
}

fy_status fy_rank_moves(const fy_engine *engine, size_t role, size_t max_states, const fy_graph_options *options,
                        fy_ranking *ranking, fy_error *error) {
    fy_graph graph;
    fy_status status = fy_graph_start(&graph, engine, options, error);
    if (status == FY_OK)
        status = rank(&graph, role, max_states, ranking, error);
    fy_graph_free(&graph);
    return status;
}
