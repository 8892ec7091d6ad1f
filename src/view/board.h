/* Finding the relation that looks like a board, in a game that does not say how it is drawn. */
#ifndef FY_VIEW_BOARD_H
#define FY_VIEW_BOARD_H

#include "syntax/term.h"

/* Something drawn in a cell. A cell that exists but is empty has no content. */
typedef struct {
    const fy_term *row, *column, *content;
} fy_mark;

typedef FY_VECTOR(fy_mark) fy_mark_vector;

typedef enum {
    FY_BOARD_NONE,
    FY_BOARD_GRID,  /* Two arguments are coordinates, as in cell(1, 2, x) or at(1/2, x). */
    FY_BOARD_STRIP, /* One argument is a position, as in at(3, frog). */
    FY_BOARD_LIST,  /* The only argument is a list of cells, or a list of rows. */
} fy_board_kind;

/* A relation that is drawn on the board. */
typedef struct {
    const fy_term *example; /* One of its facts. */
    size_t row, column;     /* Among a fact's arguments, where a pair of numbers counts as two. */
} fy_layer;

enum { FY_MOST_LAYERS = 8 };

typedef struct {
    fy_board_kind kind;
    fy_layer layers[FY_MOST_LAYERS]; /* The board's own relation, and then those of pieces such as keeper(2, 3). */
    size_t layer_count;
    bool upward;          /* The first row is at the bottom. */
    const fy_term *blank; /* The content that stands for an empty cell, or NULL. */
} fy_board;

/* States one after another: state i is the facts from `ends.items[i - 1]` up to `ends.items[i]`. */
typedef struct {
    fy_term_vector facts;
    fy_u32_vector ends;
} fy_board_sample;

/* False when memory runs out. */
bool fy_board_guess(const fy_board_sample *sample, fy_board *board);

/* The mark of a cell of a list, counted from 1. It has no row when memory runs out. */
fy_mark fy_board_list_mark(const fy_board *board, fy_terms *terms, int64_t row, int64_t column, const fy_term *content);

/* Whether the board shows this fact. */
bool fy_board_shows(const fy_board *board, const fy_term *fact);

/* Appends the marks of a fact that the board shows. False when memory runs out. */
bool fy_board_marks(const fy_board *board, fy_terms *terms, const fy_term *fact, fy_mark_vector *marks);

#endif
