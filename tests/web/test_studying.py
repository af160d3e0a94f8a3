from queue import Queue

import pytest

from overpen.core.errors import InputError
from overpen.lab import study
from tests.web.waiting import eventually


@pytest.fixture
def steps(monkeypatch):
    """Stands in for a long study: it reports each number that is put here, or raises it."""
    waiting = Queue()

    def run_study(crits, progress):
        while not isinstance(step := waiting.get(), Exception):
            progress(step, 4189)
        raise step

    monkeypatch.setattr(study, "run_study", run_study)
    yield waiting
    waiting.put(InputError("The test is over."))


def comes_to_say(client, words):
    return eventually(lambda: words in client.get("/lab/study/progress").text)


def test_a_study_shows_progress_runs_once_at_a_time_and_stops(client, steps):
    client.post("/lab/study/start")
    steps.put(1200)
    assert comes_to_say(client, "1,200 of 4,189")
    assert client.post("/lab/study/start").status_code == 400
    assert client.get("/lab/study/report").status_code == 404
    client.post("/lab/study/stop")
    steps.put(1300)
    assert comes_to_say(client, "The verdict will stand here")


def test_a_study_that_fails_says_why(client, steps):
    client.post("/lab/study/start")
    steps.put(InputError("There are no Mechs."))
    assert comes_to_say(client, "There are no Mechs.")


def test_stopping_a_study_keeps_the_last_findings_and_their_files(client, request):
    client.post("/lab/study/start")
    assert comes_to_say(client, "bins in 5")
    report = client.get("/lab/study/report").content
    steps = request.getfixturevalue("steps")
    client.post("/lab/study/start", params={"_crits": "yes"})
    steps.put(1200)
    assert comes_to_say(client, "1,200 of 4,189")
    client.post("/lab/study/stop")
    assert comes_to_say(client, "without follow-on critical hits")
    assert client.get("/lab/study/report").content == report
