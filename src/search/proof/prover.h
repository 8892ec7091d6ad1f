/* Proof search, for two roles that take turns. It answers whether a role can force a lead, which needs no assumption
 * about how the goals relate. value.h makes the value of a game out of such answers. */
#ifndef FY_SEARCH_PROOF_PROVER_H
#define FY_SEARCH_PROOF_PROVER_H

#include "search/bounds/endings.h"
#include "search/proof/aids.h"
#include "search/proof/table.h"

enum { FY_LONGEST_PROOF = 1000 };

/* Can the role make the game end within `moves`, with a lead of at least `lead`? Both are positive. */
typedef struct {
    uint8_t role;
    int lead;
    uint32_t moves;
} fy_proof_question;

typedef struct {
    fy_guarantee guarantee; /* That role's if it can, and the other's if it cannot. */
    fy_move moves[2];       /* By role. The mover gets its way by its own or, if it cannot, holds out longest. */
} fy_proof_answer;

/* What the searches have come across. */
typedef struct {
    bool simultaneous; /* Both roles had a choice, so there can be no more answers. */
    bool ambiguous;    /* An ending with several goals for a role. */
    bool cycles;       /* A line that repeats a state. They are sound, but the table helps little with them. */
    bool other_sums;   /* An ending whose goals do not add up to 100. */
} fy_proof_sightings;

typedef struct {
    unsigned threads; /* 0 counts as 1. */
    uint64_t seed;
    size_t memory;
    bool tolerant;    /* An ambiguous ending is no error. */
    bool builds_wary; /* The engine was opened without asking for the wary moves. */
    unsigned
        forced; /* If not 0, it uses just these fy_aids, and from the start. Otherwise all, once they are worth it. */
} fy_prover_options;

/* It keeps its table from one question to the next. The fields are for reading. */
typedef struct {
    const fy_engine *engine;
    fy_endings endings;
    fy_proof_sightings seen;
    uint64_t work; /* States made so far. */
    bool zero_sum_asked, zero_sum;
    fy_machine *machine; /* For whoever follows the answers. */
    struct fy_prover_inside *inside;
} fy_prover;

/* Whether there are two roles, no chance, and goals whose range is known. */
bool fy_prover_applies(const fy_endings *endings);

/* Free *prover whatever the result. */
fy_status fy_prover_start(fy_prover *prover, const fy_engine *engine, const fy_prover_options *options,
                          fy_error *error);
void fy_prover_free(fy_prover *prover);

/* An amount of work for each lane, so that it takes about as long on either engine. */
uint64_t fy_prover_work(const fy_prover *prover, uint64_t each_lane);
/* Whether it has had a fair try at a game that the graph table deals with better. */
bool fy_prover_gives_way(const fy_prover *prover);

/* Gives `machine` a budget, which may be NULL. Each question does so too. */
void fy_prover_limit(fy_prover *prover, const fy_budget *budget);

typedef struct {
    const fy_budget *budget;
    uint64_t most_work;        /* A question is given up once the prover's `work` has passed this. 0 for no limit. */
    bool on_trial;             /* Or once fy_prover_gives_way. */
    uint64_t most_cyclic_work; /* As `most_work`, but only if it has seen cycles. */
    bool wants_yes;            /* Or once the role, having the first move, has failed with its best try. */
    void (*progress)(void *context); /* May be NULL. Called now and then on the calling thread. */
    void *context;
} fy_proof_limits;

/* Whether a question would now be given up, whatever the budget. */
bool fy_prover_gives_up(const fy_prover *prover, const fy_proof_limits *limits);

/* Both roles have a move in `root`. *answered is false if the search was given up, or met simultaneous moves. */
fy_status fy_prover_ask(fy_prover *prover, const uint64_t *root, fy_proof_question question,
                        const fy_proof_limits *limits, fy_proof_answer *answer, bool *answered, fy_error *error);

#endif
