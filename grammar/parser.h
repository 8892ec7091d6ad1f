/* Ties a bison parser to its fy_reader. */
#ifndef FY_GRAMMAR_PARSER_H
#define FY_GRAMMAR_PARSER_H

#include "syntax/parser/faults.h"

#include <string.h>

#define YYMALLOC(size) fy_reader_allocate(reader, NULL, size)
#define YYFREE(stack) (void)(stack)

#define YYLLOC_DEFAULT(whole, parts, count)                                                                            \
    ((whole) = (fy_span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end})

/* yylex and yyerror are already macros, for these names with the parser's prefix. */
static int yylex(fy_token_value *value, fy_span *span, fy_reader *reader) {
    return fy_reader_next(reader, value, span);
}

/* Bison's stack overflows only on a chain of operators that is far past the limit on nesting. */
static void yyerror(const fy_span *span, fy_reader *reader, const char *message) {
    if (strcmp(message, "memory exhausted") == 0)
        fy_reader_too_deep(reader, *span);
    fy_fault_unexpected(reader);
}

#endif
