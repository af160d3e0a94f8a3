"""What `bt fire` is given."""

from typing import Annotated

from msgspec import Meta, Struct

from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.values import FrozenMap
from overpen.games.battletech.firing.modifiers import Moved, TargetMovement
from overpen.games.battletech.mech.design import Amount, Design
from overpen.games.battletech.mech.locations import Location, Side, Slot
from overpen.games.battletech.mech.state import Condition, PointsGiven
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.target import Target, TargetInputs, target_for

USUAL_GUNNERY = 4


class AttackerCondition(Struct, frozen=True, kw_only=True):
    """The attacker as it was when the phase began."""

    attacker_heat: Annotated[int, Input("The attacker's heat.", 0, 1000)] = 0
    attacker_prone: Annotated[bool, Input("The attacker is lying down.")] = False
    attacker_slots_hit: Annotated[tuple[Slot, ...], Input("The attacker's slots with critical hits.")] = ()
    attacker_locations: Annotated[
        FrozenMap[Location, PointsGiven], Input("The attacker's points left, such as RA.structure=0.")
    ] = FrozenMap()
    attacker_blown_off: Annotated[tuple[Location, ...], Input("Limbs that the attacker has lost.")] = ()
    attacker_shots_left: Annotated[
        FrozenMap[Slot, Amount], Input("The attacker's shots by slot. A fired one-shot weapon has 0.")
    ] = FrozenMap()
    attacker_jammed: Annotated[tuple[Slot, ...], Input("The attacker's jammed weapons.")] = ()

    def on(self, design: Design, rules: Rules) -> Target:
        condition = Condition(
            locations=self.attacker_locations,
            shots_left=self.attacker_shots_left,
            slots_hit=self.attacker_slots_hit,
            blown_off=self.attacker_blown_off,
        )
        try:
            return target_for(design, condition, rules, False, None, False)
        except InputError as error:
            raise InputError(error.message, f"attacker_{error.field}") from None


class FireInputs(TargetInputs, frozen=True, kw_only=True):
    attacker: Annotated[Design, Input("The 'Mech that fires; `unit` is its target.", shelf="unit")]
    distance: Annotated[int, Input("Hexes to the target.", 1, 100_000)]
    weapons: Annotated[
        tuple[Slot, ...] | None,
        Input("Weapons by their first slots, such as RT1,LA5. By default, all that bear.", usual=True),
    ] = None
    bins: Annotated[FrozenMap[Slot, Slot], Input("The bin that a weapon fires from: RT1=LT9.")] = FrozenMap()
    rates: Annotated[
        FrozenMap[Slot, Annotated[int, Meta(ge=1)]], Input("Shots from an Ultra or a Rotary: RA4=2.")
    ] = FrozenMap()
    gunnery: Annotated[int, Input("The attacker's gunnery skill.", 0, 20, usual=True)] = USUAL_GUNNERY
    moved: Annotated[Moved, Input("How the attacker moved.", usual=True)] = Moved.NONE
    modifier: Annotated[int, Input("Terrain, and any other modifier.", -100, 100, usual=True)] = 0
    side: Annotated[Side, Input("The side of the target that is hit.", usual=True)] = Side.FRONT
    arc: Annotated[Side | None, Input("The attacker's arc that the target is in, if not the front.")] = None
    secondary: Annotated[bool, Input("The attacker has another, primary target this turn.")] = False
    flamer_heat: Annotated[bool, Input("Flamers heat the target in place of damaging it.")] = False
    if_able: Annotated[bool, Input("Pass over a named weapon or bin that cannot fire.")] = False
    attacker_condition: AttackerCondition = AttackerCondition()
    movement: TargetMovement = TargetMovement()
    target_stealth: Annotated[bool, Input("The target's stealth armor is on.")] = False
    ams: Annotated[bool, Input("The target's anti-missile systems are on.")] = True
    ams_used: Annotated[
        tuple[Slot, ...], Input("Those of them that have fired this turn, once for each time.")
    ] = ()


def attacker_of(given: FireInputs) -> Target:
    return given.attacker_condition.on(given.attacker, given.rules)
