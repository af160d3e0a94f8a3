"""A piece as a target: what is drawn from it, who else is in reach, and what is left on each."""

from collections.abc import Container, Iterable, Iterator, Mapping
from math import inf
from typing import Any

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fields import read_value
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.pieces import Piece, name_order
from overpen.games.scenery import Barrier
from overpen.games.shadowrun.gear import Grade
from overpen.games.shadowrun.table import scene
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import KnockdownDue
from overpen.games.shadowrun.table.turn import combatants
from overpen.games.shadowrun.table.vehicles import Vehicle
from overpen.games.shadowrun.victims import Casualties, Caught, caught
from overpen.games.shadowrun.wounds import Aftermath, Knockdown

FIGHTERS = ("character", "vehicle")
COVERS = ("barrier", "vehicle")
_WORN = ("wearing", "armor", "impact", "armor_grade")
_POOLS = ("resist_pools", "dodges")
DEFENDERS_POOLS = ("dodge", "dodge_each", "defence_pool", "resist_pool", *_POOLS)
"""Inputs that a defender chooses afresh for each attack."""


def figures_of(piece: Piece | None) -> dict[str, object]:
    """All that any attack draws from its target."""
    if isinstance(piece, Character):
        own = ("body", "willpower", "dermal", "boxes", "stun", "overflow", *_WORN)
        return {name: getattr(piece, name) for name in own}
    if isinstance(piece, Vehicle):
        grade = Grade.HARDENED if piece.armor else None
        return {
            "body": piece.body,
            "armor": piece.armor,
            "armor_grade": grade,
            "boxes": piece.boxes,
            "vehicle": True,
        }
    return {"body": 0, "nobody": True, "behind": piece.rating} if isinstance(piece, Barrier) else {}


def draw_target(fight: Fight, roles: Roles, given: Values, fields: Container[str]) -> dict[str, object]:
    """The first target and its cover, for an action with these inputs."""
    piece = fight.piece(roles.target, Piece)
    drawn = {**shelter_of(fight, roles, roles.target), "name": roles.target, **figures_of(piece)}
    if isinstance(piece, Vehicle) and "armor" not in fields:
        drawn["impact"] = piece.armor
    left_out = [*(_WORN if "wearing" in given else ())]
    if "material" in given or ("behind" in given and not roles.cover):
        left_out += ["behind", "transparent", "wears"]
    return {name: value for name, value in drawn.items() if name in fields and name not in left_out}


def shelter_of(fight: Fight, roles: Roles, target: str | None) -> dict[str, object]:
    cover = fight.pieces.get(scene.cover_of(fight, roles, target) or "")
    if not isinstance(cover, Barrier | Vehicle):
        return {}
    wears = False if isinstance(cover, Vehicle) else None
    return {"behind": scene.rating_of(cover), "transparent": cover.transparent, "wears": wears}


def offset_of(fight: Fight, roles: Roles, name: str, centre: float | None) -> float | None:
    """Metres beyond the aiming point, as the attacker sees it."""
    place, attacker = scene.place_of(fight, name), scene.place_of(fight, roles.actor)
    if place is None or centre is None:
        return None
    return round(centre - place if attacker is not None and centre < attacker else place - centre, 6)


def in_reach(fight: Fight, roles: Roles, centre: float | None, metres: float = inf) -> list[str]:
    """Whoever is placed near enough, was not named, and has anything left to lose; the nearest first."""
    near = {
        name: abs(offset)
        for name, piece in combatants(fight).items()
        if name not in roles.targets
        and (offset := offset_of(fight, roles, name, centre)) is not None
        and abs(offset) <= metres
        and not (piece.condition.down if isinstance(piece, Vehicle) else piece.condition.kills(piece.body))
    }
    return sorted(near, key=lambda name: (near[name], name_order(name)))


def as_caught(fight: Fight, roles: Roles, name: str, centre: float | None = None) -> Caught:
    """One without a place is taken to be at the aiming point."""
    shelter = shelter_of(fight, roles, name)
    shelter.pop("transparent", None)
    return caught(
        **(shelter | figures_of(fight.pieces[name])),
        name=name,
        offset=offset_of(fight, roles, name, centre),
        cover=scene.position_of(fight, name).cover,
        target_movement=scene.movement_of(fight, name),
    )


def read_pools(typed: Values) -> dict[str, object]:
    """`resist_pools.NAME` is one row of `resist_pools`, which is how one target takes up an offer."""
    read = {name: raw for name, raw in typed.items() if name.partition(".")[0] not in _POOLS}
    for field in _POOLS:
        rows = {name.partition(".")[2]: raw for name, raw in typed.items() if name.startswith(f"{field}.")}
        if rows or field in typed:
            read[field] = read_value(typed.get(field, {}), dict[str, int | str], field) | rows
    return read


