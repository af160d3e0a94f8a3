import re

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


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
    while page.locator(":focus").get_attribute("name") != "pool":
        page.keyboard.press("Tab")
    page.keyboard.type("6")
    while page.locator(":focus").get_attribute("name") != "_ask":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#faces")).to_be_focused()
    page.keyboard.type("6 1\n")
    expect(page.locator("#outcome")).to_contain_text("Respawn: 1 die")
    button(page, "Roll this for me").press("Enter")
    expect(page.locator(".headline")).to_contain_text("The hack succeeds.")
    expect(page.locator(".headline")).to_be_focused()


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
    expect(page.get_by_role("img", name="A chart of")).not_to_have_js_property("naturalWidth", 0)
    with page.expect_download() as download:
        page.get_by_role("link", name="svg").click()
    assert b"<svg" in download.value.path().read_bytes()


def test_the_study_runs(server, visit):
    page = visit(server, "/lab/study")
    button(page, "Run the study").click()
    expect(page.locator("#study")).to_contain_text("bins in 4 'Mechs")
    with page.expect_download() as download:
        page.get_by_role("link", name="Full report").click()
    assert page.locator(".verdict").text_content()[:20] in download.value.path().read_text(encoding="utf-8")
