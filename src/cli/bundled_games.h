/* The games that come with ferry, found beside the program wherever it was built or installed. */
#ifndef FY_CLI_BUNDLED_GAMES_H
#define FY_CLI_BUNDLED_GAMES_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct {
    const char *name; /* The file's, without its extension. */
    const char *path;
} fy_shelf_entry;

typedef struct {
    FY_VECTOR(fy_shelf_entry) entries; /* By name. */
    fy_arena arena;
} fy_shelf;

/* The shelf is empty if the games cannot be found. */
void fy_shelf_open(fy_shelf *shelf);
void fy_shelf_free(fy_shelf *shelf);

const fy_shelf_entry *fy_shelf_find(const fy_shelf *shelf, const char *name); /* NULL if there is none. */
/* Adds a hint to the error about a name that is neither a file nor a bundled game. */
void fy_shelf_suggest(const fy_shelf *shelf, const char *name, fy_error *error);

/* Whether `path` exists and is not a folder. */
bool fy_is_file(const char *path);

#endif
