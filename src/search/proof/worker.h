/* One thread's part in a proof search: the tree of the states that it is working on. */
#ifndef FY_SEARCH_PROOF_WORKER_H
#define FY_SEARCH_PROOF_WORKER_H

#include "search/core/expand.h"
#include "search/proof/prover.h"

enum { FY_HISTORY_SLOTS = 1 << 14, FY_LIVE_SLOTS = 1 << 14, FY_BUSY_SLOTS = 1 << 14 };

typedef struct fy_proof_node fy_proof_node;

/* A move whose result was not known when its node was expanded. */
typedef struct {
    uint64_t hash;
    fy_proof_node *child; /* While it is being searched. */
    float score;          /* The highest is tried first. */
    uint32_t choice;      /* See expand.h. */
    uint16_t traits[2];   /* Its places in the history. */
    bool failed;
} fy_open_move;

struct fy_proof_node {
    fy_proof_node *parent; /* Or, if it is spare, the next spare one. */
    uint32_t place;        /* Among the parent's options. */
    uint64_t serial;       /* Differs each time that it is used. 0 while it is spare. */
    const uint64_t *state;
    uint64_t hash, work;
    uint32_t ply;
    uint8_t mover;
    bool hopeful;   /* If the moves above it were well ordered, its mover will get its way. */
    bool shared;    /* It is listed among the forks. */
    bool announced; /* It has been listed as busy. */

    FY_VECTOR(fy_open_move) options; /* Those before `started` have been. */
    fy_u64_vector children;          /* By choice. */
    uint32_t started, failed;

    /* What the other role makes sure of against all the moves that have failed. */
    fy_guarantee against;
    uint32_t stubborn; /* The choice among those that holds out longest. */
    uint32_t repeats;  /* The least ply that play was assumed to come back to, or UINT32_MAX. */
};

typedef struct {
    fy_proof_node *node;
    uint64_t serial; /* The node is gone if its own differs. */
} fy_node_ref;

typedef FY_VECTOR(fy_node_ref) fy_node_refs;

/* What the workers have in common. Only the table and `busy` change while they run. */
typedef struct {
    const fy_engine *engine; /* The wary one, if there is one. */
    fy_proof_table table;
    fy_proof_question question;
    bool tolerant, alone;
    _Atomic uint64_t busy[FY_BUSY_SLOTS]; /* The hashes of states that some worker has been at for a while. */
} fy_proof_commons;

/* Set `commons` and `machine` in an otherwise zeroed worker. */
typedef struct {
    fy_proof_commons *commons;
    fy_machine *machine;
    fy_proof_node *root, *spare;
    uint64_t serials, rounds;
    fy_node_refs leaves, batch;   /* To be expanded in the next round, and in this one. */
    fy_node_refs forks;           /* Nodes whose remaining moves may be searched at the same time. */
    uint16_t live[FY_LIVE_SLOTS]; /* By hash: how many nodes are in the tree. */

    bool answered;
    fy_proof_answer answer;
    fy_proof_sightings seen;
    uint64_t work, stored;
    fy_error *error;

    /* For one round. */
    fy_u64_vector parents, sources, children, hashes;
    fy_u32_vector moves;
    fy_survey survey, outcomes;

    /* For the order of moves. */
    float history[FY_HISTORY_SLOTS];
    float usual_work[FY_LONGEST_PROOF + 1]; /* By ply. 0 until a node there is finished. */
    fy_u64_vector starts;
    FY_VECTOR(int64_t) goal_sums;
    float goal_span;
} fy_proof_worker;

/* Drops any earlier tree, and takes up the commons' question. `root` is borrowed. */
fy_status fy_worker_begin(fy_proof_worker *worker, const uint64_t *root, fy_error *error);
/* Expands one batch of leaves. After a failure the worker must begin again. */
fy_status fy_worker_step(fy_proof_worker *worker, fy_error *error);
void fy_worker_free(fy_proof_worker *worker);

/* The order of moves, in order.c. */

/* Gives an option its traits and a first score. `edge` is its place in the round's children. */
void fy_score_option(const fy_proof_worker *worker, const fy_proof_node *node, size_t edge, fy_open_move *option);
/* Adds what random games show to the scores in the batch's nodes, as far as each is worth the trouble. */
fy_status fy_score_by_playouts(fy_proof_worker *worker);
/* Learns from a node that is finished: by the option `won`, or with none if that is NULL. */
void fy_learn_order(fy_proof_worker *worker, const fy_proof_node *node, const fy_open_move *won);

#endif
