"""The kinds of thing that can be kept."""

from collections.abc import Sequence
from typing import Any

from overpen.core.names import fold, unknown
from overpen.core.shelf import RULES

CHARACTER = "character"

# Each kind, with the words for one and for several.
KINDS = {
    "weapon": ("weapon", "weapons"),
    "armor": ("armor", "armors"),
    "calibre": ("calibre", "calibres"),
    "cyberware": ("implant", "implants"),
    "hit-locations": ("hit location table", "hit location tables"),
    "coverage": ("coverage table", "coverage tables"),
    CHARACTER: ("character", "characters"),
    RULES: ("rule set", "rule sets"),
}
_SPELLINGS = {fold(word): kind for kind, words in KINDS.items() for word in (kind, *words)}
_SPELLINGS |= {"armour": "armor", "caliber": "calibre", "calibers": "calibre"}


def kind_named(name: str) -> str:
    if fold(name) not in _SPELLINGS:
        raise unknown("kind", name, KINDS, "kind")
    return _SPELLINGS[fold(name)]


def type_of(kind: str) -> Any:
    """Imported only now, so that a command loads its own game and no more."""
    if kind == RULES:
        from overpen.formats.rule_file import RuleFile

        return RuleFile
    if kind == CHARACTER:
        from overpen.formats.shadowrun.runner import Runner

        return Runner
    from overpen.games.shadowrun import armory

    return armory.KINDS[kind]


def shipped(kind: str) -> Sequence[Any]:
    """The things of a kind that come with Overpen."""
    if kind in (RULES, CHARACTER):
        return ()
    from overpen.games.shadowrun import armory

    return armory.shipped(kind)
