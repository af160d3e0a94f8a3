import json
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from overpen.core import limits
from overpen.library.catalogue import SHIPPED
from overpen.table import Table, tables
from overpen.web.api import openapi
from overpen.web.asgi import ROUTES
from overpen.web.guards import Access
from overpen.web.routes import Work
from tests.web.waiting import eventually

RUN = "/api/v1/run"
ATTACK = {"action": "cs.attack", "input": {"pool": 9, "dv": 5, "rating": 5}}
AT_THE_DOOR = {"action": "cs.attack", "table": "heist", "shooter": "Brick", "target": "door"}
ENDLESS = {
    "action": "cs.hack",
    "input": {"pool": 300},
    "vary": {"ice": "100..200", "hardening": "0..40"},
    "repeat": 1000,
}
BROWSING = {"accept": "text/html"}
MARKUP = """<img src=x onerror="alert(1)">'"""


@pytest.fixture
def shared(serve):
    return serve(share=True)


@pytest.fixture
def player(shared, connect):
    return connect(shared, shared.access.keys.players)


@pytest.fixture
def game_master(shared, connect):
    return connect(shared, shared.access.keys.game_master)


def test_it_listens_on_loopback_alone(serve, monkeypatch):
    bound, create = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda address: bound.append(address) or create(address))
    monkeypatch.setattr("overpen.web.server.local_addresses", pytest.fail)
    serve()
    assert [host for host, _ in bound] == ["127.0.0.1"]


@pytest.mark.parametrize("path", ["/", "/static/look.css", "/api/v1/tables", "/nowhere"])
def test_other_host_names_are_refused(client, path):
    for host in ("elsewhere.test", "localhost.elsewhere.test", "127.0.0.1.test:80", "localhost:80@x.test"):
        response = client.get(path, headers={"host": host})
        assert response.status_code == 403
        assert "overpen serve" in response.json()["error"]["message"]


def test_a_shared_server_answers_to_its_own_addresses_only():
    access = Access(("192.168.1.5",))
    assert all(map(access.answers_to, ["192.168.1.5:8266", "LOCALHOST", "127.0.0.1:1", "[::1]:8266"]))
    assert not any(map(access.answers_to, ["192.168.1.6:8266", "", "192.168.1.5.test"]))
    assert not Access().answers_to("192.168.1.5")


