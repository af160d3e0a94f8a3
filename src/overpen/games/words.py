"""What players call an action, an input or one of its values, where the command line has a shorter name."""

from functools import cache
from pathlib import Path

from overpen.core.errors import OverpenError
from overpen.core.fields import Field
from overpen.core.report import label
from overpen.core.shelf import RULES
from overpen.core.values import read_own_toml
from overpen.games import find_action


@cache
def _words() -> dict[str, dict[str, str]]:
    return read_own_toml(Path(__file__).with_name("words.toml"))


def game_title(name: str) -> str:
    """The title of a game, or of the game that an action belongs to."""
    game = name.partition(".")[0]
    return _words()["games"].get(game) or label(game)


def action_title(name: str) -> str:
    """A log may name an action of a package that is no longer installed."""
    try:
        title = find_action(name).title
    except OverpenError:
        title = ""
    return title or label(name.partition(".")[2])


def input_title(name: str) -> str:
    """Also serves for a result, a piece's value or a roll."""
    return _words()["inputs"].get(name) or label(name)


def rules_title(name: str) -> str:
    """A user's own rule set keeps the name that it was given."""
    return _words()["rules"].get(name, name)


def choice_title(field: Field, choice: str, rules: object = None) -> str:
    """One of `field.choices(rules)`. A row of a rule table goes by its own name, if it has one."""
    if field.name == RULES:
        return rules_title(choice)
    if field.about.shelf:
        return choice
    row = getattr(rules, field.about.table or "", {}).get(choice)
    name = getattr(row, "name", "") or _words()["choices"].get(choice) or choice.replace("-", " ")
    return name[:1].upper() + name[1:]
