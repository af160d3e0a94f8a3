from playwright.sync_api import expect

from overpen.library.catalogue import SHIPPED


def test_search_and_tap_a_bin_on_the_diagram(server, visit):
    page = visit(server, "/mech")
    page.get_by_label("Search the catalogue").fill("mar")
    expect(page.locator("#found a")).to_have_count(1)
    page.get_by_label("Search the catalogue").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Mars")
    expect(page.get_by_label("Search the catalogue")).to_have_value("mar")
    page.locator(".diagram .bin").click()
    expect(page.locator("#blasts .headline")).to_contain_text("explodes for 200")
    page.get_by_text("What if").click()
    page.get_by_label("Shots", exact=True).fill("23")
    # 184 less the torso's 15 leaves 169: shared five ways, three ways, or sent whole to the center.
    blasts = page.locator(".blast")
    expect(blasts).to_have_count(4)
    for index, crossing in enumerate(["34", "57", "169"]):
        expect(blasts.nth(index).locator(".arrow text").first).to_have_text(crossing)
    shared = visit(server, page.url, phone=True).locator("#blasts .headline")
    expect(shared).to_contain_text("explodes for 184")
    expect(shared).to_be_in_viewport()


def test_upload_a_mech(server, visit):
    page = visit(server, "/mech", phone=True)
    chooser = page.get_by_label("Choose or drop a 'Mech")
    chooser.set_input_files({"name": "notes.mtf", "mimeType": "text/plain", "buffer": b"shopping list"})
    expect(page.locator("#brought .problem")).to_contain_text("notes.mtf")
    page.get_by_role("button", name="Done").tap()
    design = (
        (SHIPPED / "Tinderbox TBX-2.mtf").read_bytes().replace(b"chassis:Tinderbox", b"chassis:<b>Kindling")
    )
    chooser.set_input_files({"name": "mine.mtf", "mimeType": "text/plain", "buffer": design})
    page.get_by_role("link", name="See its record sheet").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Kindling TBX-2")
    page.locator(".stores button").first.tap()
    expect(page.locator(".blast .bang")).to_have_count(4)
    page.get_by_role("link", name="Open in Resolve").first.tap()
    expect(page.locator("#outcome .headline")).to_contain_text("<b>Kindling TBX-2")
