"""Music drawn from a seed. No two calls give the same cantus firmus, or write the same file."""

import shutil
from dataclasses import replace
from functools import cache
from itertools import count, pairwise
from random import Random

import discant
from discant import Pitch, Score, Voice
from discant.setting.sources import _corpus_paths as corpus_paths

FINALS = ("C4", "D4", "E4", "F3", "G3", "A3")
DORIAN = "D4"
_STEPS = (-4, -3, -2, -2, -1, -1, -1, -1, 1, 1, 1, 2, 2, 3, 4)
_PHRASE = 10
"""Bars, in the phrases of which long pieces are made."""
_PHRASES = 4


def _natural(place):
    return str(Pitch(place % 7, 0, place // 7))


class Inputs:
    def __init__(self, seed, folder):
        self.random, self._folder, self._numbers = Random(seed), folder, count(1)
        self._seen = set()
        self._phrases, self._unread = cache(self._new_phrases), cache(self._shuffled_corpus)
        folder.mkdir(exist_ok=True)

    def seed(self):
        return self.random.randrange(10**6)

    def path(self, extension=""):
        return self._folder / f"{next(self._numbers)}{extension}"

    def output(self, extension):
        """Each checkout writes it in a folder of its own."""
        return f"{self._folder.name}-{next(self._numbers)}{extension}"

    def written(self, text, extension=".txt"):
        (path := self.path(extension)).write_text(text)
        return path

    def saved(self, score, extension=".txt"):
        discant.write_score(score, path := self.path(extension))
        return path

    def folder_of(self, scores, extension):
        (folder := self.path()).mkdir()
        for number, score in enumerate(scores):
            discant.write_score(score, folder / f"{number}{extension}")
        return folder

    def cantus(self, bars=11, final=None):
        """One in which `check` finds nothing, and which has a counterpoint."""
        while True:
            low, heights = Pitch.parse(final or self.random.choice(FINALS)).place, [0]
            while len(heights) < bars - 2:
                heights.append(heights[-1] + self.random.choice(_STEPS))
            heights += [1, 0]
            text = " ".join(_natural(low + height) for height in heights)
            is_singable = -1 <= min(heights) <= max(heights) <= 6 and all(
                a != b for a, b in pairwise(heights)
            )
            if (
                is_singable
                and text not in self._seen
                and not discant.check(text).findings
                and discant.count(text)
            ):
                self._seen.add(text)
                return text

    def long_cantus(self, bars):
        """Phrases in one mode, each starting on the note with which the last has ended."""
        phrases = [self.cantus(_PHRASE + 1, DORIAN).split()[1:] for _ in range(_PHRASES)]
        later = (note for _ in range(bars // _PHRASE - 1) for note in self.random.choice(phrases))
        return " ".join([self.cantus(_PHRASE, DORIAN), *later])

    def exercises(self, number, bars=11, final=None, **options):
        """Without errors, and all on one cantus."""
        while True:
            result = discant.solve(
                self.cantus(bars, final), sample=number, seed=self.seed(), model="none", **options
            )
            if len(result.solutions) == number:
                return [each.score for each in result.solutions]

    def faulty(self, score, share):
        """So great a share of the top voice's notes is moved by a step or two."""

        def moved(voice, note):
            if voice > 1 or self.random.random() >= share:
                return note
            place = note.pitch.place + self.random.choice((-2, -1, 1, 2))
            return replace(note, pitch=Pitch.parse(_natural(place)))

        return score.with_notes(moved)

    def _new_phrases(self, voices, species):
        return self.exercises(_PHRASES, _PHRASE, DORIAN, voices=voices, species=species)

    def long_piece(self, bars, voices=2, species=1):
        """Exercises end to end. The rules find fault where they meet."""
        phrases = self.random.choices(self._phrases(voices, species), k=bars // _PHRASE)
        length = phrases[0].length
        lines = (
            tuple(
                replace(note, onset=note.onset + number * length)
                for number, phrase in enumerate(phrases)
                for note in phrase.voices[voice].notes
            )
            for voice in range(voices)
        )
        return Score(tuple(map(Voice, lines)), length * len(phrases))

    def tune(self, bars):
        """The florid voice of an exercise, from its second bar."""
        (score,) = self.exercises(1, bars + 3, species=5)
        return " | ".join(
            " ".join(f"{note.pitch}/4" for note in score.voices[0].notes[start : start + 4])
            for start in range(0, min(4 * bars, len(score.voices[0].notes) - 3), 4)
        )

    def _shuffled_corpus(self, composer, extension):
        paths = [path for path in corpus_paths(f"music21:{composer}") if path.suffix == extension]
        return iter(self.random.sample(paths, len(paths)))

    def corpus_file(self, composer, extension):
        """One of music21's that has not been taken before."""
        return next(self._unread(composer, extension))

    def corpus_folder(self, composer, extension, files):
        (folder := self.path()).mkdir()
        for _ in range(files):
            shutil.copy(self.corpus_file(composer, extension), folder)
        return folder
