/* A stochastic game. At each stage, which both sides know, they choose at once, and chance picks what follows. Side 0
 * wants a high payoff and side 1 a low one. A lone player is side 0, against a side that has one move. */
#ifndef FY_SEARCH_CHANCE_STAGES_H
#define FY_SEARCH_CHANCE_STAGES_H

#include "base/budget.h"
#include "search/chance/matrix.h"

typedef struct {
    uint32_t moves[2];      /* By side. None if what follows is not known. */
    uint32_t first_move[2]; /* In `mixes`. */
    uint32_t first_cell;    /* By side 0's move, then side 1's. */
    double sure[2];         /* What each side's mixes are proven to get it from here. Side 1's is negated. */
} fy_stage_node;

typedef struct {
    double payoff; /* The endings' payoffs, each times its probability. */
    uint32_t first_outcome, outcome_count;
    bool may_end;
} fy_cell;

typedef struct {
    double probability;
    uint32_t stage;
} fy_cell_outcome;

/* Set `range` and `endless` in an otherwise zeroed game. Play begins at stage 0. */
typedef struct {
    fy_bounds range;   /* Covers every payoff, and whatever may follow a stage with no moves. */
    fy_bounds endless; /* Covers the payoff of play that never ends. */
    FY_VECTOR(fy_stage_node) nodes;
    FY_VECTOR(fy_cell) cells;
    FY_VECTOR(fy_cell_outcome) outcomes;
    fy_real_vector mixes[2]; /* By side: the probability of each move. */
} fy_stages;

/* Stages are added in order, each followed by its cells, and each cell by what it leads to. That may be a stage that
 * is yet to be added. False when memory runs out. */
bool fy_stages_add(fy_stages *game, uint32_t rows, uint32_t columns);
bool fy_stages_add_cell(fy_stages *game);
bool fy_stages_add_outcome(fy_stages *game, double probability, uint32_t stage);
void fy_stages_add_ending(fy_stages *game, double probability, double payoff);

size_t fy_stages_bytes(const fy_stages *game); /* With what solving takes. */
void fy_stages_free(fy_stages *game);

/* Raises `sure` until the two sides' meet or stop moving. Whatever the result, they are true of the mixes. */
fy_status fy_stages_solve(fy_stages *game, const fy_budget *budget, fy_error *error);

static inline fy_bounds fy_stages_bounds(const fy_stages *game, uint32_t stage) {
    return (fy_bounds){game->nodes.items[stage].sure[0], -game->nodes.items[stage].sure[1]};
}

/* Bounds on the payoff if a side makes this move, against the other's mix. */
fy_bounds fy_stages_move_bounds(const fy_stages *game, uint32_t stage, int side, uint32_t move);

/* For the files that solve. */

static inline const fy_cell *fy_stages_cell(const fy_stages *game, const fy_stage_node *node, int side, uint32_t own,
                                            uint32_t other) {
    return &game->cells.items[node->first_cell + (side ? other * node->moves[1] + own : own * node->moves[1] + other)];
}

/* What a side is sure of after a cell. */
double fy_cell_worth(const fy_stages *game, const fy_cell *cell, int side);
/* Solves one stage as a side sees it: its moves are the rows, and its `sure` values follow. */
bool fy_stages_view(const fy_stages *game, const fy_stage_node *node, int side, size_t rotation, fy_matrix *matrix);
/* Takes a side's new mix for a stage if it is sure of more than the old one, and says whether it did. */
bool fy_stages_raise(fy_stages *game, fy_stage_node *node, int side, double sure, const double *mix);

/* endless.c: raises a side's values where it can leave the other only the choice of playing on for ever. */
fy_status fy_stages_allow_endless_play(fy_stages *game, int side, size_t rotation, const fy_budget *budget,
                                       bool *raised, fy_error *error);

#endif
