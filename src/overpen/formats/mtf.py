"""MegaMek's `.mtf` files, in the layouts of every year, read into a 'Mech design."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeVar, get_args

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.core.values import FrozenMap
from overpen.formats.text import decode_noting, tidy
from overpen.games.battletech.mech.design import (
    EMPTY,
    MOST_NOTES,
    STRUCTURE,
    Design,
    Engine,
    Section,
    Sinks,
    Structure,
    structure_of,
)
from overpen.games.battletech.mech.locations import (
    LAYOUTS,
    NAMES,
    ON_A_QUAD,
    Layout,
    location_named,
    on_layout,
    slots_in,
)

T = TypeVar("T")

SSW_ADVICE = "a design in Solaris Skunk Werks' own format. Open it there, and export it to MegaMek as .mtf."

_HEADINGS = {name.replace(" ", ""): code for code, name in NAMES.items()}
_HEADINGS |= {"centretorso": "CT", "centreleg": "CL"}
_ON_A_BIPED = {quad: biped for biped, quad in ON_A_QUAD.items()}
_REAR_KEYS = {"CT": "RTC", "RT": "RTR", "LT": "RTL"}
_WHOLE_NUMBER = re.compile(r"\s*([0-9]{1,9})([.,]0*)?\s*")
_SIZED_SLOT = re.compile(r"[^:]*+:\s*+size\s*+:", re.IGNORECASE)
_SSW = re.compile(r"\s*(<\?xml[^>]*>\s*)?<mech\b", re.IGNORECASE)
_PROSE = {"overview", "capabilities", "deployment", "history", "notes"}
# Keys that bear on no fight, and the list of weapons, which only repeats what the slots say.
_NO_BEARING = re.compile(
    r"version|generator|uuid|mulid|era|originalera|source|published|ruleslevel|role|faction|manufacturer"
    r"|primaryfactory|system.*|image.*|icon.*|fluff.*|bv|donor.*|basechassi.heatsinks|weapons|.*,ammo"
)
_NOTHING_SPECIAL = re.compile(r"(standard(\scockpit|:none)?|0)?", re.IGNORECASE)
_NEVER_PROSE = {"config", "quirk", "weaponquirk"}
_PARTLY_USED = {"cockpit", "quirk"}
_PLAYED = re.compile(r"no_?eject|(small|torso-mounted|primitive)( cockpit)?", re.IGNORECASE)
_COUNT = re.compile(r"\s*([0-9]{1,3})(?![0-9])")
# What the words of a line stand for. The first that is found holds.
_TECH_BASES = {"clan": True, "mixedclan": True, "innersphere": False, "is": False, "mixedi": False}
_STRUCTURES: dict[str, Structure] = {"endo": "standard", "hybrid": "standard"}
_STRUCTURES |= {name: name for name in get_args(Structure)}
_ENGINES: dict[str, Engine] = {"xxl": "xxl"}
_ENGINES |= dict.fromkeys(("ice", "combustion", "fuelcell", "fission"), "other")
_ENGINES |= dict.fromkeys(("fusion", "xl", "light", "compact", "standard", "engine"), "fusion")
_SINKS: dict[str, Sinks] = {name: name for name in get_args(Sinks)}


def read_mtf(data: bytes, name: str = "The file") -> Design:
    """The design in an `.mtf` file's bytes. `name` is what an error calls the file."""
    try:
        return _design(_File(*_text(data)))
    except InputError as error:
        raise InputError(f"{name} is not a 'Mech that can be read: {error}", "unit") from None


def _text(data: bytes) -> tuple[str, list[str]]:
    if len(data) > limits.MTF_BYTES:
        raise InputError(f"it is over the limit of {limits.MTF_BYTES:,} bytes.")
    if data.startswith(b"PK\x03\x04"):
        raise InputError("it is an archive. Add it with `overpen catalogue add`, then name a 'Mech in it.")
    text, doubts = decode_noting(data)
    if _SSW.match(text):
        raise InputError(f"it is {SSW_ADVICE}")
    return text, doubts


