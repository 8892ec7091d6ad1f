/* What a proof search derives from the circuit to go faster. None of it changes an answer. */
#ifndef FY_SEARCH_PROOF_AIDS_H
#define FY_SEARCH_PROOF_AIDS_H

#include "search/proof/outlook.h"
#include "search/symmetry/symmetry.h"

typedef enum {
    FY_AID_WARY_MOVES = 1,
    FY_AID_OUTLOOK = 2,
    FY_AID_SYMMETRY = 4,
    FY_AID_FORECASTS = 8, /* These need nothing built. */
    FY_ALL_AIDS = 15,
} fy_aid;

/* Set `playing` to the game's engine in otherwise zeroed aids. */
typedef struct {
    const fy_engine *playing; /* The wary engine, if that is in use. */
    fy_engine *own_wary;
    fy_outlook *outlook; /* May be NULL. */
    fy_symmetry symmetry;
} fy_proof_aids;

/* Builds those of `wanted` that suit the game. Free *aids whatever the result. */
fy_status fy_proof_aids_build(fy_proof_aids *aids, const fy_engine *engine, unsigned wanted, const fy_budget *budget,
                              fy_error *error);
void fy_proof_aids_free(fy_proof_aids *aids);

#endif
