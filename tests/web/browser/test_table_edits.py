"""What a game master changes by hand: pieces, record sheets and the table's rules."""

import pytest
from playwright.sync_api import expect

from overpen.library import Library
from overpen.library.catalogue import SHIPPED
from overpen.table import Table
from tests.web.browser.finding import button
from tests.web.browser.playing import SIZES, card, editor, go, monitor, outcome, save


def field(page, name):
    found = editor(page).locator(f'[data-field="{name}"]')
    found.evaluate("it => it.closest('details')?.toggleAttribute('open', true)")
    return found


def chosen(page, name):
    return field(page, name).locator("label:has(:checked)")


@SIZES
def test_quick_taps_add_up_and_the_log_says_what_each_changed(server, visit, phone):
    table = Table.start("sr3")
    page = visit(server, "/table?_table=ambush", phone=phone)
    three_taps = "button => [1, 2, 3].forEach(() => button.click())"
    button(page, "wall: one less Rating").evaluate(three_taps)
    expect(monitor(page, "wall", "Rating")).to_have_text("9")
    button(page, "Undo").evaluate(three_taps)
    expect(monitor(page, "wall", "Rating")).to_have_text("12")
    button(page, "Razor: one less Pool").click()
    expect(monitor(page, "Razor", "Pool")).to_have_text("6")
    monitor(page, "Guard", "Physical").click()
    editor(page).get_by_label("Physical damage").fill("6")
    save(page)
    expect(page.locator(".log summary").first).to_contain_text("Set Guard by hand: physical damage 0 → 6.")
    assert table.piece("Razor").values["pool_spent"] == 1


@SIZES
def test_ammunition_is_changed_deleted_and_reloaded_from_the_card(server, visit, phone):
    table = Table.start("sr3")
    table.set(
        "Razor", {"ammo": "Hornet SMG=apds,Mastiff heavy pistol=gel", "loaded": "Mastiff heavy pistol=2"}
    )
    page = visit(server, "/table?_table=ambush", phone=phone)
    card(page, "Razor").get_by_role("button", name="32/32 apds").click()
    button(page, "Remove from Ammo").first.click()
    save(page)
    assert table.piece("Razor").values["ammo"] == {"Mastiff heavy pistol": "gel"}
    button(page, "Reload Razor's Mastiff heavy pistol").click()
    go(page)
    expect(card(page, "Razor")).to_contain_text("12/12 gel")


@SIZES
def test_gear_and_orders_are_edited_as_rows(server, visit, phone):
    table = Table.start("extraction")
    before = table.piece("Sable").values
    page = visit(server, "/table?_table=extraction", phone=phone)
    button(page, "Edit Sable").click()
    field(page, "skills").get_by_role("button", name="Remove").last.click()
    field(page, "grenades").get_by_role("textbox").first.fill("5")
    field(page, "weapons").get_by_role("button", name="Add").click()
    field(page, "weapons").get_by_role("combobox").last.fill("Finch light pistol")
    field(page, "tactic").get_by_label("Steady").check()
    field(page, "focus").get_by_role("combobox").select_option("Sergeant")
    field(page, "orders").get_by_role("button", name="Add").click()
    field(page, "orders").get_by_role("combobox").select_option(label="Resist pool")
    field(page, "orders").get_by_role("textbox").fill("2")
    field(page, "flee_at").get_by_role("textbox").fill("6")
    save(page)
    after = table.piece("Sable").values
    changed = {name: value for name, value in after.items() if before[name] != value}
    assert [gun["name"] for gun in changed.pop("weapons")] == ["Hornet SMG", "Finch light pistol"]
    assert [grenade["count"] for grenade in changed.pop("grenades")] == [5, 1]
    assert changed == {
        "skills": {"smgs": 6, "edged weapons": 6, "throwing weapons": 4},
        "loaded": {"Hornet SMG": 32, "Finch light pistol": 14},
        "tactic": "steady",
        "focus": "Sergeant",
        "orders": {"resist_pool": 2},
        "flee_at": 6,
    }


