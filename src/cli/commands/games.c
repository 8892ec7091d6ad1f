/* ferry games: the bundled games, each with the first line of its opening comment. */
#include "cli/bundled_games.h"
#include "cli/commands/commands.h"
#include "json/values.h"

typedef struct {
    char text[200];
} title;

static title read_title(const char *path) {
    char line[sizeof(title)] = "";
    FILE *stream = fopen(path, "r");
    if (stream) {
        if (!fgets(line, sizeof line, stream))
            line[0] = '\0';
        fclose(stream);
    }
    title result;
    const char *start = line + strspn(line, "%; ");
    snprintf(result.text, sizeof result.text, "%.*s", (int)strcspn(start, "\r\n"), start);
    return result;
}

static json_t *catalog_json(const fy_bundled_games *catalog) {
    json_t *games = json_array();
    for (size_t i = 0; i < catalog->entries.count; i++) {
        const fy_bundled_game *entry = &catalog->entries.items[i];
        games = fy_json_append(games, json_pack("{so so so}", "name", fy_json_text(entry->name), "title",
                                                fy_json_text(read_title(entry->path).text), "path",
                                                fy_json_text(entry->path)));
    }
    return json_pack("{so}", "games", games);
}

static void print_catalog(const fy_bundled_games *catalog) {
    int width = 0;
    for (size_t i = 0; i < catalog->entries.count; i++)
        width = FY_MAX(width, (int)strlen(catalog->entries.items[i].name));
    for (size_t i = 0; i < catalog->entries.count; i++)
        printf("%-*s  %s\n", width, catalog->entries.items[i].name, read_title(catalog->entries.items[i].path).text);
    const char *path = catalog->entries.items[0].path;
    fy_remark("their rules are in %.*s", (int)(strrchr(path, '/') - path), path);
}

fy_exit fy_run_games(const fy_options *options) {
    fy_bundled_games catalog;
    fy_bundled_games_open(&catalog);
    fy_exit verdict = FY_EXIT_YES;
    if (catalog.entries.count == 0)
        verdict = fy_complain(&(fy_error){.status = FY_INVALID,
                                          .message = "the bundled games are missing",
                                          .help = "'meson install' puts them where the program looks"});
    else if (options->json)
        verdict = fy_json_print(catalog_json(&catalog), FY_EXIT_YES);
    else
        print_catalog(&catalog);
    fy_bundled_games_free(&catalog);
    return verdict;
}
