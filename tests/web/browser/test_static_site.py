"""What only the static site must do: work offline, upgrade whole, and lose no fight."""

import json
import shutil
import zipfile
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from overpen.library import catalogue
from overpen.library.catalogue import SHIPPED
from overpen.table import Table
from static_site.build import compressed_size, stamp
from static_site.packages import PINS
from tests.web.browser.finding import button
from tests.web.browser.site import Tab, hosting

POST = """async ([address, form]) => {
  const response = await fetch(address, { method: "POST", body: new URLSearchParams(form) });
  return [response.status, await response.text()];
}"""
FETCH = "async (address) => (await fetch(address)).text()"
ODDS = "resolve/cs.attack/odds?pool=7&dv=5&rating=5&_of=success"
ENDLESS = "lab/comparison?_action=cs.hack&pool=300&_repeat=1000"
ENDLESS += "&_vary1=ice&_over1=100..200&_vary2=hardening&_over2=0..40"


@pytest.fixture
def device(browser):
    with browser.new_context() as context:
        yield context


@pytest.fixture
def new_tab(device, host, watch):
    return lambda address="", root=host.url: Tab(watch(device.new_page()), root).open(address)


def start_heist(tab):
    assert tab.evaluate(POST, ["table/new", {"_fight": "cs"}])[0] == 200


def adding(name):
    return ["table/add", {"_table": "heist", "_kind": "barrier", "_piece": name, "rating": "3"}]


def pieces(tab):
    return json.loads(tab.evaluate(FETCH, "table/export?_table=heist"))["pieces"].keys()


def test_the_site_is_small_and_has_its_licences(site):
    assert compressed_size(site) < 12_000_000
    licences = (site / "licences.txt").read_text("utf-8")
    wheels = (wheel.partition("-")[0] for wheel in PINS["wheels"])
    assert all(f"\n{name} " in licences for name in ("Pyodide", *wheels))
    # A heading from near the end of Mozilla's licence and of Python's, and the start of Emscripten's notice.
    texts = ("Exhibit B", "CWI LICENSE AGREEMENT", "Emscripten: Copyright")
    assert [text for text in texts if text not in licences] == []
    assert "<year>" not in licences


def test_after_one_visit_it_works_with_no_host_and_can_be_installed(site, device, new_tab):
    asked = []
    device.on("request", lambda request: asked.append(request.url))
    with hosting(site) as host:
        tab = new_tab(root=host.url)
        manifest = device.new_cdp_session(tab.shell).send("Page.getAppManifest")
        assert (manifest["errors"], json.loads(manifest["data"])["display"]) == ([], "standalone")
        start_heist(tab)
        tab.close()
    device.set_offline(True)
    tab = new_tab("resolve/cs.attack?pool=7&dv=5&rating=5&_of=success", host.url)
    expect(tab.locator("#odds")).to_contain_text("55.56%")
    tab.get_by_role("link", name="Table", exact=True).click()
    expect(tab.get_by_role("link", name="heist")).to_be_visible()
    tab.reload()
    expect(tab.get_by_role("link", name="heist")).to_be_visible()
    assert {url for url in asked if not url.startswith((host.url, "data:"))} == set()


def test_a_move_that_was_shown_outlives_its_tab_and_two_tabs_keep_each_others(new_tab):
    first, second = new_tab(), new_tab()
    start_heist(first)
    # Neither waits for the other, so each often stores between the other's reading and its storing.
    for tab, letter in ((first, "a"), (second, "b")):
        moves = [adding(f"{letter}{number}") for number in range(15)]
        tab.evaluate(f"moves => void (globalThis.made = Promise.all(moves.map({POST})))", moves)
    for tab in (first, second):
        assert {status for status, _ in tab.evaluate("made")} == {200}
    first.evaluate(POST, adding("last"))
    first.close()
    second.close()
    assert pieces(new_tab()) >= {"last", *(f"{letter}{number}" for letter in "ab" for number in range(15))}


