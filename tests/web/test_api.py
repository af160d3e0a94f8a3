import json
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from overpen.core.dice.budget import Budget
from overpen.games import action_names, find_action
from overpen.library import Library
from overpen.requests import respond
from overpen.table import Table

RUN = "/api/v1/run"
TABLES = "/api/v1/tables"
EXAMPLES = 20
WALL = {"action": "cs.attack", "input": {"pool": 7, "dv": 5, "rating": 5}}


def test_every_action_answers_as_batch_does(client):
    for name in action_names():
        request = {"action": name, "input": dict(find_action(name).example), "seed": 1, "id": [name]}
        response = client.post(RUN, json=request)
        assert response.status_code == 200
        assert response.json() == respond(json.dumps(request).encode(), Library(), Budget())


def test_dice_are_asked_for_and_typed(client):
    asked = client.post(RUN, json=WALL | {"ask": True}).json()
    assert asked["needs"] == {"roll": "attack", "dice": 2, "tn": 5}
    typed = client.post(RUN, json=WALL | {"ask": True, "rolls": {"attack": [6, 6]}}).json()
    assert typed["result"]["rating"] == 3


def test_odds_and_comparisons(client):
    odds = client.post(RUN, json=WALL | {"odds": "rating"}).json()["odds"]
    assert {row["value"]: row["fraction"] for row in odds} == {3: "1/36", 4: "5/18", 5: "25/36"}
    compared = client.post(
        "/api/v1/compare", json=WALL | {"vary": {"pool": "6..7"}, "most": "success"}
    ).json()
    assert [cell["odds"][-1]["fraction"] for cell in compared["cells"]] == ["1/3", "5/9"]
    assert compared["best"] == [{"pool": 7}]


def test_bad_requests_get_the_error_shape(client):
    deep = b'{"action": "cs.hack", "id": ' + b"[" * 5000 + b"]" * 5000 + b"}"
    for body in (
        b"",
        b"{",
        b"[]",
        b"\xff\xfe",
        b'{"action": 3}',
        b'{"acton": "x"}',
        b'{"action": "\\ud800"}',
        deep,
    ):
        response = client.post(RUN, content=body)
        assert response.status_code == 400
        assert response.json()["error"].keys() == {"message", "field"}
    for more in ({}, {"odds": "rating"}):
        refused = client.post(RUN, json={"action": "cs.attack", "input": {"pool": -1}, "id": 7, **more})
        assert (refused.status_code, refused.json()["id"], refused.json()["error"]["field"]) == (
            400,
            7,
            "pool",
        )
    assert client.get(RUN).status_code == 405
    assert client.get("/api/v1/nothing", headers={"accept": "text/html"}).json()["error"]["field"] is None


@pytest.mark.parametrize("depth", [200, 450, 700, 900, 960])
def test_deep_nesting_is_never_a_server_error(client, depth):
    nested = "[" * depth + "]" * depth
    for rest in (f'"id": {nested}', f'"odds": "stun", "input": {{"pool": {nested}}}'):
        assert client.post(RUN, content=f'{{"action": "cs.hack", {rest}}}').status_code == 400


def test_a_fight_is_kept(client):
    name, piece = "Friday / night 100%", "wall #1/2?"
    table = f"{TABLES}/{quote(name, safe='')}"
    assert client.post(TABLES, json={"name": name}).status_code == 201
    client.post(f"{table}/pieces", json={"kind": "barrier", "name": piece, "values": {"rating": 6}})
    client.patch(f"{table}/pieces/{quote(piece, safe='')}", json={"values": {"rating": 5}})
    revision = client.patch(f"{table}/rules/cs", json={"values": {"hit_on": 4}}).json()["revision"]
    shot = {"action": "cs.attack", "table": name, "target": piece, "revision": revision}
    shot |= {"input": {"pool": 7, "dv": 5}, "rolls": {"attack": [6, 1]}}

    def rating():
        return client.get(table).json()["pieces"][piece]["rating"]

    assert client.post(RUN, json=shot).json()["input"]["hit_on"] == 4
    assert client.post(RUN, json=shot).status_code == 409
    assert rating() == 4
    client.post(f"{table}/undo")
    assert rating() == 5
    client.post(f"{table}/redo")
    assert rating() == 4
    assert [entry["number"] for entry in client.get(f"{table}/log?last=2&before=4").json()["log"]] == [2, 3]
    copy = client.post(TABLES, json={"name": "copy", "export": client.get(f"{table}/export").json()})
    client.delete(f"{table}/pieces/{quote(piece, safe='')}")
    assert client.get(table).json()["pieces"] == {}
    assert copy.json()["pieces"][piece]["rating"] == 4
    client.delete(table)
    assert client.get(table).status_code == 404
    assert [table["name"] for table in client.get(TABLES).json()["tables"]] == ["copy"]


def test_the_turn_asks_for_its_dice(client):
    client.post(TABLES, json={"fight": "cs"})
    client.post(RUN, json={"action": "cs.hack", "table": "heist", "shooter": "Wire", "target": "vault"})
    asked = client.post(f"{TABLES}/heist/next", json={"ask": True}).json()
    assert asked["needs"]["dice"] == 1
    assert client.post(f"{TABLES}/heist/next", json={"seed": 1}).json()["entries"][0]["move"] == "turn"


def test_the_actions_are_listed_with_their_inputs(client):
    actions = {action["name"]: action for action in client.get("/api/v1/actions").json()["actions"]}
    inputs = {each["name"]: each for each in actions["cs.attack"]["inputs"]}
    assert actions.keys() == set(action_names())
    assert (inputs["pool"]["required"], inputs["hit_on"]["required"], inputs["hit_on"]["default"]) == (
        True,
        False,
        5,
    )


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(server, client):
    document = client.get("/api/v1/openapi.json").json()
    schema = schemathesis.openapi.from_dict(document)
    schema.validate()
    checks = [
        not_a_server_error,
        status_code_conformance,
        content_type_conformance,
        response_schema_conformance,
    ]
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == sum(map(len, document["paths"].values()))
    Table.start("cs")
    # Whatever deletes goes last, so that the rest have a real table to meet.
    for operation in sorted(operations, key=lambda each: (each.method.lower() == "delete", -len(each.path))):
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(st.one_of(modes), st.booleans())
        def answers_well(case, at_real_table):
            if at_real_table:
                real = {"table": "heist", "piece": "door", "game": "cs"}
                case.path_parameters = {name: real[name] for name in case.path_parameters or {}}
            case.call_and_validate(base_url=f"http://127.0.0.1:{server.port}", checks=checks)

        answers_well()
