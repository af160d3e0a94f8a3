"""What a playtest can vary: the rule set, a switch, a value of some pieces, or how many there are."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice, product
from math import prod
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight, GroupRules
from overpen.core.form import Form, Values
from overpen.core.names import either, fold, quoted, unknown
from overpen.core.pieces import name_key, name_order
from overpen.core.shelf import RULES, Shelf
from overpen.fight import edits
from overpen.fight.turns import playable
from overpen.games import SECTION_OF, find_kind, find_rulebook
from overpen.lab.axes import listed, read_axis
from overpen.tactics import games_in

COUNT, EVERYONE = "count", "all"
_FOR_ANOTHER_GAME = "The rule set changes nothing in this game, which is played by its default rules."
_NUMBERED = re.compile(r"(.+) [0-9]+")


class _Count(Struct, frozen=True):
    count: Annotated[int, Input("How many there are.", 0, limits.PIECES)]


class Variable(Struct, frozen=True):
    """One thing that is varied: `name` as it was typed, `who` if it is of pieces, and the `key` to set."""

    name: str
    key: str
    values: tuple[Any, ...]
    who: str | None = None


def read_variables(fight: Fight, vary: Mapping[str, object], shelf: Shelf) -> list[Variable]:
    """From lists, or from text such as `house,book` or `2..6`."""
    variables: dict[tuple[str, str], Variable] = {}
    for name, given in vary.items():
        variable = _variable(fight, name.strip(), given, shelf)
        if variables.setdefault((name_key(variable.who or ""), variable.key), variable) is not variable:
            raise InputError(f"{variable.name} is varied twice: give all its values at once.", "vary")
    if (cells := prod(len(each.values) for each in variables.values())) > limits.PLAYTEST_CELLS:
        raise InputError(f"That is {cells:,} cells; a playtest may have {limits.PLAYTEST_CELLS:,}.", "vary")
    return list(variables.values())


def combinations(variables: Iterable[Variable]) -> list[dict[str, Any]]:
    """Each cell's values, running through the last variable first."""
    named = {variable.name: variable.values for variable in variables}
    return [dict(zip(named, values, strict=True)) for values in product(*named.values())]


def varied(fight: Fight, variables: Sequence[Variable], values: Values, shelf: Shelf) -> edits.Edit:
    """The fight of one cell. Pieces are counted out first, so that other values reach the new ones too."""
    settings = {each.key: values[each.name] for each in variables if each.who is None}
    fight = with_rules(fight, settings, shelf)
    warnings = [_FOR_ANOTHER_GAME] if _is_for_another_game(fight, settings.get(RULES), shelf) else []
    for variable in sorted(variables, key=lambda each: each.key != COUNT):
        if variable.who is not None:
            edit = _counted if variable.key == COUNT else _changed
            fight, notes = edit(fight, variable.who, variable.key, values[variable.name], shelf)
            warnings += notes
    return fight, warnings


def _is_for_another_game(fight: Fight, rules: object, shelf: Shelf) -> bool:
    """A rule set of the user's own that leaves every game in the fight with its default rules."""
    books = [find_rulebook(section) for section in rule_forms(fight)]
    if rules is None or any(fold(str(rules)) in book.names for book in books):
        return False
    for book in books:
        own, usual = book.find(rules, shelf), book.built_in()
        steps = own.step_file.replacements if own.step_file else ()
        if book.section in (SECTION_OF.get(step.partition(".")[0]) for step in steps):
            return False
        if replace(own, name=usual.name, step_file=None) != usual:
            return False
    return True


def rule_forms(fight: Fight) -> dict[str, Form[Any]]:
    """The rule set and the switches of each game in the fight, by its section."""
    sections = dict.fromkeys(SECTION_OF[game] for game in games_in(fight))
    return {section: Form.of_rules(find_rulebook(section)) for section in sections}


def with_rules(fight: Fight, changes: Values, shelf: Shelf) -> Fight:
    """The fight with another rule set or other switches. The table's own switches hold in any rule set."""
    forms, rules = rule_forms(fight), dict(fight.group_rules)
    # In a fight of two games, `book` is for the one that has a book.
    owners = [each for each in forms if fold(str(changes.get(RULES))) in find_rulebook(each).names] or forms
    for game, section in SECTION_OF.items():
        if section not in forms:
            continue
        form, kept = forms[section], rules.get(game)
        own = {key: raw for key, raw in changes.items() if key in form.fields}
        if section not in owners:
            own.pop(RULES, None)
        if RULES not in own:
            playable(fight, game)
        if own:
            settings = {**(kept.settings if kept else {}), **own}
            rules[game] = GroupRules(form.fill(settings, shelf).rules, settings)
    return edits.with_group_rules(fight, rules)


