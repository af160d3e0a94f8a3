"""Every page and dialog: nothing serious from axe, and nothing wider than the screen."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from overpen.table import Table

# An address, what to press there, and what shows that it is ready.
VIEWS = [
    ("/", None, "h1"),
    ("/resolve", None, "h1"),
    ("/resolve/sr3.fire?damage=9M&dice=10&body=5&behind=3&_seed=1", None, ".odds"),
    ("/resolve/cs.hack?pool=x&ice=4", None, ".field .problem"),
    ("/resolve/cs.hack", "[name=_ask]", "#faces"),
    ("/table", None, "h1"),
    ("/table?_table=ambush&_shooter=Razor&_target=Guard&_cover=window", "#trigger", "#latest .kept"),
    ("/table?_table=extraction&_shooter=Sable&_target=Sergeant&_action=sr3.grenade", "#real-dice", "#faces"),
    ("/table?_table=extraction", "#piece-1-edit", "dialog[open]"),
    ("/table?_table=duel&_shooter=Bastion&_target=Ember", ".plate", "dialog[open]"),
    ("/table?_table=duel", "#rules", "dialog[open]"),
    ("/table?_table=duel&_target=Ember", "#add", "dialog[open]"),
    ("/table?_table=duel", None, ".diagram"),
    ("/mech?unit=Strongroom+SRG-8", ".stores button", ".blast"),
    ("/lab", None, ".chart"),
    ("/resolve/sr3.grenade?damage=9S&dice=4&body=3&others[1][body]=4&others[1][name]=Al", None, ".odds"),
    ("/files", None, "h1"),
    ("/data", None, "h1"),
    ("/lab/study", "#start", ".verdict"),
    ("/playtest?table=heist", "#fight button", ".script"),
    ("/share", None, "img[alt^=QR]"),
    ("/nowhere", None, "h1"),
]


@pytest.mark.parametrize(("phone", "scheme"), [(True, "dark"), (False, "light")])
def test_every_page(serve, visit, phone, scheme):
    Table.start("sr3").next_turn(seed=1)
    Table.start("cs")
    Table.start("extraction")
    Table.start("bt")
    server = serve(share=True)
    page = visit(server, f"/?key={server.access.keys.game_master}", phone=phone, color_scheme=scheme)
    faults = []
    for address, press, ready in VIEWS:
        page.goto(address)
        if press:
            page.locator(press).first.click()
        expect(page.locator(ready).first).to_be_visible()
        expect(page.locator(".stale:not(:empty)")).to_have_count(0)
        faults += [
            (address, violation["id"], [node["target"] for node in violation["nodes"]])
            for violation in Axe().run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            faults.append((address, "wider than the screen"))
    assert faults == []
