:- module(intents, [intent/4, steers/1]).
:- use_module(library(lists)).
:- use_module('../definitions', [definable/2]).
:- use_module('../vocabulary', []).
:- use_module(directives).
:- use_module(rule_sets).

/** <module> What the writer of a clause that nothing calls may have meant
*/

%!  steers(+Head)
%   A rule file may define this word anew, and a command then asks for it.
steers(Head) :- functor(Head, Name, Arity, _), once(steering_word(Name/Arity)).

steering_word(Word) :- definable(Module, Word), Module \== vocabulary.
steering_word(answer/2).
steering_word(restated/2).

%!  intent(+Clause, +File, +Used, -Advice)
%   Used lists used(Name/Arity, File, Root) for the helpers that are called. Advice is
%   advice(Kind, Message, ShadowedFile). Kind is slip when the clause would be no use to a query
%   either, likely when it resembles something that is called, and otherwise unused.
intent((Head :- Body), File, Used, advice(Kind, Message, Shadowed)) :-
    functor(Head, Name, Arity, _),
    once(guess((Head :- Body), Name/Arity, File, Used, Kind, Format, Arguments, Shadowed)),
    ignore(Shadowed = []),
    format(string(Advice), Format, Arguments),
    format(string(Message), "nothing calls ~q/~w~w", [Name, Arity, Advice]).

guess((Head :- true), _, File, _, slip, ". If it is meant as a directive, start the line with :-", [], _) :-
    catch(directive_of([clause((:- Head), _, at(File, 0), "")], _, _), mistake(_, _, _, _), fail).
guess((Head :- _), Name/Arity, _, _, slip, Format, [Usage], _) :-
    between(0, 2, Slips), head_usage(Word/Count, Usage), resembles(Name, Word, Slips), shaped_like(Word, Head),
    abs(Arity - Count) =< 1,
    ( Name == Word -> Format = ". Write it as ~w" ; Format = ". Did you mean ~w?" ).
guess(_, Name/Arity, File, Used, likely, Format, [Name, Arity, Which], Origin) :-
    member(used(Name/Arity, Origin, Root), Used), Origin \== File,
    ( Root = rule(Rule) -> format(string(Which), " (such as ~q)", [Rule]) ; Which = "" ),
    Format = ": the rules of {set} keep their own ~q/~w. Drop and rewrite the rule~w, or use allow".
guess(_, Name/Arity, _, _, likely, Format, [Name, Arity], _) :-
    module_property(vocabulary, exports(Words)), memberchk(Name/Arity, Words),
    Format = ": other files' rules keep the vocabulary's ~q/~w. Drop and rewrite the rule, or use allow".
guess(_, Name/_, _, Used, likely, ", but ~q/~w is called. Has this clause the wrong number of arguments?", [Name, Count], _) :-
    memberchk(used(Name/Count, _, _), Used).
guess(_, Name/Arity, _, Used, Kind, ". Did you mean ~q/~w?", [Word, Count], _) :-
    between(0, 2, Slips),
    (   steering_word(Word/Count), ( Count == Arity -> Kind = slip ; Slips == 0, Kind = likely )
    ;   member(used(Word/Arity, _, _), Used), Count = Arity, Kind = likely
    ),
    resembles(Name, Word, Slips).
guess(_, _, _, _, unused, ", so it has no effect. Call it from a rule, or remove it", [], _).

head_usage(forbid/2, 'forbid(Name, Notes)').
head_usage(avoid/3, 'avoid(Name, Cost, Notes)').
head_usage(prefer/3, 'prefer(Name, Gain, Notes)').
head_usage(at_most/3, 'at_most(Name, Times, Notes)').
head_usage(at_least/3, 'at_least(Name, Times, Notes)').
head_usage(require/3, 'require(Name, Notes, Goal)').
head_usage(allow/2, 'allow(Name, Notes)').
head_usage(choice/2, 'choice(Key, Value)').
head_usage(message/2, 'message(Name, Text)').
head_usage(breaks/2, 'breaks(Name, Score)').
head_usage(keeps/2, 'keeps(Name, Score)').

% allowed(c4, d4) is a table of its own, and allowed(large_leap, [A, B]) is not.
shaped_like(Word, Head) :-
    compound(Head), compound_name_arguments(Head, _, [First | Rest]),
    (   Word == choice -> nonvar(First), Rest = [_ | _]
    ;   memberchk(Word, [message, breaks, keeps]) -> atom(First), Rest = [Text | _], ( string(Text) ; rule(First, _, _) )
    ;   atom(First), member(Notes, Rest), ( var(Notes) ; Notes == [] ; Notes = [Note | _], var(Note) )
    ).

%!  resembles(+Name, +Word, +Slips)
%   So many letters of Name are missing, extra, wrong or swapped. A short word allows fewer.
resembles(Name, Word, Slips) :-
    atom_length(Word, Length), Slips =< Length // 4,
    downcase_atom(Name, Lower), atom_chars(Lower, Typed), atom_chars(Word, Meant),
    within(Typed, Meant, Slips), !.
resembles(Name, Word, 2) :- atom_concat(Word, Ending, Name), memberchk(Ending, [ed, den, red, ing]).

within(Same, Same, _) :- !.
within([Letter | Typed], [Letter | Meant], Slips) :- !, within(Typed, Meant, Slips).
within(Typed, Meant, Slips) :-
    Slips > 0, Fewer is Slips - 1,
    (   Typed = [_ | A], B = Meant
    ;   Meant = [_ | B], A = Typed
    ;   Typed = [_ | A], Meant = [_ | B]
    ;   Typed = [X, Y | A], Meant = [Y, X | B]
    ),
    within(A, B, Fewer).
