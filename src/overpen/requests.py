"""The one request shape that `--json`, `batch` and the HTTP API share."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.answer import Answer, dice_for, resolve
from overpen.core.dice.rolled import LEAST_SEED, MOST_SEED, RollNeeded
from overpen.core.errors import InputError, OverpenError
from overpen.core.fight import ROLES, Roles
from overpen.core.form import Values
from overpen.core.names import unknown
from overpen.core.shelf import Shelf
from overpen.core.values import from_json, to_json
from overpen.games import find_action

# One roll at the command line does not wait for the odds or the tables to be imported.
if TYPE_CHECKING:
    from overpen.core.dice.budget import Budget
    from overpen.core.odds.offers import Offer
    from overpen.core.odds.query import Query
    from overpen.core.odds.result import Odds
    from overpen.lab.comparison import Comparison
    from overpen.table import Table

Shape = TypeVar("Shape", bound=Struct)


class Request(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Resolve an action; or, with `odds` or `until`, give its odds."""

    action: str
    input: dict[str, Any] = {}
    rolls: dict[str, Any] | None = None
    seed: Annotated[int, Meta(ge=LEAST_SEED, le=MOST_SEED)] | None = None
    ask: bool = False
    odds: str | None = None
    repeat: int = 1
    until: dict[str, Any] | str | None = None
    listed: int | None = None
    long_fractions: bool = False
    table: str | None = None
    shooter: str | None = None
    target: str | None = None
    targets: list[str] | None = None
    cover: str | None = None
    revision: int | None = None
    id: Any = None

    @property
    def wants_odds(self) -> bool:
        return self.odds is not None or self.until is not None

    @property
    def at_table(self) -> bool:
        """Whether it names a table, or a piece or revision of the current one."""
        named = (self.table, self.shooter, self.target, self.targets, self.cover, self.revision)
        return any(name is not None for name in named)

    @property
    def roles(self) -> Roles:
        if self.target is not None and self.targets is not None:
            raise InputError("Give either a target or a list of targets, not both.", "targets")
        return Roles(
            self.shooter, tuple(self.targets or ()) if self.target is None else (self.target,), self.cover
        )

    @property
    def writes(self) -> bool:
        """Whether answering it may change a table."""
        return self.at_table and not self.wants_odds

    def query(self, budget: "Budget") -> "Query":
        from overpen.core.odds.query import Query

        return Query(
            of=self.odds,
            repeat=self.repeat,
            until=self.until,
            listed=self.listed,
            seed=self.seed,
            budget=budget,
        )


