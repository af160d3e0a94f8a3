"""MegaMek's `.mtf` files, in the layouts of every year, read into a 'Mech design."""

import re
from functools import lru_cache
from typing import Literal

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.core.values import FrozenMap
from overpen.formats.text import decode, tidy
from overpen.games.battletech.mech.design import EMPTY, STRUCTURE, Design, Section, structure_of
from overpen.games.battletech.mech.locations import (
    LAYOUTS,
    NAMES,
    ON_A_QUAD,
    Layout,
    location_named,
    slots_in,
)

_HEADINGS = {name.replace(" ", ""): code for code, name in NAMES.items()}
_HEADINGS |= {"centretorso": "CT", "centreleg": "CL"}
_ON_A_BIPED = {quad: biped for biped, quad in ON_A_QUAD.items()}
_REAR_KEYS = {"CT": "RTC", "RT": "RTR", "LT": "RTL"}
_WHOLE_NUMBER = re.compile(r"\s*([0-9]{1,9})([.,]0*)?\s*")
_SIZED_SLOT = re.compile(r"[^:]*+:\s*+size\s*+:", re.IGNORECASE)
_MOST_SLOTS = 12


def read_mtf(data: bytes, name: str = "The file") -> Design:
    """The design in an `.mtf` file's bytes. `name` is what an error calls the file."""
    try:
        return _design(_Lines(_text(data)))
    except InputError as error:
        raise InputError(f"{name} is not a 'Mech that can be read: {error}", "unit") from None


def _text(data: bytes) -> str:
    if len(data) > limits.MTF_BYTES:
        raise InputError(f"it is over the limit of {limits.MTF_BYTES:,} bytes.")
    if data.startswith(b"PK\x03\x04"):
        raise InputError("it is an archive. Add it with `overpen catalogue add`, then name a 'Mech in it.")
    return decode(data)


class _Lines:
    """A file taken apart into its `key:value` lines and each location's list of slots."""

    def __init__(self, text: str) -> None:
        self.values: dict[str, str] = {}
        self.slots: dict[str, list[str]] = {}
        self.bare_names: list[str] = []
        block: list[str] | None = None
        for line in filter(None, map(str.strip, text.splitlines())):
            if line[0] == "#":
                continue
            if ":" in line and not _SIZED_SLOT.match(line):
                key, _, value = line.partition(":")
                block = self._keyed("".join(key.casefold().split()), value.strip())
            elif block is not None and len(block) < _MOST_SLOTS:
                block.append(line[: limits.TEXT_CHARACTERS])

    def _keyed(self, key: str, value: str) -> list[str] | None:
        """Keep a keyed line, and return the list that the bare lines under it belong to."""
        if (location := _HEADINGS.get(key)) and not value:
            if location in self.slots:
                raise InputError(f"it lists the {NAMES[location]} twice. A file holds one 'Mech.")
            return self.slots.setdefault(location, [])
        # The first one holds: the prose at the end of a file can look like keys.
        self.values.setdefault(key, value)
        return self.bare_names if key == "version" else None

    def text(self, key: str, otherwise: str = "") -> str:
        return _tidy(self.values.get(key, otherwise))

    def number(self, label: str, *other_labels: str) -> int:
        """The whole number on the line with this label. Patchwork armor puts its type before the number."""
        value = self.labelled(label, *other_labels)
        found = _WHOLE_NUMBER.fullmatch(value.rpartition(":")[2])
        if not found or int(found[1]) > limits.MECH_POINTS:
            wanted = f"a whole number from 0 to {limits.MECH_POINTS:,}"
            raise InputError(f"its `{label}:` line says {quoted(value)}, where {wanted} would do.")
        return int(found[1])

    def labelled(self, *labels: str) -> str:
        for label in labels:
            if (value := self.values.get(label.casefold().replace(" ", ""))) is not None:
                return value
        raise InputError(
            f"it has no `{labels[0]}:` line. A whole .mtf file, as MegaMekLab saves it, would do."
        )


def _tidy(text: str) -> str:
    return tidy(text)[: limits.TEXT_CHARACTERS]


def _design(lines: _Lines) -> Design:
    tons = lines.number("Mass")
    if tons not in STRUCTURE:
        raise InputError(f"it weighs {tons} tons. A 'Mech weighs from 10 to 200, in steps of 5.")
    layout = _layout(lines)
    chassis, model = [*lines.bare_names, "", ""][:2]
    tech_base = fold(lines.text("techbase"))
    left_out = map(location_named, lines.text("clancaseoptedoutlocs").split(","))
    return Design(
        chassis=lines.text("chassis", chassis) or "Unnamed",
        model=lines.text("model", model),
        clan_name=lines.text("clanname"),
        tons=tons,
        layout=layout,
        locations=FrozenMap({location: _section(lines, location, tons) for location in LAYOUTS[layout]}),
        clan=tech_base.startswith(("clan", "mixedclan")),
        clan_case_left_out=tuple(filter(None, left_out)),
        structure=_structure(fold(lines.text("structure"))),
        heavy_duty_gyro="heavyduty" in fold(lines.text("gyro")),
    )


def _layout(lines: _Lines) -> Layout:
    config = lines.labelled("Config")
    if "quad" in config.casefold():
        return "quad"
    if "tripod" in config.casefold():
        return "tripod"
    if fold(config).startswith(("biped", "lam")):
        return "biped"
    raise InputError(f"its `Config:` is {quoted(config)}. Biped, Quad, QuadVee, Tripod or LAM would do.")


def _structure(name: str) -> Literal["standard", "composite", "reinforced", "industrial"]:
    if "composite" in name and "endo" not in name:
        return "composite"
    if "reinforced" in name:
        return "reinforced"
    return "industrial" if "industrial" in name else "standard"


def _section(lines: _Lines, location: str, tons: int) -> Section:
    # A quad's file may call its legs by a biped's names.
    codes = (location, _ON_A_BIPED.get(location, location))
    labels = [f"{code} Armor" for code in codes]
    armor_type = lines.labelled(*labels).rpartition(":")[0] or lines.values.get("armor", "")
    return Section(
        structure=structure_of(location, tons),
        armor=lines.number(*labels),
        rear=lines.number(f"{_REAR_KEYS[location]} Armor") if location in _REAR_KEYS else 0,
        slots=_slots(lines, *codes),
        armor_type=_tidy(armor_type.partition("(")[0].strip()) or "Standard",
    )


def _slots(lines: _Lines, location: str, other_name: str) -> tuple[str, ...]:
    listed = lines.slots.get(location, lines.slots.get(other_name))
    if listed is None:
        raise InputError(f"it has no `{NAMES[location].title()}:` list of slots. Is the file cut short?")
    size = slots_in(location)
    return (*map(_slot, listed[:size]), *[EMPTY] * (size - len(listed)))


@lru_cache(maxsize=4096)
def _slot(name: str) -> str:
    return EMPTY if fold(name) == "empty" else _tidy(name)
