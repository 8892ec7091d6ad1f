/* An arena has one owner and is freed whole. A zeroed arena is empty. */
#ifndef FY_BASE_ARENA_H
#define FY_BASE_ARENA_H

#include <stddef.h>

typedef struct {
    struct fy_arena_block *blocks;
    char *next;
    size_t room;
    size_t bytes; /* Taken from the heap so far, for budgets. */
} fy_arena;

/* All storage is aligned for pointers and 64-bit numbers. Each call returns NULL when memory runs out. */
void *fy_arena_array(fy_arena *arena, size_t count, size_t size); /* Zeroed. */
void *fy_arena_copy(fy_arena *arena, const void *items, size_t count, size_t size);
char *fy_arena_string(fy_arena *arena, const char *text, size_t length);
void *fy_arena_grow(fy_arena *arena, size_t bytes);

#define FY_NEW(arena, type, count) ((type *)fy_arena_array(arena, count, sizeof(type)))

/* Uninitialised storage for hot paths. `bytes` is a multiple of 8. */
static inline void *fy_arena_take(fy_arena *arena, size_t bytes) {
    if (bytes >= arena->room)
        return fy_arena_grow(arena, bytes);
    void *storage = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return storage;
}

/* Forgets the contents, and keeps the newest block for reuse. */
void fy_arena_clear(fy_arena *arena);
/* Frees what was taken since `earlier` was copied from the arena, which has not been cleared in between. */
void fy_arena_rewind(fy_arena *arena, fy_arena earlier);
void fy_arena_free(fy_arena *arena);

#endif
