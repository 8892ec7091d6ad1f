#include "view/board.h"

#include "base/map.h"

enum { MOST_PARTS = 5, LAST_COORDINATE = 40, LETTER = LAST_COORDINATE + 1 };

/* A fact's arguments, with each pair of numbers taken apart. */
typedef struct {
    const fy_term *items[MOST_PARTS];
    size_t count;
} fact_parts;

static bool is_pair(const fy_term *term) {
    return term->arity == 2 && term->args[0]->kind == FY_INTEGER && term->args[1]->kind == FY_INTEGER;
}

static fact_parts parts_of(const fy_term *fact) {
    fact_parts parts = {0};
    for (uint32_t i = 0; i < fact->arity; i++) {
        const fy_term *argument = fact->args[i];
        if (parts.count + is_pair(argument) >= MOST_PARTS)
            return (fact_parts){0};
        parts.items[parts.count++] = is_pair(argument) ? argument->args[0] : argument;
        if (is_pair(argument))
            parts.items[parts.count++] = argument->args[1];
    }
    return parts;
}

/* A small number as itself, a letter as LETTER or more, and anything else as -1. */
static int coordinate(const fy_term *term) {
    if (term->kind == FY_INTEGER)
        return term->value >= 0 && term->value <= LAST_COORDINATE ? (int)term->value : -1;
    bool letter = term->kind == FY_ATOM && term->name[0] >= 'a' && term->name[0] <= 'w' && !term->name[1];
    return letter ? LETTER + term->name[0] - 'a' : -1;
}

static bool is_cons(const fy_term *term) {
    return fy_term_is(term, FY_CONS_NAME, 2);
}

/* 0 unless `list` is a proper list that could be a row. */
static size_t row_length(const fy_term *list) {
    size_t length = 0;
    for (; is_cons(list) && length <= LAST_COORDINATE; list = list->args[1])
        length++;
    return fy_is_nil(list) ? length : 0;
}

static bool same_relation(const fy_term *left, const fy_term *right) {
    return left->arity == right->arity && fy_functor(left) == fy_functor(right);
}

bool fy_board_shows(const fy_board *board, const fy_term *fact) {
    if (board->kind == FY_BOARD_NONE || !same_relation(fact, board->example))
        return false;
    if (board->kind == FY_BOARD_LIST)
        return fact->arity == 1 && row_length(fact->args[0]) > 0;
    fact_parts parts = parts_of(fact);
    return parts.count > FY_MAX(board->row, board->column) && coordinate(parts.items[board->row]) >= 0 &&
           coordinate(parts.items[board->column]) >= 0;
}

static bool add_mark(const fy_board *board, fy_mark mark, fy_mark_vector *marks) {
    if (!mark.row || !mark.column || !mark.content)
        return false;
    if (mark.content == board->blank || fy_term_is(mark.content, "blank", 0) || fy_term_is(mark.content, "empty", 0) ||
        fy_term_is(mark.content, "gap", 0))
        mark.content = NULL;
    return FY_PUSH(marks, mark);
}

static bool add_row(const fy_board *board, fy_terms *terms, int64_t row, const fy_term *list, fy_mark_vector *marks) {
    for (int64_t column = 1; is_cons(list); list = list->args[1], column++)
        if (!add_mark(board, (fy_mark){fy_integer(terms, row), fy_integer(terms, column), list->args[0]}, marks))
            return false;
    return true;
}

static bool add_list(const fy_board *board, fy_terms *terms, const fy_term *list, fy_mark_vector *marks) {
    for (const fy_term *rest = list; is_cons(rest); rest = rest->args[1])
        if (row_length(rest->args[0]) == 0)
            return add_row(board, terms, 1, list, marks);
    for (int64_t row = 1; is_cons(list); list = list->args[1], row++)
        if (!add_row(board, terms, row, list->args[0], marks))
            return false;
    return true;
}

bool fy_board_marks(const fy_board *board, fy_terms *terms, const fy_term *fact, fy_mark_vector *marks) {
    if (board->kind == FY_BOARD_LIST)
        return add_list(board, terms, fact->args[0], marks);
    fact_parts parts = parts_of(fact);
    const fy_term *row = board->kind == FY_BOARD_GRID ? parts.items[board->row] : fy_integer(terms, 1);
    const fy_term *column = parts.items[board->column];
    size_t before = marks->count;
    for (size_t i = 0; i < parts.count; i++)
        if (i != board->row && i != board->column && !add_mark(board, (fy_mark){row, column, parts.items[i]}, marks))
            return false;
    return marks->count > before || add_mark(board, (fy_mark){row, column, fy_atom(terms, "#")}, marks);
}

/* How a sample looks on a board that is being tried. */
typedef struct {
    size_t facts, cells;    /* Over all states: the relation's facts, and the cells that they fill. */
    size_t fewest, most;    /* Cells filled in one state. */
    uint64_t rows, columns; /* The coordinates used, as sets. */
    bool numbers;           /* Every part of every fact is a number. */
    size_t first_cells;     /* Filled in the first state. */
    const fy_term *b;       /* The content b, if it occurs. */
    bool b_is_a_piece;      /* So does a or w. */
} board_trial;

static void note_content(board_trial *trial, const fy_term *content) {
    if (fy_term_is(content, "b", 0))
        trial->b = content;
    trial->b_is_a_piece |= fy_term_is(content, "a", 0) || fy_term_is(content, "w", 0);
}

