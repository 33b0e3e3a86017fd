"""Fixtures for tests on a real Redis with real workers. Import those that you need into a conftest.py."""

import time
from contextlib import ExitStack

import pytest

from medgist.workers.ledger import Ledger
from medgist.workers.processes import PrivateRedis, WorkerProcess

PATIENCE_SECONDS = 120


def wait_until(condition, what="the condition", seconds=PATIENCE_SECONDS):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain for {what}"
        time.sleep(0.02)
    return value


def wait_for_workers(ledger, count=1):
    wait_until(lambda: len(ledger.statistics.snapshot().workers) == count, f"{count} live workers")


@pytest.fixture
def redis_server():
    """An empty Redis with a password; its address is `.url`."""
    with PrivateRedis() as server:
        yield server


@pytest.fixture
def ledger(redis_server):
    ledger = Ledger(redis_server.url)
    yield ledger
    ledger.close()


@pytest.fixture
def start_worker(redis_server):
    """`start_worker(concurrency=1, lease_seconds=2, …)` gives a WorkerProcess, which is killed after the test."""
    with ExitStack() as stack:

        def start(concurrency=1, **settings):
            environment = {f"MEDGIST_{name.upper()}": str(value) for name, value in settings.items()}
            worker = WorkerProcess(redis_server.url, concurrency, environment)
            stack.callback(worker.kill)
            worker.start()
            return worker

        yield start


@pytest.fixture(scope="session")
def running_queue():
    """The URL of a Redis with one worker of two processes. Tests share it, so each must use ids of its own."""
    with PrivateRedis() as server, ExitStack() as stack:
        worker = WorkerProcess(server.url, 2)
        stack.callback(worker.kill)
        worker.start()
        ledger = Ledger(server.url)
        stack.callback(ledger.close)
        wait_for_workers(ledger)
        yield server.url
