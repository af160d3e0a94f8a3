"""The games, and the register of their actions. A game is imported only when one of its actions is used."""

from functools import cache
from importlib import import_module
from typing import Any

from overpen.core.action import Action
from overpen.core.errors import RuleError
from overpen.core.names import unknown

ENTRY_POINTS = "overpen.actions"

TITLES = {
    "sr2": "Shadowrun 2 barriers",
    "sr3": "Shadowrun 3 firearms",
    "cs": "Chromatic Shadows barriers and ICE",
    "bt": "BattleTech explosions",
}

_BUILT_IN = {
    "sr2.barrier": "shadowrun.sr2:BARRIER",
    "sr2.attacks": "shadowrun.sr2:ATTACKS",
    "sr3.fire": "shadowrun.fire:FIRE",
    "sr3.suppress": "shadowrun.suppress:SUPPRESS",
    "sr3.rate": "shadowrun.pace:RATE",
    "sr3.initiative": "shadowrun.pace:INITIATIVE",
    "sr3.posture": "shadowrun.posture:POSTURE",
    "sr3.cyberware": "shadowrun.cyberware:CYBERWARE",
    "cs.attack": "chromatic.attack:ATTACK",
    "cs.hack": "chromatic.hack:HACK",
    "bt.unit": "battletech.unit:UNIT",
    "bt.explode": "battletech.explode:EXPLODE",
    "bt.hit": "battletech.hit:HIT",
    "bt.heat": "battletech.heat:HEAT",
}


@cache
def _installed() -> dict[str, Any]:
    """Other packages' entry points. Looking for them is slow, so built-in actions never do."""
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINTS) if "." in point.name}


def action_names() -> list[str]:
    return list(dict.fromkeys([*_BUILT_IN, *_installed()]))


def is_action(name: str) -> bool:
    return name in _BUILT_IN or name in _installed()


def find_action(name: str) -> Action[Any, Any]:
    """The action called `game.action`."""
    if name in _BUILT_IN:
        module, attribute = _BUILT_IN[name].split(":")
        built_in: Action[Any, Any] = getattr(import_module(f"{__name__}.{module}"), attribute)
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
