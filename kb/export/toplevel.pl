:- module(discant_toplevel, [title/1, voice_name/2, offer_vocabulary/0, offer/2]).
:- use_module(library(lists)).
:- use_module('../score', [known/4]).
:- use_module('../vocabulary', []).

/** <module> What the user of an exported score has at the prompt
*/

:- dynamic
    title/1,        % Text
    voice_name/2,   % Voice, Text
    offered/1.      % Head

:- multifile user:portray/1.

user:portray('$note'(Id)) :-
    integer(Id), known(Id, Voice, Span, Pitch), arg(3, Span, Bar),
    sub_atom(Pitch, 0, 1, _, Letter), sub_atom(Pitch, 1, _, 0, Rest), upcase_atom(Letter, Capital),
    atomic_list_concat(Parts, s, Rest), atomic_list_concat(Parts, #, Signs),
    format("~w~w (voice ~w, bar ~w)", [Capital, Signs, Voice, Bar]).

%!  offer_vocabulary
%   The module user gets the vocabulary, and loses what an earlier score gave it.
offer_vocabulary :-
    forall(offered(Head), retractall(user:Head)),
    forall(member(Word, [title/1, voice_name/2]), offer_word(discant_toplevel, Word)),
    module_property(vocabulary, exports(Words)), forall(member(Word, Words), offer_word(vocabulary, Word)).

offer_word(Module, Name/Arity) :- functor(Head, Name, Arity), offer(Head, Module:Head).

%!  offer(+Head, +Goal)
%   In the module user, Head now calls Goal. What Prolog or the user has defined stays as it is: a helper
%   of someone else's rule file must not become a hook such as term_expansion/2.
offer(Head, Goal) :-
    (   offered(Head) -> retractall(user:Head), assertz(user:(Head :- Goal))
    ;   is_taken(Head) -> true
    ;   assertz(offered(Head)), assertz(user:(Head :- Goal))
    ).

is_taken(Head) :-
    functor(Head, Name, Arity),
    (   current_predicate(user:Name/Arity) ; current_predicate(system:Name/Arity)
    ;   predicate_property(user:Hook, multifile), functor(Hook, Name, Arity)
    ),
    !.
