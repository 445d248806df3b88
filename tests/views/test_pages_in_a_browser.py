"""The page in a real browser."""

import shutil
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

import discant
from discant.formats.html.page import Family, Page, Panel, render
from discant.formats.wording import bar_list
from notating import FIRST, FOURTH, lines_of
from thoroughness import THOROUGH

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LISTEN = """
window.heard = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (time) { heard.push([this.frequency.value, time]); start.call(this, time); };
"""


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's page. It must raise no error and fetch nothing."""
    trouble, page = [], browser.new_page()
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.on("request", lambda request: request.url.endswith("x.html") or trouble.append(request.url))
    page.add_init_script(LISTEN)

    def opened(result, width=1100):
        discant.write_page(result, tmp_path / "x.html")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "x.html").as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []


def notes(page, selector):
    return page.locator(f"[data-note]{selector}:visible").evaluate_all(
        "all => all.map(each => each.dataset.note)"
    )


def test_findings_and_notes_lead_to_each_other(show):
    page = show(discant.check(FIRST))
    fifths = page.locator(".mark", has_text="Parallel fifths")
    fifths.locator("button").click()
    assert set(notes(page, ".chosen")) == {"n1-8-1-b4", "n1-12-1-a4", "n2-8-1-e4", "n2-12-1-d4"}
    colours = page.locator(".wide [data-note] .notehead").evaluate_all(
        "all => all.map(each => getComputedStyle(each).fill)"
    )
    assert (colours.count("rgb(198, 40, 40)"), colours[0] != colours[-1]) == (2, True)
    page.locator('.wide [data-note="n2-40-1-d4"] .halo').click(force=True)
    expect(page.locator(".chosen")).to_have_count(0)
    page.locator('.wide [data-note="n1-12-1-a4"] .halo').click(force=True)
    assert "chosen" in fifths.get_attribute("class")
    fifths.locator("a").click()
    expect(page.locator(":target")).to_contain_text("never move from one fifth to another")
    assert page.locator(".wide .verse tspan:not(:has(*))").all_text_contents() == [
        "5",
        "3",
        "5",
        "5",
        "3",
        "5",
        "3",
        "3",
        "6",
        "6",
        "8",
    ]


@pytest.mark.thorough
def test_playback_sounds_each_note_and_moves_the_highlight(show):
    text = "r/2 A4/2~ A4/2 D5/2~ D5/2 C#5/2 D5; D4 F4 E4 D4"
    page = show(discant.check(text))
    page.locator("input").fill("320")
    page.locator(".play").click()
    for note in ("n2-0-1-d4", "n2-4-1-f4", "n1-12-1-d5"):
        page.wait_for_selector(f'.wide .playing[data-note="{note}"]')
    assert "n2-0-1-d4" not in notes(page, ".playing")
    expect(page.locator(".play")).to_have_text("Play", timeout=30_000)
    written = sorted((onset, -pitch.midi) for line in lines_of(text) for pitch, onset, _ in line)
    assert [hertz for hertz, _ in page.evaluate("heard")] == pytest.approx(
        [440 * 2 ** ((-midi - 69) / 12) for _, midi in written]
    )
    assert notes(page, ".playing") == []


def test_solutions_come_ranked_and_one_plays_at_a_time(show):
    result = discant.solve("fux_dorian", species=2, top=3)
    page = show(result)
    assert [
        f"{each.cost:.2f}" in heading
        for each, heading in zip(result.solutions, page.locator(".panel h2").all_inner_texts(), strict=True)
    ] == [True] * 3
    expect(page.locator(".costs").first.locator("li")).to_have_count(len(result.solutions[0].costs))
    for index in (0, 2):
        page.locator(".play").nth(index).click()
    assert page.locator(".play").all_inner_texts() == ["Play", "Play", "Stop"]


