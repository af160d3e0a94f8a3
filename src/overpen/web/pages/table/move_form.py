"""The controls of a move at a table. What a card keeps, such as wounds, is changed only there."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.errors import OverpenError
from overpen.core.form import Values
from overpen.core.names import fold
from overpen.core.report import label, shown
from overpen.core.shelf import RULES
from overpen.fight import Fight, Roles
from overpen.fight.moves import drawn
from overpen.fight.roles import play_of
from overpen.games.battletech.firing.action import FIRE
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.table.carrying import held, spell_key
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.turn import combatants
from overpen.games.shadowrun.terms import ATTRIBUTES
from overpen.games.words import input_title
from overpen.web.forms.controls import Control, choice
from overpen.web.forms.layout import Fold, Layout, lay_out
from overpen.web.forms.params import all_as_typed, as_typed, by_name
from overpen.web.library import LIBRARY
from overpen.web.pages.table.draft import Draft
from overpen.web.pages.table.mech_weapons import WEAPONS, WeaponRow, weapon_rows
from overpen.web.wording import title_in_sentence

# What a game master decides for each shot. Any other action shows its usual inputs.
_FIRST = {
    "sr3.fire": ("weapon", "rounds", "pool", "mode", "dodge", "modifier", "range", "cover", "visibility"),
    "sr3.suppress": ("rounds", "squares", "pool", "dodge", "range", "modifier"),
    "sr3.melee": ("weapon", "pool", "defence_pool", "modifier", "friends"),
    "sr3.grenade": ("grenade", "pool", "modifier", "range", "visibility"),
    "sr3.spell": ("spell", "level", "force", "pool", "drain_pool"),
    "sr3.resist": ("damage", "against", "successes", "resist_pool"),
    "sr3.test": ("skill", "tn", "pool", "dice"),
    "sr3.move": ("to", "run"),
    "sr3.reload": ("weapon", "ammo"),
    "sr2.barrier": ("rounds", "damage", "attack"),
    "cs.attack": ("pool", "dv", "ap"),
    "cs.hack": ("pool",),
    "bt.fire": ("distance", "modifier", "side", "arc"),
    "bt.heat": ("heat",),
    **{f"bt.{blow}": ("limbs", "side", "modifier") for blow in ("kick", "punch", "hatchet", "sword")},
    **{f"bt.{roll}": ("modifier", "levels") for roll in ("stand", "piloting", "fall")},
}
_OR_ELSE = {"dice": "skill", "damage": "weapon"}
"""Inputs that must be typed if the piece supplies neither them nor what they follow from."""
# Whole parts of an action's inputs, and single inputs, that only the pieces may supply.
_PARTS_FROM_PIECES = {"condition", "attacker_condition", "counterstrike", "others"}
_FROM_PIECES = {"unit", "attacker", "barriers", "ams_used", "fired_from", "nobody", "wears"}
_IN_THE_VOLLEY = {WEAPONS, "bins", "rates"}
_MOST_WAYS = 8


class Way(Struct, frozen=True):
    """One of a few usual ways to make a move, which a tap fills in."""

    inputs: dict[str, str]
    replaces: tuple[str, ...]
    words: str


class MoveForm(Struct, frozen=True, kw_only=True):
    layout: Layout
    inputs: dict[str, str]
    """Those of the draft that have a control."""
    given: dict[str, str]
    """Each of them in words."""
    counts: dict[str, str]
    """The inputs that are counted up and down, each with any note, such as how much there is to spend."""
    volley: list[WeaponRow]
    """A 'Mech's weapons, when it fires."""
    ways: list[Way]

    @property
    def heat(self) -> int:
        return sum(row.heat for row in self.volley if row.ticked)


def move_form(fight: Fight, action: Action[Any, Any], draft: Draft) -> MoveForm:
    usual = _supplied(fight, action, draft.roles, {})
    settable = _settable(action, usual)
    typed = {name: text for name, text in draft.inputs.items() if name in settable}
    gear = dict(_own_gear(fight, action, draft.piece or ""))
    for name in gear.keys() - typed.keys() - usual.keys():
        if action.form.fields[name].required:
            typed[name] = next(iter(gear[name]))
    # One input, such as the weapon, can change what the pieces supply for others.
    following = _supplied(fight, action, draft.roles, typed) if typed else {}
    supplied = {**usual, **{name: value for name, value in following.items() if name not in typed}}

    def from_own_gear(control: Control) -> Control:
        if (choices := gear.get(control.name)) is None:
            return control
        default = as_typed(by_name(usual.get(control.name)))
        gear_choice = choice(control.name, control.title, choices, control.value, default)
        return replace(gear_choice, stands_for=control.stands_for, wide=True)

    volley = weapon_rows(fight, draft.piece or "", draft) if action is FIRE else []
    with_controls = settable - _IN_THE_VOLLEY if action is FIRE else settable
    # A box keeps its place when what is typed in another comes to supply it.
    asked = {name for name, field in action.form.fields.items() if field.about.usual and name not in usual}
    layout = lay_out(action.form, typed, LIBRARY, supplied, folded=True, first=asked)
    controls = {each.name: from_own_gear(each) for each in layout.controls if each.name in with_controls}
    inputs = {name: text for name, text in typed.items() if name in controls} | _of_the_volley(volley, draft)
    return MoveForm(
        layout=_arranged(action, controls, _first(action, layout, controls, usual)),
        inputs=inputs,
        given={
            name: _in_words(controls[name]) if name in controls else _volley_in_words(volley, name, text)
            for name, text in inputs.items()
        },
        counts={
            name: _note(fight, action, draft, name)
            for name, it in controls.items()
            if _is_a_count(action, it)
        },
        volley=volley,
        ways=_ways(fight, action, draft.roles),
    )


def _settable(action: Action[Any, Any], supplied: Values) -> set[str]:
    """The inputs that the form may set. What a move leaves on a piece is changed on its card instead."""
    carried = {carry.input for carry in action.carries} & supplied.keys()
    names = {name for name, field in action.form.fields.items() if field.part not in _PARTS_FROM_PIECES}
    return names - carried - _FROM_PIECES


def _supplied(fight: Fight, action: Action[Any, Any], roles: Roles, typed: Values) -> Values:
    """What the pieces supply to a move, to show as its defaults.

    Before there is a target or a distance, any will do to learn the rest. What comes of those is left blank.
    """
    play = play_of(action)
    others = (name for name, it in fight.pieces.items() if it.kind in play.targets and name != roles.actor)
    aimed = roles if roles.targets else replace(roles, targets=tuple(islice(others, 1)))
    for stand_in in (dict[str, int](), {"distance": 1}):
        with suppress(OverpenError):
            values = drawn(fight, action, aimed, {**stand_in, **typed}, LIBRARY)[1]
            blank = {*stand_in, *(() if aimed == roles else _of_the_target(action))}
            return {name: "" if name in blank else value for name, value in values.items()}
    return {}


def _of_the_target(action: Action[Any, Any]) -> Iterator[str]:
    of_the_target = ("target", "defender", "conditions", "barrier", "movement")
    for name, field in action.form.fields.items():
        if field.part in of_the_target or name in ("distance", "to", "rating", "ice", "max_ice"):
            yield name


def _first(
    action: Action[Any, Any], layout: Layout, controls: dict[str, Control], supplied: Values
) -> list[str]:
    """The inputs that are not folded away: the usual ones that offer a choice, and any that is needed."""
    usual = _FIRST.get(action.name) or [each.name for each in layout.usual if each.name != RULES]
    return [
        *(name for name in usual if name in controls and len(controls[name].options) != 1),
        *(name for name, each in controls.items() if each.required),
        *(name for name, other in _OR_ELSE.items() if {name, other}.isdisjoint(supplied) and action.rolls),
    ]


def _arranged(action: Action[Any, Any], controls: dict[str, Control], first: list[str]) -> Layout:
    parts: dict[str, list[Control]] = {}
    for name, field in action.form.fields.items():
        if name in controls and name not in first:
            title = "Rulings for this move" if field.part == RULES else input_title(field.part or "more")
            parts.setdefault(title, []).append(controls[name])
    usual = tuple(replace(controls[name], help="") for name in dict.fromkeys(first) if name in controls)
    return Layout(usual, tuple(Fold(title, tuple(each), open=False) for title, each in parts.items()))


def _is_a_count(action: Action[Any, Any], control: Control) -> bool:
    return action.form.fields[control.name].kind is int and not control.options


def _note(fight: Fight, action: Action[Any, Any], draft: Draft, name: str) -> str:
    """What stands beside a count: its unit, or how much is left of the pool that it spends."""
    if name == "cover":
        return "per cent"
    is_own = name in ("pool", "drain_pool") or play_of(action).befalls
    spender = fight.piece(draft.piece if is_own else draft.roles.target, Character)
    if spender is None or not (name == "dodge" or name.endswith("pool")):
        return ""
    casts = is_own and "drain_pool" in action.form.fields
    return f"{spender.spell_pool_left(fight.rules('sr3', RULEBOOK)) if casts else spender.pool_left} left"


def _in_words(control: Control) -> str:
    chosen = ", ".join(option.text for option in control.options if option.chosen)
    return f"{control.title}: {chosen or control.value}" if not control.rows else control.title


def _of_the_volley(volley: list[WeaponRow], draft: Draft) -> dict[str, str]:
    """The draft's weapons, bins and rates, without any that the rows do not offer."""
    inputs = {}
    if volley and WEAPONS in draft.inputs:
        inputs[WEAPONS] = ", ".join(row.mount.slot for row in volley if row.ticked) or "none"
    for row in volley:
        offered = {"bins": row.bins, "rates": row.rates} if row.ticked else {}
        for name, choices in offered.items():
            if choices and (chosen := draft.inputs.get(key := f"{name}.{row.mount.slot}", "")) in choices:
                inputs[key] = chosen
    return inputs


