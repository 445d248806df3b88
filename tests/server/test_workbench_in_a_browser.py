"""Whole tasks at the workbench, by mouse, by keyboard and by touch, at desktop and phone width."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

import discant
from browsing import DESKTOP, PHONE
from browsing import chromium as chromium
from browsing import visit as visit
from firefox import firefox
from workbenches import Client, fetch, workbench

POINT = """([voice, time, line]) => {
  const symbol = document.querySelector(`#staff [data-voice="${voice}"][data-time="${time}.0"]`);
  symbol.closest(".staff").scrollIntoView({ block: "center" });
  const lines = [...symbol.closest(".staff").querySelectorAll(":scope > path")].map((each) => each.getBoundingClientRect().y);
  return [symbol.querySelector("use").getBoundingClientRect().x + 5, lines[4] - (line * (lines[4] - lines[0])) / 8];
}"""
CANTUS = "D4 F4 G4 E4 D4"
WIDTHS = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
TREBLE_LINES = {"D4": -1, "A4": 3, "B4": 4, "C5": 5, "D5": 6}
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with workbench(tmp_path_factory.mktemp("data"), CANTUS) as server:
        yield server.url


@pytest.fixture
def url(shared):
    with Client(shared) as client:
        client.do(
            "start", kind="cantus", notes=CANTUS, rules="fux", species="1", voices=2, below=False, key=""
        )
    return shared


def written(page, voice, count):
    expect(page.locator(f'#staff [data-note][data-voice="{voice}"]')).to_have_count(count)


def point(page, voice, time, line):
    page.wait_for_selector(f'#staff [data-voice="{voice}"][data-time="{time}.0"]', state="attached")
    return page.evaluate(POINT, [voice, time, line])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def look(page, name):
    """With DISCANT_SCREENSHOTS, the page is saved in that folder."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if folder := os.environ.get("DISCANT_SCREENSHOTS"):
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(folder, f"{name}-{page.viewport_size['width']}.png"), full_page=True)


@WIDTHS
@pytest.mark.one_in(2)
def test_an_exercise_by_pointer(visit, url, size):
    page = visit(url, size, has_touch=size is PHONE)
    press = page.touchscreen.tap if size is PHONE else page.mouse.click
    expect(page.locator("#count")).to_contain_text(f"{discant.count(CANTUS):,} correct")
    for bar, pitch in enumerate(["A4", "C5"]):
        press(*point(page, 1, 4 * bar, TREBLE_LINES[pitch]))
        written(page, 1, bar + 1)
    assert page.evaluate("heard") == [69, 72]
    expect(page.locator("#findings")).to_contain_text("Parallel fifths")
    expect(page.locator("#staff .error")).to_have_count(2)
    expect(page.locator("#reasons")).to_contain_text("Parallel fifths, bars 1-2")
    expect(page.locator("#pitches button", has_text="C5")).to_contain_text("parallel fifths")
    look(page, "error")
    if size is DESKTOP:
        page.mouse.move(*point(page, 1, 4, TREBLE_LINES["C5"]))
        page.mouse.down()
        page.mouse.move(*point(page, 1, 4, TREBLE_LINES["D5"]), steps=3)
        page.mouse.up()
    else:
        page.locator("#pitches button.leads-on", has_text="D5").click()
    expect(page.locator("#tally")).to_contain_text("No errors so far")
    for bar, pitch in ((2, "B4"), (3, "C5")):
        press(*point(page, 1, 4 * bar, TREBLE_LINES[pitch]))
        written(page, 1, bar + 1)
    button(page, "Sharp").click()
    button(page, "Hint").click()
    expect(page.locator("#count")).to_have_text("Every note is written.")
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Text").click()
    assert "A4 | D5 | B4 | C#5 | D5" in Path(download.value.path()).read_text()
    button(page, "Other solutions").click()
    expect(button(page, "Take solution 2")).to_be_visible()
    look(page, "others")
    button(page, "Take solution 2").click()
    expect(page.locator("#remark")).to_have_text("Took solution 2.")


