"""Gunfire, declared once for all the shots that differ only in their pool dice and the target's wounds."""

from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from overpen.core.fight import Fight
from overpen.core.values import FrozenMap
from overpen.fight import Move
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.turn import combatant
from overpen.tactics.shadowrun import pairs
from overpen.tactics.shadowrun.pairs import PAIR, Pair
from overpen.tactics.shadowrun.steady import Intent

_POOLS = ("pool", "dodge", "resist_pool")


class Shots:
    """It is for the tactics to see that there are rounds and pool dice enough."""

    def __init__(self, start: Fight) -> None:
        self._start, self._rules = start, rules_of(start)
        self._alike = lru_cache(pairs.MOST_KEPT)(self._declared)

    def move(self, fight: Fight, intent: Intent) -> Move[Any, Any] | None:
        roles, scenery = intent.roles, pairs.scenery_of(fight)
        name, target = roles.actor or "", roles.targets[0]
        if name in scenery or target in scenery:
            return intent.declared(fight)
        victim = combatant(fight, target)
        pair = Pair(
            pairs.as_attacker(combatant(fight, name), target, self._rules), pairs.as_target(victim), scenery
        )
        way = FrozenMap(item for item in intent.given.items() if item[0] not in _POOLS)
        if (alike := self._alike(way, pair)) is None:
            return None
        pools = {pool: intent.given[pool] for pool in _POOLS if pool in intent.given}
        inputs = FIRE.form.changed(alike, pools | asdict(victim.condition))
        return Move(action=FIRE, roles=roles, inputs=inputs, given=intent.given, echo={}, warnings=())

    def _declared(self, way: FrozenMap[str, Any], pair: Pair) -> Any:
        move = Intent(FIRE, PAIR, way).declared(pairs.face_to_face(self._start, *pair))
        return move and move.inputs
