"""Whatever is solved, saved or pasted, is checked under the setting that it was solved in."""

from random import Random

import pytest

import discant
from places import ROOT
from thoroughness import sampled

CASES = ROOT / "tests/cases/solving"
FORMATS = (".txt", ".musicxml", ".mxl", ".mid")

# Each rule reads one part of the setting, so a score that is settled otherwise costs otherwise.
SENSITIVE = r"""
forbid(outside, [N]) :- counterpoint(N), \+ in_scale(N), \+ ficta(N, _).
forbid(too_high, [N]) :- counterpoint(N), voice(N, V), range(V, _, Top), direction(Top, N, up).
prefer(tonic, 1, [N]) :- counterpoint(N), degree(N, 1, 0).
avoid(downbeat, 0.5, [N]) :- strong(N).
avoid(late, Cost, [N]) :- bar(N, Bar), bars(Bars), Cost is Bar / 8 + Bars / 16.
avoid(firm, 0.25, [N]) :- cantus(N).
avoid(kind, Cost, [N]) :- counterpoint(N), voice(N, V), species(V, S), Cost is S / 8 + V / 16.
prefer(third, 1, [L, U]) :- together(L, U), simple_interval(L, U, maj3).
"""
DIRECTIVES = ["", "", ":- metre(3/4).", ":- range(c4, g4).", ":- scale([c, d, fs, gs]).", ":- tonal.", ":- species_counterpoint."]  # fmt: skip
CANTUS = ["D4 F4 E4 D4", "G3 Bb3 A3 G3", "A3 C4 B3 A3", "E4 G4 F#4 E4", "C4 E4 D4 C4", "F3 A3 G3 F3", "Eb4 G4 F4 Eb4"]  # fmt: skip
KEYS = ["C minor", "F# minor", "Db major", "E phrygian", "A minor", "G mixolydian"]


def species_exercise(random):
    cantus, options = random.choice(CANTUS), {"rules": random.choice(["fux", "fux", "palestrina"])}
    options["species"] = random.randint(1, 5)
    match random.randrange(7):
        case 0:
            options["meter"] = random.choice(["3/4", "2/2", "3/2", "4/2", "2/4"])
        case 1:
            options |= {"voices": 3, "species": 1}
        case 2:
            options["below"] = True
        case 3:
            cantus = f"? ?; {cantus.replace(' ', '/2 ')}/2"
        case 4:
            options |= {"scale": "chromatic", "species": 1}
        case 5:
            cantus = f"? ? ? ?; {cantus}"
            options |= {"cantus_voice": "none", "species": min(options["species"], 2)}
    return cantus, options


def free_music(random, rule_file):
    beats = random.choice([2, 3, 4, 4])
    bars, whole = random.randint(2, 4), {2: "/2", 3: "/2.", 4: "/1"}[beats]
    rests = random.choice(
        ["", "", f":- rhythms([[{beats}], [rest({beats})]]).\navoid(sound, 9, [N]) :- voice(N, 1)."]
    )

    def bar(pitch):
        shapes = [[whole], ["/4"] * beats, *[["/2", "/2"]] * (beats == 4)]
        return " ".join(pitch() + length for length in random.choice(shapes))

    def voice(is_given):
        pitch = (lambda: random.choice("CD") + "4") if is_given else lambda: "?"
        line = " || " if random.random() < 0.15 else " | "
        return line.join(bar(pitch) if is_given or random.random() < 0.5 else "?" for _ in range(bars))

    score = "; ".join([voice(False), *[voice(random.random() < 0.6)] * (random.random() < 0.8)])
    options = {
        "rules": rule_file("\n".join([random.choice(DIRECTIVES), rests, SENSITIVE])),
        "meter": f"{beats}/4",
    }
    extras = [{}, {}, {"key": random.choice(KEYS)}, {"range": "C3:C4"}, {"scale": "C D Eb F#"}, {"cantus_voice": "none"}]  # fmt: skip
    return score, options | random.choice(extras)


def copies(solution, folder):
    yield "pasted", str(solution)
    for extension in FORMATS:
        discant.write_score(solution.score, folder / f"solved{extension}")
        yield extension, folder / f"solved{extension}"


@pytest.mark.parametrize("seed", sampled(range(400), 11))
@pytest.mark.one_in(2)
def test_what_is_solved_passes_check_at_its_cost(seed, rule_file, tmp_path):
    for attempt in range(20):
        random = Random(100 * seed + attempt)
        score, options = free_music(random, rule_file) if seed % 4 else species_exercise(random)
        try:
            result = discant.solve(score, sample=1, seed=seed, model=None, **options)
        except discant.InputError:
            continue
        if result.solutions and result.solutions[0].score.placed_notes():
            break
    (solution,), solved = result.solutions, result.setting
    for name, copy in copies(solution, tmp_path):
        report = discant.check(copy, rules=options["rules"])
        found = report.setting
        assert (report.errors, report.cost) == ([], pytest.approx(solution.cost, abs=0.002)), (
            name,
            score,
            options,
        )
        assert (found.key, found.cantus_voice, found.species) == (
            solved.key,
            solved.cantus_voice,
            solved.species,
        )
        assert report.score.placed_notes() == solution.score.placed_notes()


def test_a_voice_of_unknowns_is_no_cantus_and_keeps_to_the_range():
    options = {"rules": "none", "scale": "C D", "range": "C4:D4"}
    assert discant.count("?/1 ?/1; ?/1 ?/1", **options) == 16
    assert discant.count("?/1 ?/1; cantus: ?/1 ?/1", **options) == 16
    assert discant.solve("? ? ?; ? ? ?", top=1).setting.cantus_voice is None


def test_a_cantus_with_one_open_note_is_still_the_cantus():
    assert discant.solve("? ? ? ?; D4 F4 ? D4", top=1).setting.cantus_voice == 2


def test_halves_in_another_voice_do_not_move_the_downbeats(command, tmp_path):
    rules, saved = ("--rules", CASES / "downbeats.pl"), tmp_path / "o.txt"
    assert command("solve", "?/4 ?/4 ?/4 ?/4 | ?/4 ?/4 ?/4 ?/4; ? | ?", *rules, "-o", saved)[0] == 0
    assert command("check", saved, *rules)[0] == 0


@pytest.mark.parametrize("options", [{}, {"meter": "4/4"}])
def test_a_stated_metre_stands_outside_the_species(options):
    score = discant.solve(CASES / "rebar.txt", rules=CASES / "rebar.pl", top=1, **options).solutions[0].score
    assert (str(score.metre), score.bars) == ("4/4", 3)
    assert [str(note.pitch) for note in score.voices[0].notes] == ["E4"] * 8 + ["G4"] * 4


def test_the_whole_output_can_be_pasted(command):
    _, output, _ = command("solve", "D4 F4 E4 D4", "--meter", "3/4", "--top", 1)
    assert "metre: 3/4" in output
    assert command("check", output)[0] == 0


def test_no_cantus_can_be_asked_for(command):
    _, output, _ = command("check", "A4 C5 C#5 D5; D4 F4 E4 D4", "--cantus-voice", "None")
    assert output.startswith("score: D dorian, species 1,1, no cantus")
    status, _, complaint = command("check", "A4; D4", "--cantus-voice", "top")
    assert (status, "a number, counted from 1 at the top, or none" in complaint) == (2, True)
