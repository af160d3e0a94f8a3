import pytest
from playwright.sync_api import expect

from overpen.library import Library, catalogue
from overpen.table import Table
from tests.web.browser.finding import button, devices
from tests.web.test_files import DESIGN, GUNS, zipped


def drag(page, target, *paths):
    """As the desktop does it: through the browser's own input, and with files that are on the disk."""
    target.scroll_into_view_if_needed()
    box, browser = target.bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send(
            "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        )


@devices
@pytest.mark.served
def test_files_of_every_kind_are_dragged_onto_a_table(server, visit, phone, tmp_path):
    files = {
        "guns.csv": GUNS,
        "mine.mtf": DESIGN,
        "all.zip": zipped("Ash", bad_mtf="?"),
        "map.pdf": b"%PDF-1",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    Table.create("night")
    page = visit(server, "/table?_table=night", phone=phone)
    drag(page, page.get_by_role("heading", level=1), *(tmp_path / name for name in files))
    said = ["Read 2 weapons", "On the table night", "1 file could not be read", "It is a PDF"]
    expect(page.locator("#uploads > section")).to_contain_text(said)
    button(page, "Done").click()
    expect(page.locator("main")).to_contain_text("Tinderbox TBX-2")
    assert "Zephyr Magnum" in Library().names("weapon")


@pytest.mark.served
def test_a_file_is_dragged_onto_its_box_once_and_a_player_is_refused(serve, visit, tmp_path):
    (guns := tmp_path / "guns.csv").write_bytes(GUNS)
    server = serve(share=True)
    player = visit(server, f"/files?key={server.access.keys.players}")
    drag(player, player.get_by_role("heading", level=1), guns)
    expect(player.locator("#brought .problem")).to_contain_text("game master")
    page = visit(server, f"/files?key={server.access.keys.game_master}")
    drag(page, page.locator(".drop"), guns)
    expect(page.locator("#uploads > section")).to_contain_text(["2 new"])
    expect(page.locator("#uploads > section")).to_have_count(1)


@devices
def test_gear_is_seen_searched_and_removed(server, visit, phone):
    page = visit(server, "/files", phone=phone)
    page.get_by_label("Choose or drop").set_input_files(
        {"name": "g.csv", "mimeType": "text/csv", "buffer": GUNS}
    )
    expect(page.locator("#uploads")).to_contain_text("Broken")
    button(page, "Done").click()
    expect(page.locator("#gear li")).to_have_count(2)
    page.get_by_label("Search by name").fill("magnum")
    expect(page.locator("#gear li")).to_have_count(1)
    button(page, "Remove Zephyr Magnum").click()
    button(page, "Yes, remove Zephyr Magnum").click()
    expect(page.locator("#sources")).to_contain_text("1 weapon")
    assert "Zephyr Magnum" not in Library().names("weapon")


@devices
def test_the_search_lists_mechs_and_says_how_many_more(server, visit, phone):
    catalogue.keep_archive(zipped(*(f"Oak {number}" for number in range(20))), "oaks.zip")
    page = visit(server, "/mech", phone=phone)
    page.get_by_label("Search the catalogue").fill("oak")
    expect(page.locator("#found")).to_contain_text("14 more.")
    button(page, "Show more").click()
    expect(page.locator("#found a")).to_have_count(20)
    page.get_by_role("link", name="Oak 9 TBX-2").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Oak 9 TBX-2")
