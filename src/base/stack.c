#define _GNU_SOURCE /* NOLINT: the C library's switch for pthread_getattr_np. */
#include "base/stack.h"

#include <pthread.h>
#include <stdbool.h>

/* Walking a term of the greatest depth takes less than this. */
enum { RESERVE_BYTES = 512 << 10 };

static void find_bounds(fy_stack *stack) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    void *low;
    size_t size;
    if (pthread_attr_getstack(&attributes, &low, &size) == 0)
        *stack = (fy_stack){(uintptr_t)low, (uintptr_t)low + size};
    pthread_attr_destroy(&attributes);
}

static bool holds(const fy_stack *stack, uintptr_t address) {
    return stack->low <= address && address < stack->high;
}

double fy_stack_fullness(fy_stack *stack) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (!holds(stack, here))
        find_bounds(stack);
    if (!holds(stack, here))
        return 0;
    uintptr_t limit = stack->low + RESERVE_BYTES;
    return here <= limit ? 1 : (double)(stack->high - here) / (double)(stack->high - limit);
}
