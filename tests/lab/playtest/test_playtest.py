"""Brick's chance to break the door in a round is that of a six on his dice, which gives exact figures."""

import csv
import re
from pathlib import Path

import pytest

import overpen
from overpen import Table
from overpen.lab import workers
from overpen.lab.playtest import running
from overpen.lab.playtest.plan import plan_for
from overpen.lab.playtest.plots import charts
from overpen.library import Library


def in_a_round(pool):
    return 1 - (5 / 6) ** (pool - 1)


def plan(table, **asked):
    return plan_for(table.name, table.fight(), Library(code=True), **asked)


def holds(figure, truth):
    return figure.low <= truth <= figure.high


def test_the_figures_are_those_of_the_exact_calculation(door):
    revision = door.revision()
    found = overpen.playtest(door, fights=2000, turns=2, seed=1, vary={"Brick.pool": [3, 5]})
    for cell, pool in zip(found.cells, (3, 5), strict=True):
        miss = 1 - in_a_round(pool)
        assert holds(cell["wins.crew"], 1 - miss**2)
        assert holds(cell["draws"], miss**2)
        assert holds(cell["turns"], 1 + miss)
        assert holds(cell["dice"], (pool - 1) * (1 + miss))
        assert cell["teams.bank.down"].mean == cell["pieces.door.down"].mean == cell["wins.crew"].mean
    difference = found.to_json()["cells"][1]["difference"]["turns"]
    assert difference["interval"][0] < in_a_round(3) - in_a_round(5) < difference["interval"][1] < 0
    assert door.revision() == revision


def test_a_teams_total_adds_up_its_pieces(alley):
    (cell,) = overpen.playtest(alley, fights=50, seed=1).cells
    pieces = sum(cell[f"pieces.{name}.down"].mean for name in ("Guard 1", "Guard 2", "crate"))
    assert cell["teams.guards.down"].mean == pytest.approx(pieces)


def test_the_verdict_claims_what_differs_and_says_what_was_not_found(door):
    (verdict,) = overpen.playtest(door, fights=1000, seed=1, vary={"Brick.pool": "5,3"}).verdict
    longer = re.fullmatch(
        r"With Brick pool 3, fights are (.+) turns longer, with \d+% fewer dice\. "
        r"No difference was found in who wins \(team crew: 100%; Brick pool 5: 100%\)\.",
        verdict,
    )
    assert float(longer[1]) == pytest.approx(1 / in_a_round(3) - 1 / in_a_round(5), abs=0.2)


def test_what_makes_no_difference_is_said_to_make_none(door):
    found = overpen.playtest(door, fights=100, seed=1, vary={"Brick.dv": "8,9"})
    assert found.verdict[0].startswith("With Brick damage value 9, no difference was found in who wins")
    assert found.warnings[0].startswith("Varying Brick damage value changed nothing")


def test_a_goal_names_the_cells_that_meet_it_and_flags_the_one_that_straddles_it(door):
    want = f"wins.crew >= {in_a_round(5):.1%}"
    found = overpen.playtest(door, fights=600, turns=1, seed=1, vary={"Brick.pool": "2,5,9,12"}, want=want)
    pools = [[cell.input["Brick.pool"] for cell in cells] for cells in (found.met, found.unsure)]
    assert pools in ([[9, 12], [5]], [[5, 9, 12], [5]])
    assert found.nearest is found.cells[1]
    assert "9 or 12" in found.verdict[-2]
    assert "straddles the goal with Brick pool 5," in found.verdict[-1]


@pytest.mark.parametrize(("want", "misses"), [(">=60%", True), (">=43%", False), ("<=43%", True)])
def test_the_verdict_says_when_the_nearest_cell_misses_the_goal(door, want, misses):
    # A pool of 5 breaks the door 52% of the time, and a pool of 2 does so 17% of the time.
    vary = {"Brick.pool": "2,5"}
    found = overpen.playtest(door, fights=600, turns=1, seed=1, vary=vary, want=f"wins.crew{want}")
    assert "The nearest is Brick pool 5," in found.verdict[-1]
    assert found.verdict[-1].endswith(", which misses it.") == misses


