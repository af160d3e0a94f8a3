"""Bytes into text, however the file was saved."""

import codecs
import re
import unicodedata
from pathlib import PureWindowsPath

from overpen.core import limits
from overpen.core.names import plain_dashes

# Most text needs none of these, and each takes long to compile, so they are left until they are used.
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_CONTROLS = r"\x1b\[[0-9;]{0,20}m|[\x00-\x1f\x7f-\x9f\u2028\u2029]"
# Zero-width marks, direction overrides and lone surrogates: unseen, or not text at all.
_UNSEEN = r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
_QUOTES_AND_SPACES = str.maketrans("\u2018\u2019\u201c\u201d\u00a0\u202f", "''\"\"  ")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def decode(data: bytes) -> str:
    return decode_noting(data)[0]


def decode_noting(data: bytes) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess or some of it is lost."""
    encoding = _unicode_encoding(data)
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError:
        if encoding == "utf-8":
            return _in_code_page(data)
        return data.decode(encoding, "replace"), [
            f"Some of its {encoding.upper()} text is damaged, and lost."
        ]
    unmarked = encoding.endswith(("le", "be"))
    return text, [f"It does not state its encoding, which is guessed to be {encoding.upper()}."] * unmarked


def _in_code_page(data: bytes) -> tuple[str, list[str]]:
    from overpen.formats.code_pages import likeliest_reading

    text, guess, example = likeliest_reading(data)
    if example := tidy(example):
        guess += f", which gives {example}"
    return text, [f"Its encoding is guessed to be {guess}. If not, save it as UTF-8."]


def _unicode_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if 0 in data[:2] and data[:16].count(0) > 1:
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def plain_lines(text: str) -> str:
    """Text whose lines all end alike, even if a transfer between systems has doubled their returns."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def plain_typing(text: str) -> str:
    """Text without the dashes, curly quotes and special spaces that a word processor puts in."""
    return re.sub(_UNSEEN, "", plain_dashes(text).translate(_QUOTES_AND_SPACES))


def tidy(text: str) -> str:
    """One line with single spaces, plain dashes and quotes, and nothing that a terminal would obey."""
    if not (text.isascii() and text.isprintable()):
        text = re.sub(_CONTROLS, " ", unicodedata.normalize("NFC", plain_typing(text)))
        text = text.translate(_FULL_WIDTH)
    return " ".join(text.split())


def same_name(name: str) -> str:
    """What two names share if they are one. Unlike `fold`, it tells `586 4"` from `586 4"+`."""
    return tidy(name).casefold()


def base_name(file_name: str) -> str:
    """A file's name without its folders, whichever system it came from."""
    return tidy(PureWindowsPath(file_name).name)[: limits.TEXT_CHARACTERS]


def fit_for_xml(text: str, stand_in: str = "") -> str:
    """With `stand_in` for each character that XML cannot hold."""
    return re.sub(_NOT_IN_XML, stand_in, text)
