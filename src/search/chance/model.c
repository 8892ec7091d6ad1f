#include "search/chance/model.h"

#include "search/core/ambiguity.h"
#include "search/core/expand.h"

static size_t own_bytes(const fy_model *model) {
    return model->nodes.capacity * sizeof(fy_model_node) + model->percepts.capacity * sizeof(const fy_term *) +
           (model->goals.capacity + model->first_move.capacity + model->moves.capacity + model->children.capacity) *
               sizeof(uint32_t);
}

fy_status fy_model_afford(const fy_model *model, size_t bytes, fy_error *error) {
    const fy_budget *budget = model->exploration.options.budget;
    FY_TRY(fy_budget_check(budget, error));
    return fy_budget_check_memory(budget, fy_exploration_bytes(&model->exploration) + bytes, error);
}

static fy_status note_ending(fy_model *model, const fy_discovery *discovery, size_t index, fy_error *error) {
    int *goals = model->goals.items + (discovery->first + index) * model->roles;
    int64_t sum = 0;
    for (size_t player = 0; player < model->players; player++) {
        size_t role = fy_player_role(model->game, player);
        model->ambiguous |= discovery->survey->goal_counts.items[index * model->roles + role] > 1;
        if (!discovery->survey->terminal.items[index])
            goals[role] = fy_stuck_utility(model->players);
        sum += goals[role];
    }
    if (model->ambiguous && !model->tolerant)
        FY_TRY(fy_refuse_ambiguous_in(model->exploration.engine, discovery->states, discovery->survey, error));
    model->least_sum = model->has_ending ? FY_MIN(model->least_sum, sum) : sum;
    model->most_sum = model->has_ending ? FY_MAX(model->most_sum, sum) : sum;
    model->has_ending = true;
    fy_goal_range_include(&model->seen, goals[fy_player_role(model->game, 0)]);
    return FY_OK;
}

static fy_status add_nodes(void *context, const fy_discovery *discovery, fy_error *error) {
    fy_model *model = context;
    const fy_survey *survey = discovery->survey;
    size_t places = discovery->count * model->roles, moves = survey->first_move.items[places];
    FY_NEED(FY_APPEND(&model->goals, survey->goals.items, places), error);
    for (size_t place = 1; place <= places; place++)
        FY_NEED(FY_PUSH(&model->first_move, (uint32_t)model->moves.count + survey->first_move.items[place]), error);
    FY_NEED(moves == 0 || FY_APPEND(&model->moves, survey->moves.items, moves), error);
    for (uint32_t i = 0; i < discovery->count; i++) {
        bool ends = fy_choice_count(survey, model->roles, i) == 0;
        FY_NEED(FY_PUSH(&model->nodes, (fy_model_node){.ends = ends}), error);
        if (ends)
            FY_TRY(note_ending(model, discovery, i, error));
        size_t choosers = 0;
        for (size_t player = 0; !ends && player < model->players; player++)
            choosers += fy_model_move_count(model, discovery->first + i, fy_player_role(model->game, player)) > 1;
        model->simultaneous |= choosers > 1;
    }
    model->exploration.extra_bytes = own_bytes(model);
    return FY_OK;
}

/* A player who is asked to move knows that the game goes on, so it need not be able to tell endings apart. */
static fy_status look_for_secrets(fy_model *model, uint32_t number, size_t role, fy_error *error) {
    const fy_model_node *node = &model->nodes.items[number];
    fy_map_clear(&model->outcomes);
    for (uint32_t choice = 0; choice < node->edge_count && !model->hidden; choice++) {
        size_t edge = node->first_edge + choice, child = model->children.items[edge];
        if (model->nodes.items[child].ends)
            continue;
        uint64_t move = fy_model_move_made(model, number, choice, role);
        fy_map_entry *outcome =
            fy_map_insert(&model->outcomes, (move + 1) << 32 | model->percepts.items[edge * model->roles + role]->id);
        FY_NEED(outcome, error);
        model->hidden = outcome->index != 0 && outcome->index != child + 1;
        outcome->index = child + 1;
    }
    return FY_OK;
}

