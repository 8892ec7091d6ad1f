/* Built without -m flags, because it must run on every processor. */
#include "kernel/kernel.h"

#include <string.h>

extern const fy_kernel fy_kernel_portable, fy_kernel_avx2, fy_kernel_avx512;

const fy_kernel *fy_kernel_for(fy_isa isa) {
#ifdef __x86_64__
    if (isa != FY_ISA_PORTABLE)
        return isa == FY_ISA_AVX2 ? &fy_kernel_avx2 : &fy_kernel_avx512;
#endif
    (void)isa;
    return &fy_kernel_portable;
}

fy_isa fy_widest_isa(void) {
    int isa = FY_ISA_COUNT - 1;
    while (!fy_isa_available((fy_isa)isa))
        isa--;
    return (fy_isa)isa;
}

bool fy_lanes_open(fy_lanes *lanes, const fy_code *code, uint64_t seed) {
    const fy_kernel *kernel = fy_kernel_for(code->isa);
    size_t slot_bytes = kernel->lanes / 8, bytes = (code->slot_count * slot_bytes + 63) / 64 * 64;
    *lanes = (fy_lanes){code, kernel, aligned_alloc(64, bytes), .random = {seed}};
    if (!lanes->slots)
        return false;
    memset(lanes->slots, 0, bytes);
    memset(fy_slot_words(lanes, FY_SLOT_ONES), 0xFF, slot_bytes);
    return true;
}

void fy_lanes_close(fy_lanes *lanes) {
    free(lanes->slots);
}

fy_status fy_escaped(fy_error *error) {
    return fy_fail(error, FY_HORIZON, FY_NOWHERE, "play goes beyond what the circuit covers");
}
