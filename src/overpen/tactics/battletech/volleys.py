"""Which weapons a 'Mech does best to fire, for how much heat, and at whom."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from overpen.core.dice.budget import Budget, Meter, OverBudget
from overpen.core.dice.exact import ExactDice
from overpen.core.dice.working import words
from overpen.core.fight import Fight
from overpen.fight import Move
from overpen.games.battletech.firing.attack import Fired
from overpen.games.battletech.firing.inputs import FireInputs
from overpen.games.battletech.firing.shots import ams_ready
from overpen.games.battletech.table.piece import rules_of
from overpen.games.battletech.table.turn import as_it_stood, done_by, mech_in, moved_by
from overpen.games.battletech.target import REMEMBERED
from overpen.tactics.battletech.strength import Risks, harmless_heat, risks_at, strength_of, worth
from overpen.tactics.battletech.weapons import (
    FireModes,
    attack,
    chance,
    distance_to,
    fire_modes,
    heat_left,
    to_hit,
)
from overpen.tactics.game import Advice, as_percent

_LAST_TURN = 0.7
"""When the fight should last this many more turns, the chance of another turn is taken as a half."""
_OVERKILL = 2
"""A target that friends expect to finish off is worth a third as much."""
_SHOWN_FOR_EACH_TARGET = 4
_WITH_ODDS_OF_A_KILL = 2
_FOR_ODDS_OF_A_KILL = Budget(steps=600)


class Volley(NamedTuple):
    heat: int
    worth: float
    modes: FireModes


@lru_cache(maxsize=4 * REMEMBERED)
def _volleys(weapons: tuple[FireModes, ...], modifier: int) -> list[Volley]:
    """The best volley for each amount of heat, from holding fire upwards."""
    best: list[tuple[int, float, FireModes]] = [(0, 0, ())]
    for modes in weapons:
        shots = [(mode.aim.heat, gain, (mode,)) for mode in modes if (gain := worth(mode, modifier)) > 0]
        every = best + [
            (heat + more, had + gain, fired + mode) for more, gain, mode in shots for heat, had, fired in best
        ]
        every.sort(key=lambda volley: (volley[0], -volley[1]))
        best = every[:1]
        for volley in every:
            if volley[1] > best[-1][1] + 1e-9:
                best.append(volley)
    return list(map(Volley._make, best))


class Gunner:
    """A 'Mech that is about to fire, as it stood when the phase began."""

    def __init__(self, fight: Fight, name: str, enemies: Sequence[str], friends: int) -> None:
        self.fight, self.name, self.rules, self.done = fight, name, rules_of(fight), done_by(fight, name)
        self.mech, self.moved = as_it_stood(fight, name), moved_by(fight, name)
        self.strength = strength_of(self.mech, self.rules)
        self.heat = heat_left(self.mech, self.rules, self.moved)
        self.capability = self.mech.target(self.rules).capability
        self.enemies = {enemy: strength_of(mech_in(fight, enemy), self.rules) for enemy in enemies}
        threat = fsum(enemy.threat for enemy in self.enemies.values())
        toughness = fsum(enemy.toughness for enemy in self.enemies.values())
        turns = min(self.strength.toughness / threat, toughness / self.strength.threat / (1 + friends))
        self.chance_of_another_turn = turns / (turns + _LAST_TURN)
        """About the chance that it will fight another turn, without which heat costs nothing."""

    def modifier(self, enemy: str) -> int:
        secondary = self.rules.fire.secondary_in_front if self.done.fired_at not in (None, enemy) else 0
        return to_hit(self.mech, self.rules, self.moved, as_it_stood(self.fight, enemy)) + secondary

    def volleys(self, name: str) -> list[tuple[float, Volley]]:
        """Each with its worth, less what its heat will cost in the next turn. The first is to hold fire."""
        enemy, modifier, own = mech_in(self.fight, name), self.modifier(name), self.strength
        distance, damage = distance_to(self.mech, enemy), own.firepower.damage
        cool = modifier - risks_at(self.capability, self.mech.heat).to_hit
        spare = own.cooling + harmless_heat(self.rules)
        scored = []
        for volley in _volleys(fire_modes(self.mech, self.rules, enemy, self.done.fired), modifier):
            risks = risks_at(self.capability, heat := max(self.heat + volley.heat, 0))
            turns_lost = risks.cost + max(heat - spare, 0) / max(own.cooling, 1)
            next_turn = damage(distance, cool + risks.to_hit, spare - heat) - own.threat * turns_lost
            scored.append((volley.worth + self.chance_of_another_turn * next_turn, volley))
        return scored

    def choice(self, expected: dict[str, float]) -> tuple[str, FireModes]:
        """The target is chosen by rule of thumb, knowing the damage `expected` on each from friends."""
        spare = harmless_heat(self.rules) - self.heat

        def worth_as_a_target(name: str) -> float:
            distance, enemy = distance_to(self.mech, mech_in(self.fight, name)), self.enemies[name]
            damage = self.strength.firepower.damage(distance, self.modifier(name), spare)
            finished = expected.get(name, 0) / enemy.toughness
            return damage * enemy.priority / (1 + _OVERKILL * finished**2)

        first, *others = self.enemies
        enemy = max(self.enemies, key=worth_as_a_target) if others else first
        _, volley = max(self.volleys(enemy), key=itemgetter(0))
        expected[enemy] = expected.get(enemy, 0) + volley.worth
        return enemy, volley.modes

    def options(self) -> list[tuple[float, str, Volley]]:
        """A few volleys at each enemy, best first. Holding fire would score 0."""
        best, options = max(enemy.priority for enemy in self.enemies.values()), []
        for name, enemy in self.enemies.items():
            if self.done.fired_at in (None, name) or not mech_in(self.fight, name).stealth:
                (holding, _), *scored = self.volleys(name)
                for gain, volley in _worth_listing(sorted(scored, key=itemgetter(0), reverse=True)):
                    options.append(((gain - holding) * enemy.priority / best, name, volley))
        return sorted(options, key=itemgetter(0), reverse=True)

    def advice(self) -> list[Advice]:
        ranked = enumerate(self.options())
        return [self._advised(*option, place < _WITH_ODDS_OF_A_KILL) for place, option in ranked]

    def _advised(self, score: float, enemy: str, volley: Volley, with_odds: bool) -> Advice:
        move, modifier = attack(self.fight, self.name, enemy, volley.modes), self.modifier(enemy)
        damage = fsum(chance((mode.aim.tn or 0) + modifier) * mode.damage for mode in volley.modes)
        reason = f"{_listed(volley.modes, modifier)}: {damage:.1f} damage to {enemy} on average"
        target = mech_in(self.fight, enemy).target(self.rules)
        if ams_ready(target, done_by(self.fight, enemy).ams_used):
            reason += ", less what its anti-missile system stops"
        if with_odds and (kill := chance_to_destroy(move)) and kill >= 0.005:
            reason += f", and the chance to destroy it is {as_percent(kill)}"
        heat = max(self.heat + volley.heat, 0)
        risks = ", ".join(_in_words(risks_at(self.capability, heat)))
        reason += f". It makes {volley.heat} heat and ends the turn at {heat}{risks and ': '}{risks}."
        return Advice(move, score, reason + " Holding fire is better." * (score <= 0))


