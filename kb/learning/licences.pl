:- module(licences, [licence/6, circumstance/5, grave/1]).
:- use_module(library(lists)).
:- use_module('../vocabulary').

/** <module> What a school may allow, though the rules that it starts from do not

`learn` goes through the licences from top to bottom, so the narrow ones come first. It grants one when
enough accepted exercises need it for errors that no earlier licence has excused.

    licence(Kind, Exercises, Words, Notes) :- Condition.

Exercises is how many must need it. The condition becomes the body of an allow for Notes. A variable that is
named in Words takes its value from the exercises. A goal in braces says where the licence is of any
consequence; it helps to match a licence with a rule, and is not written out.
*/

%!  licence(?Kind, ?Exercises, ?Words, ?Notes, ?Condition, ?VariableNames)
%!  circumstance(?Words, ?Limits, ?Note, ?Condition, ?VariableNames)
term_expansion((Head :- Condition), Fact) :-
    Head =.. [Name | Arguments], memberchk(Name, [licence, circumstance]),
    prolog_load_context(variable_names, Names),
    append(Arguments, [Condition, Names], All), Fact =.. [Name | All].

clashes(N) :- counterpoint(N), onset(N, Time), once(( sounding(_, Time, Other), dissonant(N, Other) )).
against(N, Other) :- counterpoint(N), ( together(Other, N) ; together(N, Other) ).
meets(N, Other) :- against(N, Other), onset(N, Start), onset(Other, Since), Since =< Start.
early(N) :- bars(Bars), bar(N, Bar), Bar < Bars - 1.
clashes(N, Other) :- meets(N, Other), dissonant(N, Other).
held_into_clash(N, Other) :- against(N, Other), \+ meets(N, Other), dissonant(N, Other).

% Another voice goes from C to D as the counterpoint goes from A to B, and not in fifths or octaves.
beside(A, B, C, D) :-
    against(B, D), onset(B, Time), onset(D, Time), next(C, D), next(A, B), against(A, C), \+ same_perfect(A, C, B, D).

% Each note from A on makes the same interval with another voice.
shadows([A, B]) :- beside(A, B, C, D), steps(A, B, Steps), Steps =\= 0, steps(C, D, Steps), imperfect(B, D).
shadows([A, B, C | Rest]) :- once(shadows([A, B])), shadows([B, C | Rest]).

                /*******************************
                *          DISSONANCES         *
                *******************************/

licence(two_dissonances, 1, "two dissonances in a run of steps", [A, B]) :-
    {clashes(A), next(A, B), clashes(B)}, counterpoint(A),
    next(Before, A), step(Before, A), next(A, B), step(A, B), next(B, After), step(B, After).
licence(two_dissonances, 1, "both notes of a double neighbour", [A, B]) :-
    {clashes(A), next(A, B), clashes(B)}, counterpoint(A),
    next(Before, A), step(Before, A), next(A, B), leap(A, B), next(B, After), step(B, After), steps(Before, After, 0).

licence(dissonance, 1, "an upper neighbour in quick notes", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), lasts(N, Length), Length < 2,
    next(Before, N), steps(Before, N, 1), next(N, After), steps(N, After, -1).
licence(dissonance, 1, "an upper neighbour off the downbeat", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), \+ tied(N),
    next(Before, N), steps(Before, N, 1), next(N, After), steps(N, After, -1).
licence(dissonance, 1, "a lower neighbour in half notes", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), lasts(N, 2),
    next(Before, N), steps(Before, N, -1), next(N, After), steps(N, After, 1).
licence(dissonance, 1, "a lower neighbour off the downbeat", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), \+ tied(N),
    next(Before, N), steps(Before, N, -1), next(N, After), steps(N, After, 1).
licence(dissonance, 1, "a passing note off the downbeat", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), \+ tied(N),
    next(Before, N), step(Before, N), steps(Before, N, Way), next(N, After), steps(N, After, Way).
