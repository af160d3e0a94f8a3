"""A 'Mech on a table: its design, whole, and all that has happened to it."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice.rolled import RolledDice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.pieces import Card, Kind, Monitor, Play, Scene, Values
from overpen.core.values import FrozenMap
from overpen.games.battletech.aftermath import cause_of_destruction
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.mech.locations import Location
from overpen.games.battletech.mech.state import CARRIES, HITS_THAT_KILL, Condition, Outcome, PointsGiven
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.games.battletech.target import Target, Unit, begin, place


class MechPiece(Struct, frozen=True, kw_only=True):
    unit: Unit
    pilot: Annotated[str | None, Input("The pilot's name.", usual=True)] = None
    gunnery: Annotated[int | None, Input("The pilot's gunnery skill.", 0, 20)] = None
    piloting: Annotated[int | None, Input("The pilot's piloting skill.", 0, 20)] = None
    eject: Annotated[bool, Input("The pilot ejects as soon as anything explodes.")] = False
    condition: Condition = Condition()


def _set_up(mech: MechPiece, condition: Condition, rules: Rules) -> Fight:
    return begin(RolledDice(0, {}), Target(unit=mech.unit, condition=condition, rules=rules))


def _read(values: Values, mech: MechPiece | None, _: Scene) -> Values:
    """Another design starts fresh, and another load refills the bins."""
    stale = Condition.__struct_fields__ if "unit" in values else ["shots_left"] if "load" in values else []
    return {**dict.fromkeys(stale), **values} if mech else values


def _completed(mech: MechPiece, scene: Scene) -> MechPiece:
    """Every location and bin is spelt out, as on a record sheet."""
    locations: dict[Location, PointsGiven] = {}
    for name, points in mech.condition.locations.items():
        own = Location(place(mech.unit, name, "locations"))
        given = {layer: left for layer, left in asdict(points).items() if left is not None}
        locations[own] = replace(locations.get(own, points), **given)
    condition = replace(mech.condition, locations=FrozenMap(locations))
    fight = _set_up(mech, condition, scene.rules("bt", RULEBOOK))
    whole = {Location(name): PointsGiven(**asdict(points)) for name, points in fight.start.locations.items()}
    return replace(mech, condition=replace(condition, locations=FrozenMap(whole), shots_left=fight.shots))


def _card(mech: MechPiece) -> Card:
    # What a bin holds is the rule set's to say, and a card has none.
    fight = _set_up(mech, replace(mech.condition, shots_left=FrozenMap()), RULEBOOK.built_in())
    state, cause = fight.start, cause_of_destruction(fight, fight.start)
    facts = (
        ("Design", f"{mech.unit.name}, {mech.unit.tons} tons"),
        ("Pilot", _pilot(mech)),
        ("Bins", ", ".join(_bins(fight, mech.condition))),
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
        (*_monitors(fight), Monitor("Pilot hits", state.pilot_hits, HITS_THAT_KILL, "pilot_hits")),
        tuple(words for words, holds in status.items() if holds),
        down=cause is not None or state.ejected,
    )


def _pilot(mech: MechPiece) -> str:
    skills = f"({mech.gunnery}/{mech.piloting})" if None not in (mech.gunnery, mech.piloting) else ""
    return f"{mech.pilot or ''} {skills}".strip()


def _bins(fight: Fight, condition: Condition) -> Iterator[str]:
    for part in fight.mech.of_kind["ammunition"]:
        if part.slot not in fight.start.slots_hit and not fight.start.gone(part.location):
            yield f"{part.slot} {part.gear.name} ({condition.shots_left.get(part.slot, part.shots)})"


def _monitors(fight: Fight) -> Iterator[Monitor]:
    for name, layers in (("Armor", ("armor", "rear")), ("Structure", ("structure",))):
        full, left = (
            sum(getattr(points, layer) for points in locations.values() for layer in layers)
            for locations in (fight.mech.fresh, fight.start.locations)
        )
        yield Monitor(name, max(full - left, 0), max(full, left), counts_down=True)


def _struck(scene: Scene) -> str | None:
    """A 'Mech that is named alone is the one that it happens to, whichever seat it was given."""
    return scene.target or scene.shooter


def _draw(scene: Scene, given: Values) -> Values:
    if (mech := scene.piece(_struck(scene), MechPiece)) is None:
        return {}
    if "unit" in given:
        raise InputError(f"{_struck(scene)} has its own design, so give no unit.", "unit")
    drawn = {"unit": mech.unit, "eject": mech.eject, **asdict(mech.condition)}
    return drawn | {"shots_left": None} if "load" in given else drawn


def _settle(scene: Scene, _: Target, outcome: Outcome) -> Scene:
    name = _struck(scene)
    if (mech := scene.piece(name, MechPiece)) is None:
        return scene
    carried = {carry.input: getattr(outcome, carry.result) for carry in CARRIES}
    return scene.change(name, condition=replace(mech.condition, **carried))


def _check_hit(scene: Scene, _: Target) -> Scene:
    if scene.shooter and not scene.target:
        raise InputError(f"Name the 'Mech that {scene.shooter} hits as the target.", "target")
    return scene


MECH = Kind(
    name="mech",
    summary="A BattleTech 'Mech, with its damage, ammunition and pilot.",
    type=MechPiece,
    card=_card,
    example={"unit": "Tinderbox TBX-2"},
    read=_read,
    completed=_completed,
)

STRIKING = Play(draw=_draw, check=_check_hit, settle=_settle, shooters=("mech",), targets=("mech",))
SUFFERING = Play(draw=_draw, settle=_settle, shooters=("mech",), targets=("mech",))
LOOKING = Play(draw=_draw, targets=("mech",))