def test_a_phone_and_paper(show):
    page = show(discant.repair(FOURTH), width=375)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator(".narrow .notehead").first.bounding_box()["width"] > 7
    expect(page.locator(".wide").first).to_be_hidden()
    expect(page.locator(".mark.change").first).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator(".player").first).to_be_hidden()
    expect(page.locator(".wide").first).to_be_visible()


def test_users_text_stays_text(show, rule_file):
    attack = "</script><img src=x onerror=alert(1)>"
    rules = rule_file(
        f"""% {attack}\nforbid('"><b>x', [N]) :- note(N), atom("{attack}") == atom("{attack}").\nmessage('"><b>x', "{attack}")."""
    )
    page = show(discant.check(f"title: {attack}\n<img/src>: A4\nD4", rules=rules))
    expect(page.locator("h1")).to_have_text(attack)
    expect(page.locator(".mark").first).to_contain_text(attack)
    expect(page.locator("img")).to_have_count(0)


def test_results_show_as_notation_in_a_notebook():
    result = discant.solve("D4 F4 E4 D4", top=1)
    for shown in (
        result,
        result.solutions[0],
        result.solutions[0].score,
        discant.check("A4 C5 C#5 D5; D4 F4 E4 D4"),
    ):
        assert shown._repr_html_().count('class="notehead"') == 8


def test_a_chant_shows_its_text_patterns_and_figures(show, rule_file):
    result = discant.chant(rule_file('text("<b>A-men</b>"). contour("[r: ohl]-[r]").'), sample=1)
    page = show(result)
    bits = result.solutions[0].bits
    shown = page.locator(".wide .verse tspan:not(:has(*))").all_text_contents()
    assert shown[:3] == ["<b>A", f"{2 ** -bits[0]:.2f}"[1:], f"{bits[0]:.1f}"] and len(shown) == 14
    assert [page.locator(f".wide {part}").count() for part in (".bracketSpan", ".slur", ".stem path")] == [
        2,
        2,
        0,
    ]
    page.locator(".play").click()
    expect(page.locator(".wide .playing")).to_have_count(1)


BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON()).filter(box => box.width)"
HIDDEN_BY_LABELS = """score => {
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  // The box of a glyph is its own, and that of a slur is mostly empty: so a slur is taken point by point.
  const boxes = [...score.querySelectorAll(".notehead use, .accid use, .stem path, .beam > polygon, .tupletNum use, .fermata use")]
    .map((each) => each.getBoundingClientRect());
  for (const curve of score.querySelectorAll(".slur path, .tie path, .tupletBracket polyline")) {
    const matrix = curve.getScreenCTM(), length = curve.getTotalLength();
    for (let step = 0; step <= 60; step++) {
      const { x, y } = curve.getPointAtLength(length * step / 60).matrixTransform(matrix);
      boxes.push({ left: x, right: x, top: y, bottom: y });
    }
  }
  // Letters fill about the middle two thirds of a line's box.
  const ink = ({ left, right, top, bottom, height }) => ({ left, right, top: top + height / 6, bottom: bottom - height / 6 });
  return [...score.querySelectorAll(".dir text")]
    .filter((label) => boxes.some((box) => meet(ink(label.getBoundingClientRect()), box)))
    .map((label) => label.textContent);
}"""
SLOW = pytest.mark.skipif(not THOROUGH, reason="whole pieces take long")
RISING = "C5/12 A5/12 C6/12 E6/4 G4/8 B5/8 D6/4"


def assert_labels_hide_nothing(page):
    for width in (1100, 375):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        picture = page.locator(".score:visible").first
        assert picture.locator(".dir text").count() > 1
        assert picture.evaluate(HIDDEN_BY_LABELS) == []


