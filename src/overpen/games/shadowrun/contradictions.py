"""Inputs that say one thing in two ways and disagree. Each warning says which is used."""

from bisect import bisect_left
from collections.abc import Iterator

from overpen.games.shadowrun.aiming import _COVER
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Firearm, Ground, Gunner, Target
from overpen.games.shadowrun.terms import BANDS, TRACK


def of_attack(gunner: Gunner, gun: Firearm, ground: Ground, target: Target, rules: Rules) -> Iterator[str]:
    if gunner.dice is not None and gunner.skill is not None and gunner.dice != gunner.skill + gunner.pool:
        yield f"dice is the whole roll, so {gunner.dice} is used, not skill and pool."
    if gun.damage and gun.penetration is not None and gun.damage.penetration not in (None, gun.penetration):
        yield f"penetration {gun.penetration:+} is used, not that of the code {gun.damage}."
    if ground.range and ground.distance is not None:
        weapon_class = gun.weapon_class or (gun.weapon.weapon_class if gun.weapon else None)
        ranges = gun.weapon and gun.weapon.ranges
        ranges = ranges or (rules.weapon_classes[weapon_class].ranges if weapon_class else None)
        if not ranges or bisect_left(ranges, ground.distance) != BANDS.index(ground.range):
            yield f"range {ground.range} is used for the range band, not distance."
    if ground.in_cover and ground.cover not in (None, _COVER[ground.in_cover]):
        yield f"cover {ground.cover} is used, not in_cover."
    if ground.material and ground.behind not in (None, rules.materials[ground.material].rating):
        yield f"behind {ground.behind} is used, not the rating of the material."
    if target.overflow and target.boxes < TRACK:
        yield "overflow is counted, though boxes says that the physical track is not full."
