:- module(definitions, [definable/2, answers/3]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(chords, []).
:- use_module(compose, []).
:- use_module(fugue, []).
:- use_module(harmonise, []).
:- use_module(vary, []).
:- use_module(language/findings).
:- use_module(language/mistakes).
:- use_module(language/rule_sets).
:- use_module(language/sandbox).

/** <module> The weights and tables of compose.pl, fugue.pl, harmonise.pl and vary.pl, or a rule file's own in their place
*/

%!  definable(?Module, ?Predicate)
%   The module has the usual definition.
definable(vocabulary, pulse/1).
definable(Module, Name/Arity) :-
    member(Module, [compose, fugue, harmonise, vary]), current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity), \+ predicate_property(Module:Head, imported_from(_)).

%!  answers(+Name, +Given, -Rows)
%   Given lists the first arguments, and each row has the others in one answer.
answers(Name, Given, Rows) :-
    once(definable(Module, Name/Arity)), length(Arguments, Arity), append(Given, Row, Arguments), Goal =.. [Name | Arguments],
    (   defined_at(Module:Goal, Place)
    ->  once(sandbox_of_rules:outer_scope(Scope)), resolve_body(Scope, Place, Goal, _, Own),
        watched(Name, Place, 30 000 000,
                catch(findall(Row, Own, Rows), mistake(At, Text, _, _), mistake(At, "in ~w: ~w", [Name, Text]))),
        (   Rows == [], \+ memberchk(Name, [parallel_mode, scale_alteration, contradicts_mode])
        ->  ( Given == [] -> Case = Name ; maplist(=('_'), Row), Case = Goal ),
            mistake(Place, "~W has no answer; a new definition must cover every case", [Case, [spacing(next_argument)]])
        ;   forall(( member(Row, Rows), arg(Index, Goal, Value) ), check_argument(Goal, Index, Value, Place))
        ),
        (   memberchk(Name, [opening_weight, ending_weight]), \+ ( member([Of, _], Rows), memberchk([Of, Weight], Rows), Weight > 0 )
        ->  mistake(Place, "~w leaves no chord; give one place a weight above 0", [Name])
        ;   true
        )
    ;   findall(Row, Module:Goal, Rows)
    ).

% Where the rule set in use defines the goal's name. The vocabulary keeps its meaning, as it does for inherited rules.
defined_at(Module:Goal, at(File, Line)) :-
    Module \== vocabulary, functor(Goal, Name, Arity), once(sandbox_of_rules:outer_scope(Scope)),
    ( helper(Name, Arity, Scope, Stored) -> Own = Arity ; helper(Name, Own, Scope, Stored) ),
    functor(Head, Name, Own), ( written(Clause, Line, _), File = Scope ; inherited(Clause, at(File, Line)) ),
    ( Clause = Head ; Clause = (Head :- _) ), atomic_list_concat([File, Name], ' ', Stored),
    ( Own == Arity -> true ; ignore(Module:Goal), mistake(at(File, Line), "write this like ~W", [Goal, [spacing(next_argument)]]) ).

check_argument(Goal, Index, Value, Place) :-
    functor(Goal, Name, Arity), functor(Types, Name, Arity),
    ( types(Types) -> arg(Index, Types, Type) ; Type = amount ),
    (   type(Type, Value, Test, Wanted), \+ ( ground(Value), Test )
    ->  mistake(Place, "argument ~w of ~w must be ~w, not ~W", [Index, Name, Wanted, Value, [max_depth(12), numbervars(true)]])
    ;   Goal =.. [_, A, B, C | _], Types =.. [_, voice, voice | _], ground(Goal), \+ is_set([A, B, C])
    ->  mistake(Place, "~w must name each voice once", [Name])
    ;   true
    ).

