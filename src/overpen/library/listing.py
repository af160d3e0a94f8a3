"""Things as rows to look through, with each assumed figure marked."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec.structs import asdict

from overpen.core.dice import NO_DICE
from overpen.core.report import Sheet, label
from overpen.core.shelf import RULES
from overpen.core.values import to_json
from overpen.formats.mul import MECH, ListedMech
from overpen.formats.reading import DESIGN
from overpen.formats.rule_file import SECTIONS, RuleFile
from overpen.formats.shadowrun.codes import without_penetration
from overpen.formats.shadowrun.runner import Runner
from overpen.games.shadowrun.armor import graded
from overpen.games.shadowrun.gear import Armor, Mode, Weapon
from overpen.games.shadowrun.inputs import Gun
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.weapon import penetration_of, rpm_of
from overpen.library.kinds import CHARACTER, KINDS, Words

ASSUMPTIONS = {
    "penetration": "penetration (*), from your calibre table or else the weapon's class",
    "rpm": "rate of fire (*), from the weapon's class",
    "grade": "armor grade (*), from words in its name, or else soft",
}
WORDS = KINDS | dict.fromkeys((MECH, DESIGN), Words("'Mech", "'Mechs", "units"))
Cells = dict[str, object]


def assumed(kind: str, thing: Any) -> list[str]:
    """The figures that the firearms rules need, and that this thing's source did not give."""
    if kind == "weapon":
        lacks = {
            "penetration": thing.damage.penetration is None,
            "rpm": thing.rpm is None and Mode.AUTO in thing.modes,
        }
        return [figure for figure, lacking in lacks.items() if lacking]
    return ["grade"] if kind == "armor" and thing.grade is None else []


def to_lists(things: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    """JSON with a list for every kind, empty or not."""
    lists: dict[str, list[Any]] = {words.key: [] for words in WORDS.values()}
    for kind, thing in things:
        lists[WORDS[kind].key].append(to_json(_fields(kind, thing)))
    return lists


def _fields(kind: str, thing: Any) -> Cells:
    if kind == DESIGN:
        return {"name": thing.name, "tons": thing.tons}
    if kind == MECH:
        fields = {key: value for key, value in asdict(thing).items() if key not in ("design", "condition")}
        return {**fields, "tons": thing.design.tons, **asdict(thing.condition)}
    if kind == RULES:
        return {"about": thing.about, **thing.contents}
    return asdict(thing) | ({"assumed": assumed(kind, thing)} if kind in ("weapon", "armor") else {})


def sheet(kind: str, things: Sequence[Any], sources: Sequence[str] = ()) -> Sheet:
    rows = [{"Name": thing.name, **_COLUMNS[kind](thing)} for thing in things]
    for row, source in zip(rows, sources, strict=False):
        row["From"] = source
    cells = tuple(tuple("" if cell in (None, ()) else cell for cell in row.values()) for row in rows)
    return Sheet(label(WORDS[kind].several), tuple(rows[0]) if rows else ("Name",), cells)


def _weapon(weapon: Weapon) -> Cells:
    rules, gaps = RULEBOOK.built_in(), assumed("weapon", weapon)
    figures = rules.weapon_classes[weapon.weapon_class] if weapon.weapon_class else None
    penetration = penetration_of(NO_DICE, Gun(weapon=weapon), weapon.damage, weapon.calibre, figures)
    rpm = rpm_of(weapon, rules) if "rpm" in gaps else weapon.rpm
    return {
        "Class": weapon.weapon_class,
        "Damage": without_penetration(weapon.damage),
        "Pen.": f"{penetration}{'*' * ('penetration' in gaps)}",
        "Modes": "single shot" if weapon.single_shot else "/".join(weapon.modes),
        "Magazine": weapon.magazine,
        "RPM": rpm and f"{rpm}{'*' * ('rpm' in gaps)}",
        "RC": weapon.recoil_comp or None,
        "Calibre": weapon.calibre,
    }


def _armor(armor: Armor) -> Cells:
    plus = "+" * armor.adds
    grade = graded(NO_DICE, armor, None, RULEBOOK.built_in()).grade
    return {
        "Ballistic": f"{plus}{armor.ballistic}",
        "Impact": f"{plus}{armor.impact}",
        "Grade": f"{grade}{'*' * (armor.grade is None)}",
    }


def _character(runner: Runner) -> Cells:
    return {
        "Body": runner.body,
        "Initiative": f"{runner.reaction}+{runner.initiative_dice}d6",
        "Weapons": (*runner.weapons, *(each.name for each in (*runner.melee_weapons, *runner.grenades))),
        "Spells": tuple(runner.spells),
        "Armor": runner.armor,
    }


def _rule_file(rule_file: RuleFile) -> Cells:
    return {
        "Changes": tuple(name for name in SECTIONS if name in rule_file.contents),
        "About": rule_file.about,
    }


def _mech(mech: ListedMech) -> Cells:
    condition = mech.condition
    return {
        "Pilot": f"{mech.pilot} {mech.gunnery}/{mech.piloting}",
        "Pilot hits": condition.pilot_hits,
        "Damaged": tuple(dict.fromkeys([*condition.locations, *condition.blown_off, *condition.slots_hit])),
        "Shots": tuple(f"{slot}={shots}" for slot, shots in condition.shots_left.items()),
    }


_COLUMNS: dict[str, Callable[[Any], Cells]] = {
    "weapon": _weapon,
    "armor": _armor,
    "calibre": lambda calibre: {
        "Damage": calibre.damage,
        "Penetration": calibre.penetration,
        "VC": calibre.velocity_controlled,
        "Ammo": calibre.ammo,
    },
    "cyberware": lambda ware: {"Kind": ware.kind, "Essence": ware.essence, "Nuyen": ware.nuyen},
    "hit-locations": lambda table: {
        "Dice": f"{table.dice}d{table.sides}",
        "Locations": tuple(dict.fromkeys(row.name for row in table.rows)),
    },
    "coverage": lambda table: {"Armor": tuple(dict.fromkeys(row.armor or "any" for row in table.rows))},
    CHARACTER: _character,
    RULES: _rule_file,
    MECH: _mech,
    DESIGN: lambda design: {"Tons": design.tons},
}
