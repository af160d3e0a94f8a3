"""Seeded walks over the controls. What is worked out must be what the screen shows, defaults included.

Each walk takes a page's controls in a shuffled order. OVERPEN_WALK=1000 takes them all, for every action.
"""

import csv
import os
import random
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from overpen.core.answer import resolve
from overpen.core.dice.budget import Budget
from overpen.core.errors import InputError
from overpen.games import action_names, find_action
from overpen.games.words import choice_title
from overpen.library import Library
from overpen.requests import CompareRequest, compare
from tests.web.browser.finding import button

pytestmark = pytest.mark.served

STEPS = int(os.environ.get("OVERPEN_WALK", "20"))
SOME = ["cs.attack", "sr2.barrier", "sr3.fire", "sr3.grenade", "bt.hit", "bt.fire"]
TYPED = ["1", "2", "3", "4", "5", "6", "", "-1", "7M", "x"]
SHELF = Library(files=False)

SCREEN = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")


def inputs_on(screen, action):
    """A choice is known by its words, and a blank box by its grey figure."""
    form, inputs = action.form, {}
    for name, field in sorted(form.fields.items(), key=lambda item: item[0] != "rules"):
        seen = screen.get(name, {"value": ""})
        rules = form.rules(inputs.get("rules"), SHELF)
        titles = (
            {choice_title(field, it, rules): it for it in form.choices(name, rules, SHELF)}
            if seen.get("text")
            else {}
        )
        if value := titles.get(seen.get("text")) or seen["value"] or seen.get("grey"):
            inputs[name] = value
    return inputs


class Walk:
    def __init__(self, page, seed):
        self.page, self.random, self.waiting = page, random.Random(seed), set()
        page.on("request", lambda request: "/odds?" in request.url or self.waiting.add(request))
        for end in ("requestfinished", "requestfailed"):
            page.on(end, lambda request: self.waiting.discard(request))

    def settle(self):
        """Until two frames pass in which the page asks for nothing."""
        for _ in range(2):
            self.page.evaluate("new Promise(requestAnimationFrame)")
            while self.waiting:
                self.page.evaluate("new Promise(requestAnimationFrame)")

    def fields(self, within):
        """Each once, with those that come into being on the way."""
        done = {"action", "vary3"}  # Three varied inputs can take minutes.
        while left := [
            name
            for name in self.page.locator(f"{within} [data-field]:not([inert])").evaluate_all(
                "fields => fields.map(field => field.dataset.field)"
            )
            if name not in done
        ]:
            done.add(name := self.random.choice(left))
            yield self.page.locator(f'[data-field="{name}"]')

    def change(self, field):
        """Gives a way to take the change back."""
        field.evaluate("it => { while (it = it.parentElement.closest('details')) it.open = true }")
        if (add := field.locator("> [data-add]")).count():
            add.click()
            row = field.locator("> .row").last
            for cell in row.locator("> .cells > .field:not(.rows-field)").all():
                self.change(cell)
            return row.locator("> [data-remove]").click
        if (menu := field.locator("> select")).count():
            before = menu.locator("option:checked").text_content()
            menu.select_option(index=self.random.randrange(menu.locator("option").count()))
            return lambda: menu.count() and menu.select_option(label=before)
        if (boxes := field.locator("[type=radio], [type=checkbox]")).count():
            at = boxes.evaluate_all("all => all.findIndex(it => it.type === 'radio' && it.checked)")
            (box := boxes.nth(self.random.randrange(boxes.count()))).click()
            return (box if at < 0 else boxes.nth(at)).click
        box = field.locator("input").first
        before, shelf = box.input_value(), box.get_attribute("data-shelf")

        def put(text):
            box.fill(text)
            box.blur()

        put(self.random.choice(SHELF.names(shelf) or TYPED if shelf else TYPED))
        return lambda: box.count() and put(before)

    def go(self, within, check):
        """`check` says whether the rules took the form. If not, the change is taken back."""
        taken = 0
        for field in islice(self.fields(within), STEPS):
            take_back = self.change(field)
            self.settle()
            if check():
                taken += 1
            else:
                take_back()
                self.settle()
        return taken


