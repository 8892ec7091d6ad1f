/* The tokens of a text that parses, with what laying them out needs to know of each. The formatter works on tokens
 * rather than trees, since a tree has lost its brackets and the spelling of its leaves. */
#ifndef FY_FORMAT_PIECES_H
#define FY_FORMAT_PIECES_H

#include "syntax/parser/reader.h"

enum { FY_LINE_WIDTH = 100 };

/* Kinds of separator, from the loosest to the tightest. Priorities matter no more finely than this to the layout. */
typedef enum {
    FY_RANK_ARGUMENT,    /* A comma between arguments or elements, or the bar before a list's tail. */
    FY_RANK_NECK,        /* :-  -->  ::  and any declared operator that is looser than a comma */
    FY_RANK_EFFECT,      /* ==> */
    FY_RANK_CHOICE,      /* ;  |  -> */
    FY_RANK_CONJUNCTION, /* ,  & */
    FY_RANK_RELATION,    /* =, is, and the other declared operators */
    FY_RANK_OPERATION,   /* +  *  : */
    FY_RANK_NONE,        /* It is no separator. */
} fy_rank;

typedef struct {
    fy_token_role role;
    fy_span span;
    fy_rank rank;
    const fy_node *node;
    bool arguments; /* It opens a list, or the arguments of a functor. */
    uint32_t after; /* The next piece or, for an opening bracket, the one after its partner. */

    /* The gap before it. */
    uint32_t first_comment, comment_count; /* In the tree's list. */
    bool spaced;                           /* On one line, the gap is a space. */
    bool broken;                           /* The author ended a line there, and the layout keeps that. */

    /* Totals from the first piece, so that any range is measured at once. */
    uint32_t left, right; /* Its columns, if the whole text were one line. */
    uint32_t breaks;      /* Up to and including its own gap. */
    uint32_t trail;       /* The width of the closing brackets and punctuation that stay on its line. */
} fy_piece;

typedef struct {
    const fy_source *source;
    const fy_tree *tree;
    fy_piece *items; /* The last is the end of the text, with whatever follows `end_of_file.` */
    uint32_t count;
} fy_pieces;

/* The pieces from `first` up to `end`. Its brackets are balanced. */
typedef struct {
    uint32_t first, end;
} fy_range;

/* False when memory runs out. Free `items` whatever the result. */
bool fy_pieces_make(fy_pieces *pieces, const fy_source *source, const fy_tree *tree, const fy_token_vector *tokens);

/* Whether the piece is one of `words`, each of which has a space on both sides: " = is ". */
bool fy_piece_among(const fy_pieces *pieces, uint32_t index, const char *words);
/* The first and the last byte of a piece. */
char fy_piece_initial(const fy_pieces *pieces, uint32_t index);
char fy_piece_final(const fy_pieces *pieces, uint32_t index);

/* One of the comments in the gap before a piece, without any blanks at its end. */
fy_span fy_comment_before(const fy_pieces *pieces, uint32_t index, uint32_t comment);

/* The rank of the loosest separator outside brackets. */
fy_rank fy_loosest_rank(const fy_pieces *pieces, fy_range range);
/* The first separator of that rank outside brackets, or the end of the range. */
uint32_t fy_find_separator(const fy_pieces *pieces, fy_range range, fy_rank rank);
/* The end of the sentence that starts at `first`, before any full stop. */
uint32_t fy_sentence_end(const fy_pieces *pieces, uint32_t first);

/* Sets `spaced`, in spacing.c. */
void fy_space_pieces(fy_pieces *pieces);

#endif
