"""A move that was taken back, lined up again with any real dice that were entered for it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.answer import faces_by_name
from overpen.core.dice.rolled import Roll
from overpen.core.errors import OverpenError
from overpen.core.form import Values
from overpen.fight import Fight, Roles, declare
from overpen.table import Entry
from overpen.table.entries import move_made
from overpen.web.forms.dice import DiceSoFar, Entered
from overpen.web.library import LIBRARY
from overpen.web.pages.table.draft import Draft
from overpen.web.pages.table.preview import draft_of_entry


def draft_to_amend(fight: Fight, undone: Entry | None) -> Draft | None:
    draft = draft_of_entry(fight, undone)
    if undone and draft and (action := draft.chosen):
        given = {name: value for name, value in (undone.input or {}).items() if name in undone.given}
        with suppress(OverpenError):
            move = declare(fight, action, draft.roles, given, LIBRARY)
            rolls = move_made(fight, move, undone.rolls or {}, undone.seed, ask=False)[0].rolls
            by_the_seed = move_made(fight, move, {}, undone.seed, ask=False)[0].rolls
            if faces_by_name(rolls) != faces_by_name(by_the_seed):
                entered = tuple(_as_entered(fight, action, draft.roles, given, rolls))
                chosen = (each.name.partition(".")[0] for each in entered if each.is_pool)
                return replace(draft.without(chosen), so_far=DiceSoFar(ask=True, entered=entered))
    return draft


def _as_entered(
    fight: Fight, action: Action[Any, Any], roles: Roles, given: Values, rolls: Sequence[Roll]
) -> Iterator[Entered]:
    """Each roll, after any pool dice that were spent where they are offered."""
    tables = {name: rows for name, rows in given.items() if isinstance(rows, Mapping)}
    plain = {name: value for name, value in given.items() if name not in tables}
    spent = plain | {f"{name}.{key}": row for name, rows in tables.items() for key, row in rows.items()}
    # A further target's pool is a row of a table, and is offered only while that row is not given.
    inputs = declare(fight, action, roles, plain, LIBRARY).inputs
    for roll in rolls:
        for choice in action.offers(inputs, roll.name, roll.who):
            if choice.input in spent:
                yield Entered.pool(choice.input, spent.pop(choice.input))
        yield Entered(roll.name, str(roll), roll.who)
