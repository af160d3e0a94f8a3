"""The register of the games: their actions, pieces and turns. A rule is imported only when it is used."""

from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from overpen.core.action import Action
from overpen.core.errors import RuleError
from overpen.core.fight import Clock, Kind
from overpen.core.names import fold, unknown
from overpen.core.rule_sets import RuleBook
from overpen.core.step import STEPS, RuleStep
from overpen.games import battletech, chromatic, shadowrun

ENTRY_POINTS = "overpen.actions"

TITLES = {
    "sr2": "Shadowrun 2 barriers",
    "sr3": "Shadowrun 3 firearms",
    "cs": "Chromatic Shadows barriers and ICE",
    "bt": "BattleTech explosions",
}
SECTION_OF = {"sr2": "shadowrun", "sr3": "shadowrun", "cs": "chromatic", "bt": "battletech"}
"""Each game's package, which is also its section in a rule file."""

# Each game lists where its own are. Of the actions that suit some pieces equally, the first is the usual one.
_ACTIONS = shadowrun.ACTIONS | chromatic.ACTIONS | battletech.ACTIONS
_SCENERY = {"barrier": "scenery_kinds:BARRIER", "vehicle": "scenery_kinds:VEHICLE"}
KINDS = _SCENERY | shadowrun.KINDS | chromatic.KINDS | battletech.KINDS
CLOCKS = shadowrun.CLOCKS | chromatic.CLOCKS | battletech.CLOCKS
TOLD_BY_THE_TURN = (*shadowrun.TOLD_BY_THE_TURN, *battletech.TOLD_BY_THE_TURN)
"""Values of a piece that go without saying when the turn passes, since its working tells of them."""


def fight_files() -> list[tuple[str, Path]]:
    """Each ready-made fight with its game. A game's first is its `fight.toml`."""
    folders = {game: Path(__file__).with_name(SECTION_OF[game]) for game in ("sr3", "cs", "bt")}
    return [
        (game, path)
        for game, folder in folders.items()
        for path in sorted(folder.glob("fight*.toml"), key=lambda path: path.stem)
    ]


@cache
def _load(place: str) -> Any:
    module, attribute = place.split(":")
    return getattr(import_module(f"{__name__}.{module}"), attribute)


@cache
def _installed() -> dict[str, Any]:
    """Other packages' entry points. Looking for them is slow, so built-in actions never do."""
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINTS) if "." in point.name}


def action_names() -> list[str]:
    return list(dict.fromkeys([*_ACTIONS, *_installed()]))


def is_action(name: str) -> bool:
    return name in _ACTIONS or name in _installed()


def find_action(name: str) -> Action[Any, Any]:
    """The action called `game.action`."""
    if name in _ACTIONS:
        built_in: Action[Any, Any] = _load(_ACTIONS[name])
        return built_in
    if name not in _installed():
        raise unknown("action", name, action_names(), "action")
    point = _installed()[name]
    try:
        action = point.load()
    except Exception as error:
        raise RuleError(f"The action {name} ({point.value}) failed to load: {error}", "action") from error
    if not isinstance(action, Action) or action.name != name:
        raise RuleError(f"{point.value} should be an Action named {name}.", "action")
    return action


def every_action() -> list[Action[Any, Any]]:
    """One that fails to load is left out, so that it spoils no other. Asking for it by name says why."""
    actions = []
    for name in action_names():
        with suppress(RuleError):
            actions.append(find_action(name))
    return actions


def actions_by_game() -> dict[str, list[Action[Any, Any]]]:
    """The built-in games first, and then those of other packages."""
    games: dict[str, list[Action[Any, Any]]] = {game: [] for game in TITLES}
    for action in every_action():
        games.setdefault(action.game, []).append(action)
    return {game: actions for game, actions in games.items() if actions}


def every_step() -> dict[str, RuleStep]:
    """The steps that a user's file can replace. Importing an action names its steps."""
    for name in _ACTIONS:
        find_action(name)
    return STEPS


def find_rulebook(section: str) -> RuleBook[Any]:
    rulebook: RuleBook[Any] = _load(f"{section}.rules:RULEBOOK")
    return rulebook


def find_kind(name: str) -> Kind[Any]:
    if (place := KINDS.get(name) or KINDS.get(fold(name))) is None:
        raise unknown("kind of piece", name, KINDS, "kind")
    kind: Kind[Any] = _load(place)
    return kind


def find_clock(game: str) -> Clock[Any]:
    if game not in CLOCKS:
        raise unknown("game with turns", game, CLOCKS, "game")
    clock: Clock[Any] = _load(CLOCKS[game])
    return clock
