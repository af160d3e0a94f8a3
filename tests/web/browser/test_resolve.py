import html
import re

import pytest
from playwright.sync_api import expect

from overpen import bt, cs, sr2
from tests.web.browser.finding import button, choose, devices, option, tab_to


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
    expect(outcome.locator(".problem")).to_contain_text("wants 3 dice, not 2")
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


@devices
@pytest.mark.parametrize(
    ("action", "box", "name", "replaced", "working"),
    [
        ("sr3.fire", "Weapon", "Hornet SMG", {"Damage": "9M"}, "Hornet SMG"),
        ("sr3.fire", "Wearing", "Riot suit", {"Armor": "4"}, "Riot suit"),
        ("sr3.grenade", "Grenade", "Concussion", {"Damage": "10S"}, "12M"),
    ],
)
def test_a_thing_that_is_named_takes_effect(server, visit, phone, action, box, name, replaced, working):
    page = visit(server, f"/resolve/{action}?_seed=3", phone=phone)
    page.get_by_label(box, exact=True).fill(name)
    for title, figure in replaced.items():
        expect(page.get_by_label(title, exact=True)).to_have_value("")
        expect(page.get_by_text(f"Replaces {title} {figure}.")).to_be_visible()
    expect(page.locator("#outcome:not(.stale)")).to_contain_text(working)
    expect(page.locator("#outcome")).not_to_contain_text("overridden")
    page.get_by_label(box, exact=True).fill("")
    for title, figure in replaced.items():
        expect(page.get_by_label(title, exact=True)).to_have_value(figure)


@devices
def test_typed_dice_outlast_a_correction_the_enter_key_and_rolling_the_rest(server, visit, phone):
    page = visit(server, "/resolve/sr3.fire?damage=9M&dice=3&body=2&armor=2", phone=phone)
    outcome, armor = page.locator("#outcome:not(.stale)"), page.get_by_label("Armor", exact=True)
    button(page, "Enter real dice").click()
    page.locator("#faces").fill("5 4 1")
    armor.fill("3")
    expect(outcome.locator("#faces")).to_have_value("5 4 1")
    button(page, "Roll the rest").click()
    expect(outcome.locator(".rolls dd").first).to_have_text("5 4 1")
    dice = outcome.locator(".rolls").text_content()
    for box, text in ((armor, "6"), (page.get_by_label("Attempts", exact=True), "2")):
        box.fill(text)
        box.press("Enter")
    expect(page.locator("#odds:not(.stale)")).to_contain_text("attempt 2")
    expect(outcome).to_contain_text("target 3")  # Power 9 less armor 6.
    expect(outcome.locator(".rolls")).to_have_text(dice)
    # On the way from 3 dice back to 3, there are numbers that the typed dice do not fit.
    page.get_by_label("Dice", exact=True).fill("4")
    expect(outcome).to_contain_text("wants 4 dice")
    page.get_by_label("Dice", exact=True).fill("3")
    expect(outcome.locator(".rolls")).to_have_text(dice)


@devices
@pytest.mark.served
def test_a_player_opens_the_address_of_an_outcome_after_the_question_has_changed(serve, visit, phone):
    server = serve(share=True)
    page = visit(server, f"/resolve/sr3.fire?key={server.access.keys.game_master}", phone=phone)
    button(page, "Roll").click()
    expect(page.locator("#outcome .working")).to_be_visible()
    page.get_by_label("Odds of").select_option(label="Physical damage")
    expect(page.locator("#odds:not(.stale)")).to_contain_text("Physical damage")
    player = visit(server, f"/?key={server.access.keys.players}", phone=phone)
    player.goto(page.url)
    expect(player.locator("#outcome")).to_have_text(page.locator("#outcome").text_content())
    expect(player.locator("#odds")).to_contain_text("Physical damage")
    expect(player.get_by_text("Read-only")).to_be_visible()


@devices
def test_a_ruling_outlasts_a_change_of_rule_set_and_shows_on_its_closed_fold(server, visit, phone):
    page = visit(server, "/resolve/sr3.fire", phone=phone)
    rulings = page.locator("summary", has_text="Rulings")
    rulings.click()
    choose(page, "Falloff", "No")
    for rules, by_default in (("Book", "No"), ("House", "Yes")):
        choose(page, "Rule set", rules)
        expect(option(page, "Penetration counts", by_default)).to_be_checked()
        expect(option(page, "Falloff", "No")).to_be_checked()
    rulings.click()
    expect(rulings).to_contain_text("Falloff No")
    assert "falloff=false" in page.url


