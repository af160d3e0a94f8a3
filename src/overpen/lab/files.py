"""Writing a comparison to a spreadsheet or a picture."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from overpen.core.errors import InputError
from overpen.core.names import either
from overpen.formats.spreadsheet import SUFFIXES, file_bytes
from overpen.library.files import user_path, write_file

if TYPE_CHECKING:
    from overpen.lab.comparison import Comparison

ENDINGS = {"csv": SUFFIXES, "chart": (".svg", ".png")}
REPORT_ENDINGS = {"out": (".html", ".htm"), **ENDINGS}


def check_destination(
    path: Path, kind: str | None = None, kinds: Mapping[str, tuple[str, ...]] = ENDINGS
) -> Path:
    """Refuse a path that cannot be written before the work is done, and not after."""
    endings = kinds[kind] if kind else sum(kinds.values(), ())
    if path.suffix.lower() not in endings:
        raise InputError(f"The name of {path} should end in {either(endings)}.", kind)
    path = user_path(path)
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.", kind)
    return path


def save(comparison: "Comparison", path: Path) -> None:
    """Write the table or the chart, as the file's name asks."""
    ending = check_destination(path).suffix.lower()
    if ending in ENDINGS["chart"]:
        from overpen.lab.drawing import picture
        from overpen.lab.plots import chart

        write_file(path, picture(chart(comparison), "svg" if ending == ".svg" else "png"), field="chart")
    else:
        write_file(path, file_bytes(path.name, {"Comparison": list(comparison.rows())}), field="csv")
