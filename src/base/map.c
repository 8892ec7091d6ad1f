#include "base/map.h"

#include "base/hash.h"
#include "base/vector.h"

#include <string.h>

/* The entry that holds `key`, or the empty one where it belongs. */
static fy_map_entry *probe(const fy_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t slot = fy_hash_mix(key >> 32, key) & mask;
    while (map->entries[slot].key != 0 && map->entries[slot].key != key)
        slot = (slot + 1) & mask;
    return &map->entries[slot];
}

static bool grow(fy_map *map) {
    fy_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.entries = FY_ALLOCATE(fy_map_entry, larger.capacity);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key != 0)
            *probe(&larger, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = larger;
    return true;
}

fy_map_entry *fy_map_find(const fy_map *map, uint64_t key) {
    fy_map_entry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key != 0 ? entry : NULL;
}

fy_map_entry *fy_map_insert(fy_map *map, uint64_t key) {
    if (2 * map->count >= map->capacity && !grow(map))
        return NULL;
    fy_map_entry *entry = probe(map, key);
    map->count += entry->key == 0;
    entry->key = key;
    return entry;
}

void fy_map_clear(fy_map *map) {
    if (map->count > 0)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void fy_map_free(fy_map *map) {
    free(map->entries);
    *map = (fy_map){0};
}
