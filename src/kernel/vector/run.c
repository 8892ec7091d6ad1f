/* Runs a routine, as machine code if there is any. */
#include "kernel/vector/vector.h"

#include <string.h>

const fy_kernel FY_FOR_WIDTH(fy_kernel, FY_KERNEL) = {FY_LANES,         fy_run_routine,   fy_load_lanes,
                                                      fy_store_lanes,   fy_gather_slots,  fy_order_slots,
                                                      fy_encode_fields, fy_decode_fields, fy_play_lanes};

/* An operation on x and y is an exclusive or of some of x, y and xy, so masks can stand in for a branch that would
 * mispredict. */
#define MASK(bit) (-(uint64_t)((bit)&1))
#define WIDE(word)                                                                                                     \
    { word, word, word, word, word, word, word, word }
#define TERMS(table)                                                                                                   \
    [table] = {WIDE(MASK((table) / 2)), WIDE(MASK((table) / 4)), WIDE(MASK((table) / 2 ^ (table) / 4 ^ (table) / 8))}
static const struct {
    _Alignas(64) uint64_t x[8], y[8], xy[8];
} terms[] = {TERMS(0), TERMS(2), TERMS(4), TERMS(6), TERMS(8), TERMS(10), TERMS(12), TERMS(14)};

static fy_vector mask(const uint64_t *words) {
    return *(const fy_vector *)words;
}

static void interpret(const fy_op *op, fy_vector *slots) {
    for (const fy_op *loop = op;; op++) {
        for (; op->kind == FY_OP_LOGIC; op++) {
            fy_vector x = slots[op->function.inputs[0]], y = slots[op->function.inputs[1]];
            size_t row = op->function.table % 16;
            slots[op->to] = (x & (mask(terms[row].x) ^ (y & mask(terms[row].xy)))) ^ (y & mask(terms[row].y));
        }
        if (op->kind == FY_OP_END)
            return;
        if (op->kind == FY_OP_LOOP)
            loop = op;
        else if (fy_any(slots[op->function.inputs[0]]))
            op = loop;
    }
}

void fy_run_routine(const fy_lanes *lanes, fy_routine routine) {
    const fy_code *code = lanes->code;
    if (code->interpreted) {
        interpret(code->ops.items + code->entries.items[routine], fy_slots(lanes));
        return;
    }
    const char *address = (const char *)code->machine_code + code->entries.items[routine];
    void (*function)(uint64_t * slots);
    memcpy((void *)&function, (const void *)&address, sizeof function); /* ISO C has no cast for this. */
    function(lanes->slots);
}
