"""A user's TOML file of house rules: checked key by key, and kept as it was written."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, nearest, quoted, unknown
from overpen.core.rule_sets import RuleBook
from overpen.core.shelf import Shelf
from overpen.formats.nested import read_toml
from overpen.formats.text import tidy
from overpen.games import SECTION_OF, find_rulebook

FORMAT = 1
SECTIONS = tuple(dict.fromkeys(SECTION_OF.values()))
_TEXTS = ("name", "about")
_MOST_MISTAKES = 10
_MOST_ROWS_LISTED = 20


class RuleFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    text: str
    about: str = ""
    path: str = ""
    """Of a registered file of steps, which has no `text` here. Nothing that is imported has one."""

    @property
    def contents(self) -> dict[str, Any]:
        """What a rule book extends its own rules by."""
        return {**_sections(read_toml(self.text)), "name": self.name}


def read_rule_file(text: str, unnamed: str, shelf: Shelf) -> RuleFile:
    """Check every key. The error lists the mistakes, and its field is the first one's key."""
    if len(text) > limits.RULE_FILE_BYTES:
        raise InputError(f"A rule file may be at most {limits.RULE_FILE_BYTES:,} bytes.")
    written = read_toml(text)
    contents = {fold(key) or key: value for key, value in written.items()}
    if len(contents) < len(written):
        raise InputError("It has one section twice, in two spellings. Put them together.")
    mistakes = list(_top_mistakes(contents))
    for section, changes in _sections(contents).items():
        mistakes += _section_mistakes(find_rulebook(section), changes, shelf)
    if mistakes:
        listed = "\n  ".join(mistake.message for mistake in mistakes[:_MOST_MISTAKES])
        raise InputError(f"It has mistakes:\n  {listed}" if mistakes[1:] else listed, mistakes[0].field)
    if not _sections(contents):
        raise InputError("It sets no rules. A section such as [shadowrun] or [battletech] would do.")
    return RuleFile(tidy(contents.get("name", "")) or unnamed, text, tidy(contents.get("about", "")))


def rows_changed(rule_file: RuleFile, shelf: Shelf) -> Iterator[str]:
    """A slip in a row's name makes a new row, and one row can change others, so both are listed."""
    for section, changes in _sections(contents := rule_file.contents).items():
        book = find_rulebook(section)
        usual = book.built_in(fold(changes.get("base", ""))).tables()
        for name, table in book.extended(contents, shelf).tables().items():
            if added := [key for key in table if key not in usual[name]]:
                yield f"It adds to {section}.{name}: {_listed(added)}."
            if changed := [key for key, row in usual[name].items() if table.get(key) != row]:
                yield f"It changes in {section}.{name}: {_listed(changed)}."


def _listed(keys: list[str]) -> str:
    more = len(keys) - _MOST_ROWS_LISTED
    return tidy(", ".join(keys[:_MOST_ROWS_LISTED])) + f" and {more:,} more" * (more > 0)


def check_name(name: str, advice: str = 'Give another, as in name = "thursday".') -> None:
    """Refuse a name under which a kept rule set could never be asked for."""
    if any(fold(name) in find_rulebook(section).names for section in SECTIONS):
        raise InputError(f"name: {quoted(name)} is a built-in rule set. {advice}", "name")
    if not fold(name) or "," in name or ".." in name or name.casefold().endswith((".toml", ".py")):
        raise InputError(f"name: {quoted(name)} would read as a list or a file. {advice}", "name")


def _sections(contents: Mapping[str, Any]) -> dict[str, Any]:
    return {fold(key): value for key, value in contents.items() if fold(key) in SECTIONS}


def _top_mistakes(contents: Mapping[str, Any]) -> Iterator[InputError]:
    if contents.get("format", FORMAT) != FORMAT:
        message = f"format: This Overpen reads format {FORMAT}, not {quoted(contents['format'])}. Upgrade it."
        raise InputError(message, "format")
    for key, value in list(contents.items())[:_MOST_MISTAKES]:
        if key in _TEXTS and not (isinstance(value, str) and len(value) <= limits.TEXT_CHARACTERS):
            yield InputError(f"{key}: Give text of at most {limits.TEXT_CHARACTERS} characters.", key)
        elif key not in (*SECTIONS, *_TEXTS, "format"):
            yield _misplaced(key)


def _misplaced(key: str) -> InputError:
    for section in SECTIONS:
        for known in ("base", *find_rulebook(section).kind.__struct_fields__):
            if fold(known) == key:
                return InputError(
                    f"{known}: This belongs under a game's section, such as [{section}].", known
                )
    return InputError(f"{key[:60]}: {unknown('section', key, SECTIONS)}", key)


def _section_mistakes(book: RuleBook[Any], changes: object, shelf: Shelf) -> list[InputError]:
    """A rule book stops at its first mistake, so that key is taken out and the rest are tried again."""
    if (mistake := _mistake(book, changes, shelf)) is None:
        return []
    if not isinstance(changes, Mapping):
        return [mistake]
    mistakes: dict[str, InputError] = {}
    rest = dict(changes)
    while mistake and len(mistakes) < _MOST_MISTAKES:
        key = f"{mistake.field}..".split(".")[1]
        mistakes[key] = _with_suggestion(mistake, book, key)
        mistake = _mistake(book, rest, shelf) if rest.pop(key, None) is not None else None
    return list(mistakes.values())


def _mistake(book: RuleBook[Any], changes: object, shelf: Shelf) -> InputError | None:
    try:
        book.extended({book.section: changes}, shelf)
    except InputError as error:
        return error
    return None


def _with_suggestion(mistake: InputError, book: RuleBook[Any], key: str) -> InputError:
    keys = [known for known in ("base", *book.kind.__struct_fields__) if known not in ("name", "step_file")]
    if key and key not in keys and (near := nearest(key, keys, 1)):
        return InputError(f"{mistake} Did you mean {near[0]}?", mistake.field)
    return mistake
