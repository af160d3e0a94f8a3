"""Adding and showing barriers and vehicles. This knows every game's materials, so no game imports it."""

from typing import Any

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Kind
from overpen.core.form import Values
from overpen.core.names import unknown
from overpen.core.pieces import Card, Monitor
from overpen.core.report import shown
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap, Named
from overpen.games.scenery import VEHICLE_BOXES, Barrier
from overpen.games.shadowrun.rules import RULEBOOK as SHADOWRUN
from overpen.games.shadowrun.table import carrying
from overpen.games.shadowrun.table.parts import Phase, rules_of
from overpen.games.shadowrun.table.scene import position_in_words, read_position
from overpen.games.shadowrun.table.vehicles import Vehicle


def _read_barrier(values: Values, barrier: Barrier | None, fight: Fight, shelf: Shelf) -> Values:
    if values.get("rating") is not None:
        return values
    if values.get("material") is not None:
        material = BARRIER.form.field("material").read(values["material"], None, shelf)
        if not (made := _made_of(str(material), fight)):
            names = dict.fromkeys(name for materials in _materials(fight) for name in materials)
            raise unknown("material", material, names, "material")
        return {"full_rating": None, **made, **{name: raw for name, raw in values.items() if raw is not None}}
    if barrier is None:
        raise InputError("A barrier needs a rating or a material.", "rating")
    return {**values, "rating": barrier.full_rating} if "rating" in values else values


def _materials(fight: Fight) -> list[Named[Any]]:
    from overpen.games.chromatic.rules import RULEBOOK as CHROMATIC

    shadowrun = (fight.rules(game, SHADOWRUN).materials for game in ("sr2", "sr3"))
    return [*shadowrun, fight.rules("cs", CHROMATIC).materials]


def _made_of(material: str, fight: Fight) -> Values:
    """A material's figures, from whichever game lists it; nothing if none does."""
    for materials in _materials(fight):
        if row := materials.row(material):
            return {"rating": row.rating, "transparent": getattr(row, "transparent", False)}
    return {}


def _remade_barrier(barrier: Barrier, before: Fight, after: Fight) -> Barrier:
    """It keeps its wear. One that was given a rating of its own keeps that."""
    was, now = (_made_of(barrier.material, fight) if barrier.material else {} for fight in (before, after))
    if was and now and barrier.full_rating == was["rating"]:
        rating = barrier.rating and max(barrier.rating + now["rating"] - was["rating"], 0)
        transparent = now["transparent"] if barrier.transparent == was["transparent"] else barrier.transparent
        return replace(barrier, rating=rating, full_rating=now["rating"], transparent=transparent)
    return barrier


def _read_vehicle(typed: Values, vehicle: Vehicle | None, fight: Fight, shelf: Shelf) -> Values:
    values = carrying.read_guns(read_position(typed, fight), vehicle, shelf)
    if vehicle and vehicle.rating and typed.get("body") is not None and "rating" not in typed:
        body = VEHICLE.form.read({"body": typed["body"]}, shelf)["body"]
        return {**values, "rating": _rating_after(vehicle.rating, body - vehicle.body)}
    return values


def _rating_after(rating: int, change: int) -> int:
    """In Chromatic Shadows a vehicle's rating is its Body and a bonus, less its wear, and follows both."""
    return min(max(rating + change, 0), limits.RATING)


def _remade_vehicle(vehicle: Vehicle, before: Fight, after: Fight) -> Vehicle:
    if not vehicle.rating:
        return vehicle
    from overpen.games.chromatic.rules import RULEBOOK as CHROMATIC

    was, now = (fight.rules("cs", CHROMATIC).vehicle_bonus for fight in (before, after))
    return replace(vehicle, rating=_rating_after(vehicle.rating, now - was))


def _with_full_rating(barrier: Barrier, _: Fight) -> Barrier:
    return replace(barrier, full_rating=max(barrier.rating, barrier.full_rating or 0))


def _barrier_card(barrier: Barrier, _: Fight) -> Card:
    full = max(barrier.rating, barrier.full_rating or 0)
    holes = ", ".join(f"{shown(width)} m" for width in barrier.holes)
    facts = (("Material", barrier.material), ("Holes", holes))
    status = {"transparent": barrier.transparent, "down": not barrier.rating}
    return Card(
        tuple(fact for fact in facts if fact[1]),
        (Monitor("Rating", full - barrier.rating, full, "rating", counts_down=True, field_holds_left=True),),
        tuple(word for word, holds in status.items() if holds),
        down=not barrier.rating,
    )


def _vehicle_card(vehicle: Vehicle, fight: Fight) -> Card:
    gun = carrying.held(vehicle.weapon, vehicle) if vehicle.weapon else vehicle.damage
    facts = (
        ("Initiative", vehicle.initiative),
        ("Body", vehicle.body),
        ("Armor", vehicle.armor or None),
        ("Skill", vehicle.skill),
        ("Weapon", gun),
        ("Barrier rating", vehicle.rating),
        ("Pool", vehicle.pool),
        ("DV", vehicle.dv),
        ("AP", vehicle.ap or None),
    )
    wrecked = vehicle.boxes >= VEHICLE_BOXES or vehicle.rating == 0
    # Chromatic Shadows wears a vehicle's rating down, and has no use for boxes.
    has_boxes = vehicle.boxes or vehicle.rating is None
    return Card(
        tuple(fact for fact in facts if fact[1] is not None),
        (Monitor("Damage", vehicle.boxes, VEHICLE_BOXES, "boxes"),) if has_boxes else (),
        (*("wrecked",) * wrecked, *position_in_words(vehicle.position, vehicle.phase, fight)),
        down=wrecked,
        brief=(
            f"Body {vehicle.body}" + ("" if vehicle.rating is None else f", rating {vehicle.rating}"),
            gun or "",
        ),
    )


BARRIER = Kind(
    summary="A wall, door or window that weakens as it is shot.",
    type=Barrier,
    card=_barrier_card,
    example={"rating": 12},
    read=_read_barrier,
    completed=_with_full_rating,
    remade=_remade_barrier,
    fresh=lambda barrier: replace(barrier, rating=barrier.full_rating or barrier.rating, holes=()),
)

VEHICLE = Kind(
    summary="A car, truck or drone.",
    type=Vehicle,
    card=_vehicle_card,
    example={"body": 3},
    clock="sr3",
    takes_turns=lambda vehicle: vehicle.takes_turns,
    read=_read_vehicle,
    completed=lambda it, fight: replace(it, **carrying.completed_guns(it, rules_of(fight))),
    warns=carrying.overfilled,
    remade=_remade_vehicle,
    fresh=lambda it: replace(
        it, boxes=0, rating=None, loaded=FrozenMap(), initiative=None, fired=0, phase=Phase()
    ),
)
