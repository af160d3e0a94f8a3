"""How far a 'Mech walks and jumps, and the heat that it sheds. Each is None if its design does not say."""

from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.mech.fittings import Fitting
from overpen.games.battletech.mech.parts import Mech
from overpen.games.battletech.mech.state import State

_SHEDS: dict[Fitting, int] = {
    "sink": 1,
    "double_sink": 2,
    "prototype_double_sink": 2,
    "laser_sink": 2,
    "two_compact_sinks": 2,
}


def walk(mech: Mech) -> int | None:
    if mech.design.walk is None:
        return None
    shields = len(mech.items("medium_shield")) + len(mech.items("large_shield"))
    return max(mech.design.walk - _slowed(mech, shields), 0)


def jump(mech: Mech) -> int | None:
    if (listed := mech.design.jump) is None:
        return None
    jets = len(mech.items("jump_jet")) + len(mech.items("improved_jump_jet"))
    if (mech.fitted("umu") and not jets) or mech.fitted("large_shield"):
        return 0
    # Some files count a wing, a shield or modular armor in their figure, and some do not.
    wing = _wing_jump(mech) if jets else 0
    return max((jets or listed) + wing - _slowed(mech, len(mech.items("medium_shield"))), 0)


def sinks(mech: Mech) -> int | None:
    """The heat that it sheds in a turn."""
    if (count := mech.design.sink_count) is None:
        return None
    if mech.design.sinks in ("double", "laser"):
        shed = 2 * count
    else:
        shed = count + len(mech.items("prototype_double_sink")) + len(mech.items("laser_sink"))
    return shed + (mech.gear_rules.wing_sheds if mech.fitted("partial_wing") else 0)


def sinks_lost(mech: Mech, state: State) -> int:
    lost = sum(sheds * _broken(mech, state, fitting) for fitting, sheds in _SHEDS.items())
    return lost + (mech.gear_rules.wing_sheds if _broken(mech, state, "partial_wing") else 0)


def jump_lost(mech: Mech, state: State) -> int:
    """A wing lifts nothing once it is hit, or once there is no jet left."""
    kinds: tuple[Fitting, ...] = ("jump_jet", "improved_jump_jet")
    lost = sum(_broken(mech, state, kind) for kind in kinds)
    grounded = lost and lost == sum(len(mech.items(kind)) for kind in kinds)
    lost += _wing_jump(mech) if grounded or _broken(mech, state, "partial_wing") else 0
    return min(lost, jump(mech) or 0) if mech.design.jump is not None else lost


def _slowed(mech: Mech, shields: int) -> int:
    rules = mech.gear_rules
    return shields * rules.shield_slows + (rules.modular_armor_slows if mech.fitted("modular_armor") else 0)


def _wing_jump(mech: Mech) -> int:
    return on_scale(mech.gear_rules.wing_jump, mech.design.tons) if mech.fitted("partial_wing") else 0


def _broken(mech: Mech, state: State, fitting: Fitting) -> int:
    return sum(not all(map(state.works, item)) for item in mech.items(fitting))
