/* A small game as its graph table. The evaluator says what each state shows, so any rules will do. */
#include "page/forms.h"

#include <math.h>

enum { MARKS_PER_EDGE = 8 }; /* A table may hold so many marks for each edge that it may have. */

/* How far an edge's value can be trusted, as web/src/table.js reads it. */
enum { UNPROVEN, PROVEN, EXACT, EXPECTED };

typedef struct {
    fy_page *page;
    const fy_game *game;
    fy_budget budget;
    fy_graph graph;
    bool by_strategy; /* The graph's own values mean nothing. */
    fy_page_strategy strategy;
    fy_eval *eval;
    fy_term_vector facts, moves, answers;
    fy_int_vector numbers;
    size_t marks;
} tabler;

static fy_status refuse(const tabler *self, fy_error *error) {
    return fy_fail(error, FY_LIMIT, FY_NOWHERE, "it has more than %zu moves between its states",
                   self->page->most_edges);
}

static fy_status explore(tabler *self, const fy_engine *engine, fy_error *error) {
    const fy_page_options *options = self->page->options;
    fy_graph *graph = &self->graph;
    self->budget = self->page->budget;
    fy_graph_options growing = {.threads = options->threads, .budget = &self->budget, .tolerant = true};
    fy_status status = fy_graph_start(graph, engine, &growing, error);
    while (status == FY_OK && !fy_exploration_complete(&graph->exploration) &&
           graph->edges.count <= self->page->most_edges)
        status = fy_exploration_step(&graph->exploration, error);
    FY_TRY(status);
    self->budget = *options->budget;
    return graph->edges.count > self->page->most_edges ? refuse(self, error) : fy_graph_value(graph, error);
}

static int take_numbers(tabler *self) {
    int list = fy_number_list(&self->page->catalog, self->numbers.items, self->numbers.count);
    self->numbers.count = 0;
    return list;
}

static void add_number(tabler *self, int number) {
    self->page->catalog.failed |= !FY_PUSH(&self->numbers, number);
}

static fy_status number_picture(tabler *self, int *picture, fy_error *error) {
    fy_catalog *catalog = &self->page->catalog;
    const fy_view *view = NULL;
    FY_TRY(fy_view_state(catalog->viewer, &self->facts, &view, error));
    for (size_t i = 0; i < view->marks->count; i++)
        add_number(self, fy_number_mark(catalog, view->marks->items[i]));
    for (size_t i = 0; fy_viewer_guess(catalog->viewer) && i < view->rest.count; i++)
        add_number(self, fy_number_fact(catalog, view->rest.items[i]));
    size_t count = self->numbers.count, lists = catalog->lists.terms.count;
    *picture = take_numbers(self);
    self->marks += catalog->lists.terms.count > lists ? count : 0;
    if (self->marks > MARKS_PER_EDGE * self->page->most_edges)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "its states have too much on their boards to list");
    return FY_OK;
}

/* Each role's move, then its label or -1, and in a game with secrets then the list of its percepts. */
static fy_status number_turn(tabler *self, size_t edge, int *turn, fy_error *error) {
    fy_catalog *catalog = &self->page->catalog;
    const fy_term_vector *roles = &self->game->roles;
    for (size_t role = 0; role < roles->count; role++) {
        self->moves.items[role] =
            fy_engine_move_term(self->graph.exploration.engine, fy_graph_moves(&self->graph, edge)[role]);
        add_number(self, fy_number_move(catalog, role, self->moves.items[role]));
    }
    FY_TRY(fy_eval_set_moves(self->eval, roles->items, self->moves.items, 0, error));
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_eval_ask(self->eval, FY_MOVE_LABEL, self->moves.items[role], &self->answers, error));
        fy_terms_sort(self->answers.items, self->answers.count);
        add_number(self, self->answers.count > 0 ? fy_number_label(catalog, self->answers.items[0]) : -1);
    }
    FY_TRY(fy_eval_set_moves(self->eval, roles->items, self->moves.items, roles->count, error));
    for (size_t role = 0; self->game->has_percepts && role < roles->count; role++) {
        self->answers.count = 0;
        if (role != self->game->chance)
            FY_TRY(fy_eval_ask(self->eval, FY_SEES, roles->items[role], &self->answers, error));
        add_number(self, fy_number_percept_list(catalog, &self->answers));
    }
    *turn = take_numbers(self);
    return FY_OK;
}

