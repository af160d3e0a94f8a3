"""Searching, exporting and forgetting what is kept, and templates to start from."""

from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.names import either, fold, nearest, quoted, unknown
from overpen.core.shelf import RULES
from overpen.formats.rule_template import rule_template
from overpen.formats.shadowrun.layouts import LAYOUTS
from overpen.formats.shadowrun.runner import write_runner
from overpen.formats.spreadsheet import file_bytes
from overpen.formats.text import base_name, same_name
from overpen.library import kept, lookup
from overpen.library.kept import Kept
from overpen.library.kinds import CHARACTER, KINDS, kind_named, shipped

SHIPPED = "Overpen"
_EXAMPLES = 4
_SUFFIXES = {RULES: ".toml", CHARACTER: ".json"}


def search(kinds: Sequence[str], text: str = "") -> list[Kept]:
    """The user's things and then the shipped ones, whose name or class holds every word of `text`."""
    words = [fold(word) for word in text.split()]
    calibres = lookup.calibres()
    found = []
    for entry in (entry for kind in kinds for entry in _everything(kind)):
        searched = fold(f"{entry.thing.name} {getattr(entry.thing, 'weapon_class', None) or ''}")
        if all(word in searched for word in words):
            found.append(replace(entry, thing=lookup.loaded(entry.kind, entry.thing, calibres)))
    return found


def nothing_found(kinds: Sequence[str], text: str) -> str:
    if not text:
        return "There are none yet. `overpen import FILE` brings them in."
    near = nearest(text, (name for kind in kinds for name in lookup.names(kind)))
    return f"Nothing has {quoted(text)} in its name." + (f" Did you mean {either(near)}?" if near else "")


def summary() -> tuple[tuple[str, int, int, str], ...]:
    """For each kind: how many are the user's, how many are shipped, and the files that they came from."""
    rows = []
    for kind in KINDS:
        own = kept.everything(kind)
        rows.append((kind, len(own), len(shipped(kind)), ", ".join(sorted({entry.source for entry in own}))))
    return tuple(rows)


def _everything(kind: str) -> list[Kept]:
    own = kept.everything(kind)
    hidden = {same_name(entry.thing.name) for entry in own}
    return own + [
        Kept(kind, thing, SHIPPED) for thing in shipped(kind) if same_name(thing.name) not in hidden
    ]


def forget(kinds: Sequence[str], name: str | None = None, source: str | None = None) -> list[Kept]:
    """Forget everything of these kinds, or only what has this whole name or came from this file."""
    entries = [entry for kind in kinds for entry in kept.everything(kind)]
    if source is not None:
        sources = dict.fromkeys(entry.source for entry in entries)
        entries = [entry for entry in entries if same_name(entry.source) == same_name(base_name(source))]
        if not entries:
            raise unknown("imported file", source, sources, "source")
    if name is not None:
        entries = [_named(entries, name, KINDS[kinds[0]].one)]
    if entries:
        kept.forget(entries)
    return entries


def _named(entries: Sequence[Kept], name: str, what: str) -> Kept:
    for spelling in (same_name, fold):
        alike = [entry for entry in entries if spelling(entry.thing.name) == spelling(name)]
        if len(alike) == 1:
            return alike[0]
    raise unknown(f"imported {what}", name, [entry.thing.name for entry in entries], "name")


def exported(kind: str | None, name: str | None, file_name: str) -> bytes:
    """A file that imports as the user's own things of a kind, or as the one with this name."""
    kinds = _kinds_for(kind, file_name)
    entries = [entry for each in kinds for entry in kept.everything(each)]
    if name is not None:
        entries = [_named(entries, name, KINDS[kinds[0]].one)]
    if not entries:
        raise InputError("Nothing of that kind has been imported, so there is nothing to export.", "kind")
    if kinds[0] in LAYOUTS:
        things = {each: [entry.thing for entry in entries if entry.kind == each] for each in kinds}
        return file_bytes(file_name, {each: LAYOUTS[each].rows(own) for each, own in things.items() if own})
    if len(entries) > 1:
        raise InputError(f"A file holds one. Name {either(entry.thing.name for entry in entries)}.", "name")
    thing = entries[0].thing
    if kinds[0] == RULES and thing.path:
        raise InputError(f"{thing.name} is registered Python. Copy its file, {thing.path}.", "name")
    return (thing.text if kinds[0] == RULES else write_runner(thing)).encode()


def template(kind: str | None, file_name: str) -> bytes:
    """A file with every column, and a few of Overpen's own rows to show how they are filled in."""
    kinds = _kinds_for(kind, file_name)
    if kinds[0] == RULES:
        return rule_template().encode()
    if kinds[0] not in LAYOUTS:
        raise InputError(
            f"There is no template for a {kinds[0]}. Choose {either([*LAYOUTS, RULES])}.", "kind"
        )
    return file_bytes(file_name, {each: LAYOUTS[each].rows(shipped(each)[:_EXAMPLES]) for each in kinds})


def _kinds_for(kind: str | None, file_name: str) -> list[str]:
    """The kind that was named, or else those that such a file holds."""
    suffix = PurePath(file_name).suffix.casefold()
    if kind is None:
        return [each for each, own in _SUFFIXES.items() if own == suffix] or list(LAYOUTS)
    kind = kind_named(kind)
    if _SUFFIXES.get(kind, suffix) != suffix:
        raise InputError(f"{file_name} should end in {_SUFFIXES[kind]}.", "out")
    return [kind]
