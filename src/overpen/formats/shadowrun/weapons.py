"""Weapons and calibres, from a row of a spreadsheet or a catalogue."""

import re
from collections.abc import Iterator, Mapping

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.formats.cells import Row, numbers_in
from overpen.formats.shadowrun.accessories import fittings_in
from overpen.formats.shadowrun.classes import Ranges, class_named, class_tagged, split_tag
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Calibre, Device, Mode, Weapon, WeaponClass
from overpen.games.shadowrun.rules import RULEBOOK

Calibres = Mapping[str, Calibre]
"""The calibres that a row may name, by their folded names."""

_TURNS_IN_A_MINUTE = 20
_FASTEST_RPM = 100_000
# No gun fires more in a combat turn, and few automatic ones fire less in a minute.
_MOST_ROUNDS_IN_A_TURN = 300
_MODES = {
    Mode.SINGLE: re.compile(r"\b(ss|sa|dar|single|semi)\b"),
    Mode.BURST: re.compile(r"\b(bf|burst)\b"),
    Mode.AUTO: re.compile(r"\b(fa|(?<!semi[- ])auto(matic)?)\b"),
}


def read_weapon(row: Row, calibres: Calibres) -> Weapon:
    name, tag = split_tag(row.name())
    calibre = row.name("calibre") if row.text("calibre") else ""
    damage, shot_damage = _weapon_damage(row, calibres.get(fold(calibre)))
    modes, magazine = _modes(row), _magazine(row)
    weapon_class, ranges = _class(row, tag, modes, magazine)
    fittings = fittings_in(row.text("accessories"))
    if str(fittings):
        row.notes.append(f"Its accessories are taken to give {fittings}.")
    recoil_comp = row.whole("recoil comp", 0, limits.RATING)
    return Weapon(
        name=name,
        damage=_with_penetration(row, damage),
        shot_damage=shot_damage,
        weapon_class=weapon_class,
        ranges=_ranges(row) or ranges,
        heavy=row.truth("heavy") if row.text("heavy") else fittings.heavy or None,
        modes=modes,
        magazine=magazine,
        rpm=_rpm(row),
        recoil_comp=fittings.recoil_comp if recoil_comp is None else recoil_comp,
        calibre=Calibre(name=calibre) if calibre else None,
        device=row.choice("device", Device) or fittings.device,
        magnification=row.whole("magnification", 0, limits.RATING) or fittings.magnification,
        silenced=bool(row.truth("silenced")) or fittings.silenced,
    )