class CompareRequest(Request, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Give the odds for every combination of `vary`, and name the cell with the `most` or the `least`."""

    vary: dict[str, list[Any] | str]
    most: str | None = None
    least: str | None = None

    @property
    def at_table(self) -> bool:
        inputs = find_action(self.action).form.fields
        return super().at_table or any(role in self.vary and role not in inputs for role in ROLES)

    @property
    def writes(self) -> bool:
        return False


def _table(request: Request, shelf: Shelf) -> "Table":
    from overpen.table import Table

    return Table(request.table, shelf)


def pinned(request: Request, shelf: Shelf) -> Request:
    """The request, tied to its table as that is now, so that it can be sent again with more dice."""
    if not request.at_table:
        return request
    table = _table(request, shelf)
    revision = table.revision() if request.revision is None else request.revision
    return replace(request, table=table.name, revision=revision)


def play(request: Request, shelf: Shelf) -> Answer[Any]:
    """Resolve the action once. Raises RollNeeded if the request asks for its dice and one is missing."""
    if request.repeat != 1:
        raise InputError("repeat is for odds: name a result field in odds too.", "repeat")
    action = find_action(request.action)
    dice: dict[str, Any] = {"rolls": request.rolls, "seed": request.seed, "ask": request.ask}
    if not request.at_table:
        return resolve(action, request.input, shelf, **dice)
    return _table(request, shelf).play(
        action, request.roles, request.input, revision=request.revision, **dice
    )


def weigh(request: Request, shelf: Shelf, budget: "Budget") -> tuple[dict[str, object], "Odds"]:
    """The inputs as they were read, and the odds that the request asks for."""
    from overpen.core.odds.query import Calculator

    if request.rolls or request.ask:
        raise InputError("Odds cover every roll, so they take no typed dice.", "rolls")
    calculator = Calculator(find_action(request.action), request.query(budget))
    echo, inputs, warnings = _reader(request, shelf, for_odds=True)(request.input)
    return dict(echo), calculator.odds(inputs, warnings)


def _reader(
    request: Request, shelf: Shelf, *, for_odds: bool = False
) -> Callable[[Values], tuple[Values, Any, tuple[str, ...]]]:
    """Gives the echo, the inputs and the warnings for some values, at the request's table if it has one."""
    action = find_action(request.action)
    fight = _table(request, shelf).fight(request.revision) if request.at_table else None

    def read(given: Values) -> tuple[Values, Any, tuple[str, ...]]:
        if fight is None:
            inputs = action.form.fill(given, shelf)
            return action.form.echo(given, inputs), inputs, ()
        from overpen.fight import declare

        move = declare(fight, action, request.roles, given, shelf, for_odds=for_odds)
        return move.echo, move.inputs, move.warnings

    return read


def offered(request: Request, needed: RollNeeded, shelf: Shelf) -> list["Offer"]:
    """What can still be chosen before the roll that is needed, by sending the request again with it."""
    from overpen.core.odds.offers import offers

    action, read = find_action(request.action), _reader(request, shelf)
    _, inputs, _ = read(request.input)
    open_now = action.offers(inputs, needed.roll, needed.who)
    choices = [choice for choice in open_now if request.input.get(choice.input) is None]
    dice, _ = dice_for(action, inputs, request.rolls or {}, request.seed, ask=True)
    if choices:
        with suppress(RollNeeded):
            dice.run(action.rule, inputs)
    # Without a seed, dice that were left to us would fall differently when the request came again.
    if request.seed is None and not all(roll.typed for roll in dice.rolls):
        return []
    made = [roll for roll in dice.rolls if roll.who in (None, needed.who)]
    return list(offers(action, choices, made, lambda name, count: read(request.input | {name: count})[1]))


def odds_json(request: Request, echo: Mapping[str, object], odds: "Odds") -> dict[str, Any]:
    return {"action": request.action, "input": to_json(echo), **odds.to_json(request.long_fractions)}


def answer(request: Request, shelf: Shelf, budget: "Budget") -> dict[str, Any]:
    """The JSON answer to a request. Raises OverpenError if it will not do."""
    if request.wants_odds:
        return odds_json(request, *weigh(request, shelf, budget))
    request = pinned(request, shelf) if request.ask else request
    try:
        return play(request, shelf).to_json()
    except RollNeeded as needed:
        needs = {"roll": needed.roll, "dice": needed.dice, "tn": needed.tn}
        pin = {"table": request.table, "revision": request.revision} if request.at_table else {}
        choices = [offer.to_json() for offer in offered(request, needed, shelf)]
        more = {"offers": choices} if choices else {}
        return {"needs": needs, "prompt": needed.prompt, "steps": to_json(needed.steps), **more, **pin}


def compare(
    request: CompareRequest,
    shelf: Shelf,
    budget: "Budget",
    progress: Callable[[int, int], None] | None = None,
) -> "Comparison":
    """The odds for every combination of the request's varied inputs."""
    from overpen.lab.sweep import sweep

    action, query = find_action(request.action), request.query(budget)
    aim = {"most": request.most, "least": request.least}
    at = (_table(request, shelf).fight(request.revision), request.roles) if request.at_table else None
    return sweep(action, request.input, request.vary, shelf, query, **aim, at=at, progress=progress)


def read_json(text: bytes, most: int = limits.REQUEST_BYTES) -> object:
    if len(text) > most:
        raise InputError(f"A request may be at most {most:,} bytes.")
    try:
        return msgspec.json.decode(text.removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"This is not a JSON request: {error}.") from None


def read_request(data: object, kind: type[Shape]) -> Shape:
    if not isinstance(data, Mapping):
        raise InputError('A request is an object, such as {"action": "cs.hack", "input": {...}}.')
    for key in data:
        if key not in kind.__struct_fields__:
            raise unknown("request key", key, kind.__struct_fields__, key)
    return from_json(data, kind)


def respond(text: bytes, shelf: Shelf, budget: "Budget") -> dict[str, Any]:
    """The answer or the error for one request as it arrived, with its `id` if it had one."""
    data: object = None
    try:
        data = read_json(text)
        response = answer(read_request(data, Request), shelf, budget)
    except OverpenError as error:
        response = error.to_json()
    return {"id": data["id"], **response} if isinstance(data, Mapping) and "id" in data else response
