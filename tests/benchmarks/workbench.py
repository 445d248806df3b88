"""How soon the workbench answers: `python tests/benchmarks/workbench.py [alone] [class] [--seed N]`.

Each writer enters a random solution of a new exercise, voice by voice, and gets every fifth note wrong at first.
"""

import argparse
import random
import secrets
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from measuring import prepare

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from workbenches import Client, fetch, joined, workbench

BASS = (
    "key: G major; G2/2 A2/2{6} | B2/2{6} C3/2 | D3/2 E3/2 | C3/2{6} D3/2 | B2/2{6} G2/2 | C3/2{65} D3/2 | G2"
)
TUNE = "key: F major; A4/2 Bb4/2 | C5/2 A4/2 | G4/2 F4/2 | G4/2 A4/2 | Bb4/2 A4/2 | G4/2 G4/2 | F4"
STUDENTS, SECONDS, MOST_EDITS = 30, 30, 40
TIMED = """async (command) => {
  const { on, send, state } = await import("./static/connection.js");
  const [before, start] = [state.revision, performance.now()];
  const arrival = (kind) => new Promise((resolve) => on(kind, ({ revision }) =>
    revision > before && requestAnimationFrame(() => resolve(performance.now() - start))));
  const waits = ["picture", "findings", "count"].map(arrival);
  send(command);
  const [picture, findings, count] = await Promise.all(waits);
  return [Math.max(picture, findings), count];
}"""


def exercises(seed):
    """By name: the task, and its options."""
    made = discant.solve("? " * 11, mode="D dorian", sample=1, seed=seed).solutions[0]
    cantus = " ".join(str(note.pitch) for note in made.score.voices[0].notes)
    return {
        "Two voices, first species": (cantus, {"species": 1}),
        "Two voices, third species": (cantus, {"species": 3}),
        "Two voices, fifth species": (cantus, {"species": 5}),
        "Four voices, first species": (cantus, {"species": 1, "voices": 4}),
        "Four voices, a figured bass": (BASS, {"rules": "harmony"}),
        "Four voices, a tune": (TUNE, {"rules": "harmony"}),
    }


def flags(options):
    return [word for name, value in options.items() for word in (f"--{name}", value)]


def edits(task, options, seed):
    """For each, the commands that lead up to it, and the one that writes."""
    solver = discant.harmonise if "rules" in options else discant.solve
    more = {"top": 1} if "rules" in options else {"sample": 1, "seed": seed}
    score, chance = solver(task, **options, **more).solutions[0].score, random.Random(seed)
    given = [(note.onset, note.pitch) for note in discant.read_score(task).voices[0].notes]
    for number, voice in enumerate(score.voices, 1):
        if [(note.onset, note.pitch) for note in voice.notes] == given:
            continue
        place = {"do": "select", "voice": number, "extends": False}
        if onset := voice.notes[0].onset:
            yield [place | {"time": "0"}, {"do": "length", "quarters": str(onset)}], {"do": "rest"}
        for note in voice.notes:
            lead = [place | {"time": str(note.onset)}, {"do": "length", "quarters": str(note.duration)}]
            for pitch in [note.pitch.moved(1, 2)] * (chance.random() < 0.2) + [note.pitch]:
                yield lead, {"do": "pitch", "pitch": str(pitch)}


def spread(times):
    return f"{median(times):.0f} / {quantiles(times, n=20, method='inclusive')[-1]:.0f}"


def alone(seed, folder):
    print("| In Chromium, ms: median / 95% | Edits | Score and findings | Count |\n|---|---|---|---|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for name, (task, options) in exercises(seed).items():
            steps, times = list(edits(task, options, seed))[:MOST_EDITS], []
            with workbench(folder, task, *flags(options)) as server, browser.new_context() as context:
                (page := context.new_page()).goto(server.url)
                page.wait_for_selector("#count[data-revision]")
                page.wait_for_timeout(2000)
                for lead, command in steps:
                    page.evaluate(
                        "async (lead) => lead.forEach((await import('./static/connection.js')).send)", lead
                    )
                    page.wait_for_timeout(400)
                    times.append(page.evaluate(TIMED, command))
            print(
                f"| {name} | {len(times)} | {' | '.join(map(spread, zip(*times, strict=True)))} |", flush=True
            )


def student(url, steps, start, kinds):
    """For each kind of answer, the milliseconds from each edit until it, or a later edit, was answered."""
    waiting, times = {kind: [] for kind in kinds}, {kind: [] for kind in kinds}

    def listen(until):
        with suppress(TimeoutError):
            while (left := until - time.monotonic()) > 0:
                kind = client.receive(left)["kind"]
                if kind in waiting and client.state["seen"] == client.number:
                    times[kind] += [1000 * (time.monotonic() - sent) for sent in waiting[kind]]
                    waiting[kind] = []

    with Client(url, pitches="count" in kinds) as client:
        for second, (lead, command) in enumerate(steps):
            listen(start + second)
            for each in (*lead, command):
                client.send(each["do"], **each)
            for own in waiting.values():
                own.append(time.monotonic())
        while any(waiting.values()) and time.monotonic() < start + len(steps) + 60:
            listen(time.monotonic() + 0.1)
    assert not any(waiting.values()), "an edit was never answered"
    return [*map(max, times["picture"], times["findings"])], times.get("count", [])


def in_class(seed, folder):
    print(
        "\n| 30 students, ms: median / 95% | Hints | Edits | Score and findings | Count |\n|---|---|---|---|---|"
    )
    every = exercises(seed)
    for name, hints in (
        ("Two voices, third species", False),
        ("Two voices, third species", True),
        ("Four voices, a figured bass", False),
        ("Four voices, a figured bass", True),
    ):
        task, options = every[name]
        steps = [list(edits(task, options, seed + each))[:SECONDS] for each in range(STUDENTS)]
        with workbench(folder, task, *flags(options), "--class", tempfile.mkdtemp(dir=folder)) as server:
            fetch(f"{server.teacher_url}allow?findings{'&hints' * hints}", b"")
            urls = [joined(server.url, f"Scripted student {each}") for each in range(STUDENTS)]
            starts = [time.monotonic() + 8 + random.random() for _ in urls]
            kinds = ["picture", "findings"] + ["count"] * hints
            with ThreadPoolExecutor(STUDENTS) as pool:
                results = list(pool.map(student, urls, steps, starts, [kinds] * STUDENTS))
        marks, counts = ([ms for own in kind for ms in own] for kind in zip(*results, strict=True))
        cells = name, "on" if hints else "off", len(marks), spread(marks), (counts and spread(counts)) or ""
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["alone", "class"])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    given = parser.parse_args()
    prepare()
    print(f"Seed {given.seed}\n")
    for part in given.parts:
        with tempfile.TemporaryDirectory() as scratch:
            {"alone": alone, "class": in_class}[part](given.seed, scratch)
