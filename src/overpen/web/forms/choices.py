"""What an input can be chosen from, in the players' words. That may depend on the rules, or on the 'Mech."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from overpen.core.answer import resolve
from overpen.core.errors import OverpenError
from overpen.core.fields import Field
from overpen.core.form import Form
from overpen.core.shelf import RULES, Shelf
from overpen.games.battletech.mech.locations import NAMES, TORSOS, Facing, Location, Slot, location_named
from overpen.games.battletech.unit import UNIT, RecordSheet
from overpen.games.words import choice_title
from overpen.web.forms.controls import Choices
from overpen.web.forms.params import KEY

# BattleTech inputs, by whose slots or locations they name, and by which of those they can take.
_OF_THE_ATTACKER = ("weapons", "bins", "rates", "limbs", "fired_from")
_WEAPONS = ("weapons", "rates", "jammed", "attacker_jammed", "ams_used")
_LIMBS = ("limbs", "fired_from", "blown_off", "attacker_blown_off")
# The rule set's table that has names to suggest for each input.
_NAMED_IN = {"grenade": "grenades", "weapon": "melee_weapons"}


class Chooser:
    """The choices of one form, given the values that it has now."""

    def __init__(self, form: Form[Any], values: Mapping[str, object], shelf: Shelf) -> None:
        self._form, self._values, self._shelf = form, values, shelf
        self._sheets: dict[str, RecordSheet | None] = {}

    @cached_property
    def rules(self) -> Any:
        """A form is still drawn for a rule set that does not exist. Using it gives the error."""
        try:
            return self._form.rules(self._values.get(RULES), self._shelf)
        except OverpenError:
            return self._form.rules(None, self._shelf)

    def __call__(self, field: Field) -> Choices:
        """There are none for a thing from the user's library, which is searched as its name is typed."""
        if field.about.shelf:
            return {}
        if field.kind in (Location, Facing):
            return self._locations(field)
        if field.kind is Slot:
            return self._slots(field)
        if field.name == "slot" and field.kind is int and "location" in self._form.fields:
            return self._explosives(field)
        is_rules = field.name == RULES
        choices = (
            self._form.choices(RULES, self.rules, self._shelf) if is_rules else field.choices(self.rules)
        )
        return {each: choice_title(field, each, self.rules) for each in choices}

    def hints(self, field: Field) -> tuple[str, ...]:
        """Names from the rule set to suggest, where any other name may be typed too."""
        is_free = field.kind is str and not field.about.table
        rows = getattr(self.rules, _NAMED_IN.get(field.name, ""), {}) if is_free else {}
        return tuple(getattr(row, "name", "") or key for key, row in rows.items())

    def _sheet(self, field: Field) -> RecordSheet | None:
        is_attackers = field.name.startswith("attacker_") or field.name in _OF_THE_ATTACKER
        whose = "attacker" if is_attackers and "attacker" in self._form.fields else "unit"
        if whose not in self._sheets:
            try:
                self._sheets[whose] = resolve(UNIT, {"unit": self._values.get(whose)}, self._shelf).result
            except OverpenError:
                self._sheets[whose] = None
        return self._sheets[whose]

    def _locations(self, field: Field) -> Choices:
        sheet = self._sheet(field)
        codes = [code for code in NAMES if not sheet or code in sheet.locations]
        if field.name in _LIMBS:
            codes = [code for code in codes if code not in (*TORSOS, "HD") or "blown_off" in field.name]
        rears = {f"{code}.rear": f"{_place(code)}, rear" for code in TORSOS if field.kind is Facing}
        return {code: _place(code) for code in codes} | rears

    def _slots(self, field: Field) -> Choices:
        if (sheet := self._sheet(field)) is None:
            return {}
        if field.name in _WEAPONS or (field.name == "bins" and field.part == KEY):
            parts = [(at.location, at.slot, at.name + " (rear)" * at.rear) for at in sheet.weapons]
        elif field.name in ("bins", "inferno"):
            parts = [(at.location, at.slot, at.name) for at in sheet.bins]
        else:
            parts = [
                (code, number, name)
                for code, names in sheet.slots.items()
                for number, name in enumerate(names, 1)
                if name
            ]
        return {Slot.at(code, number): f"{_place(code)} {number}: {name}" for code, number, name in parts}

    def _explosives(self, field: Field) -> Choices:
        sheet, code = self._sheet(field), location_named(str(self._values.get("location") or ""))
        stores = (*sheet.bins, *sheet.explosives) if sheet else ()
        return {str(at.slot): f"{at.slot}: {at.name}" for at in stores if at.location == code}


def _place(code: str) -> str:
    return NAMES[code].capitalize()
