/* Emits the operations that compute wires, depth first, so that most values are used while still in a register. */
#ifndef FY_KERNEL_SCHEDULE_H
#define FY_KERNEL_SCHEDULE_H

#include "kernel/code.h"

/* Twice a slot or a temporary, plus 1 if it holds the negation of what is meant. 0 means not computed. */
typedef uint32_t fy_operand;

typedef struct {
    fy_code *code;
    const fy_circuit *circuit;
    fy_operand *operands; /* By node. */
    uint32_t *loops;      /* By node: the last loop that it depends on. */
    FY_VECTOR(struct fy_pending_gate) pending;
    bool failed; /* Memory ran out. */
} fy_schedule;

/* The facts start in their slots, and the moves nowhere. Finish it whatever the result. */
bool fy_schedule_start(fy_schedule *self, fy_code *code, const fy_circuit *circuit);
bool fy_schedule_finish(fy_schedule *self);

void fy_emit(fy_schedule *self, fy_op_kind kind, uint32_t to, uint32_t left, uint32_t right);
/* Emits into a new temporary, and returns it. */
uint32_t fy_emit_value(fy_schedule *self, fy_op_kind kind, uint32_t left, uint32_t right);
void fy_emit_store(fy_schedule *self, uint32_t slot, fy_operand operand);

/* Runs the loops that these wires need. It comes before any of them is computed. */
void fy_schedule_loops(fy_schedule *self, const fy_wire *wires, size_t count);
fy_operand fy_schedule_wire(fy_schedule *self, fy_wire wire);

#endif
