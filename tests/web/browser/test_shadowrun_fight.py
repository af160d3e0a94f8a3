"""The moves beyond gunfire, on the Table page."""

import pytest
from playwright.sync_api import expect

from overpen.table import Table
from tests.web.browser.finding import button
from tests.web.browser.test_table import enter, monitor


def line_up(visit, server, action, pieces):
    return visit(server, f"/table?_table=extraction&{pieces}&_action=sr3.{action}")


def test_each_target_of_a_grenade_may_spend_pool(server, visit):
    table = Table.start("extraction")
    table.remove("Guard 3")
    page = line_up(visit, server, "grenade", "_shooter=Sable&_target=Guard 1")
    expect(page.locator("#odds")).to_contain_text("Exact")
    button(page, "Enter real dice").click()
    enter(page, "Attack: 4 dice", "5 1 1 1")
    enter(page, "Scatter: 1 die", "2")
    enter(page, "for Guard 1", "1 1 1 1")
    expect(page.locator("#dice .headline")).to_contain_text("for Guard 2")
    page.get_by_text("Or spend pool first").click()
    button(page, "Resist pool 2").click()
    enter(page, "6 dice, target 6, for Guard 2", "7 7 7 1 1 1")
    expect(page.locator("#outcome .headline")).to_contain_text("Guard 2 takes a Moderate wound")
    expect(monitor(page, "Guard 1", "Physical")).to_have_text("6")
    expect(monitor(page, "Guard 2", "Pool")).to_have_text("2")


@pytest.mark.parametrize(
    ("action", "pieces"),
    [
        ("melee", "_shooter=Sable&_target=Guard 1"),
        ("spell", "_shooter=Wick&_target=Guard 1&spell=stunball"),
        ("resist", "_target=Sable&_target=Wick&damage=6M"),
        ("test", "_shooter=Wick&skill=biotech&tn=4"),
        ("knockdown", "_target=Sable"),
        ("aim", "_shooter=van&_target=Sergeant"),
        ("reload", "_shooter=Sable"),
        ("ready", "_shooter=Sable&weapon=katana"),
        ("stand", "_shooter=Sable&posture=crouching"),
        ("drop", "_shooter=Sable"),
        ("move", "_shooter=Sable&_target=Sergeant"),
    ],
)
def test_each_move_can_be_played_from_its_form(server, visit, action, pieces):
    table = Table.start("extraction")
    table.set("Sable", {"knockdowns": "3 at 4"})
    page = line_up(visit, server, action, pieces)
    page.locator("#inputs button.primary").first.click()
    expect(page.locator("#outcome .headline")).to_be_visible()
    assert table.log(1)[0].action == f"sr3.{action}"
