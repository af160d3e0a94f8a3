import csv
import re

import pytest
from playwright.sync_api import expect

from overpen import sr2
from tests.web.browser.finding import button, choose, devices, option

POOLS = "/lab?_action=cs.attack&dv=5&rating=5&_of=success&_vary1=pool&_over1=6..7"


def saved(page, kind):
    with page.expect_download() as download:
        button(page, kind).click()
    return download.value.path().read_bytes()


def rows(page):
    return [row.locator("td").all_text_contents() for row in page.locator("#comparison tbody tr").all()]


@devices
def test_the_lab_compares_and_saves_its_chart(server, visit, phone):
    page = visit(server, "/lab?_action=cs.attack&pool=7&dv=5&rating=5&_of=success", phone=phone)
    expect(page.locator("[data-field=vary1] .problem")).to_be_visible()
    choose(page, "Vary", "Hit on")
    button(page, "Compare").click()
    # Two dice are left, and each hits only on a six: 1 - 25/36.
    expect(page.locator("#comparison tbody tr").last).to_have_text(re.compile("6.*30.56%"))
    assert b"Hit on</text>" in saved(page, "SVG")
    assert saved(page, "PNG").startswith(b"\x89PNG")


@devices
def test_a_varied_material_is_not_overridden_by_the_rating(server, visit, phone):
    page = visit(server, "/lab?_action=sr2.barrier&rating=4&damage=9M&_of=rating&_vary1=rounds", phone=phone)
    choose(page, "Vary", "Material")
    option(page, "Values", "Tires").uncheck()
    button(page, "Compare").click()
    expect(page.locator("#comparison:not(.stale) tbody tr")).to_have_count(10)
    ratings = {name: int(rating) for name, rating in rows(page)}
    assert ratings["Heavy structural"] == sr2.barrier(material="heavy-structural", damage="9M").result.rating
    assert len(set(ratings.values())) > 5
    # The rating was only set aside.
    choose(page, "Vary", "Rounds")
    page.get_by_text("What stays the same").click()
    expect(page.locator("[data-field=rating]:not([inert]) input")).to_have_value("4")


@devices
def test_an_answer_to_an_earlier_question_is_marked(server, visit, phone):
    page = visit(server, POOLS, phone=phone)
    expect(page.locator(".chart")).to_be_in_viewport()
    page.get_by_label("To", exact=True).fill("9")
    expect(page.get_by_text("This answers the earlier question.")).to_be_visible()
    expect(page.locator("#comparison.stale[inert]")).to_be_visible()
    page.get_by_label("To", exact=True).fill("7")
    expect(page.locator("#standing")).to_be_hidden()


@pytest.mark.served
def test_a_comparison_can_be_stopped_and_the_next_is_not_lost(server, visit):
    page = visit(server, "/")
    page.route("**/lab/comparison?*", lambda _: None, times=1)
    with page.expect_request("**/lab/comparison?*"):
        page.goto(POOLS)
    button(page, "Stop").click()
    expect(page.locator("#standing")).to_have_text("There is nothing to show yet.")
    page.get_by_label("To", exact=True).fill("9")
    button(page, "Compare").click()
    expect(page.locator("#comparison tbody tr")).to_have_count(4)


@devices
@pytest.mark.served
def test_the_csv_of_an_estimate_has_the_pages_figures(server, visit, phone):
    volley = "attacker=Mars&unit=Strongroom+SRG-8&distance=4&_of=salvage_percent&_repeat=2"
    page = visit(server, f"/lab?_action=bt.fire&{volley}&_vary1=gunnery&_over1=3..3", phone=phone)
    expect(page.locator("#comparison tbody td").nth(1)).to_contain_text("~")
    _, row = csv.reader(saved(page, "CSV").decode("utf-8-sig").splitlines())
    assert float(row[1]) == pytest.approx(float(rows(page)[0][1].strip("~")), abs=0.0006)


@pytest.mark.served
@pytest.mark.parametrize("width", [360, 390, 600, 900, 1280])
def test_a_charts_text_can_be_read_and_its_column_is_in_view(server, visit, width):
    page = visit(server, "/lab", viewport={"width": width, "height": 800})
    chart = page.locator(".chart svg:visible")
    expect(chart).to_have_count(1)
    sizes = chart.locator("text").evaluate_all(
        "texts => texts.map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"
    )
    assert min(sizes) >= 12
    expect(chart).to_contain_text("Chance that wound is Deadly")
    column = page.get_by_role("columnheader", name="Chance that wound is Deadly")
    assert column.evaluate("it => it.getBoundingClientRect().right") <= width
