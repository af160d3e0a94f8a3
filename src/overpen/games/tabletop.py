"""The register of what the games bring to a table. A game is imported only when it is used."""

from importlib import import_module
from pathlib import Path
from typing import Any

from overpen.core.names import fold, unknown
from overpen.core.pieces import Clock, Kind, Play

KINDS = {
    "barrier": "scenery_kinds:BARRIER",
    "vehicle": "scenery_kinds:VEHICLE",
    "character": "shadowrun.table.characters:CHARACTER",
    "zone": "shadowrun.table.zones:ZONE",
    "node": "chromatic.pieces:NODE",
    "hacker": "chromatic.pieces:HACKER",
    "fighter": "chromatic.pieces:FIGHTER",
    "mech": "battletech.table:MECH",
}

# Where several actions suit a shooter and a target, the first is the usual one.
PLAYS = {
    "sr3.fire": "shadowrun.table.plays:FIRING",
    "sr3.suppress": "shadowrun.table.plays:SUPPRESSING",
    "sr2.barrier": "shadowrun.table.plays:BREAKING",
    "cs.hack": "chromatic.plays:HACKING",
    "cs.attack": "chromatic.plays:ATTACKING",
    "bt.hit": "battletech.table:STRIKING",
    "bt.explode": "battletech.table:SUFFERING",
    "bt.heat": "battletech.table:SUFFERING",
    "sr3.initiative": "shadowrun.table.plays:ROLLING_INITIATIVE",
    "sr3.rate": "shadowrun.table.plays:RATING_FIRE",
    "sr2.attacks": "shadowrun.table.plays:SIZING_UP",
    "bt.unit": "battletech.table:LOOKING",
}

CLOCKS = {
    "sr3": "shadowrun.table.turn:TURNS",
    "cs": "chromatic.turn:ROUNDS",
}

FIGHTS = {
    "sr3": Path(__file__).with_name("shadowrun") / "fight.toml",
    "cs": Path(__file__).with_name("chromatic") / "fight.toml",
    "bt": Path(__file__).with_name("battletech") / "fight.toml",
}


def _load(place: str) -> Any:
    module, attribute = place.split(":")
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def find_kind(name: str) -> Kind[Any]:
    if fold(name) not in KINDS:
        raise unknown("kind of piece", name, KINDS, "kind")
    kind: Kind[Any] = _load(KINDS[fold(name)])
    return kind


def find_play(action: str) -> Play | None:
    """How a built-in action uses pieces."""
    play: Play | None = _load(PLAYS[action]) if action in PLAYS else None
    return play


def find_clock(game: str) -> Clock[Any]:
    if game not in CLOCKS:
        raise unknown("game with turns", game, CLOCKS, "game")
    clock: Clock[Any] = _load(CLOCKS[game])
    return clock
