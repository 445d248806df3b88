:- module(fugue, []).
:- use_module(vocabulary, [metre/1, mode/2, pulse/1]).

/** <module> How a fugue is put together

A rule file or a plan may define any of these anew, and its clauses then replace all of those here.
Of several ways to go on, the one that costs least is taken. A period is a bar, or with four beats half a bar.
*/

% ENTRIES
% The first, second and third voice, and a bonus. The order is taken whose first voice lies nearest
% to the subject, in semitones less the bonus.
entry_order(soprano, alto, bass, 0).
entry_order(alto, soprano, bass, 1).
entry_order(bass, alto, soprano, 0).

% The same for two voices and for four.
other_entry_order([soprano, bass], 0).
other_entry_order([bass, soprano], 0).
other_entry_order([soprano, alto, tenor, bass], 0).
other_entry_order([alto, soprano, bass, tenor], 1).
other_entry_order([tenor, alto, soprano, bass], 0).
other_entry_order([bass, tenor, alto, soprano], 0).

entry_delay(0).             % Periods that an entry waits, where it follows another directly.
entry_clash_limit(3).       % It may overlap the other's last note if no warning between them costs more.
first_entry_leeway(9).      % The first keeps its octave within so many semitones of its voice's middle.
rest_before_entry(3).       % The voice that enters next leaves an episode on the third chord from its end.
inversion_axis(3).          % The degree that an inversion keeps. With the third, tonic and dominant change places.
longest_augmented(10).      % Of a subject with more beats, only the opening is augmented.

% The intervals that answer/2 may name, in steps and semitones.
answer_interval(p5, 4, 7).
answer_interval(p4, 3, 5).
answer_interval(aug4, 3, 6).

% The keys that a plan may name: how many fifths above the tonic each lies, and its mode.
related_key(Name, Fifths, Mode) :- mode(_, Mode), member(Name-Fifths, [tonic-0, dominant-1, subdominant-(-1)]).
related_key(relative, 3, minor) :- mode(_, major).
related_key(relative, -3, major) :- mode(_, minor).
related_key(relative_dominant, 4, minor) :- mode(_, major).
related_key(relative_dominant, -2, major) :- mode(_, minor).
related_key(relative_subdominant, 2, minor) :- mode(_, major).
related_key(relative_subdominant, -4, major) :- mode(_, minor).

% WHICH VOICE TAKES A LINE, AND IN WHICH OCTAVE
% Among so many voices, the middle of this one moves by so many semitones. Two draw together, and four spread.
register_shift(2, soprano, -2).
register_shift(2, bass, 3).
register_shift(4, soprano, 2).
register_shift(4, alto, 1).
register_shift(4, tenor, -1).
register_shift(4, bass, -2).

off_centre_cost(0.0625).    % Times the square of the semitones between a line and its voice's middle.
joining_leap_cost(7, 0.5).  % A leap to or from the line that is wider than 7 semitones, for each one more.
out_of_range_cost(2, 1).    % For each note outside the voice's range: in an entry, and in an episode.
crossing_cost(40).          % Times the share of a line's notes that are not above a lower voice.
wide_gap_cost(16, 12).      % Times the share that are over 16 semitones above the next voice, unless that is the bass.
narrow_gap_cost(12, 10).    % Times the share that are under 12 above a voice, if another has yet to fit between.
same_layout_cost(4).        % For each earlier entry in which the same voices had the same lines.

% EPISODES
% The roots of a sequence rise by these two numbers of steps in turn, at this cost.
episode_sequence(3, 3, 0).
episode_sequence(-3, 1, 1).
episode_sequence(1, -3, 1.5).
episode_sequence(-2, 3, 0.7).
episode_sequence(3, -2, 1).

same_sequence_cost(1.2).    % For each earlier episode whose sequence moved by the same step.
fragment_notes(3).          % The fewest notes of a fragment that is worth imitating.
episode_writing_order(bass, soprano, alto).     % A tenor comes last.

% A PEDAL
% The chords that take turns over it, and how many semitones it lies under the middle of the bass.
pedal_chords([Tonic, 'V7']) :- ( mode(_, minor) -> Tonic = i ; Tonic = 'I' ).
pedal_depth(3).

% STRETTOS
% The form and the key that the second entry may have, and their cost.
stretto_form(subject, tonic, 0).
stretto_form(answer, tonic, 0).
stretto_form(subject, subdominant, 0.3).
stretto_form(inversion, tonic, 1).

stretto_delay(0, 3r4).      % The least and the most of the first entry that passes before the second starts.
stretto_delay_cost(2).      % Times that share, so that a closer stretto is preferred.
stretto_offbeat_cost(0.3).  % For a delay that is not a whole number of periods.
stretto_cost_limit(2.2).    % The most that the two voices may cost together, for each beat of their overlap.
stretto_clearance(4).       % Neighbouring voices that lie fewer semitones apart are parted by an octave.

% CADENCES
% The degrees of the soprano, the alto and the bass in five chords; tie holds the note before.
% Two voices leave out the alto.
% First V turns aside to vi; then the tune falls over I and ii6; last, I6 and IV prepare a suspension.
cadence_formula([leading_note, 1, tie, leading_note, 1], [5, 3, 5, 4, major_third], [5, 6, 5, tie, 1]).
cadence_formula([3, 2, 1, leading_note, 1], [5, 6, 3, 4, major_third], [1, 4, 5, tie, 1]).
cadence_formula([1, 1, tie, leading_note, 1], [5, 6, 5, 4, major_third], [3, 4, 5, tie, 1]).