/* The number of cells that one fact newly fills. `filled` holds a set of columns for each row. */
static size_t place(const fy_board *board, const fy_term *fact, uint64_t *filled, board_trial *trial) {
    if (board->kind == FY_BOARD_LIST)
        return filled[0]++ ? 0 : row_length(fact->args[0]);
    fact_parts parts = parts_of(fact);
    for (size_t i = 0; i < parts.count; i++) {
        trial->numbers &= parts.items[i]->kind == FY_INTEGER;
        if (i != board->row && i != board->column)
            note_content(trial, parts.items[i]);
    }
    int row = board->kind == FY_BOARD_GRID ? coordinate(parts.items[board->row]) : 0;
    uint64_t column = UINT64_C(1) << coordinate(parts.items[board->column]);
    bool fresh = !(filled[row] & column);
    filled[row] |= column;
    trial->rows |= UINT64_C(1) << row;
    trial->columns |= column;
    return fresh;
}

static board_trial try_board(const fy_board *board, const fy_sample *sample) {
    board_trial trial = {.fewest = SIZE_MAX, .numbers = true};
    for (size_t state = 0, next = 0; state < sample->ends.count; state++) {
        uint64_t filled[64] = {0};
        size_t cells = 0;
        for (; next < sample->ends.items[state]; next++) {
            const fy_term *fact = sample->facts.items[next];
            size_t fresh = fy_board_shows(board, fact) ? place(board, fact, filled, &trial) : 0;
            trial.facts += FY_MAX(fresh, (size_t)same_relation(fact, board->example));
            cells += fresh;
        }
        trial.cells += cells;
        trial.fewest = FY_MIN(trial.fewest, cells);
        trial.most = FY_MAX(trial.most, cells);
        if (state == 0)
            trial.first_cells = cells;
    }
    return trial;
}

static size_t size_of(uint64_t axis) {
    return (size_t)__builtin_popcountll(axis);
}

static bool has_letters(uint64_t axis) {
    return axis >> LETTER != 0;
}

/* An axis has only numbers or only letters, and few gaps. */
static bool is_axis(uint64_t axis, size_t least) {
    if (size_of(axis) < least || (has_letters(axis) && __builtin_ctzll(axis) < LETTER))
        return false;
    size_t span = (size_t)(64 - __builtin_clzll(axis) - __builtin_ctzll(axis));
    return 3 * size_of(axis) >= 2 * span;
}

static bool is_plausible(const fy_board *board, const board_trial *trial, size_t parts) {
    if (trial->most < 2 || 10 * trial->cells < 9 * trial->facts)
        return false;
    if (board->kind == FY_BOARD_LIST)
        return trial->fewest == trial->most;
    /* Two numbers alone, as in jug(3, 0), are more often a name and an amount. */
    size_t least = parts == 2 ? 3 : 2;
    if (board->kind == FY_BOARD_GRID)
        return is_axis(trial->rows, least) && is_axis(trial->columns, least) &&
               !(has_letters(trial->rows) && has_letters(trial->columns));
    /* Pairs of numbers that come and go, such as queen(2, 4), are places on a grid. */
    bool places = parts == 2 && trial->numbers && trial->fewest != trial->most;
    return is_axis(trial->columns, 3) && !has_letters(trial->columns) && !places;
}

/* Files are lettered and come before ranks, as in chess; and boards are wider than they are tall. */
static void orient(fy_board *board, const board_trial *trial) {
    bool wide_first = !has_letters(trial->columns) && size_of(trial->rows) > size_of(trial->columns);
    if (board->kind == FY_BOARD_GRID && (has_letters(trial->rows) || wide_first))
        *board = (fy_board){FY_BOARD_GRID, board->example, board->column, board->row, .upward = true};
    bool full = trial->first_cells == size_of(trial->rows) * size_of(trial->columns);
    if (full && !trial->b_is_a_piece)
        board->blank = trial->b;
}

/* The board that shows the most at once wins, and the first of equals. */
static void consider(fy_board candidate, const fy_sample *sample, fy_board *best, size_t *best_cells) {
    board_trial trial = try_board(&candidate, sample);
    if (trial.most <= *best_cells || !is_plausible(&candidate, &trial, parts_of(candidate.example).count))
        return;
    orient(&candidate, &trial);
    *best = candidate;
    *best_cells = trial.most;
}

static void consider_relation(const fy_term *example, const fy_sample *sample, fy_board *best, size_t *best_cells) {
    size_t parts = parts_of(example).count;
    if (example->arity == 1)
        consider((fy_board){.kind = FY_BOARD_LIST, .example = example}, sample, best, best_cells);
    for (size_t i = 0; i < parts && parts <= 2; i++)
        consider((fy_board){.kind = FY_BOARD_STRIP, .example = example, .row = i, .column = i}, sample, best,
                 best_cells);
    for (size_t i = 0; i + 1 < parts; i++)
        consider((fy_board){.kind = FY_BOARD_GRID, .example = example, .row = i, .column = i + 1}, sample, best,
                 best_cells);
}

bool fy_board_guess(const fy_sample *sample, fy_board *board) {
    *board = (fy_board){0};
    fy_map tried = {0};
    size_t best_cells = 0;
    bool complete = true;
    for (size_t i = 0; complete && i < sample->facts.count; i++) {
        const fy_term *fact = sample->facts.items[i];
        if (fact->kind != FY_COMPOUND)
            continue;
        fy_map_entry *entry = fy_map_insert(&tried, (uint64_t)fact->arity << 32 | fact->functor->id);
        complete = entry != NULL;
        if (entry && entry->index++ == 0)
            consider_relation(fact, sample, board, &best_cells);
    }
    fy_map_free(&tried);
    return complete;
}
