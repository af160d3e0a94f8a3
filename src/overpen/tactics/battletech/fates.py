"""When a 'Mech is down: destroyed, without its pilot, fled, or unable to fire again."""

from functools import lru_cache

from overpen.games.battletech.firing.readiness import is_blind, usable
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.card import crippling
from overpen.games.battletech.table.piece import MechPiece
from overpen.games.battletech.target import REMEMBERED, Target
from overpen.games.battletech.turn.movement_points import movement_points, why_no_try_at_standing
from overpen.games.battletech.turn.moving import roll_to_stand
from overpen.tactics.battletech.weapons import chance, fire_modes_at


def is_down(mech: MechPiece, rules: Rules) -> bool:
    return bool(mech.why_out(rules)) or flees(mech, rules) or is_disarmed(mech, rules)


def flees(mech: MechPiece, rules: Rules) -> bool:
    return mech.flee_at is not None and not mech.why_out(rules) and crippling(mech, rules) is not None


def is_disarmed(mech: MechPiece, rules: Rules) -> bool:
    """Whether it can never fire at anything in front of it again."""
    if not _has_a_weapon(mech.target(rules).capability, mech.jammed):
        return True
    return mech.prone and not (chance_to_stand(mech, rules, heat=0, spent=0) or fires_lying_down(mech, rules))


def chance_to_stand(mech: MechPiece, rules: Rules, heat: int, spent: int) -> float:
    """In one try, with its pilot awake; 0 if it cannot make one."""
    target = mech.target(rules).capability
    if why_no_try_at_standing(target, movement_points(target, heat, mech.walk, mech.jump), spent):
        return 0
    due, check = roll_to_stand(target, mech.piloting_skill)
    return chance(check.tn) if due else 1


@lru_cache(maxsize=REMEMBERED)
def _has_a_weapon(target: Target, jammed: tuple[Slot, ...]) -> bool:
    return not is_blind(target) and any(
        not mount.rear for mount in usable(target, _lasting_jams(target, jammed))
    )


def fires_lying_down(mech: MechPiece, rules: Rules) -> bool:
    target = mech.target(rules).capability
    return bool(fire_modes_at(target, 1, True, _lasting_jams(target, mech.jammed)))


def _lasting_jams(target: Target, jammed: tuple[Slot, ...]) -> tuple[Slot, ...]:
    return tuple([slot for slot in jammed if not target.mech.mounts[slot].weapon.clears])
