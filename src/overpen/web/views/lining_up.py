"""The move that is being lined up at a table: who has each role, and the form for what they can do."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from overpen.core.action import Action
from overpen.core.errors import OverpenError
from overpen.core.fight import COVER, SHOOTER, TARGET
from overpen.core.form import Values
from overpen.core.report import label
from overpen.fight import Fight, Roles
from overpen.fight.moves import drawn
from overpen.fight.roles import play_of, suited
from overpen.web.library import LIBRARY
from overpen.web.views.controls import Layout, lay_out
from overpen.web.views.sent import Sent


class Shot(Struct, frozen=True):
    action: Action[Any, Any]
    choices: list[str]
    layout: Layout
    verb: str
    """The word on the button that plays it."""


def roles_in(sent: Sent, fight: Fight) -> Roles:
    """A piece that has left the table has no role."""
    actor, cover = (name if name in fight.pieces else None for name in map(sent.text, (SHOOTER, COVER)))
    return Roles(
        actor, tuple(name for name in dict.fromkeys(sent.all(TARGET)) if name in fight.pieces), cover
    )


def at_table(sent: Sent) -> dict[str, object]:
    """The keys that put a request at a table."""
    roles = {SHOOTER: sent.text(SHOOTER), "targets": sent.all(TARGET), COVER: sent.text(COVER)}
    return {"table": sent.needed("table"), **roles}


def line_up(fight: Fight, roles: Roles, sent: Sent) -> Shot | None:
    """None while nobody has a role, or no action suits those who have."""
    choices = {action.name: action for action in suited(fight, roles)} if roles.taken else {}
    if not choices:
        return None
    wanted = sent.text("action") or ""
    action = choices.get(wanted) or next(iter(choices.values()))
    typed = sent.inputs if action.name == wanted else {}
    # One input, such as the weapon, can change what the pieces supply for others.
    following = {
        name: value for name, value in _drawn(fight, action, roles, typed).items() if name not in typed
    }
    supplied = {**_drawn(fight, action, roles, {}), **following}
    is_the_usual_attack = (
        roles.target and action.name == next(iter(choices)) and not play_of(action).due(fight, roles)
    )
    verb = "Fire" if is_the_usual_attack else label(action.name.partition(".")[2])
    return Shot(action, list(choices), lay_out(action.form, typed, LIBRARY, supplied), verb)


def _drawn(fight: Fight, action: Action[Any, Any], roles: Roles, typed: Mapping[str, str]) -> Values:
    """The form is drawn whatever is wrong with it. Its odds then give the error."""
    try:
        return drawn(fight, action, roles, typed, LIBRARY)[1]
    except OverpenError:
        return {}
