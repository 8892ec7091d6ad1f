/* How much of the calling thread's stack is in use, for code whose input decides how deeply it recurses. */
#ifndef FY_BASE_STACK_H
#define FY_BASE_STACK_H

#include <stdint.h>

/* The bounds that were found last, since the system is slow to give them. Zeroed at first. */
typedef struct {
    uintptr_t low, high;
} fy_stack;

/* From 0, which it also is if the bounds are unknown, to 1 when only enough is left for the calls that do not ask. */
double fy_stack_fullness(fy_stack *stack);

#endif
