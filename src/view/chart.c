#include "view/chart.h"

#include "game/winner.h"
#include "search/chance/prospects.h"
#include "search/core/counter.h"
#include "search/core/relevance.h"

#include <strings.h>

static bool is_ignored(const void *context, const fy_term *fact) {
    const fy_chart *chart = context;
    const fy_term *name = fy_functor(fact);
    int (*compare)(const char *, const char *) =
        chart->engine->game->program.syntax == FY_SYNTAX_KIF ? strcasecmp : strcmp;
    for (size_t i = 0; name->kind == FY_ATOM && i < chart->options.ignored_count; i++)
        if (compare(name->name, chart->options.ignored[i]) == 0)
            return true;
    return false;
}

fy_node_class fy_chart_class(const fy_chart *chart, const fy_round *round, size_t node) {
    const fy_graph *graph = &chart->graph;
    if (!graph->nodes.items[node].terminal && !graph->nodes.items[node].stuck)
        return node < round->expanded ? FY_NODE_INNER : FY_NODE_FRONTIER;
    for (size_t role = 0; role < graph->roles; role++)
        if (role != chart->engine->game->chance && graph->goals.items[node * graph->roles + role] >= FY_WIN)
            return FY_NODE_WIN;
    return FY_NODE_DEAD_END;
}

/* The same result, for every role, after as many moves. */
static bool is_as_good(const fy_graph *graph, const fy_edge_value *values, uint32_t edge, uint32_t best) {
    const fy_valuation *worth = &values[edge].worth, *wanted = &values[best].worth;
    return worth->outcome == FY_ENDS && worth->distance == wanted->distance && (graph->roles == 1 || worth->exact) &&
           memcmp(fy_graph_utilities(graph, edge), fy_graph_utilities(graph, best), graph->roles * sizeof(int)) == 0;
}

static void mark_lines_from(const fy_graph *graph, const fy_graph_node *node, fy_edge_value *values) {
    for (uint32_t edge = node->first_edge; edge < node->first_edge + node->edge_count; edge++) {
        if (values[edge].on_line || (edge != node->best_edge && !is_as_good(graph, values, edge, node->best_edge)))
            continue;
        values[edge].on_line = true;
        mark_lines_from(graph, &graph->nodes.items[graph->edges.items[edge].child], values);
    }
}

static void mark_lines(const fy_graph *graph, fy_edge_value *values) {
    uint32_t edge = graph->nodes.items[0].best_edge;
    if (edge != FY_NO_EDGE && values[edge].worth.outcome == FY_ENDS &&
        (graph->roles == 1 ? values[edge].worth.utility >= FY_WIN : graph->nodes.items[0].exact))
        mark_lines_from(graph, &graph->nodes.items[0], values);
}

/* A state is lost unless it leads to a win, or to the frontier, beyond which there may be one. */
static void mark_lost(const fy_chart *chart, const fy_round *round) {
    const fy_graph *graph = &chart->graph;
    for (size_t node = 0; node < round->nodes; node++) {
        fy_node_class class = fy_chart_class(chart, round, node);
        round->lost[node] = class == FY_NODE_INNER || class == FY_NODE_DEAD_END;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = round->edges; i-- > 0;) {
            const fy_graph_edge *edge = &graph->edges.items[i];
            changed |= round->lost[edge->parent] && !round->lost[edge->child];
            round->lost[edge->parent] &= round->lost[edge->child];
        }
    }
    for (size_t node = 0; node < round->nodes; node++)
        round->lost[node] &= !graph->nodes.items[node].terminal;
}

static fy_status keep_round(fy_chart *chart, uint32_t depth, fy_error *error) {
    fy_graph *graph = &chart->graph;
    FY_TRY(fy_graph_value(graph, error));
    FY_TRY(fy_budget_check(chart->options.budget, error)); /* Or the estimates may be missing. */
    fy_round round = {depth,
                      graph->nodes.count,
                      graph->edges.count,
                      graph->exploration.expanded,
                      FY_NEW(&chart->arena, fy_edge_value, graph->edges.count),
                      FY_NEW(&chart->arena, bool, graph->nodes.count)};
    FY_NEED(round.values && round.lost && FY_PUSH(&chart->rounds, round), error);
    for (size_t i = 0; i < round.edges; i++)
        round.values[i] = (fy_edge_value){
            fy_graph_valuation(graph, graph->nodes.items[graph->edges.items[i].parent].mover, i), false};
    mark_lines(graph, round.values);
    if (fy_is_puzzle(chart->engine->game) && graph->endings.provable)
        mark_lost(chart, &round);
    return FY_OK;
}

