/* States and moves as people like to see them. The board comes from the game's view/3 or, without that, from a
 * relation that looks like one. Control characters are spelled out, so every text here is harmless to a terminal. */
#ifndef FY_VIEW_VIEW_H
#define FY_VIEW_VIEW_H

#include "view/board.h"
#include "view/colour.h"

/* A viewer belongs to one thread. It plays a few seeded moves when it is made, so that the board has the same shape in
 * every state. NULL when memory runs out. */
typedef struct fy_viewer fy_viewer;

fy_viewer *fy_viewer_new(const fy_game *game);
void fy_viewer_free(fy_viewer *viewer);
/* Whether fy_draw_state and fy_label_state are to use a terminal's colours. At first they do not. */
void fy_viewer_use_colour(fy_viewer *viewer, bool colour);
/* The board that was guessed, or NULL if the game has view/3. */
const fy_board *fy_viewer_guess(const fy_viewer *viewer);

typedef struct {
    size_t rows, columns;        /* Both 0 if there is no board. */
    const char **cells;          /* By row, then column. An empty cell is NULL. */
    fy_colour *colours;          /* Likewise: that of the cell's first text that has one. */
    const char **row_names;      /* NULL if they would tell the reader nothing. */
    const char **column_names;   /* Likewise. */
    fy_term_vector rest;         /* The facts that a guessed board does not show, in the standard order. */
    bool named_rows;             /* The rows' names are words that the author chose, and not coordinates. */
    bool narrow;                 /* No cell has more than one character. */
    bool in_colour;              /* See fy_viewer_use_colour. */
    fy_syntax syntax;            /* The game's. */
    const fy_mark_vector *marks; /* What the cells were filled from. */
} fy_view;

/* Appends a term as a board or a label shows it: an atom or a string is its own text, with no quotes. */
void fy_print_shown(fy_text *out, const fy_term *term, fy_syntax syntax);

/* In each call below, `facts` is a state in any order, and a failure other than FY_MEMORY is an error in the game's
 * view/3, view_colour/2 or move_label/2. */

/* *view is valid until the viewer is next used. */
fy_status fy_view_state(fy_viewer *viewer, const fy_term_vector *facts, const fy_view **view, fy_error *error);

/* A view whose axes take in these marks, which may be of many states. Its cells are not filled. */
fy_status fy_view_axes(fy_viewer *viewer, const fy_mark_vector *marks, const fy_view **view, fy_error *error);
/* The index in `cells` of a mark of the latest view. */
size_t fy_viewer_cell(const fy_viewer *viewer, const fy_mark *mark);
/* The row or the column of the latest view that is so many from the top or the left. */
const fy_term *fy_viewer_row(const fy_viewer *viewer, size_t index);
const fy_term *fy_viewer_column(const fy_viewer *viewer, size_t index);
fy_status fy_viewer_colour(fy_viewer *viewer, const fy_term *text, fy_colour *colour, fy_error *error);

/* Appends whole lines, each beginning with `indent` spaces: the board, then the facts that it does not show. */
fy_status fy_draw_state(fy_viewer *viewer, const fy_term_vector *facts, size_t indent, fy_text *out, fy_error *error);

/* Appends the state as part of one line: AB_YZ, x_o/_x_/__o, or a list of facts. */
fy_status fy_label_state(fy_viewer *viewer, const fy_term_vector *facts, fy_text *out, fy_error *error);

/* Appends the text that move_label/2 gives a move in the state where it is made, or else the move as it is written. */
fy_status fy_label_move(fy_viewer *viewer, const fy_term_vector *facts, const fy_term *move, fy_text *out,
                        fy_error *error);

/* Likewise for each role. With several it reads "x: mark(1, 1)", and leaves out those that only wait. */
fy_status fy_label_joint_move(fy_viewer *viewer, const fy_term_vector *facts, const fy_term *const *moves, fy_text *out,
                              fy_error *error);

#endif
