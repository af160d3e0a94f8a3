"""The Playtest page shows the figures that the command gives for what is on its screen."""

import csv
import re

import pytest
from playwright.sync_api import expect

import overpen
from overpen import Table
from tests.web.browser.finding import button

ALLEY = "/playtest?_table=alley&_rules[1]=house&_rules[2]=book&_seed=3"


@pytest.fixture
def alley():
    table = Table.create("alley")
    steady = {"tactic": "steady", "damage": "9M", "armor": 4}
    table.add("character", "Razor", {"team": "runners", "body": 6, "skill": 7, "reaction": 6, **steady})
    table.add("character", "Guard", {"team": "guards", "body": 4, "skill": 3, **steady}, count=2)
    return table


def shows(page, playtest):
    expect(page.locator("#standing")).to_be_hidden()
    expect(page.locator(".finding")).to_have_text(playtest.verdict)


def test_it_opens_on_the_tables_rules_beside_the_books_and_its_address_gives_the_same(server, visit, alley):
    page = visit(server, "/playtest?table=alley")
    expect(page.locator(".finding")).to_contain_text("Under the house rules")
    seed = int(page.locator("#own-seed").input_value())
    expected = overpen.playtest(alley, seed=seed, vary={"rules": "house,book"})
    shows(page, expected)
    page.reload()
    shows(page, expected)


@pytest.mark.parametrize("phone", [True, False])
def test_how_many_guards_is_asked_in_words(server, visit, alley, phone):
    page = visit(server, f"{ALLEY}&_fights=60", phone=phone)
    page.get_by_label("Book").uncheck()
    page.get_by_label("Vary", exact=True).select_option("Guard")
    expect(page.get_by_label("Its")).to_have_value("count")
    page.get_by_label("To", exact=True).fill("3")
    page.get_by_label("Goal").select_option(label="Runners win")
    page.get_by_label("Per cent").fill("75%")
    button(page, "Play the fights").click()
    asked = {"vary": {"Guard.count": "1..3"}, "want": "wins.runners>=0.75"}
    shows(page, overpen.playtest(alley, fights=60, seed=3, **asked))
    expect(page.locator(".chart svg:visible").first).to_contain_text("goal 75%")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_a_range_never_passes_to_another_value_and_a_slip_is_shown_beside_its_box(server, visit, alley):
    page = visit(server, f"{ALLEY}&_fights=5&_who1=Guard&_what1=count")
    page.get_by_label("From").fill("x")
    button(page, "Play the fights").click()
    expect(page.locator("[data-field^=from] .problem")).to_have_text("From must be a whole number.")
    page.get_by_label("Its").select_option("armor")
    expect(page.get_by_label("From")).to_have_value("2")
    page.get_by_label("Goal").select_option(label="Turns")
    page.get_by_label("To be").select_option(label="As under Book")
    expect(page.get_by_label("On average")).to_have_count(0)
    button(page, "Play the fights").click()
    vary = {"rules": "house,book", "Guard.armor": "2..6"}
    shows(page, overpen.playtest(alley, fights=5, seed=3, vary=vary, want="turns=book"))


def test_stop_keeps_the_fights_so_far_and_the_download_has_just_those(server, visit, alley):
    page = visit(server, f"{ALLEY}&_fights=9000000")
    expect(page.locator("#standing")).to_contain_text("Playing: ")
    button(page, "Stop").click()
    expect(button(page, "Play on")).to_be_visible()
    stopped = re.search(r"Stopped after ([\d,]+) of", page.locator("#standing").inner_text())[1]
    with page.expect_download() as downloading:
        button(page, "CSV").click()
    with downloading.value.path().open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["figure"] == "dice"]
    same = overpen.playtest(alley, fights=int(stopped.replace(",", "")), seed=3, vary={"rules": "house,book"})
    assert [float(row["mean"]) for row in rows] == [cell["dice"].mean for cell in same.cells]
    button(page, "Play on").click()
    expect(page.locator("#played")).not_to_have_attribute("data-fights", str(same.fights))


def test_a_changed_form_marks_the_figures_stale_until_it_is_changed_back(server, visit, alley):
    page = visit(server, f"{ALLEY}&_fights=20")
    expect(button(page, "Report")).to_be_visible()
    page.get_by_label("Book").uncheck()
    expect(page.locator("#standing")).to_contain_text("the earlier question")
    expect(page.locator("#playtest")).to_have_class("stale")
    expect(button(page, "Report")).to_be_hidden()
    page.get_by_label("Book").check()
    expect(page.locator("#playtest")).not_to_have_class("stale")
    expect(button(page, "Report")).to_be_visible()


def test_the_fight_that_is_read_is_the_one_that_is_kept(server, visit, alley):
    page = visit(server, f"{ALLEY}&_fights=20")
    button(page, "Read a fight").click()
    button(page, "Read another").click()
    expect(page.locator("#fight h2")).to_contain_text("Fight 2.")
    page.get_by_label("Played with").select_option(label="the book rules")
    expect(page.locator("#own-cell [selected]")).to_have_text("the book rules")
    read = page.locator(".script summary").all_inner_texts()
    button(page, "Keep as a table").click()
    expect(page.locator("h1")).not_to_contain_text("How does")
    kept = Table("alley fight 2")
    assert kept.fight().group_rules["sr3"].rule_set.name == "book"
    assert all(line.endswith(entry.headline) for line, entry in zip(read, kept.log()[1:], strict=True))


def test_a_newcomer_can_start_a_fight_and_a_table_with_no_teams_says_what_to_do(server, visit):
    Table.create("bare").add("character", "Razor")
    page = visit(server, "/playtest?table=bare")
    expect(page.locator(".warning")).to_contain_text("needs two teams")
    expect(page.locator(".warning")).not_to_contain_text("overpen")
    page.goto("/playtest")
    button(page, "The vault job").click()
    expect(page.locator(".finding").first).to_contain_text("crew wins")
