"""Real servers, on loopback alone, each with its test's own data folder."""

from threading import Thread

import httpx
import pytest

from overpen.web import server as listening
from overpen.web.pages.study import STUDY_RUNNER

PATIENCE = 90


@pytest.fixture
def serve(home, monkeypatch):
    monkeypatch.setattr(listening, "local_addresses", lambda: ())
    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    STUDY_RUNNER.findings = STUDY_RUNNER.error = None
    running = []

    def start(**options):
        server = listening.Server(0, **options)
        running.append((server, Thread(target=server.run)))
        running[-1][1].start()
        return server

    yield start
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture
def connect():
    clients = []

    def client_of(server, key=None):
        headers = {"authorization": f"Bearer {key}"} if key else {}
        address = f"http://127.0.0.1:{server.port}"
        clients.append(httpx.Client(base_url=address, headers=headers, timeout=PATIENCE, trust_env=False))
        return clients[-1]

    yield client_of
    for client in clients:
        client.close()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def client(server, connect):
    return connect(server)
