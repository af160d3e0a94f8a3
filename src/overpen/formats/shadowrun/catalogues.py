"""Lists of gear in JSON, such as the Shadowrun Character Generator's catalogues."""

import re
from collections.abc import Iterator, Mapping, Sequence

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.formats.cells import Row, as_text
from overpen.formats.grids import Line, too_many
from overpen.formats.nodes import Node
from overpen.formats.parsed import Parsed, Place
from overpen.formats.shadowrun.classes import class_named
from overpen.formats.shadowrun.layouts import ARMOR, CALIBRE, WEAPON, Layout
from overpen.formats.shadowrun.listings import Listing
from overpen.formats.shadowrun.sheets import Header, layouts_of, note_unused
from overpen.formats.text import tidy

_OF_GUNS = re.compile(r"(?i)(firearm|gun|weapon|calibre|caliber)s?")


def listings_of(data: object, title: str, kind: str | None, parsed: Parsed) -> list[Listing]:
    """A catalogue is one list of entries, or several under the names of their categories."""
    parts = list(_parts(data, ""))
    if sum(len(entries) for *_, entries in parts) > limits.IMPORT_ROWS:
        raise too_many("rows", limits.IMPORT_ROWS)
    listings: dict[tuple[str, Layout], Listing] = {}
    unused: dict[str, None] = {}
    for part, category, entries in parts:
        for number, entry in enumerate(entries, 1):
            try:
                rows, others = rows_of(entry, Place(number, part), category, title, kind)
            except InputError as error:
                parsed.skip([Place(number, part)], Node(entry)["name"].text, error)
                continue
            for layout, row in rows.items():
                listings.setdefault((part, layout), Listing(layout, part or title, [])).rows.append(row)
            unused |= dict.fromkeys(others)
    if not listings:
        wanted = "a Character Generator catalogue or saved character, or a Foundry sr2e actor"
        raise InputError(f"It is JSON, but holds no gear that Overpen knows. Give {wanted}.")
    note_unused(unused, parsed)
    return list(listings.values())


def _parts(data: object, name: str) -> Iterator[tuple[str, str, Sequence[object]]]:
    """Each list's name, its category if it is one of the Generator's, and its entries."""
    if isinstance(data, Mapping) and isinstance(data.get("entries"), list):
        yield name, name, data["entries"]
    elif isinstance(data, Mapping) and _holds_lists(data):
        for key, inner in data.items():
            yield from _parts(inner, f"{name} {tidy(key)[:60]}".strip()[-limits.TEXT_CHARACTERS :])
    else:
        yield name, "", data if isinstance(data, list) else [data]


def _holds_lists(data: Mapping[str, object]) -> bool:
    plain = tuple(key for key, value in data.items() if not isinstance(value, list | dict))
    return len(plain) < len(data) and not layouts_of(plain, "", None)


def rows_of(
    entry: object, place: Place, category: str, title: str = "", kind: str | None = None
) -> tuple[dict[Layout, Row], list[str]]:
    """An entry as each kind that it is, and its keys that none of them takes."""
    cells = {tidy(key): as_text(value) for key, value in entry.items()} if isinstance(entry, Mapping) else {}
    if not (layouts := layouts_of(tuple(cells), f"{title} {place.part}", kind)):
        raise InputError("It has no damage code, armor rating or Essence cost.")
    header = Header(Line(place.row, tuple(cells)), layouts, f"{title} {kind}")
    rows = header.rows(Line(place.row, tuple(cells.values())), place.part, place.part)
    if category and not kind:
        rows = {layout: row for layout, row in rows.items() if _is_marked(layout, row, category)}
    if not rows:
        raise InputError(f"It is listed as {quoted(category)}, and is neither a firearm nor armor.")
    return rows, list(header.unused())


def _is_marked(layout: Layout, row: Row, category: str) -> bool:
    """The Generator gives ratings and damage codes to all sorts of gear, but modes only to its guns."""
    if layout is ARMOR:
        return "ballistic" in row.cells or ("/" in row.cells["rating"] and "armo" in category.casefold())
    is_gun = (
        {"modes", "magazine"} & row.cells.keys() or _OF_GUNS.fullmatch(category) or class_named(category)[0]
    )
    return layout not in (WEAPON, CALIBRE) or bool(is_gun)
