"""Where a 'Mech does best to move."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from overpen.core import limits
from overpen.core.dice.working import words
from overpen.core.fight import Fight, Roles
from overpen.core.pieces import Tactic
from overpen.fight import Move, declare
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.attacks import UNPLACED_DISTANCE
from overpen.games.battletech.table.piece import MechPiece, rules_of
from overpen.games.battletech.table.turn import done_by, mech_in
from overpen.games.battletech.target import REMEMBERED, Target
from overpen.games.battletech.turn.actions import MOVE
from overpen.games.battletech.turn.heat_phase import of_moving
from overpen.games.battletech.turn.movement import MovementPoints
from overpen.games.battletech.turn.piloting import after_moving
from overpen.tactics.battletech.strength import (
    chance_to_fall,
    cost_of_a_fall,
    harmless_heat,
    strength_of,
)
from overpen.tactics.battletech.weapons import chance, for_movement, skill
from overpen.tactics.game import Advice, as_percent

_CAUTION = 0.65
"""What damage taken counts for beside damage done. Nearer 1, two fast 'Mechs dodge until it is a draw."""
_CAUTION_AGAINST_THE_STEADY = 0.9
_MOST_CARE = 1.5
"""A 'Mech that is a better target than its enemies takes more care, up to so many times as much."""
_A_KICK = 1.3
"""Beside its damage, since the target may fall."""
_USUAL_WALK = 4
_CANNOT = 20

# In turns of the 'Mech's own fire.
_A_HEX_AWAY = 0.01
_A_POINT_OF_HEAT = 0.005

_SHOWN_FOR_EACH_PACE = 2
_VERBS = {Moved.WALKED: "Walk", Moved.RAN: "Run", Moved.JUMPED: "Jump"}


class Pace(NamedTuple):
    """A way to move, with all that follows from it wherever the 'Mech and its enemies are."""

    moved: Moved
    hexes: int
    to_hit: int
    to_be_hit: int
    heat: int
    falls: float


class Step(NamedTuple):
    score: float
    pace: Pace
    at: float | None


@lru_cache(maxsize=REMEMBERED)
def _paces(target: Target, piloting: int, points: MovementPoints, spent: int) -> list[Pace]:
    """Each number of hexes at the slowest pace that covers it, and by jumping."""
    rules = target.rules
    ways = [(points.least_for(spent + hexes), hexes) for hexes in range(max(points.run - spent, 0) + 1)]
    ways += [(Moved.JUMPED, hexes + 1) for hexes in range(0 if spent else points.jump)]
    return [
        Pace(
            moved,
            hexes,
            for_movement(rules, moved),
            for_movement(rules, Moved.NONE, hexes, moved is Moved.JUMPED),
            of_moving(target, moved, hexes),
            chance_to_fall(target, piloting) if any(after_moving(target, moved)) else 0,
        )
        for moved, hexes in ways
    ]


class Foe:
    """An enemy as a 'Mech that is about to move sees it. One that has yet to move is taken to walk."""

    def __init__(self, enemy: MechPiece, rules: Rules) -> None:
        self.at, self.strength, idle = enemy.at, strength_of(enemy, rules), bool(enemy.why_idle(rules))
        moved, hexes = enemy.moved or Moved.NONE, enemy.hexes
        self.is_steady = is_steady = enemy.tactic is Tactic.STEADY
        if not (enemy.moved or idle or is_steady) and (points := enemy.movement_points(rules)):
            moved, hexes = Moved.WALKED, 0 if enemy.prone else min(points.walk, _USUAL_WALK)
        self.to_be_hit = for_movement(rules, Moved.NONE, hexes, moved is Moved.JUMPED, idle)
        self.to_hit = _CANNOT if idle else skill(enemy, rules) + for_movement(rules, moved)
        self.spare = self.strength.cooling + max(harmless_heat(rules) - enemy.heat, 0)
        self.kick, self.kicks_on = _kick(enemy, rules)
        self.kicks_on += _CANNOT if idle or is_steady else for_movement(rules, moved)


def _kick(mech: MechPiece, rules: Rules) -> tuple[float, int]:
    """About what it is worth, and what it needs before movement."""
    kick = rules.physical.kick
    return _A_KICK * mech.unit.tons / kick.tons_for_a_point, mech.piloting_skill + kick.to_hit


