"""How Shadowrun's actions draw on pieces, and what they leave on them."""

from overpen.core.pieces import Play, Scene, Values
from overpen.games.scenery import Barrier
from overpen.games.shadowrun import sr2


def _draw_barrier(scene: Scene, given: Values) -> Values:
    wall = scene.piece(scene.target, Barrier)
    return {"rating": wall.rating} if wall and "material" not in given else {}


def _settle_barrier(scene: Scene, _: sr2.Attack, outcome: sr2.Outcome) -> Scene:
    wall = scene.piece(scene.target, Barrier)
    return (
        scene.change(scene.target, rating=outcome.rating, holes=wall.holes + outcome.holes) if wall else scene
    )


BREAKING = Play(draw=_draw_barrier, settle=_settle_barrier, shooters=("character",), targets=("barrier",))
SIZING_UP = Play(draw=_draw_barrier, settle=lambda scene, _, __: scene, targets=("barrier",))
