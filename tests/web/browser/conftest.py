"""Real Chromium. A script error or a breach of the Content Security Policy fails the test."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=PATIENCE)


# Not for the session: Playwright keeps an event loop running, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        on_path = shutil.which("chromium") or shutil.which("chromium-browser")
        path = os.environ.get("OVERPEN_CHROMIUM") or on_path or playwright.chromium.executable_path
        if not Path(path).is_file():
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("Chromium was not found. Put it on PATH or in OVERPEN_CHROMIUM, or run bootstrap.py.")
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=path, args=offline)


@pytest.fixture
def visit(browser, serve):
    """Opens an address in a browser of its own."""
    contexts, faults = [], []

    def note(message):
        # The browser logs every refusal too, and those are the pages' to show.
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    def open_page(server, path, *, phone=False, **options):
        address = f"http://127.0.0.1:{server.port}"
        contexts.append(browser.new_context(base_url=address, **(PHONE if phone else LAPTOP), **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", note)
        page.on("pageerror", faults.append)
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
