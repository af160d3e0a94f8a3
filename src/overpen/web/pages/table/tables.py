"""Whole tables: starting, saving, opening and deleting them."""

from overpen.table import Table, forces
from overpen.web.calls import Call, Reply, download, going_to
from overpen.web.library import LIBRARY
from overpen.web.pages.table.play import table_in
from overpen.web.routes import Routes

ROUTES = Routes()


@ROUTES.post("/table/new")
def new(call: Call) -> dict[str, str]:
    params = call.params
    fight = params.text("fight")
    table = Table.start(fight, shelf=LIBRARY) if fight else Table.create(params.required("table"), LIBRARY)
    return going_to("/table", table=table.name)


@ROUTES.post("/table/delete")
def delete(call: Call) -> dict[str, str]:
    table_in(call.params).delete()
    return going_to("/table")


@ROUTES.get("/table/export")
def export(call: Call) -> Reply:
    table = table_in(call.params)
    return download(table.export().encode(), f"{table.name}.json", "application/json")


@ROUTES.get("/table/unit-list")
def unit_list(call: Call) -> Reply:
    params = call.params
    table, team = table_in(params), params.text("team")
    text, _ = forces.unit_list(table.fight(), team)
    return download(text.encode(), f"{team or table.name}.mul", "application/xml")


@ROUTES.get("/table/markdown")
def markdown(call: Call) -> Reply:
    table = table_in(call.params)
    return download(table.markdown().encode(), f"{table.name}.md", "text/markdown")
