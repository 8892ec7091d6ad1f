#include "view/view.h"

#include "base/random.h"
#include "game/position.h"
#include "syntax/print.h"
#include "syntax/render.h"
#include "syntax/unicode.h"

#include <string.h>

enum { SAMPLE_STATES = 200, SAMPLE_FACTS = 4000, WIDEST_GAP = 40, LONGEST_AXIS = 1000 };

/* Only rules that are far too slow to play by hand ever meet this limit. */
static const double SAMPLE_SECONDS = 0.5;

typedef struct {
    fy_term_vector rows, columns; /* In the standard order. */
} board_axes;

struct fy_viewer {
    const fy_game *game;
    fy_eval *eval;
    bool authored; /* The game has view/3. */
    bool in_colour;
    fy_board board;
    board_axes usual; /* Those of the sample. */
    board_axes axes;  /* The usual ones, and whatever more the state in hand needs. */

    fy_view view;
    fy_arena arena; /* For the view's texts. */
    fy_mark_vector marks;
    fy_term_vector answers;
    fy_text text;
};

/* Where a coordinate is, or would go. */
static size_t axis_index(const fy_term_vector *axis, const fy_term *coordinate) {
    size_t low = 0;
    for (size_t high = axis->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (fy_term_compare(axis->items[middle], coordinate) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static fy_status axis_add(fy_term_vector *axis, const fy_term *coordinate, fy_error *error) {
    size_t index = coordinate ? axis_index(axis, coordinate) : 0;
    if (index < axis->count && axis->items[index] == coordinate)
        return FY_OK;
    if (axis->count == LONGEST_AXIS)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the view has more than %d rows or columns", LONGEST_AXIS);
    FY_NEED(coordinate && FY_PUSH(axis, coordinate), error);
    memmove((void *)&axis->items[index + 1], (void *)&axis->items[index], (axis->count - 1 - index) * sizeof(void *));
    axis->items[index] = coordinate;
    return FY_OK;
}

/* A row or column that happens to be empty is still part of the board. */
static fy_status axis_fill(fy_term_vector *axis, fy_terms *terms, fy_error *error) {
    for (size_t i = 1; i < axis->count; i++) {
        const fy_term *low = axis->items[i - 1];
        const fy_term *high = axis->items[i];
        if (low->kind == FY_INTEGER && high->kind == FY_INTEGER &&
            (uint64_t)high->value - (uint64_t)low->value <= WIDEST_GAP)
            FY_TRY(axis_add(axis, fy_integer(terms, low->value + 1), error));
    }
    return FY_OK;
}

static fy_status extend_axes(fy_viewer *viewer, board_axes *axes, fy_error *error) {
    for (size_t i = 0; i < viewer->marks.count; i++) {
        FY_TRY(axis_add(&axes->rows, viewer->marks.items[i].row, error));
        FY_TRY(axis_add(&axes->columns, viewer->marks.items[i].column, error));
    }
    FY_TRY(axis_fill(&axes->rows, viewer->game->terms, error));
    return axis_fill(&axes->columns, viewer->game->terms, error);
}

static fy_status mark_authored(fy_viewer *viewer, const fy_term_vector *facts, fy_error *error) {
    fy_terms *terms = viewer->game->terms;
    const fy_relation *view = viewer->game->program.keywords[FY_VIEW];
    const fy_term *unknowns[] = {fy_variable(terms, 0), fy_variable(terms, 1), fy_variable(terms, 2)};
    const fy_term *question = fy_compound(terms, view->name, FY_COUNT(unknowns), unknowns);
    FY_NEED(question, error);
    FY_TRY(fy_eval_set_state(viewer->eval, facts->items, facts->count, error));
    FY_TRY(fy_eval_literal(viewer->eval, view, question, &viewer->answers, error));
    fy_terms_sort(viewer->answers.items, viewer->answers.count);
    for (size_t i = 0; i < viewer->answers.count; i++) {
        const fy_term *const *args = viewer->answers.items[i]->args;
        FY_NEED(FY_PUSH(&viewer->marks, (fy_mark){args[0], args[1], args[2]}), error);
    }
    return FY_OK;
}

/* Sorts a state into marks on the board and the rest. */
static fy_status mark_state(fy_viewer *viewer, const fy_term_vector *facts, fy_error *error) {
    fy_term_vector *rest = &viewer->view.rest;
    viewer->marks.count = rest->count = 0;
    if (viewer->authored)
        FY_TRY(mark_authored(viewer, facts, error));
    if (viewer->marks.count > 0)
        return FY_OK;
    FY_NEED(FY_ASSIGN(&viewer->answers, facts), error);
    fy_terms_sort(viewer->answers.items, facts->count);
    for (size_t i = 0; i < facts->count; i++) {
        const fy_term *fact = viewer->answers.items[i];
        bool shown = fy_board_shows(&viewer->board, fact);
        if (shown ? !fy_board_marks(&viewer->board, viewer->game->terms, fact, &viewer->marks) : !FY_PUSH(rest, fact))
            return fy_out_of_memory(error);
    }
    return FY_OK;
}

/* Makes a random joint move, or starts again if there is none. */
static fy_status wander(fy_position *position, fy_random *random, const fy_term **moves, fy_error *error) {
    for (size_t role = 0; role < position->game->roles.count; role++) {
        const fy_term_vector *legal = &position->legal[role];
        if (legal->count == 0)
            return fy_position_set(position, &position->game->initial, error);
        moves[role] = legal->items[fy_random_below(random, (uint32_t)legal->count)];
    }
    return fy_position_play(position, moves, error);
}

static bool add_to_sample(fy_board_sample *sample, const fy_term_vector *facts) {
    for (size_t i = 0; i < facts->count; i++)
        if (!FY_PUSH(&sample->facts, facts->items[i]))
            return false;
    return FY_PUSH(&sample->ends, (uint32_t)sample->facts.count);
}

/* A fault in the rules only cuts the sample short: whoever plays into it will be told. */
static bool take_sample(const fy_game *game, const fy_budget *budget, fy_board_sample *sample) {
    fy_random random = {1};
    fy_error error;
    fy_position position;
    const fy_term **moves = FY_ALLOCATE(const fy_term *, game->roles.count);
    fy_status status =
        fy_position_start(&position, game) && moves && add_to_sample(sample, &game->initial) ? FY_OK : FY_MEMORY;
    if (status == FY_OK) {
        fy_eval_set_budget(position.eval, budget);
        status = fy_position_set(&position, &game->initial, &error);
    }
    while (status == FY_OK && sample->ends.count < SAMPLE_STATES && sample->facts.count < SAMPLE_FACTS &&
           !fy_budget_spent(budget)) {
        status = wander(&position, &random, moves, &error);
        if (status == FY_OK && !add_to_sample(sample, &position.facts))
            status = FY_MEMORY;
    }
    fy_position_free(&position);
    free((void *)moves);
    return status != FY_MEMORY;
}

static bool learn_axes(fy_viewer *viewer, const fy_board_sample *sample) {
    fy_error error;
    fy_status status = FY_OK;
    for (size_t i = 0, first = 0; status == FY_OK && i < sample->ends.count; first = sample->ends.items[i++]) {
        fy_term_vector facts = {.count = sample->ends.items[i] - first};
        facts.items = facts.count > 0 ? &sample->facts.items[first] : NULL;
        status = mark_state(viewer, &facts, &error);
        if (status == FY_OK)
            status = extend_axes(viewer, &viewer->usual, &error);
    }
    return status != FY_MEMORY;
}

static bool learn_board(fy_viewer *viewer) {
    fy_budget budget = {.deadline = fy_wall_seconds() + SAMPLE_SECONDS};
    fy_board_sample sample = {0};
    fy_eval_set_budget(viewer->eval, &budget);
    bool complete = take_sample(viewer->game, &budget, &sample) &&
                    (viewer->authored || fy_board_guess(&sample, &viewer->board)) && learn_axes(viewer, &sample);
    fy_eval_set_budget(viewer->eval, NULL);
    free((void *)sample.facts.items);
    free(sample.ends.items);
    return complete;
}

fy_viewer *fy_viewer_new(const fy_game *game) {
    fy_viewer *viewer = FY_ALLOCATE(fy_viewer, 1);
    if (!viewer)
        return NULL;
    viewer->game = game;
    viewer->authored = game->program.keywords[FY_VIEW]->rules.count > 0;
    viewer->eval = fy_game_evaluator(game);
    if (viewer->eval && learn_board(viewer))
        return viewer;
    fy_viewer_free(viewer);
    return NULL;
}

void fy_viewer_free(fy_viewer *viewer) {
    if (!viewer)
        return;
    fy_eval_free(viewer->eval);
    free((void *)viewer->usual.rows.items);
    free((void *)viewer->usual.columns.items);
    free((void *)viewer->axes.rows.items);
    free((void *)viewer->axes.columns.items);
    free((void *)viewer->view.rest.items);
    free((void *)viewer->answers.items);
    free(viewer->marks.items);
    fy_arena_free(&viewer->arena);
    fy_text_free(&viewer->text);
    free(viewer);
}

void fy_viewer_use_colour(fy_viewer *viewer, bool colour) {
    viewer->in_colour = colour;
}

const fy_board *fy_viewer_guess(const fy_viewer *viewer) {
    return viewer->authored ? NULL : &viewer->board;
}

void fy_print_shown(fy_text *out, const fy_term *term, fy_syntax syntax) {
    if (term->kind != FY_ATOM && term->kind != FY_STRING) {
        fy_print_term(out, term, syntax, NULL);
        return;
    }
    size_t length = strlen(term->name);
    size_t quotes = syntax == FY_SYNTAX_INFIX && length >= 2 && term->name[0] == '"'; /* Part of a string's name. */
    fy_render_harmless(out, term->name + quotes, length - 2 * quotes);
}

/* `before`, if there is one, then the text of `term`. NULL when memory runs out. */
static const char *cell_text(fy_viewer *viewer, const char *before, const fy_term *term) {
    fy_text_truncate(&viewer->text, 0);
    if (before)
        fy_text_format(&viewer->text, "%s ", before);
    fy_print_shown(&viewer->text, term, viewer->game->program.syntax);
    return viewer->text.failed ? NULL
                               : fy_arena_string(&viewer->arena, fy_text_string(&viewer->text), viewer->text.length);
}

static const char **axis_names(fy_viewer *viewer, const fy_term_vector *axis, bool reversed) {
    const char **names = FY_NEW(&viewer->arena, const char *, axis->count);
    for (size_t i = 0; names && i < axis->count; i++) {
        names[i] = cell_text(viewer, NULL, axis->items[reversed ? axis->count - 1 - i : i]);
        if (!names[i])
            return NULL;
    }
    return names;
}

/* An author's numbers may only set out a picture, so they are shown just where it is plainly a board. */
static bool name_axes(fy_viewer *viewer) {
    fy_view *view = &viewer->view;
    const board_axes *axes = &viewer->axes;
    bool board = viewer->authored ? view->rows > 2 && view->columns > 2 : viewer->board.kind != FY_BOARD_LIST;
    view->named_rows = viewer->authored && axes->rows.items[0]->kind != FY_INTEGER;
    bool rows = (board && view->rows > 1) || view->named_rows;
    bool columns = board || axes->columns.items[0]->kind != FY_INTEGER;
    view->row_names = rows ? axis_names(viewer, &axes->rows, viewer->board.upward) : NULL;
    view->column_names = columns ? axis_names(viewer, &axes->columns, false) : NULL;
    return (!rows || view->row_names) && (!columns || view->column_names);
}

static bool is_one_character(const char *text) {
    return *text && !text[fy_utf8_next(text, strlen(text)).length];
}

static size_t from_top(const fy_viewer *viewer, size_t row) {
    return viewer->board.upward ? viewer->view.rows - 1 - row : row;
}

size_t fy_viewer_cell(const fy_viewer *viewer, const fy_mark *mark) {
    return from_top(viewer, axis_index(&viewer->axes.rows, mark->row)) * viewer->view.columns +
           axis_index(&viewer->axes.columns, mark->column);
}

const fy_term *fy_viewer_row(const fy_viewer *viewer, size_t index) {
    return viewer->axes.rows.items[from_top(viewer, index)];
}

const fy_term *fy_viewer_column(const fy_viewer *viewer, size_t index) {
    return viewer->axes.columns.items[index];
}

fy_status fy_viewer_colour(fy_viewer *viewer, const fy_term *text, fy_colour *colour, fy_error *error) {
    return fy_colour_of(viewer->game, viewer->eval, text, &viewer->answers, colour, error);
}

static fy_status fill_cells(fy_viewer *viewer, fy_error *error) {
    fy_view *view = &viewer->view;
    FY_NEED(view->cells = FY_NEW(&viewer->arena, const char *, view->rows * view->columns), error);
    FY_NEED(view->colours = FY_NEW(&viewer->arena, fy_colour, view->rows * view->columns), error);
    for (size_t i = 0; i < viewer->marks.count; i++) {
        const fy_mark *mark = &viewer->marks.items[i];
        if (!mark->content)
            continue;
        size_t cell = fy_viewer_cell(viewer, mark);
        FY_NEED(view->cells[cell] = cell_text(viewer, view->cells[cell], mark->content), error);
        view->narrow &= is_one_character(view->cells[cell]);
        if (view->colours[cell].use == FY_UNCOLOURED)
            FY_TRY(fy_viewer_colour(viewer, mark->content, &view->colours[cell], error));
    }
    return FY_OK;
}

static const fy_view *begin_view(fy_viewer *viewer) {
    viewer->view = (fy_view){.syntax = viewer->game->program.syntax,
                             .rest = viewer->view.rest,
                             .narrow = true,
                             .in_colour = viewer->in_colour,
                             .marks = &viewer->marks};
    fy_arena_clear(&viewer->arena);
    return &viewer->view;
}

static fy_status lay_out(fy_viewer *viewer, fy_error *error) {
    FY_NEED(FY_ASSIGN(&viewer->axes.rows, &viewer->usual.rows), error);
    FY_NEED(FY_ASSIGN(&viewer->axes.columns, &viewer->usual.columns), error);
    FY_TRY(extend_axes(viewer, &viewer->axes, error));
    if (viewer->axes.rows.count == 0 || viewer->axes.columns.count == 0)
        return FY_OK;
    viewer->view.rows = viewer->axes.rows.count;
    viewer->view.columns = viewer->axes.columns.count;
    return name_axes(viewer) ? FY_OK : fy_out_of_memory(error);
}

fy_status fy_view_state(fy_viewer *viewer, const fy_term_vector *facts, const fy_view **view, fy_error *error) {
    *view = begin_view(viewer);
    FY_TRY(mark_state(viewer, facts, error));
    FY_TRY(lay_out(viewer, error));
    return viewer->view.rows > 0 ? fill_cells(viewer, error) : FY_OK;
}

fy_status fy_view_axes(fy_viewer *viewer, const fy_mark_vector *marks, const fy_view **view, fy_error *error) {
    *view = begin_view(viewer);
    viewer->view.rest.count = 0;
    FY_NEED(FY_ASSIGN(&viewer->marks, marks), error);
    return lay_out(viewer, error);
}

/* The evaluator is in the state where the move is made. */
static fy_status print_move(fy_viewer *viewer, const fy_term *move, fy_text *out, fy_error *error) {
    fy_term_vector *labels = &viewer->answers;
    FY_TRY(fy_eval_ask(viewer->eval, FY_MOVE_LABEL, move, labels, error));
    fy_terms_sort(labels->items, labels->count);
    if (labels->count > 0)
        fy_print_shown(out, labels->items[0], viewer->game->program.syntax);
    else
        fy_print_term(out, move, viewer->game->program.syntax, NULL);
    return out->failed ? fy_out_of_memory(error) : FY_OK;
}

fy_status fy_label_move(fy_viewer *viewer, const fy_term_vector *facts, const fy_term *move, fy_text *out,
                        fy_error *error) {
    FY_TRY(fy_eval_set_state(viewer->eval, facts->items, facts->count, error));
    return print_move(viewer, move, out, error);
}

/* A role only waits if it has no choice, and its move has no arguments. */
static fy_status find_acting(fy_viewer *viewer, size_t role, const fy_term *move, bool *acts, fy_error *error) {
    FY_TRY(fy_eval_ask(viewer->eval, FY_LEGAL, viewer->game->roles.items[role], &viewer->answers, error));
    *acts = viewer->answers.count > 1 || move->kind == FY_COMPOUND;
    return FY_OK;
}

fy_status fy_label_joint_move(fy_viewer *viewer, const fy_term_vector *facts, const fy_term *const *moves, fy_text *out,
                              fy_error *error) {
    const fy_term_vector *roles = &viewer->game->roles;
    FY_TRY(fy_eval_set_state(viewer->eval, facts->items, facts->count, error));
    if (roles->count == 1)
        return print_move(viewer, moves[0], out, error);
    bool someone_acts = false;
    for (size_t role = 0; role < roles->count && !someone_acts; role++)
        FY_TRY(find_acting(viewer, role, moves[role], &someone_acts, error));
    const char *separator = "";
    for (size_t role = 0; role < roles->count; role++) {
        bool acts = false;
        FY_TRY(find_acting(viewer, role, moves[role], &acts, error));
        if (someone_acts && !acts)
            continue;
        fy_text_add(out, separator);
        fy_print_shown(out, roles->items[role], viewer->game->program.syntax);
        fy_text_add(out, ": ");
        FY_TRY(print_move(viewer, moves[role], out, error));
        separator = ", ";
    }
    return FY_OK;
}
