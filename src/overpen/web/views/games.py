"""The games and actions on offer, other packages' included."""

from typing import Any

from overpen.core.action import Action
from overpen.fight.roles import plays
from overpen.games import TITLES, every_action
from overpen.table import ReadyMade, fights


def actions_by_game() -> dict[str, list[Action[Any, Any]]]:
    games: dict[str, list[Action[Any, Any]]] = {game: [] for game in TITLES}
    for action in every_action():
        games.setdefault(action.game, []).append(action)
    return {game: actions for game, actions in games.items() if actions}


def fight_for(game: str) -> ReadyMade | None:
    """The game's own ready-made fight, or else one with something in it for the game to shoot at."""
    targets = {kind for action, play in plays() if action.game == game for kind in play.targets}
    suited = [fight for fight in fights() if any(piece.kind in targets for piece in fight.pieces)]
    return min(suited, key=lambda fight: fight.game != game, default=None)
