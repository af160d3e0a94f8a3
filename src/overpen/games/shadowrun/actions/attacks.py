"""What the attacks share as actions: what a repeat carries, and what a defender may still choose."""

from collections.abc import Iterator

from overpen.core.action import Carry, Choice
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
