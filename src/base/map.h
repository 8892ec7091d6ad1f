/* A hash map from non-zero 64-bit keys to indexes or pointers. A zeroed map is empty. */
#ifndef FY_BASE_MAP_H
#define FY_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    union {
        size_t index;
        void *pointer;
    };
} fy_map_entry;

typedef struct {
    fy_map_entry *entries;
    size_t count, capacity;
} fy_map;

/* The key of an object that is identified by its address, as an interned term is. */
#define FY_KEY(pointer) ((uint64_t)(uintptr_t)(pointer))

/* The entry for `key`, or NULL. Entries move at the next insertion. */
fy_map_entry *fy_map_find(const fy_map *map, uint64_t key);
/* The entry for `key`, made with a value of zero if it is new. NULL when memory runs out. */
fy_map_entry *fy_map_insert(fy_map *map, uint64_t key);
void fy_map_clear(fy_map *map);
void fy_map_free(fy_map *map);

#endif
