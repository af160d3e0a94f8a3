"""The movement phase: where a 'Mech does best to go, and whether a fallen one tries to get up."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import fsum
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
from overpen.games.battletech.table.turn import done_by, mech_in, turn_of
from overpen.games.battletech.target import REMEMBERED, Target
from overpen.games.battletech.turn.actions import MOVE, STAND
from overpen.games.battletech.turn.heat_phase import of_moving
from overpen.games.battletech.turn.movement_points import MovementPoints
from overpen.games.battletech.turn.moving import StandInputs
from overpen.games.battletech.turn.piloting import Footing, after_moving
from overpen.tactics.battletech.fates import chance_to_stand, fires_lying_down
from overpen.tactics.battletech.strength import (
    chance_to_fall,
    cost_of_a_fall,
    cost_of_landing,
    harmless_heat,
    strength_of,
)
from overpen.tactics.battletech.weapons import chance, movement_modifier, skill
from overpen.tactics.game import Advice, as_percent

_CAUTION = 0.65
"""What damage taken counts for beside damage done. Nearer 1, two fast 'Mechs dodge until it is a draw."""
_CAUTION_AGAINST_THE_STEADY = 0.9
_MOST_CARE = 1.5
"""A 'Mech that is a better target than its enemies takes more care, up to so many times as much."""
_A_KICK = 1.3
"""What a kick is worth for each point of its damage, since the target may also fall."""
_USUAL_WALK = 4
_CANNOT = 20
"""A modifier that no roll can beat."""

# What each costs, in turns of the 'Mech's own fire.
_A_HEX_AWAY = 0.01
_A_POINT_OF_HEAT = 0.005
_FIRING_PRONE = 0.8
_UNABLE_TO_FIRE = 4

_SHOWN_FOR_EACH_PACE = 2
_VERBS = {Moved.WALKED: "Walk", Moved.RAN: "Run", Moved.JUMPED: "Jump"}


class Pace(NamedTuple):
    """How far to move and at what speed, with the modifiers, the heat and the chance of a fall."""

    moved: Moved
    hexes: int
    to_hit: int
    to_be_hit: int
    heat: int
    falls: float


class Destination(NamedTuple):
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
            movement_modifier(rules, moved),
            movement_modifier(rules, Moved.NONE, hexes, moved is Moved.JUMPED),
            of_moving(target, moved, hexes),
            chance_to_fall(target, piloting) if any(after_moving(target, moved)) else 0,
        )
        for moved, hexes in ways
    ]


class Enemy:
    """An enemy as a 'Mech that is about to move sees it. One that has yet to move is taken to walk."""

    def __init__(self, enemy: MechPiece, rules: Rules) -> None:
        self.at, self.strength, idle = enemy.at, strength_of(enemy, rules), bool(enemy.why_idle(rules))
        moved, hexes = enemy.moved or Moved.NONE, enemy.hexes
        self.is_steady = is_steady = enemy.tactic is Tactic.STEADY
        if not (enemy.moved or idle or is_steady) and (points := enemy.movement_points(rules)):
            moved, hexes = Moved.WALKED, 0 if enemy.prone else min(points.walk, _USUAL_WALK)
        self.to_be_hit = movement_modifier(rules, Moved.NONE, hexes, moved is Moved.JUMPED, idle)
        self.to_hit = _CANNOT if idle else skill(enemy, rules) + movement_modifier(rules, moved)
        self.spare = self.strength.cooling + max(harmless_heat(rules) - enemy.heat, 0)
        self.kick, self.kicks_on = _kick(enemy, rules)
        self.kicks_on += _CANNOT if idle or is_steady else movement_modifier(rules, moved)


def _kick(mech: MechPiece, rules: Rules) -> tuple[float, int]:
    """About what it is worth, and what it needs before movement."""
    kick = rules.physical.kick
    return _A_KICK * mech.unit.tons / kick.tons_for_a_point, mech.piloting_skill + kick.to_hit