def test_a_goal_can_be_to_match_the_table_as_it_stands_under_a_rule_set(door):
    # Against a rating of 1, armor piercing gives a die, which one die less of pool takes back.
    vary = {"Brick.ap": "1", "Brick.pool": "1..4"}
    found = overpen.playtest(door, fights=500, turns=1, seed=1, vary=vary, want="wins.crew=house")
    want = found.to_json()["want"]
    assert want["met"] == [want["nearest"]] == [{"Brick.ap": 1, "Brick.pool": 2}]
    assert want["goal"] == pytest.approx(in_a_round(3), abs=0.05)


@pytest.fixture
def eager_to_share(monkeypatch):
    """Three cores, and workers that are started at once. The list has how many were asked for."""
    asked, in_order = [], workers.in_order

    def shared(job, tasks, count, helping, suits):
        asked.append(count)
        return in_order(
            job, tasks, count, suits=suits
        )  # Without help, so that it is surely the workers who play.

    monkeypatch.setattr(running, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(running, "_WORTH_SHARING", 0)
    monkeypatch.setattr(workers, "workers_for", lambda _: 3)
    monkeypatch.setattr(workers, "in_order", shared)
    return asked


def test_a_seed_gives_the_same_figures_alone_in_workers_and_in_short_runs(alley, eager_to_share, tmp_path):
    steps = tmp_path / "gentle.py"
    steps.write_text(
        "from overpen.kit import replaces\n"
        "@replaces('sr3.full_auto_hits')\n"
        "def one(dice, rounds, compensated, over_minimum):\n"
        "    return 1\n"
    )
    asked = {"fights": 60, "seed": 4, "vary": {"rules": ["book", str(steps)], "Guard.count": "1,2"}}
    alone = running.run(plan(alley, **asked), share=False)
    assert running.run(plan(alley, **asked)).to_json() == alone.to_json()
    assert eager_to_share == [2]
    totals = None
    while totals is None or totals.fights < 60:
        totals = running.continued(plan(alley, **asked), totals, 0).totals
    assert totals == alone.totals


def test_a_step_of_ones_own_is_played_and_is_kept_with_the_fight(alley, tmp_path):
    steps = tmp_path / "wild.py"
    steps.write_text(
        "from overpen.kit import replaces\n"
        "@replaces('sr3.full_auto_hits')\n"
        "def none(dice, rounds, compensated, over_minimum):\n"
        "    return 0\n"
    )
    alley.set("Mr. Razor", {"damage": None, "weapon": "Hornet SMG", "orders": "rounds=6"})
    vary = {"rules": [str(steps), "house"]}
    wild, house = overpen.playtest(alley, fights=20, turns=2, seed=1, vary=vary, keep="kept").cells
    assert wild["pieces.Guard 1.boxes"].mean == 0 < house["pieces.Guard 1.boxes"].mean
    assert Table("kept").fight().group_rules["sr3"].rule_set.step_file.name == "wild"


def test_a_small_playtest_starts_no_worker(door, monkeypatch):
    monkeypatch.setattr(running, "perf_counter", lambda: 0.0)
    monkeypatch.setattr(workers, "workers_for", lambda _: pytest.fail("Workers were considered."))
    assert running.run(plan(door, fights=200)).fights == 200


def test_ctrl_c_gives_the_fights_so_far_as_a_shorter_playtest_would(door):
    def interrupt(done, total):
        if done > 20:
            raise KeyboardInterrupt

    stopped = running.run(plan(door, fights=10**6, seed=2, vary={"hit_on": "4,5"}), interrupt, share=False)
    shorter = running.run(plan(door, fights=stopped.fights, seed=2, vary={"hit_on": "4,5"}))
    assert stopped.to_json() == shorter.to_json() | {"stopped": True}


@pytest.mark.parametrize(
    ("fight", "vary"),
    [
        ("ambush", {"rules": "book", "knockdown": "yes", "Guard.count": "2"}),
        ("ambush", {"all.tactic": "steady", "Guard.flee_at": "1"}),
        ("extraction", {}),
        ("heist", {"hit_on": "4"}),
        ("duel", {"rules": "tw"}),
    ],
)
def test_a_kept_fight_ends_as_the_counted_one_did_and_is_a_table_like_any_other(fight, vary):
    (cell,) = overpen.playtest(Table.start(fight), fights=1, seed=3, vary=vary, keep="kept").cells
    kept = Table("kept")
    log, end = kept.log(), kept.fight().pieces
    throws = [faces for entry in log for roll in (entry.rolls or {}).values() for faces in _throws(roll)]
    assert sum(map(len, throws)) >= cell["dice"].mean > 0
    for entry in log:
        if entry.action:
            again = overpen.run({"action": entry.action, "input": entry.input, "rolls": entry.rolls})
            assert again["result"] == entry.result
    for name in {path[1] for path in cell.figures if path[0] == "pieces"} & end.keys():
        is_disarmed = end[name].kind == "mech" and cell[f"pieces.{name}.disarmed"].mean
        if end[name].kind in ("character", "mech") and not is_disarmed:
            assert kept.piece(name).card.down == cell[f"pieces.{name}.down"].mean
    assert not cell["draws"].mean
    if fight == "heist":  # A table does not mark a node as hacked, so only its log can tell.
        hacked = {entry.target for entry in log if entry.action == "cs.hack" and entry.result["success"]}
        assert (hacked, end["door"].rating, end["van"].rating) == ({"vault", "cameras"}, 0, 0)
    else:
        with pytest.raises(overpen.InputError, match=r"This fight is over|only the team"):
            overpen.playtest(kept)
    kept.undo(len(log))
    assert not kept.fight().pieces
    kept.redo(len(log))
    assert kept.fight().pieces == end == Table.from_export(kept.export(), "copy").fight().pieces


def _throws(roll):
    return roll if roll and isinstance(roll[0], list) else [roll]


def test_a_fight_is_not_kept_over_another_table(door):
    with pytest.raises(overpen.InputError, match="already a table"):
        overpen.playtest(door, keep="Door")
    assert len(door.log()) == 2


def test_the_files_have_the_figures_and_keep_names_as_text(door, tmp_path):
    door.add("fighter", "=<b>Ox", {"team": "<i>crew", "pool": 2, "dv": 9})
    found = overpen.playtest(door, fights=40, seed=1, vary={"=<b>Ox.pool": "2..7"}, want="turns<2")
    for name in ("r.html", "r.csv", "r.svg", "r.png"):
        found.save(tmp_path / name)
    page, chart = (Path(tmp_path, name).read_text("utf-8") for name in ("r.html", "r.svg"))
    assert "<svg" in page
    assert found.left_out[0].replace("'", "&#39;") in page
    assert not re.search("<[bi]>(Ox|crew)|<script|src=|href=", page + chart)
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["figure"] == "turns"]
    assert [(int(row["'=<b>Ox.pool"]), float(row["low"])) for row in rows] == [
        (cell.input["=<b>Ox.pool"], cell["turns"].low) for cell in found.cells
    ]


