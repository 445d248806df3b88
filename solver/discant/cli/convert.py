"""`discant convert`."""

from argparse import Namespace

from discant.cli.arguments import setting_options
from discant.cli.terminal import say, say_json
from discant.formats.wording import plural
from discant.tasks.convert.api import convert


def run_convert(options: Namespace) -> int:
    score = convert(options.score, options.output, **setting_options(options))
    notes = sum(note.pitch is not None for voice in score.voices for note in (*voice.notes, *voice.graces))
    if options.json:
        say_json({"file": options.output, "notes": notes, "assumed": score.remarks})
    else:
        say(f"{options.output}: {plural(len(score.voices), 'voice')}, {plural(notes, 'note')}")
        for remark in score.remarks:
            say(f"  note: {remark}")
    return 0
