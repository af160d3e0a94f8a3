"""Lists of gear in JSON, such as the Shadowrun Character Generator's catalogues."""

from collections.abc import Mapping, Sequence

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.cells import Row, as_text
from overpen.formats.grids import too_many
from overpen.formats.parsed import Parsed, Place
from overpen.formats.shadowrun.layouts import LAYOUTS, Layout, layout_for
from overpen.formats.shadowrun.sheets import Listing, note_unused
from overpen.formats.text import tidy


def listings_of(data: object, title: str, kind: str | None, parsed: Parsed) -> list[Listing]:
    """A catalogue is one list of entries, or several under the names of their categories."""
    parts = _parts(data)
    if sum(len(entries) for _, entries in parts) > limits.IMPORT_ROWS:
        raise too_many("rows", limits.IMPORT_ROWS)
    listings: dict[tuple[str, Layout], Listing] = {}
    unused: dict[str, None] = {}
    for part, entries in parts:
        for number, entry in enumerate(entries, 1):
            cells = cells_of(entry)
            layout = LAYOUTS[kind] if kind else layout_for(list(cells), f"{title} {part}")
            if not (layout and cells):
                reason = "It has no damage code, armor rating or Essence cost."
                parsed.skip([Place(number, part)], cells.get("Name") or cells.get("name", ""), reason)
                continue
            listing = listings.setdefault((part, layout), Listing(layout, part or title, []))
            listing.rows.append(row_of(cells, layout, Place(number, part)))
            used = layout.positions(list(cells)).values()
            unused |= {heading: None for index, heading in enumerate(cells) if index not in used}
    if not listings:
        wanted = "a Character Generator catalogue or saved character, or a Foundry sr2e actor"
        raise InputError(f"It is JSON, but holds no gear that Overpen knows. Give {wanted}.")
    note_unused(list(unused), parsed)
    return list(listings.values())


def _parts(data: object) -> list[tuple[str, Sequence[object]]]:
    if isinstance(data, list):
        return [("", data)]
    if not isinstance(data, Mapping):
        return []
    if layout_for(list(cells_of(data))):
        return [("", [data])]
    inner = {
        key: value.get("entries", value) if isinstance(value, Mapping) else value
        for key, value in data.items()
    }
    return [(tidy(key)[:60], value if isinstance(value, list) else [value]) for key, value in inner.items()]


def cells_of(entry: object) -> dict[str, str]:
    return {tidy(key): as_text(value) for key, value in entry.items()} if isinstance(entry, Mapping) else {}


def row_of(cells: Mapping[str, str], layout: Layout, place: Place) -> Row:
    values = list(cells.values())
    return Row(place, {key: values[index] for key, index in layout.positions(list(cells)).items()})
