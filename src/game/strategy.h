/* What is found about a game with chance, secrets or simultaneous moves, as plain data: what it is worth, and how each
 * player is to move by what it knows. It holds terms and no packed states, so it outlives the engine. */
#ifndef FY_GAME_STRATEGY_H
#define FY_GAME_STRATEGY_H

#include "base/error.h"
#include "base/map.h"
#include "syntax/term.h"

#define FY_NONE UINT32_MAX

typedef FY_VECTOR(double) fy_real_vector;

typedef struct {
    double least, most;
} fy_bounds;

/* All that a role learns from one step. */
typedef struct {
    const fy_term *move;     /* Its own, or NULL if a referee may have made another for it. */
    const fy_term *percepts; /* A list in the standard order. NULL if it was not told them. */
} fy_observation;

/* All that a role knows, beyond the rules and where play began. */
typedef FY_VECTOR(fy_observation) fy_knowledge;

/* Appends the items of a list of percepts or facts. False when memory runs out. */
bool fy_append_list(fy_term_vector *terms, const fy_term *list);

typedef struct {
    const fy_term *move;
    double probability;
    double utility; /* The goal that its player expects if it makes this move, and everyone keeps to the strategy. */
    uint32_t first_link;
} fy_mixed_move;

/* Histories in which a player acts alike: an information set, or several that leave it the same belief or state. */
typedef struct {
    uint32_t role;
    uint32_t first_move, move_count; /* None if play ends there, or the search did. */
    const fy_term *facts;            /* In a strategy by state, a list, once fy_strategy_name_states has made it. */
} fy_situation;

typedef struct {
    const fy_term *percepts;
    uint32_t situation, next_link;
} fy_situation_link;

/* A zeroed strategy is empty. Player p begins in situation p. */
typedef struct {
    size_t players;
    bool by_state; /* Nothing is hidden. There are no links, and the situations are by model node and then player. */
    FY_VECTOR(fy_situation) situations;
    FY_VECTOR(fy_mixed_move) moves;
    FY_VECTOR(fy_situation_link) links;
    fy_map link_targets;
} fy_strategy;

void fy_strategy_free(fy_strategy *strategy);

typedef struct {
    const fy_situation *situation;
    const fy_mixed_move *moves;
    const fy_knowledge *knowledge; /* Empty if the strategy is by state. */
    const bool *chosen;            /* By step of that: the player had other moves. */
} fy_strategy_entry;

typedef fy_status fy_strategy_visitor(void *context, const fy_strategy_entry *entry, fy_error *error);

/* Visits each information set with a choice, player by player and the earliest first. If they are endless or number
 * millions, one stands for all that share a situation. With `played_only` that is so anyway, and those are left out
 * that only a move which is hardly ever made leads to. */
fy_status fy_strategy_visit(const fy_strategy *strategy, bool played_only, fy_strategy_visitor *visit, void *context,
                            fy_error *error);

#define FY_RARELY 0.005

#define FY_VALUE_TOLERANCE 0.01 /* A game counts as solved when its values are proven to be this near. */

/* A zeroed expectation is empty. */
typedef struct {
    /* By player. None unless they are those of the strategy, which covers all play or all but a negligible part. */
    fy_real_vector values;
    FY_VECTOR(fy_bounds) bounds; /* By player, and proven. None if nothing is. */
    double error;                /* If there are both: no value is farther than this from the game's. */
    fy_strategy strategy;
    const char *method;
    const char *obstacle; /* Why no larger budget would prove a value, or NULL. */
    bool too_large;       /* The options' limits ended the search. */
} fy_expectation;

void fy_expectation_free(fy_expectation *expectation);

static inline bool fy_expectation_has_error(const fy_expectation *expectation) {
    return expectation->values.count > 0 && expectation->bounds.count > 0;
}

static inline bool fy_expectation_solved(const fy_expectation *expectation) {
    return fy_expectation_has_error(expectation) && expectation->error <= FY_VALUE_TOLERANCE;
}

/* What lay behind a choice. */
typedef struct {
    FY_VECTOR(fy_mixed_move) moves; /* A utility is NAN if it is not known. */
    bool solved;                    /* Otherwise they come from sampling. */
    uint64_t games;                 /* That were sampled. */
} fy_advice;

#endif
