"""All that stays the same while one action is resolved."""

from functools import cached_property

from msgspec import Struct

from overpen.core.values import FrozenMap
from overpen.games.battletech.focus import Focus
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.parts import Mech, Part
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.rules import Guard, Rules


class Fight(Struct, frozen=True, cache_hash=True, dict=True):
    mech: Mech
    rules: Rules
    start: State
    shots: FrozenMap[Slot, int]
    """What each bin and explosive held at the start."""
    eject: bool
    focus: Focus

    def guard(self, location: str) -> Guard:
        guard: Guard = getattr(self.rules.guards, self.protection(location))
        return guard

    def protection(self, location: str) -> str:
        return self.mech.protection[location] if self.rules.case else "none"

    def charge(self, state: State, part: Part) -> int:
        """What a slot would explode for now. A spent bin, or a weapon that has had its hit, is harmless."""
        shots = self.shots.get(part.slot)
        if not shots or not state.slots_hit.isdisjoint(self.mech.item(part)):
            return 0
        if (other_half := self.mech.other_half.get(part.slot)) and self.start.wrecked(other_half):
            return 0
        return self.mech.damage(part, shots, self.rules)

    def unhit(self, state: State, location: str) -> list[Part]:
        return [part for part in self.mech.parts[location] if part.slot not in state.slots_hit]

    @cached_property
    def bare(self) -> frozenset[str]:
        """The locations that had nothing left to hit before this action, whose critical hits move inward."""
        start = self.start
        return frozenset(name for name in start.locations if start.gone(name) or not self.unhit(start, name))

    @cached_property
    def watched(self) -> dict[str, list[Part]]:
        """Each location's slots of the kinds that the question is about."""
        kinds = self.focus.kinds
        return {name: [p for p in parts if p.gear.kind in kinds] for name, parts in self.mech.parts.items()}
