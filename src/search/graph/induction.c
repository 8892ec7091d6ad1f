/* Backward induction on a complete table with cycles: values the game cut off after one move, then two, and so on, with
 * the cut counting as endless play. If a round changes nothing then no later one will, and that is the game's value. */
#include "search/graph/graph.h"

#include <string.h>

/* A guess at what is worth waiting for. */
enum { MOST_EDGE_VISITS = 1 << 27 };

typedef struct {
    uint32_t distance;
    uint8_t outcome;
} node_value;

static void choose_edges(fy_graph *graph, node_value *values, int *utilities) {
    for (size_t number = 0; number < graph->nodes.count; number++) {
        fy_graph_node *node = &graph->nodes.items[number];
        if (node->edge_count == 0)
            continue;
        node->best_edge = fy_graph_favourite(graph, node);
        const fy_graph_edge *best = &graph->edges.items[node->best_edge];
        values[number] = (node_value){best->outcome == FY_ENDLESS ? 0 : best->distance + 1, best->outcome};
        memcpy(utilities + number * graph->roles, fy_graph_utilities(graph, node->best_edge),
               graph->roles * sizeof(int));
    }
}

/* Gives each edge its child's value, and returns whether any changed. */
static bool update_edges(fy_graph *graph, const node_value *values, const int *utilities) {
    size_t bytes = graph->roles * sizeof(int);
    bool changed = false;
    for (size_t number = 0; number < graph->edges.count; number++) {
        fy_graph_edge *edge = &graph->edges.items[number];
        if (graph->nodes.items[edge->child].edge_count == 0)
            continue;
        int *own = graph->utilities.items + number * graph->roles;
        const int *childs = utilities + edge->child * graph->roles;
        changed |= edge->distance != values[edge->child].distance || memcmp(own, childs, bytes) != 0;
        edge->distance = values[edge->child].distance;
        edge->outcome = values[edge->child].outcome;
        memcpy(own, childs, bytes);
    }
    return changed;
}

fy_status fy_graph_induce(fy_graph *graph, bool *converged, fy_error *error) {
    node_value *values = FY_ALLOCATE(node_value, graph->nodes.count);
    int *utilities = FY_ALLOCATE(int, graph->nodes.count * graph->roles);
    bool room = values && utilities;
    size_t rounds = FY_MIN(4 * graph->nodes.count, MOST_EDGE_VISITS / graph->edges.count);
    *converged = false;
    for (; room && !*converged && rounds > 0 && !fy_budget_spent(graph->exploration.options.budget); rounds--) {
        choose_edges(graph, values, utilities);
        *converged = !update_edges(graph, values, utilities);
    }
    free(values);
    free(utilities);
    return room ? FY_OK : fy_out_of_memory(error);
}
