#include "kernel/code.h"

#include "circuit/passes/passes.h"
#include "circuit/simplify.h"

static void lay_out(fy_code *code) {
    const fy_circuit *circuit = code->circuit;
    size_t rows = circuit->moves.count + FY_BLOCK_ROWS * circuit->roles;
    code->first_row = FY_SLOT_GOALS + (uint32_t)circuit->goals.count;
    code->first_fact = code->first_row + (uint32_t)rows;
    code->first_start = code->first_fact + (uint32_t)circuit->facts.count;
    code->first_scratch = code->first_start + (uint32_t)circuit->facts.count;
    code->first_pick = code->first_scratch + (uint32_t)(rows / FY_BLOCK_ROWS * FY_SCRATCH_PER_BLOCK);
    code->slot_count = code->first_pick + (uint32_t)(rows / FY_BLOCK_ROWS + (FY_BLOCK_ROWS + 1) * circuit->roles);
}

static bool note_fixed_facts(fy_phase_code *phase, const fy_wire *values, size_t facts) {
    size_t words = fy_words_for(facts);
    phase->fixed = FY_ALLOCATE(uint64_t, words);
    phase->fixed_high = FY_ALLOCATE(uint64_t, words);
    for (size_t fact = 0; phase->fixed && phase->fixed_high && fact < facts; fact++) {
        phase->fixed[fact / 64] |= (uint64_t)(values[fact] <= FY_HIGH) << fact % 64;
        phase->fixed_high[fact / 64] |= (uint64_t)(values[fact] == FY_HIGH) << fact % 64;
    }
    return phase->fixed && phase->fixed_high;
}

static fy_status add_phase(fy_code *code, const fy_phases *phases, const fy_budget *budget, fy_error *error) {
    const fy_wire *values = phases->values[code->phase_count];
    fy_phase_code *phase = &code->phases[code->phase_count++];
    fy_circuit special = {0};
    if (!note_fixed_facts(phase, values, code->circuit->facts.count) || !fy_assume(code->circuit, values, &special))
        return fy_out_of_memory(error);
    fy_status status = fy_simplify_for_playouts(&special, budget, error);
    if (status == FY_OK && !(fy_split_moves(&special, FY_BLOCK_ROWS) &&
                             fy_lower_phase(code, &special, phases->values[code->phase_count % phases->count], phase)))
        status = fy_out_of_memory(error);
    fy_circuit_free(&special);
    return status;
}

fy_status fy_code_build(fy_code *code, const fy_circuit *circuit, const fy_phases *phases, fy_isa isa,
                        fy_circuit_report *report, const fy_budget *budget, fy_error *error) {
    *code = (fy_code){.circuit = circuit, .isa = isa, .interpreted = !fy_machine_code_allowed(isa)};
    code->arity = isa == FY_ISA_AVX512 && !code->interpreted ? 3 : 2;
    lay_out(code);
    fy_stage *stage = fy_begin_stage(report, "specialise");
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < phases->count; i++)
        status = add_phase(code, phases, budget, error);
    fy_end_stage(stage, circuit);
    FY_TRY(status);
    code->step_cost /= FY_MAX(code->phase_count, 1);
    code->score_cost /= FY_MAX(code->phase_count, 1);
    report->phases = code->phase_count;
    report->step_operations = code->step_cost;

    stage = fy_begin_stage(report, "compile");
    bool compiled =
        fy_lower_general(code) && fy_allocate_slots(code) && (code->interpreted || fy_emit_machine_code(code));
    fy_end_stage(stage, circuit);
    report->machine_code_bytes = code->machine_code_bytes;
    return compiled ? FY_OK : fy_out_of_memory(error);
}

void fy_code_free(fy_code *code) {
    for (size_t i = 0; i < code->phase_count; i++) {
        free(code->phases[i].choices);
        free(code->phases[i].fixed);
        free(code->phases[i].fixed_high);
    }
    fy_release_machine_code(code);
    free(code->ops.items);
    free(code->entries.items);
}
