"""The groups of cases. Each is a function of the `Inputs`, and makes no input until a case is run."""

from functools import cache, partial
from itertools import cycle

from calls import COMMAND, PYTHON, WAYS, Case, run_of

import discant
from contours import random_plan
from subjects import SUBJECTS
from teacher import HOUSE_RULES
from teacher import exercises as graded_exercises

_TEXTURES = [(2, 1), (2, 2), (2, 3), (2, 4), (2, 5), (3, 1), (3, 3), (3, 5), (4, 1), (4, 2), (4, 5)]
"""Voices and species."""
_TEXTURES_FROM_PYTHON = [(2, 1), (2, 5), (3, 3)]
_SUSPENSIONS = "suspension(_, N, _, 7-6)"


def _alike(name, fresh, **more):
    """Its warm-up is one more run of the same kind."""
    return Case(name, fresh, cache(fresh), **more)


def _sized(name, make, sizes, unit, **more):
    """A case for each size. A run of the first size is the warm-up."""
    warm_up = cache(partial(make, sizes[0]))
    for size in sizes:
        yield Case(f"{name}, {size:,} {unit}", partial(make, size), warm_up, **more)


def _growing(name, make, sizes, warm_up_size=20, ways=WAYS):
    warm_up = cache(partial(make, warm_up_size))
    for bars in sizes:
        yield Case(f"{name}, {bars:,} bars", partial(make, bars), warm_up, ways, series=name, bars=bars)


def _second_voice(inputs, voices):
    """A cantus for voice 2. Around a low one, the baseline gives four voices other ranges."""
    return inputs.cantus(final=inputs.random.choice(("C4", "D4", "E4", "A3")) if voices > 3 else None)


def commands(inputs):
    """solve, count and why-not on a new cantus of 11 bars, once the texture has been solved on another"""

    def fresh(command, voices, species, **options):
        return run_of(
            command, _second_voice(inputs, voices), voices=voices, species=species, cantus_voice=2, **options
        )

    for texture in _TEXTURES:
        name, warm_up = "{} voices, species {}".format(*texture), cache(partial(fresh, "solve", *texture))
        ways = WAYS if texture in _TEXTURES_FROM_PYTHON else (COMMAND,)
        yield Case(f"solve, {name}", partial(fresh, "solve", *texture), warm_up, ways)
        if texture[0] < 4 or texture[1] == 1:
            yield Case(f"count, {name}", partial(fresh, "count", *texture), warm_up, ways)
        if texture[0] == 2 or texture == (3, 1):
            yield Case(f"why-not, {name}", partial(fresh, "why-not", *texture, bar=5), warm_up, ways)


def exercise(inputs):
    """one exercise of 11 bars"""

    def faulty(command, extension, species=1):
        (score,) = inputs.exercises(1, species=species)
        return run_of(command, inputs.saved(inputs.faulty(score, 0.15), extension))

    def query():
        return run_of(
            "query", "together(A, B), leap(B, _)", score=faulty("", ".txt")[0].arguments[0], count=True
        )

    yield _alike("query, no score", partial(run_of, "query", "interval(d4, X, p5)", count=True), repeats=5)
    yield _alike("query", query, repeats=5)
    yield _alike("check, text", partial(faulty, "check", ".txt"), repeats=5)
    yield _alike("check, MusicXML, species 5", partial(faulty, "check", ".musicxml", 5), repeats=5)
    yield _alike("repair", partial(faulty, "repair", ".txt"))


def editing(inputs):
    """fifth species in a warm process, after one given note has changed"""

    def session(calls):
        """Gives runs on one cantus, each with another first note in bar 4 than the last."""

        @cache
        def scores():
            while True:
                cantus = inputs.cantus()
                candidates = discant.why_not(cantus, 4, beat=1, species=5)
                texts = [f"? | ? | ? | {each.pitch}/2 ?/2 {'| ? ' * 7}; {cantus}" for each in candidates]
                if len(solvable := [text for text in texts if discant.count(text, species=5)]) > 3:
                    return solvable[:2], cycle(solvable[2:])

        return (
            lambda: calls(next(scores()[1])),
            lambda: [call for score in scores()[0] for call in calls(score)],
        )

    def count_and_best(score):
        return run_of("count", score, species=5) + run_of("solve", score, species=5, top=1)

    def alternatives(score):
        return run_of("why-not", score, species=5, bar=7)

    yield Case("count and the best completion", *session(count_and_best), (PYTHON,), repeats=4)
    yield Case("all alternatives for a bar", *session(alternatives), (PYTHON,), repeats=2)


