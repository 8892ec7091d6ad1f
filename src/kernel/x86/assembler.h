/* Encodes AVX2 or AVX-512 instructions. A routine is a function of one argument, the slots, in rdi. */
#ifndef FY_KERNEL_X86_ASSEMBLER_H
#define FY_KERNEL_X86_ASSEMBLER_H

#include "kernel/code.h"

typedef enum {
    FY_X86_LOAD = 0x16F, /* The opcode's map, and then its byte. */
    FY_X86_STORE = 0x17F,
    FY_X86_AND = 0x1DB,
    FY_X86_AND_NOT = 0x1DF, /* It negates its first source. */
    FY_X86_OR = 0x1EB,
    FY_X86_XOR = 0x1EF,
} fy_opcode;

/* The one operand of an instruction that may be in memory. */
typedef struct {
    uint32_t index; /* Of a slot or a register. */
    bool in_memory;
} fy_location;

enum { FY_BASE_REGISTERS = 8 };

typedef struct {
    FY_VECTOR(uint8_t) bytes;
    bool wide; /* AVX-512. */
    struct {
        uint32_t slot; /* The one that it points at, or 0. */
        size_t last_use;
    } bases[FY_BASE_REGISTERS];
    size_t misses[64]; /* By window, roughly: where it was last used without a base. */
    size_t loop;
    bool failed; /* Memory ran out. */
} fy_assembler;

/* `target` and `first` are registers. A load or a store has no `first`, which is then 0. */
void fy_x86_vector(fy_assembler *self, fy_opcode opcode, unsigned target, unsigned first, fy_location second);
/* AVX-512 only: z becomes the function of x, y and z that has this table. */
void fy_x86_ternary(fy_assembler *self, uint8_t table, fy_location x, unsigned y, unsigned z);

void fy_x86_enter(fy_assembler *self);
void fy_x86_leave(fy_assembler *self);
void fy_x86_loop(fy_assembler *self);
void fy_x86_repeat_if_any(fy_assembler *self, unsigned reg);

/* Appends all of the code's routines, and makes its entries count bytes. */
void fy_x86_translate(fy_assembler *self, fy_code *code);

#endif
