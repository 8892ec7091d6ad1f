/* Grounding starts from a domain: the facts and moves that the circuit is to know. */
#ifndef FY_CIRCUIT_GROUND_DOMAIN_H
#define FY_CIRCUIT_GROUND_DOMAIN_H

#include "circuit/ground/ground.h"

/* One attempt to ground a game. */
typedef struct fy_domain {
    const fy_ground_request *request;
    const struct fy_domain *outer; /* The attempt that this one is part of, or NULL. */
    fy_eval *eval;                 /* Made when it is needed. */
    uint64_t allowed;              /* The attempt is given up when it has taken this many steps. */
    uint64_t spent;                /* Steps, but for those of `eval`. */
    size_t old_term_bytes;         /* As the attempt began. Terms that it makes count against its memory. */
    fy_splits splits;              /* Borrowed. */

    fy_term_vector facts;         /* As `splits` holds them. */
    fy_term_vector movers, moves; /* `movers.items[i]` might make `moves.items[i]`. */
    fy_map known;
    bool cut_short; /* The search for more was stopped. */

    /* Questions that proved too large, and are left to the evaluator. */
    bool defers[FY_KEYWORD_COUNT];
    fy_error deferral;
} fy_domain;

/* Begins an attempt that may take so many thousandths of the request's steps. */
void fy_domain_start(fy_domain *domain, const fy_ground_request *request, unsigned thousandths);
void fy_domain_free(fy_domain *domain); /* Also accepts one that was only zeroed. */

/* These are false when memory runs out. Repeats are dropped. */
bool fy_domain_add_fact(fy_domain *domain, const fy_term *fact);
bool fy_domain_add_move(fy_domain *domain, const fy_term *role, const fy_term *move);
bool fy_domain_has_fact(const fy_domain *domain, const fy_term *fact);
bool fy_domain_has_move(const fy_domain *domain, const fy_term *role, const fy_term *move);
void fy_domain_clear(fy_domain *domain);

uint64_t fy_domain_steps(const fy_domain *domain);
/* Readies the evaluator for a question, with what is left of the attempt's steps. FY_LIMIT if there are none. */
fy_status fy_domain_ration(fy_domain *domain, fy_error *error);
/* Frees the evaluator, whose tables are most of the memory in use. */
void fy_domain_release(fy_domain *domain);

/* Sets the whole domain as the position of the evaluator, relaxed on `formula`. Plans are kept unless `replan`. */
fy_status fy_domain_suppose(fy_domain *domain, fy_formula *formula, bool replan, fy_error *error);
/* fy_eval_possible, within the ration. The answers of FY_NEXT are facts as the domain holds them. */
fy_status fy_domain_ask(fy_domain *domain, fy_keyword keyword, const fy_term *first, const fy_rule *only_rule,
                        fy_possibilities *possible, fy_error *error);
/* These fail with FY_LIMIT, and say that facts like `fact` keep coming, or moves if it is NULL; and that whichever are
 * the commonest do. */
fy_status fy_domain_blame(const fy_domain *domain, const fy_term *fact, fy_error *error);
fy_status fy_domain_overflow(const fy_domain *domain, fy_error *error);

/* Finds the domain by playing every line, to its end or else to the horizon. This suits small puzzles. */
fy_status fy_domain_explore(fy_domain *domain, uint32_t horizon, fy_error *error);

/* Relaxing assumes that whatever is possible can occur together. This suits boards. */
typedef struct {
    uint32_t rounds;     /* How often any one rule may add to the domain. */
    size_t most_facts;   /* It stops on passing this many. */
    bool gives_up;       /* It also stops as soon as one rule has had its rounds. */
    const fy_map *kinds; /* If not NULL, the only kinds of fact to add. */
} fy_relaxing;

fy_status fy_domain_relax(fy_domain *domain, fy_relaxing how, fy_error *error);
/* Whether a rule for `next` only carries a true fact over, and so can never be the first to give it. */
bool fy_only_preserves(const fy_program *program, const fy_rule *rule);

#endif
