/* Runs a routine, as machine code if there is any. */
#include "kernel/vector/vector.h"

#include <string.h>

const fy_kernel FY_FOR_WIDTH(fy_kernel, FY_KERNEL) = {FY_LANES, fy_run_routine, fy_load_lanes, fy_store_lanes,
                                                      fy_play_lanes};

/* Every logical operation is an AND with some negations, so masks can stand in for a branch that would mispredict. */
static const struct {
    uint64_t left, right, result;
} negations[] = {
    [FY_OP_AND] = {0, 0, 0},
    [FY_OP_OR] = {UINT64_MAX, UINT64_MAX, UINT64_MAX},
    [FY_OP_BUT_NOT] = {0, UINT64_MAX, 0},
    [FY_OP_COPY] = {0, UINT64_MAX, 0}, /* Its right operand is zero. */
};

static void interpret(const fy_op *op, fy_vector *slots) {
    for (const fy_op *loop = op;; op++) {
        for (; op->kind <= FY_OP_COPY; op++) {
            fy_vector left = slots[op->left] ^ negations[op->kind].left;
            slots[op->to] = (left & (slots[op->right] ^ negations[op->kind].right)) ^ negations[op->kind].result;
        }
        if (op->kind == FY_OP_END)
            return;
        if (op->kind == FY_OP_LOOP)
            loop = op;
        else if (fy_any(slots[op->left]))
            op = loop;
    }
}

void fy_run_routine(const fy_lanes *lanes, fy_routine routine) {
    const fy_code *code = lanes->code;
    if (!code->machine_code) {
        interpret(code->ops.items + code->entries.items[routine], fy_slots(lanes));
        return;
    }
    const char *address = (const char *)code->machine_code + code->entries.items[routine];
    void (*function)(uint64_t * slots);
    memcpy((void *)&function, (const void *)&address, sizeof function); /* ISO C has no cast for this. */
    function(lanes->slots);
}
