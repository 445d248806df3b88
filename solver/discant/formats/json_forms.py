"""The JSON forms of notes."""

from discant.music.score import Note, PlacedNote, Score

Json = dict[str, object]


def voices_json(score: Score) -> list[list[Json]]:
    return [
        [
            note_json(note)
            for note in sorted((*voice.graces, *voice.notes), key=lambda n: n.onset)
            if note.pitch
        ]
        for voice in score.voices
    ]


def note_json(note: Note) -> Json:
    assert note.pitch
    form: Json = {"pitch": str(note.pitch), "midi": note.pitch.midi}
    return (
        form
        | {"onset": float(note.onset), "duration": float(note.duration)}
        | ({} if note.duration else {"grace": True})
    )


def placed_json(note: PlacedNote) -> Json:
    return {"voice": note.voice, "bar": note.bar, "onset": float(note.onset), "pitch": str(note.pitch)}
