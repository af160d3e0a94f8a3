"""The rule sets and switches that a group plays by, which are set once for a table."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.errors import InputError
from overpen.core.fields import Field
from overpen.core.names import fold, unknown
from overpen.core.pieces import HouseRules, Scene, Values
from overpen.core.rule_sets import RuleBook
from overpen.core.shelf import RULES, Shelf
from overpen.games import action_names, find_action
from overpen.table.edits import Edit, overlaid, require_some
from overpen.table.records import Entry, Move
from overpen.table.scenes import plain
from overpen.table.wording import rules_in_words


def _ruled_actions(game: str) -> list[Action[Any, Any]]:
    names = action_names()
    actions = [find_action(name) for name in names if name.startswith(f"{game}.")]
    if not actions:
        raise unknown("game", game, dict.fromkeys(name.partition(".")[0] for name in names), "game")
    if ruled := [action for action in actions if action.rulebook]:
        return ruled
    raise InputError(f"The game {game} has no rule sets or switches.", "game")


def rule_fields(game: str) -> dict[str, Field]:
    """`rules`, and every switch that one of a game's actions reads."""
    fields = (field for action in _ruled_actions(game) for field in action.form.fields.values())
    return {field.name: field for field in fields if field.part == RULES}


def keep(scene: Scene, game: str, values: Values) -> Edit:
    """Keep a game's `rules` and some of its switches. None puts one back to its default."""
    fields = rule_fields(game)
    require_some(values, fields)
    for name in values.keys() - fields.keys():
        raise unknown("switch", name, fields, name)
    kept = scene.house_rules.get(game, HouseRules())
    given = overlaid({RULES: kept.rules, **kept.switches}, values)
    rules = given.pop(RULES, None)
    switches: dict[str, object] = {}
    for rulebook in dict.fromkeys(action.rulebook for action in _ruled_actions(game) if action.rulebook):
        rules = _whole(rules, rulebook, scene.shelf)
        rule_set = rulebook.find(rules, scene.shelf)
        own = [field for name, field in rulebook.switches.items() if name in given]
        switches |= {field.name: field.read(given[field.name], rule_set, scene.shelf) for field in own}
    kept = HouseRules(rules, plain(switches))
    entry = Entry(move=Move.RULES, headline=f"The table plays {game} by {rules_in_words(kept)}.")
    return replace(scene, house_rules={**scene.house_rules, game: kept}), entry


def _whole(rules: object, rulebook: RuleBook[Any], shelf: Shelf) -> str | dict[str, Any] | None:
    """A built-in rule set's name, or all of a user's own, so that the table does not depend on its file."""
    name: str = rulebook.find(rules, shelf).name
    if isinstance(rules, str) and fold(rules) not in rulebook.names:
        return plain({"name": name, **(shelf.rule_file(rules) or {})})
    return plain(rules) if isinstance(rules, Mapping) else None if rules is None else name


def inputs_for(scene: Scene, action: Action[Any, Any]) -> dict[str, object]:
    """Those of the group's rules and switches that an action reads."""
    kept = scene.house_rules.get(action.name.partition(".")[0], HouseRules())
    house = overlaid({RULES: kept.rules}, kept.switches)
    return {name: value for name, value in house.items() if name in action.form.fields}
