"""An outcome in words: the verdict, the sheet before and after, the pilot, and the salvage."""

from collections import Counter
from collections.abc import Iterable, Iterator

from overpen.core.dice import NO_DICE
from overpen.core.dice.working import Source, words
from overpen.core.report import Report, Sheet
from overpen.games.battletech import aftermath
from overpen.games.battletech.mech.locations import NAMES, TORSOS, Slot
from overpen.games.battletech.mech.parts import Mech
from overpen.games.battletech.mech.state import Outcome, Salvage, State
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.target import Target, TargetInputs, set_up


def aftermath_report(given: TargetInputs, result: Outcome, opening: str) -> Report:
    target = set_up(NO_DICE, given)
    after = State(
        locations=result.locations,
        slots_hit=frozenset(result.slots_hit),
        blown_off=frozenset(result.blown_off),
        pilot_dead=result.pilot_dead,
    )
    cause = aftermath.cause_of_destruction(target, after)
    verdict = f"is destroyed: {cause}" if cause else "survives"
    facts = tuple((name, value) for name, value in _facts(target, after, result) if value)
    return Report(f"{opening} {target.mech.design.name} {verdict}.", facts, (_sheet(target, result),))


def _facts(target: Target, after: State, result: Outcome) -> Iterator[tuple[str, object]]:
    mech = target.mech
    yield "Pilot", pilot_in_words(result)
    yield "Explosions", result.explosions if result.explosions > 1 else None
    yield (
        "Slots hit",
        slots_in_words(mech, (at for at in result.slots_hit if at not in target.start.slots_hit)),
    )
    if not result.center_torso_lost:
        yield "Engine hits", result.engine_hits
        falls = result.gyro_hits >= target.gyro_hits_to_destroy
        destroyed = f"{result.gyro_hits}: it is destroyed, and the 'Mech falls"
        yield "Gyro hits", destroyed if falls else result.gyro_hits
    yield "Critical checks due", _listed(result.checks_due)
    if result.salvage is Salvage.NOTHING:
        yield "Salvage", "nothing"
    elif result.lost or result.destroyed:
        grade = "parts only" if result.salvage is Salvage.PARTS else "it can be repaired"
        yield "Salvage", f"{grade}; {result.salvage_percent}% of its slots are unharmed"
        yield "Lost", _listed(result.lost)
    if result.destroyed and result.salvage is not Salvage.NOTHING:
        yield "Equipment kept", _equipment(target, after, result)
        yield "Armor kept", words("{:point|points}", (_armor_kept(target.rules, result),))


def slots_in_words(mech: Mech, slots: Iterable[Slot]) -> str:
    return ", ".join(f"{slot} {mech.part_at[slot].gear.name}" for slot in slots if slot in mech.part_at)


def pilot_in_words(result: Outcome) -> str:
    if result.pilot_dead:
        return "dead"
    hits = words("{:hit|hits}", (result.pilot_hits,)) if result.pilot_hits else "unhurt"
    return f"{hits}, {'ejected' if result.ejected else 'awake' if result.conscious else 'unconscious'}"


def _listed(locations: Iterable[str]) -> str:
    return ", ".join(NAMES[name] + (f" ({n})" if n > 1 else "") for name, n in Counter(locations).items())


def _equipment(target: Target, after: State, result: Outcome) -> str:
    """What is worth stripping, by location."""
    kept: dict[str, dict[str, None]] = {}
    for part in target.mech.part_at.values():
        whole = part.location not in result.lost and after.slots_hit.isdisjoint(target.mech.item(part))
        if whole and not part.gear.built_in:
            kept.setdefault(part.location, {})[part.gear.name] = None
    return "; ".join(f"{location}: {', '.join(names)}" for location, names in kept.items())


def _armor_kept(rules: Rules, result: Outcome) -> int:
    return sum(
        points.armor + points.rear
        for name, points in result.locations.items()
        if rules.salvage_by_location or name not in result.lost
    )


def _sheet(target: Target, result: Outcome) -> Sheet:
    rows = []
    for name, after in result.locations.items():
        before = target.start.locations[name]
        rear = _change(before.rear, after.rear) if name in TORSOS else ""
        cells = _change(before.structure, after.structure), _change(before.armor, after.armor), rear
        rows.append((NAMES[name].capitalize(), *cells, status(name, result)))
    return Sheet("Before and after", ("Location", "Structure", "Armor", "Rear", "State"), tuple(rows))


def _change(before: int, after: int) -> str:
    return str(after) if before == after else f"{before} to {after}"


def status(location: str, result: Outcome) -> str:
    if location in result.blown_off:
        return "blown off"
    if location in result.detached:
        return "detached"
    return "" if result.locations[location].structure else "destroyed"


def assumptions(given: TargetInputs) -> Iterator[str]:
    """The rulings that a comparison of rule sets must mention."""
    rules = given.rules
    if rules.center_torso_kills:
        yield f"Under {rules.name}, a blast that destroys the center torso kills the pilot."
    else:
        yield f"Under {rules.name}, losing the center torso does not in itself kill the pilot."
    if rules.case and rules.source is Source.HOUSE:
        yield "CASE works under the house rules as in Total Warfare; their text does not mention it."
    if not rules.crits:
        yield "No critical checks are rolled, so no explosion sets off another."