def test_a_full_store_refuses_a_move_and_changes_nothing(device, new_tab):
    tab = new_tab()
    origin, tools = tab.evaluate("location.origin"), device.new_cdp_session(tab.shell)
    room = tools.send("Storage.getUsageAndQuota", {"origin": origin})["usage"] + 100_000
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": room})
    start_heist(tab)
    for number in range(400):
        before = tab.stored()
        status, answer = tab.evaluate(POST, adding(f"wall {number}"))
        if status != 200:
            break
    assert status == 507
    assert "storage is full, so nothing was changed" in answer
    assert tab.stored() == before
    assert f"wall {number}" not in pieces(tab)
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    assert tab.evaluate(POST, adding(f"wall {number}"))[0] == 200


def test_a_new_version_replaces_the_old_whole_and_keeps_the_data(site, tmp_path, new_tab):
    published = shutil.copytree(site, tmp_path / "published")
    update = """async () => {
      const registration = await navigator.serviceWorker.getRegistration();
      await registration.update();
      const worker = registration.installing ?? registration.waiting;
      while (worker?.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
    }"""
    with hosting(published) as host:
        tab = new_tab("table", host.url)
        start_heist(tab)
        sheet = published / "static" / "look.css"
        old = sheet.read_text("utf-8")
        sheet.write_text(new := old + "h1 { order: 2; }", "utf-8")
        stamp(published)
        sheet.write_text(old + "h1 { order: 9; }", "utf-8")  # The host is half-way through the change.
        tab.shell.evaluate(update)
        tab.reload()
        expect(tab.locator("h1")).to_have_css("order", "0")
        sheet.write_text(new, "utf-8")
        tab.shell.evaluate(update)
        with tab.shell.expect_event("load"):
            button(tab.shell, "Use it now").click()
        expect(tab.ready().locator("h1")).to_have_css("order", "2")
        expect(tab.get_by_role("link", name="heist")).to_be_visible()
        assert len(tab.shell.evaluate("caches.keys()")) == 1


def test_long_work_holds_up_no_page_and_is_stopped_by_leaving(new_tab):
    tab = new_tab()
    assert "55.56%" in tab.evaluate(FETCH, ODDS)
    helper = tab.workers[1]
    tab.evaluate("address => void fetch(address)", ENDLESS)
    assert "Tables" in tab.evaluate(FETCH, "table")
    with helper.expect_event("close"):
        tab.goto("/resolve")
    assert "55.56%" in tab.evaluate(FETCH, ODDS)


def test_what_needs_a_server_says_so(host, visit):
    tab = visit(host, "/share")
    expect(tab.locator("main")).to_contain_text("Sharing a table with players needs a server")


def test_a_page_opens_in_a_tab_of_its_own_and_follows_a_pasted_address(host, visit):
    tab = visit(host, "/")
    with tab.context.new_page() as other:
        other.goto(f"{host.url}resolve/cs.hack?pool=7")
        opened = Tab(other, host.url).ready()
        expect(opened.get_by_label("Pool", exact=True)).to_have_value("7")
        other.goto(f"{host.url}#data")
        expect(opened.locator("main")).to_contain_text("live in this browser")
        expect(other).to_have_title("Your data · Overpen")
        assert other.goto(f"{host.url}the-hosts-own-page").status == 404


def test_a_backup_from_one_form_is_restored_in_the_other_and_back(serve, visit, new_tab, tmp_path):
    Table.start("cs", "Friday / 2").set("door", {"rating": 4})
    with zipfile.ZipFile(mechs := tmp_path / "mechs.zip", "w") as archive:
        archive.writestr("Ash.mtf", (SHIPPED / "Mars.mtf").read_text("utf-8").replace("Mars", "Ash"))
    catalogue.keep_archive(mechs.read_bytes(), "mechs.zip")
    served, static = visit(serve(), "/data"), new_tab("data")
    for source, target, outcome in (
        (served, static, "Restored the table"),
        (static, served, "is here already"),
    ):
        with source.expect_download() as download:
            source.get_by_role("link", name="Back up everything").click()
        assert download.value.suggested_filename.startswith("overpen-backup-")
        target.get_by_label("Choose or drop a backup").set_input_files(download.value.path())
        expect(target.locator("#uploads")).to_contain_text(outcome)
        target.keyboard.press("Escape")
    assert (
        static.evaluate(FETCH, f"table/export?_table={quote('Friday / 2')}") == Table("Friday / 2").export()
    )
    static.goto("/mech?unit=Ash")
    expect(static.locator("main")).to_contain_text("Ash")
