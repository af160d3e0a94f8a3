"""What an attack did, and what it leaves on the target."""

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Carry
from overpen.core.dice import Dice
from overpen.games.shadowrun import wounds
from overpen.games.shadowrun.damage import DamageCode, Wound
from overpen.games.shadowrun.scene import Target
from overpen.games.shadowrun.wounds import Knockdown

CARRIES = (
    Carry("boxes", "boxes"),
    Carry("stun", "stun"),
    Carry("overflow", "overflow", only_for=("dead",)),
    Carry("behind", "behind"),
)
REPEAT_LEAVES_OUT = "Repeating ignores recoil from earlier attempts, the magazine, and spent pool dice."


class Harm(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What an attack did; a figure that it never came to is None. `aftermath` fills in from `boxes` on."""

    hits: int = 0
    damage: DamageCode | None = None
    location: str | None = None
    armor_faced: int | None = None
    resist_tn: int | None = None
    resist_dice: int = 0
    wound: Wound = Wound.NONE
    behind: int = 0
    holes: tuple[float, ...] = ()
    pool_spent: int = 0
    """The target's pool dice that were rolled."""
    boxes: int = 0
    stun: int = 0
    overflow: int = 0
    dead: bool = False
    knockdown: Knockdown = Knockdown.NONE


def aftermath(dice: Dice, harm: Harm, target: Target, gel: bool) -> Harm:
    """Mark the wound, and see whether the target is still standing."""
    monitor, body = target.condition, target.body
    code, footing = harm.damage, Knockdown.NONE
    if code:
        monitor = wounds.marked(dice, monitor, harm.wound, code.stun)
    dead = monitor.kills(body)
    if dead:
        dice.book("Overflow is more than Body {}: the target is dead.", body)
        footing = Knockdown.PRONE
    elif monitor.down:
        dice.book("With a full track, the target is down and unconscious.")
        footing = Knockdown.PRONE
    elif code:
        footing = wounds.knockdown(dice, harm.wound, code.power, body, gel, target.knockdown)
    return replace(
        harm, boxes=monitor.boxes, stun=monitor.stun, overflow=monitor.overflow, dead=dead, knockdown=footing
    )
