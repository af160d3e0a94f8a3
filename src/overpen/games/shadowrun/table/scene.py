"""The scene that a table keeps: the light, places and cover, and what they bring to an attack."""

from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import chain
from typing import Annotated, ClassVar, NamedTuple

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fields import Input, read_value
from overpen.core.fight import Fight, Kind, Roles
from overpen.core.form import Values
from overpen.core.pieces import Card, Piece
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.table.parts import Phase, Position, rules_of
from overpen.games.shadowrun.table.vehicles import Vehicle
from overpen.games.shadowrun.terms import Cover, Movement, Visibility

_IN_THE_OPEN, _NOTHING_DONE = Position(), Phase()
_OUTRANKED_BY = {"distance": "range", "cover": "in_cover", "behind": "material"}


class Scene(Piece, frozen=True, kw_only=True):
    kind: ClassVar[str] = "scene"
    can_be_fought: ClassVar[bool] = False
    light: Annotated[Visibility, Input("The light or the weather, for every attack.", usual=True)] = (
        Visibility.CLEAR
    )
    note: Annotated[str | None, Input("Anything to remember.", usual=True)] = None


def _placed(fight: Fight, name: str) -> tuple[Fight, tuple[()]]:
    if others := fight.every(Scene).keys() - {name}:
        raise InputError(f"A table has one scene, and this has {min(others)}. Set or remove that.", "piece")
    return fight, ()


SCENE = Kind(
    summary="The light of a Shadowrun fight, and a note.",
    type=Scene,
    card=lambda scene, _: Card(
        (("Light", scene.light.label.lower()), *((("Note", scene.note),) if scene.note else ())),
        brief=(scene.light.label.lower(), scene.note or ""),
    ),
    example={"light": "partial-light", "note": "The alarm sounds in turn 3."},
    placed=_placed,
)


def read_position(values: Values, fight: Fight) -> dict[str, object]:
    """Cover may be a word or a piece, and the pieces that are named must be there."""
    read = dict(values)
    if isinstance(cover := read.get("cover"), str) and any(map(str.isalpha, cover)):
        try:
            read["cover"] = rules_of(fight).cover[read_value(cover, Cover, "cover")]
        except InputError as error:
            with suppress(InputError):
                return read_position({**read, "cover": None, "behind": fight.called(cover)}, fight)
            raise InputError(f"{error} Or give a percentage, or a barrier or vehicle.", "cover") from None
    for field, kinds in (("behind", (Barrier, Vehicle)), ("inside", (Vehicle,)), ("aiming_at", (Piece,))):
        if read.get(field):
            read[field] = name = fight.called(read[field], field)
            if not isinstance(fight.pieces[name], kinds):
                raise InputError(
                    f"Nobody can be {field} {name}, which is a {fight.pieces[name].kind}.", field
                )
    return read


def position_in_words(position: Position, phase: Phase, fight: Fight) -> Iterator[str]:
    shields = (("behind", position.behind), ("inside", position.inside))
    yield from (f"{where} {name}" for where, name in shields if name in fight.pieces)
    if position.cover:
        yield f"{position.cover}% cover"
    if movement := phase.pace or position.movement:
        yield movement
    if phase.aim:
        yield f"aim {phase.aim}" + f" at {phase.aiming_at}" * bool(phase.aiming_at)


def position_of(fight: Fight, name: str | None) -> Position:
    return getattr(fight.pieces.get(name or ""), "position", _IN_THE_OPEN)


def phase_of(fight: Fight, name: str | None) -> Phase:
    return getattr(fight.pieces.get(name or ""), "phase", _NOTHING_DONE)


def movement_of(fight: Fight, name: str | None) -> Movement | None:
    return phase_of(fight, name).pace or position_of(fight, name).movement


def place_of(fight: Fight, name: str | None) -> float | None:
    """Whoever rides in a vehicle is where it is."""
    if ride := fight.piece(position_of(fight, name).inside, Vehicle):
        return ride.at
    return piece.at if (piece := fight.piece(name, Piece)) else None


