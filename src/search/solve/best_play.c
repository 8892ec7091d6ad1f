/* Reads the lines of best play off a valued graph table. */
#include "search/solve/context.h"

fy_status fy_solve_record_best_play(fy_solve_context *context, const fy_graph *graph, fy_error *error) {
    const fy_graph_node *node = &graph->nodes.items[0];
    if (!node->terminal && (node->best_edge == FY_NO_EDGE || graph->edges.items[node->best_edge].outcome != FY_ENDS))
        return FY_OK;
    context->line.count = 0;
    for (; !node->terminal; node = &graph->nodes.items[graph->edges.items[node->best_edge].child])
        FY_NEED(fy_line_append(&context->line, context->engine, fy_graph_moves(graph, node->best_edge)), error);
    return fy_solve_record(context, "the graph table",
                           graph->goals.items + (size_t)(node - graph->nodes.items) * graph->roles, error);
}

/* The first of a node's edges, from `edge` on, that has the same value as its best. */
static uint32_t next_best(const fy_graph *graph, const fy_graph_node *node, uint32_t edge) {
    const int *best = fy_graph_utilities(graph, node->best_edge);
    for (; edge < node->first_edge + node->edge_count; edge++)
        if (fy_graph_compare(graph, node->mover, edge, node->best_edge) == 0 &&
            memcmp(fy_graph_utilities(graph, edge), best, graph->roles * sizeof *best) == 0)
            return edge;
    return FY_NO_EDGE;
}

/* Extends a path to a terminal state, and makes it the context's line. */
static fy_status complete_path(fy_solve_context *context, const fy_graph *graph, fy_u32_vector *path, fy_error *error) {
    context->line.count = 0;
    const fy_graph_node *node = graph->nodes.items;
    for (size_t ply = 0; !node->terminal; node = &graph->nodes.items[graph->edges.items[path->items[ply++]].child]) {
        FY_NEED(ply < path->count || FY_PUSH(path, next_best(graph, node, node->first_edge)), error);
        FY_NEED(fy_line_append(&context->line, context->engine, fy_graph_moves(graph, path->items[ply])), error);
    }
    return FY_OK;
}

/* Backs up to the last edge that has an alternative, and takes that. False if there is none. */
static bool vary_path(const fy_graph *graph, fy_u32_vector *path) {
    for (; path->count > 0; path->count--) {
        uint32_t *last = &path->items[path->count - 1];
        *last = next_best(graph, &graph->nodes.items[graph->edges.items[*last].parent], *last + 1);
        if (*last != FY_NO_EDGE)
            return true;
    }
    return false;
}

/* Whoever prints the lines needs far more memory for them than the solution does. */
enum { BYTES_A_MOVE = 256 };

static fy_status list_paths(fy_solve_context *context, const fy_graph *graph, fy_u32_vector *path, fy_error *error) {
    fy_solution *solution = context->solution;
    for (size_t count = 0;; count++) {
        FY_TRY(complete_path(context, graph, path, error));
        FY_TRY(fy_solve_confirm(context, context->line.items, error));
        solution->lines.count = count * context->line.count;
        FY_NEED(path->count == 0 || FY_APPEND(&solution->lines, context->line.items, context->line.count), error);
        solution->line_count = count + 1;
        solution->all = !vary_path(graph, path);
        if (solution->all)
            return FY_OK;
        FY_TRY(fy_budget_check(&context->budget, error));
        FY_TRY(fy_budget_check_memory(&context->budget, solution->lines.count * BYTES_A_MOVE, error));
        fy_solve_report(context, "listing lines");
    }
}

fy_status fy_solve_list_best_play(fy_solve_context *context, const fy_graph *graph, fy_error *error) {
    fy_u32_vector path = {0};
    fy_status status = list_paths(context, graph, &path, error);
    free(path.items);
    return status;
}
