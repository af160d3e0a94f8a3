"""Importing an upload, in a form that a worker process can run."""

from overpen.table.importing import import_file
from overpen.web.views.html import render
from overpen.web.views.sent import Sent


def imported_html(sent: Sent, content: bytes) -> str:
    account = import_file(sent.text("file") or "", content, table=sent.text("table"))
    return render("parts/imported.html", report=account.report(in_full=True))
