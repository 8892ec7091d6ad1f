/* Which move a proof search tries first. That decides how long it takes, and never what it finds. A small neural
 * network learns as the search goes how likely a move is to succeed, how much work that takes, and how random games go.
 */
#ifndef FY_SEARCH_PROOF_ORDER_H
#define FY_SEARCH_PROOF_ORDER_H

#include "search/proof/outlook.h"

typedef struct fy_move_order fy_move_order;

/* A move, with the record of the state that it leads to. */
typedef struct {
    size_t mover;
    fy_move move;
    const uint64_t *child;
} fy_played_move;

typedef struct {
    float learnt;  /* From the searches that have finished: it is higher for a likely success, and for a cheap one. */
    float forcing; /* It is higher for leaving fewer replies. */
    float promise; /* The mover's share of the points in random games, but for an offset that siblings share. */
} fy_rating;

/* The highest goes first. */
static inline float fy_score_of(fy_rating rating) {
    static const float promise_weight = 10; /* Tuned as in order.c. */
    return rating.learnt + rating.forcing + promise_weight * rating.promise;
}

/* `outlook` may be NULL. NULL when memory runs out. Release it with free. */
fy_move_order *fy_move_order_new(const fy_engine *engine, const fy_outlook *outlook, uint64_t seed);

/* Comes before the rating of the moves in a record's state. */
void fy_order_begin(fy_move_order *order, const uint64_t *record, size_t mover);
fy_rating fy_order_rate(const fy_move_order *order, fy_played_move played);

void fy_order_learn_result(fy_move_order *order, fy_played_move played, bool succeeded, uint64_t work);
/* The move's promise was too low by `surprise`. */
void fy_order_learn_promise(fy_move_order *order, fy_played_move played, float surprise);

/* Moves an order that share of the way to another for the same game. */
void fy_order_approach(fy_move_order *order, const fy_move_order *other, float share);

#endif
