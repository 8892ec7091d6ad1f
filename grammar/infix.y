/* Stanford's infix notation: legal(heat) :- pot(cold) & ~lid    heat :: pot(cold) ==> ~pot(cold) & pot(hot)
 * Nothing ends a sentence but a token that cannot go on with it. */
%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {fy_infix_}
%define api.token.prefix {INFIX_}
%define api.value.type {fy_token_value}
%define api.location.type {fy_span}
%locations
%param {fy_reader *reader}

%code requires {
#include "syntax/parser/reader.h"
}
%code {
#include "parser.h"
}

%token END 0
%token <node> NAME VARIABLE NECK ARROW NOT
%type <node> sentence transition disjunction conjunction literal cell term
%type <mark> disjuncts conjuncts heads arguments optional_arguments

/* A bracket after a name holds its arguments, even on the next line. */
%precedence NAME
%precedence '('

%%

text
    : %empty
    | text '.'
    | text sentence                     { fy_reader_sentence(reader, $sentence); }
    ;

sentence
    : transition
    | transition NECK transition        { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    ;

transition
    : disjunction
    | disjunction ARROW disjunction     { $$ = fy_reader_operation(reader, $2, $1, $3, @$); }
    ;

disjunction
    : disjuncts                         { $$ = fy_reader_chain(reader, "|", $1, @$); }
    ;

disjuncts
    : conjunction                       { $$ = fy_reader_push(reader, $1); }
    | disjuncts '|' conjunction         { $$ = $1; fy_reader_push(reader, $3); }
    ;

conjunction
    : conjuncts                         { $$ = fy_reader_chain(reader, "&", $1, @$); }
    ;

conjuncts
    : literal                           { $$ = fy_reader_push(reader, $1); }
    | conjuncts '&' literal             { $$ = $1; fy_reader_push(reader, $3); }
    ;

literal
    : cell
    | NOT literal                       { $$ = fy_reader_operation(reader, $1, $2, NULL, @$); }
    ;

cell
    : term
    | heads term                        { $$ = fy_reader_list(reader, $1, $2, @$); }
    ;

heads
    : term '!'                          { $$ = fy_reader_push(reader, $1); }
    | heads term '!'                    { $$ = $1; fy_reader_push(reader, $2); }
    ;

term
    : NAME
    | VARIABLE
    | NAME '(' optional_arguments ')'   { $$ = fy_reader_compound(reader, $1, $3, @$); }
    | '[' optional_arguments ']'        { $$ = fy_reader_list(reader, $2, NULL, @$); }
    | '(' transition ')'                { $$ = $2; }
    ;

optional_arguments
    : %empty                            { $$ = reader->pending.count; }
    | arguments
    ;

arguments
    : disjunction                       { $$ = fy_reader_push(reader, $1); }
    | arguments ',' disjunction         { $$ = $1; fy_reader_push(reader, $3); }
    ;
