"""What each game must provide so that the machine can play it, and what all the games share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from overpen.core.fight import Fight
from overpen.core.pieces import name_order
from overpen.core.report import percent
from overpen.fight import Move
from overpen.tactics.playout import Playout


class Advice(Struct, frozen=True):
    """A legal move, with what it is worth beside the piece's other moves, and why."""

    move: Move[Any, Any]
    score: float
    reason: str


class Figure(Struct, frozen=True):
    """A number that each fight gives. Its `path` is where a playtest's JSON has it."""

    path: tuple[str, ...]
    label: str
    chance: bool = False
    """It is 1 or 0, so its mean is a chance."""
    per: tuple[str, ...] = ()
    """The path of the figure that it is divided by, as salvage is by kills."""
    percent: bool = False
    """Its ratio is a per cent, and so at most 100."""


class GameTactics(ABC):
    """How one game's pieces choose their moves in one fight. It keeps what it has worked out."""

    def __init__(self, start: Fight, names: list[str]) -> None:
        self.start = start
        self.names = names
        """The pieces that belong to this game, in order of name."""

    @abstractmethod
    def advise(self, actor: str) -> list[Advice]:
        """The moves that are open to a piece in the `start` of the fight, in any order."""

    @abstractmethod
    def play_turn(self, playout: Playout) -> None:
        """Play to the end of the turn or of the fight, adding to `playout.down` whoever goes down."""

    def play_to_the_end(self, playout: Playout, turns: int) -> None:
        """Play a fight that has no other game in it, with any shortcut that gives the same fight."""
        play_turns([self], playout, turns)

    @abstractmethod
    def is_down(self, fight: Fight, name: str) -> bool: ...

    @abstractmethod
    def is_dead(self, playout: Playout, name: str) -> bool: ...

    def figures(self) -> Iterable[Figure]:
        """What the game reports besides who wins and who is down or dead."""
        return ()

    def measure(self, playout: Playout) -> Iterable[float]:
        """Those figures, for a fight that has ended."""
        return ()

    def warnings(self) -> Iterable[str]:
        """What the user may not expect of these pieces, such as one that can never attack."""
        return ()

    @abstractmethod
    def left_out(self) -> Iterable[str]:
        """Sentences on what a real fight has and this one has not."""


def play_turns(games: list[GameTactics], playout: Playout, turns: int) -> None:
    while playout.turn < turns and not playout.over:
        playout.start_turn()
        for game in games:
            if not playout.over:
                game.play_turn(playout)


def opponents(fight: Fight, actor: str) -> list[str]:
    """The other teams' pieces, down or not. Pieces with no team count too, unless there are two sides."""
    own = fight.pieces[actor].team
    others = sorted(fight.pieces.keys() - {actor}, key=name_order)
    hostile = [name for name in others if fight.pieces[name].team not in (None, own)]
    teamless = [name for name in others if fight.pieces[name].team is None]
    return hostile if hostile and own else [*hostile, *teamless]


def as_percent(chance: float) -> str:
    """A whole per cent, for a sentence. A sum of floats may miss 0 or 1 by a hair."""
    return percent(round(chance, 12), places=0).replace("<", "under ").replace(">", "over ")
