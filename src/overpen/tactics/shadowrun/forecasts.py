"""The exact odds of an attack's wounds, and what they are worth."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from overpen.core.action import Action
from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.actions.grenade import GRENADE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.spell import SPELL
from overpen.games.shadowrun.damage import Wound
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.wounds import Tracks, marked, wound_modifier
from overpen.tactics.dice import chances
from overpen.tactics.shadowrun import pairs
from overpen.tactics.shadowrun.pairs import ATTACKER, PAIR, TARGET, Pair
from overpen.tactics.shadowrun.steady import Intent

Hurt = tuple[Wound, bool]
"""A wound, and whether it is stun."""

# What a piece that is still up has lost, as a share of being down.
_FOR_A_BOX, _FOR_A_MODIFIER = 0.05, 0.1


class Wounds:
    """The chance of each wound to one piece."""

    def __init__(self, chances: Mapping[Hurt, float], rules: Rules, exact: bool = True) -> None:
        self._chances = {
            hurt: chance for hurt, chance in sorted(chances.items()) if hurt[0] is not Wound.NONE
        }
        self._rules, self.exact = rules, exact
        self.chance = sum(self._chances.values())
        self._worths: dict[Tracks, float] = {}

    def _after(self, before: Tracks) -> Iterator[tuple[Tracks, float]]:
        for (wound, stun), chance in self._chances.items():
            yield marked(NO_DICE, before, getattr(self._rules.wounds.boxes, wound), stun), chance

    def chance_down(self, before: Tracks) -> float:
        return sum(chance for after, chance in self._after(before) if after.down)

    def worth(self, before: Tracks) -> float:
        """How much of the piece it takes out of the fight, on average: 1 is all of it."""
        if before not in self._worths:
            lost = self._lost(before)
            self._worths[before] = sum(chance * (self._lost(it) - lost) for it, chance in self._after(before))
        return self._worths[before]

    def _lost(self, monitor: Tracks) -> float:
        if monitor.down:
            return 1
        modifier = wound_modifier(monitor.boxes, monitor.stun, self._rules)
        return min(_FOR_A_BOX * max(monitor.boxes, monitor.stun) + _FOR_A_MODIFIER * modifier, 0.8)


def _hurt(done: Any) -> Hurt:
    return done.wound, bool(done.damage and done.damage.stun)


_VIEWS: dict[str, tuple[tuple[str, ...], Callable[[Any], Hurt]]] = {
    "target": (("wound", "damage"), _hurt),
    "bystander": (("others",), lambda done: _hurt(done.others[TARGET])),
    "attacker": (("attacker",), lambda done: _hurt(done.attacker)),
    "caster": (
        ("drain", "drain_code"),
        lambda done: (done.drain, bool(done.drain_code and done.drain_code.stun)),
    ),
}


class Forecast(NamedTuple):
    wounds: Wounds
    own: Wounds
    """To the attacker, from drain or a counterstrike."""
    area: float
    """The metres from its target within which it may catch others."""


class Forecasts:
    """Each forecast is kept, and serves all pairs that are alike."""

    def __init__(self, start: Fight) -> None:
        self._start, self._rules = start, rules_of(start)
        self._nothing = Wounds({}, self._rules)
        self.of = lru_cache(pairs.MOST_KEPT)(self._forecast)
        self._wounds = lru_cache(pairs.MOST_KEPT)(self._count)

    def _forecast(self, action: Action[Any, Any], given: FrozenMap[str, Any], pair: Pair) -> Forecast | None:
        """None if the move is not legal. A grenade that is aimed at a place has the target as a bystander."""
        is_aside = "aim_at" in given
        intent = Intent(action, Roles(ATTACKER) if is_aside else PAIR, given)
        if (move := intent.declared(pairs.face_to_face(self._start, *pair))) is None:
            return None
        inputs, own, area = move.inputs, self._nothing, 0.0
        try:
            if action is GRENADE:
                caught = tuple(each for each in inputs.others.others if is_aside and each.name == TARGET)
                if is_aside and not caught:
                    return Forecast(own, own, area)
                inputs, area = action.form.changed(inputs, {"others": caught}), inf
            elif action is SPELL:
                # Drain does not depend on the casting roll, which is most of the work.
                own = self._wounds(action, action.form.changed(inputs, {"dice": 0}), "caster")
                area = inputs.caster.magic * inputs.row.area
            elif action is MELEE:
                own = self._wounds(action, inputs, "attacker")
            return Forecast(self._wounds(action, inputs, "bystander" if is_aside else "target"), own, area)
        except InputError:
            return None

    def _count(self, action: Action[Any, Any], inputs: Hashable, whose: str) -> Wounds:
        found, exact = chances(action.rule, inputs, *_VIEWS[whose])
        return Wounds(found, self._rules, exact)