% The arguments of all other rules are amounts. Those of the type given are not checked.
types(entry_order(voice, voice, voice, amount)).
types(other_entry_order(order, amount)).
types(entry_delay(0-8)).
types(rest_before_entry(0-12)).
types(inversion_axis(1-7)).
types(longest_augmented(4-48)).
types(register_shift(2-4, [soprano, alto, tenor, bass], -12-12)).
types(pedal_chords(numerals)).
types(inner_cadence_formula(degrees, degrees, degrees)).
types(cadence_tenor(degrees, degrees, degrees)).
types(cadence_breath(0-1)).
types(countersubject_variation(share)).
types(variation_rhythm(2-3, shares)).
types(answer_interval(word, -14-14, -24-24)).
types(related_key(word, -7-7, [major, minor])).
types(episode_sequence(-6-6, -6-6, amount)).
types(episode_writing_order(voice, voice, voice)).
types(stretto_form([subject, answer, inversion], word, amount)).
types(stretto_delay(share, share)).
types(cadence_formula(degrees, degrees, degrees)).
types(cadence_spacing(-24-24, -24-24, -24-24)).
types(cadence_free_voice([soprano, alto, bass, none])).
types(new_note_choices(3-20)).
types(changed_note_reach(1-7)).
types(inversion_divisor(1-100)).
types(notes_per_omission(1-100)).
types(free_rhythm([running, holding], 2-3, 0-16, rhythm)).
types(subject_grid(16-96, [1r16, 1r8, 1r4, 1r2, 1])).
types(subject_pitches(24-108, 24-108)).
types(fugue_tempo(amount, 10-400, 10-400)).
types(midi_program(word, 1-128)).
types(usual_form(given, given, word)).
types(opening_weight([piece, phrase, neither], share)).
types(ending_weight([piece, phrase, neither], share)).
types(opening_harmony([piece, phrase, neither], number(0, 10))).
types(ending_harmony([piece, phrase, neither], number(0, 10))).
types(thin_ending_weight(share)).
types(misplaced_close_weight(given, share)).
types(rare_harmony(number(1.0e-9, 1), number(1.0e-9, 1))).
types(texture_strength(number(0, 10))).
types(density_factor(number(0.1, 10))).
types(reused_chord_weight(number(0, 10))).
types(unseen_join_weight(number(1.0e-12, 0.1))).
types(parallel_mode(given, Modes)) :- findall(Mode, modes:mode_name(Mode), Modes).
types(scale_alteration(given, 1-7, -1-1)).
types(contradicts_mode(given, given, given)).
types(bar_division(given, parts)).
types(shortest_new_note(given, number(1r8, 1000))).
types(variation_device(Devices, amount, share)) :- findall(Device, vary:variation_device(Device, _, _), Devices).
types(like_bars_chance(share)).
types(forgiven_in_given_voice(word)).
types(ornament_chance([suspension, passing, skip, neighbour], share)).

% A value has the type if the test holds. The last argument says so in words.
type(amount, X, Test, Text) :- type(number(0, 1000), X, Test, Text).
type(share, X, Test, Text) :- type(number(0, 1), X, Test, Text).
type(number(Low, High), X, ( number(X), X >= Low, X =< High ), Text) :- format(string(Text), "a number from ~w to ~w", [Low, High]).
type(parts, X, is_of_type(list(between(2, inf)), X), "a list of whole numbers above 1").
type(word, X, ( atom(X), \+ sub_atom(X, _, _, _, /) ), "a word").
type(voice, X, memberchk(X, [soprano, alto, bass]), "soprano, alto or bass").
type(order, X, ( is_list(X), msort(X, Sorted), memberchk(Sorted, [[bass, soprano], [alto, bass, soprano, tenor]]) ),
     "a list of soprano and bass, or of soprano, alto, tenor and bass").
type(numerals, X, ( X = [_ | _], is_list(X), forall(member(Numeral, X), ( atom(Numeral), chords:chord_is(c, major, Numeral, _, _) )) ),
     "a list of numerals, such as ['I', 'V7']").
type(Low-High, X, is_of_type(between(Low, High), X), Text) :- format(string(Text), "a whole number from ~w to ~w", [Low, High]).
type([A | More], X, memberchk(X, [A | More]), Text) :- format(string(Text), "one of ~w", [[A | More]]).
type(degrees, X, ( X = [First, _, _, _, _], First \== tie, subset(X, [1, 2, 3, 4, 5, 6, 7, 8, leading_note, major_third, tie]) ),
     "five of the degrees 1 to 8, leading_note, major_third and, after the first, tie").
type(shares, X, ( X \= [tie(_) | _], Test ), Text) :- type(rhythm, X, Test, Text).
type(rhythm, X, ( ( X = [tie(Held) | Rest] -> Shares = [Held | Rest] ; Shares = X ), is_of_type(list(rational), Shares),
                  sum_list(Shares, 1), forall(member(Share, Shares), ( Share > 0, denominator(Share) =< 16 )) ),
     "shares that add up to 1, such as [1r2, 1r4, 1r4]").
