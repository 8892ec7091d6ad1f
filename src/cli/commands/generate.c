/* ferry generate: start positions for a puzzle. */
#include "cli/commands/commands.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/files.h"
#include "cli/output/progress.h"
#include "session/design.h"
#include "syntax/render.h"
#include "json/design.h"

#include <dirent.h>
#include <errno.h>
#include <float.h>
#include <fnmatch.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INDENT = 4 };

/* Otherwise it names a folder. */
static bool names_one_file(const char *output) {
    return output && (fnmatch("*.json", output, 0) == 0 || fnmatch("*.jsonl", output, 0) == 0);
}

/* Levels from two runs would pass for one set, and the earlier ones may have been edited. */
static fy_status check_folder(const char *path, fy_error *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT
                   ? FY_OK
                   : fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot write in %s: %s", path, strerror(errno));
    const struct dirent *entry = readdir(folder);
    while (entry && fnmatch("level-*.json", entry->d_name, 0) != 0)
        entry = readdir(folder);
    if (entry) {
        fy_fail(error, FY_INVALID, FY_NOWHERE, "%s has levels already, such as %s", path, entry->d_name);
        fy_suggest(error, "name another folder, or remove them first");
    }
    closedir(folder);
    return entry ? FY_INVALID : FY_OK;
}

/* The numbers have one width, so that the names sort in order. */
static void add_file_name(fy_text *out, const char *output, const fy_generation *levels, size_t index) {
    int digits = FY_MAX(snprintf(NULL, 0, "%zu", levels->list.count), 2);
    fy_text_add(out, output);
    if (!names_one_file(output))
        fy_text_format(out, "%slevel-%0*zu.json", output[strlen(output) - 1] == '/' ? "" : "/", digits, index + 1);
}

static fy_status make_folder(const char *path, fy_error *error) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot make %s: %s", path, strerror(errno));
    return check_folder(path, error);
}

static fy_status write_levels(const fy_game *game, const fy_generation *levels, const char *output, fy_error *error) {
    fy_deadline_spare_process();
    fy_status status = names_one_file(output) ? FY_OK : make_folder(output, error);
    for (size_t i = 0; status == FY_OK && i < levels->list.count; i++) {
        fy_text name = {0}, line = {0};
        add_file_name(&name, output, levels, i);
        status = fy_json_write(&line, fy_json_set(fy_json_level(game, levels, i), "ply", json_integer(0)), error);
        if (status == FY_OK)
            status = name.failed ? fy_out_of_memory(error) : fy_write_file(name.bytes, line.bytes, line.length, error);
        fy_text_free(&name);
        fy_text_free(&line);
    }
    return status;
}

/* So that a bad path is known before the work is done. */
static fy_status check_output(const char *output, fy_error *error) {
    if (!names_one_file(output)) {
        bool is_new = access(output, F_OK) != 0;
        FY_TRY(is_new ? make_folder(output, error) : check_folder(output, error));
        if (is_new)
            rmdir(output); /* There may be nothing to put in it. */
        return FY_OK;
    }
    fy_new_file draft;
    FY_TRY(fy_new_file_open(&draft, output, error));
    fy_new_file_discard(&draft);
    return FY_OK;
}

static void add_solutions(fy_text *out, double count) {
    if (count == 0)
        fy_text_add(out, "solutions not counted");
    else if (count < FY_EXACT_COUNTS)
        fy_text_format(out, "%s solution%s", fy_grouped((uint64_t)count).text, fy_plural((uint64_t)count));
    else
        fy_text_format(out, "%s %.3g solutions", isinf(count) ? "more than" : "about", FY_MIN(count, DBL_MAX));
}

static fy_status add_levels(fy_text *out, const fy_game *game, const fy_generation *levels, const char *output,
                            fy_error *error) {
    fy_viewer *viewer = fy_viewer_new(game);
    FY_NEED(viewer, error);
    fy_viewer_use_colour(viewer, fy_use_colour(stdout));
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < levels->list.count; i++) {
        const fy_generated_level *level = &levels->list.items[i];
        fy_text name = {0};
        if (output)
            add_file_name(&name, output, levels, i);
        else
            fy_text_format(&name, "Level %zu", i + 1);
        fy_render_harmless(out, fy_text_string(&name), name.length);
        out->failed |= name.failed;
        fy_text_free(&name);
        fy_text_format(out, ": %u move%s, ", levels->moves, fy_plural(levels->moves));
        add_solutions(out, level->solutions);
        fy_text_add(out, level->repeat ? "; an earlier level at another step\n" : "\n");
        status = fy_draw_state(viewer, &level->facts, INDENT, out, error);
        fy_text_add_char(out, '\n');
    }
    fy_viewer_free(viewer);
    return status;
}

