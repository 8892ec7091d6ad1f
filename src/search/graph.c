#include "search/graph.h"

#include "search/expand.h"

/* Valuing the table needs about this much beyond the table itself. */
enum { VALUING_NODE_BYTES = 24, VALUING_EDGE_BYTES = 4 };

static void count_bytes(fy_graph *graph) {
    size_t node = sizeof(fy_graph_node) + graph->roles * sizeof(int) + VALUING_NODE_BYTES;
    size_t edge = sizeof(fy_edge) + graph->roles * (sizeof(fy_move) + sizeof(int)) + VALUING_EDGE_BYTES;
    graph->exploration.extra_bytes = graph->nodes.count * node + graph->edges.count * edge;
}

static fy_status add_nodes(void *context, const fy_discovery *discovery, fy_error *error) {
    fy_graph *graph = context;
    const fy_survey *survey = discovery->survey;
    if (!FY_RESERVE(&graph->nodes, graph->nodes.count + discovery->count) ||
        !FY_APPEND(&graph->goals, survey->goals.items, discovery->count * graph->roles))
        return fy_out_of_memory(error);
    for (size_t i = 0; i < discovery->count; i++) {
        fy_graph_node node = {.best_edge = FY_NO_EDGE, .terminal = survey->terminal.items[i]};
        node.stuck = !node.terminal && fy_choice_count(survey, graph->roles, i) == 0;
        size_t choosers = node.stuck ? 0 : fy_turns_observe(&graph->turns, survey, i, &node.mover);
        if (graph->turns.failed)
            return fy_out_of_memory(error);
        node.simultaneous = choosers > 1;
        graph->simultaneous |= node.simultaneous;
        graph->nodes.items[graph->nodes.count++] = node;
    }
    count_bytes(graph);
    return FY_OK;
}

static fy_status add_edges(void *context, const fy_links *links, fy_error *error) {
    fy_graph *graph = context;
    size_t total = graph->edges.count + links->count;
    if (total >= FY_NO_EDGE)
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the table of edges is full");
    if (!FY_RESERVE(&graph->edges, total) || !FY_RESIZE(&graph->utilities, total * graph->roles) ||
        !FY_APPEND(&graph->moves, links->moves, links->count * graph->roles))
        return fy_out_of_memory(error);
    for (size_t i = 0; i < links->count; i++) {
        fy_graph_node *parent = &graph->nodes.items[links->parents[i]];
        if (parent->edge_count++ == 0)
            parent->first_edge = (uint32_t)graph->edges.count;
        graph->edges.items[graph->edges.count++] = (fy_edge){.parent = links->parents[i], .child = links->children[i]};
    }
    count_bytes(graph);
    return FY_OK;
}

fy_status fy_graph_start(fy_graph *graph, const fy_engine *engine, const fy_graph_options *options, fy_error *error) {
    *graph = (fy_graph){.roles = engine->roles, .blind = options->blind, .turns.roles = engine->roles};
    fy_exploration_options exploring = {options->threads, options->budget, options->filter,
                                        add_nodes,        add_edges,       graph};
    return fy_exploration_start(&graph->exploration, engine, &exploring, error);
}

fy_status fy_graph_deepen(fy_graph *graph, fy_error *error) {
    return fy_exploration_deepen(&graph->exploration, error);
}

void fy_graph_free(fy_graph *graph) {
    fy_exploration_free(&graph->exploration);
    fy_map_free(&graph->turns.idle_moves);
    free(graph->nodes.items);
    free(graph->edges.items);
    free(graph->goals.items);
    free(graph->moves.items);
    free(graph->utilities.items);
    *graph = (fy_graph){0};
}

bool fy_graph_complete(const fy_graph *graph) {
    for (size_t i = graph->exploration.expanded; i < graph->nodes.count; i++)
        if (!graph->nodes.items[i].terminal && !graph->nodes.items[i].stuck)
            return false;
    return true;
}