def florid(inputs):
    """several voices in fifth species, and many voices in first"""

    def case(name, cantus, voices, species, time_limit=0, **options):
        options |= {"voices": voices, "species": ",".join([str(species)] * (voices - 1)), "cantus_voice": 2}
        options |= {"time_limit": time_limit} if time_limit else {}
        warm_up = partial(run_of, "solve", "fux_ionian", species=species)
        fresh = lambda: run_of("solve", cantus or _second_voice(inputs, voices), top=1, **options)  # noqa: E731
        return Case(name, fresh, warm_up, (COMMAND,), time_needed=time_limit)

    yield case("3 voices, 2 florid, proved", None, 3, 5, prove=True)
    yield case("4 voices, 3 florid, in 3 s", None, 4, 5, 3)
    yield case("4 voices, 3 florid, fux_dorian in 12 s", "fux_dorian", 4, 5, 12)
    yield case("5 voices, 4 florid, in 30 s", None, 5, 5, 30)
    yield case("6 voices, species 1", None, 6, 1)
    yield case("8 voices, species 1", None, 8, 1)


def growth(inputs):
    """100 and 1,000 bars"""

    def on_cantus(command, bars, **options):
        return run_of(command, inputs.written(inputs.long_cantus(bars)), species=2, **options)

    def on_piece(command, bars):
        return run_of(command, inputs.saved(inputs.faulty(inputs.long_piece(bars), 0.02)))

    def compose(bars):
        spans = [f"span(a, {first}, {first + 3})." for first in (1, 9)]
        ends = [f"phrase_end({bar})." for bar in range(4, bars, 4)]
        form = inputs.written("\n".join([f"bars({bars}).", *spans, *ends]), ".pl")
        return run_of("compose", template=form, seed=inputs.seed())

    makers = {
        "count": partial(on_cantus, "count"),
        "solve": partial(on_cantus, "solve", top=1),
        "why-not": partial(on_cantus, "why-not", bar=15),
        "repair": partial(on_piece, "repair"),
        "check": partial(on_piece, "check"),
        "compose": compose,
    }
    for name, make in makers.items():
        yield from _growing(name, make, (100, 1000), ways=(COMMAND,))


def checking(inputs):
    """check, up to the limits of a score"""

    def check(voices, rules, faults, bars):
        return run_of(
            "check", inputs.saved(inputs.faulty(inputs.long_piece(bars, voices), faults)), rules=rules
        )

    for voices, rules, faults in [(2, "fux", 0), (2, "fux", 0.5), (4, "fux", 0)]:
        name = f"{voices} voices, {rules}{', many findings' * bool(faults)}"
        sizes = (1000, 3000, 10_000) if (voices, faults) == (2, 0) else (1000, 10_000)
        yield from _growing(name, partial(check, voices, rules, faults), sizes, ways=(COMMAND,))