@WIDTHS
@pytest.mark.thorough
def test_an_exercise_by_keyboard_alone(visit, url, size):
    page = visit(url, size)
    written(page, 2, 5)

    def tab_to(target):
        for _ in range(80):
            if target.evaluate("each => each === document.activeElement"):
                return
            page.keyboard.press("Tab")
        raise AssertionError("it cannot be reached with Tab")

    tab_to(button(page, "New"))
    page.keyboard.press("Enter")
    tab_to(page.locator("#start [name=species]"))
    page.keyboard.press("4")
    look(page, "start")
    tab_to(button(page, "Start"))
    page.keyboard.press("Enter")
    written(page, 2, 11)
    expect(page.locator("#paper")).to_be_focused()
    page.keyboard.type("0atdtctbt")
    expect(page.locator("#where")).to_have_text("Counterpoint, bar 4, beat 3: B4")
    assert (
        "r/2 A4/2~ | A4/2 D5/2~ | D5/2 C5/2~ | C5/2 B4/2~ | B4/2 ?..."
        in fetch(f"{url}download.txt")[1].decode()
    )
    page.keyboard.press("i")
    expect(page.locator("#tally")).to_contain_text("No errors")
    expect(page.locator("#count")).to_have_text("Every note is written.")
    look(page, "filled")
    page.keyboard.press("Control+z")
    expect(page.locator("#count")).to_contain_text("completions remain")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#tally")).to_contain_text("error")
    page.keyboard.press("r")
    expect(page.locator("#remark")).to_contain_text("anew")


@pytest.mark.thorough
def test_the_picture_in_the_readme(visit, tmp_path):
    begun = "r/2 A4/2~ | A4/4 B4/4 C5/4 D5/4 | E5/2 C5/2 | B4/4 A4/4 D5/2~ | D5/4 C5/8 B4/8 D5/2 | C5/2 ?... | ? | ? | ? | ? | ?"
    with workbench(tmp_path, f"title: Fifth species; {begun}; D4 F4 E4 D4 G4 F4 A4 G4 F4 E4 D4") as server:
        page = visit(server.url, {"width": 1366, "height": 700})
        expect(page.locator("#count")).to_contain_text("completion")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#pitches button.leads-on").first).to_be_visible()
        look(page, "workbench")


@pytest.mark.thorough
def test_playback_with_a_solo_voice_and_a_midi_keyboard(visit, url):
    page = visit(url)
    written(page, 2, 5)
    page.get_by_text("More", exact=True).click()
    button(page, "MIDI keyboard").click()
    page.wait_for_function("() => piano.onmidimessage")
    page.evaluate(
        "[[0x90, 69, 80], [0x80, 69, 0], [0x90, 70, 0], [0x91, 74, 60]].forEach((data) => piano.onmidimessage({ data }))"
    )
    written(page, 1, 2)
    page.get_by_text("Voices", exact=True).first.click()
    button(page, "Solo counterpoint").click()
    page.locator("#tempo").fill("320")
    page.evaluate("heard.length = 0")
    button(page, "Play").click()
    expect(page.locator('#staff .playing[data-note="n1-4-1-d5"]')).to_have_count(1)
    expect(button(page, "Play")).to_be_visible()
    assert page.evaluate("heard") == [69, 74]


@WIDTHS
@pytest.mark.thorough
def test_a_figured_bass_with_numerals(visit, url, size):
    page = visit(url, size)
    button(page, "New").click()
    page.get_by_label("An example").check()
    page.get_by_label("Example", exact=False).last.select_option("Realise a figured bass")
    button(page, "Start").click()
    written(page, 4, 11)
    page.keyboard.type("aga")
    written(page, 1, 3)
    look(page, "bass")
    button(page, "Fill").click()
    expect(page.locator("#count")).to_have_text("Every note is written.")
    expect(page.locator("#tally")).to_contain_text("No errors")
    page.keyboard.press("Home")
    page.keyboard.press("Control+k")
    for numeral, key in (("I", "Tab"), ("V6", "Tab"), ("IV", "Enter")):
        page.keyboard.type(numeral)
        page.keyboard.press(key)
    expect(page.locator("#where")).to_contain_text("bar 2, beat 1")
    expect(page.locator("#findings")).to_contain_text("is no note of IV")
    assert "V6} | F3/2{IV}" in fetch(f"{url}download.txt")[1].decode()
    look(page, "realised")


@WIDTHS
@pytest.mark.thorough
def test_rules_are_switched_edited_and_queried(visit, url, size):
    page = visit(url, size)
    written(page, 2, 5)
    page.keyboard.type("ac")
    expect(page.locator("#tally")).to_have_text("1 error")
    page.get_by_role("tab", name="Rules", exact=True).click()
    page.get_by_label("Find a rule").fill("fifths")
    page.get_by_label("parallel fifths", exact=True).select_option("Warning")
    expect(page.locator("#tally")).to_have_text("No errors so far; 1 warning")
    look(page, "rules")
    page.get_by_role("tab", name="Rule file").click()
    expect(page.locator(".cm-content")).to_contain_text(":- weight(parallel_fifths, 4).")
    page.locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(
        'message(third, "<b>{1}</b> leaps.").\nforbid(third, [A, B]) :- counterpoint(A), nxt(A, B), leap(A, B).'
    )
    expect(page.locator("#problems")).to_contain_text("Line 4: unknown predicate nxt/2")
    page.keyboard.type("\nlow(N) :- counterp")
    expect(page.get_by_role("option", name="counterpoint/1")).to_be_visible()
    look(page, "editor")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(
        'message(third, "<b>{1}</b> leaps.").\nforbid(third, [A, B]) :- counterpoint(A), next(A, B), leap(A, B).'
    )
    expect(page.locator("#findings")).to_contain_text("<b>A4</b> leaps.")
    expect(page.locator("#count")).to_contain_text("No correct completion")
    page.get_by_role("tab", name="Query").click()
    page.get_by_role("textbox", name="Query").fill("pitch(N, d4)")
    page.keyboard.press("Enter")
    expect(page.locator("#staff .answer")).to_have_count(2)


