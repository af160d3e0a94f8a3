"""What becomes of each kind of upload. Worker processes run these."""

from overpen.library import catalogue
from overpen.table import Table
from overpen.table.importing import import_file
from overpen.web.exchange import going_to
from overpen.web.library import LIBRARY
from overpen.web.views.html import render
from overpen.web.views.sent import Sent


def imported_html(sent: Sent, content: bytes) -> str:
    account = import_file(sent.text("file") or "", content, table=sent.text("table"))
    return render("parts/imported.html", report=account.report(in_full=True))


def restore_table(sent: Sent, content: bytes) -> dict[str, str]:
    return going_to("/table", {}, table=Table.from_export(content, sent.text("table"), LIBRARY).name)


def keep_mechs(sent: Sent, content: bytes) -> dict[str, str]:
    name = sent.text("file") or "The file"
    if not name.casefold().endswith(".zip"):
        return going_to("/mech", {"unit": catalogue.keep_unit(content, name).name})
    catalogue.keep_archive(content, name)
    return going_to("/mech", {})
