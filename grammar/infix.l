/* The tokens of Stanford's infix notation, as Epilog reads it. */
%option reentrant prefix="fy_infix_" extra-type="fy_reader *"
%option 8bit nodefault never-interactive warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "infix.tab.h"
#include "scanner.h"
%}

first   [A-Za-z0-9_/+*\x80-\xFF-]
name    {first}({first}|".")*

%%

[ \t\n\v\f]+    ;
"%".*           fy_reader_comment(yyextra);

[(\[]           return TOKEN(OPEN, NULL, yytext[0]);
[)\]]           return TOKEN(CLOSE, NULL, yytext[0]);
[,!&|]          return TOKEN(BINARY, NULL, yytext[0]);
"."             return TOKEN(STOP, NULL, '.');
":-"|"::"       return TOKEN(BINARY, LEAF(CONSTANT), INFIX_NECK);
"==>"           return TOKEN(BINARY, LEAF(CONSTANT), INFIX_ARROW);

"~"             return TOKEN(PREFIX, LEAF(CONSTANT), INFIX_NOT);

"not"[ \t]+({first}|[(~]) {
    /* Epilog would end the rule at `not`, and take what follows for a fact. No author means that. */
    KEEP(3);
    return TOKEN(PREFIX, fy_reader_name(yyextra, FY_NODE_CONSTANT, "~", 1), INFIX_NOT);
}

{name} {
    /* A name takes in a final dot, except at the end of a sentence in a text that uses full stops. */
    if (yytext[yyleng - 1] == '.' && yyextra->brackets.count == 0 && (yyextra->uses_stops || yyextra->phrases))
        KEEP(yyleng - 1);
    fy_fault_odd_characters(yyextra);
    if (fy_names_variable(yytext, (size_t)yyleng))
        return TOKEN(OPERAND, LEAF(VARIABLE), INFIX_VARIABLE);
    return TOKEN(OPERAND, fy_reader_constant(yyextra, yytext, (size_t)yyleng), INFIX_NAME);
}

\"[^"\n]*\"     return TOKEN(OPERAND, LEAF(CONSTANT), INFIX_NAME);
\"[^"\n]* {
    fy_fault(yyextra, yyextra->match, "add the closing '\"' on the same line", "this quote is never closed");
    return TOKEN(FAULT, NULL, INFIX_FY_INFIX_error);
}
":=" {
    fy_fault(yyextra, yyextra->match, "define a relation with ':-'", "function definitions are not supported");
    return TOKEN(FAULT, NULL, INFIX_FY_INFIX_error);
}
. {
    fy_fault_character(yyextra);
    return TOKEN(FAULT, NULL, INFIX_FY_INFIX_error);
}

<<EOF>>         return TOKEN(END, NULL, INFIX_END);

%%

const fy_grammar fy_infix_grammar = {yylex_init_extra, yylex, fy_infix_parse};
