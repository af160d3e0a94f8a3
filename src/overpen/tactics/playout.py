"""One fight that is being played by machine: how it stands, who is down, and what it has cost."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.pieces import Focus, Piece
from overpen.fight import Move, edits, next_turn
from overpen.fight.moves import settled
from overpen.games import find_clock
from overpen.tactics.dice import NUMBERS, PlaytestDice, RecordedDice

Out = TypeVar("Out", bound=Struct)


class Playout:
    """Tactics change the fight only through these methods, so that a `RecordedPlayout` misses nothing."""

    def __init__(
        self, fight: Fight, teams: Mapping[str, str], down: Iterable[str], dice: PlaytestDice
    ) -> None:
        self.fight, self.dice = fight, dice
        self.teams = teams
        """The team of each piece that has one, in order of name."""
        self.down = set(down)
        self.fled: dict[str, Piece] = {}
        self.turn = 0
        """The turns that have been played, this one included."""
        self.ammunition: Counter[str] = Counter()
        self.counts: Counter[tuple[str, str]] = Counter()
        """By piece and kind, whatever else a game counts that its pieces do not show."""

    def start_turn(self) -> None:
        self.turn += 1
        self.dice.start_turn(self.turn)

    @property
    def standing(self) -> set[str]:
        """The teams that have a piece that is not down."""
        return {team for name, team in self.teams.items() if name not in self.down}

    @property
    def over(self) -> bool:
        return len(self.standing) < 2

    def piece(self, name: str) -> Piece:
        """As it is now, or as it was when it fled."""
        return self.fled.get(name) or self.fight.pieces[name]

    def is_fighting(self, name: str) -> bool:
        return name in self.teams and name not in self.down

    def enemies(self, name: str) -> list[str]:
        own = self.teams[name]
        return [other for other, team in self.teams.items() if team != own and other not in self.down]

    def focus(self, name: str, enemies: Sequence[str], health: Callable[[str], float]) -> str:
        """The target that a steady piece's focus picks from some enemies, who are in order of name."""
        focus: str = getattr(self.fight.pieces[name], "focus", Focus.FIRST)
        if focus in enemies:
            return focus
        if focus == Focus.WEAKEST:
            return min(enemies, key=health)
        if focus == Focus.RANDOM:
            return enemies[next(self.dice.luck_of(f"{name} focus")) * len(enemies) // NUMBERS]
        return enemies[0]

    def play(self, move: Move[Any, Out]) -> Out:
        result: Out = self.dice.for_move(move.roles.actor or "").run(move.action.rule, move.inputs)
        self.fight = settled(self.fight, move, result)
        return result

    def pass_turn(self, game: str) -> None:
        self.fight = next_turn(self.fight, self.dice, game)

    def set_turn(self, game: str, values: Values) -> None:
        self.fight = edits.change_turn(self.fight, find_clock(game), values)

    def flee(self, name: str) -> None:
        self.down.add(name)
        self.fled[name] = self.fight.pieces[name]
        self.fight = self.fight.without(name)


class MoveMade(Struct, frozen=True):
    action: str
    roles: Roles
    given: Values
    rolls: Values


class TurnPassed(Struct, frozen=True):
    game: str
    rolls: Values


class TurnSet(Struct, frozen=True):
    """The turn was set by hand, to follow a tie for initiative that the machine broke by lot."""

    game: str
    values: Values


class Fled(Struct, frozen=True):
    name: str


Event = MoveMade | TurnPassed | TurnSet | Fled


class RecordedPlayout(Playout):
    """A fight that is written down as it is played, with its dice."""

    dice: RecordedDice

    def __init__(
        self, fight: Fight, teams: Mapping[str, str], down: Iterable[str], dice: RecordedDice
    ) -> None:
        super().__init__(fight, teams, down, dice)
        self.events: list[Event] = []

    def play(self, move: Move[Any, Out]) -> Out:
        result = super().play(move)
        self.events.append(MoveMade(move.action.name, move.roles, move.given, self.dice.faces()))
        return result

    def pass_turn(self, game: str) -> None:
        super().pass_turn(game)
        self.events.append(TurnPassed(game, self.dice.faces()))

    def set_turn(self, game: str, values: Values) -> None:
        super().set_turn(game, values)
        self.events.append(TurnSet(game, values))

    def flee(self, name: str) -> None:
        super().flee(name)
        self.events.append(Fled(name))
