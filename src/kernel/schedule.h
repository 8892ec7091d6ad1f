/* Emits the operations that compute wires, depth first, so that most values are used while still in a register. A gate
 * that has one user is not computed by itself, but passed up as a function until that has too many inputs. */
#ifndef FY_KERNEL_SCHEDULE_H
#define FY_KERNEL_SCHEDULE_H

#include "kernel/code.h"

/* Twice a slot or a temporary, plus 1 if it holds the negation of what is meant. 0 means not computed. */
typedef uint32_t fy_operand;

typedef struct {
    fy_code *code;
    const fy_circuit *circuit;
    fy_operand *operands; /* By node. */
    fy_operand *homes;    /* By node: a slot, not a fact's, that it is to be computed into; or 0. */
    uint32_t *uses;       /* By node. */
    uint32_t *loops;      /* By node: the last loop that it depends on. */
    FY_VECTOR(struct fy_pending_gate) pending;
    bool failed; /* Memory ran out. */
} fy_schedule;

/* The facts start in their slots, and the moves nowhere. Finish it whatever the result. */
bool fy_schedule_start(fy_schedule *self, fy_code *code, const fy_circuit *circuit);
bool fy_schedule_finish(fy_schedule *self);

/* Announces wires that will be asked for. All are announced before the first is computed. */
void fy_schedule_expect(fy_schedule *self, const fy_wire *wires, size_t count);
/* Runs the loops that these wires need. It comes before any of them is computed. */
void fy_schedule_loops(fy_schedule *self, const fy_wire *wires, size_t count);
/* Computes a wire into a slot. If that is a fact's, the fact's wire keeps its old value. */
void fy_schedule_store(fy_schedule *self, uint32_t slot, fy_wire wire);

/* Copies a value into a slot in the lanes where `mask` is high. */
void fy_emit_masked_copy(fy_schedule *self, uint32_t slot, uint32_t value, uint32_t mask);
void fy_emit_end(fy_schedule *self);

#endif
