/* Prolog with its standard operators. As in SWI-Prolog, an argument may have any priority: the scanner tells a comma
 * between arguments from one between goals. */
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
#include "syntax/reader.h"
}
%code {
#include "parser.h"
}

%token END 0
%token PHRASES /* Comes first when the text was typed at a prompt. */
%token AND OR BAR
%token <node> OPERAND FUNCTOR NECK DIRECTIVE DECLARATION THEN
%type <node> clause alternation disjunction condition conjunction term
%type <mark> alternatives disjuncts conjuncts arguments

%precedence <node> FY_900
%nonassoc <node> XFX_700
%right <node> XFY_600
%left <node> YFX_500
%left <node> YFX_400
%precedence <node> FY_200
%right <node> POWER

%%

text
    : clauses
    | phrases
    ;

clauses
    : %empty
    | clauses clause '.'                    {
        if ($clause->count == 0 && fy_node_named($clause, "end_of_file"))
            YYACCEPT;
        fy_reader_sentence(reader, $clause);
    }
    ;

phrases
    : PHRASES
    | phrases '.'
    | phrases clause                        { fy_reader_sentence(reader, $clause); }
    ;

clause
    : alternation
    | alternation NECK alternation          { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    | DIRECTIVE alternation                 { $$ = fy_reader_operation(reader, $1, $2, NULL, @$); }
    | DIRECTIVE DECLARATION alternation     {
        fy_node *declaration = fy_reader_operation(reader, $2, $3, NULL, (fy_span){@2.start, @3.end});
        $$ = fy_reader_operation(reader, $1, declaration, NULL, @$);
    }
    ;

alternation
    : alternatives                          { $$ = fy_reader_chain(reader, "|", $1, @$); }
    ;

alternatives
    : disjunction                           { $$ = fy_reader_push(reader, $1); }
    | alternatives BAR disjunction          { $$ = $1; fy_reader_push(reader, $3); }
    ;

disjunction
    : disjuncts                             { $$ = fy_reader_chain(reader, ";", $1, @$); }
    ;

disjuncts
    : condition                             { $$ = fy_reader_push(reader, $1); }
    | disjuncts OR condition                { $$ = $1; fy_reader_push(reader, $3); }
    ;

condition
    : conjunction
    | conjunction THEN condition            { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    ;

conjunction
    : conjuncts                             { $$ = fy_reader_chain(reader, ",", $1, @$); }
    ;

conjuncts
    : term                                  { $$ = fy_reader_push(reader, $1); }
    | conjuncts AND term                    { $$ = $1; fy_reader_push(reader, $3); }
    ;

term
    : OPERAND
    | FUNCTOR arguments ')'                 { $$ = fy_reader_compound(reader, $1, $2, @$); }
    | '(' clause ')'                        { $$ = $2; }
    | '[' ']'                               { $$ = fy_reader_list(reader, reader->pending.count, NULL, @$); }
    | '[' arguments ']'                     { $$ = fy_reader_list(reader, $2, NULL, @$); }
    | '[' arguments '|' clause ']'          { $$ = fy_reader_list(reader, $2, $4, @$); }
    | FY_900 term                           { $$ = fy_reader_operation(reader, $1, $2, NULL, @$); }
    | FY_200 term                           { $$ = fy_reader_operation(reader, $1, $2, NULL, @$); }
    | term XFX_700 term                     { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    | term XFY_600 term                     { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    | term YFX_500 term                     { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    | term YFX_400 term                     { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    | term POWER term                       { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    ;

arguments
    : clause                                { $$ = fy_reader_push(reader, $1); }
    | arguments ',' clause                  { $$ = $1; fy_reader_push(reader, $3); }
    ;
