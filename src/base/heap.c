#include "base/heap.h"

static bool precedes(fy_heap_entry left, fy_heap_entry right) {
    return left.key != right.key ? left.key < right.key : left.item < right.item;
}

bool fy_heap_push(fy_heap *heap, uint64_t key, uint32_t item) {
    fy_heap_entry entry = {key, item};
    if (!FY_PUSH(heap, entry))
        return false;
    size_t at = heap->count - 1;
    for (; at > 0 && precedes(entry, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
    return true;
}

fy_heap_entry fy_heap_pop(fy_heap *heap) {
    fy_heap_entry least = heap->items[0], last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && precedes(heap->items[child + 1], heap->items[child]);
        if (!precedes(heap->items[child], last))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return least;
}
