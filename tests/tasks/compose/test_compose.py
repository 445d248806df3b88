import json
import math
from collections import Counter
from fractions import Fraction
from itertools import groupby

import numpy as np
import pytest

import composed
import discant
from discant.clock import Clock
from discant.formats.text.writer import score_text
from discant.music.keys import Key
from discant.music.playing import played_out
from discant.music.score import COMMON_TIME, Metre
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.tasks.compose.bridging import RUN, Bridges, Gap
from discant.tasks.compose.chain import EXACT, SIMILAR, Chain, LastChord, Model
from discant.tasks.compose.corpus_loading import load_corpus
from discant.tasks.compose.draft import Draft
from discant.tasks.compose.joins import Placed
from discant.tasks.compose.layout import Layout
from discant.tasks.compose.penalties import Penalties
from discant.tasks.compose.preferences import Preferences
from discant.tasks.compose.slices import TICKS
from discant.templates.form.form import Form, Span

BAR = 4 * TICKS
SHORT = "bars(4). upbeat(1). key(g, major). phrase_end(2:3, 1).\n"


def scores_of(folder, without=()):
    paths = (path for path in sorted(folder.iterdir()) if path.name not in without)
    return [played_out(discant.read_scores(path, whole=True, cached=True)[0]) for path in paths]


def model_of(folder, metre, rules="none"):
    setting = load_corpus(folder), Key.parse("G major"), metre
    with prolog() as worker:
        return Model(*setting, Preferences(worker, load_rules(worker, rules), *setting))


def chain_of(folder, metre, backoff):
    return Chain(model_of(folder, metre), backoff, set(), LastChord(0, BAR))


def draft_with_repeats(folder, *bars):
    """Of nine bars. Those given, counted from 0, hold the same music, and are segment 0."""
    form = Form(
        COMMON_TIME, Fraction(36), spans=[Span("a", Fraction(4 * n), Fraction(4 * n + 4)) for n in bars]
    )
    return Draft(
        Layout(form, model_of(folder, COMMON_TIME)), Penalties(), np.random.default_rng(0), Clock(None)
    )


def test_copies_in_equal_surroundings_are_weighed_once(corpus):
    draft = draft_with_repeats(corpus, 0, 3, 6)
    assert list(draft.distinct_copies(0, 0, BAR)) == [0, 3 * BAR]
    before_the_third = Placed(6 * BAR - TICKS, TICKS, row=0, shift=0, holds=False)
    draft.written[draft.layout.copy_at(before_the_third.time)[0]] = [before_the_third]
    assert list(draft.distinct_copies(0, 0, BAR)) == [0, 3 * BAR, 6 * BAR]


def test_a_rule_file_changes_the_density(corpus, rule_file):
    def notes_in_a_step(factor):
        model = model_of(corpus, COMMON_TIME, rule_file(f"density_factor({factor})."))
        chain, _, weights = Layout(Form(COMMON_TIME, Fraction(16)), model).chain(EXACT)
        return np.average(chain.notes, weights=weights)

    assert notes_in_a_step(0.5) + 0.5 < notes_in_a_step(2)


def test_a_stubborn_fault_clears_the_neighbours_of_every_copy(corpus):
    draft = draft_with_repeats(corpus, 2, 6)
    draft.complete()

    def is_written(time):
        return any(each.time <= time < each.time + each.length for each in draft.slices())

    draft.erase(2 * BAR - TICKS, 2 * BAR + TICKS)
    assert (is_written(2 * BAR - 1), is_written(6 * BAR - 1)) == (False, True)
    assert draft.erase_around_copies(0, [2 * BAR], TICKS)
    assert not is_written(6 * BAR - 1)


def test_six_four_has_two_pulses_and_borrows_no_step_from_common_time(corpus):
    six_four, five_four = (chain_of(corpus, Metre(beats, 4), SIMILAR) for beats in (6, 5))
    assert six_four.prefers.pulses[604] == 3 * TICKS
    assert six_four.stops.all() and not five_four.stops.all()


