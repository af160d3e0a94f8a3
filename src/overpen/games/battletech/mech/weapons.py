"""The weapon table: rows for whole families, spelt out into single weapons."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.names import fold, quoted, unknown
from overpen.core.rule_sets import merged
from overpen.core.values import FrozenMap, Named, read_own_toml
from overpen.games.battletech.mech.armor import DamageKind
from overpen.games.battletech.mech.design import Amount, Name

_LONGEST_LINE_OF_LIKES = 20
_MUCH_ALIKE = 0.88  # The share of two names that is the same.

Modifier = Annotated[int, Meta(ge=-12, le=12)]
ByRange = int | tuple[int, int, int]
FireControl = Literal["artemis_iv", "artemis_v", "apollo"]
Row = FrozenMap[str, Any]

_TECH_BASES = {"clan": "clan", "cl": "clan", "is": ""}
_ONE_SHOT = re.compile(r"(.+?)i?os")
# These are checked by hand, since msgspec misreads the limits of a number that may also be a tuple.
_LIMITS = {"damage": (0, 1000), "cluster": (1, 40), "to_hit": (-12, 12), "cluster_modifier": (-12, 12)}
_NOT_INHERITED = ("name", "aliases")


class Range(StrEnum):
    SHORT = "short"
    MEDIUM = "medium"
    LONG = "long"

    def of(self, figure: ByRange) -> int:
        """A figure that may change with range, at this one."""
        return figure if isinstance(figure, int) else figure[_RANGES.index(self)]


_RANGES = tuple(Range)


class Weapon(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """One weapon with one kind of ammunition. A cluster's `damage` is that of each missile or pellet."""

    damage: ByRange
    cluster: ByRange = 1
    group: Amount = 0
    """The damage that lands in one place, if that is not one missile's."""
    streak: bool = False
    name: Name = ""
    aliases: tuple[Name, ...] = ()
    kind: DamageKind | None = None
    family: Literal["autocannon", "flamer", "ppc", ""] = ""
    use: Literal["attack", "when named", "by hand", "defence"] = "attack"
    slots: Annotated[int, Meta(ge=1, le=36)] = 1
    heat: Amount = 0
    minimum: Amount = 0
    ranges: tuple[Amount, Amount, Amount] | None = None
    to_hit: ByRange = 0
    cluster_modifier: ByRange = 0
    direct: bool = False
    """A targeting computer helps it."""
    guided_by: tuple[FireControl, ...] = ()
    ammo: tuple[Name, ...] = ()
    one_shot: bool = False
    jams_on: Annotated[tuple[Amount, ...], Meta(min_length=1, max_length=30)] = (0,)
    clears: bool = False
    """A jam can be cleared."""
    recoils: bool = False
    heats: Amount = 0
    """The heat that each hit puts on the target."""
    heat_dice: Annotated[int, Meta(ge=0, le=10)] = 0
    left_to_you: Name = ""
    loads: "tuple[Weapon, ...]" = ()
    """What it is with each other kind of ammunition."""

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            for figure in given if isinstance(given := getattr(self, name), tuple) else (given,):
                if not low <= figure <= high:
                    raise ValueError(f"Expected a whole number from {low} to {high:,}. - at `$.{name}`")
        if self.ranges and list(self.ranges) != sorted(self.ranges):
            raise ValueError("ranges are the ends of short, medium and long range, from the nearest out.")

    @property
    def most_shots(self) -> int:
        return len(self.jams_on)

    @property
    def reach(self) -> int:
        return self.ranges[-1] if self.ranges else 0

    @property
    def by_hand(self) -> bool:
        """Whether its attack is left to the players."""
        return self.use == "by hand" or (self.use != "defence" and not self.ranges)

    @property
    def changes_with_range(self) -> bool:
        return not all(isinstance(n, int) for n in (self.damage, self.cluster, self.cluster_modifier))

    def range_at(self, distance: int) -> Range | None:
        return next(
            (at for at, end in zip(_RANGES, self.ranges or (), strict=False) if distance <= end), None
        )

    def damage_at(self, at: Range) -> int:
        """If every missile hits."""
        return at.of(self.damage) * at.of(self.cluster)


