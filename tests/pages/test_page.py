"""The page in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import discant
from notating import FIRST, FOURTH, lines_of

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
    fifths = page.locator(".mark", has_text="Consecutive fifths")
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