@pytest.mark.thorough
def test_a_chorale_in_the_form_of_another(corpus):
    result = discant.compose(corpus=corpus, like="music21:bach/bwv180.7", key="Eb", seed=1)
    (piece,) = result.solutions
    assert [(s.name, s.start, s.end) for s in result.form.spans] == [("a", 0, 20), ("a", 20, 40), ("b", 14, 20), ("b", 34, 40), ("b", 72, 78)]  # fmt: skip
    assert composed.repeats_exactly(piece.score, result.form.spans)
    assert composed.is_four_part(piece.score)
    assert [sum(note.duration for note in voice.notes) for voice in piece.score.voices] == [80] * 4
    roots = composed.cadence_roots(piece.score)
    assert (len(roots), None in roots, roots[-1]) == (8, False, 3)
    assert composed.parallels(piece.score)[0] == 0
    assert discant.check(piece.score, rules="chorale").errors == []

    bach = scores_of(corpus)
    pairs, passages = ({run for score in bach for run in composed.runs(score, n)} for n in (2, 5))
    joins = zip(piece.states[1:], composed.runs(piece.score, 2), strict=True)
    assert [state for state, run in joins if state.seen and run not in pairs] == []
    assert sum(state.seen for state in piece.states) > 0.7 * len(piece.states)
    assert not passages & set(composed.runs(piece.score, 5))
    assert max(len(list(run)) for _, run in groupby(state.source for state in piece.states)) <= 4

    others = [score for score in bach if len(score.voices) == 4]
    for bar in (0, 11):
        best = composed.cardinality(piece.score, bar, 2, others)
        assert piece.originality[2][bar].score == pytest.approx(best, abs=0.001)


def test_a_repeated_phrase_that_ends_the_piece_closes_as_pieces_do(corpus, rule_file):
    form = rule_file("bars(6). key(g, major). span(a, 2, 3). span(a, 5, 6). phrase_end(3:3, 2).", "form.pl")
    silent = rule_file("forbid(never, [N]) :- pitch(N, c8).")
    pieces = discant.compose(corpus=corpus, template=form, rules=silent, sample=6).solutions
    assert [piece.score.voices[3].notes[-1].pitch.name for piece in pieces] == ["G"] * 6


def test_a_gap_weighs_every_path_and_draws_in_proportion(corpus):
    chain = chain_of(corpus, COMMON_TIME, EXACT)
    leaving = {}
    for step in np.flatnonzero(~chain.stops).tolist():
        leaving.setdefault(chain.exact.source[step], []).append(step)
    start = max(leaving, key=lambda state: len(leaving[state]) * (chain.beat[leaving[state][0]] == 48))
    paths = {}

    def walk(path, time):
        if len(path) > RUN and len({chain.piece[step] for step in path[-RUN - 1 :]}) == 1:
            return
        if time == 120:
            paths[path] = math.prod(chain.weight[step] for step in path)
        for step in leaving.get(chain.exact.target[path[-1]] if path else start, ()) if time < 120 else ():
            walk((*path, step), time + chain.length[step])

    walk((), 48)
    gap = Gap(48, 120, lambda _, steps: chain.weight[steps], 1.0 * (chain.exact.source == start), 1.0 * ~chain.stops)  # fmt: skip
    bridges, random, total = Bridges(chain, gap), np.random.default_rng(0), sum(paths.values())
    assert len(paths) > 20
    assert bridges.log_weight == pytest.approx(math.log(total))
    drawn = Counter(tuple(step for _, step in bridges.draw(random, lambda _: True)) for _ in range(1500))
    assert set(drawn) <= set(paths)
    assert max(abs(drawn[path] / 1500 - weight / total) for path, weight in paths.items()) < 0.03


