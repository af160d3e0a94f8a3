"""Aimed fire up to the hit: the target number, the attack roll, and the dodge."""

from msgspec import Struct

from overpen.core.dice import Dice, Stage, end_with_roll
from overpen.core.errors import InputError
from overpen.core.statistics import Successes
from overpen.games.shadowrun import aiming
from overpen.games.shadowrun.aiming import ASSUMED, BOOK, count
from overpen.games.shadowrun.ballistics import arriving, range_band
from overpen.games.shadowrun.damage import ROUNDS_IN_A_LEVEL, Burst
from overpen.games.shadowrun.gear import Device, Mode
from overpen.games.shadowrun.loadout import Loadout, load
from overpen.games.shadowrun.recoil import (
    Recoil,
    hits_from_full_auto,
    mode_and_rounds,
    recoil_of,
    rounds_allowed,
)
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Conditions, Gun, Shooter
from overpen.games.shadowrun.strike import Hit, Volley, barrier_of
from overpen.games.shadowrun.terms import LOWEST_TN

DODGE_TN = 4


class Firing(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What leaves the weapon, whoever's hands it is in."""

    loadout: Loadout
    band: int
    mode: Mode
    rounds: int
    partial: bool
    """House full auto, which can hit with some of its rounds."""
    walled: bool
    volley: Volley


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


class Dodge(Struct, frozen=True, cache_hash=True):
    pool: int
    tn: int


def firing_of(
    dice: Dice, gun: Gun, conditions: Conditions, initiative: int | None, called: bool, rules: Rules
) -> Firing:
    loadout = load(dice, gun, rules)
    mode, rounds = mode_and_rounds(dice, gun, loadout)
    auto = mode is Mode.AUTO
    if auto and called:
        raise InputError("A called shot is a single shot or a burst, not full auto.", "called_shot")
    if auto:
        rounds = rounds_allowed(dice, rounds, gun.fired + gun.searching, loadout, initiative, rules)
    band = range_band(dice, conditions, loadout)
    round = arriving(dice, loadout, band, conditions.distance, gun.choke, rules)
    partial = auto and rules.partial_auto
    burst = Burst(
        past_deadly=auto and rules.past_deadly, from_first_round=partial, tracer=auto and round.effects.tracer
    )
    behind, walled = barrier_of(conditions, rules)
    volley = Volley(round, burst, behind, called, rules)
    return Firing(
        loadout=loadout, band=band, mode=mode, rounds=rounds, partial=partial, walled=walled, volley=volley
    )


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
        attack = Attack(pool, tn + count(dice, BOOK, "Uncompensated recoil", recoil.modifier), rounds)
        dice.book(
            "The target number is {}{}.", attack.min_tn, ", the lowest there is" * (attack.tn < LOWEST_TN)
        )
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
    return (
        aiming.base_tn(dice, band, loadout, rules)
        + aiming.view(dice, shooter, gun, conditions, firing.walled, rules)
        + aiming.movement(dice, shooter, gun, conditions, rules)
        + aiming.posture_and_wounds(dice, shooter, band, rules)
        + aiming.sighting(dice, shooter, device, band, rules)
        + aiming.optics(dice, shooter, gun, conditions, loadout, band, rules)
        + aiming.distractions(dice, shooter)
        + count(dice, BOOK, "Spread of shot", -firing.volley.round.spread)
        + count(dice, BOOK, "Tracers", -(firing.rounds // ROUNDS_IN_A_LEVEL) if traced else 0)
        + count(dice, ASSUMED, "Searching fire", gun.searching_modifier)
        + count(dice, BOOK, "Other modifiers", conditions.modifier)
    )


def dodge_tn(firing: Firing, wounds: int) -> int:
    """4, with 1 for each three rounds fired, the spread of shot, and the target's wounds."""
    return DODGE_TN + firing.rounds // ROUNDS_IN_A_LEVEL + firing.volley.round.dodge_modifier + wounds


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
    template = (
        "The attack rolls {}. Its best die reaches {}, which is {} over the minimum; with {} compensated,"
    )
    dice.house(
        template + " {} of {:round|rounds} hit.",
        dice.last_roll,
        best,
        best - attack.tn,
        recoil.compensated,
        hits,
        recoil.rounds,
    )
    return Hit(hits, successes) if hits else Hit()


def evade(dice: Dice, hit: Hit, dodge: Dodge, stages: bool) -> Hit | Stage[Hit]:
    if not hit.rounds:
        return hit
    return end_with_roll("dodge", Successes(dodge.pool, dodge.tn), dodged, hit, dodge, stages)


def dodged(dice: Dice, successes: int, hit: Hit, dodge: Dodge, stages: bool) -> Hit:
    """More successes than the shooter's is a miss. Fewer, or as many, count with the resistance test's."""
    template = "The dodge rolls {} at target {}: {:success|successes} to the shooter's {}, so it {}."
    missed = successes > hit.net
    dice.book(template, dice.last_roll, dodge.tn, successes, hit.net, "works" if missed else "fails")
    if missed:
        return Hit(0, 0, dodge.pool)
    if stages:
        return Hit(hit.rounds, hit.net - successes, dodge.pool)
    dice.assumed("In full auto the shooter's successes stage nothing and cancel none of the dodge's.")
    return Hit(hit.rounds, -successes, dodge.pool)
