"""The gateway when work waits, when limits are reached, and when Redis is away."""

import socket
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from support.operations import ARTICLE, GatewayProcess, error_of
from support.queue import PATIENCE_SECONDS, wait_until


@contextmanager
def connection_to(gateway):
    connection = HTTPConnection(urlsplit(gateway.address).netloc, timeout=PATIENCE_SECONDS)
    yield connection
    connection.close()


def test_a_waiting_job_is_pending_until_it_is_cancelled(idle):
    started = time.monotonic()
    pending = idle.http.post("/v1/jobs?id=a&wait=0.3", content=ARTICLE)
    assert time.monotonic() - started >= 0.3
    assert (pending.status_code, pending.json()["status"], pending.headers["location"]) == (
        202,
        "waiting",
        "/v1/jobs/a",
    )
    assert idle.http.get("/v1/jobs/a/result").status_code == idle.http.get("/v1/jobs/a/results").status_code == 202

    assert idle.http.delete("/v1/jobs/a").json()["status"] == "cancelled"
    assert error_of(idle.http.get("/v1/jobs/a/result"), 422)[0] == "cancelled"
    assert error_of(idle.http.delete("/v1/jobs/b"), 404)[0] == "not-found"


def test_hundreds_of_waiting_requests_starve_nobody_and_all_wake(idle):
    idle.http.post("/v1/jobs?id=slow", content=ARTICLE)
    with ExitStack() as stack:
        waiting = [stack.enter_context(connection_to(idle.gateway)) for _ in range(200)]
        for connection in waiting:
            connection.request("GET", "/v1/jobs/slow/result?wait=300")
        for path in ("/healthz", "/readyz", "/metrics", "/v1/jobs/slow"):
            assert idle.http.get(path).status_code == 200
        assert idle.ledger.redis.info("clients")["connected_clients"] < 50

        idle.http.delete("/v1/jobs/slow")
        assert {connection.getresponse().status for connection in waiting} == {422}


def test_a_long_body_is_refused_before_a_byte_of_it_is_sent(idle):
    with connection_to(idle.gateway) as connection:
        connection.request("POST", "/v1/jobs", headers={"Content-Length": "10001"})
        response = connection.getresponse()
        assert response.status == 413
        assert b"MEDGIST_MAX_MESSAGE_BYTES" in response.read()
    assert idle.http.post("/v1/jobs", content=b"x" * 10_000).status_code == 202


@pytest.mark.parametrize("media_type", ["text/plain", "multipart/form-data; boundary=b"])
def test_a_body_of_unstated_length_is_refused_at_the_limit_without_waiting_for_its_end(idle, media_type):
    chunk = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n' + b"x" * 10_000
    with connection_to(idle.gateway) as connection:
        connection.request("POST", "/v1/jobs", headers={"Transfer-Encoding": "chunked", "Content-Type": media_type})
        connection.send(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        assert connection.getresponse().status == 413


def test_a_client_that_sends_all_before_it_reads_sees_the_refusal(idle):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="413") as refusal:
        opener.open(f"{idle.gateway.address}/v1/jobs", b"x" * 30_000_000)
    refusal.value.close()


def test_a_body_that_breaks_off_is_no_job(idle):
    with connection_to(idle.gateway) as connection:
        connection.request("POST", "/v1/jobs?id=half", headers={"Content-Length": "100"})
        connection.send(b"Only the beginning")
        connection.sock.shutdown(socket.SHUT_RDWR)
    wait_until(lambda: 'code="400",route="submit_job"' in idle.http.get("/metrics").text)
    assert idle.http.get("/v1/jobs/half").status_code == 404


def test_past_the_backlog_limit_producers_are_told_to_come_back(idle):
    assert {idle.http.post(f"/v1/jobs?id={n}", content=ARTICLE).status_code for n in range(5)} == {202}
    refused = idle.http.post("/v1/jobs?id=5", content=ARTICLE)
    assert "MEDGIST_MAX_BACKLOG" in error_of(refused, 429)[1]
    assert int(refused.headers["retry-after"]) > 0

    idle.http.delete("/v1/jobs/0")
    assert idle.http.post("/v1/jobs?id=5", content=ARTICLE).status_code == 202


def test_a_nearly_full_redis_takes_no_new_work(idle):
    redis = idle.ledger.redis
    redis.set("ballast", b"x" * 30_000_000)
    redis.config_set("maxmemory", int(redis.info("memory")["used_memory"] / 0.9))
    try:
        assert "maxmemory" in error_of(idle.http.post("/v1/jobs", content=ARTICLE), 429)[1]
        assert any("raise maxmemory" in warning for warning in idle.http.get("/v1/status").json()["warnings"])
    finally:
        redis.config_set("maxmemory", 0)


def test_while_redis_is_away_the_gateway_says_so_and_then_recovers(idle):
    idle.redis.kill()
    try:
        requests = ["POST /v1/jobs", "GET /v1/jobs/a", "GET /v1/jobs/a/results", "DELETE /v1/jobs/a", "GET /readyz"]
        for request in [*requests, "GET /v1/corrections", "GET /v1/status", "GET /v1/dead"]:
            response = idle.http.request(*request.split())
            assert error_of(response, 503)[0] == "unavailable"
            assert int(response.headers["retry-after"]) > 0
        assert idle.http.get("/healthz").status_code == 200
        metrics = idle.http.get("/metrics").text
        assert "medgist_redis_up 0" in metrics
        assert "medgist_jobs_total" not in metrics
    finally:
        idle.redis.start()
    assert idle.http.post("/v1/jobs", content=ARTICLE).status_code == 202
    assert urlsplit(idle.redis.url).password not in idle.gateway.output


def test_a_page_of_another_site_cannot_post_to_a_gateway_without_a_key(idle):
    assert error_of(idle.http.post("/v1/jobs", headers={"Sec-Fetch-Site": "cross-site"}), 403)[0] == "forbidden"
    assert idle.http.post("/v1/jobs", headers={"Sec-Fetch-Site": "same-origin"}).status_code == 202


def test_it_listens_on_loopback_alone(idle):
    sockets = psutil.Process(idle.gateway.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_a_taken_port_is_named_in_one_line(idle, medgist_command):
    port = urlsplit(idle.gateway.address).port
    done = medgist_command("serve", "--port", port, env={"MEDGIST_REDIS_URL": idle.redis.url})
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(f"medgist: cannot listen on 127.0.0.1 port {port} (Address")


def test_sigterm_answers_those_who_wait(idle):
    with GatewayProcess(idle.redis.url) as gateway, connection_to(gateway) as connection:
        connection.request("POST", "/v1/jobs?id=a&wait=300", ARTICLE)
        wait_until(lambda: idle.ledger.status("a"))
        assert gateway.stop() == 0
        assert connection.getresponse().status == 202
