/* Turns operations on slots into instructions on registers. The registers are a write-back cache of the slots. Since
 * the code runs straight, each value's next use is known: the one that is needed last is evicted (Belady's rule), and
 * one that is not needed again is never written. The cache is empty at each loop, repeat and end of a routine. */
#include "kernel/x86/assembler.h"

enum { MOST_REGISTERS = 32 };

/* A value's next use is the operation that next reads it in the same straight run of code, or one of these. */
static const uint32_t use_later = UINT32_MAX - 1, use_never = UINT32_MAX;

typedef struct {
    uint32_t result, inputs[3];
} next_uses;

typedef struct {
    uint32_t slot, next_use;
    bool dirty;
} cached;

typedef struct {
    fy_assembler *assembler;
    cached registers[MOST_REGISTERS];
    unsigned register_count;
    uint32_t free_registers;
    uint8_t *holders; /* By slot: its register plus 1, or 0. */
    uint32_t now;     /* The current operation. */
} cache;

/* An input of the current operation. */
typedef struct {
    uint32_t slot, next_use;
    unsigned index;
} input;

/* `access` is the slot's next one: twice the operation, plus 1 if that reads it; or 0. */
static uint32_t next_use_of(const fy_code *code, uint32_t slot, uint32_t access, size_t run_end) {
    if (access > 0 && access / 2 <= run_end)
        return access % 2 ? access / 2 : use_never;
    return slot < code->first_temporary || access % 2 ? use_later : use_never;
}

static void find_next_uses(const fy_code *code, uint32_t *accesses, next_uses *uses) {
    for (size_t at = code->ops.count, run_end = at; at-- > 0;) {
        fy_op op = code->ops.items[at];
        if (op.kind == FY_OP_LOGIC) {
            uses[at].result = next_use_of(code, op.to, accesses[op.to], run_end);
            accesses[op.to] = 2 * (uint32_t)at;
        } else {
            run_end = at;
        }
        for (unsigned i = 0; i < op.function.count; i++) {
            uint32_t slot = op.function.inputs[i];
            uses[at].inputs[i] = slot == op.to ? use_never : next_use_of(code, slot, accesses[slot], run_end);
            accesses[slot] = 2 * (uint32_t)at + 1;
        }
    }
}

static fy_location locate(const cache *self, uint32_t slot) {
    return self->holders[slot] ? (fy_location){self->holders[slot] - 1U, false} : (fy_location){slot, true};
}

static void store(cache *self, unsigned reg, uint32_t slot) {
    fy_x86_vector(self->assembler, FY_X86_STORE, reg, 0, (fy_location){slot, true});
}

static void evict(cache *self, unsigned reg) {
    cached value = self->registers[reg];
    if (value.dirty && value.next_use != use_never)
        store(self, reg, value.slot);
    self->holders[value.slot] = 0;
    self->free_registers |= 1U << reg;
}

/* The current operation's inputs are safe, since their next use is the nearest. */
static unsigned free_register(cache *self) {
    if (self->free_registers)
        return (unsigned)__builtin_ctz(self->free_registers);
    unsigned farthest = 0;
    for (unsigned reg = 1; reg < self->register_count; reg++)
        if (self->registers[reg].next_use > self->registers[farthest].next_use)
            farthest = reg;
    evict(self, farthest);
    return farthest;
}

static void hold(cache *self, unsigned reg, cached value) {
    self->registers[reg] = value;
    self->holders[value.slot] = (uint8_t)(reg + 1);
    self->free_registers &= ~(1U << reg);
}

static unsigned fetch(cache *self, uint32_t slot) {
    if (!self->holders[slot]) {
        unsigned reg = free_register(self);
        fy_x86_vector(self->assembler, FY_X86_LOAD, reg, 0, locate(self, slot));
        hold(self, reg, (cached){slot, self->now, false});
    }
    return locate(self, slot).index;
}

/* Notes a slot's next use, and frees its register if there is none in this run. */
static void pass(cache *self, uint32_t slot, uint32_t next_use) {
    fy_location place = locate(self, slot);
    if (place.in_memory)
        return;
    self->registers[place.index].next_use = next_use;
    if (next_use >= use_later)
        evict(self, place.index);
}

static bool is_spent(const cache *self, input value) {
    return self->holders[value.slot] && value.next_use >= use_later;
}

/* A register that has the input's value and may be overwritten. */
static unsigned expendable_copy(cache *self, input value) {
    fy_location place = locate(self, value.slot);
    if (is_spent(self, value)) {
        pass(self, value.slot, value.next_use);
        return place.index;
    }
    unsigned reg = free_register(self);
    fy_x86_vector(self->assembler, FY_X86_LOAD, reg, 0, place);
    return reg;
}

/* Of two inputs, the one to leave in memory is one that is there, and is needed again later. */
static bool is_better_in_memory(const cache *self, input left, input right) {
    if (!self->holders[left.slot] != !self->holders[right.slot])
        return !self->holders[left.slot];
    return left.next_use > right.next_use;
}

static void swap(input *left, input *right) {
    input kept = *left;
    *left = *right;
    *right = kept;
}

