"""Nothing that was read, and nothing of anyone else's, is replaced or removed."""

import json
import os
import resource
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import discant
from discant.formats.files import read_text, write_whole
from discant.formats.folders import RECORD, ResultFolder
from discant.formats.inputs import one_job
from discant.parallel import each_of

CANTUS, EXERCISE = "D4 F4 E4 D4", "A4 A4 C#5 D5; D4 F4 E4 D4"
CHANT = 'contour("o-oh-ol").'


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    (tmp_path / "desk").mkdir()
    monkeypatch.chdir(tmp_path / "desk")


def saved(**files):
    for name, text in files.items():
        path = Path(".".join(name.replace("__", "/").rsplit("_", 1)))
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir() if path.name != RECORD)


@pytest.mark.parametrize(
    "arguments",
    [
        "template chant.pl -o base.pl",
        "compose --corpus class -o class/anna.txt",
        "check class -o link.csv",
        "check class/anna.txt --rules rules.pl -o rules.csv",
        "query true --score class -o link.csv",
        "solve class/anna.txt --model model.json -o model.json",
        "repair class/anna.txt -o twin.txt",
        "train class -o link.json",
        "learn --good class --rules rules.pl -o base.pl",
        "learn task -o task/bias.pl",
        "fugue --subject class/anna.txt -o class/../class/anna.txt",
    ],
)
def test_whatever_was_read_is_an_input(arguments, command):
    saved(
        base_pl="forbid(x, [A]) :- note(A), pitch(A, b4).",
        rules_pl=':- extends("base.pl").',
        chant_pl=f':- extends("base.pl").\n{CHANT}',
        class__anna_txt=EXERCISE,
        model_json="{}",
        **dict.fromkeys(["task__bk_pl", "task__bias_pl", "task__exs_pl"], ""),
    )
    for name, target in {
        "link.csv": "class/anna.txt",
        "link.json": "class/anna.txt",
        "rules.csv": "base.pl",
    }.items():
        Path(name).symlink_to(target)
    Path("twin.txt").hardlink_to("class/anna.txt")
    before = everything()
    status, output, complaint = command(*arguments.split())
    assert (status, output, everything()) == (2, "", before)
    assert complaint == f"discant: {arguments.split()[-1]} is an input; write the result to another file\n"


def test_a_corpus_is_an_input_when_the_cache_answers_for_it():
    from discant.tasks.compose.corpus_loading import load_corpus

    saved(tunes__one_txt=EXERCISE)
    for _ in ("built", "cached"):
        with one_job(), pytest.raises(discant.InputError, match="is an input"):
            load_corpus("tunes")
            write_whole(Path("tunes/one.txt"), b"")


def test_what_a_helper_process_reads_is_an_input():
    saved(a_txt=CANTUS, b_txt=CANTUS)
    with one_job():
        list(each_of(discant.read_score, ["a.txt#1", "b.txt#1"], processes=2, worth_a_process=1))
        with pytest.raises(discant.InputError, match="is an input"):
            write_whole(Path("b.txt"), b"")


def test_a_later_call_may_replace_what_an_earlier_one_read():
    saved(mine_txt=CANTUS)
    best = discant.solve("mine.txt", top=1).solutions[0]
    discant.write_score(best.score, "mine.txt")
    assert len(discant.read_score("mine.txt").voices) == 2


def test_a_new_file_with_a_deleted_inputs_number_is_no_input():
    with one_job():
        saved(draft_txt="")
        read_text(Path("draft.txt"))
        Path("draft.txt").unlink()
        for text in (b"first", b"second"):
            write_whole(Path("out.txt"), text)
    assert Path("out.txt").read_text() == "second"


def test_a_made_up_name_spares_a_real_chant(command):
    saved(alleluia_pl=CHANT, lib__alleluia_gabc="name: real;\n%%\n(c4) A(f)")
    before = everything()
    status, _, complaint = command("chant", "alleluia.pl", "-o", "lib/")
    assert (status, everything()) == (2, before)
    assert "lib/alleluia.gabc was there already" in complaint


def test_a_second_run_replaces_only_its_own_results(command):
    def solve(top):
        return command("solve", CANTUS, "--rules", "none", "--min-distance", 0, "--top", top, "-o", "out/")

    saved(**{"out__solution-9_musicxml": "mine", "out__notes_md": "mine"})
    assert solve(5)[0] == 0
    Path("out/solution-5.musicxml").write_text("edited")
    Path("out/solution-1.musicxml").chmod(0o600)
    assert solve(3)[0] == 0
    assert names("out") == ["notes.md", *(f"solution-{n}.musicxml" for n in (1, 2, 3, 5, 9))]
    assert stat.S_IMODE(Path("out/solution-1.musicxml").stat().st_mode) == 0o600
    Path("out/solution-2.musicxml").write_text("edited")
    before = everything()
    status, output, complaint = solve(3)
    assert (status, output, everything()) == (2, "", before)
    assert "solution-2.musicxml has been changed since" in complaint
    assert command("solve", "? ? G4 ?; D4 F4 E4 D4", "--top", 1, "-o", "out/")[0] == 1
    assert names("out") == ["notes.md", *(f"solution-{n}.musicxml" for n in (2, 5, 9))]


