"""Calibres, from a row of a spreadsheet."""

import re
from collections.abc import Iterator, Mapping

from overpen.core.errors import InputError
from overpen.formats.cells import Row
from overpen.formats.shadowrun.codes import (
    code_in,
    join_damage,
    penetration_in,
    with_penetration,
    without_penetration,
)
from overpen.games.shadowrun.gear import Calibre
from overpen.games.shadowrun.rules import RULEBOOK

Calibres = Mapping[str, Calibre]
"""The calibres that a row may name, by their folded names."""


def read_calibre(row: Row, _: Calibres) -> Calibre:
    name = row.name()
    join_damage(row)
    code = code_in(row, "damage")
    damage = code and with_penetration(row, code)
    marked = row.truth("velocity controlled")
    calibre = Calibre(
        name=name,
        damage=damage and without_penetration(damage),
        penetration=damage.penetration if damage else penetration_in(row),
        velocity_controlled=bool(re.search(r"\bvc\b", name.casefold())) if marked is None else marked,
        ammo=row.name("ammo") if row.text("ammo") else None,
    )
    if calibre == Calibre(name=name):
        raise InputError("It has neither a damage code nor a penetration.")
    if calibre.ammo:
        try:
            RULEBOOK.built_in().loads.key_for(calibre.ammo, "built-in kind of ammunition")
        except InputError as error:
            row.notes.append(f"It fires only under a rule set that adds its ammo. {error}")
    return calibre


def calibre_cells(calibre: Calibre) -> Iterator[dict[str, object]]:
    yield {
        "name": calibre.name,
        "damage": calibre.damage,
        "penetration": calibre.penetration,
        "velocity controlled": calibre.velocity_controlled,
        "ammo": calibre.ammo,
    }
