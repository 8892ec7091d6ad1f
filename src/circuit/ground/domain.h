/* Grounding starts from a domain: every fact that might ever be true, and every move that might be legal. */
#ifndef FY_CIRCUIT_GROUND_DOMAIN_H
#define FY_CIRCUIT_GROUND_DOMAIN_H

#include "circuit/ground/ground.h"
#include "eval/relaxed.h"

/* One attempt to ground a game. */
typedef struct {
    const fy_ground_request *request;
    fy_eval *eval;
    uint64_t last_step;    /* The attempt is given up when the evaluator has taken this many. */
    size_t old_term_bytes; /* As the attempt began. Terms that it makes count against its memory. */

    fy_term_vector facts;
    fy_term_vector movers, moves; /* `movers.items[i]` might make `moves.items[i]`. */
    fy_map known;
    bool exact;     /* Play was followed to every end, so nothing outside the domain can occur. */
    bool cut_short; /* The horizon stopped the search for more. */
} fy_domain;

/* Both are false when memory runs out. Repeats are dropped. */
bool fy_domain_add_fact(fy_domain *domain, const fy_term *fact);
bool fy_domain_add_move(fy_domain *domain, const fy_term *role, const fy_term *move);

/* Gives the evaluator what is left of the attempt's steps for its next question. FY_LIMIT if there are none. */
fy_status fy_domain_ration(fy_domain *domain, fy_error *error);
/* Sets the whole domain as the relaxed evaluator's position. */
fy_status fy_domain_suppose(fy_domain *domain, fy_error *error);
/* fy_eval_possible, within the ration. */
fy_status fy_domain_ask(fy_domain *domain, fy_keyword keyword, const fy_term *first, const fy_rule *only_rule,
                        fy_possibilities *possible, fy_error *error);
void fy_domain_free(fy_domain *domain);

/* The two ways to find a domain. Relaxing assumes that whatever is possible can occur together, which suits boards;
 * exploring really plays, which suits small puzzles whose numbers or lists would grow without bound if relaxed. */
fy_status fy_domain_relax(fy_domain *domain, fy_error *error);
fy_status fy_domain_explore(fy_domain *domain, fy_error *error);

/* Makes the circuit for a domain. */
fy_status fy_domain_wire(fy_domain *domain, fy_circuit *circuit, fy_error *error);

/* Gives gates to a circuit whose outputs are, so far, conditions of `formula`. False when memory runs out. */
bool fy_translate(const fy_formula *formula, fy_circuit *circuit);

#endif
