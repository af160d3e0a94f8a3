"""Writing to the terminal. Text is only ever text here: no markup is read, and control codes are dropped."""

import os
import re
import sys
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event, Thread

import click

from overpen.core.dice.working import Source, Step
from overpen.core.report import Report, Sheet, shown

_NUMBER = re.compile(r"[-+~<>]?[\d,.]+%?( \u00b1[\d,.]+| \([-\d,.]+\))?|-?")
_COLOURS = {Source.HOUSE: "cyan", Source.BOOK: "green", Source.ASSUMED: "yellow"}
_UNWRAPPED = 10_000
_CONTROLS = (
    *range(9),
    *range(0x0B, 0x20),
    *range(0x7F, 0xA0),
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
)
# Each byte of a file's name that is not UTF-8 reaches Python as a lone surrogate.
_SAFE = dict.fromkeys(_CONTROLS, "") | dict.fromkeys(range(0xD800, 0xE000), "?")
_SECONDS_BEFORE_A_BAR = 0.8
_SECONDS_A_FRAME = 0.1


def safe(text: object) -> str:
    return str(text).translate(_SAFE)


def width() -> int:
    """Output that goes to a file or a pipe is not wrapped."""
    if not (sys.stdout.isatty() or "COLUMNS" in os.environ):
        return _UNWRAPPED
    # shutil has this too, but imports every kind of archive.
    with suppress(KeyError, ValueError):
        return max(int(os.environ["COLUMNS"]) or 80, 20)
    with suppress(OSError):
        return max(os.get_terminal_size().columns or 80, 20)
    return 80


def _echo(text: str = "", *, err: bool = False) -> None:
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def _wrapped(text: str, columns: int) -> list[str]:
    fits = len(text) <= columns and text.isprintable()
    return [text.rstrip()] if fits else textwrap.wrap(text, columns, break_on_hyphens=False)


def say(text: str = "", *, bold: bool = False, dim: bool = False) -> None:
    lines = ["\n".join(_wrapped(line, width())) for line in safe(text).split("\n")]
    _echo(click.style("\n".join(lines), bold=bold, dim=dim))


def say_command(text: str) -> None:
    """On one line however long, so that it can be copied."""
    _echo(click.style(safe(text), dim=True))


def hang(lead: str, text: str, colour: str | None = None) -> None:
    """Text with a coloured word in the margin."""
    lines = _wrapped(safe(text), max(width() - len(lead), 12))
    _echo(click.style(safe(lead), fg=colour) + f"\n{' ' * len(lead)}".join(lines))


def complain(text: str) -> None:
    _echo(click.style(safe(text), fg="red"), err=True)


def print_json(data: object) -> None:
    import json

    click.echo(json.dumps(data))


def print_steps(steps: Sequence[Step]) -> None:
    for step in steps:
        hang(f"  {step.source:<8}{'  ' * step.depth}", step.text, _COLOURS[step.source])


def print_notes(warnings: Sequence[str], assumptions: Sequence[str] = ()) -> None:
    for assumption in assumptions:
        hang("Assumed: ", assumption, _COLOURS[Source.ASSUMED])
    for warning in warnings:
        hang("Warning: ", warning, "yellow")


def print_report(report: Report) -> None:
    """The tables first, so that the outcome is the last thing on the screen."""
    for sheet in report.sheets:
        print_sheet(sheet)
        say()
    say(report.headline, bold=True)
    margin = max((len(name) for name, _ in report.facts), default=0) + 2
    for name, value in report.facts:
        hang(f"  {name + ':':<{margin}}", shown(value))


def print_sheet(sheet: Sheet) -> None:
    rows = [[safe(shown(cell)).replace("\n", " ") for cell in row] for row in (sheet.columns, *sheet.rows)]
    columns = list(zip(*rows, strict=True))
    widths = [max(map(len, column)) for column in columns]
    numeric = [all(map(_NUMBER.fullmatch, column[1:])) for column in columns]
    if sheet.title:
        say(sheet.title, bold=True)
    if sum(widths) + 2 * len(widths) > width():
        _print_squeezed(rows, numeric)
        return
    # Rich takes longer to import, and to lay out thousands of rows, than the odds take to count.
    layout = "".join(
        f"  {{:{'>' if right else '<'}{size}}}" for size, right in zip(widths, numeric, strict=True)
    )
    heading, *lines = (layout.format(*row).rstrip() for row in rows)
    _echo("\n".join([click.style(heading, dim=True), *lines]))


def _print_squeezed(rows: list[list[str]], numeric: list[bool]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, header_style="dim")
    for heading, right in zip(rows[0], numeric, strict=True):
        table.add_column(heading, justify="right" if right else "left", overflow="fold")
    for row in rows[1:]:
        table.add_row(*row)
    Console(width=width(), markup=False, emoji=False, highlight=False).print(table)


def shows_blocks() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


def bar(share: float) -> str:
    block = "█" if shows_blocks() else "#"
    return block * round(share * (24 if width() >= 80 else 6))


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `report(done, total)`, which need never be called. Print nothing inside the block.

    The bar is drawn only on a terminal, once the work has lasted about a second, and leaves nothing behind.
    """
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    bar = _ProgressBar(safe(doing))
    bar.start()
    try:
        yield bar.report
    finally:
        bar.finished.set()
        bar.join()


class _ProgressBar(Thread):
    def __init__(self, doing: str) -> None:
        super().__init__(daemon=True)
        self.finished = Event()
        self._doing = doing
        self._reported = (0, 0)

    def report(self, done: int, total: int) -> None:
        self._reported = done, total

    def run(self) -> None:
        started = time.monotonic()
        if self.finished.wait(_SECONDS_BEFORE_A_BAR):
            return
        with _quick_turns():
            from rich.console import Console
            from rich.live import Live
            from rich.progress_bar import ProgressBar
            from rich.table import Table

        def frame() -> Table:
            """With no count yet, or with work left over after it, the bar only pulses."""
            done, total = self._reported
            counting = done < total
            bar = ProgressBar(total if counting else None, done, width=30)
            share = f"{done / total:.0%}, " if counting else ""
            row = Table.grid(padding=(0, 1))
            row.add_row(self._doing, bar, f"{share}{time.monotonic() - started:.0f} s")
            return row

        console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            while not self.finished.is_set():
                live.update(frame(), refresh=True)
                self.finished.wait(_SECONDS_A_FRAME)


@contextmanager
def _quick_turns() -> Iterator[None]:
    """After each file that it touches, an import waits out a busy thread's turn, which adds up to seconds."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(usual / 100)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
