"""The attacks that one piece has on another: which weapon or spell, how many rounds, how much pool."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from overpen.core.action import Action
from overpen.core.fight import Fight
from overpen.core.form import Values
from overpen.core.values import FrozenMap
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.grenade import GRENADE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.spell import SPELL
from overpen.games.shadowrun.gear import Mode
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.turn import Combatant
from overpen.tactics.shadowrun import pairs, steady
from overpen.tactics.shadowrun.forecasts import Forecast, Forecasts
from overpen.tactics.shadowrun.pairs import PAIR, Pair

_FULL_AUTO = {False: (6, 10), True: (4, 6, 8, 10, 12, 15, 20)}
"""The rounds that are weighed in a playtest, and for advice."""
_TWO_SIMPLE_ACTIONS = 1.8
_CHANCE_TO_RUN_DRY = 0.5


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
        self.first_scenery = pairs.scenery_of(start)
        self.of = lru_cache(pairs.MOST_KEPT)(self._listed)

    def _listed(self, action: Action[Any, Any], pair: Pair, pools: Pools, thorough: bool) -> list[Attack]:
        """Each way of making it, with each of these numbers of pool dice."""
        fight, attacks = pairs.face_to_face(self._start, *pair), []
        for intent in _ways(fight, action, thorough):
            skill = steady.drawn(fight, intent).get("skill") or 0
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


def _ways(fight: Fight, action: Action[Any, Any], thorough: bool) -> Iterator[steady.Intent]:
    ways = steady.ways(fight, action, PAIR)
    if action is not FIRE:
        return ways
    lengths = _FULL_AUTO[thorough]
    return (
        way for way in islice(ways, max(lengths)) if "mode" not in way.given or way.given["rounds"] in lengths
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