def test_places_that_count_for_nothing_are_warned_of(alley):
    def warned(vary):
        return " ".join(overpen.playtest(alley, fights=1, seed=1, vary=vary).warnings)

    assert not warned({})
    assert "With no place, Mr. Razor will" in warned({"guards.at": [90]})
    placed = warned({"guards.at": [90], "Mr. Razor.at": [0], "Guard.weapon": ["Hornet SMG"]})
    assert placed == "A bare damage code has no ranges, so Mr. Razor will always fire at short range."


def test_a_number_in_a_name_keeps_its_point(door):
    door.add("fighter", "Drone 2.0", {"team": "crew", "pool": 3, "dv": 9})
    found = overpen.playtest(door, fights=5, seed=1, vary={"Drone 2.0.pool": [3, 9]})
    assert "With Drone 2.0 pool 9" in " ".join(found.verdict)


def test_a_figure_that_never_varies_is_a_plain_number_in_the_verdict():
    table = overpen.Table.create("wall")
    table.add("character", "Al", {"team": "runners", "body": 1, "skill": 1, "damage": "2L", "reaction": 1})
    table.add("character", "Bo", {"team": "killers", "body": 6, "skill": 40, "damage": "30D", "reaction": 30})
    _, length, losses = overpen.playtest(table, fights=1000, seed=1).verdict
    assert length.startswith("On average a fight lasts 1 turn, ")
    assert losses.startswith("Of the runners, 1 goes down and ")


