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

static const fy_layer *layer_of(const fy_board *board, const fy_term *fact) {
    for (size_t i = 0; i < board->layer_count; i++)
        if (same_relation(fact, board->layers[i].example))
            return &board->layers[i];
    return NULL;
}

bool fy_board_shows(const fy_board *board, const fy_term *fact) {
    const fy_layer *layer = layer_of(board, fact);
    if (!layer)
        return false;
    if (board->kind == FY_BOARD_LIST)
        return fact->arity == 1 && row_length(fact->args[0]) > 0;
    fact_parts parts = parts_of(fact);
    return parts.count > FY_MAX(layer->row, layer->column) && coordinate(parts.items[layer->row]) >= 0 &&
           coordinate(parts.items[layer->column]) >= 0;
}

static fy_mark make_mark(const fy_board *board, const fy_term *row, const fy_term *column, const fy_term *content) {
    if (!row || !column || !content)
        return (fy_mark){0};
    bool blank = content == board->blank || fy_term_is(content, "blank", 0) || fy_term_is(content, "empty", 0) ||
                 fy_term_is(content, "gap", 0);
    return (fy_mark){row, column, blank ? NULL : content};
}

fy_mark fy_board_list_mark(const fy_board *board, fy_terms *terms, int64_t row, int64_t column,
                           const fy_term *content) {
    return make_mark(board, fy_integer(terms, row), fy_integer(terms, column), content);
}

static bool add_mark(fy_mark mark, fy_mark_vector *marks) {
    return mark.row && FY_PUSH(marks, mark);
}

static bool add_row(const fy_board *board, fy_terms *terms, int64_t row, const fy_term *list, fy_mark_vector *marks) {
    for (int64_t column = 1; is_cons(list); list = list->args[1], column++)
        if (!add_mark(fy_board_list_mark(board, terms, row, column, list->args[0]), marks))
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
    const fy_layer *layer = layer_of(board, fact);
    fact_parts parts = parts_of(fact);
    const fy_term *row = board->kind == FY_BOARD_GRID ? parts.items[layer->row] : fy_integer(terms, 1);
    const fy_term *column = parts.items[layer->column];
    size_t before = marks->count;
    for (size_t i = 0; i < parts.count; i++)
        if (i != layer->row && i != layer->column && !add_mark(make_mark(board, row, column, parts.items[i]), marks))
            return false;
    const fy_term *name = board->layer_count > 1 ? fy_functor(fact) : fy_atom(terms, "#");
    return marks->count > before || add_mark(make_mark(board, row, column, name), marks);
}

/* How a sample looks on a board that is being tried. */
typedef struct {
    size_t facts, cells;    /* Over all states: the facts of its relations, and the cells that they fill. */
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
    const fy_layer *layer = layer_of(board, fact);
    fact_parts parts = parts_of(fact);
    for (size_t i = 0; i < parts.count; i++) {
        trial->numbers &= parts.items[i]->kind == FY_INTEGER;
        if (i != layer->row && i != layer->column)
            note_content(trial, parts.items[i]);
    }
    int row = board->kind == FY_BOARD_GRID ? coordinate(parts.items[layer->row]) : 0;
    uint64_t column = UINT64_C(1) << coordinate(parts.items[layer->column]);
    bool fresh = !(filled[row] & column);
    filled[row] |= column;
    trial->rows |= UINT64_C(1) << row;
    trial->columns |= column;
    return fresh;
}

