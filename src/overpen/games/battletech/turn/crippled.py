"""When a 'Mech is crippled, which forces it to withdraw under the rules that call for that."""

from collections.abc import Collection, Iterator

from overpen.games.battletech.aftermath import hits_on
from overpen.games.battletech.firing.readiness import usable
from overpen.games.battletech.mech.locations import TORSOS, Slot
from overpen.games.battletech.mech.weapons import Range
from overpen.games.battletech.target import Target
from overpen.games.battletech.turn import systems


def why_crippled(target: Target, *, immobilized: bool, jammed: Collection[Slot] = ()) -> str | None:
    return next(_causes(target, immobilized, jammed), None)


def _causes(target: Target, immobilized: bool, jammed: Collection[Slot]) -> Iterator[str]:
    mech, state, table = target.mech, target.start, target.rules.crippled
    engine, limbs = hits_on("engine", target, state), mech.design.locations.keys() - {"HD", *TORSOS}
    holed = {
        at
        for at, full in mech.fresh.items()
        if state.gone(at) or state.locations[at].structure < full.structure
    }
    opened = [at for at in TORSOS if at in holed and not state.locations[at].armor]
    lost = sum(map(state.gone, limbs)) if systems.legs_lost(target) else 0
    counts = (
        ("{} engine hits", engine, table.engine_hits),
        ("its sensors are gone", target.hits_on("sensors"), table.sensor_hits),
        ("{} pilot hits", state.pilot_hits, table.pilot_hits),
        ("{} limbs are lost", lost, table.limbs_lost),
        ("{} limbs have structure damage", len(holed & limbs), table.limbs_holed),
        ("{} torsos are laid open", len(opened), table.torsos_holed),
    )
    torsos = sum(map(state.wrecked, ("RT", "LT")))
    resisted = torsos == 1 and table.torso_can_be_resisted and mech.systems["engine"].keys() <= {"CT"}
    if torsos and not resisted:
        yield "a side torso is lost"
    yield from (cause.format(count) for cause, count, enough in counts if 0 < enough <= count)
    if table.engine_and_gyro and engine and systems.gyro_hits(target):
        yield "its engine and gyro are hit"
    if table.immobilized and immobilized:
        yield "it cannot move"
    if table.least_damage and _disarmed(target, jammed):
        yield "it has next to no weapons left"
    if resisted:
        yield "a side torso is lost, unless it has passed a piloting roll for that"


def _disarmed(target: Target, jammed: Collection[Slot]) -> bool:
    """A design that never had a weapon worth the name is not crippled by that."""
    table, left = target.rules.crippled, [mount.weapon for mount in usable(target, jammed)]
    if any(weapon.range_at(table.least_range) is not None for weapon in left):
        return False
    damage = sum(weapon.damage_at(Range.SHORT) for weapon in left)
    return damage < table.least_damage and len(left) < len(target.mech.mounts)
