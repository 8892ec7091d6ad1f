/* A game of two players in sequence form. A player forgets nothing, so its last move stands for all that it has done
 * and seen. That is a sequence, numbered as the move in the strategy plus 1; 0 is the empty one. The expected payoff is
 * then a sum over pairs of sequences, and no history need be kept. */
#ifndef FY_SEARCH_CHANCE_SEQUENCES_H
#define FY_SEARCH_CHANCE_SEQUENCES_H

#include "search/chance/methods.h"

/* Where play stops if each player plays a sequence. */
typedef struct {
    uint32_t sequences[2];
    double probability; /* Of chance's part in it. */
    double payoff;      /* Times that. */
} fy_leaf;

typedef FY_VECTOR(fy_leaf) fy_leaf_vector;

/* An information set: the sequences that begin at `first` each extend `parent` by a move. */
typedef struct {
    uint32_t parent, first, count;
} fy_branching;

/* A zeroed form is empty. */
typedef struct {
    fy_leaf_vector endings;
    fy_leaf_vector frontier;               /* The payoffs of these are not known. */
    FY_VECTOR(fy_branching) branchings[2]; /* By player, with parents first. */
} fy_sequence_form;

/* Lays out the trial's strategy, and fills in `cut` and `confused`. Free *form whatever the result. */
fy_status fy_sequence_form_build(fy_sequence_form *form, fy_trial *trial, fy_error *error);
void fy_sequence_form_free(fy_sequence_form *form);

#endif
