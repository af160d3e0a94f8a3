"""What a question about a 'Mech needs to know. Exact odds are within reach because the rest is forgotten."""

from typing import Self

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.games.battletech.mech.equipment import Kind
from overpen.games.battletech.mech.state import Outcome

_FIELDS = Outcome.__struct_fields__
# Once true, each of these stays true.
_FATES = ("destroyed", "pilot_dead", "center_torso_lost", "head_lost", "ejected")
_EVERY_SLOT = ("slots_hit", "plates_hit", "shots_left", "salvage_percent")
_SHEET = ("locations", "blown_off", "blasted", "detached", "lost", "salvage", "checks_due")
_PILOT = ("destroyed", "pilot_dead", "pilot_hits", "conscious", "ejected")
_ASKED_OF: dict[Kind, tuple[str, ...]] = {
    "engine": ("destroyed", "engine_hits"),
    "gyro": ("gyro_hits",),
    "cockpit": _PILOT,
}


class Focus(Struct, frozen=True, kw_only=True):
    """With rolled dice everything matters, and nothing is forgotten."""

    fields: frozenset[str]
    """The result fields that are asked about."""
    everything: bool
    carried: bool
    """Another attempt follows, so what could matter to that one has to be kept too."""
    every_slot: bool
    kinds: frozenset[Kind]
    """The slots that matter, if not every slot does."""
    sheet: bool
    pilot: bool
    settled_by: tuple[str, ...]
    """If all of these are true, nothing that follows can change the answer."""

    @property
    def indent(self) -> int:
        """How much deeper a step's working is than its cause's: 0 when nobody will read it."""
        return int(self.everything)

    @classmethod
    def of(cls, dice: Dice) -> Self:
        wanted = frozenset(filter(dice.wants, _FIELDS))
        fields = frozenset(field for field in wanted if not dice.only_carries(field))
        kinds = {kind for kind, asked in _ASKED_OF.items() if not fields.isdisjoint(asked)}
        # What goes off can change anything, but for the damage that started this action.
        if wanted != {"damage"}:
            kinds |= {"ammunition", "explosive"}
        return cls(
            fields=fields,
            everything=len(fields) == len(_FIELDS),
            carried=fields != wanted,
            every_slot=not fields.isdisjoint(_EVERY_SLOT),
            kinds=frozenset(kinds),
            sheet=not fields.isdisjoint(_SHEET + _EVERY_SLOT),
            pilot=not fields.isdisjoint(_PILOT),
            settled_by=tuple(sorted(fields)) if fields.issubset(_FATES) else (),
        )
