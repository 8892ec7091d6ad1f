% The part of Prolog's library that is written in the rule language. A game's own relation of the same name and arity
% wins in the game's rules, and changes nothing here.
%
% Each paragraph holds every clause of one name, and is read only when a game uses that name. A name that starts with $
% is private. `Head => Body` puts the body in the place of a goal that has the head's form, at no cost in play; it may
% not be recursive, or have a cut.

% Goals over lists.

maplist(_, []).
maplist(Goal, [A | As]) :- call(Goal, A), maplist(Goal, As).
maplist(_, [], []).
maplist(Goal, [A | As], [B | Bs]) :- call(Goal, A, B), maplist(Goal, As, Bs).
maplist(_, [], [], []).
maplist(Goal, [A | As], [B | Bs], [C | Cs]) :- call(Goal, A, B, C), maplist(Goal, As, Bs, Cs).
maplist(_, [], [], [], []).
maplist(Goal, [A | As], [B | Bs], [C | Cs], [D | Ds]) :- call(Goal, A, B, C, D), maplist(Goal, As, Bs, Cs, Ds).

foldl(_, [], End, End).
foldl(Goal, [A | As], Old, End) :- call(Goal, A, Old, New), foldl(Goal, As, New, End).
foldl(_, [], [], End, End).
foldl(Goal, [A | As], [B | Bs], Old, End) :- call(Goal, A, B, Old, New), foldl(Goal, As, Bs, New, End).
foldl(_, [], [], [], End, End).
foldl(Goal, [A | As], [B | Bs], [C | Cs], Old, End) :- call(Goal, A, B, C, Old, New), foldl(Goal, As, Bs, Cs, New, End).

scanl(_, [], End, [End]).
scanl(Goal, [A | As], Old, [Old | Later]) :- call(Goal, A, Old, New), scanl(Goal, As, New, Later).

include(_, [], []).
include(Test, [X | Xs], Kept) :-
    ( call(Test, X) -> Kept = [X | More], include(Test, Xs, More) ; include(Test, Xs, Kept) ).

exclude(_, [], []).
exclude(Test, [X | Xs], Kept) :-
    ( call(Test, X) -> exclude(Test, Xs, Kept) ; Kept = [X | More], exclude(Test, Xs, More) ).

convlist(_, [], []).
convlist(Goal, [X | Xs], Made) :-
    ( call(Goal, X, Y) -> Made = [Y | More], convlist(Goal, Xs, More) ; convlist(Goal, Xs, Made) ).

partition(_, [], [], []).
partition(Test, [X | Xs], Yes, No) :-
    (   call(Test, X) -> Yes = [X | More], partition(Test, Xs, More, No)
    ;   No = [X | More], partition(Test, Xs, Yes, More)
    ).
partition(_, [], [], [], []).
partition(Goal, [X | Xs], Below, Level, Above) :-
    call(Goal, X, Order),
    (   Order == (<), Below = [X | More], partition(Goal, Xs, More, Level, Above)
    ;   Order == (=), Level = [X | More], partition(Goal, Xs, Below, More, Above)
    ;   Order == (>), Above = [X | More], partition(Goal, Xs, Below, Level, More)
    ).

max_member(AtMost, Greatest, List) =>
    List = [First | Others], '$best'(AtMost, up, Others, First, Greatest).

min_member(AtMost, Least, List) =>
    List = [First | Others], '$best'(AtMost, down, Others, First, Least).

'$best'(_, _, [], Best, Best).
'$best'(AtMost, Way, [X | Xs], Old, Best) :-
    (   ( Way == up -> call(AtMost, X, Old) ; call(AtMost, Old, X) ) -> '$best'(AtMost, Way, Xs, Old, Best)
    ;   '$best'(AtMost, Way, Xs, X, Best)
    ).

