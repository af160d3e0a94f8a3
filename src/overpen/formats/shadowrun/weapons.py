"""Weapons and calibres, from a row of a spreadsheet or a catalogue."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import either, fold, nearest, quoted
from overpen.formats.cells import Row, as_whole, numbers_in
from overpen.formats.shadowrun.classes import Ranges, class_named, class_tagged, split_tag
from overpen.formats.shadowrun.codes import (
    code_in,
    join_damage,
    penetration_in,
    weapon_damage,
    with_penetration,
    without_penetration,
)
from overpen.games.shadowrun.gear import Calibre, Device, Mode, Weapon, WeaponClass
from overpen.games.shadowrun.rules import RULEBOOK

Calibres = Mapping[str, Calibre]
"""The calibres that a row may name, by their folded names."""


BANDS = ("short", "medium", "long", "extreme")

_IN_A_MINUTE = {"minute": 1, "combat turn": 20, "second": 60}
_RATE_UNITS = {
    "minute": r"rpm|(?:/|per) ?m(?:in|inute)?",
    "combat turn": r"(?:/|per) ?(?:ct|(?:combat )?turn)",
    "second": r"rps|(?:/|per) ?s(?:ec|econd)?",
}
_ROUNDS = r"(?:rounds?|rn?ds?|shots?)"
_FASTEST_RPM = 100_000
# No gun fires more in a combat turn, and few automatic ones fire less in a minute.
_MOST_ROUNDS_IN_A_TURN = 300
_MAGAZINE = re.compile(
    r"(?:\A|/)(?:(?P<count>[1-9]) ?x ?)?(?P<rounds>[1-9][0-9]{0,3})"
    rf"(?: ?[(/+]|[ -]?(?:{_ROUNDS}|c|cyl?|clip|drum|belt|or)\b|\Z)"
)
_MODES = {
    Mode.SINGLE: re.compile(r"\b(ss|sa|dar|single|semi)\b"),
    Mode.BURST: re.compile(r"\b(bf|burst)\b"),
    Mode.AUTO: re.compile(r"\b(fa|(?<!semi[- ])auto(matic)?)\b"),
}
_OTHER_ARMS = re.compile(
    r"\b(melee|edged|blades?|clubs?|pole ?arms?|whips?|unarmed|throw(n|ing)|grenades?|explosives?"
    r"|ammo|ammunition|spells?|toxins?|drugs?)\b"
)
_FIREARMS = re.compile(r"launcher|gun|firearm|pistol|rifle|ranged|weapons? (and|&)")
_BETWEEN_PHRASES = re.compile(r"[,;]|\. (?=[A-Z][a-z]+ [a-z0-9])")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
# Phrases about what a gun lacks, or has only with other ammunition or once it is set down.
_CONDITIONAL = re.compile(r"\b(can|can't|cannot|no|not|without|optional|either|if|when|mount)\b")
_SET_DOWN = re.compile(r"(?:bi|tri)pod ?\([0-9] ?rc\)?")
_TOTAL = re.compile(r"\brc ?:? ?\(?([0-9])\b")
_COMPENSATION = re.compile(
    r"gas[ -]?vent ?\(?(?P<vent>[0-9]|iv|i{1,3})\b(?:\)? ?\([0-9] ?rc)?"
    r"|(?<![0-9])(?P<before>[0-9]) ?(?:points? )?(?:rc|(?:recoil )?comp)\b"
    r"|\bcomp(?:ensation)? ?\(?(?P<after>[0-9])\b"
    r"|shock pads?\b(?! ?\()"
)
_MAGNIFICATION = re.compile(r"(?:\bmag:|\bmagnifi?cation|\bscope) ?\(?([1-3])\b|level ([1-3]) scope")


def read_weapon(row: Row, calibres: Calibres) -> Weapon:
    name, tag = split_tag(row.name())
    calibre = row.name("calibre") if row.text("calibre") else ""
    join_damage(row)
    damage, shot_damage = weapon_damage(row, calibres.get(fold(calibre)))
    modes, magazine = _modes(row), row.optional(_magazine, row)
    weapon_class, ranges = _class(row, tag, modes, magazine)
    if not (modes or magazine or weapon_class):
        _refuse_other_arms(row)
    fittings = _fittings(row)
    recoil_comp = row.optional(_recoil_comp, row)
    heavy = row.optional(row.truth, "heavy")
    magnification = row.optional(row.whole, "magnification", 0, limits.RATING)
    return Weapon(
        name=name,
        damage=with_penetration(row, damage),
        shot_damage=shot_damage,
        weapon_class=weapon_class,
        ranges=row.optional(_ranges, row) or ranges,
        heavy=(fittings.heavy or None) if heavy is None else heavy,
        modes=modes,
        single_shot=_is_single_shot(row),
        magazine=magazine,
        rpm=row.optional(_rpm, row),
        recoil_comp=fittings.recoil_comp if recoil_comp is None else recoil_comp,
        calibre=Calibre(name=calibre) if calibre else None,
        device=row.optional(_device, row) or fittings.device,
        magnification=magnification or fittings.magnification,
        silenced=row.optional(row.truth, "silenced") or fittings.silenced,
    )


def _refuse_other_arms(row: Row) -> None:
    """A stun baton or a grenade has a damage code too."""
    if re.match(r"[-+]?[0-4]\b", row.text("reach")) or row.text("blast"):
        raise InputError(f"It has a {'blast' if row.has('blast') else 'reach'}, so it is no firearm.")
    for label in row.labels:
        if _OTHER_ARMS.search(label) and not _FIREARMS.search(label):
            raise InputError(f"It is listed as {quoted(label)}, so it is no firearm.")


def _fittings(row: Row) -> "Fittings":
    text = row.text("accessories")
    if str(fittings := fittings_in(text)):
        row.notes.append(f"Its accessories are taken to give {fittings}.")
    phrases = filter(None, map(str.strip, _BETWEEN_PHRASES.split(text)))
    if others := [phrase for phrase in phrases if not str(fittings_in(phrase))]:
        row.notes.append(f"These accessories are left out, as they give no figure: {', '.join(others)}.")
    return fittings


def _modes_in(text: str) -> tuple[Mode, ...]:
    # `(SA/BF/FA)/(SA)` is two guns in one, and the first damage code is the first gun's.
    first = text.casefold().partition(")/(")[0]
    return tuple(mode for mode, spelling in _MODES.items() if spelling.search(first))


def _modes(row: Row) -> tuple[Mode, ...]:
    modes = _modes_in(row.text("modes")) or _modes_in(row.cells.get("rate of fire", ""))
    if row.text("modes") and not modes:
        row.notes.append(f"Its modes {quoted(row.text('modes'))} are left out: SS, SA, BF or FA would do.")
    return modes


def _is_single_shot(row: Row) -> bool:
    text = (row.text("modes") or row.cells.get("rate of fire", "")).casefold().partition(")/(")[0]
    return bool(re.search(r"\b(ss|single.shot)\b", text)) and not re.search(
        r"\b(sa|dar|semi|bf|burst|fa|auto)", text
    )


def _magazine(row: Row) -> int | None:
    """The first size listed: `30(50)(c)` is 30. A belt has none."""
    text = row.text("magazine")
    if readings := [number for number in numbers_in(text) if number.denominator == 1]:
        return None if readings == [0] else row.whole("magazine", 1, limits.MAGAZINE)
    if size := _MAGAZINE.search(text.casefold()):
        return int(size["count"] or 1) * int(size["rounds"])
    if text and "belt" not in text.casefold():
        raise row.fault("magazine", "a number")
    return None


def _rpm(row: Row) -> int | None:
    key = "rpm" if row.has("rpm") else "rate of fire"
    if _modes_in(row.text(key)):
        return None
    text, unit = _rate_and_unit(row.text(key))
    rate = as_whole(text, key, 0, _FASTEST_RPM)
    if not rate:
        return None
    if unit is None and key != "rpm":
        unit = "combat turn" if rate <= _MOST_ROUNDS_IN_A_TURN else "minute"
        row.notes.append(f"Its rate of fire is taken as {rate} rounds a {unit}.")
    rpm, slowest = rate * _IN_A_MINUTE[unit or "minute"], _IN_A_MINUTE["combat turn"]
    if not slowest <= rpm <= _FASTEST_RPM:
        raise row.fault(key, f"{slowest} to {_FASTEST_RPM:,} rounds a minute")
    return rpm


def _rate_and_unit(text: str) -> tuple[str, str | None]:
    # Nobody gives a rate of 3 to three decimal places.
    text = re.sub(r"\A([1-9])[.,]000\b", r"\g<1>000", text)
    for unit, spelling in _RATE_UNITS.items():
        if found := re.fullmatch(rf"(.+?) ?{_ROUNDS}? ?(?:{spelling})\.?", text.casefold()):
            return found[1], unit
    return text, None


def _recoil_comp(row: Row) -> int | None:
    """Of `2(3)`, the figure in brackets needs a stock or a bipod to be out."""
    text = row.text("recoil comp")
    if both := re.fullmatch(r"([0-9]{0,2}) ?\([0-9]+\)", text):
        row.notes.append(f"Of its recoil comp {quoted(text)}, the figure in brackets is left out.")
        return int(both[1] or 0)
    return row.whole("recoil comp", 0, limits.RATING)


def _device(row: Row) -> Device | None:
    described = fittings_in(row.text("device")).device
    return row.choice("device", Device) if described is Device.NONE else described


def _class(
    row: Row, tag: str, modes: tuple[Mode, ...], magazine: int | None
) -> tuple[WeaponClass | None, Ranges | None]:
    typed = row.text("class")
    named = class_named(typed if typed or tag else row.section)
    if named[0]:
        return named
    tagged = class_tagged(tag, modes, magazine)
    if tagged[0] is not class_named(tag)[0]:
        row.notes.append(
            f"Its tag ({tag}) is taken to give only its ranges, and its class to be {tagged[0]}."
        )
    elif typed and not tag:
        near = either(nearest(typed, WeaponClass) or [WeaponClass.SMG])
        row.notes.append(f"Its class {quoted(typed)} is left out: one such as {near} would do.")
    return tagged


def _ranges(row: Row) -> Ranges | None:
    """The top of each band, from `5/20/40/60`, `0-5, 6-20, 21-40, 41-60` or a column for each."""
    if any(map(row.text, BANDS)):
        row.put("ranges", "/".join(map(row.text, BANDS)))
    if not (text := row.text("ranges")):
        return None
    text = re.sub(r"[.,](?=[0-9]{3}\b)|[.,]0\b" if "/" in text else r"\.0\b", "", text)
    tops = [int(top) for top in re.findall(r"(?:[0-9]{1,9} ?- ?)?([0-9]{1,9})", text)]
    if len(tops) != len(BANDS) or tops != sorted(tops) or tops[0] < 1:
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
        "modes": "SS" if weapon.single_shot else "/".join(weapon.modes),
        "magazine": weapon.magazine,
        "rpm": weapon.rpm,
        "recoil comp": weapon.recoil_comp,
        "device": None if weapon.device is Device.NONE else weapon.device,
        "magnification": weapon.magnification or None,
        "silenced": weapon.silenced or None,
        "heavy": weapon.heavy,
        "ranges": "/".join(map(str, weapon.ranges or ())),
    }


class Fittings(Struct, frozen=True):
    recoil_comp: int
    device: Device
    magnification: int
    silenced: bool
    heavy: bool

    def __str__(self) -> str:
        found = [
            f"recoil compensation {self.recoil_comp}" if self.recoil_comp else "",
            "" if self.device is Device.NONE else str(self.device),
            f"magnification {self.magnification}" if self.magnification else "",
            "a silencer" if self.silenced else "",
            "doubled recoil" if self.heavy else "",
        ]
        return ", ".join(filter(None, found))


def fittings_in(accessories: str) -> Fittings:
    phrases = _BETWEEN_PHRASES.split(accessories)
    text = ", ".join(phrase for phrase in map(str.casefold, phrases) if not _CONDITIONAL.search(phrase))
    scope = _MAGNIFICATION.search(text)
    return Fittings(
        recoil_comp=_compensation(_SET_DOWN.sub("", text)),
        device=_sight(text),
        magnification=int(scope[1] or scope[2]) if scope else 0,
        silenced=bool(re.search(r"silence[rd]|suppressor", text)),
        heavy=bool(re.search(r"(double( uncomp\w*)?|2x|heavy weapons?) recoil", text)),
    )


def _compensation(text: str) -> int:
    """A stated total, or else the sum of the parts. A bare `+3 recoil` is a penalty, and is not counted."""
    if total := _TOTAL.search(text):
        return int(total[1])
    figures = [
        part["vent"] or part["before"] or part["after"] or "1" for part in _COMPENSATION.finditer(text)
    ]
    return sum(_ROMAN.get(figure) or int(figure) for figure in figures)


def _sight(text: str) -> Device:
    if re.search(r"\bsmart(link|gun| link|[12]\b)", text):
        return Device.SMARTLINK
    return Device.LASER if re.search(r"laser ?(sight|targeter|,|\Z)", text) else Device.NONE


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
