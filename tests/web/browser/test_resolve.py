import html
import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.finding import button, tab_to


def test_the_odds_follow_the_form_and_an_error_stands_beside_its_field(server, visit):
    page = visit(server, "/resolve/cs.attack?pool=7&dv=5&rating=5&_of=success")
    expect(page.locator("#odds")).to_contain_text("55.56%")
    pool = page.get_by_label("Pool", exact=True)
    pool.fill("lots")
    expect(page.locator("[data-field=pool] .problem")).to_contain_text("whole number")
    expect(pool).to_have_value("lots")
    pool.fill("6")
    expect(page.locator("#odds")).to_contain_text("33.33%")
    expect(page.locator("[data-field=pool] .problem")).to_have_count(0)
    assert "pool=6" in page.url


def test_real_dice_on_a_phone_and_the_address_that_replays_them(server, visit):
    page = visit(server, "/resolve/sr3.fire?damage=9M&dice=3&body=2", phone=True)
    outcome = page.locator("#outcome")
    button(page, "Enter real dice").tap()
    expect(outcome).to_contain_text("Attack: 3 dice, target 4")
    for key in ("6", "Add to the last die", "2", "1"):
        button(page, key).tap()
    button(page, "Use these dice").tap()
    expect(outcome.locator("[data-field=rolls]")).to_contain_text("wants 3 dice, not 2")
    button(page, "5").tap()
    expect(page.locator("#faces")).to_have_value("6+2 1 5")
    button(page, "Use these dice").tap()
    expect(outcome).to_contain_text("Resist: 2 dice, target 9")
    page.locator("#faces").fill("1 1")
    button(page, "Use these dice").tap()
    # Two net successes stage Moderate up to Serious.
    expect(outcome.locator(".headline")).to_contain_text("Serious")
    expect(outcome.locator(".source.book").first).to_be_visible()
    expect(visit(server, page.url).locator("#outcome")).to_have_text(outcome.text_content())


def test_the_keyboard_alone_rolls_and_leaves_a_roll_to_the_seed(server, visit):
    page = visit(server, "/resolve/cs.hack?pool=1&ice=4&rules=house")
    for key in ("Tab", "Enter"):  # The first stop skips to the page.
        page.keyboard.press(key)
    tab_to(page, page.get_by_label("Pool", exact=True))
    page.keyboard.type("6")
    tab_to(page, button(page, "Enter real dice"))
    page.keyboard.press("Enter")
    expect(page.locator("#faces")).to_be_focused()
    page.keyboard.type("6 1\n")
    expect(page.locator("#outcome")).to_contain_text("Respawn: 1 die")
    button(page, "Roll this for me").press("Enter")
    expect(page.locator(".headline")).to_contain_text("The hack succeeds.")
    expect(page.locator(".headline")).to_be_focused()


def test_a_worked_example_opens_on_its_outcome_on_a_phone(server, visit):
    page = visit(server, "/", phone=True)
    page.get_by_role("link", name="Worked example").nth(1).tap()
    expect(page.locator("#outcome .headline")).to_be_in_viewport()


@pytest.mark.served
def test_odds_that_are_slow_to_come_say_so(server, visit):
    page = visit(server, "/")
    page.route("**/odds?*", lambda _: None)
    page.goto("/resolve/cs.hack")
    expect(page.locator("#odds")).to_be_visible()
    assert "Working" in page.locator("#odds").evaluate("odds => getComputedStyle(odds, '::before').content")


def test_an_action_without_dice_answers_as_it_is_typed(server, visit):
    page = visit(server, "/")
    page.get_by_role("link", name="Worked example").first.click()
    expect(page.locator("#outcome .working")).to_be_visible()
    page.get_by_label("Damage", exact=True).fill("2L")
    expect(page.locator("#outcome")).to_contain_text("Power 2")


def test_the_theme_is_remembered(server, visit):
    page = visit(server, "/", color_scheme="light")
    button(page, "Switch between light and dark").click()
    page.goto("/resolve")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_the_lab_compares_and_downloads(server, visit):
    page = visit(server, "/lab?_action=cs.attack&pool=7&dv=5&rating=5&_of=success")
    expect(page.locator("[data-field=vary1] .problem")).to_be_visible()
    page.get_by_label("Vary", exact=True).select_option("hit_on")
    expect(page.get_by_label("Over").first).to_have_value("1..6")
    button(page, "Compare").click()
    expect(page.locator("#comparison tbody tr").last).to_have_text(re.compile("6.*30.56%"))
    expect(page.locator(".chart svg:visible")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="svg").click()
    assert b"<svg" in download.value.path().read_bytes()


def test_a_question_opens_on_its_answer_on_a_phone(server, visit):
    page = visit(server, "/lab?_action=cs.attack&dv=5&rating=5&_vary1=pool&_over1=6..7", phone=True)
    expect(page.locator(".chart")).to_be_in_viewport()


@pytest.mark.served
def test_a_comparison_asked_for_during_another_is_not_lost(server, visit):
    page, held = visit(server, "/"), []
    page.route("**/lab/comparison?*", lambda route: held.append(route), times=1)
    page.goto("/lab?_action=cs.attack&dv=5&rating=5&_of=success&_vary1=pool&_over1=6..7")
    page.get_by_label("Over").first.fill("6..9")
    button(page, "Compare").click()
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator("#comparison tbody tr")).to_have_count(4)


def test_the_study_runs(server, visit):
    page = visit(server, "/lab/study")
    button(page, "Run the study").click()
    expect(page.locator("#study")).to_contain_text("bins in 5 'Mechs")
    with page.expect_download() as download:
        page.get_by_role("link", name="Full report").click()
    report = html.unescape(download.value.path().read_text(encoding="utf-8"))
    assert page.locator(".verdict").text_content() in report
