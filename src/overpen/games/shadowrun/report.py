"""An attack in words: its headline, what to mark on the sheet, and what to beware of in its inputs."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from overpen.core.dice import NO_DICE
from overpen.core.dice.working import words
from overpen.core.names import all_of
from overpen.core.report import Report, Sheet, shown
from overpen.games.shadowrun.ammunition import what_it_leaves_unchanged
from overpen.games.shadowrun.barriers import rounds_sheets
from overpen.games.shadowrun.damage import Wound
from overpen.games.shadowrun.fire import Shot, ShotResult, Suppression, SuppressionResult
from overpen.games.shadowrun.inputs import Conditions, Gun, Victim
from overpen.games.shadowrun.resistance import barrier_of
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.terms import BANDS, TRACK, is_down
from overpen.games.shadowrun.victims import Casualties, Caught
from overpen.games.shadowrun.weapon import load
from overpen.games.shadowrun.wounds import Aftermath, Knockdown, wound_modifier

_FOOTING = {Knockdown.DUE: "knockdown test due", Knockdown.STAGGERED: "staggered", Knockdown.PRONE: "prone"}


def of_shot(shot: Shot, done: ShotResult, events: Sequence[object]) -> Report:
    tn = done.min_tn if done.min_tn == done.max_tn else f"{done.min_tn} to {done.max_tn}"
    line = headline(done, "The target dodges." if done.pool_spent else "The shot misses.")
    return Report(line, (("Target number", tn), *facts(shot, done)), rounds_sheets(events))


def of_suppression(fire: Suppression, done: SuppressionResult, events: Sequence[object]) -> Report:
    squares = [event for event in events if isinstance(event, SuppressionResult)]
    line = headline(done, "The fire misses." if done.potential_hits else "No round comes near.")
    if not squares:
        firing = (("Potential hits", done.potential_hits), ("Target number", done.tn))
        return Report(line, (*firing, *facts(fire, done)), rounds_sheets(events))
    if done.hits:
        worst = "none" if done.wound is Wound.NONE else done.wound.name.capitalize()
        template = "Over {:square|squares} the target is hit by {:round|rounds}. Its worst wound is {}.{}"
        line = words(template, (len(squares), done.hits, worst, fate_in_words(done)))
    columns = ("Square", "Potential hits", "Target number", "Hits", "Damage", "Wound")
    rows = tuple(
        (number, square.potential_hits, square.tn, square.hits, square.damage, square.wound)
        for number, square in enumerate(squares, start=1)
    )
    return Report(line, tuple(facts(fire, done)), (Sheet("Square by square", columns, rows),))


def of_casualties(
    what: str, missed: str, targets: Sequence[Caught], done: Casualties, rules: Rules
) -> Report:
    """One target in a sentence, or several in a table. `missed` is said of one that `what` does not hit."""
    first = targets[0]
    if not done.others:
        if first.nobody:
            return Report(of_barrier(first.behind, done) if first.behind else "")
        line = (
            f"{what} hits{outcome(done)}"
            if done.hits
            else f"The target {'dodges' if done.pool_spent else missed}."
        )
        return Report(line, tuple(condition(first, first.behind, done, rules)))
    results = [
        (each, after)
        for each, after in zip(targets, (done, *done.others.values()), strict=True)
        if not each.nobody
    ]
    alike: dict[tuple[str, str], list[str]] = {}
    for each, after in results:
        if after.wound is not Wound.NONE:
            alike.setdefault((wound_in_words(after), fate(after)), []).append(each.name)
    wounds = [_suffered(names, *harm) for harm, names in alike.items()]
    rows = tuple(
        (
            each.name,
            after.damage,
            after.wound,
            after.boxes,
            after.stun,
            fate(after) or _FOOTING.get(after.knockdown, ""),
        )
        for each, after in results
    )
    sheet = Sheet("Each target", ("Target", "Damage", "Wound", "Physical", "Stun", "State"), rows)
    return Report("; ".join(wounds) + "." if wounds else "Nobody is hurt.", sheets=(sheet,))


def _suffered(names: Sequence[str], wound: str, end: str) -> str:
    takes, are = ("each take", "are") if names[1:] else ("takes", "is")
    return f"{all_of(names)} {takes} a {wound}" + f" and {are} {end}" * bool(end)


def of_barrier(before: int, done: Aftermath) -> str:
    wear = f"drops from {before} to {done.behind}" if done.behind < before else f"stays at {before}"
    return f"The barrier {wear}" + (f", with a {shown(done.holes)} m hole." if done.holes else ".")


def headline(done: Aftermath, miss: str) -> str:
    if not done.hits:
        return miss
    return ("The shot hits" if done.hits == 1 else f"{done.hits} rounds hit") + outcome(done)


def outcome(done: Aftermath, who: str = "the target") -> str:
    """The rest of a sentence that starts with what hits."""
    if done.damage is None:
        return f", but nothing that can hurt reaches {who}."
    if done.resist_tn is None:
        return f" for {done.damage}, which hardened armor stops."
    if done.wound is Wound.NONE:
        return f" for {done.damage}, and {who} takes no wound."
    return f" for {done.damage}: a {wound_in_words(done)}.{fate_in_words(done, who)}"


def wound_in_words(done: Aftermath) -> str:
    return f"{done.wound.name.capitalize()}{' stun' * bool(done.damage and done.damage.stun)} wound"


def fate(done: Aftermath) -> str:
    if done.dead or done.destroyed:
        return "dead" if done.dead else "destroyed"
    return "down" if is_down(done.boxes, done.stun) else ""


def fate_in_words(done: Aftermath, who: str = "the target") -> str:
    return f" {who.capitalize()} is {fate(done)}." if fate(done) else ""


def facts(attack: Shot | Suppression, done: Aftermath) -> Iterator[tuple[str, object]]:
    behind, _ = barrier_of(NO_DICE, attack.conditions, attack.rules)
    return condition(attack.target, behind, done, attack.rules)


def condition(target: Victim, behind: int, done: Aftermath, rules: Rules) -> Iterator[tuple[str, object]]:
    if done.location:
        yield "Location", done.location
    if done.boxes:
        yield "Physical", boxes_change(target.boxes, done.boxes)
    if done.stun:
        yield "Stun", boxes_change(target.stun, done.stun)
    if done.overflow:
        yield "Overflow", change(target.overflow, done.overflow, f", against Body {target.body}")
    if (done.boxes or done.stun) and not is_down(done.boxes, done.stun):
        yield "Wound modifier", f"+{wound_modifier(done.boxes, done.stun, rules)}"
    if done.knockdown is not Knockdown.NONE:
        yield "Knockdown", "a test is due" if done.knockdown is Knockdown.DUE else done.knockdown
    if behind:
        yield "Barrier", change(behind, done.behind)
    if done.holes:
        yield "Holes", f"{shown(done.holes)} m"


def change(before: int, after: int, unit: str = "") -> str:
    return f"{after}{unit}" if before == after else f"{after}{unit} (was {before})"


def boxes_change(before: int, after: int) -> str:
    return change(before, after, f" of {TRACK} boxes")


def assumptions(attack: Shot | Suppression) -> Iterator[str]:
    gun, rules = attack.weapon, attack.rules
    if isinstance(attack, Shot) and rules.use_sighting and not attack.shooter.sighted:
        yield "The text gives no figure for unsighted fire: the penalty is the switch unsighted_penalty."
    if gun.weapon or attack.target.wearing:
        yield "Penetration, rate of fire and grade that named gear lacks come from its calibre or its class."
    if (gun.ammo or gun.calibre or gun.weapon) and (
        unchanged := what_it_leaves_unchanged(load(NO_DICE, gun, rules), rules)
    ):
        yield unchanged


def contradictions(attack: Shot | Suppression) -> Iterator[str]:
    """Inputs that say one thing in two ways and disagree. Each warning says which is used."""
    shooter, gun, target = attack.shooter, attack.weapon, attack.target
    yield from contradictions_of_dice(shooter.dice, shooter.skill, shooter.pool)
    if gun.damage and gun.penetration is not None and gun.damage.penetration not in (None, gun.penetration):
        yield f"penetration is used, and not the {gun.damage.penetration:+} of the damage code."
    if gun.ammo == "shot" and gun.calibre and not gun.calibre.ammo:
        yield f"ammo is shot, but the figures of {gun.calibre} are used, which is not marked as shot."
    if gun.choke and not attack.rules.use_choke:
        yield "choke is not used: these rules do without it, unless you switch on use_choke."
    yield from contradictions_of_target(target)
    yield from _contradictions_of_place(attack.conditions, gun, attack.rules)


def contradictions_of_dice(dice: int | None, skill: int | None, pool: int) -> Iterator[str]:
    if dice is not None and skill is None and pool:
        yield "dice is the whole roll, so pool is not added to it. Give skill to add a pool."
    if skill is not None and dice not in (None, skill + pool):
        yield "dice is the whole roll, so it is used, and not skill and pool."


def contradictions_of_target(target: Victim) -> Iterator[str]:
    if target.overflow and target.boxes < TRACK:
        yield "overflow is used, though by boxes the physical track is not full."
    if target.vehicle and (target.resist_pool or getattr(target, "dodge", 0)):
        yield "A vehicle does not dodge and has no pool, so those dice are not rolled."


def _contradictions_of_place(place: Conditions, gun: Gun, rules: Rules) -> Iterator[str]:
    if place.range and place.distance is not None:
        ranges = load(NO_DICE, gun, rules).ranges
        if not ranges or bisect_left(ranges, place.distance) != BANDS.index(place.range):
            yield f"range is used, and not distance: the range band is {place.range}."
    if place.in_cover and place.cover not in (None, percent := rules.cover[place.in_cover]):
        yield f"cover is used, and not the {percent}% of in_cover {place.in_cover}."
    if place.material and place.behind not in (None, rating := rules.materials[place.material].rating):
        yield f"behind is used, and not the {rating} of the material {place.material}."
    if place.transparent and place.behind is None and not place.material:
        yield "transparent is not used, since neither behind nor material gives a barrier."
