/* One thread's part in a proof search: the tree of the states that it is working on. */
#ifndef FY_SEARCH_PROOF_WORKER_H
#define FY_SEARCH_PROOF_WORKER_H

#include "search/proof/batch.h"
#include "search/proof/order.h"
#include "search/proof/prover.h"

enum { FY_LIVE_SLOTS = 1 << 14, FY_OWNER_SLOTS = 1 << 12, FY_CLAIM_SLOTS = 1 << 14 };

typedef struct fy_proof_node fy_proof_node;

/* A move whose result was not known when its node was expanded. */
typedef struct {
    uint64_t hash;
    fy_proof_node *child; /* While it is being searched. */
    float score;          /* The highest is tried first. */
    fy_move move;
    uint32_t place; /* Of its record, in the node's `children`. */
} fy_open_move;

typedef struct {
    fy_proof_node *node;
    uint64_t serial; /* The node is gone if its own differs. */
} fy_node_ref;

typedef FY_VECTOR(fy_node_ref) fy_node_refs;

/* Of a node's mover, if the moves above it were well ordered. These are alpha-beta's PV, cut and all nodes. */
typedef enum { FY_IN_DOUBT, FY_EXPECTED_TO_SUCCEED, FY_EXPECTED_TO_FAIL } fy_prospect;

struct fy_proof_node {
    fy_proof_node *parent; /* Or, if it is spare, the next spare one. */
    uint32_t place;        /* Among the parent's options. */
    uint16_t ply;
    uint64_t serial;        /* Differs each time that it is used. 0 while it is spare. */
    const uint64_t *record; /* See batch.h. */
    uint64_t hash;
    uint64_t work; /* Its own edges, and those below its finished children. */
    float expected_work;
    float trial_work, trial_cost; /* If it is a trial of forecasts: what was expected, and the cost of any it had. */
    uint8_t mover;
    uint8_t prospect; /* An fy_prospect. */
    bool shared;      /* It is listed among the forks. */
    bool claimed;
    fy_move idle; /* The other role's move. */

    FY_VECTOR(fy_open_move) options; /* Those before `started` have been. */
    fy_u64_vector children;
    uint32_t started, failed;

    /* What the other role makes sure of against all the moves that have failed. */
    fy_guarantee against;
    fy_move stubborn; /* The one among those that holds out longest. */
    uint16_t repeats; /* The least ply that play was assumed to come back to, or FY_NO_REPEAT. */
};

/* A leaf that waits for the result of another node with the same key. */
typedef struct {
    fy_node_ref leaf, owner;
} fy_waiting_leaf;

/* Of the nodes at one ply that needed a search. */
typedef struct {
    float finished, usual_work;
} fy_ply_record;

/* What the workers have in common. Only the table and the atomic fields change while they run. */
typedef struct {
    fy_proof_aids aids;
    float goal_span;
    float least_forecast_work; /* A node that is expected to need less gets no forecast. */
    fy_proof_table table;
    fy_proof_question question;
    bool tolerant, alone;
    _Atomic uint64_t claims[FY_CLAIM_SLOTS]; /* By hash: a state that some worker has been at for a while. */
    atomic_uint forecasting;                 /* The workers that are in a forecast. */
} fy_proof_commons;

/* Set `commons` and `number` in an otherwise zeroed worker, and equip it. */
typedef struct {
    fy_proof_commons *commons;
    unsigned number;
    fy_proof_batch batch;
    fy_move_order *order;
    struct fy_forecaster *forecaster;

    fy_proof_node *root, *spare;
    fy_u64_vector root_record;
    uint64_t serials, rounds;
    fy_node_refs leaves, expanded; /* To be expanded in the next round, and in this one. */
    fy_node_refs forks;            /* Nodes whose remaining moves may be searched at the same time. */
    FY_VECTOR(fy_waiting_leaf) waiting;

    /* Without a forecast, and with one: the number of trials, and their mean work over what was expected. */
    float trials[2], trial_ratios[2];

    bool answered;
    fy_proof_answer answer;
    fy_proof_sightings seen;
    uint64_t work, stored;
    uint64_t forecast_cost; /* The work that would have taken as long as all its forecasts. */
    fy_error *error;

    /* These come last, and so keep the fields above out of the next worker's cache lines. */
    uint16_t live[FY_LIVE_SLOTS];          /* By hash: how many nodes are in the tree. */
    fy_proof_node *owners[FY_OWNER_SLOTS]; /* By hash: the latest node that did not wait. It may be gone. */
    fy_ply_record plies[FY_LONGEST_PROOF + 2];
} fy_proof_worker;

/* Takes up the commons' aids, for the first time or after a change. */
fy_status fy_worker_equip(fy_proof_worker *worker, uint64_t seed, const fy_budget *budget, fy_error *error);
/* Drops any earlier tree, and takes up the commons' question. */
fy_status fy_worker_begin(fy_proof_worker *worker, const uint64_t *root, fy_error *error);
/* Expands one batch of leaves. After a failure the worker must begin again. */
fy_status fy_worker_step(fy_proof_worker *worker, fy_error *error);
void fy_worker_free(fy_proof_worker *worker);

/* Between the worker's files. */

enum { FY_NO_REPEAT = UINT16_MAX };

/* What is known of a state. */
typedef struct {
    fy_guarantee guarantee;
    bool known;
    uint16_t repeats;
    fy_move move; /* As in fy_proof_answer. */
} fy_verdict;

static inline bool fy_is_alive(fy_node_ref ref) {
    return ref.node->serial == ref.serial;
}

static inline const uint64_t *fy_record_of(const fy_proof_node *node, const fy_open_move *option) {
    return node->children.items + option->place;
}

/* What the table says to the question, for a state at this ply. */
static inline fy_verdict fy_recall(const fy_proof_worker *worker, const uint64_t *key, uint64_t hash, uint32_t ply) {
    fy_proof_question question = worker->commons->question;
    fy_guarantee known;
    if (!fy_proof_table_find(&worker->commons->table, key, hash, &known))
        return (fy_verdict){0};
    bool answers = known.role == question.role
                       ? known.lead >= question.lead && known.moves + ply <= question.moves
                       : known.lead > -question.lead && (known.lead > 0 || known.moves + ply >= question.moves);
    return (fy_verdict){known, answers, .repeats = FY_NO_REPEAT};
}

/* Accounts for a move whose child is known. If the move succeeds, so is the node. */
fy_verdict fy_judge_move(fy_proof_node *node, fy_move move, fy_verdict after);
/* Carries on at a node, and at those above it for as long as each is finished. */
fy_status fy_proceed(fy_proof_worker *worker, fy_proof_node *node, fy_verdict result);

/* Plays the moves of the nodes in `expanded`, and gives each its options or finishes it. */
fy_status fy_expand_leaves(fy_proof_worker *worker);
/* What the batch and the table show of the child at the end of an edge, which is at this ply. */
fy_verdict fy_judge_child(const fy_proof_worker *worker, size_t edge, uint32_t ply);

/* Scores anew those of a node's options that have not failed, with the help of random games. They take a small share of
 * the time that `work` would. It uses the batch. */
fy_status fy_forecast(fy_proof_worker *worker, fy_proof_node *node, float work);
/* The same for a node that has just been expanded, if its expected work makes that worth while. */
fy_status fy_forecast_first(fy_proof_worker *worker, fy_proof_node *node);
bool fy_deserves_review(const fy_proof_worker *worker, float work);
void fy_end_trial(fy_proof_worker *worker, const fy_proof_node *node);
void fy_forecaster_free(struct fy_forecaster *self);

#endif