def test_a_transposed_span_and_the_rules_of_a_template(corpus, rule_file):
    text = "bars(6). key(d, major). span(a, 1, 2). span(a, 3, 4, 2).\nforbid(high, [N]) :- voice(N, 1), direction(d5, N, up).\n"
    result = discant.compose(corpus=corpus, template=rule_file(text))
    score = result.solutions[0].score
    assert [span.semitones for span in result.form.spans] == [0, 2]
    assert composed.repeats_exactly(score, result.form.spans)
    assert max(note.pitch.midi for note in score.voices[0].notes) <= 74


def test_the_command_is_repeatable_and_writes_a_page(corpus, rule_file, command, tmp_path):
    line = ("compose", "--corpus", corpus, "--template", rule_file(SHORT + 'title("<b>Hymn</b>").'), "--json")
    first, again = (command(*line, "-o", tmp_path / "page.html")[1] for _ in range(2))
    spaced = json.loads(command(*line, "--states", "spacing", "--sample", 2)[1])
    assert first == again
    assert json.loads(first)["phrase_ends"] == [7, 13]
    assert [each["voices"][3][-1]["pitch"][0] for each in spaced["solutions"]] == ["G", "G"]
    assert spaced["solutions"][0]["cost"] <= spaced["solutions"][1]["cost"]
    page = (tmp_path / "page.html").read_text()
    assert "&lt;b&gt;Hymn" in page
    assert page.count("<polyline") == 6


def test_the_template_piece_is_left_out(corpus):
    result = discant.compose(corpus=corpus, like=corpus / "bwv255.mxl", bars=4)
    assert "bwv255.mxl" not in {state.source for state in result.solutions[0].states}
    assert 0.2 < max(window.score for window in result.template_originality[4]) < 0.9


@pytest.mark.thorough
def test_a_mazurka(corpora, tmp_path):
    (folder := tmp_path / "mazurkas").mkdir()
    for path in sorted(corpora.glob("mazurkas/*.krn"))[:17]:
        (folder / path.name).symlink_to(path)
    result = discant.compose(corpus=folder, like=folder / "007-1-KI-002.krn", bars=16)
    score = result.solutions[0].score
    density, interval, _ = composed.melody_measures(score)
    assert (score.bars, [voice.clef for voice in score.voices]) == (16, ["treble", "bass"])
    assert not result.remarks[:-1]
    assert 7 < density < 13
    assert interval < 5
    assert composed.repeats_exactly(score, result.form.spans)


def test_a_hand_that_holds_a_note_is_written_on_two_lines():
    notes = [("C4", 0, 4), ("E4", 1, 1), ("G4", 1, 1), ("F4", 2, 2)]
    hand = discant.Voice(
        tuple(discant.Note(discant.Pitch.parse(p), Fraction(t), Fraction(d)) for p, t, d in notes)
    )
    assert score_text(discant.Score((hand,), Fraction(4))).splitlines() == [
        "metre: 4/4",
        "C4",
        "r/4 [E4 G4]/4 F4/2",
    ]


def test_a_last_chord_in_a_transposed_span_is_the_tonic(corpus, rule_file):
    template = rule_file("bars(4). metre(2/2). key(g, major). span(a, 1, 2). span(a, 3, 4, -5).")
    result = discant.compose(corpus=corpus, template=template)
    assert composed.cadence_roots(result.solutions[0].score) == [0, 7]


