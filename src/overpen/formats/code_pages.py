"""Guessing the code page of text that is not Unicode."""

import codecs
import re
from itertools import islice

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


def likeliest_reading(data: bytes) -> tuple[str, str, str]:
    """The text that looks most like words, its encoding's name, and some words that depend on the guess.

    Text that was pasted into UTF-8 leaves the rest as it is.
    """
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
    example = ", ".join(read(word, page, mixed) for word in doubtful[:3])
    return read(body, page, mixed), "UTF-8 with some " * mixed + _CODE_PAGES[page], example


def _shape(letter: str) -> str:
    """`a` for a plain letter, `e` for an accented one, `c` for Cyrillic, in its case; `x` for others."""
    if letter.isalpha() and letter not in _RARE_LETTERS:
        shape = "a" if letter.isascii() else "e" if letter < "\u0250" else "c" if letter < "\u0530" else "x"
        return shape.upper() if letter.isupper() else shape
    return " " if letter.isascii() or letter in _JOINERS else "." if letter in _SIGNS else "?"