% Which of two equal elements is kept depends on where the list is halved, so that is where SWI-Prolog halves it.
predsort(Compare, List, Sorted) :-
    length(List, Length),
    (   Length < 2 -> Sorted = List
    ;   findall(X, ( nth1(Place, List, X), Place =< Length // 2 ), Front), append(Front, Back, List),
        predsort(Compare, Front, Left), predsort(Compare, Back, Right), '$merge'(Compare, Left, Right, Sorted)
    ).

'$merge'(Compare, Left, Right, Merged) :-
    (   Left = [L | Ls], Right = [R | Rs]
    ->  once(call(Compare, Order, L, R)),
        (   Order == (<), Merged = [L | More], '$merge'(Compare, Ls, Right, More)
        ;   Order == (=), Merged = [L | More], '$merge'(Compare, Ls, Rs, More)
        ;   Order == (>), Merged = [R | More], '$merge'(Compare, Left, Rs, More)
        )
    ;   append(Left, Right, Merged)
    ).

map_list_to_pairs(Goal, Values, Pairs) => maplist(Goal, Values, Keys), pairs_keys_values(Pairs, Keys, Values).

% Aggregates.

findall(X, Goal, List, Tail) => findall(X, Goal, Found), append(Found, Tail, List).

aggregate(count, Goal, Count) => bagof(1, Goal, All), length(All, Count).
aggregate(sum(X), Goal, Sum) => bagof(X, Goal, All), sum_list(All, Sum).
aggregate(max(X), Goal, Max) => bagof(X, Goal, All), max_list(All, Found), Max is Found.
aggregate(min(X), Goal, Min) => bagof(X, Goal, All), min_list(All, Found), Min is Found.
aggregate(max(X, Witness), Goal, Max) => bagof(X-Witness, Goal, All), aggregate_all(max(V, W), member(V-W, All), Max).
aggregate(min(X, Witness), Goal, Min) => bagof(X-Witness, Goal, All), aggregate_all(min(V, W), member(V-W, All), Min).
aggregate(bag(X), Goal, Bag) => bagof(X, Goal, Bag).
aggregate(set(X), Goal, Set) => setof(X, Goal, Set).
aggregate(count, Key, Goal, Count) => setof(Key, Goal, All), length(All, Count).
aggregate(sum(X), Key, Goal, Sum) => aggregate(bag(X), Key, Goal, All), sum_list(All, Sum).
aggregate(max(X), Key, Goal, Max) => aggregate(max(X), Key^Goal, Max).
aggregate(min(X), Key, Goal, Min) => aggregate(min(X), Key^Goal, Min).
aggregate(bag(X), Key, Goal, Bag) => setof(Key-X, Goal, Pairs), pairs_values(Pairs, Bag).
aggregate(set(X), Key, Goal, Set) => setof(X, Key^Goal, Set).

% Lists.

same_length(Left, Right) => length(Left, Length), length(Right, Length).

proper_length(List, Length) => is_list(List), length(List, Length).

prefix(Front, List) => append(Front, _, List).

sumlist(Numbers, Sum) => sum_list(Numbers, Sum).

% The first element that fits is chosen before the rest is looked at.
selectchk(X, List, Rest) => ( var(List) -> List = [X | Rest] ; select(X, List, Others) -> Rest = Others ).
selectchk(Old, Olds, New, News) => once(select(Old, Olds, New, News)).

clumped([], []).
clumped([X | Xs], Runs) :-
    clumped(Xs, Later),
    ( Later = [X-Count | Others] -> Longer is Count + 1, Runs = [X-Longer | Others] ; Runs = [X-1 | Later] ).

group_pairs_by_key([], []).
group_pairs_by_key([Key-Value | Pairs], Groups) :-
    group_pairs_by_key(Pairs, Later),
    ( Later = [Key-Values | Others] -> Groups = [Key-[Value | Values] | Others] ; Groups = [Key-[Value] | Later] ).

transpose_pairs(Pairs, Turned) =>
    pairs_keys_values(Pairs, Keys, Values), pairs_keys_values(Swapped, Values, Keys), keysort(Swapped, Turned).

transpose([], []).
transpose([Row | Rows], Columns) :- '$columns'(Row, [Row | Rows], Columns).

'$columns'([], Rows, []) :- maplist(=([]), Rows).
'$columns'([_ | More], Rows, [Column | Columns]) :- '$firsts'(Rows, Column, Rests), '$columns'(More, Rests, Columns).

'$firsts'([], [], []).
'$firsts'([[X | Rest] | Rows], [X | Xs], [Rest | Rests]) :- '$firsts'(Rows, Xs, Rests).

% Ordered sets: sorted lists without repeats.

list_to_ord_set(List, Set) => sort(List, Set).

is_ordset(Term) => is_list(Term), sort(Term, Term).

ord_empty(Set) => Set = [].

ord_seteq(Left, Right) => Left == Right.

ord_memberchk(X, Set) => ( '$known'(X) -> memberchk(X, Set) ).

ord_add_element(Set, X, Larger) => sort([X | Set], Larger).

ord_del_element(Set, X, Smaller) => subtract(Set, [X], Smaller).

ord_selectchk(X, Set, Rest) =>
    ( var(Set) -> \+ memberchk(X, Rest), sort([X | Rest], Set) ; '$known'(X) -> selectchk(X, Set, Rest) ).

ord_subset(Part, Whole) => subset(Part, Whole).

ord_subtract(Set, Unwanted, Rest) => subtract(Set, Unwanted, Rest).

ord_union(Sets, Union) => append(Sets, All), sort(All, Union).
ord_union(Left, Right, Union) => append(Left, Right, All), sort(All, Union).
ord_union(Left, Right, Union, New) => ord_union(Left, Right, Union), subtract(Right, Left, New).

ord_intersection(Sets, Common) => Sets = [First | Others], foldl(intersection, Others, First, Common).
ord_intersection(Left, Right, Common) => intersection(Left, Right, Common).
ord_intersection(Left, Right, Common, New) => intersection(Left, Right, Common), subtract(Right, Left, New).

ord_intersect(Left, Right) => intersection(Left, Right, [_ | _]).
ord_intersect(Left, Right, Common) => intersection(Left, Right, Common).

ord_disjoint(Left, Right) => intersection(Left, Right, []).

ord_symdiff(Left, Right, Odd) => ord_union(Left, Right, All), intersection(Left, Right, Both), subtract(All, Both, Odd).

% Numbers, terms and text.

divmod(Dividend, Divisor, Quotient, Rest) => Quotient is Dividend div Divisor, Rest is Dividend mod Divisor.

copy_term(Term, Copy) => findall(Term, true, [Copy]).

term_variables(Term, Variables) => '$variables'(Term, [], Backwards), reverse(Backwards, Variables).

'$variables'(Term, Old, New) :-
    (   ground(Term) -> New = Old
    ;   nonvar(Term) -> Term =.. [_ | Arguments], foldl('$variables', Arguments, Old, New)
    ;   member(Seen, Old), Seen == Term -> New = Old
    ;   New = [Term | Old]
    ).

compound_name_arguments(Term, Name, Arguments) => Term =.. [Name | Arguments], compound(Term).

compound_name_arity(Term, Name, Arity) => compound(Term), functor(Term, Name, Arity).

format(atom(Atom), Format, Arguments) => '$format'(Format, Arguments, Text), string_to_atom(Text, Atom).
format(string(String), Format, Arguments) => '$format'(Format, Arguments, String).
format(chars(Chars), Format, Arguments) => '$format'(Format, Arguments, Text), string_chars(Text, Chars).
format(codes(Codes), Format, Arguments) => '$format'(Format, Arguments, Text), string_codes(Text, Codes).