def test_labels_hide_no_note_slur_or_triplet_sign(show):
    score = discant.read_score(f"{RISING} | E4 | {RISING} | F4 | {RISING}")
    score = replace(score, slurs=tuple((1, Fraction(start), Fraction(start + 3)) for start in (0, 8, 16)))
    page = show(discant.patterns(score))
    assert page.locator(".wide .slur").count() == page.locator(".wide .tupletNum").count() == 3
    assert_labels_hide_nothing(page)

    picture = page.locator(".narrow")
    label = picture.locator(".dir text").first
    label.evaluate("""label => {
      const slur = label.closest(".system").querySelector(".slur path");
      const { x, y } = slur.getPointAtLength(slur.getTotalLength() / 4);
      label.setAttribute("x", x);
      label.setAttribute("y", y + 100);
    }""")
    assert len(picture.evaluate(HIDDEN_BY_LABELS)) == 1
    label.evaluate("label => freeLabel(label)")
    assert picture.evaluate(HIDDEN_BY_LABELS) == []


@SLOW
@pytest.mark.parametrize("number", range(2, 49, 4))
def test_labels_hide_nothing_in_a_mazurka(show, corpora, number):
    assert_labels_hide_nothing(show(discant.patterns(sorted((corpora / "mazurkas").glob("*.krn"))[number])))


@SLOW
@pytest.mark.parametrize("seed", range(3))
def test_labels_hide_nothing_in_a_fugue(show, seed):
    assert_labels_hide_nothing(show(discant.fugue(seed=seed)))


def test_figures_stand_apart_in_four_voices(show):
    runs = " ".join(["F5/4 E5/4 F5/4 F5/4"] * 10)
    page = show(discant.check(f"{runs} D5; {'A4 ' * 11}; {'F4 ' * 11}; {'D4 ' * 11}", rules="none"))
    for width in (1100, 375):
        page.set_viewport_size({"width": width, "height": 800})
        boxes = page.locator(".score:visible .verse text").evaluate_all(BOXES)
        digit = min(box["width"] for box in boxes)
        gaps = [b["left"] - a["right"] for a, b in combinations(boxes, 2) if abs(a["top"] - b["top"]) < 2]
        assert len(boxes) == 63 and min(gaps) > 0.8 * digit


@pytest.mark.thorough
def test_the_page_follows_the_music(show):
    text = "\n".join([" ".join(["C5/16 D5/16 E5/16 F5/16 G5/4 r/2"] * 3)] * 6)
    page = show(discant.check(text, rules="none"), width=375)
    page.locator("input").fill("320")
    last = page.locator('.narrow [data-note="n6-9-1-g5"]')
    expect(last).not_to_be_in_viewport()
    page.locator(".play").click()
    expect(last).to_be_in_viewport(timeout=30_000)
    expect(page.locator(".play")).to_be_in_viewport()


def test_the_legend_is_whole_and_leads_to_the_notes(browser):
    score = discant.read_score("C4 " * 60)
    placed = score.placed_notes()
    families = [Family(f"P{n}", "pattern", "#1565c0", [("here", placed[2 * n :][:2])]) for n in range(30)]
    with browser.new_page(viewport={"width": 375, "height": 600}) as page:
        page.set_content(render(Page("", [Panel("", score, families=families, intervals=False)])))
        assert page.locator(".families").evaluate("list => list.scrollHeight <= list.clientHeight + 1")
        page.locator(".families button").last.click()
        expect(page.locator(".narrow .chosen").first).to_be_in_viewport()


def test_the_overview_leads_to_each_solution(show):
    result = discant.solve("D4 F4 E4 D4", top=2, min_distance=0)
    page = show(result)
    first, second = (each.score.voices[0].notes for each in result.solutions)
    bars = [bar for bar, (a, b) in enumerate(zip(first, second, strict=True), 1) if a != b]
    cells = page.locator("tr").nth(2).locator("td").all_inner_texts()
    assert (cells[1], cells[3]) == (f"{result.solutions[1].cost:.2f}", bar_list(bars))
    page.locator("table a").last.click()
    expect(page.locator(":target h2")).to_contain_text("2. Cost")
