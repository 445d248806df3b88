"""Holding a melody against a template."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from discant.errors import InputError
from discant.jobs.checking import Finding, Report, check_loaded
from discant.jobs.templating import chant_setting
from discant.music.chant import ALPHABET, chant_score, in_alphabet, melody_of
from discant.music.score import Score
from discant.music.setting import Setting
from discant.music.underlay import NEUME
from discant.plainsong.loading import TemplateSource, load_template, tell_template
from discant.plainsong.template import Suite, Template
from discant.problem import FORBIDDEN
from discant.prolog.rule_files import RuleSet, RuleSource
from discant.prolog.scores import Timeline, setting_facts
from discant.prolog.worker import Worker
from discant.style.chant_model import ChantModel, ChantModelSource, load_chant_model


def judge_of(
    worker: Worker, source: TemplateSource, under: RuleSource | None, model_source: ChantModelSource
) -> tuple[Callable[[Score, str], Report], RuleSet]:
    (template, rules), model = load_template(worker, source, under), load_chant_model(model_source)
    tell_template(worker, template)

    def judge(score: Score, name: str) -> Report:
        try:
            chant, setting = settled_chant(worker, score, template)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        notes = chant.placed_notes()
        findings = (
            Finding(rule, "error", text, tuple(notes[n] for n in own), 0)
            for rule, text, own in _misfits(chant, template)
        )
        report = check_loaded(worker, chant, setting, rules).with_findings(findings)
        return replace(report, bits_per_note=_bits_per_note(chant, model) if model else None)

    return judge, rules


def settled_chant(worker: Worker, score: Score, template: Template) -> tuple[Score, Setting]:
    """Load a melody into the worker, in the setting in which the template is solved."""
    chant, setting = _as_chant(score, template), chant_setting(template)
    notes = Timeline(chant).score_json(enumerate(chant.in_order()))
    worker.ask("settle", score=notes, given=setting_facts(setting), open=[])
    return chant, setting


def _as_chant(score: Score, template: Template) -> Score:
    """The melody in the template's alphabet, and if it has as many notes, with its neumes and text."""
    pitches, underlay = melody_of(score)
    indices, shift = in_alphabet(pitches)
    chant = chant_score(
        [ALPHABET[n] for n in indices],
        template.underlay if len(indices) == len(template) else underlay,
        score.title,
    )
    remarks = [f"it was moved by {shift} steps to fit"] * bool(shift) + ["accidentals are ignored"] * any(
        p.alteration for p in pitches
    )
    return chant.remarking(*remarks)


def _misfits(score: Score, template: Template) -> Iterator[tuple[str, str, tuple[int, ...]]]:
    """For each demand that the chant does not meet: a rule name, a message and its notes, from 0."""
    indices = in_alphabet(melody_of(score)[0])[0]
    if len(indices) != len(template):
        yield "length", f"The melody has {len(indices)} notes, and the template {len(template)}.", ()
    for table, what in Suite([template]).demands:
        notes = table.variables
        if max(notes) < len(indices) and table.costs[tuple(indices[note] for note in notes)] == FORBIDDEN:
            sung = " and ".join(str(ALPHABET[indices[note]]) for note in notes)
            yield (
                table.name,
                f"{sung}, at {template.place(notes)}, do{'es' * (len(notes) == 1)} not keep to {what}.",
                notes,
            )


def _bits_per_note(score: Score, model: ChantModel) -> float:
    pitches, underlay = melody_of(score)
    bits = model.information(np.array([in_alphabet(pitches)[0]]), [kind >= NEUME for kind in underlay.breaks])
    return round(float(bits.mean()), 4)
