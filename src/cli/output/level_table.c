#include "cli/output/level_table.h"

#include "cli/output/check_report.h"
#include "game/winner.h"
#include "syntax/render.h"
#include "syntax/unicode.h"

#include <stdarg.h>

enum { STATES, LOST, MOVES, WAYS, DECISIONS, CRITICAL, LOSING, EFFORT, COLUMN_COUNT };

static const struct {
    const char *heading;
    int width;
} columns[COLUMN_COUNT] = {
    [STATES] = {"states", 11},      [LOST] = {"lost", 4},         [MOVES] = {"moves", 5},   [WAYS] = {"ways", 5},
    [DECISIONS] = {"decisions", 9}, [CRITICAL] = {"critical", 8}, [LOSING] = {"losing", 6}, [EFFORT] = {"effort", 9},
};

typedef struct {
    char text[40];
} cell;

static FY_PRINTF(2) void fill(cell *into, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(into->text, sizeof into->text, format, arguments);
    va_end(arguments);
}

/* Only none is 0%, and only all is 100%. */
static void fill_share(cell *into, double share) {
    fill(into, "%.0f%%", share <= 0 || share >= 1 ? 100 * share : FY_MIN(FY_MAX(100 * share, 1), 99));
}

static void fill_length(cell *cells, const fy_game *game, const fy_check_report *report) {
    const fy_role_figures *figures = &report->roles[0];
    const fy_solution *best = &report->best_play;
    bool puzzle = fy_is_puzzle(game);
    if (puzzle && figures->wins)
        fill(&cells[MOVES], "%u", figures->shortest_win);
    else if (report->puzzle.most_moves > 0)
        fill(&cells[MOVES], "<=%u", report->puzzle.most_moves);
    else if (!puzzle && report->solver_ran && best->found && best->length_proven)
        fill(&cells[MOVES], "%zu", best->length);
    if (puzzle && figures->shortest_wins > 0)
        fill(&cells[WAYS], figures->shortest_wins < 1e5 ? "%.0f" : "%.0e", figures->shortest_wins);
}

static void fill_cells(cell *cells, const fy_game *game, const fy_check_report *report) {
    const fy_puzzle_figures *puzzle = &report->puzzle;
    size_t states = puzzle->of_core && report->core_states > 0 ? report->core_states : report->explored.states;
    bool all = puzzle->known || report->explored.end == FY_EXPLORED_COMPLETE;
    fill(&cells[STATES], "%s%s", fy_grouped(states).text, all ? "" : "+");
    if (puzzle->known)
        fill_share(&cells[LOST], puzzle->lost_share);
    fill_length(cells, game, report);
    if (!puzzle->winnable)
        return;
    fill(&cells[DECISIONS], "%.1f", puzzle->difficulty.decisions);
    fill(&cells[CRITICAL], "%.1f", puzzle->difficulty.critical);
    fill_share(&cells[LOSING], puzzle->difficulty.losing_share);
    fill(&cells[EFFORT], "%s", fy_grouped(puzzle->difficulty.effort).text);
}

static bool has_earlier_code(const fy_findings *findings, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(findings->list.items[i].diagnostic.code, findings->list.items[index].diagnostic.code) == 0)
            return true;
    return false;
}

static void add_notes(fy_text *out, const fy_game *game, const fy_check_report *report) {
    size_t start = out->length;
    if (!fy_is_puzzle(game) && report->solver_ran && (report->best_play.proven || report->best_play.endless))
        fy_describe_best_play(out, game, &report->best_play);
    for (size_t i = 0; i < report->findings.list.count; i++)
        if (!has_earlier_code(&report->findings, i))
            fy_text_format(out, "%s%s", out->length > start ? ", " : "",
                           report->findings.list.items[i].diagnostic.code);
}

/* Returns its width. */
static size_t add_name(fy_text *out, const char *name) {
    size_t start = out->length;
    fy_render_harmless(out, name, strlen(name));
    return fy_display_width(fy_text_string(out) + start, out->length - start);
}

static void add_row(fy_text *out, const fy_level_table *table, const char *name, const cell *cells) {
    size_t width = add_name(out, name);
    fy_text_format(out, "%*s", (int)(table->name_width - width), "");
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        fy_text_format(out, "  %*s", columns[i].width, *cells[i].text ? cells[i].text : "-");
    fy_text_add(out, "  ");
}

static fy_exit print_row(fy_text *out) {
    while (out->length > 0 && out->bytes[out->length - 1] == ' ')
        fy_text_truncate(out, out->length - 1);
    fy_text_add_char(out, '\n');
    fy_progress_clear();
    fy_exit verdict = fy_print_text(stdout, out);
    fflush(stdout);
    return verdict;
}

fy_exit fy_level_table_start(fy_level_table *table, const fy_levels *levels) {
    fy_text out = {0};
    table->name_width = strlen("level");
    for (size_t i = 0; i < levels->list.count; i++) {
        size_t width = add_name(&out, levels->list.items[i].name);
        table->name_width = FY_MAX(table->name_width, width);
        fy_text_truncate(&out, 0);
    }
    cell cells[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        fill(&cells[i], "%s", columns[i].heading);
    add_row(&out, table, "level", cells);
    fy_text_add(&out, "notes");
    return print_row(&out);
}

fy_exit fy_level_table_add(const fy_level_table *table, const char *name, const fy_game *game,
                           const fy_check_report *report) {
    fy_text out = {0};
    cell cells[COLUMN_COUNT] = {0};
    if (report)
        fill_cells(cells, game, report);
    add_row(&out, table, name, cells);
    if (report)
        add_notes(&out, game, report);
    else
        fy_text_add(&out, "cannot-load");
    return print_row(&out);
}
