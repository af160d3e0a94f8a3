"""The bodies that the HTTP API takes, and the shapes of its answers for the OpenAPI document."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from overpen.core.dice.working import Step
from overpen.table import Entry
from overpen.table.ledger import Summary
from overpen.table.records import Change, HouseRules

Values = dict[str, Any]


class NewTable(Struct, frozen=True, forbid_unknown_fields=True):
    """An empty table with a `name`, one with a ready-made `fight` on it, or one from an `export`."""

    name: str | None = None
    fight: str | None = None
    export: Values | None = None


class Write(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A change that is refused if it gives a `revision` and the table has moved on from it."""

    revision: int | None = None


class AddPiece(Write, frozen=True, kw_only=True):
    kind: str
    name: str
    values: Values = {}
    count: int | None = None


class SetValues(Write, frozen=True, kw_only=True):
    """Values to set. A null puts one back to its default."""

    values: Values


class NextTurn(Write, frozen=True, kw_only=True):
    """Rolls go by the name of the piece that makes them."""

    game: str | None = None
    rolls: Values | None = None
    seed: int | None = None
    ask: bool = False


class Fault(Struct):
    message: str
    field: str | None


class Refusal(Struct):
    error: Fault


class InputInfo(Struct, frozen=True):
    name: str
    help: str
    required: bool
    default: Any
    choices: list[str]


class FormInfo(Struct, frozen=True):
    """An action, or a kind of piece."""

    name: str
    summary: str
    inputs: list[InputInfo]
    example: Values


class ActionInfo(FormInfo, frozen=True):
    rolls: list[str]
    results: list[str]


class Offer(Struct, frozen=True):
    actions: list[ActionInfo]
    kinds: list[FormInfo]
    fights: list[str]


class Answer(Struct, kw_only=True):
    """Its `input`, `seed` and `rolls` replay it. At a table it has `table`, `revision` and `changes`."""

    action: str
    input: Values
    seed: int | None
    rolls: Values
    result: Values
    headline: str
    steps: list[Step]
    warnings: list[str]
    table: str | UnsetType = UNSET
    revision: int | UnsetType = UNSET
    changes: list[Change] | UnsetType = UNSET


class Roll(Struct):
    roll: str
    dice: int
    tn: int | None


class Needs(Struct):
    """Send the request again with this roll added, or with one of the inputs that it `offers`."""

    needs: Roll
    prompt: str
    steps: list[Step]
    offers: list[Values] | UnsetType = UNSET


class Chance(Struct):
    value: Any
    p: float
    fraction: str | None
    interval: list[float] | UnsetType = UNSET


class Odds(Struct, kw_only=True):
    """An estimate has `trials` and `seed`. The odds of an `until` have `tail` and `never`."""

    action: str
    input: Values
    of: str
    exact: bool
    odds: list[Chance]
    mean: float | None
    mean_fraction: str | None
    warnings: list[str]
    assumptions: list[str]
    trials: int | UnsetType = UNSET
    seed: int | UnsetType = UNSET
    tail: float | UnsetType = UNSET
    never: float | UnsetType = UNSET


class Cell(Struct):
    input: Values
    odds: list[Chance]
    error: Fault | UnsetType = UNSET


class Comparison(Struct):
    action: str
    input: Values
    of: str
    exact: bool
    cells: list[Cell]
    best: list[Values]
    warnings: list[str]
    assumptions: list[str]


class Tables(Struct):
    tables: list[Summary]


class TableNow(Struct):
    name: str
    revision: int
    pieces: dict[str, Values]
    turns: dict[str, Values]
    rules: dict[str, HouseRules]
    notes: list[str]
    entries: int
    undone: int
    log: list[Entry]


class Log(Struct):
    log: list[Entry]


class Export(Struct):
    """A whole table. Post it back unchanged as a new table's `export`."""


class Deleted(Struct):
    deleted: str
