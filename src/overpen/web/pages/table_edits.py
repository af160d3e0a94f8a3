"""What the game master does to a table by hand. Each editor is a dialog, and each change answers in words."""

from overpen.core.names import unknown
from overpen.games import find_clock, find_kind
from overpen.games.battletech.table.piece import MechPiece
from overpen.table import Logged, kinds
from overpen.web.exchange import Call, Reply, page
from overpen.web.pages.table import table_in
from overpen.web.routes import Routes
from overpen.web.views import log
from overpen.web.views.advice import in_words
from overpen.web.views.editors import Editor
from overpen.web.views.record_sheet import section, section_edit
from overpen.web.views.rules_editor import rules_dialog, rules_wanted
from overpen.web.views.sent import Sent

ROUTES = Routes()


def _changes(sent: Sent) -> dict[str, str | None]:
    """The values that were changed in an editor. One that was emptied goes back to its default."""
    return {name: sent.inputs.get(name) for name in sent.all("changed")}


def _told(logged: Logged) -> str:
    lines = ((log.line(entry), *map(in_words, entry.warnings)) for entry in logged.entries)
    return " ".join(line for each in lines for line in each)


@ROUTES.get("/table/add/editor")
def adding(call: Call) -> Reply:
    sent = call.sent
    fight = table_in(sent).fight()
    present = [piece.kind for piece in fight.pieces.values()] or ["character"]
    kind = find_kind(sent.text("kind") or max(present, key=present.count))
    layout = Editor(fight, kind.form, {}).layout()
    return page(call, "editors/add.html", kinds=kinds(), kind=kind, layout=layout)


@ROUTES.post("/table/add")
def add(call: Call) -> str:
    sent = call.sent
    kind, name = sent.needed("kind"), sent.text("piece") or ""
    return _told(table_in(sent).add(kind, name, sent.inputs, count=sent.number("count")))


@ROUTES.get("/table/set/editor")
def setting(call: Call) -> Reply:
    """All of a piece's values, or `only` those that were tapped on its card."""
    sent = call.sent
    fight = table_in(sent).fight()
    name = fight.called(sent.needed("piece"))
    form, only = find_kind(fight.pieces[name].kind).form, (sent.text("only") or "").replace(",", " ").split()
    layout = Editor(fight, form, form.values(fight.pieces[name])).layout(only)
    return page(call, "editors/piece.html", piece=name, layout=layout, whole=not only)


@ROUTES.post("/table/set")
def set_piece(call: Call) -> str:
    sent = call.sent
    return _told(table_in(sent).set(sent.needed("piece"), _changes(sent), whole=True))


@ROUTES.get("/table/location/editor")
def setting_location(call: Call) -> Reply:
    sent = call.sent
    fight = table_in(sent).fight()
    name = fight.called(sent.needed("piece"))
    it = section(fight, name, sent.needed("location"))
    return page(call, "editors/location.html", piece=name, it=it, tapped=sent.text("slot"))


@ROUTES.post("/table/location")
def set_location(call: Call) -> str:
    sent = call.sent
    table = table_in(sent)
    revision, fight = table.revision(), table.fight()
    code = section(fight, name := fight.called(sent.needed("piece")), sent.needed("location")).code
    values = section_edit(fight.every(MechPiece)[name], code, _changes(sent))
    return _told(table.set(name, values, revision=revision))


@ROUTES.post("/table/step")
def step(call: Call) -> str:
    """Counts on from the value as it is now, so that quick taps add up."""
    sent = call.sent
    table, name, field = table_in(sent), sent.needed("piece"), sent.needed("field")
    revision, piece = table.revision(), table.piece(name)
    numbers = {key: value for key, value in piece.values.items() if type(value) is int}
    if field not in numbers:
        raise unknown("number", field, numbers)
    by, is_a_tally = sent.number("by") or 0, find_kind(piece.kind).form.field(field).about.tally
    return _told(
        table.set(name, {field: f"{by:+}" if is_a_tally else numbers[field] + by}, revision=revision)
    )


@ROUTES.post("/table/remove")
def remove(call: Call) -> str:
    return _told(table_in(call.sent).remove(call.sent.needed("piece")))


@ROUTES.get("/table/turn/editor")
def setting_turn(call: Call) -> Reply:
    fight, clock = table_in(call.sent).fight(), find_clock(call.sent.needed("game"))
    layout = Editor(fight, clock.form, clock.form.values(fight.turn(clock))).layout()
    return page(call, "editors/turn.html", game=clock.game, layout=layout)


@ROUTES.post("/table/turn")
def set_turn(call: Call) -> str:
    sent = call.sent
    return _told(table_in(sent).set_turn(_changes(sent), sent.needed("game")))


@ROUTES.get("/table/rules/editor")
def choosing_rules(call: Call) -> Reply:
    return page(call, "editors/rules.html", games=list(rules_dialog(table_in(call.sent).fight(), call.sent)))


@ROUTES.post("/table/rules")
def keep_rules(call: Call) -> str:
    table = table_in(call.sent)
    return (
        _told(table.keep_all_rules(rules_wanted(table.fight(), call.sent))) or "The rules are as they were."
    )
