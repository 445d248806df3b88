"""Fixtures that open our pages in Chromium. A page's `heard` lists the MIDI notes that it has played."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]  # fmt: skip
LISTEN = """
window.heard = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (time) { heard.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440))); start.call(this, time); };
window.piano = {};
navigator.requestMIDIAccess = async () => ({ inputs: new Map([["piano", piano]]) });
"""
DESKTOP, PHONE = {"width": 1366, "height": 800}, {"width": 375, "height": 740}


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(chromium):
    """Opens a page, which must raise no error and ask for nothing elsewhere."""
    contexts, trouble = [], []

    def opened(url, size=DESKTOP, **more):
        contexts.append(context := chromium.new_context(viewport=size, **more))
        context.add_init_script(LISTEN)
        context.on("weberror", lambda error: trouble.append(error.error))
        context.on(
            "request",
            lambda request: request.url.startswith(url[: url.index("/", 8)]) or trouble.append(request.url),
        )
        page = context.new_page()
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert trouble == []
