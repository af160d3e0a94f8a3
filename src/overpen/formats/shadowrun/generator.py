"""A character saved by the Shadowrun Character Generator."""

import re
from collections import Counter

from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.formats.nodes import Node
from overpen.formats.parsed import Parsed, Place
from overpen.formats.shadowrun import arms
from overpen.formats.shadowrun.catalogues import rows_of
from overpen.formats.shadowrun.layouts import ARMOR, WEAPON
from overpen.formats.shadowrun.listings import read_row, settle_duplicates
from overpen.formats.shadowrun.runner import Draft
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.terms import ATTRIBUTES

# Each bonus as the file's totals spell it, and as the codes in an implant's or a power's `Mods` do.
_SPELLINGS = {
    "body": "Body BOD ROD RBOD",
    "quickness": "Quickness QCK RCK RQCK",
    "strength": "Strength STR RTR RSTR",
    "intelligence": "Intelligence INT RNT",
    "willpower": "Willpower WIL",
    "reaction": "Reaction RCT NCT",
    "initiative_dice": "Initative Initiative INI NNI",
    "ballistic": "Ballastic Ballistic BAL",
    "impact": "Impact IMP",
    "pool": "Combat_Pool CPL",
}
_SCORES = {
    spelling.upper(): score for score, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
_MOD = re.compile(r"([-+][0-9]{1,2}) ?([A-Z]+)")
_CLIP = re.compile(r"(?i)([0-9]{1,3})-(?:rnd|round) clip \((.+)\)")
_OF_THE_RULE_SET = ("Drain", "Duration", "Class", "Target", "Range")
_IDLE = """
    age description notes log contacts lifestyles edition step cgmethod plevel priorities characterTabs
    allowedBooks bookTogglesSR2 bookTogglesSR3 availableRaces availableMagics moreMetahumansOption
    maxSkillPoints maxAttributePoints maxSpellPoints pointsRemaining pointbuySkillPoints pointbuyExtraForce
    pointbuyAttributePoints purchasedPowerPoints chargenCash cash cashSpent karma karmaSpent bodyIndex
    Charisma Essence attributes.Reaction magical magicalChoice otakuPath selectedDeckIndex rcd Type Category
    Grade Amount Cost totalCost Weight Availability StreetIndex Legal LegalCode BookPage Books Capacity
    Concealability EssCost BioIndex attribute requiresConcentration Concentrations
"""


def is_saved_character(save: Node) -> bool:
    return "body" in save["attributes"]


def read_saved_character(save: Node, unnamed: str) -> Parsed:
    parsed = Parsed("a Shadowrun Character Generator character")
    name = save["name"].text
    draft = Draft(save, save["street_name"].text or name or unnamed, parsed, _IDLE)
    race = save["race"].text.casefold()
    _attributes(save, draft)
    if race == "troll" or "dermal armor" in save["raceBonuses"]["Notes"].text.casefold():
        draft.add_troll_hide()
    for place, skill in save["skills"].rows():
        with draft.entry(place, skill):
            _skill(skill, draft)
    _enhancements(save["cyberAttributeBonuses"], save["cyberware"].rows() + save["bioware"].rows(), draft)
    _enhancements(save["magicalAttributeBonuses"], save["powers"].rows(), draft)
    _belongings(save["gear"].rows() + save["weapons"].rows() + save["inventory"].rows(), draft)
    for place, spell in save["spells"].rows():
        with draft.entry(place, spell):
            draft.learn_spell(
                spell["Name"].text, spell["Rating"].number(low=0) or spell["Force"].number(low=0)
            )
            for key in _OF_THE_RULE_SET:
                spell[key].read = True
    draft.armor = parsed.things("armor")
    if sum(bool(armor.ballistic and not armor.adds) for armor in draft.armor) > 1:
        draft.notes.append("The file does not say what is worn, so all the armor is taken to be, in layers.")
    return draft.finish(race)


def _attributes(save: Node, draft: Draft) -> None:
    """The file keeps bonuses apart from attributes. `Initative` is its own spelling."""
    draft.scores.update({name: save["attributes"][name].needed() for name in ATTRIBUTES})
    draft.scores["initiative_dice"] = save["attributes"]["Initative"].number(low=0) or 1
    draft.scores.update(_bonuses(save["raceBonuses"]))
    # Everyone's file has a Magic of 6, magician or not.
    magic, is_mundane = (
        save["attributes"]["Magic"].number(low=0),
        "magical" in save and not save["magical"].true,
    )
    draft.scores["magic"] = 0 if is_mundane and not (save["spells"].value or save["powers"].value) else magic
    draft.scores.update(boxes=save["physicalDamage"].number(low=0), stun=save["stunDamage"].number(low=0))


def _bonuses(totals: Node) -> dict[str, int]:
    return {score: sum(totals[key].number() for key in keys.split()) for score, keys in _SPELLINGS.items()}


def _skill(skill: Node, draft: Draft) -> None:
    rating, special = skill["rating"].number(low=0), skill["specialization"].text
    # The file has the rating that was bought: a specialization is one higher, and the rest one lower.
    draft.learn(skill["name"].text, max(rating - bool(special), 0))
    if special:
        draft.specialize(special, rating + 1)
    for _, concentration in skill["selectedConcentrations"].rows():
        rating = concentration["rating"].number(low=0)
        draft.learn(concentration["name"].text, rating)
        for _, narrower in concentration["specializations"].rows():
            draft.specialize(narrower["name"].text, narrower["rating"].number(low=0) or rating + 2)


def _enhancements(totals: Node, entries: list[tuple[Place, Node]], draft: Draft) -> None:
    """The file's totals count. It sometimes fails to add an entry to them, so its own figures fill gaps."""
    listed: Counter[str] = Counter()
    for place, entry in entries:
        with draft.entry(place, entry):
            listed.update(_enhancement(entry, draft, is_power=place.part.casefold() == "powers"))
    for score, stated in _bonuses(totals).items():
        draft.scores[score] += stated or listed[score]
        if listed[score] and listed[score] != stated:
            draft.notes.append(
                f"For {score.replace('_', ' ')}, {totals.path} has {stated:+} and the entries add up to "
                f"{listed[score]:+}. It is taken as {stated or listed[score]:+}."
            )


def _enhancement(entry: Node, draft: Draft, *, is_power: bool) -> Counter[str]:
    name, skill = entry["Name"].text, entry["LinkedSkill"].text
    levels = max(entry["Rating"].number(low=0), 1) if skill or entry["HasLevels"].true else 1
    mods, bonuses = _MOD.findall(entry["Mods"].text.upper()), Counter[str]()
    for amount, code in mods:
        if code in _SCORES:
            bonuses[_SCORES[code]] += int(amount) * levels
    entry["Mods"].read = bool(mods) and all(code in _SCORES for _, code in mods)
    entry["HasLevels"].read = True
    if skill:
        draft.improve(skill, levels)
    draft.enhance(name, has_figures=bool(skill or bonuses), natural=is_power)
    return bonuses


def _belongings(items: list[tuple[Place, Node]], draft: Draft) -> None:
    """Clips come last, once the guns are known."""
    clips = []
    for place, item in items:
        if clip := _CLIP.fullmatch(item["Name"].text):
            clips.append((place, item, int(clip[1]), clip[2]))
            continue
        with draft.entry(place, item):
            if not _other_arms(item, draft):
                _gear(place, item, draft.parsed)
    settle_duplicates(draft.parsed)
    for place, item, size, kind in clips:
        with draft.entry(place, item):
            if len({fold(other) for *_, holds, other in clips if holds == size}) > 1:
                raise InputError(
                    "The file has other rounds in clips of this size, and does not say which are loaded."
                )
            _load(size, kind, draft)
            item["Damage"].read = item["Street Index"].read = True


def _other_arms(item: Node, draft: Draft) -> bool:
    """Take a grenade or a melee weapon. A gun may have a bayonet's code too, but it has modes."""
    if "Damage" not in item or "Mode" in item or "Ammunition" in item:
        return False
    name, category, damage = item["Name"].text, item["Type"].text, item["Damage"].text
    words = f"{name} {category}".casefold()
    if "grenade" in words and "launcher" not in name.casefold():
        count = item["Amount"].number(low=0) if item["Amount"].text else 1
        draft.stock(arms.grenades(name, damage, item["Blast"].text, category, count))
    elif ("Reach" in item or re.match(r"(?i)\(? ?str", damage)) and not arms.FLIES.search(words):
        draft.arm(arms.melee_weapon(name, damage, item["Reach"].number(), category))
    else:
        return False
    item["Street Index"].read = True
    return True


def _load(size: int, kind: str, draft: Draft) -> None:
    """The file does not tie a clip to a gun, so that goes by their sizes."""
    if not (guns := [gun.name for gun in draft.parsed.things("weapon") if gun.magazine == size]):
        raise InputError(f"No gun of the character's holds {size} rounds.")
    load = RULEBOOK.built_in().loads.key_for(kind, "kind of round")
    draft.ammo |= dict.fromkeys(guns, load)
    draft.notes.append(
        f"Its only clips of {size} hold {load} rounds, so those are taken to be in {' and '.join(guns)}."
    )


def _gear(place: Place, item: Node, parsed: Parsed) -> None:
    category = item["Type"].text
    try:
        rows, unused = rows_of(item.value, place, category)
    except InputError:
        rows, unused = {}, []
    if not rows or not rows.keys() <= {WEAPON, ARMOR}:
        listed = f"is listed as {quoted(category)}, and " * bool(category)
        raise InputError(f"It {listed}is no firearm, melee weapon, grenade or armor.")
    for layout, row in rows.items():
        read_row(layout, row, {}, parsed)
    for key, field in item.children.items():
        field.read = key.strip()[:40] not in unused or key == "Street Index"
