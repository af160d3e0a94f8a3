"""What an action and an undo cost at a table, as its log grows."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

from overpen.fight import Roles
from overpen.games import find_action
from overpen.table import Table

SIZES = (100, 10_000)
REPEATS = 200


def _shoot(table: Table) -> None:
    table.play(find_action("sr2.barrier"), Roles(targets=("wall",)), {"damage": "9M", "attack": "explosive"})


def _table_with(entries: int, folder: Path) -> Table:
    """A table in a database of its own, whose log is a shot and the wall's repair, over and over."""
    with patch.dict(os.environ, OVERPEN_HOME=str(folder / str(entries))):
        pattern = Table.create("pattern")
        pattern.add("barrier", "wall", {"rating": 20})
        _shoot(pattern)
        pattern.set("wall", {"rating": 20})
        export = json.loads(pattern.export())
        first, *pair = export["log"]
        log = [first, *pair * entries][:entries]
        export["log"] = [entry | {"number": number} for number, entry in enumerate(log, 1)]
        return Table.from_export(json.dumps(export), "long")


def _timed(work: Callable[[Table], object], table: Table) -> float:
    start = perf_counter()
    work(table)
    return perf_counter() - start


def seconds(sizes: tuple[int, ...] = SIZES, repeats: int = REPEATS) -> dict[str, dict[int, float]]:
    """The median seconds of an action and of an undo, for each length of log. The lengths take turns."""
    works: dict[str, Callable[[Table], object]] = {"action": _shoot, "undo": Table.undo}
    times: dict[str, dict[int, list[float]]] = {name: {size: [] for size in sizes} for name in works}
    with TemporaryDirectory() as folder:
        tables = {size: _table_with(size, Path(folder)) for size in sizes}
        for _ in range(repeats):
            for size, table in tables.items():
                for name, work in works.items():
                    times[name][size].append(_timed(work, table))
    return {name: {size: median(taken) for size, taken in by_size.items()} for name, by_size in times.items()}


if __name__ == "__main__":
    for name, by_size in seconds().items():
        figures = ", ".join(f"{taken * 1000:.2f} ms at {size:,}" for size, taken in by_size.items())
        print(f"{name}: {figures} entries; ratio {by_size[SIZES[1]] / by_size[SIZES[0]]:.2f}")