/* The instruction overwrites one of its inputs: best one that is spent, and next one that must be loaded anyway. */
static unsigned emit_ternary(cache *self, fy_function function, input *inputs) {
    unsigned last = function.count - 1U, places[3] = {0};
    for (unsigned i = 0; i < last; i++)
        if (!is_spent(self, inputs[last]) &&
            (is_spent(self, inputs[i]) || is_better_in_memory(self, inputs[i], inputs[last])))
            swap(&inputs[i], &inputs[last]);
    if (last == 2 && is_better_in_memory(self, inputs[1], inputs[0]))
        swap(&inputs[0], &inputs[1]);
    for (unsigned i = 0; i <= last; i++)
        places[inputs[i].index] = i == last ? 2 : i;

    unsigned y = last == 2 ? fetch(self, inputs[1].slot) : 0, z = expendable_copy(self, inputs[last]);
    fy_location x = last > 0 ? locate(self, inputs[0].slot) : (fy_location){z, false};
    fy_x86_ternary(self->assembler, fy_rearranged(function, places), x, last == 2 ? y : z, z);
    return z;
}

static unsigned emit_binary(cache *self, fy_opcode opcode, input first, input second) {
    if (opcode != FY_X86_AND_NOT && is_better_in_memory(self, first, second))
        swap(&first, &second);
    unsigned reg = fetch(self, first.slot);
    fy_location other = locate(self, second.slot);
    /* Even an input's register will do for the result, since the instruction reads before it writes. */
    pass(self, first.slot, first.next_use);
    pass(self, second.slot, second.next_use);
    unsigned result = free_register(self);
    fy_x86_vector(self->assembler, opcode, result, reg, other);
    return result;
}

static unsigned emit_and_not(cache *self, fy_function function, input *inputs, unsigned negated) {
    if (self->assembler->wide && !self->holders[inputs[negated].slot] && is_spent(self, inputs[!negated]))
        return emit_ternary(self, function, inputs); /* That can negate what is in memory. */
    return emit_binary(self, FY_X86_AND_NOT, inputs[negated], inputs[!negated]);
}

/* Returns the register that has the result. */
static unsigned emit_function(cache *self, fy_function function, input *inputs) {
    unsigned copied = function.table == FY_TABLE_Y, result;
    switch (function.table) {
    case FY_TABLE_X &FY_TABLE_Y:
        return emit_binary(self, FY_X86_AND, inputs[0], inputs[1]);
    case FY_TABLE_X | FY_TABLE_Y:
        return emit_binary(self, FY_X86_OR, inputs[0], inputs[1]);
    case FY_TABLE_X ^ FY_TABLE_Y:
        return emit_binary(self, FY_X86_XOR, inputs[0], inputs[1]);
    case FY_TABLE_X & ~FY_TABLE_Y:
        return emit_and_not(self, function, inputs, 1);
    case FY_TABLE_Y & ~FY_TABLE_X:
        return emit_and_not(self, function, inputs, 0);
    case FY_TABLE_X:
    case FY_TABLE_Y:
    case 0:
        result = expendable_copy(self, inputs[copied]);
        if (function.table == 0)
            fy_x86_vector(self->assembler, FY_X86_XOR, result, result, (fy_location){result, false});
        return result;
    default:
        return emit_ternary(self, function, inputs);
    }
}

static void emit_logic(cache *self, fy_op op, next_uses uses) {
    input inputs[3];
    for (unsigned i = 0; i < FY_COUNT(inputs); i++)
        inputs[i] = (input){op.function.inputs[i], uses.inputs[i], i};
    if (op.function.count == 1 && op.function.table == FY_TABLE_X && uses.result == use_later) {
        store(self, fetch(self, inputs[0].slot), op.to);
        pass(self, inputs[0].slot, inputs[0].next_use);
        return;
    }
    unsigned result = emit_function(self, op.function, inputs);
    for (unsigned i = 0; i < op.function.count; i++)
        pass(self, inputs[i].slot, inputs[i].next_use);
    hold(self, result, (cached){op.to, uses.result, true});
    pass(self, op.to, uses.result);
}

static void emit(cache *self, fy_op op, next_uses uses) {
    switch ((fy_op_kind)op.kind) {
    case FY_OP_LOGIC:
        emit_logic(self, op, uses);
        break;
    case FY_OP_LOOP:
        fy_x86_loop(self->assembler);
        break;
    case FY_OP_REPEAT: {
        unsigned reg = fetch(self, op.function.inputs[0]);
        pass(self, op.function.inputs[0], uses.inputs[0]);
        fy_x86_repeat_if_any(self->assembler, reg);
        break;
    }
    case FY_OP_END:
        fy_x86_leave(self->assembler);
        break;
    }
}

void fy_x86_translate(fy_assembler *self, fy_code *code) {
    cache registers = {self, .register_count = self->wide ? MOST_REGISTERS : MOST_REGISTERS / 2,
                       .free_registers = self->wide ? UINT32_MAX : UINT16_MAX,
                       .holders = FY_ALLOCATE(uint8_t, code->slot_count)};
    uint32_t *accesses = FY_ALLOCATE(uint32_t, code->slot_count);
    next_uses *uses = FY_ALLOCATE(next_uses, code->ops.count);
    self->failed |= !registers.holders || !accesses || !uses;
    if (!self->failed)
        find_next_uses(code, accesses, uses);
    for (uint32_t at = 0, routine = 0; at < code->ops.count && !self->failed; at++) {
        if (routine < code->entries.count && code->entries.items[routine] == at) {
            code->entries.items[routine++] = (uint32_t)self->bytes.count;
            fy_x86_enter(self);
        }
        registers.now = at;
        emit(&registers, code->ops.items[at], uses[at]);
    }
    free(registers.holders);
    free(accesses);
    free(uses);
}
