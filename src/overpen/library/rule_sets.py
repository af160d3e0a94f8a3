"""The user's rule sets: kept under a name, or in a file."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold
from overpen.core.shelf import RULES, Shelf
from overpen.formats.rule_file import RuleFile, read_rule_file
from overpen.formats.text import base_name, decode
from overpen.library import kept
from overpen.library.files import read_bytes


def kept_rules(name: str) -> Mapping[str, Any] | None:
    """A rule set must be named in full, since a near miss would play by the wrong rules."""
    if (rule_file := kept.get(RULES, name)) is None:
        alike = [known for known in kept.names(RULES) if fold(known) == fold(name)]
        rule_file = kept.get(RULES, alike[0]) if len(alike) == 1 else None
    return rule_file and _contents(rule_file)


def rules_in_file(path: str, shelf: Shelf) -> Mapping[str, Any]:
    text = decode(read_bytes(path, limits.IMPORT_BYTES))
    try:
        return _contents(read_rule_file(text, base_name(path), shelf))
    except InputError as error:
        raise InputError(f"{base_name(path)}: {error}", error.field) from None


@lru_cache(maxsize=16)
def _contents(rule_file: RuleFile) -> Mapping[str, Any]:
    return rule_file.contents