def _worth_listing(ranked: list[tuple[float, Volley]]) -> list[tuple[float, Volley]]:
    """The best few, and the one that does most whatever the heat."""
    hottest = sorted(ranked, key=lambda scored: scored[1].heat)[-1:]
    best = ranked[: _SHOWN_FOR_EACH_TARGET - 1]
    return best + [scored for scored in hottest if scored not in best]


def chance_to_destroy(move: Move[FireInputs, Fired]) -> float | None:
    """None if there are too many ways for the damage to land to count them at once."""
    dice = ExactDice(("destroyed",), lambda result: result.destroyed, Meter(_FOR_ODDS_OF_A_KILL))
    try:
        weights, total = dice.weigh(move.action.rule, move.inputs)
    except OverBudget:
        return None
    return weights.get(True, 0) / total


def _listed(modes: FireModes, modifier: int) -> str:
    """`2 x Medium Laser on 6+, PPC on 8+`."""
    counts: dict[tuple[str, int], int] = {}
    for mode in modes:
        name = mode.aim.weapon.name + (f" ({mode.aim.rate} shots)" if mode.aim.rate > 1 else "")
        key = name, max((mode.aim.tn or 0) + modifier, 2)
        counts[key] = counts.get(key, 0) + 1
    return ", ".join(f"{f'{count} x ' * (count > 1)}{name} on {tn}+" for (name, tn), count in counts.items())


def _in_words(risks: Risks) -> Iterator[str]:
    told = {
        f"{risks.to_hit:+} to hit": risks.to_hit,
        f"{-risks.hexes_lost} MP": risks.hexes_lost,
        f"{as_percent(risks.shutdown)} to shut down": risks.shutdown,
        f"{as_percent(risks.explosion)} that ammunition explodes": risks.explosion,
        words("{:hit|hits} on its pilot", (risks.pilot_hits,)): risks.pilot_hits,
    }
    return (risk for risk, holds in told.items() if holds)
