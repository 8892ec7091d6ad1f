/* Built without -m flags, because it must run on every processor. */
#include "kernel/isa.h"

const char *fy_isa_name(fy_isa isa) {
    static const char *const names[FY_ISA_COUNT] = {"none", "portable", "avx2", "avx512"};
    return names[isa];
}

bool fy_isa_available(fy_isa isa) {
#ifdef __x86_64__
    if (isa == FY_ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
    if (isa == FY_ISA_AVX512)
        return __builtin_cpu_supports("avx512f");
#endif
    return isa == FY_ISA_PORTABLE;
}
