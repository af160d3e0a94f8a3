"""Which physical attack a 'Mech does best to make."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.fight import declare
from overpen.games.battletech.mech.locations import NAMES
from overpen.games.battletech.table.piece import MechPiece, distance_between, rules_of
from overpen.games.battletech.table.turn import as_it_stood, done_by, mech_in
from overpen.games.battletech.turn.actions import HATCHET, KICK, PUNCH, SWORD
from overpen.games.battletech.turn.physical import Attack, swings_of
from overpen.games.battletech.turn.systems import ARMS
from overpen.tactics.battletech.strength import chance_to_fall, cost_of_a_fall, strength_of
from overpen.tactics.battletech.weapons import chance
from overpen.tactics.game import Advice

_ACTIONS = {"kick": KICK, "punch": PUNCH, "hatchet": HATCHET, "sword": SWORD}


def blows(fight: Fight, name: str, enemies: Sequence[str], seen: Fight) -> list[Advice]:
    """The enemies are sized up as they are in `seen`."""
    rules, mech = rules_of(fight), mech_in(fight, name)
    near = [enemy for enemy in enemies if distance_between(mech, fight.pieces[enemy]) == 1]
    values = {enemy: strength_of(mech_in(seen, enemy), rules).as_a_target for enemy in near}
    advice = []
    for enemy, value in values.items():
        for attack in _attacks(fight, name):
            with suppress(InputError):
                advice.append(_weighed(fight, name, enemy, attack, value / max(values.values())))
    return advice


def _attacks(fight: Fight, name: str) -> Iterator[Attack]:
    """Those that are worth trying to declare."""
    mech = mech_in(fight, name).target(rules_of(fight)).mech
    yield "kick"
    if any(arm in mech.fresh and arm not in done_by(fight, name).fired_from for arm in ARMS):
        yield "punch"
        weapons: tuple[Attack, ...] = ("hatchet", "sword")
        yield from (weapon for weapon in weapons if mech.fitted(weapon))  # type: ignore[arg-type]


def _weighed(fight: Fight, name: str, enemy: str, attack: Attack, value: float) -> Advice:
    move = declare(fight, _ACTIONS[attack], Roles(name, (enemy,)), {})
    swings = swings_of(attack, move.inputs)
    damage = sum(chance(swing.tn) * swing.damage for swing in swings)
    each = " and the ".join(
        f"{NAMES[swing.limb]} on {max(swing.tn, 2)}+ for {swing.damage}" for swing in swings
    )
    score, reason = (
        damage * value,
        f"With the {each}: {damage:.1f} damage to {enemy} on average.",
    )
    if attack == "kick":
        rules, hits = rules_of(fight), chance(swings[0].tn)
        mech, other = as_it_stood(fight, name), as_it_stood(fight, enemy)
        theirs, own = hits * _falls(fight, other), (1 - hits) * _falls(fight, mech)
        score += value * theirs * cost_of_a_fall(other, rules) - own * cost_of_a_fall(mech, rules)
        reason += f" About {theirs:.0%} that {enemy} falls, and {own:.0%} that {name} misses and falls."
    return Advice(move, score, reason + " Making no attack is better." * (score <= 0))


def _falls(fight: Fight, mech: MechPiece) -> float:
    rules = rules_of(fight)
    if mech.prone:
        return 0
    return 1 if mech.why_idle(rules) else chance_to_fall(mech.target(rules).capability, mech.piloting_skill)
