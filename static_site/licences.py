"""The licences of all that the site hands to a browser."""

import json
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from static_site.packages import PINS

_PYODIDE = """\
Pyodide's source is at https://github.com/pyodide/pyodide. Here some of its Python is compiled to bytecode,
and nothing else is changed. It is made of the parts below, and the text of each licence follows. It also has
SQLite, xz, zlib and bzip2 in it, whose licences ask for no notice in a compiled program. The notices of
Python's smaller parts are at https://docs.python.org/3/license.html."""
# What is compiled into Pyodide, with whose it is, by the SPDX name of its licence.
_PARTS = {
    "MPL-2.0": {"Pyodide": "the Pyodide contributors and Mozilla"},
    "Python-2.0.1": {"Python": "the Python Software Foundation"},
    "MIT": {
        "Emscripten": "the Emscripten authors",
        "musl": "Rich Felker and others",
        "libffi": "Anthony Green, Red Hat, Inc. and others",
        "Expat": "Thai Open Source Software Center Ltd, Clark Cooper and the Expat maintainers",
        "HACL*": "INRIA, CMU, Microsoft Corporation and the HACL* contributors",
    },
    "BSD-2-Clause": {"libmpdec": "Stefan Krah"},
    "BSD-3-Clause": {"Zstandard": "Meta Platforms, Inc. and affiliates"},
}
_BLANK_NOTICE = re.compile(r"^Copyright \(c\) <year>.*\n+", re.MULTILINE)


def licences(project: Path, wheels: list[Path], texts: Path) -> str:
    """`texts` is npm's package of the SPDX licence list."""
    sections = [
        ("Overpen", (project / "LICENSE").read_text("utf-8")),
        (f"Pyodide {PINS['pyodide']['version']}", _PYODIDE),
        *_in_pyodide(texts),
        *(section for wheel in wheels for section in _in_wheel(wheel)),
    ]
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n" for title, text in sections)


def _in_pyodide(texts: Path) -> Iterator[tuple[str, str]]:
    with tarfile.open(texts) as archive:
        for licence, parts in _PARTS.items():
            member = archive.extractfile(f"package/licenses/{licence}.json")
            assert member is not None
            notices = "".join(f"{part}: Copyright (c) {holder}\n" for part, holder in parts.items())
            yield ", ".join(parts), f"{notices}\n{_BLANK_NOTICE.sub('', json.load(member)['licenseText'])}"


def _in_wheel(wheel: Path) -> Iterator[tuple[str, str]]:
    with ZipFile(wheel) as archive:
        for name in archive.namelist():
            if re.search(r"\.dist-info/.*LICEN[CS]E[^/]*$", name):
                yield " ".join(wheel.name.split("-")[:2]), archive.read(name).decode()
