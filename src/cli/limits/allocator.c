/* The linker sends the program's allocations, and so the library's, through these; see meson.build. One that would
 * break --memory fails, which every caller is ready for. */
#include "cli/limits/allocator.h"

#include "cli/limits/memory.h"

#include <errno.h>
#include <jansson.h>
#include <malloc.h>
#include <stdlib.h>

static void *refuse(void) {
    errno = ENOMEM;
    return NULL;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names. */
#define WRAP(name, parameters)                                                                                         \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters;                                                                                    \
    void *__wrap_##name parameters

WRAP(malloc, (size_t size)) {
    return fy_memory_admits(size) ? __real_malloc(size) : refuse();
}

WRAP(calloc, (size_t count, size_t size)) {
    return fy_memory_admits(count * size) ? __real_calloc(count, size) : refuse(); /* Which checks for overflow. */
}

WRAP(aligned_alloc, (size_t alignment, size_t size)) {
    return fy_memory_admits(size) ? __real_aligned_alloc(alignment, size) : refuse();
}

WRAP(realloc, (void *block, size_t size)) {
    size_t held = malloc_usable_size(block);
    return size <= held || fy_memory_admits(size - held) ? __real_realloc(block, size) : refuse();
}

void fy_allocator_start(void) {
    json_set_alloc_funcs(__wrap_malloc, free);
#if !FY_SANITIZED /* Most of what is resident would be the sanitizer's. */
    fy_memory_start();
#endif
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
