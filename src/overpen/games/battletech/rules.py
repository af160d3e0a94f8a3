"""The tables and switches of BattleTech explosions."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from overpen.core.dice.working import Source
from overpen.core.fields import Input
from overpen.core.names import either
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.values import Named
from overpen.games.battletech.mech.equipment import Ammunition, Count, Explosive, Glossary, Munition, glossary

Row = tuple[str, ...]

# A blast only moves between locations that touch, so that not turning back is never entering one twice.
_WITHIN_REACH = {
    "head": ("armor", "center_torso"),
    "center_torso": ("armor", "rear", "side_torso", "center_leg", "head"),
    "side_torso": ("armor", "rear", "arm", "leg", "center_torso"),
    "arm": ("armor", "side_torso"),
    "leg": ("armor", "side_torso"),
    "center_leg": ("armor", "center_torso"),
}


class Spread(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """For each kind of location, where the damage that its structure cannot take is shared out."""

    head: Row
    center_torso: Row
    side_torso: Row
    arm: Row
    leg: Row
    center_leg: Row

    def __post_init__(self) -> None:
        for role, row in asdict(self).items():
            if len(set(row)) < len(row) or not set(row) <= set(_WITHIN_REACH[role]):
                raise ValueError(f"{role} can spread to {either(_WITHIN_REACH[role])}, each named once.")


class Guard(Struct, frozen=True, forbid_unknown_fields=True):
    """What a location's protection, or its lack of any, does to a blast."""

    stops: bool = False
    cap: Count = 0
    """The most that reaches the structure; 0 is no cap."""
    vents: Literal["nothing", "all", "half"] | Count = "nothing"
    """The armor that a blast over the cap takes. In a torso, `half` can take all of the rear."""
    ignores_criticals_on: Annotated[int, Meta(ge=0, le=12)] = 0

    def lets_out(self, location_survives: bool) -> bool:
        """Whether what the cap holds back goes into the armor. A number of points needs a survivor."""
        return self.vents == "half" or (location_survives and isinstance(self.vents, int))


class Guards(Struct, frozen=True, forbid_unknown_fields=True):
    none: Guard
    case: Guard
    case2: Guard


class Weapon(Struct, frozen=True, forbid_unknown_fields=True):
    """A weapon's damage; for one that fires a `cluster`, that of each missile or pellet."""

    damage: Annotated[int, Meta(ge=1, le=1000)]
    cluster: Annotated[int, Meta(ge=1, le=40)] = 1
    group: Count = 0
    """The damage that lands in one place, if it is more than one missile's."""
    streak: bool = False
    aliases: tuple[str, ...] = ()


class Rules(RuleSet, frozen=True, kw_only=True):
    crits: Annotated[bool, Input("Roll the critical checks. Without, they are only listed.")]
    case: Annotated[bool, Input("CASE and CASE II work; the house text does not mention them.")]
    share_with_destroyed: Annotated[bool, Input("Stripped armor and destroyed locations still take a share.")]
    share_with_blasted: Annotated[
        bool, Input("A location that an earlier blast destroyed still takes a share.")
    ]
    center_torso_kills: Annotated[bool, Input("A blast that destroys the center torso kills the pilot.")]
    salvage_by_location: Annotated[bool, Input("A blast spoils only the locations that it destroys.")]
    pilot_hits_per_explosion: Annotated[int, Meta(ge=0, le=6)]
    one_consciousness_roll: bool
    component_damage_per_slot: Count
    """What equipment explodes for; 0 is each item's own figure."""
    pods_explode: bool
    original: Spread
    secondary: Spread
    guards: Guards
    ammunition: Named[Ammunition]
    munitions: Named[Munition]
    explosives: Named[Explosive]
    weapons: Named[Weapon]

    @property
    def glossary(self) -> Glossary:
        return glossary(self.ammunition, self.munitions, self.explosives)

    @property
    def source(self) -> Source:
        """Whose way of spreading this is: the book's never shares a blast out."""
        return Source.BOOK if self.original == self.secondary == _STRAIGHT_IN else Source.HOUSE


_STRAIGHT_IN = Spread((), (), ("center_torso",), ("side_torso",), ("side_torso",), ("center_torso",))

SWITCHES = (
    "crits",
    "case",
    "share_with_destroyed",
    "share_with_blasted",
    "center_torso_kills",
    "salvage_by_location",
)
RULEBOOK = RuleBook("battletech", Rules, Path(__file__).with_name("rules.toml"))