def _volley_in_words(volley: list[WeaponRow], name: str, typed: str) -> str:
    """The weapons that are ticked, or one weapon's choice of bin or rate, such as `rates.RT3`."""
    if name == WEAPONS:
        return f"Weapons: {sum(row.ticked for row in volley)} of {len(volley)}"
    choice_of, _, slot = name.partition(".")
    return f"{slot}: {typed} shots" if choice_of == "rates" else f"{slot}: from {typed}"


def _ways(fight: Fight, action: Action[Any, Any], roles: Roles) -> list[Way]:
    """They are offered only where several inputs go together, as a 'Mech's pace does with its place."""
    if action.rolls or play_of(action).targets:
        return []
    ways = list(play_of(action).choices(fight, roles))
    names = tuple(dict.fromkeys(name for way in ways for name in way))
    if not names[1:] or len(ways) > _MOST_WAYS:
        return []
    return [Way(all_as_typed(way), names, _way_in_words(way)) for way in ways]


def _way_in_words(way: Values) -> str:
    """Such as `Ran to 5`."""
    phrases = {"moved": "{}", "at": "to {}", "hexes": "{} hexes"}
    parts = (
        phrases.get(name, title_in_sentence(name) + " {}").format(shown(value)) for name, value in way.items()
    )
    return "Stood still" if way == {"moved": "none"} else label(" ".join(parts))


