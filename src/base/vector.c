#include "base/vector.h"

#include <string.h>

bool fy_vector_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size) {
    if (total > SIZE_MAX / 2 / item_size)
        return false;
    size_t room = FY_MAX(total, *capacity + *capacity / 2 + 8);
    void *items;
    memcpy(&items, items_pointer, sizeof items); /* The caller's pointer has another type. */
    items = realloc(items, room * item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = room;
    return true;
}

void fy_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, item_size, compare);
}
