"""What a game master does and sees on the Table page."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.finding import button

SIZES = pytest.mark.parametrize("phone", [True, False], ids=["phone", "laptop"])


def settled(page):
    expect(page.locator("[aria-busy=true], .catching-up")).to_have_count(0)


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def monitor(page, name, label):
    return card(page, name).locator(".monitor", has_text=label).locator("b")


def chip(page, row, name):
    return page.get_by_role("group", name=row, exact=True).get_by_role("button", name=name, exact=True)


def line_up(page, who=None, does=None, at=None, cover=None):
    for row, name in (("Who", who), ("Does", does), ("At", at), ("Cover", cover)):
        if name is None:
            continue
        settled(page)
        if row == "Does" and not chip(page, row, name).is_visible():
            page.locator(".other-moves summary").click()
        if chip(page, row, name).get_attribute("aria-pressed") == "false":
            chip(page, row, name).click()
        expect(chip(page, row, name)).to_have_attribute("aria-pressed", "true")
    settled(page)


def box(page, label):
    """One of the move's controls, with whatever folds hide it opened."""
    control = page.locator("#inputs").get_by_label(re.compile(rf"^{label}( \d+ left)?$"))
    control.evaluate("it => { while (it = it.parentElement.closest('details')) it.open = true }")
    return control


def go(page, trigger="#trigger"):
    settled(page)
    page.locator(trigger).click()
    settled(page)


def real_dice(page):
    go(page, "#real-dice")


def enter(page, asked, faces):
    expect(page.locator("#dice .headline")).to_contain_text(asked)
    page.locator("#faces").fill(faces)
    button(page, "Use these dice").click()
    settled(page)


def outcome(page):
    return page.locator("#latest .headline")


def editor(page):
    return page.locator("#editing")


def save(page):
    button(page, "Save").click()
    expect(editor(page)).to_be_hidden()
