"""The flags that name the pieces in a move."""

from collections.abc import Mapping
from typing import Any

import click

from overpen.core.action import Action
from overpen.core.fight import COVER


def revision_flag() -> click.Option:
    return click.Option(["--revision"], type=int, metavar="N", help="Refuse if the table has moved past N.")


def table_flags(action: Action[Any, Any]) -> list[click.Option]:
    covers = ["--through"] if COVER in action.form.fields else ["--through", "--cover"]
    return [
        click.Option(["--shooter"], metavar="PIECE", help="The piece that acts, at the current table."),
        click.Option(
            ["--target", "targets"],
            multiple=True,
            metavar="PIECE",
            help="The piece that it acts on. Repeat it for several.",
        ),
        click.Option([*covers, COVER], metavar="PIECE", help="The piece in the way; also --cover PIECE."),
        click.Option(["--table"], metavar="NAME", help="The table, if it is not the current one."),
        revision_flag(),
    ]


def request_for(
    action: Action[Any, Any], given: dict[str, object], roles: Mapping[str, Any]
) -> dict[str, Any]:
    """The start of a request, from an action's inputs and the values of its `table_flags`."""
    named = {role: value for role, value in roles.items() if value not in (None, ())}
    if named and COVER not in named and _names_a_piece(action, given):
        named[COVER] = given[COVER]
        given = {name: value for name, value in given.items() if name != COVER}
    return {"action": action.name, "input": given, **named}


def _names_a_piece(action: Action[Any, Any], given: Mapping[str, object]) -> bool:
    """Where an action's own `cover` is a number, a word in its place is a piece."""
    is_number = COVER in given and action.form.fields[COVER].kind in (int, float)
    return is_number and any(map(str.isalpha, str(given[COVER])))
