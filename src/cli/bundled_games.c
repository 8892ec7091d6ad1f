#define _XOPEN_SOURCE 700 /* NOLINT: the C library's switch for realpath. */
#include "cli/bundled_games.h"

#include "base/spelling.h"
#include "base/text.h"
#include "config.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool fy_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static bool is_rule_extension(const char *extension) {
    return strcmp(extension, ".gdl") == 0 || strcmp(extension, ".kif") == 0 || strcmp(extension, ".hrf") == 0;
}

static void add_entry(fy_bundled_games *catalog, const char *folder, const char *file) {
    const char *extension = strrchr(file, '.');
    if (!extension || !is_rule_extension(extension))
        return;
    fy_text path = {0};
    fy_text_format(&path, "%s/%s", folder, file);
    fy_bundled_game entry = {.name = fy_arena_string(&catalog->arena, file, (size_t)(extension - file)),
                             .path = path.failed ? NULL : fy_arena_string(&catalog->arena, path.bytes, path.length)};
    if (entry.name && entry.path)
        (void)FY_PUSH(&catalog->entries, entry);
    fy_text_free(&path);
}

static void add_folder(fy_bundled_games *catalog, const char *path) {
    char folder[PATH_MAX];
    DIR *listing = realpath(path, folder) ? opendir(folder) : NULL;
    if (!listing)
        return;
    for (const struct dirent *item = readdir(listing); item; item = readdir(listing))
        add_entry(catalog, folder, item->d_name);
    closedir(listing);
}

static void add_folder_near_program(fy_bundled_games *catalog, const char *relative) {
    char program[PATH_MAX] = {0};
    char *slash = readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
    if (!slash)
        return;
    fy_text path = {0};
    fy_text_format(&path, "%.*s/%s", (int)(slash - program), program, relative);
    if (!path.failed)
        add_folder(catalog, path.bytes);
    fy_text_free(&path);
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const fy_bundled_game *)left)->name, ((const fy_bundled_game *)right)->name);
}

void fy_bundled_games_open(fy_bundled_games *catalog) {
    *catalog = (fy_bundled_games){0};
    add_folder_near_program(catalog, FY_GAMES_LINK_IN_BUILD);
    if (catalog->entries.count == 0)
        add_folder_near_program(catalog, FY_GAMES_FROM_BINDIR);
    if (catalog->entries.count == 0)
        add_folder(catalog, FY_GAMES_INSTALLED);
    FY_SORT(&catalog->entries, compare_entries);
}

void fy_bundled_games_free(fy_bundled_games *catalog) {
    free(catalog->entries.items);
    fy_arena_free(&catalog->arena);
}

const fy_bundled_game *fy_bundled_games_find(const fy_bundled_games *catalog, const char *name) {
    for (size_t i = 0; i < catalog->entries.count; i++)
        if (strcmp(catalog->entries.items[i].name, name) == 0)
            return &catalog->entries.items[i];
    return NULL;
}

void fy_bundled_games_suggest(const fy_bundled_games *catalog, const char *name, fy_error *error) {
    char stem[128];
    const char *slash = strrchr(name, '/');
    snprintf(stem, sizeof stem, "%s", slash ? slash + 1 : name);
    stem[strcspn(stem, ".")] = '\0';
    fy_spelling spelling = {.typed = stem};
    for (size_t i = 0; i < catalog->entries.count; i++)
        fy_spelling_consider(&spelling, catalog->entries.items[i].name);
    if (spelling.nearest)
        fy_suggest(error, "did you mean the bundled game '%s'?", spelling.nearest);
    else if (!strpbrk(name, "/."))
        fy_suggest(error, "'ferry games' lists the games that can be given by name");
}
