"""Passing the turn, by whichever game's pieces are in the fight."""

from collections.abc import Hashable
from typing import Any, TypeVar

from overpen.core.dice.rolled import RolledDice, RollNeeded
from overpen.core.dice.statistics import Statistic
from overpen.core.errors import InputError
from overpen.core.fight import Clock, Fight, TurnDice
from overpen.core.names import either
from overpen.core.shelf import RULES
from overpen.games import CLOCKS, find_clock, find_kind

T = TypeVar("T", bound=Hashable)


class RolledTurnDice(TurnDice, RolledDice):
    """The dice that pass a turn at a table, where each roll can be typed or asked for by its name."""

    def roll(self, name: str, statistic: Statistic[T]) -> T:
        name = self._called(name)
        if not self._purpose:
            return super().roll(name, statistic)
        # Dice that were typed under a bare name serve its rolls in the order in which they come.
        if statistic.dice and not self._typed.get(name) and (waiting := self._typed.get(self._who)):
            self._typed[name] = [waiting.pop()]
        try:
            return super().roll(name, statistic)
        except RollNeeded as needed:
            needed.prompt += f", {self._purpose}"
            raise


def clocks_running(fight: Fight) -> list[Clock[Any]]:
    kinds = ((find_kind(piece.kind), piece) for piece in fight.pieces.values())
    games = {kind.clock for kind, piece in kinds if kind.takes_turns(piece)}
    return [find_clock(game) for game in CLOCKS if game in games]


def clock_for(fight: Fight, game: str | None) -> Clock[Any]:
    """The game's clock, or else the only one that is running and does not give way."""
    if game is not None:
        return find_clock(game)
    running = clocks_running(fight)
    clocks = [clock for clock in running if not clock.gives_way] or running
    if not clocks:
        raise InputError("Nothing on this table takes turns.", "game")
    if clocks[1:]:
        games = either(clock.game for clock in running)
        raise InputError(f"This table has more than one game. Say whose turn passes: {games}.", "game")
    return clocks[0]


def acting(fight: Fight) -> list[str]:
    """Whose turn it is; or, where no game has put its pieces in order, every piece."""
    orders = (clock.order(fight)[: None if clock.together else 1] for clock in clocks_running(fight))
    return [name for order in orders for name in order] or list(fight.pieces)


def awaits_initiative(fight: Fight) -> bool:
    """Whether nobody is due only because a game that has initiative has yet to roll it."""
    clocks = clocks_running(fight)
    unstarted = (clock for clock in clocks if getattr(fight.turn(clock), "turn", None) == 0)
    return any(unstarted) and not any(clock.order(fight) for clock in clocks)


def playable(fight: Fight, game: str) -> None:
    """Refuse to play on by other rules than the group's own."""
    if (kept := fight.group_rules.get(game)) and kept.fault:
        raise InputError(kept.fault, RULES)


def next_turn(fight: Fight, dice: TurnDice, game: str | None = None) -> Fight:
    """The fight once the turn has moved on."""
    clock = clock_for(fight, game)
    playable(fight, clock.game)
    return clock.advance(dice, fight)


def is_down(fight: Fight, name: str) -> bool:
    piece = fight.pieces[name]
    return find_kind(piece.kind).card(piece, fight).down


def why_over(fight: Fight) -> str | None:
    """A sentence, if there are teams and no more than one of them has a piece that can still fight."""
    teams = {name: piece.team for name, piece in fight.pieces.items() if piece.team and piece.can_be_fought}
    if len(set(teams.values())) < 2:
        return None
    standing: set[str] = set()
    for name, team in teams.items():
        if team not in standing and not is_down(fight, name):
            standing.add(team)
        if len(standing) > 1:
            return None
    # Where all act together, a piece that has just gone down still gets its attack.
    waiting = (name for clock in clocks_running(fight) if clock.together for name in clock.order(fight))
    if any(is_down(fight, name) for name in waiting):
        return None
    return f"The fight is over: {f'only team {standing.pop()}' if standing else 'no team'} is left standing."
