"""Whole tables: starting, saving, opening and deleting them, and importing files."""

from litestar import Response, get

from overpen.table import Table, forces
from overpen.web.exchange import Call, download, going_to, in_address, posting, uploading
from overpen.web.library import LIBRARY
from overpen.web.pages.table import table_in
from overpen.web.uploads import imported_html, restore_table
from overpen.web.views.sent import Sent


@posting("/table/new")
def new(sent: Sent) -> dict[str, str]:
    fight = sent.text("fight")
    table = Table.start(fight, shelf=LIBRARY) if fight else Table.create(sent.needed("table"), LIBRARY)
    return going_to("/table", {}, table=table.name)


@posting("/table/delete")
def delete(sent: Sent) -> dict[str, str]:
    table_in(sent).delete()
    return going_to("/table", {})


@get("/table/export", sync_to_thread=True)
def export(request: Call) -> Response[bytes]:
    table = table_in(in_address(request))
    return download(table.export().encode(), f"{table.name}.json", "application/json")


@get("/table/unit-list", sync_to_thread=True)
def unit_list(request: Call) -> Response[bytes]:
    sent = in_address(request)
    table, team = table_in(sent), sent.text("team")
    text, _ = forces.unit_list(table.fight(), team)
    return download(text.encode(), f"{team or table.name}.mul", "application/xml")


@get("/table/markdown", sync_to_thread=True)
def markdown(request: Call) -> Response[bytes]:
    table = table_in(in_address(request))
    return download(table.markdown().encode(), f"{table.name}.md", "text/markdown")


ROUTES = [new, delete, export, unit_list, markdown]
ROUTES += [uploading("/table/restore", restore_table), uploading("/import", imported_html)]
