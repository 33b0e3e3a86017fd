import signal
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import httpx
import psutil

from medgist.workers.ledger import Ledger
from medgist.workers.processes import PrivateRedis
from support.operations import ARTICLE, MEDGIST, TITLE, LoggedProcess, client_of, finished
from support.queue import PATIENCE_SECONDS, is_gone, wait_until


@contextmanager
def running(folder):
    with LoggedProcess([*MEDGIST, "up", "--port", 0, "--workers", 1, "--data-dir", folder]) as up:
        address = up.await_output(r"medgist is up at (\S+)\n")[1]
        with client_of(address) as http:
            yield up, http


def parts_of(up):
    children = psutil.Process(up.pid).children()
    return [child for child in children if child.cmdline()[:1] != ["/bin/sh"]]


def is_ready(http):
    with suppress(httpx.TransportError):
        return http.get("/readyz").status_code == 200


def test_up_restarts_what_dies_stops_cleanly_and_finds_everything_again(tmp_path, medgist_command):
    with running(tmp_path) as (up, http):
        first = finished(http, id="first", include_article=True)
        http.put("/v1/jobs/first/correction", json={"accepted": [{"ui": "D015027"}]}).raise_for_status()
        url = (tmp_path / "redis.url").read_text().strip()
        assert (tmp_path / "redis.url").stat().st_mode & 0o077 == 0

        second = medgist_command("up", "--port", 0, "--data-dir", tmp_path)
        assert second.returncode == 1
        assert "another `medgist up` is using" in second.stderr

        parts = parts_of(up)
        assert len(parts) == 3
        for part in parts:
            part.kill()
        wait_until(lambda: is_ready(http))
        assert finished(http)["title"] == TITLE

        family = psutil.Process(up.pid).children(recursive=True)
        up.signal(signal.SIGINT)
        wait_until(lambda: not up.alive)
        assert up.kill() == 0
        wait_until(lambda: all(map(is_gone, family)), "its processes to end")
        assert urlsplit(url).password not in up.output
        assert "Traceback" not in up.output

    # A job that is still waiting when the system stops.
    with PrivateRedis(tmp_path / "redis") as redis:
        Ledger(redis.url).submit(ARTICLE.encode(), id="left")

    with running(tmp_path) as (up, http):
        assert (tmp_path / "redis.url").read_text().strip() == url
        assert http.get("/v1/jobs/first/result").json() == first
        assert http.get(f"/v1/jobs/left/result?wait={PATIENCE_SECONDS}").json()["title"] == TITLE
        assert "Zebrafish" in http.get("/v1/corrections").text

        family = psutil.Process(up.pid).children(recursive=True)
        up.signal(signal.SIGKILL)
        wait_until(lambda: all(map(is_gone, family)), "its processes to die with it")


def test_a_part_that_cannot_start_ends_up_with_the_cause(tmp_path, medgist_command):
    done = medgist_command("up", "--port", 0, "--data-dir", tmp_path, env={"MEDGIST_VOCABULARY": tmp_path / "missing"})
    assert (done.returncode, done.stdout) == (1, "")
    assert str(tmp_path / "missing") in done.stderr
    assert "Traceback" not in done.stderr


def test_without_redis_server_up_says_how_to_get_one(tmp_path, medgist_command):
    done = medgist_command("up", "--port", 0, "--data-dir", tmp_path, env={"PATH": tmp_path})
    assert done.returncode == 1
    assert "apt install redis-server" in done.stderr
