"""An actor exported from Foundry's `sr2e` system, with the figures that Foundry works out as it loads one."""

import re
from contextlib import suppress

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.formats.cells import Row, as_whole
from overpen.formats.nodes import Node
from overpen.formats.parsed import Parsed, Place
from overpen.formats.shadowrun import arms
from overpen.formats.shadowrun.classes import class_named
from overpen.formats.shadowrun.layouts import ARMOR, WEAPON
from overpen.formats.shadowrun.listings import read_row
from overpen.formats.shadowrun.runner import Draft
from overpen.formats.shadowrun.weapons import BANDS
from overpen.games.shadowrun.gear import Armor
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.terms import ATTRIBUTES

_RACES = {
    "human": {},
    "dwarf": {"body": 1, "quickness": -1, "strength": 2, "willpower": 1},
    "elf": {"quickness": 1},
    "ork": {"body": 3, "strength": 2, "intelligence": -1},
    "troll": {"body": 5, "quickness": -1, "strength": 4, "intelligence": -2, "willpower": -1},
}
_HUMAN_MAXIMUM = 6
_MODIFIED = {name: name for name in (*ATTRIBUTES, "reaction")} | {"initiative_dice": "initiativeDice"}
_RATINGS = ("ballistic", "impact")
_FITTINGS = ("accessoryRecoilComp", "grantsSmartgun", "laserSight", "rangeShift")
_OF_THE_RULE_SET = (
    "type",
    "subcategory",
    "range",
    "duration",
    "drainCode",
    "target",
    "damageCode",
    "isAreaEffect",
)
_AMMO_BY_EFFECT = {"half_ballistic": "apds", "impact": "gel", "flechette": "flechette"}
_MODES = ("ss", "sa", "bf", "fa")
# The class that a weapon's short and extreme ranges suggest, where its ammunition does not say.
_BY_RANGES = {("5", "50"): "light pistol", ("5", "60"): "heavy pistol", ("10", "150"): "smg"}
# An adept's power needs its skill to be there, and the first gun is the one in hand.
_FIRST = {"skill": 0, "weapon": 1}
_IDLE = """
    _id _key _stats img folder sort flags ownership prototypeToken biography description notes chargen nuyen
    lifestyle charisma essence bodyIndex adeptPowerPoints movement karma.current karma.total linkedVehicles
    body.value quickness.value strength.value intelligence.value willpower.value reaction.base reaction.value
    initiative.base initiative.value initiative.passes physical.max stun.max magic.max combat.max combat.value
    cost weight availability legality streetIndex concealability category linkedAttribute isMagical location
    grade essenceCost bodyCost bodySystem capacity ratingStats pointCost maxLevel pointValue kind
    magic.type magic.tradition magic.skill sourceId loadedSourceId weaponAccessory permanentAccessory
"""


def is_actor(actor: Node) -> bool:
    return isinstance(actor["system"].value, dict) and ("type" in actor or "items" in actor)


