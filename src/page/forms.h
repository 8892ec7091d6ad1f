/* The two forms in which a game goes into a page, and their parts. */
#ifndef FY_PAGE_FORMS_H
#define FY_PAGE_FORMS_H

#include "page/catalog.h"
#include "page/page.h"
#include "search/chance/expectation.h"
#include "search/graph/graph.h"

/* What a search for the solution may take, if there is no time limit. The page is made whether or not it finds one. */
#define FY_PAGE_SOLVING_SECONDS 5.0

/* One try at a form. */
typedef struct {
    const fy_page_options *options;
    fy_catalog catalog;
    json_t *data;
    fy_page_report *report;
    size_t most_edges; /* Of a table. */
    fy_budget budget;  /* For finding whether the game fits the form. */
} fy_page;

/* Half of what is left of a budget or, if that has no deadline, so many seconds. */
fy_budget fy_budget_within(const fy_budget *budget, double seconds);

/* The context of each is a fy_page, whose catalog it starts afresh and to whose data it adds. FY_LIMIT if the game does
 * not fit the form. */
fy_engine_job fy_write_table, fy_write_circuit;

/* How to play a game in which no single line is best. It may not be moved once it is found. */
typedef struct {
    fy_budget budget;
    fy_model model;
    fy_expectation expectation; /* Without values if none was found. */
} fy_page_strategy;

/* For the game of a complete table. Free *strategy whatever the result. */
fy_status fy_page_strategy_find(fy_page_strategy *strategy, const fy_graph *graph, const fy_budget *budget,
                                fy_error *error);
void fy_page_strategy_free(fy_page_strategy *strategy);
/* The goal that a player can expect at a node of the table, or NAN if that depends on what it has seen. */
double fy_page_strategy_worth(const fy_page_strategy *strategy, const fy_graph *graph, uint32_t node, size_t player);
json_t *fy_json_page_strategy(const fy_page_strategy *strategy, const fy_graph *graph, fy_catalog *catalog);

typedef enum { FY_SHOWS_MARK, FY_SHOWS_LABEL, FY_SHOWS_PERCEPT, FY_SHOWS_FAULT, FY_SHOWS_COUNT } fy_showing;

typedef struct {
    fy_showing kind;
    int owner;  /* The move of a label, or the role of a percept. For a fault: 1 if it is in `sees`. */
    int number; /* In the catalog. */
} fy_readout_output;

/* Further gates on the facts and moves of a circuit, for what play itself never asks. */
typedef struct {
    fy_circuit gates;
    FY_VECTOR(fy_readout_output)
    outputs;             /* A move's labels are in the standard order, and the first that holds counts. */
    fy_u32_vector wires; /* By output. */
} fy_readout;

/* The catalog's moves are the circuit's. Free *readout whatever the result. */
fy_status fy_readout_ground(fy_readout *readout, const fy_circuit *circuit, fy_catalog *catalog,
                            const fy_budget *budget, fy_error *error);
void fy_readout_free(fy_readout *readout);

/* Appends the document, with the data and a title in it. */
fy_status fy_write_html(const fy_game *game, const fy_page_options *options, json_t *data, fy_text *out,
                        fy_error *error);

#endif
