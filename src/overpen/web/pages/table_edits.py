"""What the game master does to a table by hand. Each editor is a dialog, and each change answers in words."""

from typing import Any

from overpen.core.names import unknown
from overpen.core.shelf import RULES
from overpen.games import SECTIONS, find_clock, find_kind
from overpen.table import Logged, kinds
from overpen.table.house_rules import games_of, rule_form
from overpen.web.exchange import Call, Reply, page
from overpen.web.library import LIBRARY
from overpen.web.pages.table import table_in
from overpen.web.routes import Routes
from overpen.web.views.controls import as_edited, by_name, lay_out
from overpen.web.views.sent import Sent, all_as_typed

ROUTES = Routes()

_GAMES = ("shadowrun", "cs", "bt")


def _changes(sent: Sent) -> dict[str, str | None]:
    """The values that were changed in an editor. One that was emptied goes back to its default."""
    return {name: sent.inputs.get(name) for name in sent.all("changed")}


def _told(logged: Logged) -> str:
    return " ".join(line for entry in logged.entries for line in (entry.headline, *entry.warnings))


def _chosen(what: str, name: str, among: dict[str, Any]) -> Any:
    if name not in among:
        raise unknown(what, name, among)
    return among[name]


@ROUTES.get("/table/add/editor")
def adding(call: Call) -> Reply:
    sent = call.sent
    kind = find_kind(sent.text("kind") or kinds()[0].name)
    layout = lay_out(kind.form, {}, LIBRARY)
    return page(call, "editors/add.html", kinds=kinds(), kind=kind, layout=layout)


@ROUTES.post("/table/add")
def add(call: Call) -> str:
    sent = call.sent
    return _told(
        table_in(sent).add(
            sent.needed("kind"), sent.text("piece") or "", sent.inputs, count=sent.number("count")
        )
    )


@ROUTES.get("/table/set/editor")
def setting(call: Call) -> Reply:
    sent = call.sent
    piece = table_in(sent).piece(sent.needed("piece"))
    form = find_kind(piece.kind).form
    layout = lay_out(form, as_edited(form, piece.values, LIBRARY), LIBRARY, folded=True)
    return page(call, "editors/piece.html", piece=piece, layout=layout)


@ROUTES.post("/table/set")
def set_piece(call: Call) -> str:
    sent = call.sent
    table = table_in(sent)
    piece = table.piece(sent.needed("piece"))
    return _told(table.set(piece.name, _changes(sent), whole=find_kind(piece.kind).edited_whole))


@ROUTES.post("/table/step")
def step(call: Call) -> str:
    """Counts on from the value as it is now, so that quick taps add up."""
    sent = call.sent
    table, name, field = table_in(sent), sent.needed("piece"), sent.needed("field")
    revision, piece = table.revision(), table.piece(name)
    now = _chosen("number", field, {key: value for key, value in piece.values.items() if type(value) is int})
    by, is_a_tally = sent.number("by") or 0, find_kind(piece.kind).form.field(field).about.tally
    return _told(table.set(name, {field: f"{by:+}" if is_a_tally else now + by}, revision=revision))


@ROUTES.post("/table/remove")
def remove(call: Call) -> str:
    sent = call.sent
    return _told(table_in(sent).remove(sent.needed("piece")))


@ROUTES.get("/table/turn/editor")
def setting_turn(call: Call) -> Reply:
    sent = call.sent
    turn = _chosen("game", sent.needed("game"), {it.game: it for it in table_in(sent).view(0).turns})
    layout = lay_out(find_clock(turn.game).form, all_as_typed(turn.values), LIBRARY)
    return page(call, "editors/turn.html", game=turn.game, layout=layout)


@ROUTES.post("/table/turn")
def set_turn(call: Call) -> str:
    sent = call.sent
    return _told(table_in(sent).set_turn(_changes(sent), sent.needed("game")))


@ROUTES.get("/table/rules/editor")
def choosing_rules(call: Call) -> Reply:
    sent = call.sent
    table, games = table_in(sent), games_of(sent.text("game") or _GAMES[0])
    group_rules = table.fight().group_rules
    kept = group_rules.get(games[-1])
    settings = {name: by_name(value) for name, value in kept.settings.items()} if kept else {}
    game = SECTIONS[games[0]] if games[1:] else games[0]
    return page(
        call,
        "editors/rules.html",
        games=_GAMES,
        game=game,
        notes=table.view(0).notes,
        split=any(group_rules[other].settings != kept.settings for other in games) if kept else False,
        own_rules=settings.get(RULES) in LIBRARY.names(RULES),
        layout=lay_out(rule_form(game), all_as_typed(settings), LIBRARY),
    )


@ROUTES.post("/table/rules")
def keep_rules(call: Call) -> str:
    sent = call.sent
    return _told(table_in(sent).keep_rules(sent.needed("game"), _changes(sent)))