def read_actor(actor: Node, unnamed: str) -> Parsed:
    system, is_character = actor["system"], actor["type"].text.casefold() == "character"
    if "base" not in system["body"] or "base" not in system["quickness"]:
        what = f"a {quoted(actor['type'].text)} of the system {quoted(actor['_stats']['systemId'].text)}"
        raise InputError(f"It is from Foundry, but is {what}. A character or NPC of sr2e would do.")
    draft = Draft(actor, actor["name"].text or unnamed, Parsed("a Foundry sr2e actor"), _IDLE)
    race, items = system["race"].text.casefold(), actor["items"].rows()
    _figures(system, draft, is_character=is_character)
    maximums = dict.fromkeys(ATTRIBUTES, _HUMAN_MAXIMUM)
    bought = {name: system["force"].number(low=0) or system[name]["base"].needed() for name in ATTRIBUTES}
    fitted: dict[str, list[Node]] = {}
    for _, item in items:
        fitted.setdefault(item["system"]["linkedWeaponId"].text, []).append(item["system"])
    for place, item in sorted(items, key=lambda row: _order(row[1])):
        with draft.entry(place, item):
            if item["type"].text.casefold() == "quality" and is_character:
                _quality(item["system"], bought, maximums)
            else:
                _item(place, item, fitted, draft, is_character=is_character)
    if is_character:
        _add_race(system, race, bought, maximums, draft)
    draft.scores.update(bought)
    # A character's armor is only Foundry's total of the pieces. An NPC's is typed, and the pieces add to it.
    if not (is_character and draft.armor):
        ballistic, impact = (system["armor"][key].number(low=0) for key in _RATINGS)
        draft.armor.append(Armor(name="Armor", ballistic=ballistic, impact=impact, adds=bool(draft.armor)))
    if sum(bool(armor.ballistic and not armor.adds) for armor in draft.armor) > 1:
        draft.notes.append("Its armor is worn in layers, where Foundry counts only the best piece.")
    return draft.finish(race)


def _order(item: Node) -> tuple[int, bool]:
    kind = item["type"].text.casefold()
    return _FIRST.get(kind, len(_FIRST)), kind == "weapon" and not item["system"]["equipped"].true


def _figures(system: Node, draft: Draft, *, is_character: bool) -> None:
    scores, monitor = draft.scores, system["conditionMonitor"]
    scores.update(
        {name: system[name]["racial"].number() + system[name]["mod"].number() for name in ATTRIBUTES}
    )
    scores.update(
        reaction=system["reaction"]["mod"].number(), pool=system["dicePools"]["combat"]["bonus"].number()
    )
    scores.update(
        boxes=monitor["physical"]["value"].number(low=0), stun=monitor["stun"]["value"].number(low=0)
    )
    scores["magic"] = system["magic"]["value"].number(low=0)
    scores["spell_pool"] = system["dicePools"]["magic"]["bonus"].number()
    scores["overflow"] = max(monitor["overflow"].number(low=0), monitor["physical"]["overflow"].number(low=0))
    dice = system["initiative"]["dice"].number(low=0) or 1
    scores["initiative_dice"] = 1 + system["initiative"]["mod"].number() if is_character else dice


def _add_race(
    system: Node, race: str, bought: dict[str, int], maximums: dict[str, int], draft: Draft
) -> None:
    if race and race not in _RACES:
        draft.notes.append(f"The race {quoted(race)} is not known, so no modifiers are added for it.")
    for name, most in maximums.items():
        if bought[name] > most and race in _RACES:
            draft.notes.append(f"{name.capitalize()} is held to the racial maximum, as Foundry holds it.")
            bought[name] = most
    if (racial := _RACES.get(race)) and not any(system[name]["racial"].number() for name in ATTRIBUTES):
        changes = ", ".join(f"{name.capitalize()} {change:+}" for name, change in racial.items())
        draft.notes.append(f"The {race}'s modifiers are added, as Foundry adds them: {changes}.")
        draft.scores.update(racial)
    if race == "troll":
        draft.add_troll_hide()


def _quality(system: Node, bought: dict[str, int], maximums: dict[str, int]) -> None:
    attribute = system["attribute"].text.casefold()
    bonus, higher = system["attributeBonus"].number(), system["maximumBonus"].number()
    if attribute not in bought or not (bonus or higher):
        raise InputError("Overpen has no rule for what it does.")
    bought[attribute] += bonus
    maximums[attribute] += higher