/* The list [role, utility, distance, trust, whether it is best], or -1 if the edge has no value. */
static int number_value(tabler *self, const fy_graph_node *node, uint32_t edge) {
    const fy_graph *graph = &self->graph;
    fy_catalog *catalog = &self->page->catalog;
    if (self->by_strategy) {
        size_t player = node->mover == self->game->chance ? 0 : node->mover - (node->mover > self->game->chance);
        double worth = fy_page_strategy_worth(&self->strategy, graph, graph->edges.items[edge].child, player);
        if (isnan(worth))
            return -1;
        return fy_number_list(catalog,
                              (int[]){(int)fy_player_role(self->game, player), (int)lround(worth), 0, EXPECTED, 0}, 5);
    }
    fy_valuation value = fy_graph_valuation(graph, node->mover, edge);
    int trust = value.exact ? EXACT : value.proven ? PROVEN : UNPROVEN;
    bool best = fy_graph_compare(graph, node->mover, edge, node->best_edge) >= 0;
    return fy_number_list(catalog, (int[]){(int)node->mover, (int)value.utility, (int)value.distance, trust, best}, 5);
}

/* [picture, goals or -1], and then [turn, child, value] for each edge, as one flat list. */
static fy_status add_state(tabler *self, uint32_t number, json_t *states, fy_error *error) {
    const fy_graph *graph = &self->graph;
    const fy_graph_node *node = &graph->nodes.items[number];
    FY_TRY(fy_budget_check(&self->budget, error));
    FY_TRY(fy_engine_unpack(graph->exploration.engine, fy_exploration_state(&graph->exploration, number), &self->facts,
                            error));
    int picture = 0, turn = 0;
    FY_TRY(number_picture(self, &picture, error));
    int goals = node->terminal
                    ? fy_number_list(&self->page->catalog, &graph->goals.items[number * graph->roles], graph->roles)
                    : -1;
    json_t *state = json_pack("[ii]", picture, goals);
    FY_NEED(json_array_append_new(states, state) == 0, error);
    FY_TRY(fy_eval_set_state(self->eval, self->facts.items, self->facts.count, error));
    for (uint32_t edge = node->first_edge; edge < node->first_edge + node->edge_count; edge++) {
        FY_TRY(number_turn(self, edge, &turn, error));
        const int numbers[] = {turn, (int)graph->edges.items[edge].child, number_value(self, node, edge)};
        for (size_t i = 0; i < FY_COUNT(numbers); i++)
            FY_NEED(json_array_append_new(state, json_integer(numbers[i])) == 0, error);
    }
    return FY_OK;
}

static fy_status tabulate(tabler *self, const fy_engine *engine, fy_error *error) {
    fy_page *page = self->page;
    FY_TRY(explore(self, engine, error));
    self->by_strategy = self->graph.simultaneous || fy_has_chance_or_secrets(self->game);
    if (self->by_strategy)
        FY_TRY(fy_page_strategy_find(&self->strategy, &self->graph, page->options->budget, error));
    FY_NEED((self->eval = fy_game_evaluator(self->game)) && FY_RESIZE(&self->moves, engine->roles), error);
    fy_eval_set_budget(self->eval, &self->budget);
    json_t *states = json_array();
    FY_NEED(json_object_set_new(page->data, "table", states) == 0, error);
    for (uint32_t node = 0; node < self->graph.nodes.count; node++)
        FY_TRY(add_state(self, node, states, error));
    if (self->strategy.expectation.values.count > 0)
        FY_NEED(json_object_set_new(page->data, "strategy",
                                    fy_json_page_strategy(&self->strategy, &self->graph, &page->catalog)) == 0,
                error);
    *page->report = (fy_page_report){.states = self->graph.nodes.count,
                                     .solved = self->by_strategy ? fy_expectation_solved(&self->strategy.expectation)
                                                                 : self->graph.nodes.items[0].proven};
    return FY_OK;
}

fy_status fy_write_table(const fy_engine *engine, void *context, fy_error *error) {
    tabler self = {.page = context, .game = engine->game};
    fy_catalog_clear(&self.page->catalog);
    fy_status status = tabulate(&self, engine, error);
    fy_page_strategy_free(&self.strategy);
    fy_graph_free(&self.graph);
    fy_eval_free(self.eval);
    free((void *)self.facts.items);
    free((void *)self.moves.items);
    free((void *)self.answers.items);
    free(self.numbers.items);
    return status;
}
