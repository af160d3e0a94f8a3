"""Whole tables: starting, saving, opening and deleting them."""

from overpen.table import Table, forces
from overpen.web.exchange import Call, Reply, download, going_to
from overpen.web.library import LIBRARY
from overpen.web.pages.table import table_in
from overpen.web.routes import Routes

ROUTES = Routes()


@ROUTES.post("/table/new")
def new(call: Call) -> dict[str, str]:
    sent = call.sent
    fight = sent.text("fight")
    table = Table.start(fight, shelf=LIBRARY) if fight else Table.create(sent.needed("table"), LIBRARY)
    return going_to("/table", {}, table=table.name)


@ROUTES.post("/table/delete")
def delete(call: Call) -> dict[str, str]:
    table_in(call.sent).delete()
    return going_to("/table", {})


@ROUTES.get("/table/export")
def export(call: Call) -> Reply:
    table = table_in(call.sent)
    return download(table.export().encode(), f"{table.name}.json", "application/json")


@ROUTES.get("/table/unit-list")
def unit_list(call: Call) -> Reply:
    sent = call.sent
    table, team = table_in(sent), sent.text("team")
    text, _ = forces.unit_list(table.fight(), team)
    return download(text.encode(), f"{team or table.name}.mul", "application/xml")


@ROUTES.get("/table/markdown")
def markdown(call: Call) -> Reply:
    table = table_in(call.sent)
    return download(table.markdown().encode(), f"{table.name}.md", "text/markdown")
