"""Shapes and text, written as SVG. Ink is `currentColor`, so a page's theme colours it."""

from collections.abc import Iterator
from html import escape
from unicodedata import east_asian_width

FONT_SIZE = 12
LINE = 16
INK = "currentColor"


class Canvas:
    def __init__(self) -> None:
        self.parts: list[str] = []

    def add(self, tag: str, content: str = "", /, **attributes: object) -> None:
        """An element. `content` is plain text, and an attribute's underscores become hyphens."""
        written = "".join(
            f' {name.replace("_", "-")}="{escape(f"{value:.1f}" if type(value) is float else str(value))}"'
            for name, value in attributes.items()
        )
        self.parts.append(f"<{tag}{written}>{escape(printable(content))}</{tag}>")

    def text(self, x: float, y: float, text: str, anchor: str = "start", **style: object) -> None:
        """One line, whose middle is at the height `y`."""
        if text:
            self.add("text", text, x=x, y=y + 4.2, text_anchor=anchor, **{"fill": INK, **style})

    def paragraph(self, x: float, top: float, text: str, room: float, **style: object) -> float:
        """Text wrapped to the room that there is. Gives the height at which it ends."""
        for line in _wrapped(text, room):
            self.text(x, top + LINE / 2, line, "start", **style)
            top += LINE
        return top

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.add("rect", x=x, y=y, width=max(width, 0), height=f"{height:.2f}", fill=colour)

    def stroke(self, path: str, colour: str = INK, /, **style: object) -> None:
        self.add("path", d=path, fill="none", stroke=colour, **style)


def printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def text_width(text: str) -> float:
    """A generous guess, as the font is the reader's."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in "WF" or letter in "MW%m@":
        return FONT_SIZE
    return 3.8 if letter in " .,:;'|!()ijlft" else 8.3 if letter.isupper() else 6.9


def shortened(text: str, room: float) -> str:
    """Text cut in its middle, since names of one family differ at their ends."""
    if text_width(text) <= room:
        return text
    keep = max(int(room / text_width(text) * len(text) / 2) - 1, 1)
    return f"{text[:keep]}…{text[-keep:]}"


def _wrapped(text: str, room: float) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and text_width(f"{line} {word}") > room:
            yield line
            line = ""
        line = f"{line} {word}" if line else shortened(word, room)
    if line:
        yield line
