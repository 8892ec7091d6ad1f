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

static json_t *shelf_json(const fy_shelf *shelf) {
    json_t *games = json_array();
    for (size_t i = 0; i < shelf->entries.count; i++) {
        const fy_shelf_entry *entry = &shelf->entries.items[i];
        games = fy_json_append(games, json_pack("{so so so}", "name", fy_json_text(entry->name), "title",
                                                fy_json_text(read_title(entry->path).text), "path",
                                                fy_json_text(entry->path)));
    }
    return json_pack("{so}", "games", games);
}

static void print_shelf(const fy_shelf *shelf) {
    int width = 0;
    for (size_t i = 0; i < shelf->entries.count; i++)
        width = FY_MAX(width, (int)strlen(shelf->entries.items[i].name));
    for (size_t i = 0; i < shelf->entries.count; i++)
        printf("%-*s  %s\n", width, shelf->entries.items[i].name, read_title(shelf->entries.items[i].path).text);
    const char *path = shelf->entries.items[0].path;
    fy_remark("their rules are in %.*s", (int)(strrchr(path, '/') - path), path);
}

fy_exit fy_run_games(const fy_options *options) {
    fy_shelf shelf;
    fy_shelf_open(&shelf);
    fy_exit verdict = FY_EXIT_YES;
    if (shelf.entries.count == 0)
        verdict = fy_complain(&(fy_error){.status = FY_INVALID,
                                          .message = "the bundled games are missing",
                                          .help = "'meson install' puts them where the program looks"});
    else if (options->json)
        verdict = fy_json_print(shelf_json(&shelf), FY_EXIT_YES);
    else
        print_shelf(&shelf);
    fy_shelf_free(&shelf);
    return verdict;
}
