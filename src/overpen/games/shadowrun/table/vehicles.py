"""A vehicle as Shadowrun plays it: one that may have a gun, and so a place in the initiative."""

from typing import Annotated, ClassVar

from overpen.core.fields import Input
from overpen.core.limits import DICE_IN_A_POOL, RATING
from overpen.core.values import FrozenMap
from overpen.games import scenery
from overpen.games.shadowrun.gear import Weapon
from overpen.games.shadowrun.table.carrying import Ammo, BareCode, InHand, Loaded, Weapons
from overpen.games.shadowrun.table.parts import Fired, FleeAt, Orders, Phase, Position, Score
from overpen.games.shadowrun.terms import AVERAGE, Vision
from overpen.games.shadowrun.wounds import Tracks


class Vehicle(scenery.Vehicle, frozen=True, kw_only=True):
    transparent: Annotated[bool, Input("Those inside or behind it can be seen, in Shadowrun.")] = False
    skill: Annotated[int | None, Input("Its gunner's or its own skill, in Shadowrun.", 0, DICE_IN_A_POOL)] = (
        None
    )
    weapon: InHand = None
    weapons: Weapons = ()
    damage: BareCode = None
    loaded: Loaded = FrozenMap()
    ammo: Ammo = FrozenMap()
    vision: Annotated[Vision, Input("What its gunner or its sensors see by.")] = Vision.NORMAL
    reaction: Annotated[int, Input("The Reaction that it acts by, if it has a gun.", 0, RATING)] = AVERAGE
    initiative_dice: Annotated[int, Input("Its initiative dice.", 0, DICE_IN_A_POOL)] = 1
    initiative: Score = None
    fired: Fired = 0
    orders: Orders = FrozenMap()
    flee_at: FleeAt = None
    position: Position = Position()
    phase: Phase = Phase()

    # What a character has, and a vehicle has no use for.
    stun: ClassVar[int] = 0
    pool_left: ClassVar[int] = 0
    posture: ClassVar[str] = "standing"
    smartlink: ClassVar[bool] = True

    @property
    def condition(self) -> Tracks:
        return Tracks(self.boxes)

    @property
    def full_reaction(self) -> int:
        return self.reaction

    @property
    def takes_turns(self) -> bool:
        return bool(self.weapon or self.damage)

    def skill_with(self, _: Weapon | None) -> int | None:
        return self.skill