def test_the_page_of_a_student_who_is_gone_goes(command):
    saved(class__anna_txt=EXERCISE, class__ben_txt=EXERCISE)
    command("check", "class", "-o", "class/")
    Path("class/ben.txt").unlink()
    files = json.loads(command("check", "class", "-o", "class/", "--json")[1])["files"]
    assert [each["file"] for each in files] == ["class/anna.txt"]
    assert names("class") == ["anna.html", "anna.txt", "gradebook.csv", "index.html"]


def test_chants_of_other_templates_are_not_stale(command):
    saved(mass__kyrie_pl=CHANT, mass__gloria_pl=CHANT, hymn_pl=CHANT)
    command("chant", "mass", "--together", "-o", "out/")
    command("chant", "hymn.pl", "-o", "out/")
    assert names("out") == ["gloria.gabc", "hymn.gabc", "kyrie.gabc"]
    Path("mass/kyrie.pl").unlink()
    Path("mass/gloria.pl").rename("mass/credo.pl")
    command("chant", "mass", "-o", "out/")
    assert names("out") == ["credo.gabc", "hymn.gabc"]


def renew(*own):
    with ResultFolder(Path("out"), "trial").renewed() as drafts:
        for name in own:
            write_whole(drafts / name, b"result")


def test_an_earlier_result_that_was_read_is_kept():
    renew("a", "b")
    with one_job():
        read_text(Path("out/b"))
        renew("a")
        assert names("out") == ["a", "b"]
        with pytest.raises(discant.InputError, match="is an input"):
            renew("b")


def test_a_run_that_fails_leaves_the_earlier_results():
    renew("a", "b")
    before = everything()
    with pytest.raises(discant.InputError, match=r"cannot write out/a/b: Not a directory"):
        renew("a", "a/b")
    assert everything() == before


def test_a_record_never_leads_out_of_its_folder():
    renew("a")
    saved(outside_txt="result")
    Path("out/link").symlink_to("../outside.txt")
    record = json.loads(Path("out", RECORD).read_text())
    files = record["runs"][0]["files"]
    files |= dict.fromkeys(["../outside.txt", "link"], files["a"])
    Path("out", RECORD).write_text(json.dumps(record))
    renew("b")
    assert (names("out"), Path("outside.txt").read_text()) == (["b", "link"], "result")
    for text in ("", "[]", json.dumps(record | {"version": 2}), json.dumps(record | {"runs": [3]})):
        Path("out", RECORD).write_text(text)
        with pytest.raises(discant.InputError, match="damaged, or from a newer Discant"):
            renew("b")


def test_modes_and_links_are_kept():
    saved(real_txt="old", locked_txt="old", first_txt="old")
    Path("real.txt").chmod(0o640)
    Path("locked.txt").chmod(0o444)
    Path("link.txt").symlink_to("real.txt")
    Path("dangling.txt").symlink_to("new.txt")
    Path("loop.txt").symlink_to("loop.txt")
    Path("second.txt").hardlink_to("first.txt")
    for name in ("link.txt", "dangling.txt", "second.txt"):
        write_whole(Path(name), b"new")
    assert {Path(name).read_text() for name in ("real.txt", "new.txt", "first.txt")} == {"new"}
    assert Path("link.txt").is_symlink() and Path("dangling.txt").is_symlink()
    assert stat.S_IMODE(Path("real.txt").stat().st_mode) == 0o640
    assert Path("new.txt").stat().st_mode == Path("first.txt").stat().st_mode
    for name, cause in (
        ("locked.txt", "read-only"),
        ("loop.txt", "symbolic links"),
        ("real.txt/x", "Not a dir"),
    ):
        with pytest.raises(discant.InputError, match=cause):
            write_whole(Path(name), b"new")
    assert Path("locked.txt").read_text() == "old"


def test_a_pipe_is_written_into():
    os.mkfifo("pipe.txt")
    reader = os.open("pipe.txt", os.O_RDONLY | os.O_NONBLOCK)
    write_whole(Path("pipe.txt"), b"notes")
    assert (os.read(reader, 100), Path("pipe.txt").is_fifo()) == (b"notes", True)
    os.close(reader)


def test_a_write_that_fails_leaves_the_old_file():
    saved(out_txt="old")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "discant", "convert", EXERCISE, "out.txt"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (2, "discant: cannot write out.txt: File too large\n")
    assert everything() == {Path("out.txt"): b"old"}
