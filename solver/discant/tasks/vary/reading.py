"""Reading a melody to vary, with its key and its scales."""

from dataclasses import replace

from discant.errors import InputError, blaming
from discant.music.pitch import Pitch
from discant.music.score import Metre, Score
from discant.music.spelling import spell
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, name_of, only_one, read_scores
from discant.tasks.vary.line import single_line
from discant.tasks.vary.scales import contradicts, parallel_scales, plain_scale, scale_of, with_names
from discant.tasks.vary.tune import Tune, ticks_for


def pitches_of(score: Score) -> list[Pitch]:
    return [note.pitch for note in score.voices[0].notes if note.pitch]


def read_tune(
    source: ScoreSource, options: Options, voice: int | None = None, bars: int | None = None
) -> Tune:
    metre = Metre.parse(options.meter) if options.meter else None
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        whole = only_one(read_scores(source, metre, rules.metre, whole=True), source)
        with blaming(name_of(source)):
            line = single_line(whole, voice, bars)
        line, named = options.respelled(line), options.key or options.mode
        if not (named or line.key):
            options = replace(options, key=str(worker.find_key(whole if whole.spelled else line)))
            line = line.remarking(f"took the key to be {options.key}; --key names another")
        setting = settle(worker, line, options, rules)
        if setting.sharps is None:
            raise InputError(f"{setting.key} would need too many sharps or flats; name it the other way")

        scale = scale_of(setting.final, setting.mode, setting.sharps, pitches_of(line))
        plain, strict = plain_scale(worker, scale.final, scale.mode), bool(setting.scale)
        if isinstance(setting.scale, str):
            scale = with_names(scale, [*pitches_of(line), *_missing(scale.sharps, line)])
        elif setting.scale:
            scale = with_names(scale, setting.scale)
            if strays := " ".join(sorted({p.name for p in pitches_of(line)} - {p.name for p in scale.names})):
                line = line.remarking(f"{strays}: not in the scale, so variations take the nearest")
        elif named and contradicts(worker, scale, plain):
            scale, strict = plain, True
            line = line.remarking(f"the melody is not in {scale.key}, but its variations are")
        others = [] if strict or options.mode else parallel_scales(worker, scale)
    line = replace(line, key=scale.key, sharps=scale.sharps)
    return Tune(line, (scale, *others), ticks_for(line), strict)


def _missing(sharps: int, line: Score) -> list[Pitch]:
    used = {pitch.midi % 12 for pitch in pitches_of(line)}
    return [spell(midi, sharps) for midi in range(60, 72) if midi % 12 not in used]
