"""Reads a file, keeps what is in it, and accounts for every row."""

from functools import cache

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.shelf import RULES
from overpen.formats.cells import as_name
from overpen.formats.haul import Haul
from overpen.formats.mul import MECH
from overpen.formats.reading import DESIGN, Known, read_file
from overpen.formats.rule_file import check_name
from overpen.formats.shadowrun.layouts import LAYOUTS
from overpen.formats.text import base_name, tidy
from overpen.games.battletech.design import Design
from overpen.library import catalogue, kept, lookup
from overpen.library.account import Account
from overpen.library.kept import Kept
from overpen.library.kinds import CHARACTER, KINDS, kind_named
from overpen.library.shelf import Library


def read_import(file_name: str, data: bytes, *, kind: str | None = None, name: str | None = None) -> Haul:
    """What a file holds, with its one character, table or rule set under `name` if that is given."""
    kind = kind and kind_named(kind)
    known = Known(Library(files=False), lookup.calibres(), cache(_find_design))
    try:
        haul = read_file(file_name, data, known, kind if kind in LAYOUTS else None)
        if name is not None:
            _rename(haul, as_name(tidy(name)))
        for rule_file in haul.things(RULES):
            check_name(rule_file.name)
        haul.skipped.sort(key=lambda row: (row.place.part, row.place.row))
    except InputError as error:
        file = base_name(file_name) or "The file"
        raise InputError(f"{file} was not imported. {error}", error.field or "file") from None
    if not (haul.found or haul.skipped):
        raise InputError(f"{base_name(file_name)} has a header, but no rows under it.", "file")
    return haul


def keep_import(file_name: str, data: bytes, haul: Haul, *, dry_run: bool = False) -> Account:
    source = base_name(file_name)
    things = [Kept(found.kind, found.thing, source) for found in haul.found if found.kind in KINDS]
    spare = ("weapon", "armor") if haul.things(CHARACTER) else ()
    changes = kept.keep(things, dry_run=dry_run, spare=spare) if things else []
    if haul.things(DESIGN) and not dry_run:
        catalogue.keep_unit(data, source)
    calibres = lookup.calibres()
    as_used = [replace(found, thing=lookup.loaded(found.kind, found.thing, calibres)) for found in haul.found]
    return Account(source, replace(haul, found=as_used), tuple(changes), dry_run)


def _find_design(name: str) -> Design:
    return catalogue.find_unit(name, files=False)


def _rename(haul: Haul, name: str) -> None:
    """A list of 'Mechs takes the name before each of its own, which tells one force from another."""
    if haul.things(MECH):
        names = [f"{name} {found.thing.name}"[: limits.TEXT_CHARACTERS] for found in haul.found]
    elif haul.things(CHARACTER) or (len(haul.found) == 1 and haul.found[0].kind in KINDS):
        names = [name]
    elif haul.found:
        raise InputError("A name is for a file of one character, table or rule set, or a unit list.", "name")
    else:
        return
    for index, new in enumerate(names):
        found = haul.found[index]
        haul.found[index] = replace(found, thing=replace(found.thing, name=new))
