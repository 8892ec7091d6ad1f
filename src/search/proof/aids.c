#include "search/proof/aids.h"

fy_status fy_proof_aids_build(fy_proof_aids *aids, const fy_engine *engine, unsigned wanted, const fy_budget *budget,
                              fy_error *error) {
    if (wanted & FY_AID_WARY_MOVES && !engine->wary)
        FY_TRY(fy_engine_open_wary(engine, budget, &aids->own_wary, error));
    if (aids->own_wary)
        aids->playing = aids->own_wary;
    if (wanted & FY_AID_OUTLOOK)
        FY_TRY(fy_outlook_new(engine, aids->playing, budget, &aids->outlook, error));
    if (wanted & FY_AID_SYMMETRY)
        FY_TRY(fy_symmetry_find(&aids->symmetry, engine, &(fy_symmetry_options){.budget = budget}, error));
    return FY_OK;
}

void fy_proof_aids_free(fy_proof_aids *aids) {
    fy_symmetry_free(&aids->symmetry);
    fy_outlook_free(aids->outlook);
    fy_engine_free(aids->own_wary);
}
