"""Staging, the two condition tracks, and knockdown."""

from enum import StrEnum

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.games.shadowrun.damage import DEADLY, WOUNDS, Wound
from overpen.games.shadowrun.terms import LOWEST_TN, TRACK

BOXES = {Wound.NONE: 0, Wound.LIGHT: 1, Wound.MODERATE: 3, Wound.SERIOUS: 6, Wound.DEADLY: 10}
_TO_STAY_PUT = {Wound.LIGHT: 2, Wound.MODERATE: 3, Wound.SERIOUS: 4}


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


def wound_modifier(boxes: int, stun: int = 0) -> int:
    """Each track adds 1 from a Light wound's boxes, 2 from a Moderate one's, and 3 from a Serious one's."""
    return sum((track >= 1) + (track >= 3) + (track >= 6) for track in (boxes, stun))


def staged(level: int, net: int) -> Wound:
    """Each two full net successes move the level a step, up or down."""
    level += int(net / 2)
    if level > DEADLY:
        return Wound.DEADLY
    return WOUNDS[level if level > 0 else 0]


def marked(dice: Dice, monitor: Monitor, wound: Wound, stuns: bool) -> Monitor:
    """Stun past its track is physical, and physical damage past its track is overflow."""
    filled = BOXES[wound]
    if not filled:
        return monitor
    boxes, stun = monitor.boxes, monitor.stun
    if stuns:
        boxes, stun = boxes + max(stun + filled - TRACK, 0), min(stun + filled, TRACK)
    else:
        boxes += filled
    after = Monitor(boxes, stun, monitor.overflow)
    if boxes > TRACK:
        after = Monitor(TRACK, stun, monitor.overflow + boxes - TRACK)
    if stuns:
        dice.book(
            "Mark {:box|boxes} of stun: the track goes from {} to {}.", filled, monitor.stun, after.stun
        )
    if boxes > monitor.boxes:
        template = "Mark {:box|boxes} of physical damage: the track goes from {} to {}."
        dice.book(template, boxes - monitor.boxes, monitor.boxes, after.boxes)
    if after.overflow > monitor.overflow:
        dice.book("Overflow goes from {} to {}.", monitor.overflow, after.overflow)
    return after


def knockdown(dice: Dice, wound: Wound, power: int, body: int, gel: bool, rolled: bool) -> Knockdown:
    """A target that is still conscious tests Body against half the Power, or all of it for gel."""
    if wound is Wound.NONE:
        return Knockdown.NONE
    tn, needed = max(power if gel else power // 2, LOWEST_TN), _TO_STAY_PUT[wound]
    if not rolled:
        template = "A knockdown test is due: {:die|dice} at target {}. The target stays put with {} successes"
        dice.book(template + ", staggers with fewer, and falls with none.", body, tn, needed)
        return Knockdown.DUE
    successes = dice.successes("knockdown", body, tn)
    template = "Against knockdown, {} at target {} has {:success|successes} of the {} needed: the target {}."
    footing = Knockdown.NONE if successes >= needed else Knockdown.STAGGERED if successes else Knockdown.PRONE
    dice.book(template, dice.last_roll, tn, successes, needed, _FOOTING[footing])
    return footing