def _item(
    place: Place, item: Node, fitted: dict[str, list[Node]], draft: Draft, *, is_character: bool
) -> None:
    kind, system = item["type"].text.casefold(), item["system"]
    if kind == "weapon":
        _weapon(place, item, fitted.get(item["_id"].text, []) if item["_id"].text else [], draft)
    elif kind == "spell":
        draft.learn_spell(item["name"].text, system["force"].number(low=0))
        for key in _OF_THE_RULE_SET:
            system[key].read = True
    elif kind == "armor":
        cells = {"name": item["name"].text, **{key: system[key].text for key in _RATINGS}}
        row = Row(place, cells | ({"adds": "yes"} if system["isLayered"].true else {}))
        if not system["equipped"].true:
            row.notes.append("It is not equipped, so it is not worn.")
        if (found := read_row(ARMOR, row, {}, draft.parsed)) and system["equipped"].true:
            draft.armor.append(found.thing)
    elif kind == "skill":
        _skill(item, draft)
    elif kind in ("cyberware", "bioware", "adept_power"):
        _enhancement(kind, item, draft, is_character=is_character)
    elif not any(system[key].read and system[key].value for key in _FITTINGS):  # Else a gun has taken it.
        raise InputError(f"It is of the type {quoted(kind)}, which Overpen does not keep.")


def _weapon(place: Place, item: Node, fitted: list[Node], draft: Draft) -> None:
    name, system = item["name"].text, item["system"]
    kind = system["weaponType"].text.casefold()
    if kind == "melee":
        _melee_weapon(item, draft)
    elif kind == "grenade" or (kind == "throwing" and system["blastType"].text):
        listed_as = system["blastType"].text + " aerodynamic" * system["aerodynamic"].true
        count = system["quantity"].number(low=0) if system["quantity"].text else 1
        draft.stock(arms.grenades(name, _damage(system), "", listed_as, count))
        system["skill"].read = system["ranges"].read = True
    elif kind == "throwing":
        raise InputError("It is thrown, and is no grenade.")
    elif found := read_row(WEAPON, _weapon_row(place, item, fitted), {}, draft.parsed):
        _rounds(found.thing.name, system["ammo"], draft)


def _damage(system: Node) -> str:
    damage = system["damageCode"].text
    stuns = system["damageType"].text.casefold() == "stun" and "stun" not in damage.casefold()
    return f"{damage} Stun" if stuns else damage


def _melee_weapon(item: Node, draft: Draft) -> None:
    system, listed_as = item["system"], item["type"].text
    reach, skill = system["reach"].number(), system["skill"].text
    draft.arm(arms.melee_weapon(item["name"].text, _damage(system), reach, listed_as, skill))
    system["quantity"].read = system["weaponType"].read = system["ammo"]["armorCalc"].read = True


def _rounds(gun: str, ammo: Node, draft: Draft) -> None:
    """The rounds in a gun, and their kind, which goes by their name or else by what they do to armor."""
    most = ammo["max"].text
    if most not in ("", "0") and ammo["current"].text not in ("", most):
        draft.loaded.setdefault(gun, as_whole(ammo["current"].text, "ammo.current", 0, limits.MAGAZINE) or 0)
    name = re.sub(r"(?i)\b(ammo|ammunition|rounds?|bullets?)\b|\(.*\)", "", ammo["loadedName"].text)
    effect = ammo["armorCalc"].text
    for kind in filter(fold, (name, _AMMO_BY_EFFECT.get(effect, ""))):
        with suppress(InputError):
            draft.ammo.setdefault(gun, RULEBOOK.built_in().loads.key_for(kind, "ammunition"))
    known = gun in draft.ammo
    ammo["loadedName"].read, ammo["armorCalc"].read = known, known or effect == "standard"
    for key in ("damageMod", "armorMod", "damageType") if known else ():
        ammo[key].read = True


