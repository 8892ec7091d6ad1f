/* The solved strategy of a small game with chance, secrets or simultaneous moves. */
#include "page/forms.h"

#include <math.h>

enum { MOST_MOVES = 200000 }; /* Of all situations. A larger strategy would outweigh its table. */

fy_status fy_page_strategy_find(fy_page_strategy *strategy, const fy_graph *graph, const fy_budget *budget,
                                fy_error *error) {
    const fy_engine *engine = graph->exploration.engine;
    fy_expectation *expectation = &strategy->expectation;
    strategy->budget = fy_budget_within(budget, FY_PAGE_SOLVING_SECONDS);
    fy_model_options modelling = {.budget = &strategy->budget, .tolerant = true};
    fy_status status = fy_model_start(&strategy->model, engine, &modelling, error);
    if (status == FY_OK)
        status = fy_find_expectation(&strategy->model, &(fy_expectation_options){0}, expectation, error);
    if (expectation->strategy.moves.count > MOST_MOVES)
        fy_expectation_free(expectation);
    status = fy_budget_explain(budget, status, error);
    return status == FY_STOPPED ? FY_OK : status;
}

void fy_page_strategy_free(fy_page_strategy *strategy) {
    fy_expectation_free(&strategy->expectation);
    fy_model_free(&strategy->model);
}

/* In a strategy by state. NULL if the search did not come to the node. */
static const fy_situation *situation_at(const fy_page_strategy *found, const fy_graph *graph, uint32_t node,
                                        size_t player) {
    const fy_strategy *strategy = &found->expectation.strategy;
    uint32_t own = fy_model_find(&found->model, fy_exploration_state(&graph->exploration, node));
    size_t index = own * strategy->players + player;
    return own != FY_NONE && index < strategy->situations.count ? &strategy->situations.items[index] : NULL;
}

double fy_page_strategy_worth(const fy_page_strategy *strategy, const fy_graph *graph, uint32_t node, size_t player) {
    const fy_expectation *expectation = &strategy->expectation;
    if (expectation->values.count == 0 || !expectation->strategy.by_state)
        return NAN;
    if (graph->nodes.items[node].terminal)
        return graph->goals.items[node * graph->roles + fy_player_role(strategy->model.game, player)];
    const fy_situation *situation = situation_at(strategy, graph, node, player);
    if (!situation || situation->move_count == 0)
        return NAN;
    double worth = 0;
    for (uint32_t i = 0; i < situation->move_count; i++) {
        const fy_mixed_move *move = &expectation->strategy.moves.items[situation->first_move + i];
        worth += move->probability * move->utility;
    }
    return worth;
}

/* [move, probability, utility], followed by [percepts, situation] for each link, as one flat list. */
static json_t *json_move(const fy_strategy *strategy, size_t role, const fy_mixed_move *move, fy_catalog *catalog) {
    json_t *row = json_pack("[ifo]", fy_number_move(catalog, role, move->move), move->probability,
                            isfinite(move->utility) ? json_real(move->utility) : json_null());
    fy_term_vector percepts = {0};
    for (uint32_t at = move->first_link; at != FY_NONE; at = strategy->links.items[at].next_link) {
        percepts.count = 0;
        catalog->failed |= !fy_append_list(&percepts, strategy->links.items[at].percepts);
        row = fy_json_append(row, json_integer(fy_number_percept_list(catalog, &percepts)));
        row = fy_json_append(row, json_integer(strategy->links.items[at].situation));
    }
    free((void *)percepts.items);
    return row;
}

static json_t *json_situation(const fy_strategy *strategy, const fy_situation *situation, fy_catalog *catalog) {
    json_t *moves = json_array();
    bool needed = situation && (situation->move_count > 1 || !strategy->by_state);
    for (uint32_t i = 0; needed && i < situation->move_count; i++)
        moves = fy_json_append(
            moves, json_move(strategy, situation->role, &strategy->moves.items[situation->first_move + i], catalog));
    return moves;
}

json_t *fy_json_page_strategy(const fy_page_strategy *strategy, const fy_graph *graph, fy_catalog *catalog) {
    const fy_strategy *found = &strategy->expectation.strategy;
    size_t players = found->players, count = found->by_state ? graph->nodes.count * players : found->situations.count;
    json_t *situations = json_array();
    for (size_t i = 0; i < count; i++) {
        const fy_situation *situation = found->by_state
                                            ? situation_at(strategy, graph, (uint32_t)(i / players), i % players)
                                            : &found->situations.items[i];
        situations = fy_json_append(situations, json_situation(found, situation, catalog));
    }
    return json_pack("{sb sb so}", "byState", found->by_state, "solved", fy_expectation_solved(&strategy->expectation),
                     "situations", situations);
}
