/* What a table and a circuit both refer to by number: moves, marks on the board, labels and percepts. */
#ifndef FY_PAGE_CATALOG_H
#define FY_PAGE_CATALOG_H

#include "view/view.h"
#include "json/values.h"

/* Terms, numbered from 0 as they come. */
typedef struct {
    fy_term_vector terms;
    fy_map numbers;
} fy_pool;

/* Set `game` and `viewer`, which are borrowed, and zero the rest. Failure is sticky: once memory has run out the
 * numbers mean nothing, and fy_catalog_write says so. */
typedef struct {
    const fy_game *game;
    fy_viewer *viewer;
    fy_pool moves, marks, labels, percepts, lists;
    bool failed;
} fy_catalog;

/* Leaves it empty, and fit to be used again. */
void fy_catalog_clear(fy_catalog *catalog);

int fy_number_move(fy_catalog *catalog, size_t role, const fy_term *move);
int fy_number_mark(fy_catalog *catalog, fy_mark mark);
int fy_number_fact(fy_catalog *catalog, const fy_term *fact); /* A mark too, for what is listed below the board. */
int fy_number_label(fy_catalog *catalog, const fy_term *label);
int fy_number_percept(fy_catalog *catalog, const fy_term *percept);
/* Lists of numbers recur so often that each is written once. */
int fy_number_list(fy_catalog *catalog, const int *numbers, size_t count);
/* The list of those percepts' numbers, in ascending order. */
int fy_number_percept_list(fy_catalog *catalog, const fy_term_vector *percepts);

/* Adds the roles, and all that has been numbered, to the page's data. */
fy_status fy_catalog_write(fy_catalog *catalog, json_t *data, fy_error *error);

#endif