@devices
def test_how_many_hacks_a_node_takes_is_a_choice_in_words(server, visit, phone):
    page = visit(server, "/resolve/cs.hack?pool=7&ice=1", phone=phone)
    page.get_by_label("Odds of").select_option(label="How many attempts, until ICE…")
    expect(page.get_by_label("ICE is")).to_be_visible()
    expected = f"{float(cs.hack.until('ice=0', pool=7, ice=1).chance(1)):.2%}"
    for opened in (page, visit(server, "/resolve/cs.hack?pool=7&ice=1&_until=ICE=0", phone=phone)):
        expect(opened.locator("#odds:not(.stale) thead")).to_contain_text("Attempts until ICE is")
        expect(opened.locator("#odds tbody tr").first).to_contain_text(expected)


@devices
def test_a_burst_round_by_round_is_a_choice_in_words(server, visit, phone):
    page = visit(server, "/resolve/sr2.barrier?rating=4&damage=7M&rounds=3", phone=phone)
    choose(page, "A burst at a barrier", "Round by round")
    expected = sr2.barrier(rating=4, damage="7M", rounds=3, method="per-round")
    assert expected.report != sr2.barrier(rating=4, damage="7M", rounds=3).report
    expect(page.locator("#outcome .headline")).to_have_text(expected.report.headline)


@devices
def test_a_mechs_weapons_are_ticked_and_its_damage_is_rows(server, visit, phone):
    page = visit(
        server, "/resolve/bt.fire?attacker=Mars&unit=Tinderbox+TBX-2&distance=2&_seed=2", phone=phone
    )
    option(page, "Weapons", "Head 4: Small Laser").check()
    page.locator("summary", has_text=re.compile(r"^\s*Condition")).click()
    button(page, "Add to Locations").click()
    row = page.locator("[data-field=locations]")
    row.get_by_label("Which").select_option(label="Right torso")
    row.get_by_label("Armor").fill("1")
    given = {"attacker": "Mars", "unit": "Tinderbox TBX-2", "distance": 2, "weapons": "HD4", "seed": 2}
    expected = bt.fire(**given, locations="RT.armor=1").report.headline
    expect(page.locator("#outcome:not(.stale) .headline")).to_have_text(expected)
    shared = visit(server, page.url, phone=phone)
    expect(shared.locator("[data-field=locations]").get_by_label("Armor")).to_have_value("1")
    expect(shared.locator("#outcome .headline")).to_have_text(expected)
    button(shared, "Remove from Locations").click()
    expect(shared.locator("#outcome:not(.stale) .headline")).to_have_text(bt.fire(**given).report.headline)
    assert "locations" not in shared.url


def test_the_study_runs(server, visit):
    page = visit(server, "/lab/study")
    button(page, "Run the study").click()
    expect(page.locator("#study")).to_contain_text("bins in 5 'Mechs")
    with page.expect_download() as download:
        page.get_by_role("link", name="Full report").click()
    report = html.unescape(download.value.path().read_text(encoding="utf-8"))
    assert page.locator(".verdict").text_content() in report


def test_two_rows_for_one_location_are_refused_and_both_are_kept(server, visit):
    page = visit(server, "/resolve/bt.hit?unit=Mars&damage=5&locations=RT.armor=3")
    field = page.locator("[data-field=locations]")
    field.evaluate("it => (it.closest('details').open = true)")
    button(page, "Add to Locations").click()
    which = field.get_by_label("Which").last
    which.select_option("RT")
    expect(field.locator(".problem")).to_contain_text("Two rows are for 'RT'.")
    which.select_option("LT")
    expect(field.locator(".problem")).to_have_count(0)
    expect(page.locator("#odds")).to_contain_text("%")
    expect(field.get_by_label("Armor").first).to_have_value("3")
    expect(which).to_have_value("LT")


def test_a_blank_row_outlasts_a_redrawing_and_follows_the_mech(server, visit):
    page = visit(server, "/resolve/bt.hit?unit=Mars&damage=5&locations=RT.armor=3")
    field = page.locator("[data-field=locations]")
    field.evaluate("it => (it.closest('details').open = true)")
    button(page, "Add to Locations").click()
    page.locator("#input-unit").fill("Ash Hound A")
    page.locator("#input-unit").blur()
    which = field.get_by_label("Which")
    expect(which.first.locator("[value=FLL]")).to_have_count(1)
    button(page, "Add to Locations").click()
    expect(which).to_have_count(3)
    which.nth(1).select_option("LT")
    expect(which.nth(1).locator("[value=FLL]")).to_have_count(1)
    which.nth(2).select_option("FLL")
    expect(page).to_have_url(re.compile("=RT.*=LT.*=FLL"))
