"""What an import did with every row, for people and for programs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct

from overpen.core.dice.working import words
from overpen.core.report import Report, Sheet
from overpen.formats.parsed import Parsed, Place, Skipped
from overpen.library import listing
from overpen.library.kept import Change

_MOST_SHOWN = 25


class Account(Struct, frozen=True):
    file: str
    parsed: Parsed
    changes: tuple[Change, ...]
    dry_run: bool = False
    table: str | None = None
    pieces: tuple[str, ...] = ()
    """The names of what was put on the table."""

    def to_json(self) -> dict[str, Any]:
        about_rows = [
            {**_place_json(found.places[0]), "name": found.thing.name, "text": note}
            for found in self.parsed.found
            for note in found.notes
        ]
        skipped = [
            {**_place_json(row.place), "name": row.name, "reason": row.reason} for row in self.parsed.skipped
        ]
        return {
            "file": self.file,
            **listing.to_lists((found.kind, found.thing) for found in self.parsed.found),
            "skipped": skipped,
            "notes": [{"text": note} for note in self.parsed.notes] + about_rows,
            "counts": {"rows": self.rows, **{str(change): self.changes.count(change) for change in Change}},
            "table": self.table,
            "pieces": list(self.pieces),
        }

    @property
    def rows(self) -> int:
        read = {place for found in self.parsed.found for place in found.places}
        return len(read | {row.place for row in self.parsed.skipped})

    def report(self, *, in_full: bool = False) -> Report:
        """Every skipped row is listed, a long run as one. What was read, and its notes, only if few."""
        skipped = tuple(_skipped_lines(self.parsed.skipped, in_full=in_full))
        notes = tuple(
            (str(found.places[0]), found.thing.name, note)
            for found in self.parsed.found
            for note in found.notes
        )
        brief = not in_full and len(self.parsed.found) > _MOST_SHOWN
        kinds = () if brief else dict.fromkeys(found.kind for found in self.parsed.found)
        sheets = [listing.sheet(kind, self.parsed.things(kind)) for kind in kinds]
        unlisted = not in_full and len(notes) > _MOST_SHOWN
        sheets.append(Sheet("Read with a note", ("Place", "Name", "Note"), () if unlisted else notes))
        sheets.append(Sheet("Skipped", ("Place", "Name", "Reason"), skipped))
        facts = self._facts()
        if unlisted:
            facts.append(("Notes", f"{len(notes):,} on single rows, which --verbose lists"))
        return Report(self._headline(), tuple(facts), tuple(sheet for sheet in sheets if sheet.rows))

    def _headline(self) -> str:
        counts = Counter(found.kind for found in self.parsed.found)
        read = ", ".join(listing.WORDS[kind].counted(count) for kind, count in counts.items()) or "nothing"
        skipped = words(" and skipped {:row|rows}", [len(self.parsed.skipped)]) if self.parsed.skipped else ""
        return f"Read {read} from {self.file}{skipped}."

    def _facts(self) -> list[tuple[str, object]]:
        facts: list[tuple[str, object]] = [("Taken for", self.parsed.format)]
        if self.changes:
            changes = ", ".join(f"{count:,} {change}" for change, count in Counter(self.changes).items())
            facts.append(("Would keep" if self.dry_run else "Kept", changes))
        if self.table and self.pieces:
            facts.append((f"On the table {self.table}", self.pieces))
        gaps = Counter(gap for found in self.parsed.found for gap in listing.assumed(found.kind, found.thing))
        facts += [("Assumed", f"{listing.ASSUMPTIONS[gap]}, for {count:,}") for gap, count in gaps.items()]
        return facts + [("Note", note) for note in self.parsed.notes]


def _skipped_lines(skipped: Sequence[Skipped], *, in_full: bool) -> Iterator[tuple[str, str, str]]:
    for (_, reason), group in groupby(skipped, lambda row: (row.place.part, row.reason)):
        rows = list(group)
        if in_full or len(rows) <= _MOST_SHOWN:
            yield from ((str(row.place), row.name, reason) for row in rows)
        else:
            yield (
                f"{rows[0].place} to {rows[-1].place.row}",
                f"{len(rows):,} rows, which --verbose lists",
                reason,
            )


def _place_json(place: Place) -> dict[str, object]:
    return {"row": place.row, "part": place.part} if place.part else {"row": place.row}
