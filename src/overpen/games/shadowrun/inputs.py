"""What a game master says about a shot: the shooter, the weapon, the conditions and the target.

Each part has a base that suppressive fire shares, and aimed fire adds to it.
"""

from typing import Annotated, TypeVar

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.limits import DICE_IN_A_POOL, RATING, ROUNDS, SQUARES_CROSSED
from overpen.core.report import shown
from overpen.core.values import Named
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Armor, Calibre, Device, Grade, Mode, Weapon, WeaponClass
from overpen.games.shadowrun.terms import TRACK, Cover, Movement, Range, Visibility, Vision, is_down

T = TypeVar("T")

CoverPercent = Annotated[int | None, Input("How much of the target is in cover, per cent.", 0, 100)]
Light = Annotated[Visibility, Input("The light or the weather.")]
TargetMovement = Annotated[Movement, Input("How the target is moving.")]
Wears = Annotated[bool, Input("The barrier wears as it is hit, which a vehicle does not.")]


def given_or(figure: T | None, otherwise: T) -> T:
    """An input that was given outright, 0 and False included, or else its stand-in."""
    return otherwise if figure is None else figure


def overridden(dice: Dice, named: object, what: str, own: T, figure: T | None) -> T:
    """A figure that was given outright, or else the named thing's own. The working says if they differ."""
    if named and own is not None and figure not in (None, own):
        template = "{}: its {} is overridden, from {} to {}."
        dice.assumed(template, named, what.replace("_", " "), shown(own), shown(figure))
    return given_or(figure, own)


def row_named(rows: Named[T], name: str, field: str, has_figures: bool) -> T | None:
    """Gear that brings its own figures needs no row in the rule set."""
    try:
        return rows[rows.key_for(name, field, field)]
    except InputError:
        if has_figures:
            return None
        raise


class Part(Struct, frozen=True, kw_only=True, cache_hash=True):
    """A group of inputs. One that is None was not given, and comes from named gear or a default."""


class Shooter(Part, frozen=True, kw_only=True):
    dice: Annotated[
        int | None, Input("All of the attack's dice: skill plus pool.", 0, DICE_IN_A_POOL, usual=True)
    ] = None
    skill: Annotated[
        int | None, Input("The shooter's skill, in place of dice.", 0, DICE_IN_A_POOL, stands_for=("dice",))
    ] = None
    pool: Annotated[int, Input("Combat Pool dice added to the skill.", 0, DICE_IN_A_POOL, usual=True)] = 0
    posture: Annotated[str, Input("The shooter's stance.", table="postures")] = "standing"
    shooter_boxes: Annotated[int, Input("The shooter's physical damage, in boxes.", 0, TRACK)] = 0
    shooter_stun: Annotated[int, Input("The shooter's stun damage, in boxes.", 0, TRACK)] = 0


class AimingShooter(Shooter, frozen=True, kw_only=True):
    sighted: Annotated[bool, Input("The shooter uses the weapon's sights.")] = True
    aim: Annotated[int, Input("Simple actions spent aiming.", 0, RATING)] = 0
    vision: Annotated[Vision, Input("The shooter's own eyes.")] = Vision.NORMAL
    movement: Annotated[Movement, Input("How the shooter is moving.")] = Movement.STATIONARY
    bad_ground: Annotated[bool, Input("The shooter is moving over difficult ground.")] = False
    shooter_cover: Annotated[int, Input("How much of the shooter is in cover, per cent.", 0, 100)] = 0
    melee: Annotated[int, Input("Opponents in melee with the shooter.", 0, RATING)] = 0
    earlier_targets: Annotated[int, Input("Other targets already shot at in this phase.", 0, RATING)] = 0
    two_guns: Annotated[bool, Input("The shooter fires a gun in each hand.")] = False
    called_shot: Annotated[bool, Input("A called shot: harder, for more damage.")] = False
    initiative: Annotated[
        int | None, Input("The shooter's score, to share the rate of fire among passes.", 1, RATING)
    ] = None


class Gun(Part, frozen=True, kw_only=True):
    damage: Annotated[
        DamageCode | None, Input("One round's code at the muzzle, such as 9M or 7M-2.", usual=True)
    ] = None
    weapon: Annotated[
        Weapon | None,
        Input(
            "A weapon by name, in place of its figures.",
            usual=True,
            shelf="weapon",
            stands_for=("damage", "weapon_class", "calibre", "penetration", "rpm"),
        ),
    ] = None
    weapon_class: Annotated[WeaponClass | None, Input("The kind of weapon, for its ranges and defaults.")] = (
        None
    )
    calibre: Annotated[
        Calibre | None,
        Input("The calibre that is loaded, by name.", shelf="calibre", stands_for=("damage", "penetration")),
    ] = None
    ammo: Annotated[
        str | None, Input("Regular if not given; shot, or any barrier attack type.", table="loads")
    ] = None
    penetration: Annotated[
        int | None, Input("The round's penetration, in place of its code's.", -RATING, RATING)
    ] = None
    rounds: Annotated[int | None, Input("Rounds fired.", 1, ROUNDS, usual=True)] = None
    rpm: Annotated[int | None, Input("The weapon's rounds per minute.", 1, 20 * ROUNDS)] = None
    choke: Annotated[int | None, Input("A shotgun's choke, for the book's rules.", 2, 10)] = None
    silenced: Annotated[bool | None, Input("The weapon is silenced or suppressed.")] = None


