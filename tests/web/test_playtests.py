import html
import re
from base64 import urlsafe_b64encode

import msgspec
import pytest

import overpen
from overpen import Table

ASKED = "_table=heist&_rules[1]=house&_fights=30&_seed=1"


@pytest.fixture
def heist():
    return Table.start("heist")


def held(page):
    """What a page sends back to go on."""
    return {
        name: html.unescape(value) for name, value in re.findall(r'name="(_\w+)" value="(.*?)"', page.text)
    }


def test_the_api_gives_what_python_gives(client, heist):
    asked = {"fights": 30, "seed": 1, "vary": {"Brick.count": [1, 2]}, "want": "turns<=6"}
    answer = client.post("/api/v1/playtest", json={"table": "heist", "id": 7, **asked})
    assert answer.json() == {"id": 7, **overpen.playtest(heist, **asked).to_json()}
    best = client.post("/api/v1/advise", json={"table": "heist", "shooter": "Wire"}).json()["moves"][0]
    assert best["request"] == overpen.advise(heist, "Wire")[0].request
    assert client.post("/api/v1/run", json=best["request"]).json()["revision"] == 2


def test_the_api_runs_no_file_of_code(client, heist, tmp_path):
    (tmp_path / "ours.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    answer = client.post(
        "/api/v1/playtest", json={"table": "heist", "vary": {"rules": [str(tmp_path / "ours.py")]}}
    )
    assert (answer.status_code, (tmp_path / "ran").exists()) == (400, False)


def test_a_player_may_playtest_but_not_keep_a_fight(serve, connect, heist):
    server = serve(share=True)
    player = connect(server, server.access.keys.players)
    state = held(player.post("/playtest/fights", data={"_asked": ASKED}))
    assert "Keep as a table" not in player.post("/playtest/fight", data=state).raise_for_status().text
    assert player.post("/playtest/keep", data=state).status_code == 403


def test_totals_that_are_not_the_playtests_are_refused(client, heist):
    state = held(client.post("/playtest/fights", data={"_asked": ASKED}))
    wrong = urlsafe_b64encode(msgspec.msgpack.encode([[[3, [9], [9]]]])).decode()
    for totals in ("?", "é", state["_totals"][:-8], wrong):
        for path in ("fights", "report/html"):
            assert client.post(f"/playtest/{path}", data=state | {"_totals": totals}).status_code == 400


def test_a_piece_that_has_left_the_table_is_not_passed_over_in_silence(client, heist):
    heist.remove("Moth")
    answer = client.post("/playtest/fights", data={"_asked": f"{ASKED}&_who1=Moth&_what1=count"})
    assert answer.json()["error"] == {
        "message": "The table no longer has that. Choose again.",
        "field": "who1",
    }


def test_fights_of_a_table_that_has_changed_are_not_added_to_the_old_ones(client, heist):
    state = held(client.post("/playtest/fights", data={"_asked": ASKED}))
    heist.set("Brick", {"pool": 2})
    answer = client.post("/playtest/fights", data=state | {"_run": "in a worker that has not met it"})
    assert (answer.status_code, "Play them again" in answer.text) == (409, True)


def test_a_tables_own_copy_of_a_rule_set_is_played_though_the_library_has_none(client, heist):
    heist.keep_rules("cs", {"rules": {"name": "easy", "chromatic": {"hit_on": 2}}})
    form = client.get("/playtest?table=heist").text
    assert re.search(r'value="\(table\)" checked>\s*The table&#39;s own', form)
    page = client.post("/playtest/fights", data={"_asked": f"{ASKED}&_rules[2]=(table)"})
    assert "Under the easy rules" in page.text
