"""How the actions of Chromatic Shadows draw on pieces, and what they leave on them."""

from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.pieces import Play, Scene, Values
from overpen.games.chromatic import attack, hack
from overpen.games.chromatic.pieces import Fighter, Hacker, Node
from overpen.games.chromatic.turn import ROUNDS
from overpen.games.scenery import Barrier, Vehicle


def _struck(scene: Scene) -> str | None:
    """An attack through cover faces the cover, and wears it."""
    return scene.cover or scene.target


def _draw_attack(scene: Scene, given: Values) -> Values:
    fighter = scene.piece(scene.shooter, Fighter)
    drawn = asdict(fighter) if fighter else {}
    if "material" in given or "vehicle_body" in given:
        return drawn
    if barrier := scene.piece(_struck(scene), Barrier):
        return drawn | {"rating": barrier.rating}
    if vehicle := scene.piece(_struck(scene), Vehicle):
        return drawn | {"vehicle_body": vehicle.body, "rating": vehicle.rating}
    if scene.target:
        raise InputError(f"Name the barrier or vehicle that {scene.target} is behind as the cover.", "cover")
    return drawn


def _settle_attack(scene: Scene, _: attack.Attack, outcome: attack.Outcome) -> Scene:
    return scene.change(_struck(scene), rating=outcome.rating)


def _hacked(scene: Scene) -> str | None:
    """The node that is named, or else the one that the hacker is in."""
    hacker = scene.piece(scene.shooter, Hacker)
    return scene.target or (hacker.node if hacker and scene.piece(hacker.node, Node) else None)


def _draw_hack(scene: Scene, _: Values) -> Values:
    hacker = scene.piece(scene.shooter, Hacker)
    drawn = asdict(hacker) if hacker else {}
    if node := scene.piece(_hacked(scene), Node):
        # The table's round ends when the turn is passed. Odds have no turn, so each attempt is a round.
        drawn |= asdict(node) | {"end_round": None if scene.weighing else False}
    return drawn


def _check_hack(scene: Scene, run: hack.Hack) -> Scene:
    if run.end_round and (node := _hacked(scene)) in scene.turn(ROUNDS).ended:
        message = f"{node} has had its respawn roll for this round. Pass the turn, or leave out end_round."
        raise InputError(message, "end_round")
    return scene


def _settle_hack(scene: Scene, run: hack.Hack, outcome: hack.Outcome) -> Scene:
    node, now = _hacked(scene), scene.turn(ROUNDS)
    scene = scene.change(scene.shooter, stun=outcome.stun, node=node)
    if node is None:
        return scene
    lists = {"tested": True, "jammed": run.jammer, "ended": run.end_round}
    marked = {name: tuple(sorted({*getattr(now, name), node})) for name, holds in lists.items() if holds}
    scene = scene.change(node, ice=outcome.ice, max_ice=outcome.max_ice, round=outcome.round)
    return scene.at(ROUNDS, replace(now, **marked))


ATTACKING = Play(
    draw=_draw_attack,
    settle=_settle_attack,
    shooters=("fighter",),
    targets=("barrier", "vehicle", "fighter"),
    covers=("barrier", "vehicle"),
)
HACKING = Play(
    draw=_draw_hack, check=_check_hack, settle=_settle_hack, shooters=("hacker",), targets=("node",)
)
