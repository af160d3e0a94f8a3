"""What the dice have made of an attack so far, apart from its damage."""

from msgspec import Struct

from overpen.games.battletech.mech.locations import Slot


class Rolled(Struct, frozen=True):
    hit: bool = False
    jammed: bool = False
    hits: int = 0
    damage: int = 0


class Volley(Struct, frozen=True):
    """Only what is asked about is recorded, so that exact dice can merge the rest."""

    shots: tuple[Rolled, ...] = ()
    hits: int = 0
    unlocked: tuple[Slot, ...] = ()
    """Streak launchers that missed, and so did not fire."""
    attacker_jammed: tuple[Slot, ...] = ()
    target_heat: int = 0
    ams_used: tuple[Slot, ...] = ()
