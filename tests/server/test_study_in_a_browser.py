"""A listening test from start to report. The listeners are scripts, so it says nothing about any music."""

import json

import pytest
from playwright.sync_api import expect

from browsing import DESKTOP, PHONE
from browsing import chromium as chromium
from browsing import visit as visit
from studies import folders, is_real, rows, serving, study_command

expect.set_options(timeout=20_000)


def begin(page, years):
    page.get_by_label("How many years").fill(str(years))
    page.locator("#playing").get_by_label("Daily").check()
    page.locator("#concerts").get_by_label("Never").check()
    page.get_by_label("I agree").check()
    page.get_by_role("button", name="Begin", exact=True).click()


def hears_a_real_piece(page, number, press):
    expect(page.locator("#place")).to_have_text(f"Piece {number} of 6")
    page.evaluate("heard.length = 0")
    press()
    return is_real(page.evaluate("heard[0]"))


def scripted_pointer(page, years, knows_a_piece=False):
    """It takes every piece for a person's."""
    begin(page, years)
    for number in range(1, 7):
        real = hears_a_real_piece(page, number, page.locator("#play").click)
        page.locator("#success").get_by_label("5" if real else "3").check()
        page.locator("#pleasure").get_by_label("4").check()
        page.get_by_label("A person").check()
        page.get_by_label("I recognise").set_checked(knows_a_piece)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.locator("#next").click()
    expect(page.get_by_text("All your answers are saved")).to_be_visible()


def scripted_typist(page):
    """It uses only the keyboard, is always right, and marks bar 2 of each made piece."""

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    expect(page.locator("#welcome h2")).to_be_focused()
    keys("Tab", "9", "Tab", "Space", "Tab", "Space", "Tab", "Space", "Tab", "Enter")
    for number in range(1, 7):
        real = hears_a_real_piece(page, number, lambda: keys("p"))
        keys("Tab", "Tab", *([] if real else ["ArrowRight", "Space"]))
        keys("Tab", *["ArrowRight"] * (number % 2 + (5 if real else 1)), "Tab", "Space")
        keys("Tab", "Space" if real else "ArrowRight", "Tab", "Tab")
        page.keyboard.insert_text("<i>scripted</i>")
        keys("Tab", "Tab", "Enter")
    expect(page.locator("#thanks h2")).to_be_focused()


@pytest.mark.parametrize("with_phones", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_scripted_listeners_from_start_to_report(with_phones, visit, command, tmp_path):
    answers, report = tmp_path / "answers.csv", tmp_path / "report.html"
    with study_command(*folders(tmp_path), "-o", answers, "--style", "<b>scales</b>") as url:
        page = visit(url)
        expect(page.locator("#style")).to_contain_text("in the style of <b>scales</b>")
        scripted_typist(page)
        if with_phones:
            scripted_pointer(visit(url, PHONE, has_touch=True, is_mobile=True), years=0)
            scripted_pointer(visit(url, PHONE), years=20, knows_a_piece=True)
    found = json.loads(command("study", answers, "--json", "-o", report)[1])
    assert (found["listeners"], found["above_chance"]) == (1 + with_phones, 1)
    assert [each["faulty_bars"] for each in found["stimuli"]] == [{}] * 3 + [{"2": 1}] * 3
    if with_phones:
        assert [each["reason"] for each in found["excluded"]] == ["recognised"]
        assert [each["above_chance"] for each in found["by_training"]] == [0, 1]
        assert found["kendall_w"] > 0.8 and found["t"] > 5
    page.goto("about:blank")
    page.set_content(report.read_text())
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        expect(page.locator(".chart circle")).to_have_count(12)
        expect(page.get_by_text("<i>scripted</i>")).to_have_count(6)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.thorough
def test_an_answer_outlasts_a_reload_a_killed_server_and_a_closed_tab(visit, tmp_path):
    real, made, answers = *folders(tmp_path), tmp_path / "answers.csv"
    with study_command(real, made, "-o", answers) as url:
        begin(page := visit(url), 3)
        for name, choice in (("success", "6"), ("pleasure", "2"), ("guess", "A computer")):
            page.locator(f"#{name}").get_by_label(choice).check()
        page.locator("#next").click()
        expect(page.get_by_role("alert")).to_have_text("Please play the piece first.")
        page.keyboard.press("p")
        expect(page.locator("#bars .playing")).to_have_text("2")
        page.keyboard.press("m")
        page.get_by_label("Any other comments").fill("scripted")
        page.reload()
        expect(page.get_by_label("Bar 2")).to_be_checked()
    page.locator("#next").click()
    expect(page.get_by_role("alert")).to_contain_text("keeps trying")
    with serving(real, made, answers) as server:
        assert server.url == url
        expect(page.locator("#place")).to_have_text("Piece 2 of 6")
        expect(page.get_by_label("Any other comments")).to_be_empty()
        (later := page.context.new_page()).goto(url)
        later.get_by_role("button", name="Go on").click()
        expect(later.locator("#place")).to_have_text("Piece 2 of 6")
    (row,) = rows(answers)
    said = [row[name] for name in ("success", "pleasure", "guess", "faulty_bars", "comment", "training")]
    assert said == ["6", "2", "computer", "2", "scripted", "3"]
