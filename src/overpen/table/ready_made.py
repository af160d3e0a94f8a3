"""The ready-made fights."""

from msgspec import Struct

from overpen.core.names import unknown
from overpen.core.values import from_json, read_own_toml
from overpen.fight.edits import NewPiece
from overpen.games import fight_files


class ReadyMade(Struct, frozen=True, forbid_unknown_fields=True):
    """A fight to start from. `name` is its table's, and `moves` are some commands to try."""

    game: str
    name: str
    title: str
    story: str
    moves: tuple[str, ...]
    pieces: tuple[NewPiece, ...]


def fights() -> list[ReadyMade]:
    files = ({"game": game} | read_own_toml(path) for game, path in fight_files())
    return [from_json(file, ReadyMade) for file in files]


def find_fight(name: str) -> ReadyMade:
    """The ready-made fight with this name, or for this game."""
    every = fights()
    for fight in every:
        if name.strip().casefold() in (fight.name, fight.game):
            return fight
    raise unknown("ready-made fight", name, [fight.name for fight in every], "fight")
