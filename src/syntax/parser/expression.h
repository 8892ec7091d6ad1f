/* Prolog's operators, whose priorities a file may set. The grammar finds operands and operators in the order written,
 * and these functions group them, with a stack of the operators that still wait for a right operand. */
#ifndef FY_SYNTAX_PARSER_EXPRESSION_H
#define FY_SYNTAX_PARSER_EXPRESSION_H

#include "syntax/parser/reader.h"

void fy_expression_start(fy_reader *reader);
/* `span` takes in the operand's brackets. */
void fy_expression_operand(fy_reader *reader, fy_node *operand, fy_span span);
void fy_expression_prefix(fy_reader *reader, fy_operator_use use);
/* An infix or a postfix operator. False, with an error reported, if its priority clashes with the one before. */
bool fy_expression_continue(fy_reader *reader, fy_operator_use use);
fy_node *fy_expression_end(fy_reader *reader);

#endif
