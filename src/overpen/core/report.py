"""What an action shows to people, as data that the terminal and the web page each draw in their own way."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.dice.working import words


class Sheet(Struct, frozen=True):
    """A small table, such as a burst round by round."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[object, ...], ...]


class Report(Struct, frozen=True):
    """The outcome in a sentence, then what to mark on the sheet."""

    headline: str
    facts: tuple[tuple[str, object], ...] = ()
    sheets: tuple[Sheet, ...] = ()


def shown(value: object) -> str:
    """A value as people would write it."""
    match value:
        case None | ():
            return "none"
        case bool():
            return "yes" if value else "no"
        case Fraction() | float():
            return words("{}", (value,))
        case tuple() | list():
            return ", ".join(map(shown, value))
        case Mapping():
            return "; ".join(f"{key} {shown(item)}" for key, item in value.items()) or "none"
        case Struct() if type(value).__str__ is object.__str__:
            return ", ".join(f"{key} {shown(item)}" for key, item in asdict(value).items())
    return str(value)


def label(name: str) -> str:
    """An input's or a result's name as a heading."""
    return (name[:1].upper() + name[1:]).replace("_", " ")


def percent(chance: float | Fraction, places: int = 2) -> str:
    """A chance, never rounded to the impossible or the certain."""
    text = f"{float(chance):.{places}%}"
    if 0 < chance < 1 and float(text[:-1]) in (0, 100):
        least = 0.01 / 10**places
        return f"<{least:.{places}%}" if chance < 0.5 else f">{1 - least:.{places}%}"
    return text
