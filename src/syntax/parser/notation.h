/* The Prolog directives that change how the text after them is read: op/3, and the flag double_quotes. */
#ifndef FY_SYNTAX_PARSER_NOTATION_H
#define FY_SYNTAX_PARSER_NOTATION_H

#include "syntax/parser/reader.h"

/* Acts on `sentence` if it is such a directive. */
void fy_read_notation(fy_reader *reader, const fy_node *sentence);

/* The operator that `atom` is where the reader stands, or NULL. */
const fy_operator *fy_reader_operator(const fy_reader *reader, const fy_term *atom, fy_placement placement);
fy_quoting fy_reader_quoting(const fy_reader *reader);

#endif