class Mover:
    """A 'Mech on its feet that is about to move."""

    def __init__(self, fight: Fight, name: str, enemies: Sequence[str], friends: int) -> None:
        self.fight, self.name, self.rules = fight, name, (rules := rules_of(fight))
        self.mech = mech = mech_in(fight, name)
        self.strength, self.skill = strength_of(mech, rules), skill(mech, rules)
        self.kick = _kick(mech, rules)
        self.spare = self.strength.cooling + harmless_heat(rules) - mech.heat - mech.heat_made
        foes = [Foe(mech_in(fight, enemy), rules) for enemy in enemies]
        best = max([foe.strength.as_a_target for foe in foes])
        self.values = [(foe, foe.strength.as_a_target / best) for foe in foes]
        self.worst = 2 * sum([foe.strength.threat + foe.kick for foe in foes])
        self.share = 1 / (1 + friends)
        caution = _CAUTION_AGAINST_THE_STEADY if all(foe.is_steady for foe in foes) else _CAUTION
        self.caution = caution * min(max(self.strength.as_a_target / best, 1 / _MOST_CARE), _MOST_CARE)

    def steps(self) -> list[Step]:
        mech, rules, threat = self.mech, self.rules, self.strength.threat
        points, spent = mech.movement_points(rules), done_by(self.fight, self.name).spent
        assert points
        steps, paces = [], _paces(mech.target(rules).capability, mech.piloting_skill, points, spent)
        a_hex = threat * _A_HEX_AWAY + self._gain_from_closing(paces[0]) / max(points.run, 1)
        for pace in paces:
            cost = pace.heat * _A_POINT_OF_HEAT * threat
            if pace.falls:
                cost += pace.falls * cost_of_a_fall(mech, rules)
            for at in self._ends(pace):
                done, taken, nearest = self.exchange(pace, at)
                # Out of reach it only closes: one that could hide from a better 'Mech would do so for ever.
                gain = done - self.caution * taken if done else -self.worst - nearest
                steps.append(Step(gain - cost - nearest * a_hex, pace, at))
        return steps

    def _gain_from_closing(self, still: Pace) -> float:
        """How much better a turn next to an enemy is than a turn here. Each turn's run brings one nearer."""
        places = [foe.at for foe, _ in self.values if foe.at is not None]
        if (at := self.mech.at) is None or not places:
            return 0
        here, there = (self.exchange(still, end) for end in (at, min(places, key=lambda it: abs(it - at))))
        return max(there[0] - here[0] - self.caution * (there[1] - here[1]), 0)

    def _ends(self, pace: Pace) -> Sequence[float | None]:
        if (at := self.mech.at) is None or not pace.hexes:
            return (at,)
        return [end for end in (at - pace.hexes, at + pace.hexes) if abs(end) <= limits.PLACE]

    def exchange(self, pace: Pace, at: float | None) -> tuple[float, float, float]:
        """The damage that it could do there, its share of the enemies' fire, and how far the nearest is."""
        done = taken = 0.0
        nearest, firepower, own = 2 * limits.PLACE, self.strength.firepower, self.skill + pace.to_hit
        for foe, value in self.values:
            distance = UNPLACED_DISTANCE if at is None or foe.at is None else round(abs(at - foe.at)) or 1
            ours = firepower.damage(distance, own + foe.to_be_hit, self.spare - pace.heat)
            taken += foe.strength.firepower.damage(distance, foe.to_hit + pace.to_be_hit, foe.spare)
            if distance == 1:
                ours += self.kick[0] * chance(self.kick[1] + pace.to_hit + foe.to_be_hit)
                taken += foe.kick * chance(foe.kicks_on + pace.to_be_hit)
            if (ours := ours * value) > done:
                done = ours
            if distance < nearest:
                nearest = distance
        return done, taken * self.share, nearest

    def choice(self) -> Move[Any, Any]:
        return self._declared(max(self.steps(), key=lambda step: step.score))

    def _declared(self, step: Step) -> Move[Any, Any]:
        where = {"hexes": step.pace.hexes} if step.at is None else {"at": step.at}
        given = {"moved": step.pace.moved.value, **(where if step.pace.hexes else {"hexes": 0})}
        return declare(self.fight, MOVE, Roles(self.name), given)

    def advice(self) -> Iterator[Advice]:
        still, *_ = steps = self.steps()
        ranked = sorted(steps, key=lambda step: -step.score)
        for moved in Moved:
            for step in [step for step in ranked if step.pace.moved is moved][:_SHOWN_FOR_EACH_PACE]:
                yield Advice(self._declared(step), step.score, " ".join(self._reason(step, still)))

    def _reason(self, step: Step, still: Step) -> Iterator[str]:
        pace, (done, taken, nearest) = step.pace, self.exchange(step.pace, step.at)
        how = words("{} {:hex|hexes}", (_VERBS[pace.moved], pace.hexes)) if pace.hexes else "Stay put"
        where = f" to {step.at:g}" if pace.hexes and step.at is not None else ""
        yield f"{how}{where}: {pace.to_hit:+} to hit, {pace.to_be_hit:+} to be hit, and {pace.heat} heat."
        told = "With an enemy {:hex|hexes} away, it should do about {} damage and take {}."
        yield words(told, (nearest, round(done), round(taken)))
        if 1 < nearest < self.exchange(still.pace, still.at)[2] and self._gain_from_closing(still.pace):
            yield "It will do better still at close quarters."
        if pace.falls:
            yield f"The chance that it falls is {as_percent(pace.falls)}."
