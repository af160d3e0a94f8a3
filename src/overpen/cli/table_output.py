"""Shows a table and its log in the terminal."""

from collections.abc import Iterator

from overpen.cli.terminal import hang, print_json, print_notes, print_sheet, print_steps, say
from overpen.core.pieces import Card, Monitor
from overpen.core.report import shown
from overpen.core.shell import shell_word
from overpen.core.values import to_json
from overpen.table import Entry, Logged, View
from overpen.table.view import PieceView
from overpen.table.wording import changes_in_words, dice_in_words, inputs_in_words

_MOST_BOXES = 32
_SHORT_FACT = 20
_WIDEST_NAME = 24


def print_logged(logged: Logged, as_json: bool) -> None:
    if as_json:
        print_json(to_json(logged))
        return
    for entry in logged.entries:
        print_steps(entry.steps)
        say(entry.headline, bold=True)
        for line in changes_in_words(entry):
            hang("  ", line)
        print_notes(entry.warnings)


def summary(entry: Entry) -> str:
    return f"{entry.title}. {entry.headline}" if entry.title else entry.headline


def print_entry(entry: Entry) -> None:
    say(f"{entry.number}. {summary(entry)}", bold=True)
    for name, text in (("inputs", inputs_in_words(entry)), ("dice", dice_in_words(entry))):
        if text:
            hang(f"  {name:<8}", text)
    print_steps(entry.steps)
    for warning in entry.warnings:
        hang("  warning ", warning, "yellow")
    for line in changes_in_words(entry):
        hang("  kept    ", line)


def print_view(view: View, *, in_detail: bool = False) -> None:
    say(f"Table {view.name} (revision {view.revision})", bold=True)
    for note in view.notes:
        say(note)
    for turn in view.turns:
        say(turn.text + (f" Then {', '.join(turn.order[1:])}." if turn.order[1:] else ""))
    if not view.pieces:
        say(f"It has no pieces. Try `overpen table add {shell_word(view.name)} barrier wall --rating 12`.")
    margin = min(max((len(piece.name) for piece in view.pieces), default=0), _WIDEST_NAME)
    say()
    for piece in view.pieces:
        if in_detail:
            print_piece(piece)
        else:
            hang(f"{piece.name:<{margin}}  ", "; ".join(_in_brief(piece)), "cyan")
    if view.log:
        say("Log" if in_detail else "\nLog", bold=True)
    for entry in view.log:
        hang(f"  {entry.number:>{len(str(view.entries))}}. ", " ".join([summary(entry), *_by_hand(entry)]))
    if view.undone:
        say(f"{view.undone} undone, which `overpen table redo` brings back.", dim=True)


def _in_brief(piece: PieceView) -> Iterator[str]:
    team, at, card = piece.values["team"], piece.values["at"], piece.card
    yield piece.kind + (f" of {team}" if team else "") + ("" if at is None else f" at {shown(at)}")
    # A track with nothing marked on it goes without saying.
    tracks = [track for track in card.monitors if track.filled or track.counts_down]
    counts = ", ".join(f"{track.label.lower()} {track.count}/{track.size}" for track in tracks)
    yield from filter(None, (", ".join(card.status), counts, *card.brief))


def print_piece(piece: PieceView) -> None:
    hang(f"{piece.name}  ", ", ".join((piece.kind, *piece.card.status)), "cyan")
    for line in _card_lines(piece.card):
        hang("  ", line)
    for sheet in piece.card.sheets:
        print_sheet(sheet)
    say()


def _by_hand(entry: Entry) -> list[str]:
    return changes_in_words(entry) if entry.move == "set" else []


def _card_lines(card: Card) -> Iterator[str]:
    margin = max((len(monitor.label) for monitor in card.monitors), default=0)
    for monitor in card.monitors:
        yield f"{monitor.label:<{margin}} {_boxes(monitor)}"
    facts = [f"{name}: {shown(value)}" for name, value in card.facts]
    if short := [fact for fact in facts if len(fact) <= _SHORT_FACT]:
        yield "   ".join(short)
    yield from (fact for fact in facts if len(fact) > _SHORT_FACT)


def _boxes(monitor: Monitor) -> str:
    count, drawn = monitor.count, min(monitor.size, _MOST_BOXES)
    marked = min(-(-count * drawn // monitor.size), drawn) if drawn else 0
    return f"[{'#' * marked}{'.' * (drawn - marked)}] {count} of {monitor.size}"
