"""Messages and values in the words of the pages, where the rest of Overpen writes for the command line."""

import re
from enum import Enum
from functools import cache

from overpen.core.fields import Field, Input
from overpen.core.report import shown
from overpen.games import KINDS, every_action, find_kind
from overpen.games.words import choice_title, input_title, rules_title
from overpen.web.forms.params import as_typed

SIGNS = {">=": "at least", "<=": "at most", "=": "exactly"}

_CODE = "It is Python, which only the person at the computer that Overpen runs on can add."
# What to say in place of the whole sentence that names each command.
_IN_PLACE_OF = {
    "overpen catalogue add": "Bring MegaMek's unit_files.zip to the Files page for all of its 'Mechs.",
    "overpen catalogue search": "Search for it on the 'Mech page.",
    "overpen import": "Bring a file to the Files page.",
    "overpen library forget": "Remove the other on the Files page.",
    "overpen library register": _CODE,
    "overpen library template": "The Files page has templates to start from.",
    "overpen table export": "Export, on a table's page, makes one.",
    "overpen table import": "Bring it to the Files page.",
    "overpen table new": "Start one on the Table page.",
    "overpen table rules": "Put it back, or choose the rule set again in the table's Rules.",
    "overpen table set": "Edit its card to give them.",
    "overpen table use": "Choose one on the Table page.",
    "table set PIECE --team": "Edit a card to give it one.",
    "and give its folder": "A zip of .mtf files would do.",
    "--kind armor": "If it is, choose Armor on the Files page, and bring it again.",
}
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z`'])")
_FLAG = re.compile(r"(?<= )--([a-z][a-z-]+)")
_NAME = re.compile(
    r"^[a-z]+(?= must| is | needs| overrides)|(?<![\w'\"/.-])[a-z]+(?:_[a-z]+)+(?![\w'\"/-]|\.\w)"
)
_GOAL = re.compile(r'(?<=until )"([\w.]+)(?:([<>]?=)(\w+))?"')
_RULE_SET = re.compile(r"(?<=[Uu]nder )(tw|omni|multi|core)\b")
_ROW_KEY = re.compile(r"(?<= )[a-z]+(?:-[a-z0-9]+)+(?=[ ,;:]|'s|\.( |$)|$)")


def for_a_page(message: str) -> str:
    """A message as a page says it: with no command, `--flag`, `input_name` or `row-key` left in it."""
    sentences = (
        next((instead for command, instead in _IN_PLACE_OF.items() if command in sentence), sentence)
        for sentence in _SENTENCE_END.split(message)
    )
    text = _FLAG.sub(lambda flag: input_title(flag[1].replace("-", "_")), " ".join(sentences))
    text = _GOAL.sub(lambda goal: goal_text(goal[1], goal[2] or "=", _title(goal[3] or "true")), text)
    text = _RULE_SET.sub(lambda name: rules_title(name[0]), text)
    text = _ROW_KEY.sub(lambda key: _row_names().get(key[0], key[0]), text)
    return _NAME.sub(lambda name: input_title(name[0]) if name[0] in _input_names() else name[0], text)


@cache
def _input_names() -> set[str]:
    forms = [*(action.form for action in every_action()), *(find_kind(kind).form for kind in KINDS)]
    return {name for form in forms for name in form.fields}


@cache
def _row_names() -> dict[str, str]:
    """The materials and the 'Mech weapons of the built-in rule sets."""
    return {
        key: getattr(row, "name", "") or key.replace("-", " ")
        for rulebook in {action.rulebook for action in every_action() if action.rulebook}
        for table in ("materials", "arsenal")
        for key, row in getattr(rulebook.built_in(), table, {}).items()
    }


def title_in_sentence(name: str) -> str:
    """An input's or a result's title within a sentence."""
    if other := re.fullmatch(r"others\.(.+)\.wound", name):
        return f"wound of {other[1]}"
    title = input_title(name)
    return title[0].lower() + title[1:] if title[1:2].islower() else title


def value_title(value: object) -> str:
    """A value of a result."""
    return _title(as_typed(value)) if isinstance(value, Enum | bool) else shown(value)


def _title(choice: str) -> str:
    return choice_title(Field("", str, None, False, Input("")), choice)


def goal_text(result: str, sign: str, value: str) -> str:
    """Such as `wound is at least Serious`, or `destroyed`."""
    if value in ("Yes", "No"):
        return "not " * (value == "No") + title_in_sentence(result)
    return f"{title_in_sentence(result)} is {SIGNS[sign]} {value}".replace(" exactly", "")
