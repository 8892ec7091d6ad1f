#include "page/catalog.h"

#include "syntax/print.h"

#include <ctype.h>

enum { MOST_CELLS = 10000, MOST_WORDS = 8 };

static void clear_pool(fy_pool *pool) {
    free((void *)pool->terms.items);
    fy_map_free(&pool->numbers);
}

void fy_catalog_clear(fy_catalog *catalog) {
    fy_pool *pools[] = {&catalog->moves, &catalog->marks, &catalog->labels, &catalog->percepts, &catalog->lists};
    for (size_t i = 0; i < FY_COUNT(pools); i++)
        clear_pool(pools[i]);
    *catalog = (fy_catalog){catalog->game, catalog->viewer, .failed = false};
}

static int number_in(fy_catalog *catalog, fy_pool *pool, const fy_term *term) {
    fy_map_entry *entry = term ? fy_map_insert(&pool->numbers, FY_KEY(term)) : NULL;
    if (entry && entry->index == 0 && FY_PUSH(&pool->terms, term))
        entry->index = pool->terms.count;
    catalog->failed |= !entry || entry->index == 0;
    return catalog->failed ? 0 : (int)entry->index - 1;
}

/* A few terms as one, which is told from others of its pool by its arity. */
static int number_tuple(fy_catalog *catalog, fy_pool *pool, size_t count, const fy_term *const *parts) {
    fy_terms *terms = catalog->game->terms;
    return number_in(catalog, pool, fy_compound(terms, fy_atom(terms, "tuple"), count, parts));
}

int fy_number_move(fy_catalog *catalog, size_t role, const fy_term *move) {
    return number_tuple(catalog, &catalog->moves, 2,
                        (const fy_term *[]){fy_integer(catalog->game->terms, (int64_t)role), move});
}

int fy_number_mark(fy_catalog *catalog, fy_mark mark) {
    return number_tuple(catalog, &catalog->marks, mark.content ? 3 : 2,
                        (const fy_term *[]){mark.row, mark.column, mark.content});
}

int fy_number_fact(fy_catalog *catalog, const fy_term *fact) {
    return number_tuple(catalog, &catalog->marks, 1, &fact);
}

int fy_number_label(fy_catalog *catalog, const fy_term *label) {
    return number_in(catalog, &catalog->labels, label);
}

int fy_number_percept(fy_catalog *catalog, const fy_term *percept) {
    return number_in(catalog, &catalog->percepts, percept);
}

int fy_number_list(fy_catalog *catalog, const int *numbers, size_t count) {
    fy_terms *terms = catalog->game->terms;
    const fy_term *list = fy_nil(terms);
    while (count-- > 0)
        list = fy_cons(terms, fy_integer(terms, numbers[count]), list);
    return number_in(catalog, &catalog->lists, list);
}

int fy_number_percept_list(fy_catalog *catalog, const fy_term_vector *percepts) {
    int *numbers = FY_ALLOCATE(int, percepts->count);
    catalog->failed |= !numbers;
    for (size_t i = 0; numbers && i < percepts->count; i++)
        numbers[i] = fy_number_percept(catalog, percepts->items[i]);
    int list = numbers ? fy_number_list(catalog, numbers, fy_sort_unique_ints(numbers, percepts->count)) : 0;
    free(numbers);
    return list;
}

static json_t *take_text(fy_text *text) {
    json_t *string = text->failed ? NULL : fy_json_text(fy_text_string(text));
    fy_text_free(text);
    return string;
}

static json_t *json_shown(const fy_catalog *catalog, const fy_term *term) {
    fy_text text = {0};
    fy_print_shown(&text, term, catalog->game->program.syntax);
    return take_text(&text);
}

/* For a reader who knows no syntax, mark(1, 2) is "mark 1 2". Anything deeper stays as it is written. */
static json_t *json_spoken(const fy_catalog *catalog, const fy_term *term) {
    bool flat = term->arity > 0 && isalpha((unsigned char)fy_functor(term)->name[0]);
    for (uint32_t i = 0; flat && i < term->arity; i++)
        flat = term->args[i]->arity == 0;
    fy_text text = {0};
    fy_print_shown(&text, flat ? fy_functor(term) : term, catalog->game->program.syntax);
    for (uint32_t i = 0; flat && i < term->arity; i++) {
        fy_text_add_char(&text, ' ');
        fy_print_shown(&text, term->args[i], catalog->game->program.syntax);
    }
    return take_text(&text);
}

static json_t *json_all_shown(const fy_catalog *catalog, const fy_term_vector *terms) {
    json_t *texts = json_array();
    for (size_t i = 0; i < terms->count; i++)
        texts = fy_json_append(texts, json_shown(catalog, terms->items[i]));
    return texts;
}

/* The constants among a move's arguments, any of which may name a row or a column. */
static json_t *add_words(const fy_catalog *catalog, json_t *words, const fy_term *term) {
    for (uint32_t i = 0; words && i < term->arity && json_array_size(words) < MOST_WORDS; i++)
        words = term->args[i]->arity > 0 ? add_words(catalog, words, term->args[i])
                                         : fy_json_append(words, json_shown(catalog, term->args[i]));
    return words;
}

static json_t *json_moves(const fy_catalog *catalog) {
    json_t *moves = json_array();
    for (size_t i = 0; i < catalog->moves.terms.count; i++) {
        const fy_term *const *parts = catalog->moves.terms.items[i]->args, *move = parts[1];
        moves = fy_json_append(moves, json_pack("{sI so so so so}", "role", (json_int_t)parts[0]->value, "term",
                                                fy_json_term(catalog->game, move), "text", json_spoken(catalog, move),
                                                "name", json_shown(catalog, fy_functor(move)), "words",
                                                add_words(catalog, json_array(), move)));
    }
    return moves;
}

