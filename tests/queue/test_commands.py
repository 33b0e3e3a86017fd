"""The commands that work with a running system."""

import json
import logging
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from medgist.cli import dead, export, jobs
from medgist.workers.logs import about_job, configure_logging
from medgist.workers.processes import free_port
from medgist.workers.settings import QueueSettings
from support.queue import abstract, batch, ended, wait_until


@pytest.fixture
def call(running_queue):
    def invoke(command, *arguments, url=running_queue, input=None):
        environment = {"MEDGIST_REDIS_URL": url}
        return CliRunner().invoke(command, list(map(str, arguments)), input, environment, catch_exceptions=False)

    return invoke


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_submit_prints_an_id_for_each_file_and_result_reads_them(call, tmp_path):
    for name, content in {
        "a.json": abstract(),
        "b.jsonl": batch(2),
        "c.txt": b"",
        "d.png": b"\x89PNG\r\n\x1a\n",
    }.items():
        (tmp_path / name).write_bytes(content)
    submitted = call(jobs.submit, tmp_path, tmp_path / "absent", "--limit", 2, "--meta", '{"k": 1}')
    one, several, empty = submitted.stdout.split()
    assert submitted.exit_code == 1 and "absent" in submitted.stderr

    read = call(jobs.result, one, several, empty, "unknown", "--wait", "--format", "jsonl")
    results = lines(read.stdout)
    assert [each["id"] for each in results] == [one, f"{several}~1", f"{several}~2", empty, "unknown"]
    assert (results[0]["source"]["name"], results[1]["meta"], len(results[2]["headings"])) == ("a.json", {"k": 1}, 2)
    assert read.exit_code == 1 and "c.txt" in read.stderr and "no job 'unknown'" in read.stderr
    assert "2 of 2 articles ended (2 done)" in call(jobs.status, several).stdout
    assert [each["status"] for each in json.loads(call(jobs.status, one, empty, "--format", "json").stdout)] == [
        "done",
        "failed",
    ]
    overview = call(jobs.status).stdout
    assert "Workers    1, with 2 processes" in overview and "\nextract " in overview


def test_submit_gives_the_id_in_each_format(call, job_id):
    printed = {
        format: call(jobs.submit, "-", "--id", job_id, "--format", format, input=abstract()).stdout
        for format in ("json", "jsonl", "csv")
    }
    assert json.loads(printed["json"]) == lines(printed["jsonl"]) == [{"id": job_id}]
    assert printed["csv"] == f"{job_id}\n"


def test_submit_can_wait(call, job_id):
    done = call(jobs.submit, "-", "--id", job_id, "--wait", input=abstract())
    assert done.exit_code == 0 and f"== {job_id}: Aspirin for fever" in done.stdout


@pytest.mark.parametrize("arguments", [("a", "b", "--id", "x"), ("a", "--meta", "[]")])
def test_a_wrong_call_of_submit_is_refused(medgist_command, running_queue, arguments):
    assert medgist_command("submit", *arguments, env={"MEDGIST_REDIS_URL": running_queue}).returncode == 2


def test_without_workers_a_job_waits_and_can_be_cancelled(call, redis_server):
    url = redis_server.url
    call(jobs.submit, "-", "--id", "a", input="Some text.", url=url)
    assert call(jobs.status, "a", url=url).stdout.startswith("a: waiting")
    assert "none; start `medgist worker`" in call(jobs.status, url=url).stdout
    assert lines(call(jobs.status, "--format", "json", url=url).stdout)[0]["backlog"] == 1
    pending = call(jobs.result, "a", "--format", "jsonl", url=url)
    assert (pending.exit_code, pending.stdout) == (1, "") and "still waiting" in pending.stderr
    cancelled = call(jobs.cancel, "a", "b", url=url)
    assert cancelled.exit_code == 1 and cancelled.stdout.startswith("a: cancelled")


def test_an_absent_redis_gets_one_line(medgist_command):
    done = medgist_command("status", env={"MEDGIST_REDIS_URL": f"redis://:s3cret@127.0.0.1:{free_port()}"})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot reach Redis" in done.stderr and "s3cret" not in done.stderr


def test_dead_lists_retries_and_purges(call, live, job_id):
    first = live.submit(b"", id=job_id, name="empty.txt").entry
    ended(live, job_id)
    assert f"{job_id}  empty  empty.txt: " in call(dead.dead).stdout
    assert json.loads(call(dead.dead, "list", "--limit", 1, "--format", "json").stdout)[0]["id"] == job_id
    assert call(dead.dead, "retry", job_id).stdout == "Retried 1 job.\n"
    assert ended(live, job_id)["job"]["entry"] != first
    assert call(dead.dead, "purge").exit_code == 2
    assert [call(dead.dead, "purge", job_id).exit_code for _ in range(2)] == [0, 1]


def test_export_follows_and_resumes_where_it_stopped(call, redis_server, ledger):
    def end(*ids):
        for id in ids:
            ledger.submit(b"text", id=id)
            ledger.cancel(id)

    def follow():
        command, environment = [sys.executable, "-m", "medgist", "export", "--follow"], dict(os.environ)
        environment["MEDGIST_REDIS_URL"] = redis_server.url
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def next_id(process):
        return json.loads(process.stdout.readline())["id"]

    end("a")
    with follow() as first:
        try:
            assert next_id(first) == "a"
            end("b")
            assert next_id(first) == "b"
        finally:
            first.send_signal(signal.SIGTERM)
    end("c")
    with follow() as second:
        try:
            assert next_id(second) == "c"
            wait_until(lambda: ledger.export_position("default") == ledger.ended_after("0")[-1].position)
        finally:
            second.kill()
    assert first.returncode == 0

    def exported(*arguments):
        return "".join(line["id"] for line in lines(call(export.export, *arguments, url=redis_server.url).stdout))

    assert [exported(), exported("--name", "n"), exported("--name", "n")] == ["abc", "abc", ""]
    assert exported("--name", "default", "--from-start") == "abc"


def test_a_log_line_holds_no_password_and_cannot_be_forged(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    configure_logging(QueueSettings(redis_url="redis://user:p%40ssword@host"), "api-key-1")
    with about_job("a1"):
        logging.getLogger("medgist").info("p@ssword api-key-1 rediss://:other@host unix:///s?password=third\nforged")
    logging.captureWarnings(False)
    line = capsys.readouterr().err
    assert line.endswith(" job a1: *** *** rediss://:***@host unix:///s?password=***\\nforged\n")