class Arsenal(Named[Weapon]):
    """Every single weapon of a rule set. Each answers to MegaMek's spellings too, such as `CLLRM20`."""

    def key_for(self, name: str, what: str, field: str | None = None) -> str:
        if (key := self.key_of(fold(name)) or self._launcher(fold(name))) is None:
            raise unknown(what, name, self, field)
        return key

    def in_slot(self, name: str) -> Weapon | None:
        if key := self.key_of(fold(name)):
            return self[key]
        if key := self._launcher(fold(name)):
            return replace(self[key], name=f"{self[key].name} (OS)", one_shot=True, ammo=(), loads=())
        return None

    def spelt_much_like(self, name: str) -> Weapon | None:
        from difflib import get_close_matches

        near = get_close_matches(fold(name), self._spellings, 1, _MUCH_ALIKE)
        return self[self._spellings[near[0]]] if near else None

    def key_of(self, folded: str) -> str | None:
        """A weapon that the Clans build no differently has no row of its own."""
        if key := self._spellings.get(folded) or self._spellings.get("clan" + folded.removesuffix("clan")):
            return key
        for base, spelt in _TECH_BASES.items():
            rest = folded.removeprefix(base)
            if rest != folded and (key := self._spellings.get(spelt + rest) or self.key_of(rest)):
                return key
        return self._spellings.get(folded.removesuffix("clan"))

    def _launcher(self, folded: str) -> str | None:
        """The launcher that this is a one-shot model of."""
        key = self.key_of(found[1]) if (found := _ONE_SHOT.fullmatch(folded)) else None
        return key if key and self[key].kind is DamageKind.MISSILE else None


def misspelt(weapons: Arsenal) -> Iterator[str]:
    """Of each new weapon that cannot fire and is spelt much like a usual one, which it may be meant for."""
    usual = usual_arsenal()
    for key in sorted(weapons.keys() - usual.keys()):
        if not weapons[key].ranges and (near := usual.spelt_much_like(key)):
            yield f"The rule set adds a new weapon, {quoted(key)}, and does not change the {near.name}."


@cache
def _shipped_rows() -> dict[str, Any]:
    return read_own_toml(Path(__file__).parents[1] / "weapons.toml")


def weapon_table(changes: Named[Row]) -> Named[Row]:
    """The weapon table with a rule set's changes."""
    own: dict[str, Any] = {}
    for typed, change in changes.items():
        key, row = _as_meant(typed, change)
        own[key] = merged(own.get(key, {}), row)
    return Named({key: FrozenMap(row) for key, row in merged(_shipped_rows(), own).items()})


def _as_meant(typed: str, change: Row) -> tuple[str, Mapping[str, Any]]:
    """A row under any spelling of a weapon changes that weapon. A Clan model that has no row gets one."""
    usual, folded = usual_arsenal(), fold(typed)
    if "#" in typed or "like" in change or not (key := usual.key_of(folded)):
        return typed, change
    if "clan" in key or not (folded.startswith("cl") or folded.endswith("clan")):
        return key, change
    name, *aliases = (f"Clan {name}" for name in (usual[key].name, *usual[key].aliases))
    return f"clan-{key}", {"like": key, "name": name, "aliases": aliases, **change}


def usual_arsenal() -> Arsenal:
    return arsenal(Named())


@lru_cache(maxsize=16)
def arsenal(changes: Named[Row]) -> Arsenal:
    return _spelt_out(weapon_table(changes))