def _weapon_row(place: Place, item: Node, fitted: list[Node]) -> Row:
    system = item["system"]
    kind, ranges = system["weaponType"].text.casefold(), [system["ranges"][band].text for band in BANDS]
    by_ammo, by_ranges = class_named(system["ammo"]["type"].text)[0], _BY_RANGES.get((ranges[0], ranges[-1]))
    # A bipod or a tripod counts only once it is set down.
    fitted = [part for part in fitted if not part["requiresDeployment"].true]
    recoil_comp = system["recoilComp"].number(low=0) + sum(
        part["accessoryRecoilComp"].number() for part in fitted
    )
    smart = [system["smartgunCompatible"].true, *(part["grantsSmartgun"].true for part in fitted)]
    laser = [part["laserSight"].true for part in fitted]
    cells = {
        "name": item["name"].text,
        "class": by_ammo or by_ranges or "",
        "damage": _damage(system),
        "modes": "/".join(mode for mode in _MODES if system["firingModes"][mode].true),
        "magazine": system["ammo"]["max"].text,
        "recoil comp": str(recoil_comp or ""),
        "device": "smartlink" if any(smart) else "laser" if any(laser) else "",
        "magnification": str(max((part["rangeShift"].number() for part in fitted), default=0)),
        "heavy": "yes" if kind == "heavy" else "",
        "ranges": "" if ranges[0] in ("", "0") else "/".join(ranges),
        "accessories": ", ".join(accessory.text for _, accessory in system["accessories"].rows()),
    }
    row = Row(place, cells)
    if by_ranges and not by_ammo:
        row.notes.append(f"By its ranges, its class is taken to be {by_ranges}.")
    for field, usual in ((system["skill"], "firearms"), (system["quantity"], 1)):
        field.read = field.value == usual
    return row


def _skill(item: Node, draft: Draft) -> None:
    system = item["system"]
    draft.learn(item["name"].text, rating := system["rating"].number(low=0))
    for learn, key, more in ((draft.learn, "concentration", 2), (draft.specialize, "specialization", 4)):
        if name := system[key]["name"].text:
            learn(name, system[key]["rating"].number(low=0) or rating + more)


def _enhancement(kind: str, item: Node, draft: Draft, *, is_character: bool) -> None:
    name, system = item["name"].text, item["system"]
    if "installed" in system and not system["installed"].true:
        raise InputError("It is not installed.")
    rating, level = max(system["rating"].number(low=0), 1), max(system["level"].number(low=0), 1)
    # Cyberware states its whole bonus, and the others their bonus for each level.
    times = {"bioware": rating, "adept_power": level}.get(kind, 1)
    dormant = system["triggered"].true > system["active"].true
    changes = {
        score: times * system["attributeMods"][key].number() * (not dormant)
        for score, key in _MODIFIED.items()
    }
    rated = [
        row for _, row in system["ratingStats"].rows() if "armorBallistic" in row or "armorImpact" in row
    ]
    armor = min(rated, key=lambda row: abs(row["rating"].number() - rating), default=system)
    changes |= {key: armor[f"armor{key}"].number() for key in _RATINGS}
    system["armorBallistic"].read = system["armorImpact"].read = True
    if dormant and not any(changes.values()):
        raise InputError("It counts only once it is triggered, and it is not active.")
    modules = [
        module for _, module in system["modules"].rows() if "active" not in module or module["active"].true
    ]
    name = ", ".join([name, *(module["name"].text for module in modules)])
    linked = min(part["combatTnMod"].number() for part in (system, *modules)) < 0
    skill = system["improvedSkill"].text
    if is_weapon := system["isWeapon"].true:
        _melee_weapon(item, draft)
    has_figures = any([*changes.values(), skill, linked, is_weapon])
    draft.enhance(name, has_figures=has_figures, natural=kind == "adept_power")
    draft.smartlink |= linked
    if skill:
        draft.improve(skill, level)
    if system["noReactionBonus"].true or (kind == "cyberware" and re.search("(?i)muscle (repl|augm)", name)):
        draft.quickness_without_reaction += changes["quickness"] * is_character
    if is_character:
        draft.scores.update(changes)
    elif any(changes.values()):
        draft.notes.append(f"The bonuses of {name} are not added: Foundry takes an NPC's figures as typed.")
