"""A steady piece, which does as it is ordered."""

from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.limits import ROUNDS
from overpen.core.pieces import Piece
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.actions.barrier import BARRIER
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.actions.melee import MELEE
from overpen.games.shadowrun.actions.movement import MOVE
from overpen.games.shadowrun.actions.weapons import RELOAD
from overpen.games.shadowrun.gear import Mode
from overpen.games.shadowrun.rate_of_fire import rounds_in_a_pass
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.table import guns, phase
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import Order, rules_of
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.turn import Combatant, combatant
from overpen.games.shadowrun.weapon import rpm_of
from overpen.tactics.shadowrun.intents import Intent, drawn, ways


def health(piece: Piece) -> int:
    """What the focus `weakest` looks for the least of."""
    return (
        piece.rating
        if isinstance(piece, Barrier)
        else -getattr(piece, "boxes", 0) - getattr(piece, "stun", 0)
    )


def intent(fight: Fight, name: str, target: str) -> Intent | None:
    """The next move of the phase, if the piece has one."""
    actor, roles = combatant(fight, name), Roles(name, (target,))
    if actor.weapon or actor.damage:
        return _with_gun(fight, actor, roles)
    if not isinstance(actor, Character):
        return None
    if blow := next(ways(fight, MELEE, roles), None):
        return blow._replace(given=_pool(actor, drawn(fight, blow).get("skill")))
    closing = list(ways(fight, MOVE, roles))
    return closing[-1] if closing and not actor.phase.actions else None


def _with_gun(fight: Fight, actor: Combatant, roles: Roles) -> Intent | None:
    mode, rounds = _ordered_fire(actor, rules_of(fight))
    if actor.weapon and actor.loaded.get(actor.weapon.name, ROUNDS) < rounds:
        return next(ways(fight, RELOAD, Roles(roles.actor)), None)
    cost = Cost.COMPLEX if mode is Mode.AUTO else Cost.SIMPLE
    if guns.has_had_its_shot(actor, actor.weapon) or not phase.fits(fight, roles.actor, cost):
        return None
    if fight.piece(roles.target, Barrier):
        return Intent(BARRIER, roles, {"rounds": rounds})
    return Intent(
        FIRE, roles, {"mode": mode, "rounds": rounds, **_pool(actor, actor.skill_with(actor.weapon))}
    )


def _ordered_fire(actor: Combatant, rules: Rules) -> tuple[Mode, int]:
    """The rounds that are ordered, or the nearest that the gun can fire."""
    weapon, burst = actor.weapon, rules.bursts.rounds
    modes = weapon.modes if weapon and weapon.modes else tuple(Mode)
    rounds = actor.orders.get(Order.ROUNDS) or 1
    if rounds == 1 and Mode.SINGLE not in modes:
        rounds = burst
    rounds = min(rounds, (weapon and weapon.magazine) or ROUNDS)
    if rounds > 1 and Mode.AUTO in modes and (rounds > burst or Mode.BURST not in modes):
        rpm = weapon and rules.use_rate_of_fire and rpm_of(weapon, rules)
        most = rounds_in_a_pass(rpm, max(actor.initiative or 1, 1), rules) if rpm else rounds
        return Mode.AUTO, max(min(rounds, most), 1)
    if rounds > 1 and Mode.BURST in modes:
        return Mode.BURST, min(rounds, burst)
    return Mode.SINGLE, 1


def _pool(actor: Combatant, skill: int | None) -> Values:
    dice = min(actor.orders.get(Order.POOL, 0), actor.pool_left, skill or 0)
    return {"pool": dice} if dice else {}


def defence(defender: Character, can_dodge: bool) -> Values:
    """The pool dice that are ordered, while they last; the dodge has first call on them."""
    dodge = min(defender.orders.get(Order.DODGE, 0), defender.pool_left) if can_dodge else 0
    resist = min(defender.orders.get(Order.RESIST_POOL, 0), defender.pool_left - dodge)
    return {name: dice for name, dice in (("dodge", dodge), ("resist_pool", resist)) if dice}


def counter_defence(attacker: Character, pool: int) -> Values:
    """What an attacker in melee resists a counterstrike with, having put `pool` into the blow."""
    dice = min(attacker.orders.get(Order.RESIST_POOL, 0), attacker.pool_left - pool)
    return {"attacker_resist_pool": dice} if dice else {}
