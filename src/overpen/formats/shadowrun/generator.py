"""A character saved by the Shadowrun Character Generator."""

import re

from overpen.core.errors import InputError
from overpen.formats.nodes import HIGHEST, Node
from overpen.formats.parsed import Parsed, Place
from overpen.formats.shadowrun.layouts import ARMOR, WEAPON, layout_for
from overpen.formats.shadowrun.listings import read_row, settle_duplicates
from overpen.formats.shadowrun.runner import ATTRIBUTES, Draft
from overpen.formats.shadowrun.sheets import cells_of, row_of
from overpen.games.shadowrun.gear import Armor, Grade

_BONUSES = ("raceBonuses", "cyberAttributeBonuses", "magicalAttributeBonuses")


def is_saved_character(save: Node) -> bool:
    return "body" in save["attributes"]


def read_saved_character(save: Node, unnamed: str) -> Parsed:
    parsed = Parsed("a Shadowrun Character Generator character")
    draft = Draft(save["street_name"].text or save["name"].text or unnamed, parsed)
    _attributes(save, draft)
    for place, skill in save["skills"].rows():
        _skill(place, skill, draft)
    implants = [row for part in ("cyberware", "bioware") for row in save[part].rows()]
    for place, implant in implants:
        draft.implant(implant["Name"].text)
        draft.places.append(place)
    for part in ("gear", "weapons", "inventory"):
        for place, item in save[part].rows():
            _gear(place, item, parsed)
    settle_duplicates(parsed)
    draft.armor = parsed.things("armor")
    if sum(bool(armor.ballistic and not armor.adds) for armor in draft.armor) > 1:
        draft.notes.append("The file does not say what is worn, so all the armor is taken to be, in layers.")
    draft.armor.append(_built_in_armor(save, [implant for _, implant in implants]))
    draft.finish()
    return parsed


def _attributes(save: Node, draft: Draft) -> None:
    """The file keeps bonuses apart from attributes. `Initative` is its own spelling."""
    for name in ATTRIBUTES:
        draft.scores[name] = save["attributes"][name].needed() + _bonus(save, name)
    draft.scores["reaction"] = _bonus(save, "Reaction")
    draft.scores["initiative_dice"] += _bonus(save, "Initative", "Initiative")
    if (
        save["race"].text.casefold() == "troll"
        or "dermal armor" in save["raceBonuses"]["Notes"].text.casefold()
    ):
        draft.add_troll_hide()


def _bonus(save: Node, *spellings: str) -> int:
    return sum(save[source][name].number() for source in _BONUSES for name in spellings)


def _built_in_armor(save: Node, implants: list[Node]) -> Armor:
    def rating(code: str, *spellings: str) -> int:
        if any(save["cyberAttributeBonuses"][name].number() for name in spellings):
            return max(_bonus(save, *spellings), 0)
        mods = ",".join(implant["Mods"].text for implant in implants)
        listed = sum(map(int, re.findall(rf"\+([0-9]){code}\b", mods)))
        return min(max(_bonus(save, *spellings) + listed, 0), HIGHEST)

    ballistic, impact = rating("BAL", "Ballastic", "Ballistic"), rating("IMP", "Impact")
    return Armor(name="Built-in armor", ballistic=ballistic, impact=impact, grade=Grade.SOFT, adds=True)


def _skill(place: Place, skill: Node, draft: Draft) -> None:
    try:
        rating, special = skill["rating"].number(low=0), skill["specialization"].text
        # The file has the rating that was bought: a specialization is one higher, and the rest one lower.
        draft.learn(skill["name"].text, max(rating - bool(special), 0))
        if special:
            draft.learn(special, rating + 1)
        for _, concentration in skill["selectedConcentrations"].rows():
            draft.learn(concentration["name"].text, concentration["rating"].number(low=0))
        draft.places.append(place)
    except InputError as error:
        draft.parsed.skip([place], skill["name"].text, error)


def _gear(place: Place, item: Node, parsed: Parsed) -> None:
    cells = cells_of(item.value)
    layout = layout_for(list(cells))
    if layout and layout in (WEAPON, ARMOR):
        read_row(layout, row_of(cells, layout, place), {}, parsed)
    else:
        parsed.skip([place], item["Name"].text, "It is neither a firearm nor armor.")
