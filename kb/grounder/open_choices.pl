:- module(open_choices, [load_choices/1, choice_bans/1, shown_choices/1, choose/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../chords', [chord_place/3, figures_ask/3, kept_to_chord/2, place_at/4]).
:- use_module('../language/findings').
:- use_module('../language/mistakes').
:- use_module('../language/rule_sets').
:- use_module('../pitch', [spelled/5]).
:- use_module('../score', [known/4, make_choices/1, near/3]).
:- use_module('../voicing', [names_for/5]).
:- use_module(conditions).
:- use_module(open_lists).
:- use_module(plans).
:- use_module(prover).
:- use_module(unknowns).

/** <module> The unknowns that choice/2 declares, and the chords that have several readings

A value may be on offer only for some of the notes still to be chosen. It is then
banned for the others, and a key of which no value is on offer has none.
*/

:- dynamic barred/3.    % Index, Bit, Condition

most_choices(20 000).
most_values(5000).

%!  load_choices(+Fixed)
%   Fixed lists [Index, Place] for each choice that the user has made. Both count from 0.
load_choices(Fixed) :-
    retractall(barred(_, _, _)), ( choice_goal(Key, Value, Goal, Place) -> load_declared(Key, Value, Goal, Place, Fixed) ; true ),
    forall(chord_place(From, _, [One, Other | More]), load_chord(From, [One, Other | More])).

% A reading is only on offer for the notes that voicing.pl gives it.
load_chord(From, Readings) :-
    add_choice('$chord'(From), Readings, true), open_choice(Index, '$chord'(From), _, _), !,
    place_at(From, _, To, _), near(From, To, Near),
    forall(( member(Id-Voice, Near), slot(Id, Voice, Onset, _), From =< Onset, Onset < To, \+ given_slot(Id),
             slot_table(span, '$note'(Id), _, Spans), member(span(_, End, _, _, _, _, _)-Shapes, Spans),
             nth1(Bit, Readings, Reading), names_for(Voice, Onset, End, Reading, Names),
             assume(pitched(open_choices:foreign_to(Names), '$note'(Id), true), context(slots, none), Foreign),
             ( always_holds(shape('$note'(Id))-Shapes) -> When = Foreign ; both([shape('$note'(Id))-Shapes], Foreign, When) )
           ),
           assertz(barred(Index, Bit, When))),
    forall(( member(Id-Voice, Near), slot(Id, Voice, From, _), \+ given_slot(Id), \+ figures_ask(From, _, _),
             slot_table(span, '$note'(Id), _, Spans), forall(member(span(_, End, _, _, _, _, _)-_, Spans), End >= To)
           ),
           assertz(kept_to_chord('$note'(Id), From))).

foreign_to(Names, Pitch, true) :- spelled(Pitch, _, _, _, Fifths), \+ memberchk(Fifths, Names).

load_declared(Key, Value, Goal, Place, Fixed) :-
    catch(watched(choice, Place, 30 000 000, offers(Goal, Key-Value, Offers)), refine(Why), refused(Why, Place)),
    ( ground(Offers) -> true ; mistake(Place, "a choice's key and value must have no variable left in them", []) ),
    keysort(Offers, Sorted), group_pairs_by_key(Sorted, Groups),
    length(Groups, Count), most_choices(Most),
    ( Count > Most -> mistake(Place, "~D choices are more than the ~D that can be made at once", [Count, Most]) ; true ),
    forall(nth0(Index, Groups, Group),
           ( memberchk([Index, Nth], Fixed) -> load_fixed(Index, Nth, Group) ; load_choice(Place, Index, Group) )).

% The notes must then be such that the value is on offer.
load_fixed(Index, Nth, Key-Offers) :-
    pairs_keys(Offers, All), list_to_set(All, Values), nth0(Nth, Values, Value), add_choice(Key, [Value], true),
    findall(Own, member(Value-Own, Offers), Ways), either(Ways, Any),
    ( negation(Any, Not) -> assertz(barred(Index, 1, Not)) ; true ).

refused(lazy(constraint), Place) :- !,
    mistake(Place, "a choice must give its values one by one, as between/3 and member/2 do; a constraint leaves them open", []).
refused(_, Place) :-
    mistake(Place, "what may be chosen depends on the notes in a way that cannot be compiled; \c
                    offer every value, and forbid the wrong ones", []).

% Keys that are written out are proved one by one. Proved together, one could be offered the values of another.
offers(Goal, Key-Value, Offers) :-
    findall(Written, choice_text(Written, _, _, _), Keys),
    (   ground(Keys)
    ->  sort(Keys, Distinct), findall(Own, ( member(Key, Distinct), proved_offers(Goal, Key-Value, Own) ), Each), append(Each, Offers)
    ;   proved_offers(Goal, Key-Value, Offers)
    ).

proved_offers(Goal, Pair, Offers) :-
    plan_goal(Goal, open_choices, Goal, Plan),
    findall(Key-(Value-Condition),
            ( prove(Plan, each, context(values, none), [], Holds), forced(Pair, Key-Value, Holds, Condition) ),
            Offers).

% The values keep the order in which they were offered.
load_choice(Place, Index, Key-Offers) :-
    pairs_keys_values(Offers, All, Conditions), list_to_set(All, Values),
    length(Values, Count), most_values(Most),
    ( Count > Most -> mistake(Place, "the choice ~q has ~D values; it may have ~D", [Key, Count, Most]) ; true ),
    either(Conditions, Some), ( Some == [] -> add_choice(Key, Values, true) ; add_choice(Key, Values, false) ),
    (   sort(Conditions, [[]])
    ->  true
    ;   forall(( nth1(Bit, Values, Value), findall(Own, member(Value-Own, Offers), Ways), either(Ways, Any) ),
               ( negation(Any, Not) -> assertz(barred(Index, Bit, Not)) ; true )),
        ( Some == [] -> true ; assertz(barred(Index, 0, Some)) )
    ).

%!  choice_bans(-Proofs)
choice_bans(Proofs) :-
    findall(proof(_, forbid, 0, [])-Condition,
            ( barred(Index, Bit, When), Mask is 1 << Bit, both([choice(Index)-Mask], When, Condition) ),
            Proofs).

%!  choose(+Bits)
%   Makes each choice: 0 is none, and 1 its first value.
choose(Bits) :-
    findall(Key-Value, ( nth0(Index, Bits, Bit), open_choice(Index, Key, Values, _), nth1(Bit, Values, Value) ), Pairs),
    make_choices(Pairs).

%!  shown_choices(-Choices)
%   Each is [Key, Values, whether it may have none].
shown_choices(Choices) :-
    findall([Text, Shown, Optional],
            ( open_choice(_, Key, Values, Made), text_of(Key, Text), maplist(shown, Values, Shown),
              ( Made == [] -> Optional = 0 ; Optional = 1 )
            ),
            Choices).

shown(Term, Shown) :-
    (   is_list(Term) -> maplist(shown, Term, Items), Shown = [word(list), Items]
    ;   ( rational(Term) ; float(Term), abs(Term) < inf ) -> Shown = [word(number), Term]
    ;   text_of(Term, Text), Shown = [word(text), Text]
    ).

% A note has the same name whatever its pitch: note(Voice, Onset).
text_of(Term, Text) :-
    mapsubterms(by_place, Term, Named),
    ( string(Term) -> Text = Term ; format(string(Text), "~W", [Named, [spacing(next_argument), quoted(false)]]) ).

by_place('$note'(Id), note(Voice, Onset)) :- ( known(Id, Voice, span(Onset, _, _, _, _, _, _), _) -> true ; slot(Id, Voice, Onset, _) ).
