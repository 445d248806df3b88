"""The JSON forms of notes."""

from discant.music.score import PlacedNote, Score

Json = dict[str, object]


def voices_json(score: Score) -> list[list[Json]]:
    return [
        [
            {
                "pitch": str(note.pitch),
                "midi": note.pitch.midi,
                "onset": float(note.onset),
                "duration": float(note.duration),
            }
            for note in voice.notes
            if note.pitch
        ]
        for voice in score.voices
    ]


def placed_json(note: PlacedNote) -> Json:
    return {"voice": note.voice, "bar": note.bar, "onset": float(note.onset), "pitch": str(note.pitch)}
