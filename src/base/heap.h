/* A priority queue of 32-bit items, least key first and then least item. A zeroed heap is empty. */
#ifndef FY_BASE_HEAP_H
#define FY_BASE_HEAP_H

#include "base/vector.h"

typedef struct {
    uint64_t key;
    uint32_t item;
} fy_heap_entry;

typedef FY_VECTOR(fy_heap_entry) fy_heap;

/* False when memory runs out. */
bool fy_heap_push(fy_heap *heap, uint64_t key, uint32_t item);
/* The heap must not be empty. */
fy_heap_entry fy_heap_pop(fy_heap *heap);

#endif