licence(dissonance, 1, "an accented passing note, on the downbeat", [N]) :-
    {clashes(N, _)}, counterpoint(N), strong(N), lasts(N, Length), Length =< 2,
    next(Before, N), step(Before, N), steps(Before, N, Way), next(N, After), steps(N, After, Way).
licence(dissonance, 1, "the double neighbour, with one note on each side of the main one", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N),
    ( next(N, Third), Second = N ; next(Second, N), Third = N ),
    next(First, Second), step(First, Second), leap(Second, Third), next(Third, Fourth), steps(First, Fourth, 0), step(Third, Fourth).
licence(dissonance, 1, "the cambiata, which steps down to a dissonance, falls a third and steps up", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N),
    next(First, N), steps(First, N, -1), next(N, Third), steps(N, Third, -2), next(Third, Fourth), steps(Third, Fourth, 1).
licence(dissonance, 1, "an anticipation of the last note", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), next(N, Last), last_note(Last), interval(N, Last, p1).
licence(dissonance, 1, "an anticipation, reached by step", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), next(Before, N), step(Before, N), next(N, After), interval(N, After, p1).
licence(dissonance, 2, "an escape note, which is reached by step and leaps back", [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N),
    next(Before, N), step(Before, N), direction(Before, N, Way), next(N, After), leap(N, After), direction(After, N, Way).
licence(dissonance, 2, "a neighbour on the downbeat", [N]) :-
    {clashes(N, _)}, counterpoint(N), strong(N), lasts(N, Length), Length =< 2,
    next(Before, N), step(Before, N), next(N, After), steps(Before, After, 0).
licence(dissonance, 2, ["a dissonance off the downbeat that is reached by ", steps(In), " and left by ", steps(Out)], [N]) :-
    {clashes(N, _)}, counterpoint(N), \+ strong(N), next(Before, N), steps(Before, N, In), next(N, After), steps(N, After, Out).
licence(dissonance, 3, "an appoggiatura, which is reached by a leap and steps back", [N]) :-
    {clashes(N, _)}, counterpoint(N), lasts(N, Length), Length =< 2,
    next(Before, N), leap(Before, N), direction(Before, N, Way), next(N, After), step(N, After), direction(After, N, Way).

licence(suspension, 1, "a suspension that falls a step after one ornamental note", [N]) :-
    {held_into_clash(N, _)}, counterpoint(N), tied(N),
    next(N, Ornament), lasts(Ornament, Length), Length =< 2, \+ steps(N, Ornament, -1),
    next(Ornament, Resolution), \+ strong(Resolution), steps(N, Resolution, -1).
licence(suspension, 1, "a tied leading note that rises to the tonic", [N]) :-
    {held_into_clash(N, _)}, counterpoint(N), tied(N), leading_note(N), next(N, After), steps(N, After, 1).
licence(suspension, 2, "a suspension that rises by step", [N]) :-
    {held_into_clash(N, _)}, counterpoint(N), tied(N), next(N, After), steps(N, After, 1).
licence(suspension, 2, ["a suspension of ", simple(Interval), " that falls by step"], [N, Other]) :-
    {held_into_clash(N, Other)}, counterpoint(N), tied(N), simple_interval(N, Other, Interval), next(N, After), steps(N, After, -1).

                /*******************************
                *      OPENINGS AND CLOSES     *
                *******************************/

licence(opening, 1, "an opening on a third", [N, Other]) :-
    {meets(N, Other)}, counterpoint(N), first_note(N), simple_interval(N, Other, Third), memberchk(Third, [min3, maj3]).
licence(opening, 1, "an opening after a rest, on any consonance", [N, Other]) :-
    {meets(N, Other)}, counterpoint(N), first_note(N), \+ strong(N), consonant(N, Other).
licence(opening, 1, "an opening on a third or a sixth", [N, Other]) :-
    {meets(N, Other)}, counterpoint(N), first_note(N), imperfect(N, Other).
licence(opening, 2, ["an opening on ", simple(Interval)], [N, Other]) :-
    {meets(N, Other)}, counterpoint(N), first_note(N), simple_interval(N, Other, Interval).

licence(close, 1, "a close on a third", [N, Other]) :-
    {against(N, Other)}, counterpoint(N), last_note(N), last_note(Other), simple_interval(N, Other, Third), memberchk(Third, [min3, maj3]).
licence(close, 1, "a close on a fifth", [N, Other]) :-
    {against(N, Other)}, counterpoint(N), last_note(N), last_note(Other), simple_interval(N, Other, p5).
licence(close, 2, ["a close on ", simple(Interval)], [N, Other]) :-
    {against(N, Other)}, counterpoint(N), last_note(N), last_note(Other), simple_interval(N, Other, Interval).

licence(cadence, 1, "a lower voice that closes from the dominant to the tonic", [A, B]) :-
    counterpoint(B), last_note(B), {beside(A, B, _, _)}, \+ voice(B, 1), next(A, B), degree(A, 5, 0), degree(B, 1, 0),
    \+ ( together(Other, A), degree(Other, 5, 0) ).
licence(cadence, 1, "a cadence that anticipates the last note", [A, B]) :-
    counterpoint(B), last_note(B), {beside(A, B, _, _)}, next(A, B), interval(A, B, p1), \+ strong(A), next(Before, A), step(Before, A).
licence(cadence, 1, "a cadence with one ornamental note between the leading note and the last", [A, B]) :-
    counterpoint(B), last_note(B), {beside(A, B, _, _)}, next(A, B), \+ strong(A), \+ degree(A, 2, 0), next(Leading, A), leading_note(Leading).
licence(cadence, 2, ["a close from ", degree(From), " to ", degree(To), ", against another degree"], [A, B]) :-
    counterpoint(B), last_note(B), {beside(A, B, _, _)}, next(A, B), degree(A, From, 0), degree(B, To, 0),
    \+ ( ( together(Other, A) ; together(A, Other) ), degree(Other, From, 0) ).

                /*******************************
                *            MELODY            *
                *******************************/

licence(melody, 1, "a leap of a major sixth", [A, B]) :- counterpoint(A), next(A, B), interval(A, B, maj6).
licence(melody, 1, "a diminished interval that resolves inward by step", [A, B]) :-
    counterpoint(A), next(A, B), interval(A, B, Interval), memberchk(Interval, [dim4, dim5, dim7]),
    direction(A, B, Way), next(B, After), step(B, After), direction(After, B, Way).
licence(melody, 1, "an anticipation of the last note", [A, B]) :-
    counterpoint(A), \+ strong(A), next(A, B), last_note(B), interval(A, B, p1).
licence(melody, 1, "an anticipation, reached by step", [A, B]) :-
    counterpoint(A), \+ strong(A), next(Before, A), step(Before, A), next(A, B), interval(A, B, p1).
licence(melody, 2, ["a move by ", interval(Interval)], [A, B]) :- counterpoint(A), next(A, B), interval(A, B, Interval).
licence(melody, 2, "a leap between two eighths", [A, B]) :-
    counterpoint(A), lasts(A, 1r2), next(A, B), lasts(B, 1r2), leap(A, B).
licence(melody, 3, "a leap that is followed by a step back", [A, B]) :-
    counterpoint(A), next(A, B), leap(A, B), direction(A, B, Way), next(B, After), step(B, After), direction(After, B, Way).

licence(accidental, 1, "the raised seventh degree, anywhere", [N]) :- counterpoint(N), degree(N, 7, 1), {early(N)}.
licence(accidental, 1, "the raised sixth degree, on the way to the raised seventh", [N]) :-
    counterpoint(N), degree(N, 6, 1), next(N, After), degree(After, 7, 1), {early(After)}.
licence(accidental, 1, "the raised sixth degree, after the raised seventh", [N]) :-
    counterpoint(N), degree(N, 6, 1), next(Before, N), degree(Before, 7, 1).
licence(accidental, 1, "a major third at the end of a minor key", [N]) :- counterpoint(N), last_note(N), degree(N, 3, 1).
licence(accidental, 2, "a raised note that goes on up by a semitone", [N]) :-
    counterpoint(N), degree(N, _, 1), next(N, After), interval(N, After, min2), direction(N, After, up).
licence(accidental, 2, [degree(Degree), alteration(Alteration)], [N]) :-
    counterpoint(N), degree(N, Degree, Alteration), {Alteration =\= 0}.

                /*******************************
                *          TWO VOICES          *
                *******************************/

licence(motion, 1, "a direct fifth or octave into the last note, with a step in the upper voice", [Lower, Upper, NextLower, NextUpper]) :-
    last_note(NextUpper), next(Upper, NextUpper), step(Upper, NextUpper), together(NextLower, NextUpper), next(Lower, NextLower),
    leap(Lower, NextLower), {motion(Lower, Upper, NextLower, NextUpper, similar), perfect(NextLower, NextUpper)}.
licence(motion, 1, "a direct fifth or octave with a step in the upper voice", [Lower, Upper, NextLower, NextUpper]) :-
    next(Upper, NextUpper), step(Upper, NextUpper), together(NextLower, NextUpper), next(Lower, NextLower),
    leap(Lower, NextLower), {motion(Lower, Upper, NextLower, NextUpper, similar), perfect(NextLower, NextUpper)}.
licence(motion, 2, "a diminished fifth that goes to a perfect one", [Lower, Upper, NextLower, NextUpper]) :-
    next(Upper, NextUpper), together(NextLower, NextUpper), next(Lower, NextLower),
    {motion(Lower, Upper, NextLower, NextUpper, parallel)}, simple_interval(Lower, Upper, dim5), simple_interval(NextLower, NextUpper, p5).
licence(motion, 3, "a fifth or octave that is reached from a third or a sixth", [Lower, Upper, NextLower, NextUpper]) :-
    next(Upper, NextUpper), together(NextLower, NextUpper), next(Lower, NextLower), imperfect(Lower, Upper),
    {motion(Lower, Upper, NextLower, NextUpper, similar), perfect(NextLower, NextUpper)}.
licence(motion, 3, "fifths or octaves in a row by contrary motion", [Lower, Upper, NextLower, NextUpper]) :-
    motion(Lower, Upper, NextLower, NextUpper, contrary), {same_perfect(Lower, Upper, NextLower, NextUpper)}.

licence(run, 1, "four thirds or sixths in a row, but not five", [A, B, C, D]) :-
    counterpoint(A), next(A, B), next(B, C), next(C, D), {shadows([A, B, C, D])},
    \+ ( next(D, E), steps(D, E, Steps), ( together(D, Other) ; together(Other, D) ), next(Other, Next), steps(Other, Next, Steps) ).
licence(run, 2, "any number of thirds or sixths in a row", [A, B, C, D]) :-
    counterpoint(A), next(A, B), next(B, C), next(C, D), {shadows([A, B, C, D])}.

licence(sonority, 2, [interval(Interval), " between the voices"], [N, Other]) :-
    {meets(N, Other), consonant(N, Other)}, counterpoint(N), \+ first_note(N), \+ last_note(N), interval(N, Other, Interval).

                /*******************************
                *            RHYTHM            *
                *******************************/

licence(entry, 1, ["an entry on quarter ", number(Quarter), " in ", species(Species)], [N]) :-
    counterpoint(N), first_note(N), bar(N, 1), voice(N, Voice), species(Voice, Species), on_quarter(N, Quarter).
licence(entry, 2, ["an entry in bar ", number(Bar)], [N]) :- counterpoint(N), first_note(N), bar(N, Bar), {Bar > 1}.
licence(rest, 2, "a rest inside the line", [N]) :- counterpoint(N), \+ last_note(N), \+ next(N, _).

licence(rhythm, 1, "a whole note that is tied to the next in first species", [N]) :-
    counterpoint(N), voice(N, Voice), species(Voice, 1), strong(N), quarters_left(N, Bar), lasts(N, Length), Length =:= 2 * Bar.
licence(rhythm, 1, "a last note that starts its bar, and does not fill it", [N]) :-
    counterpoint(N), last_note(N), strong(N), quarters_left(N, Bar), lasts(N, Length), Length < Bar.
licence(rhythm, 2, [note(Length), " on quarter ", number(Quarter), " in ", species(Species)], [N]) :-
    counterpoint(N), \+ last_note(N), voice(N, Voice), species(Voice, Species), lasts(N, Length), on_quarter(N, Quarter).
licence(rhythm, 2, "a long or tied note as one of the two before the last", [N]) :-
    counterpoint(N), lasts(N, Length), Length >= 2, next(N, After), ( last_note(After) ; next(After, Last), last_note(Last) ).
licence(rhythm, 2, [note(Length), " anywhere in the bar in ", species(Species)], [N]) :-
    counterpoint(N), \+ last_note(N), voice(N, Voice), species(Voice, Species), lasts(N, Length).
licence(rhythm, 1, [note(Length), " on quarter ", number(Quarter), " before the last note in ", species(Species)], [N]) :-
    counterpoint(N), next(N, Last), last_note(Last), voice(N, Voice), species(Voice, Species), lasts(N, Length), on_quarter(N, Quarter).
licence(rhythm, 1, [note(Length), " on quarter ", number(Quarter), " in ", species(Species)], [N]) :-
    counterpoint(N), \+ last_note(N), voice(N, Voice), species(Voice, Species), lasts(N, Length), on_quarter(N, Quarter).
licence(rhythm, 1, ["a last note that starts on quarter ", number(Quarter)], [N]) :-
    counterpoint(N), last_note(N), on_quarter(N, Quarter), {Quarter > 1}.

                /*******************************
                *         CIRCUMSTANCES        *
                *******************************/

% A circumstance narrows a licence by a test of its first note. Any may serve to keep rejected exercises out.
% For the kinds that it lists, it is also added when the accepted exercises keep to it too often for chance.

circumstance("upward", [melody-0.5], N) :- next(N, Higher), direction(N, Higher, up).
circumstance("downward", [melody-0.5], N) :- next(N, Deeper), direction(N, Deeper, down).
circumstance("in the last two bars", [dissonance-0.2, sonority-0.2, rhythm-0.2], N) :-
    bars(Bars), bar(N, Where), Where >= Bars - 1.
circumstance("before the last two bars", [], N) :- bars(Bars), bar(N, Where), Where < Bars - 1.
circumstance("in the top voice", [opening-0.5, close-0.5], N) :- voice(N, 1).
circumstance("in a lower voice", [opening-0.5, close-0.5], N) :- \+ voice(N, 1).
circumstance("on the downbeat", [], N) :- strong(N).
circumstance("off the downbeat", [], N) :- \+ strong(N).
circumstance("in quick notes", [], N) :- lasts(N, Quarters), Quarters < 2.
circumstance("in slow notes", [], N) :- lasts(N, Quarters), Quarters >= 2.
circumstance(["in ", species(Number)], [], N) :- voice(N, Line), species(Line, Number).
circumstance(["in the ", word(Mode), " mode"], [], _) :- mode(_, Mode).
circumstance(["in ", word(Metre), " time"], [], _) :- metre(Metre).

                /*******************************
                *         GRAVE FAULTS         *
                *******************************/

%!  grave(-Notes)
%   No school allows these. An error that includes the notes is never evidence for a licence.
grave([Lower, Upper, NextLower, NextUpper]) :-
    motion(Lower, Upper, NextLower, NextUpper, Motion), memberchk(Motion, [parallel, similar]),
    same_perfect(Lower, Upper, NextLower, NextUpper).
grave([N, Other]) :-
    clashes(N, Other), strong(N), strong(Other), \+ ( next(N, After), step(N, After) ).

same_perfect(Lower, Upper, NextLower, NextUpper) :-
    perfect(Lower, Upper), perfect(NextLower, NextUpper),
    ( simple_interval(Lower, Upper, p5) -> simple_interval(NextLower, NextUpper, p5) ; \+ simple_interval(NextLower, NextUpper, p5) ).
