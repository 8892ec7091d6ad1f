% Uniformly random playouts in SWI-Prolog, as a yardstick for scripts/benchmark.
%
%     swipl -O scripts/playouts.pl -- RULES SECONDS
%
% RULES is in Prolog style. The state is asserted and retracted, and only what RULES declares is tabled.

:- initialization(main, main).
:- use_module([library(apply), library(lists), library(random)]).

% Nothing is autoloaded where unknown relations fail.
:- use_module(game:[library(aggregate), library(dif), library(lists)]).

main([File, SecondsText]) :-
    atom_number(SecondsText, Seconds),
    statistics(cputime, Started),
    load_rules(File),
    statistics(cputime, Loaded),
    findall(Role, game:role(Role), Roles),
    setof(Fact, game:init(Fact), Initial),
    Deadline is Loaded + Seconds,
    play_until(Deadline, Roles, Initial, 0-0, Games-Moves),
    statistics(cputime, Finished),
    Rate is Games / (Finished - Loaded),
    Load is Loaded - Started,
    Length is Moves / Games,
    format('{"playouts_per_s":~6f,"load_s":~6f,"mean_length":~6f}~n', [Rate, Load, Length]).

% As in GDL, a relation's rules may be scattered, and one without rules is false.
load_rules(File) :-
    style_check(-discontiguous),
    style_check(-singleton),
    set_prolog_flag(game:unknown, fail),
    load_files(game:File, [module(game)]),
    (   current_predicate(game:distinct/2)
    ->  true
    ;   assertz(game:(distinct(A, B) :- A \== B))
    ).

play_until(Deadline, Roles, Initial, Games0-Moves0, Totals) :-
    play(Roles, Initial, Moves0, Moves),
    Games is Games0 + 1,
    statistics(cputime, Now),
    (   Now < Deadline
    ->  play_until(Deadline, Roles, Initial, Games-Moves, Totals)
    ;   Totals = Games-Moves
    ).

play(Roles, State, Moves0, Moves) :-
    retractall(game:does(_, _)),
    retractall(game:true(_)),
    forall(member(Fact, State), assertz(game:true(Fact))),
    (   \+ game:terminal,
        maplist(random_move, Roles, JointMove)
    ->  maplist(make_move, Roles, JointMove),
        answers(Next, game:next(Next), Successor),
        Moves1 is Moves0 + 1,
        play(Roles, Successor, Moves1, Moves)
    ;   forall(member(Role, Roles), ignore(game:goal(Role, _))),
        Moves = Moves0
    ).

random_move(Role, Move) :-
    answers(Legal, game:legal(Role, Legal), Moves),
    random_member(Move, Moves).

make_move(Role, Move) :-
    assertz(game:does(Role, Move)).

answers(Template, Goal, Set) :-
    findall(Template, Goal, Bag),
    sort(Bag, Set).
