"""Quoting users' text in a command that is suggested to them."""

import os
import re

_PLAIN = re.compile(r"[\w./:+-][\w./:+=,-]*")
# What sh, cmd or PowerShell still acts on between double quotes.
_ACTIVE_IN_QUOTES = re.compile(r'[$`"!\u201c-\u201e]|%.*%|\\(\\|\Z)', re.DOTALL)
_ACTIVE_IN_CMD = re.compile(r'[&|<>^"]|%.*%', re.DOTALL)
_POWERSHELL_APOSTROPHE = re.compile(r"['\u2018-\u201b]")


def shell_word(text: str, *, windows: bool = os.name == "nt") -> str:
    """Text as one word that sh, cmd and PowerShell all leave as it is.

    Where they share no spelling, it is that of the system's own shell. Windows has two, and cmd knows no
    single quotes, so a word that it would act on is left for the user to fill in.
    """
    if _PLAIN.fullmatch(text):
        return text
    if not _ACTIVE_IN_QUOTES.search(text):
        return f'"{text}"'
    if not windows:
        return "'" + text.replace("'", r"'\''") + "'"
    if _ACTIVE_IN_CMD.search(text):
        return "NAME"
    return "'" + _POWERSHELL_APOSTROPHE.sub(r"\g<0>\g<0>", text) + "'"
