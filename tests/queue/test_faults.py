"""Poison, draining and outages, with real crashes and real signals."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import medgist
from medgist.workers.ledger import Ledger, keys
from medgist.workers.processes import PrivateRedis
from support.queue import (
    PATIENCE_SECONDS,
    abstract,
    batch,
    ended,
    endings,
    full_text,
    is_gone,
    lasting_keys,
    wait_for_workers,
    wait_until,
    worker_for,
)


def hold(ledger, id, until):
    """A job that stays in the stage vectorize until that file exists."""
    ledger.submit(abstract(title="hold", meta={"until": str(until)}), id=id)
    wait_until(lambda: ledger.status(id).stage == "vectorize", "the job to reach its stage")


def test_poison_ends_dead_with_its_reason_and_the_jobs_beside_it_succeed(redis_server, ledger, start_worker, tmp_path):
    with open(tmp_path / "log", "w") as log:
        start_worker(2, poisoned=True, log=log, log_format="json", max_memory_bytes=250_000_000, max_message_bytes=999)
    cure = tmp_path / "cure"
    for number, title in enumerate(["crash", "crash until cured", "creep", "gulp", "bug"]):
        ledger.submit(abstract(title=title, meta={"cure": str(cure)}), id=title, name="a.json")
        ledger.submit(abstract(number), id=f"innocent {number}")
    ledger.submit(abstract(), id="split", name="crash in split")
    ledger.submit(b"x" * 1000, id="long")

    for id, code, words, retries in [
        ("crash", "crashed", "a.json: the stage vectorize crashed its process", 2),
        ("crash until cured", "crashed", "crashed its process", 2),
        ("split", "crashed", "the stage split crashed its process", 2),
        ("creep", "too-large", "memory cap of 250,000,000 bytes; raise MEDGIST_MAX_MEMORY_BYTES", 2),
        ("gulp", "too-large", "memory cap", 2),
        ("bug", "internal", "KeyError: 'a bug'", 0),
        ("long", "too-large", "MEDGIST_MAX_MESSAGE_BYTES", 0),
    ]:
        error = ended(ledger, id)["error"]
        assert error["code"] == code and words in error["message"]
        assert ledger.status(id).retries >= retries
        assert (id, code, error["message"]) in [(job.id, job.code, job.message) for job in ledger.dead.newest()]
    assert all(ended(ledger, f"innocent {number}")["headings"] for number in range(5))
    retries = ledger.statistics.snapshot().retries
    assert (retries["crashed"], retries["memory"]) == (6, 4)

    cure.touch()
    ledger.dead.retry(["crash until cured"])
    assert ended(ledger, "crash until cured")["summary"]

    text = (tmp_path / "log").read_text()
    lines = [json.loads(line) for line in text.splitlines()]
    assert any(line.get("job") == "bug" and "KeyError" in line["traceback"] for line in lines)
    assert any("set appendonly yes" in line["message"] for line in lines)
    assert redis_server.url.split(":")[2].split("@")[0] not in text


def test_a_stage_past_its_time_limit_is_stopped(ledger, start_worker):
    start_worker(1, poisoned=True, stage_timeout_seconds=2)
    ledger.submit(abstract(title="spin"), id="spin")
    ledger.submit(abstract(), id="innocent")
    error = ended(ledger, "spin")["error"]
    assert error["code"] == "timeout"
    assert "the stage vectorize ran past the time limit of 2 s; raise MEDGIST_STAGE_TIMEOUT_SECONDS" in error["message"]
    assert ended(ledger, "innocent")["headings"]
    assert ledger.statistics.snapshot().retries["timeout"] == 2


def test_sigterm_finishes_the_jobs_in_flight_and_admits_no_more(ledger, start_worker, tmp_path):
    worker = start_worker(1, poisoned=True, drain_seconds=PATIENCE_SECONDS)
    hold(ledger, "held", tmp_path / "go")
    for number in range(10):
        ledger.submit(abstract(number))
    wait_until(lambda: ledger.statistics.snapshot().in_flight == 4)
    children = psutil.Process(worker.pid).children()
    worker.signal(signal.SIGTERM, children_too=True)  # as systemd does
    wait_until(lambda: ledger.statistics.snapshot().workers[0].draining)
    (tmp_path / "go").touch()
    wait_until(lambda: not worker.alive)
    snapshot = ledger.statistics.snapshot()
    assert (worker.stop(), snapshot.jobs["done"], snapshot.backlog, snapshot.workers) == (0, 4, 7, ())
    assert all(map(is_gone, children))


def test_a_job_that_outlasts_the_drain_or_its_worker_goes_to_the_next(ledger, start_worker, tmp_path):
    first = start_worker(1, poisoned=True, drain_seconds=0.2)
    hold(ledger, "held", tmp_path / "go")
    assert first.stop(PATIENCE_SECONDS) == 0

    second = start_worker(1, poisoned=True, lease_seconds=1)
    wait_until(lambda: any(worker.busy for worker in ledger.statistics.snapshot().workers))
    assert ledger.statistics.snapshot().retries["vanished"] == 0
    children = psutil.Process(second.pid).children()
    second.signal(signal.SIGKILL)
    wait_until(lambda: all(map(is_gone, children)), "the orphans to end")

    (tmp_path / "go").touch()
    start_worker(1, lease_seconds=1)
    assert ended(ledger, "held")["summary"]
    assert (endings(ledger), ledger.statistics.snapshot().retries["vanished"]) == ([("held", "done")], 1)
    wait_until(lambda: not lasting_keys(ledger), "stale messages to be dropped")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems add threads of their own")
def test_a_worker_forks_from_one_thread_and_computes_on_one(ledger, start_worker, monkeypatch):
    """A lock that another thread holds at a fork is never released in the child."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    main = psutil.Process(start_worker(1).pid)
    assert ended(ledger, ledger.submit(full_text(400)).id)["headings"]
    # The child's second thread only watches for the death of its parent.
    assert [process.num_threads() for process in (main, *main.children())] == [1, 2]


