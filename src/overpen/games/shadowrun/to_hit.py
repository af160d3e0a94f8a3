"""Aimed fire up to the hit: what is fired, its recoil, the attack roll and the dodge."""

from msgspec import Struct

from overpen.core.dice import Dice, Stage, remembered
from overpen.core.dice.working import Source
from overpen.core.errors import InputError
from overpen.core.step import step
from overpen.games.shadowrun import target_number
from overpen.games.shadowrun.ammunition import arriving
from overpen.games.shadowrun.gear import Device, Mode
from overpen.games.shadowrun.inputs import AimedConditions, AimedGun, AimingShooter, Target, given_or
from overpen.games.shadowrun.rate_of_fire import rounds_allowed
from overpen.games.shadowrun.resistance import Hit, Volley, barrier_of
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.target_number import ASSUMED, BOOK, HOUSE, itemised
from overpen.games.shadowrun.weapon import LoadedWeapon, load, mode_and_rounds
from overpen.games.shadowrun.wounds import wound_modifier


class Firing(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What leaves the weapon, whoever's hands it is in."""

    loaded: LoadedWeapon
    band: int
    rounds: int
    partial: bool
    """House full auto, which can hit with some of its rounds."""
    walled: bool
    """An opaque barrier hides the target."""
    volley: Volley


class Recoil(Struct, frozen=True):
    """Of the rounds that kick, how many are compensated; earlier rounds can take that under 0."""

    rounds: int
    compensated: int
    each: int
    """What an uncompensated round adds to the target number."""

    @property
    def modifier(self) -> int:
        return self.each * max(self.rounds - self.compensated, 0)


class Attack(Struct, frozen=True, kw_only=True, cache_hash=True):
    """The shooter's roll."""

    pool: int
    rounds: int
    tn: int
    """The minimum, before it is raised to the lowest that there is."""
    min_tn: int
    max_tn: int
    recoil: Recoil | None
    """Only house full auto keeps its recoil apart from the target number."""


class Dodge(Struct, frozen=True, kw_only=True, cache_hash=True):
    pool: int
    tn: int
    modifiers: tuple[tuple[Source, str, int], ...]
    """These are listed in the working only if it comes to a dodge."""
    full_auto: bool


@remembered
def pull_trigger(
    dice: Dice, gun: AimedGun, conditions: AimedConditions, initiative: int | None, called: bool, rules: Rules
) -> Firing:
    loaded = load(dice, gun, rules)
    auto, rounds = rounds_fired(dice, gun, loaded, initiative, called, rules)
    band = target_number.range_band(dice, conditions, loaded)
    round = arriving(dice, loaded, band, conditions.distance, gun.choke, rules)
    if round.effects.tracer and not auto:
        dice.book("Tracers change nothing outside full auto.")
    partial = auto and rules.partial_auto
    burst = rules.burst(
        auto and rules.past_deadly, from_first_round=partial, tracer=auto and round.effects.tracer
    )
    behind, walled = barrier_of(dice, conditions, rules)
    volley = Volley(round, burst, behind, called, conditions.wears)
    return Firing(loaded=loaded, band=band, rounds=rounds, partial=partial, walled=walled, volley=volley)


def rounds_fired(
    dice: Dice, gun: AimedGun, loaded: LoadedWeapon, initiative: int | None, called: bool, rules: Rules
) -> tuple[bool, int]:
    """Whether it is full auto, and the rounds that go at the target. This rolls nothing."""
    mode, rounds = mode_and_rounds(dice, gun, loaded.weapon, rules)
    if mode is not Mode.AUTO:
        return False, rounds
    if called:
        raise InputError("A called shot is a single shot or a burst, not full auto.", "called_shot")
    return True, rounds_allowed(dice, rounds, gun.fired + gun.searching, loaded, initiative, rules)


@remembered
def take_aim(
    dice: Dice,
    shooter: AimingShooter,
    gun: AimedGun,
    conditions: AimedConditions,
    firing: Firing,
    rules: Rules,
) -> Attack:
    pool, lowest = target_number.attack_dice(dice, shooter), rules.lowest_tn
    recoil = recoil_of(dice, shooter, gun, firing, rules)
    tn = without_recoil(dice, shooter, gun, conditions, firing, rules)
    if not firing.partial:
        tn += itemised(dice, BOOK, "Uncompensated recoil", recoil.modifier)
        least = most = max(tn, lowest)
        dice.book("The target number is {}{}.", least, ", the lowest there is" if tn < lowest else "")
    else:
        least, most = max(tn, lowest), max(tn + recoil.modifier, lowest)
        template = "The minimum target number is {}. With {:+} for uncompensated recoil, the maximum is {}."
        dice.house(template, least, recoil.modifier, most)
        if tn < lowest:
            dice.assumed("Hits and the maximum count from {}, though the best die must reach {}.", tn, lowest)
    apart = recoil if firing.partial else None
    return Attack(pool=pool, rounds=firing.rounds, tn=tn, min_tn=least, max_tn=most, recoil=apart)


def without_recoil(
    dice: Dice,
    shooter: AimingShooter,
    gun: AimedGun,
    conditions: AimedConditions,
    firing: Firing,
    rules: Rules,
) -> int:
    """The target number for the range, with every modifier but recoil."""
    loaded, band, device = firing.loaded, firing.band, firing.loaded.weapon.device
    tracers, rounds_per_tracer = 0, firing.volley.burst.rounds_per_tracer
    if rounds_per_tracer and band > 0 and device not in (Device.SMARTLINK, Device.GOGGLES):
        tracers = firing.rounds // rounds_per_tracer
    base = target_number.base_tn(dice, band, loaded, rules)
    scope = (
        gun.scope if gun.scope and target_number.can_use(dice, "A scope", shooter, loaded, rules) else None
    )
    return (
        base
        + target_number.view(dice, shooter, scope, conditions, firing.walled, rules)
        + target_number.movement(dice, shooter, gun, conditions, rules)
        + target_number.posture_and_wounds(dice, shooter, band, rules)
        + target_number.sighting(dice, shooter, device, band, rules)
        + target_number.optics(dice, shooter, conditions, loaded, band, rules)
        + target_number.distractions(dice, shooter, rules)
        + itemised(dice, BOOK, "Spread of shot", firing.volley.round.spread * rules.shot.choke_tn)
        + itemised(dice, BOOK, "Tracers", tracers * rules.modifiers.tracer)
        + itemised(dice, ASSUMED, "Searching fire", gun.searching_modifier)
        + itemised(dice, BOOK, "Other modifiers", conditions.modifier)
    )


def recoil_of(dice: Dice, shooter: AimingShooter, gun: AimedGun, firing: Firing, rules: Rules) -> Recoil:
    """Compensation from gear, posture and sighting adds up. Earlier and searching rounds use it first."""
    kicking = firing.rounds if firing.rounds > 1 or firing.partial else 0
    earlier, each = gun.fired + gun.searching, rules.recoil.per_round
    if not kicking + earlier:
        return Recoil(0, 0, each)
    gear = firing.loaded.weapon.recoil_comp + max(gun.gyro - target_number.own_movement(shooter, rules), 0)
    posture = rules.postures[shooter.posture].recoil_comp if rules.use_posture else 0
    sighting = rules.recoil.sighting_comp if rules.use_sighting and shooter.sighted else 0
    total = gear + posture + sighting
    if posture or sighting:
        template = "Recoil compensation is {}: {} from gear, {} from posture and {} from sighting."
        dice.house(template, total, gear, posture, sighting)
    else:
        dice.book("Recoil compensation is {}.", total)
    if earlier:
        dice.book("Recoil from {:round|rounds} fired first counts too.", earlier)
    if rules.double_heavy_recoil and is_heavy(firing.loaded, firing.rounds):
        each = rules.recoil.heavy_per_round
        dice.book("With this weapon, each uncompensated round is {:+}.", each)
    return Recoil(kicking, total - earlier, each)


def is_heavy(loaded: LoadedWeapon, rounds: int) -> bool:
    """Machine guns and cannon are heavy, and so is a shotgun that fires a burst."""
    by_class = (loaded.shotgun and rounds > 1) or bool(loaded.figures and loaded.figures.heavy)
    return given_or(loaded.weapon.heavy, by_class)


def roll_attack(dice: Dice, attack: Attack, dodged: bool, rules: Rules) -> Hit | Stage[Hit]:
    if attack.recoil:
        return roll_full_auto(dice, attack, attack.recoil, dodged, rules)
    return Stage(Dice.successes, "attack", attack.pool, attack.min_tn, rules.die).then(
        hit_with, attack.rounds
    )


def hit_with(dice: Dice, successes: int, rounds: int) -> Hit:
    """Outside house full auto, one success hits with every round."""
    dice.book("The attack rolls {}: {:success|successes}.", dice.last_roll, successes)
    return Hit(rounds, successes) if successes else Hit()


def roll_full_auto(dice: Dice, attack: Attack, recoil: Recoil, dodged: bool, rules: Rules) -> Hit:
    """Only the best die counts for hits. The other successes matter only against a dodge."""
    own_rule = full_auto_hits.is_replaced(rules)
    enough = attack.tn + dice.cap_for(hits_for, recoil, rules) if own_rule else attack.max_tn
    if dodged:
        best, successes = dice.best_and_successes("attack", attack.pool, attack.min_tn, enough, rules.die)
    else:
        best, successes = dice.best("attack", attack.pool, attack.min_tn, enough, rules.die), 0
    if not best:
        dice.house("The attack rolls {}: no die reaches {}.", dice.last_roll, attack.min_tn)
        return Hit()
    if best >= enough:
        dice.house("The attack rolls {}. Its best die reaches the maximum of {}.", dice.last_roll, enough)
    else:
        template = "The attack rolls {}. Its best die is {}, which is {} over the minimum."
        dice.house(template, dice.last_roll, best, best - attack.tn)
    hits = hits_for(dice, best - attack.tn, recoil, rules)
    note = dice.house if hits else dice.assumed
    if recoil.compensated < 0:
        dice.assumed(
            "The points first pay for {:earlier round|earlier rounds} uncompensated.", -recoil.compensated
        )
    template = "With {} compensated, that hits with {} of {:round|rounds}."
    note(template, max(recoil.compensated, 0), hits, recoil.rounds)
    return Hit(hits, successes) if hits else Hit()


def hits_for(dice: Dice, points_over: int, recoil: Recoil, rules: Rules) -> int:
    """The points first pay for any earlier rounds that were not compensated, and for heavy recoil."""
    over_minimum = points_over // recoil.each + min(recoil.compensated, 0)
    if over_minimum < 0:
        return 0
    return full_auto_hits(
        dice, recoil.rounds, min(max(recoil.compensated, 0), recoil.rounds), over_minimum, rules
    )


def _not_hits(hits: int, rounds: int, *_: object) -> str | None:
    return None if 0 <= hits <= rounds else f"Hits are from 0 to the {rounds} rounds fired."


@step("sr3.full_auto_hits", _not_hits)
def full_auto_hits(dice: Dice, rounds: int, compensated: int, over_minimum: int, rules: Rules) -> int:
    """The rounds of full auto that hit, once the best die has reached the minimum target number.

    The firearms text, on full automatic fire: the compensated rounds hit, and one more for each point over.
    """
    return min(rounds, compensated + over_minimum)


@remembered
def dodge_of(dice: Dice, target: Target, firing: Firing, rules: Rules) -> Dodge | None:
    round = firing.volley.round
    modifiers = (
        (BOOK, "Rounds fired", firing.rounds // rules.dodge.rounds_per_point),
        (HOUSE, "Dodging shot", round.dodge_modifier),
        (BOOK, "Spread of shot", round.spread * rules.shot.choke_dodge),
    )
    return dodge_against(target, modifiers, firing.partial, rules)


def dodge_against(
    target: Target, modifiers: tuple[tuple[Source, str, int], ...], full_auto: bool, rules: Rules
) -> Dodge | None:
    if not (pool := target.can_spend(target.dodge)):
        return None
    modifiers += ((BOOK, "Target's wounds", wound_modifier(target.boxes, target.stun, rules)),)
    modifiers = tuple((source, reason, points) for source, reason, points in modifiers if points)
    tn = max(rules.dodge.tn + sum(points for _, _, points in modifiers), rules.lowest_tn)
    return Dodge(pool=pool, tn=tn, modifiers=modifiers, full_auto=full_auto)


def roll_dodge(dice: Dice, hit: Hit, dodge: Dodge | None, rules: Rules) -> Hit | Stage[Hit]:
    if dodge is None or not hit.rounds:
        return hit
    dice.book("The dodge's target number starts at {}.", rules.dodge.tn)
    for modifier in dodge.modifiers:
        itemised(dice, *modifier)
    return Stage(Dice.successes, "dodge", dodge.pool, dodge.tn, rules.die).then(oppose, hit, dodge)


def oppose(dice: Dice, successes: int, hit: Hit, dodge: Dodge) -> Hit:
    """More successes than the shooter's is a miss. Fewer, or as many, count with the resistance test's."""
    works = successes > hit.net
    template = "The dodge rolls {} at target {}: {:success|successes} to the shooter's {}, so it {}."
    dice.book(template, dice.last_roll, dodge.tn, successes, hit.net, "works" if works else "fails")
    if works:
        return Hit(dodge_dice=dodge.pool)
    if dodge.full_auto:
        dice.assumed("In full auto the shooter's successes stage nothing and cancel none of the dodge's.")
        return Hit(hit.rounds, -successes, dodge.pool)
    return Hit(hit.rounds, hit.net - successes, dodge.pool)