def metres_between(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else round(abs(one - other), 6)


def distance(fight: Fight, roles: Roles) -> float | None:
    return metres_between(place_of(fight, roles.actor), place_of(fight, roles.target))


def cover_of(fight: Fight, roles: Roles, target: str | None) -> str | None:
    """The piece that is named as cover, or else the target's own.

    Whoever is caught beside the first target has what stands between the two of them, if places can tell.
    """
    if roles.cover and (target is None or target in roles.targets):
        return roles.cover
    kept = _kept_cover(fight, roles, target)
    centre, place = place_of(fight, roles.target), place_of(fight, target)
    if (
        target == roles.target
        or centre is None
        or place is None
        or (kept and not is_apart(fight, kept, target))
    ):
        return kept
    near, far = sorted((centre, place))
    between = {
        name: wall.rating
        for name, wall in fight.every(Barrier).items()
        if wall.rating and wall.at is not None and near < wall.at < far
    }
    return max(between, key=between.__getitem__, default=None)


def _kept_cover(fight: Fight, roles: Roles, target: str | None) -> str | None:
    """It is no cover against an attacker who shares it, and aims at someone else who does."""
    theirs, own, aimed_at = (position_of(fight, name) for name in (target, roles.actor, roles.target))
    for name in (theirs.inside, theirs.behind):
        shared = name in (own.inside, own.behind, roles.actor) and name in (aimed_at.inside, aimed_at.behind)
        if not shared and name != target and isinstance(fight.pieces.get(name or ""), Barrier | Vehicle):
            return name
    return None


def is_apart(fight: Fight, cover: str, target: str | None) -> bool:
    """Whether a barrier and a target have different places, which then tell what side a blast is on."""
    return bool(
        fight.piece(cover, Barrier) and metres_between(place_of(fight, cover), place_of(fight, target))
    )


def misplaced_cover(fight: Fight, roles: Roles) -> Iterator[str]:
    """A barrier counts wherever it stands, though places may show that the attacker has gone round it."""
    cover = cover_of(fight, roles, roles.target)
    wall, own, theirs = (place_of(fight, name) for name in (cover, roles.actor, roles.target))
    if wall is None or own is None or theirs is None or not fight.piece(cover, Barrier):
        return
    if not min(own, theirs) <= wall <= max(own, theirs):
        yield f"{cover} does not stand between {roles.actor} and {roles.target}, but counts as in the way."


def is_hidden(fight: Fight, roles: Roles, target: str | None) -> bool:
    cover = fight.pieces.get(cover_of(fight, roles, target) or "")
    return isinstance(cover, Barrier | Vehicle) and rating_of(cover) > 0 and not cover.transparent


def rating_of(cover: Piece) -> int:
    return cover.rating if isinstance(cover, Barrier) else cover.armor if isinstance(cover, Vehicle) else 0


class Fact(NamedTuple):
    """An input that the table supplies, with its line of working."""

    value: object
    template: str
    words: tuple[object, ...]


def facts(fight: Fight, roles: Roles, given: Container[str], wanted: Container[str]) -> dict[str, Fact]:
    """What the scene and the phase so far bring to an attack, where the request does not say."""
    return {
        name: fact
        for name, fact in chain(_of_the_scene(fight, roles), _of_the_attacker(fight, roles))
        if name in wanted and name not in given and _OUTRANKED_BY.get(name) not in given
    }


def _of_the_scene(fight: Fight, roles: Roles) -> Iterator[tuple[str, Fact]]:
    actor, target = roles.actor, roles.target
    if (metres := distance(fight, roles)) is not None:
        yield "distance", Fact(metres, "{} is {} m from {}.", (target, metres, actor))
    for scene in fight.every(Scene).values():
        if scene.light is not Visibility.CLEAR:
            yield "visibility", Fact(scene.light, "the scene has {}.", (scene.light.label.lower(),))
    if name := cover_of(fight, roles, target):
        rating = rating_of(fight.pieces[name])
        yield "behind", Fact(rating, "{} is in the way, with a rating of {}.", (name, rating))
    for field, name in (("cover", target), ("shooter_cover", actor)):
        if percent := position_of(fight, name).cover:
            yield field, Fact(percent, "{} has {}% cover.", (name, percent))
    for field, name in (("target_movement", target), ("movement", actor)):
        if movement := movement_of(fight, name):
            yield field, Fact(movement, "{} is {}.", (name, movement))


def _of_the_attacker(fight: Fight, roles: Roles) -> Iterator[tuple[str, Fact]]:
    actor, target = roles.actor, roles.target
    own, phase = position_of(fight, actor), phase_of(fight, actor)
    if own.device:
        yield "device", Fact(own.device, "{} has the aiming device {}.", (actor, own.device))
    if phase.aim and phase.aiming_at in (None, target):
        yield "aim", Fact(phase.aim, "{} has aimed for {:action|actions}.", (actor, phase.aim))
    if target and (earlier := [name for name in phase.attacked if name not in roles.targets]):
        template = "{} has already attacked {} in this phase."
        yield "earlier_targets", Fact(len(earlier), template, (actor, " and ".join(earlier)))
    if fired := getattr(fight.pieces.get(actor or ""), "fired", 0):
        yield "fired", Fact(fired, "{} has already fired {:round|rounds} in this phase.", (actor, fired))


def supplied(found: dict[str, Fact]) -> dict[str, object]:
    return {name: fact.value for name, fact in found.items()}


def tell(dice: Dice, found: dict[str, Fact]) -> None:
    for fact in found.values():
        dice.book("From the table: " + fact.template, *fact.words)
