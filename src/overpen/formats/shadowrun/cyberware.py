"""Cyberware, from a row of a spreadsheet or a catalogue."""

import re
from collections.abc import Iterator

from msgspec.structs import asdict

from overpen.core import limits
from overpen.formats.cells import Row, numbers_in
from overpen.games.shadowrun.gear import Cyberware, Implant

_MOST_ESSENCE = 100
_LIMB = r"\b(?:cyb(?:er)?\W*)?(?:fore)?(?:arm|leg|hand|foot|limb)s?\b"
_KINDS = {
    Implant.BONE_LACING: re.compile(r"\bbone lac(e|ing)\b"),
    Implant.SYNTHSKIN_LIMB: re.compile(rf"\bsynthskin\b.*{_LIMB}"),
    Implant.OBVIOUS_LIMB: re.compile(rf"\bobv(ious)?\b.*{_LIMB}"),
    Implant.SYNTHETIC_LIMB: re.compile(rf"\bsyn(th|thetic)?\b.*{_LIMB}"),
    Implant.MEMORY: re.compile(r"\A(?:headware )?memory \(?(?P<mp>[1-9][0-9]{0,5}) ?mp"),
}


def read_cyberware(row: Row, _: object) -> Cyberware:
    name = row.name()
    essence = next(iter(numbers_in(row.text("essence"))), None)
    mp = row.whole("mp", 1, limits.NUMBER, "mp")
    if not (0 <= essence <= _MOST_ESSENCE if essence is not None else mp and not row.text("essence")):
        raise row.fault("essence", "a cost such as 0.5")
    kind = row.choice("kind", Implant)
    if kind is None:
        kind, mp = _kind_by_name(row, mp)
    cost = None if essence is None else float(essence)
    return Cyberware(name=name, kind=kind, essence=cost, nuyen=_nuyen(row), mp=mp)


def _kind_by_name(row: Row, mp: int | None) -> tuple[Implant, int | None]:
    for kind, spelling in _KINDS.items():
        if found := spelling.search(row.name().casefold()):
            row.notes.append(f"By its name, its kind is taken to be {kind}.")
            return kind, mp or (int(found["mp"]) if kind is Implant.MEMORY else None)
    return Implant.OTHER, mp


def _nuyen(row: Row) -> int | None:
    # No price has three decimals, so `1,000` is a thousand.
    prices = numbers_in(row.text("nuyen").strip("\u00a5$ "))
    if prices and 0 <= prices[-1] <= limits.NUMBER:
        return round(prices[-1])
    if row.text("nuyen"):
        row.notes.append(f"Its price is left out. {row.fault('nuyen', 'a number')}")
    return None


def cyberware_cells(implant: Cyberware) -> Iterator[dict[str, object]]:
    yield asdict(implant)
