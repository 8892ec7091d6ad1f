/* The tokens whose reading takes more than a pattern. Each function works on the reader's latest match, and where that
 * is wrong it reports so and still gives a node, so that parsing goes on. */
#ifndef FY_SYNTAX_PARSER_TOKENS_H
#define FY_SYNTAX_PARSER_TOKENS_H

#include "syntax/operators.h"
#include "syntax/parser/reader.h"

/* A constant or a variable, folded to lower case. */
fy_node *fy_kif_word(fy_reader *reader, fy_node_kind kind);

/* An atom, with or without quotes. */
fy_node *fy_prolog_atom(fy_reader *reader);
/* `digits_at` is how far into the match, past its sign, the digits start. */
fy_node *fy_prolog_integer(fy_reader *reader, size_t digits_at, int base);
fy_node *fy_prolog_radix_integer(fy_reader *reader); /* As in 16'FF. */
fy_node *fy_prolog_character_code(fy_reader *reader);
/* Always an error. */
fy_node *fy_prolog_float(fy_reader *reader);
/* What stands between double quotes or backquotes. */
fy_node *fy_prolog_text(fy_reader *reader);

/* The operator that the match is, judging by what stands before and after it, or NULL if it is an atom. */
const fy_operator *fy_prolog_operator(fy_reader *reader, const fy_term *atom);
/* Whether a term starts at `at`: in `- = X` and `f(-)` none follows the minus sign. */
bool fy_prolog_term_follows(fy_reader *reader, const char *at);
/* Whether a comma here separates arguments or elements, and whether a bar starts a list's tail. */
bool fy_prolog_in_arguments(const fy_reader *reader);
bool fy_prolog_in_list(const fy_reader *reader);

#endif