static fy_status refuse(uint32_t depth, int limit, const char *things, fy_error *error) {
    fy_fail(error, FY_LIMIT, FY_NOWHERE, "the graph is too large to draw: it has more than %d %s", limit, things);
    fy_suggest(error, "draw the start of it with --depth; up to --depth %u fits", depth);
    return FY_LIMIT;
}

/* Step by step, since one depth can be far too large. */
static fy_status deepen(fy_chart *chart, uint32_t depth, fy_error *error) {
    fy_graph *graph = &chart->graph;
    if (chart->rounds.count == FY_MAX_CHART_ROUNDS)
        return refuse(depth, FY_MAX_CHART_ROUNDS, "frames", error);
    while (graph->exploration.depth == depth && !fy_exploration_complete(&graph->exploration)) {
        FY_TRY(fy_exploration_step(&graph->exploration, error));
        if (graph->nodes.count > FY_MAX_CHART_NODES)
            return refuse(depth, FY_MAX_CHART_NODES, "nodes", error);
        if (graph->edges.count > FY_MAX_CHART_EDGES)
            return refuse(depth, FY_MAX_CHART_EDGES, "edges", error);
    }
    return FY_OK;
}

/* If play depends on an ignored fact, a node stands for states that have different futures, and nothing is proven. */
static fy_status doubt_merging(fy_chart *chart, fy_error *error) {
    fy_relevance relevance = {0};
    fy_status status = fy_find_relevance(&chart->engine->game->program, true, &relevance, error);
    for (size_t i = 0; i < relevance.patterns.count; i++)
        if (relevance.patterns.items[i]->kind == FY_VARIABLE || is_ignored(chart, relevance.patterns.items[i]))
            chart->graph.endings.provable = false;
    free((void *)relevance.patterns.items);
    return status;
}

static fy_status grow(fy_chart *chart, fy_error *error) {
    const fy_chart_options *options = &chart->options;
    fy_graph_options growing = {.threads = options->threads, .budget = options->budget};
    if (options->ignored_count > 0)
        growing.filter = (fy_fact_filter){is_ignored, chart};
    FY_TRY(fy_graph_start(&chart->graph, chart->engine, &growing, error));
    if (options->ignored_count > 0)
        FY_TRY(doubt_merging(chart, error));
    uint32_t depth = 0;
    for (; depth < options->depth && !fy_graph_complete(&chart->graph); depth++) {
        if (options->every_round)
            FY_TRY(keep_round(chart, depth, error));
        FY_TRY(deepen(chart, depth, error));
    }
    return keep_round(chart, depth, error);
}

static fy_status unpack_nodes(fy_chart *chart, fy_error *error) {
    for (uint32_t node = 0; node < FY_MIN(chart->graph.nodes.count, FY_MAX_CHART_NODES); node++) {
        FY_NEED(FY_PUSH(&chart->facts, (fy_term_vector){0}), error);
        fy_term_vector *facts = &chart->facts.items[node];
        FY_TRY(fy_engine_unpack(chart->engine, fy_exploration_state(&chart->graph.exploration, node), facts, error));
        size_t kept = 0;
        for (size_t i = 0; i < facts->count; i++)
            if (!is_ignored(chart, facts->items[i]))
                facts->items[kept++] = facts->items[i];
        chart->ignored_any |= kept < facts->count;
        facts->count = kept;
    }
    return FY_OK;
}

