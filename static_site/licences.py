"""The licences of all that the site hands to a browser."""

import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from static_site.packages import PINS

_PYODIDE = """\
Pyodide is under the Mozilla Public License 2.0, whose text is at https://mozilla.org/MPL/2.0/.
Its source is at https://github.com/pyodide/pyodide. Here some of its Python is compiled to bytecode,
and nothing else is changed.

It is CPython, built with Emscripten (MIT licence) and with the libraries that CPython uses, whose
notices are at https://docs.python.org/3/license.html."""


def licences(project: Path, wheels: list[Path]) -> str:
    sections = [
        ("Overpen", (project / "LICENSE").read_text("utf-8")),
        (f"Pyodide {PINS['pyodide']['version']}", _PYODIDE),
        *_python(),
        *(section for wheel in wheels for section in _in_wheel(wheel)),
    ]
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n" for title, text in sections)


def _python() -> Iterator[tuple[str, str]]:
    """Pyodide's package leaves it out, so it is taken from the Python that builds the site."""
    library = Path(sysconfig.get_path("stdlib"))
    for file in (library / "LICENSE.txt", library.with_name("LICENSE.txt")):
        if file.is_file():
            yield "Python", file.read_text("utf-8")
            return


def _in_wheel(wheel: Path) -> Iterator[tuple[str, str]]:
    with ZipFile(wheel) as archive:
        for name in archive.namelist():
            if re.search(r"\.dist-info/.*LICEN[CS]E[^/]*$", name):
                yield " ".join(wheel.name.split("-")[:2]), archive.read(name).decode()
