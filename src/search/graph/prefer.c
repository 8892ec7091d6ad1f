/* Which edge of the graph table a role would rather take. */
#include "search/graph/graph.h"

fy_valuation fy_graph_valuation(const fy_graph *graph, size_t role, size_t edge) {
    const fy_graph_edge *row = &graph->edges.items[edge];
    return fy_valuation_claim(
        fy_valuation_of(&graph->endings, role, fy_graph_utilities(graph, edge), row->outcome, row->distance),
        row->proven, row->exact);
}

int fy_graph_compare(const fy_graph *graph, size_t role, uint32_t left, uint32_t right) {
    fy_valuation first = fy_graph_valuation(graph, role, left), second = fy_graph_valuation(graph, role, right);
    return fy_valuation_compare(&first, &second);
}

uint32_t fy_graph_favourite(const fy_graph *graph, const fy_graph_node *node) {
    uint32_t best = node->first_edge;
    for (uint32_t edge = best + 1; edge < node->first_edge + node->edge_count; edge++)
        if (fy_graph_compare(graph, node->mover, edge, best) > 0)
            best = edge;
    return best;
}

/* The number of a node's edges that pass before a role's move changes, since they are in dictionary order. */
static uint32_t run_length(const fy_graph *graph, const fy_graph_node *node, size_t role) {
    fy_move first = fy_graph_moves(graph, node->first_edge)[role];
    uint32_t run = 1;
    while (run < node->edge_count && fy_graph_moves(graph, node->first_edge + run)[role] == first)
        run++;
    return run;
}

uint32_t fy_graph_move_count(const fy_graph *graph, uint32_t number, size_t role) {
    const fy_graph_node *node = &graph->nodes.items[number];
    if (node->edge_count == 0)
        return 0;
    uint32_t run = run_length(graph, node, role), count = 1;
    fy_move first = fy_graph_moves(graph, node->first_edge)[role];
    while (count * run < node->edge_count && fy_graph_moves(graph, node->first_edge + count * run)[role] != first)
        count++;
    return count;
}

void fy_graph_worst_cases(const fy_graph *graph, uint32_t number, size_t role, uint32_t *edges) {
    const fy_graph_node *node = &graph->nodes.items[number];
    uint32_t run = run_length(graph, node, role), count = fy_graph_move_count(graph, number, role);
    for (uint32_t i = 0; i < node->edge_count; i++) {
        uint32_t move = i / run % count, edge = node->first_edge + i;
        if (i == move * run || fy_graph_compare(graph, role, edge, edges[move]) < 0)
            edges[move] = edge;
    }
}