static json_t *json_lists(const fy_catalog *catalog) {
    json_t *lists = json_array();
    for (size_t i = 0; i < catalog->lists.terms.count; i++) {
        json_t *list = json_array();
        for (const fy_term *rest = catalog->lists.terms.items[i]; !fy_is_nil(rest); rest = rest->args[1])
            list = fy_json_append(list, json_integer(rest->args[0]->value));
        lists = fy_json_append(lists, list);
    }
    return lists;
}

/* As in a strategy that `solve` prints, move_label/2 words them if it does not read the state. */
static fy_status write_percepts(const fy_catalog *catalog, json_t *data, fy_error *error) {
    bool labelled = catalog->game->program.keywords[FY_MOVE_LABEL]->scope == FY_STATIC;
    fy_eval *eval = fy_game_evaluator(catalog->game);
    FY_NEED(eval, error);
    fy_term_vector labels = {0};
    json_t *texts = json_array();
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < catalog->percepts.terms.count; i++) {
        const fy_term *percept = catalog->percepts.terms.items[i];
        status = labelled ? fy_eval_ask(eval, FY_MOVE_LABEL, percept, &labels, error) : FY_OK;
        fy_terms_sort(labels.items, labels.count);
        texts = fy_json_append(texts, json_spoken(catalog, labels.count > 0 ? labels.items[0] : percept));
    }
    free((void *)labels.items);
    fy_eval_free(eval);
    return json_object_set_new(data, "percepts", texts) == 0 ? status : fy_out_of_memory(error);
}

static fy_mark mark_of(const fy_term *tuple) {
    return (fy_mark){tuple->args[0], tuple->args[1], tuple->arity == 3 ? tuple->args[2] : NULL};
}

static fy_status lay_out_board(const fy_catalog *catalog, const fy_view **view, fy_error *error) {
    fy_mark_vector marks = {0};
    bool room = true;
    for (size_t i = 0; room && i < catalog->marks.terms.count; i++)
        room = catalog->marks.terms.items[i]->arity == 1 || FY_PUSH(&marks, mark_of(catalog->marks.terms.items[i]));
    fy_status status = room ? fy_view_axes(catalog->viewer, &marks, view, error) : fy_out_of_memory(error);
    free(marks.items);
    if (status == FY_OK && (*view)->rows * (*view)->columns > MOST_CELLS)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "its board has more than %d cells", MOST_CELLS);
    return status;
}

static json_t *json_axis(const fy_catalog *catalog, size_t count, const fy_term *(*at)(const fy_viewer *, size_t)) {
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        names = fy_json_append(names, json_shown(catalog, at(catalog->viewer, i)));
    return names;
}

static fy_status add_look(const fy_catalog *catalog, const fy_term *content, json_t *looks, fy_error *error) {
    fy_colour colour;
    FY_TRY(fy_viewer_colour(catalog->viewer, content, &colour, error));
    json_t *look = json_pack("{so}", "text", json_shown(catalog, content));
    if (colour.use != FY_UNCOLOURED) {
        look = fy_json_set(look, "colour", json_sprintf("#%06x", colour.rgb));
        look = fy_json_set(look, "ink", json_sprintf("#%06x", fy_ink_on(colour.rgb)));
        look = fy_json_set(look, "tile", json_boolean(colour.use == FY_TILE));
    }
    return json_array_append_new(looks, look) == 0 ? FY_OK : fy_out_of_memory(error);
}

/* A fact's text, or else [cell, look], where a cell that is merely there has no look. */
static json_t *json_mark(fy_catalog *catalog, fy_pool *contents, const fy_term *tuple) {
    if (tuple->arity == 1)
        return json_spoken(catalog, tuple->args[0]);
    fy_mark mark = mark_of(tuple);
    return json_pack("[Ii]", (json_int_t)fy_viewer_cell(catalog->viewer, &mark),
                     mark.content ? number_in(catalog, contents, mark.content) : -1);
}

static fy_status write_board(fy_catalog *catalog, json_t *data, fy_error *error) {
    const fy_view *view = NULL;
    FY_TRY(lay_out_board(catalog, &view, error));
    fy_pool contents = {0};
    json_t *marks = json_array(), *looks = json_array();
    for (size_t i = 0; i < catalog->marks.terms.count; i++)
        marks = fy_json_append(marks, json_mark(catalog, &contents, catalog->marks.terms.items[i]));
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < contents.terms.count; i++)
        status = add_look(catalog, contents.terms.items[i], looks, error);
    clear_pool(&contents);
    json_t *board = json_pack("{so so sb sb so so}", "rows", json_axis(catalog, view->rows, fy_viewer_row), "columns",
                              json_axis(catalog, view->columns, fy_viewer_column), "namesRows", view->row_names != NULL,
                              "namesColumns", view->column_names != NULL, "marks", marks, "looks", looks);
    return json_object_set_new(data, "board", board) == 0 ? status : fy_out_of_memory(error);
}

fy_status fy_catalog_write(fy_catalog *catalog, json_t *data, fy_error *error) {
    const fy_game *game = catalog->game;
    FY_NEED(!catalog->failed, error);
    FY_TRY(write_board(catalog, data, error));
    FY_TRY(write_percepts(catalog, data, error));
    json_t *fields = json_pack("{so si sb so so so}", "roles", json_all_shown(catalog, &game->roles), "chance",
                               game->chance == FY_NO_ROLE ? -1 : (int)game->chance, "secret", game->has_percepts,
                               "moves", json_moves(catalog), "labels", json_all_shown(catalog, &catalog->labels.terms),
                               "lists", json_lists(catalog));
    FY_NEED(json_object_update_new(data, fields) == 0 && !catalog->failed, error);
    return FY_OK;
}
