"""A wheel, and an install from git, each give the whole product away from the checkout."""

import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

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


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_an_installed_copy_is_whole(source, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pinned = ["-c", ROOT / "constraints.txt"]
    output(
        scripts / "python",
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        *pinned,
        source(tmp_path),
        cwd=tmp_path,
    )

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
    assert home_page(scripts / "overpen", tmp_path).count("Overpen")


def home_page(overpen, folder):
    with subprocess.Popen(
        [overpen, "serve", "--port", "0", "--no-browser"], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            return build_opener(ProxyHandler({})).open(address, timeout=60).read().decode()
        finally:
            server.terminate()
