"""What a piece carries: guns with their rounds, melee weapons, grenades and spells, each typed by name."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any, Protocol, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.fields import Input, read_value, signed
from overpen.core.form import Form, Values
from overpen.core.limits import NUMBER
from overpen.core.names import fold, quoted, unknown
from overpen.core.shelf import Shelf
from overpen.core.values import FrozenMap, Named, from_json, to_json
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Weapon
from overpen.games.shadowrun.rules import Grenade, MeleeWeapon, Row, Rules

T = TypeVar("T")
Item = TypeVar("Item", bound=Weapon | Row)
R = TypeVar("R", bound=Row)

InHand = Annotated[Weapon | None, Input("The weapon in hand, by name.", usual=True, shelf="weapon")]
Weapons = Annotated[tuple[Weapon, ...], Input("All the guns carried, by name.")]
BareCode = Annotated[DamageCode | None, Input("A damage code, in place of a weapon.")]
Loaded = Annotated[
    FrozenMap[str, Annotated[int, Meta(ge=0, le=NUMBER)]],
    Input("Rounds in the weapon in hand; full reloads it."),
]
Ammo = Annotated[FrozenMap[str, str], Input("The kind of round in the weapon in hand.")]


class Grenades(Grenade, frozen=True, kw_only=True):
    count: Annotated[int, Meta(ge=0, le=NUMBER)] = 1


Carried = TypeVar("Carried", MeleeWeapon, Grenades)


class Armed(Protocol):
    @property
    def weapon(self) -> Weapon | None: ...
    @property
    def weapons(self) -> tuple[Weapon, ...]: ...
    @property
    def loaded(self) -> FrozenMap[str, int]: ...
    @property
    def ammo(self) -> FrozenMap[str, str]: ...


class Guns(Struct, frozen=True):
    weapon: InHand = None
    weapons: Weapons = ()


_GUNS = Form(Guns, None, ())


def carried(items: Iterable[Item], name: str) -> Item | None:
    """The one with this name, or the only one that has it as part of its name."""
    partial = [item for item in items if fold(name) and fold(name) in fold(item.name)]
    exact = [item for item in partial if fold(item.name) == fold(name)]
    return exact[0] if exact else partial[0] if len(partial) == 1 else None


def weapon_for(given: object, weapons: Iterable[Weapon], shelf: Shelf, *, renewed: bool = False) -> Weapon:
    """The weapon that is meant. A whole name beats part of one, and then one that is carried is preferred.

    To have it `renewed`, the library's figures for a carried weapon are taken if it has any.
    """
    if not isinstance(given, str):
        return given if isinstance(given, Weapon) else from_json(given, Weapon, "weapon")
    own = carried(weapons, given)
    if own is None:
        return _kept(given, shelf)
    for name in (given, own.name) if renewed else (given,):
        with suppress(InputError):
            if fold((kept := _kept(name, shelf)).name) == fold(name):
                return kept if renewed or fold(kept.name) != fold(own.name) else own
    return own


def _kept(name: str, shelf: Shelf) -> Weapon:
    weapon = _GUNS.field("weapon").read(name, None, shelf)
    assert isinstance(weapon, Weapon)
    return weapon


def read_guns(values: Values, owner: Armed | None, shelf: Shelf) -> dict[str, object]:
    """Weapons go by name, and `loaded` and `ammo` may speak of just the one in hand."""
    read = dict(values) if values.get("weapon") is None else {"damage": None, **values}
    armed = before = Guns(owner.weapon, owner.weapons) if owner else Guns()
    if "weapons" in read:
        armed = _carrying(before, read["weapons"], shelf)
    if read.get("weapon") is not None:
        armed = _holding(armed.weapons, weapon_for(read["weapon"], armed.weapons, shelf, renewed=True))
    if armed is not before:
        read |= {"weapon": armed.weapon, "weapons": to_json(armed.weapons)}
    for name in ("loaded", "ammo"):
        if (raw := read.get(name)) is not None:
            read[name] = _by_full_names(name, raw, armed)
    return read


def _listed(raw: object, field: str) -> list[object]:
    if isinstance(raw, str):
        is_json = raw.lstrip().startswith("[")
        return read_value(raw, list[Any], field) if is_json else [*filter(str.strip, raw.split(","))]
    if raw is not None and not isinstance(raw, list | tuple):
        raise InputError(f"{field} must be a list of names, not {quoted(raw)}.", field)
    return list(raw or ())


def _carrying(owner: Guns, listed: object, shelf: Shelf) -> Guns:
    weapons = tuple(
        weapon_for(name, owner.weapons, shelf, renewed=True) for name in _listed(listed, "weapons")
    )
    in_hand = [weapon for weapon in weapons if owner.weapon and weapon.name == owner.weapon.name]
    return Guns(next(iter([*in_hand, *weapons]), None), weapons)


def _by_full_names(field: str, raw: object, owner: Guns) -> dict[str, object]:
    """What is typed for `loaded` or `ammo`, under each weapon's full name."""
    if isinstance(raw, int | str) and not set(str(raw)) & set("={"):
        if owner.weapon is None:
            raise InputError(f"{field} is for the weapon in hand, so give a weapon too.", field)
        raw = {owner.weapon.name: raw}
    rows: dict[str, object] = {}
    for name, row in read_value(raw, dict[str, int | str], field).items():
        if (weapon := carried(owner.weapons, name)) is None:
            raise unknown("carried weapon", name, map(str, owner.weapons), field)
        reloads = field == "loaded" and fold(str(row)) == "full"
        if reloads and weapon.magazine is None:
            raise InputError(f"The magazine of {weapon} is not known: give a number of rounds.", field)
        rows[weapon.name] = weapon.magazine if reloads else row
    return rows


