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

static void add_entry(fy_shelf *shelf, const char *folder, const char *file) {
    const char *extension = strrchr(file, '.');
    if (!extension || !is_rule_extension(extension))
        return;
    fy_text path = {0};
    fy_text_format(&path, "%s/%s", folder, file);
    fy_shelf_entry entry = {.name = fy_arena_string(&shelf->arena, file, (size_t)(extension - file)),
                            .path = path.failed ? NULL : fy_arena_string(&shelf->arena, path.bytes, path.length)};
    if (entry.name && entry.path)
        (void)FY_PUSH(&shelf->entries, entry);
    fy_text_free(&path);
}

static void add_folder(fy_shelf *shelf, const char *path) {
    char folder[PATH_MAX];
    DIR *listing = realpath(path, folder) ? opendir(folder) : NULL;
    if (!listing)
        return;
    for (const struct dirent *item = readdir(listing); item; item = readdir(listing))
        add_entry(shelf, folder, item->d_name);
    closedir(listing);
}

static void add_folder_near_program(fy_shelf *shelf, const char *relative) {
    char program[PATH_MAX] = {0};
    char *slash = readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
    if (!slash)
        return;
    fy_text path = {0};
    fy_text_format(&path, "%.*s/%s", (int)(slash - program), program, relative);
    if (!path.failed)
        add_folder(shelf, path.bytes);
    fy_text_free(&path);
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const fy_shelf_entry *)left)->name, ((const fy_shelf_entry *)right)->name);
}

void fy_shelf_open(fy_shelf *shelf) {
    *shelf = (fy_shelf){0};
    add_folder_near_program(shelf, FY_GAMES_LINK_IN_BUILD);
    if (shelf->entries.count == 0)
        add_folder_near_program(shelf, FY_GAMES_FROM_BINDIR);
    if (shelf->entries.count == 0)
        add_folder(shelf, FY_GAMES_INSTALLED);
    FY_SORT(&shelf->entries, compare_entries);
}

void fy_shelf_free(fy_shelf *shelf) {
    free(shelf->entries.items);
    fy_arena_free(&shelf->arena);
}

const fy_shelf_entry *fy_shelf_find(const fy_shelf *shelf, const char *name) {
    for (size_t i = 0; i < shelf->entries.count; i++)
        if (strcmp(shelf->entries.items[i].name, name) == 0)
            return &shelf->entries.items[i];
    return NULL;
}

void fy_shelf_suggest(const fy_shelf *shelf, const char *name, fy_error *error) {
    char stem[128];
    const char *slash = strrchr(name, '/');
    snprintf(stem, sizeof stem, "%s", slash ? slash + 1 : name);
    stem[strcspn(stem, ".")] = '\0';
    fy_spelling spelling = {.typed = stem};
    for (size_t i = 0; i < shelf->entries.count; i++)
        fy_spelling_consider(&spelling, shelf->entries.items[i].name);
    if (spelling.nearest)
        fy_suggest(error, "did you mean the bundled game '%s'?", spelling.nearest);
    else if (!strpbrk(name, "/."))
        fy_suggest(error, "'ferry games' lists the games that can be given by name");
}
