"""Scores as music21 streams. Importing this module imports music21, which is slow."""

from music21 import stream
from music21.musicxml.xmlToM21 import MusicXMLImporter

from discant.formats.engraving.appearance import PLAIN, Appearance
from discant.formats.musicxml.writer import musicxml_tree
from discant.music.score import Score


def to_stream(score: Score, appearance: Appearance = PLAIN) -> stream.Score:
    """The score with bars, ties, clefs and a key signature, ready to engrave. Unknown notes are rests."""
    importer = MusicXMLImporter()
    importer.xmlRootToScore(musicxml_tree(score, appearance), importer.stream)
    return importer.stream
