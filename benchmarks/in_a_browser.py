"""The static site in Chromium, from a host on this machine, beside `overpen serve`."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter

from playwright.sync_api import sync_playwright

from overpen.web.server import Server
from static_site.build import build, compressed_size
from tests.web.browser.site import Tab, hosting

ROUNDS = 5
PLAYTEST_SECONDS = 10
PAGES = ("resolve/sr3.fire", "table?_table=ambush", "mech")

_POST = """async ([address, form]) => {
  const start = performance.now();
  const response = await fetch(address, { method: "POST", body: new URLSearchParams(form) });
  if (!response.ok) throw new Error(await response.text());
  return performance.now() - start;
}"""


def _milliseconds(work, *args):
    start = perf_counter()
    work(*args)
    return 1000 * (perf_counter() - start)


@contextmanager
def _serving():
    server = Server(0)
    (thread := Thread(target=server.run)).start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()


def _fights_a_second(page, root):
    """Once the page is under way, with its figures and chart drawn after each run of fights."""
    page.goto(f"{root}playtest?_table=ambush&_rules[1]=house&_seed=1&_fights=1000000")

    def at_the_next_figures():
        before = page.locator("#played").get_attribute("data-fights")
        after = page.locator(f"#played:not([data-fights='{before}'])").get_attribute("data-fights")
        return int(after), perf_counter()

    first, start = at_the_next_figures()
    page.wait_for_timeout(1000 * PLAYTEST_SECONDS)
    last, end = at_the_next_figures()
    page.goto(root)
    return (last - first) / (end - start)


def _in_use(page, root):
    page.evaluate(_POST, ["table/new", {"_fight": "sr3"}])
    figures = {}
    for address in PAGES:
        times = [_milliseconds(page.goto, root + address) for _ in range(ROUNDS)]
        figures[f"Opening `{address.partition('?')[0]}`, ms"] = median(times)
    wall = {"_table": "ambush", "_kind": "barrier", "rating": 3}
    times = [page.evaluate(_POST, ["table/add", wall | {"_piece": f"wall {it}"}]) for it in range(ROUNDS)]
    figures["Adding a piece, until it is stored, ms"] = median(times)
    figures["Playtest of the ambush, fights a second"] = _fights_a_second(page, root)
    return figures


def both_forms():
    yield "Measure", "Static site", "`overpen serve`", "Ratio"
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        build(site := Path(folder))
        yield "Fetched on a first visit, compressed, MB", compressed_size(site) / 1e6, "", ""
        chromium = os.environ.get("OVERPEN_CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        with hosting(site) as host, browser.new_context() as device:
            visits = []
            for _ in range(1 + ROUNDS):
                for page in device.pages:
                    page.close()
                tab = Tab(device.new_page(), host.url)
                visits.append(_milliseconds(tab.open))
            yield "A first visit, until it is usable, ms", visits[0], "", ""
            yield "A later visit, ms", median(visits[1:]), "", ""
            static = _in_use(tab, host.url)
        with _serving() as root:
            (page := browser.new_page()).goto(root)
            served = _in_use(page, root)
    for name, figure in static.items():
        yield name, figure, served[name], figure / served[name]
