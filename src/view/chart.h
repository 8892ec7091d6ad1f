/* A graph table that is small enough to draw, with what a picture needs beyond it. */
#ifndef FY_VIEW_CHART_H
#define FY_VIEW_CHART_H

#include "search/graph/graph.h"
#include "view/view.h"

/* Beyond these, Graphviz takes minutes over a picture that nobody could read. */
enum { FY_MAX_CHART_NODES = 3000, FY_MAX_CHART_EDGES = 15000, FY_MAX_CHART_ROUNDS = 100 };

typedef struct {
    uint32_t depth;             /* The most moves from the start, or UINT32_MAX. */
    const char *const *ignored; /* Names of facts. States that differ only in those are one node. */
    size_t ignored_count;
    bool every_round;                         /* Keeps each round of deepening, and not only the last. */
    bool without_utilities, without_solution; /* What a drawing leaves off. */
    unsigned threads;
    const fy_budget *budget;
} fy_chart_options;

typedef struct {
    fy_valuation worth; /* To the mover. It is called sure if it is exact. */
    bool on_line;       /* It is part of a shortest win or, with several roles, of best play. */
} fy_edge_value;

/* What takes the place of that in a game with chance or secrets. */
typedef struct {
    uint32_t rolls; /* Chance makes its part of the move 1 time in this many. */
    double utility; /* What the first player with a choice can expect, or else the first player. NAN if not known. */
} fy_edge_odds;

/* The table as it was after a round of deepening: its first so many nodes and edges. */
typedef struct {
    uint32_t depth;
    size_t nodes, edges, expanded;
    fy_edge_value *values;
    bool *lost; /* By node of a puzzle: it is not terminal, and it is proven that no win follows. */
} fy_round;

typedef enum { FY_NODE_INNER, FY_NODE_FRONTIER, FY_NODE_WIN, FY_NODE_DEAD_END } fy_node_class;

/* Set `options` in an otherwise zeroed chart, which may not be moved once it is built. */
typedef struct {
    fy_chart_options options;
    const fy_engine *engine;
    fy_graph graph;
    FY_VECTOR(fy_round) rounds;
    fy_edge_odds *odds;              /* By edge, or NULL. */
    FY_VECTOR(fy_term_vector) facts; /* By node, less those that are ignored. */
    bool acyclic;
    bool ignored_any;       /* Some fact has one of the names. */
    const fy_term *counter; /* The name of a fact that only counts moves, and keeps equal states apart; or NULL. */
    fy_viewer *viewer;
    fy_arena arena;
} fy_chart;

/* Its context is a fy_chart, which is to be freed before the engine whatever the result. FY_LIMIT if it is too large.
 */
fy_engine_job fy_chart_build;
void fy_chart_free(fy_chart *chart);

fy_node_class fy_chart_class(const fy_chart *chart, const fy_round *round, size_t node);

/* Appends the label of an edge's joint move. */
fy_status fy_chart_label_edge(fy_chart *chart, size_t edge, fy_text *out, fy_error *error);

/* Appends a round as a DOT graph. What only later rounds have is invisible, so that all are laid out alike. */
fy_status fy_chart_dot(fy_chart *chart, size_t round, fy_text *out, fy_error *error);

#endif
