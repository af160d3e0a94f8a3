"""Real Chromium. A script error or a breach of the Content Security Policy fails the test.

A test that takes `server` runs against `overpen serve` and the static site, unless it is marked `served`.
"""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from overpen.library.database import Database
from static_site.build import build
from tests.web.browser.site import Host, Tab, hosting

PATIENCE = 60_000
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=PATIENCE)


def give_up(why):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


def pytest_generate_tests(metafunc):
    if "server" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("served"):
        metafunc.parametrize("server", ["served", "static"], indirect=True)


def pytest_collection_modifyitems(items):
    """A test that is run on both a phone and a desktop is run on the static site only as the phone."""

    def is_spare(item):
        given = item.callspec.params if hasattr(item, "callspec") else {}
        return given.get("server") == "static" and given.get("phone") is False

    items[:] = [item for item in items if not is_spare(item)]


# Not for the session: Playwright keeps an event loop running, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        on_path = shutil.which("chromium") or shutil.which("chromium-browser")
        path = os.environ.get("OVERPEN_CHROMIUM") or on_path or playwright.chromium.executable_path
        if not Path(path).is_file():
            give_up("Chromium was not found. Put it on PATH or in OVERPEN_CHROMIUM, or run bootstrap.py.")
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=path, args=offline)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site. OVERPEN_SITE names one that is built already."""
    if built := os.environ.get("OVERPEN_SITE"):
        return Path(built)
    if not shutil.which("npm"):
        give_up("The static site is built with npm, which was not found.")
    build(folder := tmp_path_factory.mktemp("site"))
    return folder


@pytest.fixture(scope="session")
def host(site):
    with hosting(site) as running:
        yield running


@pytest.fixture
def server(request, serve):
    return request.getfixturevalue("host") if getattr(request, "param", "") == "static" else serve()


@pytest.fixture
def watch():
    """Fails the test, at its end, for any fault in a page that it was given."""
    pages, faults = [], []

    def note(message):
        # The browser logs every refusal too, and those are the pages' to show.
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    def note_error(error):
        faults.append(error)

    def watching(page):
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.on("console", note)
        page.on("pageerror", note_error)
        return page

    yield watching
    for page in pages:
        page.remove_listener("console", note)
        page.remove_listener("pageerror", note_error)
    assert faults == []


@pytest.fixture(scope="module")
def started_tabs():
    """A tab of the site for each kind of device, kept from test to test since Python is slow to start."""
    return {}


@pytest.fixture
def visit_site(browser, watch, started_tabs, home, monkeypatch):
    """The browser is given the test's data folder. From then on, the test works on the browser's data."""
    opened = []

    def open_tab(host, path, options):
        if opened:  # Two browsers would share no data, so a second visit is in another tab.
            opened.append(Tab(watch(opened[0].context.new_page()), host.url))
            opened[-1].set_viewport_size(options["viewport"])
            return opened[-1].open(path)
        if (device := repr(options)) not in started_tabs:
            shell = browser.new_context(**options).new_page()
            shell.set_default_timeout(PATIENCE)
            started_tabs[device] = Tab(shell, host.url).open()
        tab = started_tabs[device]
        opened.append(tab)
        watch(tab.shell)
        tab.store(_files_in(home))
        monkeypatch.setattr(Database, "transaction", _on_the_data_of(tab, home))
        tab.goto(path)
        return tab

    yield open_tab
    for tab in opened[1:]:
        tab.shell.close()
    for tab in opened[:1]:
        tab.goto("/nowhere")
        tab.evaluate("localStorage.clear(), sessionStorage.clear()")


def _files_in(home):
    paths = (path for path in home.rglob("[!.]*") if path.is_file())
    files = {path.relative_to(home).as_posix(): path.read_bytes() for path in paths}
    if index := files.get("catalogue.json"):  # It names each upload by its whole path.
        files["catalogue.json"] = index.replace(bytes(home.resolve()), b"/data")
    return files


def _on_the_data_of(tab, home):
    usual, open_now = Database.transaction, []

    @contextmanager
    def transaction(database, path, *, write):
        stored = {} if open_now else tab.stored()
        if path.name in stored:
            home.mkdir(exist_ok=True)
            path.write_bytes(stored[path.name])
        is_outermost = not open_now
        open_now.append(path)
        try:
            with usual(database, path, write=write) as connection:
                yield connection
        finally:
            open_now.pop()
        if write and is_outermost:
            tab.store(stored | {path.name: path.read_bytes()})

    return transaction


@pytest.fixture
def visit(browser, serve, watch, visit_site):
    """Opens an address in a browser of its own."""
    contexts = []

    def open_page(server, path, *, phone=False, **options):
        options = (PHONE if phone else LAPTOP) | options
        if isinstance(server, Host):
            return visit_site(server, path, options)
        contexts.append(browser.new_context(base_url=f"http://127.0.0.1:{server.port}", **options))
        page = watch(contexts[-1].new_page())
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