def test_a_message_that_celery_cannot_send_fails_no_job(ledger, start_worker, tmp_path):
    with open(tmp_path / "log", "w") as log:
        start_worker(1, poisoned=True, log=log, lease_seconds=3600)
    hold(ledger, "held", tmp_path / "go")
    ledger.submit(batch(501), id="batch")  # more than one chunk, so articles start while it is still being unpacked
    wait_until(lambda: ledger.redis.info("commandstats")["cmdstat_lpush"]["calls"] == 2, "its message to be sent")
    ledger.redis.execute_command("ACL", "SETUSER", "default", "-lpush")  # as a Redis does that has just filled up
    (tmp_path / "go").touch()
    wait_until(lambda: ledger.status("batch").stage != "split", "the end of the split")
    job = ledger.status("batch")
    assert (job.status, job.batch.total) == ("running", 501)

    ledger.redis.execute_command("ACL", "SETUSER", "default", "+lpush")
    ledger.redis.zadd(keys.LEASES, {"held": 0, "batch~1": 0}, xx=True)
    assert ended(ledger, "held")["summary"] and ended(ledger, "batch~1")["summary"]
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_a_worker_says_once_that_redis_is_full_and_goes_on_when_there_is_room(ledger, start_worker, tmp_path):
    ledger.submit(abstract(), id="a")
    ledger.redis.config_set("maxmemory", 100_000)
    with open(tmp_path / "log", "w") as log:
        start_worker(1, log=log)
    wait_until(lambda: ledger.redis.info("errorstats").get("errorstat_OOM", {}).get("count", 0) > 9, "some refusals")
    ledger.redis.config_set("maxmemory", 0)
    assert ended(ledger, "a")["summary"]
    assert (tmp_path / "log").read_text().count("Redis is full") == 1


def test_a_waiting_client_outlasts_a_restart_of_redis(tmp_path):
    with PrivateRedis(tmp_path / "redis") as server, worker_for(server.url, 1, poisoned=True, lease_seconds=2):
        ledger, client = Ledger(server.url), medgist.Client(server.url)
        wait_for_workers(ledger)
        hold(ledger, "held", tmp_path / "go")
        with ThreadPoolExecutor() as threads:
            waiting = threads.submit(client.wait, "held", PATIENCE_SECONDS)
            wait_until(lambda: ledger.redis.pubsub_numsub("medgist:ended:held")[0][1])
            server.kill()
            (tmp_path / "go").touch()
            server.start()
            assert waiting.result().title == "hold"


def test_a_short_chaos_run_loses_nothing():
    command = [sys.executable, "-m", "benchmarks.chaos", "--short", "--articles", "200"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "200 articles: 0 lost, 0 ended twice, 0 unlike the result in process" in done.stdout