def _spelt_out(rows: Named[Row]) -> Arsenal:
    """A row that is named like one of a family's weapons, or one of its loads, changes that weapon alone."""
    changes = {fold(key): key for key, row in rows.items() if "sizes" not in row}
    weapons: dict[str, Weapon] = {}

    def add(key: str, figures: dict[str, Any], row: str) -> Weapon:
        if (change := changes.pop(fold(key), row)) != row:
            figures, row = figures | rows[change], change
        if len(weapons) >= limits.MECH_WEAPONS:
            raise ValueError(f"A rule set has at most {limits.MECH_WEAPONS:,} weapons.")
        figures = {"name": key} | figures
        plain: dict[str, Any] = figures | {"aliases": (), "loads": {}}
        loads = tuple(
            add(f"{key}-{load.casefold()}", plain | {"name": f"{figures['name']} {load}"} | _table(own), row)
            for load, own in _table(figures.pop("loads", {})).items()
        )
        weapon = convert(figures, Weapon, strict=False)
        weapons[key] = replace(weapon, loads=loads) if loads else weapon
        return weapons[key]

    for row in rows:
        try:
            if "sizes" in rows[row] or fold(row) in changes:
                for key, figures in _each_size(row, _inherited(rows, row)):
                    add(key, figures, row)
        except (ValidationError, ValueError) as error:
            # In the form of msgspec's own messages, which name the key.
            raise ValueError(f"{error} - at `$.weapons.{row}`") from None
    return Arsenal(weapons)


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{quoted(value)} should be a table of keys.")
    return dict(value)


def _inherited(rows: Named[Row], key: str, *heirs: str) -> dict[str, Any]:
    """A row, with whatever it does not say taken from the row that it is like."""
    own = dict(rows[key])
    if (like := own.pop("like", None)) is None:
        return own
    if len(heirs) > _LONGEST_LINE_OF_LIKES:
        raise ValueError(f"The rows that it is like go in a circle, or on for over {_LONGEST_LINE_OF_LIKES}.")
    base = _model(rows, str(like), key, *heirs)
    columns = {name: column for name, column in _table(base.get("by_size", {})).items() if name not in own}
    kept = {name: figure for name, figure in base.items() if name not in _NOT_INHERITED}
    return kept | own | {"by_size": columns | _table(own.get("by_size", {}))}


def _model(rows: Named[Row], like: str, *heirs: str) -> dict[str, Any]:
    """The figures of what a row is like: another row or, if it is no family itself, one of a family."""
    for family in () if "#" in "".join((like, *heirs)) else rows:
        start, mark, end = family.partition("#")
        could_have_it = mark and like.startswith(start) and like.endswith(end)
        if could_have_it and (one := dict(_each_size(family, _inherited(rows, family, *heirs))).get(like)):
            return one | rows.get(like, {})
    if like not in rows:
        raise ValueError(str(unknown("row of weapons", like, rows)))
    return _inherited(rows, like, *heirs)


def _each_size(key: str, row: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    sizes, columns = row.pop("sizes", None), _table(row.pop("by_size", {}))
    if sizes is None and not columns:
        yield key, row
        return
    if "#" not in key or not isinstance(sizes, list) or len(sizes) > limits.WEAPON_SIZES:
        raise ValueError(f"A family has a # in its key, and a list of up to {limits.WEAPON_SIZES} sizes.")
    for name, column in columns.items():
        if not isinstance(column, list) or len(column) != len(sizes):
            raise ValueError(f"by_size needs a list of {len(sizes)} figures for {quoted(name)}.")
    row = {"name": key} | row
    marked = {name: figure for name, figure in row.items() if "#" in str(figure)}
    for index, size in enumerate(map(str, sizes)):
        figures = row | _sized(marked, size) | {name: column[index] for name, column in columns.items()}
        yield key.replace("#", size.casefold().replace(" ", "-")), figures


def _sized(value: Any, size: str) -> Any:
    if isinstance(value, str):
        return value.replace("#", size)
    if isinstance(value, dict):
        return {name: _sized(inner, size) for name, inner in value.items()}
    return [_sized(inner, size) for inner in value] if isinstance(value, list) else value
