"""The Playtest page's form: the rule sets, what else is varied, and the goal. Each is drawn and read here."""

import json
from collections.abc import Iterator
from enum import Enum
from typing import Any, Self, get_args, get_origin

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice.rolled import new_seed
from overpen.core.errors import InputError
from overpen.core.fields import Field, Input, bare, is_a, read_value
from overpen.core.fight import Fight
from overpen.core.names import fold
from overpen.core.pieces import name_key, name_order
from overpen.core.report import label
from overpen.core.shelf import RULES
from overpen.core.values import FrozenMap
from overpen.games import find_kind, find_rulebook
from overpen.games.words import choice_title, input_title, rules_title
from overpen.lab.playtest.goal import ABOUT
from overpen.lab.playtest.measures import PIECES, TEAMS, Measure, measures_of
from overpen.lab.playtest.plan import BOOKS, USUAL_FIGHTS
from overpen.lab.playtest.varying import COUNT, EVERYONE, groups, rule_forms, stem
from overpen.playtests import PlaytestRequest
from overpen.tactics import USUAL_TURNS, Playtester, games_in
from overpen.web.forms.controls import (
    Choices,
    Control,
    ControlMaker,
    menu,
    number_box,
    whole_number_in,
)
from overpen.web.forms.params import Params, as_typed, by_name
from overpen.web.library import LIBRARY

TABLES_OWN, SWITCH = "(table)", "(switch)"
_AXES = ("1", "2")
_SIGNS = {">=": "At least", "<=": "At most", ABOUT: "About"}
_STEPS_EACH_WAY = 2
_USUAL_FIGURE = 4
"""What to vary around, where a piece leaves the figure to its gear."""
_COUNT = Field(COUNT, int, 1, False, Input("", 0, limits.PIECES))
# What the turn keeps on a piece, which nobody would want to vary.
_OF_THE_TURN = {
    *("actions", "free_actions", "aim", "fired", "initiative", "pace", "pool_spent", "spell_pool_spent"),
    *("bleeding", "stabilized", "round", "full_rating"),
    *("moved", "hexes", "heat_made", "ejected", "pilot_dead"),
}


def _menu(name: str, title: str, choices: Choices, params: Params) -> Control:
    """If what was chosen is no longer on offer, the first choice is shown."""
    chosen = asked if (asked := params.text(name) or "") in choices else next(iter(choices))
    return menu(f"_{name}", title, choices, chosen, chosen, wide=False)


