"""A fight, and what a game declares to take part in one: its kinds of piece, its plays and its turn."""

from collections.abc import Callable, Iterable
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, Self, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.form import Form, Values
from overpen.core.names import unknown
from overpen.core.pieces import Card, Piece, name_key
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap

P = TypeVar("P", bound=Piece)
T = TypeVar("T", bound=Struct)
R = TypeVar("R", bound=RuleSet)
In = TypeVar("In")
Out = TypeVar("Out")

SHOOTER, TARGET, COVER = ROLES = ("shooter", "target", "cover")
"""What a request calls the actor, a target and the cover."""


class GroupRules(Struct, frozen=True, eq=False):
    """What a group plays one game by."""

    rule_set: RuleSet
    """With its switches thrown."""
    settings: Values
    """The `rules` and the switches, as a request would give them."""
    fault: str | None = None
    """Why the rule set cannot be played as it was kept, as when its file is missing."""


class Fight(Struct, frozen=True, kw_only=True):
    """The pieces, each game's turn, and the group's rules. A change makes a new fight."""

    pieces: FrozenMap[str, Piece] = FrozenMap()
    turns: FrozenMap[str, Struct] = FrozenMap()
    group_rules: FrozenMap[str, GroupRules] = FrozenMap()

    def called(self, name: object, field: str = "piece") -> str:
        """The name of the piece that someone typed as `name`."""
        if isinstance(name, str) and name in self.pieces:
            return name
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

    def put(self, name: str, piece: Piece) -> Self:
        # In order of name, so that a seed gives the same rolls however the pieces were added.
        pieces = (self.pieces | {name: piece}).items()
        return replace(self, pieces=FrozenMap(pieces if name in self.pieces else sorted(pieces)))

    def change(self, name: str | None, **values: object) -> Self:
        """The fight with some values of a piece changed; the same fight if no piece is named."""
        return self if name is None else self.put(name, replace(self.pieces[name], **values))

    def without(self, name: str) -> Self:
        return replace(self, pieces=FrozenMap(item for item in self.pieces.items() if item[0] != name))

    def turn(self, clock: "Clock[T]") -> T:
        turn = self.turns.get(clock.game)
        return turn if isinstance(turn, clock.type) else clock.type()

    def with_turn(self, clock: "Clock[T]", turn: T) -> Self:
        return replace(self, turns=FrozenMap(self.turns | {clock.game: turn}))

    def rules(self, game: str, rulebook: RuleBook[R]) -> R:
        """The group's rule set for a game, with its switches thrown."""
        kept = self.group_rules.get(game)
        return kept.rule_set if kept and isinstance(kept.rule_set, rulebook.kind) else rulebook.built_in()


class Roles(Struct, frozen=True):
    """The names of the pieces in a move: who acts, on whom, and what is in the way."""

    actor: str | None = None
    targets: tuple[str, ...] = ()
    cover: str | None = None

    @property
    def target(self) -> str | None:
        """The first target."""
        return self.targets[0] if self.targets else None

    @property
    def taken(self) -> list[tuple[str, str]]:
        """Each role that is filled, with its piece."""
        listed = [(SHOOTER, self.actor), *((TARGET, name) for name in self.targets), (COVER, self.cover)]
        return [(role, name) for role, name in listed if name is not None]

    def with_piece(self, role: str, name: str) -> Self:
        if role == TARGET:
            return replace(self, targets=(name,))
        return replace(self, actor=name) if role == SHOOTER else replace(self, cover=name)


class Play(Struct, Generic[In, Out], frozen=True, kw_only=True):
    """How an action is played in a fight. Each role lists the kinds of piece that can take it."""

    actors: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    several_targets: bool = False
    befalls: bool = False
    """It happens to its target, as a heat check does, and needs nobody to do it."""
    draw: Callable[[Fight, Roles, Values], Values]
    """The inputs that the pieces supply, knowing those that were given outright, which override them."""
    check: Callable[[Fight, Roles, In], Iterable[str] | None] = lambda *_: None
    """Raises InputError to refuse the move, and may yield warnings. It runs before any dice are rolled."""
    explain: Callable[[Dice, Fight, Roles, Values, In], None] = lambda *_: None
    """Adds to the working what was drawn or counted, knowing what was given outright. It rolls nothing."""
    settle: Callable[[Fight, Roles, In, Out], Fight] | None = None
    """The fight after the move. Without it, the action is only a look, and is not logged."""
    afterwards: Callable[[Fight, Fight], Iterable[str]] = lambda *_: ()
    """Warnings about what the move has done, from the fight before it and the fight after."""
    for_report: Callable[[Roles, In], Values] = lambda *_: {}
    """Inputs to change before the outcome is put in words, so that it names the pieces."""
    choices: Callable[[Fight, Roles], Iterable[Values]] = lambda *_: [{}]
    """The ways to make the move that are worth listing, each as the inputs to give outright."""
    due: Callable[[Fight, Roles], bool] = lambda *_: False
    """The turn calls for it now, so it is the first to be offered. Some roles may still be empty."""
    read: Callable[[Fight, Roles, Values, Shelf], Values] = lambda _fight, _roles, typed, _shelf: typed
    """What typed inputs mean for these pieces, such as the name of a weapon that the actor carries."""
    for_odds: Values = {}
    """Inputs that stand in for passing the turn, which does not happen between the attempts of odds."""


