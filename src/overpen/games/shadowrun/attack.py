"""Aimed fire up to the hit: the target number and the attack roll."""

from msgspec import Struct

from overpen.core.dice import Dice, Stage, end_with_roll
from overpen.core.dice.statistics import Successes
from overpen.games.shadowrun import aiming
from overpen.games.shadowrun.aiming import ASSUMED, BOOK, itemised
from overpen.games.shadowrun.damage import ROUNDS_IN_A_LEVEL
from overpen.games.shadowrun.dodge import Dodge, evade
from overpen.games.shadowrun.firing import Firing, firing_of
from overpen.games.shadowrun.gear import Device
from overpen.games.shadowrun.recoil import (
    Recoil,
    hits_from_full_auto,
    recoil_of,
)
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Conditions, Gun, Shooter
from overpen.games.shadowrun.strike import Hit
from overpen.games.shadowrun.terms import LOWEST_TN


class Attack(Struct, frozen=True, cache_hash=True):
    """The shooter's roll. `tn` is not yet raised to 2, and leaves out `recoil` if there is any."""

    pool: int
    tn: int
    rounds: int
    recoil: Recoil | None = None

    @property
    def min_tn(self) -> int:
        return max(self.tn, LOWEST_TN)

    @property
    def max_tn(self) -> int:
        return max(self.tn + (self.recoil.modifier if self.recoil else 0), LOWEST_TN)


def take_aim(
    dice: Dice, shooter: Shooter, gun: Gun, conditions: Conditions, rules: Rules
) -> tuple[Attack, Firing]:
    firing = dice.run(firing_of, gun, conditions, shooter.initiative, shooter.called_shot, rules)
    pool, rounds = aiming.attack_dice(dice, shooter), firing.rounds
    kicking = rounds if rounds > 1 or firing.partial else 0
    gyro_left = max(gun.gyro - aiming.own_movement(shooter), 0)
    recoil = recoil_of(dice, kicking, shooter, gun, firing.loadout, gyro_left, rules)
    tn = target_number(dice, shooter, gun, conditions, firing, rules)
    if not firing.partial:
        attack = Attack(pool, tn + itemised(dice, BOOK, "Uncompensated recoil", recoil.modifier), rounds)
        raised = ", the lowest there is" if attack.tn < LOWEST_TN else ""
        dice.book("The target number is {}{}.", attack.min_tn, raised)
        return attack, firing
    attack = Attack(pool, tn, rounds, recoil)
    template = "The minimum target number is {}. With {:+} for uncompensated recoil, the maximum is {}."
    dice.house(template, attack.min_tn, recoil.modifier, attack.max_tn)
    if tn < LOWEST_TN:
        dice.assumed("Hits and the maximum count from {}, though the best die must reach {}.", tn, LOWEST_TN)
    return attack, firing


def target_number(
    dice: Dice, shooter: Shooter, gun: Gun, conditions: Conditions, firing: Firing, rules: Rules
) -> int:
    """Range and every modifier but recoil."""
    loadout, band = firing.loadout, firing.band
    device = gun.device or loadout.weapon.device
    traced = firing.volley.burst.tracer and band > 0 and device not in (Device.SMARTLINK, Device.GOGGLES)
    base = aiming.base_tn(dice, band, loadout, rules)
    scope = gun.scope if gun.scope and aiming.can_use(dice, "A scope", shooter, loadout, rules) else None
    return (
        base
        + aiming.view(dice, shooter, scope, conditions, firing.walled, rules)
        + aiming.movement(dice, shooter, gun, conditions, rules)
        + aiming.posture_and_wounds(dice, shooter, band, rules)
        + aiming.sighting(dice, shooter, device, band, rules)
        + aiming.optics(dice, shooter, gun, conditions, loadout, band, rules)
        + aiming.distractions(dice, shooter)
        + itemised(dice, BOOK, "Spread of shot", -firing.volley.round.spread)
        + itemised(dice, BOOK, "Tracers", -(firing.rounds // ROUNDS_IN_A_LEVEL) if traced else 0)
        + itemised(dice, ASSUMED, "Searching fire", gun.searching_modifier)
        + itemised(dice, BOOK, "Other modifiers", conditions.modifier)
    )


def to_hit(dice: Dice, attack: Attack, dodge: Dodge) -> Stage[Hit]:
    shot: Stage[Hit]
    if attack.recoil:
        shot = Stage(spray, attack, attack.recoil, dodge.pool > 0)
    else:
        shot = end_with_roll("attack", Successes(attack.pool, attack.min_tn), all_or_nothing, attack)
    return shot.then(evade, dodge, attack.recoil is None) if dodge.pool else shot


def all_or_nothing(dice: Dice, successes: int, attack: Attack) -> Hit:
    """One success hits with every round."""
    dice.book("The attack rolls {}: {:success|successes}.", dice.last_roll, successes)
    return Hit(attack.rounds, successes) if successes else Hit()


def spray(dice: Dice, attack: Attack, recoil: Recoil, opposed: bool) -> Hit:
    """Only the best die counts for hits. The other successes matter only against a dodge."""
    if opposed:
        best, successes = dice.best_and_successes("attack", attack.pool, attack.min_tn, attack.max_tn)
    else:
        best, successes = dice.best("attack", attack.pool, attack.min_tn, attack.max_tn), 0
    if not best:
        dice.house("The attack rolls {}: no die reaches {}.", dice.last_roll, attack.min_tn)
        return Hit()
    hits = hits_from_full_auto(best, attack.tn, recoil)
    if hits == recoil.rounds:
        template = "The attack rolls {}. Its best die reaches the maximum of {}, so every round hits."
        dice.house(template, dice.last_roll, attack.max_tn)
    else:
        template = "The attack rolls {}. Its best die is {}, which is {} over the minimum."
        dice.house(template, dice.last_roll, best, best - attack.tn)
        template = "With {} compensated, that hits with {} of {:round|rounds}."
        note = dice.house if hits else dice.assumed
        note(template, recoil.compensated, hits, recoil.rounds)
    return Hit(hits, successes) if hits else Hit()
