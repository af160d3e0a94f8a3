"""The manual's examples run, and print what the manual says that they print."""

import doctest
import io
import re
import shlex
from pathlib import Path

import pytest

from overpen.cli.main import run
from overpen.core import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (?P<note>.*?) -->\n+)?```(?P<kind>\w*)\n(?P<text>(?s:.*?))^```$", re.MULTILINE)
ASKED = "(Enter rolls for you):"


def squeezed(text):
    return " ".join(text.split())


def check_console(text, capsys, monkeypatch):
    for session in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, *shown = session.splitlines()
        program, *args = shlex.split(command, comments=True)
        assert program == "overpen", command
        answers = [line.partition(ASKED)[2] for line in shown if ASKED in line]
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{answer}\n" for answer in answers)))
        code = run(args)
        printed = squeezed("".join(capsys.readouterr()))
        assert code == (2 if any(line.startswith("Error") for line in shown) else 0), f"{command}\n{printed}"
        for line in shown:
            for part in line.partition(ASKED)[0].split("..."):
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
            check_console(block["text"], capsys, monkeypatch)
        elif note != "not run" and block["kind"] == "pycon":
            check_doctest(block["text"], names, page)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    contents = readme.read_text("utf-8").partition("## The manual")[2]
    assert [page.name for page in pages if f"(docs/{page.name})" not in contents] == []


def test_the_manual_states_every_limit():
    rows = (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines()
    for name, value in vars(limits).items():
        if name.isupper():
            assert any(f"`{name}`" in row and f"| {value:,} " in row for row in rows), name