def play_in(module: str, name: str) -> Play[Any, Any]:
    """A play whose module is imported when it is first used, which away from a table is never."""
    return cast("Play[Any, Any]", _PlayToImport(module, name))


class _PlayToImport:
    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    def __getattr__(self, field: str) -> object:
        if field not in Play.__struct_fields__:
            raise AttributeError(field)
        setattr(self, field, value := getattr(getattr(import_module(self._module), self._name), field))
        return value


class Kind(Struct, Generic[P], frozen=True, kw_only=True, eq=False, dict=True):
    """A kind of piece."""

    type: type[P]
    summary: str
    card: Callable[[P, Fight], Card]
    example: Values
    clock: str | None = None
    """The game whose turn it takes part in."""
    takes_turns: Callable[[P], bool] = lambda _: True
    read: Callable[[Values, P | None, Fight, Shelf], Values] = lambda typed, *_: typed
    """What the values that were typed for a new piece, or for this one, mean."""
    completed: Callable[[P, Fight], P] = lambda piece, _: piece
    """Fills in what follows from the values given, and refuses those that do not go together."""
    warns: Callable[[P, Values], Iterable[str]] = lambda *_: ()
    """What is odd about the completed piece, knowing what was typed."""
    fresh: Callable[[P], P] = lambda piece: piece
    """The piece as it was before the fight, which is how a copy of it arrives."""
    placed: Callable[[Fight, str], tuple[Fight, Iterable[str]]] = lambda fight, _: (fight, ())
    """What else happens when such a piece is added, with any warnings."""
    remade: Callable[[P, Fight, Fight], P] = lambda piece, *_: piece
    """The piece with the figures that it took from one fight's rule tables, as another's would give them."""
    restored: Callable[[P, Shelf], P] = lambda piece, _: piece
    """A stored piece, with what an earlier release did not store filled in from the shelf."""

    @property
    def name(self) -> str:
        return self.type.kind

    @cached_property
    def form(self) -> Form[P]:
        return Form(self.type, None, ())


class TurnDice(Dice):
    """Dice whose rolls bear the name of whoever makes them."""

    _who = _purpose = ""

    def of(self, who: str, purpose: str = "") -> Self:
        """The dice of a piece or team. With a `purpose`, each roll has its own name, as `Ember shutdown`."""
        self._who, self._purpose = who, purpose
        return self

    def _called(self, roll: str) -> str:
        return f"{self._who} {roll}" if self._purpose else self._who or roll


class Clock(Struct, Generic[T], frozen=True, kw_only=True, eq=False, dict=True):
    """How a game's turn passes. A turn is a struct of inputs, all with defaults."""

    game: str
    type: type[T]
    advance: Callable[[TurnDice, Fight], Fight]
    """Moves on to whatever comes next."""
    describe: Callable[[Fight], str]
    order: Callable[[Fight], tuple[str, ...]] = lambda _: ()
    """Who is still to act, starting with whoever acts now."""
    names: tuple[str, ...] = ()
    """The turn's values that hold a piece's name, or several."""
    rolls: tuple[str, ...] = ()
    """The kinds of roll that it makes, if a piece can make more than one."""
    edited: Callable[[Fight, Fight], Fight] = lambda _, after: after
    """What follows from setting the turn by hand, given the fight before and after."""
    together: bool = False
    """All who are in `order` act before the turn is passed, and not only the first."""
    gives_way: bool = False
    """Where another game keeps a turn too, this one's passes only when it is named."""

    @cached_property
    def form(self) -> Form[T]:
        return Form(self.type, None, ())
