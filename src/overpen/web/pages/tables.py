"""Whole tables: starting, saving, opening and deleting them, and importing files."""

from litestar import Response, get, post

from overpen.core import limits
from overpen.table import Table
from overpen.web.exchange import Call, body_of, download, html, in_address, posting, uploading
from overpen.web.pages.table import table_in
from overpen.web.shelf import SHELF
from overpen.web.uploads import imported_html
from overpen.web.views.sent import Sent, address


def _going_to(table: Table) -> dict[str, str]:
    return {"next": address("/table", {}, table=table.name)}


@posting("/table/new")
def new(sent: Sent) -> dict[str, str]:
    fight = sent.text("fight")
    return _going_to(Table.start(fight, shelf=SHELF) if fight else Table.create(sent.needed("table"), SHELF))


@uploading("/table/restore")
def restore(sent: Sent, content: bytes) -> dict[str, str]:
    return _going_to(Table.from_export(content, sent.text("table"), SHELF))


@post("/import")
async def import_upload(request: Call) -> Response[str]:
    content = await body_of(request, limits.WEB_UPLOAD_BYTES)
    return html(await request.app.state.lanes.long.run(imported_html, in_address(request), content))


@posting("/table/delete")
def delete(sent: Sent) -> dict[str, str]:
    table_in(sent).delete()
    return {"next": "/table"}


@get("/table/export", sync_to_thread=True)
def export(request: Call) -> Response[bytes]:
    table = table_in(in_address(request))
    return download(table.export().encode(), f"{table.name}.json", "application/json")


@get("/table/markdown", sync_to_thread=True)
def markdown(request: Call) -> Response[bytes]:
    table = table_in(in_address(request))
    return download(table.markdown().encode(), f"{table.name}.md", "text/markdown")


ROUTES = [new, restore, import_upload, delete, export, markdown]
