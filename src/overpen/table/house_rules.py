"""The rule sets and switches that a group plays by, which are set once for a table.

Shadowrun's two editions share a rule book. Whatever is set for only one of them holds for both.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from overpen.core.errors import OverpenError
from overpen.core.fight import GroupRules
from overpen.core.form import Form, Values
from overpen.core.names import fold, unknown
from overpen.core.report import shown
from overpen.core.rule_sets import STEPS_HASH, RuleBook
from overpen.core.shelf import NO_SHELF, RULES, Shelf
from overpen.core.values import FrozenMap, from_json
from overpen.fight.edits import require_some
from overpen.games import SECTION_OF, find_rulebook
from overpen.table.records import HouseRules, Record, as_record

Records = Mapping[str, Record]


def games_of(name: str) -> list[str]:
    """The game with this name, or the games of a section such as `shadowrun`."""
    if games := [game for game, section in SECTION_OF.items() if fold(name) in (game, section)]:
        return games
    raise unknown("game", name, [*SECTION_OF, "shadowrun"], "game")


def rule_form(game: str) -> Form[Any]:
    """A form with only a game's rule set and its switches."""
    return Form.of_rules(find_rulebook(SECTION_OF[games_of(game)[0]]))


def settings_of(records: Records, game: str) -> dict[str, Any]:
    """A game's `rules` and switches: its own, over those of any game that shares its rule book."""
    sharing = [other for other in games_of(SECTION_OF[game]) if other != game]
    return {name: value for each in (*sharing, game) for name, value in _own(records, each).items()}


def _own(records: Records, game: str) -> dict[str, Any]:
    kept = from_json(records.get(game, {}), HouseRules)
    return _given({RULES: kept.rules, **kept.switches})


def _given(values: Values) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def group_rules(records: Records, shelf: Shelf) -> FrozenMap[str, GroupRules]:
    settings = {game: settings_of(records, game) for game in SECTION_OF} if records else {}
    return FrozenMap({game: _resolved(game, kept, shelf) for game, kept in settings.items() if kept})


def _resolved(game: str, settings: Values, shelf: Shelf) -> GroupRules:
    """A table with rules that cannot be had still opens. It says why, and refuses to play by others."""
    form, rules = rule_form(game), settings.get(RULES)
    # A name or a path in a stored table is never looked up: a table could come from anyone.
    shelf = shelf if isinstance(rules, Mapping) else NO_SHELF
    try:
        return GroupRules(form.fill(settings, shelf).rules, settings)
    except OverpenError as error:
        fault = f"The table's rules cannot be played. {error}"
        return GroupRules(form.fill({}, shelf).rules, settings, fault)


def keep(records: Records, name: str, typed: Values, shelf: Shelf) -> dict[str, Record]:
    """The records with a game's `rules` and some switches set. None puts one back to its default."""
    form, (*others, game) = rule_form(name), games_of(name)
    require_some(typed, form.fields)
    for key in typed.keys() - form.fields.keys():
        raise unknown("switch", key, form.fields, key)
    values = form.read(typed, shelf)
    values[RULES] = _whole(typed.get(RULES), find_rulebook(SECTION_OF[game]), shelf)
    changes = {key: values.get(key) for key in typed}
    kept = {**records, game: _record(_own(records, game) | changes)}
    for other in records.keys() & others:
        kept[other] = _record(_own(records, other) | dict.fromkeys(changes))
    return kept


def _record(settings: Values) -> Record:
    switches = _given(settings)
    return as_record(HouseRules(switches.pop(RULES, None), switches))


def _whole(rules: object, rulebook: RuleBook[Any], shelf: Shelf) -> str | dict[str, Any] | None:
    """A built-in rule set's name, or all of a user's own figures. Of code, only its name and hash."""
    rule_set = rulebook.find(rules, shelf)
    if rule_set.step_file:
        return {"name": rule_set.name, STEPS_HASH: shelf.register(rule_set.step_file)}
    if isinstance(rules, str) and fold(rules) not in rulebook.names:
        rules = shelf.rule_file(rules)
    if isinstance(rules, Mapping):
        return as_record({"name": rule_set.name, **rules})
    return None if rules is None else str(rule_set.name)


def in_words(settings: Values) -> str:
    switches = dict(settings)
    rules = switches.pop(RULES, "default")
    name = rules.get("name", "custom") if isinstance(rules, Mapping) else rules
    thrown = ", ".join(f"{switch}={_in_a_word(value)}" for switch, value in switches.items())
    return f"the {name} rules" + (f", with {thrown}" if thrown else "")


def _in_a_word(value: object) -> str:
    if isinstance(value, Mapping):
        return str(value.get("name"))
    return str(value).lower() if isinstance(value, bool) else shown(value)


def sentences(records: Records, name: str | None = None) -> Iterator[str]:
    """What the table plays each game by, or only the one that is named and those that share its book."""
    sections = [SECTION_OF[games_of(name)[0]]] if name else dict.fromkeys(map(SECTION_OF.get, records))
    for games in map(games_of, filter(None, sections)):
        first, *others = settings = [settings_of(records, game) for game in games]
        if all(other == first for other in others):
            yield f"The table plays {' and '.join(games)} by {in_words(first)}."
        else:
            each = (f"{game} by {in_words(kept)}" for game, kept in zip(games, settings, strict=True))
            yield f"The table plays {', but '.join(each)}, so a shot at a wall and one through it may differ."
