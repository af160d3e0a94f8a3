"""A table's log and rules, in the game's words."""

from collections.abc import Iterator, Mapping
from typing import Any

from overpen.core.report import label, shown
from overpen.core.shelf import RULES
from overpen.fight import Fight
from overpen.games import SECTION_OF
from overpen.games.words import action_title, input_title, rules_title
from overpen.table import Entry, wording
from overpen.table.records import EntryKind
from overpen.web.forms.params import by_name
from overpen.web.wording import title_in_sentence

GAME_NAMES = {"shadowrun": "Shadowrun", "chromatic": "Chromatic Shadows", "battletech": "BattleTech"}
# Changes to a piece that an entry does not mention, since every move makes them.
_BOOKKEEPING = {"actions", "free actions", "attacked", "fired", "knockdowns", "aiming at"}


def title(entry: Entry) -> str:
    """Such as `Fire: Joe → Bob behind wall`."""
    if entry.action is None:
        return "The turn" if entry.move == EntryKind.TURN else ""
    who = " → ".join(filter(None, (entry.shooter, ", ".join(entry.targets) or entry.target)))
    behind = f" behind {entry.cover}" if entry.cover else ""
    return ": ".join(filter(None, (action_title(entry.action), who + behind)))


def headline(entry: Entry) -> str:
    if entry.move != EntryKind.RULES:
        return wording.headline(entry, _as_on_the_card).replace(" -> ", " → ")
    changes = dict.fromkeys(
        line for change in entry.changes for line in _rules_changed(change.name, change.before, change.after)
    )
    return " ".join(changes) or "The rules are as they were."


def changes(entry: Entry) -> dict[str, str]:
    """What it did to each piece, unless its headline says that."""
    by_piece = (
        {} if entry.move == EntryKind.SET else wording.changes_by_piece(entry, _BOOKKEEPING, _as_on_the_card)
    )
    return {piece: words.replace(" -> ", " → ") for piece, words in by_piece.items()}


def _as_on_the_card(value: str) -> str:
    """A value's title. One that is several words, such as `CT armor`, is worded already."""
    return value if " " in value else title_in_sentence(value)


def given(entry: Entry) -> str:
    inputs = entry.input or {}
    return ", ".join(
        f"{title_in_sentence(name)} {shown(by_name(inputs[name]))}" for name in entry.given if name in inputs
    )


def line(entry: Entry) -> str:
    return f"{title(entry)}. {headline(entry)}" if entry.action else headline(entry)


def _rules_changed(
    game: str, before: Mapping[str, Any] | None, after: Mapping[str, Any] | None
) -> Iterator[str]:
    was, now = ({RULES: kept.get(RULES), **kept.get("switches", {})} for kept in (before or {}, after or {}))
    changed = {name: now.get(name) for name in was | now if was.get(name) != now.get(name)}
    if changed:
        yield f"{GAME_NAMES[SECTION_OF[game]]}: {_settings(changed)}."


def _settings(settings: Mapping[str, object]) -> str:
    def setting(name: str, value: object) -> str:
        if name == RULES:
            return f"the {rules_title(str(by_name(value))) if value else 'usual'} rules"
        return f"{input_title(name)} {'as the rule set has it' if value is None else shown(by_name(value))}"

    return ", ".join(setting(name, value) for name, value in settings.items())


def rules_in_play(fight: Fight) -> list[str]:
    """A line for each game that the group has set rules for, or for each edition where the two differ."""
    lines = []
    for section, name in GAME_NAMES.items():
        kept = {
            game: _settings(it.settings)
            for game, it in fight.group_rules.items()
            if SECTION_OF[game] == section
        }
        if len(set(kept.values())) > 1:
            lines += [f"{label(name)} {game[-1]}: {settings}." for game, settings in kept.items()]
        elif kept:
            lines.append(f"{name}: {min(kept.values())}.")
    return lines
