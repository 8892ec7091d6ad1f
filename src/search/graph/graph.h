/* The graph table: the states near a root and every edge between them. Values are kept on the edges, since
 * in a graph with cycles a value on a state would let a player walk back to where it came from. */
#ifndef FY_SEARCH_GRAPH_GRAPH_H
#define FY_SEARCH_GRAPH_GRAPH_H

#include "base/map.h"
#include "search/core/breadth_first.h"
#include "search/core/valuation.h"

#define FY_NO_EDGE UINT32_MAX

/* A row of the table, which is kept small. fy_graph_valuation reads it, and the last four are as in the result. */
typedef struct {
    uint32_t parent, child;
    uint32_t distance;
    uint8_t outcome;
    bool proven, exact;
} fy_graph_edge;

typedef struct {
    uint32_t first_edge, edge_count; /* None until it is expanded. */
    uint32_t best_edge;              /* FY_NO_EDGE if it has none. */
    uint32_t mover;                  /* The role whose turn it is; the first, if several have a choice. */
    bool terminal;
    bool stuck;        /* It is not terminal, yet some role has no move. */
    bool simultaneous; /* More than one role has a choice. */
    bool proven;       /* No deeper table could change its utilities. */
    bool exact;        /* Nor its distance. */
} fy_graph_node;

typedef struct {
    unsigned threads;
    const fy_budget *budget;
    fy_fact_filter filter;
    bool blind;           /* Skips the rules' estimates, which are slow, and takes the utility of FY_ENDLESS instead. */
    bool tolerant;        /* An ending with several goals for a role is no error, though nothing is proven after it. */
    const uint64_t *root; /* NULL for the engine's start. */
} fy_graph_options;

/* A graph may not be moved once it is started. */
typedef struct {
    fy_exploration exploration; /* Node i is its state i. Deepening it grows the table, which can be valued after
                                   FY_STOPPED too. */
    size_t roles;
    fy_endings endings;
    bool blind, tolerant;
    bool ambiguous;    /* Some ending has several goals for a role. */
    bool simultaneous; /* Some node is, and so nothing is proven. */
    FY_VECTOR(fy_graph_node) nodes;
    FY_VECTOR(fy_graph_edge) edges; /* By parent, then in dictionary order of the roles' moves. */
    fy_int_vector goals;            /* By node, then role. 0 unless terminal. */
    fy_u32_vector moves;            /* By edge, then role. */
    fy_int_vector utilities;        /* By edge, then role. */
    fy_map idle_moves;              /* Each has been a role's only move while another role had a choice. */
} fy_graph;

/* Makes a table of the root alone. Free *graph whatever the result. */
fy_status fy_graph_start(fy_graph *graph, const fy_engine *engine, const fy_graph_options *options, fy_error *error);
void fy_graph_free(fy_graph *graph);

/* Whether the table has every edge of the game. */
bool fy_graph_complete(const fy_graph *graph);

/* Gives every edge its utilities, distance and outcome, and every node its mover and best edge. Call it after any round
 * of deepening whose values are wanted. It finishes even if the budget is spent, though then without estimates. */
fy_status fy_graph_value(fy_graph *graph, fy_error *error);

/* The slow way, which fy_graph_value takes for cycles among roles whose interests are not simply opposed. The table is
 * complete, its edges into leaves have their values, and all others are endless. The values that it leaves mean nothing
 * unless *converged: roles that each wait for the other to end the game never settle. */
fy_status fy_graph_induce(fy_graph *graph, bool *converged, fy_error *error);

fy_valuation fy_graph_valuation(const fy_graph *graph, size_t role, size_t edge);
/* fy_valuation_compare for two edges. */
int fy_graph_compare(const fy_graph *graph, size_t role, uint32_t left, uint32_t right);

/* The first of the edges that a node's mover likes best. The node has edges. */
uint32_t fy_graph_favourite(const fy_graph *graph, const fy_graph_node *node);

/* The mover where nobody has a choice. No move's name means anything, so it is the first role whose move is not idle.
 */
uint32_t fy_graph_forced_mover(const fy_graph *graph, uint32_t edge);

/* The number of moves that a role has at a node; 0 if the node has no edges. */
uint32_t fy_graph_move_count(const fy_graph *graph, uint32_t number, size_t role);
/* Sets edges[i] to the edge that a role likes least among those on which it makes its move i. The node has edges. */
void fy_graph_worst_cases(const fy_graph *graph, uint32_t number, size_t role, uint32_t *edges);

static inline const fy_move *fy_graph_moves(const fy_graph *graph, size_t edge) {
    return graph->moves.items + edge * graph->roles;
}

static inline const int *fy_graph_utilities(const fy_graph *graph, size_t edge) {
    return graph->utilities.items + edge * graph->roles;
}

#endif
