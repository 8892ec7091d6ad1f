/* Gives each temporary a slot, by a linear scan. It reuses the slot that was freed last, which is the likeliest to be
 * in the cache. */
#include "kernel/code.h"

typedef struct {
    uint32_t last_use; /* One past that operation; 0 if there is none. */
    uint32_t place;    /* First the operation that defines it, and then its slot; each plus 1. */
} temporary;

typedef struct {
    fy_code *code;
    temporary *temporaries;
    fy_u32_vector free_slots, held; /* `held` are temporaries that the current loop is the last to need. */
    size_t loop_end;                /* One past the repeat of the latest loop. */
    bool failed;
} allocation;

static temporary *temporary_of(const allocation *self, uint32_t operand) {
    return operand >= FY_TEMPORARY ? &self->temporaries[operand - FY_TEMPORARY] : NULL;
}

static size_t next_of_kind(const fy_code *code, size_t from, fy_op_kind kind) {
    while (code->ops.items[from].kind != kind)
        from++;
    return from;
}

/* What comes into a loop from outside lives until the loop has ended. */
static void find_last_uses(allocation *self) {
    const fy_code *code = self->code;
    size_t loop_start = 0, loop_end = 0;
    for (size_t at = 0; at < code->ops.count; at++) {
        fy_op op = code->ops.items[at];
        if (op.kind == FY_OP_LOOP) {
            loop_start = at;
            loop_end = next_of_kind(code, at, FY_OP_REPEAT);
        }
        for (size_t i = 0; i < op.function.count; i++) {
            temporary *used = temporary_of(self, op.function.inputs[i]);
            if (used)
                used->last_use = 1 + (uint32_t)(at < loop_end && used->place <= loop_start ? loop_end : at);
        }
        temporary *made = temporary_of(self, op.to);
        if (made)
            made->place = (uint32_t)at + 1;
    }
}

static void release(allocation *self, temporary *value) {
    if (value->last_use > 0)
        self->failed |= !FY_PUSH(&self->free_slots, value->place - 1);
    value->last_use = 0;
}

static uint32_t slot_to_read(allocation *self, uint32_t operand, size_t at) {
    temporary *value = temporary_of(self, operand);
    if (!value)
        return operand;
    if (value->last_use == at + 1)
        release(self, value);
    else if (value->last_use > 0 && value->last_use == self->loop_end)
        self->failed |= !FY_PUSH(&self->held, operand);
    return value->place - 1;
}

static uint32_t slot_to_write(allocation *self, temporary *value) {
    uint32_t slot =
        self->free_slots.count ? self->free_slots.items[--self->free_slots.count] : self->code->slot_count++;
    value->place = slot + 1;
    return slot;
}

/* Rewrites the operations with slots, and drops those whose result is unused. */
static void assign(allocation *self) {
    fy_code *code = self->code;
    size_t kept = 0;
    for (size_t at = 0, routine = 0, routine_end = 0; at < code->ops.count; at++) {
        if (at == routine_end) {
            code->entries.items[routine++] = (uint32_t)kept;
            routine_end = next_of_kind(code, at, FY_OP_END) + 1;
        }
        fy_op op = code->ops.items[at];
        if (op.kind == FY_OP_LOOP)
            self->loop_end = next_of_kind(code, at, FY_OP_REPEAT) + 1;
        for (size_t i = 0; i < op.function.count; i++)
            op.function.inputs[i] = slot_to_read(self, op.function.inputs[i], at);
        while (op.kind == FY_OP_REPEAT && self->held.count > 0)
            release(self, temporary_of(self, self->held.items[--self->held.count]));
        temporary *made = temporary_of(self, op.to);
        if (made && made->last_use == 0)
            continue;
        if (made)
            op.to = slot_to_write(self, made);
        code->ops.items[kept++] = op;
    }
    code->ops.count = kept;
}

bool fy_allocate_slots(fy_code *code) {
    allocation self = {code, FY_ALLOCATE(temporary, code->temporaries), .failed = false};
    if (!self.temporaries)
        return false;
    code->first_temporary = code->slot_count;
    find_last_uses(&self);
    assign(&self);
    free(self.temporaries);
    free(self.free_slots.items);
    free(self.held.items);
    return !self.failed;
}
