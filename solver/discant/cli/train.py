"""`discant train`."""

from argparse import Namespace
from pathlib import Path

from discant.cli.terminal import complain, progress_line, say, say_json
from discant.errors import InputError
from discant.formats.files import plan_to_write
from discant.formats.wording import plural
from discant.parallel import all_cores
from discant.tasks.train.api import train


def run_train(options: Namespace) -> int:
    if options.output and Path(options.output).suffix.lower() != ".json":
        raise InputError(f"cannot write {options.output}: a model's extension must be .json")
    if options.output:
        plan_to_write(Path(options.output))
    with progress_line() as progress:
        training = train(
            *options.paths,
            order=options.order,
            backoff=options.backoff,
            neumes=not options.no_neumes,
            processes=all_cores(),
            progress=progress,
        )
    for reason in training.skipped:
        complain(f"skipped {reason}")
    if options.output:
        training.model.save(Path(options.output))
    if options.json:
        say_json(
            {
                key: getattr(training, key)
                for key in ("pieces", "notes", "bits_per_note", "surprises", "skipped")
            }
        )
    else:
        say(f"{plural(training.pieces, 'piece')}, {plural(training.notes, 'note')}")
        for viewpoint, bits in training.bits_per_note.items():
            say(f"{viewpoint}: {bits:.3f} bits per note, cross-validated")
        if training.surprises is not None:
            say(f"{training.surprises:.2%} of the notes take more than 8 bits")
        say(f"Saved {options.output}." if options.output else "Not saved: -o FILE.json saves the model.")
    return 2 if training.skipped else 0
