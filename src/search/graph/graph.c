#include "search/graph/graph.h"

#include "search/core/ambiguity.h"
#include "search/core/expand.h"

/* Valuing the table needs about this much beyond the table itself. */
enum { VALUING_NODE_BYTES = 24, VALUING_EDGE_BYTES = 4 };

static void count_bytes(fy_graph *graph) {
    size_t node = sizeof(fy_graph_node) + graph->roles * sizeof(int) + VALUING_NODE_BYTES;
    size_t edge = sizeof(fy_graph_edge) + graph->roles * (sizeof(fy_move) + sizeof(int)) + VALUING_EDGE_BYTES;
    graph->exploration.extra_bytes = graph->nodes.count * node + graph->edges.count * edge;
}

static uint64_t move_key(size_t role, fy_move move) {
    return (uint64_t)(role + 1) << 32 | move;
}

static fy_status note_idle_moves(fy_graph *graph, const fy_survey *survey, size_t state, fy_error *error) {
    const uint32_t *first = survey->first_move.items + state * graph->roles;
    for (size_t role = 0; role < graph->roles; role++)
        if (first[role + 1] - first[role] == 1)
            FY_NEED(fy_map_insert(&graph->idle_moves, move_key(role, survey->moves.items[first[role]])), error);
    return FY_OK;
}

uint32_t fy_graph_forced_mover(const fy_graph *graph, uint32_t edge) {
    for (uint32_t role = 0; role < graph->roles; role++)
        if (!fy_map_find(&graph->idle_moves, move_key(role, fy_graph_moves(graph, edge)[role])))
            return role;
    return 0;
}

static fy_status add_nodes(void *context, const fy_discovery *discovery, fy_error *error) {
    fy_graph *graph = context;
    const fy_survey *survey = discovery->survey;
    if (!graph->tolerant)
        FY_TRY(fy_refuse_ambiguous_in(graph->exploration.engine, discovery->states, survey, error));
    graph->ambiguous |= fy_has_ambiguous(survey);
    FY_NEED(FY_RESERVE(&graph->nodes, graph->nodes.count + discovery->count), error);
    FY_NEED(FY_APPEND(&graph->goals, survey->goals.items, discovery->count * graph->roles), error);
    for (size_t i = 0; i < discovery->count; i++) {
        fy_turn turn = fy_turn_in(survey, graph->roles, i);
        if (turn.widest > 1)
            FY_TRY(note_idle_moves(graph, survey, i, error));
        graph->simultaneous |= turn.simultaneous;
        graph->nodes.items[graph->nodes.count++] =
            (fy_graph_node){.best_edge = FY_NO_EDGE,
                            .mover = turn.mover,
                            .terminal = survey->terminal.items[i],
                            .stuck = !survey->terminal.items[i] && turn.widest == 0,
                            .simultaneous = turn.simultaneous};
    }
    count_bytes(graph);
    return FY_OK;
}

static fy_status add_edges(void *context, const fy_links *links, fy_error *error) {
    fy_graph *graph = context;
    size_t total = graph->edges.count + links->count;
    graph->exploration.full = total >= FY_NO_EDGE;
    if (graph->exploration.full)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the table of edges is full");
    FY_NEED(FY_RESERVE(&graph->edges, total), error);
    FY_NEED(FY_RESIZE(&graph->utilities, total * graph->roles), error);
    FY_NEED(FY_APPEND(&graph->moves, links->moves, links->count * graph->roles), error);
    for (size_t i = 0; i < links->count; i++) {
        fy_graph_node *parent = &graph->nodes.items[links->parents[i]];
        if (parent->edge_count++ == 0)
            parent->first_edge = (uint32_t)graph->edges.count;
        graph->edges.items[graph->edges.count++] =
            (fy_graph_edge){.parent = links->parents[i], .child = links->children[i]};
    }
    count_bytes(graph);
    return FY_OK;
}

fy_status fy_graph_start(fy_graph *graph, const fy_engine *engine, const fy_graph_options *options, fy_error *error) {
    *graph = (fy_graph){.roles = engine->roles, .blind = options->blind, .tolerant = options->tolerant};
    FY_NEED(fy_endings_find(&graph->endings, engine), error);
    fy_exploration_options exploring = {options->threads, options->budget, options->filter, add_nodes,
                                        add_edges,        graph,           options->root};
    return fy_exploration_start(&graph->exploration, engine, &exploring, error);
}

void fy_graph_free(fy_graph *graph) {
    fy_exploration_free(&graph->exploration);
    fy_endings_free(&graph->endings);
    fy_map_free(&graph->idle_moves);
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
