#include "circuit/simplify.h"

#include "circuit/passes/passes.h"

static const struct {
    const char *name;
    bool (*run)(fy_circuit *circuit);
} passes[] = {
    {"flatten", fy_flatten},
    {"factor", fy_factor},
    {"exclude moves", fy_exclude_moves},
};

fy_status fy_simplify(fy_circuit *circuit, fy_circuit_report *report, const fy_budget *budget, fy_error *error) {
    for (size_t i = 0; i < FY_COUNT(passes); i++) {
        FY_TRY(fy_budget_check(budget, error));
        fy_stage *stage = report ? fy_begin_stage(report, passes[i].name) : NULL;
        if (!passes[i].run(circuit))
            return fy_out_of_memory(error);
        if (stage)
            fy_end_stage(stage, circuit);
    }
    return FY_OK;
}
