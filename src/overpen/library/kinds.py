"""The kinds of thing that can be kept."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from overpen.core.names import fold, unknown
from overpen.core.shelf import RULES

CHARACTER = "character"


class Words(Struct, frozen=True):
    """What one thing of a kind is called, what several are, and the key of their list in JSON."""

    one: str
    several: str
    key: str

    def counted(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.several}"


KINDS = {
    "weapon": Words("weapon", "weapons", "weapons"),
    "armor": Words("armor", "armors", "armor"),
    "calibre": Words("calibre", "calibres", "calibres"),
    "cyberware": Words("implant", "implants", "cyberware"),
    "hit-locations": Words("hit location table", "hit location tables", "hit_locations"),
    "coverage": Words("coverage table", "coverage tables", "coverage"),
    CHARACTER: Words("character", "characters", "characters"),
    RULES: Words("rule set", "rule sets", "rules"),
}
_SPELLINGS = {fold(word): kind for kind, words in KINDS.items() for word in (kind, words.one, words.several)}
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
