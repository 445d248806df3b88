"""The workbench's server: editing, answers, files, and never losing work."""

import json
import random

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

import discant
from discant.errors import InputError
from discant.server.workbench.commands import Rights, done
from discant.server.workbench.cursor import Cursor
from discant.server.workbench.drafts import Draft
from discant.server.workbench.work import MOST_STEPS, Work
from workbenches import Client, fetch, workbench

CANTUS = "D4 F4 G4 E4 D4"
LOOP = ":- extends(fux).\nloop :- loop.\nforbid(endless, [N]) :- note(N), loop.\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with workbench(tmp_path_factory.mktemp("data")) as own:
        yield own


@pytest.fixture
def client(server):
    with Client(server.url, pitches=True) as own:
        start(own)
        yield own


def start(client, species="1", rules="fux"):
    assert not client.do(
        "start", kind="cantus", notes=CANTUS, rules=rules, species=species, voices=2, below=False, key=""
    )


def test_answers_follow_each_note_and_agree_with_the_commands(client):
    assert client.answer("count")["count"] == f"{discant.count(CANTUS):,}"
    client.type("AA")
    assert client.answer("count")["count"] == f"{discant.count(f'A4 A4 ? ? ?; {CANTUS}'):,}"
    allowed = {str(each.pitch) for each in discant.why_not(f"A4 A4 ? ? ?; {CANTUS}", 2) if each.completions}
    assert {each["pitch"] for each in client.answer("pitches")["pitches"] if each["count"]} == allowed
    client.do("pitch", pitch="C5")
    assert [each["rule"] for each in client.answer("findings")["findings"]] == ["parallel_fifths"]
    assert client.answer("count")["is_none"]
    assert [(each["rule"], each["place"]) for each in client.answer("reasons")["reasons"]] == [
        ("parallel_fifths", "bars 1-2")
    ]


def test_musescores_keys_write_lengths_ties_rests_and_accidentals(client):
    start(client, "5")
    for action, fields in [
        ("rest", {}), ("letter", {"name": "A"}), ("tie", {}), ("length", {"quarters": "1"}), ("letter", {"name": "B"}),
        ("sign", {"alteration": -1}), ("letter", {"name": "B"}), ("shift", {"by": "semitone", "way": 1}), ("dot", {}),
        ("letter", {"name": "D"}), ("shift", {"by": "octave", "way": -1}),
    ]:  # fmt: skip
        assert not client.do(action, **fields)
    assert client.line() == "r/2 A4/2~ A4/2 Bb4/4 B4/4 D4/4. ?... ? ?"
    client.do("delete")
    assert client.line().endswith("B4/4 ? ? ?")
    client.do("undo")
    client.do("undo")
    client.do("redo")
    assert "D4/4." in client.line()


def test_each_action_writes_a_correct_line_and_is_undone_in_one_step(client):
    client.do("hint")
    assert client.line().count("?") == 4
    assert not client.answer("count")["is_none"]
    hinted = client.line()
    client.do("fill")
    filled = client.line()
    assert discant.check(client.text).errors == [] and filled.startswith(hinted.split()[0])
    client.do("others")
    assert len(client.answer("others")["pictures"]) > 1
    client.do("take", index=0)
    assert client.line() != filled and discant.check(client.text).errors == []
    client.do("undo")
    client.do("select", voice=1, time="8", extends=False)
    client.do("pitch", pitch="A4")
    assert client.answer("findings")["errors"]
    client.do("repair")
    assert discant.check(client.text).errors == []
    for _ in range(3):
        client.do("undo")
    assert client.line() == hinted


def test_only_the_selected_bars_are_filled_and_an_unfinished_line_is_repaired(client):
    client.do("select", voice=1, time="4", extends=False)
    client.do("select", voice=1, time="8", extends=True)
    client.do("fill")
    assert [word == "?" for word in client.line().split()] == [True, False, False, True, True]
    start(client)
    client.type("AC")
    assert "cannot be completed" in client.do("hint")
    assert not client.do("repair")
    assert client.line().startswith("A4") and client.line().endswith("? ? ?")
    assert not client.answer("count")["is_none"]


def test_a_figured_bass_is_realised_and_numerals_are_marked(client):
    assert not client.do(
        "start", kind="harmony", notes="C3/2 D3/2{6} | E3/2{6} G2/2 | C3", rules="harmony", key="C major"
    )
    assert not client.answer("count")["is_none"]
    assert not client.do("fill")
    assert discant.check(client.text).errors == []
    assert not client.do("numerals", text="V")
    assert "wrong_note" in [each["rule"] for each in client.answer("findings")["findings"]]
    assert "cannot read the figure" in client.do("figures", text="6q").lower()


