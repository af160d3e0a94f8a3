"""Rule sets: the tables and switches that a game's rules read."""

from collections.abc import Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.fields import Field, fields_of
from overpen.core.names import fold, quoted, unknown
from overpen.core.shelf import RULES, Shelf
from overpen.core.step import StepFile
from overpen.core.values import Named, from_json, read_own_toml

STEPS_HASH = "steps_sha256"
"""In a rule set's contents, the hash of the file of steps that is registered under its name."""


class RuleSet(Struct, frozen=True, cache_hash=True, forbid_unknown_fields=True, kw_only=True):
    """The base of each game's rules. An attribute with an `Input` is a switch; the rest are tables."""

    name: str
    step_file: StepFile | None = None

    def in_full(self) -> Self:
        """With every row of each table, if some hold only changes to a table that is kept apart."""
        return self

    def tables(self) -> dict[str, Named[Any]]:
        """The tables whose rows have names, as the rules read them."""
        return {name: table for name, table in asdict(self).items() if isinstance(table, Named)}


class Figures(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """The base of a table in a rule set."""


T = TypeVar("T", bound=RuleSet)


class RuleBook(Generic[T]):
    """A game's rule sets.

    Each top-level table of the TOML files at `paths` is a built-in one, and the first is the default.
    The others name a `base` and give what differs. A user's file does the same under `[section]`.
    """

    def __init__(self, section: str, kind: type[T], *paths: Path) -> None:
        self.section = section
        self.kind = kind
        self._paths = paths
        self._built: dict[str, T] = {}

    @cached_property
    def _file(self) -> dict[str, dict[str, Any]]:
        return reduce(merged, map(read_own_toml, self._paths))

    @cached_property
    def switches(self) -> dict[str, Field]:
        return {name: field for name, field in fields_of(self.kind, RULES).items() if field.is_described}

    @cached_property
    def names(self) -> list[str]:
        """The built-in rule sets, the default first."""
        return list(self._file)

    def built_in(self, name: str | None = None) -> T:
        name = name or self.names[0]
        if name not in self._built:
            self._built[name] = from_json(self._settings(self._file[name]) | {"name": name}, self.kind, name)
        return self._built[name]

    def find(self, given: object, shelf: Shelf) -> T:
        """The rule set that a `rules` input stands for: a name, a rule file's contents, or itself."""
        if given is None:
            return self.built_in()
        if isinstance(given, self.kind):
            return given
        if isinstance(given, Mapping):
            return self.extended(given, shelf)
        if not isinstance(given, str):
            raise InputError(f"rules must be the name of a rule set, not {quoted(given)}.", RULES)
        if fold(given) in self._file:
            return self.built_in(fold(given))
        if (contents := shelf.rule_file(given)) is None:
            raise unknown("rule set", given, [*self.names, *shelf.names(RULES)], RULES)
        if isinstance(contents, StepFile):
            return replace(self.built_in(), name=contents.name, step_file=contents)
        return self.extended({"name": given, **contents}, shelf)

    def extended(self, contents: Mapping[str, Any], shelf: Shelf) -> T:
        """This game's rule set in a user's file. A mistake is an InputError whose field is its key."""
        changes = contents.get(self.section, {})
        if not isinstance(changes, Mapping):
            raise InputError(f"{self.section} should be a table, as in [{self.section}].", self.section)
        if "step_file" in changes:
            key = f"{self.section}.step_file"
            raise InputError(f"{key}: There is no such key.", key)
        settings = self._settings({"base": self.names[0], **changes})
        for name in changes.keys() & self.switches.keys():
            try:
                settings[name] = self.switches[name].read(changes[name], None, shelf)
            except InputError as error:
                raise InputError(f"{self.section}.{name}: {error}", f"{self.section}.{name}") from None
        rules = from_json(settings | {"name": str(contents.get("name", "custom"))}, self.kind, self.section)
        if STEPS_HASH in contents:
            return replace(rules, step_file=shelf.step_file(rules.name, str(contents[STEPS_HASH])))
        return rules

    def _settings(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        own = dict(changes)
        if (base := own.pop("base", None)) is None:
            return own
        if not isinstance(base, str) or fold(base) not in self._file:
            key = f"{self.section}.base"
            raise InputError(f"{key}: {unknown('built-in rule set', base, self.names)}", key)
        return merged(self._settings(self._file[fold(base)]), own)


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; anything else is replaced."""
    tables = dict(base)
    spellings = {fold(name): key for key, row in base.items() for name in _other_names(row)}
    spellings |= {fold(key): key for key in base}
    for typed, change in changes.items():
        # `APDS = {...}` changes the row `apds`; as a new row, it would hide that one and lose its figures.
        key = (
            spellings.get(fold(typed), typed) if isinstance(change, Mapping) and typed not in base else typed
        )
        both_tables = isinstance(change, Mapping) and isinstance(base.get(key), Mapping)
        tables[key] = merged(base[key], change) if both_tables else change
    return tables


def _other_names(row: object) -> list[str]:
    """A name with `#` in it is a family's, and no one row's."""
    if not isinstance(row, Mapping):
        return []
    aliases = row.get("aliases")
    names = [row.get("name"), *(aliases if isinstance(aliases, list) else ())]
    return [name for name in names if isinstance(name, str) and "#" not in name]
