"""The 'Mech as a kind of piece: what an edit means, and how one from an earlier release is completed."""

from contextlib import suppress

from msgspec.structs import asdict, replace

from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError, OverpenError
from overpen.core.fight import Fight, Kind
from overpen.core.form import Values
from overpen.core.names import fold
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap
from overpen.games.battletech.firing.declaration import mount_at
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.locations import Location
from overpen.games.battletech.mech.state import Condition, PointsGiven
from overpen.games.battletech.pilot import cause_of_death
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.games.battletech.table.card import card
from overpen.games.battletech.table.piece import GAME, MechPiece, reloaded, rules_of
from overpen.games.battletech.table.turn import with_clean_slate
from overpen.games.battletech.target import TargetInputs, place, set_up

_OF_THE_FIGHT = ("heat", "heat_made", "moved", "hexes", "prone", "shut_down", "jammed", "as_listed")
_OF_THE_DESIGN = ("stealth", "walk", "jump", "sinks")


def _read(values: Values, mech: MechPiece | None, fight: Fight, shelf: Shelf) -> Values:
    """Another design starts fresh, and another load refills the bins."""
    if mech is None:
        return values
    read = dict(values)
    if isinstance(unit := read.get("unit"), str) and fold(unit) == fold(mech.unit.name):
        del read["unit"]  # The design at the table may hold other munitions than the catalogue's.
    elif unit is not None:
        design = read["unit"] = MECH.form.field("unit").read(unit, None, shelf)
        if isinstance(design, Design) and design.name != mech.unit.name:
            return {**dict.fromkeys((*Condition.__struct_fields__, *_OF_THE_FIGHT, *_OF_THE_DESIGN)), **read}
    if "load" in read:
        read = {"shots_left": None} | read
    if (shots := mech.held_to(rules_of(fight)).shots_left) != mech.condition.shots_left:
        read = {"shots_left": shots} | read  # The first release left too many in a bin that the rules shrank.
    if _kills_pilot(mech, rules_of(fight)):
        # If the edit takes away what killed the pilot, the pilot lives; but one who is hurt does not wake.
        hits = MECH.form.read({"pilot_hits": read.get("pilot_hits", "+0")}, shelf, asdict(mech.condition))
        read = {"pilot_dead": False, "conscious": not hits.get("pilot_hits")} | read
    return read


def _kills_pilot(mech: MechPiece, rules: Rules) -> bool:
    if mech.condition.pilot_hits >= rules.pilot_hits_to_kill:
        return True
    target = mech.target(rules)
    return not mech.condition.ejected and cause_of_death(target, target.start) is not None


def _completed(mech: MechPiece, fight: Fight) -> MechPiece:
    """Every location and bin is spelt out, as on a record sheet."""
    locations: dict[Location, PointsGiven] = {}
    for name, points in mech.condition.locations.items():
        own = Location(place(mech.unit, name, "locations"))
        given = {layer: left for layer, left in asdict(points).items() if left is not None}
        locations[own] = replace(locations.get(own, points), **given)
    rules = rules_of(fight)
    hits = min(mech.condition.pilot_hits, rules.pilot_hits_to_kill)
    condition = replace(mech.condition, locations=FrozenMap(locations), pilot_hits=hits)
    target = set_up(NO_DICE, TargetInputs(unit=mech.unit, condition=condition, rules=rules))
    whole = {Location(name): PointsGiven(**asdict(points)) for name, points in target.start.locations.items()}
    blasted = tuple(
        name for name in condition.blasted if place(mech.unit, name, "blasted") in target.start.blasted
    )
    # As in an outcome, equipment is listed only once it is spent.
    shots = {at: left for at, left in target.shots.items() if not left or target.mech.part_at[at].gear.bins}
    condition = replace(condition, locations=FrozenMap(whole), shots_left=FrozenMap(shots), blasted=blasted)
    if condition.pilot_dead or _kills_pilot(replace(mech, condition=condition), rules):
        condition = replace(condition, pilot_dead=True, conscious=False)
    if mech.hexes and mech.moved is None:
        raise InputError("Say how it covered those hexes: give moved as walked, ran or jumped.", "moved")
    return replace(
        mech,
        condition=condition,
        hexes=0 if mech.moved is Moved.NONE else mech.hexes,
        stealth=mech.stealth and target.mech.armored_with("Stealth"),
        jammed=tuple(dict.fromkeys(mount_at(target.mech, slot, "jammed").slot for slot in mech.jammed)),
    )


def _fresh(mech: MechPiece) -> MechPiece:
    new = MechPiece(unit=mech.unit)
    as_new = {name: getattr(new, name) for name in _OF_THE_FIGHT}
    return replace(mech, **as_new, condition=Condition(load=mech.condition.load))


def _remade(mech: MechPiece, before: Fight, after: Fight) -> MechPiece:
    return replace(mech, condition=reloaded(mech.unit, mech.condition, rules_of(before), rules_of(after)))


def _restored(mech: MechPiece, shelf: Shelf) -> MechPiece:
    """The first release kept no movement or heat sinks. A 'Mech with the same name and slots has them."""
    if mech.unit.walk is None and None in (mech.walk, mech.sinks):
        with suppress(OverpenError):
            twin = shelf.find("unit", mech.unit.name)
            if isinstance(twin, Design) and _slots(twin) == _slots(mech.unit):
                return replace(mech, unit=replace(mech.unit, **{at: getattr(twin, at) for at in _NOT_KEPT}))
    return mech


_NOT_KEPT = ("walk", "jump", "sink_count", "sinks", "engine", "cockpit", "no_eject")


def _slots(design: Design) -> dict[tuple[str, int], str]:
    """Any bin is like any other, since a unit list may have loaded it with another munition."""
    gear = RULEBOOK.built_in().glossary.gear
    return {
        (location, number): "bin" if gear(name).bins else fold(gear(name).name)
        for location, section in design.locations.items()
        for number, name in enumerate(section.slots)
        if name
    }


MECH: Kind[MechPiece] = Kind(
    summary="A BattleTech 'Mech, with its damage, ammunition and pilot.",
    type=MechPiece,
    card=card,
    example={"unit": "Tinderbox TBX-2"},
    clock=GAME,
    read=_read,
    completed=_completed,
    fresh=_fresh,
    placed=lambda fight, name: (with_clean_slate(fight, name), ()),
    remade=_remade,
    restored=_restored,
)
