"""The shot that is being lined up at a table: who is in each seat, and the form for what they can do."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.games import find_action
from overpen.table import Seats, Table, View
from overpen.web.library import LIBRARY
from overpen.web.views.controls import Layout, lay_out
from overpen.web.views.sent import Sent


class Shot(Struct, frozen=True):
    action: Action[Any, Any]
    choices: list[str]
    layout: Layout


def seats_in(sent: Sent, view: View) -> Seats:
    """A piece that has left the table has left its seat."""
    names = {piece.name for piece in view.pieces}
    return Seats(**{seat: sent.text(seat) for seat in Seats.__struct_fields__ if sent.text(seat) in names})


def at_table(sent: Sent) -> dict[str, object]:
    """The keys that put a request at a table."""
    return {"table": sent.needed("table"), **{seat: sent.text(seat) for seat in Seats.__struct_fields__}}


def line_up(table: Table, seats: Seats, sent: Sent) -> Shot | None:
    """None while nobody is seated, or no action suits those who are."""
    choices = table.actions(seats) if any(asdict(seats).values()) else []
    if not choices:
        return None
    wanted = sent.text("action") or ""
    action = find_action(wanted if wanted in choices else choices[0])
    typed = sent.inputs if action.name == wanted else {}
    # One input, such as the weapon, can change what the pieces supply for others.
    following = {
        name: value for name, value in _drawn(table, action, typed, seats).items() if name not in typed
    }
    supplied = _drawn(table, action, {}, seats) | following
    return Shot(action, choices, lay_out(action.form, typed, LIBRARY, supplied))


def _drawn(table: Table, action: Action[Any, Any], typed: dict[str, str], seats: Seats) -> dict[str, object]:
    """The form is drawn whatever is wrong with it. Its odds then give the error."""
    try:
        return table.draw(action, typed, seats)
    except InputError:
        return {}
