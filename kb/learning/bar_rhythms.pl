:- module(bar_rhythms, [bar_rhythms/2, bar_rhythm_text/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../vocabulary').
:- use_module(phrasing).

/** <module> The rhythms of whole bars, as rules that are learned from scores speak of them

A rhythm is rhythm(Start, Quarters, Lengths): how a bar of so many quarters starts, and the lengths of the notes
that are struck in it. Start is struck, held(Quarters) or rest(Quarters). The last length is tie(Quarters) if that note
is held into the next bar. Lengths are those of lasts/2, so one rhythm serves for 4/4 and 2/2.
*/

%!  bar_rhythms(+Voice, -Rhythms)
%   For each bar of the loaded score before the voice's last note: its quarters, and the text of its rhythm.
bar_rhythms(Voice, Rhythms) :-
    findall([Quarters, Text],
            ( voice(First, Voice), start(First, Start), lengths(First, Lengths),
              on_quarter(First, Quarter), quarters_left(First, Left), Quarters is Quarter + Left - 1,
              format(string(Text), "~q", [rhythm(Start, Quarters, Lengths)])
            ),
            Rhythms).

start(N, Start) :-
    on_quarter(N, Quarter), Gone is Quarter - 1,
    (   strong(N) -> Start = struck
    ;   first_note(N) -> Start = rest(Gone)
    ;   once(( next(Held, N), tied(Held) )), Start = held(Gone)
    ).

lengths(N, Lengths) :-
    \+ last_note(N), lasts(N, Length), quarters_left(N, Left),
    (   Length > Left -> Lengths = [tie(Left)]
    ;   Length =:= Left -> Lengths = [Length]
    ;   once(next(N, After)), lengths(After, Later), Lengths = [Length | Later]
    ).

%!  bar_rhythm_text(+Species, +Rhythm, -Text)
%   Text is [Words, the variables of its notes, the goals that find it].
bar_rhythm_text(Species, Written, [Said, Listed, Lines]) :-
    term_string(rhythm(Start, Quarters, Lengths), Written),
    findall('$VAR'(Index), nth0(Index, Lengths, _), Notes), Notes = [First | _],
    start_goals(Start, Quarters, First, Starting), length_goals(Notes, Lengths, Lasting),
    Voice = '$VAR'('Voice'),
    Goals = [(species(Voice, Species), voice(First, Voice), counterpoint(First)), Starting | Lasting],
    ( Start == struck -> Cells = Lengths ; Cells = [Start | Lengths] ),
    maplist(cell_words, Cells, Words), atomic_list_concat(Words, ', ', Said),
    maplist(goal_text, Notes, Listed), maplist(goal_text, Goals, Lines).

start_goals(struck, Quarters, N, (strong(N), quarters_left(N, Quarters))).
start_goals(rest(Gone), Quarters, N, (first_note(N), Place)) :- place_goals(Gone, Quarters, N, Place).
start_goals(held(Gone), Quarters, N, (next(Held, N), tied(Held), Place)) :-
    Held = '$VAR'('Held'), place_goals(Gone, Quarters, N, Place).

place_goals(Gone, Quarters, N, (on_quarter(N, Quarter), quarters_left(N, Left))) :- Quarter is Gone + 1, Left is Quarters - Gone.

length_goals([N], [Length], [(Lasting, \+ last_note(N))]) :- !, ( Length = tie(_) -> Lasting = tied(N) ; Lasting = lasts(N, Length) ).
length_goals([N, After | Notes], [Length | Lengths], [(lasts(N, Length), next(N, After)) | Goals]) :-
    length_goals([After | Notes], Lengths, Goals).

cell_words(Cell, Words) :-
    (   Cell =.. [Kind, Length], compound(Cell)
    ->  memberchk(Kind-Form, [held-"~w held over", rest-"~w rest", tie-"~w tied on"])
    ;   Length = Cell, Form = "~w"
    ),
    ( length_name(Length, Name) -> true ; phrase_text([number(Length), " quarters"], Name) ),
    format(string(Words), Form, [Name]).
