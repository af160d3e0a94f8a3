"""A seeded walk over a table's controls. No step may fail, or play anything but what the screen showed."""

from contextlib import nullcontext
from random import Random

import pytest
from playwright.sync_api import expect

from overpen.fight import Roles, declare
from overpen.games import find_action
from overpen.games.words import action_title
from overpen.library import Library
from overpen.table import Table
from overpen.table.entries import move_made
from tests.web.browser.playing import settled

STEPS = 100
TEXTS = ["0", "1", "2", "3", "6", "", "-1", "9M", "x", "<b>"]
# Each region is as likely as its weight, or the cards' many buttons would be nearly all that is tapped.
REGIONS = {
    "#who": 2,
    "#advice, #does": 4,
    "#at, #also, #through": 4,
    "#fields, #odds-fold": 6,
    "#go .sentence": 1,
    "#trigger, #real-dice": 6,
    "#dice": 14,
    "#turns, #latest": 2,
    "#cards, #log, #table > .heading": 3,
}
CONTROLS = """(regions) => {
    const controls = "button, input:not([type=file]), select, summary, [role=button]";
    const usable = (it) => it.matches(controls) && it.checkVisibility() && !it.disabled;
    const inside = (region) => [...document.querySelectorAll(`:is(${region}), :is(${region}) *`)];
    window.controls = regions.map((region) => inside(region).filter(usable));
    return window.controls.map((each) => each.length);
}"""
# Only what can be seen, or unfolded: the pressed buttons, the ticks, and the controls that are not hidden.
SCREEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const pressed = (row) => all(`${row} [aria-pressed=true]`).map((it) => it.firstChild.textContent);
    const isSet = (it) => it.value.trim() && (it.checked || !["radio", "checkbox"].includes(it.type));
    return {
        who: pressed("#who"), does: pressed("#does"), at: pressed("#at"),
        also: pressed("#also"), cover: pressed("#through"),
        given: all("#fields :is(input, select)").filter(isSet).map((it) => [it.name, it.value]),
        ticked: all("#volley [aria-checked=true]").map((it) => it.id.split("-")[1]),
        dice: all("#dice [name=_roll]").map((it) => it.value),
    };
}"""


def step(page, random):
    """Use one control. Says whether it was one that plays a move."""
    regions = {"dialog[open]": 1, "dialog[open] :is(.go, .heading)": 1}
    regions = regions if page.locator("dialog[open]").count() else REGIONS
    counts = page.evaluate(CONTROLS, list(regions))
    weights = [weight * bool(count) for weight, count in zip(regions.values(), counts, strict=True)]
    (region,) = random.choices(range(len(counts)), weights)
    if "#advice" in list(regions)[region]:
        expect(page.locator("#advice:empty")).to_have_count(0)
        counts = page.evaluate(CONTROLS, list(regions))
    control = page.evaluate_handle(f"window.controls[{region}][{random.randrange(counts[region])}]")
    kind, plays = control.evaluate("it => [it.type, it.matches('#trigger, #real-dice, #dice *')]")
    if kind == "select-one":
        control.select_option(index=random.randrange(control.evaluate("it => it.length")))
    elif kind == "text" and plays:
        control.fill(" ".join(str(random.randint(1, 5)) for _ in range(random.randint(1, 6))))
    elif kind == "text":
        control.fill(random.choice(TEXTS))
    else:
        opens = control.evaluate("it => it.matches('[data-opens]')")
        with page.expect_response("**/editor*") if opens else nullcontext():
            control.dispatch_event("click")
        if opens:
            expect(page.locator("#editing")).to_be_visible()
    return plays


def check(screen, before, entry, after):
    """The move that the screen showed, made on the same dice, leaves the same fight."""
    action, (who,) = find_action(entry.action), screen["who"]
    assert screen["does"] == [action_title(entry.action)]
    others, cover = (*screen["at"], *screen["also"]), next(iter(screen["cover"]), None)
    shown = Roles(None, (who, *others), cover) if action.play.befalls else Roles(who, others, cover)
    targets = entry.targets or tuple(filter(None, [entry.target]))
    assert (entry.shooter, entry.target, entry.cover) == (shown.actor, shown.target, shown.cover) or screen[
        "also"
    ]
    assert sorted(targets) == sorted(shown.targets)
    given = dict(roll.split(":=") for roll in screen["dice"] if ":=" in roll)
    for name, text in screen["given"]:
        if "[" in name:
            given.setdefault(name.partition("[")[0], []).append(text)
        elif "." in name:
            given.setdefault(name.partition(".")[0], {})[name.partition(".")[2]] = text
        else:
            given[name] = text
    if action.name == "bt.fire":
        given |= {"weapons": screen["ticked"], "if_able": True}
    move = declare(before, action, Roles(shown.actor, targets, cover), given, Library())
    _, (fight, _) = move_made(before, move, entry.rolls or {}, entry.seed, ask=False)
    assert (fight.pieces, fight.turns) == (after.pieces, after.turns)


@pytest.mark.served
@pytest.mark.parametrize(
    ("fight", "phone", "seed"),
    [
        ("ambush", True, 1),
        ("extraction", False, 2),
        ("heist", True, 3),
        ("duel", False, 4),
        ("duel", True, 5),
    ],
)
def test_a_random_walk(server, visit, monkeypatch, fight, phone, seed):
    monkeypatch.setattr("overpen.web.forms.dice.new_seed", lambda: seed)
    table, random, played = Table.start(fight), Random(seed), 0
    page = visit(server, f"/table?_table={fight}", phone=phone)
    failures = []
    page.on("response", lambda response: response.status >= 500 and failures.append(response.url))
    for _ in range(STEPS):
        screen, before, revision = page.evaluate(SCREEN), table.fight(), table.revision()
        undone = table.to_redo()
        plays = step(page, random)
        settled(page)
        latest = table.log(1)
        if table.revision() != revision and not table.to_redo() and latest[0].action and latest[0] != undone:
            assert plays
            check(screen, before, latest[0], table.fight())
            played += 1
        if random.random() < 0.03:
            screen = page.evaluate(SCREEN)
            page.reload()
            assert page.evaluate(SCREEN) == screen
    assert failures == []
    assert played
