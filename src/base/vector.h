/* Growable arrays. A zeroed vector is empty, and `free(vector.items)` releases it. */
#ifndef FY_BASE_VECTOR_H
#define FY_BASE_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define FY_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FY_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FY_MAX(a, b) ((a) > (b) ? (a) : (b))

#define FY_VECTOR(type)                                                                                                \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

typedef FY_VECTOR(uint32_t) fy_u32_vector;
typedef FY_VECTOR(uint64_t) fy_u64_vector;
typedef FY_VECTOR(int) fy_int_vector;

#define FY_GROW(vector, total)                                                                                         \
    fy_vector_grow((void *)&(vector)->items, &(vector)->capacity, (total), sizeof *(vector)->items)

/* These five are false when memory runs out, and leave the vector as it was. */
#define FY_RESERVE(vector, total) ((total) <= (vector)->capacity || FY_GROW(vector, total))
/* Leaves `items` fit for memset and memcpy, which take no NULL even for no bytes. */
#define FY_RESIZE(vector, total)                                                                                       \
    ((((vector)->items && (total) <= (vector)->capacity) || FY_GROW(vector, total)) &&                                 \
     ((vector)->count = (total), true))
#define FY_PUSH(vector, ...)                                                                                           \
    (FY_RESERVE(vector, (vector)->count + 1) && ((vector)->items[(vector)->count] = (__VA_ARGS__), ++(vector)->count))
#define FY_APPEND(vector, source, length)                                                                              \
    (FY_RESERVE(vector, (vector)->count + (length) + 1) &&                                                             \
     (memcpy((void *)((vector)->items + (vector)->count), source, (length) * sizeof *(vector)->items),                 \
      (vector)->count += (length), true))
#define FY_ASSIGN(vector, from)                                                                                        \
    (FY_RESIZE(vector, (from)->count) &&                                                                               \
     (!(from)->items || memcpy((void *)(vector)->items, (from)->items, (from)->count * sizeof *(vector)->items)))

/* Just past the last item. An empty vector's `items` may be NULL, to which C does not let even 0 be added. */
#define FY_END(vector) ((vector)->count > 0 ? (vector)->items + (vector)->count : (vector)->items)

#define FY_SORT(vector, compare) fy_sort((void *)(vector)->items, (vector)->count, sizeof *(vector)->items, compare)

/* A zeroed array on the heap; NULL only when memory runs out, even if `count` is 0. */
#define FY_ALLOCATE(type, count) ((type *)calloc(FY_MAX((size_t)(count), (size_t)1), sizeof(type)))

bool fy_vector_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size);

/* As qsort, but `items` may be NULL when `count` is 0. */
void fy_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));

/* Both sort into ascending order, drop repeats, and return how many are left. */
size_t fy_sort_unique_ints(int *items, size_t count);
size_t fy_sort_unique_u32(uint32_t *items, size_t count);

#endif
