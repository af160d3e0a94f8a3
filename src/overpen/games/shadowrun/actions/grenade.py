"""A grenade as an action, and as a move in a fight."""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice import NO_DICE, Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.report import Report
from overpen.games.scenery import Barrier
from overpen.games.shadowrun import report, target_number
from overpen.games.shadowrun.actions import attacks
from overpen.games.shadowrun.grenades import (
    Charge,
    GrenadeResult,
    Obstacle,
    Throw,
    charge_of,
    grenade,
    range_band,
    targets_of,
)
from overpen.games.shadowrun.rules import RULEBOOK, Grenade, Rules
from overpen.games.shadowrun.table import phase, scene, targets
from overpen.games.shadowrun.table.carrying import Grenades, own_or_listed
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.phase import Cost

_FROM_THE_SCENE = ("distance", "visibility", "cover", "target_movement", "movement", "aim", "earlier_targets")
_THROWING = ("grenades", "throwing weapons", "throwing")
_LAUNCHING = ("launch weapons", "grenade launchers", "gunnery")


def _chosen(thrower: Character | None, name: str | None, has_code: bool, rules: Rules) -> Grenade | None:
    """The grenade that is named; or, unless a bare code is given, the first of which the thrower has any."""
    stock = thrower.grenades if thrower else ()
    if name is None:
        return None if has_code else next((each for each in stock if each.count), next(iter(stock), None))
    try:
        return own_or_listed(name, stock, rules.grenades, "grenade", "grenade")
    except InputError:
        if has_code:
            return None
        raise


def _skill(thrower: Character, kind: str, rules: Rules) -> int | None:
    row = rules.grenade_kinds.get(kind)
    return thrower.best_of(*(_LAUNCHING if row and row.launched else _THROWING))


def _draw_thrower(fight: Fight, roles: Roles, given: Values) -> dict[str, object]:
    thrower, rules = fight.piece(roles.actor, Character), given["rules"]
    drawn: dict[str, object] = {}
    if row := _chosen(thrower, given.get("grenade"), "damage" in given, rules):
        drawn = {"grenade": row.name, "damage": row.damage, "loss": row.loss, "kind": row.kind}
    if thrower:
        skill = _skill(thrower, given.get("kind", row and row.kind), rules)
        drawn |= {"skill": None if "dice" in given else skill, "strength": thrower.strength}
        drawn |= {"vision": thrower.vision, "shooter_boxes": thrower.boxes, "shooter_stun": thrower.stun}
    return drawn


def _always(fight: Fight, roles: Roles, wall: str, name: str) -> bool:
    """Whether a target's barrier shields it wherever the grenade lands."""
    return (wall == roles.cover and name in roles.targets) or not scene.is_apart(fight, wall, name)


def _draw_blast(fight: Fight, roles: Roles, centre: float | None, charge: Grenade, given: Values) -> Values:
    """Everyone and every barrier that the blast could reach, wherever it scatters to."""
    kinds = given["rules"].grenade_kinds
    kind = kinds[kinds.key_for(charge.kind, "kind of grenade", "kind")]
    reach = 6 * kind.scatter_dice + charge.damage.power / charge.loss if charge.loss else inf
    names = [*roles.targets, *targets.in_reach(fight, roles, centre, reach)]
    shields = {name: scene.cover_of(fight, roles, name) for name in names}
    # A rating that is given outright stands in for the first target's own barrier.
    replaced = shields.get(roles.target or "") if "behind" in given else None
    obstacles = {
        wall: Obstacle(
            name=wall,
            rating=piece.rating,
            offset=offset,
            shields=tuple(
                name for name in names if shields[name] == wall and _always(fight, roles, wall, name)
            ),
            leaves_out=roles.targets[:1] if wall == replaced else (),
        )
        for wall, piece in fight.every(Barrier).items()
        if (offset := targets.offset_of(fight, roles, wall, centre)) is not None
        and piece.rating
        and (abs(offset) <= reach or wall in shields.values())
    }
    # A barrier with a place is met there, and not again at each target that is behind it.
    others = tuple(
        replace(other, behind=0) if shields[name] in obstacles else other
        for name in names
        if name != roles.target and name not in obstacles
        for other in [targets.as_caught(fight, roles, name, centre)]
    )
    met = roles.target in obstacles or shields.get(roles.target or "") in obstacles
    return {"others": others or None, "barriers": (*obstacles.values(),) or None} | (
        {"behind": None} if met else {}
    )