def test_a_rule_that_no_draft_keeps_is_named(corpus, rule_file, command):
    template = rule_file("bars(2). key(c, major).\nforbid(impossible, [N]) :- voice(N, 1), last_note(N).")
    status, output, complaint = command("compose", "--corpus", corpus, "--template", template, "--json")
    assert (status, json.loads(output)["status"]) == (3, "unknown")
    assert "impossible (bar 2)" in complaint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metre(4/4).", "it has no length"),
        ("bars(8). metre(4/4).\nmetre(3/4).", ":2: mixed metres"),
        ("bars(8). metre(5/8).", "no piece is in 5/8"),
        ("bars(8). span(a, 1, 4).\nspan(a, 5, 7).", ":2: a lasts 12 quarters here and 16 at first"),
        ("bars(8). span(a, 1, 4). span(a, 7, 10).", "outside the piece"),
        ("bars(8). span(a, 1:1, 2:1). span(a, 3:2, 4:2).", "move it by whole bars"),
        ("bars(8). span(a, 1, 4). span(a, 5, 8). span(b, 1, 2). span(b, 5, 6, 7).", "two pitches at once"),
        ("bars(8). span(a, 1, 2). span(a, 3, 4). phrase_end(2:4, 2).", "still held at bar 3"),
        ("bars(8). phrase_end(2:5).", "has no beat 5"),
        ("bars(8). phrase_ends(4).", "Did you mean phrase_end?"),
        ("bars(8). span(a, 1-4).", "write this as span(a, 1, 4)"),
        ("bars(1).", "the first chord would end a phrase"),
        ("bars(100000).", "1 to 1,000 bars"),
    ],
)
def test_impossible_forms_say_what_to_change(corpus, rule_file, text, message):
    with pytest.raises(discant.InputError) as error:
        discant.compose(corpus=corpus, template=rule_file(text))
    assert message in str(error.value)


def test_mixed_metres_and_a_small_corpus(chorales, tmp_path):
    (tmp_path / "few").mkdir()
    for name in ("bwv253.mxl", "bwv255.mxl"):
        (tmp_path / "few" / name).symlink_to(chorales[0] / name)
    with pytest.raises(discant.InputError, match=r"too small: it has 2 pieces in 4/4 and a major key"):
        discant.compose(corpus=tmp_path / "few")
    (tmp_path / "mixed.abc").write_text("X:1\nM:4/4\nL:1/4\nK:C\nCDEF|GABc|[M:3/4]cBA|GFE|\n")
    with pytest.raises(discant.InputError, match=r"mixed metres.*--bars 2"):
        discant.compose(like=tmp_path / "mixed.abc")


def test_a_stale_or_damaged_cache_is_rebuilt(tmp_path):
    (folder := tmp_path / "tunes").mkdir()
    (folder / "one.txt").write_text("E4 D4 C4; C3 G2 C3")
    built = []
    assert load_corpus(folder, progress=built.append).names == ["one.txt"]
    assert len(load_corpus(folder, progress=built.append).bar) == 3
    assert len(built) == 1
    (folder / "one.txt").write_text("E4 F4 D4 C4; C3 F2 G2 C3")
    assert len(load_corpus(folder).bar) == 4
    (path,) = (tmp_path / "cache/discant/corpora").iterdir()
    whole, random = path.read_bytes(), np.random.default_rng(0)
    for place in random.integers(len(whole), size=25):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]):
            path.write_bytes(damaged)
            assert (load_corpus(folder).pitches[:, 0] // 128).tolist() == [64, 65, 62, 60]


@pytest.mark.parametrize("name", ["bwv180.7", "bwv269", "bwv347", "bwv66.6"])
def test_an_extracted_form_reads_back(name, rule_file):
    from discant.prolog.facts import read_facts
    from discant.templates.form.extraction import piece_form
    from discant.templates.form.notation import USAGES, form_from

    source = f"music21:bach/{name}"
    form = piece_form(played_out(discant.read_scores(source, whole=True)[0]), source, None)
    with prolog() as worker:
        facts, _ = read_facts(worker, rule_file(discant.template(source)), USAGES, "none")
    again = form_from(facts, name, COMMON_TIME, overriding=False)
    assert (again.metre, again.length, again.upbeat, again.key) == (form.metre, form.length, form.upbeat, form.key)  # fmt: skip
    assert (again.body.segments, again.body.closes) == (form.body.segments, form.body.closes)
