/* Ties a flex scanner to its fy_reader. Its parser calls it through fy_reader_next, so yylex is flex's own here. */
#ifndef FY_GRAMMAR_SCANNER_H
#define FY_GRAMMAR_SCANNER_H

#include "syntax/parser/faults.h"
#include "syntax/names.h"
#include "syntax/parser/tokens.h"

/* Flex scans a token afresh at each refill, so refills must grow with the buffer, or a huge token takes for ever. */
#define YY_READ_BUF_SIZE INT32_MAX
#define YY_INPUT(buffer, count, room) ((count) = (int)fy_reader_feed(yyextra, buffer, (size_t)(room)))
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, fy_reader_out_of_memory(yyget_extra(yyscanner)))
#define YY_USER_ACTION yyextra->match = (fy_span){yyextra->match.end, yyextra->match.end + (uint32_t)yyleng};

/* Gives back all but the first `length` bytes of the match. */
#define KEEP(length)                                                                                                   \
    do {                                                                                                               \
        yyless(length);                                                                                                \
        yyextra->match.end = yyextra->match.start + (uint32_t)yyleng;                                                  \
    } while (0)

#define TOKEN(role, node, kind) fy_reader_token(yyextra, FY_TOKEN_##role, node, kind)
#define LEAF(kind) fy_reader_name(yyextra, FY_NODE_##kind, yytext, (size_t)yyleng)

fy_reader *yyget_extra(yyscan_t scanner);

void *yyalloc(yy_size_t size, yyscan_t scanner) {
    return fy_reader_allocate(yyget_extra(scanner), NULL, size);
}

void *yyrealloc(void *old, yy_size_t size, yyscan_t scanner) {
    return fy_reader_allocate(yyget_extra(scanner), old, size);
}

void yyfree(void *old, yyscan_t scanner) {
    (void)old, (void)scanner;
}

#endif
