"""gabc against gregorio's reading of it, and gabc written again."""

import random
from dataclasses import replace

import pytest

import discant
from discant import InputError
from discant.formats.chant.writers import to_gabc
from discant.formats.engraving.appearance import PLAIN
from discant.formats.text.reader import parse_score
from gregorio import gregorio, places
from reading import CASES, case, pitches, read, survives_damage
from thoroughness import sampled

RICH = """name: Two
lines;;
% a comment
mode: 8;
nabc-lines: 1;
%%
(cb3) <sp>V/</sp>. Al(g_[oh:h]hv.|vi|ixiG'F~)<b>le</b>[praise](g/!h@i) *(;) % (f)
<v>(50%)</v>lu(z0 f3 gss<nlba>h#h</nlba>)<alt>a(b)</alt>$(ia(g+ f.) (::)
"""
SIGNS = "g h i G H gv gvv gvvv gV gs gss gsss gv.v gs<s gw go gq gr gR g~ g< g> g. g.. g_ g' g_0 g.1 gr1 -g @g {g} ix iy g# / // /0 /[2] g!h , ; ;3 : :: ` ^ z Z z0 g+ c3 cb4 f3 c4@c2 <nlba>g</nlba> g[oh:h] g[cs:f] g[alt:a]"


def gabc(body):
    return read(f"name: x;\n%%\n{body}", ".gabc")


def test_the_cases():
    assert pitches(case("double_clef.gabc")) == "F4 G4 A4"
    assert pitches(case("tags.gabc")) == "G4 A4"


def test_random_signs_give_the_notes_that_gregorio_finds():
    for seed in sampled(range(400), 40):
        chance = random.Random(seed)
        groups = (f"a(g {' '.join(chance.choices(SIGNS.split(), k=4))})" for _ in range(15))
        text = f"name: x;\n%%\n(c4) {' '.join(groups)}\n"
        assert places(read(text, ".gabc")) == gregorio(text)[0], text


def test_headers_markup_and_neumes_of_other_kinds():
    score = read(RICH, ".gabc")
    assert (score.title, score.key_hint) == ("Two lines", "G mixolydian")
    assert pitches(score) == "Bb4 C5 Db5 Bb4 A4 Bb4 C5 Db5 E4 E4 F#4 D4"
    assert score.underlay.text == "Al-le lu-(ia"


def test_a_flat_before_the_first_note_of_a_word_holds_in_it():
    assert pitches(gabc("(c4) a(g) b(ix)c(i) d(i) (ix) e(i)")) == "G4 Bb4 B4 Bb4"


def test_gabc_to_gabc_keeps_everything(tmp_path):
    discant.convert(CASES / "kyrie.gabc", tmp_path / "x.gabc")
    assert (tmp_path / "x.gabc").read_text() == (CASES / "kyrie.gabc").read_text()


def test_a_chant_that_was_changed_is_written_anew():
    score = gabc("(c4) a(g.) (,) b(h)")
    for changed in replace(score, voices=parse_score("F4 G4").voices), replace(score, title="y"):
        again = read(to_gabc(changed, PLAIN), ".gabc")
        assert (pitches(again), again.title) == (pitches(changed), changed.title)


def test_a_double_sharp_is_not_written_as_a_sharp():
    with pytest.raises(InputError, match="gabc has no F##4"):
        to_gabc(parse_score("F##4"), PLAIN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: x;\n(c4) a(g)", "a line with %%"),
        ("%%\n(c4)\na(g&h)", "line 3: '&' is not gabc"),
        ("%%\n(c4) a(g|vi)", "nabc-lines"),
        ("%%\n(c4) a(" + "gvvv" * 17_000 + "&)", "50,000 notes"),
    ],
    ids=range(4),
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, ".gabc")


def test_damage():
    assert survives_damage(".gabc", RICH)
