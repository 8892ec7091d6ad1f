#include "search/chance/strategy.h"

size_t fy_strategy_bytes(const fy_strategy *strategy) {
    return strategy->situations.capacity * sizeof(fy_situation) + strategy->moves.capacity * sizeof(fy_mixed_move) +
           strategy->links.capacity * sizeof(fy_situation_link) +
           strategy->link_targets.capacity * sizeof(fy_map_entry);
}

bool fy_strategy_add(fy_strategy *strategy, size_t role) {
    return FY_PUSH(&strategy->situations, (fy_situation){.role = (uint32_t)role});
}

bool fy_strategy_add_moves(fy_strategy *strategy, uint32_t situation, const fy_model *model, uint32_t node) {
    fy_situation *own = &strategy->situations.items[situation];
    own->first_move = (uint32_t)strategy->moves.count;
    for (; own->move_count < fy_model_move_count(model, node, own->role); own->move_count++) {
        fy_mixed_move move = {fy_model_move(model, node, own->role, own->move_count), .first_link = FY_NONE};
        if (!FY_PUSH(&strategy->moves, move))
            return false;
    }
    return true;
}

bool fy_strategy_fits(const fy_strategy *strategy, uint32_t situation, const fy_model *model, uint32_t node) {
    const fy_situation *own = &strategy->situations.items[situation];
    bool fits = own->move_count == fy_model_move_count(model, node, own->role);
    for (uint32_t i = 0; fits && i < own->move_count; i++)
        fits = strategy->moves.items[own->first_move + i].move == fy_model_move(model, node, own->role, i);
    return fits;
}

static uint64_t link_key(uint32_t move, const fy_term *percepts) {
    return ((uint64_t)move + 1) << 32 | percepts->id;
}

bool fy_strategy_link(fy_strategy *strategy, uint32_t move, const fy_term *percepts, uint32_t situation) {
    uint32_t *first = &strategy->moves.items[move].first_link;
    fy_map_entry *target = fy_map_insert(&strategy->link_targets, link_key(move, percepts));
    if (!target || !FY_PUSH(&strategy->links, (fy_situation_link){percepts, situation, *first}))
        return false;
    target->index = situation;
    *first = (uint32_t)strategy->links.count - 1;
    return true;
}

uint32_t fy_strategy_follow(const fy_strategy *strategy, uint32_t move, const fy_term *percepts) {
    const fy_map_entry *target = fy_map_find(&strategy->link_targets, link_key(move, percepts));
    return target ? (uint32_t)target->index : FY_NONE;
}

static uint32_t next_node(const fy_model *model, uint32_t number, size_t role, fy_observation seen) {
    const fy_model_node *node = &model->nodes.items[number];
    for (uint32_t choice = 0; choice < node->edge_count; choice++) {
        size_t edge = node->first_edge + choice;
        if (model->percepts.items[edge * model->roles + role] == seen.percepts &&
            fy_model_move(model, number, role, fy_model_move_made(model, number, choice, role)) == seen.move &&
            !model->nodes.items[model->children.items[edge]].ends)
            return model->children.items[edge];
    }
    return FY_NONE;
}

static uint32_t next_situation(const fy_strategy *strategy, uint32_t situation, fy_observation seen) {
    const fy_situation *own = &strategy->situations.items[situation];
    for (uint32_t move = own->first_move; move < own->first_move + own->move_count; move++)
        if (strategy->moves.items[move].move == seen.move)
            return fy_strategy_follow(strategy, move, seen.percepts);
    return FY_NONE;
}

uint32_t fy_strategy_locate(const fy_strategy *strategy, const fy_model *model, size_t role,
                            const fy_knowledge *knowledge) {
    uint32_t player = (uint32_t)(role - (role > model->game->chance)), at = strategy->by_state ? 0 : player;
    for (size_t step = 0; step < knowledge->count && at != FY_NONE; step++) {
        fy_observation seen = knowledge->items[step];
        if (!seen.percepts || !model->game->has_percepts)
            return FY_NONE;
        at = strategy->by_state ? next_node(model, at, role, seen) : next_situation(strategy, at, seen);
    }
    return strategy->by_state && at != FY_NONE ? at * (uint32_t)strategy->players + player : at;
}

fy_status fy_strategy_name_states(fy_strategy *strategy, const fy_model *model, size_t most, fy_error *error) {
    fy_term_vector facts = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && strategy->by_state && most > 0 && i < strategy->situations.count; i++) {
        fy_situation *situation = &strategy->situations.items[i];
        if (situation->move_count < 2)
            continue;
        const uint64_t *state = fy_exploration_state(&model->exploration, (uint32_t)(i / strategy->players));
        status = fy_engine_unpack(model->exploration.engine, state, &facts, error);
        if (status == FY_OK && !(situation->facts = fy_list(model->game->terms, facts.count, facts.items)))
            status = fy_out_of_memory(error);
        most--;
    }
    free((void *)facts.items);
    return status;
}
