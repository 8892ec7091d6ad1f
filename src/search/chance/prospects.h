/* What each joint move is worth when everyone plays by the solved strategy. */
#ifndef FY_SEARCH_CHANCE_PROSPECTS_H
#define FY_SEARCH_CHANCE_PROSPECTS_H

#include "search/chance/expectation.h"

/* It may not be moved once it is found. */
typedef struct {
    fy_budget budget;
    fy_model model;
    fy_real_vector goals; /* By edge of the model, then player. None if the game could not be solved. */
} fy_prospects;

/* Solves the game from the engine's start, if it is small enough for half of the budget. Free *prospects whatever the
 * result. May return FY_HORIZON. */
fy_status fy_prospects_find(fy_prospects *prospects, const fy_engine *engine, const fy_budget *budget, fy_error *error);
void fy_prospects_free(fy_prospects *prospects);

/* A player's expected goal after a state's joint move of that number, or NAN. Where several histories lead to the
 * state it is their mean, weighted by how often play takes each. */
double fy_prospect(const fy_prospects *prospects, const uint64_t *state, uint32_t choice, size_t player);

#endif
