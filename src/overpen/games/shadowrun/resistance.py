"""From rounds that hit to a wound: the barrier, the location, the armor, and the resistance test."""

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import Dice, Stage, remembered
from overpen.core.errors import InputError
from overpen.core.names import fold, unknown
from overpen.core.step import step
from overpen.games.shadowrun import armor, barriers, vehicles
from overpen.games.shadowrun.ammunition import Round
from overpen.games.shadowrun.damage import DEADLY, LIGHT, Burst, DamageCode, wound_at
from overpen.games.shadowrun.gear import Armor, HitLocation, HitLocations
from overpen.games.shadowrun.inputs import Conditions, Target, given_or, overridden
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.wounds import Harm


class Hit(Struct, frozen=True, cache_hash=True):
    """The rounds that hit, the shooter's net successes so far, and the dice spent dodging."""

    rounds: int = 0
    net: int = 0
    dodge_dice: int = 0


class Volley(Struct, frozen=True, cache_hash=True):
    """What is coming at the target, and the rating of the barrier in its way."""

    round: Round
    burst: Burst
    behind: int
    called: bool = False
    wears: bool = True


class Defence(Struct, frozen=True, kw_only=True, cache_hash=True):
    """All of a target that a hit has to get through. Its wounds are no part of that."""

    body: int
    pool: int
    armor: Armor
    dermal: bool
    vehicle: bool
    location: HitLocation | None


def barrier_of(dice: Dice, conditions: Conditions, rules: Rules) -> tuple[int, bool]:
    """The rating of the barrier in the way, and whether it hides the target."""
    rating, transparent = given_or(conditions.behind, 0), conditions.transparent
    if conditions.material:
        name, material = conditions.material.capitalize(), rules.materials[conditions.material]
        rating = overridden(dice, name, "rating", material.rating, conditions.behind)
        transparent = overridden(dice, name, "transparency", material.transparent, transparent)
    return rating, rating > 0 and not transparent


@remembered
def defence_of(dice: Dice, target: Target, rules: Rules) -> Defence:
    table = rules.hit_locations
    if table is None and (rules.coverage or target.location):
        raise InputError(
            "Coverage and a location need a table of hit_locations, such as example.", "hit_locations"
        )
    rows = {fold(row.name): row for row in table.rows} if table else {}
    if target.location and fold(target.location) not in rows:
        raise unknown("hit location", target.location, [row.name for row in rows.values()], "location")
    for covered in rules.coverage.rows if rules.coverage else ():
        if fold(covered.location) not in rows:
            dice.warn("The coverage table has {}, which is not among the hit locations.", covered.location)
    worn = armor.worn(dice, target, rules)
    return Defence(
        body=target.body,
        pool=target.can_spend(target.resist_pool),
        armor=vehicles.plating(target, worn) if target.vehicle else worn,
        vehicle=target.vehicle,
        dermal=target.dermal,
        location=rows[fold(target.location)] if target.location else None,
    )


def take_hit(dice: Dice, hit: Hit, volley: Volley, defence: Defence, rules: Rules) -> Harm | Stage[Harm]:
    """The target resists whatever gets through the barrier and the armor."""
    if not hit.rounds:
        return Harm(behind=volley.behind, pool_spent=hit.dodge_dice)
    harm = land(dice, hit.rounds, hit.dodge_dice, volley, defence, rules)
    if harm.damage is None or harm.resist_tn is None:
        return harm
    resistance = Stage(Dice.successes, "resist", harm.resist_dice, harm.resist_tn, rules.die)
    return resistance.then(stage_wound, harm, harm.damage.level, hit.net, rules)


@remembered
def land(dice: Dice, rounds: int, dodge_dice: int, volley: Volley, defence: Defence, rules: Rules) -> Harm:
    """The barrier comes first, and the rounds that get through it make the code."""
    round, burst = volley.round, volley.burst
    if volley.behind and round.against:
        dice.house("The barrier of rating {} is in the way.", volley.behind)
    elif volley.behind:
        dice.house("The barrier of rating {} is in the way of {:round|rounds}.", volley.behind, rounds)
    passage = barriers.shoot_through(
        dice, volley.behind, round.power, rounds, burst, round.attack, rules, volley.wears
    )
    harm = Harm(hits=rounds, behind=passage.rating, holes=passage.holes, pool_spent=dodge_dice)
    if not passage.rounds:
        return harm
    if round.spread and round.power <= 0:
        dice.book("The pattern has spread too thin to do anything.")
        return harm
    bonus, level = burst.bonus(passage.rounds), burst.level(round.level, passage.rounds)
    if bonus or level != round.level:
        note = dice.house if burst.past_deadly or burst.from_first_round else dice.book
        template = "With {:round|rounds}, the burst adds {} Power ({} in all) and {:level|levels}."
        note(template, passage.rounds, bonus, passage.power, level - round.level)
    if level > DEADLY:
        dice.assumed("Each level past Deadly has to be staged off, like any other.")
    if volley.called:
        dice.book("A called shot adds {:level|levels}.", rules.wounds.called_shot_levels)
        level = burst.raised(level, rules.wounds.called_shot_levels)
    return meet_armor(dice, harm, passage.power, level, bonus, volley, defence, rules)


