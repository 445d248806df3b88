"""Holding a melody against a template."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from discant.checking.report import Finding, Report, check_loaded
from discant.engines.problem import FORBIDDEN
from discant.errors import blaming
from discant.formats.wording import plural
from discant.music.chant import ALPHABET, chant_score, in_alphabet, melody_of
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.setting import Setting
from discant.music.underlay import NEUME
from discant.prolog.rule_files import RuleSet, RuleSource
from discant.prolog.worker import Worker
from discant.style.chant_model import ChantModel, ChantModelSource, load_chant_model
from discant.templates.contour.loading import TemplateSource, chant_setting, load_template, tell_template
from discant.templates.contour.template import WHOLE_RANGE, Suite, Template, within


def judge_of(
    worker: Worker, source: TemplateSource, under: RuleSource | None, model_source: ChantModelSource
) -> tuple[Callable[[Score, str], Report], RuleSet]:
    (template, rules), model = load_template(worker, source, under), load_chant_model(model_source)
    tell_template(worker, template)

    def judge(score: Score, name: str) -> Report:
        with blaming(name):
            chant, setting = settled_chant(worker, score, template)
        notes = chant.placed_notes()
        findings = (
            Finding(rule, "error", text, tuple(notes[n] for n in own), 0)
            for rule, text, own in dict.fromkeys(_misfits(chant, template))
        )
        report = check_loaded(worker, chant, setting, rules).with_findings(findings)
        return replace(report, bits_per_note=_bits_per_note(chant, model) if model else None)

    return judge, rules


def settled_chant(worker: Worker, score: Score, template: Template) -> tuple[Score, Setting]:
    """Load a melody into the worker, in the setting in which the template is solved."""
    chant, setting = _as_chant(score, template), chant_setting(template)
    worker.load_score(chant, setting)
    return chant, setting


def _as_chant(score: Score, template: Template) -> Score:
    """The melody in white notes, and if it has as many as the template, with its neumes and text.

    Chant notation has no absolute pitch, so it may be moved into the alphabet as `template` does.
    """
    pitches, underlay = melody_of(score)
    underlay = template.underlay if len(pitches) == len(template) else underlay
    remarks = ["accidentals are ignored"] * any(pitch.alteration for pitch in pitches)
    readings = [chant_score([Pitch(p.place % 7, 0, p.place // 7) for p in pitches], underlay, score.title)]
    indices, shift = in_alphabet(pitches)
    if shift and score.underlay:
        moved = chant_score([ALPHABET[index] for index in indices], underlay, score.title)
        readings.append(moved.remarking(f"it was moved by {plural(shift, 'step')} to fit"))
    return min(readings, key=lambda chant: len(list(_misfits(chant, template)))).remarking(*remarks)


def _misfits(score: Score, template: Template) -> Iterator[tuple[str, str, tuple[int, ...]]]:
    """For each demand that the chant does not meet: a rule name, a message and its notes, from 0."""
    pitches = melody_of(score)[0]
    fitted, shift = in_alphabet(pitches)
    if len(pitches) != len(template):
        yield "length", f"The melody has {len(pitches)} notes, and the template {len(template)}.", ()
    whole = (within(note, *WHOLE_RANGE) for note, own in enumerate(template.ranges) if own == WHOLE_RANGE)
    for table, what in [*Suite([template]).demands, *whole]:
        if max(notes := table.variables) >= len(pitches):
            continue
        # Tables over two notes only compare them, which a move does not change.
        cell = (fitted[notes[0]] - shift,) if len(notes) == 1 else tuple(fitted[note] for note in notes)
        if not 0 <= cell[0] < len(ALPHABET) or table.costs[cell] == FORBIDDEN:
            sung, verb = " and ".join(str(pitches[note]) for note in notes), "do" if notes[1:] else "does"
            yield table.name, f"{sung}, at {template.place(notes)}, {verb} not keep to {what}.", notes


def _bits_per_note(score: Score, model: ChantModel) -> float:
    pitches, underlay = melody_of(score)
    bits = model.information(np.array([in_alphabet(pitches)[0]]), [kind >= NEUME for kind in underlay.breaks])
    return round(float(bits.mean()), 4)
