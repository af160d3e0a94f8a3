"""A 'Mech on a table: its design, whole, and all that has happened to it."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from msgspec.structs import asdict, replace

from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight, Kind, Play, Roles
from overpen.core.form import Values
from overpen.core.names import fold
from overpen.core.pieces import Card, Monitor, Piece
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap
from overpen.games.battletech.aftermath import cause_of_destruction
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.locations import Location
from overpen.games.battletech.mech.state import CARRIES, Condition, Outcome, PointsGiven
from overpen.games.battletech.pilot import cause_of_death
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.games.battletech.target import HeatInputs, Target, TargetInputs, Unit, place, set_up


class MechPiece(Piece, frozen=True, kw_only=True):
    kind: ClassVar[str] = "mech"
    unit: Unit
    pilot: Annotated[str | None, Input("The pilot's name.", usual=True)] = None
    gunnery: Annotated[int | None, Input("The pilot's gunnery skill.", 0, 20)] = None
    piloting: Annotated[int | None, Input("The pilot's piloting skill.", 0, 20)] = None
    eject: Annotated[bool, Input("The pilot ejects as soon as anything explodes.")] = False
    heat: Annotated[int, Input("Its heat now.", 0, 1000, tally=True)] = 0
    as_listed: Annotated[
        FrozenMap[str, FrozenMap[str, str]],
        Input("The names and ids that its .mul gave it, which an export gives back."),
    ] = FrozenMap()
    condition: Condition = Condition()


def _set_up(mech: MechPiece, condition: Condition, rules: Rules) -> Target:
    return set_up(NO_DICE, TargetInputs(unit=mech.unit, condition=condition, rules=rules))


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
            return {**dict.fromkeys((*Condition.__struct_fields__, "heat", "as_listed")), **read}
    if "load" in read:
        read = {"shots_left": None} | read
    if _kills_pilot(mech, fight.rules("bt", RULEBOOK)):
        # If the edit takes away what killed the pilot, the pilot lives.
        read = {"pilot_dead": False, "conscious": True} | read
    return read


def _kills_pilot(mech: MechPiece, rules: Rules) -> bool:
    if mech.condition.pilot_hits >= rules.pilot_hits_to_kill:
        return True
    target = _set_up(mech, replace(mech.condition, shots_left=FrozenMap()), rules)
    return not mech.condition.ejected and cause_of_death(target, target.start) is not None


def _completed(mech: MechPiece, fight: Fight) -> MechPiece:
    """Every location and bin is spelt out, as on a record sheet."""
    locations: dict[Location, PointsGiven] = {}
    for name, points in mech.condition.locations.items():
        own = Location(place(mech.unit, name, "locations"))
        given = {layer: left for layer, left in asdict(points).items() if left is not None}
        locations[own] = replace(locations.get(own, points), **given)
    rules = fight.rules("bt", RULEBOOK)
    hits = min(mech.condition.pilot_hits, rules.pilot_hits_to_kill)
    condition = replace(mech.condition, locations=FrozenMap(locations), pilot_hits=hits)
    target = _set_up(mech, condition, rules)
    whole = {Location(name): PointsGiven(**asdict(points)) for name, points in target.start.locations.items()}
    blasted = tuple(
        name for name in condition.blasted if place(mech.unit, name, "blasted") in target.start.blasted
    )
    condition = replace(condition, locations=FrozenMap(whole), shots_left=target.shots, blasted=blasted)
    if condition.pilot_dead or _kills_pilot(replace(mech, condition=condition), rules):
        condition = replace(condition, pilot_dead=True, conscious=False)
    return replace(mech, condition=condition)


def _card(mech: MechPiece, fight: Fight) -> Card:
    rules, hits = fight.rules("bt", RULEBOOK), mech.condition.pilot_hits
    dead = mech.condition.pilot_dead or hits >= rules.pilot_hits_to_kill
    # The table's rules may have changed since the bins and the pilot were checked against them.
    condition = replace(mech.condition, shots_left=FrozenMap(), pilot_hits=0, pilot_dead=dead)
    target = _set_up(mech, condition, rules)
    state, cause = target.start, cause_of_destruction(target, target.start)
    facts = (
        ("Design", f"{mech.unit.name}, {mech.unit.tons} tons"),
        ("Pilot", _pilot(mech)),
        ("Heat", mech.heat),
        ("Bins", ", ".join(_bins(target, mech.condition))),
        ("Lost", ", ".join(name for name in state.locations if state.gone(name))),
        ("Critical hits", ", ".join(mech.condition.slots_hit)),
    )
    status = {
        f"destroyed: {cause}": cause is not None,
        "pilot ejected": state.ejected,
        "pilot unconscious": state.pilot_aboard and not state.conscious,
    }
    return Card(
        tuple(fact for fact in facts if fact[1]),
        (*_monitors(target), Monitor("Pilot hits", hits, max(hits, rules.pilot_hits_to_kill), "pilot_hits")),
        tuple(words for words, holds in status.items() if holds),
        down=cause is not None or state.ejected,
    )


def _pilot(mech: MechPiece) -> str:
    skills = f"({mech.gunnery}/{mech.piloting})" if None not in (mech.gunnery, mech.piloting) else ""
    return f"{mech.pilot or ''} {skills}".strip()


def _bins(target: Target, condition: Condition) -> Iterator[str]:
    for part in target.mech.of_kind["ammunition"]:
        if part.slot not in target.start.slots_hit and not target.start.gone(part.location):
            yield f"{part.slot} {part.gear.name} ({condition.shots_left.get(part.slot, part.shots)})"


def _monitors(target: Target) -> Iterator[Monitor]:
    for name, layers in (("Armor", ("armor", "rear")), ("Structure", ("structure",))):
        full, left = (
            sum(getattr(points, layer) for points in locations.values() for layer in layers)
            for locations in (target.mech.fresh, target.start.locations)
        )
        yield Monitor(name, max(full - left, 0), max(full, left), counts_down=True)


def _struck(roles: Roles) -> str | None:
    """A 'Mech that is named alone is the one that it happens to, whichever role it was given."""
    return roles.target or roles.actor


