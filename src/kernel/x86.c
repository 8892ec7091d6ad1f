/* Turns operations into AVX2 or AVX-512 instructions. A routine is a function of one argument, the slots, in rdi. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's switch for MAP_ANONYMOUS. */
#include "kernel/code.h"

#include <string.h>
#include <sys/mman.h>

enum {
    SCRATCH = FY_REGISTER_COUNT, /* The one register that holds no slot. */
    RDI = 7,
    LONGEST_OPERATION = 40, /* In bytes. */
    PREAMBLE = 16,          /* Sanitizers read what precedes a function. */
};

typedef struct {
    uint8_t map, code;
} opcode;

static const opcode vmovdqa_load = {1, 0x6F}, vmovdqa_store = {1, 0x7F}, vptest = {2, 0x17}, vptestm = {2, 0x27};
static const opcode logic[] = {[FY_OP_AND] = {1, 0xDB}, [FY_OP_OR] = {1, 0xEB}, [FY_OP_BUT_NOT] = {1, 0xDF}};

typedef struct {
    uint8_t *next, *loop;
    bool wide; /* AVX-512. */
} assembler;

#define PUT(self, ...) put(self, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void put(assembler *self, const void *bytes, size_t count) {
    memcpy(self->next, bytes, count);
    self->next += count;
}

static bool in_register(uint32_t slot) {
    return slot < FY_REGISTER_COUNT;
}

/* `reg` and `extra` are registers; `other` is a register if `direct`, and otherwise a slot in memory. */
static void instruction(assembler *self, opcode op, uint32_t reg, uint32_t extra, uint32_t other, bool direct) {
    uint8_t low_reg = reg < 8 ? 0x80 : 0, low_other = direct && other >= 8 ? 0 : 0x20;
    uint8_t operand = (uint8_t)((~extra & 15) << 3 | 0x05); /* 256 bits, or EVEX's fixed bit; and the prefix 66. */
    if (self->wide)
        PUT(self, 0x62, low_reg | 0x50 | low_other | op.map, operand, 0x48, op.code);
    else if (low_other && op.map == 1)
        PUT(self, 0xC5, low_reg | operand, op.code);
    else
        PUT(self, 0xC4, low_reg | 0x40 | low_other | op.map, operand, op.code);
    PUT(self, (uint8_t)((reg & 7) << 3 | (direct ? 0xC0 | (other & 7) : 0x80 | RDI)));
    uint32_t offset = other * (self->wide ? 64 : 32);
    if (!direct)
        put(self, &offset, sizeof offset);
}

/* The register that holds a slot, loading it if need be. */
static uint32_t fetch(assembler *self, uint32_t slot) {
    if (in_register(slot))
        return slot;
    instruction(self, vmovdqa_load, SCRATCH, 0, slot, false);
    return SCRATCH;
}

static void emit_logic(assembler *self, fy_op op) {
    /* The operand that must be in a register is the one that vpandn negates. */
    bool swapped = op.kind == FY_OP_BUT_NOT || (in_register(op.right) && !in_register(op.left));
    uint32_t first = fetch(self, swapped ? op.right : op.left), second = swapped ? op.left : op.right;
    instruction(self, logic[op.kind], in_register(op.to) ? op.to : SCRATCH, first, second, in_register(second));
    if (!in_register(op.to))
        instruction(self, vmovdqa_store, SCRATCH, 0, op.to, false);
}

static void emit_repeat(assembler *self, uint32_t changed) {
    if (self->wide) {
        instruction(self, vptestm, 1, changed, changed, true);
        PUT(self, 0xC5, 0xF8, 0x98, 0xC9); /* kortestw k1, k1 */
    } else {
        instruction(self, vptest, changed, 0, changed, true);
    }
    int32_t distance = (int32_t)(self->loop - (self->next + 6));
    PUT(self, 0x0F, 0x85); /* jnz */
    put(self, &distance, sizeof distance);
}

static void emit(assembler *self, fy_op op) {
    switch ((fy_op_kind)op.kind) {
    case FY_OP_AND:
    case FY_OP_OR:
    case FY_OP_BUT_NOT:
        emit_logic(self, op);
        break;
    case FY_OP_COPY:
        if (in_register(op.to))
            instruction(self, vmovdqa_load, op.to, 0, op.left, in_register(op.left));
        else
            instruction(self, vmovdqa_store, fetch(self, op.left), 0, op.to, false);
        break;
    case FY_OP_LOOP:
        self->loop = self->next;
        break;
    case FY_OP_REPEAT:
        emit_repeat(self, fetch(self, op.left));
        break;
    case FY_OP_END:
        PUT(self, 0xC5, 0xF8, 0x77, 0xC3); /* vzeroupper; ret */
        break;
    }
}

static size_t mapped_bytes(const fy_code *code) {
    return PREAMBLE + code->ops.count * LONGEST_OPERATION; /* Pages that are never touched cost nothing. */
}

/* The memory is never writable and executable at once. */
void fy_emit_machine_code(fy_code *code) {
    if (code->isa == FY_ISA_PORTABLE || code->slot_count > INT32_MAX / 64 || mapped_bytes(code) > INT32_MAX)
        return;
    uint32_t *entries = FY_ALLOCATE(uint32_t, code->entries.count);
    uint8_t *memory = entries
                          ? mmap(NULL, mapped_bytes(code), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                          : MAP_FAILED;
    if (memory == MAP_FAILED) {
        free(entries);
        return;
    }
    assembler self = {.next = memory + PREAMBLE, .wide = code->isa == FY_ISA_AVX512};
    for (size_t at = 0, routine = 0; at < code->ops.count; at++) {
        if (routine < code->entries.count && code->entries.items[routine] == at) {
            entries[routine++] = (uint32_t)(self.next - memory);
            PUT(&self, 0xF3, 0x0F, 0x1E, 0xFA); /* endbr64 */
        }
        emit(&self, code->ops.items[at]);
    }
    if (mprotect(memory, mapped_bytes(code), PROT_READ | PROT_EXEC) == 0) {
        memcpy(code->entries.items, entries, code->entries.count * sizeof *entries);
        code->machine_code = memory;
        code->machine_code_bytes = (size_t)(self.next - memory);
        free(code->ops.items); /* Their count stays, as the measure of the mapping. */
        code->ops.items = NULL;
    } else {
        munmap(memory, mapped_bytes(code));
    }
    free(entries);
}

void fy_release_machine_code(fy_code *code) {
    if (code->machine_code)
        munmap(code->machine_code, mapped_bytes(code));
}
