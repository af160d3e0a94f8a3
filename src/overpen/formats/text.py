"""Bytes into text, however the file was saved."""

import codecs
import re
import unicodedata
from pathlib import PureWindowsPath

from overpen.core import limits
from overpen.core.names import plain_dashes

_CONTROLS = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Zero-width marks, direction overrides and lone surrogates: unseen, or not text at all.
_UNSEEN = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]")
_QUOTES_AND_SPACES = str.maketrans("\u2018\u2019\u201c\u201d\u00a0\u202f", "''\"\"  ")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_BYTES_SNIFFED = 1_000_000
_CYRILLIC_WORD = re.compile(rb"(?<![A-Za-z])[\xc0-\xff]{4,}")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark; failing those, a Windows code page."""
    try:
        return data.decode(_unicode_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError:
        if (encoding := _unicode_encoding(data)) != "utf-8":
            return data.decode(encoding, errors="replace")
        return data.removeprefix(codecs.BOM_UTF8).decode(_code_page(data), errors="replace")


def _unicode_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if 0 in data[:2] and data[:16].count(0) > 1:
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def _code_page(data: bytes) -> str:
    """No Western word is four accented letters in a row, as most Cyrillic ones would seem to be."""
    return "cp1251" if _CYRILLIC_WORD.search(data, 0, _BYTES_SNIFFED) else "cp1252"


def plain_lines(text: str) -> str:
    """Text whose lines all end alike, even if a transfer between systems has doubled their returns."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def plain_typing(text: str) -> str:
    """Text without the dashes, curly quotes and special spaces that a word processor puts in."""
    return _UNSEEN.sub("", plain_dashes(text).translate(_QUOTES_AND_SPACES))


def tidy(text: str) -> str:
    """One line with single spaces, plain dashes and quotes, and nothing that a terminal would obey."""
    if not (text.isascii() and text.isprintable()):
        text = _CONTROLS.sub(" ", unicodedata.normalize("NFC", plain_typing(text))).translate(_FULL_WIDTH)
    return " ".join(text.split())


def same_name(name: str) -> str:
    """What two names share if they are one. Unlike `fold`, it tells `586 4"` from `586 4"+`."""
    return tidy(name).casefold()


def base_name(file_name: str) -> str:
    """A file's name without its folders, whichever system it came from."""
    return tidy(PureWindowsPath(file_name).name)[: limits.TEXT_CHARACTERS]
