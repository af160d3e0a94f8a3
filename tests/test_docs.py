"""The manual's examples run, and print what the manual says that they print."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from overpen.cli.main import run
from overpen.core import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (?P<note>.*?) -->\n+)?```(?P<kind>\w*)\n(?P<text>(?s:.*?))^```$", re.MULTILINE)


def squeezed(text):
    return " ".join(text.split())


def check_console(text, capsys):
    for session in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, *shown = session.splitlines()
        program, *args = shlex.split(command, comments=True)
        assert program == "overpen", command
        code = run(args)
        printed = squeezed("".join(capsys.readouterr()))
        assert code == (2 if any(line.startswith("Error") for line in shown) else 0), f"{command}\n{printed}"
        for line in shown:
            for part in line.split("..."):
                assert squeezed(part) in printed, command


def check_doctest(text, names, page):
    test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    complaints = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    runner.run(test, out=complaints.append, clear_globs=False)
    assert not complaints, "".join(complaints)
    names.update(test.globs)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in BLOCK.finditer(page.read_text("utf-8")):
        note = block["note"] or ""
        if note.startswith("file: "):
            Path(note.removeprefix("file: ")).write_text(block["text"], encoding="utf-8")
        elif note != "not run" and block["kind"] == "console":
            check_console(block["text"], capsys)
        elif note != "not run" and block["kind"] == "pycon":
            check_doctest(block["text"], names, page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_manual_states_every_limit():
    rows = (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines()
    for name, value in vars(limits).items():
        if name.isupper():
            assert any(f"`{name}`" in row and f"| {value:,} " in row for row in rows), name