class AimedGun(Gun, frozen=True, kw_only=True):
    mode: Annotated[Mode | None, Input("By default, what the rounds suggest. A burst is 3.")] = None
    recoil_comp: Annotated[
        int | None, Input("Recoil compensation from gear alone.", 0, RATING, usual=True)
    ] = None
    gyro: Annotated[int, Input("A gyro mount's rating: it cancels movement, then recoil.", 0, RATING)] = 0
    heavy: Annotated[bool | None, Input("A heavy weapon, whose recoil the book doubles.")] = None
    fired: Annotated[int, Input("Rounds already fired in this phase, which add recoil.", 0, ROUNDS)] = 0
    searching: Annotated[int, Input("Extra rounds spent on searching fire, which never hit.", 0, ROUNDS)] = 0
    searching_modifier: Annotated[
        int, Input("The change that your book grants for searching fire.", -RATING, RATING)
    ] = 0
    device: Annotated[Device | None, Input("The aiming device, if not the named weapon's own.")] = None
    magnification: Annotated[
        int | None, Input("The rating of a scope's or an eye's magnification.", 0, RATING)
    ] = None
    scope: Annotated[Vision | None, Input("The weapon's imaging scope: low-light or thermo.")] = None


class Conditions(Part, frozen=True, kw_only=True):
    range: Annotated[Range | None, Input("The range band; short if not given.", usual=True)] = None
    distance: Annotated[
        float | None,
        Input("Metres to the target; needs a weapon or its class.", 0, 100_000, stands_for=("range",)),
    ] = None
    modifier: Annotated[int, Input("Any other change to the target number.", -RATING, RATING, usual=True)] = 0
    cover: CoverPercent = None
    in_cover: Annotated[
        Cover | None, Input("The target's cover by name: 25, 50, 75 or 100 per cent.", stands_for=("cover",))
    ] = None
    behind: Annotated[int | None, Input("The rating of a barrier in the way.", 0, RATING)] = None
    material: Annotated[
        str | None,
        Input(
            "What that barrier is, in place of its rating.",
            table="materials",
            stands_for=("behind", "transparent"),
        ),
    ] = None
    transparent: Annotated[
        bool | None, Input("The barrier can be seen through; if not, aimed fire is blind, +8.")
    ] = None
    wears: Wears = True


class AimedConditions(Conditions, frozen=True, kw_only=True):
    visibility: Light = Visibility.CLEAR
    blind: Annotated[bool, Input("The shooter cannot see the target at all.")] = False
    target_movement: TargetMovement = Movement.WALKING


class Victim(Part, frozen=True, kw_only=True):
    body: Annotated[int, Input("The target's Body, with any dermal armor.", 0, DICE_IN_A_POOL)]
    impact: Annotated[int | None, Input("Impact armor.", 0, RATING, usual=True)] = None
    armor_grade: Annotated[Grade | None, Input("Soft if not given; a vehicle's is hardened.")] = None
    wearing: Annotated[
        Armor | None,
        Input(
            "Armor by name, in place of its figures.",
            shelf="armor",
            stands_for=("armor", "impact", "armor_grade"),
        ),
    ] = None
    resist_pool: Annotated[int, Input("Combat Pool dice added to Body.", 0, DICE_IN_A_POOL)] = 0
    boxes: Annotated[int, Input("The target's physical damage, in boxes.", 0, TRACK)] = 0
    stun: Annotated[int, Input("The target's stun damage, in boxes.", 0, TRACK)] = 0
    overflow: Annotated[int, Input("Boxes past the end of the physical track.", 0)] = 0
    vehicle: Annotated[bool, Input("The target is a vehicle.")] = False

    def can_spend(self, pool: int) -> int:
        """An unconscious target spends no pool, and a vehicle has none."""
        return 0 if self.vehicle or is_down(self.boxes, self.stun) else pool


class Target(Victim, frozen=True, kw_only=True):
    armor: Annotated[int | None, Input("Ballistic armor.", 0, RATING, usual=True)] = None
    impact: Annotated[
        int | None, Input("Impact armor, which the book's gel and flechette meet.", 0, RATING)
    ] = None
    dermal: Annotated[bool, Input("The target has dermal armor, for the book's flechette.")] = False
    dodge: Annotated[int, Input("Combat Pool dice for dodging.", 0, DICE_IN_A_POOL, usual=True)] = 0
    location: Annotated[str | None, Input("Where the shot lands, in place of the hit location roll.")] = None


class Area(Part, frozen=True, kw_only=True):
    squares: Annotated[
        int | None, Input("Square metres suppressed; the fewest allowed if not given.", 1, ROUNDS, usual=True)
    ] = None
    crosses: Annotated[
        int, Input("Squares that the target enters, one after another.", 1, SQUARES_CROSSED)
    ] = 1
    occupies: Annotated[
        int, Input("Squares that the target fills at once, if it is a vehicle.", 1, ROUNDS)
    ] = 1
    dodge_each: Annotated[
        int | None,
        Input("The most dodge dice spent in one square; all at once if not given.", 0, DICE_IN_A_POOL),
    ] = None