def meet_armor(
    dice: Dice, harm: Harm, power: int, level: int, bonus: int, volley: Volley, defence: Defence, rules: Rules
) -> Harm:
    """Where the hit lands, what is worn there, and the resistance test that this leaves."""
    round, worn = volley.round, defence.armor
    if defence.vehicle:
        if (left := vehicles.weakened(dice, power, level, bonus, round, rules)) is None:
            return harm
        power, level, bonus = left
    elif rules.hit_locations:
        place = defence.location or roll_location(dice, rules.hit_locations)
        if place.power or place.levels:
            dice.house(
                "The {} gives {:+} Power and {:+} to the level.", place.name, place.power, place.levels
            )
        power, level = power + place.power, volley.burst.raised(level, place.levels)
        harm = replace(harm, location=place.name)
        if rules.coverage:
            worn = armor.at_location(dice, worn, place.name, rules.coverage, rules)
    bare = not (worn.ballistic or worn.impact or defence.dermal or defence.vehicle)
    if bare and round.effects.flechette and not round.marked_flechette:
        dice.book(
            "Flechette adds {:level|levels} against an unarmored target.", rules.wounds.flechette_levels
        )
        level = volley.burst.raised(level, rules.wounds.flechette_levels)
    if level < LIGHT:
        dice.assumed("The code has fallen below Light, so it does no damage.")
        return harm
    code = DamageCode.of(max(power, 0), level, None, round.stun, round.marked_flechette)
    rating = rating_met(dice, worn, round, defence.vehicle, rules)
    faced = armor.armor_faced(dice, rating, round.penetration if rules.use_penetration else 0, rules)
    harm = replace(harm, damage=code, armor_faced=faced)
    test = armor.resistance_test(dice, power, bonus, faced, worn.grade if rating else None, rules)
    if test is None:
        return harm
    pool = defence.body + defence.pool + test.extra_dice
    return replace(harm, resist_tn=test.tn, resist_dice=pool, pool_spent=harm.pool_spent + defence.pool)


def rating_met(dice: Dice, worn: Armor, round: Round, vehicle: bool, rules: Rules) -> int:
    if round.against:
        rating = armor.rating_of_kind(dice, worn, round.against, rules)
    else:
        # A vehicle has no Impact rating of its own for flechette to double.
        rating = armor.rating_against(
            dice, replace(worn, impact=0) if vehicle else worn, round.effects, rules
        )
    return vehicles.armor_against(dice, rating, round, rules) if vehicle else rating


def roll_location(dice: Dice, table: HitLocations) -> HitLocation:
    total = dice.total("location", table.dice, table.sides)
    place = next(row for row in table.rows if row.low <= total <= row.high)
    dice.house("The hit location roll of {} is {}: the {}.", dice.last_roll, total, place.name)
    return place


def stage_wound(dice: Dice, successes: int, harm: Harm, level: int, net: int, rules: Rules) -> Harm:
    """`net` is the attacker's successes after any dodge. Under 0, it is the dodge's, and they resist too."""
    template = "The target resists with {} at target {}: {:success|successes}."
    dice.book(template, dice.last_roll, harm.resist_tn, successes)
    attack, resisted = (net, successes) if net > 0 else (0, successes - net)
    staged = staging(dice, level, attack, resisted, rules)
    return replace(harm, wound=wound_at(staged))


@step("sr3.staging")
def staging(dice: Dice, level: int, attack_successes: int, resist_successes: int, rules: Rules) -> int:
    """The level of the wound, from that of the code: 1 is Light and 4 is Deadly. Under 1 is none.

    The book's damage resistance test; and the firearms text, where every two successes are a level.
    """
    net, each = attack_successes - resist_successes, rules.wounds.successes_per_level
    steps = int(net / each)
    dice.book("The attacker's net is {:+}, and each full {} move the level a step: {:+}.", net, each, steps)
    return level + steps