class Mover:
    """A 'Mech on its feet that is about to move."""

    def __init__(self, fight: Fight, name: str, enemy_names: Sequence[str], friends: int) -> None:
        self.fight, self.name, self.rules = fight, name, (rules := rules_of(fight))
        self.mech = mech = mech_in(fight, name)
        self.strength, self.skill = strength_of(mech, rules), skill(mech, rules)
        self.kick = _kick(mech, rules)
        self.spare = self.strength.cooling + harmless_heat(rules) - mech.heat - mech.heat_made
        enemies = [Enemy(mech_in(fight, each), rules) for each in enemy_names]
        best = max([enemy.strength.priority for enemy in enemies])
        self.values = [(enemy, enemy.strength.priority / best) for enemy in enemies]
        self.worst = 2 * fsum([enemy.strength.threat + enemy.kick for enemy in enemies])
        self.share = 1 / (1 + friends)
        caution = _CAUTION_AGAINST_THE_STEADY if all(enemy.is_steady for enemy in enemies) else _CAUTION
        self.caution = caution * min(max(self.strength.priority / best, 1 / _MOST_CARE), _MOST_CARE)

    def destinations(self) -> list[Destination]:
        mech, rules, threat = self.mech, self.rules, self.strength.threat
        points, spent = mech.movement_points(rules), done_by(self.fight, self.name).spent
        assert points
        destinations, paces = [], _paces(mech.target(rules).capability, mech.piloting_skill, points, spent)
        a_hex = threat * _A_HEX_AWAY + self._gain_from_closing(paces[0]) / max(points.run, 1)
        for pace in paces:
            cost = pace.heat * _A_POINT_OF_HEAT * threat
            if pace.falls:
                cost += pace.falls * cost_of_a_fall(mech, rules)
            for at in self._places(pace):
                done, taken, nearest = self.exchange_of_fire(pace, at)
                # A place where it can do no damage ranks last, or a weaker 'Mech would keep away for ever.
                gain = done - self.caution * taken if done else -self.worst - nearest
                destinations.append(Destination(gain - cost - nearest * a_hex, pace, at))
        return destinations

    def _gain_from_closing(self, still: Pace) -> float:
        """How much better a turn next to an enemy is than a turn here. Each turn's run brings one nearer."""
        places = [enemy.at for enemy, _ in self.values if enemy.at is not None]
        if (at := self.mech.at) is None or not places:
            return 0
        here, there = (
            self.exchange_of_fire(still, end) for end in (at, min(places, key=lambda it: abs(it - at)))
        )
        return max(there[0] - here[0] - self.caution * (there[1] - here[1]), 0)

    def _places(self, pace: Pace) -> Sequence[float | None]:
        if (at := self.mech.at) is None or not pace.hexes:
            return (at,)
        return [end for end in (at - pace.hexes, at + pace.hexes) if abs(end) <= limits.PLACE]

    def exchange_of_fire(self, pace: Pace, at: float | None) -> tuple[float, float, float]:
        """The damage that it could do there, its share of the enemies' fire, and how far the nearest is."""
        done = taken = 0.0
        nearest, firepower, own = 2 * limits.PLACE, self.strength.firepower, self.skill + pace.to_hit
        for enemy, value in self.values:
            distance = UNPLACED_DISTANCE if at is None or enemy.at is None else round(abs(at - enemy.at)) or 1
            ours = firepower.damage(distance, own + enemy.to_be_hit, self.spare - pace.heat)
            taken += enemy.strength.firepower.damage(distance, enemy.to_hit + pace.to_be_hit, enemy.spare)
            if distance == 1:
                ours += self.kick[0] * chance(self.kick[1] + pace.to_hit + enemy.to_be_hit)
                taken += enemy.kick * chance(enemy.kicks_on + pace.to_be_hit)
            if (ours := ours * value) > done:
                done = ours
            if distance < nearest:
                nearest = distance
        return done, taken * self.share, nearest

    def choice(self) -> Move[Any, Any]:
        return self._declared(max(self.destinations(), key=lambda option: option.score))

    def _declared(self, option: Destination) -> Move[Any, Any]:
        where = {"hexes": option.pace.hexes} if option.at is None else {"at": option.at}
        given = {"moved": option.pace.moved.value, **(where if option.pace.hexes else {"hexes": 0})}
        return declare(self.fight, MOVE, Roles(self.name), given)

    def advice(self) -> Iterator[Advice]:
        still, *_ = destinations = self.destinations()
        ranked = sorted(destinations, key=lambda option: -option.score)
        for moved in Moved:
            for option in [option for option in ranked if option.pace.moved is moved][:_SHOWN_FOR_EACH_PACE]:
                yield Advice(self._declared(option), option.score, " ".join(self._reason(option, still)))

    def _reason(self, option: Destination, still: Destination) -> Iterator[str]:
        pace, (done, taken, nearest) = option.pace, self.exchange_of_fire(option.pace, option.at)
        how = words("{} {:hex|hexes}", (_VERBS[pace.moved], pace.hexes)) if pace.hexes else "Stay put"
        where = f" to {option.at:g}" if pace.hexes and option.at is not None else ""
        yield f"{how}{where}: {pace.to_hit:+} to hit, {pace.to_be_hit:+} to be hit, and {pace.heat} heat."
        told = "With an enemy {:hex|hexes} away, it should do about {} damage and take {}."
        yield words(told, (nearest, round(done), round(taken)))
        if 1 < nearest < self.exchange_of_fire(still.pace, still.at)[2] and self._gain_from_closing(
            still.pace
        ):
            yield "It will do better still at close quarters."
        if pace.falls:
            yield f"The chance that it falls is {as_percent(pace.falls)}."