class _File:
    """A file taken apart into its `key:value` lines and its lists of slots. It knows which have been read."""

    def __init__(self, text: str, encoding_doubts: list[str]) -> None:
        self.encoding_doubts = encoding_doubts
        self.lines: dict[str, list[str]] = {}
        self.slots: dict[str, list[str]] = {}
        self.bare_names: list[str] = []
        self.notes: list[str] = []
        self._read: set[str] = set()
        self._labels: dict[str, str] = {}
        block, size, prose = self.bare_names, 0, False
        for line in map(str.strip, text.splitlines()):
            if not line or line[0] == "#":
                # Prose may follow a whole list of slots, with only a gap between them.
                block = [] if 0 < size <= len(block) else block
            elif ":" not in line or _SIZED_SLOT.match(line):
                block.append(line)
            elif (key := _key(line.partition(":")[0])) in _HEADINGS and line.endswith(":"):
                block, size, prose = self._new_list(_HEADINGS[key]), slots_in(_HEADINGS[key]), False
            else:
                prose = key in _PROSE or (prose and key not in _NEVER_PROSE)
                self._keep(key, line, prose)
                if key == "version":
                    self.bare_names.clear()
                elif prose or key in ("config", "mass") or 0 < size <= len(block):
                    block, size = [], 0

    def _new_list(self, location: str) -> list[str]:
        if location in self.slots:
            raise InputError(f"it lists the {NAMES[location]} twice. A file holds one 'Mech.")
        return self.slots.setdefault(location, [])

    def _keep(self, key: str, line: str, prose: bool) -> None:
        """The prose at the end of a file can look like keys, so it never contradicts an earlier line."""
        label, _, value = line.partition(":")
        if not prose:
            self._labels[key] = label
        if not prose or key not in self.lines:
            self.lines.setdefault(key, []).append(value.strip())

    def get(self, *labels: str) -> str | None:
        """What the first line with one of these labels says."""
        values: list[str] = []
        for key in map(_key, labels):
            values += self.lines.get(key, ())
            self._read.add(key)
        if len(values) > 1 and len(set(map(fold, values))) > 1:
            self.notes.append(f"Its `{labels[0]}:` lines disagree, and {quoted(values[0])} is taken.")
        return values[0] if values else None

    def needed(self, *labels: str) -> str:
        if (value := self.get(*labels)) is None:
            whole = "A whole .mtf file, as MegaMekLab saves it, would do."
            raise InputError(f"it has no `{labels[0]}:` line. {whole}")
        return value

    def number(self, label: str, *other_labels: str) -> int:
        """The whole number on the line with this label. A type of armor or structure may stand before it."""
        value = self.needed(label, *other_labels)
        found = _WHOLE_NUMBER.fullmatch(value.rpartition(":")[2])
        if not found or int(found[1]) > limits.MECH_POINTS:
            wanted = f"a whole number from 0 to {limits.MECH_POINTS:,}"
            raise InputError(f"its `{label}:` line says {quoted(value)}, where {wanted} would do.")
        return int(found[1])

    def count(self, label: str) -> int | None:
        """The number that a line begins with. A 'Mech can take damage without it, so it may be missing."""
        if found := _COUNT.match(value := self.get(label) or ""):
            return int(found[1])
        if value:
            self.notes.append(f"Its `{label}:` of {quoted(value)} does not begin with a number.")
        return None

    def tons(self, *labels: str) -> int:
        if (tons := self.number(*labels)) not in STRUCTURE:
            problem = f"its `{labels[0]}:` line says {tons} tons."
            raise InputError(f"{problem} A 'Mech weighs from 10 to 200, in steps of 5.")
        return tons

    def guess(self, label: str, value: str | None, taken: str) -> None:
        given = f"Its `{label}:` of {quoted(value)} is not known" if value else f"It has no `{label}:`"
        self.notes.append(f"{given}, so {taken} is assumed.")

    def unread(self) -> Iterator[str]:
        """The lines that could bear on a fight, and that no rule uses in full."""
        for key, label in self._labels.items():
            if (key not in self._read or key in _PARTLY_USED) and _could_bear(key):
                special = (value for value in self.lines[key] if not _NOTHING_SPECIAL.fullmatch(value))
                left = (value for value in special if not _PLAYED.fullmatch(value))
                yield from (f"{label.strip().casefold()}: {value}" for value in left)


