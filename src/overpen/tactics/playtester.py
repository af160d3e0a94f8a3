"""Whole fights and advice, by the tactics of whichever games are on the table."""

from importlib import import_module

from overpen.core.errors import InputError
from overpen.core.fight import Fight
from overpen.core.names import either, unknown
from overpen.core.pieces import Actor, Focus, Piece, Tactic, name_key, name_order
from overpen.core.shell import shell_word
from overpen.fight.turns import acting, is_down, playable
from overpen.games import SECTION_OF, find_kind
from overpen.games.scenery import Vehicle
from overpen.tactics.dice import PlaytestDice, RecordedDice
from overpen.tactics.game import Advice, Figure, GameTactics, play_turns
from overpen.tactics.playout import Event, Playout, RecordedPlayout

USUAL_TURNS = 30


def _game_of(fight: Fight, name: str) -> str | None:
    """A vehicle with no gun is Chromatic Shadows' if it has a DV, or if only that game's people are here."""
    piece = fight.pieces[name]
    if not piece.can_be_fought:
        return None
    if isinstance(piece, Vehicle) and not find_kind(piece.kind).takes_turns(piece):
        kinds = {each.kind for each in fight.pieces.values()}
        if piece.dv is not None or ("character" not in kinds and kinds & {"fighter", "hacker"}):
            return "cs"
    return "cs" if piece.kind == "fighter" else find_kind(piece.kind).clock


def games_in(fight: Fight) -> list[str]:
    """The games that the pieces with a team are played by."""
    games = (_game_of(fight, name) for name, piece in fight.pieces.items() if piece.team)
    return list(dict.fromkeys(filter(None, games)))


def _tactics(fight: Fight, game: str, names: list[str]) -> GameTactics:
    playable(fight, game)
    tactics: GameTactics = import_module(f"{__package__}.{SECTION_OF[game]}").Tactics(fight, names)
    return tactics


def advise(fight: Fight, actor: str | None = None) -> list[Advice]:
    """The moves of a piece, best first; or those of the first piece that acts now and has any."""
    names = sorted(fight.pieces, key=name_order)
    for name in acting(fight) if actor is None else [fight.called(actor, "shooter")]:
        if isinstance(fight.pieces[name], Actor) and (game := _game_of(fight, name)):
            tactics = _tactics(fight, game, [each for each in names if _game_of(fight, each) == game])
            if advice := tactics.advise(name):
                return sorted(advice, key=lambda each: -each.score)
    return []


def _of_missing_places(pieces: dict[str, Piece]) -> list[str]:
    """A distance needs two places, so a piece that has none ignores everyone else's."""
    riders = {name for name, it in pieces.items() if hasattr(it, "position") and it.position.inside}
    unplaced = [name for name, it in pieces.items() if it.at is None and name not in riders]
    if not unplaced or all(piece.at is None for piece in pieces.values()):
        return []
    return [f"With no place, {', '.join(unplaced)} will fight as if nobody had one."]


def _of_unused_orders(actors: dict[str, Actor]) -> list[str]:
    ordered = (name for name, it in actors.items() if getattr(it, "orders", None) or it.focus != Focus.FIRST)
    if not (unused := [name for name in ordered if actors[name].tactic is Tactic.BEST]):
        return []
    return [f"Only a steady piece follows its orders and focus, so {', '.join(unused)} will not."]


