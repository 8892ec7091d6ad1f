#include "base/arena.h"

#include "base/vector.h"

#include <string.h>

enum { FIRST_BLOCK = 4 << 10, LARGEST_BLOCK = 1 << 20 };

struct fy_arena_block {
    struct fy_arena_block *older;
    size_t size;
    char storage[];
};

void *fy_arena_grow(fy_arena *arena, size_t bytes) {
    size_t size = bytes + FY_MIN(arena->bytes + FIRST_BLOCK, (size_t)LARGEST_BLOCK);
    struct fy_arena_block *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->older = arena->blocks;
    block->size = size;
    *arena = (fy_arena){block, block->storage + bytes, size - bytes, arena->bytes + size};
    return block->storage;
}

void *fy_arena_array(fy_arena *arena, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / 2 / size)
        return NULL;
    size_t bytes = (count * size + 7) & ~(size_t)7;
    void *storage = fy_arena_take(arena, bytes);
    return storage ? memset(storage, 0, bytes) : NULL;
}

void *fy_arena_copy(fy_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = fy_arena_array(arena, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

char *fy_arena_string(fy_arena *arena, const char *text, size_t length) {
    char *copy = fy_arena_array(arena, length + 1, 1);
    return copy && length > 0 ? memcpy(copy, text, length) : copy;
}

static void free_blocks(struct fy_arena_block *block, const struct fy_arena_block *kept) {
    while (block != kept) {
        struct fy_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void fy_arena_clear(fy_arena *arena) {
    struct fy_arena_block *newest = arena->blocks;
    if (!newest)
        return;
    free_blocks(newest->older, NULL);
    newest->older = NULL;
    *arena = (fy_arena){newest, newest->storage, newest->size, newest->size};
}

void fy_arena_rewind(fy_arena *arena, fy_arena earlier) {
    free_blocks(arena->blocks, earlier.blocks);
    *arena = earlier;
}

void fy_arena_free(fy_arena *arena) {
    fy_arena_rewind(arena, (fy_arena){0});
}
