#include "failing_allocator.h"

#include <errno.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>

atomic_long countdown, live_blocks;

static bool must_fail(void) {
    return countdown > 0 && --countdown == 0 && (errno = ENOMEM);
}

/* A sweep takes the square of its length, which under a sanitizer is minutes. There it thins out as it goes. */
long step_after(long failures) {
    return TEST_SANITIZED ? 1 + failures / 40 : 1;
}

void count_json_allocations(void) {
    json_set_alloc_funcs(malloc, free);
}

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names. */
#define WRAP(type, name, parameters)                                                                                   \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters;                                                                                     \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size)) {
    return must_fail() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size)) {
    return must_fail() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(char *, strdup, (const char *text)) {
    return must_fail() ? NULL : counted(__real_strdup(text));
}

WRAP(void *, realloc, (void *block, size_t size)) {
    if (must_fail())
        return NULL;
    return block ? __real_realloc(block, size) : counted(__real_realloc(NULL, size));
}

WRAP(void, free, (void *block)) {
    live_blocks -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
