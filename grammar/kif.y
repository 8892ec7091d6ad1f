/* KIF: (<= (legal ?player noop) (not (true (control ?player)))) */
%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {fy_kif_}
%define api.token.prefix {KIF_}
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
%token <node> NAME VARIABLE
%type <node> term
%type <mark> terms

%%

text
    : %empty
    | text term                 { fy_reader_sentence(reader, $term); }
    ;

term
    : NAME
    | VARIABLE
    | '(' NAME terms ')'        { $$ = fy_reader_compound(reader, $NAME, $terms, @$); }
    ;

terms
    : %empty                    { $$ = reader->pending.count; }
    | terms term                { $$ = $1; fy_reader_push(reader, $term); }
    ;
