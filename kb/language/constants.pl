:- module(constants, [check_constants/3]).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../modes').
:- use_module('../numerals', [numeral_means/3, quality_factors/2]).
:- use_module('../pitch').
:- use_module('../score', [is_note/1]).
:- use_module('../set_classes').
:- use_module(mistakes).

/** <module> Catching constants that no vocabulary goal can ever match

interval(A, B, m3) would fail silently, and with it the rule.
*/

signature(interval(sound, sound, interval)).
signature(simple_interval(sound, sound, simple_interval)).
signature(steps(sound, sound, integer)).
signature(semitones(sound, sound, integer)).
signature(direction(sound, sound, direction)).
signature(step(sound, sound)).
signature(leap(sound, sound)).
signature(consonant(sound, sound)).
signature(dissonant(sound, sound)).
signature(perfect(sound, sound)).
signature(imperfect(sound, sound)).
signature(pitch(sound, pitch)).
signature(midi(sound, integer)).
signature(pitch_class(sound, integer)).
signature(set_class(sounds, prime_form)).
signature(interval_vector(sounds, any)).
signature(degree(sound, integer, integer)).
signature(highest_pitch(integer, pitch)).
signature(lowest_pitch(integer, pitch)).
signature(motion(sound, sound, sound, sound, motion)).
signature(suspension(any, any, any, figure)).
signature(mode(final, mode)).
signature(species(integer, integer)).
signature(voice(any, integer)).
signature(bar(any, integer)).
signature(onset(any, time)).
signature(duration(any, time)).
signature(beat(any, time)).
signature(ficta(sound, ficta)).
signature(numeral(any, numeral)).
signature(local_key(any, final, key_mode)).
signature(root(any, final)).
signature(quality(any, quality)).
signature(inversion(any, integer)).
signature(chord_factor(any, any, factor)).
signature(chord_note(any, factor, final)).
signature(note_name(any, final)).
signature(non_chord_tone(any, ornament)).
signature(non_chord_tone(any, any, ornament)).
signature(cadence_at(time, cadence)).
signature(cadence_key(time, final, key_mode)).

fits(any, _).
fits(_, '$value'(_, _)).
fits(sound, Term) :- ( is_pitch(Term) ; is_note(Term) ).
fits(sounds, Term) :- ( is_list(Term) -> forall(( member(Sound, Term), nonvar(Sound) ), fits(sound, Sound)) ; Term = [_ | _] ).
fits(prime_form, Term) :-
    (   ground(Term)
    ->  is_list(Term), forall(member(Class, Term), ( integer(Class), between(0, 11, Class) )), prime_form(Term, Term)
    ;   Term = [_ | _]
    ).
fits(pitch, Term) :- is_pitch(Term).
fits(interval, Term) :- is_interval(Term).
fits(simple_interval, Term) :- example(simple_interval, Term).
fits(integer, Term) :- integer(Term).
fits(time, Term) :- rational(Term).
fits(figure, _-_).
fits(numeral, Term) :- numeral_means(major, Term, _).
fits(Type, Term) :- memberchk(Type, [motion, direction, mode, final, ficta, key_mode, quality, factor, ornament, cadence]), example(Type, Term).

example(motion, Kind) :- member(Kind, [parallel, similar, contrary, oblique]).
example(direction, Way) :- member(Way, [up, down, same]).
example(ficta, Use) :- member(Use, [cadence, anywhere, chord]).
example(key_mode, Mode) :- member(Mode, [major, minor]).
example(quality, Quality) :- quality_factors(Quality, _).
example(factor, Factor) :- member(Factor, [root, third, fifth, seventh, ninth]).
example(ornament, Kind) :- member(Kind, [passing, neighbour, suspension, anticipation, appoggiatura, escape, pedal, free]).
example(cadence, Kind) :- member(Kind, [authentic, half, plagal, deceptive]).
example(mode, Name) :- mode_name(Name).
example(final, Name) :- pitch_name(Name, _, _).
example(pitch, Pitch) :- spelled(Pitch, _, _, _, _).
example(sound, Pitch) :- example(pitch, Pitch).
example(interval, Name) :- interval_up_to(15, Name).
example(simple_interval, Name) :- interval_up_to(8, Name).

interval_up_to(Most, Name) :-
    between(1, Most, Number), member(Quality, [p, min, maj, aug, dim, aaug, ddim]),
    atom_concat(Quality, Number, Name), is_interval(Name).

wanted(sound, 'a note, or a pitch such as c4, fs4 or bb3').
wanted(sounds, 'a list of notes or pitches, such as [A, B, c4]').
wanted(prime_form, 'a prime form, such as [0, 3, 7] for both the major and the minor triad').
wanted(pitch, 'a pitch such as c4, fs4 or bb3').
wanted(interval, 'an interval such as p1, min3, maj6, aug4 or dim5').
wanted(simple_interval, 'an interval from p1 to p8, such as min3 or maj6').
wanted(integer, 'a whole number').
wanted(time, 'a whole number of quarters or a rational such as 1r2').
wanted(figure, 'a figure such as 7-6').
wanted(motion, 'parallel, similar, contrary or oblique').
wanted(direction, 'up, down or same').
wanted(ficta, 'cadence, anywhere or chord').
wanted(numeral, 'a numeral such as ii6, or one in single quotes such as \'V65/V\'').
wanted(key_mode, 'major or minor').
wanted(quality, 'a quality such as major, diminished or dominant_seventh').
wanted(factor, 'root, third, fifth, seventh or ninth').
wanted(ornament, 'passing, neighbour, suspension, anticipation, appoggiatura, escape, pedal or free').
wanted(cadence, 'authentic, half, plagal or deceptive').
wanted(mode, 'a mode such as dorian').
wanted(final, 'a note name such as d or bb').

%!  check_constants(+Vocabulary, +Body, +Place)
%   Checks the arguments of one vocabulary goal, and the constants that Body,
%   the clause around it, compares with them.
check_constants(Goal, Body, Place) :-
    compound(Goal), compound_name_arity(Goal, Name, Arity), compound_name_arity(Types, Name, Arity),
    signature(Types),
    !,
    forall(( arg(Index, Goal, Argument), arg(Index, Types, Type),
             compared(Argument, Body, Constant), \+ fits(Type, Constant)
           ),
           (   wanted(Type, Wanted),
               findall(Known, example(Type, Known), Examples),
               mistake(Place, "unknown constant ~q: ~w/~w gives ~w", [Constant, Name, Arity, Wanted],
                       Constant, Examples)
           )).
check_constants(_, _, _).

compared(Argument, _, Argument) :- nonvar(Argument), !.
compared(Variable, Body, Constant) :-
    sub_term(Test, Body), compound(Test), compound_name_arguments(Test, Name, [Left, Right]),
    (   memberchk(Name, [=, ==, \=, \==, dif])
    ->  ( Left == Variable -> Constant = Right ; Right == Variable, Constant = Left )
    ;   memberchk(Name, [member, memberchk]), Left == Variable, is_list(Right), member(Constant, Right)
    ),
    ground(Constant).
