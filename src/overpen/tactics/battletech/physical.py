"""Which physical attack a 'Mech does best to make."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import fsum
from typing import NamedTuple

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.fight import Move, declare
from overpen.games.battletech.firing.inputs import AttackerCondition
from overpen.games.battletech.mech.locations import NAMES, Location
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece, distance_between, rules_of
from overpen.games.battletech.table.turn import as_it_stood, done_by, mech_in, moved_by
from overpen.games.battletech.target import REMEMBERED, Target
from overpen.games.battletech.turn.actions import HATCHET, KICK, PUNCH, SWORD
from overpen.games.battletech.turn.physical import Attack, PhysicalInputs, Struck, Swing, swings_by, swings_of
from overpen.games.battletech.turn.systems import myomer_active
from overpen.tactics.battletech.strength import chance_to_fall, cost_of_a_fall, strength_of
from overpen.tactics.battletech.weapons import chance, movement_between
from overpen.tactics.game import Advice, as_percent

_ACTIONS: dict[Attack, Action[PhysicalInputs, Struck]] = {
    "kick": KICK,
    "punch": PUNCH,
    "hatchet": HATCHET,
    "sword": SWORD,
}


class Blow(NamedTuple):
    score: float
    name: str
    enemy: str
    attack: Attack
    falls: tuple[float, float]
    """About the chances that the enemy falls, and that the attacker does."""

    def declared(self, fight: Fight) -> Move[PhysicalInputs, Struck]:
        return declare(fight, _ACTIONS[self.attack], Roles(self.name, (self.enemy,)), {})

    def advice(self, fight: Fight) -> Advice:
        swings = swings_of(self.attack, (move := self.declared(fight)).inputs)
        each = (f"the {NAMES[swing.limb]} on {max(swing.tn, 2)}+ for {swing.damage}" for swing in swings)
        reason = f"With {' and '.join(each)}: {_damage(swings):.1f} damage to {self.enemy} on average."
        if any(self.falls):
            theirs, own = map(as_percent, self.falls)
            reason += (
                f" The chance that it falls is about {theirs}, and that {self.name} misses and falls, {own}."
            )
        return Advice(move, self.score, reason + " Making no attack is better." * (self.score <= 0))


def adjacent(fight: Fight, name: str, enemies: Iterable[str]) -> list[str]:
    return [enemy for enemy in enemies if distance_between(fight.pieces[name], fight.pieces[enemy]) == 1]


def blows(fight: Fight, name: str, enemies: Sequence[str]) -> Iterator[Blow]:
    rules, mech, done = rules_of(fight), as_it_stood(fight, name), done_by(fight, name)
    if done.struck or not enemies:
        return
    attacker = mech.target(rules).capability
    heat = rules.movement.myomer_heat * myomer_active(attacker, mech.heat)
    attacks = _attacks(attacker, mech.piloting_skill, heat, mech.prone, frozenset(done.fired_from))
    values = {enemy: strength_of(mech_in(fight, enemy), rules).priority for enemy in enemies}
    for enemy in enemies:
        other, value = as_it_stood(fight, enemy), values[enemy] / max(values.values())
        modifier = movement_between(mech, rules, moved_by(fight, name), other)
        for attack, swings in attacks:
            score, theirs, own = value * _damage(swings, modifier), 0.0, 0.0
            if attack == "kick":
                hits = chance(swings[0].tn + modifier)
                theirs, own = hits * _falls(other, rules), (1 - hits) * _falls(mech, rules)
                score += value * theirs * cost_of_a_fall(other, rules) - own * cost_of_a_fall(mech, rules)
            yield Blow(score, name, enemy, attack, (theirs, own))


@lru_cache(maxsize=REMEMBERED)
def _attacks(
    attacker: Target, piloting: int, heat: int, prone: bool, fired_from: frozenset[Location]
) -> list[tuple[Attack, list[Swing]]]:
    """The physical attacks that it can make, with no modifier for how either 'Mech stands or moves."""
    given = PhysicalInputs(
        attacker=attacker.mech.design,
        unit=attacker.mech.design,
        rules=attacker.rules,
        piloting=piloting,
        fired_from=tuple(fired_from),
        attacker_condition=AttackerCondition(attacker_heat=heat, attacker_prone=prone),
    )
    attacks = []
    for attack in _ACTIONS:
        with suppress(InputError):
            attacks.append((attack, swings_by(attack, attacker, given)))
    return attacks


def _damage(swings: list[Swing], modifier: int = 0) -> float:
    return fsum([chance(swing.tn + modifier) * swing.damage for swing in swings])


def _falls(mech: MechPiece, rules: Rules) -> float:
    if mech.prone:
        return 0
    return 1 if mech.why_idle(rules) else chance_to_fall(mech.target(rules).capability, mech.piloting_skill)