def test_cross_origin_writes_are_refused(client, server):
    foreign = [
        {"origin": "http://elsewhere.test"},
        {"origin": "null"},
        {"origin": f"http://127.0.0.1:{server.port + 1}"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ]
    for headers in foreign:
        assert client.post("/api/v1/tables", json={"name": "x"}, headers=headers).status_code == 403
        assert client.post("/table/new", data={"_table": "x"}, headers=headers).status_code == 403
    assert tables() == []
    own = {"origin": f"http://127.0.0.1:{server.port}", "sec-fetch-site": "same-origin"}
    assert client.post("/api/v1/tables", json={"name": "x"}, headers=own).status_code == 201


def test_another_site_may_link_to_a_page_but_not_load_one(client):
    for use, status in {"document": 200, "image": 403, "iframe": 403, "empty": 403}.items():
        headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": use}
        assert client.get("/resolve", headers=headers).status_code == status


def test_every_response_has_the_content_security_policy(client):
    for path in ("/", "/static/page.js", "/api/v1/tables", "/nowhere"):
        headers = client.get(path).headers
        assert "default-src 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert "access-control-allow-origin" not in headers


def test_a_shared_server_needs_a_key_even_on_loopback(shared, connect):
    for key in (None, "guess", shared.access.keys.players[:-1]):
        for path in ("/", "/table", "/api/v1/tables"):
            assert connect(shared, key).get(path).status_code == 401
    assert connect(shared).get("/", params={"key": "é"}).status_code == 401


def test_each_start_has_new_keys_too_long_to_guess(serve):
    first, second = (serve(share=True).access.keys for _ in range(2))
    keys = {first.game_master, first.players, second.game_master, second.players}
    assert len(keys) == 4
    assert min(map(len, keys)) >= 22


def test_a_link_leaves_its_key_in_a_cookie_and_not_in_the_address(shared, connect):
    browser = connect(shared)
    response = browser.get("/lab", params={"key": shared.access.keys.players, "a": "b"}, headers=BROWSING)
    assert (response.status_code, response.headers["location"]) == (303, "/lab?a=b")
    assert "httponly" in response.headers["set-cookie"].lower()
    assert "Read-only" in browser.get("/").text


def test_a_link_cannot_send_the_browser_to_another_site(shared, connect):
    address = f"http://127.0.0.1:{shared.port}//elsewhere.test/?key={shared.access.keys.players}"
    assert connect(shared).get(address, headers=BROWSING).headers["location"] == "/elsewhere.test/"


def test_players_can_look_and_calculate(player):
    Table.start("cs")
    assert player.get("/table", params={"_table": "heist"}).status_code == 200
    assert player.post(RUN, json=ATTACK).status_code == 200
    assert player.post(RUN, json=AT_THE_DOOR | {"odds": "rating"}).status_code == 200


def test_players_can_change_nothing(player, game_master):
    table = Table.start("cs")
    before = table.export()
    writes = [
        (route.method, route.path.replace("{table}", "heist").replace("{piece}", "door"))
        for route in ROUTES
        if route.method != "GET" and route.work not in (Work.LIVE, Work.LONG)
    ]
    assert len(writes) > len(openapi.ENDPOINTS)
    for method, path in writes:
        assert player.request(method, path, json=AT_THE_DOOR).status_code == 403, path
    player.get("/resolve/cs.attack/outcome", params={"_table": "heist", "_target": "door", **ATTACK["input"]})
    assert table.export() == before
    assert game_master.post(RUN, json=AT_THE_DOOR).status_code == 200


def test_only_the_game_master_sees_the_links(shared, player, game_master):
    assert player.get("/share").status_code == 403
    page = game_master.get("/share").text
    assert f"key={shared.access.keys.players}" in page
    assert page.count("data:image/svg+xml") == 2


def test_no_request_can_name_a_file(client, tmp_path):
    mech = str(next(SHIPPED.glob("*.mtf")))
    rules = tmp_path / "mine.toml"
    rules.write_text("[chromatic]\nhit_on = 4\n", encoding="utf-8")
    Table.create("t")
    responses = [
        client.post(RUN, json={"action": "bt.unit", "input": {"unit": mech}}),
        client.post(RUN, json={"action": "bt.unit", "input": {"unit": mech}, "odds": "tons"}),
        client.post(RUN, json={"action": "cs.attack", "input": ATTACK["input"] | {"rules": str(rules)}}),
        client.post("/api/v1/compare", json={"action": "bt.unit", "vary": {"unit": [mech]}}),
        client.post("/api/v1/compare", json=ATTACK | {"vary": {"rules": [str(rules)]}}),
        client.post("/api/v1/tables/t/pieces", json={"kind": "mech", "name": "m", "values": {"unit": mech}}),
        client.patch("/api/v1/tables/t/rules/cs", json={"values": {"rules": str(rules)}}),
        client.get("/mech", params={"unit": mech}),
        client.post("/import", params={"_file": str(rules)}),
    ]
    assert [response.status_code for response in responses] == [400] * len(responses)
    for path in ("/static/..%2fapp.py", "/static/%2e%2e/guards.py", f"/static/{mech}", "/static/%00"):
        assert client.get(path).status_code == 404


def test_users_text_stays_text(client):
    table = Table.create(MARKUP)
    table.add("barrier", MARKUP, {"rating": 3})
    at_table = {"_table": MARKUP, "_target": MARKUP, "_piece": MARKUP}
    pages = [
        *(client.get(path, params=at_table) for path in ("/table", "/table/set/editor")),
        client.get("/table"),
        client.get("/resolve/cs.attack", params={"pool": MARKUP, "material": MARKUP, "_of": MARKUP}),
        client.get("/lab", params={"_action": "cs.hack", "_vary1": "pool", "_to.pool": MARKUP}),
        client.get("/mech", params={"unit": MARKUP}, headers=BROWSING),
    ]
    for page in pages:
        assert "&lt;img src=x" in page.text
        assert "<img src=x" not in page.text


def test_bodies_are_bounded(client, monkeypatch):
    monkeypatch.setattr(limits, "WEB_UPLOAD_BYTES", 1000)
    too_long = b" " * (limits.REQUEST_BYTES + 1)
    responses = [
        client.post(RUN, content=too_long),
        client.post(RUN, content=iter([too_long])),
        client.post("/table/new", content=too_long),
        *(client.post(path, content=b" " * 1001) for path in ("/import",)),
    ]
    for response in responses:
        assert response.status_code == 413
        assert "at most" in response.json()["error"]["message"]


def test_a_comparison_is_bounded_in_size(client):
    response = client.post("/api/v1/compare", json=ATTACK | {"vary": {"pool": "0..500", "dv": "0..200"}})
    assert (response.status_code, response.json()["error"]["field"]) == (400, "vary")


def test_a_long_calculation_is_stopped(client, monkeypatch):
    with monkeypatch.context() as hurried:
        hurried.setattr(limits, "WEB_SECONDS", 2)
        assert client.post("/api/v1/compare", json=ENDLESS).status_code == 422
    assert client.post(RUN, json=ATTACK | {"odds": "rating"}).status_code == 200


def test_long_calculations_queue_and_hold_up_neither_the_table_nor_stopping(server, client, monkeypatch):
    monkeypatch.setattr(limits, "WEB_WAITING", 3)
    Table.start("cs")
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(client.post, "/api/v1/compare", json=ENDLESS) for _ in range(4)]
        assert next(as_completed(calls)).result().status_code == 429
        assert client.post(RUN, json=AT_THE_DOOR).status_code == 200
        assert sum(call.running() for call in calls) == 3
        server.stop()


def test_work_stops_when_its_caller_leaves_and_an_upload_never_waits_for_it(client, monkeypatch):
    monkeypatch.setattr(limits, "WEB_WAITING", 2)
    monkeypatch.setattr(limits, "WEB_SECONDS", 600)
    odds, body = ATTACK | {"odds": "rating"}, json.dumps(ENDLESS)
    with ExitStack() as callers:
        for _ in range(2):
            caller = callers.enter_context(closing(HTTPConnection("127.0.0.1", client.base_url.port)))
            caller.request("POST", "/api/v1/compare", body)
        assert eventually(lambda: client.post(RUN, json=odds).status_code == 429)
        guns = b"name,damage\nPea shooter,4L\n"
        assert client.post("/import", params={"_file": "guns.csv"}, content=guns).status_code == 200
        assert client.post(RUN, json=odds).status_code == 429
    assert eventually(lambda: client.post(RUN, json=odds).status_code == 200)


def test_the_api_takes_as_large_an_export_as_a_page(client):
    export = json.dumps({"name": "copy", "export": json.loads(Table.start("cs").export())})
    response = client.post("/api/v1/tables", content=export + " " * limits.REQUEST_BYTES)
    assert (response.status_code, response.json()["name"]) == (201, "copy")


def test_only_the_game_master_may_take_a_backup(player, game_master):
    assert (player.get("/data/backup").status_code, player.get("/data").status_code) == (403, 403)
    assert game_master.get("/data/backup").content.startswith(b"PK")
