/* Which edge of the graph table a role would rather take. */
#include "search/graph/graph.h"

enum { CRITERIA = 5 };

/* More is better in each, and the first that differs decides. */
static void judge(const fy_graph *graph, size_t role, uint32_t number, int64_t *merits) {
    const fy_edge *edge = &graph->edges.items[number];
    const int *utilities = fy_graph_utilities(graph, number);
    int64_t others = 0;
    bool losing = false;
    for (size_t other = 0; other < graph->roles; other++) {
        others += other == role ? 0 : utilities[other];
        losing |= utilities[other] > utilities[role];
    }
    int64_t ending = edge->outcome == FY_ENDS ? 2 : edge->outcome == FY_ESTIMATED;
    merits[0] = fy_graph_wins(graph, role, number);
    merits[1] = utilities[role];
    merits[2] = -others;
    merits[3] = losing ? -ending : ending;
    merits[4] = losing ? (int64_t)edge->distance : -(int64_t)edge->distance;
}

int fy_graph_compare(const fy_graph *graph, size_t role, uint32_t left, uint32_t right) {
    int64_t left_merits[CRITERIA], right_merits[CRITERIA];
    judge(graph, role, left, left_merits);
    judge(graph, role, right, right_merits);
    for (size_t i = 0; i < CRITERIA; i++)
        if (left_merits[i] != right_merits[i])
            return left_merits[i] > right_merits[i] ? 1 : -1;
    return 0;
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