static void add_census(fy_text *out, const fy_generation *levels, const fy_options *options) {
    size_t total = levels->total - (options->count ? 0 : levels->repeats);
    if (levels->longest == 0) {
        fy_text_add(out, levels->winnable ? "The puzzle is won before any move is made.\n"
                                          : "The puzzle cannot be won; 'ferry check' says what stands in the way.\n");
        return;
    }
    fy_text_format(out, "Of the %s positions that play can reach, %s take%s %u move%s to win%s",
                   fy_grouped(levels->states).text, total ? fy_grouped(total).text : "none", total > 1 ? "" : "s",
                   levels->moves, fy_plural(levels->moves), options->unique ? " in only one way" : "");
    if (options->distinct && total > 0)
        fy_text_add(out, ", counting symmetric ones once");
    else if (total < levels->total)
        fy_text_add(out, ", step counters aside");
    fy_text_add(out, ".\n");
    if (total == 0 && options->unique && levels->longest_unique > 0 && levels->longest_unique < levels->moves)
        fy_text_format(out, "The hardest with one solution take %u; --moves %u lists them.\n", levels->longest_unique,
                       levels->longest_unique);
    else if (levels->moves == levels->longest)
        fy_text_add(out, "None takes more.\n");
    else
        fy_text_format(out, "The hardest take %u.\n", levels->longest);
    if (levels->list.count < total && names_one_file(options->output))
        fy_text_add(out, "--seed makes another choice.\n");
    else if (levels->list.count < total)
        fy_text_format(out, "--count %zu lists them all, and --seed makes another choice.\n", total);
}

static void add_sample(fy_text *out, const fy_generation *levels, const fy_options *options) {
    if (fy_interrupted() && levels->list.count == 0) {
        fy_text_add(out, "The search was interrupted before it found a level.\n");
        return;
    }
    fy_text_add(out, "There are too many positions to explore, ");
    if (!levels->winnable) {
        fy_text_add(out, "and no win was found to sample them from.\n--seconds allows more time.\n");
        return;
    }
    fy_text_format(out, "so %s were tried as a sample.\n", fy_grouped(levels->states).text);
    if (levels->list.count == 0)
        fy_text_add(out, "None was proven to be as asked; --seconds allows more time.\n");
    else
        fy_text_format(out, "Each length is proven, but there may be %s.\n",
                       options->moves ? "more such positions" : "harder positions");
}

static fy_exit deliver(const fy_game *game, fy_generation *levels, const fy_options *options) {
    fy_error error;
    if (options->output && levels->list.count > 0 && write_levels(game, levels, options->output, &error) != FY_OK)
        return fy_complain(&error);
    if (options->distinct && levels->symmetries == 0 && levels->list.count > 1)
        fy_remark("symmetries are found on a circuit, and none covers these levels, so some may mirror others");
    fy_exit verdict = levels->list.count > 0 ? FY_EXIT_YES : levels->exhaustive ? FY_EXIT_NO : FY_EXIT_LIMIT;
    if (options->json)
        return fy_json_print(fy_json_generation(game, levels), verdict);
    fy_text out = {0};
    if (add_levels(&out, game, levels, options->output, &error) != FY_OK) {
        fy_text_free(&out);
        return fy_complain_at(game->source, &error);
    }
    (levels->exhaustive ? add_census : add_sample)(&out, levels, options);
    FY_OR_EXIT(fy_print_text(stdout, &out));
    return verdict;
}

static fy_exit generate(fy_session *session, const fy_options *options) {
    fy_error error;
    if (options->output && check_output(options->output, &error) != FY_OK)
        return fy_complain(&error);
    session->budget = fy_start_budget(options, FY_DEFAULT_GENERATE_SECONDS);
    bool few = options->count == 0 && (!options->json || options->output);
    fy_state_progress progress = {.job = "generating"};
    fy_generate_options request = {.moves = (uint32_t)options->moves,
                                   .count = names_one_file(options->output) ? 1
                                            : few                           ? FY_FEW_LEVELS
                                                                            : (size_t)options->count,
                                   .unique = options->unique,
                                   .distinct = options->distinct,
                                   .no_repeats = few,
                                   .progress = fy_show_state_progress,
                                   .context = &progress};
    fy_generation levels;
    fy_status status = fy_session_generate(session, request, &levels, &error);
    fy_progress_clear();
    fy_exit verdict =
        status == FY_OK ? deliver(session->game, &levels, options) : fy_complain_at(session->game->source, &error);
    fy_generation_free(&levels);
    return verdict;
}

fy_exit fy_run_generate(const fy_options *options) {
    if (options->output && (!*options->output || strcmp(options->output, "-") == 0))
        return fy_usage_error("generate", "--output needs the name of a folder or a file; --json prints the levels");
    if (names_one_file(options->output) && options->count > 1)
        return fy_usage_error("generate", "a file holds one level; for %d, give --output a folder's name",
                              options->count);
    return fy_with_session(options, FY_SHOW_WARNINGS, generate);
}
