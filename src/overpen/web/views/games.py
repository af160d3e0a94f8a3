"""The games and actions on offer, other packages' included."""

from contextlib import suppress
from typing import Any

from overpen.core.action import Action
from overpen.core.errors import RuleError
from overpen.games import TITLES, action_names, find_action


def actions_by_game() -> dict[str, list[Action[Any, Any]]]:
    """An action that fails to load is left out, so that it spoils no other page. Its own page says why."""
    games: dict[str, list[Action[Any, Any]]] = {game: [] for game in TITLES}
    for name in action_names():
        with suppress(RuleError):
            games.setdefault(name.partition(".")[0], []).append(find_action(name))
    return {game: actions for game, actions in games.items() if actions}