static fy_status add_percepts(fy_model *model, const fy_links *links, fy_error *error) {
    size_t words = model->exploration.engine->state_words, first = model->children.count * model->roles;
    model->sources.count = 0;
    for (size_t i = 0; i < links->count; i++)
        FY_NEED(FY_APPEND(&model->sources, fy_exploration_state(&model->exploration, links->parents[i]), words), error);
    FY_NEED(FY_RESIZE(&model->percepts, first + links->count * model->roles), error);
    return fy_machine_percepts(model->machine, model->sources.items, links->moves, links->count,
                               model->percepts.items + first, error);
}

static fy_status add_edges(void *context, const fy_links *links, fy_error *error) {
    fy_model *model = context;
    size_t first = model->children.count;
    model->exploration.full = first + links->count > FY_MIN(model->most_edges, FY_NONE / model->roles);
    if (model->exploration.full)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the table of edges is full");
    if (model->game->has_percepts)
        FY_TRY(add_percepts(model, links, error));
    FY_NEED(FY_APPEND(&model->children, links->children, links->count), error);
    for (size_t i = 0; i < links->count; i++) {
        fy_model_node *parent = &model->nodes.items[links->parents[i]];
        if (parent->edge_count++ == 0)
            parent->first_edge = (uint32_t)(first + i);
        bool last = i + 1 == links->count || links->parents[i + 1] != links->parents[i];
        for (size_t player = 0; last && model->game->has_percepts && player < model->players; player++)
            FY_TRY(look_for_secrets(model, links->parents[i], fy_player_role(model->game, player), error));
    }
    model->exploration.extra_bytes = own_bytes(model);
    return FY_OK;
}

fy_status fy_model_start(fy_model *model, const fy_engine *engine, const fy_model_options *options, fy_error *error) {
    size_t players = fy_player_count(engine->game);
    *model = (fy_model){.game = engine->game,
                        .roles = engine->roles,
                        .players = players,
                        .tolerant = options->tolerant,
                        .seen = {fy_stuck_utility(players), fy_stuck_utility(players)},
                        .machine = fy_machine_new(engine, 0, options->budget)};
    FY_NEED(model->machine && FY_PUSH(&model->first_move, 0), error);
    fy_exploration_options exploring = {.budget = options->budget,
                                        .filter = options->filter,
                                        .discovered = add_nodes,
                                        .linked = add_edges,
                                        .context = model,
                                        .root = options->root};
    return fy_exploration_start(&model->exploration, engine, &exploring, error);
}

void fy_model_free(fy_model *model) {
    fy_exploration_free(&model->exploration);
    fy_machine_free(model->machine);
    fy_map_free(&model->outcomes);
    free(model->nodes.items);
    free(model->goals.items);
    free(model->first_move.items);
    free(model->moves.items);
    free(model->children.items);
    free((void *)model->percepts.items);
    free(model->sources.items);
    *model = (fy_model){0};
}

fy_status fy_model_grow(fy_model *model, size_t edges, size_t most_edges, uint32_t depth, fy_error *error) {
    fy_exploration *exploration = &model->exploration;
    model->most_edges = most_edges;
    while (model->children.count < edges && exploration->depth < depth && !fy_exploration_complete(exploration))
        FY_TRY(fy_exploration_step(exploration, error));
    return FY_OK;
}

bool fy_model_complete(const fy_model *model) {
    for (size_t node = model->exploration.expanded; node < model->nodes.count; node++)
        if (!model->nodes.items[node].ends)
            return false;
    return true;
}

uint32_t fy_model_find(const fy_model *model, const uint64_t *state) {
    uint32_t number;
    fy_merged_find(&model->exploration.states, state, 1, &number);
    return number < model->nodes.count ? number : FY_NONE;
}

uint32_t fy_model_stride(const fy_model *model, uint32_t node, size_t role) {
    uint32_t stride = 1;
    for (size_t later = model->roles - 1; later > role; later--)
        stride *= fy_model_move_count(model, node, later);
    return stride;
}

uint32_t fy_model_move_made(const fy_model *model, uint32_t node, uint32_t choice, size_t role) {
    uint32_t count = fy_model_move_count(model, node, role);
    return count == 1 ? 0 : choice / fy_model_stride(model, node, role) % count;
}