static board_trial try_board(const fy_board *board, const fy_board_sample *sample) {
    board_trial trial = {.fewest = SIZE_MAX, .numbers = true};
    for (size_t state = 0, next = 0; state < sample->ends.count; state++) {
        uint64_t filled[64] = {0};
        size_t cells = 0;
        for (; next < sample->ends.items[state]; next++) {
            const fy_term *fact = sample->facts.items[next];
            size_t fresh = fy_board_shows(board, fact) ? place(board, fact, filled, &trial) : 0;
            trial.facts += FY_MAX(fresh, (size_t)(layer_of(board, fact) != NULL));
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

/* Nearly every fact has a cell to itself. */
static bool places_facts(const board_trial *trial) {
    return 10 * trial->cells >= 9 * trial->facts;
}

static bool is_plausible(const fy_board *board, const board_trial *trial) {
    size_t parts = parts_of(board->layers[0].example).count;
    if (!places_facts(trial))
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
    board->upward = board->kind == FY_BOARD_GRID && (has_letters(trial->rows) || wide_first);
    for (fy_layer *layer = board->layers; board->upward && layer < board->layers + board->layer_count; layer++)
        *layer = (fy_layer){layer->example, layer->column, layer->row};
    bool full = trial->first_cells == size_of(trial->rows) * size_of(trial->columns);
    if (full && !trial->b_is_a_piece)
        board->blank = trial->b;
}

static fy_board board_of(fy_board_kind kind, const fy_term *example, size_t first) {
    return (fy_board){kind, {{example, first, first + (kind == FY_BOARD_GRID)}}, .layer_count = 1};
}

/* The board that shows the most at once, and the first of equals. */
typedef struct {
    fy_board board;
    board_trial trial;
} best_board;

static void consider(fy_board candidate, const fy_board_sample *sample, best_board *best) {
    board_trial trial = try_board(&candidate, sample);
    bool lone_piece = trial.most == 1 && candidate.kind == FY_BOARD_GRID;
    if (trial.most > best->trial.most && (trial.most > 1 || lone_piece) && is_plausible(&candidate, &trial))
        *best = (best_board){candidate, trial};
}

static void consider_relation(const fy_term *example, const fy_board_sample *sample, best_board *best) {
    size_t parts = parts_of(example).count;
    if (example->arity == 1)
        consider(board_of(FY_BOARD_LIST, example, 0), sample, best);
    for (size_t i = 0; i < parts && parts <= 2; i++)
        consider(board_of(FY_BOARD_STRIP, example, i), sample, best);
    for (size_t i = 0; i + 1 < parts; i++)
        consider(board_of(FY_BOARD_GRID, example, i), sample, best);
}

static bool lies_within(uint64_t inner, uint64_t outer) {
    return __builtin_ctzll(inner) >= __builtin_ctzll(outer) && __builtin_clzll(inner) >= __builtin_clzll(outer);
}

/* Whether a relation holds pieces on the board, rather than amounts that happen to be small. */
static bool holds_pieces(const best_board *best, const fy_board *pieces, const fy_board_sample *sample) {
    const board_trial *board = &best->trial;
    board_trial trial = try_board(pieces, sample);
    if (trial.cells == 0 || !places_facts(&trial))
        return false;
    bool inside = lies_within(trial.rows, board->rows) && lies_within(trial.columns, board->columns);
    if (pieces->kind == FY_BOARD_STRIP) { /* One number says too little, unless it keeps off what is there. */
        fy_board both = best->board;
        both.layers[both.layer_count++] = pieces->layers[0];
        board_trial together = try_board(&both, sample);
        return inside && together.cells == together.facts;
    }
    if (trial.numbers && parts_of(pieces->layers[0].example).count > 2)
        return false;
    /* A few pieces need not have been everywhere that the others go. */
    bool sparse = 2 * board->most <= size_of(board->rows) * size_of(board->columns);
    return inside || (sparse && trial.rows & board->rows && trial.columns & board->columns &&
                      is_axis(trial.rows | board->rows, 2) && is_axis(trial.columns | board->columns, 2));
}

static void add_pieces(const fy_term *example, const fy_board_sample *sample, best_board *best) {
    fy_board *board = &best->board;
    size_t parts = parts_of(example).count, coordinates = board->kind == FY_BOARD_GRID ? 2 : 1;
    if (layer_of(board, example) || board->layer_count == FY_MOST_LAYERS || parts > 2 * coordinates)
        return;
    for (size_t first = 0; first + coordinates <= parts; first++) {
        fy_board pieces = board_of(board->kind, example, first);
        if (holds_pieces(best, &pieces, sample)) {
            board->layers[board->layer_count++] = pieces.layers[0];
            board_trial trial = try_board(&pieces, sample);
            best->trial.rows |= trial.rows;
            best->trial.columns |= trial.columns;
            return;
        }
    }
}

/* The first fact of each relation that has arguments. */
static bool find_examples(const fy_board_sample *sample, fy_term_vector *examples) {
    fy_map seen = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < sample->facts.count; i++) {
        const fy_term *fact = sample->facts.items[i];
        if (fact->kind != FY_COMPOUND)
            continue;
        fy_map_entry *entry = fy_map_insert(&seen, (uint64_t)fact->arity << 32 | fact->functor->id);
        complete = entry && (entry->index++ > 0 || FY_PUSH(examples, fact));
    }
    fy_map_free(&seen);
    return complete;
}

bool fy_board_guess(const fy_board_sample *sample, fy_board *board) {
    best_board best = {0};
    fy_term_vector examples = {0};
    bool complete = find_examples(sample, &examples);
    for (size_t i = 0; i < examples.count; i++)
        consider_relation(examples.items[i], sample, &best);
    bool placed = best.board.kind == FY_BOARD_GRID || best.board.kind == FY_BOARD_STRIP;
    /* Twice, since a piece that roams may widen the board to take in one that was passed over. */
    for (size_t i = 0; placed && i < 2 * examples.count; i++)
        add_pieces(examples.items[i % examples.count], sample, &best);
    free((void *)examples.items);
    if (best.trial.most < 2 && best.board.layer_count < 2) /* One piece alone makes no board. */
        best = (best_board){0};
    orient(&best.board, &best.trial);
    *board = best.board;
    return complete;
}
