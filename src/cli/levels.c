#include "cli/levels.h"

#include "cli/bundled_games.h"
#include "cli/output/inputs.h"
#include "syntax/parse.h"
#include "json/match.h"

#include <sys/stat.h>

typedef enum {
    UNKNOWN,     /* Loading it will say what is wrong. */
    GAME,        /* It names a role. */
    BROKEN_GAME, /* Likewise, with a syntax error. */
    MORE_RULES,
    EMPTY,
    POSITIONS,
    KIND_COUNT
} file_kind;

/* A pipe has nothing left for a second reader. */
static bool is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t\n");
}

static bool names_role(const fy_tree *tree) {
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_node *head = tree->sentences.items[i];
        if (head->count > 0 && (fy_node_named(head, ":-") || fy_node_named(head, "<=")))
            head = head->children[0];
        if (fy_node_has_form(head, "role", 1))
            return true;
    }
    return false;
}

static file_kind kind_of_rules(fy_source *source, fy_syntax syntax, fy_diagnostics *diagnostics) {
    fy_terms *terms = fy_terms_new();
    fy_tree tree = {0};
    bool sound = terms && fy_parse_files(source, syntax, terms, &tree, diagnostics) == FY_OK;
    file_kind kind = sound && tree.sentences.count > 0 ? MORE_RULES : UNKNOWN;
    if (names_role(&tree))
        kind = sound ? GAME : BROKEN_GAME;
    fy_tree_free(&tree);
    fy_terms_free(terms);
    return kind;
}

static bool is_bundled(const char *name) {
    fy_bundled_games catalog;
    fy_bundled_games_open(&catalog);
    bool bundled = fy_bundled_games_find(&catalog, name) != NULL;
    fy_bundled_games_free(&catalog);
    return bundled;
}

static file_kind kind_of(const char *path, fy_syntax syntax) {
    if (is_stream(path))
        return UNKNOWN;
    if (!fy_is_file(path))
        return is_bundled(path) ? GAME : UNKNOWN;
    fy_source source;
    fy_diagnostics ignored = {0};
    file_kind kind = UNKNOWN;
    if (fy_source_read(&source, path, &ignored) == FY_OK) {
        char first = *skip_blanks(source.text);
        kind = first == '{' ? POSITIONS : first ? kind_of_rules(&source, syntax, &ignored) : EMPTY;
    }
    fy_diagnostics_free(&ignored);
    fy_source_free(&source);
    return kind;
}

static bool add_position(fy_levels *levels, fy_level level, const char *text, size_t length) {
    fy_text name = {0};
    fy_text_format(&name, "%s:%zu", level.file, level.line);
    level.name = name.failed ? NULL : fy_arena_string(&levels->arena, name.bytes, name.length);
    level.start = fy_arena_string(&levels->arena, text, length);
    fy_text_free(&name);
    return level.name && level.start && FY_PUSH(&levels->list, level);
}

/* A position begins on each line that begins with a brace. */
static bool add_positions(fy_levels *levels, const char *game, const char *path) {
    fy_source source;
    fy_diagnostics ignored = {0};
    const char *text = fy_source_read(&source, path, &ignored) == FY_OK ? skip_blanks(source.text) : "";
    size_t first = levels->list.count;
    bool added = true;
    for (const char *end; added && *text; text = skip_blanks(end)) {
        end = strstr(text, "\n{");
        end = end ? end : text + strlen(text);
        uint32_t offset = (uint32_t)(text - source.text);
        size_t line = fy_source_locate(&source, (fy_span){offset, offset + 1}).line;
        added = add_position(levels, (fy_level){.game = game, .file = path, .line = line}, text, (size_t)(end - text));
    }
    if (levels->list.count == first + 1)
        levels->list.items[first].name = path;
    fy_diagnostics_free(&ignored);
    fy_source_free(&source);
    return added;
}

static bool add_game(fy_levels *levels, const char *path) {
    return FY_PUSH(&levels->list, (fy_level){.name = path, .game = path});
}

static bool add_level(fy_levels *levels, const char *game, const char *path, file_kind kind) {
    if (kind == EMPTY) /* Alone it is refused. Added to the game, it would pass for a level. */
        return add_game(levels, path);
    return kind == POSITIONS ? add_positions(levels, game, path)
                             : FY_PUSH(&levels->list, (fy_level){.name = path, .game = game, .more = path});
}

/* The shell makes `--with a b c` of `--with *.gdl`, in which all three are levels. Takes the first from the options. */
static const char *take_first_level(fy_options *shared) {
    const char *word = shared->before_second;
    if (word == shared->start)
        shared->start = NULL;
    else if (shared->with.count > 0 && word == shared->with.items[shared->with.count - 1])
        shared->with.count--;
    else
        return NULL;
    return word;
}