class Playtester:
    """Plays one fight again and again. It gets faster as it goes, since its tactics keep what they learn."""

    def __init__(self, fight: Fight, turns: int = USUAL_TURNS) -> None:
        pieces = sorted(fight.pieces.items(), key=lambda item: name_order(item[0]))
        self._teams = {name: piece.team for name, piece in pieces if piece.team and piece.can_be_fought}
        self._fight, self._turns = _with_focus_checked(fight), turns
        games = {name: game for name in self._teams if (game := _game_of(fight, name))}
        self._games = [
            _tactics(self._fight, game, [name for name in games if games[name] == game])
            for game in dict.fromkeys(games.values())
        ]
        self._tactics_of = {name: game for game in self._games for name in game.names}
        self._down = frozenset(filter(self._is_down, self._teams))
        self.teams = tuple(sorted(set(self._teams.values()), key=name_order))
        self._require_two_teams()
        self.figures = (
            *(Figure(("wins", team), f"{team} win", chance=True) for team in self.teams),
            Figure(("draws",), "Draws", chance=True),
            *(Figure((name,), name.capitalize()) for name in ("turns", "rolls", "dice")),
            *(
                Figure(("pieces", name, fate), fate.capitalize(), chance=True)
                for fate in ("down", "dead")
                for name in self._teams
            ),
            *(figure for game in self._games for figure in game.figures()),
        )
        idle = [name for name, piece in pieces if isinstance(piece, Actor) and not piece.team]
        self.warnings = (
            *([f"With no team, {', '.join(idle)} will neither attack nor be attacked."] if idle else ()),
            *_of_missing_places({name: fight.pieces[name] for name in self._teams}),
            *_of_unused_orders(self._fight.every(Actor)),
            *(warning for game in self._games for warning in game.warnings()),
        )
        self.left_out = tuple(sentence for game in self._games for sentence in game.left_out())

    def _is_down(self, name: str) -> bool:
        if tactics := self._tactics_of.get(name):
            return tactics.is_down(self._fight, name)
        return is_down(self._fight, name)

    def _require_two_teams(self) -> None:
        if len(self.teams) < 2:
            has = f"only the team {self.teams[0]}" if self.teams else "no teams"
            pieces = self._fight.pieces
            example = next((name for name in pieces if name not in self._teams), None) or min(
                pieces, default="NAME"
            )
            raise InputError(
                f"A playtest needs two teams or more, and this table has {has}. Give each piece its team, "
                f"as in `overpen table set {shell_word(example)} --team rivals`.",
                "team",
            )
        standing = {team for name, team in self._teams.items() if name not in self._down}
        if len(standing) < 2:
            beaten = either(team for team in self.teams if team not in standing)
            raise InputError(f"This fight is over: no piece of {beaten} is left standing.", "team")

    def play(self, seed: int, number: int) -> tuple[float, ...]:
        """The `figures` of one fight. A seed and a number meet the same luck, whatever the table."""
        playout = Playout(self._fight, self._teams, self._down, PlaytestDice(f"{seed} {number}"))
        if len(self._games) == 1:
            self._games[0].play_to_the_end(playout, self._turns)
        else:
            play_turns(self._games, playout, self._turns)
        return self._measured(playout)

    def script(self, seed: int, number: int) -> list[Event]:
        """The same fight as `play` gives, as the moves and dice that a table needs to play it again."""
        script = RecordedPlayout(self._fight, self._teams, self._down, RecordedDice(f"{seed} {number}"))
        play_turns(self._games, script, self._turns)
        return script.events

    def _measured(self, playout: Playout) -> tuple[float, ...]:
        standing, down, tactics = playout.standing, playout.down, self._tactics_of
        winner = standing.pop() if len(standing) == 1 else None
        return (
            *[team == winner for team in (*self.teams, None)],
            *(playout.turn, playout.dice.roll_count, playout.dice.dice_count),
            *[name in down for name in self._teams],
            *[
                name in down and name in tactics and tactics[name].is_dead(playout, name)
                for name in self._teams
            ],
            *[figure for game in self._games for figure in game.measure(playout)],
        )


def _with_focus_checked(fight: Fight) -> Fight:
    """A focus may be given before its piece is added, so it is only now that it must name one."""
    for name, actor in fight.every(Actor).items():
        known = {name_key(each): each for each in (*fight.pieces, *Focus)}
        if (focus := known.get(name_key(actor.focus))) is None:
            error = unknown("focus", actor.focus, known.values(), "focus")
            raise InputError(f"{name}: {error}", "focus")
        fight = fight.change(name, focus=focus)
    return fight
