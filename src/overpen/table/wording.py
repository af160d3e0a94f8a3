"""The log in words: what each entry changed, and the whole of it as Markdown."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from overpen.core.report import shown
from overpen.games import TOLD_BY_THE_TURN
from overpen.table.records import Entry, EntryKind

_MARKUP = re.compile(r"[\\`*\[\]<>|~@&#]|(?<![^\W_])_|_(?![^\W_])")
_LONGEST_VALUE = 60

Path = tuple[str, ...]


def _changed_values(entry: Entry) -> Iterator[tuple[str, str, str, str]]:
    """Each piece and value that changed, with what it was and what it is."""
    for change in entry.changes:
        if change.section != "pieces":
            continue
        if change.before is None or change.after is None:
            places = ("off", "on") if change.before is None else ("on", "off")
            yield change.name, "table", *places
        else:
            told = TOLD_BY_THE_TURN if entry.move == EntryKind.TURN else ()
            for path, was, now in _leaves((), change.before, change.after):
                if path and path[0] in told:
                    continue
                # The last two steps say enough: `CT armor` needs no `locations` before it.
                yield change.name, " ".join(path[-2:]).replace("_", " "), _brief(was), _brief(now)


def _leaves(path: Path, was: object, now: object) -> Iterator[tuple[Path, object, object]]:
    """Something that keeps its name, such as a weapon with new figures, is told figure by figure."""
    if (
        isinstance(was, Mapping)
        and isinstance(now, Mapping)
        and (not path or _named(was) in (was, _named(now)))
    ):
        for key in {**was, **now}:
            yield from _leaves((*path, key), was.get(key), now.get(key))
    elif isinstance(was, list) and isinstance(now, list) and _named(was) == _named(now):
        for old, new in zip(was, now, strict=True):
            yield from _leaves((*path, str(_named(old))), old, new)
    # A piece from an earlier release gains the values that it lacked, which is no change to tell. A place
    # of 0 is, since it had none before.
    elif was != now and not (was is None and (not now or now == "none") and path != ("at",)):
        yield path, was, now


def _named(value: object) -> object:
    """Something that is stored whole, such as a weapon or a 'Mech's design, goes by its name."""
    if isinstance(value, list):
        return [_named(item) for item in value]
    if not isinstance(value, Mapping):
        return value
    texts = [item for item in value.values() if isinstance(item, str)]
    return value.get("name") or (" ".join(texts[:2]) if 1 < len(texts) < len(value) else value)


def _brief(value: object) -> str:
    text = " ".join(shown(_named(value)).split()) or "none"
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."


def changes_by_piece(
    entry: Entry, leaving_out: Container[str] = (), worded: Callable[[str], str] = str
) -> dict[str, str]:
    """What an entry did to each piece, unless its headline has said it all."""
    by_piece: dict[str, list[str]] = {}
    for piece, value, was, now in _changed_values(entry):
        if value in leaving_out:
            continue
        if value != "table":
            by_piece.setdefault(piece, []).append(f"{worded(value)} {was} -> {now}")
        elif entry.move not in (EntryKind.ADD, EntryKind.REMOVE):
            by_piece.setdefault(piece, []).append(f"now {now} the table")
    return {piece: "; ".join(values) for piece, values in by_piece.items()}


def headline(entry: Entry, worded: Callable[[str], str] = str) -> str:
    """For a list of entries, where an edit's own line must say what it changed."""
    changed = "; ".join(changes_by_piece(entry, (), worded).values()) if entry.move == EntryKind.SET else ""
    return f"{entry.headline.removesuffix('.')}: {changed}." if changed else entry.headline


def changes_in_words(entry: Entry) -> list[str]:
    return [f"{piece}: {words}" for piece, words in changes_by_piece(entry).items()]


def dice_in_words(entry: Entry) -> str:
    rolls = "; ".join(f"{name} {shown(faces)}" for name, faces in (entry.rolls or {}).items())
    return rolls + (f" (seed {entry.seed})" if rolls and entry.seed is not None else "")


def inputs_in_words(entry: Entry) -> str:
    """An action's inputs, but for those that are nothing."""
    inputs = {key: value for key, value in (entry.input or {}).items() if value not in ([], {})}
    return ", ".join(f"{key.replace('_', ' ')} {_brief(value)}" for key, value in inputs.items())


def markdown(name: str, entries: Iterable[Entry]) -> str:
    """The log in the Markdown that chat programs share: headings, bold and lists, but no tables."""
    blocks = [f"# {_text(name)}", *("\n".join(_entry_lines(entry)) for entry in entries)]
    return "\n\n".join(blocks) + "\n"


def _entry_lines(entry: Entry) -> Iterator[str]:
    title = f"{entry.title}. " if entry.title else ""
    yield f"**{entry.number}. {_text(title + entry.headline)}**"
    if inputs := inputs_in_words(entry):
        yield f"- Inputs: {_text(inputs)}"
    if dice := dice_in_words(entry):
        yield f"- Dice: {_text(dice)}"
    for step in entry.steps:
        yield f"{'  ' * min(step.depth, 10)}- {_text(step.text)} *({step.source})*"
    for warning in entry.warnings:
        yield f"- Warning: {_text(warning)}"
    for line in changes_in_words(entry):
        yield f"- Kept for {_arrowed(line)}"


def _arrowed(line: str) -> str:
    return " -> ".join(map(_text, line.split(" -> ")))


def _text(text: str) -> str:
    """Text that stays text: no markup, no line of its own, and no mention of everyone in the chat."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return _MARKUP.sub(lambda found: "\\" + found[0], printable)
