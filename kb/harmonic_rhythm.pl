:- module(harmonic_rhythm, [chord_times/1]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(chords).
:- use_module(rhythms, [pulse_length/2]).
:- use_module(pitch).
:- use_module(score).

/** <module> When the voices that `harmonise` adds strike a chord

They move on a grid of beats, or of the given voice's usual notes if those are longer. The guides are the
outer voices, or the inner ones where those are not written.
*/

%!  chord_times(-Times)
%   Each is From-To, in order.
chord_times(Times) :-
    usual_length(Usual), findall(Time, starts(Usual, Time), Found), sort(Found, Starts), spans(Starts, Times).

spans([], []).
spans([From | Later], [From-To | Spans]) :-
    ( Later = [Next | _] -> true ; setting(bars(Last)), bar_span(Last, _, _, Next) ),
    ( heard_until(From, Next, End), End > From -> To is min(End, Next) ; To = Next ), spans(Later, Spans).

% The given voices sound without a break from Time to End.
heard_until(Time, Limit, End) :-
    (   Time < Limit, aggregate_all(max(Until), ( sounding(_, Time, '$note'(Id)), known(Id, _, span(_, Until, _, _, _, _, _), _) ), Later)
    ->  heard_until(Later, Limit, End)
    ;   End = Time
    ).

guide(Id, Voice, Span) :-
    setting(voices(Bass)), known(Id, Voice, Span, _), arg(1, Span, Onset),
    ( memberchk(Voice, [1, Bass]) -> true ; \+ ( member(Outer, [1, Bass]), sounding(Outer, Onset, _) ) ).

usual_length(Length) :-
    findall(Own, ( guide(_, _, span(Onset, End, _, _, _, _, false)), Own is End - Onset ), All),
    msort(All, Sorted), clumped(Sorted, Counted), transpose_pairs(Counted, ByCount),
    ( last(ByCount, _-Length) -> true ; setting(bar_length(Length)) ).

grid(Usual, Bar, Unit) :-
    bar_span(Bar, Count/Value, _, _), pulse_length(Count/Value, Pulse), Times is 4 * Count rdiv Value rdiv Usual,
    ( Usual > Pulse, integer(Times) -> Unit = Usual ; Pulse =:= 2, Usual =< 1 -> Unit = 1 ; Unit = max(Pulse, 1) ).

grid_time(Usual, Bar, Time) :-
    grid(Usual, Bar, Unit), bar_span(Bar, _, From, To), Last is floor((To - From) rdiv Unit), between(0, Last, Count),
    ( Bar =:= 0 -> Time is To - Count * Unit ; Time is From + Count * Unit ), From =< Time, Time < To.

starts(_, Time) :- written_numeral(Time, _).
starts(_, Time) :- figures_at(Time, _).
starts(Usual, Time) :-
    guide(Id, _, span(Time, End, Bar, Beat, _, _, Closes)), \+ echoes_the_close(Id), grid(Usual, Bar, Unit), Units is (Beat - 1) rdiv Unit,
    once(( integer(Units) ; End - Time >= Unit ; Closes == true ; setting(fermata(Time)) ; \+ next(_, '$note'(Id))
         ; Since is Time - (Units - floor(Units)) * Unit, needs_own_chord('$note'(Id), Since)
         )).
starts(_, Time) :-
    is_figured, setting(voices(Bass)), known(Id, Bass, span(Time, End, _, _, _, _, _), _),
    ( End - Time >= 2 -> true ; is_on_a_beat('$note'(Id)), \+ by_step('$note'(Id)) ).
starts(Usual, Time) :-
    \+ written_numeral(_, _), setting(voices(Bass)), guide(Id, 1, Span), Span = span(Onset, End, First, _, Last, _, _),
    next('$note'(Id), '$note'(After)), \+ echoes_the_close(After), \+ setting(fermata(Onset)), \+ is_triple_lilt(Usual, Span),
    between(First, Last, Bar), grid_time(Usual, Bar, Time), Onset < Time, Time < End, \+ sounding(Bass, Time, _).
starts(Usual, Time) :-
    bar_span(Bar, _, From, To), \+ ( near(From, To, Near), member(Id-_, Near), known(Id, _, span(Onset, End, _, _, _, _, _), _),
                                     Onset < To, From < End ),
    \+ ( written_numeral(At, _), From =< At, At < To ), grid_time(Usual, Bar, Time).

% A tune's phrase arrives on a downbeat, and then only repeats that note.
echoes_the_close(Id) :-
    known(Id, 1, span(Onset, _, Bar, _, _, _, _), Pitch), is_pitch(Pitch), \+ next('$note'(Id), _), \+ setting(fermata(Onset)),
    next('$note'(Before), '$note'(Id)), known(Before, _, span(_, _, Bar, 1, _, _, _), Pitch).

% Two beats from the start of a bar of three take one chord.
is_triple_lilt(Usual, span(Onset, End, Bar, 1, _, _, _)) :-
    grid(Usual, Bar, Unit), bar_span(Bar, _, From, To), To - From =:= 3 * Unit, End - Onset =:= 2 * Unit.

% It is no ornament, and fits no chord with the notes before it in its beat.
needs_own_chord(N, Since) :-
    \+ by_step(N), N = '$note'(Id), known(Id, Voice, span(Onset, _, _, _, _, _, _), Pitch), spelled(Pitch, _, _, _, Name),
    (   setting(voices(Voice)), figures_ask(Since, _, Asked)
    ->  ( Asked = asked(_, Names) -> true ; Asked = unfigured(Names) ), \+ memberchk(Name, Names)
    ;   near(Since, Onset, Near),
        findall(Letter, ( member(Other-Voice, Near), known(Other, _, span(Start, End, _, _, _, _, _), Own), End > Since, Start =< Onset,
                          ( Start =< Since -> true ; \+ by_step('$note'(Other)) ), spelled(Own, _, Place, _, _), Letter is Place mod 7 ),
                Letters),
        \+ ( member(Root, [0, 1, 2, 3, 4, 5, 6]), forall(member(Letter, Letters), ( Above is (Letter - Root) mod 7, memberchk(Above, [0, 2, 4]) )) )
    ).

is_on_a_beat('$note'(Id)) :-
    known(Id, _, span(_, _, Bar, Beat, _, _, _), _), grid(1, Bar, Unit), Beats is (Beat - 1) rdiv Unit, integer(Beats).

% It is left by step, perhaps after being repeated, or anticipates the next beat, or is reached by step and leaps away.
by_step(N) :-
    next(N, After),
    (   related(direction_between, N, After, same) -> ( is_on_a_beat(After) -> true ; by_step(After) )
    ;   related(kind_of_move, N, After, step) -> true
    ;   next(Before, N), related(kind_of_move, Before, N, step)
    ), !.
