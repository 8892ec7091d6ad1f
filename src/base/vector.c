#include "base/vector.h"

#include <string.h>

bool fy_vector_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size) {
    if (total > SIZE_MAX / 2 / item_size)
        return false;
    size_t room = FY_MAX(total, *capacity + *capacity / 2 + 8);
    void *items;
    memcpy(&items, items_pointer, sizeof items); /* The caller's pointer has another type. */
    void *moved = realloc(items, room * item_size);
    if (!moved && room > total + total / 32) { /* The last of a memory budget can still be used. */
        room = total + total / 32;
        moved = realloc(items, FY_MAX(room * item_size, (size_t)1));
    }
    if (!moved)
        return false;
    memcpy(items_pointer, &moved, sizeof moved);
    *capacity = room;
    return true;
}

void fy_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, item_size, compare);
}

static int compare_u32(const void *left, const void *right) {
    return (*(const uint32_t *)left > *(const uint32_t *)right) - (*(const uint32_t *)left < *(const uint32_t *)right);
}

size_t fy_sort_unique_u32(uint32_t *items, size_t count) {
    if (count > 32) /* Short lists, which are most, sort faster by insertion alone. */
        qsort(items, count, sizeof *items, compare_u32);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        size_t place = kept;
        while (place > 0 && items[place - 1] > item)
            place--;
        if (place > 0 && items[place - 1] == item)
            continue;
        for (size_t j = kept++; j > place; j--)
            items[j] = items[j - 1];
        items[place] = item;
    }
    return kept;
}

/* Flipping the sign bit turns the order of signed numbers into that of unsigned ones, and back. */
static void flip_signs(uint32_t *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        items[i] ^= 0x80000000U;
}

size_t fy_sort_unique_ints(int *items, size_t count) {
    flip_signs((uint32_t *)items, count);
    count = fy_sort_unique_u32((uint32_t *)items, count);
    flip_signs((uint32_t *)items, count);
    return count;
}
