"""bootstrap.py works or says why not. Nothing is installed here: `bootstrap.py packaging` does that."""

import ast
import runpy
import sys
from pathlib import Path

import pytest

import bootstrap

SCRIPT = Path(bootstrap.__file__)


def test_an_old_python_can_read_it_and_is_told_that_it_is_too_old(monkeypatch):
    nodes = list(ast.walk(ast.parse(SCRIPT.read_text(encoding="utf-8"), feature_version=(3, 4))))
    assert not [node for node in nodes if isinstance(node, ast.JoinedStr | ast.Starred)]
    assert not [node for node in nodes if getattr(node, "annotation", None) or getattr(node, "returns", None)]
    monkeypatch.setattr(sys, "version_info", (3, 9, 2))
    with pytest.raises(SystemExit, match=r"3\.11 or later, and this is 3\.9"):
        runpy.run_path(str(SCRIPT), run_name="__main__")


@pytest.mark.parametrize("has_wheels", [True, False])
def test_a_python_too_new_for_the_pins_takes_other_wheels_or_says_why_not(has_wheels, tmp_path, monkeypatch):
    installs = []

    def call(command, **_):
        if "pip" not in command:
            return 0
        installs.append(command)
        return int("constraints.txt" in command or not has_wheels)

    (folder := tmp_path / ".venv").mkdir()
    monkeypatch.setattr(bootstrap, "VENV", folder)
    monkeypatch.setattr(bootstrap.subprocess, "call", call)
    if has_wheels:
        bootstrap.install("")
    else:
        with pytest.raises(SystemExit, match="another Python"):
            bootstrap.install("")
    assert ["--only-binary" in command for command in installs] == [True, True]
    assert any(folder.iterdir()) == has_wheels