def test_two_drafts_of_one_file_are_told_apart(alley, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("v2").mkdir()
    for path, on in (("tamer.toml", "true"), ("v2/tamer.toml", "false")):
        Path(path).write_text(f"[shadowrun]\nuse_penetration = {on}\n", encoding="utf-8")
    vary = {"rules": "tamer.toml,v2/tamer.toml", "Guard.count": "1..3"}
    (panel,) = charts(overpen.playtest(alley, fights=5, seed=1, vary=vary))[0].panels
    assert [series.name for series in panel.series] == ["tamer.toml", "v2/tamer.toml"]
    unnamed = [{"shadowrun": {"falloff": on}} for on in (True, False)]
    with pytest.raises(overpen.InputError, match="both be called 'the custom rules'"):
        plan(alley, vary={"rules": unnamed})


def test_a_rule_set_for_another_game_is_pointed_out(door):
    sets = [{"name": "guns", "shadowrun": {"falloff": False}}, {"name": "easy", "chromatic": {"hit_on": 4}}]
    found = overpen.playtest(door, fights=5, seed=1, vary={"rules": ["house", *sets]})
    (warning,) = (each for each in found.warnings if "changes nothing in this game" in each)
    assert warning.startswith("With the guns rules:")


@pytest.mark.parametrize(("turns", "warns"), [(2, True), (30, False)])
def test_fights_that_were_cut_short_are_pointed_out(door, turns, warns):
    found = overpen.playtest(door, fights=100, turns=turns, seed=1)
    assert any(f"still going after {turns} turns" in each for each in found.warnings) is warns


def test_a_difference_that_goes_both_ways_is_told_both_ways(door):
    """More dice break the door sooner, and two of the pools lie on each side of the first."""
    vary = {"Brick.pool": [4, 2, 3, 8, 9], "door.rating": [2]}
    summary, better, worse = overpen.playtest(door, fights=300, turns=4, seed=1, vary=vary).verdict
    assert "more often in 2 and less often in 2" in summary
    assert (better.startswith("With Brick pool 9"), worse.startswith("With Brick pool 2")) == (True, True)


def test_a_skill_that_named_skills_override_is_pointed_out(alley):
    alley.set("Mr. Razor", {"skills": "pistols=6"})
    found = overpen.playtest(alley, fights=2, seed=1, vary={"runners.skill": [1]})
    assert [each for each in found.warnings if each.startswith("Mr. Razor: This leaves pistols unchanged")]


def test_salvage_is_a_per_cent_of_each_kill():
    vary = {"all.tactic": ["steady"], "rules": "tw,omni"}
    found = overpen.playtest(Table.start("duel"), fights=4, seed=1, vary=vary, want="salvage>=50%")
    salvage = [it for cell in found.cells for path, it in cell.figures.items() if path[-1] == "salvage"]
    assert max(it.high for it in salvage) == 100
    assert (found.goal_level, charts(found)[0].scale.label) == (50, "Mean for each kill")


def test_the_report_says_who_was_there(tmp_path):
    overpen.playtest(Table.start("ambush"), fights=2, seed=1).save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search(r"<b>Gunner</b>: character; team guards; .*weapon Bison LMG", page)
    overpen.playtest(Table.start("duel"), fights=1, turns=1, seed=1).save(tmp_path / "report.html")
    assert "armor 151 of 168" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_two_that_destroy_each_other_at_once_were_not_cut_short():
    table = Table.create("wrecks")
    for team in ("red", "blue"):
        bare = "CT.armor=0,CT.structure=1,RT.armor=0,RT.structure=1,LT.armor=0,LT.structure=1"
        table.add("mech", team, {"unit": "Strongroom SRG-8", "team": team, "locations": bare, "gunnery": 0})
    found = overpen.playtest(table, fights=20, seed=1)
    assert found.cells[0]["draws"].mean > 0.5
    assert not [each for each in found.warnings if "still going" in each]
