"""From rounds that hit to a wound: the barrier, the location, the armor, and the resistance test."""

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import Dice, Stage, end_with_roll
from overpen.core.dice.statistics import Successes
from overpen.core.errors import InputError
from overpen.core.names import fold, unknown
from overpen.games.shadowrun import armor, barriers
from overpen.games.shadowrun.ballistics import Round
from overpen.games.shadowrun.damage import DEADLY, LIGHT, Burst, DamageCode
from overpen.games.shadowrun.gear import Armor, Coverage, HitLocation, HitLocations
from overpen.games.shadowrun.harm import Harm
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Ground, Target, given
from overpen.games.shadowrun.wounds import staged

SWITCHES = (
    "falloff",
    "stack_shot_falloff",
    "use_choke",
    "book_ammo",
    "use_posture",
    "use_rate_of_fire",
    "use_penetration",
    "use_hard_armor",
    "hardened_stops",
    "burst_against_grade",
    "past_deadly",
    *barriers.SWITCHES,
)


class Hit(Struct, frozen=True, cache_hash=True):
    """The rounds that hit, the shooter's net successes so far, and the dice spent dodging."""

    rounds: int = 0
    net: int = 0
    spent: int = 0


class Volley(Struct, frozen=True, cache_hash=True):
    """What is coming at the target, and the rating of the barrier in its way."""

    round: Round
    burst: Burst
    behind: int
    called: bool
    rules: Rules


class Guard(Struct, frozen=True, kw_only=True, cache_hash=True):
    """All of a target that a hit has to get through. Its wounds are no part of that."""

    body: int
    pool: int
    armor: Armor
    dermal: bool
    locations: HitLocations | None
    location: HitLocation | None
    coverage: Coverage | None


def barrier_of(ground: Ground, rules: Rules) -> tuple[int, bool]:
    """The rating of the barrier in the way, and whether it hides the target."""
    material = rules.materials[ground.material] if ground.material else None
    rating = given(ground.behind, material.rating if material else 0)
    return rating, rating > 0 and not given(ground.transparent, bool(material and material.transparent))


def guard_of(dice: Dice, target: Target, rules: Rules) -> Guard:
    table = target.hit_locations
    if table is None and (target.coverage or target.location):
        raise InputError(
            "Coverage and a location need a table of hit_locations, such as example.", "hit_locations"
        )
    rows = {fold(row.name): row for row in table.rows} if table else {}
    if target.location and fold(target.location) not in rows:
        raise unknown("hit location", target.location, [row.name for row in rows.values()], "location")
    for covered in target.coverage.rows if target.coverage else ():
        if fold(covered.location) not in rows:
            dice.warn("The coverage table has {}, which is not among the hit locations.", covered.location)
    return Guard(
        body=target.body,
        pool=target.can_spend(target.resist_pool),
        armor=armor.worn(dice, target, rules),
        dermal=target.dermal,
        locations=table,
        location=rows[fold(target.location)] if target.location else None,
        coverage=target.coverage,
    )


def strike(dice: Dice, hit: Hit, volley: Volley, guard: Guard) -> Harm | Stage[Harm]:
    """The target resists whatever lands."""
    if not hit.rounds:
        return Harm(behind=volley.behind, pool_spent=hit.spent)
    harm = dice.run(land, hit.rounds, hit.spent, volley, guard)
    if harm.damage is None or harm.resist_tn is None:
        return harm
    return end_with_roll(
        "resist", Successes(harm.resist_dice, harm.resist_tn), resisted, harm, harm.damage.level, hit.net
    )


def resisted(dice: Dice, successes: int, harm: Harm, level: int, net: int) -> Harm:
    net -= successes
    wound = staged(level, net)
    template = (
        "The target resists with {} at target {}: {:success|successes}."
        " The shooter's net is {:+}, and each full two move the level a step: the wound from {} is {}."
    )
    dice.book(template, dice.last_roll, harm.resist_tn, successes, net, harm.damage, wound)
    return replace(harm, wound=wound)


def land(dice: Dice, rounds: int, spent: int, volley: Volley, guard: Guard) -> Harm:
    """The barrier comes first, and what gets through it meets the armor."""
    round, burst = volley.round, volley.burst
    if volley.behind:
        dice.house("The barrier of rating {} is in the way of {:round|rounds}.", volley.behind, rounds)
    passage = barriers.shoot_through(
        dice, volley.behind, round.power, rounds, burst, round.attack, volley.rules
    )
    harm = Harm(hits=rounds, behind=passage.rating, holes=passage.holes, pool_spent=spent)
    if not passage.rounds:
        return harm
    if round.spread and round.power <= 0:
        dice.book("The pattern has spread too thin to do anything.")
        return harm
    bonus, level = burst.bonus(passage.rounds), burst.level(round.level, passage.rounds)
    if bonus:
        note = dice.house if burst.past_deadly or burst.from_first_round else dice.book
        template = "With {:round|rounds}, the burst adds {} Power ({} in all) and {:level|levels}."
        note(template, passage.rounds, bonus, passage.power, level - round.level)
    if level > DEADLY:
        dice.assumed("Each level past Deadly takes two successes to remove, like any other.")
    if volley.called:
        dice.book("A called shot adds a level.")
        level = burst.raised(level, 1)
    return on_target(dice, harm, passage.power, level, bonus, volley, guard)


def on_target(
    dice: Dice, harm: Harm, power: int, level: int, bonus: int, volley: Volley, guard: Guard
) -> Harm:
    round, worn = volley.round, guard.armor
    if guard.locations:
        place = guard.location or located(dice, guard.locations)
        if place.power or place.levels:
            dice.house(
                "The {} gives {:+} Power and {:+} to the level.", place.name, place.power, place.levels
            )
        power, level = power + place.power, volley.burst.raised(level, place.levels)
        harm = replace(harm, location=place.name)
        if guard.coverage:
            worn = armor.at_location(dice, worn, place.name, guard.coverage)
    bare = not (worn.ballistic or worn.impact or guard.dermal)
    if bare and round.effects.flechette and not round.marked_flechette:
        dice.book("Flechette adds a level against an unarmored target.")
        level = volley.burst.raised(level, 1)
    if level < LIGHT:
        dice.assumed("The code has fallen below Light, so it does no damage.")
        return harm
    code = DamageCode.of(max(power, 0), level, None, round.stun, round.marked_flechette)
    rating = armor.rating_against(dice, worn, round)
    faced = armor.penetrated(dice, rating, round.penetration if volley.rules.use_penetration else 0)
    harm = replace(harm, damage=code, armor_faced=faced)
    test = armor.resistance(dice, power, bonus, faced, worn.grade if rating else None, volley.rules)
    if test is None:
        return harm
    pool = guard.body + guard.pool + test.extra_dice
    return replace(harm, resist_tn=test.tn, resist_dice=pool, pool_spent=harm.pool_spent + guard.pool)


def located(dice: Dice, table: HitLocations) -> HitLocation:
    total = dice.total("location", table.dice, table.sides)
    place = next(row for row in table.rows if row.low <= total <= row.high)
    dice.house("The hit location roll of {} is {}: the {}.", dice.last_roll, total, place.name)
    return place
