/* A sample of a game: the states of some random play, always the same. It shows what is possible, and suggests what
 * is not. */
#ifndef FY_CIRCUIT_GROUND_SAMPLE_H
#define FY_CIRCUIT_GROUND_SAMPLE_H

#include "circuit/ground/domain.h"

typedef struct {
    fy_term_vector facts; /* Of each state in turn. The first state is the start. */
    fy_u32_vector ends;   /* By state. */
    fy_term_vector movers, moves;
    fy_error fault; /* An error that play raised, if its status is not FY_OK. */
} fy_sample;

/* Plays until new facts and moves have stopped coming, or the domain's steps are spent, and leaves all of them in the
 * domain. Free *sample whatever the result. */
fy_status fy_sample_take(fy_sample *sample, fy_domain *domain, fy_error *error);
void fy_sample_free(fy_sample *sample);

/* Makes *split, which is empty, with the facts of `sample` as `splits` holds them. False when memory runs out. */
bool fy_sample_split(const fy_sample *sample, const fy_splits *splits, fy_sample *split);

/* A key is a set of arguments, with bit i for argument i. This tells apart the facts that differ in them, but for the
 * chance of a collision. Never 0. */
uint64_t fy_key_value(const fy_term *fact, uint32_t key);

/* Sets *unique to whether no state has two facts of this kind that agree on `key`. False when memory runs out. */
bool fy_sample_has_key(const fy_sample *sample, uint64_t kind, uint32_t key, bool *unique);

/* Chooses the kinds of fact that are better held place by place. False when memory runs out. */
bool fy_choose_splits(const fy_sample *sample, const fy_ground_request *request, fy_splits *splits);

#endif