def check_pool(fight: Fight, name: str | None, dice: int, field: str) -> None:
    character = fight.piece(name, Character)
    if character and dice > character.pool_left:
        template = (
            "{} has {:die|dice} of Combat Pool left, not {}. Set combat_pool or pool_spent to overrule that."
        )
        raise InputError(words(template, (name, character.pool_left, dice)), field)


def check_skill(name: str | None, dice: int | None, skill: int | None, needed: str) -> None:
    if name and dice is None and skill is None:
        raise InputError(
            f"{name} has no skill in {needed}. Give a skill, or the whole roll as dice.", "skill"
        )


def unspent_pool(name: str | None, dice: int | None, skill: int | None) -> Iterator[str]:
    """A whole roll that is given outright spends no pool, however large it is."""
    if dice is not None and skill is not None and dice > skill:
        template = "{} rolls {} dice on a skill of {}, and spends no pool. Give pool, not dice, to spend it."
        yield words(template, (name, dice, skill))


def check_pools(fight: Fight, roles: Roles, targets: tuple[Caught, ...], own: int = 0) -> None:
    """`own` is what the attacker puts into the attack, who may be caught by it too."""
    check_pool(fight, roles.actor, own, "pool")
    first, *others = targets
    check_pool(
        fight, roles.target, first.dodge + first.resist_pool, "dodge" if first.dodge else "resist_pool"
    )
    for other in others:
        wanted = other.dodge + other.resist_pool + own * (other.name == roles.actor)
        check_pool(fight, other.name, wanted, "resist_pools")


def tell_of_impact(dice: Dice, fight: Fight, given: Values, names: Iterable[str | None]) -> None:
    for name in () if "impact" in given else names:
        if (
            (target := fight.piece(name, Character))
            and target.armor
            and not target.wearing
            and target.impact is None
        ):
            dice.assumed("{} has Ballistic armor and no impact, so its Impact armor is 0.", name)


def spend_pool(fight: Fight, name: str | None, dice: int) -> Fight:
    """Whoever spends pool dice loses their aim."""
    if not dice or (character := fight.piece(name, Character)) is None:
        return fight
    return fight.change(name, pool_spent=character.pool_spent + dice, phase=character.phase.without_aim())


def mark(fight: Fight, name: str | None, done: Aftermath) -> Fight:
    if fight.piece(name, Vehicle):
        return fight.change(name, boxes=done.boxes)
    fight = spend_pool(fight, name, done.pool_spent)
    if (target := fight.piece(name, Character)) is None:
        return fight
    fight = fight.change(name, boxes=done.boxes, stun=done.stun, overflow=done.overflow)
    if done.knockdown is Knockdown.PRONE:
        return knocked_down(fight, name)
    if done.knockdown_tn and done.knockdown_needed and target.posture != "prone":
        due = (
            *target.phase.knockdowns,
            KnockdownDue.parse(f"{done.knockdown_needed} at {done.knockdown_tn}"),
        )
        return fight.change(name, phase=replace(target.phase, knockdowns=due))
    return fight


def knocked_down(fight: Fight, name: str | None) -> Fight:
    phase = replace(scene.phase_of(fight, name).off_its_feet().without_aim(), knockdowns=())
    return fight.change(name, posture="prone", phase=phase)


def worn_down(fight: Fight, name: str | None, rating: int, holes: tuple[float, ...]) -> Fight:
    wall = fight.piece(name, Barrier)
    return fight.change(name, rating=rating, holes=wall.holes + holes) if wall else fight


def struck(fight: Fight, roles: Roles, results: Iterable[tuple[str | None, int | None, Aftermath]]) -> Fight:
    """Mark each target, given the rating that it was behind. A barrier wears once, by the worst."""
    worst: dict[str, Aftermath] = {}
    before = fight
    for name, behind, done in results:
        fight = mark(fight, name, done)
        cover = name if before.piece(name, Barrier) else scene.cover_of(before, roles, name)
        wall = before.piece(cover, Barrier)
        # A rating that was given outright is some other barrier's, unless the request names this one.
        if cover and wall and (behind == wall.rating or (cover == roles.cover and behind != 0)):
            worst[cover] = min(worst.get(cover, done), done, key=lambda each: (each.behind, -sum(each.holes)))
    for cover, done in worst.items():
        fight = worn_down(fight, cover, done.behind, done.holes)
    return fight


def all_struck(fight: Fight, roles: Roles, targets: tuple[Caught, ...], done: Casualties) -> Fight:
    others: Mapping[str, Aftermath] = done.others
    further = ((other.name, other.behind, others[other.name]) for other in targets[1:])
    return struck(fight, roles, [(roles.target, targets[0].behind, done), *further])


BEYOND_GUNS: Play[Any, Any] = Play(
    actors=("character",),
    targets=(*FIGHTERS, "barrier"),
    covers=COVERS,
    several_targets=True,
    read=lambda _fight, _roles, typed, _shelf: read_pools(typed),
    draw=lambda *_: {},
)
"""Who can take each role in a blow, a blast or a spell."""