/* A graph is acyclic if it can be taken apart by removing nodes that nothing leads to. */
static fy_status find_cycles(fy_chart *chart, fy_error *error) {
    const fy_graph *graph = &chart->graph;
    uint32_t *in_degrees = FY_NEW(&chart->arena, uint32_t, graph->nodes.count);
    uint32_t *removed = FY_NEW(&chart->arena, uint32_t, graph->nodes.count);
    FY_NEED(in_degrees && removed, error);
    for (size_t i = 0; i < graph->edges.count; i++)
        in_degrees[graph->edges.items[i].child]++;
    size_t count = in_degrees[0] == 0;
    for (size_t i = 0; i < count; i++) {
        const fy_graph_node *node = &graph->nodes.items[removed[i]];
        for (uint32_t edge = node->first_edge; edge < node->first_edge + node->edge_count; edge++)
            if (--in_degrees[graph->edges.items[edge].child] == 0)
                removed[count++] = graph->edges.items[edge].child;
    }
    chart->acyclic = count == graph->nodes.count;
    return FY_OK;
}

static void read_odds(fy_chart *chart, const fy_prospects *prospects, uint32_t number) {
    const fy_game *game = chart->engine->game;
    const fy_graph_node *node = &chart->graph.nodes.items[number];
    size_t mover = 0;
    for (size_t player = fy_player_count(game); player-- > 0;)
        mover = fy_graph_move_count(&chart->graph, number, fy_player_role(game, player)) > 1 ? player : mover;
    uint32_t rolls = game->chance == FY_NO_ROLE ? 1 : fy_graph_move_count(&chart->graph, number, game->chance);
    const uint64_t *state = fy_exploration_state(&chart->graph.exploration, number);
    for (uint32_t choice = 0; choice < node->edge_count; choice++)
        chart->odds[node->first_edge + choice] = (fy_edge_odds){rolls, fy_prospect(prospects, state, choice, mover)};
}

static fy_status find_odds(fy_chart *chart, fy_error *error) {
    chart->odds = FY_NEW(&chart->arena, fy_edge_odds, chart->graph.edges.count);
    FY_NEED(chart->odds, error);
    fy_prospects prospects;
    fy_status status = fy_prospects_find(&prospects, chart->engine, chart->options.budget, error);
    for (uint32_t node = 0; status == FY_OK && node < chart->graph.nodes.count; node++)
        read_odds(chart, &prospects, node);
    fy_prospects_free(&prospects);
    return status;
}

fy_status fy_chart_build(const fy_engine *engine, void *context, fy_error *error) {
    fy_chart *chart = context;
    chart->engine = engine;
    fy_status grown = grow(chart, error);
    if (grown == FY_OK && fy_has_chance_or_secrets(engine->game))
        grown = find_odds(chart, error);
    if (grown == FY_HORIZON) {
        fy_chart_free(chart);
        return grown;
    }
    /* A counter is a likely reason for a graph to be too large. */
    if ((grown != FY_OK && grown != FY_LIMIT) || chart->graph.nodes.count == 0)
        return grown;
    FY_TRY(unpack_nodes(chart, error));
    FY_TRY(fy_find_counter(&chart->graph.exploration, &chart->counter, error));
    FY_TRY(grown);
    chart->viewer = fy_viewer_new(engine->game);
    return chart->viewer ? find_cycles(chart, error) : fy_out_of_memory(error);
}

void fy_chart_free(fy_chart *chart) {
    for (size_t i = 0; i < chart->facts.count; i++)
        free((void *)chart->facts.items[i].items);
    free(chart->facts.items);
    free(chart->rounds.items);
    fy_graph_free(&chart->graph);
    fy_viewer_free(chart->viewer);
    fy_arena_free(&chart->arena);
    *chart = (fy_chart){.options = chart->options};
}

fy_status fy_chart_label_edge(fy_chart *chart, size_t edge, fy_text *out, fy_error *error) {
    const uint64_t *parent = fy_exploration_state(&chart->graph.exploration, chart->graph.edges.items[edge].parent);
    fy_term_vector facts = {0}, moves = {0};
    fy_status status = fy_line_append(&moves, chart->engine, fy_graph_moves(&chart->graph, edge))
                           ? fy_engine_unpack(chart->engine, parent, &facts, error)
                           : fy_out_of_memory(error);
    if (status == FY_OK)
        status = fy_label_joint_move(chart->viewer, &facts, moves.items, out, error);
    free((void *)facts.items);
    free((void *)moves.items);
    return status;
}