@pytest.mark.thorough
def test_every_example_and_an_empty_staff_open(client, server):
    for name in json.loads(fetch(f"{server.url}beginnings")[1])["examples"]:
        assert not client.do("start", kind="example", name=name)
        assert client.state["title"] == name
        assert "trouble" not in client.answer("findings") | client.answer("count")
    for rules, voices in (("fux", 2), ("harmony", 4), ("melody", 1), ("two_part", 2)):
        assert not client.do(
            "start", kind="empty", rules=rules, voices=voices, bars=3, key="G major", metre="3/4"
        )
        client.type("F")
        assert client.line().startswith("F#")
        assert "trouble" not in client.answer("findings")


def test_switches_are_lines_of_the_rule_file_and_mistakes_have_their_line(client, server, tmp_path):
    client.type("AC")
    for state, severities in (("warning", ["warning"]), ("off", []), ("usual", ["error"]), ("off", [])):
        client.do("switch", rule="parallel_fifths", state=state)
        assert [each["severity"] for each in client.answer("findings")["findings"]] == severities
    (tmp_path / "saved.pl").write_bytes(fetch(f"{server.url}download.pl")[1])
    assert client.answer("count")["count"] == f"{discant.count(client.text, rules=tmp_path / 'saved.pl'):,}"
    client.do("rules", text=":- extends(fux).\n\nforbid(high, [N]) :- nte(N).")
    client.until(lambda: client.answer("rules")["problems"])
    assert [(each["line"], "note/1" in each["message"]) for each in client.answer("rules")["problems"]] == [
        (3, True)
    ]
    client.do("rule_set", name="palestrina")
    assert client.state["rule_file"].startswith(":- extends(palestrina).\n\nforbid(high")


def test_a_query_names_its_notes(client):
    client.type("AD")
    client.do("query", goal="counterpoint(A), next(A, B), leap(A, B)")
    assert [each["notes"] for each in client.answer("query")["answers"]] == [["n1-0-1-a4", "n1-4-1-d5"]]


def test_a_rule_that_loops_does_not_stop_the_typing(client):
    client.do("rules", text=LOOP)
    client.type("AA")
    client.until(lambda: client.answer("picture")["svg"].count('data-note="n1') == 2)
    assert "endless" in client.answer("findings")["trouble"]
    client.do("rules", text=":- extends(fux).")
    assert client.answer("findings")["errors"] == 0


def test_two_tabs_share_the_work(client, server):
    with Client(server.url) as other:
        client.type("A")
        other.do("select", voice=1, time="16", extends=False)
        other.type("D")
        client.type("A")
        assert client.line() == "A4 A4 ? ? D5"


@pytest.mark.parametrize("extension", ["musicxml", "mid", "txt"])
def test_what_is_downloaded_opens_again(client, server, extension):
    client.do("fill")
    line, (_, data) = client.line(), fetch(f"{server.url}download.{extension}")
    start(client, "3")
    assert fetch(f"{server.url}upload?name=mine.{extension}", data)[0] == 204
    assert client.line() == line
    status, reason = fetch(f"{server.url}upload?name=broken.{extension}", b"<nothing")
    assert (status, reason.startswith(b"broken."), client.line()) == (400, True, line)


def test_only_its_own_page_with_the_secret_is_answered(server):
    base, secret = server.url.rstrip("/").rsplit("/", 1)
    assert server.url.startswith("http://127.0.0.1:")
    for path in ("/", "/static/main.js", "/download.txt", f"/{secret[:-1]}/", f"/{secret}"):
        assert fetch(base + path)[0] == 404
    assert fetch(server.url, Host="elsewhere.invalid")[0] == 403
    assert fetch(f"{server.url}upload?name=a.txt", b"C4", Origin="http://elsewhere.invalid")[0] == 403
    assert fetch(f"{server.url}upload?name=a.txt", b"", **{"Content-Length": str(10**9)})[0] == 413
    assert fetch(f"{server.url}static/../api.py")[0] == 404
    with pytest.raises(InvalidStatus):
        Client(server.url, origin="http://elsewhere.invalid")


@pytest.mark.parametrize(
    ("count", "text", "code"), [(2000, "", 1008), (1, "x" * 400_000, 1009)], ids=["many", "long"]
)
def test_too_much_closes_the_connection(server, count, text, code):
    with Client(server.url) as client, pytest.raises(ConnectionClosed) as closed:
        for _ in range(count):
            client.send("deselect", text=text)
        client.until(lambda: False)
    assert closed.value.rcvd is None or closed.value.rcvd.code == code


@pytest.mark.thorough
def test_a_killed_server_keeps_its_address_its_work_and_its_history(tmp_path):
    with workbench(tmp_path, CANTUS) as first, Client(first.url, tab="mine") as client:
        client.type("AAB")
        first.kill()
        first.wait()
    with workbench(tmp_path, CANTUS) as second, Client(second.url, tab="mine", seen=2) as client:
        assert second.url == first.url
        client.do("letter", name="B")  # the page had not heard that this one was seen
        client.type("C")
        assert client.line() == "A4 A4 B4 C5 ?"
        client.do("undo")
        client.do("undo")
        assert client.line() == "A4 A4 ? ? ?"


