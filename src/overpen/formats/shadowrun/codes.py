"""Damage codes, as a row's cells give them."""

import re
from functools import lru_cache

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.formats.cells import Row, numbers_in
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.gear import Calibre

# `7M (-2)`, `14 Serious`, `14-S` and `9S flechette`, each put as a code has it.
_RESPELLINGS = (
    (r" ?\( ?([-+]?[0-9]+) ?\)", r"\1"),
    (r"\b(?=(l|m|s|d))(?:light|moderate|serious|deadly)\b", r"\1"),
    (r"\A([0-9]+)(?:[.,]0+)? ?-? ?(?=[lmsd])", r"\1"),
    (r"\(?\bflechette\b\)?", "(f)"),
    (r"\(?\bphysical\b\)?", ""),
)
_BETWEEN_CODES = re.compile(r"[/\[*]|\+(?= ?[A-Za-z]{5})")


def join_damage(row: Row) -> None:
    """Make one damage cell of a Power and a level that have a column each."""
    damage = row.text("damage")
    if row.has("power") and not _parsed(damage):
        damage = f"{row.text('power')} {damage or row.text('level')}".strip()
    elif row.has("level") and numbers_in(damage):
        damage = f"{damage} {row.text('level')}"
    row.cells["damage"] = damage or row.cells.get("damage", "")
    if code := _parsed(damage):
        for key, part in (("power", code.power), ("level", code.level)):
            if row.cells.get(key, "").upper() == str(part):
                del row.cells[key]  # It only says the same again.


def code_in(row: Row, key: str) -> DamageCode | None:
    code = _parsed(row.text(key))
    if row.text(key) and code is None:
        raise row.fault(key, "a code such as 9M")
    return code


def weapon_damage(row: Row, calibre: Calibre | None) -> tuple[DamageCode, DamageCode | None]:
    """The first code listed, and the one for shot or flechette if there is one."""
    text, shot = row.text("damage"), code_in(row, "shot damage")
    if not text and calibre and calibre.damage:
        return calibre.damage, shot
    first, *others = (part.strip(" ]") for part in _BETWEEN_CODES.split(text))
    if (damage := _parsed(first)) is None:
        raise _no_damage(row)
    second = _parsed(others[0]) if len(others) == 1 else None
    if second and second.flechette:
        return damage, shot or second
    if others:
        row.notes.append(f"Its damage is {quoted(text)}, of which {damage} is used.")
    return damage, shot


def penetration_in(row: Row) -> int | None:
    return row.whole("penetration", -limits.RATING, limits.RATING)


def with_penetration(row: Row, code: DamageCode) -> DamageCode:
    if (penetration := penetration_in(row)) is None:
        return code
    if code.penetration not in (None, penetration):
        raise InputError(f"Its damage {code} and its penetration of {penetration} disagree.")
    return DamageCode.of(code.power, code.level, penetration, code.stun, code.flechette)


def without_penetration(code: DamageCode) -> DamageCode:
    return DamageCode.of(code.power, code.level, None, code.stun, code.flechette)


@lru_cache(maxsize=1024)
def _parsed(text: str) -> DamageCode | None:
    text = text.casefold()
    for spelling, plain in _RESPELLINGS:
        text = re.sub(spelling, plain, text)
    try:
        return DamageCode.parse(text)
    except InputError:
        return None


def _no_damage(row: Row) -> InputError:
    text, calibre = row.text("damage"), row.text("calibre")
    elsewhere = [key for key in ("class", "penetration", "modes", "magazine") if _parsed(row.text(key))]
    if elsewhere:
        return InputError(f"Its columns look shifted: the damage code is under {elsewhere[0]}.")
    if numbers_in(text):
        return InputError(f"Its damage is the bare number {text}, with no level. Are its columns shifted?")
    if re.match(r"\(?str\b", text.casefold()):
        return InputError(f"Its damage {quoted(text)} depends on Strength, so it is no firearm.")
    if text.startswith("("):
        return InputError(f"Its damage is {quoted(text)}: it has no code of its own, such as 9M.")
    if calibre and not text:
        return InputError(f"It has no damage, and none is known for {calibre}. Import that first.")
    return row.fault("damage", "one code such as 9M")
