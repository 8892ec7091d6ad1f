#include "circuit/simplify.h"

#include "circuit/passes/passes.h"

typedef struct {
    const char *name;
    bool (*run)(fy_circuit *circuit);
} pass;

static const pass general_passes[] = {
    {"flatten", fy_flatten},
    {"factor", fy_factor},
    {"exclude moves", fy_exclude_moves},
};

static const pass playout_passes[] = {
    {"exclude moves", fy_exclude_moves},
    {"merge moves", fy_merge_moves},
    {"collapse", fy_collapse},
    {"factor", fy_factor},

    {"share", fy_share},
};

static fy_status run_passes(fy_circuit *circuit, const pass *passes, size_t count, fy_circuit_report *report,
                            const fy_budget *budget, fy_error *error) {
    for (size_t i = 0; i < count; i++) {
        FY_TRY(fy_budget_check(budget, error));
        fy_stage *stage = report ? fy_begin_stage(report, passes[i].name) : NULL;
        FY_NEED(passes[i].run(circuit), error);
        if (stage)
            fy_end_stage(stage, circuit);
    }
    return FY_OK;
}

fy_status fy_simplify(fy_circuit *circuit, fy_circuit_report *report, const fy_budget *budget, fy_error *error) {
    return run_passes(circuit, general_passes, FY_COUNT(general_passes), report, budget, error);
}

fy_status fy_simplify_for_playouts(fy_circuit *circuit, const fy_budget *budget, fy_error *error) {
    return run_passes(circuit, playout_passes, FY_COUNT(playout_passes), NULL, budget, error);
}
