#define _GNU_SOURCE /* NOLINT: the C library's switch for pthread_getattr_np. */
#include "base/stack.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/auxv.h>
#include <sys/resource.h>

/* Walking a term of the greatest depth takes less than this. */
enum { RESERVE_BYTES = 512 << 10 };

/* Whatever the limit, Linux maps nothing else this near to the top of the main stack. */
enum { MAIN_STACK_ROOM = 128 << 20 };

/* It grows on demand, and musl reports only how far it has grown. Linux puts the program's name at its very top. */
static fy_stack main_stack(void) {
    struct rlimit limit;
    uintptr_t top = getauxval(AT_EXECFN);
    if (top < MAIN_STACK_ROOM || getrlimit(RLIMIT_STACK, &limit) != 0)
        return (fy_stack){0};
    return (fy_stack){top - (limit.rlim_cur < MAIN_STACK_ROOM ? (uintptr_t)limit.rlim_cur : MAIN_STACK_ROOM), top};
}

static void find_thread_stack(fy_stack *stack) {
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
        *stack = main_stack();
    if (!holds(stack, here))
        find_thread_stack(stack);
    if (!holds(stack, here))
        return 0;
    uintptr_t limit = stack->low + RESERVE_BYTES;
    return here <= limit ? 1 : (double)(stack->high - here) / (double)(stack->high - limit);
}
