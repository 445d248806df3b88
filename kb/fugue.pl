:- module(fugue, [related_key/4, complement/4, cadence/4, instrument/2]).

/** <module> What a fugue is built from: related keys, complementary rhythms and the cadences
*/

%!  related_key(?Name, ?Mode, ?Fifths, ?ItsMode)
%   From a key in Mode, the key of that name lies so many fifths higher.
related_key(tonic, Mode, 0, Mode).
related_key(dominant, Mode, 1, Mode).
related_key(subdominant, Mode, -1, Mode).
related_key(relative, major, 3, minor).
related_key(relative, minor, -3, major).
related_key(relative_dominant, major, 4, minor).
related_key(relative_dominant, minor, -2, major).
related_key(relative_subdominant, major, 2, minor).
related_key(relative_subdominant, minor, -4, major).

%!  complement(?Part, ?Division, ?Attacks, ?Rhythm)
%   Where the other voices strike so many notes in a pulse that divides in 2 or 3, a part may have
%   this rhythm, in shares of the pulse. It may start with tie(Share), held from before.
%
%   The running part moves where the subject rests or holds, and holds where it runs.
complement(running, 2, 0, [1r2, 1r2]).
complement(running, 2, 0, [1r2, 1r4, 1r4]).
complement(running, 2, 1, [1r2, 1r2]).
complement(running, 2, 1, [1r2, 1r4, 1r4]).
complement(running, 2, 2, [1]).
complement(running, 2, 2, [1r4, 1r4, 1r4, 1r4]).
complement(running, 2, 3, [1]).
complement(running, 2, 4, [1r2, 1r2]).
complement(running, 3, 0, [1r3, 1r3, 1r3]).
complement(running, 3, 1, [1r3, 1r3, 1r3]).
complement(running, 3, 2, [1r3, 1r3, 1r3]).
complement(running, 3, 3, [2r3, 1r3]).
complement(running, 3, 3, [1r6, 1r6, 1r6, 1r6, 1r6, 1r6]).
complement(running, 3, 4, [2r3, 1r3]).
complement(running, 3, 5, [1]).
complement(running, 3, 6, [1r3, 1r3, 1r3]).
% The holding part fills what both leave open, and otherwise moves slowly or is suspended.
complement(holding, 2, Attacks, [1r2, 1r2]) :- between(0, 1, Attacks).
complement(holding, 2, Attacks, Rhythm) :- between(2, 4, Attacks), member(Rhythm, [[1], [tie(1r2), 1r2]]).
complement(holding, 2, Attacks, [1r2, 1r2]) :- between(3, 4, Attacks).
complement(holding, 3, Attacks, [2r3, 1r3]) :- between(0, 1, Attacks).
complement(holding, 3, Attacks, Rhythm) :- between(2, 6, Attacks), member(Rhythm, [[1], [tie(1r3), 2r3]]).

%!  cadence(?Kind, ?Voice, ?Mode, ?Notes)
%   The closes: two chords, a fourth and its resolution over the dominant, and a major tonic chord.
%   A note is [Steps, Semitones] above the tonic, or tie.
% I6 and IV prepare a suspension.
cadence(suspended, soprano, _, [[0, 0], [0, 0], tie, [-1, -1], [0, 0]]).
cadence(suspended, alto, major, [[4, 7], [5, 9], [4, 7], [3, 5], [2, 4]]).
cadence(suspended, alto, minor, [[4, 7], [5, 8], [4, 7], [3, 5], [2, 4]]).
cadence(suspended, bass, major, [[2, 4], [3, 5], [4, 7], tie, [0, 0]]).
cadence(suspended, bass, minor, [[2, 3], [3, 5], [4, 7], tie, [0, 0]]).
% The tune comes down from the third, over I and ii6.
cadence(falling, soprano, major, [[2, 4], [1, 2], [0, 0], [-1, -1], [0, 0]]).
cadence(falling, soprano, minor, [[2, 3], [1, 2], [0, 0], [-1, -1], [0, 0]]).
cadence(falling, alto, major, [[4, 7], [5, 9], [2, 4], [3, 5], [2, 4]]).
cadence(falling, alto, minor, [[4, 7], [5, 8], [2, 3], [3, 5], [2, 4]]).
cadence(falling, bass, _, [[0, 0], [3, 5], [4, 7], tie, [0, 0]]).
% The dominant first turns aside to the sixth degree.
cadence(deceptive, soprano, _, [[-1, -1], [0, 0], tie, [-1, -1], [0, 0]]).
cadence(deceptive, alto, major, [[4, 7], [2, 4], [4, 7], [3, 5], [2, 4]]).
cadence(deceptive, alto, minor, [[4, 7], [2, 3], [4, 7], [3, 5], [2, 4]]).
cadence(deceptive, bass, major, [[4, 7], [5, 9], [4, 7], tie, [0, 0]]).
cadence(deceptive, bass, minor, [[4, 7], [5, 8], [4, 7], tie, [0, 0]]).

%!  instrument(?Name, ?Program)
%   Its number in General MIDI, from 1.
instrument(piano, 1).
instrument(harpsichord, 7).
instrument(organ, 20).
instrument(guitar, 25).
instrument(violin, 41).
instrument(viola, 42).
instrument(cello, 43).
instrument(voice, 53).
instrument(trumpet, 57).
instrument(trombone, 58).
instrument(horn, 61).
instrument(oboe, 69).
instrument(english_horn, 70).
instrument(bassoon, 71).
instrument(clarinet, 72).
instrument(flute, 74).
instrument(recorder, 75).
