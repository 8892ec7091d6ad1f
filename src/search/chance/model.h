/* The states that play can reach from a root, with every joint move and what each player is told of it. The solvers
 * pass over a state once for each history that leads there, so the rules are asked once, here. */
#ifndef FY_SEARCH_CHANCE_MODEL_H
#define FY_SEARCH_CHANCE_MODEL_H

#include "game/strategy.h"
#include "search/bounds/endings.h"
#include "search/core/breadth_first.h"

typedef struct {
    uint32_t first_edge, edge_count; /* In dictionary order of the roles' moves. None until it is expanded. */
    bool ends;                       /* It is terminal, or some role has no move. */
} fy_model_node;

typedef struct {
    const uint64_t *root; /* Every player knows that play begins here. NULL for the engine's start. */
    const fy_budget *budget;
    bool tolerant;         /* An ending with several goals for a player is no error, and the highest counts. */
    fy_fact_filter filter; /* It may merge only states whose futures and percepts are alike. */
} fy_model_options;

/* It may not be moved once it is started. */
typedef struct {
    fy_exploration exploration; /* Node i is its state i. */
    const fy_game *game;
    size_t roles, players;
    bool tolerant;
    FY_VECTOR(fy_model_node) nodes;
    fy_int_vector goals;             /* By node, then role. They mean nothing unless it ends. */
    fy_u32_vector first_move, moves; /* As in a survey of all the nodes. */
    fy_u32_vector children;          /* By edge. */
    fy_term_vector percepts;         /* By edge, then role. None if the game shows every move. */

    /* What has been seen so far. */
    bool hidden;       /* After some step, a player who knew the state cannot be sure of the next. */
    bool simultaneous; /* Several players have a choice in one state. */
    bool ambiguous;
    bool has_ending;
    int64_t least_sum, most_sum; /* Of the players' goals in an ending. */
    fy_goal_range seen;          /* Of the first player's. */

    fy_machine *machine;
    size_t most_edges;
    fy_u64_vector sources;
    fy_map outcomes;
} fy_model;

/* Finds the root. The game has a player. Free *model whatever the result. */
fy_status fy_model_start(fy_model *model, const fy_engine *engine, const fy_model_options *options, fy_error *error);
void fy_model_free(fy_model *model);

/* Expands states, nearest first, until it has about `edges` edges or all those within `depth` moves. If that takes more
 * than `most_edges`, it sets `exploration.full` and fails. After a failure it can be read, but not grown. */
fy_status fy_model_grow(fy_model *model, size_t edges, size_t most_edges, uint32_t depth, fy_error *error);
bool fy_model_complete(const fy_model *model);
/* FY_STOPPED if the budget is spent, or has no room for the model and so many bytes more. */
fy_status fy_model_afford(const fy_model *model, size_t bytes, fy_error *error);

/* The node of a packed state, or FY_NONE. */
uint32_t fy_model_find(const fy_model *model, const uint64_t *state);

/* Whether play goes on there in a way that is not known yet. */
static inline bool fy_model_is_frontier(const fy_model *model, uint32_t node) {
    return !model->nodes.items[node].ends && model->nodes.items[node].edge_count == 0;
}

static inline int fy_model_goal(const fy_model *model, uint32_t node, size_t role) {
    return model->goals.items[node * model->roles + role];
}

/* A role that the game lacks, such as FY_NO_ROLE, has one move. */
static inline uint32_t fy_model_move_count(const fy_model *model, uint32_t node, size_t role) {
    const uint32_t *first = model->first_move.items + node * model->roles;
    return role < model->roles ? first[role + 1] - first[role] : 1;
}

static inline const fy_term *fy_model_move(const fy_model *model, uint32_t node, size_t role, uint32_t index) {
    return fy_engine_move_term(model->exploration.engine,
                               model->moves.items[model->first_move.items[node * model->roles + role] + index]);
}

/* Which of its moves a role makes on the node's edge number `choice`, counted from the node's first. */
uint32_t fy_model_move_made(const fy_model *model, uint32_t node, uint32_t choice, size_t role);
/* The reverse: how far apart two edges are that differ only in that the role makes its next move. */
uint32_t fy_model_stride(const fy_model *model, uint32_t node, size_t role);

#endif
