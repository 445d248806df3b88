"""Our readers against other programs', and against files that are broken."""

import random
import re
import zipfile
from collections import Counter
from fractions import Fraction

import pytest
import verovio
from music21 import converter, corpus

import discant
from notating import FIRST, FOURTH, lines_of, on_own_staves
from noteheads import on_time, own_noteheads, verovio_noteheads


def sounds(score):
    return Counter(
        (note.onset, note.pitch.midi, note.duration) for voice in score.voices for note in voice.notes
    )


def whole(source):
    return discant.read_scores(source, whole=True)[0]


@pytest.mark.parametrize(
    "name", ["006-1-KI-004", "007-1-KI-002", "024-1a-BH-003", "030-1-BH-002", "068-1-Sam-002"]
)
@pytest.mark.one_in(3)
def test_a_mazurka_has_the_noteheads_that_verovio_finds(name, corpora, tmp_path):
    path = corpora / f"mazurkas/{name}.krn"
    mei, theirs = verovio_noteheads(path)
    heads = own_noteheads(path)
    assert on_time(heads, theirs) > 0.98 * len(heads)
    score = whole(path)
    assert sum(n.duration for voice in score.voices for n in voice.notes) == sum(h.duration for h in heads)
    (tmp_path / "x.mei").write_text(mei)
    pitches = [Counter(h.pitch for v in each.voices for h in v.graces) + Counter({n.pitch for v in each.voices for n in v.notes}) for each in (score, whole(tmp_path / "x.mei"))]  # fmt: skip
    assert pitches[0] == pitches[1]


@pytest.mark.parametrize("work", ["palestrina/Agnus_01", "palestrina/Gloria_11", "palestrina/Credo_11_a"])
def test_kern_agrees_with_music21_where_spines_do_not_split(work):
    assert sounds(whole(f"music21:{work}")) == sounds(whole(corpus.parse(work, forceSource=True)))


@pytest.mark.thorough
def test_abc_agrees_with_music21_on_plain_tunes():
    path = corpus.getWork("essenFolksong/test0")
    ours = discant.read_scores(path, whole=True)
    theirs = converter.parse(path, forceSource=True, storePickle=False).scores
    assert len(ours) == len(theirs) > 3
    for own, other, text in zip(
        ours, theirs, path.read_text(errors="replace").split("\nX:")[1:], strict=True
    ):
        if "-^" in text:  # music21 ties F to F sharp
            continue
        expected = [
            (n.pitch.step, n.pitch.octave, Fraction(n.quarterLength))
            for n in other.stripTies().flatten().notes
        ]
        assert [(n.pitch.name[0], n.pitch.octave, n.duration) for n in own.voices[0].notes] == expected


@pytest.mark.parametrize(
    ("abc", "text"),
    [
        ("L:1/1\nV:1\nV:2\nK:C\n[V:1] A|A|\n[V:2] D|F|\n[V:1] ^c|d|]\n[V:2] E|D|]", "A4 A4 C#5 D5; D4 F4 E4 D4"),
        ("L:1/2\nK:Ddor\nV:S\nz A-|A d-|\nV:T clef=treble-8\nd2|f2|\nV:S\nd ^c|d2||\nV:T\ne2|d2||", "r/2 A4/2~ A4/2 D5/2~ D5/2 C#5/2 D5; D4 F4 E4 D4"),
        ("L:1/4\nK:Gm\nB =B B b | B ^F2 F- | F F z2", "Bb4/4 B4/4 B4/4 B5/4 Bb4/4 F#4/2 F#4/4~ F#4/4 F4/4"),
        ('L:1/8\nK:D\n"Am"!trill!A>B c<d (3efg .A,/B,/ C\'  % a comment\nw: la la', "A4/8. B4/16 C#5/16 D5/8. E5/12 F#5/12 G5/12 A3/16 B3/16 C#5/8"),
        ("L:1/1\n%%score [2 1]\nK:C\nV:1\nD|F|\nV:2\nA|A|", "A4 A4; D4 F4"),
        ("L:1/1\nK:C\n[DA]|[FA]|[E^c]|[Dd]|", "A4 A4 C#5 D5; D4 F4 E4 D4"),
        ("L:1/1\nK:C\nA & D|A & F|[L:1/2] B^c & E2|d2 & D2|", "A4 A4 B4/2 C#5/2 D5; D4 F4 E4 D4"),
        ("L:1/1\nV:1 transpose=-2\nK:C\nB|Z2|[K:E] d|e|", "A4 r r C#5 D5"),
    ],
)  # fmt: skip
def test_abc(abc, text, tmp_path):
    (tmp_path / "x.abc").write_bytes(f"X:1\nT:\xdcbung\nM:4/4\n{abc}\n".replace("\n", "\r\n").encode())
    assert lines_of(tmp_path / "x.abc") == lines_of(text)


