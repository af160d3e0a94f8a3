"""What an attack leaves on its target: the two condition tracks, and knockdown."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.dice import Dice
from overpen.games.shadowrun.damage import DamageCode, Wound
from overpen.games.shadowrun.inputs import Target
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.terms import TRACK


class Knockdown(StrEnum):
    NONE = "none"
    DUE = "due"
    STAGGERED = "staggered"
    PRONE = "prone"


_FOOTING = {
    Knockdown.NONE: "stays put",
    Knockdown.STAGGERED: "staggers back a metre",
    Knockdown.PRONE: "falls",
}


class Harm(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What an attack did; a figure that it never came to is None."""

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


class Aftermath(Harm, frozen=True, kw_only=True):
    """The harm, and the target's condition once it is marked."""

    boxes: int = 0
    stun: int = 0
    overflow: int = 0
    dead: bool = False
    knockdown: Knockdown = Knockdown.NONE


class Monitor(Struct, frozen=True):
    """A character's condition: physical boxes, stun boxes, and overflow past the physical track."""

    boxes: int = 0
    stun: int = 0
    overflow: int = 0

    @property
    def down(self) -> bool:
        return TRACK in (self.boxes, self.stun)

    def kills(self, body: int) -> bool:
        return self.overflow > body


def wound_modifier(boxes: int, stun: int, rules: Rules) -> int:
    """Each track has a modifier, and the two add up."""
    by_boxes = (0, *rules.wounds.modifiers)
    return by_boxes[boxes] + by_boxes[stun]


def mark_wound(dice: Dice, harm: Harm, target: Target, gel: bool, rules: Rules) -> Aftermath:
    """Mark the wound, and see whether the target is still standing."""
    monitor, footing = Monitor(target.boxes, target.stun, target.overflow), Knockdown.NONE
    code = None if harm.wound is Wound.NONE else harm.damage
    if code:
        dice.book("The wound from {} is {}.", code, harm.wound)
        monitor = marked(dice, monitor, getattr(rules.wounds.boxes, harm.wound), code.stun)
    if dead := monitor.kills(target.body):
        dice.book("Overflow is more than Body {}: the target is dead.", target.body)
        footing = Knockdown.PRONE
    elif monitor.down:
        dice.book("With a full track, the target is down and unconscious.")
        footing = Knockdown.PRONE
    elif code:
        footing = knockdown(dice, harm.wound, code.power, target.body, gel, rules)
    return Aftermath(**asdict(harm), **asdict(monitor), dead=dead, knockdown=footing)


def marked(dice: Dice, before: Monitor, filled: int, stuns: bool) -> Monitor:
    """Stun past its track is physical, and physical damage past its track is overflow."""
    stun, physical = before.stun, filled
    if stuns:
        stun, physical = min(stun + filled, TRACK), max(stun + filled - TRACK, 0)
        dice.book("Mark {:box|boxes} of stun: the track goes from {} to {}.", filled, before.stun, stun)
    boxes, overflow = before.boxes + physical, before.overflow
    if boxes > TRACK:
        boxes, overflow = TRACK, overflow + boxes - TRACK
    if physical:
        template = "Mark {:box|boxes} of physical damage: the track goes from {} to {}."
        dice.book(template, physical, before.boxes, boxes)
    if overflow > before.overflow:
        dice.book("Overflow goes from {} to {}.", before.overflow, overflow)
    return Monitor(boxes, stun, overflow)


def knockdown(dice: Dice, wound: Wound, power: int, body: int, gel: bool, rules: Rules) -> Knockdown:
    """A wounded target that is still conscious tests Body against a share of the Power."""
    if wound is Wound.DEADLY:
        dice.book("A Deadly wound always knocks the target down.")
        return Knockdown.PRONE
    test = rules.knockdown_test
    tn = max(power * (test.gel_power_percent if gel else test.power_percent) // 100, rules.lowest_tn)
    if not (needed := getattr(test.successes, wound)):
        return Knockdown.NONE
    if not rules.knockdown:
        template = "A knockdown test is due: {:die|dice} at target {}. The target stays put with {} successes"
        dice.book(template + ", staggers with fewer, and falls with none.", body, tn, needed)
        return Knockdown.DUE
    successes = dice.successes("knockdown", body, tn, rules.die)
    template = "Against knockdown, {} at target {} has {:success|successes} of the {} needed: the target {}."
    footing = Knockdown.NONE if successes >= needed else Knockdown.STAGGERED if successes else Knockdown.PRONE
    dice.book(template, dice.last_roll, tn, successes, needed, _FOOTING[footing])
    return footing
