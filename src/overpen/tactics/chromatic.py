"""Chromatic Shadows by machine: each piece attacks or hacks once a round, and nobody can be hurt."""

from collections.abc import Iterator
from math import fsum
from operator import attrgetter
from typing import Any

from overpen.core.action import Action
from overpen.core.fight import Fight, Roles
from overpen.core.pieces import Actor, Tactic
from overpen.fight import Move
from overpen.fight.moves import if_legal
from overpen.fight.turns import clocks_running, is_down
from overpen.games.chromatic import attack
from overpen.games.chromatic.actions import ATTACK, HACK
from overpen.games.chromatic.rules import RULEBOOK
from overpen.games.chromatic.table import ROUNDS, Fighter, Hacker, Node
from overpen.games.scenery import Vehicle
from overpen.tactics.dice import chances
from overpen.tactics.game import Advice, Figure, GameTactics, as_percent, opponents
from overpen.tactics.playout import Playout

_WORTH_OF_STUN = 0.02
"""What a point of stun takes off the worth of a hack."""


class Tactics(GameTactics):
    def __init__(self, start: Fight, names: list[str]) -> None:
        super().__init__(start, names)
        self._hackers = [name for name in names if start.piece(name, Hacker)]
        self._advice: dict[tuple[object, ...], Advice | None] = {}

    def advise(self, actor: str) -> list[Advice]:
        has_acted = actor in self.start.turn(ROUNDS).acted and ROUNDS in clocks_running(self.start)
        return [] if has_acted else self._options(actor)

    def _options(self, actor: str) -> list[Advice]:
        targets = (name for name in opponents(self.start, actor) if not self.is_down(self.start, name))
        return [advice for target in targets if (advice := self._weighed(self.start, actor, target))]

    def play_turn(self, playout: Playout) -> None:
        acted = playout.fight.turn(ROUNDS).acted
        for name in filter(playout.is_fighting, self.names):
            if name not in acted and (move := self._choice(playout, name)):
                playout.play(move)
                if self.is_down(playout.fight, target := move.roles.targets[0]):
                    playout.down.add(target)
                    if playout.over:
                        return
        playout.pass_turn(ROUNDS.game)

    def _choice(self, playout: Playout, name: str) -> Move[Any, Any] | None:
        fight, actor = playout.fight, playout.fight.piece(name, Actor)
        options = {
            enemy: advice for enemy in playout.enemies(name) if (advice := self._weighed(fight, name, enemy))
        }
        if not (actor and options):
            return None
        if actor.tactic is Tactic.STEADY:
            return options[playout.focus(name, list(options), lambda enemy: _rating(fight, enemy))].move
        best = max(options.values(), key=lambda advice: advice.score)
        return best.move if best.score > 0 else None

    def _weighed(self, fight: Fight, actor: str, target: str) -> Advice | None:
        key = actor, target, fight.pieces[actor], fight.pieces[target]
        if key not in self._advice:
            action: Action[Any, Any] = HACK if fight.piece(actor, Hacker) else ATTACK
            move = if_legal(fight, action, Roles(actor, (target,)), {})
            self._advice[key] = (_hack if action is HACK else _attack)(move) if move else None
        return self._advice[key]

    def is_down(self, fight: Fight, name: str) -> bool:
        return is_down(fight, name)

    def is_dead(self, playout: Playout, name: str) -> bool:
        return isinstance(playout.piece(name), Vehicle)

    def figures(self) -> Iterator[Figure]:
        return (Figure(("pieces", name, "stun"), "Stun taken") for name in self._hackers)

    def measure(self, playout: Playout) -> list[int]:
        before, after = self.start.every(Hacker), playout.fight.every(Hacker)
        return [after[name].stun - before[name].stun for name in self._hackers]

    def warnings(self) -> Iterator[str]:
        for name in self.names:
            piece = self.start.pieces[name]
            is_armed = isinstance(piece, Hacker | Fighter) or (isinstance(piece, Vehicle) and piece.dv)
            if is_armed and not any(advice.score > 0 for advice in self._options(name)):
                yield f"{name} can harm none of the other teams' pieces as they stand."

    def left_out(self) -> Iterator[str]:
        yield (
            "The Chromatic Shadows text has no wounds, so fighters and hackers never go down. "
            "A node is down once a hack on it succeeds, and a barrier or a vehicle at rating 0."
        )


def _rating(fight: Fight, name: str) -> int:
    piece = fight.pieces[name]
    if isinstance(piece, Vehicle) and piece.rating is None:
        return piece.body + fight.rules(ROUNDS.game, RULEBOOK).vehicle_bonus
    return piece.ice if isinstance(piece, Node) else getattr(piece, "rating", 0)


def _hack(move: Move[Any, Any]) -> Advice:
    """Stun lowers the score but never to 0, since only a hack can take a node."""
    results, _ = chances(HACK.rule, move.inputs, ("success", "stun"), attrgetter("success", "stun"))
    success = fsum(chance for (works, _), chance in results.items() if works)
    stun = fsum(chance * (after - move.inputs.stun) for (_, after), chance in results.items())
    odds = f"The chance to hack {move.roles.target} is {as_percent(success)}"
    return Advice(move, success / (1 + _WORTH_OF_STUN * stun), f"{odds}, for {stun:.1f} stun on average.")


def _attack(move: Move[Any, Any]) -> Advice:
    results, _ = chances(ATTACK.rule, move.inputs, ("rating",), attrgetter("rating"))
    rating, broken = attack.starting_rating(move.inputs), results.get(0, 0)
    wear = fsum(chance * (rating - left) for left, chance in results.items())
    reason = (
        f"On average {move.roles.target} loses {wear:.1f} of its rating of {rating}, "
        f"and the chance to break it is {as_percent(broken)}."
    )
    return Advice(move, wear / max(rating, 1), reason)