/* If only one of the files is a game, the others are its levels. */
static bool list_operands(fy_levels *levels, file_kind *kinds) {
    fy_options *shared = &levels->shared;
    const fy_word_vector *files = &shared->operands;
    size_t counts[KIND_COUNT] = {0}, game = 0;
    for (size_t i = 0; i < files->count; i++) {
        counts[kinds[i] = kind_of(files->items[i], (fy_syntax)shared->syntax)]++;
        game = kinds[i] == GAME || kinds[i] == BROKEN_GAME ? i : game;
    }
    bool lone = counts[GAME] + counts[BROKEN_GAME] == 1;
    const char *first = lone && game == 0 ? take_first_level(shared) : NULL;
    bool has_levels = first || (lone && counts[MORE_RULES] + counts[POSITIONS] > 0);
    if (has_levels && kinds[game] == BROKEN_GAME) /* Every level would fail alike. */
        return add_game(levels, files->items[game]);
    bool added = !first || add_level(levels, files->items[game], first, kind_of(first, (fy_syntax)shared->syntax));
    for (size_t i = 0; added && i < files->count; i++) {
        if (!has_levels)
            added = add_game(levels, files->items[i]);
        else if (i != game)
            added = add_level(levels, files->items[game], files->items[i], kinds[i]);
    }
    return added;
}

/* One game has levels if its --start holds several positions. */
static bool list_starts(fy_levels *levels) {
    fy_options *shared = &levels->shared;
    if (!shared->start || kind_of(shared->start, FY_SYNTAX_DETECT) != POSITIONS)
        return true;
    bool added = add_positions(levels, shared->operands.items[0], shared->start);
    if (levels->list.count > 1)
        shared->start = NULL;
    else
        levels->list.count = 0;
    return added;
}

static fy_exit require_file(const char *path) {
    if (!path || !is_stream(path))
        return FY_EXIT_YES;
    return fy_usage_error("check", "%s is read for each level, so it must be a file and not a pipe", path);
}

static fy_exit check_inputs(const fy_levels *levels, const fy_options *options) {
    const fy_options *shared = &levels->shared;
    for (size_t i = 0; i < shared->with.count; i++)
        FY_OR_EXIT(require_file(shared->with.items[i]));
    FY_OR_EXIT(require_file(shared->start));
    FY_OR_EXIT(require_file(shared->operands.count == 1 ? shared->operands.items[0] : NULL));
    fy_error error;
    fy_status status = options->start ? fy_protect_input(options->start, &error) : FY_OK;
    for (size_t i = 0; status == FY_OK && i < options->with.count; i++)
        status = fy_protect_input(options->with.items[i], &error);
    for (size_t i = 0; status == FY_OK && i < options->operands.count; i++)
        status = fy_protect_input(options->operands.items[i], &error);
    return status == FY_OK ? FY_EXIT_YES : fy_complain(&error);
}

fy_exit fy_levels_find(fy_levels *levels, const fy_options *options) {
    *levels = (fy_levels){.shared = *options};
    levels->shared.json = false;
    file_kind *kinds = FY_ALLOCATE(file_kind, options->operands.count);
    bool listed = kinds && (options->operands.count == 1 ? list_starts(levels) : list_operands(levels, kinds));
    free(kinds);
    if (!listed)
        return fy_complain(&(fy_error){.status = FY_MEMORY, .message = "out of memory"});
    return levels->list.count > 0 ? check_inputs(levels, options) : FY_EXIT_YES;
}

void fy_levels_free(fy_levels *levels) {
    free(levels->list.items);
    fy_arena_free(&levels->arena);
}

/* Blank lines go first, so that a message names the line of the file. */
static fy_status load_start(fy_rule_file *file, const fy_level *level) {
    fy_text text = {0};
    for (size_t line = 1; line < level->line; line++)
        fy_text_add_char(&text, '\n');
    fy_text_add(&text, level->start);
    fy_status status =
        text.failed ? fy_report_out_of_memory(&file->diagnostics)
                    : fy_record_start(file, &(fy_text_input){.text = text.bytes, .size = text.length}, level->file);
    fy_text_free(&text);
    return status;
}

fy_exit fy_level_load(fy_rule_file *file, const fy_levels *levels, const fy_level *level) {
    fy_options options = levels->shared;
    options.with = (fy_word_vector){0};
    *file = (fy_rule_file){0};
    bool listed =
        FY_ASSIGN(&options.with, &levels->shared.with) && (!level->more || FY_PUSH(&options.with, level->more));
    fy_exit verdict = listed ? fy_load_named(file, level->game, &options, FY_HIDE_WARNINGS)
                             : fy_exit_for(fy_report_out_of_memory(&file->diagnostics));
    free((void *)options.with.items);
    if (verdict != FY_EXIT_YES || !level->start || load_start(file, level) == FY_OK)
        return verdict;
    return fy_show_diagnostics(&file->source, &file->diagnostics);
}
