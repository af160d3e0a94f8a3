"""An actor exported from Foundry's `sr2e` system."""

from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.formats.cells import Row
from overpen.formats.nodes import Node
from overpen.formats.parsed import Parsed, Place
from overpen.formats.shadowrun.classes import class_named
from overpen.formats.shadowrun.layouts import ARMOR, WEAPON
from overpen.formats.shadowrun.listings import read_row, settle_duplicates
from overpen.formats.shadowrun.runner import ATTRIBUTES, Draft
from overpen.formats.shadowrun.weapons import BANDS
from overpen.games.shadowrun.gear import Armor
from overpen.games.shadowrun.terms import TRACK

# Foundry works these out as it loads a character, so an export does not have them.
_RACES = {
    "dwarf": {"body": 1, "quickness": -1, "strength": 2, "willpower": 1},
    "elf": {"quickness": 1},
    "ork": {"body": 3, "strength": 2, "intelligence": -1},
    "troll": {"body": 5, "quickness": -1, "strength": 4, "intelligence": -2, "willpower": -1},
}
_MODIFIED = {name: name for name in (*ATTRIBUTES, "reaction")} | {"initiative_dice": "initiativeDice"}
_MODES = ("ss", "sa", "bf", "fa")
# The class that a weapon's short and extreme ranges suggest, where its ammunition does not say.
_BY_RANGES = {("5", "50"): "light pistol", ("5", "60"): "heavy pistol", ("10", "150"): "smg"}


def is_actor(actor: Node) -> bool:
    return isinstance(actor["system"].value, dict) and ("type" in actor or "items" in actor)


def read_actor(actor: Node, unnamed: str) -> Parsed:
    if "base" not in actor["system"]["body"] or "base" not in actor["system"]["quickness"]:
        what = f"a {quoted(actor['type'].text)} of the system {quoted(actor['_stats']['systemId'].text)}"
        raise InputError(f"It is from Foundry, but is {what}. A character or NPC of sr2e would do.")
    parsed = Parsed("a Foundry sr2e actor")
    draft = Draft(actor["name"].text or unnamed, parsed)
    _attributes(actor, draft)
    for place, item in actor["items"].rows():
        try:
            _item(place, item, draft)
        except InputError as error:
            parsed.skip([place], item["name"].text, error)
    if not draft.armor:
        ballistic, impact = (actor["system"]["armor"][key].number(low=0) for key in ("ballistic", "impact"))
        draft.armor.append(Armor(name="Armor", ballistic=ballistic, impact=impact))
    settle_duplicates(parsed)
    draft.finish()
    return parsed


def _attributes(actor: Node, draft: Draft) -> None:
    system, race = actor["system"], actor["system"]["race"].text.casefold()
    is_character = actor["type"].text == "character"
    stated = any(system[name]["racial"].number() for name in ATTRIBUTES)
    racial = _RACES.get(race, {}) if is_character and not stated else {}
    if racial:
        changes = ", ".join(f"{name.capitalize()} {change:+}" for name, change in racial.items())
        draft.notes.append(f"The {race}'s modifiers are added, as Foundry adds them: {changes}.")
    for name in ATTRIBUTES:
        bonus = system[name]["racial"].number() + system[name]["mod"].number() + racial.get(name, 0)
        draft.scores[name] = system[name]["base"].needed() + bonus
    if race == "troll" and is_character:
        draft.add_troll_hide()
    draft.scores["reaction"] = system["reaction"]["mod"].number()
    if not is_character:
        draft.scores["initiative_dice"] = system["initiative"]["dice"].number(low=0) or 1
    for score, track in (("boxes", "physical"), ("stun", "stun")):
        draft.scores[score] = min(system["conditionMonitor"][track]["value"].number(low=0), TRACK)


def _item(place: Place, item: Node, draft: Draft) -> None:
    kind, system = item["type"].text.casefold(), item["system"]
    if kind == "weapon":
        read_row(WEAPON, _weapon_row(place, item), {}, draft.parsed)
    elif kind == "armor":
        cells = {"name": item["name"].text, **{key: system[key].text for key in ("ballistic", "impact")}}
        row = Row(place, cells | ({"adds": "yes"} if system["isLayered"].true else {}))
        if not system["equipped"].true:
            row.notes.append("It is not equipped, so it is not worn.")
        if (found := read_row(ARMOR, row, {}, draft.parsed)) and system["equipped"].true:
            draft.armor.append(found.thing)
    elif kind == "skill":
        _skill(item, draft)
        draft.places.append(place)
    elif kind in ("cyberware", "bioware", "adept_power"):
        _enhancement(item, draft)
        draft.places.append(place)
    else:
        raise InputError(f"It is of the type {quoted(kind)}, which Overpen does not keep.")


def _weapon_row(place: Place, item: Node) -> Row:
    system = item["system"]
    damage, ranges = system["damageCode"].text, [system["ranges"][band].text for band in BANDS]
    stuns = system["damageType"].text.casefold() == "stun" and "stun" not in damage.casefold()
    by_ammo = class_named(system["ammo"]["type"].text)[0]
    cells = {
        "name": item["name"].text,
        "class": by_ammo or _BY_RANGES.get((ranges[0], ranges[-1]), ""),
        "damage": f"{damage} Stun" if stuns else damage,
        "modes": "/".join(mode for mode in _MODES if system["firingModes"][mode].true),
        "magazine": system["ammo"]["max"].text,
        "recoil comp": system["recoilComp"].text,
        "device": "smartlink" if system["smartgunCompatible"].true else "",
        "ranges": "" if ranges[0] in ("", "0") else "/".join(ranges),
    }
    return Row(place, cells)


def _skill(item: Node, draft: Draft) -> None:
    system = item["system"]
    draft.learn(item["name"].text, system["rating"].number(low=0))
    for narrower in (system["concentration"], system["specialization"]):
        if narrower["name"].text:
            draft.learn(narrower["name"].text, narrower["rating"].number(low=0))


def _enhancement(item: Node, draft: Draft) -> None:
    system = item["system"]
    if "installed" in system and not system["installed"].true:
        raise InputError("It is not installed.")
    levels = system["level"].number(low=0) or 1
    changes = {score: levels * system["attributeMods"][key].number() for score, key in _MODIFIED.items()}
    for score, change in changes.items():
        draft.scores[score] += change
    draft.implant(item["name"].text)
