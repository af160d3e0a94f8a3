"""The melee weapons and grenades on a character's sheet, from the words and figures that it gives."""

import re
from fractions import Fraction

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import plain_dashes, quoted
from overpen.formats.cells import as_name
from overpen.games.shadowrun.damage import DamageCode, MeleeCode
from overpen.games.shadowrun.rules import RULEBOOK, MeleeWeapon
from overpen.games.shadowrun.table.carrying import Grenades

# The words of a weapon's name or type that suggest its skill. The second edition's skill comes after.
_SKILLS = {
    r"spur|razor|hand ?blade|cyber": ("cyber-implant combat", "cyber implant weaponry", "unarmed combat"),
    r"unarmed|glove|knuckle": ("unarmed combat",),
    r"whip|flail": ("whips/flails", "whips"),
    r"pole ?arm|staff|spear|combat axe": ("pole arms/staffs", "pole arms"),
    r"club|baton|sap\b|mace|hammer": ("clubs",),
    r"edged|blade|knife|sword|katana|dagger|axe|machete": ("edged weapons",),
}
_SHARP = re.compile(r"edged|blade|knife|sword|katana|dagger|axe|machete|spur|razor|spear|pole ?arm|mono")
_BLUNT = re.compile(r"club|baton|sap\b|mace|hammer|staff|glove|knuckle")
_LACING = re.compile(r"(?=.*\blac(?:ing|e))(?:.*\b(plastic|alumini?um|titanium))")
_KILLING_HANDS = re.compile(r"killing hands\W*([lmsd])")
_BLAST = re.compile(r"-? ?([0-9]{1,3}) ?(?:(?:/|per) ?([0-9]{0,2}\.?[0-9]{0,2}) ?m[a-z]*)?")

FLIES = re.compile(r"throw|shuriken|\bbows?\b|crossbow|projectile|sling|arrow|bolt")
"""The words for what is thrown or shot by Strength, though its code looks like a melee weapon's."""


def melee_weapon(name: str, damage: str, reach: int, listed_as: str, skill: str = "") -> MeleeWeapon:
    code, words = MeleeCode.parse(damage), f"{name} {listed_as}".casefold()
    suggested = next((skills for hint, skills in _SKILLS.items() if re.search(hint, words)), ())
    named = (skill.replace("_", " "),) if skill else ()
    sharp = not code.code.stun and bool(_SHARP.search(name.casefold()) or not _BLUNT.search(words))
    skills = tuple(dict.fromkeys((*suggested, *named, "armed combat")))
    return MeleeWeapon(name=as_name(name), damage=code, reach=reach, sharp=sharp, skills=skills)


def built_in_weapon(name: str) -> MeleeWeapon | None:
    """What an implant or a power makes of an unarmed blow, going by its name."""
    if lacing := _LACING.match(name.casefold()):
        return RULEBOOK.built_in().melee_weapons[f"{lacing[1].replace('inium', 'inum')}-bone-lacing"]
    if hands := _KILLING_HANDS.match(name.casefold()):
        damage = MeleeCode.parse(f"(STR){hands[1]}")
        return MeleeWeapon(name="Killing Hands", damage=damage, skills=("unarmed combat",))
    return None


def grenades(name: str, damage: str, blast: str, listed_as: str, count: int) -> Grenades:
    """`blast` is the Power lost with distance, as in `-1/m` or `-1/.5m`; if blank, the name suggests it."""
    words = f"{name} {listed_as}".casefold()
    try:
        code = DamageCode.parse(damage)
    except InputError:
        raise InputError(f"Its damage is {quoted(damage)}, which is no code such as 10S.") from None
    kind = "launched" if re.search(r"mini.?grenade|launch", words) else "standard"
    if re.search(r"(?<!non-)(?<!non )(?<!non)aero", words):
        kind = "aerodynamic"
    loss = _loss(blast) if blast.strip("- ") else 2 if "defensive" in words else 1
    return Grenades(name=as_name(name), damage=code, loss=loss, kind=kind, count=count)


def _loss(blast: str) -> float:
    figures = _BLAST.fullmatch(plain_dashes(blast).casefold().replace(",", "."))
    metres = Fraction((figures[2] or "").rstrip(".") or 1) if figures else 0
    if not figures or not metres or int(figures[1]) / metres > limits.RATING:
        raise InputError(f"Its blast is {quoted(blast)}, and not a loss of Power such as -1/m.")
    return float(int(figures[1]) / metres)
