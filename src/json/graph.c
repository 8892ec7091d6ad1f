#include "json/reports.h"

#include <math.h>

static const char *const outcome_names[] = {[FY_ENDS] = "ends", [FY_ESTIMATED] = "estimate", [FY_ENDLESS] = "endless"};

static const fy_round *last_round(const fy_chart *chart) {
    return &chart->rounds.items[chart->rounds.count - 1];
}

static json_t *json_node(const fy_chart *chart, size_t node, const char *label) {
    const fy_graph *graph = &chart->graph;
    const fy_term_vector *facts = &chart->facts.items[node];
    bool terminal = graph->nodes.items[node].terminal;
    fy_node_class class = fy_chart_class(chart, last_round(chart), node);
    return json_pack("{sI ss so sb sb sb sb sb sI so}", "id", (json_int_t)node, "label", label, "state",
                     fy_json_term_set(chart->engine->game, facts->items, facts->count), "terminal", terminal,
                     "dead_end", class == FY_NODE_DEAD_END, "win", class == FY_NODE_WIN, "lost",
                     last_round(chart)->lost[node], "frontier", class == FY_NODE_FRONTIER, "depth",
                     (json_int_t)fy_exploration_depth_of(&graph->exploration, (uint32_t)node), "goals",
                     terminal ? fy_json_integers(&graph->goals.items[node * graph->roles], graph->roles) : json_null());
}

static json_t *json_edge(const fy_chart *chart, size_t index, const char *label) {
    const fy_graph_edge *edge = &chart->graph.edges.items[index];
    const fy_edge_value *value = &last_round(chart)->values[index];
    json_t *object = json_pack(
        "{sI so sI si sI ss ss sb sb}", "parent", (json_int_t)edge->parent, "move",
        fy_json_joint_move(chart->engine, fy_graph_moves(&chart->graph, index)), "child", (json_int_t)edge->child,
        "utility", (int)value->worth.utility, "distance", (json_int_t)value->worth.distance, "label", label, "outcome",
        outcome_names[value->worth.outcome], "sure", value->worth.exact, "on_line", value->on_line);
    if (!chart->odds)
        return object;
    const fy_edge_odds *odds = &chart->odds[index];
    object = fy_json_set(object, "utility", isnan(odds->utility) ? json_null() : json_real(odds->utility));
    object = fy_json_set(object, "distance", json_null());
    object = fy_json_set(object, "outcome", json_string("expected"));
    return fy_json_set(object, "probability", json_real(1.0 / odds->rolls));
}

fy_status fy_json_chart(fy_chart *chart, json_t **report, fy_error *error) {
    json_t *nodes = json_array(), *edges = json_array();
    fy_text label = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < chart->graph.nodes.count; i++) {
        fy_text_truncate(&label, 0);
        status = fy_label_state(chart->viewer, &chart->facts.items[i], &label, error);
        nodes = fy_json_append(nodes, json_node(chart, i, fy_text_string(&label)));
    }
    for (size_t i = 0; status == FY_OK && i < chart->graph.edges.count; i++) {
        fy_text_truncate(&label, 0);
        status = fy_chart_label_edge(chart, i, &label, error);
        edges = fy_json_append(edges, json_edge(chart, i, fy_text_string(&label)));
    }
    fy_text_free(&label);
    *report = json_pack("{sb sb so so}", "acyclic", chart->acyclic, "complete", fy_graph_complete(&chart->graph),
                        "nodes", nodes, "edges", edges);
    if (status != FY_OK)
        json_decref(*report);
    return status;
}
