"""The games and actions on offer, other packages' included."""

from contextlib import suppress
from typing import Any

from overpen.core.action import Action
from overpen.core.errors import RuleError
from overpen.games import TITLES, action_names, find_action
from overpen.games.tabletop import PLAYS, find_play
from overpen.table import Fight, fights


def actions_by_game() -> dict[str, list[Action[Any, Any]]]:
    """An action that fails to load is left out, so that it spoils no other page. Its own page says why."""
    games: dict[str, list[Action[Any, Any]]] = {game: [] for game in TITLES}
    for name in action_names():
        with suppress(RuleError):
            games.setdefault(name.partition(".")[0], []).append(find_action(name))
    return {game: actions for game, actions in games.items() if actions}


def fight_for(game: str) -> Fight | None:
    """The game's own ready-made fight, or else one with something in it for the game to shoot at."""
    plays = (find_play(name) for name in PLAYS if name.startswith(f"{game}."))
    targets = {kind for play in plays if play for kind in play.targets}
    suited = [fight for fight in fights() if any(piece.kind in targets for piece in fight.pieces)]
    return min(suited, key=lambda fight: fight.game != game, default=None)
