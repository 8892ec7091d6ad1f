/* Gives each temporary a slot, by a linear scan. One that is short-lived gets a register. The others reuse the slot
 * that was freed last, which is the likeliest to be in the cache. */
#include "kernel/code.h"

enum { LONGEST_IN_REGISTER = 64 }; /* In operations. */

typedef struct {
    uint32_t last_use; /* One past that operation; 0 if there is none. */
    uint32_t place;    /* First the operation that defines it, and then its slot; each plus 1. */
} temporary;

typedef struct {
    fy_code *code;
    temporary *temporaries;
    uint32_t free_registers;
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
        temporary *used[] = {temporary_of(self, op.left), temporary_of(self, op.right)},
                  *made = temporary_of(self, op.to);
        for (size_t i = 0; i < FY_COUNT(used); i++)
            if (used[i])
                used[i]->last_use = 1 + (uint32_t)(at < loop_end && used[i]->place <= loop_start ? loop_end : at);
        if (made && made->place == 0)
            made->place = (uint32_t)at + 1;
    }
    for (size_t i = 0; i < code->temporaries; i++)
        self->temporaries[i].place = 0;
}

static void release(allocation *self, temporary *value) {
    uint32_t slot = value->place - 1;
    if (value->last_use == 0)
        return;
    value->last_use = 0;
    if (slot < FY_REGISTER_COUNT)
        self->free_registers |= 1U << slot;
    else
        self->failed |= !FY_PUSH(&self->free_slots, slot);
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

static uint32_t slot_to_write(allocation *self, temporary *value, size_t at, size_t routine_end) {
    if (value->place != 0) /* A feedback, written again. */
        return value->place - 1;
    uint32_t slot;
    if (self->free_registers && value->last_use <= FY_MIN(at + LONGEST_IN_REGISTER, routine_end)) {
        slot = (uint32_t)__builtin_ctz(self->free_registers);
        self->free_registers &= self->free_registers - 1;
    } else {
        slot = self->free_slots.count ? self->free_slots.items[--self->free_slots.count] : self->code->slot_count++;
    }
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
        op.left = slot_to_read(self, op.left, at);
        op.right = slot_to_read(self, op.right, at);
        while (op.kind == FY_OP_REPEAT && self->held.count > 0)
            release(self, temporary_of(self, self->held.items[--self->held.count]));
        temporary *made = temporary_of(self, op.to);
        if (made && made->last_use == 0)
            continue;
        if (made)
            op.to = slot_to_write(self, made, at, routine_end);
        code->ops.items[kept++] = op;
    }
    code->ops.count = kept;
}

bool fy_allocate_slots(fy_code *code) {
    allocation self = {code, FY_ALLOCATE(temporary, code->temporaries),
                       .free_registers = (1U << FY_REGISTER_COUNT) - 1};
    if (!self.temporaries)
        return false;
    find_last_uses(&self);
    assign(&self);
    free(self.temporaries);
    free(self.free_slots.items);
    free(self.held.items);
    return !self.failed;
}
