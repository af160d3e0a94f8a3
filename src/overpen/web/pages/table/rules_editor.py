"""The dialog for a table's rules, which has every game at once and saves them together."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import OverpenError
from overpen.core.shelf import RULES
from overpen.fight import Fight
from overpen.fight.turns import clocks_running
from overpen.games import SECTION_OF
from overpen.table.house_rules import games_of, rule_form
from overpen.web.forms.controls import Control, choice
from overpen.web.forms.layout import lay_out
from overpen.web.forms.params import Params, as_typed, by_name
from overpen.web.library import LIBRARY
from overpen.web.pages.table.log import GAME_NAMES


class GameRules(Struct, frozen=True):
    """Its controls are named `section/switch`."""

    section: str
    title: str
    rule_set: Control
    switches: list[Control]
    in_play: bool
    notes: list[str]


def _kept(fight: Fight, section: str) -> Mapping[str, Any]:
    kept = fight.group_rules.get(games_of(section)[-1])
    return kept.settings if kept else {}


def _typed(params: Params, section: str) -> dict[str, str]:
    prefix = f"{section}/"
    return {
        name.removeprefix(prefix): text for name, text in params.inputs.items() if name.startswith(prefix)
    }


def _is_only_here(section: str, name: str, kept: object, typed: str | None) -> bool:
    """Whether the dialog still names something that the table holds whole, and the library lacks."""
    if not isinstance(kept, Mapping) or typed != by_name(kept):
        return False
    try:
        rule_form(section).read({name: typed}, LIBRARY)
    except OverpenError:
        return True
    return False


def rules_dialog(fight: Fight, params: Params) -> Iterator[GameRules]:
    """What the table plays; or, once the dialog has been changed, what it would play after saving."""
    in_play = {SECTION_OF[game] for game in (*(it.game for it in clocks_running(fight)), *fight.group_rules)}
    for section, title in GAME_NAMES.items():
        form, kept = rule_form(section), _kept(fight, section)
        typed = {name: as_typed(by_name(value)) for name, value in kept.items()}
        typed = _typed(params, section) if params.text("changed") else typed
        chosen = typed.pop(RULES, "")
        rules = kept[RULES] if _is_only_here(section, RULES, kept.get(RULES), chosen) else chosen or None
        controls = lay_out(form, typed, LIBRARY, {RULES: rules} if rules else {}).controls
        menu, *switches = sorted(controls, key=lambda control: control.name != RULES)
        names = {option.value or menu.default: option.text for option in menu.options}
        menu = choice(RULES, menu.title, names, chosen, str(form.fields[RULES].default))
        menu, *switches = (replace(each, name=f"{section}/{each.name}") for each in (menu, *switches))
        notes = list(_notes(fight, section, chosen))
        yield GameRules(section, title, menu, switches, section in in_play or not in_play, notes)


def _notes(fight: Fight, section: str, chosen: str) -> Iterator[str]:
    kept, games = _kept(fight, section), games_of(section)
    if kept and any(fight.group_rules[game].settings != kept for game in games):
        yield "The two editions are set differently now. Save puts both on these rules."
    if kept and (fault := fight.group_rules[games[-1]].fault):
        yield fault
    elif isinstance(own := kept.get(RULES), Mapping) and chosen == by_name(own):
        if _is_only_here(section, RULES, own, chosen):
            return
        form = rule_form(section)
        if form.rules(chosen, LIBRARY) != form.rules(own, LIBRARY):
            yield f"{chosen} has changed since the table took it up. Save takes up what is shown here."


def rules_wanted(fight: Fight, params: Params) -> dict[str, dict[str, str | None]]:
    """Every setting of each game that the dialog shows, as `keep_rules` takes them."""
    wanted = {}
    for section in GAME_NAMES:
        typed, kept = _typed(params, section), _kept(fight, section)
        settings = {
            name: typed.get(name)
            for name in rule_form(section).fields
            if not _is_only_here(section, name, kept.get(name), typed.get(name))
        }
        if typed or kept:
            wanted[section] = settings
    return wanted