@lru_cache(maxsize=1024)
def _could_bear(key: str) -> bool:
    return not _NO_BEARING.fullmatch(key)


@lru_cache(maxsize=1024)
def _key(label: str) -> str:
    return "".join(label.casefold().split())


@lru_cache(maxsize=4096)
def _tidy(text: str | None) -> str:
    return tidy(text or "")[: limits.TEXT_CHARACTERS]


def _design(file: _File) -> Design:
    tons, layout = file.tons("Mass"), _layout(file)
    chassis, model = _names(file)
    _note_a_cut(file, layout)
    structure = _kind(file, "Structure", file.get("Structure"), _STRUCTURES, "standard")
    sections = {location: _section(file, location, tons, structure) for location in LAYOUTS[layout]}
    _note_what_is_amiss(file, sections)
    return Design(
        chassis=chassis,
        model=model,
        clan_name=_tidy(file.get("clanname")),
        tons=tons,
        layout=layout,
        locations=FrozenMap(sections),
        clan=_is_clan(file),
        clan_case_left_out=tuple(_opted_out(file, layout)),
        structure=structure,
        heavy_duty_gyro="heavyduty" in fold(file.get("Gyro") or ""),
        sinks=_kind(file, "Heat Sinks", file.get("Heat Sinks"), _SINKS, "single"),
        sink_count=file.count("Heat Sinks"),
        walk=file.count("Walk MP"),
        jump=file.count("Jump MP"),
        engine=_engine(file),
        cockpit="" if _NOTHING_SPECIAL.fullmatch(cockpit := _tidy(file.get("Cockpit"))) else cockpit,
        no_eject="noeject" in map(fold, file.lines.get("quirk", ())),
        notes=_at_most(file.notes),
        not_played=_at_most(file.unread()),
    )


def _at_most(lines: Iterable[str]) -> tuple[str, ...]:
    kept = [*dict.fromkeys(map(_tidy, lines))]
    if len(kept) > MOST_NOTES:
        kept[MOST_NOTES - 1 :] = [f"There are {len(kept) - MOST_NOTES + 1:,} more."]
    return tuple(kept)


def _names(file: _File) -> tuple[str, str]:
    """An old file gives its chassis and model as bare lines, with or without keyed ones among them."""
    bare = iter(file.bare_names)
    keyed = file.get("Chassis"), file.get("Model")
    chassis, model = (_tidy(next(bare, "") if name is None else name) for name in keyed)
    if not (chassis + model).isascii():
        file.notes += file.encoding_doubts
    if not chassis:
        file.notes.append("It gives no chassis, so it is called Unnamed.")
    if "chassis" not in file.lines:
        file.notes += [f"Its line {quoted(line)}, after the chassis and model, is left out." for line in bare]
    return chassis or "Unnamed", model


def _layout(file: _File) -> Layout:
    config = file.needed("Config")
    if "quad" in config.casefold():
        return "quad"
    if "tripod" in config.casefold():
        return "tripod"
    if fold(config).startswith(("biped", "lam")):
        return "biped"
    raise InputError(f"its `Config:` is {quoted(config)}. Biped, Quad, QuadVee, Tripod or LAM would do.")


def _kind(file: _File, label: str, value: str | None, kinds: dict[str, T], usual: T) -> T:
    folded = fold(value or "")
    if found := [kind for word, kind in kinds.items() if word in folded]:
        return found[0]
    file.guess(label, value, str(usual))
    return usual


def _engine(file: _File) -> Engine:
    return _kind(file, "Engine", value, _ENGINES, "fusion") if (value := file.get("Engine")) else "fusion"


