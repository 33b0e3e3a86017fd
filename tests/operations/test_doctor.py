import subprocess
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from medgist.cli.doctor import doctor
from medgist.workers.processes import PrivateRedis, WorkerProcess, free_port
from support.operations import TITLE, GatewayProcess, finished, program


def examine(url, *arguments, **environment):
    """The exit status, and what is not ok by its level and subject."""
    done = CliRunner().invoke(doctor, arguments, env={"MEDGIST_REDIS_URL": url, **environment}, catch_exceptions=False)
    assert urlsplit(url).password not in done.output
    findings = {}
    for level, subject, text in (line.split(maxsplit=2) for line in done.output.splitlines()):
        if level != "ok":
            findings[level, subject] = findings.get((level, subject), "") + text
    return done.exit_code, findings


def test_a_sound_system_has_no_fault(system):
    assert examine(system.redis.url) == (0, {})
    assert examine(system.redis.url, "--local-worker") == (0, {})


def test_missing_workers_and_each_unsafe_setting_are_named(idle):
    status, findings = examine(idle.redis.url)
    assert (status, findings.keys()) == (1, {("fault", "durability"), ("fault", "workers")})
    assert "set appendonly yes" in findings["fault", "durability"]
    assert "set appendfsync always" in findings["fault", "durability"]


def test_a_redis_that_hides_its_settings_gets_a_warning(redis_server, ledger):
    ledger.redis.execute_command("ACL", "SETUSER", "default", "-config")
    assert ("warning", "durability") in examine(redis_server.url)[1]


@pytest.mark.parametrize(("version", "is_named"), [("6.0.16", True), ("6.2.0", False), ("10.0.1", False)])
def test_a_redis_that_is_too_old_is_named(idle, monkeypatch, version, is_named):
    monkeypatch.setattr(idle.ledger.redis, "info", lambda _: {"redis_version": version})
    assert any("6.2 or later" in problem for problem in idle.ledger.statistics.durability_problems()) == is_named


def test_an_absent_redis_is_a_fault_but_no_reason_to_restart_a_worker():
    url = f"redis://:some-password@127.0.0.1:{free_port()}/0"
    status, findings = examine(url)
    assert (status, findings.keys()) == (1, {("fault", "redis")})
    assert examine(url, "--local-worker")[0] == 0


def test_a_wrong_password_is_named_as_the_cause(idle):
    assert "refuses the password" in examine(f"redis://:not-the-one@127.0.0.1:{idle.redis.port}/0")[1]["fault", "redis"]


@pytest.mark.parametrize(
    ("environment", "finding", "words"),
    [
        ({"MEDGIST_APIKEY": "k"}, ("warning", "settings"), "did you mean MEDGIST_API_KEY"),
        ({"MEDGIST_PORT": "http"}, ("fault", "settings"), "MEDGIST_PORT must be"),
        ({"MEDGIST_API_KEY": "key\n"}, ("fault", "settings"), "MEDGIST_API_KEY must fit"),
        ({"MEDGIST_INDEXER_MODEL": "no-such-folder"}, ("fault", "models"), "no-such-folder"),
    ],
)
def test_a_wrong_setting_is_named(system, environment, finding, words):
    assert words in examine(system.redis.url, **environment)[1][finding]


def test_worker_gateway_and_doctor_use_tls_with_a_password(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([program("openssl"), *request.split(), "-keyout", key, "-out", certificate], check=True)
    tls = {"tls-port": port, "tls-cert-file": certificate, "tls-key-file": key, "tls-auth-clients": "no"}
    untrusting = f"rediss://:p%40ss%2Fword@127.0.0.1:{port}/0"
    url = f"{untrusting}?ssl_ca_certs={certificate}"
    with (
        PrivateRedis(tmp_path, password="p@ss/word", settings={name: str(value) for name, value in tls.items()}),
        open(tmp_path / "worker.log", "w") as log,
        WorkerProcess(url, 1, {"MEDGIST_LOG_LEVEL": "debug"}, log),
        GatewayProcess(url, log_level="debug") as gateway,
    ):
        assert finished(gateway.http)["title"] == TITLE
        assert examine(url) == (0, {})
        assert "certificate" in examine(untrusting)[1]["fault", "redis"]
        logs = gateway.output + (tmp_path / "worker.log").read_text()
    assert "p@ss/word" not in logs
    assert "p%40ss" not in logs
