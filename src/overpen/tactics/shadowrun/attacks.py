"""The attacks that one piece can make on another, and the exact odds of each one's wounds."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from math import fsum, inf
from typing import Any, NamedTuple

from overpen.core.action import Action
from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.grenade import GRENADE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.spell import SPELL
from overpen.games.shadowrun.damage import Wound
from overpen.games.shadowrun.gear import Mode
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.turn import Combatant
from overpen.games.shadowrun.wounds import Tracks, boxes_filled, marked, wound_modifier
from overpen.tactics.dice import chances
from overpen.tactics.shadowrun import pairs
from overpen.tactics.shadowrun.intents import Intent, drawn, ways
from overpen.tactics.shadowrun.pairs import ATTACKER, PAIR, TARGET, Pair

Hurt = tuple[Wound, bool]
"""A wound, and whether it is stun."""

# What a piece that is still up has lost, as a share of being down.
_FOR_A_BOX, _FOR_A_MODIFIER, _MOST_WHILE_UP = 0.05, 0.1, 0.8

_FULL_AUTO = {False: (6, 10), True: (4, 6, 8, 10, 12, 15, 20)}
"""The rounds that are weighed in a playtest, and for advice."""
_TWO_SIMPLE_ACTIONS = 1.8
"""What two attacks in a phase are worth beside one, since the second has recoil and less pool."""
_CHANCE_TO_RUN_DRY = 0.5


class Wounds:
    """The chance of each wound to one piece."""

    def __init__(self, chances: Mapping[Hurt, float], rules: Rules, exact: bool = True) -> None:
        self._chances = {
            hurt: chance for hurt, chance in sorted(chances.items()) if hurt[0] is not Wound.NONE
        }
        self._rules, self.exact = rules, exact
        self.chance = fsum(self._chances.values())
        self._worths: dict[Tracks, float] = {}

    def _after(self, before: Tracks) -> Iterator[tuple[Tracks, float]]:
        for (wound, stun), chance in self._chances.items():
            yield marked(NO_DICE, before, boxes_filled(wound, self._rules), stun), chance

    def chance_down(self, before: Tracks) -> float:
        return fsum(chance for after, chance in self._after(before) if after.down)

    def worth(self, before: Tracks) -> float:
        """How much of the piece it takes out of the fight, on average: 1 is all of it."""
        if before not in self._worths:
            lost = self._lost(before)
            self._worths[before] = fsum(
                chance * (self._lost(it) - lost) for it, chance in self._after(before)
            )
        return self._worths[before]

    def _lost(self, tracks: Tracks) -> float:
        if tracks.down:
            return 1
        modifier = wound_modifier(tracks.boxes, tracks.stun, self._rules)
        return min(_FOR_A_BOX * max(tracks.boxes, tracks.stun) + _FOR_A_MODIFIER * modifier, _MOST_WHILE_UP)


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
    """The odds of attacks, each worked out once for a `Pair`."""

    def __init__(self, start: Fight) -> None:
        self._start, self._rules = start, rules_of(start)
        self._nothing = Wounds({}, self._rules)
        self.of = lru_cache(pairs.MOST_KEPT)(self._forecast)
        self._wounds = lru_cache(pairs.MOST_KEPT)(self._count)

    def _forecast(self, action: Action[Any, Any], given: FrozenMap[str, Any], pair: Pair) -> Forecast | None:
        """None if the move is not legal. A grenade that is aimed at a place has the target as a bystander."""
        is_aside = "aim_at" in given
        intent = Intent(action, Roles(ATTACKER) if is_aside else PAIR, given)
        if (move := intent.declared(pairs.fight_between(self._start, *pair))) is None:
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


class Pools(NamedTuple):
    added: tuple[int, ...] = (0,)
    """The numbers of dice that may be added to the attack."""
    for_drain: int = 0
    """The Spell Pool, of which drain gets what the spell does not."""


class Attack(NamedTuple):
    action: Action[Any, Any]
    given: FrozenMap[str, Any]
    forecast: Forecast
    skill: int
    in_a_phase: float
    """What a whole phase is worth beside this one move, allowing for recoil and for reloading."""


class Attacks:
    def __init__(self, start: Fight) -> None:
        self._start, self.forecasts = start, Forecasts(start)
        self.starting_scenery = pairs.scenery_of(start)
        self.of = lru_cache(pairs.MOST_KEPT)(self._listed)

    def _listed(self, action: Action[Any, Any], pair: Pair, pools: Pools, thorough: bool) -> list[Attack]:
        """Each way of making the attack, with each number of pool dice."""
        fight, attacks = pairs.fight_between(self._start, *pair), []
        for intent in _worth_weighing(fight, action, thorough):
            skill = drawn(fight, intent).get("skill") or 0
            for dice in sorted({min(dice, skill) for dice in pools.added}):
                given = with_pool(intent.given, dice)
                if pools.for_drain > dice:
                    given = FrozenMap(given | {"drain_pool": pools.for_drain - dice})
                if forecast := self.forecasts.of(action, given, pair):
                    attacks.append(
                        Attack(action, given, forecast, skill, _in_a_phase(action, given, pair.attacker))
                    )
        return attacks


def kinds_of_attack(piece: Combatant) -> list[Action[Any, Any]]:
    kinds: list[Action[Any, Any]] = [FIRE] if piece.weapon or piece.damage else []
    if isinstance(piece, Character):
        kinds += [
            MELEE,
            *[GRENADE] * any(each.count for each in piece.grenades),
            *[SPELL] * bool(piece.spells),
        ]
    return kinds


def _worth_weighing(fight: Fight, action: Action[Any, Any], thorough: bool) -> Iterator[Intent]:
    every = ways(fight, action, PAIR)
    if action is not FIRE:
        return every
    lengths = _FULL_AUTO[thorough]
    return (
        way
        for way in islice(every, max(lengths))
        if "mode" not in way.given or way.given["rounds"] in lengths
    )


def with_pool(given: Values, dice: int) -> FrozenMap[str, Any]:
    return FrozenMap({name: raw for name, raw in {**given, "pool": dice}.items() if name != "pool" or dice})


def _in_a_phase(action: Action[Any, Any], given: Values, attacker: Combatant) -> float:
    if action is not FIRE:
        return _TWO_SIMPLE_ACTIONS if action is GRENADE else 1
    gun = attacker.weapon
    moves = 1 if given.get("mode") is Mode.AUTO or (gun and gun.single_shot) else _TWO_SIMPLE_ACTIONS
    clips: float = given["rounds"] * moves / gun.magazine if gun and gun.magazine else 0
    return moves / (1 + clips * _CHANCE_TO_RUN_DRY)
