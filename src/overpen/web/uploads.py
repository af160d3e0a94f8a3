"""Any file that is brought to a page: what it is, where it goes, and what to say of it."""

import re
from contextlib import suppress
from io import BytesIO
from pathlib import PureWindowsPath
from zipfile import BadZipFile, ZipFile

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.pieces import free_name
from overpen.core.report import Report, Sheet
from overpen.formats.mul import MECH
from overpen.formats.reading import DESIGN
from overpen.formats.text import base_name
from overpen.library import catalogue
from overpen.library.importing import keep_import, read_import
from overpen.library.kinds import CHARACTER
from overpen.table import Table, backup, exports, tables
from overpen.table.importing import import_file
from overpen.web.forms.params import address
from overpen.web.library import LIBRARY

_EXPORT = re.compile(rf'"format"\s*:\s*"{exports.FORMAT}"'.encode())
_DESIGNS = (".mtf", ".ssw")


class Uploaded(Struct, frozen=True):
    report: Report
    link: str
    address: str
    """Where to see what came."""


def bring(file: str, content: bytes, table: str | None = None, kind: str | None = None) -> Uploaded:
    """What can stand on a table goes on `table`, if there is one. The rest goes where it belongs."""
    file = base_name(file) or "The file"
    if backup.is_backup(content):
        report = Report(
            f"Restored the backup {file}.", tuple(("Done", line) for line in backup.restore(content))
        )
        return Uploaded(report, "See your tables", address("/table"))
    members = _members(content)
    if file.casefold().endswith(".zip") or any(name.endswith(_DESIGNS) for name in members):
        return _archive(file, content, members)
    if file.casefold().endswith(".py"):
        raise InputError(f"{file} is Python, which a page never runs. House rules in TOML would do.", "file")
    if _EXPORT.search(content.replace(b"\0", b"")):  # Which finds it in UTF-16 too.
        return _saved_table(file, content)
    return _imported(file, content, table, kind)


def _members(content: bytes) -> list[str]:
    with (
        suppress(BadZipFile, ValueError, NotImplementedError, EOFError),
        ZipFile(BytesIO(content)) as archive,
    ):
        return [name.casefold() for name in archive.namelist() if not name.endswith("/")]
    return []


def _archive(file: str, content: bytes, members: list[str]) -> Uploaded:
    if members and not any(name.endswith(_DESIGNS) for name in members):
        raise InputError(f"{file} has no .mtf files. Unpack it, and bring the files that are in it.", "file")
    source = catalogue.keep_archive(content, file)
    unread = words(" {:file|files} could not be read.", [len(source.failed)]) if source.failed else ""
    others = sum(not name.endswith(_DESIGNS) and "__macosx/" not in name for name in members)
    left_out = words("{:file|files} of other kinds than .mtf", [others])
    report = Report(
        words("Added {:'Mech|'Mechs} from {} to the catalogue.{}", [source.units, file, unread]),
        (("Left out", left_out),) if others else (),
        (Sheet("Skipped", ("File", "Reason"), tuple((it.file, it.reason) for it in source.failed)),),
    )
    return Uploaded(report, "Search the catalogue", address("/mech"))


def _saved_table(file: str, content: bytes) -> Uploaded:
    had = exports.read(content).name
    table = Table.from_export(content, _free(had), LIBRARY)
    renamed = f" You have a table called {had}, which is left as it is." * (table.name != had)
    return _on_table(Report(f"Opened {file} as the table {table.name}.{renamed}"), table.name)


def _free(name: str) -> str:
    return free_name(name[: limits.TEXT_CHARACTERS - 6], (table.name for table in tables()))


def _on_table(report: Report, table: str) -> Uploaded:
    return Uploaded(report, f"Go to the table {table}", address("/table", table=table))


def _imported(file: str, content: bytes, table: str | None, kind: str | None) -> Uploaded:
    parsed = read_import(file, content, kind=kind)
    if parsed.things(MECH):  # A unit list's damage and pilots are kept only on a table.
        table = table or _free(PureWindowsPath(file).stem.strip() or "Unit list")
    if table and any(map(parsed.things, (MECH, DESIGN, CHARACTER))):
        return _on_table(import_file(file, content, table=table).report(in_full=True), table)
    report = keep_import(file, content, parsed).report(in_full=True)
    if designs := parsed.things(DESIGN):
        return Uploaded(report, "See its record sheet", address("/mech", {"unit": designs[0].name}))
    if parsed.found:
        use = "Add a piece offers it" if parsed.things(CHARACTER) else "Every form offers it by name"
        report = replace(report, facts=(*report.facts, ("Now", f"{use}, at any table.")))
    return Uploaded(report, "See all that you have brought", address("/files"))