def _draw(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn = targets.draw_target(fight, roles, given, GRENADE.form.fields) | _draw_thrower(fight, roles, given)
    drawn |= scene.supplied(scene.facts(fight, roles, given, _FROM_THE_SCENE))
    centre = given.get("aim_at", scene.place_of(fight, roles.target))
    if "aim_at" in given:
        if roles.targets or roles.cover:
            raise InputError("Aim at a place or at a target, not both.", "aim_at")
        metres = (
            None if "range" in given else scene.metres_between(centre, scene.place_of(fight, roles.actor))
        )
        drawn |= {"body": 0, "nobody": True, "distance": metres}
    elif not roles.target and "body" not in given:
        raise InputError("Name a target, or give a place as aim_at.", "target")
    figures = {name: given.get(name, drawn.get(name)) for name in ("damage", "loss", "kind")}
    if figures["damage"] is None:
        return drawn
    charge = charge_of(Charge(**figures), given["rules"])
    return {**drawn, **_draw_blast(fight, roles, centre, charge, given)}


def _thrown(fight: Fight, roles: Roles, throw: Throw) -> Grenade | None:
    thrower = fight.piece(roles.actor, Character)
    return _chosen(thrower, throw.grenade.grenade, True, throw.rules) if thrower else None


def _check(fight: Fight, roles: Roles, throw: Throw) -> Iterator[str]:
    yield from phase.check_action(fight, roles.actor, "throw", Cost.SIMPLE)
    thrower, rules = throw.thrower, throw.rules
    if isinstance(row := _thrown(fight, roles, throw), Grenades) and not row.count:
        raise InputError(f"{roles.actor} has no {row.name} left. Set grenades to overrule that.", "grenade")
    if row and not isinstance(row, Grenades):
        yield f"{roles.actor} carries no {row.name}, so none is crossed off."
    kind = charge_of(throw.grenade, rules).kind
    needed = "launch weapons" if rules.grenade_kinds[kind].launched else "throwing weapons"
    targets.check_skill(roles.actor, thrower.dice, thrower.skill, needed)
    target_number.dice_with_pool(thrower.dice, thrower.skill, thrower.pool, "thrower")
    range_band(NO_DICE, thrower.strength, throw.conditions, rules.grenade_kinds[kind])
    if character := fight.piece(roles.actor, Character):
        yield from targets.unspent_pool(roles.actor, thrower.dice, _skill(character, kind, rules))
    targets.check_pools(fight, roles, targets_of(throw), thrower.pool)


def _explain(dice: Dice, fight: Fight, roles: Roles, given: Values, throw: Throw) -> None:
    phase.tell_cost(dice, fight, roles.actor, Cost.SIMPLE)
    scene.tell(
        dice, scene.facts(fight, roles, given, (*_FROM_THE_SCENE, *["behind"] * bool(throw.barrier.behind)))
    )
    targets.tell_of_impact(dice, fight, given, (each.name for each in targets_of(throw)))


def _settle(fight: Fight, roles: Roles, throw: Throw, done: GrenadeResult) -> Fight:
    if (thrower := fight.piece(roles.actor, Character)) and isinstance(
        row := _thrown(fight, roles, throw), Grenades
    ):
        left = (replace(each, count=each.count - 1) if each is row else each for each in thrower.grenades)
        fight = fight.change(roles.actor, grenades=tuple(left))
    fight = targets.spend_pool(phase.spend(fight, roles, Cost.SIMPLE), roles.actor, throw.thrower.pool)
    fight = targets.all_struck(fight, roles, targets_of(throw), done)
    for name, worn in done.barriers.items():
        fight = targets.worn_down(fight, name, worn.rating, worn.holes)
    return fight


def _choices(fight: Fight, roles: Roles) -> list[Values]:
    thrower = fight.every(Character)[roles.actor or ""]
    stock = thrower.grenades if phase.fits(fight, roles.actor, Cost.SIMPLE) else ()
    return [{"grenade": each.name} for each in stock if each.count]


def _report(throw: Throw, done: GrenadeResult, _: Sequence[object]) -> Report:
    lands = words("scatters {} m {}", (done.scatter, done.direction)) if done.scatter else "lands on the mark"
    casualties = report.of_casualties(
        "The blast", "is out of the blast", targets_of(throw), done, throw.rules
    )
    ratings = {each.name: each.rating for each in throw.barriers}
    walls = (
        (f"Rating of {name}", report.change(ratings[name], it.rating)) for name, it in done.barriers.items()
    )
    return Report(
        f"The grenade {lands}. {casualties.headline}".strip(),
        (("Target number", done.tn), *casualties.facts, *walls),
        casualties.sheets,
    )


def _warns(throw: Throw) -> Iterator[str]:
    thrower, conditions = throw.thrower, throw.conditions
    yield from report.contradictions_of_dice(thrower.dice, thrower.skill, thrower.pool)
    yield from report.contradictions_of_target(throw.target)
    if conditions.range and conditions.distance is not None:
        yield f"range is used, and not distance: the range band is {conditions.range}."
    if conditions.aim_at is not None and not throw.barrier.nobody:
        yield "aim_at is not used: it is a place on a table."


GRENADE: Action[Throw, GrenadeResult] = Action(
    name="sr3.grenade",
    title="Throw a grenade",
    summary="Throw or launch a grenade: its scatter, and its blast on everyone in reach.",
    rule=grenade,
    inputs=Throw,
    result=GrenadeResult,
    question="wound",
    example={"damage": "10S", "dice": 5, "range": "medium", "impact": 3, "body": 5},
    rolls=("attack", "scatter", "direction", "resist", "knockdown"),
    carries=attacks.CARRIES,
    lasting=attacks.LASTING,
    offers=lambda throw, roll, who: attacks.offers(targets_of(throw), roll, who),
    rulebook=RULEBOOK,
    switches=attacks.SWITCHES,
    play=replace(
        targets.BEYOND_GUNS, draw=_draw, check=_check, explain=_explain, settle=_settle, choices=_choices
    ),
    report=_report,
    assumes=lambda throw: [attacks.NOBODY] * throw.barrier.nobody,
    warns=_warns,
    repeat_leaves_out=attacks.REPEAT_LEAVES_OUT_OTHERS,
)
