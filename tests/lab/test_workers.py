import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from multiprocessing.context import SpawnProcess

import pytest

from overpen import OverpenError
from overpen.lab.workers import in_order


def test_results_come_in_order_and_an_error_comes_in_its_turn():
    results = in_order(int, ["3", "1", "2", "x", "5"], 2)
    assert [next(results) for _ in range(3)] == [3, 1, 2]
    with pytest.raises(ValueError, match="'x'"):
        next(results)
    assert multiprocessing.active_children() == []


def test_a_caller_that_helps_does_not_wait_for_a_worker_that_is_stuck():
    stuck = (
        f"__import__('time').sleep(10_000 * (__import__('os').getpid() != {os.getpid()})) or {n}"
        for n in range(9)
    )
    assert list(in_order(eval, stuck, 1, helping=True)) == list(range(9))
    assert multiprocessing.active_children() == []


def test_each_worker_begins_with_a_task_that_suits_it():
    tasks = [f"{owner}, __import__('os').getpid()" for owner in (1, 1, 2)]
    results = list(in_order(eval, tasks, 2, suits=lambda task, process: task.startswith(str(process))))
    assert results[0][1] != results[2][1]


def test_closing_stops_the_workers_in_the_middle_of_their_jobs():
    with closing(in_order(time.sleep, [0, 10_000, 10_000], 2)) as results:
        next(results)
    assert multiprocessing.active_children() == []


def test_a_worker_that_dies_is_an_error_and_not_a_wait():
    with pytest.raises(OverpenError, match="was stopped"):
        list(in_order(os._exit, [1, 1], 2))


def test_ctrl_c_waits_until_each_worker_has_been_started(monkeypatch):
    start, started = SpawnProcess.start, []

    def interrupted(process):
        signal.getsignal(signal.SIGINT)(signal.SIGINT, None)
        started.append(start(process))

    monkeypatch.setattr(SpawnProcess, "start", interrupted)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        next(in_order(abs, [1], 2))
    signal.signal(signal.SIGINT, usual)
    assert (len(started), multiprocessing.active_children()) == (2, [])


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_leaves_no_worker_behind(name, code):
    script = """
import signal, sys, time
from overpen import __main__
from overpen.lab import study, workers

def endless(*_, **__):
    for _ in workers.in_order(time.sleep, [0, 10_000, 10_000], 2):
        print(flush=True)

study.run_study = endless
signal.signal(signal.SIGINT, signal.default_int_handler)
__main__.main()
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, "study"], start_new_session=True, **pipes) as study:
        study.stdout.readline()
        (os.killpg if name == "SIGINT" else os.kill)(study.pid, getattr(signal, name))
        # The workers hold the pipes too, so these close only when the last has gone.
        _, complaints = study.communicate(timeout=90)
    assert (study.returncode, b"Traceback" in complaints) == (code, False)
