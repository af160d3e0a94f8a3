"""What an attack leaves on its target: the two condition tracks, and knockdown."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import Dice
from overpen.games.shadowrun.damage import DamageCode, Wound
from overpen.games.shadowrun.inputs import Victim
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.terms import TRACK, is_down


class Knockdown(StrEnum):
    NONE = "none"
    DUE = "due"
    STAGGERED = "staggered"
    PRONE = "prone"


FOOTING = {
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
    destroyed: bool = False
    """Only a vehicle is destroyed, and only a character dead."""
    knockdown: Knockdown = Knockdown.NONE
    knockdown_tn: int | None = None
    knockdown_needed: int | None = None
    """With `knockdown_tn`, the test that is due."""


class Tracks(Struct, frozen=True):
    """A character's condition: physical boxes, stun boxes, and overflow past the physical track."""

    boxes: int = 0
    stun: int = 0
    overflow: int = 0

    @property
    def down(self) -> bool:
        return is_down(self.boxes, self.stun)

    def kills(self, body: int) -> bool:
        return self.overflow > body


def wound_modifier(boxes: int, stun: int, rules: Rules) -> int:
    """Each track has a modifier, and the two add up."""
    by_boxes = (0, *rules.wounds.modifiers)
    return by_boxes[boxes] + by_boxes[stun]


def boxes_filled(wound: Wound, rules: Rules) -> int:
    return getattr(rules.wounds.boxes, wound, 0)


def mark_wound(
    dice: Dice, harm: Harm, target: Victim, rules: Rules, gel: bool = False, can_knock_down: bool = True
) -> Aftermath:
    """Mark the wound, and see whether the target is still standing."""
    tracks = Tracks(target.boxes, target.stun, target.overflow)
    code = None if harm.wound is Wound.NONE else harm.damage
    if code:
        dice.book("The wound from {} is {}.", code, harm.wound)
    if target.vehicle:
        return mark_vehicle(dice, harm, target.boxes, rules)
    if code:
        tracks = marked(dice, tracks, boxes_filled(harm.wound, rules), code.stun)
    done = Aftermath(**asdict(harm), **asdict(tracks), dead=tracks.kills(target.body))
    if done.dead:
        dice.book("Overflow is more than Body {}: the target is dead.", target.body)
    elif tracks.down:
        dice.book("With a full track, the target is down and unconscious.")
    else:
        return knockdown(dice, done, code.power, target.body, gel, rules) if code and can_knock_down else done
    return replace(done, knockdown=Knockdown.PRONE)


def mark_vehicle(dice: Dice, harm: Harm, before: int, rules: Rules) -> Aftermath:
    filled = boxes_filled(harm.wound, rules)
    boxes = min(before + filled, TRACK)
    if filled:
        dice.book("Mark {:box|boxes} on the vehicle: its track goes from {} to {}.", filled, before, boxes)
    return Aftermath(**asdict(harm), boxes=boxes, destroyed=boxes == TRACK)


def marked(dice: Dice, before: Tracks, filled: int, stuns: bool) -> Tracks:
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
    return Tracks(boxes, stun, overflow)


def knockdown(dice: Dice, done: Aftermath, power: int, body: int, gel: bool, rules: Rules) -> Aftermath:
    """A wounded target that is still conscious tests Body against a share of the Power."""
    if done.wound is Wound.DEADLY:
        dice.book("A Deadly wound always knocks the target down.")
        return replace(done, knockdown=Knockdown.PRONE)
    test = rules.knockdown_test
    tn = max(power * (test.gel_power_percent if gel else test.power_percent) // 100, rules.lowest_tn)
    if not (needed := getattr(test.successes, done.wound)):
        return done
    if rules.knockdown:
        return replace(done, knockdown=roll_knockdown(dice, body, tn, needed, rules))
    template = "A knockdown test is due: {:die|dice} at target {}. The target stays put with {} successes"
    dice.book(template + ", staggers with fewer, and falls with none.", body, tn, needed)
    return replace(done, knockdown=Knockdown.DUE, knockdown_tn=tn, knockdown_needed=needed)


def roll_knockdown(dice: Dice, body: int, tn: int, needed: int, rules: Rules) -> Knockdown:
    successes = dice.successes("knockdown", body, tn, rules.die)
    template = "Against knockdown, {} at target {} has {:success|successes} of the {} needed: the target {}."
    footing = Knockdown.NONE if successes >= needed else Knockdown.STAGGERED if successes else Knockdown.PRONE
    dice.book(template, dice.last_roll, tn, successes, needed, FOOTING[footing])
    return footing
