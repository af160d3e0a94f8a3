"""House rules of one's own, as they stand in examples/."""

import json
import os
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from overpen.cli.main import run
from overpen.library import browsing
from overpen.library.catalogue import SHIPPED

ROOT = Path(__file__).parent.parent
THURSDAY = ROOT / "examples" / "thursday.toml"
RISK = ROOT / "examples" / "overpen-risk"
MANUAL = ROOT / "docs" / "house-rules.md"


@pytest.fixture
def overpen(capsys):
    def overpen(line, *more):
        assert run([*shlex.split(line), *map(str, more), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return overpen


@pytest.fixture(params=["kept", "as a file"])
def thursday(request, overpen):
    if request.param == "kept":
        return overpen("import", THURSDAY)["rules"][0]["name"]
    return THURSDAY


def only_values(comparison):
    return [odds["value"] for cell in comparison["cells"] for odds in cell["odds"]]


def test_attack_types_materials_and_postures_in_compare(overpen, thursday):
    line = "compare sr2 barrier --material sandbags --damage 12M --vary attack=regular,sabot --of through"
    assert only_values(overpen(line, "--rules", thursday)) == ["2M", "9M"]  # 12 less 10, and less 10 / 4
    line = "compare sr3 fire --damage 9M --dice 4 --body 4 --range medium --vary posture=standing,braced"
    assert only_values(overpen(line, "--of", "min_tn", "--rules", thursday)) == [5, 4]


def test_switches_and_ammunition_beside_the_built_in_rules(overpen, thursday):
    line = "compare cs attack --pool 5 --dv 4 --rating 4 --of success --vary"
    cells = overpen(line, f"rules=house,{thursday}")["cells"]
    assert [odds["fraction"] for cell in cells for odds in cell["odds"] if odds["value"]] == ["1/3", "1/2"]
    line = "compare bt explode --unit 'Tinderbox TBX-2' --location LA --slot 6 --of damage --vary"
    assert only_values(overpen(line, f"rules=omni,{thursday}")) == [200, 100]


def test_a_spread_table_and_new_ammunition_in_the_study(overpen, thursday, tmp_path):
    mars = (
        next(SHIPPED.glob("Mars*")).read_text("utf-8").replace("IS Streak SRM 4 Ammo", "Plasma Mortar Ammo")
    )
    (tmp_path / "mortar.mtf").write_text(mars, encoding="utf-8")
    bins = overpen("bt unit --unit", tmp_path / "mortar.mtf", "--rules", thursday)["result"]["bins"]
    assert [bin_["damage"] for bin_ in bins] == [8 * 12]
    study = overpen("study", next(SHIPPED.glob("Mars*")), "--rules", f"omni,{thursday}")
    assert study["rules"] == ["tw", "omni", "thursday"]
    assert "thursday destroys 0.0% of 'Mechs" in " ".join(study["verdict"])


def test_a_table_keeps_the_rule_set_whole(overpen, thursday):
    overpen("table new den")
    for game in ("sr2", "sr3"):
        overpen(f"table rules den {game} --rules", thursday)
    browsing.forget(["rules"])
    overpen("table add den barrier bags --material sandbags")
    overpen("table add den character bo --posture braced --skill 4 --damage 9M")
    assert (
        overpen("sr2 barrier --table den --target bags --damage 12M --attack sabot")["result"]["through"]
        == "9M"
    )
    shot = overpen("sr3 fire --table den --shooter bo --body 4 --range medium --roll attack=5,1,1,1")[
        "result"
    ]
    assert (shot["min_tn"], shot["damage"]) == (5 - 1, "9M")


def test_a_spread_table_at_a_table(overpen, thursday):
    overpen("table new den")
    overpen("table rules den bt --rules", thursday)
    overpen("table add den mech mars --unit Mars")
    overpen("bt explode --table den --target mars --location RT --slot 5 --shots 3")
    locations = overpen("table show den")["pieces"]["mars"]["locations"]
    # 24 damage: the structure takes 15, and its armor, its rear and the arm take 3 each.
    assert locations["RT"] == {"structure": 0, "armor": 22 - 3, "rear": 8 - 3}
    assert (locations["RA"]["structure"], locations["CT"]["structure"]) == (10 - 3, 21)


@pytest.mark.parametrize(
    "example", [THURSDAY, THURSDAY.with_name("ours.py"), RISK / "overpen_risk.py"], ids=lambda path: path.name
)
def test_the_manual_shows_each_example_as_it_is(example):
    assert example.read_text("utf-8") in MANUAL.read_text("utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder in which the plug-in is really installed."""
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", folder, RISK], check=True
    )
    return folder


@pytest.fixture
def with_risk(site):
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"}

    def start(line):
        command = [sys.executable, "-m", "overpen", *shlex.split(line)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8")

    return start


def test_the_manuals_commands_for_the_plug_in(with_risk):
    block = MANUAL.read_text("utf-8").partition("<!-- not run -->\n```console\n")[2].partition("```")[0]
    sessions = block.split("$ overpen ")[1:]
    assert len(sessions) >= 3
    for command, *shown in map(str.splitlines, sessions):
        printed = " ".join(with_risk(command).communicate()[0].split())
        assert [line for line in shown if " ".join(line.removesuffix("...").split()) not in printed] == []


def test_the_plug_in_has_the_known_odds_over_http_and_a_form(with_risk):
    with with_risk("serve --port 0 --no-browser") as server:
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http://[^/\s]+", line))
            )
            fetch = build_opener(ProxyHandler({})).open
            asked = {"action": "risk.battle", "input": {"attackers": 3, "defenders": 2}, "odds": "defenders"}
            headers = {"Content-Type": "application/json"}
            answer = json.load(fetch(Request(f"{address}/api/v1/run", json.dumps(asked).encode(), headers)))
            form = fetch(f"{address}/resolve/risk.battle").read().decode()
        finally:
            server.terminate()
    ways = [Fraction(row["fraction"]) * 6**5 for row in answer["odds"]]
    assert ways == [2890, 2611, 2275]
    assert 'name="attackers"' in form
    assert "Defending armies." in form


def test_the_plug_in_imports_only_the_kit():
    source = (RISK / "overpen_risk.py").read_text("utf-8")
    assert re.findall(r"(?:from|import) (overpen\S*)", source) == ["overpen.kit"]
