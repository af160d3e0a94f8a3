"""'Mech: a record sheet, and one bin's explosion under each rule set."""

from typing import Any

from msgspec import Struct

from overpen.core.answer import Answer, resolve
from overpen.core.dice.rolled import new_seed
from overpen.core.shelf import RULES
from overpen.games.battletech.actions import EXPLODE
from overpen.games.battletech.rules import RULEBOOK
from overpen.games.battletech.unit import UNIT
from overpen.games.words import rules_title
from overpen.library import catalogue
from overpen.web.calls import Call, Reply, page
from overpen.web.forms.layout import lay_out
from overpen.web.forms.params import Params
from overpen.web.library import LIBRARY
from overpen.web.pages.mech_diagram import Diagram, draw
from overpen.web.routes import Routes

ROUTES = Routes()

_FOUND = 6
_MORE = 50
_CHOICES = ("shots", "crits", "case", "eject")
# Without follow-on critical hits no dice decide, so the rule sets alone make the difference.
_NO_DICE = {"crits": False}


class Panel(Struct, frozen=True):
    title: str
    answer: Answer[Any]
    diagram: Diagram


def _found(params: Params) -> dict[str, object]:
    """The first few that fit; or, `after` those that are listed already, as many again and more."""
    like, after = params.text("like"), params.number("after")
    found = catalogue.search(like or "")
    listed = found[: max(after, 0) + _MORE if after else _FOUND]
    return {"like": like, "found": listed, "more": len(found) - len(listed)}


@ROUTES.get("/mech")
def show(call: Call) -> Reply:
    params, everything = call.params, catalogue.search()
    typed = params.inputs
    unit = resolve(UNIT, {"unit": typed.get("unit", everything[0].name)}, LIBRARY)
    layout = lay_out(EXPLODE.form, typed, LIBRARY, _NO_DICE)
    controls = {control.name: control for control in layout.controls}
    return page(
        call,
        "mech.html",
        units=len(everything),
        **_found(params),
        unit=unit,
        diagram_of=draw(unit.result, case=typed.get("case") != "false"),
        controls=[controls[name] for name in _CHOICES],
        typed=typed,
    )


@ROUTES.get("/mech/search")
def search(call: Call) -> Reply:
    return page(call, "parts/mechs_found.html", **_found(call.params))


@ROUTES.get("/mech/blasts")
def blasts(call: Call) -> Reply:
    params = call.params
    sheet = resolve(UNIT, {"unit": params.inputs.get("unit")}, LIBRARY).result
    seed = new_seed()
    drawn = []
    for rules in RULEBOOK.names:
        answer = resolve(EXPLODE, {**_NO_DICE, **params.inputs, RULES: rules}, LIBRARY, seed=seed)
        result, case = answer.result, answer.input.get("case") is not False
        diagram = draw(sheet, result.locations, result.detached, answer.trace, case=case)
        drawn.append(Panel(rules_title(rules), answer, diagram))
    return page(call, "parts/blasts.html", blasts=drawn)
