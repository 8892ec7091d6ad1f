/* A belief is a set of states, each with a weight for how likely it is. Against chance alone, the future depends on a
 * history only through its belief, so histories with equal beliefs are one stage of a game with nothing hidden. */
#include "search/chance/beliefs.h"

#include "base/hash.h"
#include "search/chance/methods.h"

typedef struct {
    uint32_t node;
    uint32_t parent, choice; /* The member and the edge from which it was first reached. */
    uint32_t percepts;       /* The number of the term that the player saw on that edge. */
    double weight;           /* The heaviest of a belief has 1, so that equal odds give equal bits. */
} member;

/* Belief i is situation i of the trial's strategy, and stage i of the game. */
typedef struct {
    fy_trial *trial;
    const fy_model *model;
    size_t role;
    bool weighted;
    fy_stages game;
    FY_VECTOR(member) members, arrivals;
    fy_u32_vector first_member; /* By belief, with one entry more. */
    fy_map by_hash;
    uint32_t confused[2]; /* Members of one belief, if the trial is. */
} builder;

static int compare_arrivals(const void *left_item, const void *right_item) {
    const member *left = left_item, *right = right_item;
    const uint32_t keys[][2] = {{left->percepts, right->percepts},
                                {left->node, right->node},
                                {left->parent, right->parent},
                                {left->choice, right->choice}};
    for (size_t i = 0; i < FY_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool has_members(const builder *self, size_t belief, const member *members, size_t count) {
    const uint32_t *first = self->first_member.items + belief;
    bool same = first[1] - first[0] == count;
    for (size_t i = 0; same && i < count; i++) {
        const member *own = &self->members.items[first[0] + i];
        same = own->node == members[i].node && own->weight == members[i].weight;
    }
    return same;
}

/* The members are in order of node. FY_NONE when memory runs out. */
static uint32_t intern(builder *self, member *members, size_t count) {
    double heaviest = 0;
    uint64_t hash = 0, bits;
    for (size_t i = 0; i < count; i++)
        heaviest = FY_MAX(heaviest, members[i].weight);
    for (size_t i = 0; i < count; i++) {
        members[i].weight = self->weighted && heaviest > 0 ? members[i].weight / heaviest : 1;
        memcpy(&bits, &members[i].weight, sizeof bits);
        hash = fy_hash_mix(fy_hash_mix(hash, members[i].node), bits);
    }
    fy_map_entry *known = fy_map_insert(&self->by_hash, hash | 1);
    if (!known)
        return FY_NONE;
    if (known->index > 0 && has_members(self, known->index - 1, members, count))
        return (uint32_t)known->index - 1;
    known->index = self->first_member.count;
    bool room = FY_APPEND(&self->members, members, count) &&
                FY_PUSH(&self->first_member, (uint32_t)self->members.count) &&
                fy_strategy_add(&self->trial->strategy, self->role);
    return room ? (uint32_t)known->index - 1 : FY_NONE;
}

/* Plays one of the player's moves in every member, against every move of the others, each as likely. */
static bool gather_arrivals(builder *self, uint32_t belief, uint32_t move) {
    const fy_model *model = self->model;
    const uint32_t *first = self->first_member.items + belief;
    double total = 0;
    for (uint32_t i = first[0]; i < first[1]; i++)
        total += self->members.items[i].weight;
    self->arrivals.count = 0;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        const member *from = &self->members.items[i];
        const fy_model_node *node = &model->nodes.items[from->node];
        uint32_t moves = fy_model_move_count(model, from->node, self->role), replies = node->edge_count / moves;
        uint32_t stride = fy_model_stride(model, from->node, self->role);
        double probability = from->weight / total / replies;
        for (uint32_t reply = 0; reply < replies; reply++) {
            uint32_t choice = (reply / stride * moves + move) * stride + reply % stride;
            size_t edge = node->first_edge + choice;
            member to = {model->children.items[edge], i, choice,
                         model->percepts.items[edge * model->roles + self->role]->id, probability};
            if (model->nodes.items[to.node].ends)
                fy_stages_add_ending(&self->game, probability, fy_model_goal(model, to.node, self->role));
            else if (!FY_PUSH(&self->arrivals, to))
                return false;
        }
    }
    FY_SORT(&self->arrivals, compare_arrivals);
    return true;
}

static bool add_move(builder *self, uint32_t belief, uint32_t move) {
    fy_strategy *strategy = &self->trial->strategy;
    if (!fy_stages_add_cell(&self->game) || !gather_arrivals(self, belief, move))
        return false;
    member *arrivals = self->arrivals.items;
    for (size_t first = 0, end = 0; first < self->arrivals.count; first = end) {
        uint32_t percepts = arrivals[first].percepts;
        size_t count = 0;
        double probability = 0;
        for (; end < self->arrivals.count && arrivals[end].percepts == percepts; end++) {
            probability += arrivals[end].weight;
            if (count > 0 && arrivals[first + count - 1].node == arrivals[end].node)
                arrivals[first + count - 1].weight += arrivals[end].weight;
            else
                arrivals[first + count++] = arrivals[end];
        }
        uint32_t next = intern(self, arrivals + first, count);
        if (next == FY_NONE || !fy_stages_add_outcome(&self->game, probability, next) ||
            !fy_strategy_link(strategy, strategy->situations.items[belief].first_move + move,
                              fy_term_by_id(self->model->game->terms, percepts), next))
            return false;
    }
    return true;
}

static fy_status expand(builder *self, uint32_t belief, fy_error *error) {
    fy_trial *trial = self->trial;
    uint32_t first = self->first_member.items[belief], end = self->first_member.items[belief + 1];
    trial->cut |= self->members.count + self->game.cells.count > trial->most_histories;
    bool known = !trial->cut;
    for (uint32_t i = first; i < end; i++)
        known &= !fy_model_is_frontier(self->model, self->members.items[i].node);
    if (known)
        FY_NEED(fy_strategy_add_moves(&trial->strategy, belief, self->model, self->members.items[first].node), error);
    for (uint32_t i = first + 1; known && !trial->confused && i < end; i++) {
        trial->confused = !fy_strategy_fits(&trial->strategy, belief, self->model, self->members.items[i].node);
        self->confused[0] = first;
        self->confused[1] = i;
    }
    uint32_t moves = trial->confused ? 0 : trial->strategy.situations.items[belief].move_count;
    FY_NEED(fy_stages_add(&self->game, moves, moves > 0), error);
    for (uint32_t move = 0; move < moves; move++) {
        FY_NEED(add_move(self, belief, move), error);
        size_t bytes = self->members.capacity * sizeof(member) + self->by_hash.capacity * sizeof(fy_map_entry);
        FY_TRY(fy_model_afford(self->model, bytes + fy_strategy_bytes(&trial->strategy) + fy_stages_bytes(&self->game),
                               error));
    }
    return FY_OK;
}

static fy_status build(builder *self, fy_error *error) {
    self->trial->strategy = (fy_strategy){.players = 1};
    FY_NEED(FY_PUSH(&self->first_member, 0) && intern(self, &(member){.parent = FY_NONE, .weight = 1}, 1) == 0, error);
    for (uint32_t belief = 0; belief + 1 < self->first_member.count && !self->trial->confused; belief++)
        FY_TRY(expand(self, belief, error));
    return FY_OK;
}

static void release(builder *self) {
    fy_stages_free(&self->game);
    fy_map_free(&self->by_hash);
    free(self->members.items);
    free(self->arrivals.items);
    free(self->first_member.items);
}

fy_status fy_solve_by_beliefs(fy_trial *trial, fy_error *error) {
    builder self = {trial, trial->model, fy_player_role(trial->model->game, 0), .weighted = true,
                    .game = {.range = trial->range, .endless = trial->endless}};
    fy_status status = build(&self, error);
    if (status == FY_OK && !trial->confused)
        status = fy_solve_stages_for(trial, &self.game, error);
    release(&self);
    return status;
}

static bool trace_line(const builder *self, uint32_t last, fy_term_vector *line) {
    const fy_model *model = self->model;
    const member *members = self->members.items;
    size_t length = 0;
    for (uint32_t at = last; members[at].parent != FY_NONE; at = members[at].parent)
        length++;
    if (!FY_RESIZE(line, length * model->roles))
        return false;
    for (uint32_t at = last; length-- > 0; at = members[at].parent) {
        uint32_t node = members[members[at].parent].node;
        for (size_t role = 0; role < model->roles; role++)
            line->items[length * model->roles + role] =
                fy_model_move(model, node, role, fy_model_move_made(model, node, members[at].choice, role));
    }
    return true;
}

/* A move that the role has in one member and lacks in the other, or NULL. */
static const fy_term *extra_move(const builder *self, uint32_t having, uint32_t lacking) {
    uint32_t here = self->members.items[having].node, there = self->members.items[lacking].node;
    for (uint32_t i = 0; i < fy_model_move_count(self->model, here, self->role); i++) {
        const fy_term *move = fy_model_move(self->model, here, self->role, i);
        bool shared = false;
        for (uint32_t j = 0; !shared && j < fy_model_move_count(self->model, there, self->role); j++)
            shared = fy_model_move(self->model, there, self->role, j) == move;
        if (!shared)
            return move;
    }
    return NULL;
}

fy_status fy_find_confusion(const fy_model *model, size_t role, size_t most_histories, fy_confusion *confusion,
                            fy_error *error) {
    fy_trial trial = {.model = model, .most_histories = most_histories};
    builder self = {&trial, model, role, .weighted = false};
    fy_status status = build(&self, error);
    *confusion = (fy_confusion){.found = status == FY_OK && trial.confused};
    if (confusion->found) {
        int having = extra_move(&self, self.confused[0], self.confused[1]) == NULL;
        confusion->move = extra_move(&self, self.confused[having], self.confused[!having]);
        if (!trace_line(&self, self.confused[having], &confusion->lines[0]) ||
            !trace_line(&self, self.confused[!having], &confusion->lines[1]))
            status = fy_out_of_memory(error);
    }
    release(&self);
    fy_strategy_free(&trial.strategy);
    return status;
}
