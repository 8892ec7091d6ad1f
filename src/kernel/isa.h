/* The instruction sets that there is a kernel for. */
#ifndef FY_KERNEL_ISA_H
#define FY_KERNEL_ISA_H

#include <stdbool.h>

/* As an option, FY_ISA_NONE asks for the widest that the processor has. */
typedef enum { FY_ISA_NONE, FY_ISA_PORTABLE, FY_ISA_AVX2, FY_ISA_AVX512, FY_ISA_COUNT } fy_isa;

const char *fy_isa_name(fy_isa isa); /* "none", "portable", "avx2" or "avx512". */
bool fy_isa_available(fy_isa isa);

#endif
