"""What the attacks share as actions: what a repeat carries, and what a defender may still choose."""

from collections.abc import Iterator
from typing import Any

from overpen.core.action import Carry, Choice
from overpen.core.fight import Play
from overpen.games.shadowrun.table import targets as pieces
from overpen.games.shadowrun.victims import Caught

CARRIES = (
    Carry("boxes", "boxes"),
    Carry("stun", "stun"),
    Carry("overflow", "overflow", only_for=("dead",)),
    Carry("behind", "behind"),
)
LASTING = ("dead", "destroyed")
REPEAT_LEAVES_OUT_OTHERS = (
    "Repeating ignores spent pool dice, and the earlier wounds of all but the first target."
)

NOBODY = "Nobody is the first target, so wound is none: ask for the odds of behind, or others.NAME.wound."
SWITCHES = ("grades_beyond_guns", "knockdown")

BEYOND_GUNS: Play[Any, Any] = Play(
    actors=("character",),
    targets=(*pieces.FIGHTERS, "barrier"),
    covers=pieces.COVERS,
    several_targets=True,
    read=lambda _fight, _roles, typed, _shelf: pieces.read_pools(typed),
    draw=lambda *_: {},
)
"""Who can take each role in a blow, a blast or a spell."""


def offers(targets: tuple[Caught, ...], roll: str, who: str | None, dodges: bool = False) -> Iterator[Choice]:
    """A dodge comes before the resistance test, so both are offered when that is asked for."""
    for target in targets:
        if roll != "resist" or who not in (None, target.name) or not target.can_spend(1):
            continue
        for pool, by_name in (("dodge", "dodges"), ("resist_pool", "resist_pools"))[not dodges :]:
            if target is targets[0]:
                yield Choice(pool)
            elif not getattr(target, pool):
                yield Choice(f"{by_name}.{target.name}", ("others", target.name, "wound"))
