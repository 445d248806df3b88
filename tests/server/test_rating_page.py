"""The rating page in a real browser, and its server."""

import http.client
import json
import shutil
import subprocess
import sys
import threading
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

import discant
from discant.server.rating_server import RatingServer
from tunes import SHORT, notes_of

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]  # fmt: skip
LISTEN = """
window.heard = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (time) { heard.push(this.frequency.value); start.call(this, time); };
"""
TITLE = "<img src=x onerror=alert(1)></script>"


@pytest.fixture
def session(tmp_path):
    options = {"population": 8, "clusters": 3, "rules": "none"}
    with discant.vary_stepwise(f"title: {TITLE}\n{SHORT}", session=tmp_path / "s.jsonl", **options) as own:
        yield own


@pytest.fixture
def server(session):
    with RatingServer(session) as own:
        (thread := threading.Thread(target=own.serve_forever)).start()
        yield own
        own.shutdown()
        thread.join()


@pytest.fixture
def page(server):
    path, trouble = shutil.which("chromium") or pytest.skip("chromium is not on the PATH"), []
    with sync_playwright() as playwright:
        own = playwright.chromium.launch(executable_path=path, args=OFFLINE).new_page(
            viewport={"width": 360, "height": 700}
        )
        own.on("pageerror", trouble.append)
        own.on("dialog", trouble.append)
        own.on("request", lambda request: request.url.startswith(server.url) or trouble.append(request.url))
        own.add_init_script(LISTEN)
        own.goto(server.url)
        yield own
    assert trouble == []


@pytest.mark.thorough
def test_a_listener_hears_rates_steps_back_exports_and_quits(page, session, server):
    first, status = session.candidates, page.get_by_role("status")
    expect(page.locator("h1")).to_have_text(f"{TITLE}: generation 1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".candidate").first.locator("[data-note]:visible").count() >= len(
        notes_of(first[0].score)
    )

    page.keyboard.press("p")
    hertz = page.wait_for_function("() => heard[0]").json_value()
    assert hertz == pytest.approx(440 * 2 ** ((notes_of(first[0].score)[0][0].midi - 69) / 12))
    page.keyboard.type("2f51n")
    expect(page.locator("h1")).to_contain_text("generation 2")
    page.get_by_role("radiogroup").nth(2).get_by_label("4").check()
    expect(status).to_have_text("Variation 3 is rated 4.")
    page.get_by_role("button", name="Back").click()
    expect(page.locator("h1")).to_contain_text("generation 1")
    assert page.locator(":checked").evaluate_all("all => all.map(each => each.value)") == [
        "2",
        "5",
        "on",
        "1",
    ]

    with page.expect_download() as download:
        page.get_by_role("link", name="text").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        [name] = archive.namelist()
        assert notes_of(discant.read_score(archive.read(name).decode())) == notes_of(first[1].score)

    session.advance()
    page.get_by_role("radiogroup").first.get_by_label("3").click()
    expect(status).to_contain_text("Another window has moved on")
    expect(page.get_by_role("radiogroup").first.get_by_label("2")).to_be_checked()
    page.get_by_role("button", name="Quit").click()
    expect(status).to_contain_text("Finished")
    session.close()
    assert [each.rating for each in discant.vary(session.file).rated] == [2, 5, 1, 4]


@pytest.mark.thorough
def test_the_keys_act_on_the_variation_that_was_clicked(page, session):
    for number, part, key in ((3, ".score:visible", "2"), (1, "h2", "4"), (2, ".halo:visible", "5")):
        candidate = page.locator(".candidate").nth(number - 1)
        candidate.locator(part).first.scroll_into_view_if_needed()
        candidate.locator(part).first.click(force=True)
        page.keyboard.press(key)
        expect(page.get_by_role("status")).to_have_text(f"Variation {number} is rated {key}.")
    assert [each.rating for each in session.candidates] == [4, 5, 2]


def ask(host, path, body=None, **headers):
    connection = http.client.HTTPConnection(host, timeout=10)
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        return response.status


def test_the_server_takes_only_its_own_page(server, session):
    host, act, own = server.host, f"/{server.token}/act", f"http://{server.host}"
    rating = json.dumps({"action": "rate", "round": 0, "number": 1, "rating": 5})
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert ask(host, "/") == ask(host, "/wrong/act", rating, Origin=own) == 404
    assert ask(host, f"/{server.token}/", Host="elsewhere.invalid") == 403
    assert ask(host, act, rating) == ask(host, act, rating, Origin="http://elsewhere.invalid") == 403
    assert ask(host, act, " " * 1001, Origin=own) == 413
    assert [ask(host, act, body, Origin=own) for body in ("[", "[]", rating.replace("5", "6"))] == [400] * 3
    assert session.result().rated == ()
    assert ask(host, act, rating, Origin=own) == 200


def test_the_command_ends_when_the_page_quits(tmp_path):
    arguments = [
        sys.executable,
        "-m",
        "discant",
        "vary",
        SHORT,
        "--no-browser",
        "--json",
        "--population",
        "6",
    ]
    with subprocess.Popen(
        arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            _, _, host, token, _ = process.stderr.readline().split("/")
            for request in (
                {"action": "keep", "round": 0, "number": 2, "favourite": True},
                {"action": "quit"},
            ):
                assert ask(host, f"/{token}/act", json.dumps(request), Origin=f"http://{host}") == 200
            found = json.loads(process.communicate(timeout=20)[0])
        finally:
            process.kill()
    assert ([each["favourite"] for each in found["solutions"]], found["session"]) == (
        [True],
        "melody.session.jsonl",
    )
