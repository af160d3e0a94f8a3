"""The tables of a record sheet, for a 'Mech as it stands."""

from collections.abc import Collection, Sequence

from overpen.core.report import Sheet
from overpen.games.battletech.aftermath import outcome
from overpen.games.battletech.firing.readiness import why_not
from overpen.games.battletech.mech.locations import NAMES, TORSOS, Slot
from overpen.games.battletech.mech.parts import PROTECTION_NAMES
from overpen.games.battletech.mech.weapons import Range, Weapon
from overpen.games.battletech.report import status
from overpen.games.battletech.target import Target


def locations_sheet(target: Target) -> Sheet:
    mech, now, rows = target.mech, outcome(target, target.start), []
    for name, left in now.locations.items():
        full, protection = mech.fresh[name], mech.protection[name]
        points = _of(left.structure, full.structure), _of(left.armor, full.armor)
        rear = _of(left.rear, full.rear) if name in TORSOS else ""
        case = "" if protection == "none" or not target.rules.case else PROTECTION_NAMES[protection]
        remark = status(name, now) or mech.design.locations[name].structure_type or ""
        rows.append((NAMES[name].capitalize(), *points, rear, case, remark))
    return _with_any_remarks("Locations", ("Location", "Structure", "Armor", "Rear", "CASE", "State"), rows)


def weapons_sheet(target: Target, jammed: Collection[Slot] = ()) -> Sheet:
    rows = []
    for mount in target.mech.mounts.values():
        weapon = mount.weapon
        ranges = "/".join(map(str, weapon.ranges or ())) + (
            f", minimum {weapon.minimum}" if weapon.minimum else ""
        )
        remarks = filter(None, ("rear" * mount.rear, mount.control_name, why_not(target, mount, jammed)))
        rows.append(
            (mount.slot, weapon.name, damage_by_range(weapon), weapon.heat, ranges, ", ".join(remarks))
        )
    return _with_any_remarks("Weapons", ("Slot", "Name", "Damage", "Heat", "Range", "Notes"), rows)


def _with_any_remarks(title: str, columns: tuple[str, ...], rows: Sequence[tuple[object, ...]]) -> Sheet:
    """The last column is left out if it is empty."""
    width = len(columns) - (not any(row[-1] for row in rows))
    return Sheet(title, columns[:width], tuple(row[:width] for row in rows))


def _of(left: int, full: int) -> int | str:
    return left if left == full else f"{left} of {full}"


def damage_by_range(weapon: Weapon) -> int | str:
    by_range = [weapon.damage_at(at) for at in Range]
    return "/".join(map(str, by_range)) if len(set(by_range)) > 1 else by_range[0]