@SIZES
def test_a_location_a_bin_a_slot_and_the_heat_are_tapped_on_the_record_sheet(server, visit, phone):
    table = Table.start("bt")
    table.set("Ember", {"slots_hit": "RT1"})
    before = table.piece("Ember").values
    page = visit(server, "/table?_table=duel", phone=phone)
    button(page, "Ember: head").press("Enter")
    editor(page).get_by_label("Armor").fill("lots")
    button(page, "Save").click()
    expect(editor(page).locator(".problem:visible")).to_be_visible()
    editor(page).get_by_label("Armor").fill("1")
    save(page)
    expect(button(page, "Ember: head")).to_be_focused()
    assert min(button(page, "Ember: bin LT4").bounding_box()[side] for side in ("width", "height")) >= 24
    button(page, "Ember: bin LT4").click()
    editor(page).get_by_label("Shots in LT4").fill("2")
    save(page)
    card(page, "Ember").get_by_text("Critical slots").click()
    card(page, "Ember").get_by_role("button", name="Fusion Engine").first.click()
    editor(page).locator(".tapped").get_by_role("checkbox").check()
    save(page)
    expect(card(page, "Ember").locator(".broken").first).to_contain_text("Fusion Engine: +5 heat a turn")
    monitor(page, "Ember", "Heat").click()
    editor(page).get_by_label("Heat").fill("14")
    save(page)
    after = table.piece("Ember").values
    assert sorted(after.pop("slots_hit")) == ["CT1", "RT1"]
    before["locations"]["HD"]["armor"], before["shots_left"]["LT4"], before["heat"] = 1, 2, 14
    assert after == {name: value for name, value in before.items() if name != "slots_hit"}


def test_pieces_are_added_edited_imported_and_removed(server, visit):
    page = visit(server, "/table")
    page.get_by_label("Name", exact=True).fill("Friday <night> / 2")
    button(page, "Start empty").click()
    button(page, "Add a piece").click()
    button(page, "Barrier").click()
    rating = editor(page).get_by_label("Rating", exact=True)
    rating.fill("strong")
    editor(page).get_by_label("Call it").fill("wall")
    button(page, "Add to the table").click()
    expect(field(page, "rating").locator(".problem")).to_contain_text("whole number")
    rating.fill("8")
    button(page, "Add to the table").click()
    button(page, "Edit wall").click()
    rating.fill("6")
    save(page)
    expect(monitor(page, "wall", "Rating")).to_have_text("6")
    button(page, "Edit wall").click()
    button(page, "Remove").click()
    expect(card(page, "wall")).to_have_count(0)
    page.get_by_label("Choose or drop pieces").set_input_files(SHIPPED / "Mars.mtf")
    expect(page.locator(".card h3")).to_have_text("Mars")


@SIZES
def test_the_rules_dialog_shows_each_sets_switches_and_saves_every_game(server, visit, phone):
    table = Table.start("bt")
    table.keep_rules("bt", {"case": False})
    page = visit(server, "/table?_table=duel", phone=phone)
    button(page, "Rules").click()
    expect(chosen(page, "battletech/center_torso_kills")).to_have_text("No")
    field(page, "battletech/rules").get_by_role("combobox").select_option(label="Total Warfare")
    expect(chosen(page, "battletech/center_torso_kills")).to_have_text("Yes")
    expect(chosen(page, "battletech/case")).to_have_text("No")
    field(page, "shadowrun/rules").get_by_label("Book").check()
    expect(chosen(page, "shadowrun/falloff")).to_have_text("No")
    field(page, "shadowrun/falloff").get_by_label("Yes").check()
    save(page)
    expect(outcome(page)).to_contain_text("BattleTech: the Total Warfare rules.")
    settings = {game: kept.settings for game, kept in table.fight().group_rules.items()}
    shadowrun = {"rules": "book", "falloff": True}
    assert settings == {"bt": {"rules": "tw", "case": False}, "sr2": shadowrun, "sr3": shadowrun}
    expect(page.locator(".diagram .case")).to_have_count(0)
    button(page, "Rules").click()
    save(page)
    assert table.view().entries == 3


@pytest.mark.served
def test_save_takes_up_a_rule_file_that_was_brought_again(server, visit, client):
    def bring(hit_on):
        answer = client.post("/import?_file=ours.toml", content=f"[chromatic]\nhit_on = {hit_on}")
        assert answer.status_code == 200

    table = Table.start("cs", shelf=Library())
    bring(4)
    table.keep_rules("cs", {"rules": "ours"})
    bring(3)
    page = visit(server, "/table?_table=heist")
    button(page, "Rules").click()
    expect(editor(page)).to_contain_text("ours has changed")
    expect(editor(page).get_by_label("Hit on")).to_have_attribute("placeholder", "3")
    save(page)
    assert table.fight().group_rules["cs"].rule_set.hit_on == 3


def test_saving_the_rules_keeps_a_rule_set_that_only_the_table_has_and_joins_the_editions(server, visit):
    table = Table.create("t")
    table.keep_rules("cs", {"rules": {"name": "theirs", "chromatic": {"hit_on": 2}}})
    table.keep_rules("sr2", {"rules": "book"})
    table.keep_rules("sr3", {"rules": "house"})
    page = visit(server, "/table?_table=t")
    button(page, "Rules").click()
    expect(editor(page)).to_contain_text("set differently")
    expect(editor(page).get_by_label("Hit on")).to_have_attribute("placeholder", "2")
    save(page)
    rules = table.fight().group_rules
    assert (rules["cs"].rule_set.hit_on, rules["sr2"].rule_set.name) == (2, "house")
