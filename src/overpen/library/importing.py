"""Reads a file, keeps what is in it, and accounts for every row."""

from functools import cache

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.shelf import RULES
from overpen.formats.cells import as_name
from overpen.formats.mul import MECH
from overpen.formats.parsed import Parsed
from overpen.formats.reading import DESIGN, Known, read_file
from overpen.formats.rule_file import check_name
from overpen.formats.shadowrun.layouts import LAYOUTS
from overpen.formats.text import base_name, tidy
from overpen.games.battletech.mech.design import Design
from overpen.library import Library, catalogue, kept, lookup
from overpen.library.account import Account
from overpen.library.kept import Kept
from overpen.library.kinds import CHARACTER, KINDS, kind_named


def read_import(file_name: str, data: bytes, *, kind: str | None = None, name: str | None = None) -> Parsed:
    """What a file holds, with its one character, table or rule set under `name` if that is given."""
    kind = kind and kind_named(kind)
    known = Known(Library(files=False), lookup.calibres(), cache(_find_design))
    try:
        parsed = read_file(file_name, data, known, kind if kind in LAYOUTS else None)
        if name is not None:
            _rename(parsed, as_name(tidy(name)))
        for rule_file in parsed.things(RULES):
            check_name(rule_file.name)
        parsed.skipped.sort(key=lambda row: (row.place.part, row.place.row))
    except InputError as error:
        file = base_name(file_name) or "The file"
        raise InputError(f"{file} was not imported. {error}", error.field or "file") from None
    if not (parsed.found or parsed.skipped):
        raise InputError(f"{base_name(file_name)} has a header, but no rows under it.", "file")
    return parsed


def keep_import(file_name: str, data: bytes, parsed: Parsed, *, dry_run: bool = False) -> Account:
    source = base_name(file_name)
    things = [Kept(found.kind, found.thing, source) for found in parsed.found if found.kind in KINDS]
    spare = ("weapon", "armor") if parsed.things(CHARACTER) else ()
    changes = kept.keep(things, dry_run=dry_run, spare=spare) if things else []
    if parsed.things(DESIGN) and not dry_run:
        catalogue.keep_unit(data, source)
    return Account(source, as_used(parsed), tuple(changes), dry_run)


def as_used(parsed: Parsed) -> Parsed:
    """What was read, with its guns as they will be found: with the figures of their calibres."""
    calibres = lookup.calibres()
    loaded = [
        replace(found, thing=lookup.loaded(found.kind, found.thing, calibres)) for found in parsed.found
    ]
    return replace(parsed, found=loaded)


def _find_design(name: str) -> Design:
    return catalogue.find_unit(name, files=False)


def _rename(parsed: Parsed, name: str) -> None:
    """A list of 'Mechs takes the name before each of its own, which tells one force from another."""
    if parsed.things(MECH):
        names = [f"{name} {found.thing.name}"[: limits.TEXT_CHARACTERS] for found in parsed.found]
    elif parsed.things(CHARACTER) or (len(parsed.found) == 1 and parsed.found[0].kind in KINDS):
        names = [name]
    elif parsed.found:
        raise InputError("A name is for a file of one character, table or rule set, or a unit list.", "name")
    else:
        return
    for index, new in enumerate(names):
        found = parsed.found[index]
        parsed.found[index] = replace(found, thing=replace(found.thing, name=new))
