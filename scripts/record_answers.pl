% Prints a file of tests/answers with SWI-Prolog's answer after each query. Where SWI-Prolog raises an error, or the file
% expects a refusal, the line is kept, since the message is ferry's own.
%
%   swipl scripts/record_answers.pl tests/answers/lists.gdl > new && mv new tests/answers/lists.gdl

:- module(record_answers, []).
:- initialization(record_answers:main, main).

main :-
    current_prolog_flag(argv, [File]),
    load_files(user:File, [encoding(utf8)]),
    read_file_to_string(File, Text, [encoding(utf8)]),
    split_string(Text, "\n", "", Parts),
    once(append(Lines, [""], Parts)),
    set_stream(user_output, encoding(utf8)),
    record(Lines).

record([]).
record([Line | Lines]) :-
    writeln(Line),
    (   string_concat("%? ", Query, Line)
    ->  (   Lines = [Next | Rest], string_concat("%= ", Old, Next) -> true ; Old = "", Rest = Lines ),
        expected(Query, Old, New),
        format("%= ~s~n", [New]),
        record(Rest)
    ;   record(Lines)
    ).

expected(_, Old, Old) :- string_concat("error: ", _, Old), !.
expected(Query, _, New) :-
    term_string(Goal, Query, [variable_names(Named)]),
    exclude(hidden, Named, Shown),
    catch(findall(Shown, user:Goal, All), error(Error, _), true),
    (   nonvar(Error) -> format(string(New), "error: SWI-Prolog says ~q", [Error])
    ;   All == [] -> New = "false"
    ;   maplist(answer, All, Repeated), list_to_set(Repeated, Answers), atomics_to_string(Answers, " ; ", New)
    ).

hidden(Name = _) :- sub_atom(Name, 0, _, _, '_').

answer(Bindings, Text) :-
    convlist(binding, Bindings, Parts),
    (   Parts == [] -> Text = "true" ; atomics_to_string(Parts, ", ", Text) ).

binding(Name = Value, Text) :-
    nonvar(Value),
    format(string(Text), "~w = ~W", [Name, Value, [quoted(true), spacing(next_argument), priority(999)]]).

atomics_to_string(Parts, Separator, String) :- atomic_list_concat(Parts, Separator, Atom), atom_string(Atom, String).