def folders(inputs):
    """folders of exercises and corpora, in files that have not been read before"""

    def check(files, **options):
        scores = [score for species in range(1, 6) for score in inputs.exercises(files // 5, species=species)]
        return run_of(
            "check", inputs.folder_of([inputs.faulty(s, 0.1) for s in scores], ".musicxml"), **options
        )

    def query(files):
        return run_of(
            "query", _SUSPENSIONS, score=inputs.corpus_folder("palestrina", ".krn", files), count=True
        )

    def train(files):
        return run_of("train", inputs.corpus_folder("palestrina", ".krn", files))

    few = cache(partial(check, 5))
    yield Case("check, 100 MusicXML files", partial(check, 100), few, repeats=3)
    yield Case("the same, with pages", lambda: check(100, output=inputs.output("/")), few, (COMMAND,))
    yield from _sized("query of Palestrina", query, (3, 100), "files")
    again = cache(partial(query, 100))
    yield Case("query of Palestrina, 100 cached files", again, again, (COMMAND,))
    yield Case("train, 100 files", partial(train, 100), partial(train, 3), (COMMAND,))


def files(inputs):
    """convert, from each format to JSON and from text to each format"""

    def piece(bars):
        return inputs.long_piece(bars, species=5)

    def reading(extension, bars):
        return run_of("convert", inputs.saved(piece(bars), extension), inputs.output(".json"))

    def writing(extension, bars):
        return run_of("convert", inputs.saved(piece(bars)), inputs.output(extension))

    def from_corpus(composer, extension):
        return run_of("convert", inputs.corpus_file(composer, extension), inputs.output(".json"))

    for extension in (".txt", ".musicxml", ".mid"):
        yield from _sized(f"read {extension}", partial(reading, extension), (10, 1000), "bars")
    for composer, extension in (("bach", ".mxl"), ("palestrina", ".krn"), ("ryansMammoth", ".abc")):
        yield _alike(f"read {extension}, {composer}", partial(from_corpus, composer, extension), repeats=3)
    for extension in (".musicxml", ".mid"):
        yield from _sized(f"write {extension}", partial(writing, extension), (10, 1000), "bars")


def pages(inputs):
    """engraved pages"""

    def check(bars):
        score = inputs.faulty(inputs.long_piece(bars, species=5), 0.1)
        return run_of("check", inputs.saved(score), output=inputs.output(".html"))

    def picture():
        return run_of("convert", inputs.saved(inputs.long_piece(10, species=5)), inputs.output(".png"))

    yield from _sized("check", check, (10, 300), "bars")
    yield _alike("solve", lambda: run_of("solve", inputs.cantus(), species=2, output=inputs.output(".html")))
    yield _alike("convert to PNG", picture)


def fugues(inputs):
    """a fugue in three voices"""

    def on_subject():
        key, metre, notes, _ = SUBJECTS[inputs.random.choice((1, 2))]
        return run_of("fugue", subject=notes, key=key, meter=metre, seed=inputs.seed())

    def evolved():
        return run_of("fugue", seed=inputs.seed())

    warm_up = cache(evolved)
    yield Case("on an evolved subject", evolved, warm_up)
    yield Case("on a subject of Bach's", on_subject, warm_up, (COMMAND,))


def pieces(inputs):
    """patterns, compose, chant and vary"""

    def patterns(composer, extension):
        return run_of("patterns", inputs.corpus_file(composer, extension))

    def chant(notes):
        plan = random_plan(inputs.random, notes, patterns=2, fixed=notes // 50)
        return run_of("chant", inputs.written(plan.text, ".pl"), sample=notes // 4, seed=inputs.seed())

    def vary(bars):
        return run_of("vary", inputs.tune(bars), toward=inputs.tune(bars), generations=30, seed=inputs.seed())

    yield _alike("patterns, a chorale", partial(patterns, "bach", ".mxl"))
    yield _alike("patterns, Palestrina", partial(patterns, "palestrina", ".krn"))
    yield _alike("compose, a chorale", lambda: run_of("compose", template="aaba", seed=inputs.seed()))
    yield from _sized("chant", chant, (100, 800), "notes")
    yield from _sized("vary", vary, (4, 12), "bars")


def learning(inputs):
    """learn, from good and bad exercises"""

    def learn(each):
        (teacher := inputs.path()).mkdir()
        house = inputs.random.choice(list(HOUSE_RULES))
        good, bad = (
            inputs.folder_of(own, ".txt") for own in graded_exercises(teacher, house, each, inputs.seed())
        )
        return run_of("learn", good=good, bad=bad)

    yield from _sized("learn", learn, (10, 100), "of each")


GROUPS = {
    group.__name__: group
    for group in (
        commands,
        exercise,
        editing,
        florid,
        growth,
        checking,
        folders,
        files,
        pages,
        fugues,
        pieces,
        learning,
    )
}