% Within the fugue, a cadence keeps the third of its key.
inner_cadence_formula([1, 2, leading_note, tie, 1], [5, 6, 5, 4, 3], [3, 4, 5, tie, 1]).
inner_cadence_formula([3, 2, 1, leading_note, 1], [5, 6, 5, 4, 3], [1, 4, 5, tie, 1]) :- \+ metre(3/8).
inner_cadence_formula([1, 1, tie, leading_note, 1], [5, 6, 5, 4, 3], [3, 4, 5, tie, 1]) :- \+ metre(3/8).

% The tenor that goes with a soprano and a bass. For any others, the solver writes one.
cadence_tenor([leading_note, 1, tie, leading_note, 1], [5, 6, 5, tie, 1], [2, 1, 2, tie, 1]).
cadence_tenor([3, 2, 1, leading_note, 1], [1, 4, 5, tie, 1], [8, 6, 5, tie, tie]).
cadence_tenor([1, 1, tie, leading_note, 1], [3, 4, 5, tie, 1], [1, 2, tie, tie, 1]).
cadence_tenor([1, 2, leading_note, tie, 1], [3, 4, 5, tie, 1], [3, 2, tie, tie, 1]).

cadence_breath(1).          % With 1, the voice that enters next leaves the last chord early; with 0, it does not.
cadence_spacing(1, 6, 13).  % Semitones from the soprano's middle down to its line, then to the alto, and the bass.
cadence_free_voice(alto).   % It runs on through the first two chords, instead of its formula.

% FIRMNESS: what it costs to change a note. Where two meet in one voice, the firmer stays. A subject never changes.
cadence_firmness(6).
countersubject_firmness(5).
fragment_firmness(4).
sequence_firmness(3).       % A free note that repeats an earlier one, in an episode's sequence.
suggestion_firmness(2).     % A countersubject's note in the other mode, or the note after a fragment.

% FREE NOTES AND COUNTERSUBJECTS
new_note_choices(10).       % A new note is chosen from so many neighbouring letter names.
changed_note_reach(3).      % A written one may move by so many steps.
random_cost(0.5).           % The most that chance adds to the cost of a pitch, so that seeds differ.
inversion_divisor(2).       % Divides what a countersubject costs when it and the subject change places.
notes_per_omission(6).      % A countersubject that cannot keep the rules may leave out one note in so many.
worth_mending(5).           % A warning that costs this much is rewritten at the end.

% Where the other voices strike so many notes (or more, up to the next row's) in a beat that divides in 2 or 3,
% a part may have this rhythm, in shares of the beat. It may start with tie(Share), held from before.
% The running part moves where the subject rests or holds, and holds where it runs.
free_rhythm(running, 2, 0, [1r2, 1r2]).
free_rhythm(running, 2, 0, [1r2, 1r4, 1r4]).
free_rhythm(running, 2, 2, [1]).
free_rhythm(running, 2, 2, [1r4, 1r4, 1r4, 1r4]).
free_rhythm(running, 2, 3, [1]).
free_rhythm(running, 2, 4, [1r2, 1r2]).
free_rhythm(running, 3, 0, [1r3, 1r3, 1r3]).
free_rhythm(running, 3, 3, [2r3, 1r3]).
free_rhythm(running, 3, 3, [1r6, 1r6, 1r6, 1r6, 1r6, 1r6]).
free_rhythm(running, 3, 4, [2r3, 1r3]).
free_rhythm(running, 3, 5, [1]).
free_rhythm(running, 3, 6, [1r3, 1r3, 1r3]).
% The holding part fills what both leave open, and otherwise moves slowly or is suspended.
free_rhythm(holding, 2, 0, [1r2, 1r2]).
free_rhythm(holding, 2, Attacks, Rhythm) :- between(2, 3, Attacks), member(Rhythm, [[1], [tie(1r2), 1r2]]).
free_rhythm(holding, 2, 3, [1r2, 1r2]).
free_rhythm(holding, 3, 0, [2r3, 1r3]).
free_rhythm(holding, 3, 2, Rhythm) :- member(Rhythm, [[1], [tie(1r3), 2r3]]).

% When the second countersubject comes again, this share of its beats gets another of these rhythms,
% for a beat that divides in 2 or 3.
countersubject_variation(1r3).
variation_rhythm(2, [1r2, 1r2]).
variation_rhythm(2, [1r2, 1r4, 1r4]).
variation_rhythm(2, [3r4, 1r4]).
variation_rhythm(3, [2r3, 1r3]).
variation_rhythm(3, [1r3, 1r3, 1r3]).
variation_rhythm(3, [2r3, 1r6, 1r6]).

% AN EVOLVED SUBJECT, for which the file of --subject-rules counts
% So many cells, each of so many quarters. A dotted beat has six.
subject_grid(Cells, Length) :-
    pulse(Pulse),
    (   numerator(Pulse) mod 3 =\= 0 -> Cells = 64, Length = 1r4
    ;   Length is Pulse rdiv 6, ( metre(9/_) -> Cells = 54 ; Cells = 48 )
    ).

subject_pitches(55, 84).    % The lowest and the highest that are tried, as MIDI numbers.
subject_error_cost(50).     % What an error takes from its fitness.

% PERFORMANCE
fugue_tempo(290, 56, 176).  % Notes a minute, within the slowest and the fastest tempo in quarters a minute.

% The instruments that a plan may name, with their numbers in General MIDI.
midi_program(piano, 1).
midi_program(harpsichord, 7).
midi_program(organ, 20).
midi_program(guitar, 25).
midi_program(violin, 41).
midi_program(viola, 42).
midi_program(cello, 43).
midi_program(voice, 53).
midi_program(trumpet, 57).
midi_program(trombone, 58).
midi_program(horn, 61).
midi_program(oboe, 69).
midi_program(english_horn, 70).
midi_program(bassoon, 71).
midi_program(clarinet, 72).
midi_program(flute, 74).
midi_program(recorder, 75).
