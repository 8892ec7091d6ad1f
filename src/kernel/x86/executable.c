/* The memory that holds machine code. It is never writable and executable at once. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's switch for MAP_ANONYMOUS. */
#include "kernel/x86/assembler.h"

#include <sys/mman.h>

enum { PREAMBLE = 16 }; /* Sanitizers read what precedes a function. */

/* NULL if the system refuses. */
static void *executable_copy(const void *bytes, size_t count) {
    void *memory = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    memcpy(memory, bytes, count);
    if (mprotect(memory, count, PROT_READ | PROT_EXEC) == 0)
        return memory;
    munmap(memory, count);
    return NULL;
}

bool fy_machine_code_allowed(fy_isa isa) {
    void *trial = isa == FY_ISA_PORTABLE ? NULL : executable_copy("", 1);
    if (trial)
        munmap(trial, 1);
    return trial != NULL;
}

bool fy_emit_machine_code(fy_code *code) {
    fy_assembler assembler = {.wide = code->isa == FY_ISA_AVX512};
    if (code->slot_count > INT32_MAX / 128 || !FY_APPEND(&assembler.bytes, (uint8_t[PREAMBLE]){0}, PREAMBLE))
        return false;
    fy_x86_translate(&assembler, code);
    free(code->ops.items);
    code->ops.items = NULL;
    if (!assembler.failed && assembler.bytes.count <= INT32_MAX) { /* Offsets and jumps have 32 bits. */
        code->machine_code = executable_copy(assembler.bytes.items, assembler.bytes.count);
        code->machine_code_bytes = assembler.bytes.count;
    }
    free(assembler.bytes.items);
    return code->machine_code != NULL;
}

void fy_release_machine_code(fy_code *code) {
    if (code->machine_code)
        munmap(code->machine_code, code->machine_code_bytes);
}
