"""`medgist run`."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from support.queue import abstract, batch, full_text, is_gone, wait_until


def test_run_prints_what_process_prints(medgist_command, tmp_path):
    files = {
        "a.xml": full_text(200),
        "b.jsonl": batch(300) + b"\n{damaged\n" + abstract(id="record-1", meta={"x": 0.1 + 0.2}),
        "c empty.txt": b"",
        "d cut.xml": full_text()[:200],
        "e.bin": bytes(range(256)) * 9,
        "f.txt": "Aspirin lowered the fever of 10⁶ children. It is cheap.".encode(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    arguments = (*sorted(tmp_path.iterdir()), tmp_path / "absent", "--format", "jsonl", "--limit", 4, "--sentences", 1)
    run, process = medgist_command("run", "--workers", 2, *arguments), medgist_command("process", *arguments)
    queued, expected = ([json.loads(line) for line in done.stdout.splitlines()] for done in (run, process))
    assert all(each.pop("job")["ended"] for each in queued if "error" not in each)
    assert (len(queued), sum("error" in each for each in queued)) == (308, 5)
    assert queued == expected
    assert (run.returncode, run.stderr) == (1, process.stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_run_leaves_no_process_behind(number):
    command = [sys.executable, "-m", "medgist", "run", "--workers", "1", "-"]
    command = ["sh", "-c", 'trap "" INT; exec "$@"', "sh", *command]  # as a script's background job starts
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            # Redis and the worker, a guard for each, and the worker's child.
            started = wait_until(lambda: len(found := psutil.Process(run.pid).children(True)) >= 5 and found)
        finally:
            run.send_signal(number)
        assert run.wait(60) != 0
        wait_until(lambda: all(map(is_gone, started)), "its processes to end")
        assert "Traceback" not in run.stderr.read()


def test_run_without_redis_server_says_what_to_do(medgist_command, tmp_path):
    done = medgist_command("run", "-", input="Some text.", env={"PATH": tmp_path})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "apt install redis-server" in done.stderr and "`medgist process`" in done.stderr


def test_run_reports_a_worker_that_cannot_start(medgist_command, tmp_path):
    environment = {"MEDGIST_SUMMARIZER_MODEL": tmp_path}
    run, process = (medgist_command(name, "-", input="Some text.", env=environment) for name in ("run", "process"))
    assert (run.returncode, run.stdout, run.stderr) == (process.returncode, "", process.stderr)
    assert str(tmp_path) in run.stderr