def groups(fight: Fight) -> dict[str, list[str]]:
    """The pieces that each name reaches: its own, those that are numbered after it, or a team's."""
    names = sorted(fight.pieces, key=name_order)
    kinds: dict[str, list[str]] = {}
    teams: dict[str, list[str]] = {}
    for name in names:
        for each in dict.fromkeys([name, stem(name)]):
            kinds.setdefault(name_key(each), []).append(name)
        if team := fight.pieces[name].team:
            teams.setdefault(name_key(team), []).append(name)
    return {EVERYONE: names} | teams | kinds


def stem(name: str) -> str:
    """`Guard`, for `Guard 3`."""
    return numbered[1] if (numbered := _NUMBERED.fullmatch(name)) else name


def _variable(fight: Fight, name: str, given: object, shelf: Shelf) -> Variable:
    forms, key = rule_forms(fight).values(), name.lower().replace("-", "_")
    if having := [form for form in forms if key in form.fields]:
        axes = [read_axis(form, key, given, None, shelf) for form in having]
        return Variable(key, key, _once_each(value for axis in axes for value in axis.values))
    reached = groups(fight)
    # A piece's name may have dots in it, as Mr. Johnson's has.
    splits = [(name[: dot.start()], name[dot.end() :].strip()) for dot in re.finditer(r"\.", name)]
    for who, key in reversed(splits):
        if pieces := reached.get(name_key(who)):
            field, dot, row = key.partition(".")
            field = field.lower().replace("-", "_")
            try:
                values = _values(fight, pieces, field, given, shelf)
            except InputError as error:
                raise InputError(f"{name}: {error}", "vary") from None
            return Variable(name, field + dot + row, _once_each(values), who)
    if splits:
        teams = (piece.team for piece in fight.pieces.values() if piece.team)
        known = dict.fromkeys([*map(stem, fight.pieces), *teams, *fight.pieces])
        raise unknown("piece or team", splits[0][0], known, "vary")
    problem = unknown("switch", name, dict.fromkeys(key for form in forms for key in form.fields), "vary")
    example = stem(min(fight.pieces, key=name_order, default="Guard"))
    raise InputError(f"{problem} A piece's value goes after its name, as in {example}.{COUNT}=2..6.", "vary")


def _values(fight: Fight, pieces: list[str], field: str, given: object, shelf: Shelf) -> Iterable[Any]:
    """Names and rows stay as they were typed, since only the piece can say what they mean."""
    forms = [Form(_Count, None, ()), *(find_kind(fight.pieces[piece].kind).form for piece in pieces)]
    if (form := next((form for form in forms if field in form.fields), None)) is None:
        raise unknown("value", field, dict.fromkeys(key for form in forms for key in form.fields))
    if not (form.fields[field].kind in (int, float) or form.fields[field].choices()):
        return listed(field, given)
    try:
        return read_axis(form, field, given, None, shelf).values
    except InputError:
        # A piece may take a word for a number, as its cover takes `partial`.
        with suppress(InputError):
            for value in (words := listed(field, given)):
                edits.change(fight, pieces[0], {field: value}, shelf)
            return words
        raise


def _once_each(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple({repr(value): value for value in values}.values())


def _changed(fight: Fight, who: str, key: str, value: object, shelf: Shelf) -> edits.Edit:
    """A team's value is set on those of its pieces that have such a value."""
    field, dot, row = key.partition(".")
    warnings: list[str] = []
    for name in groups(fight).get(name_key(who), ()):
        if field in find_kind(fight.pieces[name].kind).form.fields:
            fight, notes = edits.change(fight, name, {field: f"{row}={value}" if dot else value}, shelf)
            warnings += (f"{stem(name)}: {note}" for note in notes)
    return fight, warnings


def _counted(fight: Fight, who: str, _: str, wanted: int, shelf: Shelf) -> edits.Edit:
    """The last of them go; or fresh copies of the last one come."""
    names = groups(fight).get(name_key(who), [])
    if len(stems := {name_key(stem(name)): stem(name) for name in names}) != 1:
        counts = either(f"{each}.{COUNT}" for each in stems.values() or [who])
        raise InputError(f"{quoted(who)} is not pieces of one kind to count. Vary {counts}.", "vary")
    for name in names[wanted:]:
        fight = fight.without(name)
    last, taken = names[-1], set(map(name_key, fight.pieces))
    numbered = (f"{stem(last)} {number}" for number in count(len(names) + 1))
    free = islice((name for name in numbered if name_key(name) not in taken), max(wanted - len(names), 0))
    copies = [edits.NewPiece(fight.pieces[last].kind, name, {edits.FROM: last}) for name in free]
    return edits.add(fight, copies, shelf)
