/* The tokens of Prolog. What a name is depends on its neighbours: `-` may be a binary operator, a prefix operator, a
 * functor, an atom or a number's sign. That is settled here, so that the grammar is unambiguous. */
%option reentrant prefix="fy_prolog_" extra-type="fy_reader *"
%option 8bit nodefault never-interactive warn
%option noyywrap nounput noyyalloc noyyrealloc noyyfree

%{
#include "prolog.tab.h"
#include "scanner.h"
%}

%{
#define OPERAND(node) TOKEN(OPERAND, node, PROLOG_OPERAND)
#define FAULT() TOKEN(FAULT, NULL, PROLOG_FY_PROLOG_error)
%}

/* Only here does a minus sign belong to a number; after an operand it subtracts. */
%s BEFORE_OPERAND

tail        [\x80-\xBF]
sign2       \xC2[\xA1-\xA9\xAB-\xB4\xB6-\xB9\xBB-\xBF]|\xC3[\x97\xB7]
sign        {sign2}|\xE2\x80[\x80-\x97\xA0-\xBF]|\xE2[\x81-\xAF]{tail}|\xF0\x9F{tail}{2}
/* Every other character beyond ASCII, but for controls and curly quotes, is taken for a letter. */
letter2     \xC2[\xAA\xB5\xBA]|\xC3[\x80-\x96\x98-\xB6\xB8-\xBF]|[\xC4-\xDF]{tail}
letter3     [\xE0\xE1\xE3-\xEF]{tail}{2}|\xE2[\xB0-\xBF]{tail}
letter4     \xF0[\x90-\x9E\xA0-\xBF]{tail}{2}|[\xF1-\xF4]{tail}{3}
letter      [A-Za-z_]|{letter2}|{letter3}|{letter4}
word        {letter}({letter}|[0-9])*
symbol      [-+*/\\^<>=~:.?@#&$]|{sign}
/* Any run of symbols that does not start a comment. */
symbols     ([-+*\\^<>=~:.?@#&$]|{sign}|"/"([-+/\\^<>=~:.?@#&$]|{sign})){symbol}*|"/"
hex         [0-9A-Fa-f]
numbered    \\(x{hex}+|[0-7]+)
/* A numbered escape takes in what ends it, since a backslash there does not escape a quote. */
escape      \\([^xc0-7]|c[ \t\n\v\f]*|x{hex}*[^0-9A-Fa-f'"`\n]|[0-7]+[^0-7'"`\n])
quoted      '([^'\\\n]|{escape}|{numbered}?(''|["`]))*{numbered}?
string      \"([^"\\]|{escape}|{numbered}?(\"\"|['`\n]))*{numbered}?
codes       `([^`\\\n]|{escape}|{numbered}?(``|['"]))*{numbered}?
character   [^'\\\n]{tail}*|''|\\[^c\n]|{numbered}\\?|\\u{hex}{4}|\\U{hex}{8}
digits      [0-9]+(_[0-9]+)*
base16      "0x"{hex}+(_{hex}+)*
base8       "0o"[0-7]+(_[0-7]+)*
base2       "0b"[01]+(_[01]+)*
radix       ([2-9]|[12][0-9]|3[0-6])'[0-9A-Za-z]+(_[0-9A-Za-z]+)*
float       [0-9]+("."[0-9]+([eE][-+]?[0-9]+|Inf|NaN)?|[eE][-+]?[0-9]+)

%%

%{
    if (yyextra->phrases && !yyextra->started)
        return TOKEN(STOP, NULL, PROLOG_PHRASES);
    BEGIN(fy_reader_after_operand(yyextra) ? INITIAL : BEFORE_OPERAND);
%}

[ \t\n\v\f]+                    ;
"%".*                           |
^"#!/".*                        fy_reader_comment(yyextra);
"/*" {
    const char *start = fy_reader_text(yyextra, yyextra->match), *end = fy_comment_end(start);
    if (!end)
        fy_fault(yyextra, yyextra->match, "end it with '*/'", "this comment is never closed");
    for (size_t left = (end ? (size_t)(end - start) : strlen(start)) - 2; left > 0; left--, yyextra->match.end++)
        input(yyscanner);
    if (!end)
        return FAULT();
    fy_reader_comment(yyextra);
}

[(\[]           return TOKEN(OPEN, NULL, yytext[0]);
"{"             return TOKEN(OPEN, fy_reader_name(yyextra, FY_NODE_CONSTANT, "{}", 2), PROLOG_BRACE);
[)\]}]          return TOKEN(CLOSE, NULL, yytext[0]);
[,|] {
    if (yytext[0] == ',' ? fy_prolog_in_arguments(yyextra) : fy_prolog_in_list(yyextra))
        return TOKEN(BINARY, NULL, yytext[0]);
    yyextra->operation = fy_operator_find(FY_SYNTAX_PROLOG, yytext, 1, 2);
    return TOKEN(BINARY, LEAF(CONSTANT), PROLOG_INFIX);
}

"." {
    if (!strchr(" \t\n\v\f%", yyextra->source->text[yyextra->match.end]))
        fy_fault(yyextra, yyextra->match, "add a space if the clause ends here, or put the name in single quotes",
                 "a full stop must be followed by a space or a new line");
    yyextra->in_rule = false;
    return TOKEN(STOP, NULL, '.');
}

<BEFORE_OPERAND>"-"{digits}         |
{digits}                            return OPERAND(fy_prolog_integer(yyextra, 0, 10));
<BEFORE_OPERAND>"-"{base16}         |
{base16}                            return OPERAND(fy_prolog_integer(yyextra, 2, 16));
<BEFORE_OPERAND>"-"{base8}          |
{base8}                             return OPERAND(fy_prolog_integer(yyextra, 2, 8));
<BEFORE_OPERAND>"-"{base2}          |
{base2}                             return OPERAND(fy_prolog_integer(yyextra, 2, 2));
<BEFORE_OPERAND>"-"{radix}          |
{radix}                             return OPERAND(fy_prolog_radix_integer(yyextra));
<BEFORE_OPERAND>"-0'"{character}    |
"0'"{character}                     return OPERAND(fy_prolog_character_code(yyextra));

<BEFORE_OPERAND>"-"{float}  |
{float}                     return OPERAND(fy_prolog_float(yyextra));

{string}\"|{codes}`         return OPERAND(fy_prolog_text(yyextra));

{word}|{symbols}|{quoted}'|[!;]|"{}" {
    if (fy_names_variable(yytext, (size_t)yyleng))
        return OPERAND(LEAF(VARIABLE));
    fy_node *atom = fy_prolog_atom(yyextra);
    yyextra->operation = yytext[0] == '\'' ? NULL : fy_prolog_operator(yyextra, atom->symbol);
    if (yyextra->operation) {
        yyextra->in_rule |= yyextra->operation->priority == FY_CLAUSE_PRIORITY;
        fy_placement placement = fy_placement_of(yyextra->operation->fixity);
        if (placement == FY_POSTFIX)
            return TOKEN(OPERAND, atom, PROLOG_POSTFIX);
        return placement == FY_PREFIX ? TOKEN(PREFIX, atom, PROLOG_PREFIX) : TOKEN(BINARY, atom, PROLOG_INFIX);
    }
    if (yyextra->source->text[yyextra->match.end] != '(')
        return OPERAND(atom);
    input(yyscanner); /* A functor and its bracket are one token, since `f (a)` is no compound. */
    yyextra->match.end++;
    return TOKEN(OPEN, atom, PROLOG_FUNCTOR);
}

({quoted}|{string}|{codes})\\? {
    KEEP((int)strcspn(yytext, "\n"));
    fy_fault_odd_characters(yyextra);
    fy_fault(yyextra, yyextra->match, "add the closing quote; one within a name is written twice",
             "this quote is never closed");
    return FAULT();
}
.{tail}* {
    fy_fault_character(yyextra);
    return FAULT();
}

<<EOF>>         return TOKEN(END, NULL, PROLOG_END);

%%

const fy_grammar fy_prolog_grammar = {yylex_init_extra, yylex, fy_prolog_parse};
