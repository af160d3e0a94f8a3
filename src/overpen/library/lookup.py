"""Finds a thing by a name as people type it, and never picks between two that fit."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.names import either, fold, quoted, unknown
from overpen.formats.shadowrun.classes import split_tag
from overpen.formats.text import same_name
from overpen.games.shadowrun.gear import Calibre, Weapon
from overpen.library import kept
from overpen.library.kinds import CHARACTER, KINDS, shipped

_MOST_OFFERED = 6


def names(kind: str) -> list[str]:
    """The user's names, then the shipped ones that they do not hide."""
    own = kept.names(kind)
    hidden = set(map(same_name, own))
    return own + [thing.name for thing in shipped(kind) if same_name(thing.name) not in hidden]


def find(kind: str, typed: str) -> Any:
    """The thing as it is kept: the user's before a shipped one, and a whole name before part of one."""
    if (thing := kept.get(kind, typed)) is not None:
        return thing
    others = {thing.name: thing for thing in shipped(kind)}
    name = _chosen(kind, typed, kept.names(kind), list(others))
    if (thing := kept.get(kind, name) or others.get(name)) is None:
        raise InputError(f"{name} has just been forgotten.")
    return thing


def _chosen(kind: str, typed: str, own: Sequence[str], others: Sequence[str]) -> str:
    bare = split_tag(typed.strip())[0]
    wanted = fold(bare)
    fitting = (
        [name for name in own if fold(name) == wanted]
        or [name for name in others if fold(name) == wanted]
        or _with_words(bare, [*others, *own])
    )
    words = KINDS[kind]
    if not fitting:
        raise unknown(words.one, typed, dict.fromkeys([*own, *others]))
    if len(fitting) > 1:
        offered = either(sorted(fitting, key=len)[:_MOST_OFFERED])
        raise InputError(f"{quoted(typed)} fits {len(fitting):,} {words.several}. Did you mean {offered}?")
    return fitting[0]


def _with_words(typed: str, known: Sequence[str]) -> list[str]:
    """The names that have every word typed, unless those are only numbers. Of two alike, the later counts."""
    words = _words(typed)
    if all(map(str.isdigit, words)):
        return []
    longest = max(words, key=len)
    fitting = (name for name in known if longest in name.casefold() and words <= _words(name))
    return list({same_name(name): name for name in fitting}.values())


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", same_name(name)))


def calibres() -> dict[str, Calibre]:
    """Every calibre by its folded name, the user's in place of shipped ones."""
    own = [entry.thing for entry in kept.everything("calibre")]
    return {fold(calibre.name): calibre for calibre in (*shipped("calibre"), *own)}


def loaded(kind: str, thing: Any, known: dict[str, Calibre]) -> Any:
    """A thing whose guns have today's figures for their calibres, so that files import in any order."""
    if kind == CHARACTER:
        return replace(thing, weapons=tuple(_chambered(weapon, known) for weapon in thing.weapons))
    return _chambered(thing, known) if kind == "weapon" else thing


def _chambered(weapon: Weapon, known: dict[str, Calibre]) -> Weapon:
    if weapon.calibre:
        return replace(weapon, calibre=known.get(fold(weapon.calibre.name), weapon.calibre))
    name = same_name(weapon.name)
    named = [calibre for calibre in known.values() if _mentions(name, same_name(calibre.name))]
    if not named:
        return weapon
    # A catalogue's `P226 .40 S&W` has a damage code of its own, and lacks only the penetration.
    calibre = max(named, key=lambda calibre: len(calibre.name))
    return replace(weapon, calibre=replace(calibre, damage=None, ammo=None))


def _mentions(name: str, calibre: str) -> bool:
    return calibre in name and bool(re.search(rf"(?<![\w.]){re.escape(calibre)}(?![\w.-])", name))
