"""What becomes of each kind of upload. Worker processes run these."""

from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from overpen.core.errors import InputError
from overpen.formats.mtf_folders import UnitReader, units_in
from overpen.library import catalogue
from overpen.library.catalogue import index
from overpen.library.home import home
from overpen.table import Table
from overpen.table.importing import import_file
from overpen.web.exchange import going_to
from overpen.web.shelf import SHELF
from overpen.web.views.html import render
from overpen.web.views.sent import Sent


def imported_html(sent: Sent, content: bytes) -> str:
    account = import_file(sent.text("file") or "", content, table=sent.text("table"))
    return render("parts/imported.html", report=account.report(in_full=True))


def restore_table(sent: Sent, content: bytes) -> dict[str, str]:
    return going_to("/table", {}, table=Table.from_export(content, sent.text("table"), SHELF).name)


def keep_mechs(sent: Sent, content: bytes) -> dict[str, str]:
    name = sent.text("file") or "The file"
    if not name.casefold().endswith(".zip"):
        return going_to("/mech", {"unit": catalogue.keep_unit(content, name).name})
    keep_archive(content, name)
    return going_to("/mech", {})


def keep_archive(data: bytes, file_name: str) -> None:
    """Keep a zip of `.mtf` files in the catalogue, in place of an earlier one of the same name."""
    with TemporaryDirectory() as folder, closing(UnitReader()) as reader:
        draft = Path(folder) / "The upload"
        draft.write_bytes(data)
        if all(isinstance(design, InputError) for _, design in reader.read_all(units_in(str(draft)))):
            raise InputError(f"There are no 'Mechs in {file_name}. A zip of .mtf files would do.")
    path = home() / "archives" / f"{sha256(file_name.casefold().encode()).hexdigest()[:16]}.zip"
    index.write(path, data)
    catalogue.add_source(path)
