#include "circuit/report.h"

#include "base/budget.h"

#include <assert.h>

fy_stage *fy_begin_stage(fy_circuit_report *report, const char *name) {
    assert(report->stage_count < FY_MAX_STAGES);
    fy_stage *stage = &report->stages[report->stage_count++];
    *stage = (fy_stage){name, .seconds = -fy_wall_seconds()};
    return stage;
}

void fy_end_stage(fy_stage *stage, const fy_circuit *circuit) {
    stage->seconds += fy_wall_seconds();
    if (!circuit)
        return;
    stage->facts = circuit->facts.count;
    stage->moves = circuit->moves.count;
    stage->gates = circuit->gates.count - 1 - circuit->facts.count - circuit->moves.count;
    stage->wires = circuit->inputs.count;
}