def _is_clan(file: _File) -> bool:
    value = file.get("TechBase")
    if found := [clan for start, clan in _TECH_BASES.items() if fold(value or "").startswith(start)]:
        return found[0]
    file.guess("TechBase", value, "Inner Sphere, with no built-in CASE,")
    return False


def _opted_out(file: _File, layout: Layout) -> Iterator[str]:
    for name in filter(fold, (file.get("ClanCaseOptedOutLocs") or "").split(",")):
        location = location_named(name) or ""
        if (own := on_layout(location, layout)) in LAYOUTS[layout]:
            yield own
        else:
            file.notes.append(f"It opts out of CASE in {quoted(name)}, which is not one of its locations.")


def _section(file: _File, location: str, tons: int, structure: Structure) -> Section:
    # A quad's file may call its legs by a biped's names.
    codes = dict.fromkeys((location, _ON_A_BIPED.get(location, location)))
    labels = [f"{code} Armor" for code in codes]
    whole = file.get("Armor")
    armor_type = file.needed(*labels).rpartition(":")[0] or whole or ""
    # A FrankenMek's location has the structure of the 'Mech that it came from.
    own, built = [f"{code} Structure" for code in codes], structure
    if (donor := file.get(*own)) is not None:
        tons, kind = file.tons(*own), donor.rpartition(":")[0]
        built = _kind(file, own[0], kind, _STRUCTURES, structure) if kind else structure
    return Section(
        structure=structure_of(location, tons),
        armor=file.number(*labels),
        rear=file.number(f"{_REAR_KEYS[location]} Armor") if location in _REAR_KEYS else 0,
        slots=_slots(file, location),
        armor_type=_tidy(armor_type.partition("(")[0]) or "Standard",
        structure_type=None if built == structure else built,
    )


def _slots(file: _File, location: str) -> tuple[str, ...]:
    listed = file.slots.pop(location if location in file.slots else _ON_A_BIPED.get(location, ""), None)
    if listed is None:
        raise InputError(f"it has no `{NAMES[location].title()}:` list of slots. Is the file cut short?")
    size, name = slots_in(location), NAMES[location]
    if extra := next(filter(_slot, listed[size:]), None):
        file.notes.append(f"Its {name} has only {size} slots, so what follows is left out: {quoted(extra)}.")
    return (*map(_slot, listed[:size]), *[EMPTY] * (size - len(listed)))


@lru_cache(maxsize=4096)
def _slot(name: str) -> str:
    return EMPTY if fold(name) == "empty" else _tidy(name)


def _note_a_cut(file: _File, layout: Layout) -> None:
    """Some files leave out their empty slots, but not from just the last leg."""
    lists = [(at, listed) for at, listed in file.slots.items() if at != "CL" or layout == "tripod"]
    if len(lists) > 1:
        (_, before), (location, last) = lists[-2:]
        if len(last) < slots_in(location) <= len(before) and not _slot(before[-1]):
            listed = f"Its {NAMES[location]} lists {len(last)} of {slots_in(location)} slots"
            file.notes.append(f"{listed}, as if it were cut short. The rest are taken as empty.")


def _note_what_is_amiss(file: _File, sections: dict[str, Section]) -> None:
    """Slots that no location has taken, and systems that the slots lack: the rules go by the slots."""
    for location, listed in file.slots.items():
        if any(map(_slot, listed)):
            file.notes.append(f"Its `Config:` has no {NAMES[location]}, so that list of slots is left out.")
    held = {location: " ".join(section.slots).casefold() for location, section in sections.items()}
    for system in ("engine", "cockpit"):
        if not any(system in slots for slots in held.values()):
            file.notes.append(f"No slot holds its {system}, so no critical hit can find it.")
    engine = file.get("Engine") or ""
    if re.search("xl|light", fold(engine)) and "engine" not in held["LT"] + held["RT"]:
        file.notes.append(f"Its engine is {quoted(engine)}, but has no side torso slots: the slots are used.")
