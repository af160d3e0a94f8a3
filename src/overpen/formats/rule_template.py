"""A rule file to start from, which lists every switch and table row of every game, commented out."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from overpen.core.rule_sets import RuleBook
from overpen.core.values import to_json
from overpen.formats.rule_file import FORMAT, SECTIONS
from overpen.games import find_rulebook

_TOP = f"""\
## Each line with one # shows a value as it is now. Take the # away and change what your table changes,
## add rows of your own, and delete the rest. Then run: overpen import THIS-FILE
format = {FORMAT}
name = "ours"
about = "Our table's rules"
"""


def rule_template() -> str:
    return "\n".join([_TOP, *(line for section in SECTIONS for line in _section(find_rulebook(section)))])


def _section(book: RuleBook[Any]) -> Iterator[str]:
    rules = book.built_in().in_full()
    settings = to_json(rules)
    del settings["name"], settings["step_file"]
    yield f"[{book.section}]"
    yield f"base = {_value(book.names[0])}  ## or {', '.join(book.names[1:])}".removesuffix("  ## or ")
    tables = {key: rows for key, rows in settings.items() if isinstance(rows, Mapping)}
    for key, value in settings.items():
        if key not in tables:
            about = f"  ## {book.switches[key].about.help}" if key in book.switches else ""
            # TOML has no null, so a switch that is not set is shown with a name to fill in.
            yield f'## {key} = "NAME"{about}' if value is None else f"# {key} = {_value(value)}{about}"
    for key, rows in tables.items():
        yield f"\n[{book.section}.{key}]"
        built = getattr(rules, key)
        for name, row in rows.items():
            defaults = _defaults(built[name]) if isinstance(built, Mapping) else {}
            yield f"# {_key(name)} = {_value(_without(row, defaults))}"
    yield ""


def _defaults(row: object) -> dict[str, object]:
    fields = msgspec.structs.fields(row) if isinstance(row, msgspec.Struct) else ()
    return {field.name: to_json(field.default) for field in fields if field.default is not msgspec.NODEFAULT}


def _without(row: object, defaults: Mapping[str, object]) -> object:
    if not isinstance(row, Mapping):
        return row
    return {key: value for key, value in row.items() if value != defaults.get(key)}


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name)


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }"
    return json.dumps(value)
