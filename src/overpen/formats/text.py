"""Bytes into text, however the file was saved."""

import codecs
import re
import unicodedata
from itertools import islice
from pathlib import PureWindowsPath

from overpen.core import limits
from overpen.core.names import plain_dashes

# Compiled when it is first used: that takes 1% of a command's start.
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_CONTROLS = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Zero-width marks, direction overrides and lone surrogates: unseen, or not text at all.
_UNSEEN = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]")
_QUOTES_AND_SPACES = str.maketrans("\u2018\u2019\u201c\u201d\u00a0\u202f", "''\"\"  ")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

# In the order in which they are believed, where a text reads as well in one as in another.
_CODE_PAGES = {
    "cp1252": "Western Windows (1252)",
    "mac-roman": "Mac Roman",
    "cp1251": "Cyrillic Windows (1251)",
    "cp1250": "Central European Windows (1250)",
    "cp850": "Western DOS (850)",
    "cp866": "Cyrillic DOS (866)",
    "koi8-r": "Cyrillic KOI8-R",
}
_WORDS_SNIFFED = 200
_HIGH_WORD = re.compile(rb"[A-Za-z0-9]{0,12}[\x80-\xff][A-Za-z0-9\x80-\xff]{0,40}")
_NOT_UTF_8 = re.compile(r"[\udc80-\udcff]")
_JOINERS = "\u00a0\u2013\u2014\u2019\u00d7"
_SIGNS = "\u2018“”„«»…•·€¥£°±¼½¾²³®™©§№"
_RARE_LETTERS = "ÐðÞþÝŸÒÕƒªºЂђЃѓЉљЊњЋћЌќЏџ\u02c6"
# What no language writes, in the terms of `_shape`: two alphabets in a word; a capital or a sign inside one;
# a word of accents alone.
_ODD = re.compile(
    r"\?|(?=[aAeE][cC]|[cC][aAeE]|[eEcC]x|x[eEcC]"
    r"|[aec][EC]|[ec]A|[AEC]E[ae]|\w\.\w|\.\."
    r"|[eE]{3}|\b(E|[eE]{2})\b)"
)
_CARON_FOR_VOWEL = re.compile(r"(?i)[b-df-hj-np-tv-z][šž](?![aeiouy])")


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
    """The reading that looks most like words. Text that was pasted into UTF-8 leaves the rest as it is."""
    body = data.removeprefix(codecs.BOM_UTF8)
    sample = b" ".join(word[0] for word in islice(_HIGH_WORD.finditer(body), _WORDS_SNIFFED))
    as_utf_8 = sample.decode(errors="surrogateescape")
    strays = len(_NOT_UTF_8.findall(as_utf_8))
    good = sum(not letter.isascii() for letter in as_utf_8) - strays
    mixtures = [True] if body != data or good > strays else [True, False] if 3 * good >= strays else [False]
    # Lines that end as Windows ends them speak against a Mac, and a bare return speaks for one.
    for_mac = -0.5 if b"\r\n" in body else 0.5 if b"\r" in body else 0

    def read(raw: bytes, page: str, mixed: bool) -> str:
        if not mixed:
            return raw.decode(page, "replace")
        letters = dict(enumerate(bytes(range(0x80, 0x100)).decode(page, "replace"), 0xDC80))
        return raw.decode(errors="surrogateescape").translate(letters)

    def oddness(way: tuple[str, bool]) -> float:
        words = read(sample, *way)
        odd = len(_ODD.findall("".join(map(_shape, words)))) + len(_CARON_FOR_VOWEL.findall(words))
        return odd - for_mac * (way[0] == "mac-roman")

    page, mixed = min(((page, mixed) for mixed in mixtures for page in _CODE_PAGES), key=oddness)
    doubtful = [word for word in sample.split() if not mixed or word.decode(errors="ignore").encode() != word]
    example = tidy(", ".join(read(word, page, mixed) for word in doubtful[:3]))
    guess = f"{'UTF-8 with some ' * mixed}{_CODE_PAGES[page]}{f', which gives {example}' * bool(example)}"
    return read(body, page, mixed), [f"Its encoding is guessed to be {guess}. If not, save it as UTF-8."]


def _shape(letter: str) -> str:
    """`a` for a plain letter, `e` for an accented one, `c` for Cyrillic, in its case; `x` for others."""
    if letter.isalpha() and letter not in _RARE_LETTERS:
        shape = "a" if letter.isascii() else "e" if letter < "\u0250" else "c" if letter < "\u0530" else "x"
        return shape.upper() if letter.isupper() else shape
    return " " if letter.isascii() or letter in _JOINERS else "." if letter in _SIGNS else "?"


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


def fit_for_xml(text: str, stand_in: str = "") -> str:
    """With `stand_in` for each character that XML cannot hold."""
    return re.sub(_NOT_IN_XML, stand_in, text)