def test_files_are_opened_dropped_and_printed(visit, url, tmp_path):
    page = visit(url)
    discant.write_score(discant.read_score("A4 C5 C#5 D5; D4 F4 E4 D4"), path := tmp_path / "mine.musicxml")
    with page.expect_file_chooser() as chooser:
        button(page, "Open").click()
    chooser.value.set_files(path)
    expect(page.locator("#tally")).to_have_text("2 errors")
    page.emulate_media(media="print")
    expect(page.locator("#tools")).to_be_hidden()
    expect(page.locator("#staff [data-note]").first).to_be_visible()
    page.emulate_media(media="screen")
    dropped = page.evaluate_handle(
        "() => { const data = new DataTransfer(); data.items.add(new File(['title: Dropped; C4 D4 C4'], 'd.txt')); return data; }"
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(page.locator("#title")).to_have_text("Dropped")
    button(page, "Undo").click()
    expect(page.locator("#tally")).to_have_text("2 errors")


@pytest.mark.thorough
def test_no_work_is_lost_by_a_reload_a_second_tab_or_a_killed_server(visit, tmp_path):
    with workbench(tmp_path, CANTUS) as first:
        page = visit(first.url)
        written(page, 2, 5)
        page.keyboard.type("a")
        page.reload()
        written(page, 1, 1)
        other = visit(first.url)
        written(other, 1, 1)
        page.keyboard.type("d")
        written(other, 1, 2)
        first.kill()
        expect(page.locator("#offline")).to_be_visible()
    with workbench(tmp_path, CANTUS):
        expect(page.locator("#offline")).to_be_hidden()
        page.keyboard.type("b")
        written(other, 1, 3)
        assert "A4 | D5 | B4 | ? " in fetch(f"{first.url}download.txt")[1].decode()


@pytest.mark.thorough
def test_a_student_hands_in_on_a_phone_and_the_teacher_sees_it(visit, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    with workbench(tmp_path, CANTUS, "--class", tmp_path / "class") as server:
        teacher, student = visit(server.teacher_url), visit(server.url, PHONE, has_touch=True)
        student.get_by_label("What is your name?").fill(name)
        look(student, "door")
        button(student, "Begin").tap()
        written(student, 2, 5)
        for letter in "ACBCD":
            button(student, letter).tap()
        expect(student.locator("#findings")).to_contain_text("Parallel fifths")
        expect(button(student, "Hint")).to_be_hidden()
        button(student, "Hand in").tap()
        expect(student.locator("#handed-in")).to_contain_text("Handed in at")
        look(student, "student")
        expect(teacher.locator("#students td").first).to_have_text(name)
        expect(teacher.locator("#students")).to_contain_text("parallel fifths")
        look(teacher, "gradebook")
        teacher.get_by_label("They see findings").uncheck()
        expect(student.locator("#marking")).to_be_hidden()
        expect(student.locator("#staff .error")).to_have_count(0)


@pytest.mark.thorough
def test_an_exercise_in_firefox(url):
    from marionette_driver import Wait

    with firefox(width=1280, height=900) as browser:

        def shows(selector, text):
            Wait(browser, timeout=30).until(
                lambda _: text in browser.find_element("css selector", selector).text
            )

        browser.navigate(url)
        shows("#count", "correct completions")
        browser.find_element("css selector", '#staff [data-voice="1"]')
        x, y = browser.execute_script(f"return ({POINT})(arguments)", [1, 0, TREBLE_LINES["A4"]])
        browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(
            round(x), round(y)
        ).click().perform()
        shows("#where", "A4")
        paper = browser.find_element("id", "paper")
        paper.send_keys("c")
        shows("#findings", "Parallel fifths")
        paper.send_keys("r")
        shows("#tally", "No errors so far")
        paper.send_keys("i")
        shows("#count", "Every note is written")
    assert discant.check(fetch(f"{url}download.txt")[1].decode()).errors == []