def _holding(weapons: tuple[Weapon, ...], weapon: Weapon | None) -> Guns:
    """The weapon in hand is one of those carried."""
    return Guns(weapon, tuple({each.name: each for each in (*weapons, weapon) if each}.values()))


def completed_guns(owner: Armed, rules: Rules) -> dict[str, object]:
    """Each weapon is full until it is fired."""
    weapons = _holding(owner.weapons, owner.weapon).weapons
    full = {weapon.name: weapon.magazine for weapon in weapons if weapon.magazine}
    ammo = _by_weapon(owner.ammo, weapons)
    return {
        "weapons": weapons,
        "loaded": FrozenMap(full | _by_weapon(owner.loaded, weapons)),
        "ammo": FrozenMap({name: rules.loads.key_for(kind, "ammo", "ammo") for name, kind in ammo.items()}),
    }


def _by_weapon(rows: FrozenMap[str, T], weapons: tuple[Weapon, ...]) -> dict[str, T]:
    """Rows under their weapons' full names, without those of weapons that are no longer carried."""
    return {weapon.name: row for name, row in rows.items() if (weapon := carried(weapons, name))}


def overfilled(owner: Armed, typed: Values) -> Iterator[str]:
    for weapon in owner.weapons if "loaded" in typed else ():
        if weapon.magazine and (left := owner.loaded.get(weapon.name, 0)) > weapon.magazine:
            yield f"{weapon} is loaded with {left}, though its magazine holds only {weapon.magazine}."


def held(weapon: Weapon, owner: Armed) -> str:
    left = owner.loaded.get(weapon.name)
    load = " ".join(filter(None, ("" if left is None else f"{left} left", owner.ammo.get(weapon.name))))
    return f"{weapon} ({load})" if load else str(weapon)


def own_or_listed(name: str, own: Iterable[R], rows: Named[R], what: str, field: str) -> R:
    """One that is carried, or else the rule set's. As with guns, a whole name beats part of one."""
    mine = carried(own, name)
    if mine and fold(mine.name) == fold(name):
        return mine
    try:
        key = rows.key_for(name, what, field)
    except InputError:
        if mine:
            return mine
        raise unknown(what, name, [*(each.name for each in own), *rows], field) from None
    listed = replace(rows[key], name=rows[key].name or key, aliases=())
    return next((each for each in own if fold(each.name) == fold(listed.name)), listed)


def remade(item: Carried, before: Named[Any], after: Named[Any]) -> Carried:
    """Something with just the figures that one table lists takes those of another. Any other is its own."""
    was, now = before.row(item.name), after.row(item.name)
    figures = ("damage", "loss", "kind") if isinstance(item, Grenade) else ("damage", "reach", "sharp")
    if was and now and all(getattr(item, name) == getattr(was, name) for name in figures):
        return replace(item, **{name: getattr(now, name) for name in figures})
    return item


def read_melee_weapons(raw: object, own: tuple[MeleeWeapon, ...], rules: Rules) -> object:
    field, rows = "melee_weapons", rules.melee_weapons
    items = _listed(raw, field)
    return to_json(
        [
            own_or_listed(item, own, rows, "melee weapon", field) if isinstance(item, str) else item
            for item in items
        ]
    )


def read_grenades(raw: object, own: tuple[Grenades, ...], rules: Rules) -> object:
    """`offensive=2,concussion`, which is all that is carried. A count with a sign is a change."""
    if isinstance(raw, str) and raw.lstrip().startswith("{"):
        raw = read_value(raw, dict[str, int | str], "grenades")
    items = (
        [f"{name}={count}" for name, count in raw.items()]
        if isinstance(raw, Mapping)
        else _listed(raw, "grenades")
    )
    stock: list[object] = []
    for item in items:
        if isinstance(item, str):
            name, _, typed = item.partition("=")
            row = own_or_listed(name.strip(), own, rules.grenades, "grenade", "grenades")
            had = row.count if isinstance(row, Grenades) else None
            count = (had or 0) + change if (change := signed(typed)) is not None else typed.strip() or had
            item = asdict(row) | {"count": 1 if count is None else count}
        stock.append(item)
    return to_json(stock)


def read_spells(raw: object, known: Mapping[str, int], rules: Rules) -> dict[str, object]:
    """Forces by the spells' names, as the character or else the rule set spells them."""
    forces = read_value(raw, dict[str, int | str], "spells")
    return {
        spell_known(name, known, rules) or _spell_name(name, rules): force for name, force in forces.items()
    }


def _spell_name(name: str, rules: Rules) -> str:
    key = rules.spells.key_for(name, "spell", "spells")
    return rules.spells[key].name or key


def spell_key(name: str, rules: Rules) -> str | None:
    """A character may know spells that the rule set has no row for."""
    try:
        return rules.spells.key_for(name, "spell")
    except InputError:
        return None


def spell_known(name: str, known: Iterable[str], rules: Rules) -> str | None:
    key = spell_key(name, rules)
    return next(
        (own for own in known if fold(own) == fold(name) or (key and spell_key(own, rules) == key)), None
    )
