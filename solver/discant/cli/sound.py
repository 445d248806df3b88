"""Playing a melody from the terminal."""

import io
import shutil
import subprocess
import tempfile
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np

from discant.errors import InputError
from discant.formats.midi.writer import quarters_a_minute
from discant.music.score import Score

_RATE = 22_050
_PARTIALS = (1, 0.3, 0.18, 0.06, 0.03)
_PLAYERS = ("afplay", "paplay", "pw-play", "aplay -q", "play -q", "ffplay -nodisp -autoexit -v quiet")


def to_wave(score: Score, tempo: int) -> bytes:
    notes, per_quarter = score.voices[0].notes, _RATE * 60 / tempo
    samples = np.zeros(int((notes[-1].end - notes[0].onset) * per_quarter) + _RATE // 4)
    for note in notes:
        assert note.pitch
        time = np.arange(max(1, int(note.duration * per_quarter))) / _RATE
        frequency = 440 * 2 ** ((note.pitch.midi - 69) / 12)
        partials = [
            (n * frequency, share) for n, share in enumerate(_PARTIALS, 1) if n * frequency < _RATE / 2
        ]
        tone = sum(share * np.sin(2 * np.pi * own * time) for own, share in partials)
        start = int((note.onset - notes[0].onset) * per_quarter)
        samples[start : start + len(time)] = tone * np.minimum(1, np.minimum(time / 0.015, time[::-1] / 0.06))
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, _RATE, 0, "NONE", ""))
        file.writeframes((samples * 9000).astype("<i2").tobytes())
    return data.getvalue()


def play(score: Score, tempo_of: Score) -> None:
    """Through the first of the system's players that works. Ctrl-C stops only the sound."""
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        (path := Path(folder) / "melody.wav").write_bytes(to_wave(score, quarters_a_minute(tempo_of)))
        for player in map(str.split, _PLAYERS):
            if shutil.which(player[0]):
                done = subprocess.run(
                    [*player, path], stdin=subprocess.DEVNULL, capture_output=True, check=False
                )
                if not done.returncode:
                    return
        names = ", ".join(player.split()[0] for player in _PLAYERS)
        raise InputError(f"no sound player works here ({names}); install one, or rate on the page")
