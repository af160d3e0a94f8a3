"""The moves beyond gunfire, on the Table page."""

import pytest
from playwright.sync_api import expect

from overpen.table import Table
from tests.web.browser.finding import button
from tests.web.browser.playing import SIZES, box, enter, go, line_up, monitor, outcome, real_dice


@SIZES
def test_each_target_of_a_grenade_may_spend_pool_and_then_has_a_test_due(server, visit, phone):
    table = Table.start("extraction")
    table.remove("Guard 3")
    table.next_turn(seed=1)
    page = visit(server, "/table?_table=extraction", phone=phone)
    line_up(page, who="Sable", does="Throw a grenade", at="Guard 1")
    real_dice(page)
    enter(page, "Attack: 4 dice", "5 1 1 1")
    enter(page, "Scatter: 1 die", "2")
    enter(page, "for Guard 1", "1 1 1 1")
    expect(page.locator("#dice .headline")).to_contain_text("for Guard 2")
    page.get_by_text("Or spend pool first").click()
    button(page, "Resist pool 2").click()
    enter(page, "6 dice, target 6, for Guard 2", "7 7 7 1 1 1")
    expect(outcome(page)).to_contain_text("Guard 2 takes a Moderate wound")
    expect(monitor(page, "Guard 1", "Physical")).to_have_text("6")
    expect(monitor(page, "Guard 2", "Pool")).to_have_text("2")
    button(page, "Knockdown test: Guard 1").click()
    go(page)
    expect(button(page, "Knockdown test: Guard 1")).to_have_count(0)
    assert table.log(1)[0].title == "sr3 knockdown: at Guard 1"


@pytest.mark.served
@pytest.mark.parametrize(
    ("action", "who", "does", "at", "typed"),
    [
        ("melee", "Sable", "Strike", "Guard 1", {}),
        ("spell", "Wick", "Cast a spell", "Guard 1", {}),
        ("suppress", "van", "Suppress", "Guard 1", {}),
        ("resist", "Sable", "Resist damage", None, {"Damage": "6M"}),
        ("test", "Wick", "Roll a test", None, {"Target number": "4", "Dice": "3"}),
        ("aim", "van", "Take aim", "Sergeant", {}),
        ("ready", "Sable", "Ready a weapon", None, {}),
        ("drop", "Sable", "Drop prone", None, {}),
        ("move", "Sable", "Move", "Sergeant", {}),
        ("initiative", "Sable", "Roll initiative", None, {}),
    ],
)
def test_each_move_is_played_by_its_title(server, visit, action, who, does, at, typed):
    table = Table.start("extraction")
    page = visit(server, "/table?_table=extraction")
    line_up(page, who, does, at)
    for label, text in typed.items():
        box(page, label).fill(text)
    go(page)
    assert table.log(1)[0].action == f"sr3.{action}"