def read_calibre(row: Row, _: Calibres) -> Calibre:
    name = row.name()
    damage = _with_penetration(row, _code(row, "damage")) if row.text("damage") else None
    marked = row.truth("velocity controlled")
    calibre = Calibre(
        name=name,
        damage=damage and without_penetration(damage),
        penetration=damage.penetration if damage else _penetration(row),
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


def without_penetration(code: DamageCode) -> DamageCode:
    return DamageCode.of(code.power, code.level, None, code.stun, code.flechette)


def _parsed(text: str) -> DamageCode | None:
    try:
        return DamageCode.parse(re.sub(r" ?\( ?([-+]?[0-9]+) ?\)", r"\1", text))
    except InputError:
        return None


def _code(row: Row, key: str) -> DamageCode:
    if (code := _parsed(row.text(key))) is None:
        raise row.fault(key, "a code such as 9M")
    return code


def _weapon_damage(row: Row, calibre: Calibre | None) -> tuple[DamageCode, DamageCode | None]:
    """The first code listed, and the one for shot or flechette if there is one."""
    text = row.text("damage")
    shot = _code(row, "shot damage") if row.text("shot damage") else None
    if not text and calibre and calibre.damage:
        return calibre.damage, shot
    first, *others = (part.strip(" ]") for part in re.split(r"[/\[]|\+(?= ?[A-Za-z]{5})", text))
    if (damage := _parsed(text) or _parsed(first)) is None:
        raise _no_damage(row)
    second = _parsed(others[0]) if others else None
    if second and second.flechette and len(others) == 1:
        return damage, shot or second
    if others and not _parsed(text):
        row.notes.append(f"Its damage is {quoted(text)}, of which {damage} is used.")
    return damage, shot


def _no_damage(row: Row) -> InputError:
    text = row.text("damage")
    elsewhere = [key for key in row.cells if key not in ("name", "shot damage") and _parsed(row.text(key))]
    if elsewhere:
        return InputError(f"Its columns look shifted: the damage code is under {elsewhere[0]}.")
    if numbers_in(text):
        return InputError(f"Its damage is the bare number {text}, with no level. Are its columns shifted?")
    if re.match(r"\(?str\b", text.casefold()):
        return InputError(f"Its damage {quoted(text)} depends on Strength, so it is no firearm.")
    if text.startswith("("):
        return InputError(f"Its damage is {quoted(text)}: it has no code of its own, such as 9M.")
    if not text and row.text("calibre"):
        return InputError(
            f"It has no damage, and none is known for {row.text('calibre')}. Import that first."
        )
    return row.fault("damage", "one code such as 9M")


def _penetration(row: Row) -> int | None:
    return row.whole("penetration", -limits.RATING, limits.RATING)


def _with_penetration(row: Row, code: DamageCode) -> DamageCode:
    if (penetration := _penetration(row)) is None:
        return code
    if code.penetration not in (None, penetration):
        raise InputError(f"Its damage {code} and its penetration of {penetration} disagree.")
    return DamageCode.of(code.power, code.level, penetration, code.stun, code.flechette)


def _modes_in(text: str) -> tuple[Mode, ...]:
    # `(SA/BF/FA)/(SA)` is two guns in one, and the first damage code is the first gun's.
    first = text.casefold().partition(")/(")[0]
    return tuple(mode for mode, spelling in _MODES.items() if spelling.search(first))


def _modes(row: Row) -> tuple[Mode, ...]:
    modes = _modes_in(row.text("modes")) or _modes_in(row.text("rate of fire"))
    if row.text("modes") and not modes:
        row.notes.append(f"Its modes {quoted(row.text('modes'))} are left out: SS, SA, BF or FA would do.")
    return modes


def _magazine(row: Row) -> int | None:
    """The first size listed: `30(50)(c)` is 30. A belt has none."""
    text = row.text("magazine")
    if readings := [number for number in numbers_in(text) if number.denominator == 1]:
        return None if readings == [0] else row.whole("magazine", 1, limits.MAGAZINE)
    size = re.search(
        r"(?:\A|/)(?:([1-9]) ?x ?)?([1-9][0-9]{0,3})(?: ?[(/]| (?:drum|rounds)|\Z)", text.lower()
    )
    if text and not size and "belt" not in text.casefold():
        row.notes.append(f"Its magazine {quoted(text)} is left out: a number would do.")
    return int(size[1] or 1) * int(size[2]) if size else None


def _rpm(row: Row) -> int | None:
    text = row.text("rate of fire")
    if row.text("rpm") or not text or _modes_in(text):
        return None if row.text("rpm") == "0" else row.whole("rpm", _TURNS_IN_A_MINUTE, _FASTEST_RPM, "rpm")
    rate = row.whole("rate of fire", 1, _FASTEST_RPM, "rpm") or 0
    if text.casefold().endswith("rpm"):
        return rate
    per_turn = rate <= _MOST_ROUNDS_IN_A_TURN
    row.notes.append(
        f"Its rate of fire is taken as {rate} rounds a {'combat turn' if per_turn else 'minute'}."
    )
    return rate * _TURNS_IN_A_MINUTE if per_turn else rate


def _class(
    row: Row, tag: str, modes: tuple[Mode, ...], magazine: int | None
) -> tuple[WeaponClass | None, Ranges | None]:
    named = class_named(row.text("class"))
    if named[0]:
        return named
    tagged = class_tagged(tag, modes, magazine)
    if tagged[0] is not class_named(tag)[0]:
        row.notes.append(
            f"Its tag ({tag}) is taken to give only its ranges, and its class to be {tagged[0]}."
        )
    elif row.text("class") and not tag:
        row.notes.append(f"Its class {quoted(row.text('class'))} is left out: one such as SMG would do.")
    return tagged


def _ranges(row: Row) -> Ranges | None:
    """The top of each band, from `5/20/40/60` or `0-5, 6-20, 21-40, 41-60`."""
    if not (text := row.text("ranges")):
        return None
    bands = re.findall(r"(?:[0-9]{1,9} ?- ?)?([0-9]{1,9})", re.sub(r"\.0\b", "", text))
    tops = [int(top) for top in bands]
    if len(tops) != 4 or tops != sorted(tops) or tops[0] < 1:
        raise row.fault("ranges", "four rising distances such as 5/20/40/60")
    short, medium, long, extreme = tops
    return short, medium, long, extreme


def weapon_cells(weapon: Weapon) -> Iterator[dict[str, object]]:
    yield {
        "name": weapon.name,
        "class": weapon.weapon_class,
        "damage": without_penetration(weapon.damage),
        "penetration": weapon.damage.penetration,
        "shot damage": weapon.shot_damage,
        "calibre": weapon.calibre and weapon.calibre.name,
        "modes": "/".join(weapon.modes),
        "magazine": weapon.magazine,
        "rpm": weapon.rpm,
        "recoil comp": weapon.recoil_comp,
        "device": None if weapon.device is Device.NONE else weapon.device,
        "magnification": weapon.magnification or None,
        "silenced": weapon.silenced or None,
        "heavy": weapon.heavy,
        "ranges": "/".join(map(str, weapon.ranges or ())),
    }


def calibre_cells(calibre: Calibre) -> Iterator[dict[str, object]]:
    yield {
        "name": calibre.name,
        "damage": calibre.damage,
        "penetration": calibre.penetration,
        "velocity controlled": calibre.velocity_controlled,
        "ammo": calibre.ammo,
    }