class PlaytestForm:
    """It is drawn from what was sent, and `request` asks for just what it shows."""

    def __init__(self, fight: Fight, params: Params) -> None:
        """Raises InputError if the fight cannot be played, as when it has no teams."""
        self._fight, self._params, self._groups = fight, params, groups(fight)
        self._forms = rule_forms(fight)
        teams = {name: piece.team for name, piece in fight.pieces.items() if piece.team}
        measures = measures_of(Playtester(fight).figures, teams).values()
        self._measures = {measure.name: measure for measure in measures}
        self._names = sorted(teams, key=name_order)
        kept = (fight.group_rules.get(game) for game in games_in(fight))
        self._kept = next((rules.settings.get(RULES) for rules in kept if rules), None)
        names = [name for form in self._forms.values() for name in form.choices(RULES, None, LIBRARY)]
        self._rule_sets = {name: rules_title(name) for name in names}
        # A table keeps its own copy of a user's rule set, which the library may lack or have changed.
        self._own = (
            TABLES_OWN if isinstance(self._kept, dict) else self._kept or next(iter(names), TABLES_OWN)
        )

    def at_first(self) -> Self:
        """The question to start from: the table's rules beside the book's, on a new seed."""
        books = [name for name in self._rule_sets if name in BOOKS]
        beside = list(self._rule_sets)[:1] if self._own in books else books
        asked = {RULES: [json.dumps([self._own, *beside])], "seed": [str(new_seed())]}
        self._params = Params({}, self._params.own | asked)
        return self

    @property
    def rules(self) -> Control:
        choices = {self._own: "The table's own"} | self._rule_sets
        control = self._list(RULES, Field(RULES, str, None, False, Input("")), choices, [])
        return replace(control, title="Rule sets")

    def _list(self, name: str, field: Field, choices: Choices, usual: list[str]) -> Control:
        several = Field(field.name, tuple[str, ...], (), False, Input("", shelf=field.about.shelf))
        control = ControlMaker(lambda _: choices).control(
            several, self._params.text(name) or json.dumps(usual)
        )
        return replace(control, name=f"_{name}", title="Over")

    @property
    def axes(self) -> list[list[Control]]:
        """A second is offered once the first is used."""
        axes = [self._axis(axis) for axis in _AXES]
        return axes if any(controls[1:] for controls in axes) else axes[:1]

    def _axis(self, axis: str) -> list[Control]:
        teams = (self._fight.pieces[name].team or "" for name in self._names)
        offered = [*((stem(name), stem(name)) for name in self._names), *((t, f"All of {t}") for t in teams)]
        unlike: dict[str, tuple[str, str]] = {}
        for name, title in [("", "Nothing"), *offered, (EVERYONE, "Every piece"), (SWITCH, "A ruling")]:
            unlike.setdefault(name_key(name), (name, title))
        whose = dict(unlike.values())
        who = _menu(f"who{axis}", "Vary" if axis == _AXES[0] else "And vary", whose, self._params)
        if not who.value:
            return [replace(who, wide=True)]
        fields = dict(self._switches() if who.value == SWITCH else self._values_of(who.value))
        titles = {key: "How many" if key == COUNT else _title(key) for key in fields}
        what = _menu(f"what{axis}", "Which" if who.value == SWITCH else "Its", titles, self._params)
        return [who, what, *self._over(_varied(who, what), fields[what.value])]

    def _switches(self) -> Iterator[tuple[str, Field]]:
        for section, form in self._forms.items():
            usual = find_rulebook(section).built_in()
            for name, field in form.fields.items():
                if name != RULES and _can_vary(field):
                    yield name, replace(field, default=getattr(usual, name))

    def _values_of(self, who: str) -> Iterator[tuple[str, Field]]:
        """Each with the value that the first such piece has now as its default."""
        names = self._groups[name_key(who)]
        if len({name_key(stem(name)) for name in names}) == 1:
            yield COUNT, replace(_COUNT, default=len(names))
        found: dict[str, Field] = {}
        for piece in (self._fight.pieces[name] for name in names):
            form = find_kind(piece.kind).form
            for key, field in form.fields.items():
                value = form.get(piece, key)
                if _can_vary(field) and key not in _OF_THE_TURN:
                    found.setdefault(key, replace(field, default=by_name(value)))
                elif key in ("orders", "skills"):
                    found = dict(_rows(field, value)) | found
        yield from sorted(found.items(), key=lambda item: _title(item[0]).casefold())

    def _over(self, name: str, field: Field) -> list[Control]:
        """What is varied is in the controls' names, so that their values never pass to something else."""
        key, now = fold(name), field.default
        if field.kind in (int, float):
            middle = int(now) if isinstance(now, int | float) else _USUAL_FIGURE
            low = max(middle - _STEPS_EACH_WAY, min(middle, 1), int(field.about.low))
            high = int(min(low + 2 * _STEPS_EACH_WAY, field.about.high))
            signed = field.about.low < 0
            ends = (("from", "From", low), ("to", "To", high))
            boxes = (
                number_box(f"{end}.{key}", title, self._params, usual, signed=signed)
                for end, title, usual in ends
            )
            return [replace(box, value=box.value or box.default) for box in boxes]
        choices = {each: choice_title(field, each) for each in field.choices()}
        usual = list(choices) or ([as_typed(now)] if now else [])
        return [self._list(f"over.{key}", field, choices, usual)]

    @property
    def goal(self) -> list[Control]:
        ranked = sorted(
            self._measures.values(), key=lambda each: (each.path[0] == PIECES, each.path[0] == TEAMS)
        )
        figures = {"": "None"} | {each.name: label(each.title) for each in ranked}
        figure = replace(_menu("figure", "Goal", figures, self._params), wide=True)
        if not figure.value:
            return [figure]
        matching = {ABOUT + name: f"As under {title}" for name, title in self._rule_sets.items()}
        sign = _menu("sign", "To be", _SIGNS | matching, self._params)
        if sign.value not in _SIGNS:
            return [figure, replace(sign, wide=True)]
        return [figure, sign, self._level(self._measures[figure.value])]

    def _level(self, measure: Measure) -> Control:
        if measure.chance:
            return number_box("percent", "Per cent", self._params, 80, signed=True)
        return number_box("level", "On average", self._params, 3, signed=True)

    @property
    def settings(self) -> list[Control]:
        return [
            number_box("fights", "Fights", self._params, USUAL_FIGHTS),
            number_box("turns", "Most turns", self._params, USUAL_TURNS),
            number_box("seed", "Seed", self._params, 0),
        ]

    def request(self) -> PlaytestRequest:
        for control in (*(control for axis in self.axes for control in axis), *self.goal):
            name = control.name.removeprefix("_")
            if control.widget == "menu" and self._params.text(name) not in (None, control.value):
                raise InputError("The table no longer has that. Choose again.", name)
        fights, turns, seed = map(whole_number_in, self.settings)
        asked: dict[str, Any] = {"vary": self._vary(), "want": self._want()}
        return PlaytestRequest(
            table=self._params.required("table"), fights=fights, turns=turns, seed=seed, **asked
        )

    def _vary(self) -> dict[str, list[Any] | str]:
        vary: dict[str, list[Any] | str] = {}
        if (rule_sets := self._ticked(self.rules, "Choose a rule set.")) != [self._own]:
            vary[RULES] = [self._kept if name == TABLES_OWN else name for name in rule_sets]
        for who, what, *over in (axis for axis in self.axes if axis[1:]):
            if (name := _varied(who, what)) in vary:
                raise InputError("That is varied already.", what.name.removeprefix("_"))
            if over[1:]:
                vary[name] = "..".join(str(whole_number_in(end)) for end in over)
            else:
                vary[name] = self._ticked(over[0], "Give some values to try.")
        return vary

    def _ticked(self, control: Control, if_none: str) -> list[str]:
        name = control.name.removeprefix("_")
        if not (items := list(read_value(self._params.text(name) or "[]", tuple[str, ...], name))):
            raise InputError(if_none, name)
        return items

    def _want(self) -> str | None:
        figure, *rest = self.goal
        if not rest[1:]:
            return figure.value + rest[0].value if rest else None
        sign, level = rest
        amount = (level.value or level.default).removesuffix("%").strip().replace(",", ".")
        is_chance = self._measures[figure.value].chance
        about = Input("", 0, 100 if is_chance else limits.NUMBER)
        Field(level.name.removeprefix("_"), float, None, True, about).read(amount, None, LIBRARY)
        return f"{figure.value}{sign.value}{amount}{'%' * is_chance}"


def _varied(who: Control, what: Control) -> str:
    return what.value if who.value == SWITCH else f"{who.value}.{what.value}"


def _title(key: str) -> str:
    table, _, row = key.partition(".")
    return f"{input_title(table)}: {input_title(row).lower()}" if row else input_title(key)


def _can_vary(field: Field) -> bool:
    is_named = bool(field.about.shelf) and not field.is_a_list
    return field.kind in (int, float, bool) or is_a(field.kind, Enum) or is_named


def _rows(field: Field, table: FrozenMap[Any, Any]) -> Iterator[tuple[str, Field]]:
    """Each order that there is, or each skill that the piece has, as a number of its own."""
    keys = bare(get_args(field.kind)[0]) if get_origin(field.kind) is FrozenMap else None
    for row in keys if keys and is_a(keys, Enum) else table:
        yield f"{field.name}.{row}", Field(str(row), int, table.get(row), False, Input("", 0))
