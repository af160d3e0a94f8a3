"""What the game master does to a table by hand. Each editor is a dialog, and each change answers in words."""

from overpen.core.names import unknown
from overpen.games import find_clock, find_kind
from overpen.games.battletech.table.piece import MechPiece
from overpen.table import Logged, kinds
from overpen.web.calls import Call, Reply, page
from overpen.web.forms.params import Params
from overpen.web.pages.table import log
from overpen.web.pages.table.piece_editor import Editor
from overpen.web.pages.table.play import table_in
from overpen.web.pages.table.record_sheet import section, section_edit
from overpen.web.pages.table.rules_editor import rules_dialog, rules_wanted
from overpen.web.routes import Routes
from overpen.web.wording import for_a_page

ROUTES = Routes()


def _changes(params: Params) -> dict[str, str | None]:
    """The values that were changed in an editor. One that was emptied goes back to its default."""
    return {name: params.inputs.get(name) for name in params.all("changed")}


def _in_words(logged: Logged) -> str:
    lines = ((log.line(entry), *map(for_a_page, entry.warnings)) for entry in logged.entries)
    return " ".join(line for each in lines for line in each)


@ROUTES.get("/table/add/editor")
def add_editor(call: Call) -> Reply:
    params = call.params
    fight = table_in(params).fight()
    present = [piece.kind for piece in fight.pieces.values()] or ["character"]
    kind = find_kind(params.text("kind") or max(present, key=present.count))
    layout = Editor(fight, kind.form, {}).layout()
    return page(call, "table/editors/add.html", kinds=kinds(), kind=kind, layout=layout)


@ROUTES.post("/table/add")
def add(call: Call) -> str:
    params = call.params
    kind, name = params.required("kind"), params.text("piece") or ""
    return _in_words(table_in(params).add(kind, name, params.inputs, count=params.number("count")))


@ROUTES.get("/table/set/editor")
def piece_editor(call: Call) -> Reply:
    """All of a piece's values, or `only` those that were tapped on its card."""
    params = call.params
    fight = table_in(params).fight()
    name = fight.called(params.required("piece"))
    form = find_kind(fight.pieces[name].kind).form
    only = (params.text("only") or "").replace(",", " ").split()
    layout = Editor(fight, form, form.values(fight.pieces[name])).layout(only)
    return page(call, "table/editors/piece.html", piece=name, layout=layout, whole=not only)


@ROUTES.post("/table/set")
def set_piece(call: Call) -> str:
    params = call.params
    return _in_words(table_in(params).set(params.required("piece"), _changes(params), whole=True))


@ROUTES.get("/table/location/editor")
def location_editor(call: Call) -> Reply:
    params = call.params
    fight = table_in(params).fight()
    name = fight.called(params.required("piece"))
    it = section(fight, name, params.required("location"))
    return page(call, "table/editors/location.html", piece=name, it=it, tapped=params.text("slot"))


@ROUTES.post("/table/location")
def set_location(call: Call) -> str:
    params = call.params
    table = table_in(params)
    revision, fight = table.revision(), table.fight()
    code = section(fight, name := fight.called(params.required("piece")), params.required("location")).code
    values = section_edit(fight.every(MechPiece)[name], code, _changes(params))
    return _in_words(table.set(name, values, revision=revision))


@ROUTES.post("/table/step")
def step(call: Call) -> str:
    """Counts on from the value as it is now, so that quick taps add up."""
    params = call.params
    table, name, field = table_in(params), params.required("piece"), params.required("field")
    revision, piece = table.revision(), table.piece(name)
    numbers = {key: value for key, value in piece.values.items() if type(value) is int}
    if field not in numbers:
        raise unknown("number", field, numbers)
    by, is_a_tally = params.number("by") or 0, find_kind(piece.kind).form.field(field).about.tally
    return _in_words(
        table.set(name, {field: f"{by:+}" if is_a_tally else numbers[field] + by}, revision=revision)
    )


@ROUTES.post("/table/remove")
def remove(call: Call) -> str:
    return _in_words(table_in(call.params).remove(call.params.required("piece")))


@ROUTES.get("/table/turn/editor")
def turn_editor(call: Call) -> Reply:
    fight, clock = table_in(call.params).fight(), find_clock(call.params.required("game"))
    layout = Editor(fight, clock.form, clock.form.values(fight.turn(clock))).layout()
    return page(call, "table/editors/turn.html", game=clock.game, layout=layout)


@ROUTES.post("/table/turn")
def set_turn(call: Call) -> str:
    params = call.params
    return _in_words(table_in(params).set_turn(_changes(params), params.required("game")))


@ROUTES.get("/table/rules/editor")
def rules_editor(call: Call) -> Reply:
    games = rules_dialog(table_in(call.params).fight(), call.params)
    return page(call, "table/editors/rules.html", games=list(games))


@ROUTES.post("/table/rules")
def keep_rules(call: Call) -> str:
    table = table_in(call.params)
    logged = table.keep_all_rules(rules_wanted(table.fight(), call.params))
    return _in_words(logged) or "The rules are as they were."
