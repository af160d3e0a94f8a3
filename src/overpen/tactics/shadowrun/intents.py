"""Moves that a Shadowrun piece means to make, and declaring them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import asdict

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.values import FrozenMap
from overpen.fight import Move
from overpen.fight.moves import if_legal
from overpen.fight.roles import play_of
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.turn import combatant
from overpen.tactics.shadowrun import pairs
from overpen.tactics.shadowrun.pairs import PAIR, Pair

_POOLS = ("pool", "dodge", "resist_pool")


class Intent(NamedTuple):
    """A move that has not been declared, so that its target can still say how it defends."""

    action: Action[Any, Any]
    roles: Roles
    given: Values

    def declared(self, fight: Fight) -> Move[Any, Any] | None:
        return if_legal(fight, *self)


def ways(fight: Fight, action: Action[Any, Any], roles: Roles) -> Iterator[Intent]:
    """Each way of making a move that fits in what is left of the phase."""
    play = play_of(action)
    if fight.pieces[roles.actor or ""].kind in play.actors:
        yield from (Intent(action, roles, given) for given in play.choices(fight, roles))


def drawn(fight: Fight, intent: Intent) -> Values:
    """What the pieces bring to a move, such as the skill that it uses."""
    with suppress(InputError):
        return play_of(intent.action).draw(fight, intent.roles, {"rules": rules_of(fight), **intent.given})
    return {}


class Shots:
    """Declares gunfire once for all the shots that differ only in their pool dice and the target's wounds.

    It does not check that there are enough rounds and pool dice: the tactics must.
    """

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
        move = Intent(FIRE, PAIR, way).declared(pairs.fight_between(self._start, *pair))
        return move and move.inputs
