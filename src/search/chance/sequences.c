/* Walks the histories a step at a time. Those with the same state that neither player can tell apart go on as one. */
#include "search/chance/sequences.h"

#include <assert.h>

enum { SOLVING_MOVE_BYTES = 6 * sizeof(double), HISTORIES_A_POLL = 256 };

typedef struct {
    uint32_t node, situations[2], padding;
} history;

typedef struct {
    fy_states histories;
    fy_real_vector probabilities;
} layer;

typedef struct {
    fy_sequence_form *form;
    fy_trial *trial;
    const fy_model *model;
    size_t roles[2];
    fy_u32_vector parents; /* By situation: the sequence that leads to it. */
    layer now, next;
    size_t walked;
} walker;

static bool add_leaf(fy_leaf_vector *leaves, const uint32_t *sequences, double probability, double payoff) {
    assert(leaves->count <= leaves->capacity && (leaves->items || leaves->capacity == 0));
    fy_leaf *last = leaves->count > 0 ? &leaves->items[leaves->count - 1] : NULL;
    if (!last || last->sequences[0] != sequences[0] || last->sequences[1] != sequences[1])
        return FY_PUSH(leaves, (fy_leaf){{sequences[0], sequences[1]}, probability, probability * payoff});
    last->probability += probability;
    last->payoff += probability * payoff;
    return true;
}

static bool add_history(layer *into, history added, double probability) {
    uint64_t words[2];
    uint32_t number;
    memcpy(words, &added, sizeof words);
    if (!fy_states_add(&into->histories, words, 1, &number))
        return false;
    if (number == into->probabilities.count)
        return FY_PUSH(&into->probabilities, probability);
    into->probabilities.items[number] += probability;
    return true;
}

/* FY_NONE when memory runs out. */
static uint32_t situation_after(walker *self, int player, uint32_t sequence, size_t edge) {
    fy_strategy *strategy = &self->trial->strategy;
    const fy_term *percepts = self->model->percepts.items[edge * self->model->roles + self->roles[player]];
    uint32_t situation = fy_strategy_follow(strategy, sequence - 1, percepts);
    if (situation != FY_NONE)
        return situation;
    situation = (uint32_t)strategy->situations.count;
    return fy_strategy_add(strategy, self->roles[player]) && FY_PUSH(&self->parents, sequence) &&
                   fy_strategy_link(strategy, sequence - 1, percepts, situation)
               ? situation
               : FY_NONE;
}

static bool offer_moves(walker *self, int player, uint32_t number, uint32_t node) {
    fy_strategy *strategy = &self->trial->strategy;
    const fy_situation *situation = &strategy->situations.items[number];
    if (situation->move_count > 0) {
        self->trial->confused |= !fy_strategy_fits(strategy, number, self->model, node);
        return true;
    }
    return fy_strategy_add_moves(strategy, number, self->model, node) &&
           FY_PUSH(&self->form->branchings[player],
                   (fy_branching){self->parents.items[number], situation->first_move + 1, situation->move_count});
}

static bool play_edge(walker *self, history from, uint32_t choice, double probability) {
    const fy_model *model = self->model;
    size_t edge = model->nodes.items[from.node].first_edge + choice;
    history to = {.node = model->children.items[edge]};
    uint32_t sequences[2];
    for (int player = 0; player < 2; player++)
        sequences[player] = self->trial->strategy.situations.items[from.situations[player]].first_move + 1 +
                            fy_model_move_made(model, from.node, choice, self->roles[player]);
    if (model->nodes.items[to.node].ends)
        return add_leaf(&self->form->endings, sequences, probability, fy_model_goal(model, to.node, self->roles[0]));
    for (int player = 0; player < 2; player++)
        if ((to.situations[player] = situation_after(self, player, sequences[player], edge)) == FY_NONE)
            return false;
    return add_history(&self->next, to, probability);
}

static bool extend(walker *self, history from, double probability) {
    const fy_model *model = self->model;
    self->trial->cut |= self->walked > self->trial->most_histories;
    if (self->trial->cut || fy_model_is_frontier(model, from.node)) {
        uint32_t sequences[] = {self->parents.items[from.situations[0]], self->parents.items[from.situations[1]]};
        return add_leaf(&self->form->frontier, sequences, probability, 0);
    }
    if (!offer_moves(self, 0, from.situations[0], from.node) || !offer_moves(self, 1, from.situations[1], from.node))
        return false;
    uint32_t edges = self->trial->confused ? 0 : model->nodes.items[from.node].edge_count;
    probability /= fy_model_move_count(model, from.node, model->game->chance);
    self->walked += edges;
    for (uint32_t choice = 0; choice < edges; choice++)
        if (!play_edge(self, from, choice, probability))
            return false;
    return true;
}

static size_t bytes_of(const walker *self) {
    const fy_strategy *strategy = &self->trial->strategy;
    return fy_strategy_bytes(strategy) + strategy->moves.count * SOLVING_MOVE_BYTES +
           self->parents.capacity * (sizeof(uint32_t) + sizeof(fy_branching)) +
           (self->form->endings.capacity + self->form->frontier.capacity) * sizeof(fy_leaf) +
           2 * (fy_states_bytes(&self->now.histories, 0) + fy_states_bytes(&self->next.histories, 0));
}

static fy_status walk(walker *self, fy_error *error) {
    fy_strategy *strategy = &self->trial->strategy;
    *strategy = (fy_strategy){.players = 2};
    for (int player = 0; player < 2; player++)
        FY_NEED(fy_strategy_add(strategy, self->roles[player]) && FY_PUSH(&self->parents, 0), error);
    FY_NEED(add_history(&self->next, (history){.situations = {0, 1}}, 1), error);
    while (self->next.histories.count > 0 && !self->trial->confused) {
        layer spent = self->now;
        self->now = self->next;
        self->next = spent;
        fy_states_clear(&self->next.histories);
        self->next.probabilities.count = 0;
        for (size_t i = 0; i < self->now.histories.count; i++) {
            history from;
            memcpy(&from, fy_states_at(&self->now.histories, i), sizeof from);
            FY_NEED(extend(self, from, self->now.probabilities.items[i]), error);
            if (i % HISTORIES_A_POLL == 0)
                FY_TRY(fy_model_afford(self->model, bytes_of(self), error));
        }
    }
    return FY_OK;
}

fy_status fy_sequence_form_build(fy_sequence_form *form, fy_trial *trial, fy_error *error) {
    const fy_game *game = trial->model->game;
    walker self = {.form = form,
                   .trial = trial,
                   .model = trial->model,
                   .roles = {fy_player_role(game, 0), fy_player_role(game, 1)},
                   .now.histories.words = 2,
                   .next.histories.words = 2};
    fy_status status = walk(&self, error);
    fy_states_free(&self.now.histories);
    fy_states_free(&self.next.histories);
    free(self.now.probabilities.items);
    free(self.next.probabilities.items);
    free(self.parents.items);
    return status;
}

void fy_sequence_form_free(fy_sequence_form *form) {
    free(form->endings.items);
    free(form->frontier.items);
    free(form->branchings[0].items);
    free(form->branchings[1].items);
}
