import re
import signal
import socket
import subprocess
import sys
import webbrowser
from queue import Queue
from types import SimpleNamespace

import httpx
import pytest

from overpen.cli.main import run
from overpen.web import server as listening


@pytest.fixture
def not_running(monkeypatch):
    """The command does all but serve, and finds no network."""
    monkeypatch.setattr(listening, "local_addresses", lambda: ())
    monkeypatch.setattr(listening.Server, "run", lambda _: None)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_serves_until_ctrl_c(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit", encoding="utf-8")
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    program = f"{start}; from overpen.__main__ import main; main()"
    command = [sys.executable, "-P", "-c", program, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = process.stdout.readline().decode().split()[-1]
            request = {"action": "cs.attack", "input": {"pool": 6, "dv": 5, "rating": 5}, "odds": "success"}
            answer = httpx.post(f"{url}api/v1/run", json=request, timeout=90, trust_env=False).json()
        finally:
            process.send_signal(signal.SIGINT)
        _, complaints = process.communicate(timeout=90)
    assert answer["odds"][-1]["fraction"] == "1/3"
    assert (process.returncode, complaints) == (0, b"")


def test_sharing_prints_two_links_with_codes_and_opens_the_game_masters(not_running, monkeypatch, capsys):
    opened = Queue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    assert run(["serve", "--port", "0", "--share"]) == 0
    printed = capsys.readouterr().out
    links = dict(re.findall(r"^(Game master|Players): (\S+)$", printed, re.MULTILINE))
    assert opened.get(timeout=90) == links["Game master"] != links["Players"]
    assert printed.count("█") > 200


def test_a_port_in_use_is_refused_if_asked_for_and_passed_over_if_not(not_running, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert run(["serve", "--port", str(port), "--no-browser"]) == 2
        assert f"Port {port} is in use" in capsys.readouterr().err
        monkeypatch.setattr(listening, "USUAL_PORT", port)
        assert listening.Server().port > port


def test_only_local_addresses_are_shared_and_the_likeliest_comes_first(monkeypatch):
    addresses = ["127.0.0.1", "172.17.0.1", "169.254.3.3", "192.168.1.5", "11.1.1.1", "10.0.0.7"]
    ips = [SimpleNamespace(ip=address, is_IPv4=True) for address in addresses]
    monkeypatch.setattr(listening.ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    assert listening.local_addresses() == ("192.168.1.5", "10.0.0.7", "172.17.0.1")