@pytest.mark.parametrize("name", action_names() if STEPS > 100 else SOME)
def test_resolve(server, visit, name):
    action = find_action(name)
    page = visit(server, f"/resolve/{name}?_seed=7", phone=len(name) % 2 == 0)
    if action.game == "bt":
        page.route("**/odds?*", lambda _: None)  # They take seconds each.
    walk = Walk(page, name)

    def check():
        inputs = inputs_on(page.evaluate(SCREEN), action)
        try:
            answer = resolve(action, inputs, SHELF, seed=7)
        except InputError:
            expect(page.locator(".problem:not(:empty)").first, inputs).to_be_visible()
            expect(page.locator("#outcome:not(.stale) .headline")).to_have_count(0)
            return False
        expect(page.locator("#outcome:not(.stale) .headline"), inputs).to_have_text(answer.report.headline)
        faces = [str(face) for roll in answer.rolls for face in roll.faces]
        assert page.locator("#outcome .die").all_text_contents() == faces
        return True

    assert walk.go("main", check) > 0


def question_on(screen, action):
    def shown(name):
        return screen[name]["value"] or screen[name]["grey"]

    vary = {}
    for name in filter(None, (screen.get(f"vary{axis}", {}).get("value") for axis in "123")):
        if f"from.{name}" in screen:
            vary[name] = "{}..{}:{}".format(*(shown(f"{end}.{name}") for end in ("from", "to", "step")))
        else:
            vary[name] = screen[f"over.{name}"]["value"] if f"over.{name}" in screen else "all"
    asked = {"action": action.name, "input": inputs_on(screen, action), "vary": vary}
    if "rules" in vary:  # Then each ruling that is left alone follows the rule set.
        asked["input"] = {
            k: v for k, v in asked["input"].items() if k not in action.switches or screen[k]["value"]
        }
    of = screen["of"]["value"] or action.question
    if not of.startswith("until:"):
        return CompareRequest(**asked, odds=of, repeat=int(shown("repeat")) if "repeat" in screen else 1)
    path = of.removeprefix("until:")
    sign = {"at least": ">=", "at most": "<="}.get(screen.get(f"until-is.{path}", {}).get("text"), "=")
    return CompareRequest(
        **asked, until=f"{path}{sign}{screen[f'until.{path}']['text'] or shown(f'until.{path}')}"
    )


@pytest.mark.parametrize(("name", "phone"), [("cs.attack", True), ("cs.hack", False), ("sr2.barrier", False)])
def test_the_lab(server, visit, name, phone):
    action = find_action(name)
    page = visit(server, f"/lab?_action={name}", phone=phone)
    walk = Walk(page, name)

    def check():
        button(page, "Compare").click()
        expect(button(page, "Stop")).to_be_hidden()
        if page.locator(".problem:not(:empty)").count():
            expect(page.locator("#comparison:not(.stale)")).to_have_count(0)
            return False
        expected = compare(question_on(page.evaluate(SCREEN), action), SHELF, Budget())
        heading, *rows = csv.reader(
            page.locator("[data-save$=csv]").get_attribute("data-content").splitlines()
        )
        chances = slice(heading.index("exact") + 1, -1)
        assert [[float(cell or 0) for cell in row[chances]] for row in rows] == [
            pytest.approx([cell or 0 for cell in row[chances]]) for row in list(expected.rows())[1:]
        ]
        return True

    assert walk.go("#inputs", check) > 0


def test_the_mech_page(server, visit):
    page = visit(server, "/mech?unit=Strongroom+SRG-8", phone=True)
    walk, explode = Walk(page, 1), find_action("bt.explode")

    def check():
        chosen = page.locator(".stores [aria-pressed=true] b").first.text_content().split()
        given = {"unit": "Strongroom SRG-8", "location": chosen[0], "slot": chosen[1], "crits": False}
        shots = page.get_by_label("Shots", exact=True).input_value() or None
        try:
            damage = resolve(explode, given | {"shots": shots}, SHELF).result.damage
        except InputError:
            expect(page.locator(".problem:not(:empty)")).to_be_visible()
            return False
        expect(page.locator("#blasts:not(.stale) .headline")).to_contain_text(f"explodes for {damage}")
        return True

    for store in page.locator(".stores button").all():
        store.click()
        walk.go("#inputs", check)