def test_mei_without_performed_accidentals(tmp_path):
    notes = ['<note pname="b" oct="4" dur="2"/><note pname="c" oct="5" dur="4" accid="s"/><note pname="c" oct="5" dur="4" tie="i"/>',
             '<note pname="c" oct="5" dur="2" tie="t"/><app><lem><note pname="c" oct="5" dur="2"/></lem><rdg><rest dur="2"/></rdg></app>']  # fmt: skip
    bars = "".join(f"<measure><staff n='1'><layer>{bar}</layer></staff></measure>" for bar in notes)
    (tmp_path / "x.mei").write_text(
        "<mei xmlns='http://www.music-encoding.org/ns/mei'><music><body><mdiv><score><scoreDef key.sig='1f' meter.count='2' "
        f"meter.unit='2'><staffGrp><staffDef n='1'/></staffGrp></scoreDef><section>{bars}</section></score></mdiv></body></music></mei>"
    )
    assert lines_of(tmp_path / "x.mei") == lines_of("Bb4/2 C#5/4 C#5/2. C5/2")


def test_an_upbeat_is_bar_0_and_repeats_are_not_played_out():
    score, theirs = whole("music21:bach/bwv66.6"), corpus.parse("bach/bwv66.6", forceSource=True)
    rows = discant.query("voice(N, 1), beat(N, Q)", score, rules="none")
    assert [(row["N"].bar, row["Q"]) for row in rows] == [
        (n.measureNumber, n.beat) for n in theirs.parts[0].stripTies().recurse().notes
    ]
    repeating = whole("music21:bach/bwv180.7")
    assert repeating.length == corpus.parse("bach/bwv180.7", forceSource=True).highestTime
    assert "repeat signs are not played out" in repeating.remarks


@pytest.mark.parametrize(("name", "extension"), [("006-1-KI-001", "mxl"), ("017-1-BH-004", "musicxml")])
def test_a_mazurka_survives_conversion(name, extension, corpora, tmp_path):
    score = discant.convert(corpora / f"mazurkas/{name}.krn", tmp_path / f"x.{extension}")
    again = whole(tmp_path / f"x.{extension}")
    assert sounds(again) == sounds(score)
    assert sum(len(v.graces) for v in again.voices) == sum(len(v.graces) for v in score.voices)


def samples(folder):
    for extension in ("musicxml", "mxl", "mid"):
        discant.convert(FOURTH, folder / f"good.{extension}")
    toolkit = verovio.toolkit()
    toolkit.loadFile(str(folder / "good.musicxml"))
    (folder / "good.mei").write_text(toolkit.getMEI())
    (folder / "good.krn").write_text(
        "**kern\t**kern\n*M4/4\t*M4/4\n=1\t=1\n1d\t2r\n.\t[2a\n=2\t=2\n1f\t2a]\n.\t2dd\n==\t==\n*-\t*-\n"
    )
    (folder / "good.abc").write_text(
        "X:1\nM:4/4\nL:1/2\nK:C\nV:1\nz A-|A (3d/c/B/|[Ac]2|]\nV:2\nD2|F2|E2|]\n"
    )
    return {path.suffix: path.read_bytes() for path in folder.glob("good.*")}


def test_broken_files_give_one_line(tmp_path, command):
    good = samples(tmp_path)
    for extension, data in good.items():
        others = [
            other
            for kind, other in good.items()
            if kind != extension and {kind, extension} != {".mei", ".musicxml"}
        ]
        for bad in (
            b"",
            data[: 12 if extension == ".abc" else len(data) * 2 // 3],
            random.Random(0).randbytes(500),
            *others,
        ):
            (path := tmp_path / f"bad{extension}").write_bytes(bad)
            status, output, complaint = command("check", path)
            assert (status, output) == (2, ""), (extension, bad[:30])
            assert re.fullmatch(rf"discant: {re.escape(str(path))}(:\d+)?: .+\n", complaint)


def test_damage_never_raises_anything_but_an_input_error(tmp_path):
    chance, outcomes = random.Random(0), Counter()
    for extension, data in sorted(samples(tmp_path).items()):
        for _ in range(60):
            damaged = bytearray(data)
            digits = [n for n, byte in enumerate(data) if chr(byte).isdigit()]
            for _ in range(chance.randint(1, 3)):
                damaged[chance.choice(digits) if chance.random() < 0.7 else chance.randrange(len(data))] = (
                    chance.choice(b"0019-x \t[")
                )
            (path := tmp_path / f"bad{extension}").write_bytes(damaged)
            try:
                outcomes[type(discant.read_scores(path))] += 1
            except discant.InputError:
                outcomes[discant.InputError] += 1
    assert min(outcomes[list], outcomes[discant.InputError]) > 50


def test_limits(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.mxl", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="s.xml"/></container>')
        archive.writestr("s.xml", " " * 50_000_000)
    (tmp_path / "long.abc").write_text("X:1\nK:C\n" + "ABcd efga|" * 7000)
    (tmp_path / "held.musicxml").write_text(
        on_own_staves(*lines_of(FIRST)).replace("<duration>16<", "<duration>16000000000<", 1)
    )
    (tmp_path / "deep.mei").write_text(
        "<mei><music><score>" + "<section>" * 5000 + "</section>" * 5000 + "</score></music></mei>"
    )
    for name, cause in {
        "bomb.mxl": "unpacks",
        "long.abc": "50,000 notes",
        "held.musicxml": "",
        "deep.mei": "nested",
    }.items():
        with pytest.raises(discant.InputError, match=f"{name}: .*{cause}"):
            discant.read_score(tmp_path / name)
