"""Fixtures for tests on a real Redis with real workers. Import those that you need into a conftest.py."""

import json
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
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


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def worker_for(url, concurrency, *, poisoned=False, log=None, **settings):
    """Not started yet. A poisoned one is that of poisoned_worker.py."""
    environment = {f"MEDGIST_{name.upper()}": str(value) for name, value in settings.items()}
    program = [str(Path(__file__).with_name("poisoned_worker.py"))] if poisoned else ["-m", "medgist"]
    return WorkerProcess(url, concurrency, environment, log, [sys.executable, "-P", *program, "worker"])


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
            worker = worker_for(redis_server.url, concurrency, **settings)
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


def abstract(number=0, **fields):
    """A small invented article, as one line of JSON."""
    text = f"We gave aspirin to {number + 2} children with fever. Body temperature fell within two hours."
    return json.dumps({"title": "Aspirin for fever", "abstract": text, **fields}).encode()


def batch(size):
    return b"\n".join(abstract(number, id=f"record-{number + 1}") for number in range(size))


def full_text(repeats=1):
    """An invented article with four sections, of about 300 bytes for each repeat."""
    sections = {
        "Introduction": "Asthma is common in the children of cohort {} in Kenya.",
        "Methods": "We gave budesonide or placebo to group {} and measured lung function by spirometry.",
        "Results": "Wheezing fell by {}% with budesonide, and so did hospitalization.",
        "Discussion": "Inhaled steroids may spare {} families the cost of emergency care.",
    }
    body = "".join(
        f"<sec><title>{title}</title>{''.join(f'<p>{text.format(n + 2)}</p>' for n in range(repeats))}</sec>"
        for title, text in sections.items()
    )
    front = (
        "<article-meta><title-group><article-title>Budesonide in asthma</article-title></title-group></article-meta>"
    )
    return f"<article><front>{front}</front><body>{body}</body></article>".encode()


def ended(ledger, id):
    """The job's stored JSON, parsed, once it has ended."""
    answer = ledger.wait(id, PATIENCE_SECONDS)
    assert answer and answer.json, f"job {id} did not end: {answer}"
    return json.loads(answer.json)


def endings(ledger):
    """The id and status of each entry in the stream of results."""
    return [(each[b"id"].decode(), each[b"status"].decode()) for _, each in ledger.redis.xrange("medgist:results")]


def lasting_keys(ledger):
    """The keys that never expire, but for the documented ones."""
    permanent = {b"medgist:intake", b"medgist:results", b"medgist:dead", b"medgist:stats"}
    return {key for key in ledger.redis.scan_iter() if ledger.redis.pttl(key) == -1} - permanent