def _draw(fight: Fight, roles: Roles, given: Values) -> Values:
    if (mech := fight.piece(_struck(roles), MechPiece)) is None:
        return {}
    if "unit" in given:
        raise InputError(f"{_struck(roles)} has its own design, so give no unit.", "unit")
    drawn = {"unit": mech.unit, "eject": mech.eject, **asdict(mech.condition)}
    return drawn | {"shots_left": None} if "load" in given else drawn


def _draw_heat(fight: Fight, roles: Roles, given: Values) -> Values:
    mech = fight.piece(_struck(roles), MechPiece)
    return {**_draw(fight, roles, given), "heat": mech.heat if mech else None}


def _draw_sheet(fight: Fight, roles: Roles, given: Values) -> Values:
    return {name: value for name, value in _draw_heat(fight, roles, given).items() if name != "eject"}


def _settle(fight: Fight, roles: Roles, given: TargetInputs, outcome: Outcome) -> Fight:
    name = _struck(roles)
    if (mech := fight.piece(name, MechPiece)) is None:
        return fight
    carried = {carry.input: getattr(outcome, carry.result) for carry in CARRIES}
    carried |= {field: tuple(map(Location, carried[field])) for field in ("blown_off", "blasted")}
    points = {Location(at): PointsGiven(**asdict(left)) for at, left in outcome.locations.items()}
    condition = replace(mech.condition, **carried | {"locations": FrozenMap(points)})
    return fight.change(
        name, condition=condition, heat=given.heat if isinstance(given, HeatInputs) else mech.heat
    )


def _check_heat(fight: Fight, roles: Roles, given: HeatInputs) -> Iterator[str]:
    if not given.heat and (mech := fight.piece(_struck(roles), MechPiece)) and not mech.heat:
        yield f"{_struck(roles)} has no heat. Give its heat with --heat, and the table will keep it."


def _check_hit(_: Fight, roles: Roles, __: TargetInputs) -> None:
    if roles.actor and not roles.target:
        raise InputError(f"Name the 'Mech that {roles.actor} hits as the target.", "target")


MECH: Kind[MechPiece] = Kind(
    summary="A BattleTech 'Mech, with its damage, ammunition and pilot.",
    type=MechPiece,
    card=_card,
    example={"unit": "Tinderbox TBX-2"},
    read=_read,
    completed=_completed,
    fresh=lambda mech: replace(
        mech, heat=0, as_listed=FrozenMap(), condition=Condition(load=mech.condition.load)
    ),
)

_MECHS = ("mech",)
# A game master calls for these. None is a move that a 'Mech can choose.
HIT = Play(actors=_MECHS, targets=_MECHS, draw=_draw, check=_check_hit, settle=_settle, choices=lambda *_: ())
EXPLODE = Play(actors=_MECHS, targets=_MECHS, draw=_draw, settle=_settle, choices=lambda *_: ())
HEAT = Play(
    actors=_MECHS, targets=_MECHS, draw=_draw_heat, check=_check_heat, settle=_settle, choices=lambda *_: ()
)
UNIT: Play[Any, Any] = Play(actors=_MECHS, targets=_MECHS, draw=_draw_sheet)