def _own_gear(fight: Fight, action: Action[Any, Any], name: str) -> Iterator[tuple[str, dict[str, str]]]:
    """A Shadowrun piece chooses among what it carries and knows."""
    if (piece := combatants(fight).get(name)) is None or action.game != "sr3":
        return
    guns = {gun.name: held(gun, piece) for gun in piece.weapons}
    own = {move: {"weapon": guns} for move in ("fire", "suppress", "reload", "ready")}
    if isinstance(piece, Character):
        rules = fight.rules("sr3", RULEBOOK)
        blades = {each.name: f"{each.name} {each.damage}" for each in piece.melee_weapons}
        spells = {spell_key(spell, rules): f"{spell} {force}" for spell, force in piece.spells.items()}
        attributes = {each: getattr(piece, each) for each in ATTRIBUTES}
        ratings = piece.skills | attributes | {"reaction": piece.full_reaction}
        unarmed = {row.name: row.name for key, row in rules.melee_weapons.items() if fold(key) == "unarmed"}
        own |= {
            "ready": {"weapon": guns | blades},
            "melee": {"weapon": blades | unarmed},
            "grenade": {"grenade": {it.name: f"{it.name} ({it.count} left)" for it in piece.grenades}},
            "spell": {"spell": {key: words for key, words in spells.items() if key}},
            "test": {"skill": {key: f"{label(key)} {dice}" for key, dice in ratings.items()}},
        }
    yield from (item for item in own.get(action.name.partition(".")[2], {}).items() if item[1])
