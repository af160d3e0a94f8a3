"""Multi- and omnidirectional ammunition explosions. The book's only have other tables, which lead inward."""

from collections.abc import Sequence

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.step import step
from overpen.games.battletech import case, criticals, pilot
from overpen.games.battletech.damage import Damaged, Exploded, Layer, blast_armor, damage_structure
from overpen.games.battletech.mech.locations import NAMES
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.pending import Blast, CriticalCheck, Explosion, Pending, Progress
from overpen.games.battletech.rules import Rules, row_of
from overpen.games.battletech.target import Target

ARMOR: dict[str, Layer] = {"armor": "armor", "rear": "rear"}
_NAMES = NAMES | {"armor": "armor", "rear": "rear armor"}


def _impossible_damage(damage: int, *_: object) -> str | None:
    return None if 0 <= damage <= limits.NUMBER else f"Damage is from 0 to {limits.NUMBER:,}."


def _impossible_shares(shared: Sequence[int], _: int, destinations: Sequence[str]) -> str | None:
    if len(shared) != len(destinations):
        return f"It should give one share for each destination: {', '.join(destinations)}."
    return _impossible_damage(min(shared)) or _impossible_damage(max(shared))


@step("bt.explosion_damage", _impossible_damage)
def explosion_damage(dice: Dice, name: str, shots: int, damage: int, rules: Rules) -> int:
    """What a bin or a piece of equipment explodes for, where `damage` is what its shots left are worth.

    "The Proposal": damage per shot, times shots remaining.
    """
    return damage


@step("bt.shares", _impossible_shares)
def shares(dice: Dice, excess: int, destinations: tuple[str, ...], rules: Rules) -> tuple[int, ...]:
    """The share of a blast's excess for each destination: "armor", "rear", or a location such as "CT".

    The opening paragraph of either rule: the excess is divided equally. The tables' footnote rounds it up.
    """
    return (rules.divide(excess, len(destinations)),) * len(destinations)


def explode(dice: Dice, target: Target, state: State, explosion: Explosion) -> Progress:
    """The bin is spent, the pilot is hurt, and the damage begins where the bin was."""
    location, damage, slot = explosion.location, explosion.damage, explosion.slot
    if slot:
        name = target.mech.part_at[slot].gear.name
        damage = explosion_damage(dice, name, target.shots[slot], damage, target.rules)
        dice.book("{} in {} explodes for {}.", name, slot, damage)
        state = replace(state, slots_hit=state.slots_hit | {slot})
    else:
        dice.book("A blast of {} begins in the {}.", damage, NAMES[location])
    if not damage:
        return state, ()
    state = replace(state, explosions=state.explosions + 1, damage=state.damage or damage)
    dice.trace(Exploded(state.explosions, location, slot, damage))
    state = pilot.in_an_explosion(dice, target, state, location, damage)
    return criticals.with_its_laser(dice, target, state, slot, Blast(location, damage, state.explosions))


def spread(dice: Dice, target: Target, state: State, blast: Blast) -> Progress:
    """Damage goes first to the internal structure. The excess is divided among what is next to it."""
    location = blast.location
    if location in state.blown_off:
        dice.assumed("The {} is gone, so its share is lost.", NAMES[location])
        _trace(dice, blast)
        return state, ()

    damage = case.let_in(dice, target, blast)
    state, taken, points = _into_the_structure(dice, target, state, location, damage)
    excess = damage - taken
    stopped = not excess or case.stops(dice, target, location, excess)
    shared = {} if stopped else _share_out(dice, target, state, blast, excess)

    vented = case.vented(target, state, blast)
    _trace(dice, blast, taken, points, excess, sum(shared.values()), vented)
    state, strips = case.let_out(dice, target, state, blast, vented)

    onward: list[Pending] = []
    if points and blast.checked:
        onward.append(CriticalCheck(location, target.case(location).ignores_criticals_on))
    for destination, share in shared.items():
        if share and destination in ARMOR:
            state = blast_armor(dice, target.rules.source, state, blast, ARMOR[destination], share, share)
        elif share:
            onward.append(Blast(destination, share, blast.number, location, strips, blast.checked))
    return state, tuple(onward)


def _into_the_structure(
    dice: Dice, target: Target, state: State, location: str, damage: int
) -> tuple[State, int, int]:
    if state.wrecked(location):
        dice.assumed("The {} is already destroyed, and takes none of its {}.", NAMES[location], damage)
        return state, 0, 0
    state, taken, points = damage_structure(dice, target.rules.source, target, state, location, damage)
    if state.wrecked(location):
        state = replace(state, blasted=state.blasted | {location})
    return state, taken, points


def _share_out(dice: Dice, target: Target, state: State, blast: Blast, excess: int) -> dict[str, int]:
    rules, weights = target.rules, _destinations(dice, target, state, blast)
    if not weights:
        dice.note(rules.source, "The other {} has nowhere to go, and is lost.", excess, depth=1)
        return {}
    if shares.is_replaced(rules) or len(set(weights.values())) == 1:
        shared = dict(zip(weights, shares(dice, excess, tuple(weights), rules), strict=True))
    else:
        shared = {to: rules.divide(excess * weight, sum(weights.values())) for to, weight in weights.items()}
    _explain_shares(dice, rules, excess, shared)
    return shared


def _destinations(dice: Dice, target: Target, state: State, blast: Blast) -> dict[str, int]:
    """The row of the original or the secondary table, less any location that has had an explosion."""
    rules, points = target.rules, state.locations[blast.location]
    table = rules.secondary if blast.came_from else rules.original
    row: dict[str, int] = row_of(table, target.mech.design.layout, blast.location, blast.came_from)
    if not rules.share_with_blasted and (blasted := [NAMES[to] for to in row if to in state.blasted]):
        told = "An explosion has destroyed the {}, so this one does not go there (share_with_blasted)."
        dice.house(told, " and the ".join(blasted), depth=1)
        if not (row := {to: weight for to, weight in row.items() if to not in state.blasted}):
            dice.assumed("With no other way out, it goes to the location's own armor.", depth=1)
            return {"armor": 1}
    if rules.share_with_destroyed:
        return row
    return {to: row[to] for to in row if (getattr(points, to) if to in ARMOR else not state.wrecked(to))}


def _explain_shares(dice: Dice, rules: Rules, excess: int, shared: dict[str, int]) -> None:
    (first, share), ways = next(iter(shared.items())), len(shared)
    if ways == 1 and share == excess:
        dice.note(rules.source, "The other {} goes to the {}.", excess, _NAMES[first], depth=1)
    elif shares.is_replaced(rules) or len(set(shared.values())) > 1:
        each = ", ".join(f"{share} to the {_NAMES[to]}" for to, share in shared.items())
        dice.house("The other {} is shared out: {}.", excess, each, depth=1)
    elif "CL" in shared:
        told = "The other {} is shared {} ways, the center leg being one, rounding {}: {} each."
        dice.assumed(told, excess, ways, rules.rounding, share, depth=1)
    else:
        told = "The other {} is shared {} ways, rounding {}: {} each."
        dice.house(told, excess, ways, rules.rounding, share, depth=1)


def _trace(
    dice: Dice,
    blast: Blast,
    taken: int = 0,
    points: int = 0,
    excess: int = 0,
    shared: int = 0,
    vented: int = 0,
) -> None:
    lost = blast.damage - taken - vented - min(excess, shared)
    arrival = blast.number, blast.came_from, blast.location
    dice.trace(Damaged(*arrival, "structure", blast.damage, taken, points, lost, shared + vented))
