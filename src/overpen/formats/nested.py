"""JSON, TOML and XML, parsed within the limits, with the line of any mistake."""

import io
import json
import re
import tomllib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import plain_dashes
from overpen.formats.text import plain_lines, plain_typing

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# The time that tomllib takes grows as the square of a dotted key's length.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?m)(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{limits.NESTING}}}")


def read_json(text: str, most_values: int = limits.IMPORT_CELLS) -> object:
    if text.count(",") > most_values:
        raise InputError(f"It has more than the limit of {most_values:,} values.")
    try:
        try:
            return _shallow(json.loads(text, strict=False, object_pairs_hook=_object))
        except json.JSONDecodeError:
            return _shallow(json.loads(plain_typing(text), strict=False, object_pairs_hook=_object))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"It starts like JSON, but is broken at {place}: {error.msg}.") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise InputError("It holds a number of thousands of digits.") from None


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """The last of a repeated key counts, as in JavaScript. The others are renamed, not lost."""
    last = {key: number for number, (key, _) in enumerate(pairs)}
    return {
        key if last[key] == at else f"{key} (repeat {at + 1})": value for at, (key, value) in enumerate(pairs)
    }


def read_toml(text: str) -> dict[str, Any]:
    text = plain_dashes(plain_lines(text))
    if _LONG_KEY.search(text):
        raise _too_deep()
    try:
        try:
            contents = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            contents = tomllib.loads(plain_typing(text))
    except tomllib.TOMLDecodeError as error:
        advice = 'Text goes in quotes, as in base = "house", and true and false are in small letters.'
        raise InputError(f"It is not valid TOML: {error}. {advice}") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise InputError("It holds a number of thousands of digits.") from None
    _shallow(contents)
    return contents


def read_xml(text: str) -> "Element":
    """The root element. Entities are refused, so nothing expands and nothing is fetched."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, iterparse

    # The text is decoded already, whatever its declaration says.
    body = re.sub(r"\A\s*<\?xml[^>]*>", lambda found: "\n" * found[0].count("\n"), text)
    depth = 0
    try:
        events = iterparse(io.BytesIO(body.encode(errors="replace")), ("start", "end"))
        for count, (event, element) in enumerate(events):
            depth += 1 if event == "start" else -1
            if depth > limits.NESTING:
                raise _too_deep()
            if count > 2 * limits.IMPORT_ROWS:
                raise InputError(f"It has more than the limit of {limits.IMPORT_ROWS:,} elements.")
            root: Element = element
    except DefusedXmlException:
        raise InputError("It declares XML entities, which a unit list never does.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"It starts like XML, but is broken: {error}.") from None
    return root


def _shallow(data: object) -> object:
    level = [data]
    for _ in range(limits.NESTING + 1):
        if not (level := [inner for item in level for inner in _inside(item)]):
            return data
    raise _too_deep()


def _inside(item: object) -> Iterable[object]:
    if isinstance(item, dict):
        if len(item) > limits.IMPORT_ROWS:
            raise InputError(f"A table in it has more than the limit of {limits.IMPORT_ROWS:,} keys.")
        return item.values()
    return item if isinstance(item, list) else ()


def _too_deep() -> InputError:
    return InputError(f"It is nested deeper than the limit of {limits.NESTING} levels.")
