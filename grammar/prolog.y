/* Prolog. A file may declare operators, so their priorities are left to syntax/expression.c. As in SWI-Prolog, an
 * argument may have any priority: the scanner tells a comma between arguments from one between goals. */
%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {fy_prolog_}
%define api.token.prefix {PROLOG_}
%define api.value.type {fy_token_value}
%define api.location.type {fy_span}
%locations
%param {fy_reader *reader}

%code requires {
#include "syntax/parser/reader.h"
}
%code {
#include "parser.h"
#include "syntax/parser/expression.h"
#include "syntax/files/directives.h"
#include "syntax/parser/notation.h"
}

%token END 0
%token PHRASES /* Comes first when the text was typed at a prompt. */
%token <node> OPERAND FUNCTOR BRACE
%token <use> PREFIX INFIX POSTFIX
%type <node> term primary
%type <mark> arguments

%%

text
    : clauses
    | phrases
    ;

clauses
    : %empty
    | clauses term '.'                  {
        if (fy_node_has_form($term, "end_of_file", 0))
            YYACCEPT;
        fy_read_notation(reader, $term);
        fy_reader_sentence(reader, $term);
        fy_read_named_files(reader, $term);
    }
    ;

phrases
    : PHRASES
    | phrases '.'
    | phrases term                      { fy_reader_sentence(reader, $term); }
    ;

term
    : start operations                  { $$ = fy_expression_end(reader); }
    ;

start
    : %empty                            { fy_expression_start(reader); }
    ;

operations
    : operand
    | operations infix operand
    | operations POSTFIX                { if (!fy_expression_continue(reader, $2)) YYABORT; }
    ;

infix
    : INFIX                             { if (!fy_expression_continue(reader, $1)) YYABORT; }
    ;

operand
    : prefixes primary                  { fy_expression_operand(reader, $primary, @primary); }
    ;

prefixes
    : %empty
    | prefixes PREFIX                   { fy_expression_prefix(reader, $2); }
    ;

primary
    : OPERAND
    | FUNCTOR arguments ')'             { $$ = fy_reader_compound(reader, $1, $2, @$); }
    | '(' term ')'                      { $$ = $2; }
    | '[' ']'                           { $$ = fy_reader_list(reader, reader->pending.count, NULL, @$); }
    | '[' arguments ']'                 { $$ = fy_reader_list(reader, $2, NULL, @$); }
    | '[' arguments '|' term ']'        { $$ = fy_reader_list(reader, $2, $4, @$); }
    | BRACE '}'                         { $$ = fy_reader_compound(reader, $1, reader->pending.count, @$); }
    | BRACE term '}'                    { $$ = fy_reader_operation(reader, $1, $2, NULL, @$); }
    ;

arguments
    : term                              { $$ = fy_reader_push(reader, $1); }
    | arguments ',' term                { $$ = $1; fy_reader_push(reader, $3); }
    ;
