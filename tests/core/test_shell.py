import shutil
import subprocess

import pytest

from overpen.core.shell import shell_word

NAMES = [
    *("docks", "Café", "night raid", "Bob's", "50% off", "a;b", "~", "*", "#1", "=x", "{a,b}", "a\\b", ""),
    *("$(echo no)", "`echo no`", "$HOME's", 'the "big" one', "go!", "%PATH%", "end\\", "a\\\\b"),
]


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_shell_gives_back_each_name_as_it_was(shell):
    if not shutil.which(shell):
        pytest.skip(f"there is no {shell}")
    words = " ".join(shell_word(name, windows=False) for name in NAMES)
    printed = subprocess.check_output([shell, "-c", f"printf '%s\\n' {words}"], encoding="utf-8")
    assert printed.splitlines() == NAMES


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("night raid", '"night raid"'),
        ("Bob's & Sons", '"Bob\'s & Sons"'),
        ("C:\\My Mechs", '"C:\\My Mechs"'),
        ("$(echo no)", "'$(echo no)'"),
        ("Bob's $5", "'Bob''s $5'"),
        ("%PATH%", "NAME"),
        ("$5 & echo no", "NAME"),
    ],
)
def test_on_windows_a_word_suits_both_cmd_and_powershell(name, word):
    assert shell_word(name, windows=True) == word
