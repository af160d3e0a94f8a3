"""What a game declares to be played at a table: its pieces, how its actions use them, and its turn."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import count
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice.rolled import RolledDice
from overpen.core.dice.statistics import Statistic
from overpen.core.errors import InputError
from overpen.core.form import Form
from overpen.core.names import plain_dashes, unknown
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.shelf import Shelf

P = TypeVar("P", bound=Struct)
T = TypeVar("T", bound=Struct)
H = TypeVar("H", bound=Hashable)
R = TypeVar("R", bound=RuleSet)
Values = Mapping[str, Any]
"""Inputs by name, as people type them or as JSON has them."""


def name_key(name: str) -> str:
    """The names of tables and pieces match whatever their case, spacing and kind of dash."""
    return unicodedata.normalize("NFC", plain_dashes(" ".join(name.split())).casefold())


def free_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or the first of `name-2`, `name-3` and so on that is not taken."""
    keys = set(map(name_key, taken))
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(free for free in names if name_key(free) not in keys)


class Monitor(Struct, frozen=True):
    """A row of boxes that fills as a piece is hurt. `field` is the value that holds it, if one does."""

    label: str
    filled: int
    size: int
    field: str | None = None
    counts_down: bool = False
    """The players count what is left, as with a wall's rating, and not what is filled."""
    field_holds_left: bool = False
    """`field` holds what is left, and not what is filled."""


class Card(Struct, frozen=True):
    """A piece at a glance."""

    facts: tuple[tuple[str, object], ...] = ()
    monitors: tuple[Monitor, ...] = ()
    status: tuple[str, ...] = ()
    down: bool = False


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The rule set that a group plays one game by: a built-in name or a rule file's contents."""

    rules: str | dict[str, Any] | None = None
    switches: dict[str, Any] = {}


class Scene(Struct, frozen=True, kw_only=True):
    """The table as a game sees it, with the pieces that an action names. A change makes a new scene."""

    pieces: Mapping[str, Struct]
    turns: Mapping[str, Struct]
    house_rules: Mapping[str, HouseRules]
    shelf: Shelf
    shooter: str | None = None
    target: str | None = None
    cover: str | None = None
    weighing: bool = False
    """Only the odds are wanted, so nothing will be written back."""
    warnings: tuple[str, ...] = ()

    def called(self, name: object, field: str = "piece") -> str:
        """The name of the piece that someone typed as `name`."""
        for known in self.pieces:
            if name_key(known) == name_key(str(name)):
                return known
        error = unknown("piece", name, self.pieces, field)
        raise error if self.pieces else InputError(f"{error} The table is empty: add one first.", field)

    def piece(self, name: str | None, kind: type[P]) -> P | None:
        """The piece with this name, if there is one and it is of this kind."""
        piece = self.pieces.get(name or "")
        return piece if isinstance(piece, kind) else None

    def every(self, kind: type[P]) -> dict[str, P]:
        return {name: piece for name, piece in self.pieces.items() if isinstance(piece, kind)}

    def put(self, name: str, piece: Struct) -> Self:
        return replace(self, pieces={**self.pieces, name: piece})

    def change(self, name: str | None, **values: object) -> Self:
        """The scene with some values of a piece changed; the same scene if no piece is named."""
        return self if name is None else self.put(name, replace(self.pieces[name], **values))

    def without(self, name: str) -> Self:
        return replace(self, pieces={key: piece for key, piece in self.pieces.items() if key != name})

    def turn(self, clock: "Clock[T]") -> T:
        turn = self.turns.get(clock.game)
        return turn if isinstance(turn, clock.type) else clock.type()

    def at(self, clock: "Clock[T]", turn: T) -> Self:
        return replace(self, turns={**self.turns, clock.game: turn})

    def rules(self, game: str, rulebook: RuleBook[R]) -> R:
        """The group's rule set for a game, with its switches thrown."""
        kept = self.house_rules.get(game, HouseRules())
        rules = rulebook.find(kept.rules, self.shelf)
        switches = {name: rulebook.switches[name] for name in kept.switches if name in rulebook.switches}
        thrown = {
            name: field.read(kept.switches[name], rules, self.shelf) for name, field in switches.items()
        }
        return replace(rules, **thrown)

    def warned(self, warning: str) -> Self:
        return replace(self, warnings=(*self.warnings, warning))


class Kind(Struct, Generic[P], frozen=True, kw_only=True, eq=False, dict=True):
    """A kind of piece. Its type's inputs are its flags, its form, and what is stored."""

    name: str
    summary: str
    type: type[P]
    card: Callable[[P], Card]
    example: Values
    clock: str | None = None
    """The game whose turn it takes part in."""
    read: Callable[[Values, P | None, Scene], Values] | None = None
    """Turns what was typed for a new piece, or for this one, into the values to store."""
    completed: Callable[[P, Scene], P] | None = None
    """Fills in what follows from the values given, and refuses those that do not go together."""
    placed: Callable[[Scene, str], Scene] | None = None
    """What else happens when such a piece is added."""

    @cached_property
    def form(self) -> Form[P]:
        return Form(self.type, None, ())


class Play(Struct, frozen=True, kw_only=True):
    """How an action uses pieces. Each seat lists the kinds that can take it."""

    draw: Callable[[Scene, Values], Values]
    """The inputs that the pieces supply, knowing those given outright. Names it lacks are dropped."""
    settle: Callable[[Scene, Any, Any], Scene] = lambda scene, _, __: scene
    """The scene after the action, from its inputs and its result."""
    read: Callable[[Scene, Values], Values] = lambda _, given: given
    """What the inputs that were given outright mean for these pieces, such as a weapon that one carries."""
    check: Callable[[Scene, Any], Scene] = lambda scene, _: scene
    """Refuses, or warns of, inputs that the pieces cannot meet. It runs before any dice are asked for."""
    shooters: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()

    @property
    def takers(self) -> dict[str, tuple[str, ...]]:
        return {"shooter": self.shooters, "target": self.targets, "cover": self.covers}


class TurnDice(RolledDice):
    """Dice whose rolls bear the name of the piece that makes them, so that each can be typed or asked for."""

    _piece = ""

    def of(self, piece: str) -> Self:
        self._piece = piece
        return self

    def roll(self, name: str, statistic: Statistic[H]) -> H:
        return super().roll(self._piece or name, statistic)


class Clock(Struct, Generic[T], frozen=True, kw_only=True, eq=False, dict=True):
    """How a game's turn passes. A turn is a struct of inputs, all with defaults."""

    game: str
    type: type[T]
    advance: Callable[[TurnDice, Scene], Scene]
    """Moves on by one step."""
    describe: Callable[[Scene], str]
    order: Callable[[Scene], tuple[str, ...]] = lambda _: ()
    """Who is still to act, starting with whoever acts now."""
    names: tuple[str, ...] = ()
    """The turn's values that hold a piece's name, or several."""

    @cached_property
    def form(self) -> Form[T]:
        return Form(self.type, None, ())
