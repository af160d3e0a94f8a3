"""A wheel, an install from git, and the lowest stated versions each give the whole product."""

import json
import os
import re
import subprocess
import sys
import tomllib
import venv
import zipapp
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.packaging


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def from_wheel(folder):
    output(sys.executable, "-m", "build", "--outdir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def from_git(_):
    return f"git+{ROOT.as_uri()}"


def pinned(_):
    return ROOT / "constraints.txt"


def lowest(folder):
    """Each dependency at just the version that it is said to need. One that states none fails here."""
    if sys.version_info >= (3, 14):
        pytest.skip("the lowest versions are older than this Python")
    stated = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    pins = ["==".join(re.match(r"([\w-]+)>=([\d.]+)", dependency).groups()) for dependency in stated]
    (folder / "lowest.txt").write_text("\n".join(pins), encoding="utf-8")
    return folder / "lowest.txt"


@pytest.mark.parametrize(
    ("source", "versions"), [(from_wheel, pinned), (from_git, pinned), (from_wheel, lowest)]
)
def test_an_installed_copy_is_whole(source, versions, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "venv", with_pip=True)
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    install = ["pip", "install", "-q", "--no-compile", "--prefer-binary", "-c", versions(tmp_path)]
    output(scripts / "python", "-m", *install, source(tmp_path), cwd=tmp_path)

    installed = next((tmp_path / "venv").rglob("site-packages/overpen"))
    tracked = output("git", "ls-files", cwd=ROOT / "src" / "overpen").splitlines()
    assert [name for name in tracked if not (installed / name).is_file()] == []

    def overpen(line):
        return output(scripts / "overpen", *line.split(), cwd=tmp_path)

    assert (
        json.loads(overpen("sr2 barrier --rating 4 --damage 9M --attack regular --json"))["result"]["through"]
        == "5M"
    )
    assert (
        json.loads(overpen("bt explode --unit Mars --location RT --slot 5 --shots 23 --json"))["result"][
            "damage"
        ]
        == 184
    )
    overpen("compare cs hack --ice 3 --vary pool=1..9 --chart odds.png --csv odds.xlsx")
    assert (tmp_path / "odds.png").is_file()
    overpen("library template --out gear.xlsx")
    assert json.loads(overpen("import gear.xlsx --json"))["weapons"]
    assert "Wrote study.csv" in overpen("study --out study.html")
    overpen("table start ambush")
    (cell,) = json.loads(overpen("playtest --fights 300 --out playtest.html --json"))["cells"]
    assert cell["wins"].keys() == {"runners", "guards"}
    check_the_web_app([scripts / "overpen"], tmp_path)
    check_the_web_app([scripts / "python", launcher(tmp_path)], tmp_path)


def launcher(folder):
    """Like pip's overpen.exe, it is an archive, so its `__main__` is no file that a worker could load."""
    (folder / "empty").mkdir()
    zipapp.create_archive(folder / "empty", folder / "overpen.exe", main="overpen.__main__:main")
    return folder / "overpen.exe"


def check_the_web_app(overpen, folder):
    asked = {"action": "cs.attack", "input": {"pool": 6, "dv": 5, "rating": 5}, "odds": "success"}
    fetch = build_opener(ProxyHandler({})).open
    command = [*overpen, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            assert b"Overpen" in fetch(address, timeout=60).read()
            odds = Request(
                f"{address}api/v1/run", json.dumps(asked).encode(), {"content-type": "application/json"}
            )
            assert json.load(fetch(odds, timeout=60))["odds"][-1]["fraction"] == "1/3"
        finally:
            server.terminate()
