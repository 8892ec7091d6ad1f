/* The games that come with ferry, found beside the program wherever it was built or installed. */
#ifndef FY_CLI_BUNDLED_GAMES_H
#define FY_CLI_BUNDLED_GAMES_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct {
    const char *name; /* The file's, without its extension. */
    const char *path;
} fy_bundled_game;

typedef struct {
    FY_VECTOR(fy_bundled_game) entries; /* By name. */
    fy_arena arena;
} fy_bundled_games;

/* The list is empty if the games cannot be found. */
void fy_bundled_games_open(fy_bundled_games *catalog);
void fy_bundled_games_free(fy_bundled_games *catalog);

const fy_bundled_game *fy_bundled_games_find(const fy_bundled_games *catalog,
                                             const char *name); /* NULL if there is none. */
/* Adds a hint to the error about a name that is neither a file nor a bundled game. */
void fy_bundled_games_suggest(const fy_bundled_games *catalog, const char *name, fy_error *error);

/* Whether `path` exists and is not a folder. */
bool fy_is_file(const char *path);

#endif