def test_a_file_that_is_saved_again_is_reloaded_with_the_edits_made_here(tmp_path):
    path = tmp_path / "exercise.musicxml"
    discant.write_score(discant.read_score(f"? ? ? ? ?; cantus: {CANTUS}"), path)
    with workbench(tmp_path, path) as server, Client(server.url) as client:
        client.type("AA")
        discant.write_score(discant.read_score("? ? ? C#5 D5; cantus: D4 F4 A4 E4 D4"), path)
        client.until(lambda: "reloaded" in client.state["remark"])
        assert (client.line(), client.line(2)) == ("A4 A4 ? C#5 D5", "D4 F4 A4 E4 D4")
        path.write_text("<score-partwise")
        client.until(lambda: "not reloaded" in client.state["remark"])
        assert client.line() == "A4 A4 ? C#5 D5"


def test_the_journal_survives_a_cut_line_and_its_own_shortening(tmp_path):
    work = Work(path := tmp_path / "work.jsonl")
    for number in range(5 * MOST_STEPS + 10):
        work.change(Draft("C4", f"% {number}", "."))
    work.step(-1)
    with path.open("a") as file:
        file.write('{"change": {"te')
    again = Work(path)
    again.note(kept=True)
    assert (Work(path).draft, Work(path).can_redo) == (work.draft, True)
    assert len(path.read_text().splitlines()) < 2 * MOST_STEPS
    path.write_text('{"format": "discant-workbench", "version": 2}\n')
    with pytest.raises(InputError, match="a later Discant"):
        Work(path)


@pytest.mark.parametrize("seed", range(6))
def test_no_run_of_commands_crashes_or_lets_a_student_change_the_task(seed):
    chance = random.Random(seed)
    text = chance.choice(
        [
            f"? ? ? ? D5; cantus: {CANTUS}",
            "upbeat: 1; G4/4 | A4/2 B4/2^; ?/4 | ?/2 ?/2; ? | ?; ?/4 | ?/2{6} ?/2",
        ]
    )
    rights = Rights(owns_task=bool(seed % 2))
    draft, cursor = Draft(text, "", ".", text), Cursor()
    values = {
        "name": "ACG", "way": [1, -1], "by": ["note", "bar", "voice", "end", "step", "octave", "semitone"], "voice": [0, 1, 2, 4, 9],
        "time": ["0", "3/2", "5", "400"], "extends": [False, False, True], "line": [-30, 0, 5], "key": [21, 61, 108],
        "quarters": ["1/4", "1", "3", "4", "16"], "alteration": [-2, 0, 1], "text": ["", "6", "V7 I", "G minor", "{"], "two": [True, False],
        "pitch": ["C4", "G9", "x"], "species": [1, 5],
    }  # fmt: skip
    actions = "letter letter letter place midi pitch rest length dot tie shift sign respell delete fermata figures numerals move move select staves add_bar remove_bar key species"
    for _ in range(400):
        command = {"do": chance.choice(actions.split())} | {
            name: chance.choice(own) for name, own in values.items()
        }
        try:
            draft, cursor, _ = done(draft, cursor, command, rights)
        except InputError:
            continue
        for number, voice in enumerate(draft.score.voices if not rights.owns_task else (), 1):
            assert draft.given_notes(number) <= set(voice.notes)
    assert draft.text != text


def test_it_stays_on_this_computer_without_a_class(command):
    status, _, complaint = command("workbench", "--host", "127.0.0.2")
    assert (status, "--host needs --class" in complaint) == (2, True)


def upload(client, name, data):
    assert fetch(f"{client.url}upload?name={name}", data)[0] == 204
    client.do("deselect")


def test_ones_own_draft_is_opened_again_and_repaired(client):
    assert not client.do("species", voice=1, species=2)
    client.type("ADC")
    begun = client.line()
    assert "A4/2 D5/2 C5/2 ?..." in begun
    upload(client, "draft.musicxml", fetch(f"{client.url}download.musicxml")[1])
    assert client.line() == begun
    upload(client, "draft.txt", b"counterpoint: A4 C5 ? ? ? ? ?; cantus: D4 F4 E4 G4 F4 E4 D4")
    assert not client.do("repair")
    assert client.answer("findings")["errors"] == 0


def test_a_file_brings_its_rules_and_an_undone_note_its_length(client):
    assert not client.do("rule_set", name="palestrina")
    upload(
        client, "tune.txt", b"key: G minor; metre: 3/4; upbeat: 1; rules: harmony; D4/4 | G4/2 F#4/4 | G4/2"
    )
    client.type("DD")
    client.do("undo")
    client.type("B")
    assert (client.state["rule_set"], client.line(2).split()[1]) == ("harmony", "Bb3/2")


@pytest.mark.thorough
def test_work_on_another_score_outlasts_a_restart(tmp_path):
    with workbench(tmp_path, "fux_dorian") as server, Client(server.url) as client:
        upload(client, "mine.txt", b"D4 E4 D4")
        client.type("A")
    with workbench(tmp_path, "fux_dorian") as server, Client(server.url) as client:
        assert client.line() == "A4 ? ?"