def tries_to_stand(fight: Fight, name: str) -> bool:
    """A steady 'Mech goes on trying while it has the MP, unless no roll could do it."""
    mech, stands = mech_in(fight, name), _chance_to_get_up(fight, name)
    return stands > 0 and (
        mech.tactic is Tactic.STEADY or _gain_from_standing(mech, rules_of(fight), stands) > 0
    )


def standing_up(fight: Fight, name: str) -> Move[StandInputs, Footing]:
    return declare(fight, STAND, Roles(name), {})


def advice_on_standing(fight: Fight, name: str) -> Iterator[Advice]:
    mech = mech_in(fight, name)
    if stands := _chance_to_get_up(fight, name):
        gain = _gain_from_standing(mech, rules_of(fight), stands)
        reason = f"The chance to get up is {as_percent(stands)}." + " If it fails, it falls again." * (
            stands < 1
        )
        # One that has chosen to stay down must not keep the next 'Mech waiting.
        if gain > 0 or not mech.moved:
            yield Advice(standing_up(fight, name), gain, reason + " Staying down is better." * (gain <= 0))
    if mech.prone and not mech.moved and turn_of(fight).now:
        reason = "Stay down, and risk no fall." if stands else "Stay down: it cannot get up in this turn."
        yield Advice(declare(fight, MOVE, Roles(name), {"moved": Moved.NONE.value}), 0, reason)


def _chance_to_get_up(fight: Fight, name: str) -> float:
    mech, rules = mech_in(fight, name), rules_of(fight)
    if not mech.prone or mech.why_idle(rules) or mech.moved is Moved.JUMPED:
        return 0
    return chance_to_stand(mech, rules, mech.heat, done_by(fight, name).spent + mech.hexes)


def _gain_from_standing(mech: MechPiece, rules: Rules, stands: float) -> float:
    turns = _FIRING_PRONE if fires_lying_down(mech, rules) else _UNABLE_TO_FIRE
    return stands * turns * strength_of(mech, rules).threat - (1 - stands) * cost_of_landing(mech, rules)
